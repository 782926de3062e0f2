//! Every type that crosses a wire, and the tokens. Internal to runhost.
//!
//! There is no behaviour here beyond checking and encoding: no clock, no socket, no game.
//! [`socket`] is what players speak, [`rooms`] what a game server is told, [`api`] what a backend sends.

pub mod api;
pub mod binary;
mod error;
mod fingerprint;
mod ids;
mod input;
pub mod kinds;
mod limits;
pub mod lobby;
mod release;
mod result;
pub mod rooms;
pub mod scene;
mod simulation;
pub mod socket;
mod state;
mod time;
mod timing;
#[cfg(not(target_family = "wasm"))]
pub mod token;
mod typescript;

pub use error::{CloseCode, ErrorBody, ErrorCode};
pub use ids::{Digest, EntityId, SeatIndex, TeamIndex, is_safe_id};
pub use input::{Controls, InputMessage, PlayerInput};
pub use limits::{Limits, bounds};
pub use release::{RELEASE, ReleaseLine};
pub use result::{Outcome, RunResult, Scores, SeatResult};
pub use simulation::Simulation;
pub use state::{Entity, OwnMotion, PartState, Shot, State, Traits};
pub use time::{Millis, TICKS_PER_SECOND, TICKS_PER_STATE, Tick};
pub use timing::{Timing, TimingOverrides};
pub use typescript::typescript_modules;

/// A JSON object, as params and manifests carry them.
pub type JsonObject = std::collections::BTreeMap<String, serde_json::Value>;
