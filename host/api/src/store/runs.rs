//! Runs, their seats, their results and their journals.

use std::time::Duration;

use runhost_protocol::api::{RunRecord, RunStatus};
use runhost_protocol::{Digest, Millis, Outcome, RunResult, SeatIndex, Timing};
use sqlx::any::AnyRow;
use sqlx::{AssertSqlSafe, Row};

use super::{Store, Stored, Transaction, timestamp};

/// What stands in a result for an account that was erased.
const ERASED: &str = "erased";

pub(crate) struct NewRow<'a> {
    pub id: &'a str,
    pub mission: &'a str,
    pub version: &'a str,
    pub guest: bool,
    pub timing: Timing,
    pub request_key: Option<&'a str>,
    pub request_digest: Digest,
}

pub(crate) enum Claim {
    /// The key was used for another request.
    Mismatch,
    InProgress,
    Done(Placed),
}

#[derive(Clone)]
pub(crate) struct Placed {
    pub run: String,
    pub server: String,
    pub server_url: String,
    pub room: String,
    pub status: String,
}

/// What the sweep needs of a run.
pub(crate) struct OpenRun {
    pub placed: Placed,
    pub came: bool,
    pub open_seats: String,
    pub opened_at: i64,
    pub heard_at: i64,
    pub report_for: Millis,
    pub no_show: Millis,
}

pub(crate) enum Taking {
    Taken,
    /// The run has another result.
    Differs,
    NotItsRoom,
    StillPlacing,
}

#[derive(Default)]
pub(crate) struct RunFilter<'a> {
    pub status: Option<RunStatus>,
    pub outcome: Option<Outcome>,
    pub mission: Option<&'a str>,
    pub account: Option<&'a str>,
    pub with_open_seat: bool,
    pub guests_only: bool,
    pub after: Option<&'a str>,
}

pub(super) fn status_name(status: RunStatus) -> String {
    format!("{status:?}").to_lowercase()
}

pub(super) fn status_from(name: String) -> Stored<RunStatus> {
    Ok(serde_json::from_value(name.into())?)
}

fn placed(row: &AnyRow) -> Stored<Placed> {
    let text = |column: &str| row.try_get::<String, _>(column);
    Ok(Placed {
        run: text("id")?,
        server: text("server")?,
        server_url: text("server_url")?,
        room: text("room")?,
        status: text("status")?,
    })
}

pub(super) fn record(row: &AnyRow) -> Stored<RunRecord> {
    let result: Option<String> = row.try_get("result")?;
    Ok(RunRecord {
        id: row.try_get("id")?,
        mission: row.try_get("mission")?,
        version: row.try_get("version")?,
        status: status_from(row.try_get("status")?)?,
        reason: row.try_get("reason")?,
        server: row.try_get("server")?,
        opened_at: timestamp(row.try_get("opened_at")?),
        ended_at: row.try_get::<Option<i64>, _>("ended_at")?.map(timestamp),
        last_heard_at: timestamp(row.try_get("heard_at")?),
        open: serde_json::from_str(&row.try_get::<String, _>("open_seats")?)?,
        result: result.as_deref().map(serde_json::from_str).transpose()?,
    })
}

impl Store {
    /// Starts a run's row. False if its idempotency key has one already.
    pub async fn claim_run(&self, run: &NewRow<'_>) -> Stored<bool> {
        let insert = sqlx::query(
            "INSERT INTO runs (id, mission, version, guest, status, report_for, no_show, opened_at, heard_at, request_key, request_digest)
             VALUES ($1, $2, $3, $4, 'placing', $5, $6, $7, $7, $8, $9) ON CONFLICT DO NOTHING",
        );
        let insert = insert.bind(run.id).bind(run.mission).bind(run.version).bind(i64::from(run.guest));
        let insert = insert.bind(run.timing.report_for.0 as i64).bind(run.timing.no_show.0 as i64).bind(self.now());
        let insert = insert.bind(run.request_key).bind(run.request_digest.to_string());
        Ok(insert.execute(&self.pool).await?.rows_affected() > 0)
    }

    pub async fn claim_of(&self, request_key: &str, request_digest: Digest) -> Stored<Option<Claim>> {
        let row = sqlx::query("SELECT * FROM runs WHERE request_key = $1")
            .bind(request_key)
            .fetch_optional(&self.pool)
            .await?;
        let Some(row) = row else { return Ok(None) };
        Ok(Some(match placed(&row)? {
            _ if row.try_get::<String, _>("request_digest")? != request_digest.to_string() => Claim::Mismatch,
            run if run.status == "placing" => Claim::InProgress,
            run => Claim::Done(run),
        }))
    }

    /// Says which room is being asked for. From now on no earlier attempt's can report.
    pub async fn attempt(&self, run: &str, server: &str, server_url: &str, room: &str) -> Stored<()> {
        let update = sqlx::query(
            "UPDATE runs SET server = $2, server_url = $3, room = $4, heard_at = $5 WHERE id = $1 AND status = 'placing'",
        );
        update.bind(run).bind(server).bind(server_url).bind(room).bind(self.now()).execute(&self.pool).await?;
        Ok(())
    }

