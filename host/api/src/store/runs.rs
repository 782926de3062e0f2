//! Runs: placing them, listing them, and what the sweep finds out.

use std::time::Duration;

use runhost_custody::{LEASE_MS, Stage};
use runhost_protocol::api::{RosterEntry, RunRecord, RunStatus};
use runhost_protocol::{Digest, JsonText, Labels, Millis, Outcome};
use serde::{Deserialize, Serialize};

use super::database::{Conditions, Query, ROWS_AT_ONCE, Row, Transaction, query, query_of_list, unless_damaged};
use super::seats::add_seats;
use super::shipments::drop_shipment;
use super::{Store, Stored, timestamp};

/// A server that sends its rooms' changes is heard for all its runs at once, and their own rows are left alone.
macro_rules! beat_at {
    () => {
        "COALESCE((SELECT heard_at FROM servers WHERE servers.id = runs.server AND instance <> ''), 0)"
    };
}

macro_rules! run_columns {
    () => {
        concat!(
            "runs.*, CASE WHEN runs.status = 'open' THEN ",
            $crate::store::runs::beat_at!(),
            " ELSE 0 END AS beat_at"
        )
    };
}

macro_rules! select_runs {
    ($conditions:literal) => {
        concat!("SELECT ", run_columns!(), " FROM runs WHERE ", $conditions)
    };
}

/// For when a run stops following its server's.
macro_rules! keep_heard_at {
    () => {
        concat!("heard_at = CASE WHEN heard_at < ", beat_at!(), " THEN ", beat_at!(), " ELSE heard_at END")
    };
}

pub(super) use {beat_at, run_columns};

/// What is fixed of a run from the start. It is part of a confirmation, which servers store: rename no field.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct NewRow {
    pub id: String,
    pub mission: String,
    pub version: String,
    pub guest: bool,
    pub report_for: Millis,
    pub no_show: Millis,
    pub opened_at: i64,
    pub request_key: Option<String>,
    pub request_digest: Digest,
    #[serde(default)]
    pub practice: bool,
    #[serde(default)]
    pub metadata: Option<JsonText>,
    #[serde(default)]
    pub labels: Labels,
    /// The creator whose key opened it.
    #[serde(default)]
    pub opener: Option<String>,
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
    /// The server's id, and where it was last known to be.
    pub server: String,
    pub server_url: String,
    pub room: String,
    pub stage: Stage,
}

impl Placed {
    pub fn is_open(&self) -> bool {
        self.stage == Stage::Placed(RunStatus::Open)
    }
}

/// What the sweep needs of a run. It is open, unless it was asked for by its id.
#[derive(Clone)]
pub(crate) struct OpenRun {
    pub row: NewRow,
    pub placed: Placed,
    pub came: bool,
    pub open_seats: String,
    pub heard_at: i64,
    pub silent_at: Option<i64>,
    pub is_being_taken: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Loss {
    NoShow,
    RoomVanished,
    ServerSilent,
}

impl Loss {
    pub fn reason(self) -> &'static str {
        match self {
            Self::NoShow => "noShow",
            Self::RoomVanished => "roomVanished",
            Self::ServerSilent => "serverSilent",
        }
    }
}

#[derive(Default)]
pub(crate) struct RunFilter<'a> {
    pub status: Option<RunStatus>,
    pub outcome: Option<Outcome>,
    pub mission: Option<&'a str>,
    pub version: Option<&'a str>,
    /// Who owns its mission.
    pub creator: Option<&'a str>,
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

pub(super) fn stage(row: &Row) -> Stored<Stage> {
    let name: String = row.try_get("status")?;
    if name == "placing" { Ok(Stage::Placing) } else { status_from(name).map(Stage::Placed) }
}

pub(super) fn placed(row: &Row) -> Stored<Placed> {
    let text = |column: &str| row.try_get::<String, _>(column);
    Ok(Placed {
        run: text("id")?,
        server: text("server")?,
        server_url: text("server_url")?,
        room: text("room")?,
        stage: stage(row)?,
    })
}

