//! The open lobby's routes, under `/lobby`. They need no key, and serve only the pages that come with runhost.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::scene::MissionInfo;
use crate::{JsonObject, RunResult, TimingOverrides};

/// The answer of `GET /lobby`.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Lobby {
    pub missions: Vec<MissionInfo>,
    /// Live guest runs with an open seat.
    pub open: Vec<OpenParty>,
    /// The latest guest runs, newest first. A guest's account is its name.
    pub results: Vec<RunResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct OpenParty {
    pub party: String,
    pub mission: String,
    pub players: u32,
    pub open: u32,
}

/// The body of `POST /lobby/parties`, which answers with the owner's `Membership`.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct NewParty {
    pub mission: String,
    #[serde(default)]
    #[ts(as = "Option<JsonObject>", optional)]
    pub params: JsonObject,
    #[serde(default)]
    #[ts(type = "Record<string, number>", optional)]
    pub timing: Option<TimingOverrides>,
}

/// Also the answer of `POST /lobby/parties/{party}/members`, which a visitor of an invite sends.
/// Once the run has started, that takes an open seat or is refused with the reason.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Membership {
    /// Goes into the invite.
    pub party: String,
    /// The member's secret: the bearer token for the party's other routes.
    pub member: String,
}

/// The answer of `GET /lobby/parties/{party}`. A member that stops asking before the start loses its place.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PartyView {
    pub mission: MissionInfo,
    /// The names that the server gave, the owner's first.
    pub members: Vec<String>,
    /// The asker's index in `members`.
    pub you: u32,
    /// Set once the run has started.
    pub run: Option<String>,
    pub join_url: Option<String>,
}

/// The body of `POST /lobby/parties/{party}/start`, for the owner. It answers with a `PartyView`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct StartParty {
    /// Bots take the empty seats.
    pub bots: bool,
}

/// The answer of `POST /lobby/levels/{mission}/play`.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LobbyLevel {
    pub join_url: String,
}
