//! The bytes of WebTransport's datagrams.

use super::{INPUT_DATAGRAM, INPUT_FRAME, Malformed, PING_DATAGRAM, STATE_DATAGRAM, decode_input, encode_input};
use crate::{PlayerInput, bounds};

/// What a player sends.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputDatagram {
    /// The number of the newest state that it has decoded.
    pub received: Option<u16>,
    /// Each has a `seq`.
    pub inputs: Vec<PlayerInput>,
}

impl InputDatagram {
    pub fn encode(&self) -> Vec<u8> {
        let [low, high] = self.received.unwrap_or(0).to_le_bytes();
        let mut bytes = vec![INPUT_DATAGRAM, low, high, self.received.is_some().into()];
        self.inputs.iter().for_each(|input| bytes.extend_from_slice(&encode_input(input)));
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        let [INPUT_DATAGRAM, low, high, has_received, ref rest @ ..] = *bytes else { return Err(Malformed) };
        let (mut rest, mut inputs) = (rest, Vec::new());
        while let Some(&kind) = rest.first() {
            let frame = rest.split_off(..if kind == INPUT_FRAME { 16 } else { 20 }).ok_or(Malformed)?;
            let input = decode_input(frame)?;
            if input.seq.is_none() || inputs.len() == bounds::DATAGRAM_INPUTS {
                return Err(Malformed);
            }
            inputs.push(input);
        }
        Ok(Self { received: (has_received != 0).then_some(u16::from_le_bytes([low, high])), inputs })
    }
}

/// A state, or without one a ping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ServerDatagram<'a> {
    /// The last `seq` that the server has taken.
    pub taken: u32,
    /// Its number and its frame.
    pub state: Option<(u16, &'a [u8])>,
}

impl<'a> ServerDatagram<'a> {
    pub fn encode(&self) -> Vec<u8> {
        let taken = self.taken.to_le_bytes();
        match self.state {
            Some((number, frame)) => [&[STATE_DATAGRAM][..], &taken, &number.to_le_bytes(), frame].concat(),
            None => [&[PING_DATAGRAM][..], &taken].concat(),
        }
    }

    /// `None` for a type that a later release added.
    pub fn decode(bytes: &'a [u8]) -> Result<Option<Self>, Malformed> {
        let (taken, state) = match *bytes {
            [STATE_DATAGRAM, a, b, c, d, low, high, ref frame @ ..] => {
                ([a, b, c, d], Some((u16::from_le_bytes([low, high]), frame)))
            }
            [PING_DATAGRAM, a, b, c, d, ..] => ([a, b, c, d], None),
            [] | [STATE_DATAGRAM | PING_DATAGRAM, ..] => return Err(Malformed),
            _ => return Ok(None),
        };
        Ok(Some(Self { taken: u32::from_le_bytes(taken), state }))
    }
}
