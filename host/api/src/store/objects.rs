//! Which of the bucket's objects belong to which run.
//!
//! An object is uploaded while its row is due, and [kept](Upload::keep) in the transaction that wants it. It is dropped
//! by making it due again. So whatever fails or crashes in between, the collector gets all that nobody wants.

use futures_util::TryStreamExt;
use runhost_service::{BodyStream, HttpResult, new_id};

use super::database::{ROWS_AT_ONCE, Transaction, query, query_of_list};
use super::{Blob, Bucket, Store, StoreError, Stored};

pub(super) const RECORDING: &str = "recordings";
pub(super) const SNAPSHOT: &str = "snapshots";
pub(super) const PIECES: &str = "journals";
/// Longer than the largest body may take.
const UPLOAD_MS: i64 = 3_600_000;

/// Bytes that are still to be given to a run.
pub(super) enum Upload {
    InMemory(Vec<u8>),
    InBucket { name: String, size: u64 },
}

impl Upload {
    /// Gives the bytes that the database itself is to keep. `first_byte` is their place in a journal.
    pub async fn keep(&mut self, transaction: &mut Transaction, first_byte: u64) -> Stored<Option<Vec<u8>>> {
        match self {
            Self::InMemory(bytes) => Ok(Some(std::mem::take(bytes))),
            Self::InBucket { name, size } => {
                let update = query("UPDATE objects SET due_at = NULL, size = $2, first_byte = $3 WHERE name = $1");
                transaction.execute(update.bind(&*name).bind(*size as i64).bind(first_byte as i64)).await?;
                Ok(None)
            }
        }
    }
}

/// An upload that is under way is left to its uploader, who will find that it isn't wanted.
pub(super) async fn drop_objects(transaction: &mut Transaction, run: &str, [one, other]: [&str; 2]) -> Stored<()> {
    let update = query("UPDATE objects SET due_at = 0 WHERE run = $1 AND kind IN ($2, $3) AND due_at IS NULL");
    transaction.execute(update.bind(run).bind(one).bind(other)).await?;
    Ok(())
}

impl Store {
    pub(super) fn bucket(&self) -> Stored<&Bucket> {
        let missing = || StoreError::Bucket(anyhow::anyhow!("this API has no --blob-store, and another has used one"));
        self.bucket.as_ref().ok_or_else(missing)
    }

    pub(super) async fn upload(&self, run: &str, kind: &str, body: BodyStream) -> HttpResult<Upload> {
        let Some(bucket) = &self.bucket else {
            return Ok(Upload::InMemory(body.try_collect::<bytes::BytesMut>().await?.into()));
        };
        let name = format!("{kind}/{run}.{}", new_id());
        let insert = query("INSERT INTO objects (name, run, kind, stored_at, due_at) VALUES ($1, $2, $3, $4, $5)");
        let insert = insert.bind(&name).bind(run).bind(kind).bind(self.now()).bind(self.now() + UPLOAD_MS);
        self.database.execute(insert).await.map_err(StoreError::from)?;
        Ok(Upload::InBucket { size: bucket.upload(&name, body).await?, name })
    }

    /// For one that is not to be kept.
    pub(super) async fn discard(&self, upload: Upload) -> Stored<()> {
        if let Upload::InBucket { name, .. } = upload {
            self.database.execute(query("UPDATE objects SET due_at = 0 WHERE name = $1").bind(name)).await?;
        }
        Ok(())
    }

    pub(super) async fn object(&self, run: &str, kind: &str) -> Stored<Option<Blob>> {
        let select = query("SELECT name FROM objects WHERE run = $1 AND kind = $2 AND due_at IS NULL");
        match self.database.row(select.bind(run).bind(kind)).await? {
            Some(row) => self.bucket()?.get(&row.try_get::<String, _>(0)?, 0).await.map(Some),
            None => Ok(None),
        }
    }

    /// Deletes the objects that are due.
    pub async fn collect_objects(&self) -> Stored<()> {
        let Some(bucket) = &self.bucket else { return Ok(()) };
        loop {
            let select = query("SELECT name FROM objects WHERE due_at <= $1 LIMIT $2");
            let rows = self.database.rows(select.bind(self.now()).bind(ROWS_AT_ONCE as u32)).await?;
            let names = rows.iter().map(|row| row.try_get(0)).collect::<Result<Vec<String>, _>>()?;
            if names.is_empty() {
                return Ok(());
            }
            bucket.delete(names.clone()).await?;
            self.database.execute(query_of_list("DELETE FROM objects WHERE name IN (?)", names)).await?;
        }
    }
}
