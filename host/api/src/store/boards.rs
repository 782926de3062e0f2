//! Each account's best on each board, and which of those are still to be verified.

use runhost_artifact::manifest::Board;
use runhost_protocol::progress::BoardEntry;
use runhost_protocol::{Millis, RunResult};

use super::database::{Row, Transaction, query};
use super::{Store, Stored};

/// A board whose order is turned round starts afresh.
fn key(name: &str, board: &Board) -> (String, f64) {
    if board.lowest_is_best { (format!("-{name}"), -1.0) } else { (format!("+{name}"), 1.0) }
}

impl Store {
    pub(super) async fn enter_on_board(
        &self,
        transaction: &mut Transaction,
        (mission, name, board): (&str, &str, &Board),
        result: &RunResult,
        (account, value): (&str, f64),
    ) -> Stored<()> {
        let upsert = query(
            "INSERT INTO board_entries VALUES ($1, $2, $3, $4, $5, $6, 0, $5) ON CONFLICT (mission, board, account) DO UPDATE
             SET merit = $4, made_at = $5, run = $6, verified = 0, verify_due_at = $5 WHERE board_entries.merit < $4",
        );
        let (key, sign) = key(name, board);
        let upsert = upsert.bind(mission).bind(key).bind(account).bind(value * sign).bind(self.now());
        Ok(transaction.execute(upsert.bind(&result.run)).await.map(drop)?)
    }

    pub(super) async fn list_runs_on_show(&self) -> Stored<()> {
        let (mut transaction, _) = self.begin_in_turn("boards").await?;
        let insert = "INSERT INTO runs_on_show SELECT DISTINCT run FROM (
                SELECT run, ROW_NUMBER() OVER (PARTITION BY mission, board ORDER BY merit DESC, made_at, account) AS place
                FROM board_entries
            ) AS ranked WHERE place <= 100 AND run IS NOT NULL";
        for statement in ["DELETE FROM runs_on_show", insert] {
            transaction.execute(query(statement)).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// From the rank after `after`.
    pub async fn board(
        &self,
        mission: &str,
        name: &str,
        board: &Board,
        after: i64,
        limit: u32,
    ) -> Stored<Vec<BoardEntry>> {
        let select = query(
            "SELECT account, merit, run, verified, (SELECT COUNT(*) FROM journals WHERE run = page.run)
                + (SELECT COUNT(*) FROM objects WHERE run = page.run AND kind = 'recordings' AND due_at IS NULL) AS recordings
             FROM (SELECT * FROM board_entries WHERE mission = $1 AND board = $2
                ORDER BY merit DESC, made_at, account LIMIT $3 OFFSET $4) AS page ORDER BY merit DESC, made_at, account",
        );
        let (key, sign) = key(name, board);
        let entry = |(rank, row): (u64, &Row)| {
            Ok(BoardEntry {
                rank,
                account: row.try_get("account")?,
                value: row.try_get::<f64, _>("merit")? * sign + 0.0,
                run: row.try_get("run")?,
                recorded: row.try_get::<i64, _>("recordings")? > 0,
                verified: row.try_get::<i64, _>("verified")? != 0,
            })
        };
        let rows = self.database.rows(select.bind(mission).bind(key).bind(limit).bind(after)).await?;
        (after as u64 + 1..).zip(&rows).map(entry).collect()
    }

    /// The run of the entry that has waited longest, kept from other processes for the `lease`. And whether one of its
    /// entries is among the best hundred.
    pub async fn claim_verification(&self, lease: Millis) -> Stored<Option<(String, bool)>> {
        let select = query(
            "SELECT run FROM board_entries WHERE verify_due_at <= $1 AND run IS NOT NULL ORDER BY verify_due_at LIMIT 1",
        );
        let Some(row) = self.database.row(select.bind(self.now())).await? else { return Ok(None) };
        let run: String = row.try_get(0)?;
        let claim = query("UPDATE board_entries SET verify_due_at = $3 WHERE run = $1 AND verify_due_at <= $2");
        if self
            .database
            .execute(claim.bind(&run).bind(self.now()).bind(self.now().saturating_add_unsigned(lease.0)))
            .await?
            == 0
        {
            return Ok(None);
        }
        let select = query(
            "SELECT 1 FROM board_entries AS own WHERE run = $1 AND NOT EXISTS (
                SELECT 1 FROM board_entries WHERE mission = own.mission AND board = own.board AND merit >= own.merit
                AND (merit > own.merit OR made_at < own.made_at) LIMIT 1 OFFSET 99)",
        );
        let is_on_show = self.database.row(select.bind(&run)).await?.is_some();
        Ok(Some((run, is_on_show)))
    }

    /// With no `wait` they stay as they are for good.
    pub async fn put_verification_off(&self, run: &str, wait: Option<Millis>) -> Stored<()> {
        let update = query("UPDATE board_entries SET verify_due_at = $2 WHERE run = $1 AND verified = 0");
        self.database.execute(update.bind(run).bind(wait.map(|wait| self.now() + wait.0 as i64))).await?;
        Ok(())
    }

    /// False if that is not the result that was taken.
    pub async fn note_replayed(&self, run: &str, result: &RunResult) -> Stored<bool> {
        let update = query(
            "UPDATE board_entries SET verified = 1, verify_due_at = NULL
             WHERE run = $1 AND EXISTS (SELECT 1 FROM runs WHERE id = $1 AND result_digest = $2)",
        );
        Ok(self.database.execute(update.bind(run).bind(result.fingerprint().to_string())).await? > 0)
    }
}