    /// False if the placement's lease ran out meanwhile.
    pub async fn confirm_run(&self, run: &str, accounts: &[&str]) -> Stored<bool> {
        let (mut transaction, seq) = self.begin_in_turn("events").await?;
        let update = sqlx::query(
            "UPDATE runs SET status = 'open', opened_at = $2, heard_at = $2 WHERE id = $1 AND status = 'placing'",
        );
        if update.bind(run).bind(self.now()).execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        for (seat, account) in (0..).map(SeatIndex).zip(accounts) {
            add_seat(&mut transaction, run, seat, account).await?;
        }
        self.commit_event(transaction, seq, run, RunStatus::Open, None).await.map(|()| true)
    }

    pub async fn abandon_placement(&self, run: &str) -> Stored<()> {
        sqlx::query("DELETE FROM runs WHERE id = $1 AND status = 'placing'").bind(run).execute(&self.pool).await?;
        Ok(())
    }

    /// A placement that hasn't been heard of for the `lease` died with its API process.
    pub async fn abandon_dead_placements(&self, lease: Duration) -> Stored<()> {
        let lease_ms = i64::try_from(lease.as_millis()).unwrap_or(i64::MAX);
        let delete = sqlx::query("DELETE FROM runs WHERE status = 'placing' AND heard_at < $1");
        delete.bind(self.now() - lease_ms).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn add_seat(&self, run: &str, seat: SeatIndex, account: &str) -> Stored<()> {
        let mut transaction = self.pool.begin().await?;
        add_seat(&mut transaction, run, seat, account).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn placed(&self, run: &str) -> Stored<Option<Placed>> {
        let select = sqlx::query("SELECT id, server, server_url, room, status FROM runs WHERE id = $1");
        select.bind(run).fetch_optional(&self.pool).await?.as_ref().map(placed).transpose()
    }

    pub async fn run(&self, run: &str) -> Stored<Option<RunRecord>> {
        let select = sqlx::query("SELECT * FROM runs WHERE id = $1 AND status <> 'placing'");
        select.bind(run).fetch_optional(&self.pool).await?.as_ref().map(record).transpose()
    }

    /// Newest first.
    pub async fn runs(&self, filter: &RunFilter<'_>, limit: u32) -> Stored<Vec<RunRecord>> {
        let (status, outcome) = (filter.status.map(status_name), filter.outcome.map(|outcome| outcome.to_string()));
        let given = [
            ("status = ?", status.as_deref()),
            ("outcome = ?", outcome.as_deref()),
            ("mission = ?", filter.mission),
            ("id IN (SELECT run FROM seats WHERE account = ?)", filter.account),
            ("id < ?", filter.after),
        ];
        let given: Vec<_> = given.into_iter().filter_map(|(condition, value)| Some((condition, value?))).collect();
        let mut conditions: Vec<String> =
            (1..).zip(&given).map(|(n, (condition, _))| condition.replace('?', &format!("${n}"))).collect();
        conditions.push(
            if filter.with_open_seat { "status = 'open' AND open_seats <> '[]'" } else { "status <> 'placing'" }
                .to_owned(),
        );
        conditions.extend(filter.guests_only.then(|| "guest = 1".to_owned()));
        // The text holds only the constants above; every value is bound.
        let select = sqlx::query(AssertSqlSafe(format!(
            "SELECT * FROM runs WHERE {} ORDER BY id DESC LIMIT {limit}",
            conditions.join(" AND ")
        )));
        let rows =
            given.into_iter().fold(select, |select, (_, value)| select.bind(value)).fetch_all(&self.pool).await?;
        rows.iter().map(record).collect()
    }

    pub async fn open_runs(&self) -> Stored<Vec<OpenRun>> {
        let rows = sqlx::query("SELECT * FROM runs WHERE status = 'open'").fetch_all(&self.pool).await?;
        let open_run = |row: &AnyRow| {
            let number = |column: &str| row.try_get::<i64, _>(column);
            Ok(OpenRun {
                placed: placed(row)?,
                came: number("came")? != 0,
                open_seats: row.try_get("open_seats")?,
                opened_at: number("opened_at")?,
                heard_at: number("heard_at")?,
                report_for: Millis(number("report_for")? as u64),
                no_show: Millis(number("no_show")? as u64),
            })
        };
        rows.iter().map(open_run).collect()
    }

    pub async fn heard_from(&self, server_url: &str) -> Stored<()> {
        let update = sqlx::query("UPDATE runs SET heard_at = $2 WHERE status = 'open' AND server_url = $1");
        // In turn: two processes that update the same rows in different orders would deadlock.
        let (mut transaction, _) = self.begin_in_turn("events").await?;
        update.bind(server_url).bind(self.now()).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn update_room(&self, run: &str, came: bool, open_seats: &str) -> Stored<()> {
        let update = sqlx::query("UPDATE runs SET came = $2, open_seats = $3 WHERE id = $1 AND status = 'open'");
        update.bind(run).bind(i64::from(came)).bind(open_seats).execute(&self.pool).await?;
        Ok(())
    }

    /// Makes an open run lost or closed. False if it isn't open.
    pub async fn give_up(&self, run: &str, status: RunStatus, reason: &str) -> Stored<bool> {
        let (mut transaction, seq) = self.begin_in_turn("events").await?;
        let update = sqlx::query(
            "UPDATE runs SET status = $2, reason = $3, ended_at = $4, open_seats = '[]' WHERE id = $1 AND status = 'open'",
        );
        let update = update.bind(run).bind(status_name(status)).bind(reason).bind(self.now());
        if update.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        self.commit_event(transaction, seq, run, status, Some(reason)).await.map(|()| true)
    }

    pub async fn take_result(&self, room: &str, mut result: RunResult) -> Stored<Taking> {
        let digest = result.fingerprint().to_string();
        let (mut transaction, seq) = self.begin_in_turn("events").await?;
        let select = sqlx::query_as("SELECT status, result_digest FROM runs WHERE id = $1 AND room = $2");
        let row: Option<(String, Option<String>)> =
            select.bind(&result.run).bind(room).fetch_optional(&mut *transaction).await?;
        match row {
            None => return Ok(Taking::NotItsRoom),
            Some((_, Some(taken))) => return Ok(if taken == digest { Taking::Taken } else { Taking::Differs }),
            Some((status, None)) if status == "placing" => return Ok(Taking::StillPlacing),
            Some(_) => {}
        }
        for seat in &result.seats {
            add_seat(&mut transaction, &result.run, seat.seat, &seat.account).await?;
        }
        scrub(&mut transaction, &mut result).await?;
        let update = sqlx::query(
            "UPDATE runs SET status = 'ended', reason = NULL, ended_at = $2, heard_at = $2, open_seats = '[]', result = $3, result_digest = $4,
             outcome = $5
             WHERE id = $1",
        );
        update
            .bind(&result.run)
            .bind(self.now())
            .bind(serde_json::to_string(&result)?)
            .bind(digest)
            .bind(result.outcome.to_string())
            .execute(&mut *transaction)
            .await?;
        self.commit_event(transaction, seq, &result.run, RunStatus::Ended, None).await.map(|()| Taking::Taken)
    }

    /// A journal names its accounts, so that of a run with an erased one is not kept.
    pub async fn add_journal(&self, run: &str, journal: Vec<u8>) -> Stored<()> {
        let (mut transaction, _) = self.begin_in_turn("events").await?;
        let insert = sqlx::query(
            "INSERT INTO journals SELECT $1, $2, $3 WHERE NOT EXISTS (SELECT 1 FROM seats WHERE run = $1 AND account IS NULL)
             ON CONFLICT DO NOTHING",
        );
        insert.bind(run).bind(self.now()).bind(journal).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn journal(&self, run: &str) -> Stored<Option<Vec<u8>>> {
        Ok(sqlx::query_scalar("SELECT bytes FROM journals WHERE run = $1").bind(run).fetch_optional(&self.pool).await?)
    }

    /// Takes the account out of every result, and deletes the recordings that it is in. Says of how many runs.
    pub async fn erase(&self, account: &str) -> Stored<u32> {
        let (mut transaction, _) = self.begin_in_turn("events").await?;
        sqlx::query("DELETE FROM promises WHERE account = $1").bind(account).execute(&mut *transaction).await?;
        let update = sqlx::query_scalar("UPDATE seats SET account = NULL WHERE account = $1 RETURNING run");
        let runs: Vec<String> = update.bind(account).fetch_all(&mut *transaction).await?;
        for run in &runs {
            sqlx::query("DELETE FROM journals WHERE run = $1").bind(run).execute(&mut *transaction).await?;
            let json: Option<String> = sqlx::query_scalar("SELECT result FROM runs WHERE id = $1")
                .bind(run)
                .fetch_one(&mut *transaction)
                .await?;
            let Some(mut result) = json.as_deref().map(serde_json::from_str).transpose()? else { continue };
            scrub(&mut transaction, &mut result).await?;
            let update = sqlx::query("UPDATE runs SET result = $2 WHERE id = $1");
            update.bind(run).bind(serde_json::to_string(&result)?).execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        Ok(runs.len() as u32)
    }
}

async fn add_seat(transaction: &mut Transaction, run: &str, seat: SeatIndex, account: &str) -> Stored<()> {
    let insert = sqlx::query("INSERT INTO seats VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
    insert.bind(run).bind(i64::from(seat.0)).bind(account).execute(&mut **transaction).await?;
    Ok(())
}

async fn scrub(transaction: &mut Transaction, result: &mut RunResult) -> Stored<()> {
    let select = sqlx::query_scalar("SELECT seat FROM seats WHERE run = $1 AND account IS NULL");
    let erased: Vec<i64> = select.bind(&result.run).fetch_all(&mut **transaction).await?;
    result
        .seats
        .iter_mut()
        .filter(|seat| erased.contains(&seat.seat.0.into()))
        .for_each(|seat| ERASED.clone_into(&mut seat.account));
    Ok(())
}
