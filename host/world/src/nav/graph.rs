//! A shared mesh as one room has it: with holes for its parts, props and parked cars, and with their tops as floors.
//!
//! A polygon is recut only when a search comes to it. A piece keeps its number when things change, so a search that
//! is under way just goes on among the new pieces.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DVec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use serde::{Deserialize, Serialize};

use super::carve::{Carver, Group, Rank};
use super::links::{Link, Linker};
use super::{Fit, Mesh};
use crate::layout::{Layout, area_around};
use crate::meter::{Meter, cost};
use crate::piece::Face;
use crate::solid::Solids;

/// The recutting that one step of a search may do. Beyond it a polygon stays whole, and travellers feel their way.
const MOST_CARVING: u64 = 8_000_000;
/// Bounds the polygons that one look gathers where a map is very dense.
const MOST_NEAR: usize = 8192;
/// How far beside a point its polygon may be, beyond the traveller's radius.
const SNAP_M: f32 = 2.5;
/// What counts against a floor that is behind a wall, or well above the point.
const DETOUR_M: f32 = 4.0;
const WELL_ABOVE_M: f32 = 1.0;
/// Lines of sight to a floor are this high above it, which is over any kerb.
const SIGHT_M: f32 = 0.6;

/// What is in a room's way besides the map.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Obstacles {
    /// Parts and fixed props.
    pub standing: Solids,
    pub parked: Solids,
}

/// What has been recut for one size of traveller.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Cuts {
    /// Their numbers follow the mesh's own.
    pub pieces: Vec<Face>,
    of_polygons: BTreeMap<u32, Range<u32>>,
    of_obstacles: BTreeMap<Rank, Range<u32>>,
    links: BTreeMap<u32, Vec<Link>>,
}

pub(super) struct Graph<'a> {
    pub mesh: &'a Mesh,
    pub layout: &'a Layout,
    pub obstacles: &'a Obstacles,
    pub cuts: &'a mut Cuts,
}

/// A point on a polygon.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Spot {
    pub polygon: u32,
    pub at: Vec3,
}

impl Cuts {
    pub fn forget(&mut self) {
        *self = Self { pieces: std::mem::take(&mut self.pieces), ..Self::default() };
    }
}

impl Obstacles {
    pub fn is_empty(&self) -> bool {
        self.standing.all().is_empty() && self.parked.all().is_empty()
    }

    fn touch(&self, area: &Aabb) -> bool {
        [&self.standing, &self.parked].into_iter().any(|group| group.indexes_in(area).next().is_some())
    }
}

impl Face {
    pub(super) fn nearest_to(&self, point: Vec3) -> Vec3 {
        self.plane.point(self.outline.nearest_to(flat_of(point))).as_vec3()
    }
}

pub(super) fn flat_of(point: Vec3) -> DVec2 {
    point.xz().as_dvec2()
}

