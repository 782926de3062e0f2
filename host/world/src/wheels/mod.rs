//! A car's four wheels. Each is a ray with a spring on it, and a tyre where it meets the ground.

mod forces;
mod fours;
mod ground;

use glam::{Mat3, Quat, Vec3};
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, QueryFilter, RigidBodyHandle};
use runhost_model::kinds::{CarKind, MOVEMENT};
use serde::{Deserialize, Serialize};
use wide::f32x4;

use crate::DT;
use forces::{Chassis, Contacts};
use fours::Four;
use ground::find_ground;

/// Of each spring, for each kilogram of the car.
pub(crate) const STIFFNESS: f32 = 30.0;
pub(crate) const DAMPING: f32 = 3.2;
pub(crate) const STRONGEST_PUSH: f32 = 25.0;
pub(crate) const RADIUS_M: f32 = 0.25;
/// How far inside the body the rays start.
const HUB_INSET_M: f32 = 0.2;
/// Of a spring with no load.
pub(crate) const SPRING_M: f32 = MOVEMENT.ride_height + HUB_INSET_M + MOVEMENT.gravity / (4.0 * STIFFNESS) - RADIUS_M;
pub(crate) const MOST_SQUEEZE_M: f32 = 0.5;

#[derive(Serialize, Deserialize)]
pub(crate) struct Wheels {
    /// In the car's own space. The first two steer.
    pub hubs: [Vec3; 4],
    /// What each was on in the last step.
    pub treads: [Option<Tread>; 4],
    /// Before their first step they know nothing.
    pub have_looked: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Tread {
    pub ground: ColliderHandle,
    pub spring_m: f32,
    pub normal: Vec3,
}

/// What the driver asks of the wheels.
pub(crate) struct Effort {
    /// The angle of the front two, to the left.
    pub steering: f32,
    /// Accelerations of the whole car. The brakes count only while the engine's is zero.
    pub push: f32,
    pub brake: f32,
}

/// The most that a tyre takes, over its load.
pub(crate) fn friction_of(tuning: &CarKind) -> f32 {
    tuning.grip.max(tuning.braking / 2.0) * 2.0 / MOVEMENT.gravity
}

impl Wheels {
    pub fn new(half_size: Vec3) -> Self {
        let hub = |(x, z): (f32, f32)| {
            Vec3::new(x * half_size.x * 0.9, HUB_INSET_M - half_size.y, z * half_size.z * MOVEMENT.wheelbase_share)
        };
        let hubs = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(hub);
        Self { hubs, treads: [None; 4], have_looked: false }
    }

    pub fn grounds(&self) -> impl Iterator<Item = ColliderHandle> {
        self.treads.iter().flatten().map(|tread| tread.ground)
    }

    /// One tick of springs and tyres. `ground_velocity` is that of whatever under them isn't a loose body.
    pub fn roll(
        &mut self,
        physics: &mut PhysicsWorld,
        (handle, filter): (RigidBodyHandle, QueryFilter<'_>),
        tuning: &CarKind,
        effort: &Effort,
        ground_velocity: Vec3,
    ) {
        let body = &physics.bodies[handle];
        let (axes, mut chassis) = (Mat3::from_quat(*body.rotation()), Chassis::of(body));
        let (right, up) = (axes.x_axis, axes.y_axis);
        let hubs = self.hubs.map(|hub| body.translation() + axes * hub);
        (self.treads, self.have_looked) = (find_ground(physics, filter, &hubs, -up), true);

        let contacts = Contacts::of(physics, &self.treads, &hubs, [body.center_of_mass(), up, ground_velocity]);
        let loads = contacts.spring_pushes(&chassis, ground_velocity) * tuning.mass;
        let pushes = contacts.normals * (loads.min(f32x4::splat(STRONGEST_PUSH * tuning.mass)) * DT);
        chassis.take(pushes, contacts.arms.cross(pushes));

        let steered = Quat::from_axis_angle(up, effort.steering) * right;
        let most = loads * (friction_of(tuning) * DT);
        contacts.grip(&mut chassis, Four::new([steered, steered, right, right]), most, effort, tuning.mass);

        let body = &mut physics.bodies[handle];
        body.set_linvel(chassis.velocity, effort.push > 0.0);
        body.set_angvel(chassis.spin, false);
    }
}
