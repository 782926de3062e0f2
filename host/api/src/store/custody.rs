//! Each run's custody, in its own row and its shipment's. Those are locked in that order.

use runhost_custody::{Custody, Kin};
use runhost_protocol::moving::{epoch_of, run_of};

use super::database::{Row, Transaction, query};
use super::runs::{Placed, stage};
use super::shipments::{lock_shipped, write_shipped};
use super::{Store, Stored};

/// Without what was shipped.
pub(super) fn custody(row: &Row) -> Stored<Custody> {
    let (room, epoch, taking_at) = (row.try_get("room")?, row.try_get("epoch")?, row.try_get("taking_at")?);
    Ok(Custody { stage: stage(row)?, room, epoch, taking_at, shipped: None })
}

impl Store {
    /// Begins a transaction that waits for every other on the same run, and gives the run's row.
    pub(super) async fn begin_on_run(&self, run: &str) -> Stored<(Transaction, Option<Row>)> {
        let mut transaction = self.database.begin().await?;
        let row = transaction.lock_rows(query("SELECT * FROM runs WHERE id = $1").bind(run)).await?.pop();
        Ok((transaction, row))
    }

    async fn begin_change<T>(
        &self,
        run: &str,
        change: impl FnOnce(&mut Custody, i64) -> T,
    ) -> Stored<Option<(Transaction, T)>> {
        let (mut transaction, Some(row)) = self.begin_on_run(run).await? else { return Ok(None) };
        let before = Custody { shipped: lock_shipped(&mut transaction, run).await?, ..custody(&row)? };
        let mut after = before.clone();
        let outcome = change(&mut after, self.now());
        if after != before {
            let update = query("UPDATE runs SET room = $2, epoch = $3, taking_at = $4 WHERE id = $1").bind(run);
            transaction.execute(update.bind(&after.room).bind(after.epoch).bind(after.taking_at)).await?;
        }
        if after.shipped != before.shipped {
            write_shipped(&mut transaction, after.shipped.iter().collect()).await?;
        }
        Ok(Some((transaction, outcome)))
    }

    /// `None` if there is no such run.
    pub async fn change_custody<T>(&self, run: &str, change: impl FnOnce(&mut Custody, i64) -> T) -> Stored<Option<T>> {
        let Some((transaction, outcome)) = self.begin_change(run, change).await? else { return Ok(None) };
        transaction.commit().await?;
        Ok(Some(outcome))
    }

    /// If `change` gives true, the run is at `to` from then on, and has this many seats.
    pub async fn change_owner(
        &self,
        to: &Placed,
        seats: u32,
        change: impl FnOnce(&mut Custody, i64) -> bool,
    ) -> Stored<bool> {
        let Some((mut transaction, true)) = self.begin_change(&to.run, change).await? else { return Ok(false) };
        let update = query(
            "UPDATE runs SET server = $2, server_url = $3, heard_at = $4, silent_at = NULL, moves = moves + 1 WHERE id = $1",
        );
        transaction.execute(update.bind(&to.run).bind(&to.server).bind(&to.server_url).bind(self.now())).await?;
        // Those that were added while nothing could be shipped. Their numbers will be given out again.
        for delete in [
            "DELETE FROM seats WHERE run = $1 AND seat >= $2",
            "DELETE FROM seat_requests WHERE run = $1 AND seat >= $2",
        ] {
            transaction.execute(query(delete).bind(&to.run).bind(seats)).await?;
        }
        transaction.commit().await?;
        Ok(true)
    }

    /// For a takeover that was confirmed, and that a restored database lacks. False if `to` is not the later room.
    pub async fn adopt_takeover(&self, to: &Placed) -> Stored<bool> {
        use runhost_protocol::api::RunStatus::{Lost, Open};
        let adopt = |custody: &mut Custody, _| {
            let may_go_on = matches!(custody.stage, super::Stage::Placed(Open | Lost));
            let is_later = may_go_on && epoch_of(&to.room) > epoch_of(&custody.room);
            if is_later {
                (custody.room, custody.epoch, custody.taking_at) = (to.room.clone(), epoch_of(&to.room), None);
                custody.shipped.iter_mut().for_each(|it| (it.room, it.missing_at) = (to.room.clone(), None));
            }
            is_later
        };
        self.change_owner(to, u32::MAX, adopt).await
    }

    pub async fn is_heir(&self, room: &str) -> Stored<bool> {
        let row = self.database.row(query("SELECT * FROM runs WHERE id = $1").bind(run_of(room))).await?;
        Ok(row.as_ref().map(custody).transpose()?.is_some_and(|custody| custody.kin(room, self.now()) == Kin::Heir))
    }

    pub async fn seat_count(&self, run: &str) -> Stored<u32> {
        let row = self.database.row(query("SELECT COUNT(*) FROM seats WHERE run = $1").bind(run)).await?;
        Ok(row.map(|row| row.try_get::<i64, _>(0)).transpose()?.unwrap_or(0) as u32)
    }
}
