//! Work on an artifact that no room has asked for yet: compiling it, letting bots try it, and replaying a recording.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State as Extract;
use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use runhost_hosting::play_trial;
use runhost_protocol::progress::{Replayed, Rerun};
use runhost_protocol::rooms::OpenRoom;
use runhost_protocol::statement::Trial;
use runhost_protocol::{ErrorBody, ErrorCode};
use runhost_room::journal::{Divergence, Journal, Replay};
use runhost_room::{Halt, Package};
use runhost_service::{Body, HttpResult, request_failure};
use tokio::sync::Semaphore;

use crate::state::State;
use crate::threads;

const FETCH_TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) fn router() -> Router<Arc<State>> {
    let [turn, replays] = [(); 2].map(|()| Arc::new(Semaphore::new(1)));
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
    let verify = async move |Extract(server): Extract<Arc<State>>, Body(rerun): Body<Rerun>| -> HttpResult<_> {
        let turn =
            replays.try_acquire_owned().map_err(|_| ErrorCode::Full.because("this server has a replay under way"))?;
        server.check_ready()?;
        let (package, journal) = recording(&server, &rerun).await?;
        let played = threads::compute(true, move || {
            let (_turn, end) = (turn, journal.end());
            let mut replay = Replay::new(package, journal, Halt::default())?;
            replay.fast_forward(end).map(|()| replay.room.rules().result().cloned())
        });
        match played.await? {
            Err(why @ (Divergence::HostIsShort | Divergence::OtherSimulation(_))) => {
                Err(ErrorCode::Unavailable.because(why.to_string()).into())
            }
            played => Ok(Json(Replayed { result: played.ok().flatten() })),
        }
    };
    Router::new()
        .route("/verifications", post(verify))
        .route("/artifacts", post(prepare))
        .route("/trials", post(try_out))
}

async fn prepare(Extract(server): Extract<Arc<State>>, Body(request): Body<OpenRoom>) -> HttpResult<StatusCode> {
    package(&server, &request).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn package(server: &State, request: &OpenRoom) -> Result<Arc<Package>, ErrorBody> {
    server.check_ready()?;
    server.artifacts.get(server.artifacts.identify(request)?, request.artifact_url.as_deref()).await
}

pub(crate) async fn recording(server: &State, rerun: &Rerun) -> Result<(Arc<Package>, Arc<Journal>), ErrorBody> {
    let package = server.artifacts.get(rerun.artifact_digest, rerun.artifact_url.as_deref()).await?;
    let request = server.machine.client.get(&rerun.journal_url).timeout(FETCH_TIMEOUT);
    let file = async { request.send().await?.error_for_status()?.bytes().await }.await;
    let failed =
        |error| ErrorCode::FetchFailed.because(format!("the recording can't be fetched: {}", request_failure(error)));
    let file = file.map_err(failed)?;
    let journal = threads::compute(true, move || Journal::read(&file)).await?;
    Ok((package, Arc::new(journal.map_err(|error| ErrorCode::BadRun.because(error.to_string()))?)))
}
