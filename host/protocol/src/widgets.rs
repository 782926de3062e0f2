//! The pieces of the HUD that a mission puts together.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Widget {
    pub key: String,
    #[serde(flatten)]
    pub content: WidgetContent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum WidgetContent {
    /// `share` is from 0 to 1, and `color` like `#ff8800`.
    Bar {
        label: String,
        share: f32,
        color: Option<String>,
    },
    Counter {
        label: String,
        value: f64,
        total: Option<f64>,
    },
    Table {
        title: String,
        columns: Vec<String>,
        rows: Vec<Vec<String>>,
    },
    /// An inventory. `selected` is the id of one of its items.
    Slots {
        items: Vec<WidgetItem>,
        selected: Option<String>,
    },
    /// It is removed for a player who has answered.
    Dialogue {
        speaker: String,
        text: String,
        items: Vec<WidgetItem>,
    },
    /// With `once`, it is removed for a player who has chosen.
    Menu {
        title: String,
        items: Vec<WidgetItem>,
        once: bool,
    },
}

/// One that is enabled can be chosen, with a `choose` message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct WidgetItem {
    pub id: String,
    pub label: String,
    /// A price, a count or a line about it. It may be empty.
    pub detail: String,
    /// Like `#ff8800`.
    pub color: Option<String>,
    pub enabled: bool,
}

impl WidgetContent {
    pub fn items(&self) -> &[WidgetItem] {
        match self {
            Self::Slots { items, .. } | Self::Dialogue { items, .. } | Self::Menu { items, .. } => items,
            Self::Bar { .. } | Self::Counter { .. } | Self::Table { .. } => &[],
        }
    }

    /// What it asks, if each seat answers it once.
    pub fn question(&self) -> Option<&str> {
        match self {
            Self::Dialogue { text, .. } | Self::Menu { title: text, once: true, .. } => Some(text),
            _ => None,
        }
    }
}
