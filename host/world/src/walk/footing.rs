//! What a person stands on.
//!
//! One ray under its middle is enough nearly always. Where that finds a crack or a drop, a foot as wide as the body
//! may still hold it up. Where it finds only steep faces, they hold it if together they leave no steep way down.

use glam::{DVec2, Vec3, Vec3Swizzles};
use rapier3d::prelude::Ray;
use runhost_model::kinds::MOVEMENT;

use super::nearby::{Capsule, Nearby};
use crate::layout::area_around;
use crate::math::flat;
use crate::outline::Outline;
use crate::solid::Owner;

/// Of the body's radius. Under 1, so that a foot never reaches a wall that the body touches.
const FOOT_SHARE: f32 = 0.9;
/// The steep faces within this of a person's middle are those that it stands between.
const TOE_M: f32 = 0.12;
/// So near counts as touching.
pub(super) const TOUCH_M: f32 = 0.03;
/// What the body leans on is slippery: however flat, it counts as this steep.
const SLIPPERY_NORMAL_Y: f32 = 0.5;
/// Bounds the work in a pit with many sides. Faces that differ by less than about 15° count once.
const MOST_NORMALS: usize = 24;
const SAME_NORMAL: f32 = 0.965;

#[derive(Clone, Copy)]
pub(crate) struct Ground {
    pub owner: Owner,
    pub height: f32,
    /// It points up.
    pub normal: Vec3,
}

impl Ground {
    pub fn is_walkable(&self) -> bool {
        self.normal.y >= MOVEMENT.walkable_normal_y
    }
}

/// The most that walkable ground rises in a metre.
pub(crate) fn steepest_slope() -> f32 {
    (1.0 - MOVEMENT.walkable_normal_y * MOVEMENT.walkable_normal_y).sqrt() / MOVEMENT.walkable_normal_y
}

impl Nearby<'_> {
    pub fn under_middle(&self, at: Vec3, bottom: f32, top: f32) -> Option<Ground> {
        let (owner, hit) = self.cast_ray(&Ray::new(at.with_y(top), Vec3::NEG_Y), top - bottom, |_| true)?;
        Some(Ground { owner, height: top - hit.time_of_impact, normal: hit.normal * hit.normal.y.signum() })
    }

    /// The highest walkable ground under any of the foot.
    pub fn under_foot(&self, capsule: &Capsule, at: Vec3, bottom: f32, top: f32) -> Option<Ground> {
        let faces = self.faces_round(at, capsule.radius * FOOT_SHARE, bottom, top, MOVEMENT.walkable_normal_y);
        let in_reach = faces.map(|(ground, _)| ground).filter(|ground| (bottom..=top).contains(&ground.height));
        in_reach.max_by(|a, b| (a.height + 0.0).total_cmp(&(b.height + 0.0)))
    }

    /// Whether what it touches leaves it no way down that is too steep to stand on.
    pub fn wedges(&self, capsule: &Capsule, feet: Vec3) -> bool {
        let underfoot = self.faces_round(feet, TOE_M, feet.y - TOUCH_M, feet.y + MOVEMENT.step_height, 0.02);
        let underfoot = underfoot.filter(|(_, highest)| *highest >= feet.y - TOUCH_M).map(|(ground, _)| ground.normal);
        let leant_on = self.normals(capsule, feet, TOUCH_M).filter(|normal| normal.y > -0.3).map(|normal| {
            let y = normal.y.clamp(0.0, SLIPPERY_NORMAL_Y);
            flat(normal).normalize_or_zero() * (1.0 - y * y).sqrt() + Vec3::Y * y
        });
        let mut normals: Vec<Vec3> = Vec::new();
        for normal in underfoot.chain(leant_on) {
            if normals.len() < MOST_NORMALS && normals.iter().all(|known| known.dot(normal) < SAME_NORMAL) {
                normals.push(normal);
            }
        }
        // The steepest way down is straight down, down one face, or along the crease of two.
        let down_faces = normals.iter().map(|&normal| Vec3::NEG_Y.reject_from_normalized(normal));
        let creases = normals.iter().flat_map(|a| normals.iter().map(|b| a.cross(*b)));
        let mut ways = [Vec3::NEG_Y].into_iter().chain(down_faces).chain(creases).filter_map(Vec3::try_normalize);
        let is_steep = |way: Vec3| -way.y > steepest_slope() * flat(way).length();
        !ways.any(|way| is_steep(way) && normals.iter().all(|normal| normal.dot(way) > -1e-3))
    }

    /// Each face within `radius` of a point, with the height of its highest spot there.
    fn faces_round(
        &self,
        at: Vec3,
        radius: f32,
        bottom: f32,
        top: f32,
        least_normal_y: f32,
    ) -> impl Iterator<Item = (Ground, f32)> {
        let middle: DVec2 = at.as_dvec3().xz();
        let foot = Outline::octagon(middle, radius.into());
        let pieces = self.pieces_in(area_around(at.with_y(bottom), at.with_y(top), radius, 0.0, 0.0));
        let faces = pieces.flat_map(move |(owner, piece)| {
            piece.faces(least_normal_y.into()).into_iter().map(move |face| (owner, face))
        });
        faces.filter_map(move |(owner, face)| {
            let covered = foot.clipped_by_all(face.outline.half_planes());
            let heights = || covered.corners().iter().map(|&corner| face.plane.height(corner));
            let (lowest, highest) = (heights().reduce(f64::min)?, heights().reduce(f64::max)?);
            // A slope that is beside the middle is followed down to it, and never up.
            let height = face.plane.height(middle).min(highest) as f32;
            let normal = Vec3::new(-face.plane.gradient.x as f32, 1.0, -face.plane.gradient.y as f32).normalize();
            (lowest as f32 <= top).then_some((Ground { owner, height, normal }, highest as f32))
        })
    }
}
