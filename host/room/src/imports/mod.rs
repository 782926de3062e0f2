//! The host's side of the WIT. Nothing that a mission says is trusted: each argument is checked and paid for.

mod areas;
mod bodies;
mod entities;
mod harm;
mod hud;
mod level;
mod movers;
mod prices;
mod run;
mod seats;
mod senses;
mod show;
mod verbs;
mod widgets;

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};
use runhost_protocol::{EntityId, Scores, SeatIndex, TeamIndex, bounds};
use runhost_sandbox::wit::{self, events, types};
use runhost_world::{Placement, Side, Touched};

use crate::game::Game;
pub(crate) use prices::Prices;

type Answer<T = ()> = Result<T, String>;

impl runhost_sandbox::Host for Game {
    fn take_fuel_owed(&mut self) -> u64 {
        self.halt.check();
        std::mem::take(&mut self.fuel_owed)
    }

    fn take_explanation(&mut self) -> Option<String> {
        self.explanation.take()
    }
}

impl types::Host for Game {}

impl Game {
    /// Charges for an import and for the texts that it was given, whether or not `work` refuses.
    fn serve<T>(&mut self, price: u64, texts: &[&str], work: impl FnOnce(&mut Self) -> Answer<T>) -> Answer<T> {
        let bytes: usize = texts.iter().map(|text| text.len()).sum();
        self.fuel_owed += price + self.prices.bytes(bytes);
        let work_before = self.world.work_done();
        // Most refusals quote a name, which must not be a way to have a megabyte copied back.
        let answer = match texts.iter().find(|text| text.len() > bounds::DATA_BYTES) {
            Some(text) => Err(format!("a text of {} bytes is over the limit of {}", text.len(), bounds::DATA_BYTES)),
            None => work(self),
        };
        self.fuel_owed += (self.world.work_done() - work_before) * self.prices.work;
        self.fuel_owed += if answer.is_err() { self.prices.refusal } else { 0 };
        answer
    }

    fn paid<T>(&mut self, list: Vec<T>) -> Vec<T> {
        self.fuel_owed += list.len() as u64 * self.prices.item;
        list
    }

    /// What it costs to look through every entity.
    fn search_price(&self) -> u64 {
        self.world.entities().len() as u64 * self.prices.glance
    }

    /// For JSON that is made once and sent to so many seats. With a full roster it is about what a broadcast costs.
    fn sending_price(&self, bytes: u64, seats: usize) -> u64 {
        bytes * (self.prices.item + seats as u64 * self.prices.broadcast_byte / 64)
    }

    /// For events that have names in them.
    fn paid_with_names<T>(&mut self, list: Vec<T>) -> Vec<T> {
        self.fuel_owed += list.len() as u64 * self.prices.change;
        list
    }

    /// The entity, and the name of the part.
    fn name_touched(&self, touched: Option<Touched>) -> (Option<u32>, Option<String>) {
        match touched {
            Some(Touched::Entity(entity)) => (Some(entity.0), None),
            Some(Touched::Part(index)) => (None, Some(self.world.terrain().map().geometry.parts[index].name.clone())),
            Some(Touched::Map) | None => (None, None),
        }
    }

    fn side(&self, side: wit::entities::Side) -> Answer<Side> {
        Ok(match side {
            wit::entities::Side::Neutral => Side::Neutral,
            wit::entities::Side::Hostile => Side::Hostile,
            wit::entities::Side::Team(team) => Side::Team(self.team(team)?),
        })
    }

    fn seat(&self, seat: u32) -> Answer<SeatIndex> {
        let count = self.players.len();
        Some(SeatIndex(seat))
            .filter(|seat| seat.index() < count)
            .ok_or_else(|| format!("there is no seat {seat}; the roster has {count}"))
    }

    fn team(&self, team: u32) -> Answer<TeamIndex> {
        let count = self.team_scores.len();
        Some(TeamIndex(team))
            .filter(|team| team.index() < count)
            .ok_or_else(|| format!("there is no team {team}; the manifest has {count}"))
    }
}

fn number(name: &str, value: f32, range: RangeInclusive<f32>) -> Answer<f32> {
    let (min, max) = (range.start(), range.end());
    range.contains(&value).then_some(value).ok_or_else(|| format!("{name} is {value}; it must be from {min} to {max}"))
}

