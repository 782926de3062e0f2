//! What springs and tyres do to a car, for all four wheels at once.

use glam::{Mat3, Vec3};
use rapier3d::prelude::{PhysicsWorld, RigidBody};
use wide::f32x4;

use super::fours::Four;
use super::{DAMPING, Effort, MOST_SQUEEZE_M, RADIUS_M, SPRING_M, STIFFNESS, Tread};
use crate::DT;

/// The share of its sideways speed that one tyre takes from the car in a tick.
const SIDE_GRIP: f32 = 0.2;
/// The share of its true leverage with which that rolls the car. With all of it, corners would overturn cars.
const ROLL_SHARE: f32 = 0.1;
/// Driving and braking use up this much less of a tyre's grip than cornering does.
const ROLLING_SHARE: f32 = 0.5;

/// The car's motion, while the wheels work on it.
pub(super) struct Chassis {
    pub velocity: Vec3,
    pub spin: Vec3,
    /// One over its mass, and the same for turning.
    lightness: f32,
    nimbleness: Mat3,
}

impl Chassis {
    pub fn of(body: &RigidBody) -> Self {
        let mass = body.mass_properties();
        let nimbleness = Mat3::from_cols(
            mass.effective_world_inv_inertia * Vec3::X,
            mass.effective_world_inv_inertia * Vec3::Y,
            mass.effective_world_inv_inertia * Vec3::Z,
        );
        Self { velocity: body.linvel(), spin: body.angvel(), lightness: mass.local_mprops.inv_mass, nimbleness }
    }

    fn velocities_at(&self, arms: Four) -> Four {
        Four::splat(self.velocity) + Four::splat(self.spin).cross(arms)
    }

    /// How much an impulse with each of these levers adds to that of the mass alone.
    fn yielding_to(&self, levers: Four) -> f32x4 {
        let Mat3 { x_axis, y_axis, z_axis } = self.nimbleness;
        levers.dot(Four::from_axes([x_axis, y_axis, z_axis].map(|row| levers.dot(Four::splat(row)))))
    }

    pub fn take(&mut self, impulses: Four, twists: Four) {
        self.velocity += impulses.sum() * self.lightness;
        self.spin += self.nimbleness * twists.sum();
    }
}

/// Where the wheels touch. One that doesn't has no load, and so no grip.
pub(super) struct Contacts {
    up: Four,
    /// From the car's centre of mass.
    pub arms: Four,
    pub normals: Four,
    squeezed_m: f32x4,
    /// 1 for each wheel that is down, and else 0.
    are_down: f32x4,
    ground_velocities: Four,
    ground_lightness: f32x4,
}

impl Contacts {
    pub fn of(
        physics: &PhysicsWorld,
        treads: &[Option<Tread>; 4],
        hubs: &[Vec3; 4],
        [center, up, ground_velocity]: [Vec3; 3],
    ) -> Self {
        let (mut normals, mut velocities) = ([up; 4], [ground_velocity; 4]);
        let [mut springs_m, mut are_down, mut lightness] = [[SPRING_M; 4], [0.0; 4], [0.0; 4]];
        for (wheel, tread) in treads.iter().enumerate() {
            let Some(tread) = tread else { continue };
            (normals[wheel], springs_m[wheel], are_down[wheel]) = (tread.normal, tread.spring_m, 1.0);
            let under = physics.colliders[tread.ground].parent().map(|parent| &physics.bodies[parent]);
            if let Some(loose) = under.filter(|under| under.is_dynamic()) {
                velocities[wheel] = loose.velocity_at_point(hubs[wheel] - up * (tread.spring_m + RADIUS_M));
                lightness[wheel] = loose.mass_properties().local_mprops.inv_mass;
            }
        }
        let (up, springs_m) = (Four::splat(up), f32x4::from_array(springs_m));
        Self {
            up,
            arms: Four::new(*hubs) - Four::splat(center) - up * (springs_m + RADIUS_M),
            normals: Four::new(normals),
            squeezed_m: (SPRING_M - springs_m).min(f32x4::splat(MOST_SQUEEZE_M)),
            are_down: f32x4::from_array(are_down),
            ground_velocities: Four::new(velocities),
            ground_lightness: f32x4::from_array(lightness),
        }
    }

    /// For each kilogram of the car.
    pub fn spring_pushes(&self, chassis: &Chassis, ground_velocity: Vec3) -> f32x4 {
        let rising = self.normals.dot(chassis.velocities_at(self.arms) - Four::splat(ground_velocity));
        ((self.squeezed_m * STIFFNESS - rising * DAMPING) / self.normals.dot(self.up)).max(f32x4::ZERO) * self.are_down
    }

    /// Each tyre gives what is asked of it, up to an impulse of `most`.
    pub fn grip(&self, chassis: &mut Chassis, axles: Four, most: f32x4, effort: &Effort, mass: f32) {
        let level = axles - self.normals * axles.dot(self.normals);
        let sideways = level * (1.0 / level.dot(level).sqrt());
        let ahead = self.normals.cross(sideways);
        let slip = chassis.velocities_at(self.arms) - self.ground_velocities;
        let (lightness, share) = (self.ground_lightness + chassis.lightness, mass / 4.0 * DT);
        let cornering = slip.dot(sideways) * -SIDE_GRIP / lightness;
        let rolling = if effort.push == 0.0 {
            let to_stop = -slip.dot(ahead) / (lightness + chassis.yielding_to(self.arms.cross(ahead)));
            let (wheels_down, brake) = (self.are_down.reduce_add().max(1.0), f32x4::splat(effort.brake * share));
            (to_stop / wheels_down).min(brake).max(-brake)
        } else {
            f32x4::splat(effort.push * share)
        };
        let asked = (rolling * rolling * (ROLLING_SHARE * ROLLING_SHARE) + cornering * cornering).sqrt();
        let held = asked.simd_gt(most).select(most / asked, f32x4::ONE);
        let (driving, turning) = (ahead * (rolling * held), sideways * (cornering * held));
        let raised = self.arms - self.up * (self.arms.dot(self.up) * (1.0 - ROLL_SHARE));
        chassis.take(driving + turning, self.arms.cross(driving) + raised.cross(turning));
    }
}
