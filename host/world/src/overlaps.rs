//! Bounds the pairs that rapier is given. Things in one spot make a pair with each other, and a step can't be stopped
//! half way: two thousand crates would take gigabytes. So the pairs are counted first, by their boxes.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use runhost_model::bounds::{BODY_OVERLAPS, COLLIDER_OVERLAPS, MAP_OVERLAPS};

use crate::solid::Solid;
use crate::{Refused, World};

/// Rapier pairs things that are about to touch, and looks further still for a mesh's triangles.
const BODY_MARGIN_M: f32 = 0.02;
const MAP_MARGIN_M: f32 = 0.15;

impl World {
    /// Refuses a step that would go over a limit. An ordinary room is too small to need counting.
    pub(crate) fn check_overlaps(&self) -> Result<(), Refused> {
        let (bodies, terrain) = (self.physics.bodies.len(), self.terrain());
        let (many_bodies, much_map) = (bodies * bodies / 2 > BODY_OVERLAPS, bodies * terrain.pieces() > MAP_OVERLAPS);
        if !many_bodies && !much_map {
            return Ok(());
        }
        let (awake, asleep) = self.swept_boxes();
        if awake.len() * (awake.len() + asleep.len()) > BODY_OVERLAPS && many_bodies {
            let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &[&awake[..], &asleep].concat());
            let pairs =
                (0..).zip(&awake).flat_map(|(own, area)| tree.intersect_aabb(area).filter(move |&other| other > own));
            if pairs.take(BODY_OVERLAPS + 1).count() > BODY_OVERLAPS {
                return Err(format!(
                    "too many cars and props are in one spot: over the limit of {BODY_OVERLAPS} overlaps"
                ));
            }
        }
        if !much_map {
            return Ok(());
        }
        let mut pairs = 0;
        // What is at rest makes new pairs only when it is put somewhere, or a part comes to it.
        let changed = awake.iter().chain(asleep.iter().filter(|_| self.was_rearranged));
        for area in changed.map(|area| area.loosened(MAP_MARGIN_M)) {
            self.nav.layout.meter.halt.check();
            for solid in terrain.solids().within(&area).chain(self.nav.layout.parts.all()) {
                pairs += solid.pieces_in(&area).count();
                if pairs > MAP_OVERLAPS {
                    return Err(format!(
                        "cars and props touch too much of the map: over the limit of {MAP_OVERLAPS} boxes and triangles"
                    ));
                }
            }
        }
        Ok(())
    }

    /// Where each body may be in this step: those that can move in it, and the rest.
    fn swept_boxes(&self) -> (Vec<Aabb>, Vec<Aabb>) {
        let (mut awake, mut asleep) = (Vec::new(), Vec::new());
        for entity in self.entities.iter() {
            let Some(body) = entity.handle().map(|handle| &self.physics.bodies[handle]) else { continue };
            let swept = entity.swept_box(body).loosened(BODY_MARGIN_M);
            if body.is_enabled() {
                if body.is_kinematic() || body.is_dynamic() && !body.is_sleeping() { &mut awake } else { &mut asleep }
                    .push(swept);
            }
        }
        (awake, asleep)
    }
}

/// A map's own colliders are paired once a room has brought them in, and a part's again whenever it moves, perhaps onto all others.
pub(crate) fn check_map(solids: &[Solid], tree: &Bvh, parts: &[Vec<Solid>]) -> Result<(), Refused> {
    let of_parts: usize = parts.iter().map(Vec::len).sum();
    let pairs = (0..).zip(solids).flat_map(|(own, solid)| {
        let area = solid.aabb.loosened(MAP_MARGIN_M);
        tree.leaves(move |node| node.aabb().intersects(&area)).filter(move |&other| other > own)
    });
    if pairs.take(COLLIDER_OVERLAPS + 1).count() + of_parts * (solids.len() + of_parts) > COLLIDER_OVERLAPS {
        return Err(format!(
            "its colliders overlap in over {COLLIDER_OVERLAPS} pairs, where a part's count as overlapping all others; join small ones into meshes"
        ));
    }
    Ok(())
}
