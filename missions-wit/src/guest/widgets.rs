use super::error::asked;
use super::host::widgets;
use super::{Hud, Result, Run, Seat};

/// An entry of a menu or an inventory, or an answer in a dialogue.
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
    /// An enabled item, with no detail or colour.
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

    /// Says whether it can be chosen.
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

    /// A number, perhaps out of a total.
    #[track_caller]
    pub fn counter(self, key: &str, label: &str, value: impl Into<f64>, total: impl Into<Option<f64>>) -> Result {
        asked(widgets::set_counter(self.0, key, label, value.into(), total.into()))
    }

    /// At most 6 columns and 16 rows.
    #[track_caller]
    pub fn table(self, key: &str, title: &str, columns: &[&str], rows: &[Vec<String>]) -> Result {
        let columns: Vec<String> = columns.iter().map(|&column| column.to_owned()).collect();
        asked(widgets::set_table(self.0, key, title, &columns, rows))
    }

    /// An inventory of at most 10 slots. Those that are enabled can be chosen. `selected` is the id of one.
    #[track_caller]
    pub fn slots<'a>(self, key: &str, items: &[Item], selected: impl Into<Option<&'a str>>) -> Result {
        asked(widgets::set_slots(self.0, key, items, selected.into()))
    }

    /// Someone's words, with at most 16 answers. Each seat answers once, and then no longer sees it.
    #[track_caller]
    pub fn dialogue(self, key: &str, speaker: &str, text: &str, answers: &[Item]) -> Result {
        asked(widgets::set_dialogue(self.0, key, speaker, text, answers))
    }

    /// At most 16 items. It stays after a choice, as a shop does.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # use runhost_sdk::prelude::*;
    /// # fn example(run: &mut Run, seat: Seat) -> Result {
    /// // In `spawned`:
    /// let has_enough = run.seat_score(seat, "coins") >= 5.0;
    /// let pistol = Item::new("pistol", "Pistol").detail("5 coins").enabled(has_enough);
    /// run.hud(seat).menu("shop", "Shop", &[pistol])?;
    ///
    /// // In `tick`:
    /// for choice in run.choices() {
    ///     if let ("shop", Some(pawn)) = (choice.key.as_str(), choice.seat.pawn()) {
    ///         pawn.give_weapon(&choice.id)?;
    ///         run.add_seat_score(choice.seat, "coins", -5)?;
    ///         run.hud(choice.seat).clear_widget("shop")?;
    ///     }
    /// }
    /// # Ok(())
    /// # }
    /// ```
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
