//! Keeps the map out of a saved world.
//!
//! serde writes a shape by value. A large mesh is written as its number instead, so that a snapshot is small and the
//! restored room shares the mesh as any other does. Whoever saves or restores a world lends it its terrain; and to
//! restore, its kinds and its halt too.

use std::collections::BTreeMap;
use std::sync::Arc;

use rapier3d::prelude::SharedShape;
use runhost_model::saving::lent;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Terrain;

/// A ramp has fewer, and is quicker to copy than to swap.
const LARGE_MESH_TRIANGLES: usize = 32;

pub(crate) struct LargeMeshes {
    shapes: Vec<SharedShape>,
    by_address: BTreeMap<usize, usize>,
}

fn address(shape: &SharedShape) -> usize {
    Arc::as_ptr(&shape.0).addr()
}

impl LargeMeshes {
    pub fn among<'a>(shapes: impl Iterator<Item = &'a SharedShape>) -> Self {
        let is_large =
            |shape: &&SharedShape| shape.as_trimesh().is_some_and(|it| it.indices().len() > LARGE_MESH_TRIANGLES);
        let shapes: Vec<_> = shapes.filter(is_large).cloned().collect();
        Self { by_address: shapes.iter().map(address).zip(0..).collect(), shapes }
    }

    fn number_of(&self, shape: &SharedShape) -> Option<usize> {
        self.by_address.get(&address(shape)).copied()
    }

    fn numbered<E: de::Error>(&self, number: usize) -> Result<SharedShape, E> {
        self.shapes.get(number).cloned().ok_or_else(|| E::custom("the map has no such mesh"))
    }
}

pub(crate) mod shape {
    use super::*;

    pub fn serialize<S: Serializer>(shape: &SharedShape, to: S) -> Result<S::Ok, S::Error> {
        lent::<Arc<Terrain>>().large_meshes.number_of(shape).ok_or(shape).serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<SharedShape, D::Error> {
        Result::deserialize(from)?.map_or_else(Ok, |number| lent::<Arc<Terrain>>().large_meshes.numbered(number))
    }
}

pub(crate) mod physics {
    use rapier3d::prelude::{ColliderHandle, ColliderSet, CollisionPipeline, PhysicsWorld};

    use super::*;

    pub fn serialize<S: Serializer>(physics: &PhysicsWorld, to: S) -> Result<S::Ok, S::Error> {
        let terrain: Arc<Terrain> = lent();
        let numbered = physics.colliders.iter().filter_map(|(handle, collider)| {
            terrain.large_meshes.number_of(collider.shared_shape()).map(|number| (handle, number))
        });
        let mut meshes: Vec<_> = numbered.collect();
        let mut bare = (!meshes.is_empty()).then(|| physics.colliders.clone());
        // A swap would lose the changes that rapier has yet to see. Then the meshes are written out after all.
        if bare.take_if(|bare| !bare.take_modified().is_empty() || !bare.take_removed().is_empty()).is_some() {
            meshes.clear();
        }
        for (handle, _) in &meshes {
            bare.iter_mut().for_each(|bare| swap_shape(bare, *handle, SharedShape::ball(1.0)));
        }
        // The pipelines hold only scratch space, and no room has joints or soft bodies.
        let PhysicsWorld { gravity, integration_parameters, islands, broad_phase, narrow_phase, bodies, .. } = physics;
        let colliders = bare.as_ref().unwrap_or(&physics.colliders);
        (gravity, integration_parameters, islands, broad_phase, narrow_phase, bodies, colliders, meshes).serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<PhysicsWorld, D::Error> {
        let (gravity, integration_parameters, islands, broad_phase, narrow_phase, bodies, mut colliders, meshes) =
            <(_, _, _, _, _, _, ColliderSet, Vec<(ColliderHandle, usize)>)>::deserialize(from)?;
        let terrain: Arc<Terrain> = lent();
        for (handle, number) in meshes {
            swap_shape(&mut colliders, handle, terrain.large_meshes.numbered(number)?);
        }
        let rest = PhysicsWorld::new();
        Ok(PhysicsWorld {
            gravity,
            integration_parameters,
            islands,
            broad_phase,
            narrow_phase,
            bodies,
            colliders,
            ..rest
        })
    }

    /// Rapier would take a new shape for a change, and find its contacts afresh. Only a step forgets a change, so this
    /// takes one in a world that has nothing else.
    fn swap_shape(colliders: &mut ColliderSet, handle: ColliderHandle, shape: SharedShape) {
        colliders[handle].set_shape(shape);
        let PhysicsWorld { mut islands, mut broad_phase, mut narrow_phase, mut bodies, .. } = PhysicsWorld::new();
        CollisionPipeline::new().step(
            0.0,
            &mut islands,
            &mut broad_phase,
            &mut narrow_phase,
            &mut bodies,
            colliders,
            &(),
            &(),
        );
    }
}
