//! The routes of parties.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use runhost_protocol::bounds::LOBBY_PARTIES;
use runhost_protocol::lobby::{JoinParty, Membership, MissionVote, NewParty, PartyView, StartParty};
use runhost_protocol::scene::{MissionInfo, Mode};
use runhost_protocol::socket::SeatState;
use runhost_protocol::{ErrorCode, Millis, bounds};
use runhost_service::{BaseUrl, Body, HttpResult, Path, Query, bearer, random_token};
use serde::Deserialize;
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::party::{Party, places_of};
use super::{InLobby, LobbyAccess, LobbyState};
use crate::detached::detached;

/// How long a party is kept after it was last asked about: before its first run, and from then on.
const WAITING_LIFE: Millis = Millis::from_secs(600);
const STARTED_LIFE: Millis = Millis::from_secs(2 * 3600);
/// Shorter than proxies let a request wait.
const LONGEST_WATCH: Millis = Millis::from_secs(20);
/// For what changes with no request: a member's going away, and the run.
const WATCH_AGAIN_AFTER: Millis = Millis(500);

#[derive(Deserialize)]
pub(super) struct Looking {
    after: Option<u32>,
    #[serde(default)]
    peek: bool,
}

impl LobbyState {
    async fn party(&self, id: &str) -> HttpResult<OwnedMutexGuard<Party>> {
        let party = self.parties.lock().get(id).cloned();
        let mut party = party.ok_or(ErrorCode::NotFound.because("this invite has expired"))?.lock_owned().await;
        party.follow_run(&self.api).await;
        Ok(party)
    }

    async fn mission_for_party(&self, name: &str) -> HttpResult<MissionInfo> {
        let mission = self.api.admit(name, None, false, &Default::default()).await?.0.manifest.info.clone();
        if mission.mode == Mode::Level {
            return Err(ErrorCode::BadRun.because("a level needs no party").into());
        }
        Ok(mission)
    }

    /// The asker is among the members even if it is away.
    fn view(&self, party: &Party, asker: usize, headers: &HeaderMap) -> HttpResult<Json<PartyView>> {
        let mut listed = party.here(self.now());
        listed.extend((!listed.contains(&asker)).then_some(asker));
        let (you, members) = (&party.members[asker], listed.iter().map(|&index| &party.members[index]));
        let mut view = PartyView {
            mission: (*party.mission).clone(),
            members: members.clone().map(|member| member.name.clone()).collect(),
            votes: members.map(|member| Some(member.vote.as_ref()?.id.clone())).collect(),
            you: listed.iter().take_while(|&&index| index != asker).count() as u32,
            run: party.run.as_ref().map(|run| run.placed.run.clone()),
            playing: party.playing().is_some(),
            open: party.open_team().is_some(),
            seat: party.seat_state(you),
            join_url: None,
            revision: 0,
        };
        // Before the join URL, which is another each time.
        let mut hasher = DefaultHasher::new();
        serde_json::json!(view).to_string().hash(&mut hasher);
        view.revision = hasher.finish() as u32;
        if let Some((run, (seat, spec))) = party.run.as_ref().zip(you.seat.as_ref()) {
            let base = BaseUrl::from_host_header(headers);
            view.join_url = self.api.ticket(&run.placed, *seat, spec, base.as_ref())?.join_url;
        }
        Ok(Json(view))
    }

    fn announce(&self, party: &mut Party) {
        party.count_votes(self.now());
        party.changes.send_replace(());
    }
}

pub(super) async fn create(
    State(lobby): InLobby,
    Body(mut order): Body<NewParty>,
) -> HttpResult<(StatusCode, Json<Membership>)> {
    let mission = lobby.mission_for_party(&order.mission).await?;
    if serde_json::json!(order.params).to_string().len() as u64 > lobby.api.config.limits.params_bytes {
        return Err(ErrorCode::TooLarge.because("the params are too large").into());
    }
    // With its own timing, a stranger could keep a room for a day.
    order.timing.take_if(|_| lobby.guard.access == LobbyAccess::Public);
    let (now, id) = (lobby.now(), random_token());
    let mut party = Party::new(order, mission, now);
    party.admit(party.new_member(), now);
    let membership = Membership { party: id.clone(), member: party.members[0].secret.clone() };

    let mut parties = lobby.parties.lock();
    let is_stale =
        |party: &Party| now.since(party.asked_at) > if party.run.is_some() { STARTED_LIFE } else { WAITING_LIFE };
    parties.retain(|_, party| !party.try_lock().is_ok_and(|party| is_stale(&party)));
    if parties.len() >= LOBBY_PARTIES {
        return Err(ErrorCode::CityBusy.because("the lobby is full").into());
    }
    parties.insert(id, Arc::new(Mutex::new(party)));
    Ok((StatusCode::CREATED, Json(membership)))
}

