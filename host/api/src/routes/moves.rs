use axum::Json;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use runhost_protocol::ErrorCode;
use runhost_protocol::api::{FoundRun, MoveRun, MovedRun};
use runhost_protocol::bounds::SNAPSHOT_BYTES;
use runhost_protocol::moving::{Batch, Receipts, run_of};
use runhost_service::{BaseUrl, Body, HttpResult, Path, Query, prove, read_body, require_secret, stream_body};
use serde::Deserialize;
use utoipa::IntoParams;

use super::access::{Audited, audited};
use super::fleet::require_report_token;
use super::missions::File;
use super::{Api, Backend};
use crate::Shared;
use crate::store::Blob;

/// A server puts 4 MiB of journals in one, and a little for each of its runs.
const BATCH_BYTES: u64 = 16 * 1024 * 1024;

/// Move a run to another game server
///
/// Its players follow, and hardly notice. If its server is gone, it is resumed from the API's copy of its journal.
#[utoipa::path(post, path = "/runs/{id}/move", operation_id = "moveRun", params(("id" = String, Path)), request_body = Option<MoveRun>,
    responses((status = 200, description = "It is played there.", body = MovedRun)))]
pub(super) async fn move_run(
    State(api): Api,
    _: Backend,
    Path(id): Path<String>,
    Body(MoveRun { server }): Body<MoveRun>,
) -> HttpResult<Audited<Json<MovedRun>>> {
    let server = api.move_run(&id, server).await?.server;
    Ok(audited(server.clone(), Json(MovedRun { server })))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Finding {
    /// As the welcome's `findUrl` has it.
    #[serde(default)]
    token: String,
}

/// A player asks where its run is
///
/// 503 while it is being resumed, and 410 once it or the seat is over. Any origin may ask.
#[utoipa::path(get, path = "/find", operation_id = "findRun", tag = "players", security(()), params(Finding),
    responses((status = 200, description = "The run is played there.", body = FoundRun)))]
pub(super) async fn find(State(api): Api, Query(asked): Query<Finding>, headers: HeaderMap) -> impl IntoResponse {
    let found = api.find_seat(&asked.token, BaseUrl::from_host_header(&headers).as_ref()).await;
    let found = found.map(|join_url| Json(FoundRun { join_url }));
    ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"), (header::CACHE_CONTROL, "no-store")], found)
}

/// A game server ships what is new in its journals
#[utoipa::path(post, path = "/journals", operation_id = "shipJournals", tag = "game servers", security(("roomSecret" = [])),
    request_body = Batch, responses((status = 200, description = "What became of each piece.", body = Receipts)))]
pub(super) async fn ship(State(api): Api, request: Request) -> HttpResult<Json<Receipts>> {
    require_secret(request.headers(), &api.config.room_secret, "room secret")?;
    prove(&request);
    let batch = serde_json::from_slice(&read_body(request, BATCH_BYTES).await?);
    let batch = batch.map_err(|error| ErrorCode::BadRequest.because(format!("the body is no batch: {error}")))?;
    Ok(Json(Receipts { receipts: api.take_batch(batch).await? }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Rest {
    /// How many bytes it has already.
    #[serde(default)]
    from: u64,
}

/// A game server fetches the journal of a run that it is taking over
#[utoipa::path(get, path = "/rooms/{room}/journal", operation_id = "fetchJournal", tag = "game servers", security(("reportToken" = [])),
    params(("room" = String, Path), Rest),
    responses((status = 200, description = "The journal so far.", body = File, content_type = "application/octet-stream")))]
pub(super) async fn journal_so_far(
    State(api): Api,
    Path(room): Path<String>,
    Query(rest): Query<Rest>,
    headers: HeaderMap,
) -> HttpResult<Blob> {
    require_heir(&api, &headers, &room).await?;
    Ok(api.store.shipped_journal(run_of(&room), rest.from).await?)
}

async fn require_heir(api: &Shared, headers: &HeaderMap, room: &str) -> HttpResult<()> {
    require_report_token(api, headers, room)?;
    let is_heir = api.store.is_heir(room).await?;
    Ok(is_heir.then_some(()).ok_or(ErrorCode::Forbidden.because("this room is not taking its run over"))?)
}

/// A game server hands a snapshot in
#[utoipa::path(put, path = "/rooms/{room}/snapshot", operation_id = "uploadSnapshot", tag = "game servers", security(("reportToken" = [])),
    params(("room" = String, Path)), request_body(content = File, content_type = "application/octet-stream"),
    responses((status = 204, description = "Taken, or no longer wanted.")))]
pub(super) async fn add_snapshot(
    State(api): Api,
    Path(room): Path<String>,
    request: Request,
) -> HttpResult<StatusCode> {
    require_report_token(&api, request.headers(), &room)?;
    prove(&request);
    // What doesn't compress grows a little.
    api.store.add_snapshot(&room, stream_body(request, SNAPSHOT_BYTES as u64 * 9 / 8)?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// A game server fetches the snapshot of a run that it is taking over
#[utoipa::path(get, path = "/rooms/{room}/snapshot", operation_id = "fetchSnapshot", tag = "game servers", security(("reportToken" = [])),
    params(("room" = String, Path)),
    responses((status = 200, description = "The last snapshot.", body = File, content_type = "application/octet-stream")))]
pub(super) async fn snapshot(State(api): Api, Path(room): Path<String>, headers: HeaderMap) -> HttpResult<Blob> {
    require_heir(&api, &headers, &room).await?;
    Ok(api.store.snapshot(run_of(&room)).await?.ok_or(ErrorCode::NotFound.because("the run has no snapshot"))?)
}
