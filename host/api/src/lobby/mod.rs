//! The open lobby: guests start runs without a key, and invite each other.

mod guard;
mod party;

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use runhost_protocol::api::{NewRun, PlayLevel, RunStatus};
use runhost_protocol::bounds::GUEST_RUNS;
use runhost_protocol::bounds::LOBBY_PARTIES;
use runhost_protocol::lobby::{Lobby, LobbyLevel, Membership, NewParty, OpenParty, PartyView, StartParty};
use runhost_protocol::scene::Mode;
use runhost_protocol::socket::Phase;
use runhost_protocol::{ErrorCode, Millis, SeatSpec, TeamIndex};
use runhost_service::{BaseUrl, Body, HttpResult, Path, bearer, random_token};
use tokio::sync::{Mutex, OwnedMutexGuard};

pub use guard::LobbyAccess;

use crate::Shared;
use crate::detached::detached;
use crate::runs::Asker;
use crate::store::RunFilter;
use guard::Guard;
use party::{Party, guest_name};

/// How long a party is kept after it was last asked about: waiting, and once its run has started.
const WAITING_LIFE: Millis = Millis::from_secs(600);
const STARTED_LIFE: Millis = Millis::from_secs(2 * 3600);

struct LobbyState {
    api: Arc<Shared>,
    guard: Guard,
    parties: parking_lot::Mutex<BTreeMap<String, Arc<Mutex<Party>>>>,
}

type InLobby = State<Arc<LobbyState>>;

pub(crate) fn router(api: Arc<Shared>, access: LobbyAccess) -> Router {
    let lobby = Arc::new(LobbyState { api, guard: Guard::new(access), parties: Default::default() });
    Router::new()
        .route("/lobby", get(overview))
        .route("/lobby/parties", post(create))
        .route("/lobby/parties/{party}", get(look))
        .route("/lobby/parties/{party}/members", post(join))
        .route("/lobby/parties/{party}/start", post(start))
        .route("/lobby/levels/{mission}/play", post(play_level))
        .route_layer(from_fn_with_state(lobby.clone(), admit))
        .with_state(lobby)
}

async fn admit(State(lobby): InLobby, request: Request, next: Next) -> HttpResult<Response> {
    lobby.guard.check(&request, lobby.now())?;
    Ok(next.run(request).await)
}

impl LobbyState {
    fn now(&self) -> Millis {
        self.api.config.clock.now()
    }

    async fn party(&self, id: &str) -> HttpResult<OwnedMutexGuard<Party>> {
        let party = self.parties.lock().get(id).cloned();
        Ok(party.ok_or(ErrorCode::NotFound.because("this invite has expired"))?.lock_owned().await)
    }

    fn view(&self, party: &Party, member: usize, headers: &HeaderMap) -> HttpResult<Json<PartyView>> {
        let you = &party.members[member];
        let base = BaseUrl::from_host_header(headers);
        let seated = party.run.as_ref().zip(you.seat);
        let ticket = seated
            .map(|(run, (seat, team))| self.api.ticket(run, seat, &SeatSpec::new(&you.name, team), base.as_ref()))
            .transpose()?;
        Ok(Json(PartyView {
            mission: party.mission.clone(),
            members: party.members.iter().map(|member| member.name.clone()).collect(),
            you: member as u32,
            run: party.run.as_ref().map(|run| run.run.clone()),
            join_url: ticket.and_then(|ticket| ticket.join_url),
        }))
    }
}

async fn overview(State(lobby): InLobby) -> HttpResult<Json<Lobby>> {
    let guests = || RunFilter { guests_only: true, ..RunFilter::default() };
    let open = lobby.api.store.runs(&RunFilter { with_open_seat: true, ..guests() }, GUEST_RUNS).await?;
    let ended = lobby.api.store.runs(&RunFilter { status: Some(RunStatus::Ended), ..guests() }, 10).await?;
    let missions = lobby.api.missions().await?.into_iter().map(|entry| entry.info).collect();
    let open_party = |(id, party): (&String, &Arc<Mutex<Party>>)| {
        let party = party.try_lock().ok()?;
        let run = open.iter().find(|run| party.run.as_ref().is_some_and(|own| own.run == run.id))?;
        Some(OpenParty {
            party: id.clone(),
            mission: run.mission.clone(),
            players: party.members.len() as u32,
            open: run.open.iter().sum(),
        })
    };
    let open = lobby.parties.lock().iter().filter_map(open_party).collect();
    Ok(Json(Lobby {
        missions,
        open,
        results: ended.iter().filter_map(|run| Some(run.result.as_ref()?.for_players())).collect(),
    }))
}

