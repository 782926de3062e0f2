//! The recordings that are on show, and their routes under `/replay`. Each is found by its token.

use std::sync::Arc;

use axum::extract::{FromRequest, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::routing::{get, post};
use axum::{Json, Router};
use parking_lot::Mutex;
use runhost_api::Api;
use runhost_protocol::lobby::LobbyReplay;
use runhost_protocol::progress::{Rerun, Watching};
use runhost_protocol::token::Secret;
use runhost_protocol::{ErrorBody, ErrorCode, Millis, bounds};
use runhost_room::Package;
use runhost_room::journal::{Journal, Replay};
use runhost_server::{GameServer, Upgrade, compute};
use runhost_service::{BaseUrl, Body, HttpResult, Path, Query, bearer, random_token, require_secret};
use serde::Deserialize;

use super::log::Log;
use super::projector::project;
use super::theatre::{Change, Theatre};

/// How long a recording that nobody watches stays on show, and how long if another needs its place.
const KEPT_UNWATCHED: Millis = Millis::from_secs(120);
const SAFE_UNWATCHED: Millis = Millis::from_secs(10);

#[derive(Clone, Default)]
pub struct Theatres(Arc<Mutex<Vec<Arc<Theatre>>>>);

#[derive(Clone, Copy, PartialEq)]
pub enum Viewer {
    /// Whoever has the journal's file. It stays on show, with the mission's log.
    Owner,
    /// It stays on show while it is watched, with the log.
    Operator,
    /// The same, without.
    Guest,
}

#[derive(Deserialize)]
struct FromLine {
    #[serde(default)]
    from: usize,
}

#[derive(Deserialize)]
struct WithToken {
    token: String,
}

impl Theatres {
    /// Gives its token. `base` is where browsers reach this process.
    pub async fn open(
        &self,
        package: Arc<Package>,
        journal: Arc<Journal>,
        base: &BaseUrl,
        viewer: Viewer,
    ) -> Result<String, ErrorBody> {
        let token = random_token();
        let join_url = base.under("/replay").join_url("replay", &token);
        let log = (viewer != Viewer::Guest).then(Arc::<Log>::default);
        let theatre = Arc::new(Theatre::new(package.clone(), journal.clone(), &token, join_url, log.clone()));
        self.make_room(theatre.clone())?;
        let halt = theatre.halt.clone();
        let replay = compute(true, move || Replay::new(package, journal, halt)).await;
        let replay = replay.and_then(|replay| replay.map_err(|why| ErrorCode::BadRun.because(why.to_string())));
        let replay = replay.inspect_err(|_| self.close(&theatre))?;
        if let Some(log) = log {
            let (package, journal) = (theatre.package.clone(), theatre.journal.clone());
            tokio::spawn(compute(true, move || log.gather(package, journal)));
        }
        let (theatres, shown) = (self.clone(), theatre.clone());
        let goes_on = move |theatre: &Theatre| viewer == Viewer::Owner || theatre.unwatched_for() < KEPT_UNWATCHED;
        tokio::spawn(async move {
            // It yields to the rooms that are being played.
            let _ = compute(true, move || project(&shown, replay, goes_on)).await;
            theatres.close(&theatre);
        });
        Ok(token)
    }

    fn make_room(&self, new: Arc<Theatre>) -> Result<(), ErrorBody> {
        let mut theatres = self.0.lock();
        if theatres.len() >= bounds::LOBBY_REPLAYS {
            let unwatched = theatres.iter().position(|theatre| theatre.unwatched_for() >= SAFE_UNWATCHED);
            let busy = ErrorCode::CityBusy.because("too many recordings are being watched; try again in a minute");
            theatres.remove(unwatched.ok_or(busy)?).close();
        }
        theatres.push(new);
        Ok(())
    }

    fn close(&self, theatre: &Arc<Theatre>) {
        self.0.lock().retain(|other| !Arc::ptr_eq(other, theatre));
    }

    fn find(&self, token: Option<&str>) -> Result<Arc<Theatre>, ErrorBody> {
        let found = self.0.lock().iter().find(|theatre| token.is_some_and(|token| theatre.admits(token))).cloned();
        found.ok_or(ErrorCode::Unauthorized.because("the token is wrong, or its replay has closed"))
    }

    pub fn router(&self) -> Router {
        type With = State<Theatres>;
        let read = async |State(theatres): With, headers: HeaderMap| -> HttpResult<_> {
            Ok(Json(theatres.find(bearer(&headers))?.status()))
        };
        let change = async |State(theatres): With, headers: HeaderMap, Body(change): Body<Change>| -> HttpResult<_> {
            Ok(Json(theatres.find(bearer(&headers))?.change(&change)))
        };
        let log = async |State(theatres): With, Query(query): Query<FromLine>, headers: HeaderMap| -> HttpResult<_> {
            let log = theatres.find(bearer(&headers))?.log.clone();
            Ok(Json(log.ok_or(ErrorCode::Forbidden.because("a guest is not shown the log"))?.lines_from(query.from)))
        };
        let scene = async |State(theatres): With, headers: HeaderMap| -> HttpResult<_> {
            Ok(Json(theatres.find(bearer(&headers))?.scene()))
        };
        let file = async |State(theatres): With, Path(name): Path<String>, headers: HeaderMap| -> HttpResult<_> {
            let theatre = theatres.find(bearer(&headers))?;
            let file = theatre.package.assets.get(&name).ok_or(ErrorCode::NotFound.because("there is no such file"))?;
            Ok(([(header::CONTENT_TYPE, file.media_type)], file.bytes.clone()))
        };
        let connect =
            async |State(theatres): With, Query(query): Query<WithToken>, upgrade: Upgrade| -> HttpResult<_> {
                let theatre = theatres.find(Some(&query.token))?;
                Ok(upgrade.accept(async move |socket| theatre.let_in(socket)))
            };
        Router::new()
            .route("/replay", get(read).put(change))
            .route("/replay/log", get(log))
            .route("/replay/rooms/replay/scene", get(scene))
            .route("/replay/rooms/replay/ws", get(connect))
            .route("/replay/files/{name}", get(file))
            .with_state(self.clone())
    }

    /// The route by which the API puts any run on show.
    pub fn for_the_api(&self, server: GameServer, secret: Secret) -> Router {
        let theatres = self.clone();
        let open = async move |request: Request| -> HttpResult<_> {
            require_secret(request.headers(), &secret, "room secret")?;
            runhost_service::prove(&request);
            let Body::<Rerun>(rerun) = Body::from_request(request, &()).await?;
            let base: BaseUrl =
                rerun.players_url.parse().map_err(|_| ErrorCode::BadRequest.because("`playersUrl` is no URL"))?;
            let (package, journal) = server.recording(&rerun).await?;
            let page = base.join("/watch#token=");
            let token = theatres.open_for_good(package, journal, base, Viewer::Operator).await?;
            Ok(Json(Watching { url: page + &token }))
        };
        Router::new().route("/replays", post(open))
    }

    /// A caller that leaves meanwhile must not leave a place taken.
    async fn open_for_good(
        self,
        package: Arc<Package>,
        journal: Arc<Journal>,
        base: BaseUrl,
        viewer: Viewer,
    ) -> Result<String, ErrorBody> {
        let opening = tokio::spawn(async move { self.open(package, journal, &base, viewer).await });
        opening.await.map_err(|_| ErrorCode::Internal.because("the replay failed to start"))?
    }

    /// The route by which a guest puts a run of the lobby on show. The server has its artifact, having played it.
    pub fn for_lobby(&self, api: Api, server: GameServer, public_url: Option<BaseUrl>) -> Router {
        let theatres = self.clone();
        let open = async move |Path(run): Path<String>, headers: HeaderMap| -> HttpResult<_> {
            let base = public_url.or_else(|| BaseUrl::from_host_header(&headers));
            let base = base.ok_or(ErrorCode::BadRequest.because("the request has no Host"))?;
            let file = api.guest_recording(&run).await?;
            let journal = compute(true, move || Journal::read(&file)).await?;
            let journal = journal.map_err(|error| ErrorCode::Internal.because(error.to_string()))?;
            let package = server.package(journal.header.opening.digest).await?;
            let token = theatres.open_for_good(package, Arc::new(journal), base, Viewer::Guest).await?;
            Ok((StatusCode::CREATED, Json(LobbyReplay { token })))
        };
        Router::new().route("/lobby/runs/{run}/replay", post(open))
    }
}
