//! Pulls a corridor of polygons into few straight lines.

use glam::Vec3;

use super::graph::{Graph, Spot, flat_of};
use super::links::{GAP_M, Link};
use crate::math::flat;
use crate::meter::cost;
use crate::route::SAME_FLOOR_M;

/// The work for one straight line, and for all the short cuts of one path.
const MOST_LINE_WORK: u64 = 100_000;
const MOST_CUTTING_WORK: u64 = 600_000;
/// How many corners a short cut may leave out.
const MOST_SKIPPED: usize = 6;
/// A line that passes this near to an opening's end passes through it.
const GRAZE_M: f64 = 0.01;
const RISE_M: f32 = 0.1;
/// About 45°.
const SHARP_TURN: f32 = 0.7;
/// The longest that there is room for is taken.
const RUN_UPS_M: [f32; 3] = [16.0, 11.0, 6.0];

/// What a path must pass between.
#[derive(Clone, Copy)]
struct Gate {
    polygon: u32,
    right: Vec3,
    left: Vec3,
}

impl Graph<'_> {
    /// The corners after `start`, the last of which is `end`.
    pub fn corners(&mut self, start: Spot, corridor: &[(u32, Link)], end: Spot) -> Vec<Vec3> {
        self.meter().charge_each(corridor.len(), cost::PIECE);
        let (mut spots, mut gates) = (vec![start], Vec::new());
        let margin = self.fit().margin() as f32;
        for &(polygon, Link { to, ends: [right, left], is_drop }) in corridor {
            if is_drop {
                pull_tight(&mut spots, &std::mem::take(&mut gates), Spot { polygon, at: right });
                spots.push(Spot { polygon: to, at: left });
            } else {
                let mut add = |polygon, [right, left]: [Vec3; 2]| {
                    let inset = margin.min(right.distance(left) / 2.0);
                    gates.push(Gate {
                        polygon,
                        right: right.move_towards(left, inset),
                        left: left.move_towards(right, inset),
                    });
                };
                add(polygon, [right, left]);
                // A gap is crossed where it is, and not at a slant that comes out somewhere else.
                let beyond = [right, left].map(|end| self.polygon(to).nearest_to(end));
                if flat_of(beyond[0]).distance(flat_of(right)).max(flat_of(beyond[1]).distance(flat_of(left))) > GRAZE_M
                {
                    add(to, beyond);
                }
            }
        }
        pull_tight(&mut spots, &gates, end);

        // Most corners are where two polygons happen to meet, and nothing is in the way.
        let (most, mut kept, mut at) = (self.meter().spent() + MOST_CUTTING_WORK, vec![start], 0);
        while at + 1 < spots.len() {
            let mut further = (at + 2..spots.len().min(at + 2 + MOST_SKIPPED)).rev();
            let cut = further.find(|&next| self.meter().spent() < most && self.is_straight(spots[at], spots[next].at));
            at = cut.unwrap_or(at + 1);
            kept.push(spots[at]);
        }
        for index in 1..kept.len().saturating_sub(1) {
            let turn = [kept[index - 1], kept[index], kept[index + 1]];
            let better = if self.fit().is_car() { self.run_up(turn) } else { self.beyond_a_kerb(turn) };
            kept[index] = better.unwrap_or(kept[index]);
        }
        kept[1..].iter().map(|spot| spot.at).collect()
    }

    /// A walker who turned right on the edge of a ramp might go on beside it.
    fn beyond_a_kerb(&mut self, [before, corner, after]: [Spot; 3]) -> Option<Spot> {
        let way = flat(corner.at - before.at).try_normalize().filter(|_| after.at.y > corner.at.y + RISE_M)?;
        let beyond = self.spot_at(corner.at + way * self.fit().margin() as f32, self.fit().climb() as f32)?;
        (beyond.at.y > corner.at.y + RISE_M).then_some(beyond)
    }

    /// A car that turns onto a ramp needs room to line up.
    fn run_up(&mut self, [before, corner, after]: [Spot; 3]) -> Option<Spot> {
        let climbs = after.at.y > corner.at.y + SAME_FLOOR_M;
        let way = flat(after.at - corner.at).try_normalize().filter(|_| climbs)?;
        if way.dot(flat(corner.at - before.at).normalize_or_zero()) > SHARP_TURN {
            return None;
        }
        RUN_UPS_M.into_iter().find_map(|length| {
            let start = self.spot_at(corner.at - way * length, SAME_FLOOR_M)?;
            (self.is_straight(before, start.at) && self.is_straight(start, corner.at)).then_some(start)
        })
    }

    /// Whether the straight line can be followed, with room to both sides.
    pub fn is_straight(&mut self, from: Spot, to: Vec3) -> bool {
        let (origin, margin) = (flat_of(from.at), self.fit().margin());
        let (way, length) = (flat_of(to) - origin).normalize_and_length();
        let (mut polygon, most) = (from.polygon, self.meter().spent() + MOST_LINE_WORK);
        while !self.holds(polygon, to) {
            let crossings = self.links(polygon).into_iter().filter(|link| !link.is_drop).filter_map(|link| {
                let [right, left] = link.ends.map(|end| way.perp_dot(flat_of(end) - origin));
                let share = -right / (left - right);
                let at = link.ends[0].lerp(link.ends[1], share as f32);
                (right < GRAZE_M && left > -GRAZE_M && left - right > 1e-4).then_some((link.to, at, [right, left]))
            });
            let along = |at: Vec3| way.dot(flat_of(at) - origin);
            let Some((next, at, sides)) = crossings.max_by(|a, b| along(a.1).total_cmp(&along(b.1))) else {
                return false;
            };
            let enters_at = self.polygon(next).outline.entered_at(origin, way);
            if along(at) > length + GRAZE_M || enters_at > along(at) + GAP_M || self.meter().spent() > most {
                return false;
            }
            // An opening may end at a wall or a ledge, or only at the next opening.
            let is_at_an_end = along(at) < margin || along(at) > length - margin;
            for (_, side) in
                sides.into_iter().zip([-1.0, 1.0]).filter(|(room, _)| !is_at_an_end && room.abs() < margin * 0.7)
            {
                let beside = (way.perp() * side * margin * 0.7).as_vec2();
                if self.spot_at(at + Vec3::new(beside.x, 0.0, beside.y), (self.fit().climb() + margin) as f32).is_none()
                {
                    return false;
                }
            }
            polygon = next;
        }
        true
    }
}

