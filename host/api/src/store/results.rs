//! Results and journals, and erasing an account from them.

use runhost_artifact::Manifest;
use runhost_protocol::api::{RosterEntry, RunStatus};
use runhost_protocol::{Outcome, RunResult, SeatResult};
use runhost_service::{BodyStream, HttpResult};

use super::custody::custody;
use super::database::{Query, Transaction, query};
use super::objects::{RECORDING, Upload, drop_objects};
use super::ratings::rate_result;
use super::saves::write_seats_save;
use super::seats::{ERASED, add_seats};
use super::shipments::drop_shipment;
use super::tickets::erase_from_queues;
use super::{Blob, Stage, Store, Stored};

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
    pub async fn take_result(&self, room: &str, result: &RunResult, manifest: Option<&Manifest>) -> Stored<Taking> {
        let digest = result.fingerprint().to_string();
        let (mut transaction, Some(row)) = self.begin_on_run(&result.run).await? else { return Ok(Taking::NotItsRoom) };
        let custody = custody(&row)?;
        if custody.room != room {
            return Ok(if custody.has_superseded(room) { Taking::Superseded } else { Taking::NotItsRoom });
        }
        match row.try_get::<Option<String>, _>("result_digest")? {
            Some(taken) => return Ok(if taken == digest { Taking::Taken } else { Taking::Differs }),
            None if custody.stage == Stage::Placing => return Ok(Taking::StillPlacing),
            None => {}
        }
        let entry = |SeatResult { seat, account, team, party, bot, .. }| RosterEntry {
            seat,
            account,
            team: Some(team),
            save: None,
            party,
            bot,
        };
        let seats: Vec<_> = result.seats.iter().cloned().map(entry).collect();
        add_seats(&mut transaction, &result.run, &seats).await?;
        let kept = scrubbed(&mut transaction, result.clone()).await?;
        let (json, is_for_real) =
            (serde_json::to_string(&kept)?, !result.guest && row.try_get::<i64, _>("practice")? == 0);
        let update = query(
            "UPDATE runs SET status = 'ended', reason = NULL, ended_at = $2, heard_at = $2, open_seats = '[]',
             result = $3, result_digest = $4, outcome = $5 WHERE id = $1",
        );
        let update = update.bind(&result.run).bind(self.now()).bind(json).bind(digest).bind(result.outcome.to_string());
        transaction.execute(update).await?;
        drop_shipment(&mut transaction, &result.run).await?;
        if is_for_real && result.outcome != Outcome::Error {
            rate_result(&mut transaction, &kept).await?;
            self.keep_progress(&mut transaction, row.try_get("mission")?, &kept, manifest).await?;
        }
        self.commit_event(transaction, &result.run, RunStatus::Ended, None).await.map(|()| Taking::Taken)
    }

    async fn keep_progress(
        &self,
        transaction: &mut Transaction,
        mission: &str,
        result: &RunResult,
        manifest: Option<&Manifest>,
    ) -> Stored<()> {
        let mut seats: Vec<_> = result.seats.iter().filter(|seat| !seat.bot && seat.account != ERASED).collect();
        // So that two results lock their rows in one order.
        seats.sort_by_key(|seat| &seat.account);
        for seat in seats {
            // Its scores may rest on a save that no longer holds.
            if !write_seats_save(transaction, mission, &result.run, seat).await? || seat.kicked {
                continue;
            }
            let boards: Vec<_> =
                manifest.map(|manifest| manifest.boards_for(&result.params).collect()).unwrap_or_default();
            for (name, board) in boards {
                if let Some(&value) = seat.scores.get(&board.score) {
                    self.enter_on_board(transaction, (mission, name, board), result, (&seat.account, value)).await?;
                }
            }
        }
        Ok(())
    }

    /// A journal names its accounts, so that of a run with an erased one is not kept. Nor is a second.
    pub async fn add_journal(&self, run: &str, body: BodyStream) -> HttpResult<()> {
        let upload = self.upload(run, RECORDING, body).await?;
        Ok(self.keep_journal(run, upload).await?)
    }

    async fn keep_journal(&self, run: &str, mut upload: Upload) -> Stored<()> {
        let (mut transaction, row) = self.begin_on_run(run).await?;
        let erased = query("SELECT 1 FROM seats WHERE run = $1 AND account IS NULL").bind(run);
        if row.is_none()
            || transaction.row(erased).await?.is_some()
            || transaction.row(select_journal(run)).await?.is_some()
        {
            drop(transaction);
            return self.discard(upload).await;
        }
        if let Some(bytes) = upload.keep(&mut transaction, 0).await? {
            transaction
                .execute(query("INSERT INTO journals VALUES ($1, $2, $3)").bind(run).bind(self.now()).bind(bytes))
                .await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn has_journal(&self, run: &str) -> Stored<bool> {
        Ok(self.database.row(select_journal(run)).await?.is_some())
    }

    pub async fn journal(&self, run: &str) -> Stored<Option<Blob>> {
        match self.database.row(query("SELECT bytes FROM journals WHERE run = $1").bind(run)).await? {
            Some(row) => Ok(Some(row.try_get::<Vec<u8>, _>(0)?.into())),
            None => self.object(run, RECORDING).await,
        }
    }

    /// Takes the account out of every result, and deletes the recordings that it is in. Says of how many runs.
    pub async fn erase(&self, account: &str) -> Stored<u32> {
        let mut transaction = self.database.begin().await?;
        transaction.execute(query("DELETE FROM promises WHERE account = $1").bind(account)).await?;
        let select =
            query("SELECT id, result FROM runs WHERE id IN (SELECT run FROM seats WHERE account = $1) ORDER BY id");
        let mut seats = 0;
        for row in transaction.lock_rows(select.bind(account)).await? {
            let run: String = row.try_get("id")?;
            let update = query("UPDATE seats SET account = NULL WHERE run = $1 AND account = $2");
            seats += transaction.execute(update.bind(&run).bind(account)).await? as u32;
            transaction.execute(query("DELETE FROM journals WHERE run = $1").bind(&run)).await?;
            transaction.execute(query("UPDATE statements SET log = NULL WHERE run = $1").bind(&run)).await?;
            drop_shipment(&mut transaction, &run).await?;
            drop_objects(&mut transaction, &run, [RECORDING; 2]).await?;
            // One that is damaged may name the account too, and goes whole.
            let json = match row.try_get::<String, _>("result").ok().and_then(|json| serde_json::from_str(&json).ok()) {
                Some(result) => Some(serde_json::to_string(&scrubbed(&mut transaction, result).await?)?),
                None => None,
            };
            transaction.execute(query("UPDATE runs SET result = $2 WHERE id = $1").bind(&run).bind(json)).await?;
        }
        erase_from_queues(&mut transaction, account).await?;
        for delete in ["DELETE FROM saves WHERE account = $1", "DELETE FROM board_entries WHERE account = $1"] {
            transaction.execute(query(delete).bind(account)).await?;
        }
        transaction.commit().await?;
        Ok(seats)
    }
}

fn select_journal(run: &str) -> Query {
    let select = "SELECT run FROM journals WHERE run = $1
         UNION SELECT run FROM objects WHERE run = $1 AND kind = $2 AND due_at IS NULL";
    query(select).bind(run).bind(RECORDING)
}

/// Without the accounts that were erased.
async fn scrubbed(transaction: &mut Transaction, mut result: RunResult) -> Stored<RunResult> {
    let select = query("SELECT seat FROM seats WHERE run = $1 AND account IS NULL").bind(&result.run);
    let erased = transaction.rows(select).await?.iter().map(|row| row.try_get(0)).collect::<Result<Vec<i64>, _>>()?;
    for seat in result.seats.iter_mut().filter(|seat| erased.contains(&seat.seat.0.into())) {
        (seat.account, seat.save) = (ERASED.to_owned(), None);
    }
    Ok(result)
}
