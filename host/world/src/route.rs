//! A traveller's path: when to ask for a new one, which corner is next, and whether it is getting anywhere.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::math::flat;
use crate::nav::{Path, Reach};
use crate::{Nav, Traveller};

/// After something has moved, a path is kept for at least this long.
const SETTLE_TICKS: u32 = 30;
/// A goal that has moved by less than this, or by less than this share of the way, is the same.
const SAME_GOAL_M: f32 = 1.0;
const SAME_GOAL_SHARE: f32 = 0.2;
/// A corner that is further above or below is on another floor.
pub(crate) const SAME_FLOOR_M: f32 = 1.3;
/// Beyond this many times the distance that counts as at a corner, it has been pushed off its path.
const ASTRAY: f32 = 5.0;
/// A walker that stays near a corner this long can't get right to it.
const LINGER_TICKS: u32 = 20;
/// A walker that goes by a corner further to the side has missed it.
const ON_LINE_M: f32 = 0.12;
/// The rise in a metre of the steepest stairs.
const STEEPEST_WAY: f32 = 2.0;
/// How often the way to one goal may grow much longer, with nothing moved, and be measured afresh.
const MOST_SETBACKS: u32 = 3;
const LOOK_AHEAD_M: f32 = 6.0;
const LEAST_PROGRESS_M: f32 = 0.3;
/// How many of a new path's first corners it may have passed while that was searched for.
const MOST_PASSED: usize = 8;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Route {
    /// The corners ahead, the next one last, each with the length of the way after it.
    corners: Vec<(Vec3, f32)>,
    /// The corner before the next.
    passed: Vec3,
    /// How long it has been near the next.
    lingered: u32,
    plan: Option<Plan>,
    age: u32,
    is_stale: bool,
    /// The least that was left of the way, and for how long that has not got less.
    least_left: f32,
    pub stalled_ticks: u32,
    setbacks: u32,
    /// How long it has been at the end of its path.
    pub ended_ticks: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Plan {
    goal: Vec3,
    version: u32,
    reach: Reach,
}

/// What lies ahead.
pub(crate) struct Leg {
    pub to: Vec3,
    /// The corner after that.
    pub then: Option<Vec3>,
    /// It is the end of a path that doesn't get to the goal.
    pub is_dead_end: bool,
}

impl Route {
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    pub fn corners_ahead(&self) -> impl Iterator<Item = Vec3> {
        self.corners.iter().rev().map(|(corner, _)| *corner)
    }

    pub fn fetch_ahead(&self) {
        self.corners.last().into_iter().for_each(runhost_model::cache::fetch);
    }

    pub fn doubt(&mut self) {
        self.is_stale = true;
    }

    /// `None` until there is a path. Within `near` of a corner it heads for the next.
    pub fn next_leg(
        &mut self,
        nav: &mut Nav,
        traveller: &Traveller,
        from: Vec3,
        goal: Vec3,
        ticks: u32,
        near: f32,
    ) -> Option<Leg> {
        self.age += ticks;
        let is_same = |planned: Vec3| planned.distance(goal) < (from.distance(goal) * SAME_GOAL_SHARE).max(SAME_GOAL_M);
        let is_current = self.plan.is_some_and(|plan| {
            let has_settled = self.age >= SETTLE_TICKS;
            // Near the end even a small move of the goal may be round a corner.
            let has_moved = !is_same(plan.goal)
                || has_settled && self.corners.len() == 1 && plan.reach == Reach::Goal && plan.goal != goal;
            !has_moved && !(has_settled && (self.is_stale || plan.version != nav.version()))
        });
        if !is_current && let Some(path) = nav.find_path(traveller, from, goal) {
            self.follow(path, from, nav.version());
        }
        let plan = self.plan?;
        while self.corners.len() > 1 && self.has_passed(from, near, traveller) {
            (self.passed, self.lingered) = (self.corners.pop()?.0, 0);
        }
        let &(corner, beyond) = self.corners.last()?;
        self.lingered = if flat(corner - from).length() < near { self.lingered + ticks } else { 0 };
        let is_last = self.corners.len() == 1;
        let (distance, rise) = (flat(corner - from).length(), corner.y - from.y - SAME_FLOOR_M);
        let is_at_end = is_last && distance < near && rise < 0.0;
        // It has come off a ramp or stairs.
        let is_underneath = rise > 0.0 && (distance < near || rise > distance * STEEPEST_WAY);
        self.is_stale |= is_underneath
            || off_the_line(self.passed, corner, from) > near * ASTRAY
            || is_at_end && plan.reach == Reach::Partway;

        let left = beyond + corner.distance(from);
        let is_progress = left < self.least_left - LEAST_PROGRESS_M.min(traveller.speed);
        self.least_left = if is_progress { left } else { self.least_left };
        self.stalled_ticks = if is_progress { 0 } else { self.stalled_ticks + ticks };
        self.ended_ticks =
            if is_at_end && plan.reach != Reach::Partway && is_same(plan.goal) { self.ended_ticks + ticks } else { 0 };

        // On the last leg it follows a goal that has moved a little.
        let follows =
            is_last && plan.reach == Reach::Goal && is_same(plan.goal) && flat(corner - plan.goal).length() < 0.05;
        let then = self.corners.len().checked_sub(2).map(|index| self.corners[index].0);
        Some(Leg { to: if follows { goal } else { corner }, then, is_dead_end: is_last && plan.reach != Reach::Goal })
    }

    /// On a leg that climbs, the point of its line to steer for. Heading for its end could lead along beside the ramp.
    pub fn line_ahead(&self, from: Vec3) -> Option<Vec3> {
        let &(corner, _) = self.corners.last().filter(|(corner, _)| corner.y > self.passed.y + SAME_FLOOR_M)?;
        let along = flat(from - self.passed).dot(flat(corner - self.passed).normalize_or_zero());
        Some(flat(self.passed).move_towards(flat(corner), along.max(0.0) + LOOK_AHEAD_M))
    }

    fn follow(&mut self, Path { goal, mut corners, reach }: Path, from: Vec3, version: u32) {
        let legs = corners.windows(2).take(MOST_PASSED);
        let passed =
            legs.take_while(|leg| off_the_line(leg[0], leg[1], from) < 0.1 && leg[0].distance(from) > 0.1).count();
        corners.drain(..passed);
        let mut beyond = 0.0;
        let mut after = corners.last().copied().unwrap_or(from);
        let measure = |corner: Vec3| {
            beyond += corner.distance(std::mem::replace(&mut after, corner));
            (corner, beyond)
        };
        self.corners = corners.into_iter().rev().map(measure).collect();
        let left = self.corners.last().map_or(0.0, |(corner, beyond)| beyond + corner.distance(from));
        // A way that has become much longer, or leads to a goal that has moved, is measured afresh.
        let goal_moved = self.plan.is_none_or(|plan| plan.goal.distance(goal) > SAME_GOAL_M);
        let is_longer = left > self.least_left + SAME_GOAL_M * ASTRAY;
        let is_setback = is_longer && self.plan.is_some_and(|plan| plan.version == version);
        self.setbacks = if goal_moved { 0 } else { self.setbacks + u32::from(is_setback) };
        if goal_moved || is_longer && self.setbacks <= MOST_SETBACKS {
            self.least_left = left;
        }
        self.stalled_ticks = if goal_moved && reach == Reach::Goal { 0 } else { self.stalled_ticks };
        (self.passed, self.plan, self.age, self.is_stale) = (from, Some(Plan { goal, version, reach }), 0, false);
    }

    /// A car starts its turn early. A walker goes right to the corner, which may be the one place to step up.
    fn has_passed(&self, at: Vec3, near: f32, traveller: &Traveller) -> bool {
        self.corners.last().is_some_and(|&(corner, _)| {
            let distance = flat(at - corner).length();
            let (off, way) = (flat(at - corner), flat(corner - self.passed).normalize_or_zero());
            let is_on_line = traveller.fit.is_car() || off.reject_from_normalized(way).length() < ON_LINE_M;
            let is_beyond = off.dot(way) >= 0.0 && distance < near * 3.0 && is_on_line;
            let is_near = distance < near && (traveller.fit.is_car() || self.lingered >= LINGER_TICKS);
            (is_near || is_beyond) && (at.y - corner.y).abs() < SAME_FLOOR_M.max(near)
        })
    }
}

/// How far a point is from a leg, sideways or below all of it.
fn off_the_line(from: Vec3, to: Vec3, point: Vec3) -> f32 {
    let way = flat(to - from);
    let share = (flat(point - from).dot(way) / way.length_squared().max(1e-6)).clamp(0.0, 1.0);
    flat(point - from - way * share).length().max(from.y.min(to.y) - point.y)
}
