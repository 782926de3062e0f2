//! What only simulation 1 does. It is frozen, faults and all: recorded runs depend on every rounding in here.

mod grid;
mod route;
mod underfoot;
mod vehicle;
mod walk;

use glam::Vec3;
use rapier3d::prelude::{Ray, RayIntersection};
use runhost_model::scene::OrientedBox;

pub(crate) use grid::{Grid, SharedTiles, Traveller};
pub(crate) use route::GridRoute;
pub(crate) use vehicle::Vehicle;

use crate::layout::Layout;
use crate::math::right_and_forward;
use crate::solid::pose_of;
use crate::{Entity, Placement};

/// A zone's floor and the ground are often the same height.
const ZONE_LIFT_M: f32 = 0.1;

pub(crate) fn cast_ray(layout: &Layout, ray: &Ray, length: f32) -> Option<RayIntersection> {
    let fixed = layout.terrain.solids();
    let crossed = fixed.tree().leaves(|node| node.cast_ray(ray, length) <= length);
    let solids = crossed.map(|leaf| &fixed.all()[leaf as usize]).chain(layout.parts.all());
    solids.fold(None, |nearest: Option<RayIntersection>, solid| {
        let length = nearest.map_or(length, |hit| hit.time_of_impact);
        solid.shape.cast_ray_and_get_normal(&solid.pose, ray, length, true).or(nearest)
    })
}

pub(crate) fn is_in_zone(entity: &Entity, area: &OrientedBox) -> bool {
    let (point, half) = (entity.position + Vec3::Y * ZONE_LIFT_M, Vec3::from(area.half_size));
    point.distance_squared(area.center.into()) <= half.length_squared()
        && pose_of(area).inverse_transform_point(point).abs().cmple(half).all()
}

/// The first door that can be seen out of, or else the roof.
pub(crate) fn way_out(layout: &Layout, car: &Entity, load: &Entity) -> Vec3 {
    let Placement { position, yaw } = car.placement();
    let (right, forward) = right_and_forward(yaw);
    let own_side = if load.place().is_some_and(|place| place % 2 == 0) { -right } else { right };
    let clear = car.half_size + Vec3::splat(load.half_size.x + 0.2);
    let doors = [own_side * clear.x, -own_side * clear.x, -forward * clear.z, forward * clear.z];
    let is_free =
        |door: &Vec3| layout.can_see(car.position, car.position + *door + door.normalize() * load.half_size.x);
    position + doors.into_iter().find(is_free).unwrap_or(Vec3::Y * (car.half_size.y * 2.0 + 1.2))
}
