//! What a car or a loose prop stands on, and how it follows that.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use rapier3d::prelude::RigidBodyHandle;
use runhost_model::kinds::MOVEMENT;
use runhost_model::{EntityId, Property};
use serde::{Deserialize, Serialize};

use crate::entity::Body;
use crate::math::heading;
use crate::solid::Owner;
use crate::wheels::{Tread, Wheels};
use crate::{Class, TOP_SPEED, World};

/// A wheel that has found nothing looks this far to one side next, in case it is over a crack.
const CRACK_M: f32 = 0.12;
/// A wheel that hangs this much lower than another may have found a crack's bottom.
const SAG_M: f32 = 0.1;
/// Friction takes care of a smaller change of speed.
const LEAST_CHANGE: f32 = 0.05;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Support {
    /// What most of its wheels were on in the last step.
    pub on: Option<Owner>,
    pub velocity: Vec3,
    /// Which wheels look to one side.
    shifted: [bool; 4],
}

impl World {
    /// Whatever its ground's speed does, a car that stands on it does too.
    pub(crate) fn follow_support(&mut self, index: usize) {
        let entity = &self.entities[index];
        let Some(car) = entity.car() else { return };
        let (chassis, before) = (car.chassis, car.support);
        let under: [_; 4] = car.wheels.treads.map(|tread| self.under(tread?));
        if under == [Some(Owner::Map); 4] && before.on == Some(Owner::Map) && sagging(&car.wheels) == [false; 4] {
            return;
        }
        let is_under_most = |owner: &Owner| under.iter().filter(|other| **other == Some(*owner)).count() >= 2;
        let has_looked = car.wheels.have_looked;
        let on = if has_looked { under.into_iter().flatten().find(is_under_most) } else { before.on };
        let velocity = on.map_or(Vec3::ZERO, |on| self.velocity_of(on, entity.position).clamp_length_max(TOP_SPEED));

        // Only rays touch the ground, so rapier can't know that a sleeping car's has gone.
        let moves = |owner: Owner| self.velocity_of(owner, entity.position) != Vec3::ZERO;
        if under.into_iter().flatten().any(moves) || self.supports_changed && under != [Some(Owner::Map); 4] {
            self.physics.wake_up(chassis, true);
        }
        // Tyres take their ground to move as one, so they would not turn the car with it.
        if let Some((turn, _)) = on.and_then(|on| self.stride_of(on).turn) {
            let body = &mut self.physics.bodies[chassis];
            body.set_rotation((Quat::from_rotation_y(heading(turn)) * *body.rotation()).normalize(), true);
        }
        let entity = &mut self.entities[index];
        if on.is_some_and(Owner::is_mover) && on == before.on && velocity != before.velocity {
            let (body, change) = (&mut self.physics.bodies[chassis], velocity - before.velocity);
            body.set_linvel(body.linvel() + change, true);
            // So that it isn't taken for a crash.
            entity.velocity += change;
        }
        let Body::Car(car) = &mut entity.body else { return };
        car.support = Support { on, velocity, ..before };
        if has_looked && !self.physics.bodies[chassis].is_sleeping() {
            step_over_cracks(&mut car.wheels, &mut car.support.shifted);
        }
    }

    /// Gives a part's change of speed to the props that lie on it, and to those that lie on them.
    pub(crate) fn carry_props(&mut self, part: RigidBodyHandle, change: Vec3) {
        if change.length() < LEAST_CHANGE {
            return;
        }
        let (mut carried, mut bearers) = (BTreeSet::new(), vec![part]);
        while let Some(bearer) = bearers.pop() {
            bearers.extend(self.lying_on(bearer).filter(|body| carried.insert(body.into_raw_parts())));
        }
        for (index, generation) in carried {
            let body = &mut self.physics.bodies[RigidBodyHandle::from_raw_parts(index, generation)];
            let entity = self.entities.index_of(EntityId(body.user_data as u32)).map(|index| &self.entities[index]);
            if entity.is_some_and(|entity| entity.class() == Class::Prop && !entity.is(Property::Frozen)) {
                body.set_linvel(body.linvel() + change, true);
            }
        }
    }

    fn lying_on(&self, bearer: RigidBodyHandle) -> impl Iterator<Item = RigidBodyHandle> {
        let physics = &self.physics;
        physics.bodies[bearer].colliders().iter().flat_map(move |&own| {
            physics.narrow_phase.contact_pairs_with(own).filter_map(move |pair| {
                let (other, up) = if pair.collider1 == own { (pair.collider2, 1.0) } else { (pair.collider1, -1.0) };
                let mut normals = pair.manifolds().iter().filter(|manifold| !manifold.points.is_empty());
                let bears = pair.has_any_active_contact()
                    && normals.any(|manifold| manifold.data.normal.y * up >= MOVEMENT.walkable_normal_y);
                physics.colliders.get(other)?.parent().filter(|&body| bears && physics.bodies[body].is_dynamic())
            })
        })
    }

    fn under(&self, tread: Tread) -> Option<Owner> {
        let collider = self.physics.colliders.get(tread.ground)?;
        let Some(handle) = collider.parent() else { return Some(Owner::Map) };
        let body = &self.physics.bodies[handle];
        if !body.is_kinematic() {
            return Some(Owner::Body(handle));
        }
        let part = self.parts.iter().position(|part| part.handle == handle);
        Some(part.map_or(Owner::Entity(EntityId(body.user_data as u32)), Owner::Part))
    }

    /// The props with no mass that a car's wheels are on.
    pub(crate) fn props_under(&self, index: usize) -> Vec<EntityId> {
        let grounds = self.entities[index].car().into_iter().flat_map(|car| car.wheels.grounds());
        let bodies = grounds.filter_map(|ground| self.physics.colliders.get(ground)?.parent());
        let bodies = bodies.map(|handle| &self.physics.bodies[handle]).filter(|body| !body.is_dynamic());
        bodies.map(|body| EntityId(body.user_data as u32)).collect()
    }
}

fn sagging(wheels: &Wheels) -> [bool; 4] {
    let shortest = wheels.treads.iter().flatten().map(|tread| tread.spring_m).fold(f32::MAX, f32::min);
    wheels.treads.map(|tread| tread.is_none_or(|tread| tread.spring_m > shortest + SAG_M))
}

fn step_over_cracks(wheels: &mut Wheels, shifted: &mut [bool; 4]) {
    for ((sags, hub), shifted) in sagging(wheels).into_iter().zip(&mut wheels.hubs).zip(shifted) {
        if sags {
            let inwards = Vec3::new(-hub.x.signum(), 0.0, -hub.z.signum()) * CRACK_M;
            *hub += if std::mem::replace(shifted, !*shifted) { -inwards } else { inwards };
        }
    }
}
