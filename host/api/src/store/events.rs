//! The changes of runs' statuses, in one order, and the queue of their webhooks.

use runhost_protocol::Millis;
use runhost_protocol::api::{RunEvent, RunRecord, RunStatus};
use runhost_protocol::platform::FailedWebhook;

use super::database::{
    Conditions, Query, ROWS_AT_ONCE, Row, Transaction, Value, query, query_of_list, query_of_rows, unless_damaged,
};
use super::runs::{record, run_columns, status_from, status_name};
use super::{Store, Stored, timestamp};

/// The `status` of a ticket's event, whose `reason` is the ticket.
const MATCHED: &str = "matched";

pub(crate) enum Events {
    Page {
        events: Vec<RunEvent>,
        next: i64,
    },
    /// The cursor names an event that this database never had. This is the last that it has before that.
    Stale {
        last_before: i64,
    },
}

macro_rules! select_events {
    ($rest:literal) => {
        concat!(
            "SELECT ",
            run_columns!(),
            ", seq, tries, due_at, failure, happened_at, events.status AS event_status, events.reason AS event_reason
             FROM events JOIN runs ON runs.id = run ",
            $rest
        )
    };
}

/// The body is made from the run's row when it is read, so that erasing an account reaches it too.
fn event(row: &Row) -> Stored<RunEvent> {
    let (run, name) = (record(row)?, row.try_get::<String, _>("event_status")?);
    let (reason, timestamp): (Option<String>, _) =
        (row.try_get("event_reason")?, timestamp(row.try_get("happened_at")?));
    let (status, reason, ticket) = match name.as_str() {
        MATCHED => (RunStatus::Open, None, reason),
        _ => (status_from(name.clone())?, reason, None),
    };
    let data = RunRecord {
        status,
        reason: if status == RunStatus::Ended { run.reason } else { reason },
        ended_at: (status != RunStatus::Open).then(|| timestamp.clone()),
        last_heard_at: timestamp.clone().min(run.last_heard_at),
        open: Vec::new(),
        result: run.result.filter(|_| status == RunStatus::Ended),
        ..run
    };
    // A run takes each status at most once.
    let (subject, sort) = ticket.as_ref().map_or((&data.id, "run"), |ticket| (ticket, "ticket"));
    Ok(RunEvent { id: format!("{subject}-{name}"), kind: format!("{sort}.{name}"), timestamp, data, ticket })
}

impl Store {
    /// The transaction must hold the run's row, so that a run's events arrive in their order.
    pub(super) async fn commit_event(
        &self,
        mut transaction: Transaction,
        run: &str,
        status: RunStatus,
        reason: Option<&str>,
    ) -> Stored<()> {
        transaction.execute(self.insert_event(run, &status_name(status), reason)).await?;
        Ok(transaction.commit().await?)
    }

    pub(super) async fn add_ticket_event(&self, transaction: &mut Transaction, run: &str, ticket: &str) -> Stored<()> {
        Ok(transaction.execute(self.insert_event(run, MATCHED, Some(ticket))).await.map(drop)?)
    }

    fn insert_event(&self, run: &str, status: &str, reason: Option<&str>) -> Query {
        let insert =
            query("INSERT INTO new_events (run, status, reason, happened_at, due_at) VALUES ($1, $2, $3, $4, $5)");
        insert.bind(run).bind(status).bind(reason).bind(self.now()).bind(self.queues_webhooks.then(|| self.now()))
    }

    /// Gives each event that has been committed so far its `seq`. Only this takes turns with other processes, so events
    /// appear in the order of their `seq`, and none ever appears behind a reader's cursor.
    pub async fn order_events(&self) -> Stored<()> {
        const INSERT: &str = "INSERT INTO events (seq, run, status, reason, happened_at, due_at) VALUES ?";
        let last = self.database.row(query("SELECT MAX(arrival) FROM new_events")).await?;
        let Some(last) = last.map(|row| row.try_get::<Option<i64>, _>(0)).transpose()?.flatten() else { return Ok(()) };
        loop {
            let (mut transaction, first) = self.begin_in_turn("events").await?;
            let select = query("SELECT * FROM new_events WHERE arrival <= $1 ORDER BY arrival LIMIT $2");
            let rows = transaction.rows(select.bind(last).bind(ROWS_AT_ONCE as u32)).await?;
            if rows.is_empty() {
                return Ok(());
            }
            let ordered = (first..).zip(&rows).map(|(seq, row)| {
                let text = |column: &str| row.try_get::<Option<String>, _>(column).map(Value::from);
                let number = |column: &str| row.try_get::<Option<i64>, _>(column).map(Value::from);
                Ok([
                    seq.into(),
                    text("run")?,
                    text("status")?,
                    text("reason")?,
                    number("happened_at")?,
                    number("due_at")?,
                ])
            });
            let insert = query_of_rows(INSERT, ordered.collect::<Stored<Vec<_>>>()?);
            let arrivals = rows.iter().map(|row| row.try_get("arrival")).collect::<Result<Vec<i64>, _>>()?;
            let count =
                query("UPDATE counters SET value = $1 WHERE name = 'events'").bind(first + rows.len() as i64 - 1);
            for statement in [insert, query_of_list("DELETE FROM new_events WHERE arrival IN (?)", arrivals), count] {
                transaction.execute(statement).await?;
            }
            transaction.commit().await?;
            if rows.len() < ROWS_AT_ONCE {
                return Ok(());
            }
        }
    }

