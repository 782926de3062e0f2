//! What the mission lets each audience see and hear, and telling players of it. Nothing here changes the run.
//!
//! Each lasting thing has a key, such as `tint:7`, and a value for every audience that has set one. Only the keys that
//! changed since the last state are looked at again.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use runhost_protocol::saving::as_json;
use runhost_protocol::show::{Camera, Lasting, LastingContent, Moment};
use runhost_protocol::socket::ServerMessage;
use runhost_protocol::{EntityId, SeatIndex, TeamIndex, Tick, bounds};
use serde::{Deserialize, Serialize};

use crate::Audience;
use crate::game::{Game, ticks_in};

pub(crate) const CAMERA: &str = "camera";
pub(crate) const CUTSCENE: &str = "cutscene";

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Show {
    #[serde(with = "as_json")]
    lasting: BTreeMap<String, BTreeMap<Audience, Lasting>>,
    count: usize,
    /// Since the players were last told.
    changed: BTreeMap<String, BTreeSet<Audience>>,
    #[serde(with = "as_json")]
    moments: BTreeMap<Audience, Vec<Moment>>,
}

/// What a mission's camera brings into a player's view.
pub(crate) enum Outlook {
    Usual,
    AlsoNear(Vec3),
    Everything,
}

impl Show {
    /// True if that changed anything.
    pub fn set(&mut self, audience: Audience, lasting: Lasting) -> Result<bool, String> {
        match self.lasting.get(&lasting.key).and_then(|values| values.get(&audience)) {
            Some(old) if old.content == lasting.content => return Ok(false),
            Some(_) => {}
            None if self.count < bounds::LASTING => self.count += 1,
            None => {
                let most = bounds::LASTING;
                return Err(format!("a room has at most {most} looks, loops and effects that last; clear one first"));
            }
        }
        self.changed.entry(lasting.key.clone()).or_default().insert(audience);
        self.lasting.entry(lasting.key.clone()).or_default().insert(audience, lasting);
        Ok(true)
    }

    /// True if there was one.
    pub fn remove(&mut self, audience: Audience, key: &str) -> bool {
        let Some(values) = self.lasting.get_mut(key) else { return false };
        if values.remove(&audience).is_none() {
            return false;
        }
        if values.is_empty() {
            self.lasting.remove(key);
        }
        self.count -= 1;
        self.changed.entry(key.to_owned()).or_default().insert(audience);
        true
    }

    /// False if the audience has all that it can take in.
    pub fn add_moment(&mut self, audience: Audience, moment: Moment) -> bool {
        let moments = self.moments.entry(audience).or_default();
        let has_room = moments.len() < bounds::MOMENTS;
        moments.extend(has_room.then_some(moment));
        has_room
    }

    pub fn count(&self) -> usize {
        self.count
    }

    fn remove_where(&mut self, goes: impl Fn(Audience, &Lasting) -> bool) {
        self.lasting.retain(|key, values| {
            for (audience, _) in values.extract_if(.., |audience, lasting| goes(*audience, lasting)) {
                self.count -= 1;
                self.changed.entry(key.clone()).or_default().insert(audience);
            }
            !values.is_empty()
        });
    }

    pub fn clear_round(&mut self) {
        self.remove_where(|_, lasting| {
            !matches!(lasting.content, LastingContent::Music { .. } | LastingContent::Sky(_))
        });
    }

    /// For a pawn that respawns, and so keeps its id.
    pub fn forget_entity(&mut self, entity: EntityId) {
        self.remove_where(|_, lasting| lasting.content.holders().any(|holder| holder == entity));
    }

    /// For a level's seat, which goes to another player.
    pub fn forget_seat(&mut self, seat: SeatIndex) {
        self.remove_where(|audience, _| audience == Audience::Seat(seat));
    }

