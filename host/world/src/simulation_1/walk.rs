//! People on foot.
//!
//! A person is an upright capsule that floats one step above its feet, so that kerbs and stairs pass under it.
//! The capsule is pushed out of what it touches, and one ray finds the ground. No tick moves it as far as its
//! radius, so it can't pass through a wall, however thin.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::shape::{Segment, Shape};
use rapier3d::prelude::{PhysicsWorld, Pose, Ray, RigidBodyHandle};
use runhost_model::kinds::MOVEMENT;

use crate::entity::{Body, Entity, Person};
use crate::math::{flat, right_and_forward};
use crate::{DT, Terrain, World};

const TERMINAL_SPEED: f32 = 40.0;
/// What a person can push with, in newtons.
const PUSH_FORCE: f32 = 400.0;
/// Bounds the work for a person in a pile of props. The map's own colliders are never left out.
const MOST_BODIES_TOUCHED: usize = 8;

impl World {
    pub(crate) fn walk_people_without_footing(&mut self) {
        let mut pushes = Vec::new();
        let mut nearby = Vec::new();
        for entity in self.entities.iter_mut().filter(|entity| entity.parent.is_none()) {
            let Body::Person(person) = &entity.body else { continue };
            if person.needs_moving(self.steps + entity.id.0) {
                self.nav.layout.meter.halt.check();
                walk(entity, &self.physics, self.nav.terrain(), &mut nearby, &mut pushes);
            }
        }
        for (handle, impulse) in pushes {
            self.physics.bodies[handle].apply_impulse(impulse, true);
        }
    }
}

fn walk<'a>(
    entity: &mut Entity,
    physics: &'a PhysicsWorld,
    terrain: &'a Terrain,
    nearby: &mut Vec<Obstacle<'a>>,
    pushes: &mut Vec<(RigidBodyHandle, Vec3)>,
) {
    let Body::Person(person) = &mut entity.body else { return };
    let (radius, height, from) = (entity.half_size.x, entity.half_size.y * 2.0, entity.position);
    let stride = radius * 0.9;
    accelerate(person, &mut entity.velocity, stride / DT);
    let mut walker = Walker {
        position: from + entity.velocity * DT + std::mem::take(&mut person.shove),
        velocity: entity.velocity,
        axis: Segment::new(Vec3::Y * (MOVEMENT.step_height + radius), Vec3::Y * (height - radius)),
        radius,
        supported: false,
    };
    let reach = Vec3::new(radius * 2.0, 0.0, radius * 2.0);
    let area = Aabb::new(
        from.min(walker.position) - reach - Vec3::Y * MOVEMENT.step_height,
        from.max(walker.position) + reach + Vec3::Y * height,
    );
    nearby.clear();
    for (handle, _) in physics.query_pipeline().intersect_aabb_conservative(area) {
        let collider = &physics.colliders[handle];
        if let body @ Some(_) = collider.parent().filter(|_| collider.is_enabled()) {
            nearby.push(Obstacle {
                pose: collider.position(),
                shape: collider.shape(),
                aabb: collider.compute_aabb(),
                body,
            });
        }
    }
    for solid in terrain.solids().within(&area) {
        nearby.push(Obstacle { pose: &solid.pose, shape: &*solid.shape, aabb: solid.aabb, body: None });
    }

    // Things that move go first and the map last, so that no car squeezes anyone through a wall.
    let wish = flat(walker.velocity);
    for obstacle in nearby.iter().filter(|obstacle| obstacle.body.is_some()).take(MOST_BODIES_TOUCHED) {
        let Some((normal, handle)) = walker.leave(obstacle).zip(obstacle.body) else { continue };
        let body = &physics.bodies[handle];
        let closing = (flat(body.linvel()) - wish).dot(normal);
        if body.is_dynamic() && closing > 0.0 && body.mass() < PUSH_FORCE {
            pushes.push((handle, -flat(normal) * (PUSH_FORCE * DT).min(closing * body.mass())));
        }
    }
    walker.position = from.with_y(walker.position.y) + flat(walker.position - from).clamp_length_max(stride);
    for _ in 0..3 {
        let walls = nearby.iter().filter(|obstacle| obstacle.body.is_none());
        if walls.filter_map(|wall| walker.leave(wall)).count() == 0 {
            break;
        }
    }
    let bounds = terrain.bounds();
    bounds.confine(&mut walker.position, &mut walker.velocity);

    let ground = walker.land(from, person.grounded, nearby);
    person.grounded = ground.is_some() || walker.supported;
    let on_the_map = ground.is_some_and(|ground| ground.body.is_none());
    person.resting = on_the_map && walker.position == from && walker.velocity == Vec3::ZERO;
    (entity.position, entity.velocity) = (walker.position, walker.velocity);
    if on_the_map {
        entity.last_safe.position = entity.position;
    } else if entity.position.y < bounds.floor {
        (entity.position, entity.velocity) = (entity.last_safe.position, Vec3::ZERO);
    }
}

