//! What a game is made of, and every limit. Internal to runhost.
//!
//! These are the types that the physics, the artifact and the sandbox share. No message, route or token is here, so a
//! change to one of those doesn't build the physics again. `runhost-protocol` has them, and exports all of this too.

mod abilities;
pub mod cache;
mod ids;
mod input;
pub mod kinds;
mod limits;
mod motion;
mod params;
mod properties;
mod release;
mod roster;
pub mod saving;
pub mod scene;
pub mod show;
mod simulation;
mod state;
mod time;
mod timing;

pub use abilities::{Ability, AbilityState, CarriedWeapon, GamepadButton, Gear};
pub use ids::{Digest, EntityId, NotADigest, SeatIndex, TeamIndex, is_safe_id};
pub use input::{Controls, InputMessage, PlayerInput, Verbs};
pub use limits::{Limits, bounds};
pub use motion::{Keyframe, Motion, MotionChange, Mover};
pub use params::{JsonObject, Param, ParamType};
pub use properties::{Allowed, LAYERS, Properties, Property};
pub use release::{RELEASE, ReleaseLine};
pub use roster::{JsonText, SeatSpec, name_problem};
pub use simulation::Simulation;
pub use state::{Blast, Entity, OwnMotion, PartState, PartTurn, Shot, Slide, State, Traits, Usable, Verb};
pub use time::{Millis, TICKS_PER_SECOND, TICKS_PER_STATE, Tick};
pub use timing::{Timing, TimingOverrides};

/// For what JSON leaves out, so that a mission or a player who uses none of it sends and stores what release 0.1 did.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
