//! A traveller's path on the grid.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Traveller;
use crate::Nav;
use crate::math::flat;
use crate::route::Leg;

/// A path is looked for again this often, in case the traveller has been pushed off it.
const REPLAN_TICKS: u32 = 180;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct GridRoute {
    /// The corners ahead, the next one last.
    path: Vec<Vec3>,
    planned: Option<(Traveller, Vec3, u32)>,
    age: u32,
}

impl GridRoute {
    pub fn forget(&mut self) {
        self.planned = None;
    }

    pub fn note_escape(&mut self, is_over: bool) {
        self.age = if is_over { REPLAN_TICKS } else { 0 };
    }

    pub fn next_leg(
        &mut self,
        nav: &mut Nav,
        traveller: Traveller,
        from: Vec3,
        goal: Vec3,
        ticks: u32,
        near: f32,
    ) -> Leg {
        let to = self.next_corner(nav, traveller, from, goal, ticks, near);
        Leg { to, then: self.path.len().checked_sub(2).map(|index| self.path[index]), is_dead_end: false }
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
        self.age += ticks;
        let is_current = self.planned.is_some_and(|(planned_for, planned_goal, version)| {
            let goal_stayed = planned_goal.distance(goal) < (from.distance(goal) * 0.2).max(1.0);
            let map_stayed = version == nav.version() || self.age < 20;
            planned_for == traveller && goal_stayed && map_stayed && self.age < REPLAN_TICKS
        });
        if !is_current && let Some(path) = nav.grid.find_path(&nav.layout, traveller, from, goal) {
            self.path = path.into_iter().rev().collect();
            (self.planned, self.age) = (Some((traveller, goal, nav.version())), 0);
        }
        let Some((_, planned_goal, _)) = self.planned else { return from };
        while self.path.len() > 1 && self.path.last().is_some_and(|&corner| flat(corner - from).length() < near) {
            self.path.pop();
        }
        self.path.last().copied().filter(|&corner| corner != planned_goal).unwrap_or(goal)
    }
}
