//! A seat's link over a WebTransport session: datagrams, and one stream of records in each direction.
//!
//! The room holds the [`Writer`], and never waits. A [`Pump`] does the waiting, as a task.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use runhost_hosting::{Closing, Frame};
use runhost_protocol::webtransport::{Close, RecordReader, write_record};
use runhost_protocol::{CloseCode, bounds};
use runhost_service::Connection;
use tokio::sync::mpsc;
use web_transport_quinn::{RecvStream, SendStream, Session};

use crate::socket::{Ending, refused};

/// With more than this waiting for the stream, a player gets no states.
const BEHIND_BYTES: usize = 64 * 1024;
const READ_BYTES: usize = 4096;

pub(crate) struct Writer {
    session: Session,
    /// Since the last flush.
    records: Vec<u8>,
    datagrams: Vec<Vec<u8>>,
    to_pump: mpsc::UnboundedSender<Batch>,
    unsent_bytes: Arc<AtomicUsize>,
    is_behind: bool,
}

struct Batch {
    records: Vec<u8>,
    is_last: bool,
}

pub(crate) struct Pump {
    session: Session,
    batches: mpsc::UnboundedReceiver<Batch>,
    unsent_bytes: Arc<AtomicUsize>,
}

pub(crate) fn writer(session: &Session) -> (Writer, Pump) {
    let ((to_pump, batches), unsent_bytes) = (mpsc::unbounded_channel(), Arc::<AtomicUsize>::default());
    let pump = Pump { session: session.clone(), batches, unsent_bytes: unsent_bytes.clone() };
    let (records, datagrams) = (Vec::new(), Vec::new());
    (Writer { session: session.clone(), records, datagrams, to_pump, unsent_bytes, is_behind: false }, pump)
}

impl Writer {
    pub fn queue(&mut self, frame: Frame) {
        match frame {
            Frame::Text(text) => write_record(&text, &mut self.records),
            Frame::Binary(bytes) => write_record(&bytes, &mut self.records),
            Frame::Datagram(bytes) => self.datagrams.push(bytes),
            Frame::Ping(_) | Frame::Pong(_) => {}
        }
    }

    pub fn has_unsent(&self) -> bool {
        self.is_behind || !self.records.is_empty() || !self.datagrams.is_empty()
    }

    pub fn flush(&mut self) -> Result<(), Ending> {
        if !self.records.is_empty() {
            self.hand_over(false);
        }
        for datagram in self.datagrams.drain(..) {
            self.session.send_datagram(datagram.into()).map_err(|_| Ending::Lost)?;
        }
        let unsent_bytes = self.unsent_bytes.load(Ordering::Relaxed);
        self.is_behind = unsent_bytes > BEHIND_BYTES;
        if unsent_bytes > bounds::UNSENT_BYTES {
            Err(refused(CloseCode::TimedOut, "the client is not reading"))
        } else {
            Ok(())
        }
    }

    pub fn close(mut self, Closing { code, reason }: Closing) {
        let close = serde_json::json!(Close { code: code as u16, reason });
        write_record(close.to_string().as_bytes(), &mut self.records);
        self.hand_over(true);
    }

    fn hand_over(&mut self, is_last: bool) {
        self.unsent_bytes.fetch_add(self.records.len(), Ordering::Relaxed);
        let _ = self.to_pump.send(Batch { records: std::mem::take(&mut self.records), is_last });
    }
}

impl Pump {
    /// Until the room has let go of the link, and its last word has had time to arrive.
    pub async fn run(mut self, mut stream: SendStream, connection: &Connection) {
        // A client that doesn't read must not keep this from seeing that the room has let go.
        let (to_stream, mut for_stream) = mpsc::unbounded_channel::<Vec<u8>>();
        let writing = async {
            while let Some(records) = for_stream.recv().await {
                stream.write_all(&records).await.ok()?;
                self.unsent_bytes.fetch_sub(records.len(), Ordering::Relaxed);
            }
            stream.finish().ok()?;
            // A browser drops what its page hasn't read when the session closes. So the client closes it.
            Some(self.session.closed().await)
        };
        let watching = async {
            while let Some(Batch { records, is_last }) = self.batches.recv().await {
                let _ = to_stream.send(records);
                if is_last {
                    drop(to_stream);
                    connection.leave();
                    return tokio::time::sleep(bounds::LINGER.into()).await;
                }
            }
        };
        tokio::select! {
            _ = writing => {}
            () = watching => {}
        }
    }
}

/// The records that a client sends on a stream.
pub(crate) struct Records {
    stream: RecvStream,
    reader: RecordReader,
}

impl Records {
    pub fn new(stream: RecvStream, most_bytes: usize) -> Self {
        Self { stream, reader: RecordReader::new(most_bytes) }
    }

    /// Nothing is lost if it is dropped before it resolves.
    pub async fn next(&mut self) -> Result<String, Ending> {
        loop {
            if let Some(record) = self.reader.pop().map_err(|error| refused(CloseCode::TooLarge, error.to_string()))? {
                return String::from_utf8(record).map_err(|_| refused(CloseCode::Malformed, "a record is not UTF-8"));
            }
            match self.stream.read_chunk(READ_BYTES, true).await {
                Ok(Some(chunk)) => self.reader.push(&chunk.bytes),
                Ok(None) => return Err(refused(CloseCode::Normal, "")),
                Err(_) => return Err(Ending::Lost),
            }
        }
    }
}
