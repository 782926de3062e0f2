//! Hides the edges between flush solids from whatever slides along them.
//!
//! The solver takes each box and triangle by itself. A car that presses a millimetre into one box of a wall then meets
//! the end of the next, as if it were a step. A true contact's normal leads away from all that is solid; a false
//! one's leads along the wall, or into it. So a point a little way along the normal tells them apart.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::query::PointQuery;
use rapier3d::prelude::{
    ActiveHooks, ContactModificationContext, PairFilterContext, PhysicsHooks, Pose, RigidBodyHandle, SolverFlags,
};
use runhost_model::Simulation;

use crate::solid::{Solid, Solids};

const PROBE_M: f32 = 0.05;
/// A normal that leans more than about 3° from the true one is false. At top speed that is a tap, and no crash.
const LEAST_CLEARANCE: f32 = 0.9985;
/// A contact that is slower does no harm. So nothing at rest ever loses its ground.
const LEAST_CLOSING_SPEED: f32 = 0.5;
/// A deeper contact is true whatever is near it, as in the corner of a room.
const MOST_DEPTH_M: f32 = 0.05;
/// Bounds the work where many solids meet.
const MOST_PIECES: usize = 64;

pub(crate) struct Seams<'a>(pub [&'a Solids; 4]);

/// For the colliders of the map, of its parts and of fixed props.
pub(crate) fn hooks(simulation: Simulation) -> ActiveHooks {
    if simulation.seams_are_smooth() {
        ActiveHooks::MODIFY_SOLVER_CONTACTS | ActiveHooks::FILTER_CONTACT_PAIRS
    } else {
        ActiveHooks::empty()
    }
}

impl PhysicsHooks for Seams<'_> {
    /// rapier sweeps a fast body, and stops it for the rest of the tick at what it would hit. A seam is spared that.
    fn filter_contact_pair(&self, context: &PairFilterContext<'_>) -> Option<SolverFlags> {
        // Only in a sweep does a body know its next position.
        let is_swept =
            |body: &&rapier3d::prelude::RigidBody| body.is_dynamic() && body.next_position() != body.position();
        let body = context.rigid_body1.map(|handle| &context.bodies[handle]).filter(is_swept);
        let (own, solid) = (&context.colliders[context.collider1], &context.colliders[context.collider2]);
        let grazes = body.zip(own.shape().as_cuboid()).is_some_and(|(body, shape)| {
            let sweep = Sweep { half_size: shape.half_extents, poses: [*body.position(), *body.next_position()] };
            sweep.only_grazes(solid.position(), solid.shape())
        });
        (!grazes).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext<'_>) {
        let bodies = context.bodies;
        let loose = |handle: Option<RigidBodyHandle>| bodies.get(handle?).filter(|body| body.is_dynamic());
        let (body, is_first) = match (loose(context.rigid_body1), loose(context.rigid_body2)) {
            (Some(body), None) => (body, true),
            (None, Some(body)) => (body, false),
            _ => return,
        };
        let other = if is_first { context.rigid_body2 } else { context.rigid_body1 };
        let velocity = body.linvel() - other.map_or(Vec3::ZERO, |other| bodies[other].linvel());
        let Some(manifold) = context.rigid_mut() else { return };
        let (normal, contacts) =
            (if is_first { -*manifold.normal } else { *manifold.normal }, &mut manifold.solver_contacts);
        let is_deep = contacts.iter().any(|contact| contact.dist < -MOST_DEPTH_M);
        if contacts.is_empty() || is_deep || -velocity.dot(normal) < LEAST_CLOSING_SPEED {
            return;
        }
        let on_solid = contacts.iter().map(|contact| if is_first { contact.anchor2 } else { contact.anchor1 });
        let probe = on_solid.sum::<Vec3>() / contacts.len() as f32 + normal * PROBE_M;
        // Far from the origin a position has fewer digits to spare.
        if self.has_solid_within(PROBE_M * LEAST_CLEARANCE - probe.abs().max_element() * 4.0 * f32::EPSILON, probe) {
            contacts.clear();
        }
    }
}

impl Seams<'_> {
    fn has_solid_within(&self, distance: f32, point: Vec3) -> bool {
        let area = Aabb::from_half_extents(point, Vec3::splat(PROBE_M));
        let solids = self.0.iter().flat_map(|group| group.within(&area)).take(MOST_PIECES);
        let pieces = solids.flat_map(|solid| solid.pieces_in(&area).map(move |number| (solid, number)));
        pieces.take(MOST_PIECES).any(|(solid, number)| distance_to(solid, number, point) < distance)
    }
}

/// A box on its way through one tick.
struct Sweep {
    half_size: Vec3,
    poses: [Pose; 2],
}

impl Sweep {
    /// Whether it stays all but outside one face of a box, or on one side of each triangle that it comes near.
    fn only_grazes(&self, pose: &Pose, shape: &dyn parry3d::shape::Shape) -> bool {
        if let Some(cuboid) = shape.as_cuboid() {
            let is_beside = |(axis, half): (Vec3, f32)| self.stays_beside(pose.translation, pose.rotation * axis, half);
            return Vec3::AXES.into_iter().zip(cuboid.half_extents.to_array()).any(is_beside);
        }
        shape.as_trimesh().is_some_and(|mesh| {
            let [from, to] = self.poses.map(|at| Aabb::from_half_extents(Vec3::ZERO, self.half_size).transform_by(&at));
            let area = from.merged(&to).transform_by(&pose.inverse());
            let is_beside = |(count, number): (usize, u32)| {
                let triangle = mesh.triangle(number).transformed(pose);
                count < MOST_PIECES
                    && triangle.normal().is_some_and(|normal| self.stays_beside(triangle.a, normal, 0.0))
            };
            mesh.bvh().intersect_aabb(&area).enumerate().all(is_beside)
        })
    }

    /// On one side of the slab that reaches `half` each way from `middle`.
    fn stays_beside(&self, middle: Vec3, normal: Vec3, half: f32) -> bool {
        let side = (self.poses[0].translation - middle).dot(normal).signum();
        self.poses.iter().all(|pose| {
            let reach = (pose.rotation.conjugate() * normal).abs().dot(self.half_size);
            (pose.translation - middle).dot(normal) * side - reach > half - MOST_DEPTH_M.min(reach / 2.0)
        })
    }
}

fn distance_to(solid: &Solid, number: u32, point: Vec3) -> f32 {
    match solid.shape.as_trimesh() {
        Some(mesh) => mesh.triangle(number).distance_to_point(&solid.pose, point, true),
        None => solid.shape.distance_to_point(&solid.pose, point, true),
    }
}
