//! Open runs' journals and snapshots.
//!
//! A piece goes into the database, where one transaction can both check its room and keep it. With a bucket, pieces are
//! then rolled up into objects, so that the database holds only the end of each journal.

use std::collections::BTreeMap;

use futures_util::stream::{self, StreamExt, TryStreamExt};
use runhost_custody::{Kin, Shipped};
use runhost_protocol::moving::{Mark, Piece, run_of};
use runhost_service::{BodyStream, HttpResult};

use super::custody::custody;
use super::database::{ROWS_AT_ONCE, Row, Transaction, query, query_of_list, query_of_rows};
use super::objects::{PIECES, SNAPSHOT, Upload, drop_objects};
use super::runs::{Placed, placed};
use super::{Blob, Store, Stored};

/// About a minute of the reference room.
const ROLLED_UP_BYTES: u64 = 256 * 1024;
/// A roll-up takes no piece that starts later than this after its first.
const LONGEST_ROLL_BYTES: i64 = 4 * 1024 * 1024;

pub(crate) enum Stowed {
    Has { mark: Mark, is_to_be_rolled_up: bool },
    Early,
    Unwanted,
    Elsewhere(Placed),
}

pub(super) fn shipped(row: &Row) -> Stored<Shipped> {
    let number = |column: &str| row.try_get::<i64, _>(column);
    Ok(Shipped {
        room: row.try_get("room")?,
        mark: Mark { size: number("size")? as u64, checksum: number("checksum")? as u32 },
        movable: number("movable")? != 0,
        release: row.try_get("server_release")?,
        at: number("shipped_at")?,
        missing_at: row.try_get("missing_at")?,
        faults: number("faults")? as u32,
    })
}

/// Their rows must be locked.
pub(super) async fn write_shipped(transaction: &mut Transaction, all: Vec<&Shipped>) -> Stored<()> {
    const UPDATE: &str = "WITH new (run, room, size, checksum, movable, server_release, shipped_at, missing_at, faults) AS (VALUES ?)
         UPDATE shipments SET room = new.room, size = new.size, checksum = new.checksum, movable = new.movable,
         server_release = new.server_release, shipped_at = new.shipped_at, missing_at = new.missing_at, faults = new.faults
         FROM new WHERE shipments.run = new.run";
    if !all.is_empty() {
        let rows = all.into_iter().map(|Shipped { room, mark, movable, release, at, missing_at, faults }| {
            let [size, checksum, movable, at, faults] =
                [mark.size as i64, mark.checksum.into(), (*movable).into(), *at, (*faults).into()].map(Into::into);
            [
                run_of(room).into(),
                room.into(),
                size,
                checksum,
                movable,
                release.into(),
                at,
                (*missing_at).into(),
                faults,
            ]
        });
        transaction.execute(query_of_rows(UPDATE, rows)).await?;
    }
    Ok(())
}

pub(super) async fn lock_shipped(transaction: &mut Transaction, run: &str) -> Stored<Option<Shipped>> {
    let rows = transaction.lock_rows(query("SELECT * FROM shipments WHERE run = $1").bind(run)).await?;
    rows.first().map(shipped).transpose()
}

pub(super) async fn drop_shipment(transaction: &mut Transaction, run: &str) -> Stored<()> {
    transaction.execute(query("DELETE FROM shipments WHERE run = $1").bind(run)).await?;
    drop_objects(transaction, run, [PIECES, SNAPSHOT]).await
}

/// In order, each with its place.
fn pieces(rows: &[Row]) -> Stored<BTreeMap<u64, Vec<u8>>> {
    rows.iter().map(|row| Ok((row.try_get::<i64, _>("first_byte")? as u64, row.try_get("bytes")?))).collect()
}

impl Store {
    pub async fn stow(&self, mut pieces: Vec<Piece>, release: &str) -> Stored<Vec<Stowed>> {
        let mut stowed = Vec::new();
        for some in pieces.chunks_mut(ROWS_AT_ONCE) {
            stowed.extend(self.stow_together(some, release).await?);
        }
        Ok(stowed)
    }

