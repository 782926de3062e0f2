//! Where on a face a traveller's middle can be.
//!
//! Each box or triangle above the face makes a convex hole in it: its shadow, grown by the traveller's radius. A floor
//! that lies just above makes a hole of its own outline, so that the two meet edge to edge. What is left is cut into
//! convex polygons. This is exact, so a door is as wide as it is wherever it lies, and open ground costs nothing.

use glam::{DVec2, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;

use super::Fit;
use crate::meter::{Meter, cost};
use crate::outline::{HalfPlane, Outline, Rectangle};
use crate::piece::{Face, Piece};
use crate::solid::Solids;

/// Heights that differ by less are the same. It is no round number, so that no map sits right on it.
pub(super) const FLUSH_M: f64 = 0.001_37;
/// A narrower polygon is dropped, and a link bridges its place.
const SLIVER_M: f64 = 0.001;
/// A polygon with more holes is halved first, or their cuts would run right across it.
const MOST_HOLES: usize = 8;
/// A face that so many floors all but cover is given up, or a heap of boxes would cost the square of their number.
const MOST_LAYERS: usize = 16;
const SMALLEST_HALF_M: f64 = 1.0;
/// A corner of a shadow that turns more than about 50° is bevelled.
const SHARP_CORNER: f64 = 0.64;
/// Slopes that differ by less are parallel.
const SAME_SLOPE: f64 = 0.02;

#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    pub solids: &'a Solids,
    /// Its solids can be stood on.
    pub has_floors: bool,
}

/// A piece's group, solid and number. Of two floors that are flush, the lower rank has what they share.
pub(super) type Rank = (usize, u32, u32);

pub(super) struct OverBudget;

pub(super) struct Carver<'a> {
    pub fit: Fit,
    pub groups: &'a [Group<'a>],
    /// No polygon is much longer than this, so that paths stay near straight and a prop recuts little.
    pub tile: f64,
    pub meter: &'a Meter,
    /// What the meter may come to.
    pub most_work: u64,
}

struct Hole {
    sides: Vec<HalfPlane>,
    bounds: Rectangle,
}

impl Hole {
    fn covers(&self, outline: &Outline) -> bool {
        self.sides.iter().all(|side| outline.corners().iter().all(|&corner| side.beyond(corner) < SLIVER_M))
    }
}

impl Face {
    pub(super) fn aabb(&self, sideways: f64, below: f64, above: f64) -> Aabb {
        let Rectangle { low, high } = self.outline.bounds().grown(sideways);
        let heights = self.outline.corners().iter().map(|&corner| self.plane.height(corner));
        let (bottom, top) = heights.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let corner = |at: DVec2, height: f64| glam::DVec3::new(at.x, height, at.y).as_vec3();
        Aabb::new(corner(low, bottom - below), corner(high, top + above))
    }
}

