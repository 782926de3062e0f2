//! Level ground with nothing on it, where a step needs no ray and no contact. Most steps of most rooms are such.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::Ray;
use serde::{Deserialize, Serialize};

use super::nearby::HAIR_M;
use crate::World;
use crate::layout::area_around;
use crate::math::flat;
use crate::meter::cost;

/// How far a person may go before the map is looked at again.
const LEEWAY_M: f32 = 1.0;

/// A space in which the map is only the level top of one box.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Clearing {
    space: Aabb,
    level: f32,
}

impl Clearing {
    pub fn holds(&self, area: &Aabb, level: f32) -> bool {
        self.level == level && self.space.contains(area)
    }
}

impl World {
    pub(super) fn clearing_round(&self, area: &Aabb, level: f32) -> Option<Clearing> {
        self.nav.layout.meter.charge(cost::CONTACT);
        let space = area_around(area.mins, area.maxs, LEEWAY_M, 0.1, 0.1);
        let mut solids = self.terrain().solids().within(&space);
        let floor = solids.next().filter(|floor| floor.shape.as_cuboid().is_some() && solids.next().is_none())?;
        self.nav.layout.meter.charge_each(4, cost::PIECE);
        let is_level_at = |[x, z]: [f32; 2]| {
            let hit = floor.cast_ray(&Ray::new(Vec3::new(x, level + 1.0, z), Vec3::NEG_Y), 2.0, &self.nav.layout.meter);
            hit.is_some_and(|hit| (hit.time_of_impact - 1.0).abs() < HAIR_M && flat(hit.normal).length() < HAIR_M)
        };
        let (low, high) = (space.mins, space.maxs);
        let is_floor =
            [[low.x, low.z], [low.x, high.z], [high.x, low.z], [high.x, high.z]].into_iter().all(is_level_at);
        is_floor.then_some(Clearing { space, level })
    }

    /// Whether no part, prop or car is in an area.
    pub(super) fn has_only_the_map(&self, area: &Aabb) -> bool {
        let layout = &self.nav.layout;
        layout.meter.charge(cost::INDEX);
        let mut groups =
            [&layout.parts, &layout.props, &layout.movers].into_iter().filter(|group| !group.all().is_empty());
        let queries = self.physics.query_pipeline();
        let mut colliders = queries.intersect_aabb_conservative(*area);
        groups.all(|group| group.within(area).next().is_none())
            && colliders.all(|(_, collider)| collider.parent().is_none())
    }
}
