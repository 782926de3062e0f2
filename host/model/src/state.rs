//! The world as one player sees it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{EntityId, Properties, SeatIndex, TeamIndex, Tick, is_default};

/// Sent 20 times a second. Metres, radians, y up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub tick: Tick,
    /// The last `seq` that was applied; 0 before any.
    pub ack: u32,
    /// The first tick that it was applied in.
    pub ack_tick: Tick,
    /// What the player steers: its pawn, or the car that it drives. Null while it has no pawn in the world.
    pub you: Option<EntityId>,
    /// The teammate to show while the player is out.
    pub watching: Option<EntityId>,
    pub own: OwnMotion,
    /// What is near or relevant, in order of id.
    pub entities: Vec<Entity>,
    /// The shots since the last state.
    pub shots: Vec<Shot>,
    /// The map's named parts that are moved, hidden or unblocked.
    pub parts: Vec<PartState>,
    /// The explosions since the last state.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<Vec<Blast>>", optional)]
    pub blasts: Vec<Blast>,
    /// The steps that the world has taken, which motions are timed by. Absent while there is no motion.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub step: Option<u32>,
}

/// What prediction needs to know of `you`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OwnMotion {
    pub velocity: [f32; 3],
    /// A car's turning, in radians a second to the left.
    pub yaw_rate: f32,
    /// A car's steering, from -1 (left) to 1. It follows the input at `Movement.steerRate`.
    pub steer: f32,
    pub grounded: bool,
    /// The server holds this player's input: only looking is free.
    pub held: bool,
    /// A bit for each ability whose key was down in this tick, and for each of those that is in effect.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<u16>", optional)]
    pub abilities_down: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<u16>", optional)]
    pub abilities_active: u16,
    /// A bit for each ability that isn't allowed, or is cooling down.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<u16>", optional)]
    pub abilities_blocked: u16,
    /// How far the holding of `use` has got, from 0 to 1.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<f32>", optional)]
    pub use_progress: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Entity {
    pub id: EntityId,
    /// A person's feet, or the centre of a car's or prop's box.
    pub position: [f32; 3],
    /// Yaw about y, then pitch about x, then roll about z. A person's pitch is where it aims.
    pub rotation: [f32; 3],
    #[serde(flatten)]
    pub traits: Traits,
}

/// What seldom changes of an entity.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Traits {
    /// A key of `Scene.kinds`.
    pub kind: Arc<str>,
    /// Rounded up, so 0 is dead or wrecked. Absent for what can't be hurt.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub health: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub max_health: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub team: Option<TeamIndex>,
    /// The seat whose pawn this is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub seat: Option<SeatIndex>,
    /// The car that a person sits in, or whatever carries a prop.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub parent: Option<EntityId>,
    /// A person's place in its car; 0 drives.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub place: Option<u32>,
    /// An enemy of every team.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub hostile: bool,
    /// A name to show above it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub label: Option<Arc<str>>,
    /// What pressing `use` beside it does, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub prompt: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<bool>", optional)]
    pub crouching: bool,
    /// The kind of person or prop to show it as.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub disguise: Option<Arc<str>>,
    /// The weapon in its hands, if that may not be its kind's. Empty for none.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub weapon: Option<Arc<str>>,
    /// Those that differ from its kind's.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub properties: Option<Arc<Properties>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Blast {
    pub position: [f32; 3],
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Shot {
    pub by: EntityId,
    pub from: [f32; 3],
    pub to: [f32; 3],
    pub hit: Option<EntityId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PartState {
    pub name: Arc<str>,
    /// From where the map has it.
    pub offset: [f32; 3],
    pub visible: bool,
    pub solid: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub turn: Option<PartTurn>,
}

/// A point `p` of the part, as the map has it, is at `rotation * (p - pivot) + pivot + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PartTurn {
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    pub pivot: [f32; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Usable {
    pub entity: EntityId,
    /// `use` for an entity with a prompt, and `enter` for a car.
    pub verb: Verb,
    /// How long the key must be held.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<f32>", optional)]
    pub hold_s: f32,
}

/// A part that moves at an even speed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Slide {
    pub name: String,
    /// The offset that it ends at.
    pub to: [f32; 3],
    pub ends_tick: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Verb {
    Reach,
    Enter,
    Use,
    Attack,
    Hold,
}
