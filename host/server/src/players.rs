//! The routes that players call, each with a join token.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State as Extract;
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use runhost_hosting::{Closing, Encoding, Join};
use runhost_protocol::scene::Scene;
use runhost_protocol::token::JoinClaims;
use runhost_protocol::{CloseCode, ErrorBody, ErrorCode, bounds};
use runhost_service::{BaseUrl, Connection, HttpResult, Path, Query, bearer};
use serde::Deserialize;
use tower_http::cors::{AllowHeaders, Any, CorsLayer};

use crate::network::Command;
use crate::registry::{Entry, Open, no_such_room};
use crate::state::State;
use crate::upgrade::Upgrade;

type Server = Extract<Arc<State>>;

#[derive(Deserialize)]
struct Asked {
    token: Option<String>,
    loads: Option<String>,
    follows: Option<String>,
}

pub(crate) fn router(server: Arc<State>) -> Router {
    // Any page may ask: a request is worth only its token, and no cookie is ever read.
    let cors =
        CorsLayer::new().allow_origin(Any).allow_methods([Method::GET]).allow_headers(AllowHeaders::mirror_request());
    Router::new()
        // The layer answers a preflight, but only sees one that has a route.
        .route("/rooms/{id}/scene", get(scene).options(()))
        .route("/files/{name}", get(asset).options(()))
        .layer(cors.max_age(Duration::from_secs(7200)))
        .route("/rooms/{id}/ws", get(connect))
        .with_state(server)
}

/// The token's claims, and its room once that is ready. A bad token never gets as far as the room.
async fn find_room(
    server: &State,
    connection: &Connection,
    token: Option<&str>,
    room: Option<&str>,
) -> Result<(JoinClaims, Arc<Entry>, Open), ErrorBody> {
    let token = token.ok_or_else(|| ErrorCode::Unauthorized.because("a join token is missing"))?;
    let claims = server.config.secret.verify(token, server.config.clock.unix_s());
    let claims = claims.map_err(|error| ErrorCode::Unauthorized.because(error.to_string()))?;
    connection.show_token();
    if room.is_some_and(|room| room != claims.room) {
        return Err(ErrorCode::Unauthorized.because("the token is for another room"));
    }
    let entry = server.registry.get(&claims.room).ok_or_else(no_such_room)?;
    entry.is_wanted.send_replace(true);
    let open = entry.opened().await.map_err(|_| no_such_room())?;
    Ok((claims, entry, open))
}

async fn connect(
    Extract(server): Server,
    Path(id): Path<String>,
    Query(asked): Query<Asked>,
    headers: HeaderMap,
    upgrade: Upgrade,
) -> HttpResult<Response> {
    let base = server.config.public_url.clone().or_else(|| BaseUrl::from_host_header(&headers));
    let base = base.ok_or(ErrorCode::BadRequest.because("the request has no usable Host header"))?;
    // Now, since connections that wait for a rebuild reach their room in any order.
    let link = server.next_link();
    // A browser can't read an HTTP status here, so a refusal completes the upgrade and then closes.
    Ok(upgrade.accept(async move |socket| {
        let [loads, follows] = [asked.loads, asked.follows].map(|flag| matches!(flag.as_deref(), Some("1" | "true")));
        let encoding = socket.binary.map_or(Encoding::Json, Encoding::Binary);
        let arrival = Arrival { base, room: id, token: asked.token, loads, follows, encoding };
        let checked = tokio::select! {
            checked = arrival.check(&server, &socket.connection) => checked,
            () = socket.abandoned() => return,
        };
        match checked {
            Ok((join, _, open)) => _ = open.network.send(Command::Join(open.key, link, join, socket)),
            Err(closing) => socket.split(&server.config.limits).1.close(closing).await,
        }
    }))
}

/// A player who asks for its seat, over either transport.
pub(crate) struct Arrival {
    /// Where it found this server.
    pub base: BaseUrl,
    pub room: String,
    pub token: Option<String>,
    pub loads: bool,
    pub follows: bool,
    pub encoding: Encoding,
}

impl Arrival {
    /// Waits until its room is ready.
    pub async fn check(
        self,
        server: &State,
        connection: &Connection,
    ) -> Result<(Box<Join>, Arc<Entry>, Open), Closing> {
        let Self { base, room, token, loads, follows, encoding } = self;
        let (claims, entry, open) =
            find_room(server, connection, token.as_deref(), Some(&room)).await.map_err(closing_for)?;
        let save = match open.saves_url.as_ref().filter(|_| claims.saves) {
            Some(url) => server.saves.read(url, &claims.sub).await.map_err(closing_for)?,
            None => None,
        };
        let exp = server.config.clock.unix_s() as f64 + bounds::RUN_LIFE.as_secs_f64();
        let webtransport = server.webtransport.lock().clone();
        let token = server.config.secret.sign(&JoinClaims { exp, webtransport, ..claims.clone() });
        let find_url = open.find_url.clone().map(|url| if url.starts_with('/') { base.join(&url) } else { url });
        let (rejoin_url, find_url) = (base.join_url(&room, &token), find_url.map(|url| format!("{url}?token={token}")));
        Ok((Box::new(Join { claims, save, rejoin_url, find_url, follows, loads, encoding }), entry, open))
    }
}

fn closing_for(ErrorBody { code, message, .. }: ErrorBody) -> Closing {
    let code = match code {
        ErrorCode::Unauthorized => CloseCode::BadToken,
        ErrorCode::Unavailable => CloseCode::TimedOut,
        _ => CloseCode::NoSuchRoom,
    };
    Closing::new(code, message)
}

async fn scene(
    Extract(server): Server,
    Path(id): Path<String>,
    Query(asked): Query<Asked>,
    Extension(connection): Extension<Connection>,
    headers: HeaderMap,
) -> HttpResult<Json<Scene>> {
    let (_, entry, open) =
        find_room(&server, &connection, bearer(&headers).or(asked.token.as_deref()), Some(&id)).await?;
    let map = entry.shown.lock().map.clone();
    Ok(Json(open.package.scene(&map, open.simulation)))
}

/// The path names no room, so that a browser fetches a map once however many runs it plays on it.
async fn asset(
    Extract(server): Server,
    Path(name): Path<String>,
    Query(asked): Query<Asked>,
    Extension(connection): Extension<Connection>,
    headers: HeaderMap,
) -> HttpResult<Response> {
    let (_, _, open) = find_room(&server, &connection, bearer(&headers).or(asked.token.as_deref()), None).await?;
    let file =
        open.package.assets.get(&name).ok_or(ErrorCode::NotFound.because("the token's room has no such file"))?;
    let tag = format!("\"{name}\"");
    let caching = [(header::CACHE_CONTROL, "private, max-age=31536000, immutable"), (header::ETAG, &tag)];
    if headers.get(header::IF_NONE_MATCH).is_some_and(|known| known == &tag) {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let kind = [(header::CONTENT_TYPE, file.media_type), (header::X_CONTENT_TYPE_OPTIONS, "nosniff")];
    Ok((caching, kind, file.bytes.clone()).into_response())
}
