//! Convex polygons as they are seen from above: a point's two numbers are x and z.
//!
//! They are in `f64`, since a cut at the map's far edge must still land within a hair of its neighbour's.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// Nearer to a line than this is on it.
const ON_LINE_M: f64 = 1e-7;

/// Its corners go round so that the inside is to the left of each edge, by `perp_dot`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outline(Vec<DVec2>);

/// The points with `normal · point <= offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfPlane {
    pub normal: DVec2,
    pub offset: f64,
}

/// A surface that isn't upright, as a height for each point.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Plane {
    pub gradient: DVec2,
    height_at_origin: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rectangle {
    pub low: DVec2,
    pub high: DVec2,
}

impl Outline {
    /// The corners may go round either way.
    pub fn new(corners: Vec<DVec2>) -> Self {
        let mut outline = Self(corners);
        if outline.area() < 0.0 {
            outline.0.reverse();
        }
        outline
    }

    pub fn octagon(center: DVec2, radius: f64) -> Self {
        let (far, near) = (radius * 0.923_879_532_5, radius * 0.382_683_432_4);
        let half = [(far, near), (near, far), (-near, far), (-far, near)].map(DVec2::from);
        Self(half.into_iter().chain(half.map(|corner| -corner)).map(|corner| center + corner).collect())
    }

    /// Of points in a line it is that line's two ends.
    pub fn hull(mut points: Vec<DVec2>) -> Self {
        // Adding 0 keeps the sign of a zero out of the order.
        points.sort_by(|a, b| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then((a.y + 0.0).total_cmp(&(b.y + 0.0))));
        points.dedup_by(|a, b| a.distance_squared(*b) < 1e-10);
        let side = |points: &mut dyn Iterator<Item = &DVec2>| {
            let mut side: Vec<DVec2> = Vec::new();
            for &point in points {
                while matches!(side[..], [.., a, b] if (b - a).perp_dot(point - a) <= ON_LINE_M) {
                    side.pop();
                }
                side.push(point);
            }
            side.pop();
            side
        };
        Self([side(&mut points.iter()), side(&mut points.iter().rev())].concat())
    }

    pub fn corners(&self) -> &[DVec2] {
        &self.0
    }

    pub fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> + Clone {
        (0..self.0.len()).map(|index| (self.0[index], *self.0.get(index + 1).unwrap_or(&self.0[0])))
    }

    pub fn half_planes(&self) -> impl Iterator<Item = HalfPlane> {
        self.edges().filter_map(|(from, to)| {
            let normal = -(to - from).perp().try_normalize()?;
            Some(HalfPlane { normal, offset: normal.dot(from) })
        })
    }

    pub fn area(&self) -> f64 {
        self.edges().map(|(from, to)| (from - self.0[0]).perp_dot(to - self.0[0])).sum::<f64>() / 2.0
    }

    /// Whether it is about this wide at least.
    pub fn is_wider_than(&self, width: f64) -> bool {
        self.0.len() >= 3 && self.area() > width * self.bounds().size().length() / 2.0
    }

    pub fn bounds(&self) -> Rectangle {
        Rectangle::around(self.0.iter().copied())
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.edges().all(|(from, to)| (to - from).perp_dot(point - from) >= -ON_LINE_M)
    }

    pub fn nearest_to(&self, point: DVec2) -> DVec2 {
        if self.contains(point) {
            return point;
        }
        let on_edges = self.edges().map(|(from, to)| nearest_on_segment(from, to, point));
        on_edges.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
    }

    /// How far along a line it is within all the sides that face the line's origin.
    pub fn entered_at(&self, origin: DVec2, way: DVec2) -> f64 {
        let facing = self.half_planes().filter(|side| side.normal.dot(way) < -1e-6);
        facing.map(|side| side.beyond(origin) / -side.normal.dot(way)).fold(f64::MIN, f64::max)
    }

    /// What lies in the half plane. It may have no corners left.
    pub fn clipped(&self, half: HalfPlane) -> Self {
        let mut corners = Vec::with_capacity(self.0.len() + 1);
        for (from, to) in self.edges() {
            let (out_from, out_to) = (half.beyond(from), half.beyond(to));
            if out_from <= ON_LINE_M {
                corners.push(from);
            }
            if out_from.min(out_to) < -ON_LINE_M && out_from.max(out_to) > ON_LINE_M {
                corners.push(from + (to - from) * (out_from / (out_from - out_to)));
            }
        }
        Self(corners)
    }

    pub fn clipped_by_all(&self, halves: impl IntoIterator<Item = HalfPlane>) -> Self {
        let mut rest = self.clone();
        for half in halves {
            if rest.0.iter().any(|&corner| half.beyond(corner) > ON_LINE_M) {
                rest = rest.clipped(half);
            }
        }
        rest
    }

    /// The convex pieces that are left round a convex hole. `None` if the hole overlaps it by less than `least_width`.
    pub fn without(&self, hole: &[HalfPlane], least_width: f64) -> Option<Vec<Self>> {
        if hole.iter().any(|half| self.0.iter().all(|&corner| half.beyond(corner) > -least_width)) {
            return None;
        }
        let overlap =
            Some(self.clipped_by_all(hole.iter().copied())).filter(|overlap| overlap.is_wider_than(ON_LINE_M))?;
        // A side of the hole that doesn't bound the overlap would only make more pieces.
        let bounds_it = |half: &&HalfPlane| overlap.0.iter().filter(|&&at| half.beyond(at) > -1e-6).count() >= 2;
        let (mut pieces, mut rest) = (Vec::new(), self.clone());
        for &half in hole.iter().filter(bounds_it) {
            pieces.push(rest.clipped(half.flipped()));
            rest = rest.clipped(half);
        }
        pieces.retain(|piece| piece.is_wider_than(least_width));
        Some(pieces)
    }
}

impl HalfPlane {
    pub fn beyond(&self, point: DVec2) -> f64 {
        self.normal.dot(point) - self.offset
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        let gradient = -normal.xz() / normal.y;
        Self { gradient, height_at_origin: point.y - gradient.dot(point.xz()) }
    }

    pub fn height(&self, point: DVec2) -> f64 {
        self.height_at_origin + self.gradient.dot(point)
    }

    pub fn point(&self, point: DVec2) -> DVec3 {
        DVec3::new(point.x, self.height(point), point.y)
    }

    /// Where this is at most `rise` above `other`. Its normal is not of length 1.
    pub fn at_most(&self, rise: f64, other: &Self) -> HalfPlane {
        HalfPlane {
            normal: self.gradient - other.gradient,
            offset: rise + other.height_at_origin - self.height_at_origin,
        }
    }
}

impl Rectangle {
    pub fn around(points: impl Iterator<Item = DVec2>) -> Self {
        let nothing = Self { low: DVec2::MAX, high: DVec2::MIN };
        points.fold(nothing, |all, point| Self { low: all.low.min(point), high: all.high.max(point) })
    }

    pub fn size(&self) -> DVec2 {
        self.high - self.low
    }

    pub fn grown(&self, margin: f64) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.low.cmplt(other.high).all() && other.low.cmplt(self.high).all()
    }
}

pub(crate) fn nearest_on_segment(from: DVec2, to: DVec2, point: DVec2) -> DVec2 {
    let way = to - from;
    from + way * ((point - from).dot(way) / way.length_squared().max(1e-20)).clamp(0.0, 1.0)
}