fn heard_at(row: &Row) -> Stored<i64> {
    Ok(row.try_get::<i64, _>("heard_at")?.max(row.try_get("beat_at")?))
}

fn metadata(row: &Row) -> Stored<Option<JsonText>> {
    Ok(row.try_get::<Option<&str>, _>("metadata")?.and_then(|json| unless_damaged(serde_json::from_str(json))))
}

fn open_run(row: &Row) -> Stored<OpenRun> {
    let number = |column: &str| row.try_get::<i64, _>(column);
    let fixed = NewRow {
        id: row.try_get("id")?,
        mission: row.try_get("mission")?,
        version: row.try_get("version")?,
        guest: number("guest")? != 0,
        report_for: Millis(number("report_for")? as u64),
        no_show: Millis(number("no_show")? as u64),
        opened_at: number("opened_at")?,
        request_key: row.try_get("request_key")?,
        request_digest: row.try_get::<String, _>("request_digest")?.parse()?,
        practice: number("practice")? != 0,
        metadata: metadata(row)?,
        labels: serde_json::from_str(row.try_get("labels")?)?,
        opener: row.try_get("opener")?,
    };
    Ok(OpenRun {
        row: fixed,
        placed: placed(row)?,
        came: number("came")? != 0,
        open_seats: row.try_get("open_seats")?,
        heard_at: heard_at(row)?,
        is_being_taken: row.try_get::<Option<i64>, _>("taking_at")?.is_some(),
        silent_at: row.try_get("silent_at")?,
    })
}

/// Without its roster. A run whose result can't be read is served without it, and says so.
pub(super) fn record(row: &Row) -> Stored<RunRecord> {
    let (id, status): (String, _) = (row.try_get("id")?, status_from(row.try_get("status")?)?);
    let result = || {
        let read = || anyhow::Ok(serde_json::from_str(&row.try_get::<String, _>("result")?)?);
        unless_damaged(read().map_err(|error| format!("the result of {id} can't be read: {error}")))
    };
    let result = (status == RunStatus::Ended).then(result);
    Ok(RunRecord {
        mission: row.try_get("mission")?,
        version: row.try_get("version")?,
        status,
        reason: if let Some(None) = result { Some("resultDamaged".to_owned()) } else { row.try_get("reason")? },
        server: row.try_get("server")?,
        moves: row.try_get::<i64, _>("moves")? as u32,
        opened_at: timestamp(row.try_get("opened_at")?),
        ended_at: row.try_get::<Option<i64>, _>("ended_at")?.map(timestamp),
        last_heard_at: timestamp(heard_at(row)?),
        open: serde_json::from_str(&row.try_get::<String, _>("open_seats")?)?,
        result: result.flatten(),
        roster: Vec::new(),
        metadata: metadata(row)?,
        practice: row.try_get::<i64, _>("practice")? != 0,
        id,
    })
}

fn insert(run: &NewRow) -> Query {
    let insert = query(
        "INSERT INTO runs (id, mission, version, guest, status, report_for, no_show, opened_at, heard_at, request_key,
         request_digest, practice, metadata, labels, opener)
         VALUES ($1, $2, $3, $4, 'placing', $5, $6, $7, $7, $8, $9, $10, $11, $12, $13) ON CONFLICT DO NOTHING",
    );
    let insert = insert.bind(&run.id).bind(&run.mission).bind(&run.version).bind(run.guest);
    let insert = insert.bind(run.report_for.0 as i64).bind(run.no_show.0 as i64).bind(run.opened_at);
    let insert = insert.bind(run.request_key.as_deref()).bind(run.request_digest.to_string()).bind(run.practice);
    let insert = insert.bind(run.metadata.as_ref().map(JsonText::as_str));
    insert.bind(serde_json::json!(run.labels).to_string()).bind(run.opener.as_deref())
}

