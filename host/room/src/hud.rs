//! What the mission shows to everyone, to each team and to each seat.

use std::collections::BTreeMap;

use runhost_protocol::saving::as_json;
use runhost_protocol::socket::{Advice, Clock, Hud, Marker, Objective};
use runhost_protocol::{EntityId, SeatIndex, TeamIndex, Tick, bounds};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "u64", from = "u64")]
pub enum Audience {
    Everyone,
    /// Those who play for it.
    Team(TeamIndex),
    /// Those whom the roster has on it.
    Voters(TeamIndex),
    Seat(SeatIndex),
}

/// As a number it can be a key in JSON.
impl From<Audience> for u64 {
    fn from(audience: Audience) -> Self {
        match audience {
            Audience::Everyone => 0,
            Audience::Team(team) => u64::from(team.0) << 2 | 1,
            Audience::Voters(team) => u64::from(team.0) << 2 | 2,
            Audience::Seat(seat) => u64::from(seat.0) << 2 | 3,
        }
    }
}

impl From<u64> for Audience {
    fn from(number: u64) -> Self {
        let index = (number >> 2) as u32;
        match number & 3 {
            0 => Self::Everyone,
            1 => Self::Team(TeamIndex(index)),
            2 => Self::Voters(TeamIndex(index)),
            _ => Self::Seat(SeatIndex(index)),
        }
    }
}

