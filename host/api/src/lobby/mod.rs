//! The open lobby: guests start runs without a key, and invite each other.

mod guard;
mod parties;
mod party;
mod playing;
mod presence;
mod quick_play;

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::routing::{delete, get, post, put};
use axum::{Json, Router};
use runhost_protocol::api::{PlayLevel, RunStatus};
use runhost_protocol::bounds::GUEST_RUNS;
use runhost_protocol::lobby::{Lobby, LobbyLevel, LobbyResult, OpenParty};
use runhost_protocol::platform::VersionState;
use runhost_protocol::{ErrorCode, Millis, RunResult};
use runhost_service::{BaseUrl, HttpResult, Path};
use tokio::sync::Mutex;

pub use guard::LobbyAccess;

use crate::Shared;
use crate::runs::Asker;
use crate::store::RunFilter;
use guard::Guard;
use party::{Party, guest_name};

const RECENT_RESULTS: u32 = 10;

struct LobbyState {
    api: Arc<Shared>,
    guard: Guard,
    parties: parking_lot::Mutex<BTreeMap<String, Arc<Mutex<Party>>>>,
}

type InLobby = State<Arc<LobbyState>>;

/// `more` is guarded as the lobby's own routes are.
pub(crate) fn router(api: Arc<Shared>, access: LobbyAccess, more: Router) -> Router {
    let lobby = Arc::new(LobbyState { api, guard: Guard::new(access), parties: Default::default() });
    Router::new()
        .route("/lobby", get(overview))
        .route("/lobby/parties", post(parties::create))
        .route("/lobby/parties/{party}", get(parties::look))
        .route("/lobby/parties/{party}/members", post(parties::join))
        .route("/lobby/parties/{party}/member", delete(parties::leave))
        .route("/lobby/parties/{party}/vote", put(parties::vote))
        .route("/lobby/parties/{party}/start", post(parties::start))
        .route("/lobby/parties/{party}/seat", post(parties::take_seat))
        .route("/lobby/tickets", post(quick_play::create))
        .route("/lobby/tickets/{ticket}", get(quick_play::look).delete(quick_play::cancel))
        .route("/lobby/runs/{run}", get(result))
        .route("/lobby/levels/{mission}/play", post(play_level))
        .with_state(lobby.clone())
        .merge(more)
        .route_layer(from_fn_with_state(lobby, admit))
}

async fn admit(State(lobby): InLobby, request: Request, next: Next) -> HttpResult<Response> {
    lobby.guard.check(&request, lobby.now())?;
    Ok(next.run(request).await)
}

impl LobbyState {
    fn now(&self) -> Millis {
        self.api.config.clock.now()
    }
}

impl Shared {
    /// A backend's runs are none of the lobby's business.
    async fn guest_result(&self, run: &str) -> HttpResult<RunResult> {
        let record = if runhost_protocol::is_safe_id(run) { self.store.run(run).await? } else { None };
        let result =
            record.filter(|record| !record.practice).and_then(|record| record.result).filter(|result| result.guest);
        Ok(result.ok_or(ErrorCode::NotFound.because("no run of the lobby has ended under this id"))?.for_players())
    }

    pub(crate) async fn guest_recording(&self, run: &str) -> HttpResult<Vec<u8>> {
        self.guest_result(run).await?;
        let journal = self.store.journal(run).await?.ok_or(ErrorCode::NotFound.because("the run has no recording"))?;
        Ok(futures_util::TryStreamExt::try_collect::<bytes::BytesMut>(journal.bytes).await?.into())
    }
}

async fn overview(State(lobby): InLobby) -> HttpResult<Json<Lobby>> {
    let guests = || RunFilter { guests_only: true, ..RunFilter::default() };
    let with_seats = lobby.api.store.runs(&RunFilter { with_open_seat: true, ..guests() }, GUEST_RUNS).await?;
    let ended = lobby.api.store.runs(&RunFilter { status: Some(RunStatus::Ended), ..guests() }, RECENT_RESULTS).await?;
    let is_listed =
        |party: &Party| party.playing().is_some_and(|own| with_seats.iter().any(|run| run.id == own.placed.run));
    let listed = |(id, party): (&String, &Arc<Mutex<Party>>)| {
        party.try_lock().is_ok_and(|party| is_listed(&party)).then(|| (id.clone(), party.clone()))
    };
    let listed: Vec<_> = lobby.parties.lock().iter().filter_map(listed).collect();
    let mut open = Vec::new();
    for (id, party) in listed {
        let mut party = party.lock().await;
        party.follow_run(&lobby.api).await;
        let status = party.playing().and_then(|run| run.status.as_ref()).filter(|_| party.open_team().is_some());
        open.extend(status.map(|status| OpenParty {
            party: id,
            mission: party.mission.id.clone(),
            players: status.players,
            open: status.open.iter().flatten().sum(),
        }));
    }
    let missions = lobby.api.missions(None, None, usize::MAX).await?;
    Ok(Json(Lobby {
        missions: missions
            .into_iter()
            .filter(|entry| entry.state == Some(VersionState::Live))
            .map(|entry| entry.info)
            .collect(),
        open,
        results: ended.iter().filter_map(|run| Some(run.result.as_ref()?.for_players())).collect(),
    }))
}

async fn result(State(lobby): InLobby, Path(run): Path<String>) -> HttpResult<Json<LobbyResult>> {
    let result = lobby.api.guest_result(&run).await?;
    let mission = lobby.api.mission(&result.digest.to_string()).await?.manifest.info.clone();
    Ok(Json(LobbyResult { recorded: lobby.api.store.has_journal(&run).await?, result, mission }))
}

async fn play_level(
    State(lobby): InLobby,
    Path(mission): Path<String>,
    headers: HeaderMap,
) -> HttpResult<Json<LobbyLevel>> {
    let player = PlayLevel { name: Some(guest_name()), ..PlayLevel::default() };
    let asker = Asker { base: BaseUrl::from_host_header(&headers), ..Asker::default() };
    let ticket = lobby.api.play_level(&mission, player, &asker).await?;
    Ok(Json(LobbyLevel { join_url: ticket.join_url }))
}
