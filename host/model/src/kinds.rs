//! The kinds of person, car, prop and weapon that a manifest names, and that clients are told.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A name means one kind, whichever of the first three tables it is in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Kinds {
    pub people: BTreeMap<String, PersonKind>,
    pub cars: BTreeMap<String, CarKind>,
    pub props: BTreeMap<String, PropKind>,
    pub weapons: BTreeMap<String, Weapon>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PersonKind {
    /// Width, height and length. A person collides as a capsule of this width and height.
    pub size: [f32; 3],
    pub health: f32,
    /// Metres a second.
    pub speed: f32,
    pub jump_speed: f32,
    /// A key of `weapons`.
    pub weapon: Option<String>,
    /// A key of `Scene.models`.
    pub model: Option<String>,
    /// `#rrggbb`, for a kind without a model.
    pub color: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CarKind {
    /// The body's box. Its underside rides `Movement.rideHeight` above the ground.
    pub size: [f32; 3],
    pub health: f32,
    pub mass: f32,
    /// Metres a second.
    pub top_speed: f32,
    /// Metres a second squared, from rest.
    pub acceleration: f32,
    pub braking: f32,
    /// The front wheels' full lock, in radians.
    pub steering: f32,
    /// The sideways acceleration that steering is limited to.
    pub grip: f32,
    /// The driver and the passengers.
    pub places: u32,
    pub model: Option<String>,
    pub color: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PropKind {
    pub size: [f32; 3],
    /// 0 for a prop that stays where it is put.
    pub mass: f32,
    /// Whether it stops people, cars and shots.
    pub solid: bool,
    /// Null for a prop that can't be hurt.
    pub health: Option<f32>,
    pub model: Option<String>,
    pub color: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Weapon {
    pub damage: f32,
    /// Metres.
    pub range: f32,
    /// Shots a second.
    pub rate: f32,
    /// The widest miss of the mission's people, in radians. Players hit what they aim at.
    pub spread: f32,
}

/// The constants of movement, which clients predict with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Movement {
    /// Pulls on people. More than the Earth's, or jumps feel floaty.
    pub person_gravity: f32,
    /// Pulls on cars and props.
    pub gravity: f32,
    /// How fast a person's velocity approaches the wished one, on the ground and in the air.
    pub ground_acceleration: f32,
    pub air_acceleration: f32,
    /// The highest kerb that a person walks over.
    pub step_height: f32,
    /// The y of the normal of the steepest ground that a person stands on.
    pub walkable_normal_y: f32,
    /// Where shots start, as a share of the person's height.
    pub eye_share: f32,
    /// How far from a thing's box a person can use it.
    pub use_reach: f32,
    pub ride_height: f32,
    /// The distance between a car's axles, as a share of its length.
    pub wheelbase_share: f32,
    /// How fast steering follows the input, in full locks a second.
    pub steer_rate: f32,
    /// A car's top speed in reverse, as a share of its top speed.
    pub reverse_share: f32,
    /// How a car slows with no pedal down, in metres a second squared.
    pub coasting: f32,
}

pub const MOVEMENT: Movement = Movement {
    person_gravity: 20.0,
    gravity: 9.81,
    ground_acceleration: 40.0,
    air_acceleration: 10.0,
    step_height: 0.5,
    walkable_normal_y: 0.64,
    eye_share: 0.85,
    use_reach: 2.0,
    ride_height: 0.35,
    wheelbase_share: 0.62,
    steer_rate: 5.0,
    reverse_share: 0.35,
    coasting: 1.5,
};