impl Graph<'_> {
    pub fn fit(&self) -> Fit {
        self.mesh.fit
    }

    pub fn meter(&self) -> &Meter {
        &self.layout.meter
    }

    pub fn polygon(&self, id: u32) -> &Face {
        let id = id as usize;
        self.mesh.polygons.get(id).unwrap_or_else(|| &self.cuts.pieces[id - self.mesh.polygons.len()])
    }

    pub fn holds(&self, id: u32, point: Vec3) -> bool {
        let off = self.polygon(id).nearest_to(point) - point;
        off.xz().length() < 0.02 && off.y.abs() < 0.25
    }

    pub fn links(&mut self, id: u32) -> Vec<Link> {
        self.meter().charge(cost::INDEX);
        if let Some(shared) = self.shared_links(id) {
            return shared.to_vec();
        }
        if let Some(links) = self.cuts.links.get(&id) {
            return links.clone();
        }
        let mut near = self.polygons_in(&self.mesh.link_area(self.polygon(id)));
        near.retain(|&other| other != id);
        let others: Vec<_> = near.into_iter().map(|other| (other, self.polygon(other))).collect();
        let is_clear = |from, to| self.layout.first_between(from, to, |_| true).is_none();
        let links =
            Linker { fit: self.fit(), is_clear: &is_clear, meter: self.meter() }.links_of(self.polygon(id), &others);
        self.cuts.links.insert(id, links.clone());
        links
    }

    /// The mesh's own links, unless an obstacle is near the polygon or one that they lead to.
    fn shared_links(&self, id: u32) -> Option<&[Link]> {
        let polygon = self.mesh.polygons.get(id as usize)?;
        let (links, fit) = (self.mesh.links_of(id), self.fit());
        if self.obstacles.is_empty() {
            return Some(links);
        }
        self.meter().charge_each(links.len() + 1, cost::PIECE);
        let area = polygon.aabb(fit.link_reach() + fit.radius, fit.link_depth(), fit.height);
        (!self.obstacles.touch(&area) && !links.iter().any(|link| self.is_cut(link.to))).then_some(links)
    }

    fn is_cut(&self, id: u32) -> bool {
        self.obstacles.touch(&self.polygon(id).aabb(self.fit().radius, 0.01, self.fit().height))
    }

    fn polygons_in(&mut self, area: &Aabb) -> Vec<u32> {
        let (mesh, layout, obstacles) = (self.mesh, self.layout, self.obstacles);
        let groups = [
            Group { solids: layout.terrain.solids(), has_floors: true },
            Group { solids: &obstacles.standing, has_floors: true },
            Group { solids: &obstacles.parked, has_floors: false },
        ];
        let (meter, most_work) = (&layout.meter, layout.meter.spent() + MOST_CARVING);
        let carver = |groups| Carver { fit: mesh.fit, groups, tile: mesh.tile, meter, most_work };
        let mut found = Vec::new();
        for id in mesh.polygons_in(area).take(MOST_NEAR) {
            meter.charge(cost::PIECE);
            if obstacles.is_empty() || !self.is_cut(id) {
                found.push(id);
                continue;
            }
            if !self.cuts.of_polygons.contains_key(&id) {
                let pieces =
                    carver(&groups[1..]).carve(self.polygon(id), None).map_or(id..id + 1, |pieces| self.keep(pieces));
                self.cuts.of_polygons.insert(id, pieces);
            }
            found.extend(self.cuts.of_polygons[&id].clone());
        }
        let solid = |index: u32| &obstacles.standing.all()[index as usize];
        let ranks = obstacles
            .standing
            .indexes_in(area)
            .flat_map(|index| solid(index).pieces_in(area).map(move |number| (1, index, number)));
        for rank in ranks.take(MOST_NEAR) {
            meter.charge(cost::PIECE);
            if !self.cuts.of_obstacles.contains_key(&rank) {
                meter.charge(cost::CONTACT);
                let faces = solid(rank.1).piece(rank.2).faces(mesh.fit.least_normal_y());
                let floors = faces.iter().flat_map(|face| carver(&groups).carve(face, Some(rank)).unwrap_or_default());
                let pieces = self.keep(floors.collect());
                self.cuts.of_obstacles.insert(rank, pieces);
            }
            found.extend(self.cuts.of_obstacles[&rank].clone());
        }
        meter.charge_each(found.len(), cost::GLANCE * 2);
        found.retain(|&id| {
            (id as usize) < mesh.polygons.len() || self.polygon(id).aabb(0.001, 0.001, 0.001).intersects(area)
        });
        found
    }

    fn keep(&mut self, pieces: Vec<Face>) -> Range<u32> {
        let first = (self.mesh.polygons.len() + self.cuts.pieces.len()) as u32;
        let ids = first..first + pieces.len() as u32;
        self.cuts.pieces.extend(pieces);
        ids
    }

    /// The floor right at a point, within `reach` above or below.
    pub fn spot_at(&mut self, point: Vec3, reach: f32) -> Option<Spot> {
        self.meter().charge(cost::CONTACT);
        let near = self.polygons_in(&area_around(point, point, 0.0, reach, reach));
        let spots = near.into_iter().map(|polygon| Spot { polygon, at: self.polygon(polygon).nearest_to(point) });
        let is_there = |spot: &Spot| (spot.at - point).xz().length() < 0.01 && (spot.at.y - point.y).abs() <= reach;
        spots.filter(is_there).min_by(|a, b| a.at.distance(point).total_cmp(&b.at.distance(point)))
    }

    /// The floor that is meant by a point, which may be against a wall or up in the air.
    pub fn spot_near(&mut self, point: Vec3) -> Option<Spot> {
        let (bounds, sideways) = (self.layout.terrain.bounds(), self.fit().radius as f32 + SNAP_M);
        let whole_height = (bounds.high.y - point.y).abs().max((point.y - bounds.low.y).abs());
        self.spot_at(point, SIGHT_M).or_else(|| {
            [DETOUR_M, whole_height]
                .into_iter()
                .find_map(|reach| self.best_in(point, &area_around(point, point, sideways, reach, reach)))
        })
    }

    fn best_in(&mut self, point: Vec3, area: &Aabb) -> Option<Spot> {
        let near = self.polygons_in(area);
        self.meter().charge_each(near.len(), cost::PIECE * 2);
        let scored = near.into_iter().map(|polygon| {
            let at = self.polygon(polygon).nearest_to(point);
            (at.distance(point) + if at.y > point.y + WELL_ABOVE_M { DETOUR_M } else { 0.0 }, Spot { polygon, at })
        });
        let mut spots: Vec<_> = scored.filter(|(_, spot)| area.contains_local_point(spot.at)).collect();
        spots.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (least, first) = *spots.first()?;
        let is_in_sight = |spot: &Spot| self.layout.can_see(point + Vec3::Y * SIGHT_M, spot.at + Vec3::Y * SIGHT_M);
        let mut near =
            spots.into_iter().take(32).take_while(|(distance, _)| *distance < least + DETOUR_M).map(|(_, spot)| spot);
        near.find(is_in_sight).or(Some(first))
    }
}
