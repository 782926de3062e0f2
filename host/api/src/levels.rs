//! Sending players to a level room.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use reqwest::Method;
use runhost_protocol::api::{LevelPlayer, LevelTicket, PlayLevel};
use runhost_protocol::bounds::{LEVEL_DATA_BYTES, LEVEL_OPENINGS};
use runhost_protocol::rooms::RoomStatus;
use runhost_protocol::statement::Statement;
use runhost_protocol::token::JoinClaims;
use runhost_protocol::{Digest, ErrorBody, ErrorCode, Labels, ReleaseLine, name_problem};
use runhost_service::{BaseUrl, HttpError, HttpResult, new_id, random_token};
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::Shared;
use crate::creators::not_for_creators;
use crate::detached::detached;
use crate::fleet::{Attempt, Fleet, Need, SECOND_RELEASE, Trouble};
use crate::missions::Mission;
use crate::runs::{Asker, bad_run};

const PRIVATE_PREFIX: &str = "level-private-";
/// A level that can't start fails for each player that asks. Within this, that is noted once.
const SAME_FAILURE_MS: i64 = 60_000;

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

/// Those who are to have places in one room.
struct Party {
    mission: Mission,
    labels: Labels,
    /// The oldest release that can seat them.
    release: ReleaseLine,
    accounts: Vec<String>,
}

/// A private room's name is in its id, so that no listing can make it public, and a move keeps it.
pub(crate) fn level_name(private: Option<&str>) -> String {
    private.map_or_else(|| format!("level-{}", new_id()), |name| format!("{PRIVATE_PREFIX}{name}-{}", new_id()))
}

pub(crate) fn private_name(room: &str) -> Option<&str> {
    room.strip_prefix(PRIVATE_PREFIX)?.split('-').next()
}

fn players_of(request: &PlayLevel, mission: &Mission, most_seats: u64) -> HttpResult<Vec<LevelPlayer>> {
    let PlayLevel { account, name, data, .. } = request.clone();
    let players = match &request.players {
        Some(_) if account.is_some() || name.is_some() || data.is_some() => {
            return Err(bad_run("with `players`, each has its own `account`, `name` and `data`".to_owned()));
        }
        Some(players) => players.clone(),
        None => vec![LevelPlayer { account, name, data }],
    };
    let places = mission.manifest.info.teams.iter().map(|team| u64::from(team.max)).sum::<u64>().min(most_seats);
    if players.is_empty() || players.len() as u64 > places {
        return Err(bad_run(format!("`players` has from 1 to {places} in this level, not {}", players.len())));
    }
    let mut accounts = BTreeSet::new();
    for player in &players {
        let names = [("account", &player.account), ("name", &player.name), ("`private`", &request.private)];
        if let Some(problem) = names.into_iter().find_map(|(field, text)| name_problem(field, text.as_ref()?)) {
            return Err(bad_run(problem));
        } else if player.data.as_ref().is_some_and(|data| data.as_str().len() > LEVEL_DATA_BYTES) {
            return Err(bad_run(format!("`data` is over the limit of {LEVEL_DATA_BYTES} bytes")));
        } else if player.account.as_ref().is_some_and(|account| !accounts.insert(account)) {
            return Err(bad_run("an account is in `players` twice".to_owned()));
        } else if player.account.is_none() && !mission.manifest.guests {
            return Err(ErrorCode::Forbidden.because("this level admits no guests; give an `account`").into());
        }
    }
    Ok(players)
}

impl Shared {
    pub async fn play_level(
        self: &Arc<Self>,
        name: &str,
        request: PlayLevel,
        asker: &Asker,
    ) -> HttpResult<LevelTicket> {
        let creator = asker.creator.as_deref();
        if creator.is_some() && request.private.is_none() {
            return Err(not_for_creators("a level without `private`").into());
        }
        let is_practice = request.practice && request.private.is_some();
        let (mission, labels) = self.admit(name, creator, is_practice, &request.placement).await?;
        let allowed = mission.manifest.settings(None, &Default::default(), &Default::default(), &self.config.limits);
        allowed.map_err(|problems| bad_run(problems.one_line()))?;
        let players = players_of(&request, &mission, self.config.limits.seats)?;
        // An account has one promised place, which a stranger must not be able to take.
        let account = |player: &LevelPlayer| {
            player.account.clone().filter(|_| creator.is_none()).unwrap_or_else(|| format!("guest-{}", random_token()))
        };
        let accounts: Vec<_> = players.iter().map(account).collect();
        let has_data = players.iter().any(|player| player.data.is_some());
        let release = if has_data { mission.needs.max(SECOND_RELEASE) } else { mission.needs };
        // A creator has one room at a time, and can reach no backend's.
        let private = request.private.map(|name| match creator {
            Some(creator) => Digest::of(format!("creator {creator}").as_bytes()),
            None => Digest::of(format!("{} {name}", mission.digest).as_bytes()),
        });
        let has_saves = mission.manifest.saves && !request.practice && creator.is_none();
        let party = Party { mission, labels, release, accounts: accounts.clone() };
        let (server, room) = match private {
            Some(name) => {
                let api = self.clone();
                detached(async move { api.find_private_places(&party, name).await }).await?
            }
            None => self.find_places(party).await?,
        };
        let join_url = |(LevelPlayer { name, data, account: given }, account): (_, &String)| {
            let saves = has_saves && given.is_some();
            self.join_url(
                &server,
                &JoinClaims { name, data, saves, ..self.claims(&room, account) },
                asker.base.as_ref(),
            )
        };
        let join_urls: Vec<_> = players.into_iter().zip(&accounts).map(join_url).collect();
        Ok(LevelTicket { join_url: join_urls[0].clone(), join_urls, room })
    }

