//! What a moving part or prop is going to do. Clients are told, so that they can predict it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::EntityId;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Mover {
    Part(String),
    Prop(EntityId),
}

/// A point `p` of the mover at rest is at `rotation * (p - pivot) + pivot + offset`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Motion {
    /// The `step` of the world that it started in.
    pub start_step: u32,
    /// How far along it was then.
    pub head_start_steps: u32,
    /// Where it was then.
    pub from: Keyframe,
    pub keyframes: Vec<Keyframe>,
    /// After the last keyframe it heads for the first again.
    pub looped: bool,
    /// It slows down into each keyframe.
    pub eased: bool,
    /// A steady turning on top of the keyframes: its axis, as long as its radians a second.
    pub spin: [f32; 3],
    pub pivot: [f32; 3],
    /// A prop's middle and rotation at rest.
    pub rest: ([f32; 3], [f32; 4]),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Keyframe {
    /// Since the keyframe before.
    pub steps: u32,
    pub offset: [f32; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct MotionChange {
    pub mover: Mover,
    /// Null once it has stopped or gone.
    pub motion: Option<Motion>,
}