    /// The seat has gone over from one of these teams to the other.
    pub fn change_team(&mut self, seat: SeatIndex, teams: [TeamIndex; 2]) {
        for (key, values) in &self.lasting {
            if teams.iter().any(|&team| values.contains_key(&Audience::Team(team))) {
                self.changed.entry(key.clone()).or_default().insert(Audience::Seat(seat));
            }
        }
    }

    fn seen(&self, key: &str, audiences: [Audience; 3]) -> Option<&Lasting> {
        let values = self.lasting.get(key)?;
        audiences.iter().rev().find_map(|audience| values.get(audience))
    }
}

fn is_over(lasting: &Lasting, now: Tick) -> bool {
    let LastingContent::Cutscene { path } = &lasting.content else { return false };
    now.0 >= lasting.since_tick.0 + ticks_in(path.iter().map(|waypoint| waypoint.seconds).sum())
}

impl Game {
    pub fn announce_show(&mut self) {
        let (world, now) = (&self.world, Tick::last_by(self.now));
        self.show.remove_where(|_, lasting| {
            is_over(lasting, now) || lasting.content.holders().any(|holder| world.get(holder).is_none())
        });
        let changed = std::mem::take(&mut self.show.changed);
        for seat in self.seat_indexes().filter(|_| !changed.is_empty()) {
            let audiences = Audience::of(seat, self.team_of(seat));
            let (mut set, mut removed) = (Vec::new(), Vec::new());
            for (key, _) in changed.iter().filter(|(_, whose)| audiences.iter().any(|own| whose.contains(own))) {
                match self.show.seen(key, audiences) {
                    Some(lasting) => set.push(lasting.clone()),
                    None => removed.push(key.clone()),
                }
            }
            if !set.is_empty() || !removed.is_empty() {
                self.send(Audience::Seat(seat), ServerMessage::Show { set, removed });
            }
        }
        for (audience, moments) in std::mem::take(&mut self.show.moments) {
            self.send(audience, ServerMessage::Moments { moments });
        }
    }

    /// For a new connection.
    pub fn show_for(&self, seat: SeatIndex) -> Option<ServerMessage> {
        let audiences = Audience::of(seat, self.team_of(seat));
        let set: Vec<_> = self.show.lasting.keys().filter_map(|key| self.show.seen(key, audiences)).cloned().collect();
        (!set.is_empty()).then(|| ServerMessage::Show { set, removed: Vec::new() })
    }

    /// What lasts under `key`, as this seat has it.
    pub fn shown_to(&self, seat: SeatIndex, key: &str) -> Option<&LastingContent> {
        self.show.seen(key, Audience::of(seat, self.team_of(seat))).map(|lasting| &lasting.content)
    }

    /// All that lasts for a team or for one of its seats.
    pub fn shown_in(&self, team: TeamIndex) -> impl Iterator<Item = &LastingContent> {
        let reaches = move |audience: &Audience| match *audience {
            Audience::Seat(seat) => self.team_of(seat) == team,
            Audience::Team(own) | Audience::Voters(own) => own == team,
            Audience::Everyone => true,
        };
        let values = self.show.lasting.values().flatten();
        values.filter(move |(audience, _)| reaches(audience)).map(|(_, lasting)| &lasting.content)
    }

    pub fn outlook_of(&self, seat: SeatIndex) -> Outlook {
        let near = |entity| self.world.get(entity).map_or(Outlook::Usual, |target| Outlook::AlsoNear(target.position));
        match self.shown_to(seat, CUTSCENE).or_else(|| self.shown_to(seat, CAMERA)) {
            Some(LastingContent::Cutscene { .. }) => Outlook::Everything,
            Some(LastingContent::Camera { camera: Camera::Following { entity, .. } | Camera::Tracking { entity } }) => {
                near(*entity)
            }
            Some(LastingContent::Camera { camera: Camera::Fixed { position, target } }) => {
                target.entity.map_or(Outlook::AlsoNear(target.position.unwrap_or(*position).into()), near)
            }
            _ => Outlook::Usual,
        }
    }
}