impl Carver<'_> {
    /// A face without a rank comes before all that the groups hold.
    pub fn carve(&self, face: &Face, rank: Option<Rank>) -> Result<Vec<Face>, OverBudget> {
        let Some(mut holes) = self.holes_in(face, rank)? else { return Ok(Vec::new()) };
        // The large first, since they often swallow the small.
        holes.sort_by(|a, b| b.bounds.size().element_product().total_cmp(&a.bounds.size().element_product()));
        let (mut free, mut open) = (Vec::new(), vec![(face.outline.clone(), holes.iter().collect::<Vec<_>>())]);
        while let Some((outline, mut holes)) = open.pop() {
            self.spend(cost::CONTACT + holes.len() as u64 * cost::GLANCE)?;
            let bounds = outline.bounds();
            holes.retain(|hole| hole.bounds.overlaps(&bounds));
            if holes.first().is_some_and(|hole| hole.covers(&outline)) {
                continue;
            }
            let pieces = self.halves(&outline, &bounds, holes.len()).or_else(|| {
                let (index, pieces) = holes.iter().enumerate().find_map(|(index, hole)| {
                    self.meter.charge(cost::PIECE);
                    Some((index, outline.without(&hole.sides, SLIVER_M)?))
                })?;
                holes.drain(..=index);
                Some(pieces)
            });
            match pieces {
                Some(pieces) => open.extend(pieces.into_iter().map(|piece| (piece, holes.clone()))),
                None => free.push(Face { outline, plane: face.plane }),
            }
        }
        Ok(free)
    }

    fn spend(&self, work: u64) -> Result<(), OverBudget> {
        self.meter.charge(work);
        if self.meter.spent() > self.most_work { Err(OverBudget) } else { Ok(()) }
    }

    fn halves(&self, outline: &Outline, bounds: &Rectangle, holes: usize) -> Option<Vec<Outline>> {
        let normal = if bounds.size().x >= bounds.size().y { DVec2::X } else { DVec2::Y };
        let (length, middle) = (bounds.size().dot(normal), (bounds.low + bounds.high).dot(normal) / 2.0);
        let offset = if length > self.tile * 1.5 {
            (middle / self.tile).round() * self.tile
        } else {
            (holes > MOST_HOLES && length > SMALLEST_HALF_M * 2.0).then_some(middle)?
        };
        let half = HalfPlane { normal, offset };
        let halves = [outline.clipped(half), outline.clipped(half.flipped())];
        Some(halves.into_iter().filter(|half| half.is_wider_than(SLIVER_M)).collect())
    }

    /// `None` if nothing of the face is left.
    fn holes_in(&self, face: &Face, rank: Option<Rank>) -> Result<Option<Vec<Hole>>, OverBudget> {
        let (area, mut holes) = (face.aabb(self.fit.radius, FLUSH_M * 2.0, self.fit.height), Vec::new());
        let (bounds, mut layers) = (face.outline.bounds(), 0);
        for (group_index, group) in self.groups.iter().enumerate() {
            for index in group.solids.indexes_in(&area) {
                let solid = &group.solids.all()[index as usize];
                self.spend(cost::PIECE)?;
                for number in solid.pieces_in(&area) {
                    self.spend(cost::PIECE)?;
                    let (piece, other) = (solid.piece(number), (group_index, index, number));
                    let heights = || piece.corners().iter().map(|corner| corner.y - face.plane.height(corner.xz()));
                    let (lowest, highest) = (heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max));
                    if Some(other) == rank || highest < -FLUSH_M || lowest > self.fit.height - FLUSH_M {
                        continue;
                    }
                    let shadow = Rectangle::around(piece.corners().iter().map(|corner| corner.xz()));
                    if group.has_floors && shadow.grown(-SLIVER_M).overlaps(&bounds) {
                        for outline in self.floors_over(face, &piece, rank.is_some_and(|rank| other < rank)) {
                            let overlap = outline.clipped_by_all(face.outline.half_planes());
                            layers += usize::from(overlap.area() > face.outline.area() * 0.9);
                            holes.push(Hole { sides: outline.half_planes().collect(), bounds: outline.bounds() });
                        }
                    }
                    if highest > self.fit.climb() + FLUSH_M {
                        holes.extend(self.shadow_on(face, &piece));
                    }
                    if layers > MOST_LAYERS || holes.last().is_some_and(|hole| hole.covers(&face.outline)) {
                        return Ok(None);
                    }
                }
            }
        }
        Ok(Some(holes))
    }

    /// The piece's own floors, where they lie low over the face.
    fn floors_over(&self, face: &Face, piece: &Piece, has_what_is_flush: bool) -> impl Iterator<Item = Outline> {
        self.meter.charge(cost::CONTACT);
        let (least, most) = (if has_what_is_flush { -FLUSH_M } else { FLUSH_M }, self.fit.climb() + FLUSH_M * 2.0);
        piece.faces(self.fit.least_normal_y()).into_iter().filter_map(move |floor| {
            let between = [floor.plane.at_most(least, &face.plane).flipped(), floor.plane.at_most(most, &face.plane)];
            Some(floor.outline.clipped_by_all(between)).filter(|outline| outline.is_wider_than(SLIVER_M))
        })
    }

    /// Where the traveller's body would touch the piece.
    fn shadow_on(&self, face: &Face, piece: &Piece) -> Option<Hole> {
        self.meter.charge(cost::CONTACT * 4);
        let fit = &self.fit;
        let (kerb, head) = (fit.climb() + FLUSH_M, fit.height - FLUSH_M);
        let tilts = |floor: &Face| floor.plane.gradient.distance(face.plane.gradient) > SAME_SLOPE;
        let is_a_slope = fit.is_car && piece.faces(fit.least_normal_y()).iter().any(tilts);
        let corners: Vec<(DVec2, f64)> =
            piece.corners().iter().map(|corner| (corner.xz(), corner.y - face.plane.height(corner.xz()))).collect();
        let mut points: Vec<(DVec2, f64)> =
            corners.iter().copied().filter(|(_, height)| (kerb..=head).contains(height)).collect();
        let bends = fit.bends().into_iter().map(|above| kerb + above).filter(|&level| level < head);
        for level in bends.chain([kerb, head]) {
            for [(from, low), (to, high)] in piece.edges().iter().map(|edge| edge.map(|corner| corners[corner])) {
                if (low < level) != (high < level) {
                    points.push((from + (to - from) * ((level - low) / (high - low)), level));
                }
            }
        }
        let hull = Outline::hull(points.iter().map(|(point, _)| *point).collect());
        let side = |normal: DVec2| {
            let reach = |&(point, height): &(DVec2, f64)| normal.dot(point) + fit.clearance(height - kerb, is_a_slope);
            HalfPlane { normal, offset: points.iter().map(reach).fold(f64::MIN, f64::max) }
        };
        let bounds = Rectangle::around(points.iter().map(|(point, _)| *point)).grown(fit.radius * 1.2);
        (!points.is_empty()).then(|| Hole { sides: normals_round(&hull).into_iter().map(side).collect(), bounds })
    }
}

/// The normals of a shadow's sides, and then those of its bevels. The hull may be a line or a point.
fn normals_round(hull: &Outline) -> Vec<DVec2> {
    let mut normals: Vec<DVec2> = hull.half_planes().map(|side| side.normal).collect();
    if normals.len() < 3 {
        let across = normals.first().copied().unwrap_or(DVec2::X);
        normals = vec![across, across.perp(), -across, -across.perp()];
    }
    let mut corners: Vec<(DVec2, DVec2)> =
        normals.iter().copied().zip(normals.iter().copied().cycle().skip(1)).collect();
    while let Some((before, after)) = corners.pop() {
        if before.dot(after) < SHARP_CORNER {
            let bevel = (before + after).try_normalize().unwrap_or(before.perp());
            normals.push(bevel);
            corners.extend([(before, bevel), (bevel, after)]);
        }
    }
    normals
}
