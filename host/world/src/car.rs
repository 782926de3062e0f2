//! Cars: what a driver's controls ask of the wheels, parking and crashes.

use glam::Vec3;
use rapier3d::prelude::{
    ColliderBuilder, InteractionGroups, MassProperties, PhysicsWorld, QueryFilter, RigidBodyBuilder, RigidBodyHandle,
};
use runhost_model::kinds::{CarKind, MOVEMENT};
use runhost_model::saving::as_json;
use runhost_model::{Controls, EntityId, Property, Simulation};
use serde::{Deserialize, Serialize};

use crate::entity::Body;
use crate::properties::groups_of;
use crate::simulation_1::Vehicle;
use crate::solid::Owner;
use crate::support::Support;
use crate::wheels::{Effort, Wheels};
use crate::{DT, Entity, Placement, World};

/// At full lock a car slows to what it can hold on this radius, so that circling never counts as going somewhere.
const FULL_LOCK_RADIUS_M: f32 = 7.0;
/// A braked car that has been nearly still this long is parked.
const PARK_TICKS: u32 = 12;
/// A change of speed in one tick beyond this is a crash.
const CRASH_SPEED: f32 = 5.0;
const DAMAGE_PER_SPEED: f32 = 10.0;
/// Whoever jumps out of a moving car is still to blame for it this long.
const BLAME_TICKS: u32 = 240;
/// This long after a car was thrown, a driver who uses the throttle answers for it again.
const REACTION_TICKS: u32 = 30;

#[derive(Serialize, Deserialize)]
pub(crate) struct Car {
    pub chassis: RigidBodyHandle,
    pub wheels: Wheels,
    /// In simulation 1 it does their work.
    vehicle: Option<Box<Vehicle>>,
    /// Its kind, with the properties in force.
    #[serde(with = "as_json")]
    pub tuning: CarKind,
    gravity: f32,
    /// One for each place; the first drives.
    pub riders: Vec<Option<EntityId>>,
    pub locked: bool,
    /// From -1 (left) to 1.
    pub steer: f32,
    pub yaw_rate: f32,
    pub grounded: bool,
    pub support: Support,
    /// Who last drove it, and in which step.
    last_driver: Option<(EntityId, u32)>,
    still_ticks: u32,
}

impl Car {
    pub fn new(physics: &mut PhysicsWorld, tuning: &CarKind, simulation: Simulation) -> Self {
        let half = Vec3::from(tuning.size) / 2.0;
        let squares = half * half;
        let inertia =
            Vec3::new(squares.y + squares.z, squares.x + squares.z, squares.x + squares.y) * tuning.mass / 3.0;
        // The weight sits at the floor, so that a car slides before it rolls.
        let mass = MassProperties::new(Vec3::NEG_Y * half.y, tuning.mass, inertia);
        let shape = ColliderBuilder::cuboid(half.x, half.y, half.z)
            .mass_properties(mass)
            .friction(0.1)
            .restitution(0.1)
            .collision_groups(groups_of(0, 0));
        let (chassis, _) = physics.insert(RigidBodyBuilder::dynamic().angular_damping(0.5), shape);
        physics.bodies[chassis].recompute_mass_properties_from_colliders(&physics.colliders);

        let wheels = Wheels::new(half);
        let vehicle = || Box::new(Vehicle::new(chassis, tuning, wheels.hubs));
        Self {
            chassis,
            vehicle: (!simulation.wheels_are_our_own()).then(vehicle),
            wheels,
            tuning: tuning.clone(),
            gravity: 1.0,
            riders: vec![None; tuning.places as usize],
            locked: false,
            steer: 0.0,
            yaw_rate: 0.0,
            grounded: false,
            support: Support::default(),
            last_driver: None,
            still_ticks: 0,
        }
    }

    pub fn retune(&mut self, physics: &mut PhysicsWorld, value: impl Fn(Property) -> f32) {
        let tuning = &mut self.tuning;
        (tuning.top_speed, tuning.acceleration) = (value(Property::TopSpeed), value(Property::Acceleration));
        (tuning.braking, tuning.grip) = (value(Property::Braking), value(Property::Grip));
        self.gravity = value(Property::Gravity);
        self.unpark(physics);
    }

    pub fn unpark(&mut self, physics: &mut PhysicsWorld) {
        self.still_ticks = 0;
        physics.bodies[self.chassis].set_gravity_scale(self.gravity, true);
    }

