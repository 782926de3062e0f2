//! The places promised in level rooms, and where the private ones are.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use runhost_protocol::rooms::RoomStatus;

use super::database::{Row, query, unless_damaged};
use super::{Store, Stored};

/// How long a place is kept for a player to load the map and connect.
const PROMISE_MS: i64 = 30_000;

impl Store {
    /// Promises them places in one room: that which most of them are in, or else the fullest that has enough. Says which.
    pub async fn promise_places(&self, accounts: &[String], rooms: &[RoomStatus]) -> Stored<Option<usize>> {
        let (mut transaction, _) = self.begin_in_turn("levels").await?;
        let select = query("SELECT account, room FROM promises WHERE expires_at > $1");
        let rows = transaction.rows(select.bind(self.now())).await?;
        let promise = |row: &Row| -> Stored<(String, String)> { Ok((row.try_get("account")?, row.try_get("room")?)) };
        let promises: Vec<_> = rows.iter().filter_map(|row| unless_damaged(promise(row))).collect();
        let is_in = |room: &RoomStatus, account: &str| room.seats.iter().flatten().any(|seat| seat.account == account);
        let mut taken: BTreeMap<&str, u32> = rooms.iter().map(|room| (room.id.as_str(), room.players)).collect();
        for (other, room) in promises.iter().filter(|(other, _)| !accounts.contains(other)) {
            match rooms.iter().find(|listed| listed.id == *room) {
                // It has been kept. Were it left standing, it would count again when the player goes.
                Some(room) if is_in(room, other) => {
                    transaction.execute(query("DELETE FROM promises WHERE account = $1").bind(other)).await?;
                }
                Some(room) => *taken.entry(&room.id).or_default() += 1,
                None => {}
            }
        }
        let ranked = rooms.iter().enumerate().filter_map(|(index, room)| {
            let newcomers = accounts.iter().filter(|account| !is_in(room, account)).count() as u32;
            let taken = taken[room.id.as_str()];
            (newcomers == 0 || taken + newcomers <= room.capacity).then_some((
                newcomers,
                Reverse(taken),
                &room.id,
                index,
            ))
        });
        let chosen = ranked.min().map(|(.., index)| index);
        let Some(index) = chosen else { return Ok(transaction.commit().await.map(|()| None)?) };
        for account in accounts {
            let upsert = query(
                "INSERT INTO promises VALUES ($1, $2, $3) ON CONFLICT (account) DO UPDATE SET room = $2, expires_at = $3",
            );
            transaction.execute(upsert.bind(account).bind(&rooms[index].id).bind(self.now() + PROMISE_MS)).await?;
        }
        transaction.commit().await?;
        Ok(chosen)
    }

    /// Its server's URL and its id, when it was last opened or moved.
    pub async fn private_room(&self, name: &str) -> Stored<Option<(String, String)>> {
        let update = query("UPDATE private_rooms SET asked_at = $2 WHERE name = $1 RETURNING server_url, room");
        let row = self.database.row(update.bind(name).bind(self.now())).await?;
        row.map(|row| Ok((row.try_get("server_url")?, row.try_get("room")?))).transpose()
    }

    /// False if another process has put a room in the place of `before` first.
    pub async fn set_private_room(
        &self,
        name: &str,
        before: Option<&str>,
        server_url: &str,
        room: &str,
    ) -> Stored<bool> {
        let upsert = query(
            "INSERT INTO private_rooms VALUES ($1, $2, $3, $4)
             ON CONFLICT (name) DO UPDATE SET server_url = $2, room = $3 WHERE private_rooms.room = $5",
        );
        Ok(self.database.execute(upsert.bind(name).bind(server_url).bind(room).bind(self.now()).bind(before)).await?
            > 0)
    }
}