    pub async fn events_after(&self, seq: i64, limit: u32) -> Stored<Events> {
        self.order_events().await?;
        let select = query(
            "SELECT value, (SELECT COALESCE(MAX(seq), 0) FROM events WHERE seq <= $1) AS last_before
             FROM counters WHERE name = 'expired'",
        );
        let row = self.database.row(select.bind(seq)).await?.ok_or(sqlx::Error::RowNotFound)?;
        let (expired, last_before): (i64, i64) = (row.try_get("value")?, row.try_get("last_before")?);
        if seq > expired && seq != last_before {
            return Ok(Events::Stale { last_before });
        }
        let (mut events, mut next) = (Vec::new(), seq);
        // A page of nothing but damaged rows would look like the end.
        while events.is_empty() {
            let select = query(select_events!("WHERE seq > $1 ORDER BY seq LIMIT $2"));
            let rows = self.database.rows(select.bind(next).bind(limit)).await?;
            let Some(last) = rows.last() else { break };
            next = last.try_get("seq")?;
            events.extend(rows.iter().filter_map(|row| unless_damaged(event(row))));
        }
        self.add_rosters(events.iter_mut().map(|event| &mut event.data).collect()).await?;
        Ok(Events::Page { events, next })
    }

    /// Takes the webhooks that are due, and puts each off by `wait` of its tries, so that no other process sends it
    /// now and a crash loses none. A wait of `None` makes this try the last.
    pub async fn claim_webhooks(
        &self,
        limit: u32,
        wait: impl Fn(u32) -> Option<Millis>,
    ) -> Stored<Vec<(i64, RunEvent)>> {
        let select = query(select_events!("WHERE due_at <= $1 ORDER BY seq LIMIT $2"));
        let mut claimed = Vec::new();
        for row in self.database.rows(select.bind(self.now()).bind(limit)).await? {
            let (seq, tries): (i64, i64) = (row.try_get("seq")?, row.try_get("tries")?);
            let update = query(
                "UPDATE events SET tries = $2 + 1, due_at = $3 WHERE seq = $1 AND tries = $2 AND due_at IS NOT NULL",
            );
            let due_at = wait(tries as u32).map(|wait| self.now() + wait.0 as i64);
            if self.database.execute(update.bind(seq).bind(tries).bind(due_at)).await? > 0 {
                claimed.extend(unless_damaged(event(&row)).map(|event| (seq, event)));
            }
        }
        self.add_rosters(claimed.iter_mut().map(|(_, event)| &mut event.data).collect()).await?;
        Ok(claimed)
    }

    /// With no `failure` it was taken.
    pub async fn note_delivery(&self, seq: i64, failure: Option<&str>, is_last: bool) -> Stored<()> {
        let update =
            query("UPDATE events SET failure = $2, due_at = CASE WHEN $3 = 1 THEN NULL ELSE due_at END WHERE seq = $1");
        self.database.execute(update.bind(seq).bind(failure).bind(is_last)).await?;
        Ok(())
    }

    /// Those whose last try failed, oldest first, each with its `seq`.
    pub async fn failed_webhooks(&self, after: Option<i64>, limit: u32) -> Stored<Vec<(i64, FailedWebhook)>> {
        let failed = |row: &Row| -> Stored<_> {
            let webhook = FailedWebhook {
                event: event(row)?,
                tries: row.try_get::<i64, _>("tries")? as u32,
                failure: row.try_get("failure")?,
                next_try_at: row.try_get::<Option<i64>, _>("due_at")?.map(timestamp),
            };
            Ok((row.try_get("seq")?, webhook))
        };
        let select = select_events!("WHERE failure IS NOT NULL AND ? ORDER BY seq");
        let rows = self.database.rows(Conditions::default().and("seq > ?", after).query(select, limit)).await?;
        let mut webhooks: Vec<_> = rows.iter().filter_map(|row| unless_damaged(failed(row))).collect();
        self.add_rosters(webhooks.iter_mut().map(|(_, webhook)| &mut webhook.event.data).collect()).await?;
        Ok(webhooks)
    }

    /// Gives it all its tries again, from now. False if there is no such event.
    pub async fn redeliver(&self, event: &str) -> Stored<bool> {
        self.order_events().await?;
        let (subject, status) = event.rsplit_once('-').unwrap_or_default();
        let update = query(
            "UPDATE events SET tries = 0, due_at = $3 WHERE status = $2 AND (status <> 'matched' OR reason = $1)
             AND run = COALESCE((SELECT run FROM tickets WHERE id = $1), $1)",
        );
        Ok(self.database.execute(update.bind(subject).bind(status).bind(self.now())).await? > 0)
    }
}
