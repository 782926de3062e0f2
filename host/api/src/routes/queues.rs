use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use runhost_protocol::queues::{AccountRecord, MadeTicket, NewTicket, Queue, QueuePage, TicketRecord};
use runhost_service::{Body, HttpResult, Path, Query};
use serde::Deserialize;
use utoipa::IntoParams;

use super::access::{Audited, audited};
use super::paging::Paging;
use super::{Api, Backend};
use crate::queues::no_such_queue;

/// Make or change a queue
///
/// Its tickets and ratings stay.
#[utoipa::path(put, path = "/queues/{name}", operation_id = "putQueue", params(("name" = String, Path)), request_body = Queue,
    responses((status = 200, description = "The queue, with its defaults.", body = Queue)))]
pub(super) async fn put(
    State(api): Api,
    _: Backend,
    Path(name): Path<String>,
    Body(queue): Body<Queue>,
) -> HttpResult<Audited<Json<Queue>>> {
    api.put_queue(&name, &queue).await?;
    Ok(audited(queue.mission.clone(), Json(queue)))
}

/// Delete a queue
///
/// Its tickets expire, and its ratings stay.
#[utoipa::path(delete, path = "/queues/{name}", operation_id = "deleteQueue", params(("name" = String, Path)), responses((status = 204, description = "Deleted.")))]
pub(super) async fn delete(State(api): Api, _: Backend, Path(name): Path<String>) -> HttpResult<StatusCode> {
    Ok(api.store.delete_queue(&name).await?.then_some(StatusCode::NO_CONTENT).ok_or_else(no_such_queue)?)
}

/// List the queues
#[utoipa::path(get, path = "/queues", operation_id = "listQueues", params(Paging), responses((status = 200, description = "A page of queues.", body = QueuePage)))]
pub(super) async fn list(State(api): Api, _: Backend, Query(paging): Query<Paging>) -> HttpResult<Json<QueuePage>> {
    let mut queues = api.store.queues(paging.after(), paging.wanted()?).await?;
    Ok(Json(QueuePage { next: paging.cut(&mut queues, |queue| queue.name.clone()), queues }))
}

/// Put a party in a queue
#[utoipa::path(post, path = "/queues/{name}/tickets", operation_id = "createTicket", params(("name" = String, Path)), request_body = NewTicket,
    responses((status = 201, description = "It is waiting.", body = MadeTicket)))]
pub(super) async fn add_ticket(
    State(api): Api,
    _: Backend,
    Path(name): Path<String>,
    Body(ticket): Body<NewTicket>,
) -> HttpResult<(StatusCode, Audited<Json<MadeTicket>>)> {
    let id = api.add_ticket(&name, &ticket.seats).await?;
    Ok((StatusCode::CREATED, audited(id.clone(), Json(MadeTicket { id }))))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub(super) struct Waiting {
    /// Holds the answer for up to this long, while the ticket is waiting.
    #[param(maximum = 60)]
    wait_s: Option<u64>,
}

/// Read a ticket, and its join URLs once it is matched
#[utoipa::path(get, path = "/tickets/{id}", operation_id = "getTicket", params(("id" = String, Path), Waiting),
    responses((status = 200, description = "The ticket.", body = TicketRecord)))]
pub(super) async fn ticket(
    State(api): Api,
    backend: Backend,
    Path(id): Path<String>,
    Query(waiting): Query<Waiting>,
) -> HttpResult<Json<TicketRecord>> {
    api.ticket_record(&id, waiting.wait_s.unwrap_or(0), backend.asker(None).base.as_ref()).await.map(Json)
}

/// Cancel a ticket
#[utoipa::path(delete, path = "/tickets/{id}", operation_id = "cancelTicket", params(("id" = String, Path)),
    responses((status = 204, description = "It will never be matched.")))]
pub(super) async fn cancel(State(api): Api, _: Backend, Path(id): Path<String>) -> HttpResult<StatusCode> {
    api.cancel_ticket(&id).await.map(|()| StatusCode::NO_CONTENT)
}

/// Read an account's ratings and saves
#[utoipa::path(get, path = "/accounts/{account}", operation_id = "getAccount", params(("account" = String, Path)),
    responses((status = 200, description = "Empty for one that has neither.", body = AccountRecord)))]
pub(super) async fn account(
    State(api): Api,
    _: Backend,
    Path(account): Path<String>,
) -> HttpResult<Json<AccountRecord>> {
    Ok(Json(AccountRecord { ratings: api.store.ratings(&account).await?, saves: api.store.saves_of(&account).await? }))
}
