//! Empties a server that is draining, as far as other servers have room.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use reqwest::Method;
use runhost_custody::Way;
use runhost_protocol::moving::run_of;
use runhost_protocol::platform::VersionState;
use runhost_protocol::rooms::{OpenRoom, RoomNews, RoomStatus};
use runhost_protocol::{ErrorBody, ErrorCode};
use runhost_service::{BaseUrl, HttpResult};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use crate::Shared;
use crate::fleet::{Attempt, Fleet, Need};
use crate::levels::{level_name, private_name};

const TRY_AGAIN_AFTER: Duration = Duration::from_secs(3);
/// A server's runs leave one at a time. Together they would wait for each other's writes and handshakes, and their
/// players with them.
const SHORTEST_TURN: Duration = Duration::from_millis(100);
/// A move that takes longer, as with a compile or a long replay, holds no other up.
const LONGEST_TURN: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Evacuations {
    /// Those that this process is moving, or has just failed to.
    rooms: Mutex<BTreeSet<String>>,
    turns: Mutex<BTreeMap<String, Weak<Semaphore>>>,
}

impl Evacuations {
    async fn in_turn<T>(&self, server: &str, work: impl Future<Output = T>) -> T {
        let turns = {
            let mut all = self.turns.lock();
            all.retain(|_, turns| turns.strong_count() > 0);
            let turns = all.get(server).and_then(Weak::upgrade);
            let turns = turns.unwrap_or_else(|| Arc::new(Semaphore::new(1)));
            all.insert(server.to_owned(), Arc::downgrade(&turns));
            turns
        };
        let (turn, mut work) = (turns.acquire().await, std::pin::pin!(work));
        let (done, ()) = tokio::join!(timeout(LONGEST_TURN, &mut work), sleep(SHORTEST_TURN));
        drop(turn);
        match done {
            Ok(done) => done,
            Err(_) => work.await,
        }
    }
}

impl Shared {
    fn evacuate(self: &Arc<Self>, room: String, work: impl Future<Output = HttpResult<()>> + Send + 'static) {
        if self.fleet.oldest_release().is_some() && self.evacuations.rooms.lock().insert(room.clone()) {
            let api = self.clone();
            tokio::spawn(async move {
                let _ = work.await;
                sleep(TRY_AGAIN_AFTER).await;
                api.evacuations.rooms.lock().remove(&room);
            });
        }
    }

    pub(super) fn evacuate_run(self: &Arc<Self>, room: String) {
        let api = self.clone();
        self.evacuate(room.clone(), async move {
            let placed = api.placed(run_of(&room)).await?;
            if placed.room == room {
                api.evacuations.in_turn(&placed.server, api.take_over(&placed, Way::Move, None)).await?;
            }
            Ok(())
        });
    }

    /// A level has no journal, so its players meet again in a new room of it.
    pub fn move_level_away(self: &Arc<Self>, server: &BaseUrl, room: &RoomNews) {
        if room.run.is_none() && room.id.starts_with("level-") && room.players > 0 {
            let (api, server, level) = (self.clone(), server.clone(), room.clone());
            self.evacuate(room.id.clone(), async move { api.move_level(&server, &level).await });
        }
    }

    async fn move_level(&self, server: &BaseUrl, level: &RoomNews) -> HttpResult<()> {
        let known = level.digest.zip(self.fleet.release_at(server));
        let (digest, release) = known.ok_or(ErrorCode::CannotMove.because("its server says too little"))?;
        let standing = self.store.standing(digest).await?;
        let private = private_name(&level.id);
        if standing.state == VersionState::Disabled || standing.state == VersionState::Held && private.is_none() {
            return Err(ErrorCode::CannotMove.because("its version opens no new room").into());
        }
        // Nobody has kept what its players asked for, so it stays among servers like its own while there are any.
        let required = self.labels_for(standing.creator.is_some());
        let labels = self.fleet.labels_at(server).into_iter().chain(required.clone()).collect();
        let mut need = Need { name: level_name(private), digest, seats: level.players, release, is_run: false, labels };
        let description = &self.store.description(digest).await?;
        let request = |attempt: Attempt| async move {
            let saves_url = async { self.saves_url(&description.as_ref()?.manifest, &attempt.url).await }.await;
            Ok(OpenRoom { saves_url, ..self.room_on(digest, &attempt).await })
        };
        let new = match self.place(&need, request).await {
            Err(_) if need.labels != required => {
                (need.name, need.labels) = (level_name(private), required);
                self.place(&need, request).await?
            }
            placed => placed?,
        };
        let old = Fleet::call::<RoomStatus>(self.fleet.request(Method::GET, server, &format!("/rooms/{}", level.id)));
        for account in old.await.map(|old| old.barred).unwrap_or_default() {
            self.fleet.bar(&new.url, &new.room, &account).await?;
        }
        if let Some(name) = private
            && !self.store.set_private_room(name, Some(&level.id), &new.url.to_string(), &new.room).await?
        {
            return Ok(self.fleet.close_room(&new.url, &new.room).await.map_err(ErrorBody::from)?);
        }
        let home = self.fleet.home(&new.url, new.room.clone());
        // Another process may have been first.
        if self.fleet.send_on(server, &level.id, &home).await.is_err() {
            let _ = self.fleet.close_room(&new.url, &new.room).await;
        }
        Ok(())
    }
}
