//! A* over the polygons. It can stop after any step, and go on in a later tick.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use glam::Vec3;
use runhost_model::bounds::SEARCH_POLYGONS;
use serde::{Deserialize, Serialize};

use super::graph::{Graph, Spot, flat_of};
use super::links::Link;
use super::{Path, Reach};
use crate::meter::cost;

/// Overestimating gives slightly longer paths for far fewer polygons.
const HASTE: f32 = 1.15;
/// What jumping down counts as, in metres: stairs that are near are taken instead.
const DROP_COST_M: f32 = 8.0;
const DROP_COST_PER_M: f32 = 3.0;
/// And what a high kerb does, so that stairs are taken from the front.
const KERB_COST_M: f32 = 1.5;
const HIGH_KERB_M: f32 = 0.25;
/// The polygons of the largest place that is noticed to be cut off.
const POCKET_POLYGONS: usize = 256;

#[derive(Serialize, Deserialize)]
pub(super) struct Search {
    pub from: Vec3,
    pub to: Vec3,
    goal: Option<Spot>,
    /// By estimated length, in millimetres.
    open: BinaryHeap<Reverse<(u64, u32)>>,
    visits: BTreeMap<u32, Visit>,
    /// The nearest that it has come to the goal.
    nearest: Option<(f32, Spot)>,
}

#[derive(Serialize, Deserialize)]
struct Visit {
    /// From which polygon, and through which of its links.
    came: Option<(u32, Link)>,
    at: Vec3,
    length: f32,
    is_closed: bool,
}

impl Search {
    pub fn new(from: Vec3, to: Vec3) -> Self {
        Self { from, to, goal: None, open: BinaryHeap::new(), visits: BTreeMap::new(), nearest: None }
    }

    /// Does about this much work. `None` if it needs more.
    pub fn advance(&mut self, graph: &mut Graph<'_>, work: u64) -> Option<Path> {
        let most = graph.meter().spent() + work;
        if self.visits.is_empty() {
            let Some(start) = graph.spot_near(self.from) else { return Some(Path::straight(self.to)) };
            self.goal = graph.spot_near(self.to);
            if let Some(goal) = self.goal.filter(|goal| graph.is_straight(start, goal.at)) {
                return Some(Path { goal: self.to, corners: vec![goal.at], reach: Reach::Goal });
            }
            self.reach(start.polygon, Visit { came: None, at: start.at, length: 0.0, is_closed: false });
        }
        while graph.meter().spent() < most {
            let Some(Reverse((_, id))) = self.open.pop() else { return Some(self.path(graph, Reach::Nearest)) };
            let Some(visit) = self.visits.get_mut(&id).filter(|visit| !visit.is_closed) else { continue };
            visit.is_closed = true;
            let (from, length) = (visit.at, visit.length);
            let spot = Spot { polygon: id, at: graph.polygon(id).nearest_to(self.aim()) };
            if self.nearest.is_none_or(|(least, _)| spot.at.distance(self.aim()) < least - 0.01) {
                self.nearest = Some((spot.at.distance(self.aim()), spot));
            }
            if self.goal.is_some_and(|goal| graph.holds(id, goal.at)) {
                self.nearest = Some((0.0, spot));
                return Some(self.path(graph, Reach::Goal));
            } else if self.visits.len() >= SEARCH_POLYGONS {
                return Some(self.path(graph, Reach::Partway));
            }
            for link in graph.links(id) {
                graph.meter().charge(cost::PIECE * 2);
                let (at, mut step) = link.crossing(from, self.aim());
                if (graph.polygon(link.to).plane.height(flat_of(at)) as f32 - at.y).abs() > HIGH_KERB_M {
                    step += KERB_COST_M;
                }
                self.reach(link.to, Visit { came: Some((id, link)), at, length: length + step, is_closed: false });
            }
        }
        None
    }

    /// Whether the goal is in a small place that the search hasn't met and nobody can walk out of, such as a roof.
    /// Then only a drop could lead there.
    pub fn looks_hopeless(&self, graph: &mut Graph<'_>) -> bool {
        let Some(goal) = self.goal else { return true };
        let (mut seen, mut open) = (BTreeSet::from([goal.polygon]), vec![goal.polygon]);
        while let Some(id) = open.pop() {
            if seen.len() > POCKET_POLYGONS || self.visits.contains_key(&id) {
                return false;
            }
            let links = graph.links(id);
            graph.meter().charge_each(links.len(), cost::PIECE);
            open.extend(links.iter().filter(|link| !link.is_drop && seen.insert(link.to)).map(|link| link.to));
        }
        true
    }

    fn aim(&self) -> Vec3 {
        self.goal.map_or(self.to, |goal| goal.at)
    }

    fn reach(&mut self, id: u32, visit: Visit) {
        let estimate = |visit: &Visit| visit.length + visit.at.distance(self.aim()) * HASTE;
        if self.visits.get(&id).is_none_or(|known| !known.is_closed && estimate(&visit) < estimate(known)) {
            self.open.push(Reverse(((estimate(&visit) * 1000.0) as u64, id)));
            self.visits.insert(id, visit);
        }
    }

    fn path(&self, graph: &mut Graph<'_>, reach: Reach) -> Path {
        let Some((_, end)) = self.nearest else { return Path::straight(self.to) };
        let (mut id, mut corridor) = (end.polygon, Vec::new());
        while let Some((before, link)) = self.visits[&id].came {
            corridor.push((before, link));
            id = before;
        }
        corridor.reverse();
        let start = Spot { polygon: id, at: self.visits[&id].at };
        Path { goal: self.to, corners: graph.corners(start, &corridor, end), reach }
    }
}

impl Link {
    /// Where one who heads from `from` for `aim` comes into the next polygon, and how far that is.
    fn crossing(&self, from: Vec3, aim: Vec3) -> (Vec3, f32) {
        let [first, last] = self.ends;
        if self.is_drop {
            return (last, from.distance(first) + DROP_COST_M + (first.y - last.y) * DROP_COST_PER_M);
        }
        // The shortest way by the opening's line meets it in proportion to the two distances from it.
        let (way, length) =
            ((flat_of(last) - flat_of(first)).normalize_or_zero(), flat_of(last).distance(flat_of(first)));
        let [(near_along, near), (far_along, far)] =
            [from, aim].map(|point| flat_of(point) - flat_of(first)).map(|off| (off.dot(way), off.perp_dot(way).abs()));
        let along = near_along + (far_along - near_along) * near / (near + far).max(1e-6);
        let at = first.lerp(last, (along / length.max(1e-6)).clamp(0.0, 1.0) as f32);
        (at, from.distance(at))
    }
}
