//! Quick play: a queue for each mission, whose tickets are lone guests.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use runhost_protocol::lobby::{LobbyTicket, NewLobbyTicket};
use runhost_protocol::queues::{MadeTicket, TicketSeat};
use runhost_protocol::{ErrorCode, bounds};
use runhost_service::{BaseUrl, Body, HttpResult, Path, Query, random_token};
use serde::Deserialize;

use super::InLobby;
use super::party::guest_name;
use crate::Shared;
use crate::queues::LOBBY_PREFIX;

pub(super) async fn create(
    State(lobby): InLobby,
    Body(new): Body<NewLobbyTicket>,
) -> HttpResult<(StatusCode, Json<MadeTicket>)> {
    let api = &lobby.api;
    let name = new.name.map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).unwrap_or_else(guest_name);
    if name.len() > bounds::KEY_BYTES {
        return Err(ErrorCode::BadRun
            .because(format!("`name` is over the limit of {} bytes", bounds::KEY_BYTES))
            .into());
    }
    let mission = api.admit(&new.mission, None, false, &Default::default()).await?.0.manifest.info.id.clone();
    let queue = serde_json::json!({"mission": mission, "botsAfterS": 10, "expireAfterS": 60});
    let queue = serde_json::from_value(queue).expect("it has every field that a queue needs");
    api.rules_of(&queue).await?;
    api.check_guest_runs().await?;
    let queue_name = format!("{LOBBY_PREFIX}{mission}");
    api.store.put_queue(&queue_name, &queue).await?;
    // The lobby's results show accounts, and two guests may have one name.
    let seat = TicketSeat { account: format!("{name} #{}", &random_token()[..4]), name: Some(name), data: None };
    Ok((StatusCode::CREATED, Json(MadeTicket { id: api.add_ticket(&queue_name, &[seat]).await? })))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Waiting {
    #[serde(default)]
    wait_s: u64,
}

/// A backend's tickets are none of the lobby's business.
async fn require_a_guests(api: &Shared, id: &str) -> HttpResult<()> {
    let ticket = api.store.ticket(id).await?.filter(|ticket| ticket.queue.starts_with(LOBBY_PREFIX));
    Ok(ticket.map(drop).ok_or(ErrorCode::NotFound.because("there is no such ticket"))?)
}

pub(super) async fn look(
    State(lobby): InLobby,
    Path(id): Path<String>,
    Query(waiting): Query<Waiting>,
    headers: HeaderMap,
) -> HttpResult<Json<LobbyTicket>> {
    require_a_guests(&lobby.api, &id).await?;
    let ticket = lobby.api.ticket_record(&id, waiting.wait_s, BaseUrl::from_host_header(&headers).as_ref()).await?;
    let join_url = ticket.seats.into_iter().find_map(|seat| seat.join_url);
    Ok(Json(LobbyTicket { status: ticket.status, run: ticket.run, join_url }))
}

pub(super) async fn cancel(State(lobby): InLobby, Path(id): Path<String>) -> HttpResult<StatusCode> {
    require_a_guests(&lobby.api, &id).await?;
    lobby.api.cancel_ticket(&id).await.map(|()| StatusCode::NO_CONTENT)
}
