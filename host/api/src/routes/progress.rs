use axum::Json;
use axum::extract::{FromRequest, Request, State};
use axum::http::StatusCode;
use runhost_protocol::progress::{BoardPage, SaveAnswer, SaveFate, SaveRequest, Watching};
use runhost_protocol::{ErrorCode, HIDDEN_ACCOUNT, bounds, name_problem};
use runhost_service::{Body, HttpResult, Path, Query};

use super::access::RoomToken;
use super::missions::File;
use super::paging::Paging;
use super::{Api, Backend};
use crate::progress::no_recording;
use crate::store::Blob;

/// Read a board, the best first
#[utoipa::path(get, path = "/missions/{id}/boards/{name}", operation_id = "getBoard", params(("id" = String, Path), ("name" = String, Path), Paging),
    responses((status = 200, description = "A page of entries.", body = BoardPage)))]
pub(super) async fn board(
    State(api): Api,
    backend: Backend,
    Path((id, name)): Path<(String, String)>,
    Query(paging): Query<Paging>,
) -> HttpResult<Json<BoardPage>> {
    let after = paging.after().map_or(Ok(0), str::parse::<u32>);
    let after = after.map_err(|_| ErrorCode::BadRequest.because("`after` is no page's `next`"))?;
    let manifest = api.visible_mission(&id, backend.creator()).await?.0.manifest;
    let board = manifest.boards.get(&name).ok_or(ErrorCode::NotFound.because("the mission has no such board"))?;
    let mut entries = api.store.board(&manifest.info.id, &name, board, after.into(), paging.wanted()?).await?;
    entries
        .iter_mut()
        .filter(|_| backend.creator().is_some())
        .for_each(|it| HIDDEN_ACCOUNT.clone_into(&mut it.account));
    Ok(Json(BoardPage { next: paging.cut(&mut entries, |entry| entry.rank.to_string()), entries }))
}

/// Put a run's recording on show in a browser
#[utoipa::path(post, path = "/runs/{id}/watch", operation_id = "watchRun", params(("id" = String, Path)),
    responses((status = 201, description = "A game server shows it.", body = Watching)))]
pub(super) async fn watch(
    State(api): Api,
    backend: Backend,
    Path(id): Path<String>,
) -> HttpResult<(StatusCode, Json<Watching>)> {
    Ok((StatusCode::CREATED, Json(api.watch(&id, backend.asker(None).base.as_ref()).await?)))
}

/// A game server fetches a recording that it was asked to play
#[utoipa::path(get, path = "/recordings/{run}", operation_id = "fetchRecording", tag = "game servers", security(()), params(("run" = String, Path), RoomToken),
    responses((status = 200, description = "The journal.", body = File, content_type = "application/octet-stream")))]
pub(super) async fn recording(
    State(api): Api,
    Path(run): Path<String>,
    Query(token): Query<RoomToken>,
) -> HttpResult<Blob> {
    token.require(&api, "recording", &run)?;
    Ok(api.store.journal(&run).await?.ok_or_else(no_recording)?)
}

/// A level room reads or writes an account's save
#[utoipa::path(post, path = "/missions/{id}/saves", operation_id = "exchangeSave", tag = "game servers", security(()), params(("id" = String, Path), RoomToken),
    request_body = SaveRequest, responses((status = 200, description = "The save, after any write.", body = SaveAnswer)))]
pub(super) async fn exchange_save(
    State(api): Api,
    Path(mission): Path<String>,
    Query(token): Query<RoomToken>,
    request: Request,
) -> HttpResult<Json<SaveAnswer>> {
    token.require(&api, "saves", &mission)?;
    let Body(SaveRequest { account, write }) = Body::from_request(request, &()).await?;
    let is_too_large = write.as_ref().is_some_and(|write| write.value.to_string().len() > bounds::SAVE_BYTES);
    let too_large = || format!("the save is over the limit of {} bytes", bounds::SAVE_BYTES);
    if let Some(problem) = name_problem("`account`", &account).or_else(|| is_too_large.then(too_large)) {
        return Err(ErrorCode::BadRequest.because(problem).into());
    }
    if let Some(write) = write
        && api.store.write_save(&mission, &account, &write).await? == SaveFate::Refused
    {
        tracing::warn!(mission, "a level's save was refused, since it had changed");
    }
    Ok(Json(SaveAnswer { save: api.store.save(&mission, &account).await? }))
}
