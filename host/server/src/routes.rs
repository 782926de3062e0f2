//! The routes that the API and operators call.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::extract::{Request, State as Extract};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use runhost_hosting::{Machine, Order};
use runhost_protocol::bounds::CONFIRMATION_BYTES;
use runhost_protocol::moving::{NewHome, StandBy, TakeOver};
use runhost_protocol::rooms::{Confirmation, Health, OpenRoom, RoomList, RoomStatus, SeatAdded};
use runhost_protocol::statement::Statement;
use runhost_protocol::{ErrorBody, ErrorCode, SeatIndex, SeatSpec, name_problem};
use runhost_service::{Body, HttpResult, JsonBody, Path, prove, require_secret};
use serde::Deserialize;
use tokio::sync::oneshot;

use crate::mailbox::Mail;
use crate::registry::{Entry, no_such_room};
use crate::state::State;
use crate::takeover::Takeovers;
use crate::{opening, trials};

type Server = Extract<Arc<State>>;

pub(crate) fn router(server: Arc<State>) -> Router {
    Router::new()
        .route("/rooms", get(list))
        .route("/rooms/{id}", get(status).put(open).delete(close))
        .route("/rooms/{id}/seats", post(add_seats))
        .route("/rooms/{id}/seats/{seat}", delete(kick))
        .route("/rooms/{id}/end", post(end))
        .route("/rooms/{id}/removals", post(remove))
        .route("/rooms/{id}/statement", get(statement))
        .route("/rooms/{id}/confirmation", get(confirmation).post(confirm))
        .route("/rooms/{id}/moved", post(send_on))
        .route("/drain", post(drain).delete(undo_drain))
        .merge(trials::router())
        .merge(takeover_routes(server.clone()))
        .route_layer(from_fn_with_state(server.clone(), authorize))
        .route("/health", get(health))
        .route("/ready", get(ready))
        .with_state(server)
}

fn takeover_routes(server: Arc<State>) -> Router<Arc<State>> {
    type With = Extract<Arc<Takeovers>>;
    let stand_by = async |Extract(all): With, Path(id): Path<String>, Body(request): Body<StandBy>| -> HttpResult<_> {
        Ok(Json(all.stand_by(id, request).await?))
    };
    let take_over = async |Extract(all): With, Path(id): Path<String>, Body(order): Body<TakeOver>| -> HttpResult<_> {
        Ok(Json(all.take_over(&id, order).await?))
    };
    let freeze =
        async |Extract(all): With, Path(id): Path<String>| -> HttpResult<_> { Ok(Json(all.freeze(&id).await?)) };
    let thaw = async |Extract(all): With, Path(id): Path<String>| {
        all.thaw(&id);
        StatusCode::NO_CONTENT
    };
    Router::new()
        .route("/rooms/{id}/standby", post(stand_by))
        .route("/rooms/{id}/takeover", post(take_over))
        .route("/rooms/{id}/freeze", post(freeze).delete(thaw))
        .with_state(Arc::new(Takeovers::new(server)))
}

async fn send_on(Extract(server): Server, Path(id): Path<String>, Body(home): Body<NewHome>) -> HttpResult<StatusCode> {
    // The new room reads them as soon as its players come.
    if listed(&server, &id).is_ok_and(|room| room.status().run.is_none()) {
        give(&server, &id, Order::HandInSaves).await?;
        server.saves.settle().await;
    }
    server.send_on(&id, &home)?;
    Ok(StatusCode::NO_CONTENT)
}

async fn authorize(Extract(server): Server, request: Request, next: Next) -> HttpResult<Response> {
    require_secret(request.headers(), &server.config.secret, "room secret")?;
    prove(&request);
    Ok(next.run(request).await)
}

async fn health(Extract(server): Server) -> Json<Health> {
    Json(server.health())
}

async fn ready(Extract(server): Server) -> HttpResult<StatusCode> {
    server.check_ready()?;
    Ok(StatusCode::NO_CONTENT)
}

async fn drain(Extract(server): Server) -> StatusCode {
    server.start_draining();
    StatusCode::NO_CONTENT
}

async fn undo_drain(Extract(server): Server) -> HttpResult<Json<Health>> {
    server.stop_draining()?;
    Ok(Json(server.health()))
}

async fn list(Extract(server): Server) -> Json<RoomList> {
    Json(RoomList {
        rooms: server.registry.all().iter().filter(|room| room.is_listed()).map(|room| room.status()).collect(),
        instance: Some(server.instance.clone()),
    })
}

async fn status(Extract(server): Server, Path(id): Path<String>) -> HttpResult<Json<RoomStatus>> {
    Ok(Json(listed(&server, &id)?.status()))
}

fn listed(server: &State, id: &str) -> HttpResult<Arc<Entry>> {
    Ok(server.registry.get(id).filter(|room| room.is_listed()).ok_or_else(no_such_room)?)
}

