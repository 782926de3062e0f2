//! What the dev page and its game call. All of it takes the token in the page's URL.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::routing::{get, post, put};
use axum::{Json, Router};
use parking_lot::Mutex;
use runhost_protocol::token::Secret;
use runhost_protocol::{CloseCode, ErrorBody, ErrorCode};
use runhost_server::{Closing, Upgrade};
use runhost_service::{Body, HttpResult, Path, Query, require_secret};
use serde::Deserialize;
use serde_json::json;
use tokio::task::block_in_place;

use super::bench::Bench;
use super::playtest::Playtest;
use super::settings::Settings;
use crate::peer::Peer;

const STEPS: std::ops::RangeInclusive<u32> = 1..=600;

#[derive(Clone)]
struct Shared(Arc<Mutex<Bench>>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Restart {
    #[serde(default)]
    from_checkpoint: bool,
}

#[derive(Deserialize)]
struct Pause {
    paused: bool,
}

#[derive(Deserialize)]
struct Step {
    ticks: u32,
}

#[derive(Deserialize)]
struct Teleport {
    marker: String,
    #[serde(default)]
    index: usize,
}

#[derive(Deserialize)]
struct Joining {
    token: String,
    loads: Option<String>,
}

impl Shared {
    /// The lock may be held for as long as a room takes to open.
    fn bench<T>(&self, work: impl FnOnce(&mut Bench) -> Result<T, ErrorBody>) -> HttpResult<T> {
        Ok(block_in_place(|| work(&mut self.0.lock()))?)
    }

    fn playtest<T>(&self, work: impl FnOnce(&mut Playtest) -> Result<T, ErrorBody>) -> HttpResult<T> {
        self.bench(|bench| work(bench.playtest.as_mut().ok_or(ErrorCode::NotLive.because("no run has started"))?))
    }
}

type With = State<Shared>;

fn done((): ()) -> StatusCode {
    StatusCode::NO_CONTENT
}

pub fn router(bench: Arc<Mutex<Bench>>, token: Secret) -> Router {
    let of_socket = token.clone();
    let with_token = async |State(token): State<Secret>, request: Request, next: Next| -> HttpResult<_> {
        require_secret(request.headers(), &token, "token in the page's URL")?;
        Ok(next.run(request).await)
    };
    let connect =
        async move |State(shared): With, Path(id): Path<String>, Query(asked): Query<Joining>, upgrade: Upgrade| {
            let is_admitted = of_socket.matches(&asked.token);
            upgrade.accept(async move |socket| {
                let (peer, loads) = (Peer::new(socket), matches!(asked.loads.as_deref(), Some("1" | "true")));
                block_in_place(|| match shared.0.lock().playtest.as_mut().filter(|playtest| playtest.id == id) {
                    _ if !is_admitted => peer.close(Closing::new(CloseCode::BadToken, "the token is not the page's")),
                    Some(playtest) => playtest.admit(peer, loads),
                    None => peer.close(Closing::new(CloseCode::NoSuchRoom, "the run was restarted")),
                });
            })
        };
    controls()
        .merge(sights())
        .route_layer(from_fn_with_state(token, with_token))
        .route("/rooms/{id}/ws", get(connect))
        .with_state(Shared(bench))
}

fn controls() -> Router<Shared> {
    let settings = async |State(shared): With, Body(settings): Body<Settings>| {
        shared.bench(|bench| bench.change_settings(settings)).map(done)
    };
    let restart = async |State(shared): With, Body(asked): Body<Restart>| {
        shared.bench(|bench| bench.restart(asked.from_checkpoint)).map(done)
    };
    let pause = async |State(shared): With, Body(asked): Body<Pause>| {
        shared.playtest(|playtest| {
            playtest.set_paused(asked.paused);
            Ok(done(()))
        })
    };
    let step = async |State(shared): With, Body(Step { ticks }): Body<Step>| {
        let too_many = ErrorCode::BadRun.because(format!("a step is {} to {} ticks", STEPS.start(), STEPS.end()));
        shared.playtest(|playtest| STEPS.contains(&ticks).then(|| playtest.step(ticks)).ok_or(too_many)).map(done)
    };
    let teleport = async |State(shared): With, Body(asked): Body<Teleport>| {
        shared.playtest(|playtest| playtest.teleport(&asked.marker, asked.index)).map(done)
    };
    Router::new()
        .route("/dev/settings", put(settings))
        .route("/dev/restart", post(restart))
        .route("/dev/pause", post(pause))
        .route("/dev/step", post(step))
        .route("/dev/teleport", post(teleport))
}

fn sights() -> Router<Shared> {
    let status = async |State(shared): With| shared.bench(|bench| Ok(Json(bench.status())));
    let survey = async |State(shared): With| shared.playtest(|playtest| Ok(Json(playtest.survey())));
    let mesh = async |State(shared): With| {
        shared.playtest(|Playtest { room, .. }| Ok(Json(json!({"map": room.map(), "polygons": room.walkable()}))))
    };
    // A page may ask for an old room's just as it is restarted, and then goes on to the new room by itself.
    let scene = async |State(shared): With| shared.playtest(|playtest| Ok(Json(playtest.room.scene())));
    let file = async |State(shared): With, Path(name): Path<String>| {
        shared.playtest(|playtest| {
            let file = playtest.room.package().assets.get(&name);
            let file = file.ok_or(ErrorCode::NotFound.because("there is no such file"))?;
            Ok(([(header::CONTENT_TYPE, file.media_type)], file.bytes.clone()))
        })
    };
    Router::new()
        .route("/dev/status", get(status))
        .route("/dev/survey", get(survey))
        .route("/dev/mesh", get(mesh))
        .route("/rooms/{id}/scene", get(scene))
        .route("/files/{name}", get(file))
}