pub(super) async fn look(
    State(lobby): InLobby,
    Path(id): Path<String>,
    Query(how): Query<Looking>,
    headers: HeaderMap,
) -> HttpResult<Json<PartyView>> {
    let (clock, secret) = (&lobby.api.config.clock, bearer(&headers));
    let mut party = lobby.party(&id).await?;
    let member = if how.peek { party.find_member(secret)? } else { party.hear_from(secret, lobby.now())? };
    let Some(known) = how.after.filter(|_| !how.peek) else { return lobby.view(&party, member, &headers) };
    let (watch, until) = (party.members[member].presence.watch(clock)?, lobby.now() + LONGEST_WATCH);
    loop {
        let view = lobby.view(&party, party.find_member(secret)?, &headers)?;
        if view.revision != known || lobby.now() >= until {
            watch.answer();
            return Ok(view);
        }
        let mut changes = party.changes.subscribe();
        drop(party);
        tokio::select! {
            _ = changes.changed() => {}
            () = clock.sleep(WATCH_AGAIN_AFTER) => {}
        }
        party = lobby.party(&id).await?;
    }
}

pub(super) async fn join(
    State(lobby): InLobby,
    Path(id): Path<String>,
    Body(how): Body<JoinParty>,
) -> HttpResult<(StatusCode, Json<Membership>)> {
    let mut party = lobby.party(&id).await?;
    detached(async move {
        party.look_at_run(&lobby.api).await;
        let now = lobby.now();
        let has_lost_its_tab = |index: &usize| {
            let member = &party.members[*index];
            match party.seat_state(member) {
                Some(SeatState::Present) => false,
                Some(SeatState::Dropped) => true,
                _ => member.presence.has_lost_its_tab(now),
            }
        };
        let known = how
            .returning
            .iter()
            .take(bounds::PARTY_MEMBERS_AWAY)
            .filter_map(|secret| party.find_member(Some(secret)).ok());
        let member = match known.into_iter().find(has_lost_its_tab) {
            Some(index) => {
                let secret = party.members[index].secret.clone();
                party.hear_from(Some(&secret), now)?;
                party.members.remove(index)
            }
            None => {
                party.require_place(now)?;
                let mut member = party.new_member();
                if party.playing().is_some() {
                    let seated = party.seat_late(&lobby.api, &member).await;
                    member.seat = if how.waits { seated.ok() } else { Some(seated?) };
                }
                member
            }
        };
        let membership = Membership { party: id, member: member.secret.clone() };
        party.admit(member, now);
        lobby.announce(&mut party);
        Ok((StatusCode::CREATED, Json(membership)))
    })
    .await
}

pub(super) async fn leave(State(lobby): InLobby, Path(id): Path<String>, headers: HeaderMap) -> HttpResult<StatusCode> {
    let mut party = lobby.party(&id).await?;
    let member = party.find_member(bearer(&headers))?;
    party.members.remove(member);
    lobby.announce(&mut party);
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn vote(
    State(lobby): InLobby,
    Path(id): Path<String>,
    headers: HeaderMap,
    Body(vote): Body<MissionVote>,
) -> HttpResult<Json<PartyView>> {
    let mut party = lobby.party(&id).await?;
    let member = party.hear_from(bearer(&headers), lobby.now())?;
    let mission = lobby.mission_for_party(&vote.mission).await?;
    let (places, members) = (places_of(&mission), party.here(lobby.now()).len());
    if places < members {
        return Err(ErrorCode::BadRun.because(format!("it has {places} places, and the party has {members}")).into());
    }
    party.members[member].vote = Some(Arc::new(mission));
    lobby.announce(&mut party);
    lobby.view(&party, member, &headers)
}

pub(super) async fn start(
    State(lobby): InLobby,
    Path(id): Path<String>,
    headers: HeaderMap,
    Body(how): Body<StartParty>,
) -> HttpResult<Json<PartyView>> {
    let mut party = lobby.party(&id).await?;
    let member = party.hear_from(bearer(&headers), lobby.now())?;
    if party.here(lobby.now()).first() != Some(&member) {
        return Err(ErrorCode::Forbidden.because("only the party's leader starts it").into());
    }
    detached(async move {
        party.look_at_run(&lobby.api).await;
        if party.playing().is_none() {
            let began = lobby.now();
            party.count_votes(began);
            let here = party.here(began);
            let started = party.start_run(&lobby.api, how.bots).await;
            // Nobody can ask about a party while its run is being placed.
            here.iter().for_each(|&index| party.members[index].presence.excuse(lobby.now().since(began)));
            started?;
            lobby.announce(&mut party);
        }
        lobby.view(&party, member, &headers)
    })
    .await
}

pub(super) async fn take_seat(
    State(lobby): InLobby,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> HttpResult<Json<PartyView>> {
    let mut party = lobby.party(&id).await?;
    let member = party.hear_from(bearer(&headers), lobby.now())?;
    detached(async move {
        party.look_at_run(&lobby.api).await;
        if !party.holds_seat(&party.members[member]) {
            party.members[member].seat = Some(party.seat_late(&lobby.api, &party.members[member]).await?);
            lobby.announce(&mut party);
        }
        lobby.view(&party, member, &headers)
    })
    .await
}
