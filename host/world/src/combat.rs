//! Rays, shots, damage and death.

use glam::Vec3;
use parry3d::query::RayCast;
use parry3d::shape::{Capsule, Cuboid};
use rapier3d::prelude::{Ray, RayIntersection};
use runhost_model::{Controls, EntityId, Shot, TICKS_PER_SECOND};

use crate::meter::cost;
use crate::turns::Stage;
use crate::{Class, Entity, Event, Hit, Refused, World, math};

/// How long one of the mission's people lies dead before it is removed.
const CORPSE_TICKS: u32 = 5 * TICKS_PER_SECOND;
/// What the wrecking of a car does to each person in it.
const WRECK_DAMAGE: f32 = 50.0;

#[derive(Clone, Copy, Debug)]
pub struct RayHit {
    pub position: Vec3,
    pub normal: Vec3,
    /// `None` for the map.
    pub entity: Option<EntityId>,
}

impl World {
    /// The first thing between two points, other than `ignore` and the car that it sits in.
    pub fn cast_ray(&self, start: Vec3, end: Vec3, ignore: Option<EntityId>) -> Option<RayHit> {
        let car = ignore.and_then(|ignore| self.get(ignore)?.parent);
        let ray = Ray::new(start, (end - start).try_normalize()?);
        self.trace(&ray, start.distance(end), 0, |entity| Some(entity.id) != ignore && Some(entity.id) != car)
    }

    /// People and cars are where they were `lag` steps ago.
    fn trace(&self, ray: &Ray, length: f32, lag: u32, counts: impl Fn(&Entity) -> bool) -> Option<RayHit> {
        let mut nearest = self.nav.layout.cast_ray(ray, length).map(|hit| (hit, None));
        self.nav.layout.meter.charge_each(self.entities.len(), cost::GLANCE);
        for entity in self.entities.iter().filter(|entity| entity.parent.is_none()) {
            let length = nearest.map_or(length, |(hit, _)| hit.time_of_impact);
            if let Some(hit) = intersect(entity, self.steps.saturating_sub(lag), ray, length).filter(|_| counts(entity))
            {
                nearest = Some((hit, Some(entity.id)));
            }
        }
        nearest.map(|(hit, entity)| RayHit { position: ray.point_at(hit.time_of_impact), normal: hit.normal, entity })
    }

    pub(crate) fn fire_weapons(&mut self) {
        if !self.entities.iter().filter_map(Entity::person).any(|person| person.controls.fire) {
            return;
        } else if !self.simulation().work_is_bounded() {
            return (0..self.entities.len()).for_each(|index| self.fire(index));
        }
        for (stage, pawns) in [(Stage::PawnsFire, true), (Stage::OthersFire, false)] {
            self.in_turns(stage, |world, index| {
                if world.entities[index].is_pawn() == pawns {
                    world.fire(index);
                }
            });
        }
    }

    fn fire(&mut self, index: usize) {
        let now = self.steps as f32;
        let Some(person) = self.entities[index].person_mut() else { return };
        let Some(weapon) = person.weapon.filter(|_| person.controls.fire && now >= person.reloaded_at) else { return };
        // Kept fire carries the fraction of a tick over, so that the rate is exact.
        let fired_at = if now - person.reloaded_at < 1.0 { person.reloaded_at } else { now };
        person.reloaded_at = fired_at + TICKS_PER_SECOND as f32 / weapon.rate;
        let (mut yaw, mut pitch, lag) = (person.controls.yaw(), person.controls.pitch(), person.lag);
        if person.mind.is_some() {
            yaw += self.random_signed() * weapon.spread;
            pitch += self.random_signed() * weapon.spread * 0.5;
        }
        let shooter = &self.entities[index];
        let ray = Ray::new(shooter.eye(), math::direction(yaw, pitch));
        // The mission's people shoot past their own side; players must mind theirs.
        let counts = |other: &Entity| {
            other.id != shooter.id && Some(other.id) != shooter.parent && (shooter.is_pawn() || !shooter.shuns(other))
        };
        let hit = self.trace(&ray, weapon.range, lag, counts);
        let (by, target) = (shooter.id, hit.and_then(|hit| hit.entity));
        let to = hit.map_or(ray.point_at(weapon.range), |hit| hit.position);
        self.shots.push(Shot { by, from: ray.origin.to_array(), to: to.to_array(), hit: target });
        if let Some(target) = target.and_then(|target| self.entities.index_of(target)) {
            self.hurt(target, weapon.damage, Some(by));
        }
    }

    /// Deals damage by the same path as a shot.
    pub fn damage(&mut self, target: EntityId, amount: f32, by: Option<EntityId>) -> Result<(), Refused> {
        self.entities.find(target).map(|index| self.hurt(index, amount, by))
    }

    pub(crate) fn hurt(&mut self, index: usize, amount: f32, by: Option<EntityId>) {
        let entity = &mut self.entities[index];
        let missions_person = entity.class() == Class::Person && !entity.is_pawn();
        let Some(health) = entity.health.as_mut().filter(|health| self.live && amount > 0.0 && health.now > 0.0) else {
            return;
        };
        let damage = amount.min(health.now);
        health.now -= damage;
        let (killed, full_health) = (health.now <= 0.0, health.full);
        self.events.push(Event::Hit(Hit { target: entity.id, by, damage, full_health, killed, missions_person }));
        if !killed {
            return;
        }
        let riders = entity.car().map(|car| car.riders.clone()).unwrap_or_default();
        if let Some(person) = entity.person_mut() {
            person.controls = Controls { look: person.controls.look, ..Controls::default() };
            person.died_at = Some(self.steps);
        }
        self.unload(index);
        self.set_down_if_riding(index);
        for rider in riders.into_iter().flatten() {
            self.entities.index_of(rider).into_iter().for_each(|rider| self.hurt(rider, WRECK_DAMAGE, by));
        }
    }

    fn set_down_if_riding(&mut self, index: usize) {
        if self.entities[index].class() == Class::Person {
            self.set_down(index);
        }
    }

    pub(crate) fn bury_dead(&mut self) {
        let is_due = |entity: &&Entity| {
            let died_at = entity.person().and_then(|person| person.died_at);
            died_at.is_some_and(|died_at| self.steps - died_at >= CORPSE_TICKS) && !entity.is_pawn()
        };
        let due: Vec<EntityId> = self.entities.iter().filter(is_due).map(|entity| entity.id).collect();
        due.into_iter().for_each(|id| self.discard(id));
    }
}

impl Entity {
    fn shuns(&self, other: &Self) -> bool {
        self.side == other.side && self.side != crate::Side::Neutral
    }
}

fn intersect(entity: &Entity, step: u32, ray: &Ray, length: f32) -> Option<RayIntersection> {
    let (pose, half) = (entity.pose_at(step), entity.half_size);
    let to_entity = pose.translation - ray.origin;
    let along = to_entity.dot(ray.dir).clamp(0.0, length);
    if (to_entity - ray.dir * along).length_squared() > half.length_squared() * 4.0 {
        return None;
    }
    match entity.class() {
        Class::Person if entity.is_dead() => None,
        Class::Person => {
            let capsule = Capsule::new(Vec3::Y * half.x, Vec3::Y * (half.y * 2.0 - half.x), half.x);
            capsule.cast_ray_and_get_normal(&pose, ray, length, true)
        }
        Class::Car | Class::Prop => {
            entity.handle()?;
            Cuboid::new(half).cast_ray_and_get_normal(&pose, ray, length, true)
        }
    }
}
