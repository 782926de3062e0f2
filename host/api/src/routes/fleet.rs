use axum::Json;
use axum::extract::{FromRequest, Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use runhost_protocol::api::{LevelTicket, PlayLevel, ServerList};
use runhost_protocol::bounds::JOURNAL_BYTES;
use runhost_protocol::moving::run_of;
use runhost_protocol::rooms::{CONFIRMATION_HEADER, Heartbeat, RoomChanges, RoomList, Wishes};
use runhost_protocol::{ErrorBody, ErrorCode, RunResult, is_safe_id, name_problem};
use runhost_service::{BaseUrl, Body, HttpResult, JsonBody, Path, bearer, prove, require_secret, stream_body};
use serde::Deserialize;

use super::access::{Audited, audited};
use super::missions::File;
use super::{Api, Backend};
use crate::Shared;
use crate::store::{Placed, Taking};

/// Send a player or a party to a level room
#[utoipa::path(post, path = "/levels/{mission}/play", operation_id = "playLevel", params(("mission" = String, Path, example = "city")),
    request_body = Option<PlayLevel>, responses((status = 200, description = "A place is kept for 30 seconds.", body = LevelTicket)))]
pub(super) async fn play_level(
    State(api): Api,
    backend: Backend,
    Path(mission): Path<String>,
    Body(request): Body<PlayLevel>,
) -> HttpResult<Audited<Json<LevelTicket>>> {
    let ticket = api.play_level(&mission, request, &backend.asker(None)).await?;
    Ok(audited(ticket.room.clone(), Json(ticket)))
}

/// List the game servers
#[utoipa::path(get, path = "/servers", operation_id = "listServers", responses((status = 200, description = "The servers.", body = ServerList)))]
pub(super) async fn servers(State(api): Api, _: Backend) -> HttpResult<Json<ServerList>> {
    api.fleet.refresh(&api.store, false).await?;
    Ok(Json(ServerList { servers: api.fleet.entries() }))
}

fn no_such_server() -> ErrorBody {
    ErrorCode::NotFound.because("there is no such server")
}

/// List a game server's rooms
#[utoipa::path(get, path = "/servers/{id}/rooms", operation_id = "listRooms", params(("id" = String, Path)),
    responses((status = 200, description = "The rooms, as the server last listed them.", body = RoomList)))]
pub(super) async fn rooms(State(api): Api, _: Backend, Path(id): Path<String>) -> HttpResult<Json<RoomList>> {
    api.fleet.refresh(&api.store, false).await?;
    Ok(Json(RoomList { rooms: api.fleet.rooms_of(&id).await.ok_or_else(no_such_server)?, instance: None }))
}

/// Close a room
///
/// It may be a level room. A run's room is closed as the run would be.
#[utoipa::path(delete, path = "/servers/{id}/rooms/{room}", operation_id = "closeRoom", params(("id" = String, Path), ("room" = String, Path)),
    responses((status = 204, description = "Closed, now or before.")))]
pub(super) async fn close_room(
    State(api): Api,
    _: Backend,
    Path((id, room)): Path<(String, String)>,
) -> HttpResult<StatusCode> {
    api.fleet.load(&api.store, None).await?;
    let url = api.fleet.find(&id).ok_or_else(no_such_server)?;
    if !is_safe_id(&room) {
        return Err(ErrorCode::NotFound.because("there is no such room").into());
    }
    match run_in(&api, &room).await?.filter(|placed| api.fleet.url_of(placed).is_ok_and(|own| own == url)) {
        Some(placed) => api.close_run(&placed).await?,
        None => api.fleet.close_room(&url, &room).await.map_err(ErrorBody::from)?,
    }
    Ok(StatusCode::NO_CONTENT)
}

async fn run_in(api: &Shared, room: &str) -> HttpResult<Option<Placed>> {
    Ok(api.store.placed(run_of(room)).await?.filter(|placed| placed.room == room))
}

/// Drain a game server
///
/// It takes no new room. Its rooms are moved to other servers; a run that can't be goes on.
#[utoipa::path(post, path = "/servers/{id}/drain", operation_id = "drainServer", params(("id" = String, Path)), responses((status = 204, description = "It is draining.")))]
pub(super) async fn drain(State(api): Api, _: Backend, Path(id): Path<String>) -> HttpResult<StatusCode> {
    api.fleet.load(&api.store, None).await?;
    let url = api.fleet.find(&id).ok_or_else(no_such_server)?;
    api.fleet.drain(&url).await.map_err(ErrorBody::from)?;
    Ok(StatusCode::NO_CONTENT)
}

