//! Every type that crosses a wire, and the tokens. Internal to runhost.
//!
//! There is no behaviour here beyond checking and encoding: no clock, no socket, no game.
//! [`socket`] is what players speak, [`rooms`] what a game server is told, [`api`] what a backend sends.

pub mod api;
pub mod binary;
mod error;
mod ids;
mod input;
pub mod kinds;
mod limits;
pub mod lobby;
mod result;
pub mod rooms;
pub mod scene;
pub mod socket;
mod state;
mod time;
mod timing;
pub mod token;
mod typescript;

pub use error::{CloseCode, ErrorBody, ErrorCode};
pub use ids::{Digest, EntityId, SeatIndex, TeamIndex, is_safe_id};
pub use input::{Controls, InputMessage, PlayerInput};
pub use limits::{Limits, bounds};
pub use result::{Outcome, RunResult, Scores, SeatResult};
pub use state::{Entity, OwnMotion, PartState, Shot, State, Traits};
pub use time::{Millis, TICKS_PER_SECOND, TICKS_PER_STATE, Tick};
pub use timing::{Timing, TimingOverrides};
pub use typescript::typescript_modules;

/// This build's release, as servers announce it.
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// A JSON object, as params and manifests carry them.
pub type JsonObject = std::collections::BTreeMap<String, serde_json::Value>;
