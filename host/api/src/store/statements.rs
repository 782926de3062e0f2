//! What game servers say of their rooms: costs, logs, and the levels that broke down.

use runhost_protocol::platform::{LevelFailure, UsageEntry};
use runhost_protocol::statement::{MissionLog, Statement};
use serde::Deserialize;
use utoipa::ToSchema;

use super::database::{Conditions, Row, query, unless_damaged};
use super::{Store, Stored, timestamp};

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Grouping {
    Run,
    #[default]
    Mission,
    Creator,
}

pub(crate) struct UsageFilter<'a> {
    pub run: Option<&'a str>,
    pub mission: Option<&'a str>,
    pub creator: Option<&'a str>,
    pub from: Option<i64>,
    pub to: Option<i64>,
    pub after: Option<&'a str>,
}

/// The select, and the condition for a later page.
macro_rules! usage_by {
    ($column:literal) => {
        (
            concat!(
                "SELECT ",
                $column,
                " AS name, COUNT(DISTINCT run) AS runs, SUM(CAST(cpu_us AS DOUBLE PRECISION)) AS cpu_us,
                 SUM(CAST(fuel AS DOUBLE PRECISION)) AS fuel, SUM(CAST(player_ms AS DOUBLE PRECISION)) AS player_ms
                 FROM statements LEFT JOIN missions ON id = mission WHERE ? AND ",
                $column,
                " IS NOT NULL GROUP BY 1 ORDER BY 1"
            ),
            concat!($column, " > ?"),
        )
    };
}

impl Store {
    /// One that is overtaken by a later of its stint changes nothing. A log can name players, so an erasure ends it.
    pub async fn take_statement(&self, statement: &Statement) -> Stored<()> {
        let upsert = query(
            "INSERT INTO statements VALUES ($1, $2, $3, $4, $5, $6, $7, $8,
                CASE WHEN EXISTS (SELECT 1 FROM seats WHERE run = $2 AND account IS NULL) THEN NULL ELSE $9 END, $10, $11)
             ON CONFLICT (stint) DO UPDATE SET cpu_us = $6, fuel = $7, player_ms = $8, log = excluded.log,
                failure = $10, failed_at = $11 WHERE statements.cpu_us <= $6",
        );
        let Statement { stint, mission, version, run, cpu_us, fuel, player_ms, log, failure } = statement;
        let upsert = upsert.bind(stint).bind(run.as_deref()).bind(mission).bind(version).bind(self.now());
        let amounts = [cpu_us, fuel, player_ms].map(|&amount| i64::try_from(amount).unwrap_or(i64::MAX));
        let upsert = amounts.into_iter().fold(upsert, |upsert, amount| upsert.bind(amount));
        let upsert = upsert.bind(run.is_some().then(|| serde_json::to_string(log)).transpose()?);
        let upsert = upsert.bind(failure.as_ref().map(|cause| cause.replace('\0', "\u{fffd}")));
        self.database.execute(upsert.bind(failure.as_ref().map(|_| self.now()))).await?;
        Ok(())
    }

    pub async fn log_of(&self, run: &str) -> Stored<MissionLog> {
        let select = query("SELECT log FROM statements WHERE run = $1 AND log IS NOT NULL ORDER BY first_at, stint");
        let mut log = MissionLog::default();
        for row in self.database.rows(select.bind(run)).await? {
            log.append(unless_damaged(serde_json::from_str(row.try_get("log")?)).unwrap_or_default());
        }
        Ok(log)
    }

    pub async fn usage(&self, by: Grouping, filter: &UsageFilter<'_>, limit: u32) -> Stored<Vec<UsageEntry>> {
        let (select, later) = match by {
            Grouping::Run => usage_by!("run"),
            Grouping::Mission => usage_by!("mission"),
            Grouping::Creator => usage_by!("creator"),
        };
        let conditions = Conditions::default()
            .and("run = ?", filter.run)
            .and("mission = ?", filter.mission)
            .and("creator = ?", filter.creator)
            .and("first_at >= ?", filter.from)
            .and("first_at < ?", filter.to)
            .and(later, filter.after);
        let entry = |row: &Row| -> Stored<_> {
            Ok(UsageEntry {
                of: row.try_get("name")?,
                runs: row.try_get::<i64, _>("runs")? as u64,
                cpu_s: row.try_get::<f64, _>("cpu_us")? / 1e6,
                fuel: row.try_get("fuel")?,
                player_s: row.try_get::<f64, _>("player_ms")? / 1e3,
            })
        };
        self.database.rows(conditions.query(select, limit)).await?.iter().map(entry).collect()
    }

    pub async fn has_failed_since(&self, mission: &str, version: &str, since: i64) -> Stored<bool> {
        let select = query(
            "SELECT stint FROM statements WHERE mission = $1 AND version = $2 AND first_at > $3 AND failure IS NOT NULL LIMIT 1",
        );
        Ok(self.database.row(select.bind(mission).bind(version).bind(since)).await?.is_some())
    }

    /// The room that opened last comes first.
    pub async fn level_failures(
        &self,
        creator: Option<&str>,
        after: Option<&str>,
        limit: u32,
    ) -> Stored<Vec<LevelFailure>> {
        let conditions = Conditions::default()
            .and("mission IN (SELECT id FROM missions WHERE creator = ?)", creator)
            .and("stint < ?", after);
        let select = "SELECT * FROM statements WHERE failure IS NOT NULL AND ? ORDER BY stint DESC";
        let failure = |row: &Row| -> Stored<_> {
            Ok(LevelFailure {
                id: row.try_get("stint")?,
                mission: row.try_get("mission")?,
                version: row.try_get("version")?,
                at: timestamp(row.try_get("failed_at")?),
                cause: row.try_get("failure")?,
            })
        };
        let rows = self.database.rows(conditions.query(select, limit)).await?;
        Ok(rows.iter().filter_map(|row| unless_damaged(failure(row))).collect())
    }
}
