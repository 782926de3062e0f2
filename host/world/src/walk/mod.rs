//! People on foot.
//!
//! A person is an upright capsule that floats one step above its feet. In a tick it is carried by its ground, takes
//! its own step, is pushed out of what it touches, and finds its footing. No stride is as long as its radius, so it
//! can't pass through a wall, however thin. What moves pushes first and what is firm pushes last, so nothing
//! squeezes it through the map: a part that would crush it passes into it, and it is then moved out of the way.

mod clearing;
mod footing;
mod nearby;

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use rapier3d::prelude::RigidBodyHandle;
use runhost_model::kinds::MOVEMENT;
use serde::{Deserialize, Serialize};

pub(crate) use clearing::Clearing;
pub(crate) use nearby::{Capsule, Nearby};

use crate::entity::{Entity, Person};
use crate::layout::area_around;
use crate::math::{flat, right_and_forward};
use crate::solid::Owner;
use crate::turns::Stage;
use crate::{DT, TOP_SPEED, World};
use footing::Ground;
use nearby::{HAIR_M, Obstacle, Touch};

/// A hair over the step that the manual promises.
pub(crate) const HIGHEST_STEP_M: f32 = MOVEMENT.step_height + 0.01;
const TERMINAL_SPEED: f32 = 40.0;
/// The fastest that anyone slides down a slope that is too steep.
const SLIDING_SPEED: f32 = 5.0;
/// A person at rest looks round this seldom, in case a prop has come to it.
const REST_TICKS: u32 = 8;
/// What a person can push with, in newtons.
const PUSH_FORCE: f32 = 400.0;
/// Of the radius.
const STRIDE_SHARE: f32 = 0.9;
/// A contact whose normal leans more than this from the upright is a wall. It pushes only sideways, or it would lift.
const WALL_LEAN: f32 = 0.3;
/// How often a capsule is pushed out of what moves, and of what is firm. A sharp corner takes a few.
const LOOSE_PUSHES: usize = 3;
const FIRM_PUSHES: usize = 6;
/// A step that would end deeper than this in something firm is not taken.
pub(crate) const SQUEEZE_M: f32 = 0.05;
/// Someone who is deeper than this in a solid needs to be moved out of it.
pub(crate) const STUCK_M: f32 = 0.15;

/// What a person last stood on.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Footing {
    /// `None` in the air.
    pub on: Option<Owner>,
    /// That ground's velocity. Walking is relative to it, and a jump keeps it.
    pub velocity: Vec3,
}

impl Person {
    pub fn needs_moving(&self, turn: u32) -> bool {
        let is_still = self.controls.movement == [0; 2] && !self.controls.jump && self.shove == Vec3::ZERO;
        !(self.resting && is_still) || turn.is_multiple_of(REST_TICKS)
    }
}

impl World {
    pub(crate) fn walk_people(&mut self) {
        let mut pushes = Vec::new();
        for (stage, pawns) in [(Stage::PawnsWalk, true), (Stage::OthersWalk, false)] {
            self.in_turns(stage, |world, index| {
                let entity = &world.entities[index];
                let is_due =
                    |person: &Person| person.mind.is_none() == pawns && person.needs_moving(world.steps + entity.id.0);
                if entity.parent.is_none() && entity.person().is_some_and(is_due) {
                    world.walk(index, &mut pushes);
                }
            });
        }
        for (handle, impulse) in pushes {
            self.physics.bodies[handle].apply_impulse(impulse, true);
        }
    }

    fn walk(&mut self, index: usize, pushes: &mut Vec<(RigidBodyHandle, Vec3)>) {
        let entity = &self.entities[index];
        let Some(person) = entity.person() else { return };
        let mut walker = Walker::new(self, entity, person, pushes);
        walker.take_tick(person);
        let Walker { from, position, velocity, footing, is_over_ground, is_stuck, clearing, .. } = walker;

        let entity = &mut self.entities[index];
        (entity.position, entity.velocity) = (position, velocity);
        let is_on_the_map = footing.on == Some(Owner::Map);
        if is_over_ground {
            entity.has_fallen = false;
            entity.last_safe.position = if is_on_the_map { position } else { entity.last_safe.position };
        }
        if let Some(person) = entity.person_mut() {
            (person.footing, person.grounded, person.shove) = (footing, footing.on.is_some(), Vec3::ZERO);
            person.clearing = clearing;
            person.resting = is_on_the_map && position == from && velocity == Vec3::ZERO && !is_stuck;
        }
        if position.y < self.terrain().bounds().floor {
            self.bring_back(index);
        } else if is_stuck {
            self.unstick(index);
        } else if let Some(Owner::Entity(ground)) = footing.on {
            self.launch_from(ground, index);
        }
    }
}