impl Store {
    /// Starts a run's row. False if its idempotency key has one already.
    pub async fn claim_run(&self, run: &NewRow) -> Stored<bool> {
        Ok(self.database.execute(insert(run)).await? > 0)
    }

    pub async fn claim_of(&self, request_key: &str, request_digest: Digest) -> Stored<Option<Claim>> {
        let select = query("SELECT * FROM runs WHERE request_key = $1").bind(request_key);
        let Some(row) = self.database.row(select).await? else { return Ok(None) };
        Ok(Some(match placed(&row)? {
            _ if row.try_get::<String, _>("request_digest")? != request_digest.to_string() => Claim::Mismatch,
            run if run.stage == Stage::Placing => Claim::InProgress,
            run => Claim::Done(run),
        }))
    }

    /// Says which room is being asked for. From now on no earlier attempt's can report.
    pub async fn attempt(&self, run: &str, server: &str, server_url: &str, room: &str) -> Stored<()> {
        let update = query(
            "UPDATE runs SET server = $2, server_url = $3, room = $4, heard_at = $5 WHERE id = $1 AND status = 'placing'",
        );
        self.database.execute(update.bind(run).bind(server).bind(server_url).bind(room).bind(self.now())).await?;
        Ok(())
    }

    /// False if the placement's lease ran out meanwhile.
    pub async fn confirm_run(&self, run: &Placed, opened_at: i64, roster: &[RosterEntry]) -> Stored<bool> {
        self.commit_opening(self.database.begin().await?, run, opened_at, roster).await
    }

    /// For a run that was confirmed, and that a restored database lacks or has as still being placed. False if not so.
    pub async fn adopt_run(&self, row: &NewRow, run: &Placed, roster: &[RosterEntry]) -> Stored<bool> {
        let mut transaction = self.database.begin().await?;
        // Its key may have gone to another run since the restore.
        if transaction.execute(insert(row)).await? == 0 {
            transaction.execute(insert(&NewRow { request_key: None, ..row.clone() })).await?;
        }
        self.commit_opening(transaction, run, row.opened_at, roster).await
    }

    async fn commit_opening(
        &self,
        mut transaction: Transaction,
        run: &Placed,
        opened_at: i64,
        roster: &[RosterEntry],
    ) -> Stored<bool> {
        let update = query(
            "UPDATE runs SET status = 'open', server = $2, server_url = $3, room = $4, opened_at = $5, heard_at = $6
             WHERE id = $1 AND status = 'placing'",
        );
        let update = update.bind(&run.run).bind(&run.server).bind(&run.server_url).bind(&run.room);
        if transaction.execute(update.bind(opened_at).bind(self.now())).await? == 0 {
            return Ok(false);
        }
        add_seats(&mut transaction, &run.run, roster).await?;
        let insert = query("INSERT INTO shipments (run, room) VALUES ($1, $2) ON CONFLICT DO NOTHING");
        transaction.execute(insert.bind(&run.run).bind(&run.room)).await?;
        self.commit_event(transaction, &run.run, RunStatus::Open, None).await.map(|()| true)
    }

    pub async fn abandon_placement(&self, run: &str) -> Stored<()> {
        self.database.execute(query("DELETE FROM runs WHERE id = $1 AND status = 'placing'").bind(run)).await?;
        Ok(())
    }

    /// A placement that hasn't been heard of for the `lease` died with its API process.
    pub async fn abandon_dead_placements(&self, lease: Duration) -> Stored<()> {
        let lease_ms = i64::try_from(lease.as_millis()).unwrap_or(i64::MAX);
        let delete = query("DELETE FROM runs WHERE status = 'placing' AND heard_at < $1");
        self.database.execute(delete.bind(self.now() - lease_ms)).await?;
        Ok(())
    }

