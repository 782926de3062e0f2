use super::error::asked;
use super::host::widgets;
use super::{Hud, Result, Run, Seat};

/// An entry of a menu or an inventory, or an answer in a dialogue. `id` is what comes back when it is chosen.
pub use widgets::Item;

/// The seat was shown that item, and it was enabled.
#[derive(Clone, Debug)]
pub struct Choice {
    pub seat: Seat,
    /// The widget's.
    pub key: String,
    /// The item's.
    pub id: String,
}

impl Item {
    pub fn new(id: impl Into<String>, label: impl Into<String>) -> Self {
        Self { id: id.into(), label: label.into(), detail: String::new(), color: None, enabled: true }
    }

    /// A price, a count or a line about it.
    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// Like `#ff8800`.
    pub fn color(self, color: impl Into<String>) -> Self {
        Self { color: Some(color.into()), ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }
}

/// Each widget replaces the one with its key, and lasts until it is cleared or the round is cleaned up.
impl Hud {
    /// `share` is cut to the range from 0 to 1. `color` is like `#ff8800`.
    #[track_caller]
    pub fn bar<'a>(self, key: &str, label: &str, share: f32, color: impl Into<Option<&'a str>>) -> Result {
        asked(widgets::set_bar(self.0, key, label, share.clamp(0.0, 1.0), color.into()))
    }

    #[track_caller]
    pub fn counter(self, key: &str, label: &str, value: impl Into<f64>, total: impl Into<Option<f64>>) -> Result {
        asked(widgets::set_counter(self.0, key, label, value.into(), total.into()))
    }

    #[track_caller]
    pub fn table(self, key: &str, title: &str, columns: &[&str], rows: &[Vec<String>]) -> Result {
        let columns: Vec<String> = columns.iter().map(|&column| column.to_owned()).collect();
        asked(widgets::set_table(self.0, key, title, &columns, rows))
    }

    /// An inventory. The items that are enabled can be chosen.
    #[track_caller]
    pub fn slots<'a>(self, key: &str, items: &[Item], selected: impl Into<Option<&'a str>>) -> Result {
        asked(widgets::set_slots(self.0, key, items, selected.into()))
    }

    /// Each seat answers once, and then no longer sees it.
    #[track_caller]
    pub fn dialogue(self, key: &str, speaker: &str, text: &str, answers: &[Item]) -> Result {
        asked(widgets::set_dialogue(self.0, key, speaker, text, answers))
    }

    /// It stays after a choice, as a shop does.
    #[track_caller]
    pub fn menu(self, key: &str, title: &str, items: &[Item]) -> Result {
        asked(widgets::set_menu(self.0, key, title, items, false))
    }

    /// A menu that each seat chooses from once, as in a vote.
    #[track_caller]
    pub fn menu_once(self, key: &str, title: &str, items: &[Item]) -> Result {
        asked(widgets::set_menu(self.0, key, title, items, true))
    }

    #[track_caller]
    pub fn clear_widget(self, key: &str) -> Result {
        asked(widgets::clear_widget(self.0, key))
    }
}

impl Run {
    /// What players chose in this tick.
    pub fn choices(&self) -> Vec<Choice> {
        widgets::choices()
            .into_iter()
            .map(|widgets::Choice { seat, key, id }| Choice { seat: Seat(seat), key, id })
            .collect()
    }
}
