//! What an author's tools ask of a map and of a world. No room's run depends on any of it.

use std::sync::Arc;

use glam::{Quat, Vec3};
use rapier3d::prelude::Ray;
use runhost_model::scene::OrientedBox;
use runhost_model::{EntityId, Property, Simulation};

use super::{Fit, Nav, Reach};
use crate::layout::{Layout, area_around};
use crate::math::flat;
use crate::piece::Face;
use crate::solid::Solid;
use crate::{Entity, Halt, Pilot, Terrain, World};

/// A marker is often on a table or a wall. It counts as reached from this near, beside and below it.
const NEAR_M: f32 = 2.5;
const OVERHEAD_M: f32 = 4.0;
/// And it may be this deep in what it is on, or behind. Any more, and that is a wall.
const EMBEDDED_M: f32 = 0.75;
/// A larger closed mesh may be a building, with its faces turned the wrong way.
const WIDEST_TRAP_M: f32 = 10.0;
/// A spawn point may be sunk this far into the ground.
const SUNK_M: f32 = 1.0;
/// Each start is another search for whatever the others don't reach.
const MOST_STARTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpawnFault {
    /// By this many metres.
    OffTheMap(f32),
    InABox,
    /// All round it are the backs of one mesh's faces.
    InAMesh,
    /// As that, and the mesh is too small to be meant as a place to play.
    InAShape,
    NoGround,
}

pub struct Inspector {
    /// With the parts where the map has them, and without them: a door may open, and a bridge may be there.
    navs: [Nav; 2],
    size: [f32; 3],
    starts: Vec<Vec3>,
}

/// What one entity sees: all within `range` of its eye, and within half of `angle` to either side of `ahead`.
pub struct Cone {
    pub eye: Vec3,
    pub ahead: Vec3,
    pub range: f32,
    pub angle: f32,
}

impl Inspector {
    /// For a person of this size.
    pub fn new(terrain: &Arc<Terrain>, size: [f32; 3]) -> Self {
        let mut navs = [(); 2].map(|()| Nav::new(terrain.clone(), Simulation::NEWEST, Halt::default()));
        navs[0].survey(Vec::new());
        let mut inspector = Self { navs, size, starts: Vec::new() };
        for spawn in terrain.map().spawns.iter().map(|spawn| Vec3::from(spawn.at.position)) {
            if inspector.starts.len() < MOST_STARTS
                && inspector.spawn_fault(spawn).is_none()
                && !inspector.reaches(spawn)
            {
                inspector.starts.push(spawn);
            }
        }
        inspector
    }

