//! Results and journals, and erasing an account from them.

use std::collections::BTreeSet;

use runhost_protocol::RunResult;
use runhost_protocol::api::RunStatus;
use runhost_protocol::moving::epoch_of;

use super::database::{Transaction, query};
use super::runs::{Stage, stage};
use super::seats::add_seat;
use super::shipments::drop_shipment;
use super::{Store, Stored};

/// What stands in a result for an account that was erased.
const ERASED: &str = "erased";

pub(crate) enum Taking {
    Taken,
    /// The run has another result.
    Differs,
    NotItsRoom,
    /// Nor is it, and the run has been, or was to be, taken over.
    Superseded,
    StillPlacing,
}

impl Store {
    pub async fn take_result(&self, room: &str, result: &RunResult) -> Stored<Taking> {
        let digest = result.fingerprint().to_string();
        let (mut transaction, seq) = self.begin_in_turn("events").await?;
        let select = query("SELECT status, result_digest, room, epoch FROM runs WHERE id = $1");
        let Some(row) = transaction.row(select.bind(&result.run)).await? else { return Ok(Taking::NotItsRoom) };
        if row.try_get::<String, _>("room")? != room {
            let is_known = epoch_of(room) <= row.try_get::<i64, _>("epoch")?;
            return Ok(if is_known && epoch_of(room) > 0 { Taking::Superseded } else { Taking::NotItsRoom });
        }
        match row.try_get::<Option<String>, _>("result_digest")? {
            Some(taken) => return Ok(if taken == digest { Taking::Taken } else { Taking::Differs }),
            None if stage(&row)? == Stage::Placing => return Ok(Taking::StillPlacing),
            None => {}
        }
        for seat in &result.seats {
            add_seat(&mut transaction, &result.run, seat.seat, &seat.account).await?;
        }
        let json = scrubbed(&mut transaction, result.clone()).await?;
        let update = query(
            "UPDATE runs SET status = 'ended', reason = NULL, ended_at = $2, heard_at = $2, open_seats = '[]',
             result = $3, result_digest = $4, outcome = $5 WHERE id = $1",
        );
        let update = update.bind(&result.run).bind(self.now()).bind(json).bind(digest).bind(result.outcome.to_string());
        transaction.execute(update).await?;
        drop_shipment(&mut transaction, &result.run).await?;
        self.commit_event(transaction, seq, &result.run, RunStatus::Ended, None).await.map(|()| Taking::Taken)
    }

    /// A journal names its accounts, so that of a run with an erased one is not kept.
    pub async fn add_journal(&self, run: &str, journal: Vec<u8>) -> Stored<()> {
        let (mut transaction, _) = self.begin_in_turn("events").await?;
        let insert = query(
            "INSERT INTO journals SELECT $1, $2, $3 WHERE NOT EXISTS (SELECT 1 FROM seats WHERE run = $1 AND account IS NULL)
             ON CONFLICT DO NOTHING",
        );
        transaction.execute(insert.bind(run).bind(self.now()).bind(journal)).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn has_journal(&self, run: &str) -> Stored<bool> {
        Ok(self.database.row(query("SELECT run FROM journals WHERE run = $1").bind(run)).await?.is_some())
    }

    pub async fn journal(&self, run: &str) -> Stored<Option<Vec<u8>>> {
        let row = self.database.row(query("SELECT bytes FROM journals WHERE run = $1").bind(run)).await?;
        Ok(row.map(|row| row.try_get(0)).transpose()?)
    }

    /// Takes the account out of every result, and deletes the recordings that it is in. Says of how many runs.
    pub async fn erase(&self, account: &str) -> Stored<u32> {
        let (mut transaction, _) = self.begin_in_turn("events").await?;
        transaction.execute(query("DELETE FROM promises WHERE account = $1").bind(account)).await?;
        let update = query("UPDATE seats SET account = NULL WHERE account = $1 RETURNING run");
        let seats = transaction.rows(update.bind(account)).await?;
        for run in seats.iter().map(|seat| seat.try_get(0)).collect::<Result<BTreeSet<String>, _>>()? {
            transaction.execute(query("DELETE FROM journals WHERE run = $1").bind(&run)).await?;
            drop_shipment(&mut transaction, &run).await?;
            let row = transaction.row(query("SELECT result FROM runs WHERE id = $1").bind(&run)).await?;
            let result = row.and_then(|row| serde_json::from_str(&row.try_get::<String, _>(0).ok()?).ok());
            // One that is damaged may name the account too, and goes whole.
            let json = match result {
                Some(result) => Some(scrubbed(&mut transaction, result).await?),
                None => None,
            };
            transaction
                .execute(query("UPDATE runs SET result = $2 WHERE id = $1").bind(&run).bind(json.as_deref()))
                .await?;
        }
        transaction.commit().await?;
        Ok(seats.len() as u32)
    }
}

/// As JSON, without the accounts that were erased.
async fn scrubbed(transaction: &mut Transaction, mut result: RunResult) -> Stored<String> {
    let select = query("SELECT seat FROM seats WHERE run = $1 AND account IS NULL").bind(&result.run);
    let erased = transaction.rows(select).await?.iter().map(|row| row.try_get(0)).collect::<Result<Vec<i64>, _>>()?;
    for seat in result.seats.iter_mut().filter(|seat| erased.contains(&seat.seat.0.into())) {
        ERASED.clone_into(&mut seat.account);
    }
    Ok(serde_json::to_string(&result)?)
}
