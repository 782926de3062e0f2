//! Who has which seat, and the requests to add one.

use std::collections::BTreeMap;

use runhost_protocol::api::{RosterEntry, RunRecord};
use runhost_protocol::{Digest, SeatIndex, SeatSpec, TeamIndex};

use super::database::{Query, ROWS_AT_ONCE, Row, Transaction, query, query_of_list, query_of_rows, unless_damaged};
use super::{Store, Stored};

/// What is known of a request to add a seat.
pub(crate) enum SeatClaim {
    /// The key was used for another request.
    Mismatch,
    /// The account had a seat before the key was first used.
    AlreadyRostered,
    /// The run's server is to be asked. It may have been before, with no answer.
    Undecided,
    Seated(SeatIndex),
}

/// What stands for an account that was erased.
pub(super) const ERASED: &str = "erased";

pub(crate) fn roster_from(first: SeatIndex, specs: &[SeatSpec]) -> Vec<RosterEntry> {
    let entry = |(seat, spec): (u32, &SeatSpec)| RosterEntry {
        seat: SeatIndex(seat),
        account: spec.account.clone(),
        team: Some(spec.team),
        party: spec.party.clone(),
        bot: spec.bot,
        save: None,
    };
    (first.0..).zip(specs).map(entry).collect()
}

fn roster_entry(row: &Row) -> Stored<(String, RosterEntry)> {
    let entry = RosterEntry {
        seat: SeatIndex(row.try_get::<i64, _>("seat")? as u32),
        account: row.try_get::<Option<&str>, _>("account")?.unwrap_or(ERASED).to_owned(),
        team: row.try_get::<Option<i64>, _>("team")?.map(|team| TeamIndex(team as u32)),
        party: row.try_get("party")?,
        bot: row.try_get::<i64, _>("bot")? != 0,
        save: row.try_get::<Option<&str>, _>("save")?.map(|name| serde_json::from_value(name.into())).transpose()?,
    };
    Ok((row.try_get("run")?, entry))
}

pub(super) async fn add_seats(transaction: &mut Transaction, run: &str, seats: &[RosterEntry]) -> Stored<()> {
    for some in seats.chunks(ROWS_AT_ONCE) {
        let rows = some.iter().map(|RosterEntry { seat, account, team, party, bot, .. }| {
            let team = team.map(|team| i64::from(team.0));
            [run.into(), seat.0.into(), account.into(), team.into(), party.clone().into(), (*bot).into()]
        });
        let insert = query_of_rows(
            "INSERT INTO seats (run, seat, account, team, party, bot) VALUES ? ON CONFLICT DO NOTHING",
            rows,
        );
        transaction.execute(insert).await?;
    }
    Ok(())
}

fn select_seat(run: &str, account: &str) -> Query {
    query("SELECT seat FROM seats WHERE run = $1 AND account = $2").bind(run).bind(account)
}

impl Store {
    pub(super) async fn add_rosters(&self, mut runs: Vec<&mut RunRecord>) -> Stored<()> {
        for some in runs.chunks_mut(ROWS_AT_ONCE) {
            let select =
                query_of_list("SELECT * FROM seats WHERE run IN (?) ORDER BY seat", some.iter().map(|run| &run.id));
            let mut rosters = BTreeMap::<_, Vec<_>>::new();
            for (run, entry) in
                self.database.rows(select).await?.iter().filter_map(|row| unless_damaged(roster_entry(row)))
            {
                rosters.entry(run).or_default().push(entry);
            }
            some.iter_mut().for_each(|run| run.roster = rosters.get(&run.id).cloned().unwrap_or_default());
        }
        Ok(())
    }

    /// `account` is the first of those that it adds.
    pub async fn claim_seat(&self, run: &str, key: &str, digest: Digest, account: &str) -> Stored<SeatClaim> {
        let mut transaction = self.database.begin().await?;
        let insert = query("INSERT INTO seat_requests VALUES ($1, $2, $3, NULL) ON CONFLICT DO NOTHING");
        if transaction.execute(insert.bind(run).bind(key).bind(digest.to_string())).await? > 0 {
            if transaction.row(select_seat(run, account)).await?.is_some() {
                return Ok(SeatClaim::AlreadyRostered);
            }
            transaction.commit().await?;
            return Ok(SeatClaim::Undecided);
        }
        let select = query("SELECT request_digest, seat FROM seat_requests WHERE run = $1 AND request_key = $2");
        let row = transaction.row(select.bind(run).bind(key)).await?.ok_or(sqlx::Error::RowNotFound)?;
        Ok(match row.try_get::<Option<i64>, _>("seat")? {
            _ if row.try_get::<String, _>("request_digest")? != digest.to_string() => SeatClaim::Mismatch,
            Some(seat) => SeatClaim::Seated(SeatIndex(seat as u32)),
            None => SeatClaim::Undecided,
        })
    }

    /// A request that was refused leaves its key free.
    pub async fn release_seat_claim(&self, run: &str, key: &str) -> Stored<()> {
        let delete = query("DELETE FROM seat_requests WHERE run = $1 AND request_key = $2 AND seat IS NULL");
        self.database.execute(delete.bind(run).bind(key)).await?;
        Ok(())
    }

    /// From `seat` on. False if that is the answer to a request with another key.
    pub async fn add_seats(&self, run: &str, seat: SeatIndex, specs: &[SeatSpec], key: Option<&str>) -> Stored<bool> {
        // So that two keys can't both find the seat unclaimed.
        let (mut transaction, _) = self.begin_on_run(run).await?;
        add_seats(&mut transaction, run, &roster_from(seat, specs)).await?;
        let select = query("SELECT 1 FROM seat_requests WHERE run = $1 AND seat = $2 AND request_key <> $3");
        let is_its = transaction.row(select.bind(run).bind(seat.0).bind(key)).await?.is_none();
        if is_its {
            let update = query("UPDATE seat_requests SET seat = $2 WHERE run = $1 AND request_key = $3");
            transaction.execute(update.bind(run).bind(seat.0).bind(key)).await?;
        }
        transaction.commit().await?;
        Ok(is_its)
    }
}
