//! What the API has yet to hear of this server's rooms.

use std::collections::{BTreeMap, BTreeSet};

use runhost_protocol::rooms::{RoomChanges, RoomNews, Wishes};

/// Every so many beats, five minutes' worth, the API hears of all rooms, in case one of its processes died half way
/// through something.
const WHOLE_EVERY: u32 = 150;

pub(crate) struct News {
    instance: String,
    beat: u32,
    /// `None` unless the API has taken every beat since the last whole one.
    told: Option<BTreeMap<String, RoomNews>>,
    again: BTreeSet<String>,
}

impl News {
    /// Servers that start together have different numbers for a `first_beat`, and so their whole beats at different times.
    pub fn new(instance: String, first_beat: u32) -> Self {
        Self { instance, beat: first_beat, told: None, again: BTreeSet::new() }
    }

    /// `removed` has those that came and went since the last call too. A draining server's levels are always news,
    /// since the API is to find their players another.
    pub fn changes(&mut self, rooms: Vec<RoomNews>, removed: Vec<String>, is_draining: bool) -> RoomChanges {
        self.beat += 1;
        let told = self.told.take().filter(|_| !self.beat.is_multiple_of(WHOLE_EVERY));
        let now: BTreeMap<_, _> = rooms.into_iter().map(|room| (room.id.clone(), room)).collect();
        let is_news = |room: &&RoomNews| {
            let is_wanted = self.again.contains(&room.id) || is_draining && room.run.is_none();
            is_wanted || told.as_ref().is_none_or(|told| told.get(&room.id) != Some(room))
        };
        let rooms = now.values().filter(is_news).cloned().collect();
        let mut gone = std::mem::take(&mut self.again);
        gone.extend(removed);
        gone.retain(|room| !now.contains_key(room));
        self.told = Some(now);
        let (instance, gone) = (self.instance.clone(), gone.into_iter().collect());
        RoomChanges { instance, beat: self.beat, is_whole: told.is_none(), rooms, gone }
    }

    /// `None` if the beat got no answer.
    pub fn heed(&mut self, wishes: Option<Wishes>) {
        match wishes.filter(|wishes| !wishes.wants_all) {
            Some(wishes) => self.again.extend(wishes.again),
            None => self.told = None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_beat_has_what_changed_or_was_asked_for_and_everything_after_one_that_failed() {
        let mut news = News::new(String::new(), 0);
        let mut beat = |rooms: &[(&str, bool)], removed: &[&str], again: Option<&[&str]>| {
            let owned = |ids: &[&str]| ids.iter().map(|&id| id.to_owned()).collect();
            let room = |&(id, came): &(&str, bool)| RoomNews { id: id.to_owned(), came, ..RoomNews::default() };
            let changes = news.changes(rooms.iter().map(room).collect(), owned(removed), false);
            news.heed(again.map(|again| Wishes { wants_all: false, again: owned(again) }));
            let changed: String = changes.rooms.iter().map(|room| room.id.as_str()).collect();
            format!("{}{changed}-{}", if changes.is_whole { "all " } else { "" }, changes.gone.concat())
        };
        assert_eq!(beat(&[("a", false), ("b", false)], &[], Some(&[])), "all ab-");
        assert_eq!(beat(&[("a", false), ("b", true), ("c", false)], &["x"], Some(&["a", "y"])), "bc-x");
        assert_eq!(beat(&[("a", false), ("b", true)], &["c"], Some(&[])), "a-cy");
        assert_eq!(beat(&[("a", false), ("b", true)], &[], None), "-");
        assert_eq!(beat(&[("a", false), ("b", true)], &[], Some(&[])), "all ab-");
    }
}
