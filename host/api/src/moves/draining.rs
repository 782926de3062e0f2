//! Empties a server that is draining, as far as other servers have room.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use runhost_custody::Way;
use runhost_protocol::ErrorCode;
use runhost_protocol::moving::{NewHome, run_of};
use runhost_protocol::rooms::RoomNews;
use runhost_service::{BaseUrl, HttpResult, new_id};

use crate::Shared;
use crate::fleet::Need;

const TRY_AGAIN_AFTER: Duration = Duration::from_secs(3);

/// The rooms that this process is moving, or has just failed to.
#[derive(Default)]
pub(crate) struct Evacuations(Mutex<BTreeSet<String>>);

impl Shared {
    fn evacuate(self: &Arc<Self>, room: String, work: impl Future<Output = HttpResult<()>> + Send + 'static) {
        if self.fleet.newest_release().is_some() && self.evacuations.0.lock().insert(room.clone()) {
            let api = self.clone();
            tokio::spawn(async move {
                let _ = work.await;
                tokio::time::sleep(TRY_AGAIN_AFTER).await;
                api.evacuations.0.lock().remove(&room);
            });
        }
    }

    pub(super) fn evacuate_run(self: &Arc<Self>, room: String) {
        let api = self.clone();
        self.evacuate(room.clone(), async move {
            let placed = api.placed(run_of(&room)).await?;
            if placed.room == room {
                api.take_over(&placed, Way::Move, None).await?;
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
        let need = Need { name: format!("level-{}", new_id()), digest, seats: level.players, release, is_run: false };
        let new = self.place(&need, |attempt| async move { Ok(self.room_on(digest, &attempt.url).await) }).await?;
        let home = NewHome { room: new.room.clone(), url: self.fleet.players_url(&new.url, None).to_string() };
        // Another process may have been first.
        if self.fleet.send_on(server, &level.id, &home).await.is_err() {
            let _ = self.fleet.close_room(&new.url, &new.room).await;
        }
        Ok(())
    }
}
