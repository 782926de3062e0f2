//! SQLite and PostgreSQL behind one small interface.
//!
//! Nothing here relies on a session: every statement is in a transaction that sets its own isolation and time limit,
//! and none is prepared by name. So neither the server's defaults nor a pooler in transaction mode make a difference.
//! sqlx's own `Any` driver can't do that, since it sends a start-up parameter that PgBouncer refuses.

use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, bail};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions, PgRow};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteRow};
use sqlx::{
    AssertSqlSafe, ColumnIndex, ConnectOptions, Decode, PgPool, Postgres, Row as _, SqlSafeStr, SqlStr, Sqlite,
    SqlitePool, Type,
};

const MIGRATIONS: &[(i64, &str, &str)] = &[
    (1, "start", include_str!("../../migrations/0001_start.sql")),
    (2, "outages", include_str!("../../migrations/0002_outages.sql")),
    (3, "moves", include_str!("../../migrations/0003_moves.sql")),
    (4, "platform", include_str!("../../migrations/0004_platform.sql")),
];
const CONNECT_WITHIN: Duration = Duration::from_secs(8);
const POSTGRES_CONNECTIONS: u32 = 16;
/// A statement that has waited for a row's lock must go on with that row, where a stricter level would fail it.
const POSTGRES_BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL statement_timeout = '60s'";
/// The number is "runhost" in ASCII.
const POSTGRES_LOCK_MIGRATIONS: &str = "SELECT pg_advisory_xact_lock(32217264404001652)";
/// A process of release 0.1 may be using these. It takes them in this order, and the migrations would in another.
const POSTGRES_LOCK_FIRST_TABLES: &str = "DO $$ BEGIN
    IF to_regclass('runs') IS NOT NULL AND to_regclass('api_keys') IS NULL THEN
        LOCK TABLE counters, events, seats, versions, missions, runs, servers;
    END IF;
END $$";

pub(super) enum Database {
    Postgres(PgPool),
    Sqlite(SqlitePool),
}