impl Audience {
    /// From the widest to the narrowest.
    pub(crate) fn of(seat: SeatIndex, team: TeamIndex) -> [Self; 3] {
        [Self::Everyone, Self::Team(team), Self::Seat(seat)]
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Boards {
    boards: BTreeMap<Audience, Board>,
    /// Something has changed since the players were last told.
    pub changed: bool,
    /// The room's tick less the mission's, when the players were last told; `None` outside a live round.
    pub clock_offset: Option<u32>,
}

#[derive(Default, Serialize, Deserialize)]
struct Board {
    #[serde(with = "as_json")]
    objectives: Vec<Objective>,
    #[serde(with = "as_json")]
    markers: Vec<Marker>,
    /// It ends at a tick of the mission's.
    #[serde(with = "as_json")]
    clock: Option<Clock>,
    #[serde(with = "as_json")]
    data: BTreeMap<String, Value>,
}

trait Keyed: Clone + PartialEq {
    fn key(&self) -> &str;
}

impl Keyed for Objective {
    fn key(&self) -> &str {
        &self.key
    }
}

impl Keyed for Marker {
    fn key(&self) -> &str {
        &self.key
    }
}

/// Sets or removes the item with this key, keeping its place. True if that changed anything.
fn put<T: Keyed>(items: &mut Vec<T>, key: &str, item: Option<T>) -> bool {
    match (items.iter().position(|other| other.key() == key), item) {
        (Some(index), Some(item)) if items[index] != item => items[index] = item,
        (Some(index), None) => drop(items.remove(index)),
        (None, Some(item)) => items.push(item),
        _ => return false,
    }
    true
}

fn put_bounded<T: Keyed>(items: &mut Vec<T>, key: &str, item: Option<T>, what: &str) -> Result<bool, String> {
    if item.is_some() && items.len() >= bounds::HUD_ITEMS && items.iter().all(|other| other.key() != key) {
        return Err(format!("an audience has at most {} {what}; clear one first", bounds::HUD_ITEMS));
    }
    Ok(put(items, key, item))
}

impl Boards {
    pub fn set_objective(&mut self, audience: Audience, key: &str, objective: Option<Objective>) -> Result<(), String> {
        self.changed |=
            put_bounded(&mut self.boards.entry(audience).or_default().objectives, key, objective, "objectives")?;
        Ok(())
    }

    pub fn set_marker(&mut self, audience: Audience, key: &str, mut marker: Option<Marker>) -> Result<(), String> {
        let markers = &mut self.boards.entry(audience).or_default().markers;
        // A mission may set the same marker every tick; that its entity has moved is no news.
        let same_entity = |old: &&Marker| {
            old.key == key && old.entity.is_some() && marker.as_ref().is_some_and(|new| new.entity == old.entity)
        };
        if let Some((position, marker)) = markers.iter().find(same_entity).map(|old| old.position).zip(marker.as_mut())
        {
            marker.position = position;
        }
        if let Some((old, marker)) = markers.iter().find(|old| old.key == key).zip(marker.as_mut()) {
            marker.advice.clone_from(&old.advice);
        }
        self.changed |= put_bounded(markers, key, marker, "markers")?;
        Ok(())
    }

    pub fn advise(&mut self, audience: Audience, key: &str, advice: Advice) -> Result<(), String> {
        let mut markers = self.boards.get_mut(&audience).into_iter().flat_map(|board| &mut board.markers);
        let marker =
            markers.find(|marker| marker.key == key).ok_or_else(|| format!("that audience has no marker {key:?}"))?;
        let advice = Some(advice).filter(|advice| *advice != Advice::default());
        self.changed |= marker.advice != advice;
        marker.advice = advice;
        Ok(())
    }

    pub fn set_clock(&mut self, audience: Audience, clock: Option<Clock>) {
        let board = self.boards.entry(audience).or_default();
        self.changed |= board.clock != clock;
        board.clock = clock;
    }

    pub fn keep_data(&mut self, audience: Audience, name: &str, value: &Value) -> Result<(), String> {
        let data = &mut self.boards.entry(audience).or_default().data;
        if value.is_null() {
            data.remove(name);
        } else if data.len() < bounds::HUD_ITEMS || data.contains_key(name) {
            data.insert(name.to_owned(), value.clone());
        } else {
            return Err(format!(
                "an audience keeps at most {} names of data; send null to forget one",
                bounds::HUD_ITEMS
            ));
        }
        Ok(())
    }

    pub fn clear_round(&mut self) {
        self.boards
            .values_mut()
            .for_each(|board| *board = Board { data: std::mem::take(&mut board.data), ..Board::default() });
        self.changed = true;
    }

    pub fn forget(&mut self, seat: SeatIndex) {
        self.boards.remove(&Audience::Seat(seat));
    }

    pub fn drop_markers_of_gone(&mut self, exists: impl Fn(EntityId) -> bool) {
        for board in self.boards.values_mut() {
            let before = board.markers.len();
            board.markers.retain(|marker| marker.entity.is_none_or(&exists));
            self.changed |= board.markers.len() != before;
        }
    }

    /// `round_clock`, in the mission's ticks, shows unless the mission has set another.
    pub fn hud_for(&self, seat: SeatIndex, team: TeamIndex, round_clock: Option<Clock>) -> Hud {
        let mut hud = Hud { clock: round_clock, ..Hud::default() };
        for board in self.seen_by(seat, team) {
            board.objectives.iter().for_each(|item| _ = put(&mut hud.objectives, &item.key, Some(item.clone())));
            board.markers.iter().for_each(|item| _ = put(&mut hud.markers, &item.key, Some(item.clone())));
            hud.clock = board.clock.clone().or(hud.clock);
        }
        let in_room_ticks = |(clock, offset): (Clock, u32)| Clock {
            ends_tick: Tick(clock.ends_tick.0.saturating_add(offset)),
            ..clock
        };
        hud.clock = hud.clock.zip(self.clock_offset).map(in_room_ticks);
        hud
    }

    pub fn data_for(&self, seat: SeatIndex, team: TeamIndex) -> BTreeMap<String, Value> {
        self.seen_by(seat, team).flat_map(|board| board.data.clone()).collect()
    }

    fn seen_by(&self, seat: SeatIndex, team: TeamIndex) -> impl Iterator<Item = &Board> {
        Audience::of(seat, team).into_iter().filter_map(|audience| self.boards.get(&audience))
    }
}
