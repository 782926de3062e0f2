//! Open runs' journals, in the pieces that they came in.

use std::collections::BTreeMap;

use runhost_protocol::moving::{Mark, epoch_of, run_of};

use super::database::{Row, Transaction, query};
use super::runs::{Placed, Stage, placed};
use super::{Store, Stored};

pub(crate) struct Delivery {
    pub room: String,
    pub after: Mark,
    pub starts_over: bool,
    pub bytes: Vec<u8>,
    pub movable: bool,
}

pub(crate) enum Stowed {
    Has(Mark),
    Early,
    Unwanted,
    Elsewhere(Placed),
}

pub(crate) struct Shipped {
    pub mark: Mark,
    pub movable: bool,
    /// Of the server that sent it.
    pub release: String,
    pub at: i64,
    pub faults: u32,
}

fn mark(row: &Row) -> Stored<Mark> {
    Ok(Mark { size: row.try_get::<i64, _>("size")? as u64, checksum: row.try_get::<i64, _>("checksum")? as u32 })
}

pub(super) async fn drop_shipment(transaction: &mut Transaction, run: &str) -> Stored<()> {
    transaction.execute(query("DELETE FROM shipments WHERE run = $1").bind(run)).await?;
    Ok(())
}

impl Store {
    pub async fn stow(&self, deliveries: Vec<Delivery>, release: &str) -> Stored<Vec<Stowed>> {
        let mut deliveries: Vec<_> = deliveries.into_iter().enumerate().collect();
        // Rows are locked in the order of their runs, as by an erasure, or the two could deadlock.
        deliveries.sort_by(|(_, a), (_, b)| a.room.cmp(&b.room));
        let (mut transaction, mut stowed) = (self.database.begin().await?, BTreeMap::new());
        for (index, delivery) in deliveries {
            stowed.insert(index, self.stow_one(&mut transaction, delivery, release).await?);
        }
        transaction.commit().await?;
        Ok(stowed.into_values().collect())
    }

    async fn stow_one(&self, transaction: &mut Transaction, delivery: Delivery, release: &str) -> Stored<Stowed> {
        let Delivery { room, after, starts_over, bytes, movable } = delivery;
        let (run, start) = (run_of(&room), if starts_over { Mark::default() } else { after });
        let new = start.followed_by(&bytes);
        let update = query(
            "UPDATE shipments SET size = $5, checksum = $6, movable = $7, server_release = $8, shipped_at = $9,
             missing_at = NULL WHERE run = $1 AND room = $2 AND size = $3 AND checksum = $4",
        );
        let update = update.bind(run).bind(&room).bind(after.size as i64).bind(after.checksum);
        let update = update.bind(new.size as i64).bind(new.checksum).bind(movable).bind(release).bind(self.now());
        if transaction.execute(update).await? == 0 {
            return refusal(transaction, run, &room).await;
        }
        if starts_over {
            transaction.execute(query("DELETE FROM journal_pieces WHERE run = $1").bind(run)).await?;
        }
        if !bytes.is_empty() {
            let insert = query("INSERT INTO journal_pieces VALUES ($1, $2, $3)");
            transaction.execute(insert.bind(run).bind(start.size as i64).bind(bytes)).await?;
        }
        Ok(Stowed::Has(new))
    }

    pub async fn shipped(&self, run: &str) -> Stored<Option<Shipped>> {
        let Some(row) = self.database.row(query("SELECT * FROM shipments WHERE run = $1").bind(run)).await? else {
            return Ok(None);
        };
        Ok(Some(Shipped {
            mark: mark(&row)?,
            movable: row.try_get::<i64, _>("movable")? != 0,
            release: row.try_get("server_release")?,
            at: row.try_get("shipped_at")?,
            faults: row.try_get::<i64, _>("faults")? as u32,
        }))
    }

    /// Gives since when its room has been missing, if the run could be resumed.
    pub async fn note_missing(&self, run: &Placed) -> Stored<Option<i64>> {
        let update = query(
            "UPDATE shipments SET missing_at = COALESCE(missing_at, $3) WHERE run = $1 AND room = $2 AND movable = 1
             RETURNING missing_at",
        );
        let row = self.database.row(update.bind(&run.run).bind(&run.room).bind(self.now())).await?;
        Ok(row.map(|row| row.try_get(0)).transpose()?)
    }

    pub async fn count_fault(&self, run: &str) -> Stored<()> {
        self.database.execute(query("UPDATE shipments SET faults = faults + 1 WHERE run = $1").bind(run)).await?;
        Ok(())
    }

    /// `from` is 0, or a size that the journal has had.
    pub async fn shipped_journal(&self, run: &str, from: u64) -> Stored<Vec<u8>> {
        let select = query("SELECT bytes FROM journal_pieces WHERE run = $1 AND first_byte >= $2 ORDER BY first_byte");
        let rows = self.database.rows(select.bind(run).bind(from as i64)).await?;
        Ok(rows.iter().map(|row| row.try_get::<Vec<u8>, _>(0)).collect::<Result<Vec<_>, _>>()?.concat())
    }
}

async fn refusal(transaction: &mut Transaction, run: &str, room: &str) -> Stored<Stowed> {
    let select = query(
        "SELECT id, server, server_url, runs.room AS room, status, size, checksum
         FROM runs LEFT JOIN shipments ON shipments.run = runs.id WHERE id = $1",
    );
    // A restored database may yet adopt it.
    let Some(row) = transaction.row(select.bind(run)).await? else { return Ok(Stowed::Early) };
    let owner = placed(&row)?;
    Ok(if owner.stage == Stage::Placing || epoch_of(room) > epoch_of(&owner.room) {
        Stowed::Early
    } else if owner.room != room {
        Stowed::Elsewhere(owner)
    } else if row.try_get::<Option<i64>, _>("size")?.is_some() {
        Stowed::Has(mark(&row)?)
    } else {
        Stowed::Unwanted
    })
}