/// The funnel: adds the corners of the shortest line from the last spot through the gates to `end`, and then `end`.
fn pull_tight(spots: &mut Vec<Spot>, gates: &[Gate], end: Spot) {
    let last = Gate { polygon: end.polygon, right: end.at, left: end.at };
    let gate = |index: usize| gates.get(index).copied().unwrap_or(last);
    let mut first = 0;
    while first < gates.len() {
        let apex = flat_of(spots[spots.len() - 1].at);
        let turn = |from: Vec3, to: Vec3| (flat_of(from) - apex).perp_dot(flat_of(to) - apex);
        let (mut right, mut left) = (first, first);
        let corner = (first + 1..=gates.len()).find_map(|next| {
            let narrows_right = turn(gate(right).right, gate(next).right) >= 0.0;
            let narrows_left = turn(gate(left).left, gate(next).left) <= 0.0;
            if narrows_right && turn(gate(left).left, gate(next).right) > 0.0 {
                return Some((left, gate(left).left));
            } else if narrows_left && turn(gate(right).right, gate(next).left) < 0.0 {
                return Some((right, gate(right).right));
            }
            right = if narrows_right { next } else { right };
            left = if narrows_left { next } else { left };
            None
        });
        let Some((index, at)) = corner else { break };
        spots.push(Spot { polygon: gate(index).polygon, at });
        first = index + 1;
    }
    spots.push(end);
}
