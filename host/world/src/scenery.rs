//! Gives rapier only the part of the map that a car or prop has come near.
//!
//! Its tree of colliders is each room's own, and is walked whole in most ticks. People and shots use the terrain's
//! tree instead, which all rooms share. So a room costs the same on a map of any size.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::{ColliderBuilder, RigidBody};

use crate::{DT, Entity, World, seams};

/// More than a body at rest goes in the step in which the fastest thing hits it.
const MARGIN_M: f32 = 3.0;
/// How far it may then go before the map is looked at again.
const LEEWAY_M: f32 = 2.0;

impl World {
    pub(crate) fn bring_in_scenery(&mut self) {
        let hooks = seams::hooks(self.simulation());
        let (terrain, physics) = (self.nav.terrain(), &mut self.physics);
        for entity in self.entities.iter_mut().filter(|entity| entity.velocity != Vec3::ZERO || self.was_rearranged) {
            let Some(body) = entity.handle().map(|handle| &physics.bodies[handle]).filter(|body| body.is_dynamic())
            else {
                continue;
            };
            let needed = entity.swept_box(body).loosened(MARGIN_M);
            if entity.scenery.contains(&needed) {
                continue;
            }
            entity.scenery = needed.loosened(LEEWAY_M);
            for index in terrain.solids().indexes_in(&entity.scenery).filter(|&index| self.scenery.insert(index)) {
                let solid = &terrain.solids().all()[index as usize];
                let collider = ColliderBuilder::new(solid.shape.clone()).position(solid.pose).active_hooks(hooks);
                let handle = physics.insert_collider(collider, None);
                // Wheels look for the ground before the step that would put it in the tree.
                physics.broad_phase.set_aabb(&physics.integration_parameters, handle, solid.aabb);
            }
        }
    }
}

impl Entity {
    /// Where its body may be in this step.
    pub(crate) fn swept_box(&self, body: &RigidBody) -> Aabb {
        let here = Aabb::from_half_extents(Default::default(), self.half_size).transform_by(body.position());
        let way = body.linvel() * DT;
        Aabb::new(here.mins.min(here.mins + way), here.maxs.max(here.maxs + way))
    }
}
