//! A player's WebSocket: it never blocks, has a half for each direction, and is closed so that its code arrives.

use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mio::{Interest, Registry, Token};
use runhost_hosting::{Closing, Event, Frame, Incoming, LinkId};
use runhost_protocol::{CloseCode, Limits, bounds};
use runhost_service::Connection;
use tungstenite::protocol::frame::coding::{Control, Data, OpCode};
use tungstenite::protocol::frame::{CloseFrame, Frame as WireFrame, FrameHeader};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

use crate::wire::Wire;

/// tungstenite's default of 128 KiB costs memory, and time to zero.
const READ_BUFFER_BYTES: usize = 1024;
/// What the buffer for writing keeps of its size after a burst.
const WRITE_BUFFER_BYTES: usize = 4096;
/// A close frame has room for 123 bytes of reason.
const REASON_BYTES: usize = 120;
const ABANDONED_POLL: Duration = Duration::from_secs(1);
const LINGER_POLL: Duration = Duration::from_millis(20);

/// Why a socket is of no more use.
#[derive(Debug)]
pub enum Ending {
    /// The other end closed it, or the link failed.
    Lost,
    Refused(Closing),
}

impl Ending {
    pub(crate) fn of(self, link: LinkId) -> Event {
        Event::LinkEnded(link, if let Self::Refused(closing) = self { Some(Box::new(closing)) } else { None })
    }
}

pub(crate) fn refused(code: CloseCode, reason: impl Into<String>) -> Ending {
    Ending::Refused(Closing::new(code, reason))
}

/// A connection that has just been upgraded.
pub struct Socket {
    /// `None` for the JSON protocol.
    pub binary: Option<runhost_protocol::binary::Version>,
    pub(crate) wire: Wire,
    /// What came with the request.
    pub(crate) read_ahead: Vec<u8>,
    pub(crate) connection: Connection,
}

struct Shared {
    wire: Wire,
    /// The writer waits for the socket to take more.
    is_congested: AtomicBool,
    connection: Connection,
}

impl Socket {
    /// Whether the other end has gone already, as a client does that has waited too long.
    pub(crate) fn is_abandoned(&self) -> bool {
        const CLOSE_FRAME: u8 = 0x88;
        let mut first = [0];
        match self.wire.tcp.peek(&mut first) {
            Ok(bytes) => bytes == 0 || self.read_ahead.is_empty() && first == [CLOSE_FRAME],
            Err(error) => error.kind() != ErrorKind::WouldBlock,
        }
    }

    /// Resolves once it is. A client that waits for a long rebuild would otherwise leave a socket with every try.
    pub(crate) async fn abandoned(&self) {
        loop {
            tokio::time::sleep(ABANDONED_POLL).await;
            if self.is_abandoned() {
                return;
            }
        }
    }

    pub(crate) fn watch(&mut self, registry: &Registry, token: Token) -> io::Result<()> {
        registry.register(&mut self.wire.tcp, token, Interest::READABLE | Interest::WRITABLE)
    }

    pub fn split(self, limits: &Limits) -> (Reader, Writer) {
        let Self { wire, read_ahead, connection, .. } = self;
        let shared = Arc::new(Shared { wire, is_congested: false.into(), connection });
        let message_bytes = limits.message_bytes as usize;
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_message_size(Some(message_bytes))
            .max_frame_size(Some(message_bytes));
        let source = Source {
            shared: shared.clone(),
            is_readable: true,
            has_hung_up: false,
            allowance: bounds::UNREAD_BYTES,
            since_message: 0,
            // Enough for one that is sent a byte to a frame.
            most_for_a_message: message_bytes.saturating_mul(8).saturating_add(READ_BUFFER_BYTES),
        };
        let reader = Reader(WebSocket::from_partially_read(source, read_ahead, Role::Server, Some(config)));
        (reader, Writer { shared, queued: Vec::new(), unsent: Vec::new() })
    }
}

pub struct Reader(WebSocket<Source>);

impl Reader {
    /// Once it has been read dry, it isn't read again until this.
    pub fn wake(&mut self, has_hung_up: bool) {
        let source = self.0.get_mut();
        (source.is_readable, source.has_hung_up) = (true, source.has_hung_up || has_hung_up);
    }

    /// Lets [`bounds::UNREAD_BYTES`] more be read.
    pub fn allow_more(&mut self) {
        self.0.get_mut().allowance = bounds::UNREAD_BYTES;
    }

    /// After a read that gave nothing: whether more has come than was allowed.
    pub(crate) fn has_more(&self) -> bool {
        self.0.get_ref().is_readable
    }

    pub(crate) fn writer_is_congested(&self) -> bool {
        self.0.get_ref().shared.is_congested.load(Ordering::SeqCst)
    }

    /// The next message, if one has come. A ping is for the caller to answer.
    pub fn read(&mut self) -> Result<Option<Incoming>, Ending> {
        let incoming = match self.0.read() {
            Ok(Message::Binary(frame)) => Incoming::from_binary(&frame),
            Ok(Message::Text(text)) => Incoming::from_text(&text),
            Ok(Message::Ping(payload)) => Incoming::Ping(payload),
            Ok(Message::Pong(payload)) => Incoming::Pong(payload),
            Ok(Message::Close(_)) => return Err(refused(CloseCode::Normal, "")),
            Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => return Ok(None),
            Err(Error::Io(error)) if error.kind() == ErrorKind::FileTooLarge => {
                return Err(refused(CloseCode::TooLarge, "a message has too many frames"));
            }
            Err(Error::Capacity(error)) => return Err(refused(CloseCode::TooLarge, error.to_string())),
            Err(Error::Utf8(_)) => return Err(refused(CloseCode::Malformed, "a text frame is not UTF-8")),
            Ok(Message::Frame(_)) | Err(_) => return Err(Ending::Lost),
        };
        self.0.get_mut().since_message = 0;
        Ok(Some(incoming))
    }
}

