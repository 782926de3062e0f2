//! One player's connection: what it may send, and how its silence is timed.

use runhost_protocol::binary::{self, Snapshot, StateEncoder};
use runhost_protocol::socket::ServerMessage;
use runhost_protocol::{CloseCode, Entity, Limits, Millis, SeatIndex, State, bounds};
use runhost_room::Input;
use tungstenite::Message;

use crate::socket::{Ending, Socket};

/// Often enough that a tab which only answers pings is never silent for two seconds.
const PING_EVERY: Millis = Millis(800);
/// A stalled link may deliver this much at once, and a little more for what it sent while that arrived.
const BACKLOG_SECONDS: u64 = 11;

pub(super) struct Link {
    pub socket: Socket,
    encoder: Option<StateEncoder>,
    pub heard_at: Millis,
    pub is_silent: bool,
    ping_due: Millis,
    /// The messages that it may still send, in thousandths.
    allowance: u64,
    /// The last flush left something unsent.
    is_backed_up: bool,
}

impl Link {
    pub fn new(socket: Socket, now: Millis) -> Self {
        let encoder = socket.is_binary.then(StateEncoder::default);
        Self {
            socket,
            encoder,
            heard_at: now,
            is_silent: false,
            ping_due: now + PING_EVERY,
            allowance: u64::MAX,
            is_backed_up: false,
        }
    }

    /// Reads all that has come into `inputs`. True if anything had, if only a pong.
    pub fn read(
        &mut self,
        seat: SeatIndex,
        now: Millis,
        limits: &Limits,
        inputs: &mut Vec<Input>,
    ) -> Result<bool, Ending> {
        let mut heard = false;
        while let Some(message) = self.socket.read()? {
            let earned = now.since(std::mem::replace(&mut self.heard_at, now)).0 * limits.messages_per_second;
            let allowance =
                self.allowance.saturating_add(earned).min(limits.messages_per_second * BACKLOG_SECONDS * 1000);
            self.allowance = allowance.checked_sub(1000).ok_or_else(|| {
                Ending::Refused(
                    CloseCode::TooManyMessages,
                    format!("over the limit of {} messages a second", limits.messages_per_second),
                )
            })?;
            heard = true;
            inputs.extend(
                parse(seat, &message)
                    .map_err(|why| Ending::Refused(CloseCode::Malformed, format!("malformed message: {why}")))?,
            );
        }
        Ok(heard)
    }

    pub fn send(&mut self, message: &ServerMessage) -> Result<(), Ending> {
        self.socket.write(text_of(message))
    }

    /// A client that is behind with its reading gets no state until it has caught up, and then a fresh one.
    pub fn send_state(&mut self, state: State, snapshot: &Snapshot, entities: &[&Entity]) -> Result<(), Ending> {
        match &mut self.encoder {
            _ if self.is_backed_up => Ok(()),
            Some(encoder) => {
                let mut frame = Vec::with_capacity(256);
                encoder.encode(&state, snapshot, entities, &mut frame);
                self.socket.write(Message::binary(frame))
            }
            None => self
                .send(&ServerMessage::State(State { entities: entities.iter().copied().cloned().collect(), ..state })),
        }
    }

    /// `may_ping` lets a ping wait for a state, and share its packet.
    pub fn flush(&mut self, now: Millis, may_ping: bool) -> Result<(), Ending> {
        if now >= self.ping_due && (may_ping || now >= self.ping_due + Millis(100)) {
            self.ping_due = now + PING_EVERY;
            self.socket.write(Message::Ping(Default::default()))?;
        }
        self.is_backed_up = !self.socket.flush()?;
        Ok(())
    }

    /// When its silence next has a consequence.
    pub fn deadline(&self) -> Millis {
        self.heard_at + if self.is_silent { bounds::SILENT_DROP } else { bounds::SILENT_HOLD }
    }
}

pub(super) fn text_of(message: &ServerMessage) -> Message {
    Message::text(serde_json::to_string(message).expect("every message has a JSON form"))
}

/// The input that a frame asks for; none for a ping or a pong.
fn parse(seat: SeatIndex, message: &Message) -> Result<Option<Input>, String> {
    match message {
        Message::Binary(frame) => binary::decode_input(frame)
            .map(|input| Some(Input::Play { seat, input }))
            .map_err(|error| error.to_string()),
        Message::Text(text) => Input::from_json(seat, text).map(Some),
        _ => Ok(None),
    }
}