    async fn stow_together(&self, pieces: &mut [Piece], release: &str) -> Stored<Vec<Stowed>> {
        let mut transaction = self.database.begin().await?;
        // In the order of their runs, as by an erasure, or the two could deadlock.
        const SELECT: &str = "SELECT * FROM shipments WHERE run IN (?) ORDER BY run";
        let select = query_of_list(SELECT, pieces.iter().map(|piece| run_of(&piece.room)));
        let mut known = BTreeMap::new();
        for row in transaction.lock_rows(select).await? {
            known.insert(row.try_get::<String, _>("run")?, (shipped(&row)?, false));
        }
        let (mut stowed, mut new) = (Vec::new(), Vec::new());
        for piece in pieces {
            let run = run_of(&piece.room);
            let Some((shipped, is_changed)) = known.get_mut(run).filter(|(shipped, _)| shipped.room == piece.room)
            else {
                stowed.push(self.refusal(&mut transaction, &piece.room).await?);
                continue;
            };
            let (start, is_taken) = (piece.start().size, !*is_changed && shipped.take(piece, release, self.now()));
            *is_changed |= is_taken;
            if is_taken && piece.starts_over {
                transaction.execute(query("DELETE FROM journal_pieces WHERE run = $1").bind(run)).await?;
                drop_objects(&mut transaction, run, [PIECES; 2]).await?;
            }
            if is_taken && !piece.bytes.is_empty() {
                new.push([run.into(), (start as i64).into(), std::mem::take(&mut piece.bytes).into()]);
            }
            let has_crossed = is_taken && start / ROLLED_UP_BYTES < shipped.mark.size / ROLLED_UP_BYTES;
            stowed.push(Stowed::Has { mark: shipped.mark, is_to_be_rolled_up: has_crossed && self.bucket.is_some() });
        }
        let changed = known.values().filter_map(|(shipped, is_changed)| is_changed.then_some(shipped)).collect();
        write_shipped(&mut transaction, changed).await?;
        if !new.is_empty() {
            transaction.execute(query_of_rows("INSERT INTO journal_pieces VALUES ?", new)).await?;
        }
        transaction.commit().await?;
        Ok(stowed)
    }

    /// For a room that has no shipment.
    async fn refusal(&self, transaction: &mut Transaction, room: &str) -> Stored<Stowed> {
        let select = query("SELECT * FROM runs WHERE id = $1").bind(run_of(room));
        // A restored database may yet adopt it.
        let Some(row) = transaction.row(select).await? else { return Ok(Stowed::Early) };
        // Its row may have come since the shipments were read.
        let has_one =
            transaction.row(query("SELECT 1 FROM shipments WHERE run = $1").bind(run_of(room))).await?.is_some();
        let custody = custody(&row)?;
        Ok(match custody.kin(room, self.now()) {
            Kin::Forebear => Stowed::Elsewhere(placed(&row)?),
            Kin::Owner if custody.stage != super::Stage::Placing && !has_one => Stowed::Unwanted,
            Kin::Owner | Kin::Heir | Kin::Pretender => Stowed::Early,
        })
    }

