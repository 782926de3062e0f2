//! Takes a connection over from HTTP, as a WebSocket.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use runhost_protocol::ErrorCode;
use runhost_protocol::binary::Version;
use runhost_protocol::socket::{BINARY_SUBPROTOCOL, BINARY_SUBPROTOCOL_2, JSON_SUBPROTOCOL};
use runhost_service::{Connection, HttpError};

use crate::socket::Socket;

/// A request for a WebSocket.
pub struct Upgrade {
    on_upgrade: OnUpgrade,
    connection: Option<Connection>,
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
            connection: parts.extensions.get().cloned(),
            accept_key: tungstenite::handshake::derive_accept_key(key.as_bytes()),
            subprotocol: words(header::SEC_WEBSOCKET_PROTOCOL).find_map(known),
        })
    }
}

impl Upgrade {
    /// Answers the request, and gives the socket to `then` once the answer has gone out.
    pub fn accept<F: Future<Output = ()> + Send>(self, then: impl FnOnce(Socket) -> F + Send + 'static) -> Response {
        let Self { on_upgrade, connection, accept_key, subprotocol } = self;
        tokio::spawn(async move {
            let upgraded = on_upgrade.await.ok();
            let Some(parts) = upgraded.and_then(|io| io.downcast::<TokioIo<tokio::net::TcpStream>>().ok()) else {
                return;
            };
            let Ok(tcp) = parts.io.into_inner().into_std().map(mio::net::TcpStream::from_std) else { return };
            let binary = match subprotocol {
                Some(BINARY_SUBPROTOCOL) => Some(Version::V1),
                Some(BINARY_SUBPROTOCOL_2) => Some(Version::V2),
                _ => None,
            };
            then(Socket { binary, tcp, read_ahead: parts.read_buf.to_vec(), connection }).await;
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
