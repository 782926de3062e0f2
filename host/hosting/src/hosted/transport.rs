//! What differs between a link over a WebSocket and one over datagrams.

use std::collections::VecDeque;

use runhost_protocol::binary::{InputDatagram, InputTaker, Route, ServerDatagram, Snapshot, StateEncoder, StateSender};
use runhost_protocol::socket::ServerMessage;
use runhost_protocol::{Entity, Millis, PlayerInput, State};

use super::{Encoding, Frame};

/// A client that answers none is not waited for, so its pings needn't all be remembered.
const MOST_UNANSWERED: usize = 128;

pub(super) fn text_of(message: &ServerMessage) -> Frame {
    Frame::Text(serde_json::to_vec(message).expect("every message has a JSON form").into())
}

pub(super) enum Transport {
    /// Without an encoder for the JSON protocol.
    Socket(Option<StateEncoder>, Pings),
    Datagrams(StateSender, InputTaker),
}

/// A ping waits in line behind the states before it, so its answer tells how far the client has read. The socket can't:
/// the buffers at both ends hold minutes of states.
#[derive(Default)]
pub(super) struct Pings {
    last_number: u8,
    /// When each was sent, the newest last.
    unanswered: VecDeque<Millis>,
    /// The quickest answer yet. A long link is no slow reader.
    round_trip: Option<Millis>,
}

impl Transport {
    pub fn new(encoding: Encoding) -> Self {
        match encoding {
            Encoding::Json => Self::Socket(None, Pings::default()),
            Encoding::Binary(version) => Self::Socket(Some(StateEncoder::new(version)), Pings::default()),
            Encoding::Datagrams => Self::Datagrams(StateSender::default(), InputTaker::default()),
        }
    }

    pub fn fetch_ahead(&self) {
        if let Self::Socket(Some(encoder), _) = self {
            encoder.fetch_ahead();
        }
    }

    pub fn state(&mut self, state: State, eye: Option<[f32; 3]>, snapshot: &Snapshot, entities: &[&Entity]) -> Frame {
        match self {
            Self::Socket(None, _) => {
                text_of(&ServerMessage::State(State { entities: entities.iter().copied().cloned().collect(), ..state }))
            }
            Self::Socket(Some(encoder), _) => {
                let mut bytes = Vec::with_capacity(256);
                encoder.look_from(eye);
                encoder.encode(&state, snapshot, entities, &mut bytes);
                Frame::Binary(bytes)
            }
            Self::Datagrams(sender, taker) => match sender.send(&state, snapshot, entities, taker.taken()) {
                (Route::Datagram, bytes) => Frame::Datagram(bytes),
                (Route::Stream, bytes) => Frame::Binary(bytes),
            },
        }
    }

    /// A client that has a state from after a turn is taken to know of the turn.
    pub fn note_sent(&mut self, message: &ServerMessage) {
        if let (Self::Datagrams(sender, _), ServerMessage::Turn { .. }) = (self, message) {
            sender.follow_the_stream();
        }
    }

    pub fn ping(&mut self, now: Millis) -> Frame {
        match self {
            Self::Socket(_, pings) => {
                pings.last_number = pings.last_number.wrapping_add(1);
                pings.unanswered.truncate(MOST_UNANSWERED);
                pings.unanswered.push_back(now);
                Frame::Ping(pings.last_number)
            }
            Self::Datagrams(_, taker) => Frame::Datagram(ServerDatagram { taken: taker.taken(), state: None }.encode()),
        }
    }

    /// An answer stands for the earlier pings too. One that doesn't repeat its ping's number stands for all. False if
    /// no ping was waiting for it.
    pub fn hear_pong(&mut self, payload: &[u8], now: Millis) -> bool {
        let Self::Socket(_, pings) = self else { return false };
        let later = payload.first().map_or(0, |number| pings.last_number.wrapping_sub(*number));
        let answered = pings.unanswered.drain(..pings.unanswered.len().saturating_sub(later.into())).next_back();
        pings.round_trip = answered.map(|sent| now.since(sent)).into_iter().chain(pings.round_trip).min();
        answered.is_some()
    }

    /// How long the client is known to have left something unread.
    pub fn reading_lag(&self, now: Millis) -> Millis {
        let Self::Socket(_, Pings { unanswered, round_trip: Some(round_trip), .. }) = self else { return Millis::ZERO };
        unanswered.front().map_or(Millis::ZERO, |sent| now.since(*sent + *round_trip))
    }

    /// Gives the inputs that count now.
    pub fn hear_datagram(
        &mut self,
        InputDatagram { received, mut inputs }: InputDatagram,
        now: Millis,
    ) -> Vec<PlayerInput> {
        let Self::Datagrams(sender, taker) = self else { return Vec::new() };
        received.into_iter().for_each(|number| sender.acknowledge(number));
        taker.sift(&mut inputs, now);
        inputs
    }

    pub fn taken(&self) -> Option<u32> {
        if let Self::Datagrams(_, taker) = self { Some(taker.taken()) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_link_is_no_slow_reader_and_nor_is_one_that_answers_no_ping() {
        let mut transport = Transport::new(Encoding::Json);
        [0, 800, 1600].into_iter().for_each(|now| _ = transport.ping(Millis(now)));
        assert_eq!(transport.reading_lag(Millis(1800)), Millis::ZERO);
        transport.hear_pong(&[1], Millis(1900));
        assert_eq!([2700, 4000].map(|now| transport.reading_lag(Millis(now))), [Millis::ZERO, Millis(1300)]);
        transport.hear_pong(&[3], Millis(4000));
        assert_eq!(transport.reading_lag(Millis(9000)), Millis::ZERO);
    }
}
