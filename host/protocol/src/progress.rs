//! What outlasts a run: saves, boards, and playing a recording again.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{Digest, JsonText, RunResult, make_whole_numbers_integers};

/// A new value for an account's save.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SaveWrite {
    pub value: Value,
    /// Of the value that the mission was given. It is written only over that.
    pub over: Digest,
}

/// The same however the JSON is spaced and ordered, and whether 2 is `2.0`. No save is `null`.
pub fn save_digest(json: Option<&str>) -> Digest {
    let mut value: Value = json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    make_whole_numbers_integers(&mut value);
    Digest::of(value.to_string().as_bytes())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum SaveFate {
    Written,
    /// The value had changed since the run read it.
    Refused,
}

/// A level room reads an account's save, or writes it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct SaveRequest {
    pub account: String,
    pub write: Option<SaveWrite>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct SaveAnswer {
    /// As it is now.
    #[schema(value_type = Option<serde_json::Value>)]
    pub save: Option<JsonText>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct BoardEntry {
    pub rank: u64,
    pub account: String,
    pub value: f64,
    /// Null once it has expired.
    pub run: Option<String>,
    /// Its run's recording can be had.
    pub recorded: bool,
    /// Another game server has played that to the same result.
    pub verified: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct BoardPage {
    pub entries: Vec<BoardEntry>,
    pub next: Option<String>,
}

/// A recording for a game server to fetch and play.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rerun {
    pub artifact_url: Option<String>,
    pub artifact_digest: Digest,
    pub journal_url: String,
    /// Where browsers reach the server.
    pub players_url: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Replayed {
    /// `None` if it doesn't play to one.
    pub result: Option<RunResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct Watching {
    /// A page that shows it to whoever has this, until nobody has looked for two minutes.
    pub url: String,
}
