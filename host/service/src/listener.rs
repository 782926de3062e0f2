//! Accepts connections, bounded in number and in how long they may dawdle.

use std::convert::Infallible;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use axum::Router;
use axum::body::Body;
use axum::http::{HeaderValue, Request, StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use runhost_protocol::token::JoinClaims;
use runhost_protocol::{ErrorBody, ErrorCode};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tower::ServiceExt;

use crate::addresses::is_private;
use crate::admission::{Admission, Connection};
use crate::http::{HttpError, HttpResult, bearer};
use crate::tls::{CurrentCertificate, TlsFiles};
use crate::urls::SCHEME_HEADER;

/// For a TLS handshake and for a request's head, and so also for an idle connection.
const HEAD_TIME: Duration = Duration::from_secs(10);
/// An HTTP connection is asked to finish after this, and cut after twice this. A WebSocket is neither.
const CONNECTION_TIME: Duration = Duration::from_secs(300);
const BACKLOG: u32 = 2048;
/// The first byte of a TLS connection, and of no HTTP request.
const TLS_HANDSHAKE: u8 = 0x16;

pub struct Listener {
    inner: tokio::net::TcpListener,
    address: SocketAddr,
    tls: Option<(TlsAcceptor, TlsFiles, Arc<CurrentCertificate>)>,
}

impl Listener {
    pub fn bind(address: SocketAddr) -> anyhow::Result<Self> {
        let bind = || {
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(address)?;
            let inner = socket.listen(BACKLOG)?;
            Ok(Self { address: inner.local_addr()?, inner, tls: None })
        };
        bind().map_err(|error: std::io::Error| match error.kind() {
            ErrorKind::AddrInUse => {
                anyhow!("port {} is in use on {}; choose another with --port", address.port(), address.ip())
            }
            _ => anyhow!("can't listen on {address}: {error}"),
        })
    }

    /// Private addresses may still speak plain HTTP: probes and the fleet's own calls go by names that no certificate has.
    pub fn use_tls(&mut self, files: TlsFiles) -> anyhow::Result<()> {
        let current = CurrentCertificate::new(files.read()?);
        self.tls = Some((Arc::new(current.server_config("http/1.1")?).into(), files, current));
        Ok(())
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until it is dropped, which also ends its HTTP connections.
    pub async fn serve(self, router: Router, admission: Arc<Admission>) {
        let mut tasks = tokio::task::JoinSet::new();
        let tls = self.tls.map(|(acceptor, files, current)| {
            tasks.spawn(files.keep_reloading(current));
            acceptor
        });
        loop {
            while tasks.try_join_next().is_some() {}
            match self.inner.accept().await {
                Ok((stream, peer)) => match admission.admit(peer).await {
                    Ok(connection) => {
                        let (router, admission, tls) = (router.clone(), admission.clone(), tls.clone());
                        let talk = Talk { connection: connection.clone(), router, admission, is_secure: false };
                        tasks.spawn(async move { _ = connection.unless_displaced(talk.begin(stream, tls)).await });
                    }
                    // A client of TLS would take the words for a broken handshake.
                    Err(_) if tls.is_some() => {}
                    Err(refusal) => refuse(stream, &refusal),
                },
                Err(error) => {
                    tracing::warn!(%error, "can't accept a connection");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
    }
}

fn refuse(stream: TcpStream, refusal: &ErrorBody) {
    let (status, body) = (HttpError(refusal.clone()).into_response().status(), serde_json::json!(refusal).to_string());
    let head = format!("HTTP/1.1 {status}\r\ncontent-type: application/json\r\nconnection: close");
    let answer = format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
    let _ = stream.into_std().and_then(|mut stream| std::io::Write::write(&mut stream, answer.as_bytes()));
}

#[derive(Clone)]
struct Talk {
    connection: Connection,
    router: Router,
    admission: Arc<Admission>,
    is_secure: bool,
}

impl Talk {
    async fn begin(mut self, stream: TcpStream, tls: Option<TlsAcceptor>) -> Option<()> {
        let _ = stream.set_nodelay(true);
        if let Some(tls) = tls {
            let (mut first, peer) = ([0], self.connection.peer.ip());
            timeout(HEAD_TIME, stream.peek(&mut first)).await.ok()?.ok()?;
            // As when the two halves of `serve` talk on a public address.
            let is_own = stream.local_addr().is_ok_and(|own| own.ip() == peer);
            if first == [TLS_HANDSHAKE] {
                self.is_secure = true;
                return self.converse(timeout(HEAD_TIME, tls.accept(stream)).await.ok()?.ok()?).await;
            } else if !is_private(peer) && !is_own && !self.admission.proxies.include(peer) {
                let refusal = HttpError(ErrorCode::BadRequest.because("this port takes https:// and wss:// only"));
                self.router = Router::new().fallback(async move || refusal);
            }
        }
        self.converse(stream).await
    }

    async fn converse(self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) -> Option<()> {
        let service = hyper::service::service_fn(move |request: Request<hyper::body::Incoming>| {
            let answer = self.clone().answer(request.map(Body::new));
            async { Ok::<_, Infallible>(answer.await.into_response()) }
        });
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(64 * 1024);
        let mut talk = std::pin::pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
        if timeout(CONNECTION_TIME, talk.as_mut()).await.is_err() {
            talk.as_mut().graceful_shutdown();
            timeout(CONNECTION_TIME, talk).await.ok()?.ok()?;
        }
        Some(())
    }

    async fn answer(self, mut request: Request<Body>) -> HttpResult<Response> {
        let Self { mut connection, router, admission, is_secure } = self;
        let (headers, peer) = (request.headers(), connection.peer.ip());
        let (client, is_proxied) = (admission.proxies.client(peer, headers), admission.proxies.include(peer));
        // A proxy's connections stand for many clients, but each WebSocket is one client's own.
        if is_proxied && headers.contains_key(header::UPGRADE) {
            admission.count_handshake(client)?;
        }
        // What a player holds can't be guessed, and it must not be shut out for a neighbour's wrong keys.
        let is_a_players = matches!(request.uri().path().split('/').nth(1), Some("lobby" | "replay"));
        let has_key = !is_a_players && bearer(headers).is_some_and(|token| JoinClaims::unverified(token).is_none());
        if has_key {
            admission.check_key_allowed(client)?;
        }
        let forwarded = headers.get("x-forwarded-proto").filter(|_| is_proxied);
        let is_secure = forwarded.map_or(is_secure, |scheme| scheme == "https" || scheme == "wss");
        request.headers_mut().insert(SCHEME_HEADER, HeaderValue::from_static(if is_secure { "https" } else { "http" }));
        connection.client = client;
        request.extensions_mut().insert(connection);
        let Ok(response) = router.oneshot(request).await;
        if has_key && response.status() == StatusCode::UNAUTHORIZED {
            admission.count_wrong_key(client)?;
        }
        Ok(response)
    }
}

/// What is left of a connection once HTTP has let go of it.
pub struct Upgraded {
    pub tcp: std::net::TcpStream,
    pub tls: Option<rustls::ServerConnection>,
    /// What came after the request, decrypted.
    pub read_ahead: Vec<u8>,
}

impl Upgraded {
    pub fn of(upgraded: hyper::upgrade::Upgraded) -> Option<Self> {
        let (tcp, tls, read_ahead) = match upgraded.downcast::<TokioIo<TcpStream>>() {
            Ok(parts) => (parts.io.into_inner(), None, parts.read_buf),
            Err(upgraded) => {
                let parts = upgraded.downcast::<TokioIo<tokio_rustls::server::TlsStream<TcpStream>>>().ok()?;
                let (tcp, tls) = parts.io.into_inner().into_inner();
                (tcp, Some(tls), parts.read_buf)
            }
        };
        Some(Self { tcp: tcp.into_std().ok()?, tls, read_ahead: read_ahead.to_vec() })
    }
}
