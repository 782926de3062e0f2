//! One connection to a room, over either transport. Sending only queues; it goes out while the link is received from.

mod pinning;
mod websocket;
mod webtransport;

use runhost_protocol::binary::{Malformed, StateDecoder};
use runhost_protocol::{CloseCode, PlayerInput, State};
use serde::Serialize;

pub(crate) use websocket::WebSocket;
pub(crate) use webtransport::WebTransport;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Transport {
    WebSocket,
    WebTransport,
}

/// Bytes, with the headers of WebSocket frames or of QUIC, and without those of TLS over TCP, or of TCP, UDP and IP.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    pub received: u64,
    pub sent: u64,
}

pub(crate) enum Link {
    WebSocket(Box<WebSocket>),
    WebTransport(Box<WebTransport>),
}

pub(crate) enum Received {
    Text(String),
    State(Box<State>),
    /// Such as a ping.
    SignOfLife,
}

/// The link is of no more use.
pub(crate) struct Lost {
    pub code: Option<u16>,
    pub why: String,
}

impl Lost {
    pub fn because(why: impl ToString) -> Self {
        Self { code: None, why: why.to_string() }
    }
}

impl From<Malformed> for Lost {
    fn from(error: Malformed) -> Self {
        Self { code: Some(CloseCode::Malformed as u16), why: error.to_string() }
    }
}

fn read_state(decoder: &mut StateDecoder, frame: &[u8], skims: bool) -> Result<Received, Malformed> {
    let skimmed = |(tick, ack)| State { tick, ack, ..State::default() };
    let state = if skims { decoder.skim(frame).map(skimmed) } else { decoder.decode(frame).cloned() };
    Ok(Received::State(Box::new(state?)))
}

impl Link {
    /// Nothing is lost if it is dropped before it resolves.
    pub async fn receive(&mut self, skims: bool) -> Result<Received, Lost> {
        match self {
            Self::WebSocket(link) => link.receive(skims).await,
            Self::WebTransport(link) => link.receive(skims).await,
        }
    }

    pub fn send_text(&mut self, text: &str) {
        match self {
            Self::WebSocket(link) => link.send_text(text),
            Self::WebTransport(link) => link.send_text(text),
        }
    }

    pub fn send_input(&mut self, input: PlayerInput) {
        match self {
            Self::WebSocket(link) => link.send_input(input),
            Self::WebTransport(link) => link.send_input(input),
        }
    }

    pub fn transport(&self) -> Transport {
        if let Self::WebSocket(_) = self { Transport::WebSocket } else { Transport::WebTransport }
    }

    pub fn traffic(&self) -> Traffic {
        match self {
            Self::WebSocket(link) => link.traffic,
            Self::WebTransport(link) => link.traffic(),
        }
    }
}
