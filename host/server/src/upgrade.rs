//! Takes a connection over from HTTP, as a WebSocket.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper::upgrade::OnUpgrade;
use runhost_protocol::ErrorCode;
use runhost_protocol::binary::Version;
use runhost_protocol::socket::{BINARY_SUBPROTOCOL, BINARY_SUBPROTOCOL_2, JSON_SUBPROTOCOL};
use runhost_service::{Connection, HttpError, Upgraded};

use crate::socket::Socket;
use crate::wire::Wire;

/// A request for a WebSocket.
pub struct Upgrade {
    on_upgrade: OnUpgrade,
    connection: Connection,
    accept_key: String,
    subprotocol: Option<&'static str>,
}

impl<S: Sync> FromRequestParts<S> for Upgrade {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, HttpError> {
        let headers = &parts.headers;
        let words = |name: HeaderName| {
            let values = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
            values.flat_map(|value| value.split(',')).map(str::trim)
        };
        let is_websocket = words(header::UPGRADE).any(|word| word.eq_ignore_ascii_case("websocket"));
        let key = headers.get(header::SEC_WEBSOCKET_KEY).filter(|_| is_websocket);
        let (key, on_upgrade) =
            key.zip(parts.extensions.remove()).ok_or(ErrorCode::BadRequest.because("this route is a WebSocket"))?;
        let known = |word: &str| {
            [BINARY_SUBPROTOCOL_2, BINARY_SUBPROTOCOL, JSON_SUBPROTOCOL].into_iter().find(|known| *known == word)
        };
        Ok(Self {
            on_upgrade,
            connection: parts
                .extensions
                .remove()
                .ok_or(ErrorCode::Internal.because("no listener took this request"))?,
            accept_key: tungstenite::handshake::derive_accept_key(key.as_bytes()),
            subprotocol: words(header::SEC_WEBSOCKET_PROTOCOL).find_map(known),
        })
    }
}

impl Upgrade {
    /// Answers the request, and gives the socket to `then` once the answer has gone out. One that `then` passes on
    /// keeps its place among the connections for good, so a refusal must be finished within it.
    pub fn accept<F: Future<Output = ()> + Send>(self, then: impl FnOnce(Socket) -> F + Send + 'static) -> Response {
        let Self { on_upgrade, connection, accept_key, subprotocol } = self;
        tokio::spawn(async move {
            let Some(Upgraded { tcp, tls, read_ahead }) = on_upgrade.await.ok().and_then(Upgraded::of) else { return };
            let binary = match subprotocol {
                Some(BINARY_SUBPROTOCOL) => Some(Version::V1),
                Some(BINARY_SUBPROTOCOL_2) => Some(Version::V2),
                _ => None,
            };
            let socket = Socket { binary, wire: Wire::new(tcp, tls), read_ahead, connection: connection.clone() };
            connection.unless_displaced(then(socket)).await;
            connection.prove();
        });
        let headers = [
            (header::CONNECTION, "upgrade"),
            (header::UPGRADE, "websocket"),
            (header::SEC_WEBSOCKET_ACCEPT, &accept_key),
        ];
        let chosen = subprotocol.map(|name| [(header::SEC_WEBSOCKET_PROTOCOL, name)]);
        (StatusCode::SWITCHING_PROTOCOLS, headers, chosen, ()).into_response()
    }
}