    pub async fn shipped(&self, run: &str) -> Stored<Option<Shipped>> {
        self.database
            .row(query("SELECT * FROM shipments WHERE run = $1").bind(run))
            .await?
            .as_ref()
            .map(shipped)
            .transpose()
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

    /// Moves the oldest of a run's pieces from the database into one object.
    pub async fn roll_up(&self, run: &str) -> HttpResult<()> {
        let select = query(
            "SELECT * FROM journal_pieces WHERE run = $1
             AND first_byte <= (SELECT MIN(first_byte) FROM journal_pieces WHERE run = $1) + $2",
        );
        let read = async { pieces(&self.database.rows(select.bind(run).bind(LONGEST_ROLL_BYTES)).await?) };
        let rolled = read.await?;
        if !rolled.is_empty() {
            let body = stream::iter(rolled.clone().into_values()).map(|bytes| Ok(bytes.into())).boxed();
            self.replace_pieces(run, &rolled, self.upload(run, PIECES, body).await?).await?;
        }
        Ok(())
    }

    async fn replace_pieces(&self, run: &str, rolled: &BTreeMap<u64, Vec<u8>>, mut upload: Upload) -> Stored<()> {
        let [first, last] = [rolled.keys().next(), rolled.keys().next_back()].map(|place| place.copied().unwrap_or(0));
        let mut transaction = self.database.begin().await?;
        lock_shipped(&mut transaction, run).await?;
        let delete =
            query("DELETE FROM journal_pieces WHERE run = $1 AND first_byte <= $2 RETURNING first_byte, bytes");
        // The run may have ended or started over meanwhile, or another process have been first.
        if pieces(&transaction.rows(delete.bind(run).bind(last as i64)).await?)? != *rolled {
            drop(transaction);
            return self.discard(upload).await;
        }
        upload.keep(&mut transaction, first).await?;
        Ok(transaction.commit().await?)
    }

    /// `from` is 0, or a size that the journal has had.
    pub async fn shipped_journal(&self, run: &str, from: u64) -> Stored<Blob> {
        // In this order, so that a piece which is rolled up meanwhile is seen twice and not missed.
        let select = query("SELECT * FROM journal_pieces WHERE run = $1 AND first_byte >= $2");
        let pieces = pieces(&self.database.rows(select.bind(run).bind(from as i64)).await?)?;
        let select = query(
            "SELECT * FROM objects WHERE run = $1 AND kind = $2 AND due_at IS NULL AND first_byte + size > $3
             ORDER BY first_byte",
        );
        let (mut objects, mut end) = (Vec::new(), from);
        for row in self.database.rows(select.bind(run).bind(PIECES).bind(from as i64)).await? {
            let [first_byte, size] = ["first_byte", "size"].map(|column| row.try_get::<i64, _>(column));
            let (first_byte, name) = (first_byte? as u64, row.try_get::<String, _>("name")?);
            objects.push((self.bucket()?.clone(), name, end.saturating_sub(first_byte)));
            end = first_byte + size? as u64;
        }
        let rest = Blob::from(pieces.range(end..).map(|(_, bytes)| bytes.as_slice()).collect::<Vec<_>>().concat());
        let get =
            |(bucket, name, skipped): (super::Bucket, String, u64)| async move { bucket.get(&name, skipped).await };
        let rolled_up = stream::iter(objects).then(get).map_ok(|blob| blob.bytes).try_flatten();
        Ok(Blob { size: end - from + rest.size, bytes: rolled_up.chain(rest.bytes).boxed() })
    }

    /// It replaces the run's last. One of a room that doesn't own the run is dropped.
    pub async fn add_snapshot(&self, room: &str, body: BodyStream) -> HttpResult<()> {
        let upload = self.upload(run_of(room), SNAPSHOT, body).await?;
        Ok(self.keep_snapshot(room, upload).await?)
    }

    async fn keep_snapshot(&self, room: &str, mut upload: Upload) -> Stored<()> {
        let (run, mut transaction) = (run_of(room), self.database.begin().await?);
        if lock_shipped(&mut transaction, run).await?.is_none_or(|shipped| shipped.room != room) {
            drop(transaction);
            return self.discard(upload).await;
        }
        drop_objects(&mut transaction, run, [SNAPSHOT; 2]).await?;
        let statement = match upload.keep(&mut transaction, 0).await? {
            Some(bytes) => {
                let upsert = "INSERT INTO snapshots VALUES ($1, $2) ON CONFLICT (run) DO UPDATE SET bytes = $2";
                query(upsert).bind(run).bind(bytes)
            }
            None => query("DELETE FROM snapshots WHERE run = $1").bind(run),
        };
        transaction.execute(statement).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn snapshot(&self, run: &str) -> Stored<Option<Blob>> {
        match self.database.row(query("SELECT bytes FROM snapshots WHERE run = $1").bind(run)).await? {
            Some(row) => Ok(Some(row.try_get::<Vec<u8>, _>(0)?.into())),
            None => self.object(run, SNAPSHOT).await,
        }
    }
}
