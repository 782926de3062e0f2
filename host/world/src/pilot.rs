//! Follows a path on foot or at a wheel, and gets unstuck. The mission's people and bots share it.

use glam::Vec3;
use runhost_protocol::Controls;

use crate::math::{flat, wrap, yaw_of};
use crate::{DT, Nav, Placement, Traveller};

/// A path is looked for again this often, in case the traveller has been pushed off it.
const REPLAN_TICKS: u32 = 180;
/// A traveller that has hardly moved in this time is stuck.
const PROGRESS_TICKS: u32 = 48;
/// The deceleration that a driver plans its corners with.
const PLANNED_BRAKING: f32 = 7.0;

#[derive(Default)]
pub struct Pilot {
    /// The corners ahead, the next one last.
    path: Vec<Vec3>,
    planned: Option<(Traveller, Vec3, u32)>,
    path_age: u32,
    /// Where it was, and how many ticks ago.
    progress: (Vec3, u32),
    /// The ticks left of a sidestep, or of reversing.
    escape: u32,
    escapes: u32,
}

/// A car, as its driver knows it.
pub struct Driving {
    pub at: Placement,
    /// Along its heading.
    pub speed: f32,
    pub top_speed: f32,
    pub overturned: bool,
}

impl Pilot {
    /// Forgets the path: the traveller has stopped on purpose.
    pub fn rest(&mut self) {
        (self.planned, self.progress.1, self.escape) = (None, 0, 0);
    }

    /// The way to walk for the next `ticks`, and whether to jump.
    pub fn walk(&mut self, nav: &mut Nav, from: Vec3, goal: Vec3, ticks: u32) -> (Vec3, bool) {
        let next = self.next_corner(nav, Traveller::Person, from, goal, ticks, 0.25 + 0.05 * ticks as f32);
        let way = flat(next - from);
        if way.length() < 0.2 {
            self.progress.1 = 0;
            return (Vec3::ZERO, false);
        }
        let way = way.normalize();
        if !self.is_escaping(from, ticks, 0.5, 30) {
            return (way, false);
        }
        let side = if self.escapes % 4 < 2 { 1.0 } else { -1.0 };
        ((way * 0.3 + way.cross(Vec3::Y) * side).normalize(), self.escapes.is_multiple_of(2))
    }

    /// Sets the pedals and the wheel, to pass `goal` at `end_speed` and go no faster than `limit`.
    pub fn drive(
        &mut self,
        nav: &mut Nav,
        car: &Driving,
        goal: Vec3,
        [limit, end_speed]: [f32; 2],
        ticks: u32,
    ) -> Controls {
        let from = car.at.position;
        let next = self.next_corner(nav, Traveller::Car, from, goal, ticks, 2.5 + car.speed.abs() * 0.12);
        let way = flat(next - from);
        let error = wrap(yaw_of(way) - car.at.yaw);
        let mut controls = Controls { jump: car.overturned, ..Controls::default() };
        if self.is_escaping(from, ticks, 0.8, 50 + 25 * (self.escapes % 3)) {
            controls.set_axes([if car.speed < 0.5 { error.signum() } else { 0.0 }, -0.7]);
            return controls;
        }
        let after = self.path.len().checked_sub(2).map(|index| flat(self.path[index] - next));
        let corner_speed = after.map_or(end_speed, |after| speed_for_turn(wrap(yaw_of(after) - yaw_of(way))));
        let braking_to = (corner_speed * corner_speed + 2.0 * PLANNED_BRAKING * (way.length() - 2.0).max(0.0)).sqrt();
        let wanted = limit.min(braking_to).min(speed_for_turn(error)).max(2.0);
        controls.brake = car.speed > wanted + 2.0;
        let gain = 2.5 / (1.0 + car.speed.abs() * DT * ticks as f32 * 0.3);
        controls.set_axes([
            -error * gain * if car.speed < -0.5 { -1.0 } else { 1.0 },
            (wanted * 1.15 / car.top_speed).max(0.1),
        ]);
        controls
    }

    fn next_corner(
        &mut self,
        nav: &mut Nav,
        traveller: Traveller,
        from: Vec3,
        goal: Vec3,
        ticks: u32,
        near: f32,
    ) -> Vec3 {
        self.path_age += ticks;
        let is_current = self.planned.is_some_and(|(planned_for, planned_goal, version)| {
            let goal_stayed = planned_goal.distance(goal) < (from.distance(goal) * 0.2).max(1.0);
            let map_stayed = version == nav.version() || self.path_age < 20;
            planned_for == traveller && goal_stayed && map_stayed && self.path_age < REPLAN_TICKS
        });
        if !is_current && let Some(path) = nav.find_path(traveller, from, goal) {
            self.path = path.into_iter().rev().collect();
            (self.planned, self.path_age) = (Some((traveller, goal, nav.version())), 0);
        }
        let Some((_, planned_goal, _)) = self.planned else { return from };
        while self.path.len() > 1 && self.path.last().is_some_and(|&corner| flat(corner - from).length() < near) {
            self.path.pop();
        }
        self.path.last().copied().filter(|&corner| corner != planned_goal).unwrap_or(goal)
    }

    fn is_escaping(&mut self, at: Vec3, ticks: u32, least_progress: f32, escape_ticks: u32) -> bool {
        if self.escape > 0 {
            self.escape = self.escape.saturating_sub(ticks);
            (self.progress, self.path_age) = ((at, 0), if self.escape == 0 { REPLAN_TICKS } else { 0 });
            return true;
        }
        if self.progress.1 == 0 || flat(at - self.progress.0).length() > least_progress {
            self.progress = (at, 0);
        }
        self.progress.1 += ticks;
        if self.progress.1 >= PROGRESS_TICKS {
            (self.escape, self.escapes) = (escape_ticks, self.escapes + 1);
        }
        self.escape > 0
    }
}

/// How fast a car can take a turn of this angle between buildings.
pub fn speed_for_turn(angle: f32) -> f32 {
    4.0 + 4.5 / (angle.abs() + 0.08)
}
