//! Ratings, which change in the transaction that takes a result.

use std::collections::BTreeMap;

use runhost_matching::{Finish, Rating, rate};
use runhost_protocol::queues::AccountRating;
use runhost_protocol::{Outcome, RunResult, SeatResult};

use super::database::{Row, Transaction, query};
use super::{Store, Stored};

fn rating(row: &Row) -> Stored<AccountRating> {
    let runs = row.try_get::<i64, _>("runs")? as u32;
    Ok(AccountRating { rating: row.try_get("rating")?, uncertainty: row.try_get("uncertainty")?, runs })
}

/// Where a mission places its seats, and names no winner among teams of several, each seat is a side of its own.
fn finish(result: &RunResult, seat: &SeatResult, rating: Rating) -> Finish {
    let has_teammates =
        || result.seats.iter().any(|a| result.seats.iter().any(|b| a.team == b.team && a.seat != b.seat));
    let is_placed =
        result.seats.iter().any(|seat| seat.place.is_some()) && (result.winner.is_none() || !has_teammates());
    let (side, rank) = match is_placed {
        true => (seat.seat.index(), seat.place.unwrap_or(u32::MAX) as usize),
        false => (seat.team.index(), usize::from(result.winner != Some(seat.team))),
    };
    Finish {
        rating,
        side,
        rank: (result.outcome != Outcome::Abandoned).then_some(rank),
        has_left: seat.left_s.is_some(),
    }
}

/// Only the seats that came by a ticket count, so no bot does, and no run that a queue didn't open.
pub(super) async fn rate_result(transaction: &mut Transaction, result: &RunResult) -> Stored<()> {
    // By account, so that two results lock their rows in one order.
    let select = query(
        "SELECT queue, account, first_seat + place AS seat FROM tickets JOIN ticket_seats ON ticket = id
         WHERE run = $1 ORDER BY account",
    );
    let (mut players, mut finishes) = (Vec::new(), Vec::new());
    for row in transaction.rows(select.bind(&result.run)).await? {
        let (queue, account): (String, String) = (row.try_get("queue")?, row.try_get("account")?);
        let seat = result.seats.get(row.try_get::<i64, _>("seat")? as usize).filter(|seat| seat.account == account);
        // A late seat whose player was still on its way had no part in the run.
        let took_part = |seat: &&SeatResult| seat.joined_s.is_none() || seat.connected_s > 0.0 || seat.left_s.is_some();
        let Some(seat) = seat.filter(took_part) else { continue };
        let lock = query(
            "INSERT INTO ratings VALUES ($1, $2, $3, $4, 0) ON CONFLICT (account, queue) DO UPDATE SET runs = ratings.runs
             RETURNING rating, uncertainty, runs",
        );
        let lock = lock.bind(&account).bind(&queue).bind(Rating::new().rating).bind(Rating::new().uncertainty);
        let before = rating(&transaction.row(lock).await?.ok_or(sqlx::Error::RowNotFound)?)?;
        finishes.push(finish(result, seat, Rating { rating: before.rating, uncertainty: before.uncertainty }));
        players.push((account, queue));
    }
    for ((account, queue), new) in players.into_iter().zip(rate(&finishes)) {
        let Some(new) = new else { continue };
        let update = query(
            "UPDATE ratings SET rating = $3, uncertainty = $4, runs = runs + 1 WHERE account = $1 AND queue = $2",
        );
        transaction.execute(update.bind(account).bind(queue).bind(new.rating).bind(new.uncertainty)).await?;
    }
    Ok(())
}

impl Store {
    /// By queue.
    pub async fn ratings(&self, account: &str) -> Stored<BTreeMap<String, AccountRating>> {
        let rows = self.database.rows(query("SELECT * FROM ratings WHERE account = $1").bind(account)).await?;
        rows.iter().map(|row| Ok((row.try_get("queue")?, rating(row)?))).collect()
    }
}
