//! Sending a player to a level room.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use runhost_protocol::api::{LevelTicket, PlayLevel};
use runhost_protocol::bounds::LEVEL_OPENINGS;
use runhost_protocol::token::JoinClaims;
use runhost_protocol::{Digest, ErrorCode, name_problem};
use runhost_service::{BaseUrl, HttpResult, new_id, random_token};
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::Shared;
use crate::detached::detached;
use crate::fleet::Need;
use crate::missions::Mission;

/// Lets one request at a time open a room of each level, so that a crowd fills one instead of opening one each.
#[derive(Default)]
pub(crate) struct LevelTurns(parking_lot::Mutex<BTreeMap<Digest, Weak<Mutex<()>>>>);

impl LevelTurns {
    async fn wait_for(&self, level: Digest) -> OwnedMutexGuard<()> {
        let turn = {
            let mut turns = self.0.lock();
            turns.retain(|_, turn| turn.strong_count() > 0);
            let turn = turns.get(&level).and_then(Weak::upgrade).unwrap_or_default();
            turns.insert(level, Arc::downgrade(&turn));
            turn
        };
        turn.lock_owned().await
    }
}

impl Shared {
    pub async fn play_level(
        self: &Arc<Self>,
        name: &str,
        player: PlayLevel,
        base: Option<&BaseUrl>,
    ) -> HttpResult<LevelTicket> {
        let mission = self.mission_to_open(name).await?;
        let allowed = mission.manifest.settings(None, &Default::default(), &Default::default(), &self.config.limits);
        allowed.map_err(|problems| ErrorCode::BadRun.because(problems.one_line()))?;
        let names = [("account", &player.account), ("name", &player.name)];
        if let Some(problem) = names.into_iter().find_map(|(field, text)| name_problem(field, text.as_ref()?)) {
            return Err(ErrorCode::BadRun.because(problem).into());
        } else if player.account.is_none() && !mission.manifest.guests {
            return Err(ErrorCode::Forbidden.because("this level admits no guests; give an `account`").into());
        }
        let account = player.account.unwrap_or_else(|| format!("guest-{}", random_token()));
        let (server, room) = self.find_place(mission, &account).await?;
        let claims = JoinClaims { name: player.name, ..self.claims(&room, &account) };
        Ok(LevelTicket { join_url: self.join_url(&server, &claims, base), room })
    }

    async fn find_place(self: &Arc<Self>, mission: Mission, account: &str) -> HttpResult<(BaseUrl, String)> {
        self.fleet.refresh(&self.store, false).await?;
        if let Some(place) = self.promise(&mission, account).await? {
            return Ok(place);
        }
        let turn = self.level_turns.wait_for(mission.digest).await;
        let (api, account) = (self.clone(), account.to_owned());
        detached(async move {
            let _turn = turn;
            api.make_place(&mission, &account).await
        })
        .await
    }

    async fn make_place(&self, mission: &Mission, account: &str) -> HttpResult<(BaseUrl, String)> {
        for opened in 0..=LEVEL_OPENINGS {
            if let Some(place) = self.promise(mission, account).await? {
                return Ok(place);
            } else if opened < LEVEL_OPENINGS {
                let need = Need {
                    name: format!("level-{}", new_id()),
                    digest: mission.digest,
                    seats: 1,
                    release: mission.needs,
                    is_run: false,
                };
                self.place(&need, |attempt| async move { Ok(self.room_request(mission, &attempt.url).await) }).await?;
            }
        }
        Err(ErrorCode::CityBusy.because("each new room of the level filled up at once").into())
    }

    async fn promise(&self, mission: &Mission, account: &str) -> HttpResult<Option<(BaseUrl, String)>> {
        let mut asked = BTreeSet::new();
        loop {
            let (mut servers, mut rooms): (Vec<_>, Vec<_>) = self.fleet.level_rooms(mission.digest).into_iter().unzip();
            let Some(index) = self.store.promise_place(account, &rooms).await? else { return Ok(None) };
            // In a large fleet its listing may be old, and the room full or gone by now.
            if !asked.insert(servers[index].clone()) || !self.fleet.ask_if_stale(&servers[index]).await {
                return Ok(Some((servers.swap_remove(index), rooms.swap_remove(index).id)));
            }
        }
    }
}
