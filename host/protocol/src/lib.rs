//! Every message that crosses a wire, and the tokens. Internal to runhost.
//!
//! There is no behaviour here beyond checking and encoding: no clock, no socket, no game.
//! [`socket`] is what players speak, [`rooms`] what a game server is told, [`api`] and [`platform`] what a backend sends.

pub mod api;
pub mod binary;
mod error;
mod fingerprint;
mod labels;
pub mod lobby;
pub mod moving;
mod numbers;
pub mod platform;
pub mod progress;
pub mod queues;
mod result;
pub mod rooms;
pub mod show;
pub mod socket;
pub mod statement;
pub mod token;
mod typescript;
pub mod webtransport;
pub mod widgets;

pub use error::{CloseCode, ErrorBody, ErrorCode};
pub use fingerprint::seats_fingerprint;
pub use labels::{Label, Labels, Placement};
pub use numbers::make_whole_numbers_integers;
pub use result::{HIDDEN_ACCOUNT, Outcome, RunResult, Scores, SeatResult};
pub use runhost_model::*;
pub use typescript::typescript_modules;
