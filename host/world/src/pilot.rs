//! Follows a path on foot or at a wheel, and gets unstuck. The mission's people and bots share it.

use glam::Vec3;
use runhost_model::Controls;
use runhost_model::kinds::MOVEMENT;
use serde::{Deserialize, Serialize};

use crate::math::{flat, wrap, yaw_of};
use crate::route::{Leg, Route};
use crate::simulation_1::{self, GridRoute};
use crate::{DT, Nav, Placement, Traveller};

/// A traveller that has hardly moved in this time is stuck.
const PROGRESS_TICKS: u32 = 48;
/// The deceleration that a driver plans its corners with.
const PLANNED_BRAKING: f32 = 7.0;
/// The speed at which a walker takes a sharp corner or stops, and how it plans to slow down to that.
const CORNER_SPEED: f32 = 3.0;
const WALKING_BRAKING: f32 = 15.0;
/// A corner that turns more than about 45° is sharp.
const SHARP_CORNER: f32 = 0.7;
/// A walker is at a place when it is this near.
const THERE_M: f32 = 0.2;
/// In the open a driver takes a turn this much faster than between buildings.
const CHARGING_EXTRA_SPEED: f32 = 2.0;

#[derive(Default, Serialize, Deserialize)]
pub struct Pilot {
    pub(crate) route: Route,
    grid_route: GridRoute,
    was_driving: bool,
    /// Where it was, and how many ticks ago.
    progress: (Vec3, u32),
    /// The ticks left of a sidestep, or of reversing.
    escape: u32,
    escapes: u32,
}

/// A car, as its driver knows it.
pub struct Driving {
    pub car: Traveller,
    pub at: Placement,
    /// Along its heading.
    pub speed: f32,
    pub overturned: bool,
}

impl Pilot {
    /// Forgets the path: the traveller has stopped on purpose.
    pub fn rest(&mut self) {
        self.route.forget();
        self.grid_route.forget();
        (self.progress.1, self.escape) = (0, 0);
    }

    /// The way to walk for the next `ticks`, as a share of its speed, and whether to jump.
    pub fn walk(&mut self, nav: &mut Nav, person: &Traveller, from: Vec3, goal: Vec3, ticks: u32) -> (Vec3, bool) {
        let (near, least_progress) = if nav.uses_a_mesh() {
            (THERE_M + CORNER_SPEED * DT * ticks as f32 / 2.0, (person.speed * 0.2).min(0.5))
        } else {
            (0.25 + 0.05 * ticks as f32, 0.5)
        };
        let leg = self.next_leg(nav, person, [from, goal], ticks, near);
        let way = leg.as_ref().map_or(Vec3::ZERO, |leg| flat(leg.to - from));
        let Some(leg) = leg.filter(|leg| way.length() >= THERE_M || leg.then.is_some() && nav.uses_a_mesh()) else {
            self.progress.1 = 0;
            return (Vec3::ZERO, false);
        };
        let pace = if nav.uses_a_mesh() { pace_on(&leg, way, person.speed, ticks) } else { 1.0 };
        let way = way.normalize_or(Vec3::X);
        if !self.is_escaping(from, ticks, least_progress, 30) {
            return (way * pace, false);
        }
        let side = if self.escapes % 4 < 2 { 1.0 } else { -1.0 };
        let aside = (way * 0.3 + way.cross(Vec3::Y) * side).normalize();
        let has_ground = || !nav.can_see(from + aside + Vec3::Y * MOVEMENT.step_height, from + aside - Vec3::Y * 1.5);
        if nav.uses_a_mesh() && !has_ground() { (way, false) } else { (aside, self.escapes.is_multiple_of(2)) }
    }