async fn confirm(
    Extract(server): Server,
    Path(id): Path<String>,
    Body(Confirmation { confirmation }): Body<Confirmation>,
) -> HttpResult<StatusCode> {
    let room = listed(&server, &id)?;
    let fits = confirmation.len() <= CONFIRMATION_BYTES && confirmation.bytes().all(|byte| byte.is_ascii_graphic());
    if !fits || room.status().run.is_none() {
        let why =
            format!("a confirmation is for a run, and is at most {CONFIRMATION_BYTES} ASCII characters, with no space");
        return Err(ErrorCode::BadRequest.because(why).into());
    }
    let files = room.files.clone();
    let stored = server.machine.with_disk(move |disk| files.store_confirmation(disk, &confirmation)).await;
    stored.map_err(|error| ErrorCode::Unavailable.because(format!("this server can't write to its disk: {error}")))?;
    room.is_confirmed.store(true, Ordering::Relaxed);
    Ok(StatusCode::NO_CONTENT)
}

async fn confirmation(Extract(server): Server, Path(id): Path<String>) -> HttpResult<Json<Confirmation>> {
    let files = listed(&server, &id)?.files.clone();
    let confirmation = server.machine.with_disk(move |disk| files.read_confirmation(disk)).await;
    let confirmation = confirmation.ok_or(ErrorCode::Unavailable.because("the room has no confirmation to be read"))?;
    Ok(Json(Confirmation { confirmation }))
}

async fn open(
    Extract(server): Server,
    Path(id): Path<String>,
    Body(request): Body<OpenRoom>,
) -> HttpResult<(StatusCode, Json<RoomStatus>)> {
    let (status, is_new) = opening::open(server, id, request).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(status)))
}

async fn close(Extract(server): Server, Path(id): Path<String>) -> StatusCode {
    if let Some(room) = server.registry.get(&id) {
        server.registry.close(&room, server.config.clock.now(), "the platform closed this room");
    }
    StatusCode::NO_CONTENT
}

/// The body is one seat, or has `seats`.
async fn add_seats(
    Extract(server): Server,
    Path(id): Path<String>,
    body: JsonBody,
) -> HttpResult<(StatusCode, Json<Option<SeatAdded>>)> {
    #[derive(Deserialize)]
    struct Several {
        seats: Option<Vec<SeatSpec>>,
    }
    let specs = body.parse::<Several>()?.seats.map_or_else(|| body.parse().map(|spec| vec![spec]), Ok)?;
    let mut problems: Vec<_> = specs.iter().flat_map(SeatSpec::problems).take(10).collect();
    problems.extend(specs.is_empty().then(|| "`seats` is empty".to_owned()));
    if !problems.is_empty() {
        return Err(ErrorCode::BadRun.because(problems.join("; ")).into());
    }
    let first = give(&server, &id, Order::AddSeats(specs)).await?;
    Ok((StatusCode::CREATED, Json(first.map(|seat| SeatAdded { seat }))))
}

async fn kick(Extract(server): Server, Path((id, seat)): Path<(String, u32)>) -> HttpResult<Json<RoomStatus>> {
    moderate(&server, &id, Order::Kick(SeatIndex(seat))).await
}

async fn end(Extract(server): Server, Path(id): Path<String>) -> HttpResult<Json<RoomStatus>> {
    moderate(&server, &id, Order::End).await
}

#[derive(Deserialize)]
struct Removal {
    account: String,
}

async fn remove(
    Extract(server): Server,
    Path(id): Path<String>,
    Body(it): Body<Removal>,
) -> HttpResult<Json<RoomStatus>> {
    if let Some(problem) = name_problem("account", &it.account) {
        return Err(ErrorCode::BadRequest.because(problem).into());
    }
    moderate(&server, &id, Order::Remove(it.account)).await
}

async fn moderate(server: &State, id: &str, order: Order) -> HttpResult<Json<RoomStatus>> {
    let room = listed(server, id)?;
    give(server, id, order).await?;
    Ok(Json(room.status()))
}

async fn give(server: &State, id: &str, order: Order) -> HttpResult<Option<SeatIndex>> {
    let room = server.registry.get(id).ok_or_else(no_such_room)?;
    room.opened().await?;
    let (reply, answer) = oneshot::channel();
    room.mailbox.post(server.config.clock.now(), Mail::Order(order, reply));
    room.mailbox.ring();
    Ok(answer.await.map_err(|_| gone(server))??)
}

async fn statement(Extract(server): Server, Path(id): Path<String>) -> HttpResult<Json<Statement>> {
    let meter = listed(&server, &id)?.opened().await?.meter;
    let statement = meter.statement().clone();
    Ok(Json(statement))
}

/// A run outlives a server that stops.
fn gone(server: &State) -> ErrorBody {
    if *server.stopped.borrow() { ErrorCode::Unavailable.because("this server is stopping") } else { no_such_room() }
}
