//! Work on an artifact that no room has asked for yet: compiling it, and letting bots try it.

use std::sync::Arc;

use axum::extract::State as Extract;
use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use runhost_hosting::play_trial;
use runhost_protocol::rooms::OpenRoom;
use runhost_protocol::statement::Trial;
use runhost_protocol::{ErrorBody, ErrorCode};
use runhost_room::Package;
use runhost_service::{Body, HttpResult};
use tokio::sync::Semaphore;

use crate::state::State;
use crate::threads;

pub(crate) fn router() -> Router<Arc<State>> {
    let turn = Arc::new(Semaphore::new(1));
    let try_out = async move |Extract(server): Extract<Arc<State>>, Body(request): Body<OpenRoom>| -> HttpResult<_> {
        let turn =
            turn.try_acquire_owned().map_err(|_| ErrorCode::Full.because("this server has a trial under way"))?;
        let (package, limits) = (package(&server, &request).await?, server.config.limits);
        let trial: Trial = threads::compute(true, move || {
            let _turn = turn;
            play_trial(&package, limits, threads::cpu_time)
        })
        .await?;
        Ok(Json(trial))
    };
    Router::new().route("/artifacts", post(prepare)).route("/trials", post(try_out))
}

async fn prepare(Extract(server): Extract<Arc<State>>, Body(request): Body<OpenRoom>) -> HttpResult<StatusCode> {
    package(&server, &request).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn package(server: &State, request: &OpenRoom) -> Result<Arc<Package>, ErrorBody> {
    server.check_ready()?;
    server.artifacts.get(server.artifacts.identify(request)?, request.artifact_url.as_deref()).await
}
