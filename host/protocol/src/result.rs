//! What a run reports when it ends.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::progress::SaveWrite;
use crate::{Digest, JsonObject, SeatIndex, TeamIndex, TimingOverrides};

/// What stands for an account that someone is not to see.
pub const HIDDEN_ACCOUNT: &str = "hidden";

/// The numbers that a mission adds to a result.
pub type Scores = BTreeMap<String, f64>;

/// A run's result. Times are seconds since it went live, to the millisecond.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunResult {
    pub run: String,
    pub mission: String,
    pub version: String,
    pub digest: Digest,
    /// The params in force, defaults included.
    #[schema(value_type = Object)]
    pub params: JsonObject,
    /// The timing in force, defaults included. A game server of release 0.1 doesn't say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub timing: Option<TimingOverrides>,
    /// Started from the open lobby, or by a creator: pay nothing for it.
    pub guest: bool,
    pub outcome: Outcome,
    /// `forfeit`, `timeLimit`, `endedByBackend`, the mission's words for a failure, or the cause of an error.
    pub reason: Option<String>,
    pub winner: Option<TeamIndex>,
    pub duration_s: f64,
    /// One more than the retries that were used.
    pub attempts: u32,
    #[schema(value_type = BTreeMap<String, f64>)]
    pub scores: Scores,
    pub seats: Vec<SeatResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Complete,
    Failed,
    Won,
    Draw,
    Abandoned,
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SeatResult {
    pub seat: SeatIndex,
    pub account: String,
    /// The roster's, whichever team the mission had it play for.
    pub team: TeamIndex,
    pub bot: bool,
    /// Players are not told it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub party: Option<String>,
    /// The backend removed it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub kicked: bool,
    #[schema(value_type = BTreeMap<String, f64>)]
    pub scores: Scores,
    /// Its placing in a race or a free-for-all, from 1, if the mission gave it one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub place: Option<u32>,
    /// When the seat was added; null for the original roster.
    pub joined_s: Option<f64>,
    /// When its player was last there; null unless the seat is gone.
    pub left_s: Option<f64>,
    pub connected_s: f64,
    pub idle_s: f64,
    /// The part of `connectedS` in which it could not be idle: it was out of play, or the mission excused it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub excused_s: Option<f64>,
    pub team_damage: f64,
    pub worst_team_damage_share: f64,
    pub team_kills: u32,
    pub voted_out: bool,
    pub outside_yes_votes: u32,
    pub sabotage: u32,
    /// What the mission has saved for its account. Players are not told it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub save: Option<SaveWrite>,
}

impl RunResult {
    /// The result as players get it: an error's cause is for the mission's author and the backend.
    pub fn for_players(&self) -> Self {
        let mut result = self.clone();
        if result.outcome == Outcome::Error {
            result.reason = Some("The mission failed.".to_owned());
        }
        result.seats.iter_mut().for_each(|seat| (seat.party, seat.save) = (None, None));
        result
    }

    pub fn hide_accounts(&mut self) {
        for seat in &mut self.seats {
            (seat.account, seat.party, seat.save) = (HIDDEN_ACCOUNT.to_owned(), None, None);
        }
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
