//! The world as one player sees it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{EntityId, SeatIndex, TeamIndex, Tick};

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Usable {
    pub entity: EntityId,
    /// `use` for an entity with a prompt, and `enter` for a car.
    pub verb: Verb,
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
