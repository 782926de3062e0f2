//! The reference room on bare rapier: no mission, rules, journal, encoding or sockets. People are dynamic capsules.

use std::time::Instant;

use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::prelude::*;
use runhost_protocol::TICKS_PER_SECOND;

use runhost_bench::reference::WARM_UP_TICKS;

const ROOMS: usize = 50;
const SECONDS: u32 = 10;
const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;
const CAR_SPEED: f32 = 8.0;
const WALKING_SPEED: f32 = 4.5;
const WALKING_RADIUS: f32 = 3.0;

struct Room {
    physics: PhysicsWorld,
    people: Vec<RigidBodyHandle>,
    cars: Vec<DynamicRayCastVehicleController>,
}

pub fn run() -> anyhow::Result<()> {
    let mut rooms: Vec<_> = (0..ROOMS).map(|_| Room::new()).collect();
    let mut play =
        |ticks: std::ops::Range<u32>| ticks.for_each(|tick| rooms.iter_mut().for_each(|room| room.step(tick)));
    play(0..WARM_UP_TICKS);
    let started = Instant::now();
    play(WARM_UP_TICKS..WARM_UP_TICKS + SECONDS * TICKS_PER_SECOND);
    let ms = started.elapsed().as_secs_f64() * 1000.0 / f64::from(SECONDS) / ROOMS as f64;
    let speeds: Vec<f32> =
        rooms[0].cars.iter().map(|car| rooms[0].physics.bodies[car.chassis].linvel().length()).collect();
    anyhow::ensure!(speeds.iter().all(|speed| (speed - CAR_SPEED).abs() < 1.5), "the cars go at {speeds:?} m/s");
    println!("{}", serde_json::json!({"cpuMsPerRoomS": ms}));
    Ok(())
}

impl Room {
    fn new() -> Self {
        let mut physics = PhysicsWorld::new();
        let at = |x: f32, y, z| Vector::new(x, y, z);
        physics.insert_collider(ColliderBuilder::cuboid(100.0, 0.5, 100.0).translation(at(0.0, -0.5, 0.0)), None);
        for index in 0..200u8 {
            let z = if index < 100 { 30.0 } else { -62.0 } + 8.0 * f32::from(index / 20 % 5);
            let place = at(-76.0 + 8.0 * f32::from(index % 20), 1.5, z);
            physics.insert_collider(ColliderBuilder::cuboid(1.5, 1.5, 1.5).translation(place), None);
        }
        let mut row = |count: u8, first: Vector, gap: f32, body: RigidBodyBuilder, shape: ColliderBuilder| -> Vec<_> {
            let placed = |index| body.clone().translation(first + Vector::X * gap * f32::from(index));
            (0..count).map(|index| physics.insert(placed(index), shape.clone()).0).collect()
        };
        let body = RigidBodyBuilder::dynamic();
        row(32, at(-62.0, 0.5, 20.0), 4.0, body.clone(), ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(25.0));
        let person = ColliderBuilder::capsule_y(0.55, 0.35).friction(0.0);
        let people = row(16, at(-60.0, 0.9, -20.0), 8.0, body.clone().lock_rotations(), person);
        let chassis = row(8, at(-77.0, 0.9, 0.0), 20.0, body, ColliderBuilder::cuboid(0.95, 0.55, 2.1).mass(1200.0));
        Self { physics, people, cars: chassis.into_iter().map(car_on).collect() }
    }

    fn step(&mut self, tick: u32) {
        let (sin, cos) = (tick as f32 * DT * WALKING_SPEED / WALKING_RADIUS).sin_cos();
        for &person in &self.people {
            let body = &mut self.physics.bodies[person];
            body.set_linvel(Vector::new(cos * WALKING_SPEED, body.linvel().y, sin * WALKING_SPEED), true);
        }
        for car in &mut self.cars {
            let PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. } = &mut self.physics;
            let push = (CAR_SPEED - bodies[car.chassis].linvel().length()).clamp(0.0, 2.0) * 900.0;
            car.wheels_mut().iter_mut().for_each(|wheel| wheel.engine_force = push);
            let filter = QueryFilter::default().exclude_rigid_body(car.chassis);
            car.update_vehicle(
                DT,
                broad_phase.as_query_pipeline_mut(narrow_phase.query_dispatcher(), bodies, colliders, filter),
            );
        }
        self.physics.step();
    }
}

fn car_on(chassis: RigidBodyHandle) -> DynamicRayCastVehicleController {
    let mut car = DynamicRayCastVehicleController::new(chassis);
    car.index_forward_axis = 2;
    let tuning = WheelTuning {
        suspension_stiffness: 30.0,
        suspension_compression: 3.2,
        suspension_damping: 3.2,
        max_suspension_force: 30_000.0,
        ..WheelTuning::default()
    };
    for (x, z, steering) in [(-0.85, -1.3, -0.38), (0.85, -1.3, -0.38), (-0.85, 1.3, 0.0), (0.85, 1.3, 0.0)] {
        car.add_wheel(Vector::new(x, -0.35, z), Vector::NEG_Y, Vector::X, 0.38, 0.25, &tuning).steering = steering;
    }
    car
}
