//! Where a traveller can pass from one polygon to another.
//!
//! Polygons share no corners, so a link is found by laying two edges side by side. No wall fits in the gap that a
//! link may bridge, since a wall leaves a hole as wide as the traveller.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Fit;
use super::carve::FLUSH_M;
use crate::meter::{Meter, cost};
use crate::outline::{Outline, Rectangle};
use crate::piece::Face;

/// The widest crack that a path crosses.
pub(super) const GAP_M: f64 = 0.25;
/// Edges that overlap by less still lie side by side.
const OVERLAP_M: f64 = 0.02;
/// A gap or a rise of less is not noticed.
const LOOSE_M: f64 = 0.04;
const SHORTEST_M: f64 = 0.005;
/// Edges that differ by more than about 45° don't face each other.
const FACING: f64 = 0.7;
/// The highest ledge that a person jumps down from.
pub(super) const DROP_M: f64 = 8.0;
/// How far beyond its own radius it lands from the ledge, by choice and at need.
const LEAPS_M: [f64; 2] = [0.4, 0.08];
/// Where in a stretch of a ledge it tries to jump from.
const DROP_SHARES: [f64; 7] = [0.5, 0.3, 0.7, 0.15, 0.85, 0.03, 0.97];
/// A ledge gets a place to jump from in each stretch of this length.
const DROP_SPACING_M: f64 = 4.0;
const SHORTEST_LEDGE_M: f64 = 0.2;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Link {
    pub to: u32,
    /// The ends of the opening, to the right and left of one who passes. Of a drop: the ledge and the landing.
    pub ends: [Vec3; 2],
    pub is_drop: bool,
}

pub(super) struct Linker<'a> {
    pub fit: Fit,
    /// Whether no solid is between two points.
    pub is_clear: &'a dyn Fn(Vec3, Vec3) -> bool,
    pub meter: &'a Meter,
}

/// One side of a polygon. A place on it is its distance from `from`.
struct Edge<'a> {
    polygon: &'a Face,
    from: DVec2,
    along: DVec2,
    length: f64,
}

#[derive(Clone, Copy)]
struct Span {
    start: f64,
    end: f64,
}

impl Fit {
    /// How far to the side of a polygon its links can lead.
    pub(super) fn link_reach(&self) -> f64 {
        if self.is_car { GAP_M } else { self.radius + LEAPS_M[0] }
    }

    /// And how far below it.
    pub(super) fn link_depth(&self) -> f64 {
        if self.is_car { self.climb() + FLUSH_M } else { DROP_M }
    }
}

