//! A player's input, as it is sent and as a room takes it.

use std::f32::consts::{FRAC_PI_2, TAU};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Tick, is_default};

/// What a player does. It holds until the next one; a field that is left out is neutral.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct InputMessage {
    /// Counts up on each connection. An input with a lower `seq` than an earlier one is ignored.
    #[ts(optional)]
    pub seq: Option<f64>,
    /// Right and forward, each from -1 to 1. In a car, steering and throttle.
    #[serde(rename = "move")]
    pub movement: [f64; 2],
    /// Yaw and pitch in radians. Yaw 0 faces -z and grows to the left; pitch grows upwards.
    pub look: [f64; 2],
    pub fire: bool,
    /// In a car that lies on its side or roof, rights it.
    pub jump: bool,
    /// Uses the nearest usable thing, or gets into or out of a car.
    #[serde(rename = "use")]
    pub interact: bool,
    pub brake: bool,
    /// The tick that the player saw others at. Shots are rewound to it, by at most 250 ms.
    #[ts(optional)]
    pub seen_tick: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<bool>", optional)]
    pub sprint: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<bool>", optional)]
    pub crouch: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<bool>", optional)]
    pub reload: bool,
    /// Selects a weapon of the player's `gear`, from 1, when it changes. 0 selects none.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<u8>", optional)]
    pub weapon: u8,
    /// Bit n is down for ability n of `Kinds.abilities`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<u16>", optional)]
    pub abilities: u16,
}

/// An input in whole numbers: no value of it is out of range, and it is the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerInput {
    pub seq: Option<u32>,
    pub seen_tick: Option<Tick>,
    pub controls: Controls,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Controls {
    /// Right and forward, in 127ths.
    pub movement: [i8; 2],
    /// Yaw and pitch, in 65536ths of a turn.
    pub look: [i16; 2],
    pub fire: bool,
    pub jump: bool,
    pub interact: bool,
    pub brake: bool,
    pub verbs: Verbs,
}

/// The controls that release 0.1 lacked. Frames and journals leave them out while they are neutral.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Verbs {
    pub sprint: bool,
    pub crouch: bool,
    pub reload: bool,
    /// From 1; 0 for no change.
    pub weapon: u8,
    pub abilities: u16,
}

const STEPS_PER_TURN: f32 = 65536.0;

impl Controls {
    /// Right and forward, each from -1 to 1.
    pub fn axes(&self) -> [f32; 2] {
        self.movement.map(|steps| f32::from(steps.max(-127)) / 127.0)
    }

    pub fn yaw(&self) -> f32 {
        f32::from(self.look[0]) * (TAU / STEPS_PER_TURN)
    }

    pub fn pitch(&self) -> f32 {
        (f32::from(self.look[1]) * (TAU / STEPS_PER_TURN)).clamp(-FRAC_PI_2, FRAC_PI_2)
    }

    /// The same look, with no movement, no buttons and the brakes on.
    pub fn held(&self) -> Self {
        Self { look: self.look, brake: true, ..Self::default() }
    }

    /// Without the sticks and the look.
    pub fn keys(&self) -> Self {
        Self { movement: [0; 2], look: [0; 2], ..*self }
    }

    pub fn set_axes(&mut self, axes: [f32; 2]) {
        self.movement = axes.map(|axis| (axis.clamp(-1.0, 1.0) * 127.0).round() as i8);
    }

    pub fn set_look(&mut self, yaw: f32, pitch: f32) {
        let steps = |angle: f32| ((angle % TAU) * (STEPS_PER_TURN / TAU)).round() as i32 as i16;
        self.look = [steps(yaw), steps(pitch.clamp(-FRAC_PI_2, FRAC_PI_2))];
    }
}

impl From<InputMessage> for PlayerInput {
    fn from(message: InputMessage) -> Self {
        let InputMessage { seq, movement, look, fire, jump, interact, brake, seen_tick, .. } = message;
        let InputMessage { sprint, crouch, reload, weapon, abilities, .. } = message;
        let verbs = Verbs { sprint, crouch, reload, weapon, abilities };
        // Float casts saturate and turn NaN into zero, so any number becomes a legal one.
        let mut controls = Controls { fire, jump, interact, brake, verbs, ..Controls::default() };
        controls.set_axes(movement.map(|axis| axis as f32));
        controls.set_look(look[0] as f32, look[1] as f32);
        Self { seq: seq.map(|seq| seq as u32), seen_tick: seen_tick.map(|tick| Tick(tick.round() as u32)), controls }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wild_numbers_become_legal_ones() {
        let wild = InputMessage { movement: [f64::NAN, 1e300], look: [f64::INFINITY, -1e9], ..Default::default() };
        let controls = PlayerInput::from(wild).controls;
        assert_eq!(controls.axes(), [0.0, 1.0]);
        assert_eq!((controls.yaw(), controls.pitch()), (0.0, -FRAC_PI_2));
        assert_eq!(Controls { movement: [i8::MIN, 0], ..controls }.axes(), [-1.0, 0.0]);
    }

    #[test]
    fn yaw_wraps_round() {
        let mut controls = Controls::default();
        controls.set_look(TAU * 3.0 + 4.0, 0.0);
        assert!((controls.yaw() - (4.0 - TAU)).abs() < 1e-3);
    }
}
