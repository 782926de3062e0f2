use std::marker::PhantomData;

use super::error::asked;
use super::host::bodies;
use super::{Entity, Result};

/// Something that a kind declares in the manifest, and that [`Entity::set`] changes for one entity.
#[derive(Clone, Copy, Debug)]
pub struct Property<T>(&'static str, PhantomData<T>);

/// A set of the layers 0 to 15.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layers(u32);

/// The host takes every value as a number.
pub trait Value {
    fn to_number(self) -> f32;
    fn from_number(number: f32) -> Self;
}

macro_rules! properties {
    ($($type:ty { $($(#[$doc:meta])* $constant:ident $name:literal,)* })*) => {$(
        impl Property<$type> {
            $($(#[$doc])* pub const $constant: Self = Self($name, PhantomData);)*
        }
    )*};
}

properties! {
    f32 {
        /// A person's, in metres a second.
        SPEED "speed",
        /// A person's or a car's. A car with none doesn't jump.
        JUMP_SPEED "jumpSpeed",
        /// A multiple of the usual pull.
        GRAVITY "gravity",
        /// A multiple of a person's speed. At 1 there is no sprinting.
        SPRINT "sprint",
        /// A multiple of a person's speed. At 0 there is no crouching.
        CROUCH "crouch",
        /// A car's, in metres a second.
        TOP_SPEED "topSpeed",
        /// A car's power, in metres a second squared.
        ACCELERATION "acceleration",
        /// How hard a car brakes, in metres a second squared.
        BRAKING "braking",
        /// The sideways acceleration that a car's tyres hold.
        GRIP "grip",
        /// The share of its speed that a prop comes back with.
        BOUNCE "bounce",
        /// A prop's, from 0 to 4.
        FRICTION "friction",
        /// How fast a prop slows by itself: at 1, to 37% of its speed in a second.
        DRAG "drag",
        /// The same as [`DRAG`](Self::DRAG), for a prop's spin.
        SPIN_DRAG "spinDrag",
        /// The speed at which a prop with no mass throws whoever is on it.
        LAUNCH "launch",
        /// How far it sees, in metres.
        SIGHT "sight",
        /// The whole width of the cone, in radians.
        SIGHT_ANGLE "sightAngle",
        /// A multiple of how far noises carry.
        HEARING "hearing",
    }
    bool {
        /// A person can only look and use abilities. A car or prop hangs where it is.
        FROZEN "frozen",
        /// It can't be hurt, and shows no health.
        INVULNERABLE "invulnerable",
        /// Makes [`Run::touches`](crate::Run::touches) report what it touches.
        CONTACTS "contacts",
    }
    u32 {
        /// From 0 to 15. Two entities pass through each other if either ignores the other's layer.
        LAYER "layer",
    }
    Layers {
        /// It passes through the entities of these layers.
        IGNORES "ignores",
    }
}

/// Its properties.
impl Entity {
    /// The value in force.
    #[track_caller]
    pub fn get<T: Value>(self, property: Property<T>) -> Result<T> {
        asked(bodies::property_of(self.0, property.0)).map(T::from_number)
    }

    /// Sets a property for this one entity. A pawn keeps it until it respawns.
    #[track_caller]
    pub fn set<T: Value>(self, property: Property<T>, value: T) -> Result {
        asked(bodies::set_property(self.0, property.0, Some(value.to_number())))
    }

    /// Gives it its kind's value again.
    #[track_caller]
    pub fn reset<T>(self, property: Property<T>) -> Result {
        asked(bodies::set_property(self.0, property.0, None))
    }
}

impl Layers {
    /// The set of these layers.
    pub fn of(layers: &[u32]) -> Self {
        // What is out of range is left for the host to refuse.
        Self(layers.iter().fold(0, |set, &layer| set | 1 << layer.min(31)))
    }

    pub fn contains(self, layer: u32) -> bool {
        self.0 >> layer.min(31) & 1 == 1
    }
}

macro_rules! values {
    ($($type:ty: $to:expr, $from:expr;)*) => {$(
        impl Value for $type {
            fn to_number(self) -> f32 {
                $to(self)
            }

            fn from_number(number: f32) -> Self {
                $from(number)
            }
        }
    )*};
}

values! {
    f32: f32::from, f32::from;
    bool: f32::from, |number| number != 0.0;
    u32: |layer| layer as f32, |number| number as u32;
    Layers: |layers: Layers| layers.0 as f32, |number| Layers(number as u32);
}
