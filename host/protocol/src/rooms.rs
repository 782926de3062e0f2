//! What a game server is told and what it answers.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::socket::{Phase, SeatState};
use crate::webtransport::Offer;
use crate::{Digest, JsonObject, Labels, Millis, SeatIndex, SeatSpec, TeamIndex, TimingOverrides};

/// Ticks that start this late on average mean that a thread has all it can take, well before it would refuse a room.
pub const STRAINED: Millis = Millis(8);

/// The body of `PUT /rooms/{id}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct OpenRoom {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub artifact_url: Option<String>,
    /// With `bundled` it is optional, and the server refuses the room if its own copy differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub artifact_digest: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bundled: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<RunOrder>,
    /// Where its [statements](crate::statement::Statement) are PUT.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statement_url: Option<String>,
    /// Where a level room reads and writes its players' saves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saves_url: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunOrder {
    pub id: String,
    pub seats: Vec<SeatSpec>,
    #[serde(default)]
    pub params: JsonObject,
    #[serde(default)]
    pub timing: TimingOverrides,
    #[serde(default)]
    pub seed: Option<u64>,
    #[serde(default)]
    pub guest: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hide_accounts: bool,
    pub report_url: String,
    pub report_token: String,
    /// Where the finished journal is PUT, with the report's token.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub journal_url: Option<String>,
    /// Where the journal is sent as it is written, with the room secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ship_url: Option<String>,
    /// Where its snapshots are PUT, and its last is got from, with the report's token.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot_url: Option<String>,
    /// Where players ask for the run once this server is gone. One that starts with `/` is at the server's own address.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub find_url: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RoomStatus {
    pub id: String,
    pub mission: String,
    #[serde(default)]
    pub digest: Option<Digest>,
    /// The players that are connected.
    pub players: u32,
    pub capacity: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub run: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub phase: Option<Phase>,
    /// The open seats of each team.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub open: Option<Vec<u32>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub seats: Option<Vec<SeatStatus>>,
    /// The server holds the API's [`Confirmation`] of the run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(skip)]
    #[schema(ignore)]
    pub confirmed: bool,
    /// The accounts that were removed from a level room.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(skip)]
    #[schema(ignore)]
    pub barred: Vec<String>,
}

impl RoomStatus {
    /// The players that are connected, and those that a seat is kept for.
    pub fn load(&self) -> u32 {
        match &self.seats {
            Some(seats) if self.run.is_some() && self.phase != Some(Phase::Ended) => {
                seats.iter().filter(|seat| seat.state != SeatState::Gone).count() as u32
            }
            _ => self.players,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SeatStatus {
    pub seat: SeatIndex,
    pub account: String,
    pub team: TeamIndex,
    pub state: SeatState,
    #[serde(default, skip_serializing_if = "crate::is_default")]
    #[ts(as = "Option<bool>", optional)]
    pub voted_out: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub bot: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, ToSchema)]
pub struct RoomList {
    pub rooms: Vec<RoomStatus>,
    /// Differs for each start of a game server. Release 0.1 doesn't say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    #[schema(ignore)]
    pub instance: Option<String>,
}

/// A game server sends a run's [`Confirmation`] in this header of its report.
pub const CONFIRMATION_HEADER: &str = "runhost-confirmation";

/// The API's signed word that it has acknowledged a run. The run's server keeps it, and doesn't read it. With it, an
/// API whose database was restored from an older backup knows the run for its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Confirmation {
    pub confirmation: String,
}

/// Of several, the first. The others follow it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SeatAdded {
    pub seat: SeatIndex,
}

/// The answer of `GET /health`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Health {
    pub status: String,
    pub release: Option<String>,
    /// Connected players, and seats that are kept for one.
    pub players: u32,
    pub capacity: u32,
    pub rooms: u32,
    pub runs: u32,
    pub max_runs: Option<u32>,
    pub draining: bool,
    /// How late ticks start on its busiest thread, on average over about a second.
    pub lateness_ms: u32,
    pub reports_waiting: u32,
    /// The age of the oldest record of a journal that its API doesn't have yet.
    pub unshipped_ms: u32,
    /// An autoscaler may remove it once it is empty, so it asks to be filled before others of its kind are used.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub elastic: bool,
    #[serde(skip_serializing_if = "Labels::is_empty")]
    #[schema(value_type = std::collections::BTreeMap<String, String>)]
    pub labels: Labels,
    /// For the claim of that name in its join tokens.
    #[serde(rename = "webTransport", skip_serializing_if = "Option::is_none")]
    pub webtransport: Option<Offer>,
}

/// What a game server PUTs to its API every few seconds.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Heartbeat {
    /// Where the API reaches it.
    pub url: String,
    /// Where players reach it, if that is elsewhere.
    #[serde(default)]
    pub public_url: Option<String>,
    #[serde(flatten)]
    pub health: Health,
    /// Release 0.1 sends none, and is asked for its rooms instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<RoomChanges>,
}

/// What has become of a server's rooms since its last heartbeat.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RoomChanges {
    /// Differs for each start of the server.
    pub instance: String,
    /// Counts its heartbeats.
    pub beat: u32,
    /// Then `rooms` are all that it has. Otherwise the API must have taken the beat before.
    pub is_whole: bool,
    pub rooms: Vec<RoomNews>,
    pub gone: Vec<String>,
}

/// As much of a room's status as the API follows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct RoomNews {
    pub id: String,
    pub run: Option<String>,
    /// Somebody has joined its run.
    pub came: bool,
    /// Empty while no seat is.
    pub open: Vec<u32>,
    pub confirmed: bool,
    /// For a level room.
    pub digest: Option<Digest>,
    pub players: u32,
}

impl From<&RoomStatus> for RoomNews {
    fn from(room: &RoomStatus) -> Self {
        let id = room.id.clone();
        let Some(run) = room.run.clone() else {
            return Self { id, digest: room.digest, players: room.players, ..Self::default() };
        };
        let has_left = |seat: &SeatStatus| matches!(seat.state, SeatState::Dropped | SeatState::Gone);
        Self {
            id,
            run: Some(run),
            came: room.players > 0 || room.seats.iter().flatten().any(has_left) || room.phase != Some(Phase::Gathering),
            open: room.open.clone().filter(|open| open.iter().any(|&seats| seats > 0)).unwrap_or_default(),
            confirmed: room.confirmed,
            ..Self::default()
        }
    }
}

/// The API's answer to a heartbeat with changes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Wishes {
    /// It has missed a beat, as after a restore of its database.
    pub wants_all: bool,
    /// The rooms that it has not settled. The next beat has each as changed or as gone.
    pub again: Vec<String>,
}
