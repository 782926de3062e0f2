//! Who has which seat, and the requests to add one.

use runhost_protocol::{Digest, SeatIndex};

use super::database::{Query, ROWS_AT_ONCE, Transaction, query, query_of_rows};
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

pub(super) async fn add_seats(transaction: &mut Transaction, run: &str, seats: &[(SeatIndex, &str)]) -> Stored<()> {
    for some in seats.chunks(ROWS_AT_ONCE) {
        let rows = some.iter().map(|&(seat, account)| [run.into(), seat.0.into(), account.into()]);
        let insert = query_of_rows("INSERT INTO seats VALUES ? ON CONFLICT DO NOTHING", rows);
        transaction.execute(insert).await?;
    }
    Ok(())
}

fn select_seat(run: &str, account: &str) -> Query {
    query("SELECT seat FROM seats WHERE run = $1 AND account = $2").bind(run).bind(account)
}

impl Store {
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

    pub async fn seat_of(&self, run: &str, account: &str) -> Stored<Option<SeatIndex>> {
        let row = self.database.row(select_seat(run, account)).await?;
        Ok(row.map(|row| row.try_get::<i64, _>(0)).transpose()?.map(|seat| SeatIndex(seat as u32)))
    }

    /// False if the seat is the answer to a request with another key.
    pub async fn add_seat(&self, run: &str, seat: SeatIndex, account: &str, key: Option<&str>) -> Stored<bool> {
        // So that two keys can't both find the seat unclaimed.
        let (mut transaction, _) = self.begin_on_run(run).await?;
        add_seats(&mut transaction, run, &[(seat, account)]).await?;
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
