//! Hides the edges between flush solids from whatever slides along them.
//!
//! The solver takes each box and triangle by itself. A car that presses a millimetre into one box of a wall then meets
//! the end of the next, as if it were a step. A true contact's normal leads away from all that is solid; a false
//! one's leads along the wall, or into it. So a point a little way along the normal tells them apart.

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::query::PointQuery;
use rapier3d::prelude::{ActiveHooks, ContactModificationContext, PhysicsHooks, RigidBodyHandle};
use runhost_protocol::Simulation;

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

pub(crate) struct Seams<'a>(pub [&'a Solids; 3]);

/// For the colliders of the map, of its parts and of fixed props.
pub(crate) fn hooks(simulation: Simulation) -> ActiveHooks {
    if simulation.seams_are_smooth() { ActiveHooks::MODIFY_SOLVER_CONTACTS } else { ActiveHooks::empty() }
}

impl PhysicsHooks for Seams<'_> {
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

fn distance_to(solid: &Solid, number: u32, point: Vec3) -> f32 {
    match solid.shape.as_trimesh() {
        Some(mesh) => mesh.triangle(number).distance_to_point(&solid.pose, point, true),
        None => solid.shape.distance_to_point(&solid.pose, point, true),
    }
}
