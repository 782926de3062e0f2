//! The routes that the API and operators call.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use runhost_protocol::ErrorCode;
use runhost_protocol::rooms::{Health, OpenRoom, RoomList, RoomStatus, SeatAdded, SeatSpec};
use runhost_service::{Body, HttpResult, Path, require_secret};
use tokio::sync::oneshot;

use crate::hosted::Order;
use crate::registry::no_such_room;
use crate::{Shared, opening};

type Server = State<Arc<Shared>>;

pub(crate) fn router(server: Arc<Shared>) -> Router {
    Router::new()
        .route("/rooms", get(list))
        .route("/rooms/{id}", get(status).put(open).delete(close))
        .route("/rooms/{id}/seats", post(add_seat))
        .route("/drain", post(drain))
        .route_layer(from_fn_with_state(server.clone(), authorize))
        .route("/health", get(health))
        .route("/ready", get(ready))
        .with_state(server)
}

async fn authorize(State(server): Server, request: Request, next: Next) -> HttpResult<Response> {
    require_secret(request.headers(), &server.config.secret, "room secret")?;
    Ok(next.run(request).await)
}

async fn health(State(server): Server) -> Json<Health> {
    Json(server.health())
}

/// Whether a new room would be taken, space allowing.
async fn ready(State(server): Server) -> HttpResult<StatusCode> {
    let lateness = server.workers.least_lateness();
    if server.health().draining {
        Err(ErrorCode::Draining.because("this server is draining").into())
    } else if lateness > server.config.too_slow {
        Err(ErrorCode::TooSlow.because(format!("this server's ticks are running {} ms late", lateness.0)).into())
    } else {
        Ok(StatusCode::NO_CONTENT)
    }
}

async fn drain(State(server): Server) -> StatusCode {
    server.start_draining();
    StatusCode::NO_CONTENT
}

async fn list(State(server): Server) -> Json<RoomList> {
    Json(RoomList {
        rooms: server.registry.all().iter().filter(|room| room.is_listed()).map(|room| room.status()).collect(),
    })
}

async fn status(State(server): Server, Path(id): Path<String>) -> HttpResult<Json<RoomStatus>> {
    Ok(Json(server.registry.get(&id).filter(|room| room.is_listed()).ok_or_else(no_such_room)?.status()))
}

async fn open(
    State(server): Server,
    Path(id): Path<String>,
    Body(request): Body<OpenRoom>,
) -> HttpResult<(StatusCode, Json<RoomStatus>)> {
    let (status, is_new) = opening::open(server, id, request).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(status)))
}

async fn close(State(server): Server, Path(id): Path<String>) -> StatusCode {
    if let Some(room) = server.registry.get(&id) {
        room.close("the platform closed this room");
        server.registry.remove(&room, no_such_room());
    }
    StatusCode::NO_CONTENT
}

async fn add_seat(
    State(server): Server,
    Path(id): Path<String>,
    Body(spec): Body<SeatSpec>,
) -> HttpResult<(StatusCode, Json<SeatAdded>)> {
    let problems = spec.problems();
    if !problems.is_empty() {
        return Err(ErrorCode::BadRun.because(problems.join("; ")).into());
    }
    let room = server.registry.get(&id).ok_or_else(no_such_room)?.opened().await?;
    let (reply, answer) = oneshot::channel();
    room.mailbox.send(Order::AddSeat(spec, reply));
    Ok((StatusCode::CREATED, Json(SeatAdded { seat: answer.await.map_err(|_| no_such_room())?? })))
}