    pub fn spawn_fault(&self, feet: Vec3) -> Option<SpawnFault> {
        let layout = &self.navs[0].layout;
        let (bounds, chest) = (layout.terrain.bounds(), feet + Vec3::Y * self.size[1] / 2.0);
        let outside = feet.distance(feet.max(bounds.low - Vec3::Y * SUNK_M).min(bounds.high.with_y(f32::MAX)));
        let area = area_around(chest, chest, 0.0, 0.0, 0.0);
        let mut round_it = layout.terrain.solids().within(&area);
        let span = bounds.low.distance(bounds.high) + chest.distance(bounds.low);
        let encloses = |solid: &Solid| {
            let meets_a_back = |way| {
                let hit = solid.shape.cast_ray_and_get_normal(&solid.pose, &Ray::new(chest, way), span, false);
                solid.shape.as_trimesh().zip(hit).is_some_and(|(mesh, hit)| mesh.is_backface(hit.feature))
            };
            Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).all(meets_a_back)
        };
        if outside > 0.0 {
            Some(SpawnFault::OffTheMap(outside))
        } else if layout.terrain.solids().within(&area).any(|solid| solid.holds(chest)) {
            Some(SpawnFault::InABox)
        } else if let Some(solid) = round_it.find(|solid| encloses(solid)) {
            let is_small = solid.shape.compute_aabb(&solid.pose).extents().with_y(0.0).max_element() <= WIDEST_TRAP_M;
            Some(if is_small { SpawnFault::InAShape } else { SpawnFault::InAMesh })
        } else {
            layout.cast_ray(&Ray::new(chest, Vec3::NEG_Y), span).is_none().then_some(SpawnFault::NoGround)
        }
    }

    /// On foot from a spawn point, with no jump and no ride.
    pub fn reaches(&mut self, place: Vec3) -> bool {
        let up = Vec3::Y * self.size[1];
        self.gets(place, |layout, end| {
            let (way, length) = (place + up / 2.0 - (end + up)).normalize_and_length();
            let is_hidden =
                || length > EMBEDDED_M && layout.cast_ray(&Ray::new(end + up, way), length - EMBEDDED_M).is_some();
            flat(place - end).length() <= NEAR_M && (-NEAR_M..=OVERHEAD_M).contains(&(place.y - end.y)) && !is_hidden()
        })
    }

    pub fn reaches_zone(&mut self, area: &OrientedBox) -> bool {
        let (center, turn, half) =
            (Vec3::from(area.center), Quat::from_array(area.rotation), Vec3::from(area.half_size));
        let body = Vec3::from(self.size) / 2.0;
        let touches =
            |_: &Layout, end: Vec3| (turn.inverse() * (end + Vec3::Y * body.y - center)).abs().cmple(half + body).all();
        // Its floor first, where people usually stand.
        [-half.y, 0.0].into_iter().any(|height| self.gets(center + turn * Vec3::Y * height, touches))
    }

    fn gets(&mut self, goal: Vec3, is_there: impl Fn(&Layout, Vec3) -> bool) -> bool {
        let fit = Fit::person(self.size);
        let ends_there = |nav: &mut Nav, start: Vec3| {
            // With no mesh, or on a way that is too long, nothing is known against it.
            let Some(mesh) = nav.mesh_for(&fit) else { return true };
            let path = nav.queue.find_now(&nav.layout, mesh, start, goal);
            path.reach == Reach::Partway || is_there(&nav.layout, path.corners.last().copied().unwrap_or(start))
        };
        self.starts.iter().any(|&start| self.navs.iter_mut().any(|nav| ends_there(nav, start)))
    }
}

impl Terrain {
    /// The corners of each polygon that a person of this size can stand on.
    pub fn walkable(&self, size: [f32; 3]) -> Vec<Vec<Vec3>> {
        let fit = Fit::person(size);
        let meshes = || self.meshes.iter();
        let mesh = meshes().find(|mesh| mesh.fit == fit).or_else(|| meshes().find(|mesh| mesh.fit.holds(&fit)));
        let corners = |face: &Face| face.outline.corners().iter().map(|&at| face.plane.point(at).as_vec3()).collect();
        mesh.into_iter().flat_map(|mesh| &mesh.polygons).map(corners).collect()
    }
}

impl Pilot {
    /// The corners that lie ahead, in order.
    pub fn path(&self) -> Vec<Vec3> {
        self.route.corners_ahead().collect()
    }
}

impl Entity {
    /// Empty for a pawn, and for whoever is going nowhere.
    pub fn path(&self) -> Vec<Vec3> {
        let mind = self.person().and_then(|person| person.mind.as_ref()).filter(|_| !self.is_dead());
        mind.map(|mind| mind.pilot.path()).unwrap_or_default()
    }

    pub fn cone(&self) -> Option<Cone> {
        (self.is(Property::Sight) && !self.is_dead()).then(|| Cone {
            eye: self.eye(),
            ahead: flat(self.whole_rotation() * Vec3::NEG_Z).normalize_or_zero(),
            range: self.value(Property::Sight),
            angle: self.value(Property::SightAngle),
        })
    }
}

impl World {
    pub fn zones_of(&self, entity: EntityId) -> Vec<&str> {
        self.get(entity).into_iter().flat_map(|entity| &entity.zones).map(|&zone| self.zone_name(zone)).collect()
    }
}
