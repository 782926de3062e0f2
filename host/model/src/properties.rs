//! The numbers that a kind declares and that one entity can change while it plays.
//!
//! This one table serves the manifest, the mission's imports, the states and prediction.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::kinds::Class;

/// What differs from the defaults. A flag is 0 or 1, and a set of layers the sum of 2^layer.
pub type Properties = BTreeMap<Property, f32>;

pub const LAYERS: u32 = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Allowed {
    Number(RangeInclusive<f32>),
    Flag,
    Layer,
    Layers,
}

macro_rules! properties {
    ($($(#[$doc:meta])* $variant:ident $name:literal: $($class:ident)|+, $allowed:expr, $default:literal;)*) => {
        /// `runhost.bin.v2` sends one as its place in this list, so a new one goes last.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
        #[serde(rename_all = "camelCase")]
        pub enum Property {
            $($(#[$doc])* $variant,)*
        }

        impl Property {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn applies_to(self, class: Class) -> bool {
                match self { $(Self::$variant => [$(Class::$class),+].contains(&class),)* }
            }

            pub fn allowed(self) -> Allowed {
                use Allowed::*;
                match self { $(Self::$variant => $allowed,)* }
            }

            /// For a kind that neither has a field of this name nor declares it.
            pub fn fallback(self) -> f32 {
                match self { $(Self::$variant => $default,)* }
            }
        }
    };
}

properties! {
    /// Metres a second, on foot.
    Speed "speed": Person, Number(0.0..=12.0), 0.0;
    /// Metres a second, upwards. A car with none doesn't jump.
    JumpSpeed "jumpSpeed": Person | Car, Number(0.0..=20.0), 0.0;
    /// A multiple of the usual pull.
    Gravity "gravity": Person | Car | Prop, Number(0.0..=5.0), 1.0;
    /// A person can only look and use abilities. A car or prop hangs where it is.
    Frozen "frozen": Person | Car | Prop, Flag, 0.0;
    Invulnerable "invulnerable": Person | Car | Prop, Flag, 0.0;
    /// A multiple of `speed`, while sprinting. At 1 there is no sprinting.
    Sprint "sprint": Person, Number(1.0..=2.0), 1.0;
    /// A multiple of `speed`, while crouching. At 0 there is no crouching.
    Crouch "crouch": Person, Number(0.0..=1.0), 0.0;
    TopSpeed "topSpeed": Car, Number(1.0..=80.0), 0.0;
    /// A car's power, in metres a second squared.
    Acceleration "acceleration": Car, Number(0.5..=30.0), 0.0;
    Braking "braking": Car, Number(5.0..=40.0), 0.0;
    Grip "grip": Car, Number(2.0..=25.0), 0.0;
    /// The share of its speed that it comes back with.
    Bounce "bounce": Prop, Number(0.0..=1.0), 0.0;
    Friction "friction": Prop, Number(0.0..=4.0), 0.6;
    /// The share of its speed, and of its spin, that it loses in a second.
    Drag "drag": Prop, Number(0.0..=20.0), 0.0;
    SpinDrag "spinDrag": Prop, Number(0.0..=20.0), 0.0;
    /// Metres a second. A prop with no mass throws whoever stands or drives on it along its own up.
    Launch "launch": Prop, Number(0.0..=40.0), 0.0;
    Layer "layer": Person | Car | Prop, Layer, 0.0;
    /// It passes through the entities of these layers, and they through it.
    Ignores "ignores": Person | Car | Prop, Layers, 0.0;
    /// The mission is told what it touches.
    Contacts "contacts": Person | Car | Prop, Flag, 0.0;
    /// How far it sees, in metres. At 0 it notices nobody, and on an order to fight knows where every enemy is.
    Sight "sight": Person | Car | Prop, Number(0.0..=200.0), 0.0;
    /// The whole width of its cone of sight, in radians.
    SightAngle "sightAngle": Person | Car | Prop, Number(0.0..=6.3), 2.0;
    /// A multiple of how far noises carry. At 0 it is deaf.
    Hearing "hearing": Person | Car | Prop, Number(0.0..=10.0), 0.0;
}

impl Property {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|property| property.name() == name)
    }

    /// Clients are told only what they need to show and to predict.
    pub fn is_public(self) -> bool {
        !matches!(self, Self::Contacts | Self::Sight | Self::SightAngle | Self::Hearing)
    }

    /// The words for what it takes, if `value` isn't that.
    pub fn wants(self, value: f32) -> Option<String> {
        let is_whole_below = |end: u32| (0.0..end as f32).contains(&value) && value.fract() == 0.0;
        match self.allowed() {
            Allowed::Number(range) => {
                (!range.contains(&value)).then(|| format!("from {} to {}", range.start(), range.end()))
            }
            Allowed::Flag => (!is_whole_below(2)).then(|| "0 or 1".to_owned()),
            Allowed::Layer => (!is_whole_below(LAYERS)).then(|| format!("a whole number from 0 to {}", LAYERS - 1)),
            Allowed::Layers => {
                (!is_whole_below(1 << LAYERS)).then(|| format!("a set of layers from 0 to {}", LAYERS - 1))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_property_has_one_name_in_the_manifest_and_on_the_wire() {
        for &property in Property::ALL {
            assert_eq!(serde_json::json!(property), property.name());
        }
    }
}