fn seconds(value: f32) -> Answer<f32> {
    number("the time in seconds", value, 0.0..=86_400.0)
}

fn vector(vector: types::Vec3) -> Answer<Vec3> {
    let axis = |name, value| number(name, value, -bounds::WORLD_EXTENT_M..=bounds::WORLD_EXTENT_M);
    Ok(Vec3::new(axis("x", vector.x)?, axis("y", vector.y)?, axis("z", vector.z)?))
}

fn placement(pose: types::Pose) -> Answer<Placement> {
    Ok(Placement { position: vector(pose.position)?, yaw: number("yaw", pose.yaw, -1e6..=1e6)? })
}

fn rotation(wit::bodies::Quat { x, y, z, w }: wit::bodies::Quat) -> Answer<Quat> {
    let unit = glam::Vec4::new(x, y, z, w).try_normalize();
    unit.map(|unit| Quat::from_vec4(unit + 0.0))
        .ok_or_else(|| "the rotation must be four finite numbers that aren't all 0".to_owned())
}

fn ids(entities: impl IntoIterator<Item = EntityId>) -> Vec<u32> {
    entities.into_iter().map(|entity| entity.0).collect()
}

fn wit_vector(Vec3 { x, y, z }: Vec3) -> types::Vec3 {
    types::Vec3 { x, y, z }
}

fn wit_pose(at: Placement) -> types::Pose {
    types::Pose { position: wit_vector(at.position), yaw: at.yaw }
}

fn key(key: &str) -> Answer<&str> {
    let fits = (1..=bounds::KEY_BYTES).contains(&key.len()) && !key.contains(char::is_control);
    fits.then_some(key).ok_or_else(|| format!("a key or name is one line of 1 to {} bytes", bounds::KEY_BYTES))
}

fn color(color: &str) -> Answer<String> {
    let digits = color.strip_prefix('#').filter(|digits| digits.len() == 6);
    let is_color = digits.is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
    is_color.then(|| color.to_owned()).ok_or_else(|| "a color must be like \"#ff8800\"".to_owned())
}

/// A text for players. It is cut rather than refused, since it often holds a name that the mission didn't choose.
fn shown(text: &str) -> String {
    crate::game::cut(text, bounds::TEXT_BYTES).replace(char::is_control, " ")
}

/// True if the score changed.
fn set_score(scores: &mut Scores, name: &str, value: f64) -> Answer<bool> {
    if !value.is_finite() {
        return Err(format!("score {name:?} is {value}; it must be a finite number"));
    } else if scores.len() >= bounds::SCORES && !scores.contains_key(key(name)?) {
        return Err(format!("a run, a team or a seat has at most {} scores", bounds::SCORES));
    }
    Ok(scores.insert(key(name)?.to_owned(), value) != Some(value))
}

impl events::Host for Game {
    fn hits(&mut self) -> Vec<events::Hit> {
        self.paid(self.inbox.hits.clone())
    }

    fn deaths(&mut self) -> Vec<events::Hit> {
        self.paid(self.inbox.deaths.clone())
    }

    fn crossings(&mut self) -> Vec<events::Crossing> {
        self.fuel_owed += self.inbox.crossings.len() as u64 * self.prices.change;
        self.inbox.crossings.clone()
    }

    fn uses(&mut self) -> Vec<events::Contact> {
        self.paid(self.inbox.uses.clone())
    }

    fn pickups(&mut self) -> Vec<events::Contact> {
        self.paid(self.inbox.pickups.clone())
    }

    fn finished_orders(&mut self) -> Vec<wit::types::Entity> {
        self.paid(self.inbox.finished_orders.clone())
    }

    fn failed_orders(&mut self) -> Vec<wit::types::Entity> {
        self.paid(self.inbox.failed_orders.clone())
    }

    fn actions(&mut self) -> Vec<events::Action> {
        // Not by size: players choose that, and must not be able to drain the mission's fuel.
        self.fuel_owed += self.inbox.actions.len() as u64 * self.prices.change;
        self.inbox.actions.clone()
    }
}
