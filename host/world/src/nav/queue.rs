//! Shares a room's work for paths out among those who want one.
//!
//! New searches and long ones take turns, and each turn is short. Most searches end in their first, so no number of
//! long ones holds those up by more than a few ticks. Among the long ones, those that look hopeless wait for the rest.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec3;
use runhost_model::EntityId;
use runhost_model::bounds::{PATH_LENGTH_WORK, SEARCH_WORK_PER_TICK};
use serde::{Deserialize, Serialize};

use super::graph::{Cuts, Graph, Obstacles};
use super::search::Search;
use super::{Path, Reach};
use crate::layout::Layout;

const TURN_WORK: u64 = 50_000;
const HOPELESS_TURN_WORK: u64 = TURN_WORK / 8;
/// The ticks of work that can be saved up.
const SAVED_TICKS: u64 = 10;
/// So many long searches go on side by side, which bounds their memory.
const MOST_LONG_SEARCHES: usize = 4;
/// A path that nobody has asked for again in this time is forgotten.
const KEPT_TICKS: u32 = 60;
/// Past this many pieces of polygons, all is cut afresh.
const MOST_PIECES: usize = 100_000;
/// A search is given up for one whose goal is this much further off than half the way.
const OTHER_GOAL_M: f32 = 5.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Queue {
    obstacles: Obstacles,
    /// One for each of the terrain's meshes.
    cuts: Vec<Cuts>,
    new: VecDeque<Request>,
    long: VecDeque<Request>,
    waiting: BTreeSet<EntityId>,
    /// Each with its age in ticks.
    found: BTreeMap<EntityId, (Path, u32)>,
    credit: i64,
}

#[derive(Serialize, Deserialize)]
struct Request {
    traveller: EntityId,
    mesh: usize,
    search: Search,
    is_hopeless: bool,
}

impl Queue {
    pub fn new(layout: &Layout) -> Self {
        Self {
            obstacles: Obstacles::default(),
            cuts: layout.terrain.meshes.iter().map(|_| Cuts::default()).collect(),
            new: VecDeque::new(),
            long: VecDeque::new(),
            waiting: BTreeSet::new(),
            found: BTreeMap::new(),
            credit: (SEARCH_WORK_PER_TICK * SAVED_TICKS) as i64,
        }
    }

    pub fn set_obstacles(&mut self, obstacles: Obstacles) {
        self.obstacles = obstacles;
        self.cuts.iter_mut().for_each(Cuts::forget);
        if self.long.is_empty() || self.cuts.iter().any(|cuts| cuts.pieces.len() > MOST_PIECES) {
            self.cuts.iter_mut().for_each(|cuts| cuts.pieces.clear());
            self.long.iter_mut().for_each(|Request { search, .. }| *search = Search::new(search.from, search.to));
        }
    }

    pub fn earn(&mut self, layout: &Layout, ticks: u32) {
        let earned = (SEARCH_WORK_PER_TICK * u64::from(ticks)) as i64;
        self.credit = (self.credit + earned).min((SEARCH_WORK_PER_TICK * SAVED_TICKS) as i64);
        self.found.retain(|_, (_, age)| std::mem::replace(age, *age + ticks) < KEPT_TICKS);
        while self.credit > 0 && !self.waiting.is_empty() {
            self.new.pop_front().into_iter().for_each(|request| self.give_turn(layout, request, true));
            // Long searches leave what was saved to the new ones.
            if self.credit > (SEARCH_WORK_PER_TICK * SAVED_TICKS) as i64 - earned || !self.new.is_empty() {
                let turn = self.long.pop_front();
                turn.into_iter().for_each(|request| self.give_turn(layout, request, false));
            } else {
                break;
            }
        }
    }

    /// `None` says to ask again later. The path may be to the goal of an earlier asking.
    pub fn find(&mut self, layout: &Layout, traveller: EntityId, mesh: usize, from: Vec3, to: Vec3) -> Option<Path> {
        let is_outdated = |request: &Request| {
            let is_elsewhere = || request.search.to.distance(to) > from.distance(to) / 2.0 + OTHER_GOAL_M;
            request.traveller == traveller && (request.mesh != mesh || is_elsewhere())
        };
        if self.waiting.contains(&traveller)
            && let Some(index) = self.long.iter().position(is_outdated)
        {
            self.long.remove(index);
            self.waiting.remove(&traveller);
        }
        if !self.found.contains_key(&traveller) && self.waiting.insert(traveller) {
            let request = Request { traveller, mesh, search: Search::new(from, to), is_hopeless: false };
            if self.credit > 0 && self.new.is_empty() {
                self.give_turn(layout, request, true);
            } else {
                self.new.push_back(request);
            }
        }
        self.found.remove(&traveller).map(|(path, _)| path)
    }

    /// A start that is off the mesh has no way, and a search that is too long gets only `Partway`.
    pub fn find_now(&mut self, layout: &Layout, mesh: usize, from: Vec3, to: Vec3) -> Path {
        let (mesh, cuts) = (&layout.terrain.meshes[mesh], &mut self.cuts[mesh]);
        let mut graph = Graph { mesh, layout, obstacles: &self.obstacles, cuts };
        let nowhere = |reach| Path { goal: to, corners: Vec::new(), reach };
        if graph.spot_near(from).is_none() || graph.spot_near(to).is_none() {
            return nowhere(Reach::Nearest);
        }
        Search::new(from, to).advance(&mut graph, PATH_LENGTH_WORK).unwrap_or(nowhere(Reach::Partway))
    }

    /// One that isn't finished goes among the long ones: a new one to the end of its sort, another to the end of
    /// those that take turns.
    fn give_turn(&mut self, layout: &Layout, mut request: Request, is_new: bool) {
        let (mesh, cuts) = (&layout.terrain.meshes[request.mesh], &mut self.cuts[request.mesh]);
        let (before, mut graph) = (layout.meter.spent(), Graph { mesh, layout, obstacles: &self.obstacles, cuts });
        let path = request.search.advance(&mut graph, if request.is_hopeless { HOPELESS_TURN_WORK } else { TURN_WORK });
        request.is_hopeless |= is_new && path.is_none() && request.search.looks_hopeless(&mut graph);
        let place = match (is_new, request.is_hopeless) {
            (false, _) => MOST_LONG_SEARCHES - 1,
            (true, false) => self.long.iter().rposition(|other| !other.is_hopeless).map_or(0, |last| last + 1),
            (true, true) => usize::MAX,
        };
        self.credit -= (layout.meter.spent() - before) as i64;
        match path {
            Some(path) => {
                self.waiting.remove(&request.traveller);
                self.found.insert(request.traveller, (path, 0));
            }
            None => self.long.insert(place.min(self.long.len()), request),
        }
    }
}
