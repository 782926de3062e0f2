//! The open lobby's routes, under `/lobby`. They need no key, and serve only the pages that come with runhost.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::scene::MissionInfo;
use crate::socket::SeatState;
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
    /// Those who are connected.
    pub players: u32,
    /// A bot's place counts as open.
    pub open: u32,
}

/// The body of `POST /lobby/parties`, which answers with the leader's `Membership`.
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

/// The body of `POST /lobby/parties/{party}/members`, which a visitor of an invite sends. It answers with a `Membership`.
/// While a run is being played, a newcomer takes an open seat of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct JoinParty {
    /// The secrets that this browser has had. It is the first of those members again whose tab is gone.
    pub returning: Vec<String>,
    /// With no seat open, it waits for the next run instead of being refused.
    pub waits: bool,
}

/// `DELETE /lobby/parties/{party}/member` gives it up.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Membership {
    /// Goes into the invite.
    pub party: String,
    /// The member's secret: the bearer token for the party's other routes.
    pub member: String,
}

/// The answer of `GET /lobby/parties/{party}`, and of `POST /lobby/parties/{party}/seat`, which takes an open seat.
///
/// Asking is what keeps a member's place. With `?after=REVISION` the answer waits for a change, and a member whose
/// connection is cut meanwhile is away a moment later. `?peek=true` asks without coming back.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PartyView {
    /// The one that is being played, or else the one to be played next.
    pub mission: MissionInfo,
    /// The names that the server gave to those who are here, the leader's first.
    pub members: Vec<String>,
    /// The id of the mission that each of them wants next.
    pub votes: Vec<Option<String>>,
    /// The asker's index in `members`.
    pub you: u32,
    /// The party's latest run.
    pub run: Option<String>,
    /// That run isn't over.
    pub playing: bool,
    /// It has a seat for a late joiner.
    pub open: bool,
    /// The asker's seat in it, while it is played.
    pub seat: Option<SeatState>,
    pub join_url: Option<String>,
    pub revision: u32,
}

/// The body of `PUT /lobby/parties/{party}/vote`, which answers with a `PartyView`.
/// The mission with the most votes is next, and a tie goes to whoever is first in `members`.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct MissionVote {
    pub mission: String,
}

/// The body of `POST /lobby/parties/{party}/start`, for the leader. It answers with a `PartyView`.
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

/// The answer of `GET /lobby/runs/{run}`, for a guest run that has ended.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct LobbyResult {
    pub result: RunResult,
    /// The version that was played.
    pub mission: MissionInfo,
    /// The recording arrives just after the result, and expires before it.
    pub recorded: bool,
}

/// The answer of `POST /lobby/runs/{run}/replay`: the bearer token for the routes of the page `/watch`.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct LobbyReplay {
    pub token: String,
}

/// Quick play.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct NewLobbyTicket {
    pub mission: String,
    #[serde(default)]
    #[ts(optional)]
    pub name: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LobbyTicket {
    pub status: crate::queues::TicketStatus,
    pub run: Option<String>,
    pub join_url: Option<String>,
}
