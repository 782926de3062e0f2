//! One session, and the request that each of its streams starts with.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::stream::{FuturesUnordered, StreamExt};
use runhost_hosting::Encoding;
use runhost_protocol::ErrorCode;
use runhost_protocol::webtransport::Request;
use runhost_service::{BaseUrl, Connection, HttpError, with_json_errors};
use tokio::time::{sleep, timeout};
use tower::ServiceExt;
use url::{Position, Url};
use web_transport_quinn::{RecvStream, SendStream, Session, quinn};

use super::seat;
use crate::players::Arrival;
use crate::session::Records;
use crate::state::State;

/// For the handshake, and for a session whose token is bad to learn of that.
const STRANGER_TIME: Duration = Duration::from_secs(10);
/// For the map to be fetched and built.
const SEATLESS_TIME: Duration = Duration::from_secs(300);

pub(super) struct Door {
    pub state: Arc<State>,
    /// The players' HTTP routes.
    pub files: Router,
    pub has_tls: bool,
}

struct Visit<'a> {
    door: &'a Door,
    connection: &'a Connection,
    session: Session,
    url: Url,
    token: Option<String>,
    has_joined: AtomicBool,
    is_seated: AtomicBool,
}

/// However a session's task ends, its client hears at once.
impl Drop for Visit<'_> {
    fn drop(&mut self) {
        quinn::Connection::close(&self.session, 0u32.into(), b"");
    }
}

impl Door {
    pub async fn converse(&self, incoming: quinn::Incoming, connection: &Connection) -> Option<()> {
        let handshake = async {
            let request = web_transport_quinn::Request::accept(incoming.await.ok()?).await.ok()?;
            Some((request.url.clone(), request.ok().await.ok()?))
        };
        let (url, session) = timeout(STRANGER_TIME, handshake).await.ok()??;
        let token = url.query_pairs().find(|(name, _)| name == "token").map(|(_, token)| token.into_owned());
        let config = &self.state.config;
        let is_known = token.as_ref().is_some_and(|token| config.secret.verify(token, config.clock.unix_s()).is_ok());
        is_known.then(|| connection.show_token());
        let mut patience = std::pin::pin!(sleep(if is_known { SEATLESS_TIME } else { STRANGER_TIME }));
        let (has_joined, is_seated) = (false.into(), false.into());
        let visit = Visit { door: self, connection, session, url, token, has_joined, is_seated };
        let (mut answers, mut is_overdue) = (FuturesUnordered::new(), false);
        while !is_overdue || visit.is_seated.load(Ordering::Relaxed) {
            tokio::select! {
                streams = visit.session.accept_bi() => answers.push(visit.answer(streams.ok()?)),
                Some(was_the_seat) = answers.next() => if was_the_seat { break },
                () = &mut patience, if !is_overdue => is_overdue = true,
            }
        }
        Some(())
    }
}

impl Visit<'_> {
    /// True if it was the session's join, which is over.
    async fn answer(&self, (out, stream): (SendStream, RecvStream)) -> bool {
        let mut records = Records::new(stream, self.door.state.config.limits.message_bytes as usize);
        let request = records.next().await.ok().and_then(|text| serde_json::from_str(&text).ok());
        let response = match request {
            Some(Request::Get { path }) => self.get(&path).await,
            Some(Request::Join { loads, follows }) if !self.has_joined.swap(true, Ordering::Relaxed) => {
                let on_seated = || self.is_seated.store(true, Ordering::Relaxed);
                let Some(arrival) = self.arrival(loads, follows) else { return true };
                seat::play(&self.door.state, (&self.session, self.connection), arrival, (out, records), on_seated)
                    .await;
                return true;
            }
            _ => bad_request("a stream starts with a `get`, or with the session's one `join`"),
        };
        respond(out, response).await;
        false
    }

    fn arrival(&self, loads: bool, follows: bool) -> Option<Arrival> {
        let asked = || {
            let (scheme, port) = (if self.door.has_tls { "https" } else { "http" }, self.url.port_or_known_default()?);
            format!("{scheme}://{}:{port}", &self.url[Position::BeforeHost..Position::AfterHost])
                .parse::<BaseUrl>()
                .ok()
        };
        let base = self.door.state.config.public_url.clone().or_else(asked)?;
        let room = self.url.path_segments()?.nth_back(1)?.to_owned();
        Some(Arrival { base, room, token: self.token.clone(), loads, follows, encoding: Encoding::Datagrams })
    }

    async fn get(&self, path: &str) -> Response {
        let bearer = format!("Bearer {}", self.token.as_deref().unwrap_or_default());
        match axum::http::Request::get(path)
            .extension(self.connection.clone())
            .header(header::AUTHORIZATION, bearer)
            .body(Body::empty())
        {
            Ok(request) => with_json_errors(self.door.files.clone()).oneshot(request).await.into_response(),
            Err(_) => bad_request("the path or the token has a character that no URL has"),
        }
    }
}

fn bad_request(why: &str) -> Response {
    HttpError(ErrorCode::BadRequest.because(why)).into_response()
}

async fn respond(mut out: SendStream, response: Response) -> Option<()> {
    out.write_all(&response.status().as_u16().to_le_bytes()).await.ok()?;
    let mut body = response.into_body().into_data_stream();
    while let Some(piece) = body.next().await {
        out.write_chunk(piece.ok()?).await.ok()?;
    }
    out.finish().ok()
}
