//! Matches: tickets that are on their way into a run.
//!
//! A ticket is in one match at most, and leaves it in the transaction that deletes the match. So whichever process
//! sees a match through, and however many try, its tickets are matched once or go back to waiting.

use std::collections::BTreeMap;

use runhost_matching::{LiveRun, Ticket};
use runhost_protocol::queues::{Queue, TicketSeat};
use runhost_protocol::{Millis, SeatIndex, TeamIndex};
use serde::{Deserialize, Serialize};

use super::database::{Row, query, query_of_list, unless_damaged};
use super::tickets::finish_tickets;
use super::{Store, Stored};

/// All that decides a match's request, which must be the same on every try. It is stored: rename no field.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub id: String,
    pub name: String,
    pub queue: Queue,
    pub made_at: i64,
    /// The live run that it joins.
    pub run: Option<String>,
    pub tickets: Vec<(String, TeamIndex)>,
    pub bots: Vec<u32>,
}

pub(crate) struct Waiting {
    pub id: String,
    pub ticket: Ticket,
    pub refused_by: String,
}

pub(crate) enum Seating {
    /// With each ticket's first seat.
    Seated {
        run: String,
        first_seats: Vec<SeatIndex>,
    },
    Refused,
}

impl Store {
    /// Oldest first.
    pub async fn waiting_tickets(&self, queue: &str) -> Stored<Vec<Waiting>> {
        let select = query("SELECT * FROM tickets WHERE status = 'waiting' AND queue = $1 ORDER BY id").bind(queue);
        let now = self.now();
        let waiting = |row: &Row| -> Stored<_> {
            let (size, made_at): (i64, i64) = (row.try_get("size")?, row.try_get("made_at")?);
            let ticket = Ticket {
                size: size as u32,
                rating: row.try_get("rating")?,
                waited_s: (now - made_at).max(0) as f64 / 1e3,
            };
            Ok(Waiting { id: row.try_get("id")?, ticket, refused_by: row.try_get("refused_by")? })
        };
        Ok(self.database.rows(select).await?.iter().filter_map(|row| unless_damaged(waiting(row))).collect())
    }

    /// The queue's own runs of this version that have an open seat.
    pub async fn runs_to_fill(&self, queue: &str, mission: &str, version: &str) -> Stored<Vec<(String, LiveRun)>> {
        let select = query(
            "SELECT runs.id, open_seats, AVG(rating) AS rating FROM runs JOIN tickets ON run = runs.id
             WHERE runs.status = 'open' AND open_seats <> '[]' AND queue = $1 AND mission = $2 AND version = $3
             GROUP BY runs.id, open_seats ORDER BY runs.id",
        );
        let run = |row: &Row| -> Stored<_> {
            let open = serde_json::from_str(row.try_get("open_seats")?)?;
            Ok((row.try_get("id")?, LiveRun { open, rating: row.try_get("rating")? }))
        };
        let rows = self.database.rows(select.bind(queue).bind(mission).bind(version)).await?;
        Ok(rows.iter().filter_map(|row| unless_damaged(run(row))).collect())
    }

    /// False, and nothing changes, unless all its tickets are still waiting.
    pub async fn begin_match(&self, plan: &Plan, lease: Millis) -> Stored<bool> {
        let mut transaction = self.database.begin().await?;
        let ids = || plan.tickets.iter().map(|(id, _)| id);
        let select = query_of_list("SELECT id FROM tickets WHERE status = 'waiting' AND id IN (?) ORDER BY id", ids());
        if transaction.lock_rows(select).await?.len() < plan.tickets.len() {
            return Ok(false);
        }
        for id in ids() {
            let update = query("UPDATE tickets SET status = 'placing', in_match = $2 WHERE id = $1");
            transaction.execute(update.bind(id).bind(&plan.id)).await?;
        }
        let insert = query("INSERT INTO matches VALUES ($1, $2, $3, $4)").bind(&plan.id).bind(&plan.name);
        transaction.execute(insert.bind(serde_json::to_string(plan)?).bind(self.now() + lease.0 as i64)).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Those that no process has finished in its time.
    pub async fn take_up_matches(&self, queue: &str, lease: Millis) -> Stored<Vec<Plan>> {
        let mut transaction = self.database.begin().await?;
        let select = query("SELECT id, plan FROM matches WHERE queue = $1 AND due_at <= $2 ORDER BY id");
        let mut plans = Vec::new();
        for row in transaction.lock_rows(select.bind(queue).bind(self.now())).await? {
            let update = query("UPDATE matches SET due_at = $2 WHERE id = $1").bind(row.try_get::<&str, _>("id")?);
            transaction.execute(update.bind(self.now() + lease.0 as i64)).await?;
            plans.extend(unless_damaged(serde_json::from_str::<Plan>(row.try_get("plan")?)));
        }
        transaction.commit().await?;
        Ok(plans)
    }

    /// By ticket. One that has left the match is missing.
    pub async fn parties_in(&self, plan: &Plan) -> Stored<BTreeMap<String, Vec<TicketSeat>>> {
        let select = query(
            "SELECT id, waiting FROM tickets JOIN ticket_seats ON ticket = id WHERE in_match = $1 ORDER BY place",
        );
        let mut parties = BTreeMap::<_, Vec<_>>::new();
        for row in self.database.rows(select.bind(&plan.id)).await? {
            parties.entry(row.try_get("id")?).or_default().push(serde_json::from_str(row.try_get("waiting")?)?);
        }
        Ok(parties)
    }

    /// Does nothing if another process has finished it.
    pub async fn finish_match(&self, plan: &Plan, seating: &Seating) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        if transaction.execute(query("DELETE FROM matches WHERE id = $1").bind(&plan.id)).await? == 0 {
            return Ok(());
        }
        transaction.lock_rows(query("SELECT id FROM tickets WHERE in_match = $1 ORDER BY id").bind(&plan.id)).await?;
        let Seating::Seated { run, first_seats } = seating else {
            let update = query(
                "UPDATE tickets SET status = 'waiting', in_match = NULL, refused_by = refused_by || $2 WHERE in_match = $1",
            );
            let refuser = plan.run.as_ref().map_or(String::new(), |run| format!(" {run}"));
            transaction.execute(update.bind(&plan.id).bind(refuser)).await?;
            return Ok(transaction.commit().await?);
        };
        for ((ticket, team), first_seat) in plan.tickets.iter().zip(first_seats) {
            let update = query(
                "UPDATE tickets SET status = 'matched', in_match = NULL, run = $3, team = $4, first_seat = $5
                 WHERE id = $1 AND in_match = $2 RETURNING id",
            );
            let update = update.bind(ticket).bind(&plan.id).bind(run).bind(team.0).bind(first_seat.0);
            if !finish_tickets(&mut transaction, update).await?.is_empty() && plan.queue.events {
                self.add_ticket_event(&mut transaction, run, ticket).await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    pub async fn has_tickets(&self, run: &str) -> Stored<bool> {
        Ok(self.database.row(query("SELECT id FROM tickets WHERE run = $1 LIMIT 1").bind(run)).await?.is_some())
    }
}