/// It is rolled back unless it is committed.
pub(super) enum Transaction {
    Postgres(sqlx::Transaction<'static, Postgres>),
    Sqlite(sqlx::Transaction<'static, Sqlite>),
}

impl Database {
    pub async fn open(url: &str) -> anyhow::Result<Self> {
        let connected = match url.split_once(':') {
            Some(("sqlite", _)) => connect_sqlite(url).await.map(Self::Sqlite),
            Some(("postgres" | "postgresql", _)) => connect_postgres(url).await.map(Self::Postgres),
            _ => bail!("--database-url must start with postgres:// or sqlite://"),
        };
        let database = connected.context("the database can't be opened")?;
        match database.migrate().await {
            Err(error @ MigrateError::VersionMissing(_)) => {
                Err(error).context("a later release of runhost has used the database")
            }
            migrated => migrated.map(|()| database).context("the database can't be brought up to date"),
        }
    }

    async fn migrate(&self) -> Result<(), MigrateError> {
        let in_its_words = |sql: String| match self {
            Self::Sqlite(_) => sql.replace("BYTEA NOT", "BLOB NOT").replace("BIGSERIAL", "INTEGER"),
            Self::Postgres(_) => sql,
        };
        let migrations = MIGRATIONS.iter().map(|&(version, name, sql)| {
            let sql = AssertSqlSafe(in_its_words(sql.replace("\r\n", "\n")));
            Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
        });
        let mut migrator = Migrator::with_migrations(migrations.collect());
        match self {
            Self::Sqlite(pool) => migrator.run(pool).await,
            Self::Postgres(pool) => {
                // The migrator's own lock belongs to a session.
                let mut transaction = pool.begin_with(POSTGRES_BEGIN).await?;
                sqlx::raw_sql(POSTGRES_LOCK_MIGRATIONS).execute(&mut *transaction).await?;
                sqlx::raw_sql(POSTGRES_LOCK_FIRST_TABLES).execute(&mut *transaction).await?;
                migrator.set_locking(false).run(&mut transaction).await?;
                Ok(transaction.commit().await?)
            }
        }
    }

    pub async fn begin(&self) -> sqlx::Result<Transaction> {
        match self {
            Self::Postgres(pool) => pool.begin_with(POSTGRES_BEGIN).await.map(Transaction::Postgres),
            Self::Sqlite(pool) => pool.begin().await.map(Transaction::Sqlite),
        }
    }

    /// In a transaction of its own.
    pub async fn execute(&self, query: Query) -> sqlx::Result<u64> {
        let mut transaction = self.begin().await?;
        let changed = transaction.execute(query).await?;
        transaction.commit().await.map(|()| changed)
    }

    pub async fn rows(&self, query: Query) -> sqlx::Result<Vec<Row>> {
        let mut transaction = self.begin().await?;
        let rows = transaction.rows(query).await?;
        transaction.commit().await.map(|()| rows)
    }

    pub async fn row(&self, query: Query) -> sqlx::Result<Option<Row>> {
        Ok(self.rows(query).await?.pop())
    }
}

async fn connect_sqlite(url: &str) -> sqlx::Result<SqlitePool> {
    let options =
        SqliteConnectOptions::from_str(url)?.journal_mode(SqliteJournalMode::Wal).pragma("secure_delete", "ON");
    // SQLite has one writer. With one connection, requests queue for it instead of failing as busy.
    SqlitePoolOptions::new().max_connections(1).acquire_timeout(CONNECT_WITHIN).connect_with(options).await
}

async fn connect_postgres(url: &str) -> sqlx::Result<PgPool> {
    let options = PgConnectOptions::from_str(url)?.extra_float_digits(None).statement_cache_capacity(0);
    let pool = PgPoolOptions::new().max_connections(POSTGRES_CONNECTIONS).acquire_timeout(CONNECT_WITHIN);
    match pool.connect_with(options.clone()).await {
        // The pool keeps the cause to itself.
        Err(timed_out @ sqlx::Error::PoolTimedOut) => {
            match tokio::time::timeout(CONNECT_WITHIN, options.connect()).await {
                Ok(connected) => Err(connected.err().unwrap_or(timed_out)),
                Err(_) => Err(std::io::Error::new(std::io::ErrorKind::TimedOut, "it doesn't answer").into()),
            }
        }
        connected => connected,
    }
}

/// Runs `$body` with the query made for whichever database this is.
macro_rules! on_either {
    ($transaction:expr, $query:ident, |$connection:ident| $body:expr) => {
        match $transaction {
            Transaction::Postgres($connection) => on_either!(@one $query, $body),
            Transaction::Sqlite($connection) => on_either!(@one $query, $body),
        }
    };
    (@one $query:ident, $body:expr) => {{
        let $query = $query.values.into_iter().fold(sqlx::query($query.sql), |query, value| match value {
            Value::Number(number) => query.bind(number),
            Value::Real(number) => query.bind(number),
            Value::Text(text) => query.bind(text),
            Value::Bytes(bytes) => query.bind(bytes),
        });
        $body
    }};
}

impl Transaction {
    /// Gives the number of rows that it changed.
    pub async fn execute(&mut self, query: Query) -> sqlx::Result<u64> {
        on_either!(self, query, |connection| Ok(query.execute(&mut **connection).await?.rows_affected()))
    }

    pub async fn rows(&mut self, query: Query) -> sqlx::Result<Vec<Row>> {
        on_either!(self, query, |connection| Ok(query
            .fetch_all(&mut **connection)
            .await?
            .into_iter()
            .map(Row::from)
            .collect()))
    }

    pub async fn row(&mut self, query: Query) -> sqlx::Result<Option<Row>> {
        Ok(self.rows(query).await?.pop())
    }

    /// No other transaction changes or locks the rows until this one ends. It must come before any other read.
    pub async fn lock_rows(&mut self, mut select: Query) -> sqlx::Result<Vec<Row>> {
        match self {
            Self::Postgres(_) => {
                select.sql = AssertSqlSafe(format!("{} FOR NO KEY UPDATE", select.sql.as_str())).into_sql_str()
            }
            // Any write takes SQLite's one lock. After a read it would fail instead of waiting for that.
            Self::Sqlite(_) => _ = self.execute(query("DELETE FROM counters WHERE FALSE")).await?,
        }
        self.rows(select).await
    }

    pub async fn commit(self) -> sqlx::Result<()> {
        match self {
            Self::Postgres(transaction) => transaction.commit().await,
            Self::Sqlite(transaction) => transaction.commit().await,
        }
    }
}

/// Each column is decoded when it is asked for, so a damaged one doesn't take the others with it.
pub(super) enum Row {
    Postgres(PgRow),
    Sqlite(SqliteRow),
}

impl Row {
    pub fn try_get<'r, T, I>(&'r self, column: I) -> sqlx::Result<T>
    where
        T: Decode<'r, Postgres> + Type<Postgres> + Decode<'r, Sqlite> + Type<Sqlite>,
        I: ColumnIndex<PgRow> + ColumnIndex<SqliteRow>,
    {
        match self {
            Self::Postgres(row) => row.try_get(column),
            Self::Sqlite(row) => row.try_get(column),
        }
    }
}

impl From<PgRow> for Row {
    fn from(row: PgRow) -> Self {
        Self::Postgres(row)
    }
}

impl From<SqliteRow> for Row {
    fn from(row: SqliteRow) -> Self {
        Self::Sqlite(row)
    }
}

/// One damaged row must not keep all the others from being served.
pub(super) fn unless_damaged<T>(read: Result<T, impl std::fmt::Display>) -> Option<T> {
    let note = |error: &_| {
        metrics::counter!("runhost_damaged_rows_total").increment(1);
        tracing::error!(%error, "a row of the database is damaged");
    };
    read.inspect_err(note).ok()
}

pub(super) struct Query {
    sql: SqlStr,
    values: Vec<Value>,
}

pub(super) fn query(sql: impl SqlSafeStr) -> Query {
    Query { sql: sql.into_sql_str(), values: Vec::new() }
}

/// More at once would be slow for SQLite to parse.
pub(super) const ROWS_AT_ONCE: usize = 100;

/// `sql` has a `?` where the rows go: each in brackets, as after `VALUES`. There must be at least one.
pub(super) fn query_of_rows<const N: usize>(sql: &'static str, rows: impl IntoIterator<Item = [Value; N]>) -> Query {
    let values: Vec<Value> = rows.into_iter().flatten().collect();
    let places: Vec<_> = (1..=values.len()).map(|number| format!("${number}")).collect();
    let rows: Vec<_> = places.chunks(N).map(|row| format!("({})", row.join(", "))).collect();
    Query { sql: AssertSqlSafe(sql.replace('?', &rows.join(", "))).into_sql_str(), values }
}

/// The same for a list, as after `IN`.
pub(super) fn query_of_list<T: Into<Value>>(sql: &'static str, items: impl IntoIterator<Item = T>) -> Query {
    let values: Vec<Value> = items.into_iter().map(Into::into).collect();
    let places: Vec<_> = (1..=values.len()).map(|number| format!("${number}")).collect();
    Query { sql: AssertSqlSafe(sql.replace('?', &places.join(", "))).into_sql_str(), values }
}

/// The conditions of a listing, of which each request has some.
#[derive(Default)]
pub(super) struct Conditions {
    parts: Vec<String>,
    values: Vec<Value>,
}

impl Conditions {
    /// `condition` has a `?` for its value, and is left out if there is none.
    pub fn and(mut self, condition: &'static str, value: Option<impl Into<Value>>) -> Self {
        if let Some(value) = value {
            self.values.push(value.into());
            self.parts.push(condition.replace('?', &format!("${}", self.values.len())));
        }
        self
    }