    /// Sets the pedals and the wheel, to pass `goal` at `end_speed` and go no faster than `limit`.
    pub fn drive(
        &mut self,
        nav: &mut Nav,
        driving: &Driving,
        goal: Vec3,
        [limit, end_speed]: [f32; 2],
        ticks: u32,
    ) -> Controls {
        let (from, speed) = (driving.at.position, driving.speed);
        let near = 2.5 + speed.abs() * 0.12;
        let leg = self.next_leg(nav, &driving.car, [from, goal], ticks, near);
        let Some(leg) = leg.filter(|leg| !leg.is_dead_end || flat(leg.to - from).length() > near) else {
            self.progress.1 = 0;
            return Controls { jump: driving.overturned, ..Controls::default().held() };
        };
        // The floor by a goal is as far as a walker goes. A driver may be there to ram it.
        let is_final =
            nav.uses_a_mesh() && leg.then.is_none() && !leg.is_dead_end && flat(leg.to - from).length() < near;
        let way = flat(if is_final { goal } else { leg.to } - from);
        let aim = self.route.line_ahead(from).filter(|_| !is_final).map_or(way, |ahead| flat(ahead - from));
        let error = wrap(yaw_of(aim) - driving.at.yaw);
        let mut controls = Controls { jump: driving.overturned, ..Controls::default() };
        if self.is_escaping(from, ticks, 0.8, 50 + 25 * (self.escapes % 3)) {
            controls.set_axes([if speed < 0.5 { error.signum() } else { 0.0 }, -0.7]);
            return controls;
        }
        let end_speed = if leg.is_dead_end { 0.0 } else { end_speed };
        let corner_speed =
            leg.then.map_or(end_speed, |then| speed_for_turn(wrap(yaw_of(flat(then - leg.to)) - yaw_of(way))));
        let braking_to = (corner_speed * corner_speed + 2.0 * PLANNED_BRAKING * (way.length() - 2.0).max(0.0)).sqrt();
        let wanted = limit.min(braking_to).min(speed_for_turn(error)).max(2.0);
        controls.brake = speed > wanted + 2.0;
        let gain = 2.5 / (1.0 + speed.abs() * DT * ticks as f32 * 0.3);
        controls.set_axes([
            -error * gain * if speed < -0.5 { -1.0 } else { 1.0 },
            (wanted * 1.15 / driving.car.speed).max(0.1),
        ]);
        controls
    }

    /// Drives straight at a point as fast as the turn allows, minding no path.
    pub fn charge(&mut self, driving: &Driving, goal: Vec3, ticks: u32) -> Controls {
        let error = wrap(yaw_of(flat(goal - driving.at.position)) - driving.at.yaw);
        let mut controls = Controls { jump: driving.overturned, ..Controls::default() };
        if self.is_escaping(driving.at.position, ticks, 0.8, 40 + 15 * (self.escapes % 3)) {
            controls.set_axes([error.signum(), -1.0]);
            return controls;
        }
        let wanted = speed_for_turn(error) + CHARGING_EXTRA_SPEED;
        controls.brake = driving.speed > wanted + 2.0;
        controls.set_axes([
            -error * 2.5 * if driving.speed < -0.5 { -1.0 } else { 1.0 },
            (wanted * 1.15 / driving.car.speed).max(0.3),
        ]);
        controls
    }

    fn next_leg(
        &mut self,
        nav: &mut Nav,
        traveller: &Traveller,
        [from, goal]: [Vec3; 2],
        ticks: u32,
        near: f32,
    ) -> Option<Leg> {
        let is_driving = traveller.fit.is_car();
        if !nav.uses_a_mesh() {
            let traveller = if is_driving { simulation_1::Traveller::Car } else { simulation_1::Traveller::Person };
            return Some(self.grid_route.next_leg(nav, traveller, from, goal, ticks, near));
        }
        if std::mem::replace(&mut self.was_driving, is_driving) != is_driving {
            self.route.forget();
        }
        self.route.next_leg(nav, traveller, from, goal, ticks, near)
    }

    fn is_escaping(&mut self, at: Vec3, ticks: u32, least_progress: f32, escape_ticks: u32) -> bool {
        if self.escape > 0 {
            self.escape = self.escape.saturating_sub(ticks);
            self.progress = (at, 0);
            self.grid_route.note_escape(self.escape == 0);
            if self.escape == 0 {
                self.route.doubt();
            }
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

/// The share of its speed at which a walker can still take the next corner, or stop.
fn pace_on(leg: &Leg, way: Vec3, speed: f32, ticks: u32) -> f32 {
    let turn = leg.then.map_or(-1.0, |then| flat(then - leg.to).normalize_or_zero().dot(way.normalize_or_zero()));
    let left = (way.length() - speed * DT * ticks as f32).max(0.0);
    let allowed = (CORNER_SPEED * CORNER_SPEED + 2.0 * WALKING_BRAKING * left).sqrt();
    if turn < SHARP_CORNER { (allowed / speed).min(1.0) } else { 1.0 }
}

/// How fast a car can take a turn of this angle between buildings.
pub fn speed_for_turn(angle: f32) -> f32 {
    4.0 + 4.5 / (angle.abs() + 0.08)
}