/// One tick of one person.
struct Walker<'a> {
    world: &'a World,
    entity: &'a Entity,
    capsule: Capsule,
    from: Vec3,
    position: Vec3,
    velocity: Vec3,
    footing: Footing,
    /// There is ground under its very middle.
    is_over_ground: bool,
    is_stuck: bool,
    clearing: Option<Clearing>,
    /// How often it has been pushed, by anything and by what can't be pushed back.
    touches: usize,
    hard_touches: usize,
    /// The capsule itself has come to rest on something.
    perch: Option<Owner>,
    pushes: &'a mut Vec<(RigidBodyHandle, Vec3)>,
}

impl<'a> Walker<'a> {
    fn new(
        world: &'a World,
        entity: &'a Entity,
        person: &Person,
        pushes: &'a mut Vec<(RigidBodyHandle, Vec3)>,
    ) -> Self {
        Self {
            world,
            entity,
            capsule: Capsule::of(entity.half_size),
            from: entity.position,
            position: entity.position,
            velocity: entity.velocity,
            footing: Footing { on: person.footing.on.filter(|_| person.grounded), ..person.footing },
            is_over_ground: false,
            is_stuck: false,
            clearing: person.clearing,
            touches: 0,
            hard_touches: 0,
            perch: None,
            pushes,
        }
    }

    fn stride(&self) -> f32 {
        self.capsule.radius * STRIDE_SHARE
    }

    fn take_tick(&mut self, person: &Person) {
        let ground = self.footing.on;
        self.follow_ground();
        let carried = self.footing.velocity * DT;
        self.accelerate(person);
        let own = self.velocity * DT - carried + person.shove.clamp_length_max(self.stride());
        let (reach, step) = (self.capsule.radius * 2.0, MOVEMENT.step_height);
        let margin = reach + flat(own).length();
        let area =
            area_around(self.from, self.from + carried + own, margin, step + reach, self.capsule.height() + step);
        if self.footing.on == Some(Owner::Map) && self.is_in_the_open(&area) {
            (self.position, self.velocity.y, self.is_over_ground) = (self.from + flat(own), 0.0, true);
            return;
        }
        let Some(nearby) = self.world.nearby_for(Some(self.entity), area) else {
            return self.stay();
        };
        // The ground has moved already, and so have any walls that it has.
        self.travel(&nearby, carried, |obstacle| Some(obstacle.owner) != ground);
        let start = self.position;
        self.travel(&nearby, own, |_| true);
        self.world.terrain().bounds().confine(&mut self.position, &mut self.velocity);
        let before_landing = self.position;
        self.land(&nearby, start);
        if self.hard_touches > 0
            || self.position.distance(before_landing) > SQUEEZE_M / 5.0
            || self.position.y != self.from.y
        {
            self.check_room(&nearby, before_landing);
        }
    }

    fn is_in_the_open(&mut self, area: &Aabb) -> bool {
        if !self.clearing.is_some_and(|clearing| clearing.holds(area, self.from.y)) {
            self.clearing = self.world.clearing_round(area, self.from.y);
        }
        self.clearing.is_some() && self.world.has_only_the_map(area)
    }

    /// Whatever the ground's speed does, a person who stands on it does too.
    fn follow_ground(&mut self) {
        if let Some(owner) = self.footing.on {
            let now = self.world.velocity_of(owner, self.from).clamp_length_max(TOP_SPEED);
            self.velocity += now - std::mem::replace(&mut self.footing.velocity, now);
        }
    }

    fn accelerate(&mut self, person: &Person) {
        let [right, forward] = person.controls.axes();
        let (to_right, ahead) = right_and_forward(person.controls.yaw());
        let wish = (to_right * right + ahead * forward).clamp_length_max(1.0) * person.speed;
        let rate = if self.footing.on.is_some() { MOVEMENT.ground_acceleration } else { MOVEMENT.air_acceleration };
        let (base, top_speed) = (self.footing.velocity, self.stride() / DT);
        let level = flat(self.velocity - base).move_towards(wish, rate * DT).clamp_length_max(top_speed);
        let fall = MOVEMENT.person_gravity * person.gravity * DT;
        let rise = match self.footing.on {
            Some(_) if person.controls.jump => {
                self.footing.on = None;
                base.y + person.jump_speed
            }
            Some(_) => base.y - fall,
            None => (self.velocity.y - fall).clamp(-TERMINAL_SPEED, TERMINAL_SPEED),
        };
        self.velocity = (level + base).with_y(rise);
    }

