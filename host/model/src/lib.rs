//! What a game is made of, and every limit. Internal to runhost.
//!
//! These are the types that the physics, the artifact and the sandbox share. No message, route or token is here, so a
//! change to one of those doesn't build the physics again. `runhost-protocol` has them, and exports all of this too.

mod ids;
mod input;
pub mod kinds;
mod limits;
mod params;
mod release;
mod roster;
pub mod scene;
mod simulation;
mod state;
mod time;
mod timing;

pub use ids::{Digest, EntityId, NotADigest, SeatIndex, TeamIndex, is_safe_id};
pub use input::{Controls, InputMessage, PlayerInput};
pub use limits::{Limits, bounds};
pub use params::{JsonObject, Param, ParamType};
pub use release::{RELEASE, ReleaseLine};
pub use roster::{JsonText, SeatSpec, name_problem};
pub use simulation::Simulation;
pub use state::{Entity, OwnMotion, PartState, Shot, Slide, State, Traits, Usable, Verb};
pub use time::{Millis, TICKS_PER_SECOND, TICKS_PER_STATE, Tick};
pub use timing::{Timing, TimingOverrides};
