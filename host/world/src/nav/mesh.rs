//! A map's navigation mesh for one size of traveller, without its parts. It is made once, and shared by all rooms.

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::prelude::Ray;
use runhost_model::bounds::{MESH_POLYGONS, MESH_WORK};
use runhost_model::kinds::Kinds;

use super::Fit;
use super::carve::{Carver, Group, OverBudget};
use super::links::{Link, Linker};
use crate::Terrain;
use crate::meter::{Meter, cost};
use crate::piece::Face;

const SMALLEST_TILE_M: f64 = 16.0;
/// A map that is wider than this many of the smallest tiles gets larger ones.
const MOST_TILES_ACROSS: f64 = 64.0;

pub(crate) struct Mesh {
    pub(super) fit: Fit,
    pub(super) tile: f64,
    pub(super) polygons: Vec<Face>,
    tree: Bvh,
    links: Vec<Link>,
    /// Where each polygon's links start, and where the last one's end.
    first_links: Vec<u32>,
}

/// What is left for the meshes of one artifact.
pub struct MeshBudget {
    work: u64,
    polygons: usize,
}

impl Default for MeshBudget {
    fn default() -> Self {
        Self { work: MESH_WORK, polygons: MESH_POLYGONS }
    }
}

#[cfg(test)]
impl MeshBudget {
    pub(crate) fn of(work: u64, polygons: usize) -> Self {
        Self { work, polygons }
    }
}

impl Terrain {
    /// Makes a mesh for each size among the kinds, which may take seconds. False if the budget ran out first.
    pub fn make_meshes(&mut self, kinds: &Kinds, budget: &mut MeshBudget) -> bool {
        Fit::all_of(kinds).into_iter().all(|fit| {
            let meter = Meter::default();
            let mesh = Mesh::new(self, fit, &meter, budget);
            budget.work = budget.work.saturating_sub(meter.spent());
            mesh.map(|mesh| {
                budget.polygons -= mesh.polygons.len();
                self.meshes.push(mesh);
            })
            .is_ok()
        })
    }
}

impl Mesh {
    fn new(terrain: &Terrain, fit: Fit, meter: &Meter, budget: &MeshBudget) -> Result<Self, OverBudget> {
        let (solids, size) = (terrain.solids(), terrain.bounds().high - terrain.bounds().low);
        let tile = SMALLEST_TILE_M.max((f64::from(size.x.max(size.z)) / MOST_TILES_ACROSS).ceil());
        let carver = Carver { fit, groups: &[Group { solids, has_floors: true }], tile, meter, most_work: budget.work };
        let mut polygons = Vec::new();
        for (index, solid) in (0..).zip(solids.all()) {
            for number in solid.pieces_in(&solid.aabb) {
                for face in solid.piece(number).faces(fit.least_normal_y()) {
                    polygons.extend(carver.carve(&face, Some((0, index, number)))?);
                    if polygons.len() > budget.polygons {
                        return Err(OverBudget);
                    }
                }
            }
        }
        let aabbs: Vec<Aabb> = polygons.iter().map(|polygon| polygon.aabb(0.001, 0.001, 0.001)).collect();
        meter.charge_each(polygons.len(), cost::INDEX);
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &aabbs);
        let mut mesh = Self { fit, tile, polygons, tree, links: Vec::new(), first_links: vec![0] };

        let is_clear = |from: Vec3, to: Vec3| {
            let ray = Ray::new(from, (to - from).normalize_or(Vec3::Y));
            solids.cast_ray(&ray, from.distance(to), meter, |_| true).is_none()
        };
        let linker = Linker { fit, is_clear: &is_clear, meter };
        for (id, polygon) in (0..).zip(&mesh.polygons) {
            let near =
                mesh.tree.intersect_aabb(&mesh.link_area(polygon)).filter(|&other| other != id).collect::<Vec<_>>();
            let others: Vec<_> = near.into_iter().map(|other| (other, &mesh.polygons[other as usize])).collect();
            mesh.links.extend(linker.links_of(polygon, &others));
            mesh.first_links.push(mesh.links.len() as u32);
            if meter.spent() > budget.work {
                return Err(OverBudget);
            }
        }
        Ok(mesh)
    }

    /// Holds every polygon that this one can have a link to.
    pub(super) fn link_area(&self, polygon: &Face) -> Aabb {
        polygon.aabb(self.fit.link_reach(), self.fit.link_depth(), self.fit.climb() + 0.01)
    }

    pub(super) fn polygons_in<'a>(&'a self, area: &'a Aabb) -> impl Iterator<Item = u32> + 'a {
        self.tree.intersect_aabb(area)
    }

    pub(super) fn links_of(&self, id: u32) -> &[Link] {
        &self.links[self.first_links[id as usize] as usize..self.first_links[id as usize + 1] as usize]
    }
}
