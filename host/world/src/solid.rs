//! The shapes that nothing can push: the map's, its parts', and fixed props'.

use std::sync::OnceLock;

use glam::{Quat, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};
use parry3d::query::RayCast;
use rapier3d::prelude::{Pose, Ray, RayIntersection, RigidBodyHandle, SharedShape};
use runhost_artifact::Problem;
use runhost_model::EntityId;
use runhost_model::scene::{Collider, OrientedBox};
use serde::{Deserialize, Serialize};

use crate::meter::{Meter, cost};
use crate::piece::Piece;

/// A box, a mesh of triangles, or a prop's own shape.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Solid {
    pub pose: Pose,
    #[serde(with = "crate::saving::shape")]
    pub shape: SharedShape,
    pub aabb: Aabb,
    pub owner: Owner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Owner {
    Map,
    /// By its index in the map.
    Part(usize),
    /// A prop with no mass; in the way of paths, also a parked car.
    Entity(EntityId),
    /// A car or a loose prop.
    Body(RigidBodyHandle),
}

impl Owner {
    /// Of what a wheel stands on, whether it is a part or a prop with a motion.
    pub fn is_mover(self) -> bool {
        matches!(self, Self::Part(_) | Self::Entity(_))
    }
}

/// The tree is made when it is first needed: a sliding part makes a new list in every tick.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Solids {
    list: Vec<Solid>,
    #[serde(skip)]
    tree: OnceLock<Bvh>,
}

impl Solid {
    pub fn new(pose: Pose, shape: SharedShape, owner: Owner) -> Self {
        Self { aabb: shape.compute_aabb(&pose).loosened(0.001), pose, shape, owner }
    }

    pub fn of_collider(collider: Collider, owner: Owner) -> Result<Self, Problem> {
        Ok(match collider {
            Collider::Box(shape) => {
                let [x, y, z] = shape.half_size;
                Self::new(pose_of(&shape), SharedShape::cuboid(x, y, z), owner)
            }
            Collider::Mesh { vertices, triangles } => {
                if triangles.iter().flatten().any(|&index| index as usize >= vertices.len()) {
                    return Err("a mesh names a vertex that it doesn't have".into());
                }
                let mesh = SharedShape::trimesh(vertices.into_iter().map(Vec3::from).collect(), triangles);
                let mesh = mesh.map_err(|error| format!("a mesh can't be collided with: {error}"))?;
                Self::new(Pose::IDENTITY, mesh, owner)
            }
        })
    }

    /// The numbers of its triangles that are in an area. A box is its own piece 0.
    pub fn pieces_in(&self, area: &Aabb) -> impl Iterator<Item = u32> + use<'_> {
        let mesh = self.shape.as_trimesh();
        let is_there = self.aabb.intersects(area);
        let triangles = mesh.filter(|_| is_there).map(|mesh| {
            let local = BvhNode::leaf(area.transform_by(&self.pose.inverse()), 0);
            mesh.bvh().leaves(move |node| node.intersects(&local))
        });
        (is_there && mesh.is_none()).then_some(0).into_iter().chain(triangles.into_iter().flatten())
    }

    pub fn piece(&self, number: u32) -> Piece {
        Piece::of(&self.pose, &*self.shape, number)
    }

    /// A mesh has no inside.
    pub fn holds(&self, point: Vec3) -> bool {
        self.shape.as_trimesh().is_none() && self.shape.contains_point(&self.pose, point)
    }

    pub fn moved(&self, offset: Vec3) -> Self {
        let pose = Pose::from_parts(self.pose.translation + offset, self.pose.rotation);
        Self { pose, aabb: Aabb::new(self.aabb.mins + offset, self.aabb.maxs + offset), ..self.clone() }
    }

    pub fn cast_ray(&self, ray: &Ray, length: f32, meter: &Meter) -> Option<RayIntersection> {
        let Some(mesh) = self.shape.as_trimesh() else {
            return self.shape.cast_ray_and_get_normal(&self.pose, ray, length, true);
        };
        let local = ray.inverse_transform_by(&self.pose);
        let hit = first_along(mesh.bvh(), &local, length, meter, |number, length| {
            mesh.triangle(number).cast_local_ray_and_get_normal(&local, length, true)
        });
        hit.map(|(_, hit)| hit.transform_by(&self.pose))
    }
}

impl Solids {
    pub fn new(list: Vec<Solid>) -> Self {
        Self { list, tree: OnceLock::new() }
    }

    pub fn all(&self) -> &[Solid] {
        &self.list
    }

    pub fn tree(&self) -> &Bvh {
        self.tree.get_or_init(|| {
            let aabbs: Vec<Aabb> = self.list.iter().map(|solid| solid.aabb).collect();
            Bvh::from_leaves(BvhBuildStrategy::Binned, &aabbs)
        })
    }

    pub fn within(&self, area: &Aabb) -> impl Iterator<Item = &Solid> + use<'_> {
        self.indexes_in(area).map(|index| &self.list[index as usize])
    }

    pub fn indexes_in(&self, area: &Aabb) -> impl Iterator<Item = u32> + use<'_> {
        // `intersect_aabb` would tie the solids' lifetime to the area's.
        let area = BvhNode::leaf(*area, 0);
        self.tree().leaves(move |node| node.intersects(&area))
    }

    /// The first solid along a ray, of those that count.
    pub fn cast_ray(
        &self,
        ray: &Ray,
        length: f32,
        meter: &Meter,
        counts: impl Fn(&Solid) -> bool,
    ) -> Option<(&Solid, RayIntersection)> {
        let hit = first_along(self.tree(), ray, length, meter, |index, length| {
            Some(&self.list[index as usize]).filter(|solid| counts(solid))?.cast_ray(ray, length, meter)
        });
        hit.map(|(index, hit)| (&self.list[index as usize], hit))
    }
}

pub(crate) fn first_along(
    tree: &Bvh,
    ray: &Ray,
    length: f32,
    meter: &Meter,
    cast: impl Fn(u32, f32) -> Option<RayIntersection>,
) -> Option<(u32, RayIntersection)> {
    let to_node = |node: &BvhNode, length| {
        meter.charge(cost::GLANCE);
        node.cast_ray(ray, length)
    };
    // The search leaves out what lies exactly at the end.
    tree.find_best(length.next_up(), to_node, |leaf, length| {
        meter.charge(cost::PIECE);
        cast(leaf, length)
    })
}

pub(crate) fn pose_of(shape: &OrientedBox) -> Pose {
    Pose::from_parts(shape.center.into(), Quat::from_array(shape.rotation))
}
