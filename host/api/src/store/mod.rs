//! The database. Every statement runs on both SQLite and PostgreSQL.

mod events;
mod fleet;
mod missions;
mod runs;

use std::fmt;
use std::time::Duration;

use anyhow::Context;
use runhost_protocol::{ErrorCode, Millis};
use runhost_service::{Clock, HttpError};
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyPool, AssertSqlSafe, SqlSafeStr};

pub(crate) use runs::{Claim, NewRow, OpenRun, Placed, RunFilter, Taking};

const MIGRATIONS: &[(i64, &str, &str)] = &[(1, "start", include_str!("../../migrations/0001_start.sql"))];

pub(crate) struct Store {
    pool: AnyPool,
    clock: Clock,
    queues_webhooks: bool,
}

type Transaction = sqlx::Transaction<'static, sqlx::Any>;
pub(crate) type Stored<T> = Result<T, StoreError>;

#[derive(Debug)]
pub(crate) struct StoreError(anyhow::Error);

impl<E: std::error::Error + Send + Sync + 'static> From<E> for StoreError {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the database failed: {}", self.0)
    }
}

/// Always a 503: a game server takes any 4xx as the end of a result.
impl From<StoreError> for HttpError {
    fn from(error: StoreError) -> Self {
        tracing::error!(%error, "a request failed");
        ErrorCode::Unavailable.because("the database is unavailable").into()
    }
}

impl Store {
    pub async fn open(url: &str, clock: Clock, queues_webhooks: bool) -> anyhow::Result<Self> {
        let is_sqlite = url.starts_with("sqlite:");
        anyhow::ensure!(
            is_sqlite || url.starts_with("postgres"),
            "--database-url must start with postgres:// or sqlite://"
        );
        sqlx::any::install_default_drivers();
        // SQLite has one writer. With one connection, requests queue for it instead of failing as busy.
        let options = AnyPoolOptions::new()
            .max_connections(if is_sqlite { 1 } else { 16 })
            .acquire_timeout(Duration::from_secs(8));
        let options = options.after_connect(move |connection, _| {
            let setup = if is_sqlite {
                "PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON"
            } else {
                "SET statement_timeout = '60s'"
            };
            Box::pin(async move { sqlx::raw_sql(setup).execute(connection).await.map(drop) })
        });
        let pool = options.connect(url).await.context("the database can't be opened")?;
        let migrations = MIGRATIONS.iter().map(|&(version, name, sql)| {
            let sql = sql.replace("\r\n", "\n").replace("BYTEA NOT", if is_sqlite { "BLOB NOT" } else { "BYTEA NOT" });
            Migration::new(version, name.into(), MigrationType::Simple, AssertSqlSafe(sql).into_sql_str(), false)
        });
        let migrated = Migrator::with_migrations(migrations.collect()).run(&pool).await;
        migrated.context("the database can't be brought up to date; has a later release of runhost used it?")?;
        Ok(Self { pool, clock, queues_webhooks })
    }

    pub fn now(&self) -> i64 {
        self.clock.unix_ms() as i64
    }

    pub async fn ping(&self) -> Stored<()> {
        sqlx::query("SELECT 1").execute(&self.pool).await?;
        Ok(())
    }

    /// Begins a transaction that waits for every other on the same counter, and gives the counter's next value.
    async fn begin_in_turn(&self, counter: &str) -> Stored<(Transaction, i64)> {
        let mut transaction = self.pool.begin().await?;
        let count = sqlx::query_scalar("UPDATE counters SET value = value + 1 WHERE name = $1 RETURNING value");
        let value = count.bind(counter).fetch_one(&mut *transaction).await?;
        Ok((transaction, value))
    }

    pub async fn expire(&self, keep_results: Millis, keep_recordings: Millis) -> Stored<()> {
        for (statement, keep) in [
            ("DELETE FROM journals WHERE stored_at < $1", keep_recordings),
            ("DELETE FROM runs WHERE ended_at < $1", keep_results),
            ("DELETE FROM servers WHERE heard_at < $1", Millis::from_secs(3600)),
            ("DELETE FROM promises WHERE expires_at < $1", Millis::ZERO),
        ] {
            sqlx::query(statement).bind(self.now().saturating_sub_unsigned(keep.0)).execute(&self.pool).await?;
        }
        Ok(())
    }
}

fn timestamp(unix_ms: i64) -> String {
    format!("{:.3}", jiff::Timestamp::from_millisecond(unix_ms).unwrap_or_default())
}