    pub fn and_if(mut self, is_wanted: bool, condition: &'static str) -> Self {
        self.parts.extend(is_wanted.then(|| condition.to_owned()));
        self
    }

    /// `select` has a `?` where the conditions go. Its text is then only constants; every value is bound.
    pub fn query(self, select: &'static str, limit: u32) -> Query {
        let conditions = if self.parts.is_empty() { "TRUE".to_owned() } else { self.parts.join(" AND ") };
        let sql = format!("{} LIMIT {limit}", select.replace('?', &conditions));
        Query { sql: AssertSqlSafe(sql).into_sql_str(), values: self.values }
    }
}

impl Query {
    /// For the next of `$1`, `$2` and so on.
    pub fn bind(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        self
    }
}

pub(super) enum Value {
    Number(Option<i64>),
    Real(f64),
    Text(Option<String>),
    Bytes(Vec<u8>),
}

macro_rules! values {
    ($($type:ty: |$given:ident| $value:expr;)*) => {$(
        impl From<$type> for Value {
            fn from($given: $type) -> Self {
                $value
            }
        }
    )*};
}

values! {
    i64: |number| Self::Number(Some(number));
    u32: |number| Self::Number(Some(number.into()));
    bool: |flag| Self::Number(Some(flag.into()));
    Option<i64>: |number| Self::Number(number);
    f64: |number| Self::Real(number);
    String: |text| Self::Text(Some(text));
    &String: |text| Self::Text(Some(text.clone()));
    &str: |text| Self::Text(Some(text.to_owned()));
    Option<&str>: |text| Self::Text(text.map(str::to_owned));
    Option<String>: |text| Self::Text(text);
    Vec<u8>: |bytes| Self::Bytes(bytes);
}