async fn create(State(lobby): InLobby, Body(mut order): Body<NewParty>) -> HttpResult<(StatusCode, Json<Membership>)> {
    let mission = lobby.api.mission(&order.mission).await?.manifest.info.clone();
    if mission.mode == Mode::Level {
        return Err(ErrorCode::BadRun.because("a level needs no party").into());
    } else if serde_json::json!(order.params).to_string().len() as u64 > lobby.api.config.limits.params_bytes {
        return Err(ErrorCode::TooLarge.because("the params are too large").into());
    }
    // With its own timing, a stranger could keep a room for a day.
    order.timing.take_if(|_| lobby.guard.access == LobbyAccess::Public);
    let (now, id) = (lobby.now(), random_token());
    let mut party = Party { order, mission, members: Vec::new(), run: None, asked_at: now };
    party.members.push(party.new_member(now));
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

async fn look(State(lobby): InLobby, Path(id): Path<String>, headers: HeaderMap) -> HttpResult<Json<PartyView>> {
    let mut party = lobby.party(&id).await?;
    let member = party.find_member(bearer(&headers), lobby.now())?;
    lobby.view(&party, member, &headers)
}

async fn join(State(lobby): InLobby, Path(id): Path<String>) -> HttpResult<(StatusCode, Json<Membership>)> {
    let mut party = lobby.party(&id).await?;
    party.forget_the_absent(lobby.now());
    let mut member = party.new_member(lobby.now());
    if let Some(run) = &party.run {
        let room = lobby.api.room_status(&lobby.api.placed(&run.run).await?).await?;
        let most_open = (0..)
            .map(TeamIndex)
            .zip(room.open.unwrap_or_default())
            .filter(|(_, open)| *open > 0)
            .max_by_key(|(_, open)| *open);
        let (team, _) = most_open.ok_or_else(|| match room.phase {
            Some(Phase::Ended) => ErrorCode::RunOver.because("the run is over"),
            Some(Phase::Live) => ErrorCode::NoOpenSeat.because("the run has no open seat"),
            _ => ErrorCode::NotLive.because("the run is starting; try again in a moment"),
        })?;
        let spec = SeatSpec { name: Some(member.name.clone()), ..SeatSpec::new(&member.name, team) };
        member.seat = Some((lobby.api.add_seat(&run.run, spec, &Asker::default()).await?.seat, team));
    } else if party.members.len() >= party.places() {
        return Err(ErrorCode::NoOpenSeat.because("the party is full").into());
    }
    let membership = Membership { party: id, member: member.secret.clone() };
    party.members.push(member);
    Ok((StatusCode::CREATED, Json(membership)))
}

async fn start(
    State(lobby): InLobby,
    Path(id): Path<String>,
    headers: HeaderMap,
    Body(how): Body<StartParty>,
) -> HttpResult<Json<PartyView>> {
    let mut party = lobby.party(&id).await?;
    if party.find_member(bearer(&headers), lobby.now())? != 0 {
        return Err(ErrorCode::Forbidden.because("only the party's owner starts it").into());
    }
    detached(async move {
        if party.run.is_none() {
            let began = lobby.now();
            let opened = open_run_for(&lobby.api, &mut party, how.bots).await;
            party.excuse_silence(lobby.now().since(began));
            opened?;
        }
        lobby.view(&party, 0, &headers)
    })
    .await
}

async fn open_run_for(api: &Arc<Shared>, party: &mut Party, with_bots: bool) -> HttpResult<()> {
    let guest_runs = RunFilter { status: Some(RunStatus::Open), guests_only: true, ..RunFilter::default() };
    if api.store.runs(&guest_runs, GUEST_RUNS).await?.len() == GUEST_RUNS as usize {
        return Err(ErrorCode::CityBusy.because("too many guests are playing; try again in a few minutes").into());
    }
    let request = NewRun {
        mission: format!("{}@{}", party.mission.id, party.mission.version),
        seats: party.roster(with_bots, api.config.limits.seats as usize),
        params: party.order.params.clone(),
        timing: party.order.timing.clone().unwrap_or_default(),
        ..NewRun::default()
    };
    let opened = api.open_run(request, Asker { is_guest: true, ..Asker::default() }).await?;
    party.run = Some(api.placed(&opened.id).await?);
    for (member, ticket) in party.members.iter_mut().zip(opened.seats) {
        member.seat = Some((ticket.seat, ticket.team));
    }
    Ok(())
}

async fn play_level(
    State(lobby): InLobby,
    Path(mission): Path<String>,
    headers: HeaderMap,
) -> HttpResult<Json<LobbyLevel>> {
    let player = PlayLevel { account: None, name: Some(guest_name()) };
    let ticket = lobby.api.play_level(&mission, player, BaseUrl::from_host_header(&headers).as_ref()).await?;
    Ok(Json(LobbyLevel { join_url: ticket.join_url }))
}