    pub async fn placed(&self, run: &str) -> Stored<Option<Placed>> {
        let select = query("SELECT id, server, server_url, room, status FROM runs WHERE id = $1");
        self.database.row(select.bind(run)).await?.as_ref().map(placed).transpose()
    }

    pub async fn run(&self, run: &str) -> Stored<Option<RunRecord>> {
        let select = query(select_runs!("id = $1 AND status <> 'placing'"));
        let mut run = self.database.row(select.bind(run)).await?.as_ref().map(record).transpose()?;
        self.add_rosters(run.iter_mut().collect()).await?;
        Ok(run)
    }

    /// Who owns its mission, and the creator whose key opened it.
    pub async fn owner_and_opener(&self, run: &str) -> Stored<(Option<String>, Option<String>)> {
        let select =
            query("SELECT creator, opener FROM runs JOIN missions ON missions.id = mission WHERE runs.id = $1");
        let Some(row) = self.database.row(select.bind(run)).await? else { return Ok((None, None)) };
        Ok((row.try_get("creator")?, row.try_get("opener")?))
    }

    /// With those that are being placed.
    pub async fn count_opened_by(&self, creator: &str) -> Stored<i64> {
        let select = query("SELECT COUNT(*) FROM runs WHERE opener = $1 AND status IN ('open', 'placing')");
        Ok(self.database.row(select.bind(creator)).await?.map(|row| row.try_get(0)).transpose()?.unwrap_or(0))
    }

    /// Newest first, without the rows that make no sense.
    pub async fn runs(&self, filter: &RunFilter<'_>, limit: u32) -> Stored<Vec<RunRecord>> {
        let (status, outcome) = (filter.status.map(status_name), filter.outcome.map(|outcome| outcome.to_string()));
        let (mut runs, mut after) = (Vec::new(), filter.after.map(str::to_owned));
        loop {
            let conditions = Conditions::default()
                .and("status = ?", status.as_deref())
                .and("outcome = ?", outcome.as_deref())
                .and("mission = ?", filter.mission)
                .and("version = ?", filter.version)
                .and("mission IN (SELECT id FROM missions WHERE creator = ?)", filter.creator)
                .and("id IN (SELECT run FROM seats WHERE account = ?)", filter.account)
                .and("id < ?", after.as_deref())
                .and_if(filter.with_open_seat, "status = 'open' AND open_seats <> '[]'")
                .and_if(filter.guests_only, "guest = 1");
            let wanted = limit as usize - runs.len();
            let select = conditions.query(select_runs!("status <> 'placing' AND ? ORDER BY id DESC"), wanted as u32);
            let rows = self.database.rows(select).await?;
            runs.extend(rows.iter().filter_map(|row| unless_damaged(record(row))));
            match rows.last().filter(|_| rows.len() == wanted && runs.len() < limit as usize) {
                Some(last) => after = Some(last.try_get("id")?),
                None => return self.add_rosters(runs.iter_mut().collect()).await.map(|()| runs),
            }
        }
    }

    pub async fn count_open_runs(&self) -> Stored<i64> {
        let row = self.database.row(query("SELECT COUNT(*) FROM runs WHERE status = 'open'")).await?;
        Ok(row.map(|row| row.try_get(0)).transpose()?.unwrap_or(0))
    }

