//! Queues, and the tickets in them.

use runhost_matching::Rating;
use runhost_protocol::queues::{Queue, QueueEntry, TicketSeat, TicketStatus};
use runhost_protocol::{Millis, SeatIndex, SeatSpec, TeamIndex};

use super::database::{Conditions, Query, ROWS_AT_ONCE, Row, Transaction, query, query_of_list, unless_damaged};
use super::{Store, Stored};

pub(crate) struct StoredTicket {
    pub queue: String,
    pub status: TicketStatus,
    pub run: Option<String>,
    /// In its run, without those that were erased.
    pub seats: Vec<(SeatIndex, SeatSpec)>,
}

pub(crate) enum Cancelling {
    Done,
    Unknown,
    BeingPlaced,
    Matched,
}

/// `update` gives tickets a last status and returns their ids. Their accounts may then queue again.
pub(super) async fn finish_tickets(transaction: &mut Transaction, update: Query) -> Stored<Vec<String>> {
    let ids =
        transaction.rows(update).await?.iter().map(|row| row.try_get("id")).collect::<Result<Vec<String>, _>>()?;
    for some in ids.chunks(ROWS_AT_ONCE) {
        transaction.execute(query_of_list("UPDATE ticket_seats SET waiting = NULL WHERE ticket IN (?)", some)).await?;
    }
    Ok(ids)
}

/// A party that loses one of its players while it waits is cancelled.
pub(super) async fn erase_from_queues(transaction: &mut Transaction, account: &str) -> Stored<()> {
    let cancel = query(
        "UPDATE tickets SET status = 'cancelled', in_match = NULL WHERE status IN ('waiting', 'placing')
         AND id IN (SELECT ticket FROM ticket_seats WHERE account = $1) RETURNING id",
    );
    finish_tickets(transaction, cancel.bind(account)).await?;
    for delete in ["DELETE FROM ticket_seats WHERE account = $1", "DELETE FROM ratings WHERE account = $1"] {
        transaction.execute(query(delete).bind(account)).await?;
    }
    Ok(())
}

impl Store {
    pub async fn put_queue(&self, name: &str, queue: &Queue) -> Stored<()> {
        let upsert = query("INSERT INTO queues VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET definition = $2");
        self.database.execute(upsert.bind(name).bind(serde_json::to_string(queue)?)).await?;
        Ok(())
    }

    pub async fn queue(&self, name: &str) -> Stored<Option<Queue>> {
        let row = self.database.row(query("SELECT definition FROM queues WHERE name = $1").bind(name)).await?;
        row.map(|row| Ok(serde_json::from_str(row.try_get(0)?)?)).transpose()
    }

    pub async fn queues(&self, after: Option<&str>, limit: u32) -> Stored<Vec<QueueEntry>> {
        let select = "SELECT name, definition, (SELECT COUNT(*) FROM tickets WHERE queue = name AND status IN ('waiting', 'placing'))
             FROM queues WHERE ? ORDER BY name";
        let entry = |row: &Row| -> Stored<_> {
            let waiting = row.try_get::<i64, _>(2)? as u64;
            Ok(QueueEntry { name: row.try_get(0)?, queue: serde_json::from_str(row.try_get(1)?)?, waiting })
        };
        let rows = self.database.rows(Conditions::default().and("name > ?", after).query(select, limit)).await?;
        Ok(rows.iter().filter_map(|row| unless_damaged(entry(row))).collect())
    }

    /// False if there was none. Its ratings stay.
    pub async fn delete_queue(&self, name: &str) -> Stored<bool> {
        Ok(self.database.execute(query("DELETE FROM queues WHERE name = $1").bind(name)).await? > 0)
    }

    /// Those that have a ticket to be matched, or a match to be seen through.
    pub async fn busy_queues(&self) -> Stored<Vec<String>> {
        let select = query("SELECT queue FROM tickets WHERE status = 'waiting' UNION SELECT queue FROM matches");
        Ok(self.database.rows(select).await?.iter().filter_map(|row| unless_damaged(row.try_get(0))).collect())
    }

