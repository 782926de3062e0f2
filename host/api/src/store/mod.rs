//! The database, and the object store beside it. Every statement runs on both SQLite and PostgreSQL.

mod boards;
mod bucket;
mod custody;
mod database;
mod events;
mod fleet;
mod keys;
mod levels;
mod matches;
mod missions;
mod objects;
mod ratings;
mod results;
mod reviews;
mod runs;
mod saves;
mod seats;
mod shipments;
mod statements;
mod tickets;

use std::fmt;

use runhost_protocol::{ErrorCode, Millis};
use runhost_service::{Clock, HttpError};

pub(crate) use bucket::Blob;
pub use bucket::Bucket;
pub(crate) use events::Events;
pub(crate) use fleet::Registration;
pub(crate) use matches::{Plan, Seating};
pub(crate) use missions::{Publishing, VersionRow};
pub(crate) use results::Taking;
pub(crate) use reviews::{Standing, VersionFilter};
pub(crate) use runhost_custody::Stage;
pub(crate) use runs::{Claim, Loss, NewRow, OpenRun, Placed, RunFilter};
pub(crate) use seats::{SeatClaim, roster_from};
pub(crate) use shipments::Stowed;
pub(crate) use statements::{Grouping, UsageFilter};
pub(crate) use tickets::Cancelling;

use database::{Database, Transaction, query};

pub(crate) struct Store {
    database: Database,
    bucket: Option<Bucket>,
    clock: Clock,
    queues_webhooks: bool,
}

pub(crate) type Stored<T> = Result<T, StoreError>;

#[derive(Debug)]
pub(crate) enum StoreError {
    Database(anyhow::Error),
    Bucket(anyhow::Error),
}

impl<E: std::error::Error + Send + Sync + 'static> From<E> for StoreError {
    fn from(error: E) -> Self {
        Self::Database(error.into())
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Database(error) => write!(f, "the database failed: {error}"),
            Self::Bucket(error) => write!(f, "the object store failed: {error}"),
        }
    }
}

/// Always a 503: a game server takes any 4xx as the end of a result.
impl From<StoreError> for HttpError {
    fn from(error: StoreError) -> Self {
        tracing::error!(%error, "a request failed");
        let part = if let StoreError::Database(_) = error { "database" } else { "object store" };
        ErrorCode::Unavailable.because(format!("the {part} is unavailable")).into()
    }
}

impl Store {
    pub async fn open(url: &str, bucket: Option<Bucket>, clock: Clock, queues_webhooks: bool) -> anyhow::Result<Self> {
        if let Some(bucket) = &bucket {
            bucket.check().await.map_err(|error| anyhow::anyhow!("--blob-store can't be used: {error}"))?;
        }
        Ok(Self { database: Database::open(url).await?, bucket, clock, queues_webhooks })
    }

    pub fn now(&self) -> i64 {
        self.clock.unix_ms() as i64
    }

    pub async fn ping(&self) -> Stored<()> {
        self.database.rows(query("SELECT 1")).await?;
        Ok(())
    }

    /// Begins a transaction that waits for every other on the same counter, and gives the counter's next value.
    ///
    /// A counter keeps up with the clock, in microseconds. So one that is restored from a backup repeats no value.
    async fn begin_in_turn(&self, counter: &str) -> Stored<(Transaction, i64)> {
        let mut transaction = self.database.begin().await?;
        let count = query(
            "UPDATE counters SET value = CASE WHEN value < $2 THEN $2 ELSE value + 1 END WHERE name = $1 RETURNING value",
        );
        let row = transaction.row(count.bind(counter).bind(self.now() * 1000)).await?;
        Ok((transaction, row.ok_or(sqlx::Error::RowNotFound)?.try_get(0)?))
    }

    pub async fn expire(&self, keep_results: Millis, keep_recordings: Millis) -> Stored<()> {
        const NOTE_EXPIRY: &str = "UPDATE counters SET value = COALESCE(
            (SELECT MAX(seq) FROM events JOIN runs ON runs.id = run WHERE ended_at < $1 AND seq > counters.value), value
        ) WHERE name = 'expired'";
        const OLD_RECORDINGS: &str =
            "UPDATE objects SET due_at = 0 WHERE kind = 'recordings' AND stored_at < $1 AND due_at IS NULL
             AND NOT EXISTS (SELECT 1 FROM runs_on_show WHERE kept = run)";
        const OF_OLD_RUNS: &str = "UPDATE objects SET due_at = 0 WHERE run IN (SELECT id FROM runs WHERE ended_at < $1)
             AND NOT EXISTS (SELECT 1 FROM runs_on_show WHERE kept = run)";
        // A process of release 0.1 ends runs and erases accounts without a thought for these.
        for statement in [
            "DELETE FROM shipments WHERE EXISTS (SELECT 1 FROM runs WHERE id = shipments.run AND status <> 'open')
             OR run IN (SELECT run FROM seats WHERE account IS NULL)",
            "UPDATE statements SET log = NULL WHERE log IS NOT NULL AND run IN (SELECT run FROM seats WHERE account IS NULL)",
            "UPDATE objects SET due_at = 0 WHERE due_at IS NULL AND run IN (SELECT run FROM seats WHERE account IS NULL)",
            "UPDATE objects SET due_at = 0 WHERE due_at IS NULL AND kind IN ('journals', 'snapshots')
             AND NOT EXISTS (SELECT 1 FROM shipments WHERE shipments.run = objects.run)",
        ] {
            self.database.execute(query(statement)).await?;
        }
        self.list_runs_on_show().await?;
        let now = self.now();
        for (statement, keep) in [
            (
                "DELETE FROM journals WHERE stored_at < $1 AND NOT EXISTS (SELECT 1 FROM runs_on_show WHERE kept = run)",
                keep_recordings,
            ),
            (OLD_RECORDINGS, keep_recordings),
            (OF_OLD_RUNS, keep_results),
            (NOTE_EXPIRY, keep_results),
            (
                "DELETE FROM runs WHERE ended_at < $1 AND NOT EXISTS (SELECT 1 FROM runs_on_show WHERE kept = id)",
                keep_results,
            ),
            ("UPDATE statements SET log = NULL WHERE log IS NOT NULL AND first_at < $1", keep_recordings),
            ("DELETE FROM statements WHERE first_at < $1", keep_results),
            (
                "DELETE FROM tickets WHERE status IN ('cancelled', 'expired') AND expires_at < $1",
                Millis::from_secs(86_400),
            ),
            ("DELETE FROM audit WHERE happened_at < $1", keep_results),
            ("DELETE FROM private_rooms WHERE asked_at < $1", Millis::from_secs(30 * 86_400)),
            ("DELETE FROM servers WHERE heard_at < $1", Millis::from_secs(3600)),
            ("DELETE FROM promises WHERE expires_at < $1", Millis::ZERO),
        ] {
            self.database.execute(query(statement).bind(now.saturating_sub_unsigned(keep.0))).await?;
        }
        self.collect_objects().await
    }
}

fn timestamp(unix_ms: i64) -> String {
    format!("{:.3}", jiff::Timestamp::from_millisecond(unix_ms).unwrap_or_default())
}