    /// The ids of those that have an open run. It steps through the index from one to the next, and reads no run.
    pub async fn busy_servers(&self) -> Stored<Vec<String>> {
        let select = query(
            "WITH RECURSIVE busy (id) AS (
                SELECT MIN(server) FROM runs WHERE status = 'open'
                UNION ALL
                SELECT (SELECT MIN(server) FROM runs WHERE status = 'open' AND server > busy.id) FROM busy WHERE id IS NOT NULL
             ) SELECT id FROM busy WHERE id IS NOT NULL",
        );
        Ok(self.database.rows(select).await?.iter().filter_map(|row| unless_damaged(row.try_get(0))).collect())
    }

    pub async fn open_runs_on(&self, servers: &[String]) -> Stored<Vec<OpenRun>> {
        self.runs_among(select_runs!("status = 'open' AND server IN (?)"), servers).await
    }

    /// Whatever their status.
    pub async fn runs_by_id(&self, runs: &[String]) -> Stored<Vec<OpenRun>> {
        self.runs_among(select_runs!("id IN (?)"), runs).await
    }

    async fn runs_among(&self, select: &'static str, list: &[String]) -> Stored<Vec<OpenRun>> {
        let mut runs = Vec::new();
        for some in list.chunks(ROWS_AT_ONCE) {
            let rows = self.database.rows(query_of_list(select, some)).await?;
            runs.extend(rows.iter().filter_map(|row| unless_damaged(open_run(row))));
        }
        Ok(runs)
    }

    pub async fn open_run(&self, run: &str) -> Stored<Option<OpenRun>> {
        let select = query(select_runs!("id = $1 AND status = 'open'")).bind(run);
        self.database.row(select).await?.as_ref().map(open_run).transpose()
    }

    pub async fn heard_from(&self, server: &str) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        // In order, or two processes would deadlock.
        let select = query("SELECT id FROM runs WHERE status = 'open' AND server = $1 ORDER BY id").bind(server);
        transaction.lock_rows(select).await?;
        let update = query("UPDATE runs SET heard_at = $2, silent_at = NULL WHERE status = 'open' AND server = $1");
        transaction.execute(update.bind(server).bind(self.now())).await?;
        Ok(transaction.commit().await?)
    }

    /// Nobody can be seated in it meanwhile.
    pub async fn note_silence(&self, run: &Placed) -> Stored<()> {
        let update = query(concat!(
            "UPDATE runs SET silent_at = COALESCE(silent_at, $2), open_seats = '[]', ",
            keep_heard_at!(),
            " WHERE id = $1 AND room = $3"
        ));
        self.database.execute(update.bind(&run.run).bind(self.now()).bind(&run.room)).await?;
        Ok(())
    }

    pub async fn update_room(&self, run: &Placed, server_url: &str, came: bool, open_seats: &str) -> Stored<()> {
        let update = query(
            "UPDATE runs SET server_url = $2, came = $3, open_seats = $4 WHERE id = $1 AND room = $5 AND status = 'open'",
        );
        self.database
            .execute(update.bind(&run.run).bind(server_url).bind(came).bind(open_seats).bind(&run.room))
            .await?;
        Ok(())
    }

    /// False if it isn't open, has moved, or is being taken over.
    pub async fn lose_run(&self, run: &Placed, loss: Loss) -> Stored<bool> {
        self.give_up(&run.run, Some(&run.room), RunStatus::Lost, loss.reason()).await
    }

    pub async fn close_run(&self, run: &str) -> Stored<()> {
        self.give_up(run, None, RunStatus::Closed, "closedByBackend").await.map(drop)
    }

    async fn give_up(&self, run: &str, room: Option<&str>, status: RunStatus, reason: &str) -> Stored<bool> {
        let mut transaction = self.database.begin().await?;
        let update = query(concat!(
            "UPDATE runs SET status = $2, reason = $3, ended_at = $4, open_seats = '[]', ",
            keep_heard_at!(),
            " WHERE id = $1 AND status = 'open' AND ($5 = '' OR room = $5 AND COALESCE(taking_at, 0) < $6)",
        ));
        let update = update.bind(run).bind(status_name(status)).bind(reason).bind(self.now());
        let update = update.bind(room.unwrap_or_default()).bind(self.now() - LEASE_MS);
        if transaction.execute(update).await? == 0 {
            return Ok(false);
        }
        drop_shipment(&mut transaction, run).await?;
        self.commit_event(transaction, run, status, Some(reason)).await.map(|()| true)
    }
}
