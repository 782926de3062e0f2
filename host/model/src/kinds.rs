//! The kinds of person, car, prop and weapon that a manifest names, and that clients are told.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Ability, Properties, Property, is_default};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Person,
    Car,
    Prop,
}

/// A name means one kind, whichever of the first three tables it is in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Kinds {
    pub people: BTreeMap<String, PersonKind>,
    pub cars: BTreeMap<String, CarKind>,
    pub props: BTreeMap<String, PropKind>,
    pub weapons: BTreeMap<String, Weapon>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<Vec<Ability>>", optional)]
    pub abilities: Vec<Ability>,
}

impl Kinds {
    pub fn class_of(&self, kind: &str) -> Option<Class> {
        let person = self.people.contains_key(kind).then_some(Class::Person);
        person
            .or(self.cars.contains_key(kind).then_some(Class::Car))
            .or(self.props.contains_key(kind).then_some(Class::Prop))
    }

    /// Every property of a kind, in the order of [`Property::ALL`].
    pub fn values_of(&self, kind: &str) -> [f32; Property::ALL.len()] {
        let mut values = std::array::from_fn(|index| Property::ALL[index].fallback());
        let mut take = |fields: &[(Property, f32)], declared: &Properties| {
            let all = fields.iter().copied().chain(declared.iter().map(|(property, value)| (*property, *value)));
            all.for_each(|(property, value)| values[property as usize] = value);
        };
        if let Some(person) = self.people.get(kind) {
            take(&[(Property::Speed, person.speed), (Property::JumpSpeed, person.jump_speed)], &person.properties);
        } else if let Some(car) = self.cars.get(kind) {
            let fields = [
                (Property::TopSpeed, car.top_speed),
                (Property::Acceleration, car.acceleration),
                (Property::Braking, car.braking),
                (Property::Grip, car.grip),
            ];
            take(&fields, &car.properties);
        } else if let Some(prop) = self.props.get(kind) {
            take(&[], &prop.properties);
        }
        values
    }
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
    /// What it carries besides `weapon`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub other_weapons: Vec<String>,
    /// Those that have no field of their own.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<Properties>", optional)]
    pub properties: Properties,
    /// The model's clip for each `Stance`. For one that is left out, a client goes by the clips' names.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(type = "Partial<Record<Stance, string>>", optional)]
    pub clips: BTreeMap<String, String>,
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
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<Properties>", optional)]
    pub properties: Properties,
    /// The weapon whose blast goes off when it is wrecked.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub explodes: Option<String>,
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
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<Shape>", optional)]
    pub shape: Shape,
    /// The corners of a `hull`, from its middle.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<Vec<[f32; 3]>>", optional)]
    pub hull: Vec<[f32; 3]>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<Properties>", optional)]
    pub properties: Properties,
    /// The weapon whose blast goes off when it is wrecked.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub explodes: Option<String>,
}

/// Each fills the kind's size. A cylinder stands upright.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Shape {
    #[default]
    Box,
    Ball,
    Cylinder,
    Hull,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Weapon {
    pub damage: f32,
    /// Metres.
    pub range: f32,
    /// Shots a second.
    pub rate: f32,
    /// The widest miss of the mission's people, in radians. Players hit what they aim at.
    pub spread: f32,
    /// Above 0 it is swung, and hits all within its range and this many radians.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<f32>", optional)]
    pub arc: f32,
    /// The kind of prop that it fires. A solid one bounces until its time is up; any other ends on what it hits.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub projectile: Option<String>,
    /// The projectile's, in metres a second. Its time is up after `range / speed` seconds.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<f32>", optional)]
    pub speed: f32,
    /// The radius in which it deals its damage, round where it lands.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<f32>", optional)]
    pub blast: f32,
    /// The speed that it throws its targets back at.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<f32>", optional)]
    pub push: f32,
    /// 0 for a weapon that is never reloaded.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<u32>", optional)]
    pub magazine: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<f32>", optional)]
    pub reload_s: f32,
    /// What is spare besides a full magazine. Absent for endless.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub ammo: Option<u32>,
    /// How far it is heard, in metres, if not as far as is usual.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub noise: Option<f32>,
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
