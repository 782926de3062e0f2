//! The servers that registered, and the places promised in their level rooms.

use std::collections::BTreeMap;

use runhost_protocol::Millis;
use runhost_protocol::rooms::{Heartbeat, RoomStatus};

use super::database::{Row, query, unless_damaged};
use super::{Store, Stored};

/// How long a place is kept for a player to load the map and connect.
const PROMISE_MS: i64 = 30_000;

impl Store {
    pub async fn heartbeat(&self, server: &str, heartbeat: &Heartbeat) -> Stored<()> {
        let upsert = query(
            "INSERT INTO servers VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET heartbeat = $2, heard_at = $3",
        );
        self.database.execute(upsert.bind(server).bind(serde_json::to_string(heartbeat)?).bind(self.now())).await?;
        Ok(())
    }

    /// Each with its last heartbeat and the age of that; the most recently heard last.
    pub async fn servers(&self) -> Stored<Vec<(String, Heartbeat, Millis)>> {
        let server = |row: &Row| -> Stored<_> {
            let age = Millis((self.now() - row.try_get::<i64, _>("heard_at")?).max(0) as u64);
            Ok((row.try_get("id")?, serde_json::from_str(&row.try_get::<String, _>("heartbeat")?)?, age))
        };
        let rows = self.database.rows(query("SELECT * FROM servers ORDER BY heard_at")).await?;
        Ok(rows.iter().filter_map(|row| unless_damaged(server(row))).collect())
    }

    /// Promises the account a place in the room that it is in, or else in the fullest that has one. Says which.
    pub async fn promise_place(&self, account: &str, rooms: &[RoomStatus]) -> Stored<Option<usize>> {
        let (mut transaction, _) = self.begin_in_turn("levels").await?;
        let select = query("SELECT account, room FROM promises WHERE expires_at > $1");
        let rows = transaction.rows(select.bind(self.now())).await?;
        let promise = |row: &Row| -> Stored<(String, String)> { Ok((row.try_get("account")?, row.try_get("room")?)) };
        let promises: Vec<_> = rows.iter().filter_map(|row| unless_damaged(promise(row))).collect();
        let is_in = |room: &RoomStatus, account: &str| room.seats.iter().flatten().any(|seat| seat.account == account);
        let mut taken: BTreeMap<&str, u32> = rooms.iter().map(|room| (room.id.as_str(), room.players)).collect();
        for (other, room) in promises.iter().filter(|(other, _)| other != account) {
            match rooms.iter().find(|listed| listed.id == *room) {
                // It has been kept. Were it left standing, it would count again when the player goes.
                Some(room) if is_in(room, other) => {
                    transaction.execute(query("DELETE FROM promises WHERE account = $1").bind(other)).await?;
                }
                Some(room) => *taken.entry(&room.id).or_default() += 1,
                None => {}
            }
        }
        let with_a_place = rooms.iter().enumerate().filter(|(_, room)| taken[room.id.as_str()] < room.capacity);
        let fullest = with_a_place.min_by_key(|(_, room)| (std::cmp::Reverse(taken[room.id.as_str()]), &room.id));
        let chosen = rooms.iter().position(|room| is_in(room, account)).or(fullest.map(|(index, _)| index));
        if let Some(index) = chosen {
            let upsert = query(
                "INSERT INTO promises VALUES ($1, $2, $3) ON CONFLICT (account) DO UPDATE SET room = $2, expires_at = $3",
            );
            transaction.execute(upsert.bind(account).bind(&rooms[index].id).bind(self.now() + PROMISE_MS)).await?;
        }
        transaction.commit().await?;
        Ok(chosen)
    }
}
