//! A player's WebSocket: taken over from HTTP, never blocking, and closed so that its code arrives.

use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use mio::{Interest, Registry, Token};
use runhost_protocol::socket::{BINARY_SUBPROTOCOL, JSON_SUBPROTOCOL};
use runhost_protocol::{CloseCode, ErrorCode, Limits, Millis};
use runhost_service::{Connection, HttpError};
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

/// What a client may leave unread before it is dropped. States don't add to it: they are skipped instead.
const MOST_UNSENT_BYTES: usize = 2 * 1024 * 1024;
/// tungstenite's default of 128 KiB costs memory, and time to zero.
const READ_BUFFER_BYTES: usize = 1024;
const LINGER: Millis = Millis::from_secs(5);
/// A close frame has room for 123 bytes of reason.
const REASON_BYTES: usize = 120;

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
            headers
                .get_all(name)
                .into_iter()
                .filter_map(|value| value.to_str().ok())
                .flat_map(|value| value.split(','))
                .map(str::trim)
        };
        let is_websocket = words(header::UPGRADE).any(|word| word.eq_ignore_ascii_case("websocket"));
        let key = headers.get(header::SEC_WEBSOCKET_KEY).filter(|_| is_websocket);
        let (key, on_upgrade) =
            key.zip(parts.extensions.remove()).ok_or(ErrorCode::BadRequest.because("this route is a WebSocket"))?;
        let known = |word: &str| [BINARY_SUBPROTOCOL, JSON_SUBPROTOCOL].into_iter().find(|known| *known == word);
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
    pub fn accept<F: Future<Output = ()> + Send>(
        self,
        limits: &Limits,
        then: impl FnOnce(Socket) -> F + Send + 'static,
    ) -> Response {
        let Self { on_upgrade, connection, accept_key, subprotocol } = self;
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_write_buffer_size(MOST_UNSENT_BYTES)
            .max_message_size(Some(limits.message_bytes as usize))
            .max_frame_size(Some(limits.message_bytes as usize));
        // Enough for one that is sent a byte to a frame.
        let most_for_a_message = (limits.message_bytes as usize).saturating_mul(8).saturating_add(READ_BUFFER_BYTES);
        tokio::spawn(async move {
            let Some(parts) = on_upgrade.await.ok().and_then(|io| io.downcast::<TokioIo<tokio::net::TcpStream>>().ok())
            else {
                return;
            };
            let Ok(tcp) = parts.io.into_inner().into_std() else { return };
            let tcp = mio::net::TcpStream::from_std(tcp);
            let stream =
                Stream { tcp, readable: true, hung_up: false, always_read: true, since_message: 0, most_for_a_message };
            let inner = WebSocket::from_partially_read(stream, parts.read_buf.to_vec(), Role::Server, Some(config));
            then(Socket {
                inner,
                is_binary: subprotocol == Some(BINARY_SUBPROTOCOL),
                unsent: false,
                _connection: connection,
            })
            .await;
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

pub struct Socket {
    inner: WebSocket<Stream>,
    pub is_binary: bool,
    unsent: bool,
    _connection: Option<Connection>,
}

/// Why a socket is of no more use.
pub enum Ending {
    /// The other end closed it, or the link failed.
    Lost,
    Refused(CloseCode, String),
}

impl Socket {
    /// From now on it is read only after [`Self::wake`].
    pub(crate) fn watch(&mut self, registry: &Registry, token: Token) -> io::Result<()> {
        // What came while nobody watched must be read before its silence is judged.
        let stream = self.inner.get_mut();
        (stream.always_read, stream.readable) = (false, true);
        registry.register(&mut self.inner.get_mut().tcp, token, Interest::READABLE)
    }

    pub(crate) fn unwatch(&mut self, registry: &Registry) {
        let _ = registry.deregister(&mut self.inner.get_mut().tcp);
    }

    pub(crate) fn wake(&mut self, hung_up: bool) {
        let stream = self.inner.get_mut();
        (stream.readable, stream.hung_up) = (true, stream.hung_up || hung_up);
    }

    pub(crate) fn is_readable(&self) -> bool {
        self.inner.get_ref().readable
    }

    /// The next message, if one has come.
    pub fn read(&mut self) -> Result<Option<Message>, Ending> {
        match self.inner.read() {
            Ok(Message::Close(_)) => {
                let _ = self.inner.flush();
                Err(Ending::Lost)
            }
            Ok(message) => {
                self.inner.get_mut().since_message = 0;
                self.unsent |= message.is_ping();
                Ok(Some(message))
            }
            Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            Err(Error::Io(error)) if error.kind() == ErrorKind::FileTooLarge => {
                Err(Ending::Refused(CloseCode::TooLarge, "a message has too many frames".to_owned()))
            }
            Err(Error::Capacity(error)) => Err(Ending::Refused(CloseCode::TooLarge, error.to_string())),
            Err(Error::Utf8(_)) => Err(Ending::Refused(CloseCode::Malformed, "a text frame is not UTF-8".to_owned())),
            Err(_) => Err(Ending::Lost),
        }
    }

    /// Queues a message, which goes out with the next [`Self::flush`].
    pub fn write(&mut self, message: Message) -> Result<(), Ending> {
        self.unsent = true;
        match self.inner.write(message) {
            Err(Error::WriteBufferFull(_)) => {
                Err(Ending::Refused(CloseCode::TimedOut, "the client is not reading".to_owned()))
            }
            written => sent(written).map(drop),
        }
    }

    /// True if all that was queued has gone out.
    pub fn flush(&mut self) -> Result<bool, Ending> {
        self.unsent = self.unsent && !sent(self.inner.flush())?;
        Ok(!self.unsent)
    }

    pub(crate) fn close(mut self, registry: &Registry, code: CloseCode, reason: &str, now: Millis) -> Option<Closing> {
        self.unwatch(registry);
        let reason = &reason[..reason.floor_char_boundary(REASON_BYTES)];
        let _ = self.inner.close(Some(CloseFrame { code: (code as u16).into(), reason: reason.into() }));
        self.unsent = true;
        let mut closing = Closing { socket: self, until: now + LINGER };
        closing.lingers(now).then_some(closing)
    }
}

fn sent(outcome: tungstenite::Result<()>) -> Result<bool, Ending> {
    match outcome {
        Ok(()) => Ok(true),
        Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(false),
        Err(_) => Err(Ending::Lost),
    }
}

/// Closing a socket with unread data resets it, and the other end loses the close code. So it is read dry first.
pub(crate) struct Closing {
    socket: Socket,
    until: Millis,
}

impl Closing {
    pub fn lingers(&mut self, now: Millis) -> bool {
        if self.socket.unsent && self.socket.flush().unwrap_or(true) {
            self.socket.unsent = false;
            let _ = self.socket.inner.get_ref().tcp.shutdown(Shutdown::Write);
        }
        let drained = io::copy(&mut (&self.socket.inner.get_ref().tcp).take(64 * 1024), &mut io::sink());
        now < self.until
            && drained.map_or_else(|error| error.kind() == ErrorKind::WouldBlock, |bytes| bytes == 64 * 1024)
    }
}

/// Skips the system call that would only say that there is nothing to read.
struct Stream {
    tcp: mio::net::TcpStream,
    readable: bool,
    /// An end of stream that came with the last data raises no event of its own.
    hung_up: bool,
    always_read: bool,
    /// The bytes read since the last whole message. Empty frames would pass every limit on messages for ever.
    since_message: usize,
    most_for_a_message: usize,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.readable && !self.always_read {
            return Err(ErrorKind::WouldBlock.into());
        }
        if self.since_message > self.most_for_a_message {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let read = self.tcp.read(buffer);
        self.since_message += read.as_ref().unwrap_or(&0);
        // Windows re-arms a socket only once it has said that it would block.
        self.readable = read.as_ref().is_ok_and(|&bytes| bytes == buffer.len() || self.hung_up || !cfg!(unix));
        read
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.tcp.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
