//! What operators and creators send to the API, and what they get.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::Digest;
use crate::api::RunEvent;
use crate::statement::Trial;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Scope {
    Read,
    Runs,
    Publish,
    Operate,
}

impl std::fmt::Display for Scope {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewKey {
    #[schema(min_length = 1, max_length = 256)]
    pub name: String,
    #[schema(min_items = 1)]
    pub scopes: Vec<Scope>,
    /// Your id for a stranger. All of a creator's keys share its missions and its quotas.
    #[serde(default)]
    pub creator: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct MadeKey {
    pub id: String,
    /// It is not stored, and is never shown again.
    pub key: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct KeyEntry {
    pub id: String,
    pub name: String,
    pub scopes: Vec<Scope>,
    pub creator: Option<String>,
    #[schema(format = DateTime)]
    pub created_at: String,
    #[schema(format = DateTime)]
    pub revoked_at: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct KeyPage {
    pub keys: Vec<KeyEntry>,
    pub next: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct AuditEntry {
    pub id: String,
    /// A key's id, or `root` for `RUNHOST_API_KEY`.
    pub key: String,
    #[schema(format = DateTime)]
    pub at: String,
    /// As this document names it.
    pub operation: String,
    /// Without any account.
    pub path: String,
    /// What was made or chosen, where the path doesn't say.
    pub detail: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct AuditPage {
    pub entries: Vec<AuditEntry>,
    pub next: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum VersionState {
    /// It opens only as `practice`.
    Held,
    #[default]
    Live,
    /// It opens no new room.
    Disabled,
}

impl std::fmt::Display for VersionState {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct SetState {
    pub state: VersionState,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct VersionEntry {
    pub mission: String,
    pub version: String,
    pub digest: Digest,
    /// Null for the operator's.
    pub creator: Option<String>,
    pub state: VersionState,
    /// Null until a game server has tried it, and for a version that a creator didn't upload.
    pub trial: Option<Trial>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct VersionPage {
    pub versions: Vec<VersionEntry>,
    pub next: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct UsageEntry {
    /// The run's or the mission's id, or the creator.
    pub of: String,
    pub runs: u64,
    pub cpu_s: f64,
    pub fuel: f64,
    pub player_s: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct UsagePage {
    pub usage: Vec<UsageEntry>,
    pub next: Option<String>,
}

/// A level room whose mission broke down.
#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct LevelFailure {
    pub id: String,
    pub mission: String,
    pub version: String,
    #[schema(format = DateTime)]
    pub at: String,
    pub cause: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct LevelFailurePage {
    pub failures: Vec<LevelFailure>,
    pub next: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FailedWebhook {
    pub event: RunEvent,
    pub tries: u32,
    /// What came of the last.
    pub failure: String,
    /// Null once it is given up.
    #[schema(format = DateTime)]
    pub next_try_at: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct FailedWebhookPage {
    pub webhooks: Vec<FailedWebhook>,
    pub next: Option<String>,
}

/// Whose key a request has.
#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
pub struct Caller {
    /// Its id, or `root` for `RUNHOST_API_KEY`.
    pub key: String,
    pub scopes: Vec<Scope>,
    pub creator: Option<String>,
}