impl Linker<'_> {
    /// `others` holds every polygon within the reach and depth of links.
    pub fn links_of(&self, polygon: &Face, others: &[(u32, &Face)]) -> Vec<Link> {
        let bounds: Vec<Rectangle> = others.iter().map(|(_, other)| other.outline.bounds()).collect();
        self.meter.charge_each(others.len() * (polygon.outline.corners().len() + 2), cost::GLANCE);
        let most = polygon.aabb(0.0, 0.0, 0.0).maxs.y - self.fit.climb() as f32;
        let below: Vec<_> = others
            .iter()
            .copied()
            .filter(|(_, other)| !self.fit.is_car && other.aabb(0.0, 0.0, 0.0).mins.y < most)
            .collect();
        let mut links = Vec::new();
        for (from, to) in polygon.outline.edges().filter(|(from, to)| from.distance(*to) > SHORTEST_M) {
            let edge = Edge { polygon, from, along: (to - from).normalize(), length: from.distance(to) };
            let strip = Rectangle::around([from, to].into_iter()).grown(GAP_M);
            let mut openings = Vec::new();
            for ((id, other), _) in others.iter().zip(&bounds).filter(|(_, bounds)| bounds.overlaps(&strip)) {
                self.meter.charge(cost::PIECE);
                let sides = other.outline.edges().filter_map(|side| edge.beside(other, side, self.fit.climb()));
                openings.extend(sides.map(|(gap, span)| (gap, span, (*id, *other))));
            }
            // The nearest neighbours first: what lies behind one of them needs no link.
            openings.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut closed = vec![Span { start: 0.0, end: edge.length }];
            for (gap, span, (to, other)) in openings {
                self.meter.charge_each(closed.len(), cost::GLANCE);
                if closed.iter().any(|rest| rest.within(span).length() > SHORTEST_M) {
                    closed = closed.into_iter().flat_map(|rest| rest.outside(span)).collect();
                    let ends = [span.start, span.end].map(|at| edge.point(at, 0.0).as_vec3());
                    let is_open = self.has_ground_beside(&edge, span) && self.can_step_across(&edge, span, gap, other);
                    links.extend(is_open.then_some(Link { to, ends, is_drop: false }));
                }
            }
            for ledge in closed.into_iter().filter(|span| !below.is_empty() && span.length() > SHORTEST_LEDGE_M) {
                let count = (ledge.length() / DROP_SPACING_M).ceil().min(8.0);
                let place = |n: u32, share: f64| ledge.start + ledge.length() * (f64::from(n) + share) / count;
                let drop = |n: u32| {
                    let tries = LEAPS_M.into_iter().flat_map(|leap| DROP_SHARES.map(|share| (place(n, share), leap)));
                    tries.into_iter().find_map(|(at, leap)| self.drop_from(&edge, at, leap, &below))
                };
                links.extend((0..count as u32).filter_map(drop));
            }
        }
        links
    }

    /// Ledges make no holes, so a footbridge would pass for a road.
    fn has_ground_beside(&self, edge: &Edge<'_>, span: Span) -> bool {
        let Some(stance) = self.fit.stance().filter(|stance| span.length() < stance * 2.0) else { return true };
        let (middle, reach) = ((span.start + span.end) / 2.0, DVec3::Y * (self.fit.climb() + stance / 2.0));
        let has_ground = |at: DVec3| !(self.is_clear)((at + reach).as_vec3(), (at - reach).as_vec3());
        // An opening at the side of a wide road has ground on one side only, but twice as far.
        let sides = [[-1.0, 1.0], [0.0, 2.0], [-2.0, 0.0]];
        sides.iter().any(|pair| pair.iter().all(|side| has_ground(edge.point(middle + side * stance, -OVERLAP_M))))
    }

    /// A gap may be a crack, a bevel, or a hole. A person steps up only at its far side, so it must get there first.
    fn can_step_across(&self, edge: &Edge<'_>, span: Span, gap: f64, other: &Face) -> bool {
        let (fit, far_side) = (&self.fit, edge.point((span.start + span.end) / 2.0, gap));
        if fit.is_car || gap < LOOSE_M || other.plane.height(far_side.xz()) < far_side.y + LOOSE_M {
            return true;
        }
        fit.bends().into_iter().all(|above| {
            let (middle, reach) = (far_side + DVec3::Y * (fit.climb() + above), fit.clearance(above, false) - LOOSE_M);
            let round = Outline::octagon(middle.xz(), reach);
            round
                .corners()
                .iter()
                .all(|at| (self.is_clear)(middle.as_vec3(), DVec3::new(at.x, middle.y, at.y).as_vec3()))
        })
    }

    fn drop_from(&self, edge: &Edge<'_>, at: f64, leap: f64, others: &[(u32, &Face)]) -> Option<Link> {
        let (fit, ledge) = (&self.fit, edge.point(at, 0.0));
        let out = edge.flat_point(at, fit.radius + leap);
        self.meter.charge_each(others.len(), cost::GLANCE * 2);
        let is_below = |other: &Face| (fit.climb()..=DROP_M).contains(&(ledge.y - other.plane.height(out)));
        let below = others.iter().filter(|(_, other)| is_below(other) && other.outline.contains(out));
        let (to, floor) = below.max_by(|a, b| a.1.plane.height(out).total_cmp(&b.1.plane.height(out)))?;
        let landing = floor.plane.point(out);
        let is_clear = |from: DVec3, to: DVec3| (self.is_clear)(from.as_vec3(), to.as_vec3());
        let has_way_out = [fit.climb() + 0.05, fit.height / 2.0, fit.height - 0.05].into_iter().all(|height| {
            [-0.9, 0.0, 0.9].into_iter().all(|side| {
                let at = at + side * fit.radius;
                let [from, to] = [0.0, leap + fit.radius * 2.0].map(|out| edge.point(at, out).with_y(ledge.y + height));
                is_clear(from, to)
            })
        });
        let falls_free = || is_clear(landing.with_y(ledge.y + fit.climb()), landing + DVec3::Y * 0.05);
        (has_way_out && falls_free()).then(|| Link {
            to: *to,
            ends: [ledge.as_vec3(), landing.as_vec3()],
            is_drop: true,
        })
    }
}

impl Edge<'_> {
    fn flat_point(&self, at: f64, out: f64) -> DVec2 {
        self.from + self.along * at - self.along.perp() * out
    }

    fn point(&self, at: f64, out: f64) -> DVec3 {
        self.polygon.plane.point(self.flat_point(at, out))
    }

    /// The stretch along which a side of `other` is near enough and level enough, and about how far off it is.
    fn beside(&self, other: &Face, (last, first): (DVec2, DVec2), climb: f64) -> Option<(f64, Span)> {
        let [start, end] = [first, last].map(|corner| (corner - self.from).dot(self.along));
        if end - start <= FACING * first.distance(last) || end <= 0.0 || start >= self.length {
            return None;
        }
        let gaps = [first, last].map(|corner| (corner - self.from).perp_dot(self.along));
        let rises =
            [(first, start), (last, end)].map(|(corner, at)| other.plane.height(corner) - self.point(at, 0.0).y);
        let whole = Span { start, end };
        let span = Span { start: 0.0, end: self.length }
            .within(whole.where_between(gaps, -OVERLAP_M, GAP_M))
            .within(whole.where_between(rises, -climb - FLUSH_M, climb + FLUSH_M));
        let share = ((span.start + span.end) / 2.0 - start) / (end - start);
        (span.length() > SHORTEST_M).then(|| ((gaps[0] + (gaps[1] - gaps[0]) * share).abs(), span))
    }
}

impl Span {
    fn length(self) -> f64 {
        self.end - self.start
    }

    fn within(self, other: Self) -> Self {
        Self { start: self.start.max(other.start), end: self.end.min(other.end) }
    }

    fn outside(self, other: Self) -> impl Iterator<Item = Self> {
        let sides =
            [Self { end: self.end.min(other.start), ..self }, Self { start: self.start.max(other.end), ..self }];
        sides.into_iter().filter(|side| side.length() > SHORTEST_M)
    }

    /// Where a value that changes evenly from one end to the other is within bounds.
    fn where_between(self, [first, last]: [f64; 2], least: f64, most: f64) -> Self {
        if (last - first).abs() < 1e-9 {
            return if (least..=most).contains(&first) { self } else { Self { end: self.start, ..self } };
        }
        let [a, b] = [least, most].map(|bound| self.start + self.length() * (bound - first) / (last - first));
        self.within(Self { start: a.min(b), end: a.max(b) })
    }
}