fn accelerate(person: &mut Person, velocity: &mut Vec3, top_speed: f32) {
    let [right, forward] = person.controls.axes();
    let (to_right, ahead) = right_and_forward(person.controls.yaw());
    let wish = (to_right * right + ahead * forward).clamp_length_max(1.0) * person.speed;
    let rate = if person.grounded { MOVEMENT.ground_acceleration } else { MOVEMENT.air_acceleration };
    let level = flat(*velocity).move_towards(wish, rate * DT).clamp_length_max(top_speed);
    let rise = if person.grounded && person.controls.jump {
        person.grounded = false;
        person.jump_speed
    } else {
        velocity.y - MOVEMENT.person_gravity * DT
    };
    *velocity = level.with_y(rise.clamp(-TERMINAL_SPEED, top_speed.max(person.jump_speed)));
}

struct Obstacle<'a> {
    pose: &'a Pose,
    shape: &'a dyn Shape,
    aabb: Aabb,
    /// `None` for the map.
    body: Option<RigidBodyHandle>,
}

struct Walker {
    position: Vec3,
    velocity: Vec3,
    /// The capsule's axis, from the feet.
    axis: Segment,
    radius: f32,
    /// The capsule rests on something that the ray misses, such as the two sides of a crack.
    supported: bool,
}

impl Walker {
    /// Pushes the capsule out of `obstacle`, and says which way.
    fn leave(&mut self, obstacle: &Obstacle<'_>) -> Option<Vec3> {
        let capsule = Aabb::new(self.position + self.axis.a, self.position + self.axis.b).loosened(self.radius);
        if !capsule.intersects(&obstacle.aabb) {
            return None;
        }
        let pose = Pose::from_translation(self.position);
        let contact = parry3d::query::contact(obstacle.pose, obstacle.shape, &pose, &self.axis, self.radius);
        let contact = contact.ok()??;
        let (normal, depth) = (contact.normal1, self.radius - contact.dist);
        if !(depth > 1e-4 && normal.is_finite()) {
            return None;
        }
        let sideways = flat(normal).length();
        if sideways > 0.3 {
            let away = flat(normal) / sideways;
            self.position += away * (depth / sideways).min(self.radius);
            self.velocity -= away * self.velocity.dot(away).min(0.0);
        } else {
            self.position.y += normal.y * depth.min(self.radius);
            self.supported |= normal.y > 0.0;
            if self.velocity.y * normal.y < 0.0 {
                self.velocity.y = 0.0;
            }
        }
        Some(normal)
    }

    /// Stands the feet on the ground if they reach it. One that stood before follows the ground down a step.
    fn land<'a>(&mut self, from: Vec3, was_grounded: bool, nearby: &'a [Obstacle<'a>]) -> Option<&'a Obstacle<'a>> {
        let top = self.position.y.max(from.y) + MOVEMENT.step_height + 0.01;
        let bottom = self.position.y - if was_grounded { MOVEMENT.step_height } else { 0.0 };
        let ray = Ray::new(self.position.with_y(top), Vec3::NEG_Y);
        let hits = nearby.iter().filter_map(|obstacle| {
            let hit = obstacle.shape.cast_ray_and_get_normal(obstacle.pose, &ray, top - bottom, true)?;
            (hit.time_of_impact > 0.0).then_some((obstacle, hit))
        });
        let (ground, hit) = hits.min_by(|a, b| a.1.time_of_impact.total_cmp(&b.1.time_of_impact))?;
        let height = top - hit.time_of_impact;
        if hit.normal.y.abs() < MOVEMENT.walkable_normal_y {
            // Too steep: take back the part of the step that went uphill, and slide.
            if height > self.position.y {
                let downhill = flat(hit.normal * hit.normal.y.signum()).normalize_or_zero();
                let slope = hit.normal.y.abs() / flat(hit.normal).length();
                self.position += downhill * ((height - self.position.y) * slope).min(self.radius * 0.5);
                self.velocity -= downhill * self.velocity.dot(downhill).min(0.0);
                self.velocity.y = self.velocity.y.max(-5.0);
                self.position.y = self.position.y.max(height - MOVEMENT.step_height * 0.5);
            }
            return None;
        }
        if self.velocity.y > 0.0 {
            self.position.y = self.position.y.max(height);
            return None;
        }
        // The ray's last digits vary with where it starts, which would keep a standing person from resting.
        self.position.y = if (height - from.y).abs() < 1e-4 { from.y } else { height };
        self.velocity.y = 0.0;
        Some(ground)
    }
}
