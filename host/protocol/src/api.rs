//! What a backend sends to the API, and what it gets.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::platform::VersionState;
use crate::progress::SaveFate;
use crate::scene::MissionInfo;
use crate::{
    Digest, JsonObject, JsonText, Labels, Param, Placement, RunResult, SeatIndex, SeatSpec, TeamIndex, TimingOverrides,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewRun {
    /// An id, `id@version` or a digest.
    #[schema(example = "hold-out")]
    pub mission: String,
    #[schema(min_items = 1)]
    pub seats: Vec<SeatSpec>,
    #[serde(default)]
    #[schema(value_type = Object)]
    pub params: JsonObject,
    #[serde(default)]
    pub timing: TimingOverrides,
    /// Random when left out.
    #[serde(default)]
    pub seed: Option<u64>,
    /// The oldest `major.minor` of a game server that may take the run.
    #[serde(default)]
    #[schema(pattern = "^[0-9]{1,9}\\.[0-9]{1,9}$")]
    pub release_line: Option<String>,
    /// Your own JSON, for the run's record and events. No mission or player sees it.
    #[serde(default)]
    #[schema(value_type = Option<serde_json::Value>)]
    pub metadata: Option<JsonText>,
    /// It may be of a version that is held. Pay nothing for it.
    #[serde(default)]
    pub practice: bool,
    #[serde(default)]
    pub placement: Placement,
    /// The result that players get names no account.
    #[serde(default)]
    pub hide_accounts: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct OpenedRun {
    pub id: String,
    pub server: String,
    pub seats: Vec<SeatTicket>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SeatTicket {
    pub seat: SeatIndex,
    pub account: String,
    pub team: TeamIndex,
    /// Null for a bot.
    pub join_url: Option<String>,
}

/// One seat, or several that are added together or not at all.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(untagged)]
pub enum NewSeats {
    One(SeatSpec),
    Several { seats: Vec<SeatSpec> },
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(untagged)]
pub enum AddedSeats {
    One(SeatTicket),
    Several { seats: Vec<SeatTicket> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, ToSchema)]
pub struct RosterEntry {
    pub seat: SeatIndex,
    pub account: String,
    /// Null for a seat that release 0.1 added.
    pub team: Option<TeamIndex>,
    pub party: Option<String>,
    pub bot: bool,
    /// What became of its save, if the result has one that counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub save: Option<SaveFate>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunRecord {
    pub id: String,
    pub mission: String,
    pub version: String,
    pub status: RunStatus,
    /// For a lost run: `noShow`, `serverSilent` or `roomVanished`. For a closed one: `closedByBackend`.
    /// For an ended one whose result the database has damaged: `resultDamaged`.
    pub reason: Option<String>,
    /// Where it is now, or where it ended.
    pub server: String,
    /// How often it has gone on on another server, by a move or a failover.
    #[serde(default)]
    pub moves: u32,
    #[schema(format = DateTime)]
    pub opened_at: String,
    #[schema(format = DateTime)]
    pub ended_at: Option<String>,
    /// When its server last listed its room.
    #[schema(format = DateTime)]
    pub last_heard_at: String,
    /// The open seats of each team, when its server last listed its room.
    pub open: Vec<u32>,
    pub result: Option<RunResult>,
    #[serde(default)]
    pub roster: Vec<RosterEntry>,
    #[serde(default)]
    #[ts(type = "unknown")]
    #[schema(value_type = Option<serde_json::Value>)]
    pub metadata: Option<JsonText>,
    #[serde(default)]
    pub practice: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum RunStatus {
    Open,
    Ended,
    Lost,
    Closed,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct RunPage {
    pub runs: Vec<RunRecord>,
    /// Pass it as `after` for the next page; null on the last.
    pub next: Option<String>,
}

/// A change of a run's status: the body of a webhook, and an entry of `GET /events`.
#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct RunEvent {
    /// The same on every delivery, and the `webhook-id` header.
    pub id: String,
    /// `run.open`, `run.ended`, `run.lost` or `run.closed`; or `ticket.matched`, from a queue that asks for that.
    #[serde(rename = "type")]
    pub kind: String,
    #[schema(format = DateTime)]
    pub timestamp: String,
    pub data: RunRecord,
    /// For `ticket.matched`, whose `data` is the run that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub ticket: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct EventPage {
    pub events: Vec<RunEvent>,
    /// Pass it as `after` to get what happens later. No event is ever added before it.
    pub next: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Published {
    pub digest: Digest,
    pub mission: String,
    pub version: String,
    /// It waits for review. If it is to be current, it will be once it is live.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub held: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct MissionList {
    pub missions: Vec<MissionEntry>,
    #[serde(default)]
    pub next: Option<String>,
}

/// A mission, as its current version describes it, or its newest if it has none.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct MissionEntry {
    #[serde(flatten)]
    pub info: MissionInfo,
    pub digest: Digest,
    pub bundled: bool,
    pub params: BTreeMap<String, Param>,
    /// Every version, oldest first.
    pub versions: Vec<String>,
    /// Of the current version. Null if there is none.
    #[serde(default)]
    pub state: Option<VersionState>,
    /// Null for the operator's.
    #[serde(default)]
    pub creator: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct SetCurrent {
    pub version: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct LevelPlayer {
    /// Left out for a guest, whom the level must admit.
    pub account: Option<String>,
    /// Shown to other players.
    pub name: Option<String>,
    /// For the mission. The player can read it in its join URL, and can't change it.
    #[schema(value_type = Option<serde_json::Value>)]
    pub data: Option<JsonText>,
}

/// For one player, or with `players` for a party.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct PlayLevel {
    /// Left out for a guest, whom the level must admit.
    pub account: Option<String>,
    pub name: Option<String>,
    #[schema(value_type = Option<serde_json::Value>)]
    pub data: Option<JsonText>,
    /// They get places in one room.
    pub players: Option<Vec<LevelPlayer>>,
    /// Your name for a room that only requests with this name lead to.
    pub private: Option<String>,
    /// With `private`, it may be of a version that is held.
    pub practice: bool,
    pub placement: Placement,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LevelTicket {
    pub room: String,
    /// The first player's.
    pub join_url: String,
    /// Each player's, in the order of `players`.
    #[serde(default)]
    pub join_urls: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct ServerList {
    pub servers: Vec<ServerEntry>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ServerEntry {
    pub id: String,
    pub url: String,
    pub release: Option<String>,
    pub players: u32,
    pub capacity: u32,
    pub rooms: u32,
    pub runs: u32,
    pub max_runs: Option<u32>,
    pub draining: bool,
    pub reachable: bool,
    /// How late its ticks start.
    pub lateness_ms: u32,
    pub reports_waiting: u32,
    /// The age of the oldest record of a journal that the API doesn't have yet.
    #[serde(default)]
    pub unshipped_ms: u32,
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, String>)]
    pub labels: Labels,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MoveRun {
    /// A server's id. Without it, the one that a new run would go to.
    #[serde(default)]
    pub server: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct MovedRun {
    pub server: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FoundRun {
    pub join_url: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Erased {
    /// The runs that the account was removed from.
    pub runs: u32,
}
