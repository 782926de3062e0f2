//! Going straight for a place, where there is no path: over gaps, onto what moves, and over what sweeps the ground.
//!
//! It feels along its line with rays. At an edge it works out whether a jump would land. If so it jumps, and steers
//! for that spot; if not it waits, since a ferry may yet come.

use std::f32::consts::TAU;

use glam::Vec3;
use runhost_protocol::kinds::MOVEMENT;
use runhost_protocol::{Controls, Entity, PartState, Property, TICKS_PER_STATE};
use runhost_world::math::{flat, right_and_forward};
use runhost_world::{DT, Touched};

use crate::{Bot, Motion, Sight};

/// Between two rays along its line.
const PROBE_M: f32 = 0.15;
/// It decides this far before an edge, which leaves it room to stop, and from there to get up to speed again.
const DECIDING_M: f32 = 1.3;
const LEAST_RUN_UP_M: f32 = 0.45;
/// A landing needs this much ground, and this share of the longest jump is trusted.
const FOOTHOLD_M: f32 = 0.45;
const TRUSTED_SHARE: f32 = 0.92;
const DEEPEST_DROP_M: f32 = 12.0;
/// It looks for what is coming at this height and this far round, and jumps this long before being hit.
const SHIN_M: f32 = 0.6;
const LOOKOUT_M: f32 = 3.5;
const LOOKOUT_RAYS: u32 = 16;
const DODGING_S: f32 = 0.27;
const THINK_S: f32 = TICKS_PER_STATE as f32 * DT;

#[derive(Default)]
pub(crate) struct Leaping {
    /// Where it means to come down, and how fast that spot moves.
    landing: Option<(Vec3, Vec3)>,
    /// The velocity of the ground that it left, which it keeps in the air.
    take_off: Vec3,
    /// In the last state: how far the nearest moving thing at its shins was, and the parts.
    threat: Option<f32>,
    parts: Vec<PartState>,
}

struct Jumper {
    at: Vec3,
    speed: f32,
    jump_speed: f32,
    gravity: f32,
}

impl Jumper {
    /// How long until it comes down through a height, if it gets that high.
    fn time_to(&self, height: f32, rising: f32) -> Option<f32> {
        let square = rising * rising - 2.0 * self.gravity * (height - self.at.y);
        (square >= 0.0).then(|| (rising + square.sqrt()) / self.gravity)
    }

    fn highest(&self) -> f32 {
        self.jump_speed * self.jump_speed / (2.0 * self.gravity)
    }
}

impl Bot {
    pub(crate) fn leap(&mut self, sight: &Sight<'_>, own: &Entity, place: Vec3, target: Option<&Entity>) -> Motion {
        let props = &sight.scene.kinds.props;
        let fixed = sight.entities.iter().filter_map(|&prop| Some((prop, props.get(&*prop.traits.kind)?)));
        self.nav.set_props(fixed.filter(|(prop, kind)| kind.solid && kind.mass == 0.0 && prop.traits.parent.is_none()));
        let jumper = Jumper {
            at: own.position.into(),
            speed: sight.speed_of(own, self.last.verbs.sprint).max(0.1),
            jump_speed: sight.property(own, Property::JumpSpeed),
            gravity: MOVEMENT.person_gravity * sight.property(own, Property::Gravity).max(0.05),
        };
        let top = target.and_then(|target| props.get(&*target.traits.kind)).map_or(0.0, |kind| kind.size[1] / 2.0);
        let goal = (place + Vec3::Y * top, target.map_or(Vec3::ZERO, |target| self.motion_of(target).0));
        let must_dodge = self.must_dodge(sight, jumper.at);
        let (way, jump) = if sight.state.own.grounded {
            self.run(sight, &jumper, goal.0)
        } else {
            (self.steer_down(sight, &jumper, goal), false)
        };
        self.leaping.parts.clone_from(&sight.state.parts);
        Motion::Walk(way, Controls { jump: jump || must_dodge, ..Controls::default() })
    }

    /// The way to go, and whether to jump.
    fn run(&mut self, sight: &Sight<'_>, jumper: &Jumper, place: Vec3) -> (Vec3, bool) {
        let (at, step) = (jumper.at, MOVEMENT.step_height);
        let underfoot = self.nav.first_between(at + Vec3::Y * step, at - Vec3::Y * step);
        (self.leaping.take_off, self.leaping.landing) =
            (underfoot.map_or(Vec3::ZERO, |(_, ground)| self.velocity_of(sight, ground)), None);
        let (direction, distance) = flat(place - at).normalize_and_length();
        if distance < PROBE_M * 2.0 {
            return (Vec3::ZERO, false);
        }
        // The line is followed up and down steps and slopes, until the ground ends or rises too far.
        let mut level = at.y;
        let mut ahead =
            (1..).map(|count| count as f32 * PROBE_M).take_while(|&along| along <= DECIDING_M.min(distance));
        let edge = ahead.find(|&along| {
            let spot = (at + direction * along).with_y(level);
            let ground = self.nav.first_between(spot + Vec3::Y * step, spot - Vec3::Y * step);
            ground.filter(|(ground, _)| ground.y < level + step - 0.01).map(|(ground, _)| level = ground.y).is_none()
        });
        let Some(edge) = edge else { return (direction * distance.min(self.daring), false) };
        let take_off = (edge - PROBE_M).max(0.0);
        match self.find_landing(sight, jumper, direction, take_off) {
            Some(landing) => {
                // A wall must be cleared on the way up, so that jump starts sooner.
                let is_wall = landing.0.y > level + step && flat(landing.0 - at).length() < edge + FOOTHOLD_M * 2.0;
                let is_now = is_wall || take_off < jumper.speed * THINK_S * 1.2;
                self.leaping.landing = is_now.then_some(landing);
                (direction, is_now)
            }
            None if take_off < LEAST_RUN_UP_M => (-direction * 0.4, false),
            None if take_off > DECIDING_M * 0.7 => (direction * 0.3, false),
            None => (Vec3::ZERO, false),
        }
    }

