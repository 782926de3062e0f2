//! Queues, their tickets, and ratings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::api::SeatTicket;
use crate::{JsonObject, JsonText, Placement, TimingOverrides};

/// The database stores it as JSON, so no field is renamed, and a new one has a default.
#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Queue {
    /// An id, `id@version` or a digest. An id means the version that is current at each match.
    pub mission: String,
    #[serde(default)]
    #[schema(value_type = Object)]
    #[ts(type = "Record<string, unknown>")]
    pub params: JsonObject,
    #[serde(default)]
    pub timing: TimingOverrides,
    /// How many a match wants. The manifest's most if left out.
    #[serde(default)]
    pub players: Option<u32>,
    /// The most that tickets fill a live run up to. The manifest's most if left out.
    #[serde(default)]
    pub max_players: Option<u32>,
    /// Bots take the seats that are left once a ticket has waited this long. Never if left out.
    #[serde(default)]
    pub bots_after_s: Option<f64>,
    /// How far from a ticket's rating others may be at first.
    #[serde(default = "band")]
    pub band: f64,
    /// How much farther for each second that it has waited.
    #[serde(default = "band_per_s")]
    pub band_per_s: f64,
    #[serde(default = "expire_after_s")]
    pub expire_after_s: f64,
    #[serde(default)]
    #[ts(type = "{ labels: Record<string, string> }")]
    pub placement: Placement,
    #[serde(default)]
    pub hide_accounts: bool,
    /// Each ticket that is matched makes the event `ticket.matched`.
    #[serde(default)]
    pub events: bool,
}

fn band() -> f64 {
    3.0
}

fn band_per_s() -> f64 {
    0.5
}

fn expire_after_s() -> f64 {
    600.0
}

#[derive(Clone, Debug, Serialize, TS, ToSchema)]
pub struct QueueEntry {
    pub name: String,
    #[serde(flatten)]
    pub queue: Queue,
    /// Its tickets that are waiting.
    pub waiting: u64,
}

#[derive(Clone, Debug, Serialize, TS, ToSchema)]
pub struct QueuePage {
    pub queues: Vec<QueueEntry>,
    pub next: Option<String>,
}

/// A party, which will be on one team.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct NewTicket {
    #[schema(min_items = 1)]
    pub seats: Vec<TicketSeat>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct TicketSeat {
    pub account: String,
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    #[schema(value_type = Option<serde_json::Value>)]
    pub data: Option<JsonText>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct MadeTicket {
    pub id: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum TicketStatus {
    Waiting,
    Matched,
    Cancelled,
    Expired,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct TicketRecord {
    pub id: String,
    pub queue: String,
    pub status: TicketStatus,
    pub run: Option<String>,
    /// Empty until it is matched. The join URLs are fresh.
    pub seats: Vec<SeatTicket>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct AccountRecord {
    /// By queue.
    pub ratings: BTreeMap<String, AccountRating>,
    /// By mission.
    #[schema(value_type = Object)]
    pub saves: BTreeMap<String, JsonText>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct AccountRating {
    pub rating: f64,
    pub uncertainty: f64,
    /// Those that changed it.
    pub runs: u32,
}
