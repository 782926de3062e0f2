//! Where a traveller fits, for a square of columns.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use parking_lot::RwLock;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::shape::Cylinder;
use rapier3d::prelude::{Pose, Ray};
use serde::{Deserialize, Serialize};

use crate::Halt;
use crate::layout::Layout;
use crate::solid::Solid;

const SIDE: i32 = 16;
/// Bounds the work in a column of a tall building.
const MOST_FLOORS: usize = 16;
/// A cache starts afresh at this size, some tens of megabytes. The largest map has a thousand times as many.
pub(super) const MOST_TILES: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Traveller {
    Person,
    Car,
}

/// The room that a traveller needs. Its radius is over half a cell, so no wall fits between two free columns.
pub(super) struct Fit {
    pub cell: f32,
    /// The most that the ground may rise from one cell to the next.
    pub rise: f32,
    radius: f32,
    /// What lies lower than this passes underneath.
    lift: f32,
    height: f32,
    flattest_normal_y: f32,
}

impl Traveller {
    pub(super) fn fit(self) -> &'static Fit {
        match self {
            Self::Person => {
                &Fit { cell: 0.5, rise: 0.51, radius: 0.36, lift: 0.52, height: 1.8, flattest_normal_y: 0.68 }
            }
            Self::Car => &Fit { cell: 1.0, rise: 0.34, radius: 1.9, lift: 0.66, height: 1.5, flattest_normal_y: 0.9 },
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TileKey(i32, i32, Traveller);

impl TileKey {
    pub fn of(traveller: Traveller, x: i32, z: i32) -> Self {
        Self(x.div_euclid(SIDE), z.div_euclid(SIDE), traveller)
    }
}

#[derive(Default)]
pub(crate) struct SharedTiles(RwLock<BTreeMap<TileKey, Arc<Tile>>>);

impl SharedTiles {
    #[cfg(test)]
    pub(crate) fn count(&self) -> usize {
        self.0.read().len()
    }
}

pub(super) struct Tile {
    heights: Vec<f32>,
    /// Where each column's heights start, and where the last one's end.
    starts: Vec<u16>,
}

impl Tile {
    pub fn get(layout: &Layout, key: TileKey) -> Arc<Self> {
        let (terrain, obstacles, halt) = (&layout.terrain, layout.parts.all(), &layout.meter.halt);
        halt.check();
        let (fit, bounds) = (key.2.fit(), terrain.bounds());
        let corner = Vec3::new(key.0 as f32, 0.0, key.1 as f32) * SIDE as f32 * fit.cell;
        let far_corner = corner + Vec3::splat(SIDE as f32 * fit.cell);
        let area = Aabb::new(corner.with_y(f32::MIN), far_corner.with_y(f32::MAX)).loosened(fit.radius);
        let parts: Vec<&Solid> = obstacles.iter().filter(|solid| solid.aabb.intersects(&area)).collect();
        let is_shared = parts.is_empty();
        if let Some(tile) = terrain.tiles.0.read().get(&key).filter(|_| is_shared) {
            return tile.clone();
        }
        let solids: Vec<&Solid> = terrain.solids().within(&area).chain(parts).collect();
        let mut tile = Self { heights: Vec::new(), starts: vec![0] };
        for column in 0..SIDE * SIDE {
            let foot = corner + Vec3::new((column % SIDE) as f32, 0.0, (column / SIDE) as f32) * fit.cell;
            if !bounds.confine(&mut { foot }, &mut Vec3::default()) {
                tile.heights.extend(floors_at(foot, fit, &solids, halt));
            }
            tile.starts.push(tile.heights.len() as u16);
        }
        let tile = Arc::new(tile);
        if is_shared {
            let mut shared = terrain.tiles.0.write();
            if shared.len() >= MOST_TILES {
                shared.clear();
            }
            shared.insert(key, tile.clone());
        }
        tile
    }

    pub fn floors(&self, x: i32, z: i32) -> &[f32] {
        let column = (z.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize;
        &self.heights[self.starts[column].into()..self.starts[column + 1].into()]
    }
}

fn floors_at(foot: Vec3, fit: &Fit, solids: &[&Solid], halt: &Halt) -> Vec<f32> {
    // Every surface that the column passes, and whether it is flat enough.
    let mut surfaces = Vec::new();
    for solid in solids.iter().filter(|solid| solid.aabb.contains_local_point(foot.with_y(solid.aabb.maxs.y))) {
        halt.check();
        let mut top = solid.aabb.maxs.y + 0.1;
        for _ in 0..if solid.shape.as_trimesh().is_some() { MOST_FLOORS * 2 } else { 1 } {
            let (ray, depth) = (Ray::new(foot.with_y(top), Vec3::NEG_Y), top - solid.aabb.mins.y);
            let Some(hit) = solid.shape.cast_ray_and_get_normal(&solid.pose, &ray, depth.max(0.0), true) else { break };
            surfaces.push((top - hit.time_of_impact, hit.normal.y.abs() >= fit.flattest_normal_y));
            top -= hit.time_of_impact + 0.01;
        }
    }
    surfaces.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    let body = Cylinder::new((fit.height - fit.lift) / 2.0, fit.radius);
    let fits = |height: f32| {
        halt.check();
        let pose = Pose::from_translation(foot.with_y(height + (fit.height + fit.lift) / 2.0));
        let space = body.aabb(&pose);
        !solids.iter().filter(|solid| solid.aabb.intersects(&space)).any(|solid| {
            let contact = parry3d::query::contact(&solid.pose, &*solid.shape, &pose, &body, 0.0);
            contact.is_ok_and(|contact| contact.is_some())
        })
    };
    // A path along the very edge of a ledge or a stair would be missed by anyone who strays a little.
    let has_ground_round = |height: f32| {
        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().all(|side| {
            let ray = Ray::new(foot.with_y(height + fit.lift) + side * fit.radius * 0.7, Vec3::NEG_Y);
            let mut below =
                solids.iter().filter(|solid| solid.aabb.contains_local_point(ray.origin.with_y(solid.aabb.maxs.y)));
            below.any(|solid| solid.shape.intersects_ray(&solid.pose, &ray, fit.lift * 2.0))
        })
    };
    let mut ceiling = f32::MAX;
    let floors = surfaces.into_iter().filter(|&(height, is_flat)| {
        std::mem::replace(&mut ceiling, height) - height >= fit.height
            && is_flat
            && fits(height)
            && has_ground_round(height)
    });
    floors.map(|(height, _)| height).take(MOST_FLOORS).collect()
}
