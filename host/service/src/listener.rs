//! Accepts connections, bounded in number and in how long they may dawdle.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use runhost_protocol::bounds;
use tokio::net::{TcpSocket, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tower::ServiceExt;

/// For a request's head, and so also for an idle connection.
const HEAD_TIME: Duration = Duration::from_secs(10);
/// An HTTP connection is asked to finish after this, and cut after twice this. A WebSocket is neither.
const CONNECTION_TIME: Duration = Duration::from_secs(300);
const BACKLOG: u32 = 2048;

pub struct Listener {
    inner: tokio::net::TcpListener,
    address: SocketAddr,
}

/// On every request. A WebSocket keeps a copy, and so its place among the connections.
#[derive(Clone)]
pub struct Connection {
    pub peer: SocketAddr,
    _place: Arc<OwnedSemaphorePermit>,
}

impl Listener {
    pub fn bind(address: SocketAddr) -> anyhow::Result<Self> {
        let bind = || {
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(address)?;
            let inner = socket.listen(BACKLOG)?;
            Ok(Self { address: inner.local_addr()?, inner })
        };
        bind().map_err(|error: std::io::Error| match error.kind() {
            ErrorKind::AddrInUse => {
                anyhow!("port {} is in use on {}; choose another with --port", address.port(), address.ip())
            }
            _ => anyhow!("can't listen on {address}: {error}"),
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until it is dropped, which also ends its HTTP connections. They never take the files' descriptors.
    pub async fn serve(self, router: Router, most_connections: usize) {
        let descriptors = crate::files::allow_many_open();
        let allowed = descriptors - bounds::RESERVED_DESCRIPTORS.min(descriptors / 2);
        if allowed < most_connections as u64 {
            tracing::warn!(
                "the limit of {descriptors} open files allows {allowed} connections, not {most_connections}"
            );
        }
        let places = Arc::new(Semaphore::new(allowed.min(most_connections as u64) as usize));
        let mut connections = tokio::task::JoinSet::new();
        loop {
            while connections.try_join_next().is_some() {}
            match self.inner.accept().await {
                Ok((stream, peer)) => match places.clone().try_acquire_owned() {
                    Ok(place) => {
                        _ = connections.spawn(converse(
                            stream,
                            Connection { peer, _place: Arc::new(place) },
                            router.clone(),
                        ))
                    }
                    Err(_) => refuse(&stream),
                },
                Err(error) => {
                    tracing::warn!(%error, "can't accept a connection");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
    }
}

fn refuse(stream: &TcpStream) {
    const BODY: &str =
        r#"{"code":"UNAVAILABLE","message":"the server is at its limit of connections","retryable":true}"#;
    let head = "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\nconnection: close";
    let _ = stream.try_write(format!("{head}\r\ncontent-length: {}\r\n\r\n{BODY}", BODY.len()).as_bytes());
}

async fn converse(stream: TcpStream, connection: Connection, router: Router) {
    let _ = stream.set_nodelay(true);
    let service = hyper::service::service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(connection.clone());
        router.clone().oneshot(request)
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(64 * 1024);
    let mut talk = std::pin::pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
    if tokio::time::timeout(CONNECTION_TIME, talk.as_mut()).await.is_err() {
        talk.as_mut().graceful_shutdown();
        let _ = tokio::time::timeout(CONNECTION_TIME, talk).await;
    }
}
