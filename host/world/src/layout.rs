//! The map as it stands now in one room, with its parts and its fixed props, and rays through it.

use std::sync::Arc;

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::{Pose, Ray, RayIntersection};
use runhost_model::saving::as_json;
use runhost_model::saving::lent;
use runhost_model::{PartState, Simulation};
use serde::{Deserialize, Serialize};

use crate::meter::{Halt, Meter, cost};
use crate::solid::{Solid, Solids};
use crate::{Terrain, parts, simulation_1};

#[derive(Serialize, Deserialize)]
pub(crate) struct Layout {
    pub simulation: Simulation,
    #[serde(skip, default = "lent")]
    pub terrain: Arc<Terrain>,
    /// The shapes of the solid parts, where they are now.
    pub parts: Solids,
    /// The solid props that stay where they are put.
    pub props: Solids,
    /// Those that have a motion, where they are now.
    pub movers: Solids,
    pub meter: Meter,
    #[serde(with = "as_json")]
    changed_parts: Vec<PartState>,
}

impl Layout {
    pub fn new(terrain: Arc<Terrain>, simulation: Simulation, halt: Halt) -> Self {
        let parts = Solids::new(terrain.part_solids().concat());
        Self {
            simulation,
            terrain,
            parts,
            props: Solids::default(),
            movers: Solids::default(),
            meter: Meter::new(halt),
            changed_parts: Vec::new(),
        }
    }

    /// `changed` lists the parts that aren't as the map has them, in the map's order. True if that is news.
    pub fn set_parts(&mut self, changed: &[PartState]) -> bool {
        if changed == self.changed_parts {
            return false;
        }
        self.changed_parts = changed.to_vec();
        let (mut solids, mut changed) = (Vec::new(), changed.iter().peekable());
        for (part, own) in self.terrain.map().geometry.parts.iter().zip(self.terrain.part_solids()) {
            let state = changed.next_if(|state| *state.name == part.name);
            let offset = state.map_or(Vec3::ZERO, |state| state.offset.into());
            let turned = state.filter(|state| state.turn.is_some()).map(parts::pose_of);
            if state.is_none_or(|state| state.solid) {
                let turn = |solid: &Solid, pose: Pose| Solid::new(pose * solid.pose, solid.shape.clone(), solid.owner);
                solids.extend(
                    own.iter().map(|solid| turned.map_or_else(|| solid.moved(offset), |pose| turn(solid, pose))),
                );
            }
        }
        self.meter.charge_each(solids.len(), cost::INDEX);
        self.parts = Solids::new(solids);
        true
    }

    pub fn groups(&self) -> [&Solids; 4] {
        [self.terrain.solids(), &self.parts, &self.props, &self.movers]
    }

    pub fn solids_in(&self, area: Aabb) -> impl Iterator<Item = &Solid> {
        self.groups().into_iter().filter(|group| !group.all().is_empty()).flat_map(move |group| group.within(&area))
    }

    /// Whether the map and its parts leave the line between two points clear.
    pub fn can_see(&self, from: Vec3, to: Vec3) -> bool {
        (to - from).try_normalize().is_none_or(|way| self.cast_ray(&Ray::new(from, way), from.distance(to)).is_none())
    }

    pub fn ground_below(&self, point: Vec3, depth: f32) -> Option<Vec3> {
        let ray = Ray::new(point, Vec3::NEG_Y);
        self.cast_ray(&ray, depth).filter(|hit| hit.time_of_impact > 0.0).map(|hit| ray.point_at(hit.time_of_impact))
    }

    /// Through the map and its parts.
    pub fn cast_ray(&self, ray: &Ray, length: f32) -> Option<RayIntersection> {
        self.meter.halt.check();
        if !self.simulation.work_is_bounded() {
            return simulation_1::cast_ray(self, ray, length);
        }
        self.first_of(&self.groups()[..2], ray, length, |_| true).map(|(_, hit)| hit)
    }

    /// The first solid between two points, of those that count. Here fixed props are solids too.
    pub fn first_between(
        &self,
        from: Vec3,
        to: Vec3,
        counts: impl Fn(&Solid) -> bool,
    ) -> Option<(&Solid, RayIntersection)> {
        self.first_of(&self.groups(), &Ray::new(from, (to - from).try_normalize()?), from.distance(to), counts)
    }

    fn first_of<'a>(
        &self,
        groups: &[&'a Solids],
        ray: &Ray,
        length: f32,
        counts: impl Fn(&Solid) -> bool,
    ) -> Option<(&'a Solid, RayIntersection)> {
        groups.iter().fold(None, |nearest: Option<(&Solid, RayIntersection)>, group| {
            let length = nearest.map_or(length, |(_, hit)| hit.time_of_impact);
            group.cast_ray(ray, length, &self.meter, &counts).or(nearest)
        })
    }
}

/// The box round two points, grown by `sideways` in x and z, and by `below` and `above`.
pub(crate) fn area_around(a: Vec3, b: Vec3, sideways: f32, below: f32, above: f32) -> Aabb {
    let (low, high) = (Vec3::new(sideways, below, sideways), Vec3::new(sideways, above, sideways));
    Aabb::new(a.min(b) - low, a.max(b) + high).loosened(0.001)
}
