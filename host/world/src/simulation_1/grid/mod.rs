//! Finding the way on a grid.
//!
//! The map is sampled as a grid of columns, each with the heights at which a traveller fits. Tiles of columns are
//! made when a search first needs them. Those that no part touches are the same for every room, and are shared.
//! A search's cost is counted in nodes and never in tiles, so what is cached can't change a run.

mod search;
mod tiles;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(crate) use tiles::{SharedTiles, Traveller};

use crate::layout::Layout;
use tiles::{MOST_TILES, Tile, TileKey};

/// The nodes of search that a tick earns. A long search runs into debt, and the next waits until that is paid.
const NODES_PER_TICK: i64 = 300;

#[derive(Serialize, Deserialize)]
pub(crate) struct Grid {
    #[serde(skip)]
    tiles: BTreeMap<TileKey, Arc<Tile>>,
    #[serde(skip)]
    last_tile: Option<(TileKey, Arc<Tile>)>,
    credit: i64,
}

struct Finder<'a> {
    grid: &'a mut Grid,
    layout: &'a Layout,
}

impl Grid {
    pub fn new() -> Self {
        Self { tiles: BTreeMap::new(), last_tile: None, credit: 1 }
    }

    pub fn parts_changed(&mut self) {
        self.tiles.clear();
        self.last_tile = None;
    }

    pub fn earn(&mut self, ticks: u32) {
        self.credit = (self.credit + NODES_PER_TICK * i64::from(ticks)).min(NODES_PER_TICK * 10);
    }

    /// The corners of a way from `from` to `to`, or to as near as can be got. `None` says to ask again later.
    pub fn find_path(&mut self, layout: &Layout, traveller: Traveller, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        Finder { grid: self, layout }.find_path(traveller, from, to)
    }
}

impl Finder<'_> {
    /// The heights at which the traveller fits in a column, highest first.
    fn floors(&mut self, traveller: Traveller, x: i32, z: i32) -> &[f32] {
        let (key, Grid { tiles, last_tile, .. }) = (TileKey::of(traveller, x, z), &mut *self.grid);
        if last_tile.take_if(|(last, _)| *last != key).is_some() && tiles.len() >= MOST_TILES {
            tiles.clear();
        }
        let (_, tile) = last_tile
            .get_or_insert_with(|| (key, tiles.entry(key).or_insert_with(|| Tile::get(self.layout, key)).clone()));
        tile.floors(x, z)
    }
}

#[cfg(test)]
mod tests {
    use runhost_artifact::{Map, map};
    use runhost_model::{Limits, Simulation};

    use super::*;
    use crate::{Halt, Terrain};

    #[test]
    fn the_caches_of_tiles_start_afresh_at_their_limit_and_give_the_same_floors_afterwards() {
        let glb = map::blockout_to_glb("test", b"box at 0 -1 0 size 20 1 20").unwrap();
        let terrain = Arc::new(Terrain::new(Map::read(&glb, &Limits::default()).unwrap()).unwrap());
        let layout = Layout::new(terrain.clone(), Simulation::FIRST, Halt::default());
        let mut finder = Finder { grid: &mut Grid::new(), layout: &layout };
        let floors = finder.floors(Traveller::Person, 0, 0).to_vec();
        let mut sizes = Vec::new();
        for tile in 1..=MOST_TILES as i32 {
            finder.floors(Traveller::Person, tile * 16, 0);
            sizes.push((finder.grid.tiles.len(), terrain.tiles.count()));
        }
        assert_eq!(sizes[MOST_TILES - 2..], [(MOST_TILES, MOST_TILES), (1, 1)]);
        assert_eq!((floors.len(), finder.floors(Traveller::Person, 0, 0)), (1, &floors[..]));
    }
}