/// Skips the system call that would only say that there is nothing to read.
struct Source {
    shared: Arc<Shared>,
    is_readable: bool,
    /// An end of stream that came with the last data raises no event of its own.
    has_hung_up: bool,
    allowance: usize,
    /// The bytes read since the last whole message. Empty frames would pass every limit on messages for ever.
    since_message: usize,
    most_for_a_message: usize,
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_readable || self.allowance == 0 {
            return Err(ErrorKind::WouldBlock.into());
        }
        if self.since_message > self.most_for_a_message {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let read = self.shared.wire.read(buffer).ok_or(ErrorKind::WouldBlock)?;
        let bytes = *read.as_ref().unwrap_or(&0);
        (self.since_message, self.allowance) = (self.since_message + bytes, self.allowance.saturating_sub(bytes));
        // Windows re-arms a socket only once it has said that it would block, and TLS gives a record at a time.
        let short_means_dry = cfg!(unix) && self.shared.wire.is_plain() && !self.has_hung_up;
        self.is_readable = read.is_ok() && (bytes == buffer.len() || !short_means_dry);
        read
    }
}

/// tungstenite's own answers to pings and closes go nowhere. They would cut into the writer's frames.
impl Write for Source {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Writer {
    shared: Arc<Shared>,
    /// Frames that are still to be encrypted, if the wire is.
    queued: Vec<u8>,
    unsent: Vec<u8>,
}

impl Writer {
    /// It goes out with the next [`Self::flush`].
    pub fn queue(&mut self, frame: Frame) {
        let (opcode, payload) = match &frame {
            Frame::Text(text) => (OpCode::Data(Data::Text), &text[..]),
            Frame::Binary(bytes) | Frame::Datagram(bytes) => (OpCode::Data(Data::Binary), &bytes[..]),
            Frame::Ping(number) => (OpCode::Control(Control::Ping), std::slice::from_ref(number)),
            Frame::Pong(payload) => (OpCode::Control(Control::Pong), &payload[..]),
        };
        let (header, out) = (FrameHeader { opcode, ..FrameHeader::default() }, self.plain_text());
        header.format(payload.len() as u64, out).expect("a Vec takes any write");
        out.extend_from_slice(payload);
    }

    fn plain_text(&mut self) -> &mut Vec<u8> {
        if self.shared.wire.is_plain() { &mut self.unsent } else { &mut self.queued }
    }

    pub(crate) fn has_unsent(&self) -> bool {
        !self.unsent.is_empty() || !self.queued.is_empty()
    }

    /// Sends as much as the socket takes.
    pub fn flush(&mut self) -> Result<(), Ending> {
        self.shared.wire.seal(&mut self.queued, false, &mut self.unsent).map_err(|_| Ending::Lost)?;
        self.queued.shrink_to(WRITE_BUFFER_BYTES);
        while self.has_unsent() {
            match (&self.shared.wire.tcp).write(&self.unsent) {
                Ok(bytes) => drop(self.unsent.drain(..bytes)),
                Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(Ending::Lost),
                // Once more after the flag is up, or the event that says that there is room could pass unheeded.
                Err(_) if !self.shared.is_congested.swap(true, Ordering::SeqCst) => {}
                Err(_) if self.unsent.len() > bounds::UNSENT_BYTES => {
                    return Err(refused(CloseCode::TimedOut, "the client is not reading"));
                }
                Err(_) => return Ok(()),
            }
        }
        self.shared.is_congested.store(false, Ordering::Relaxed);
        self.unsent.shrink_to(WRITE_BUFFER_BYTES);
        Ok(())
    }

    /// Closing a socket with unread data resets it, and the other end loses the close code. So it is read dry first.
    pub fn close(mut self, Closing { code, reason }: Closing) -> impl Future<Output = ()> {
        let reason = reason[..reason.floor_char_boundary(REASON_BYTES)].into();
        let frame = WireFrame::close(Some(CloseFrame { code: (code as u16).into(), reason }));
        frame.format(self.plain_text()).expect("a Vec takes any write");
        let _ = self.shared.wire.seal(&mut self.queued, true, &mut self.unsent);
        let _ = self.flush();
        let connection = self.shared.connection.clone();
        connection.leave();
        let lingering = async move {
            while !matches!(self.flush(), Err(Ending::Lost)) {
                if !self.has_unsent() {
                    let _ = self.shared.wire.tcp.shutdown(Shutdown::Write);
                }
                let most = bounds::UNREAD_BYTES as u64;
                match io::copy(&mut (&self.shared.wire.tcp).take(most), &mut io::sink()) {
                    Ok(bytes) if bytes == most => {}
                    Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                    _ => return,
                }
                tokio::time::sleep(LINGER_POLL).await;
            }
        };
        async move { _ = connection.unless_displaced(tokio::time::timeout(bounds::LINGER.into(), lingering)).await }
    }
}
