//! Rays, shots and swings.

use std::sync::Arc;

use glam::Vec3;
use parry3d::query::RayCast;
use parry3d::shape::{Capsule, Cuboid};
use rapier3d::prelude::{Ray, RayIntersection};
use runhost_model::{EntityId, Shot, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

use crate::arsenal::Armament;
use crate::harm::Cause;
use crate::meter::cost;
use crate::solid::{Owner, Solid};
use crate::turns::Stage;
use crate::{Blast, Class, Entity, Event, NoiseKind, Refused, Touched, World, math};

/// How far a shot is heard, unless its weapon says; a swing; and either where it lands.
const SHOT_NOISE_M: f32 = 40.0;
const SWING_NOISE_M: f32 = 4.0;
const IMPACT_NOISE_M: f32 = 8.0;
/// A blast goes off this far before what was hit, so that it isn't behind that.
const BLAST_STANDOFF_M: f32 = 0.1;
const PART_SEARCH_M: f32 = 0.01;

/// A shot, a swing, or a projectile's whole flight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strike {
    /// Its place in the kinds' weapons.
    pub weapon: usize,
    pub by: Option<EntityId>,
    pub start: Vec3,
    pub end: Vec3,
    pub hit: Option<Touched>,
}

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
    pub(crate) fn trace(&self, ray: &Ray, length: f32, lag: u32, counts: impl Fn(&Entity) -> bool) -> Option<RayHit> {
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
        let Some(person) = self.entities[index].person() else { return };
        let wanted = person.arsenal.in_hand().filter(|_| person.controls.fire && now >= person.may_fire_at);
        let Some(armament) = wanted.cloned().filter(|armament| self.has_room_for(&armament.weapon)) else { return };
        let Some(person) = self.entities[index].person_mut() else { return };
        if !person.arsenal.spend_round() {
            return;
        }
        // Kept fire carries the fraction of a tick over, so that the rate is exact.
        let fired_at = if now - person.may_fire_at < 1.0 { person.may_fire_at } else { now };
        person.may_fire_at = fired_at + TICKS_PER_SECOND as f32 / armament.weapon.rate;
        let (mut yaw, mut pitch, lag) = (person.controls.yaw(), person.controls.pitch(), person.lag);
        if person.mind.is_some() {
            yaw += self.random_signed() * armament.weapon.spread;
            pitch += self.random_signed() * armament.weapon.spread * 0.5;
        }
        let shooter = &self.entities[index];
        let cause = self.cause(Some(shooter.id), Some(armament.index));
        self.discharge(&armament, cause, Ray::new(shooter.eye(), math::direction(yaw, pitch)), lag);
    }

    /// Gives the projectile, if the weapon has one.
    pub fn shoot(
        &mut self,
        weapon: &str,
        [start, direction]: [Vec3; 2],
        source: Option<EntityId>,
        by: Option<EntityId>,
    ) -> Result<Option<EntityId>, Refused> {
        let armament = Armament::named(&self.kinds, weapon)?;
        let direction = direction.try_normalize().ok_or("the direction has no length")?;
        self.check_culprit(by)?;
        source.map(|source| self.entities.find(source)).transpose()?;
        if !self.has_room_for(&armament.weapon) {
            return Err("the room is at its limit of projectiles or of entities; try again later".to_owned());
        }
        self.list_fixed_props();
        let mut cause = self.cause(by, Some(armament.index));
        cause.source = source;
        self.discharge(&armament, cause, Ray::new(start, direction), 0);
        Ok(self.launch_projectiles())
    }

    /// It adds and removes no entity.
    fn discharge(&mut self, armament: &Arc<Armament>, cause: Cause, ray: Ray, lag: u32) {
        let (weapon, by) = (&armament.weapon, cause.by);
        self.add_noise(NoiseKind::Shot, ray.origin, noise_of(weapon), cause);
        if weapon.projectile.is_some() {
            return self.queue_launch(armament.clone(), cause, ray);
        }
        let counts = self.targets_of(cause);
        let hits = if weapon.arc > 0.0 { self.sweep(&ray, armament, lag, &counts) } else { Vec::new() };
        let first = hits.first().copied().or_else(|| self.trace(&ray, weapon.range, lag, counts));
        let touched = first.map(|first| self.touched_by(&ray, &first));
        let (end, hit) = first.map_or((ray.point_at(weapon.range), None), |first| (first.position, first.entity));
        // No entity has the id 0.
        self.shots.push(Shot {
            by: cause.source.or(by).unwrap_or_default(),
            from: ray.origin.to_array(),
            to: end.to_array(),
            hit,
        });
        self.land(
            armament,
            cause,
            Strike { weapon: armament.index, by, start: ray.origin, end, hit: touched },
            ray.dir,
        );
        for other in hits.iter().skip(1).filter(|_| weapon.blast == 0.0) {
            other.entity.into_iter().for_each(|other| self.strike_entity(other, armament, cause, ray.dir));
        }
    }

    /// All that a swing reaches, the nearest first.
    fn sweep(&self, ray: &Ray, armament: &Armament, lag: u32, counts: impl Fn(&Entity) -> bool) -> Vec<RayHit> {
        let (weapon, layout) = (&armament.weapon, &self.nav.layout);
        let (ahead, least_cosine) =
            (math::flat(ray.dir).normalize_or_zero(), libm::cosf(weapon.arc.min(std::f32::consts::TAU) / 2.0));
        layout.meter.charge_each(self.entities.len(), cost::GLANCE * 2);
        let reached = |other: &Entity| {
            let since = other.position - other.pose_at(self.steps.saturating_sub(lag)).translation;
            let position = other.nearest_to(ray.origin + since) - since;
            let way = position - ray.origin;
            let is_in_arc = math::flat(way).try_normalize().is_none_or(|way| way.dot(ahead) >= least_cosine);
            let is_clear =
                || layout.first_between(ray.origin, position, |solid| solid.owner != Owner::Entity(other.id)).is_none();
            (way.length() <= weapon.range && is_in_arc && counts(other) && is_clear()).then(|| RayHit {
                position,
                normal: -way.normalize_or_zero(),
                entity: Some(other.id),
            })
        };
        let is_there = |other: &&Entity| {
            other.parent.is_none() && other.person().map_or(other.handle().is_some(), |_| !other.is_dead())
        };
        let mut hits: Vec<RayHit> = self.entities.iter().filter(is_there).filter_map(reached).collect();
        hits.sort_by(|a, b| {
            a.position.distance_squared(ray.origin).total_cmp(&b.position.distance_squared(ray.origin))
        });
        hits
    }

    /// What a shot does where it ends. It was going along `direction`.
    pub(crate) fn land(&mut self, armament: &Armament, cause: Cause, strike: Strike, direction: Vec3) {
        self.events.push(Event::Strike(strike));
        if armament.weapon.blast > 0.0 {
            return self.queue_blast(strike.end - direction * BLAST_STANDOFF_M, Blast::of(&armament.weapon), cause);
        }
        self.add_noise(NoiseKind::Impact, strike.end - direction * BLAST_STANDOFF_M, IMPACT_NOISE_M, cause);
        if let Some(Touched::Entity(target)) = strike.hit {
            self.strike_entity(target, armament, cause, direction);
        }
    }

    fn strike_entity(&mut self, target: EntityId, armament: &Armament, cause: Cause, direction: Vec3) {
        let Some(index) = self.entities.index_of(target) else { return };
        if self.live && armament.weapon.push > 0.0 {
            self.shove(index, self.thrown(index, direction) * armament.weapon.push, cause.by);
        }
        self.hurt_with(index, armament.weapon.damage, cause);
    }

    /// The mission's people shoot past their own side; players must mind theirs.
    pub(crate) fn targets_of(&self, cause: Cause) -> impl Fn(&Entity) -> bool + use<> {
        let shooter = cause.by.and_then(|by| self.get(by));
        let passed = [cause.by, shooter.and_then(|shooter| shooter.parent), cause.source];
        let shunned = shooter.filter(|shooter| !shooter.is_pawn()).map(|shooter| shooter.side);
        move |other| !passed.contains(&Some(other.id)) && !shunned.is_some_and(|side| side.is_with(other.side))
    }

    /// A trace doesn't tell the map from its parts, so this looks again just there.
    pub(crate) fn touched_by(&self, ray: &Ray, hit: &RayHit) -> Touched {
        let (layout, step) = (&self.nav.layout, ray.dir * PART_SEARCH_M);
        let is_part = |solid: &Solid| matches!(solid.owner, Owner::Part(_));
        let part =
            || layout.first_between(hit.position - step, hit.position + step, is_part).map(|(solid, _)| solid.owner);
        match (hit.entity, (hit.entity.is_none() && !layout.parts.all().is_empty()).then(part).flatten()) {
            (Some(entity), _) => Touched::Entity(entity),
            (None, Some(Owner::Part(index))) => Touched::Part(index),
            _ => Touched::Map,
        }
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
            match entity.prop().and_then(|prop| prop.shape.as_ref()) {
                Some(shape) => shape.cast_ray_and_get_normal(&pose, ray, length, true),
                None => Cuboid::new(half).cast_ray_and_get_normal(&pose, ray, length, true),
            }
        }
    }
}

/// How far its shot carries.
pub fn noise_of(weapon: &runhost_model::kinds::Weapon) -> f32 {
    weapon.noise.unwrap_or(if weapon.arc > 0.0 { SWING_NOISE_M } else { SHOT_NOISE_M })
}