    /// Wheels' brakes alone let a car creep down a slope. So a parked car is weightless and its wheels are left
    /// alone, until it is driven or pushed. That also lets rapier put it to sleep.
    fn stays_parked(&mut self, physics: &mut PhysicsWorld, controls: &Controls) -> bool {
        let body = &physics.bodies[self.chassis];
        let (speed, spin) = (body.linvel().length(), body.angvel().length());
        let driven = controls.movement[1] != 0 && !controls.brake;
        if self.still_ticks >= PARK_TICKS {
            if driven || speed + spin > 0.02 {
                self.unpark(physics);
            }
            return self.still_ticks > 0;
        }
        let grounds = self.wheels.grounds().filter_map(|ground| physics.colliders.get(ground));
        let on_the_map = grounds.filter(|ground| ground.parent().is_none());
        let still = !driven && speed < 0.35 && spin < 0.15 && on_the_map.count() >= 3;
        self.still_ticks = if still { self.still_ticks + 1 } else { 0 };
        if self.still_ticks == PARK_TICKS {
            let body = &mut physics.bodies[self.chassis];
            body.set_gravity_scale(0.0, false);
            body.set_linvel(Vec3::ZERO, false);
            body.set_angvel(Vec3::ZERO, false);
            self.yaw_rate = 0.0;
        }
        self.still_ticks == PARK_TICKS
    }

    fn drive(&mut self, physics: &mut PhysicsWorld, controls: &Controls, groups: Option<InteractionGroups>) {
        let [steer, throttle] = controls.axes();
        self.steer += (steer - self.steer).clamp(-MOVEMENT.steer_rate * DT, MOVEMENT.steer_rate * DT);
        if self.stays_parked(physics, controls) {
            return;
        }
        let chassis = self.chassis;
        if physics.bodies[chassis].is_sleeping() {
            // On its roof, say. Its wheels' forces would gather in it and make it hop when it wakes.
            if controls.movement[1] == 0 {
                return;
            }
            physics.wake_up(chassis, true);
        }
        let (body, tuning) = (&physics.bodies[chassis], &self.tuning);
        let velocity = body.linvel();
        let speed = (velocity - self.support.velocity).dot(*body.rotation() * Vec3::NEG_Z);
        self.yaw_rate = body.angvel().y;
        let (push, brake) = pedals(tuning, speed, if controls.brake { None } else { Some(throttle) }, self.steer);
        let wheelbase = tuning.size[2] * MOVEMENT.wheelbase_share;
        let lock = tuning.steering.min(libm::atanf(tuning.grip * wheelbase / (speed * speed).max(0.01)));
        let effort = Effort { steering: -self.steer * lock, push, brake };
        let filter = QueryFilter { groups, ..QueryFilter::default().exclude_rigid_body(chassis) };
        let ground = if self.support.on.is_some_and(Owner::is_mover) { self.support.velocity } else { Vec3::ZERO };
        match &mut self.vehicle {
            Some(vehicle) => vehicle.roll(physics, filter, tuning, &effort, &mut self.wheels),
            None => self.wheels.roll(physics, (chassis, filter), tuning, &effort, ground),
        }
        self.grounded = self.wheels.grounds().next().is_some();
    }
}

/// The engine's and the brakes' acceleration.
/// The throttle asks for a share of the top speed, and `None` is the brake.
fn pedals(tuning: &CarKind, speed: f32, throttle: Option<f32>, steer: f32) -> (f32, f32) {
    match throttle {
        Some(0.0) => (0.0, MOVEMENT.coasting),
        Some(throttle) if throttle * speed.signum() > 0.0 || speed.abs() < 1.0 => {
            let top = tuning.top_speed * if throttle < 0.0 { MOVEMENT.reverse_share } else { 1.0 };
            let cornering = top.min((tuning.grip * FULL_LOCK_RADIUS_M).sqrt());
            let wanted = (top * throttle.abs()).min(top + (cornering - top) * (steer * steer * steer).abs());
            let share = (speed * throttle.signum()).max(0.0) / wanted;
            (tuning.acceleration * throttle.signum() * (1.0 - share * share).max(-0.5), 0.0)
        }
        _ => (0.0, tuning.braking),
    }
}

