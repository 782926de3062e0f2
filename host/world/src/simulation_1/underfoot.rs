//! What a car's wheels can reach. One search for a box is far cheaper than four for rays.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::Bvh;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};
use serde::{Deserialize, Serialize};

/// More than a wheel's ray sticks out of the body.
const REACH_M: f32 = 0.5;
/// Among more, a real tree is quicker.
const MOST: usize = 4;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Underfoot {
    colliders: [Option<ColliderHandle>; MOST + 1],
    /// Holds those colliders, each as if it were everywhere. So it lasts for as long as they are the same.
    tree: Bvh,
}

impl Underfoot {
    pub fn around(&mut self, physics: &PhysicsWorld, chassis: RigidBodyHandle) -> Option<&Bvh> {
        let (body, queries) = (&physics.bodies[chassis], physics.query_pipeline());
        let own = *body.colliders().first()?;
        let area = physics.colliders[own].shape().compute_aabb(body.position()).loosened(REACH_M);
        let mut near =
            queries.intersect_aabb_conservative(area).map(|(handle, _)| handle).filter(|&handle| handle != own).fuse();
        let found = std::array::from_fn(|_| near.next());
        if found[MOST].is_some() {
            return None;
        }
        if found.iter().any(|one| !self.colliders.contains(one))
            || self.colliders.iter().any(|one| !found.contains(one))
        {
            let everywhere = Aabb::from_half_extents(Vec3::ZERO, Vec3::splat(1e6));
            (self.colliders, self.tree) = (found, Bvh::new());
            found.iter().flatten().for_each(|handle| self.tree.insert(everywhere, handle.into_raw_parts().0));
        }
        Some(&self.tree)
    }
}