    /// The error is the ticket that one of its accounts is in.
    pub async fn add_ticket(
        &self,
        id: &str,
        queue: &str,
        seats: &[TicketSeat],
        life: Millis,
    ) -> Stored<Result<(), String>> {
        let mut sum = 0.0;
        for seat in seats {
            sum += self.ratings(&seat.account).await?.get(queue).map_or(Rating::new().rating, |it| it.rating);
        }
        let mut transaction = self.database.begin().await?;
        let insert = query(
            "INSERT INTO tickets (id, queue, status, size, rating, made_at, expires_at) VALUES ($1, $2, 'waiting', $3, $4, $5, $6)",
        );
        let insert = insert.bind(id).bind(queue).bind(seats.len() as u32).bind(sum / seats.len() as f64);
        transaction.execute(insert.bind(self.now()).bind(self.now() + life.0 as i64)).await?;
        // In one order, or two parties with the same players would deadlock.
        let mut seats: Vec<_> = (0_u32..).zip(seats).collect();
        seats.sort_by_key(|(_, seat)| &seat.account);
        for (place, seat) in seats {
            let insert =
                query("INSERT INTO ticket_seats VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING").bind(id).bind(place);
            if transaction.execute(insert.bind(&seat.account).bind(serde_json::to_string(seat)?)).await? == 0 {
                let select = query("SELECT ticket FROM ticket_seats WHERE account = $1 AND waiting IS NOT NULL");
                let other = transaction.row(select.bind(&seat.account)).await?;
                return Ok(Err(other.map(|row| row.try_get(0)).transpose()?.unwrap_or_default()));
            }
        }
        transaction.commit().await?;
        Ok(Ok(()))
    }

    pub async fn ticket(&self, id: &str) -> Stored<Option<StoredTicket>> {
        let select = query("SELECT * FROM tickets LEFT JOIN ticket_seats ON ticket = id WHERE id = $1 ORDER BY place");
        let rows = self.database.rows(select.bind(id)).await?;
        let Some(first) = rows.first() else { return Ok(None) };
        let mut seats = Vec::new();
        for row in &rows {
            let number = |column: &str| row.try_get::<Option<i64>, _>(column);
            if let (Some(first_seat), Some(place), Some(team)) =
                (number("first_seat")?, number("place")?, number("team")?)
            {
                let spec = SeatSpec::new(row.try_get::<String, _>("account")?, TeamIndex(team as u32));
                seats.push((SeatIndex((first_seat + place) as u32), spec));
            }
        }
        let status = match first.try_get::<&str, _>("status")? {
            "placing" => TicketStatus::Waiting,
            name => serde_json::from_value(name.into())?,
        };
        Ok(Some(StoredTicket { queue: first.try_get("queue")?, status, run: first.try_get("run")?, seats }))
    }

    /// Of these, the ones that wait no more.
    pub async fn finished_among(&self, ids: &[String]) -> Stored<Vec<String>> {
        let mut finished = Vec::new();
        for some in ids.chunks(ROWS_AT_ONCE) {
            let select =
                query_of_list("SELECT id FROM tickets WHERE status NOT IN ('waiting', 'placing') AND id IN (?)", some);
            finished.extend(
                self.database.rows(select).await?.iter().filter_map(|row| unless_damaged(row.try_get::<String, _>(0))),
            );
        }
        Ok(finished)
    }

    pub async fn cancel_ticket(&self, id: &str) -> Stored<Cancelling> {
        let mut transaction = self.database.begin().await?;
        let rows = transaction.lock_rows(query("SELECT status FROM tickets WHERE id = $1").bind(id)).await?;
        match rows.first().map(|row| row.try_get::<&str, _>(0)).transpose()? {
            None => return Ok(Cancelling::Unknown),
            Some("placing") => return Ok(Cancelling::BeingPlaced),
            Some("matched") => return Ok(Cancelling::Matched),
            Some(_) => {}
        }
        let cancel = query("UPDATE tickets SET status = 'cancelled' WHERE id = $1 AND status = 'waiting' RETURNING id");
        finish_tickets(&mut transaction, cancel.bind(id)).await?;
        transaction.commit().await?;
        Ok(Cancelling::Done)
    }

    /// Those whose time is up, or all if their queue is gone.
    pub async fn expire_tickets(&self, queue: &str, all: bool) -> Stored<()> {
        let until = if all { i64::MAX } else { self.now() };
        let mut transaction = self.database.begin().await?;
        let select =
            query("SELECT id FROM tickets WHERE status = 'waiting' AND queue = $1 AND expires_at <= $2 ORDER BY id");
        for rows in transaction.lock_rows(select.bind(queue).bind(until)).await?.chunks(ROWS_AT_ONCE) {
            let ids = rows.iter().map(|row| row.try_get(0)).collect::<Result<Vec<String>, _>>()?;
            let expire = query_of_list("UPDATE tickets SET status = 'expired' WHERE id IN (?) RETURNING id", ids);
            finish_tickets(&mut transaction, expire).await?;
        }
        Ok(transaction.commit().await?)
    }
}