    fn travel(&mut self, nearby: &Nearby<'_>, way: Vec3, counts: impl Fn(&Obstacle<'_>) -> bool) {
        // Going down needs no short strides: the ray for the ground starts from where the tick did.
        let strides = (way.with_y(way.y.max(0.0)).length() / self.stride()).ceil().max(way.y.abs().min(1.0).ceil());
        for _ in 0..strides as u32 {
            let start = self.position;
            self.position += way / strides;
            let wish = flat(self.velocity);
            for _ in 0..LOOSE_PUSHES {
                let touch =
                    nearby.deepest(&self.capsule, self.position, |obstacle| !obstacle.is_firm && counts(obstacle));
                let Some(touch) = touch else { break };
                self.leave(touch);
                self.push_back(touch, wish);
            }
            let moved = self.position - start;
            self.position = start + flat(moved).clamp_length_max(self.stride()) + Vec3::Y * moved.y.min(self.stride());
            for _ in 0..FIRM_PUSHES {
                let touch =
                    nearby.deepest(&self.capsule, self.position, |obstacle| obstacle.is_firm && counts(obstacle));
                let Some(touch) = touch else { break };
                self.leave(touch);
            }
        }
    }

    fn leave(&mut self, Touch { owner, normal, depth }: Touch) {
        self.touches += 1;
        // A loose thing doesn't pass its speed on, or a tumbling crate would throw people about.
        let is_loose = matches!(owner, Owner::Body(_));
        let pace = if is_loose { self.footing.velocity } else { self.world.velocity_of(owner, self.position) };
        self.hard_touches += usize::from(!is_loose);
        let lean = flat(normal).length();
        let (away, distance) =
            if lean > WALL_LEAN { (flat(normal) / lean, depth / lean) } else { (Vec3::Y * normal.y.signum(), depth) };
        self.position += away * distance.min(self.capsule.radius);
        self.velocity -= away * (self.velocity - pace).dot(away).min(0.0);
        self.perch = self.perch.or((away.y > 0.0).then_some(owner));
    }

    fn push_back(&mut self, touch: Touch, wish: Vec3) {
        let Owner::Body(handle) = touch.owner else { return };
        let body = &self.world.physics.bodies[handle];
        let closing = (flat(body.linvel()) - wish).dot(touch.normal);
        let is_new = self.pushes.last().is_none_or(|(last, _)| *last != handle) || self.touches == 1;
        if closing > 0.0 && body.mass() < PUSH_FORCE && is_new {
            self.pushes.push((handle, -flat(touch.normal) * (PUSH_FORCE * DT).min(closing * body.mass())));
        }
    }

    /// Stands the feet on the ground if they reach it. One that stood before follows the ground down a step.
    fn land(&mut self, nearby: &Nearby<'_>, start: Vec3) {
        let level = self.position.y.max(start.y);
        let top = level.max(self.from.y) + HIGHEST_STEP_M;
        let bottom = self.position.y - if self.footing.on.take().is_some() { MOVEMENT.step_height } else { 0.0 };
        self.footing.velocity.y = 0.0;

        let middle = nearby.under_middle(self.position, bottom, top);
        let steep = middle.filter(|ground| !ground.is_walkable());
        let middle = middle.filter(Ground::is_walkable);
        let lowest_slope = start.y - flat(self.position - start).length() * footing::steepest_slope() - 0.01;
        let is_falling = self.velocity.y <= 0.0;
        let ground = match (middle, steep) {
            (Some(ground), _) if ground.height >= lowest_slope => Some(ground),
            (_, Some(steep)) if self.can_stand_on(nearby, steep) => Some(steep),
            _ => {
                steep.into_iter().for_each(|steep| self.slide(steep));
                nearby.under_foot(&self.capsule, self.position, bottom, level + 0.02).or(middle)
            }
        };
        let Some(ground) = ground else {
            let is_wedged = self.touches > 1 && is_falling && nearby.wedges(&self.capsule, self.position);
            if let Some(owner) = self.perch.or(is_wedged.then_some(Owner::Map)) {
                self.stand(owner, if self.perch.is_some() { self.position.y } else { level });
            }
            return;
        };
        if self.velocity.y > self.world.velocity_of(ground.owner, self.position).y + 0.5 {
            self.position.y = self.position.y.max(ground.height);
        } else {
            self.is_over_ground = middle.is_some_and(|middle| middle.height == ground.height);
            self.stand(ground.owner, ground.height);
        }
    }

    /// A steep face that is no higher than a step is one, as on a bevelled kerb. Any other takes a wedge.
    fn can_stand_on(&self, nearby: &Nearby<'_>, steep: Ground) -> bool {
        let feet = self.position.with_y(steep.height);
        let (lowest, highest) = (feet.y - MOVEMENT.step_height, feet.y + MOVEMENT.step_height);
        let uphill = -flat(steep.normal).normalize_or_zero() * HIGHEST_STEP_M / footing::steepest_slope();
        let tops_out = |beside: Ground| {
            let knee = feet.with_y(beside.height + HIGHEST_STEP_M);
            nearby.is_clear(knee, knee + uphill, |obstacle| obstacle.owner == steep.owner)
        };
        let beside = nearby.under_foot(&self.capsule, feet, lowest, highest);
        // The floor that a slope rises from would make a wedge of its first inch.
        let is_at_its_foot = beside.is_some_and(|beside| (feet.y - beside.height).abs() <= footing::TOUCH_M);
        self.velocity.y <= 0.0
            && (beside.is_some_and(tops_out) || !is_at_its_foot && nearby.wedges(&self.capsule, feet))
    }

    fn stand(&mut self, owner: Owner, height: f32) {
        // A ray's last digits vary with where it starts, which would keep a standing person from resting.
        self.position.y = if (height - self.from.y).abs() < HAIR_M { self.from.y } else { height };
        let velocity = self.world.velocity_of(owner, self.position).clamp_length_max(TOP_SPEED);
        (self.footing, self.velocity.y) = (Footing { on: Some(owner), velocity }, velocity.y);
    }

    /// On ground that is too steep: takes back the part of the step that went uphill.
    fn slide(&mut self, ground: Ground) {
        if ground.height > self.position.y {
            let downhill = flat(ground.normal).normalize_or_zero();
            let run = ground.normal.y / flat(ground.normal).length();
            self.position += downhill * ((ground.height - self.position.y) * run).min(self.capsule.radius * 0.5);
            self.velocity -= downhill * self.velocity.dot(downhill).min(0.0);
            self.velocity.y = self.velocity.y.max(-SLIDING_SPEED);
            self.position.y = self.position.y.max(ground.height - MOVEMENT.step_height * 0.5);
        }
    }

    /// Takes the tick back if it led into or through something firm: up a step under a low ceiling, say.
    fn check_room(&mut self, nearby: &Nearby<'_>, before_landing: Vec3) {
        let is_firm = |obstacle: &Obstacle<'_>| obstacle.is_firm;
        let mut depth = nearby.depth(&self.capsule, self.position, is_firm);
        // There is no room a step down, so it falls as far as there is.
        if depth > SQUEEZE_M && self.position.y < before_landing.y {
            (self.position, self.footing.on, self.is_over_ground) = (before_landing, None, false);
            depth = nearby.depth(&self.capsule, self.position, is_firm);
        }
        let is_squeezed = depth > SQUEEZE_M && depth > nearby.depth(&self.capsule, self.from, is_firm) + HAIR_M / 10.0;
        let (before, after) = (self.capsule.middle(self.from), self.capsule.middle(self.position));
        if is_squeezed || self.hard_touches > 1 && !nearby.is_clear(before, after, is_firm) {
            self.stay();
        }
        let may_be_stuck = self.hard_touches > 0 && (depth > STUCK_M || self.touches > 0);
        self.is_stuck =
            may_be_stuck && nearby.depth(&self.capsule, self.position, |obstacle| !obstacle.is_loose()) > STUCK_M;
    }

    /// It counts as standing, so that it can jump out of wherever it is.
    fn stay(&mut self) {
        let on = self.footing.on.or((self.velocity.y <= 0.0).then_some(Owner::Map));
        let velocity = on.map_or(Vec3::ZERO, |owner| self.world.velocity_of(owner, self.from));
        (self.position, self.velocity, self.footing) = (self.from, velocity, Footing { on, velocity });
        self.is_over_ground = false;
    }
}
