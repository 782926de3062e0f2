use axum::extract::State;
use axum::http::StatusCode;
use runhost_protocol::SeatIndex;
use runhost_service::{HttpResult, Path};

use super::{Api, Backend};

/// Remove a seat's player for good
///
/// The run goes on, and the seat has `kicked` in its result.
#[utoipa::path(delete, path = "/runs/{id}/seats/{seat}", operation_id = "kickSeat", params(("id" = String, Path), ("seat" = u32, Path)),
    responses((status = 204, description = "Kicked, now or before.")))]
pub(super) async fn kick(State(api): Api, _: Backend, Path((id, seat)): Path<(String, u32)>) -> HttpResult<StatusCode> {
    api.kick(&id, SeatIndex(seat)).await.map(|()| StatusCode::NO_CONTENT)
}

/// End a run early, with a result and a recording
#[utoipa::path(post, path = "/runs/{id}/end", operation_id = "endRun", params(("id" = String, Path)),
    responses((status = 204, description = "It is `abandoned`, unless it had ended already.")))]
pub(super) async fn end(State(api): Api, _: Backend, Path(id): Path<String>) -> HttpResult<StatusCode> {
    api.end_run(&id).await.map(|()| StatusCode::NO_CONTENT)
}

/// Remove a player from a level room, and keep it out of that room
#[utoipa::path(delete, path = "/rooms/{room}/players/{account}", operation_id = "removePlayer", params(("room" = String, Path), ("account" = String, Path)),
    responses((status = 204, description = "Removed, now or before.")))]
pub(super) async fn remove_player(
    State(api): Api,
    _: Backend,
    Path((room, account)): Path<(String, String)>,
) -> HttpResult<StatusCode> {
    api.remove_player(&room, &account).await.map(|()| StatusCode::NO_CONTENT)
}
