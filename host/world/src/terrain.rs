//! A map's shapes, built once and shared by every room that plays on it.

use glam::{Quat, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};
use rapier3d::prelude::{Pose, Ray, SharedShape};
use runhost_artifact::Map;
use runhost_protocol::scene::{Collider, MapGeometry, OrientedBox};

use crate::nav::SharedTiles;

/// How far below the map's lowest point something counts as having fallen out.
const FALL_M: f32 = 15.0;

pub struct Terrain {
    /// Without its colliders, which are in `solids` and `parts`.
    map: Map,
    solids: Vec<Solid>,
    tree: Bvh,
    parts: Vec<Vec<Solid>>,
    pieces: usize,
    pub(crate) tiles: SharedTiles,
}

#[derive(Clone)]
pub(crate) struct Solid {
    pub pose: Pose,
    pub shape: SharedShape,
    pub aabb: Aabb,
}

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
    pub floor: f32,
}

impl Terrain {
    pub fn new(mut map: Map) -> Result<Self, String> {
        let build = |colliders: &mut Vec<Collider>| colliders.drain(..).map(Solid::new).collect::<Result<Vec<_>, _>>();
        let solids = build(&mut map.geometry.colliders)?;
        let parts: Vec<_> =
            map.geometry.parts.iter_mut().map(|part| build(&mut part.colliders)).collect::<Result<_, _>>()?;
        let aabbs: Vec<Aabb> = solids.iter().map(|solid| solid.aabb).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &aabbs);
        crate::overlaps::check_map(&solids, &tree, &parts)?;
        let pieces = solids.iter().chain(parts.iter().flatten()).map(|solid| solid.pieces_in(&solid.aabb)).sum();
        Ok(Self { map, solids, tree, parts, pieces, tiles: SharedTiles::default() })
    }

    /// The terrain as a client can know it.
    pub fn from_geometry(geometry: MapGeometry) -> Result<Self, String> {
        Self::new(Map { geometry, ..Map::default() })
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    pub(crate) fn solids(&self) -> &[Solid] {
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

    pub(crate) fn solids_in<'a>(&'a self, area: &Aabb) -> impl Iterator<Item = &'a Solid> + use<'a> {
        self.indexes_in(area).map(|index| &self.solids[index as usize])
    }

    pub(crate) fn indexes_in<'a>(&'a self, area: &Aabb) -> impl Iterator<Item = u32> + use<'a> {
        // `intersect_aabb` would tie the solids' lifetime to the area's.
        let area = BvhNode::leaf(*area, 0);
        self.tree.leaves(move |node| node.intersects(&area))
    }

    pub(crate) fn solids_along(&self, ray: Ray, length: f32) -> impl Iterator<Item = &Solid> {
        let crossed = self.tree.leaves(move |node| node.cast_ray(&ray, length) <= length);
        crossed.map(|leaf| &self.solids[leaf as usize])
    }
}

impl Solid {
    fn new(collider: Collider) -> Result<Self, String> {
        let (pose, shape) = match collider {
            Collider::Box(shape) => {
                let [x, y, z] = shape.half_size;
                (pose_of(&shape), SharedShape::cuboid(x, y, z))
            }
            Collider::Mesh { vertices, triangles } => {
                if triangles.iter().flatten().any(|&index| index as usize >= vertices.len()) {
                    return Err("a mesh names a vertex that it doesn't have".to_owned());
                }
                let mesh = SharedShape::trimesh(vertices.into_iter().map(Vec3::from).collect(), triangles);
                (Pose::IDENTITY, mesh.map_err(|error| format!("a mesh can't be collided with: {error}"))?)
            }
        };
        Ok(Self { aabb: shape.compute_aabb(&pose).loosened(0.001), pose, shape })
    }

    /// How many of its boxes or triangles are in an area.
    pub fn pieces_in(&self, area: &Aabb) -> usize {
        match self.shape.as_trimesh() {
            _ if !self.aabb.intersects(area) => 0,
            Some(mesh) => mesh.bvh().intersect_aabb(&area.transform_by(&self.pose.inverse())).count(),
            None => 1,
        }
    }

    pub fn moved(&self, offset: Vec3) -> Self {
        let pose = Pose::from_parts(self.pose.translation + offset, self.pose.rotation);
        Self { pose, shape: self.shape.clone(), aabb: Aabb::new(self.aabb.mins + offset, self.aabb.maxs + offset) }
    }
}

pub(crate) fn pose_of(shape: &OrientedBox) -> Pose {
    Pose::from_parts(shape.center.into(), Quat::from_array(shape.rotation))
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
