//! What entities see and hear.
//!
//! The map, its parts and props with no mass block sight and muffle sound. Cars, loose props and people don't.

use glam::Vec3;
use runhost_model::{EntityId, Property, bounds};
use serde::{Deserialize, Serialize};

use crate::harm::Cause;
use crate::math::flat;
use crate::meter::cost;
use crate::solid::Owner;
use crate::turns::Stage;
use crate::{Entity, Event, Refused, Side, World};

/// Each looks this seldom, and in another tick than the next.
const LOOK_TICKS: u32 = 6;
const FOOTSTEP_TICKS: u32 = 30;
/// How far steps carry, for each metre a second. Slower ones than the least make none, and nor does crouching.
const FOOTSTEP_FACTOR: f32 = 1.2;
const LEAST_AUDIBLE_SPEED: f32 = 1.0;
const MUFFLED_SHARE: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Noise {
    pub kind: NoiseKind,
    pub position: Vec3,
    pub by: Option<EntityId>,
    radius: f32,
    side: Option<Side>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoiseKind {
    Shot,
    Impact,
    Blast,
    Steps,
    Made,
}

impl Entity {
    /// The nearest first.
    pub fn seen(&self) -> &[EntityId] {
        self.extras.as_ref().map_or(&[], |extras| &extras.seen)
    }

    /// How far a person's steps carry, or its ride.
    pub fn noise_of_moving(&self) -> Option<f32> {
        let person =
            self.person().filter(|person| !self.is_crouching() && (person.grounded || self.parent.is_some()))?;
        let speed = flat(self.velocity - person.footing.velocity).length();
        (speed >= LEAST_AUDIBLE_SPEED).then_some(speed * FOOTSTEP_FACTOR)
    }
}

impl World {
    pub fn make_noise(&mut self, position: Vec3, radius: f32, by: Option<EntityId>) -> Result<(), Refused> {
        self.check_culprit(by)?;
        if self.noises.len() >= bounds::NOISES_PER_TICK {
            return Err(format!("a tick has at most {} noises", bounds::NOISES_PER_TICK));
        }
        self.add_noise(NoiseKind::Made, position, radius, self.cause(by, None));
        Ok(())
    }

    pub(crate) fn add_noise(&mut self, kind: NoiseKind, position: Vec3, radius: f32, cause: Cause) {
        if self.in_use.senses && self.noises.len() < bounds::NOISES_PER_TICK {
            self.noises.push(Noise { kind, position, by: cause.by, radius, side: self.side_of_cause(cause) });
        }
    }

    pub(crate) fn look_and_listen(&mut self) {
        if !self.in_use.senses || !self.live {
            return self.noises.clear();
        }
        self.in_turns(Stage::Look, Self::look);
        (0..self.entities.len()).for_each(|index| self.make_footstep(index));
        let noises = std::mem::take(&mut self.noises);
        if !noises.is_empty() {
            self.in_turns(Stage::Listen, |world, index| world.listen(index, &noises));
        }
    }

    fn look(&mut self, index: usize) {
        let watcher = &self.entities[index];
        let has_eyes = watcher.is(Property::Sight) && !watcher.is_dead();
        if !(self.steps + watcher.id.0).is_multiple_of(LOOK_TICKS) || !has_eyes && watcher.seen().is_empty() {
            return;
        }
        let (id, now) = (watcher.id, if has_eyes { self.in_view_of(watcher) } else { Vec::new() });
        let before = std::mem::replace(&mut self.entities[index].extras_mut().seen, now.clone());
        for (targets, others, seen) in [(&before, &now, false), (&now, &before, true)] {
            let changed = targets.iter().filter(|target| !others.contains(target));
            self.events.extend(changed.map(|&target| Event::Sighting { watcher: id, target, seen }));
        }
    }

    fn in_view_of(&self, watcher: &Entity) -> Vec<EntityId> {
        self.nav.layout.meter.charge_each(self.entities.len(), cost::GLANCE * 2);
        let (eye, range) = (watcher.eye(), watcher.value(Property::Sight));
        let ahead = flat(watcher.whole_rotation() * Vec3::NEG_Z).normalize_or_zero();
        let least_cosine = libm::cosf((watcher.value(Property::SightAngle) / 2.0).min(std::f32::consts::PI));
        let is_in_cone = |other: &&Entity| {
            let way = other.center() - eye;
            way.length() <= range
                && flat(way).try_normalize().is_none_or(|way| way.dot(ahead) >= least_cosine - f32::EPSILON)
        };
        let is_of_note = |other: &&Entity| {
            other.person().is_some() && other.id != watcher.id && !other.is_dead() && !other.side.is_with(watcher.side)
        };
        let mut others: Vec<&Entity> = self.entities.iter().filter(is_of_note).filter(is_in_cone).collect();
        others.sort_by(|a, b| a.center().distance_squared(eye).total_cmp(&b.center().distance_squared(eye)));
        let is_in_sight =
            |other: &&Entity| [other.center(), other.eye()].into_iter().any(|to| self.is_open_to(watcher, to));
        let nearest = others.into_iter().take(bounds::SEEN_AT_ONCE * 2);
        nearest.filter(is_in_sight).take(bounds::SEEN_AT_ONCE).map(|other| other.id).collect()
    }

    fn is_open_to(&self, watcher: &Entity, point: Vec3) -> bool {
        self.nav.layout.first_between(watcher.eye(), point, |solid| solid.owner != Owner::Entity(watcher.id)).is_none()
    }

    fn make_footstep(&mut self, index: usize) {
        let pawn = &self.entities[index];
        let is_due = (self.steps + pawn.id.0).is_multiple_of(FOOTSTEP_TICKS) && pawn.is_pawn();
        if let Some(radius) = is_due.then(|| pawn.noise_of_moving()).flatten() {
            self.add_noise(NoiseKind::Steps, pawn.center(), radius, self.cause(Some(pawn.id), None));
        }
    }

    fn listen(&mut self, index: usize, noises: &[Noise]) {
        let listener = &self.entities[index];
        if !listener.is(Property::Hearing) || listener.is_dead() {
            return;
        }
        self.nav.layout.meter.charge_each(noises.len(), cost::GLANCE);
        let is_heard = |noise: &&Noise| {
            let is_own = noise.by == Some(listener.id) || noise.side.is_some_and(|side| side.is_with(listener.side));
            let (distance, range) =
                (noise.position.distance(listener.eye()), noise.radius * listener.value(Property::Hearing));
            // One that is made on the ground would be behind that.
            let is_in_the_open = || self.is_open_to(listener, noise.position + Vec3::Y * 0.1);
            !is_own && distance <= range && (distance <= range * MUFFLED_SHARE || is_in_the_open())
        };
        let heard = noises.iter().filter(is_heard).map(|&noise| Event::Heard { listener: listener.id, noise });
        let heard: Vec<Event> = heard.collect();
        self.nav.layout.meter.charge_each(heard.len(), cost::INDEX);
        self.events.extend(heard);
    }
}
