//! `runhost.bin.v1`: `state` and `input` as binary frames. Every other message stays a JSON text frame.
//!
//! A state is a difference from the last one sent on the same connection, so each end keeps one
//! [`StateEncoder`] or [`StateDecoder`] for as long as that connection lasts. `docs/protocol.md` gives the bits.

mod bits;
mod decode;
mod encode;
mod input;
mod snapshot;
#[cfg(test)]
mod tests;

use std::f32::consts::TAU;

pub use decode::StateDecoder;
pub use encode::StateEncoder;
pub use input::{decode_input, encode_input};
pub use snapshot::Snapshot;

use crate::{Entity, OwnMotion};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed binary frame")]
pub struct Malformed;

/// The first byte of a frame.
const STATE_FRAME: u8 = 1;
const INPUT_FRAME: u8 = 2;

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
