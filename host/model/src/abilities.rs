//! The keys that a manifest gives its players, and what a player is told of its own means.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Properties, Tick, is_default};

/// Its place in `Kinds.abilities` is its bit in an input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Ability {
    pub name: String,
    pub label: String,
    /// A `KeyboardEvent.code`, `MouseLeft` or `MouseRight`. An ability takes its key from whatever that does otherwise.
    pub key: String,
    pub gamepad: Option<GamepadButton>,
    /// The text of its button on a touch screen.
    pub touch: String,
    /// From one press to the next.
    pub cooldown_s: f32,
    /// How far ahead the mission is told what the player aimed at.
    pub reach: f32,
    /// What a press adds to the velocity of what the player steers: right, up and ahead.
    pub push: [f32; 3],
    /// What the player steers has these while the ability is down.
    pub holding: Properties,
}

/// By the names of the standard layout. An ability takes its button from whatever that does otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum GamepadButton {
    A,
    B,
    X,
    Y,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftStick,
    RightStick,
}

/// A pawn's weapons and abilities. The default says that it has its kind's weapon, with endless ammunition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Gear {
    /// An input's `weapon` counts these from 1. Null for the kind's own.
    pub weapons: Option<Vec<CarriedWeapon>>,
    /// The index of the one in hand.
    pub selected: u32,
    pub reloaded_tick: Option<Tick>,
    /// One for each of `Kinds.abilities`.
    pub abilities: Vec<AbilityState>,
    /// The pawn sits in a car that it can't get out of.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<bool>", optional)]
    pub locked_in: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CarriedWeapon {
    /// A key of `Kinds.weapons`.
    pub name: String,
    /// Null for a weapon with no magazine.
    pub loaded: Option<u32>,
    /// Null for endless ammunition.
    pub spare: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AbilityState {
    pub allowed: bool,
    /// When its cooldown ends, if it has one running.
    pub ready_tick: Option<Tick>,
}
