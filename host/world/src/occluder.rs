//! One convex piece of the map, against which many lines are tested quickly.

use glam::Vec3;
use parry3d::query::RayCast;
use rapier3d::prelude::{Pose, Ray};

use crate::meter::Meter;
use crate::solid::{Solid, first_along};

/// Its own axes are those in which a box is upright. A line between two that it blocks is blocked too.
#[derive(Clone, Copy)]
pub(crate) struct Occluder {
    to_own_axes: Pose,
    shape: Shape,
}

#[derive(Clone, Copy)]
enum Shape {
    Box(Vec3),
    Triangle([Vec3; 3]),
}

impl Occluder {
    /// The piece of `solid` that `ray` meets first.
    pub fn met_by(solid: &Solid, ray: &Ray, length: f32, meter: &Meter) -> Option<Self> {
        let shape = match solid.shape.as_trimesh() {
            Some(mesh) => {
                let own = ray.inverse_transform_by(&solid.pose);
                let cast = |number, length| mesh.triangle(number).cast_local_ray_and_get_normal(&own, length, true);
                Shape::Triangle(*mesh.triangle(first_along(mesh.bvh(), &own, length, meter, cast)?.0).vertices())
            }
            None => Shape::Box(solid.shape.as_cuboid()?.half_extents),
        };
        Some(Self { to_own_axes: solid.pose.inverse(), shape })
    }

    pub fn in_own_axes(&self, point: Vec3) -> Vec3 {
        self.to_own_axes * point
    }

    pub fn blocks(&self, [from, to]: [Vec3; 2]) -> bool {
        self.blocks_own(self.in_own_axes(from), self.in_own_axes(to))
    }

    /// Both ends are in its own axes.
    pub fn blocks_own(&self, from: Vec3, to: Vec3) -> bool {
        match self.shape {
            Shape::Box(half) => {
                // A line misses a box only if one of the box's axes, or its cross with the line, separates them.
                let (middle, reach) = ((from + to) / 2.0, (to - from) / 2.0);
                let size = reach.abs();
                let across = Vec3::new(
                    half.y * size.z + half.z * size.y,
                    half.z * size.x + half.x * size.z,
                    half.x * size.y + half.y * size.x,
                );
                (middle.abs().cmple(half + size) & middle.cross(reach).abs().cmple(across)).all()
            }
            Shape::Triangle([a, b, c]) => {
                let (normal, way) = ((b - a).cross(c - a), to - from);
                let sides = [[a, b], [b, c], [c, a]].map(|[start, end]| (start - from).cross(end - from).dot(way));
                let is_within = sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0);
                is_within && normal.dot(from - a) * normal.dot(to - a) < 0.0
            }
        }
    }
}