    /// The first ground beyond the edge that a jump from there would reach, with its velocity.
    fn find_landing(&self, sight: &Sight<'_>, jumper: &Jumper, direction: Vec3, take_off: f32) -> Option<(Vec3, Vec3)> {
        let edge = jumper.at + direction * take_off;
        let ground_at = |spot: Vec3| {
            self.nav.first_between(spot + Vec3::Y * (jumper.highest() + 0.2), spot - Vec3::Y * DEEPEST_DROP_M)
        };
        let farthest = jumper.speed * jumper.time_to(edge.y - DEEPEST_DROP_M, jumper.jump_speed)?;
        (2..).map(|count| count as f32 * PROBE_M).take_while(|&along| along < farthest).find_map(|along| {
            let (near, ground) = ground_at(edge + direction * along)?;
            let (spot, _) = ground_at(edge + direction * (along + FOOTHOLD_M))
                .filter(|(far, _)| (far.y - near.y).abs() < MOVEMENT.step_height)?;
            let (velocity, time) = (self.velocity_of(sight, ground), jumper.time_to(spot.y, jumper.jump_speed)?);
            let drift = (velocity - self.leaping.take_off) * (time + take_off / jumper.speed);
            let is_reached = flat(near + drift - edge).length() + PROBE_M < jumper.speed * time * TRUSTED_SHARE;
            // What lies far below the goal's own line is what one falls onto, and no way on.
            let is_onward = spot.y > jumper.at.y - jumper.highest() * 2.0 || self.is_marked_below(sight, spot.y);
            (is_reached && is_onward).then_some((spot + direction * FOOTHOLD_M, velocity))
        })
    }

    fn is_marked_below(&self, sight: &Sight<'_>, height: f32) -> bool {
        sight.hud.markers.first().is_some_and(|marker| sight.place_of(marker).y < height + 1.0)
    }

    /// After a throw or a fall it has no landing of its own, and makes for its goal.
    fn steer_down(&mut self, sight: &Sight<'_>, jumper: &Jumper, goal: (Vec3, Vec3)) -> Vec3 {
        self.leaping.landing.iter_mut().for_each(|(spot, velocity)| *spot += *velocity * THINK_S);
        let (rising, base) = (sight.state.own.velocity[1], self.leaping.take_off);
        let wish_for = |(spot, velocity): (Vec3, Vec3)| {
            let time = jumper.time_to(spot.y, rising).unwrap_or(0.0).max(THINK_S * 3.0);
            flat((spot - jumper.at) / time + velocity - base) / jumper.speed
        };
        let to_goal =
            Some(wish_for(goal)).filter(|wish| wish.length() <= 1.0 && jumper.time_to(goal.0.y, rising).is_some());
        to_goal.unwrap_or_else(|| wish_for(self.leaping.landing.unwrap_or(goal))).clamp_length_max(1.0)
    }

    fn must_dodge(&mut self, sight: &Sight<'_>, at: Vec3) -> bool {
        let shin = at + Vec3::Y * SHIN_M;
        let ways = (0..LOOKOUT_RAYS).map(|ray| right_and_forward(ray as f32 * TAU / LOOKOUT_RAYS as f32).1);
        let hits = ways.filter_map(|way| self.nav.first_between(shin, shin + way * LOOKOUT_M));
        let threats =
            hits.filter(|(_, what)| self.is_turning(sight, *what) || self.velocity_of(sight, *what) != Vec3::ZERO);
        let nearest = threats.map(|(point, _)| point.distance(shin)).min_by(f32::total_cmp);
        let before = std::mem::replace(&mut self.leaping.threat, nearest);
        nearest
            .zip(before)
            .is_some_and(|(now, before)| now - FOOTHOLD_M < (before - now) / THINK_S * DODGING_S && now < before)
    }

    fn part_now_and_before<'a>(&'a self, sight: &Sight<'a>, index: usize) -> Option<(&'a PartState, &'a PartState)> {
        let name = &self.nav.terrain().map().geometry.parts.get(index)?.name;
        let find = |parts: &'a [PartState]| parts.iter().find(|part| *part.name == **name);
        find(&sight.state.parts).zip(find(&self.leaping.parts))
    }

    fn velocity_of(&self, sight: &Sight<'_>, what: Touched) -> Vec3 {
        let velocity = match what {
            Touched::Map => None,
            Touched::Entity(id) => sight.entity(id).map(|prop| self.motion_of(prop).0),
            Touched::Part(index) => self
                .part_now_and_before(sight, index)
                .map(|(now, before)| (Vec3::from(now.offset) - Vec3::from(before.offset)) / THINK_S),
        };
        velocity.unwrap_or_default()
    }

    fn is_turning(&self, sight: &Sight<'_>, what: Touched) -> bool {
        match what {
            Touched::Map => false,
            Touched::Entity(id) => sight.entity(id).is_some_and(|prop| self.motion_of(prop).1),
            Touched::Part(index) => {
                self.part_now_and_before(sight, index).is_some_and(|(now, before)| now.turn != before.turn)
            }
        }
    }
}
