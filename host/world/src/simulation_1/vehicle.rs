//! Wheels, as rapier's ray-cast vehicle.

use glam::Vec3;
use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::prelude::{PhysicsWorld, QueryFilter, RigidBodyHandle};
use runhost_model::kinds::CarKind;
use serde::{Deserialize, Serialize};

use super::underfoot::Underfoot;
use crate::DT;
use crate::wheels::{self, Effort, Tread, Wheels};

#[derive(Serialize, Deserialize)]
pub(crate) struct Vehicle {
    controller: DynamicRayCastVehicleController,
    underfoot: Underfoot,
}

impl Vehicle {
    pub fn new(chassis: RigidBodyHandle, tuning: &CarKind, hubs: [Vec3; 4]) -> Self {
        let mut controller = DynamicRayCastVehicleController::new(chassis);
        controller.index_forward_axis = 2;
        let wheel = WheelTuning {
            suspension_stiffness: wheels::STIFFNESS,
            suspension_compression: wheels::DAMPING,
            suspension_damping: wheels::DAMPING,
            max_suspension_travel: wheels::MOST_SQUEEZE_M,
            side_friction_stiffness: 1.0,
            friction_slip: wheels::friction_of(tuning),
            max_suspension_force: tuning.mass * wheels::STRONGEST_PUSH,
        };
        for hub in hubs {
            controller.add_wheel(hub, Vec3::NEG_Y, Vec3::X, wheels::SPRING_M, wheels::RADIUS_M, &wheel);
        }
        Self { controller, underfoot: Underfoot::default() }
    }

    /// Tells `wheels` what they are on.
    pub fn roll(
        &mut self,
        physics: &mut PhysicsWorld,
        filter: QueryFilter<'_>,
        tuning: &CarKind,
        effort: &Effort,
        wheels: &mut Wheels,
    ) {
        for (index, wheel) in self.controller.wheels_mut().iter_mut().enumerate() {
            wheel.steering = if index < 2 { effort.steering } else { 0.0 };
            wheel.engine_force = effort.push * tuning.mass / 4.0;
            wheel.brake = effort.brake * tuning.mass / 4.0 * DT;
            wheel.friction_slip = wheels::friction_of(tuning);
        }
        let underfoot = self.underfoot.around(physics, self.controller.chassis);
        let PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. } = physics;
        let mut queries = broad_phase.as_query_pipeline_mut(narrow_phase.query_dispatcher(), bodies, colliders, filter);
        queries.bvh = underfoot.unwrap_or(queries.bvh);
        self.controller.update_vehicle(DT, queries);
        for (tread, wheel) in wheels.treads.iter_mut().zip(self.controller.wheels()) {
            let ray = wheel.raycast_info();
            let (spring_m, normal) = (ray.suspension_length, ray.contact_normal_ws);
            *tread = ray.ground_object.map(|ground| Tread { ground, spring_m, normal });
        }
    }
}
