//! A link over a WebTransport session.

use std::error::Error;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::OptionFuture;
use runhost_protocol::binary::{InputDatagram, InputSender, ServerDatagram, StateReceiver};
use runhost_protocol::webtransport::{Close, Offer, RecordReader, Request, write_record};
use runhost_protocol::{Controls, PlayerInput, bounds};
use tokio::time::{Instant, sleep_until};
use url::{Position, Url};
use web_transport_quinn::{RecvStream, SendStream, Session, quinn};

use super::{Lost, Received, Traffic, pinning, read_state};

/// A change of a key is sent twice, so that one loss doesn't delay it by a whole state.
const REPEAT_AFTER: Duration = Duration::from_millis(10);
/// No message of a server is larger than all that it would hold for a client.
const MOST_RECORD_BYTES: usize = 8 * bounds::UNSENT_BYTES;

pub(crate) struct WebTransport {
    session: Session,
    out: SendStream,
    stream: RecvStream,
    unsent: Vec<u8>,
    records: RecordReader,
    inputs: InputSender,
    keys: Controls,
    repeat_at: Option<Instant>,
    states: StateReceiver,
    /// The welcome is the first record. Until then, datagrams are dropped.
    has_record: bool,
}

impl Drop for WebTransport {
    fn drop(&mut self) {
        quinn::Connection::close(&self.session, 0u32.into(), b"");
    }
}

async fn connect(url: Url, offer: Offer) -> Result<Session, Box<dyn Error + Send + Sync>> {
    let address = format!("{}:{}", &url[Position::BeforeHost..Position::AfterHost], url.port().unwrap_or(443));
    // A name may have both, and a server that is bound as usual takes only IPv4.
    let server =
        tokio::net::lookup_host(address).await?.min_by_key(|it| it.is_ipv6()).ok_or("the host has no address")?;
    let any: IpAddr = if server.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let crypto = quinn::crypto::rustls::QuicClientConfig::try_from(pinning::config_trusting(offer.certificates)?)?;
    let (mut config, mut transport) = (quinn::ClientConfig::new(Arc::new(crypto)), quinn::TransportConfig::default());
    transport.initial_rtt(Duration::from_millis(100)).mtu_discovery_config(None);
    transport.datagram_send_buffer_size(3 * bounds::DATAGRAM_BYTES);
    config.transport_config(Arc::new(transport));
    let connection = quinn::Endpoint::client((any, 0).into())?.connect_with(config, server, "runhost")?.await?;
    Ok(Session::connect(connection, url).await?)
}

impl WebTransport {
    pub async fn open(url: Url, offer: Offer, loads: bool) -> Result<Self, Lost> {
        let session = connect(url, offer).await.map_err(Lost::because)?;
        let (out, stream) = session.open_bi().await.map_err(Lost::because)?;
        let (unsent, inputs, keys, states) = Default::default();
        let records = RecordReader::new(MOST_RECORD_BYTES);
        let mut link =
            Self { session, out, stream, unsent, records, inputs, keys, repeat_at: None, states, has_record: false };
        link.send_text(&serde_json::json!(Request::Join { loads, follows: true }).to_string());
        Ok(link)
    }

    pub fn traffic(&self) -> Traffic {
        let stats = quinn::Connection::stats(&self.session);
        Traffic { received: stats.udp_rx.bytes, sent: stats.udp_tx.bytes }
    }

    pub fn send_text(&mut self, text: &str) {
        write_record(text.as_bytes(), &mut self.unsent);
    }

    pub fn send_input(&mut self, input: PlayerInput) {
        if std::mem::replace(&mut self.keys, input.controls.keys()) != self.keys {
            self.repeat_at = Some(Instant::now() + REPEAT_AFTER);
        }
        self.inputs.push(input);
        self.send_datagram();
    }

    /// A failure shows when the session is next read.
    fn send_datagram(&self) {
        let datagram = InputDatagram { received: self.states.received(), inputs: self.inputs.due() };
        let _ = self.session.send_datagram(datagram.encode().into());
    }

    pub async fn receive(&mut self, skims: bool) -> Result<Received, Lost> {
        loop {
            if let Some(record) = self.records.pop().map_err(Lost::because)? {
                self.has_record = true;
                return if record.starts_with(b"{") { read_text(record) } else { self.take_datagram(&record, skims) };
            }
            let repeat = OptionFuture::from(self.repeat_at.map(sleep_until));
            tokio::select! {
                biased;
                written = self.out.write(&self.unsent), if !self.unsent.is_empty() => {
                    // After a failure there may still be a close code to read.
                    self.unsent.drain(..written.unwrap_or(self.unsent.len()));
                }
                chunk = self.stream.read_chunk(usize::MAX, true) => {
                    let chunk = chunk.map_err(Lost::because)?.ok_or_else(|| Lost::because("the server hung up"))?;
                    self.records.push(&chunk.bytes);
                }
                datagram = self.session.read_datagram() => {
                    let datagram = datagram.map_err(Lost::because)?;
                    if self.has_record {
                        return self.take_datagram(&datagram, skims);
                    }
                }
                Some(()) = repeat => {
                    self.repeat_at = None;
                    self.send_datagram();
                }
            }
        }
    }

    fn take_datagram(&mut self, bytes: &[u8], skims: bool) -> Result<Received, Lost> {
        let Some(ServerDatagram { taken, state }) = ServerDatagram::decode(bytes)? else {
            return Ok(Received::SignOfLife);
        };
        self.inputs.acknowledge(taken);
        let mut received = Received::SignOfLife;
        if let Some((number, frame)) = state
            && let Some(decoder) = self.states.admit(number, frame)?
        {
            received = read_state(decoder, frame, skims)?;
        }
        self.send_datagram();
        Ok(received)
    }
}

fn read_text(record: Vec<u8>) -> Result<Received, Lost> {
    #[derive(serde::Deserialize)]
    struct Typed<'a> {
        r#type: &'a str,
    }
    let is_close = serde_json::from_slice(&record).is_ok_and(|typed: Typed<'_>| typed.r#type == "close");
    if is_close {
        let Close { code, reason } = serde_json::from_slice(&record).map_err(Lost::because)?;
        return Err(Lost { code: Some(code), why: reason });
    }
    String::from_utf8(record).map(Received::Text).map_err(Lost::because)
}
