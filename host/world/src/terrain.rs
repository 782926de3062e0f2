//! A map's shapes, built once and shared by every room that plays on it.

use glam::Vec3;
use runhost_artifact::Map;
use runhost_artifact::Problem;
use runhost_model::scene::{Collider, MapGeometry};

use crate::nav::Mesh;
use crate::saving::LargeMeshes;
use crate::simulation_1::SharedTiles;
use crate::solid::{Owner, Solid, Solids};

/// How far below the map's lowest point something counts as having fallen out.
const FALL_M: f32 = 15.0;

pub struct Terrain {
    /// Without its colliders, which are in `solids` and `parts`.
    map: Map,
    solids: Solids,
    parts: Vec<Vec<Solid>>,
    pieces: usize,
    pub(crate) large_meshes: LargeMeshes,
    /// One for each size of traveller, the smallest first, once they are [made](Terrain::make_meshes).
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) tiles: SharedTiles,
}

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
    pub floor: f32,
}

impl Terrain {
    pub fn new(mut map: Map) -> Result<Self, Problem> {
        let build = |colliders: &mut Vec<Collider>, owner| -> Result<Vec<Solid>, Problem> {
            colliders.drain(..).map(|collider| Solid::of_collider(collider, owner)).collect()
        };
        let solids = Solids::new(build(&mut map.geometry.colliders, Owner::Map)?);
        let parts = map.geometry.parts.iter_mut().enumerate();
        let parts: Vec<_> =
            parts.map(|(index, part)| build(&mut part.colliders, Owner::Part(index))).collect::<Result<_, _>>()?;
        crate::overlaps::check_map(solids.all(), solids.tree(), &parts)?;
        let all = solids.all().iter().chain(parts.iter().flatten());
        let pieces = all.clone().map(|solid| solid.pieces_in(&solid.aabb).count()).sum();
        let large_meshes = LargeMeshes::among(all.map(|solid| &solid.shape));
        Ok(Self { map, solids, parts, pieces, large_meshes, meshes: Vec::new(), tiles: SharedTiles::default() })
    }

    /// The terrain as a client can know it.
    pub fn from_geometry(geometry: MapGeometry) -> Result<Self, Problem> {
        Self::new(Map { geometry, ..Map::default() })
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    pub(crate) fn solids(&self) -> &Solids {
        &self.solids
    }

    /// Its boxes and triangles, the parts' included.
    pub(crate) fn pieces(&self) -> usize {
        self.pieces
    }

    pub(crate) fn part_solids(&self) -> &[Vec<Solid>] {
        &self.parts
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let [low, high] = self.map.geometry.bounds.map(Vec3::from);
        Bounds { low, high, floor: low.y - FALL_M }
    }
}

impl Bounds {
    /// Keeps something within the map's x and z. True if it had to.
    pub fn confine(&self, position: &mut Vec3, velocity: &mut Vec3) -> bool {
        // A little inside the edge, so that there is still ground beneath.
        let margin = ((self.high - self.low) / 2.0).min(Vec3::splat(0.2));
        let inside = position.max(self.low + margin).min(self.high - margin).with_y(position.y);
        let outside = inside.cmpne(*position);
        (*position, *velocity) = (inside, Vec3::select(outside, Vec3::ZERO, *velocity));
        outside.any()
    }
}
