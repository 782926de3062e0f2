//! The widgets that the mission shows to each audience, and which seats have answered them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use runhost_protocol::saving::as_json;
use runhost_protocol::socket::ServerMessage;
use runhost_protocol::widgets::Widget;
use runhost_protocol::{SeatIndex, TeamIndex, bounds};
use serde::{Deserialize, Serialize};

use crate::Audience;
use crate::game::Game;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Widgets {
    shown: BTreeMap<Audience, Vec<Shown>>,
    /// Something has changed since the players were last told.
    pub changed: bool,
}

#[derive(Serialize, Deserialize)]
struct Shown {
    /// It is replaced only by one that differs, so a player has it if it has the same `Arc`.
    #[serde(with = "as_json")]
    widget: Arc<Widget>,
    /// About its size.
    bytes: usize,
    answered: BTreeSet<SeatIndex>,
}

fn asks_the_same(a: &Widget, b: &Widget) -> bool {
    let [a, b] = [a, b].map(|widget| &widget.content);
    a.question() == b.question() && a.items().iter().map(|item| &item.id).eq(b.items().iter().map(|item| &item.id))
}

impl Widgets {
    /// True if that changed anything.
    pub fn set(&mut self, audience: Audience, widget: Widget, bytes: usize) -> Result<bool, String> {
        let shown = self.shown.entry(audience).or_default();
        let is_full = shown.len() >= bounds::WIDGETS;
        match shown.iter_mut().find(|old| old.widget.key == widget.key) {
            Some(old) if *old.widget == widget => return Ok(false),
            Some(old) => {
                old.answered.retain(|_| asks_the_same(&old.widget, &widget));
                (old.widget, old.bytes) = (Arc::new(widget), bytes);
            }
            None if is_full => {
                return Err(format!("an audience has at most {} widgets; clear one first", bounds::WIDGETS));
            }
            None => shown.push(Shown { widget: Arc::new(widget), bytes, answered: BTreeSet::new() }),
        }
        self.changed = true;
        Ok(true)
    }

    /// True if there was one.
    pub fn remove(&mut self, audience: Audience, key: &str) -> bool {
        let shown = self.shown.entry(audience).or_default();
        let was_there = shown.extract_if(.., |old| old.widget.key == key).count() > 0;
        self.changed |= was_there;
        was_there
    }

    /// The size of the largest that clearing this audience's can bring into view.
    pub fn bytes_under(&self, audience: Audience, team: Option<TeamIndex>, key: &str) -> usize {
        let wider = [Some(Audience::Everyone), team.map(Audience::Team)].into_iter().flatten();
        let shown = wider.filter(|&wider| wider != audience).filter_map(|wider| self.shown.get(&wider)).flatten();
        shown.filter(|shown| shown.widget.key == key).map(|shown| shown.bytes).max().unwrap_or(0)
    }

    pub fn clear(&mut self) {
        self.changed |= !std::mem::take(&mut self.shown).is_empty();
    }

    /// For a level's seat, which goes to another player.
    pub fn forget(&mut self, seat: SeatIndex) {
        self.shown.remove(&Audience::Seat(seat));
        self.shown.values_mut().flatten().for_each(|shown| _ = shown.answered.remove(&seat));
    }

    /// False unless the seat is shown that item, enabled.
    pub fn choose(&mut self, seat: SeatIndex, team: TeamIndex, key: &str, id: &str) -> bool {
        let has_key = |shown: &Shown| shown.widget.key == key;
        let mut audiences = Audience::of(seat, team).into_iter().rev();
        let narrowest =
            audiences.find(|audience| self.shown.get(audience).is_some_and(|shown| shown.iter().any(has_key)));
        let shown =
            narrowest.and_then(|audience| self.shown.get_mut(&audience)?.iter_mut().find(|shown| has_key(shown)));
        let offers = |shown: &&mut Shown| shown.widget.content.items().iter().any(|item| item.id == id && item.enabled);
        let Some(shown) = shown.filter(offers) else { return false };
        let is_once = shown.widget.content.question().is_some();
        self.changed |= is_once;
        !is_once || shown.answered.insert(seat)
    }

    fn seen_by(&self, seat: SeatIndex, team: TeamIndex) -> Vec<Arc<Widget>> {
        let mut seen: Vec<&Shown> = Vec::new();
        for shown in Audience::of(seat, team).iter().filter_map(|audience| self.shown.get(audience)).flatten() {
            match seen.iter_mut().find(|wider| wider.widget.key == shown.widget.key) {
                Some(wider) => *wider = shown,
                None => seen.push(shown),
            }
        }
        seen.into_iter().filter(|shown| !shown.answered.contains(&seat)).map(|shown| shown.widget.clone()).collect()
    }
}

impl Game {
    pub fn announce_widgets(&mut self, seat_changed: bool) {
        if !std::mem::take(&mut self.widgets.changed) && !seat_changed {
            return;
        }
        for seat in self.seat_indexes() {
            let (now, before) = (self.widgets.seen_by(seat, self.team_of(seat)), &self.players[seat.index()].widgets);
            let new = now.iter().filter(|widget| !before.iter().any(|old| Arc::ptr_eq(old, widget)));
            let gone = before.iter().filter(|old| now.iter().all(|widget| widget.key != old.key));
            let set: Vec<Widget> = new.map(|widget| (**widget).clone()).collect();
            let removed: Vec<String> = gone.map(|old| old.key.clone()).collect();
            self.players[seat.index()].widgets = now;
            if !set.is_empty() || !removed.is_empty() {
                self.send(Audience::Seat(seat), ServerMessage::Widgets { set, removed });
            }
        }
    }
}
