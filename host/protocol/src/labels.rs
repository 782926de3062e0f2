//! What a game server says of itself, and what a room asks of its server.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{bounds, is_safe_id};

pub type Labels = BTreeMap<String, String>;

/// `name=value`.
#[derive(Clone, Debug)]
pub struct Label(pub String, pub String);

impl FromStr for Label {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value) = text.trim().split_once('=').unwrap_or_default();
        problem(name, value).map_or_else(|| Ok(Self(name.to_owned(), value.to_owned())), Err)
    }
}

fn problem(name: &str, value: &str) -> Option<String> {
    let most = bounds::LABEL_BYTES;
    (!is_safe_id(name) || !is_safe_id(value) || name.len() + value.len() >= most)
        .then(|| format!("a label is `name=value`, in at most {most} letters, digits, `-`, `_` and `.`"))
}

/// Which servers may have a room, when it is opened and whenever it moves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    /// A server must have them all.
    #[schema(value_type = BTreeMap<String, String>)]
    pub labels: Labels,
}

impl Placement {
    pub fn problem(&self) -> Option<String> {
        if self.labels.len() > bounds::PLACEMENT_LABELS {
            return Some(format!("`placement.labels` has over {} labels", bounds::PLACEMENT_LABELS));
        }
        self.labels
            .iter()
            .find_map(|(name, value)| problem(name, value))
            .map(|why| format!("`placement.labels`: {why}"))
    }
}
