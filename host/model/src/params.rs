//! The settings that a mission offers its runs.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A JSON object, as params and manifests carry them.
pub type JsonObject = std::collections::BTreeMap<String, serde_json::Value>;

/// A setting that a run may give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Param {
    #[serde(rename = "type")]
    pub kind: ParamType,
    /// Null leaves the choice to the mission.
    pub default: serde_json::Value,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub description: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum ParamType {
    Number,
    Integer,
    Boolean,
    String,
    /// Any JSON.
    Json,
}