    async fn find_places(self: &Arc<Self>, party: Party) -> HttpResult<(BaseUrl, String)> {
        self.fleet.refresh(&self.store, false).await?;
        if let Some(place) = self.promise(&party).await? {
            return Ok(place);
        }
        let (api, turn) = (self.clone(), self.level_turns.wait_for(party.mission.digest).await);
        detached(async move {
            let _turn = turn;
            api.make_places(&party).await
        })
        .await
    }

    async fn make_places(&self, party: &Party) -> HttpResult<(BaseUrl, String)> {
        for opened in 0..=LEVEL_OPENINGS {
            if let Some(place) = self.promise(party).await? {
                return Ok(place);
            } else if opened < LEVEL_OPENINGS {
                self.open_level(party, None).await?;
            }
        }
        Err(ErrorCode::CityBusy.because("each new room of the level filled up at once").into())
    }

    async fn open_level(&self, party: &Party, private: Option<&str>) -> HttpResult<Attempt> {
        let Party { mission, labels, release, accounts } = party;
        let (name, seats, labels) = (level_name(private), accounts.len() as u32, labels.clone());
        let need = Need { name, digest: mission.digest, seats, release: *release, is_run: false, labels };
        let placed = self.place(&need, |attempt| async move { Ok(self.room_request(mission, &attempt).await) }).await;
        // No room is there to say so.
        let (id, version) = (mission.manifest.info.id.clone(), mission.manifest.info.version.clone());
        if let Err(HttpError(ErrorBody { code: ErrorCode::BadArtifact, message, .. })) = &placed
            && !self.store.has_failed_since(&id, &version, self.store.now() - SAME_FAILURE_MS).await?
        {
            let failure = Some(message.clone());
            self.store
                .take_statement(&Statement { stint: new_id(), mission: id, version, failure, ..Default::default() })
                .await?;
        }
        placed
    }

    async fn promise(&self, party: &Party) -> HttpResult<Option<(BaseUrl, String)>> {
        let is_open_to_them = |(server, room): &(BaseUrl, RoomStatus)| {
            let can_seat = self.fleet.release_at(server).unwrap_or(ReleaseLine::FIRST) >= party.release;
            can_seat && private_name(&room.id).is_none() && !party.accounts.iter().any(|it| room.barred.contains(it))
        };
        let mut asked = BTreeSet::new();
        loop {
            let listed = self.fleet.level_rooms(party.mission.digest, &party.labels);
            let (mut servers, mut rooms): (Vec<_>, Vec<_>) = listed.into_iter().filter(is_open_to_them).unzip();
            let Some(index) = self.store.promise_places(&party.accounts, &rooms).await? else { return Ok(None) };
            // In a large fleet its listing may be old, and the room full or gone by now.
            if !asked.insert(servers[index].clone()) || !self.fleet.ask_if_stale(&servers[index]).await {
                return Ok(Some((servers.swap_remove(index), rooms.swap_remove(index).id)));
            }
        }
    }

    /// The database says where the room is, since a listing may be seconds old, and a second room would part friends.
    async fn find_private_places(&self, party: &Party, name: Digest) -> HttpResult<(BaseUrl, String)> {
        let (_turn, name) = (self.level_turns.wait_for(name).await, name.hex());
        self.fleet.refresh(&self.store, false).await?;
        for _ in 0..=LEVEL_OPENINGS {
            let known = self.store.private_room(&name).await?;
            if let Some((server, room)) = known.as_ref().and_then(|(url, room)| Some((url.parse().ok()?, room)))
                && let Some(room) = self.private_status(&server, room).await?
            {
                if room.digest == Some(party.mission.digest) {
                    return self.promise_privately(party, &server, &room).await.map(|()| (server, room.id));
                }
                self.fleet.close_room(&server, &room.id).await.map_err(ErrorBody::from)?;
            }
            let (new, before) = (self.open_level(party, Some(&name)).await?, known.map(|(_, room)| room));
            if !self.store.set_private_room(&name, before.as_deref(), &new.url.to_string(), &new.room).await? {
                let _ = self.fleet.close_room(&new.url, &new.room).await;
            }
        }
        Err(ErrorCode::CityBusy.because("each new room of the level closed at once").into())
    }

    /// `None` if the room or its server is gone. One answer that is missing doesn't show that.
    async fn private_status(&self, server: &BaseUrl, room: &str) -> HttpResult<Option<RoomStatus>> {
        match Fleet::call(self.fleet.request(Method::GET, server, &format!("/rooms/{room}"))).await {
            Ok(room) => Ok(Some(room)),
            Err(Trouble::Refused(error)) if error.code == ErrorCode::NotFound => Ok(None),
            Err(trouble) if self.fleet.is_alive(server).await => Err(ErrorBody::from(trouble).into()),
            Err(_) => Ok(None),
        }
    }

    async fn promise_privately(&self, party: &Party, server: &BaseUrl, room: &RoomStatus) -> HttpResult<()> {
        if party.release >= SECOND_RELEASE {
            self.fleet.require_second_release(server, "give a level `data`")?;
        }
        let labels = self.fleet.labels_at(server);
        if party.labels.iter().any(|(name, value)| labels.get(name) != Some(value)) {
            return Err(bad_run(
                "`placement`: the private room is open already, on a server without those labels".into(),
            ));
        } else if party.accounts.iter().any(|account| room.barred.contains(account)) {
            return Err(ErrorCode::Forbidden.because("one of them was removed from this room").into());
        }
        let promised = self.store.promise_places(&party.accounts, std::slice::from_ref(room)).await?;
        Ok(promised.map(drop).ok_or(ErrorCode::NoOpenSeat.because("the private room has too few places left"))?)
    }
}
