//! Giving a run to another room. One takeover at a time holds a lease on it, and any step may find that it has lost that.

use runhost_protocol::moving::{Mark, epoch_of};

use super::database::query;
use super::{Placed, Store, Stored};

/// A takeover that hasn't shown life for this long died with its API process.
pub(super) const LEASE_MS: i64 = 8000;

impl Store {
    /// Gives the new room's id, or `None` if another takeover is under way or the run is no longer there.
    ///
    /// An epoch keeps up with the clock, so a database that is restored from a backup repeats none.
    pub async fn begin_takeover(&self, from: &Placed) -> Stored<Option<String>> {
        let update = query(
            "UPDATE runs SET epoch = CASE WHEN epoch < $3 THEN $3 ELSE epoch + 1 END, taking_at = $3
             WHERE id = $1 AND room = $2 AND status = 'open' AND COALESCE(taking_at, 0) < $4 RETURNING epoch",
        );
        let update = update.bind(&from.run).bind(&from.room).bind(self.now()).bind(self.now() - LEASE_MS);
        let epoch = self.database.row(update).await?.map(|row| row.try_get::<i64, _>(0)).transpose()?;
        Ok(epoch.map(|epoch| format!("{}.{epoch}", from.run)))
    }

    /// Renews the lease of the takeover by `room`, or gives it up.
    pub async fn hold_lease(&self, run: &str, room: &str, goes_on: bool) -> Stored<()> {
        let update = query("UPDATE runs SET taking_at = $3 WHERE id = $1 AND epoch = $2 AND taking_at IS NOT NULL");
        self.database.execute(update.bind(run).bind(epoch_of(room)).bind(goes_on.then(|| self.now()))).await?;
        Ok(())
    }

    pub async fn is_taking_over(&self, run: &str, room: &str) -> Stored<bool> {
        let select = query("SELECT 1 FROM runs WHERE id = $1 AND epoch = $2 AND taking_at >= $3");
        Ok(self.database.row(select.bind(run).bind(epoch_of(room)).bind(self.now() - LEASE_MS)).await?.is_some())
    }

    /// False, and nothing changes, if the old room has shipped more than `journal`, or anything after `silent_since`.
    pub async fn finish_takeover(
        &self,
        from: &Placed,
        to: &Placed,
        journal: Mark,
        silent_since: i64,
        seats: u32,
    ) -> Stored<bool> {
        let (mut transaction, _) = self.begin_in_turn("events").await?;
        let fence = query(
            "UPDATE shipments SET room = $3, shipped_at = $7, missing_at = NULL, faults = 0
             WHERE run = $1 AND room = $2 AND size = $4 AND checksum = $5 AND shipped_at <= $6 AND movable = 1",
        );
        let fence = fence.bind(&from.run).bind(&from.room).bind(&to.room).bind(journal.size as i64);
        let fence = fence.bind(journal.checksum).bind(silent_since).bind(self.now());
        let update = query(
            "UPDATE runs SET room = $2, server = $3, server_url = $4, heard_at = $5, silent_at = NULL, taking_at = NULL,
             moves = moves + 1 WHERE id = $1 AND epoch = $6 AND taking_at IS NOT NULL AND status = 'open'",
        );
        let update = update.bind(&to.run).bind(&to.room).bind(&to.server).bind(&to.server_url).bind(self.now());
        if transaction.execute(fence).await? == 0 || transaction.execute(update.bind(epoch_of(&to.room))).await? == 0 {
            return Ok(false);
        }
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
        let (mut transaction, _) = self.begin_in_turn("events").await?;
        let select = query("SELECT room FROM runs WHERE id = $1 AND status IN ('open', 'lost')").bind(&to.run);
        let known = transaction.row(select).await?.map(|row| row.try_get::<String, _>(0)).transpose()?;
        if known.is_none_or(|known| epoch_of(&known) >= epoch_of(&to.room)) {
            return Ok(false);
        }
        transaction
            .execute(
                query("UPDATE shipments SET room = $2, missing_at = NULL WHERE run = $1").bind(&to.run).bind(&to.room),
            )
            .await?;
        let update = query(
            "UPDATE runs SET room = $2, server = $3, server_url = $4, epoch = $5, taking_at = NULL, silent_at = NULL,
             moves = moves + 1 WHERE id = $1",
        );
        let update = update.bind(&to.run).bind(&to.room).bind(&to.server).bind(&to.server_url);
        transaction.execute(update.bind(epoch_of(&to.room))).await?;
        transaction.commit().await?;
        Ok(true)
    }

    pub async fn seat_count(&self, run: &str) -> Stored<u32> {
        let row = self.database.row(query("SELECT COUNT(*) FROM seats WHERE run = $1").bind(run)).await?;
        Ok(row.map(|row| row.try_get::<i64, _>(0)).transpose()?.unwrap_or(0) as u32)
    }
}
