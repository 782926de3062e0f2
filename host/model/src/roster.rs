//! Who a run is opened for.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use crate::{TeamIndex, bounds};

/// One seat of a roster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SeatSpec {
    #[schema(min_length = 1, max_length = 256)]
    pub account: String,
    #[serde(default)]
    pub team: TeamIndex,
    /// Seats of one party came together; their votes against each other weigh less with a backend.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub party: Option<String>,
    /// Shown to players.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// For the mission: a loadout, say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<serde_json::Value>)]
    pub data: Option<JsonText>,
    /// Played by the server.
    #[serde(default)]
    pub bot: bool,
    /// What the mission has saved for the account. The API fills it in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(ignore, value_type = Option<serde_json::Value>)]
    pub save: Option<JsonText>,
}

impl SeatSpec {
    pub fn new(account: impl Into<String>, team: TeamIndex) -> Self {
        Self { account: account.into(), team, ..Self::default() }
    }

    /// What is wrong with this seat on any roster.
    pub fn problems(&self) -> Vec<String> {
        let names = [("account", Some(&self.account)), ("party", self.party.as_ref()), ("name", self.name.as_ref())];
        let mut problems: Vec<String> =
            names.into_iter().filter_map(|(field, text)| name_problem(field, text?)).collect();
        if self.save.as_ref().is_some_and(|save| save.as_str().len() > bounds::SAVE_BYTES) {
            problems.push(format!("save is over the limit of {} bytes", bounds::SAVE_BYTES));
        }
        if self.data.as_ref().is_some_and(|data| data.as_str().len() > bounds::SEAT_DATA_BYTES) {
            problems.push(format!("data is over the limit of {} bytes", bounds::SEAT_DATA_BYTES));
        }
        problems
    }
}

/// Why `text` can't be an account, party or name.
pub fn name_problem(field: &str, text: &str) -> Option<String> {
    if text.is_empty() || text.len() > bounds::NAME_BYTES {
        Some(format!("{field} must be from 1 to {} bytes long", bounds::NAME_BYTES))
    } else {
        text.contains(char::is_control).then(|| format!("{field} holds a control character"))
    }
}

/// JSON that is only passed on. It is kept as text, since parsed it can take a hundred times its size.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct JsonText(Box<RawValue>);

impl JsonText {
    pub fn as_str(&self) -> &str {
        self.0.get()
    }
}

impl From<serde_json::Value> for JsonText {
    fn from(value: serde_json::Value) -> Self {
        Self(serde_json::value::to_raw_value(&value).expect("every key is a string"))
    }
}

impl PartialEq for JsonText {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}
