//! What weapons fire. Each is a prop, so every client shows it. A solid one is rapier's; any other flies by rays.

use std::sync::Arc;

use glam::{Quat, Vec3};
use rapier3d::prelude::Ray;
use runhost_model::kinds::{MOVEMENT, Weapon};
use runhost_model::{EntityId, Property, bounds};
use serde::{Deserialize, Serialize};

use crate::arsenal::Armament;
use crate::harm::Cause;
use crate::solid::{Owner, Solid};
use crate::turns::Stage;
use crate::{Class, DT, Entity, Placement, Strike, World, math};

/// A solid one starts this far beyond its own size from the eye, so that it doesn't push whoever threw it.
const CLEARANCE_M: f32 = 0.5;

#[derive(Serialize, Deserialize)]
pub(crate) struct Flight {
    armament: Arc<Armament>,
    cause: Cause,
    start: Vec3,
    ends_at: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Launch {
    armament: Arc<Armament>,
    cause: Cause,
    ray: Ray,
}

fn pointing(direction: Vec3) -> Quat {
    math::rotation_of([math::yaw_of(direction), math::pitch_of(direction), 0.0])
}

impl World {
    pub(crate) fn has_room_for(&self, weapon: &Weapon) -> bool {
        let waiting = self.launches.len();
        weapon.projectile.is_none()
            || self.projectiles_in_flight + waiting < bounds::PROJECTILES
                && self.entities.len() + waiting < self.setup.most_entities
    }

    pub(crate) fn queue_launch(&mut self, armament: Arc<Armament>, cause: Cause, ray: Ray) {
        self.launches.push(Launch { armament, cause, ray });
    }

    /// Gives the last of them.
    pub(crate) fn launch_projectiles(&mut self) -> Option<EntityId> {
        let mut last = None;
        for Launch { armament, cause, ray } in std::mem::take(&mut self.launches) {
            let weapon = &armament.weapon;
            let Some((name, kind)) =
                weapon.projectile.as_ref().and_then(|name| Some((name, self.kinds.props.get(name)?)))
            else {
                continue;
            };
            let (radius, half_height) = (Vec3::from(kind.size).length() / 2.0, kind.size[1] / 2.0);
            let source = cause.source.and_then(|source| self.get(source));
            let muzzle =
                source.map_or(0.0, |source| source.nearest_to(ray.point_at(weapon.range)).distance(ray.origin));
            let wanted = if kind.solid { muzzle + radius + CLEARANCE_M } else { 0.0 };
            let is_wall =
                |solid: &Solid| kind.solid && cause.source.is_none_or(|source| solid.owner != Owner::Entity(source));
            let wall = self.nav.layout.first_between(ray.origin, ray.point_at(wanted + radius), is_wall);
            let middle = ray.point_at(wall.map_or(wanted, |(_, hit)| hit.time_of_impact - radius));
            let spawned =
                self.spawn(Class::Prop, name, Placement { position: middle - Vec3::Y * half_height, yaw: 0.0 });
            let Some(index) = spawned.ok().and_then(|id| self.entities.index_of(id)) else { continue };
            self.turn_to(index, pointing(ray.dir));
            self.give_velocity(index, ray.dir * weapon.speed);
            let ends_at = self.steps + (weapon.range / weapon.speed / DT).ceil() as u32;
            let flight = Flight { armament: armament.clone(), cause, start: ray.origin, ends_at };
            if let Some(prop) = self.entities[index].prop_mut() {
                prop.flight = Some(Box::new(flight));
            }
            self.projectiles_in_flight += 1;
            last = Some(self.entities[index].id);
        }
        last
    }

    pub(crate) fn fly_projectiles(&mut self) {
        self.launch_projectiles();
        if self.projectiles_in_flight == 0 {
            return;
        }
        let mut landed = Vec::new();
        self.in_turns(Stage::Projectiles, |world, index| landed.extend(world.fly(index)));
        landed.into_iter().for_each(|id| self.discard(id));
        let flying = self.entities.iter().filter_map(Entity::prop).filter(|prop| prop.flight.is_some());
        self.projectiles_in_flight = flying.count();
    }

    /// Gives its id if its flight is over.
    fn fly(&mut self, index: usize) -> Option<EntityId> {
        let entity = &self.entities[index];
        let flight = entity.prop()?.flight.as_ref()?;
        let (id, is_due, mut hit) = (entity.id, self.steps >= flight.ends_at, None);
        if entity.handle().is_none() && !entity.is(Property::Frozen) {
            let fall = Vec3::Y * MOVEMENT.gravity * entity.value(Property::Gravity) * DT;
            let velocity = (entity.velocity - fall) / (1.0 + entity.value(Property::Drag) * DT);
            let ray = Ray::new(entity.position, velocity.normalize_or(Vec3::NEG_Y));
            let is_target = self.targets_of(flight.cause);
            let met =
                self.trace(&ray, velocity.length() * DT, 0, |other| other.collides_with(entity) && is_target(other));
            hit = met.map(|met| self.touched_by(&ray, &met));
            let entity = &mut self.entities[index];
            entity.position = met.map_or(entity.position + velocity * DT, |met| met.position);
            (entity.velocity, entity.rotation) = (velocity, pointing(ray.dir));
            entity.drop_signs_of_zeros();
        }
        let entity = &mut self.entities[index];
        let (end, direction) =
            (entity.position, if hit.is_some() { entity.velocity.normalize_or_zero() } else { Vec3::ZERO });
        let Flight { armament, cause, start, .. } = *entity.prop_mut()?.flight.take_if(|_| is_due || hit.is_some())?;
        let strike = Strike { weapon: armament.index, by: cause.by, start, end, hit };
        self.land(&armament, cause, strike, direction);
        Some(id)
    }
}
