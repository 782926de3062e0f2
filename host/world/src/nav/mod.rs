//! Finding the way, and seeing, through a map as its parts stand now.
//!
//! The map is sampled as a grid of columns, each with the heights at which a traveller fits. Tiles of columns are
//! made when a search first needs them. Those that no part touches are the same for every room, and are shared.
//! A search's cost is counted in nodes and never in tiles, so what is cached can't change a run.

mod search;
mod tiles;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use rapier3d::prelude::{Ray, RayIntersection};
use runhost_protocol::PartState;

pub(crate) use tiles::SharedTiles;
pub use tiles::Traveller;

use crate::Terrain;
use crate::terrain::Solid;
use tiles::{MOST_TILES, Tile, TileKey};

/// The nodes of search that a tick earns. A long search runs into debt, and the next waits until that is paid.
const NODES_PER_TICK: i64 = 300;

pub struct Nav {
    terrain: Arc<Terrain>,
    changed_parts: Vec<PartState>,
    /// The shapes of the solid parts, where they are now.
    obstacles: Vec<Solid>,
    tiles: BTreeMap<TileKey, Arc<Tile>>,
    last_tile: Option<(TileKey, Arc<Tile>)>,
    /// Counts the changes of parts, after which a path may be wrong.
    version: u32,
    credit: i64,
}

impl Nav {
    pub fn new(terrain: Arc<Terrain>) -> Self {
        let obstacles = terrain.part_solids().concat();
        Self {
            terrain,
            changed_parts: Vec::new(),
            obstacles,
            tiles: BTreeMap::new(),
            last_tile: None,
            version: 0,
            credit: 1,
        }
    }

    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }

    /// `changed` lists the parts that aren't as the map has them.
    pub fn set_parts(&mut self, changed: &[PartState]) {
        if changed == self.changed_parts {
            return;
        }
        self.changed_parts = changed.to_vec();
        self.obstacles.clear();
        for (part, solids) in self.terrain.map().geometry.parts.iter().zip(self.terrain.part_solids()) {
            let state = changed.iter().find(|state| *state.name == part.name);
            let offset = state.map_or(Vec3::ZERO, |state| state.offset.into());
            if state.is_none_or(|state| state.solid) {
                self.obstacles.extend(solids.iter().map(|solid| solid.moved(offset)));
            }
        }
        self.tiles.clear();
        self.last_tile = None;
        self.version += 1;
    }

    pub fn earn(&mut self, ticks: u32) {
        self.credit = (self.credit + NODES_PER_TICK * i64::from(ticks)).min(NODES_PER_TICK * 10);
    }

    pub(crate) fn obstacles(&self) -> &[Solid] {
        &self.obstacles
    }

    pub(crate) fn version(&self) -> u32 {
        self.version
    }

    /// Whether the map leaves the line between two points clear.
    pub fn can_see(&self, from: Vec3, to: Vec3) -> bool {
        (to - from).try_normalize().is_none_or(|way| self.cast_ray(&Ray::new(from, way), from.distance(to)).is_none())
    }

    pub(crate) fn ground_below(&self, point: Vec3, depth: f32) -> Option<Vec3> {
        let ray = Ray::new(point, Vec3::NEG_Y);
        self.cast_ray(&ray, depth).filter(|hit| hit.time_of_impact > 0.0).map(|hit| ray.point_at(hit.time_of_impact))
    }

    pub(crate) fn cast_ray(&self, ray: &Ray, length: f32) -> Option<RayIntersection> {
        let solids = self.terrain.solids_along(*ray, length).chain(&self.obstacles);
        solids.fold(None, |nearest: Option<RayIntersection>, solid| {
            let length = nearest.map_or(length, |hit| hit.time_of_impact);
            solid.shape.cast_ray_and_get_normal(&solid.pose, ray, length, true).or(nearest)
        })
    }

    /// The heights at which the traveller fits in a column, highest first.
    fn floors(&mut self, traveller: Traveller, x: i32, z: i32) -> &[f32] {
        let key = TileKey::of(traveller, x, z);
        if self.last_tile.take_if(|(last, _)| *last != key).is_some() && self.tiles.len() >= MOST_TILES {
            self.tiles.clear();
        }
        let (_, tile) = self.last_tile.get_or_insert_with(|| {
            (key, self.tiles.entry(key).or_insert_with(|| Tile::get(&self.terrain, &self.obstacles, key)).clone())
        });
        tile.floors(x, z)
    }
}

#[cfg(test)]
mod tests {
    use runhost_artifact::{Map, map};
    use runhost_protocol::Limits;

    use super::*;

    #[test]
    fn the_caches_of_tiles_start_afresh_at_their_limit_and_give_the_same_floors_afterwards() {
        let glb = map::blockout_to_glb("test", b"box at 0 -1 0 size 20 1 20").unwrap();
        let mut nav = Nav::new(Arc::new(Terrain::new(Map::read(&glb, &Limits::default()).unwrap()).unwrap()));
        let floors = nav.floors(Traveller::Person, 0, 0).to_vec();
        let mut sizes = Vec::new();
        for tile in 1..=MOST_TILES as i32 {
            nav.floors(Traveller::Person, tile * 16, 0);
            sizes.push((nav.tiles.len(), nav.terrain.tiles.count()));
        }
        assert_eq!(sizes[MOST_TILES - 2..], [(MOST_TILES, MOST_TILES), (1, 1)]);
        assert_eq!((floors.len(), nav.floors(Traveller::Person, 0, 0)), (1, &floors[..]));
    }
}