/// Undo a drain
///
/// Not one that `SIGTERM` or Agones began.
#[utoipa::path(delete, path = "/servers/{id}/drain", operation_id = "undoDrain", params(("id" = String, Path)), responses((status = 204, description = "It takes rooms.")))]
pub(super) async fn undo_drain(State(api): Api, _: Backend, Path(id): Path<String>) -> HttpResult<StatusCode> {
    api.fleet.load(&api.store, None).await?;
    api.fleet.undo_drain(&api.fleet.find(&id).ok_or_else(no_such_server)?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Forget a game server that is dead
///
/// Its runs can still be resumed, until they are lost.
#[utoipa::path(delete, path = "/servers/{id}", operation_id = "forgetServer", params(("id" = String, Path)), responses((status = 204, description = "It is listed no more.")))]
pub(super) async fn forget(State(api): Api, _: Backend, Path(id): Path<String>) -> HttpResult<StatusCode> {
    api.fleet.load(&api.store, None).await?;
    api.fleet.forget(&api.store, &id, &api.fleet.find(&id).ok_or_else(no_such_server)?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// A game server's heartbeat
#[utoipa::path(put, path = "/servers/{id}", operation_id = "sendHeartbeat", tag = "game servers", security(("roomSecret" = [])),
    params(("id" = String, Path)), request_body = Heartbeat,
    responses((status = 200, description = "Its changes are noted.", body = Wishes), (status = 204, description = "Noted; it had none.")))]
pub(super) async fn heartbeat(State(api): Api, Path(id): Path<String>, request: Request) -> HttpResult<Response> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct BesideHealth {
        url: String,
        public_url: Option<String>,
        changes: Option<RoomChanges>,
    }
    require_secret(request.headers(), &api.config.room_secret, "room secret")?;
    prove(&request);
    // In two parts, since serde makes a tree of all the unknown fields beside one that is flattened.
    let body = JsonBody::from_request(request, &()).await?;
    let BesideHealth { url, public_url, changes } = body.parse()?;
    let beat = Heartbeat { url, public_url, changes, health: body.parse()? };
    let parse = |url: &str| {
        url.parse::<BaseUrl>().map_err(|why| ErrorCode::BadRequest.because(format!("a server's URL is wrong: {why}")))
    };
    let (url, _) = (parse(&beat.url)?, beat.public_url.as_deref().map(parse).transpose()?);
    if !is_safe_id(&id) || beat.changes.as_ref().is_some_and(|changes| !is_safe_id(&changes.instance)) {
        return Err(ErrorCode::BadRequest
            .because("a server's id and instance are letters, digits, `-`, `_` and `.`")
            .into());
    }
    let wishes = api.take_heartbeat(&id, &url, beat).await?;
    Ok(wishes.map_or(StatusCode::NO_CONTENT.into_response(), |wishes| Json(wishes).into_response()))
}

pub(super) fn require_report_token(api: &Shared, headers: &HeaderMap, room: &str) -> HttpResult<()> {
    let is_right = bearer(headers).is_some_and(|token| api.config.room_secret.derived("report", room, token));
    Ok(is_right
        .then_some(())
        .ok_or(ErrorCode::Unauthorized.because("the bearer token is not this room's report token"))?)
}

fn not_its_room() -> ErrorBody {
    ErrorCode::RunOver.because("no run is played in this room")
}

/// A game server reports a result
#[utoipa::path(post, path = "/rooms/{room}/result", operation_id = "reportResult", tag = "game servers", security(("reportToken" = [])),
    params(("room" = String, Path)), request_body = RunResult, responses((status = 204, description = "Taken, now or before.")))]
pub(super) async fn report(State(api): Api, Path(room): Path<String>, request: Request) -> HttpResult<StatusCode> {
    require_report_token(&api, request.headers(), &room)?;
    prove(&request);
    let confirmation =
        request.headers().get(CONFIRMATION_HEADER).and_then(|text| text.to_str().ok()).map(str::to_owned);
    let Body::<RunResult>(result) = Body::from_request(request, &()).await?;
    let problem = result.seats.iter().find_map(|seat| {
        name_problem("an account", &seat.account).or_else(|| name_problem("a party", seat.party.as_ref()?))
    });
    if let Some(problem) = problem.or_else(|| name_problem("the run's id", &result.run)) {
        return Err(ErrorCode::BadRequest.because(problem).into());
    }
    let manifest = api.mission_by_digest(Some(result.digest)).await?.map(|mission| mission.manifest);
    let mut taking = api.store.take_result(&room, &result, manifest.as_deref()).await?;
    if let (Taking::NotItsRoom | Taking::Superseded | Taking::StillPlacing, Some(confirmation)) =
        (&taking, confirmation)
        && api.adopt(&room, &confirmation, &[]).await?
    {
        taking = api.store.take_result(&room, &result, manifest.as_deref()).await?;
    }
    match taking {
        Taking::Taken => Ok(StatusCode::NO_CONTENT),
        Taking::Differs => Err(ErrorCode::ResultDiffers.because("the run has another result").into()),
        Taking::NotItsRoom => Err(not_its_room().into()),
        Taking::Superseded => Err(ErrorCode::Gone.because("the run has gone on in another room").into()),
        Taking::StillPlacing => Err(ErrorCode::Unavailable.because("the run is still being placed").into()),
    }
}

/// A game server hands a recording in
#[utoipa::path(put, path = "/rooms/{room}/journal", operation_id = "uploadJournal", tag = "game servers", security(("reportToken" = [])),
    params(("room" = String, Path)), request_body(content = File, content_type = "application/octet-stream"), responses((status = 204, description = "Taken.")))]
pub(super) async fn journal(State(api): Api, Path(room): Path<String>, request: Request) -> HttpResult<StatusCode> {
    require_report_token(&api, request.headers(), &room)?;
    prove(&request);
    let placed = run_in(&api, &room).await?.ok_or_else(not_its_room)?;
    api.store.add_journal(&placed.run, stream_body(request, JOURNAL_BYTES)?).await?;
    Ok(StatusCode::NO_CONTENT)
}