impl World {
    pub(crate) fn drive_cars(&mut self) {
        let follows_support = self.simulation().cars_follow_their_support();
        for index in 0..self.entities.len() {
            let entity = &self.entities[index];
            let Some(car) = entity.car().filter(|_| !entity.is(Property::Frozen)) else { continue };
            let driver = car.riders[0].and_then(|driver| self.get(driver));
            let controls = driver.and_then(|driver| driver.person()).map(|person| person.controls);
            let controls = controls.unwrap_or(Controls::default().held());
            let (driver, upright) = (driver.map(|driver| driver.id), (entity.rotation * Vec3::Y).y);
            if controls.jump && upright < 0.6 && entity.velocity.length() < 3.0 {
                let Placement { position, yaw } = entity.placement();
                self.put(index, Placement { position: position + Vec3::Y * 0.5, yaw });
            }
            if follows_support {
                self.follow_support(index);
            }
            let entity = &mut self.entities[index];
            let groups = self.in_use.layers.then(|| entity.groups());
            if driver.is_some() && controls.axes()[1] != 0.0 {
                let shover = entity.extras.as_mut().map(|extras| &mut extras.shover);
                shover.and_then(|shover| shover.take_if(|(_, step)| self.steps - *step > REACTION_TICKS));
            }
            let Body::Car(car) = &mut entity.body else { continue };
            car.last_driver = driver.map(|driver| (driver, self.steps)).or(car.last_driver);
            car.drive(&mut self.physics, &controls, groups);
            let all_wheels_down = car.wheels.treads.iter().all(Option::is_some);
            let is_on_the_map = !follows_support || car.support.on == Some(Owner::Map);
            entity.has_fallen &= !all_wheels_down;
            if all_wheels_down && is_on_the_map && self.steps.is_multiple_of(60) {
                entity.last_safe = entity.placement();
            }
            if controls.jump {
                self.jump_car(index);
            }
            if self.in_use.launchers {
                self.props_under(index).into_iter().for_each(|pad| self.launch_from(pad, index));
            }
        }
    }

    /// Its wheels stay down for a few ticks, so it is brought up to its speed and never given more.
    fn jump_car(&mut self, index: usize) {
        let entity = &self.entities[index];
        let Some(car) = entity.car().filter(|car| car.grounded && entity.is(Property::JumpSpeed)) else { return };
        let (up, velocity) = (entity.rotation * Vec3::Y, self.physics.bodies[car.chassis].linvel());
        let lacking = (entity.value(Property::JumpSpeed) - (velocity - car.support.velocity).dot(up)).max(0.0);
        self.give_velocity(index, velocity + up * lacking);
    }

    /// Whoever has just thrown a car, or else whoever has just driven it.
    pub(crate) fn to_blame_for(&self, car: &Entity) -> Option<EntityId> {
        let driver = car.car()?.last_driver.filter(|(_, drove_at)| self.steps - drove_at <= BLAME_TICKS);
        self.shover_of(car).or(driver.map(|(driver, _)| driver))
    }

    /// It is among them itself.
    pub(crate) fn bodies_touching(&self, body: RigidBodyHandle) -> impl Iterator<Item = RigidBodyHandle> {
        let touching = self.physics.bodies[body].colliders().iter().flat_map(|&own| {
            let pairs = self.physics.contact_pairs_with(own).filter(|pair| pair.has_any_active_contact());
            pairs.flat_map(|pair| [pair.collider1, pair.collider2])
        });
        touching.filter_map(|collider| self.physics.colliders.get(collider)?.parent())
    }

    /// Damages a car whose speed changed by `jolt` in one tick. Of two cars, the driver of the faster is to blame.
    pub(crate) fn crash(&mut self, index: usize, jolt: f32) {
        let Some(handle) = self.entities[index].handle().filter(|_| jolt > CRASH_SPEED) else { return };
        let bodies = self.bodies_touching(handle);
        let cars = bodies.filter_map(|body| self.get(EntityId(self.physics.bodies[body].user_data as u32)));
        let travel = |car: &&Entity| {
            let [then, now] = [2, 1].map(|ago| car.pose_at(self.steps.saturating_sub(ago)).translation);
            then.distance(now)
        };
        let fastest = cars.filter(|other| other.car().is_some()).max_by(|a, b| travel(a).total_cmp(&travel(b)));
        let driver = self.to_blame_for(fastest.unwrap_or(&self.entities[index]));
        self.hurt(index, (jolt - CRASH_SPEED + 1.0) * DAMAGE_PER_SPEED, driver);
    }
}
