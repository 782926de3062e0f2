//! `runhost.bin.v1` and `v2`: `state` and `input` as binary frames. Every other message stays a JSON text frame.
//!
//! A state is a difference from an earlier one of the same connection, so each end keeps one [`StateEncoder`] or
//! [`StateDecoder`] for as long as that connection lasts. In v1 that is the last one. In v2 a frame names its
//! baseline, and depends on nothing else. `docs/protocol.md` gives the bits.
//!
//! Where frames can be lost, [`StateSender`] and [`StateReceiver`] take their place, and inputs go from an
//! [`InputSender`] to an [`InputTaker`].

mod bits;
mod coasting;
#[cfg(test)]
mod coasting_tests;
mod datagram;
mod decode;
mod encode;
mod input;
mod lanes;
mod lossy_inputs;
mod lossy_states;
#[cfg(test)]
mod lossy_tests;
mod parts;
mod ration;
mod snapshot;
#[cfg(test)]
mod tests;

use std::f32::consts::TAU;

pub use datagram::{InputDatagram, ServerDatagram};
pub use decode::StateDecoder;
pub use encode::StateEncoder;
pub use input::{InputFrame, decode_input, encode_input};
pub use lossy_inputs::{InputSender, InputTaker};
pub use lossy_states::{Route, StateReceiver, StateSender};
pub use snapshot::Snapshot;

use crate::{Entity, OwnMotion};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed binary frame")]
pub struct Malformed;

/// The first byte of a frame.
const STATE_FRAME: u8 = 1;
const INPUT_FRAME: u8 = 2;
const STATE_FRAME_2: u8 = 3;
const INPUT_FRAME_2: u8 = 4;
const INPUT_DATAGRAM: u8 = 5;
const STATE_DATAGRAM: u8 = 6;
const PING_DATAGRAM: u8 = 7;

/// How many states back the baseline of a v2 frame can be.
const BASELINES: usize = 32;
/// Of a share from 0 to 1.
const STEPS_PER_SHARE: f32 = 64.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    #[default]
    V1,
    V2,
}

const STEPS_PER_METRE: f32 = 128.0;
const STEPS_PER_TURN: i32 = 4096;
/// Of velocity, yaw rate and steering.
const STEPS_PER_UNIT: f32 = 64.0;

/// x, y, z, yaw, pitch and roll, in steps.
type Channels = [i32; 6];

fn position_steps(position: [f32; 3]) -> [i32; 3] {
    position.map(|metres| nearest(metres * STEPS_PER_METRE))
}

fn position_from(steps: [i32; 3]) -> [f32; 3] {
    steps.map(|steps| steps as f32 / STEPS_PER_METRE)
}

fn channels_of(entity: &Entity) -> Channels {
    let [x, y, z] = position_steps(entity.position);
    let [yaw, pitch, roll] = entity.rotation.map(|angle| wrap(nearest(angle * (STEPS_PER_TURN as f32 / TAU))));
    [x, y, z, yaw, pitch, roll]
}

fn own_steps(own: &OwnMotion) -> [i32; 5] {
    let [x, y, z] = own.velocity;
    [x, y, z, own.yaw_rate, own.steer].map(|value| nearest(value * STEPS_PER_UNIT))
}

/// The abilities that are down, active and blocked, and the progress of a use.
fn verb_steps(own: &OwnMotion) -> [u32; 4] {
    let progress = nearest(own.use_progress * STEPS_PER_SHARE) as u32;
    [own.abilities_down.into(), own.abilities_active.into(), own.abilities_blocked.into(), progress]
}

/// Rounds without the library call that `f32::round` is on baseline x86-64.
fn nearest(value: f32) -> i32 {
    (value + 0.5f32.copysign(value)) as i32
}

/// The same angle, within half a turn of zero.
fn wrap(steps: i32) -> i32 {
    (steps.wrapping_add(STEPS_PER_TURN / 2) & (STEPS_PER_TURN - 1)) - STEPS_PER_TURN / 2
}

/// Applies `operation` to each channel, the angles going the short way round.
fn combine(a: &Channels, b: &Channels, operation: impl Fn(i32, i32) -> i32) -> Channels {
    std::array::from_fn(|i| if i < 3 { operation(a[i], b[i]) } else { wrap(operation(a[i], b[i])) })
}
