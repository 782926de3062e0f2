//! The hull that a prop collides as. It is made when the mission is built, and kept in the manifest.

use std::f32::consts::PI;

use glam::Vec3;
use runhost_model::{Limits, bounds};

use super::read::read_vertices;
use crate::Problem;
use crate::problems::without_panic;

/// A hull that is thinner than this in any direction has no inside to collide with.
const THINNEST_M: f32 = 0.02;

/// The outermost corners of a model, placed as clients show it: scaled to fit `size`, standing on the underside of
/// that, and turned from facing +z to -z.
pub fn hull_of(glb: &[u8], size: [f32; 3], limits: &Limits) -> Result<Vec<[f32; 3]>, Problem> {
    let vertices = without_panic(|| read_vertices(glb, limits.map_triangles))?;
    let (low, high) = vertices.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
    let (size, half_size) = (Vec3::from(size), Vec3::from(size) / 2.0);
    let (scale, underside) = ((size / (high - low)).min_element(), ((low + high) / 2.0).with_y(low.y));
    let place = |vertex: Vec3| {
        let turned = (vertex - underside) * scale * Vec3::new(-1.0, 1.0, -1.0);
        (turned - Vec3::Y * half_size.y).max(-half_size).min(half_size)
    };
    let placed: Vec<Vec3> = vertices.into_iter().map(place).collect();

    let mut corners = Vec::new();
    for way in directions() {
        let outermost = placed.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
        corners.extend(outermost.filter(|corner| !corners.contains(corner)));
    }
    if !scale.is_finite() || !has_volume(&corners) {
        return Err("it is flat, so it has no hull; give the prop another `shape`".into());
    }
    Ok(corners.into_iter().map(Into::into).collect())
}

/// Along the axes, and then evenly spread on a spiral.
fn directions() -> impl Iterator<Item = Vec3> {
    let count = bounds::HULL_CORNERS - 6;
    let golden_angle = PI * (3.0 - 5.0_f32.sqrt());
    let spiral = (0..count).map(move |index| {
        let y = 1.0 - (index as f32 + 0.5) * 2.0 / count as f32;
        let (sin, cos) = libm::sincosf(index as f32 * golden_angle);
        Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + Vec3::Y * y
    });
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain(spiral)
}

/// Takes the corner that is farthest from a first one, then from their line, and then from the plane of those three.
fn has_volume(corners: &[Vec3]) -> bool {
    let mut ways: Vec<Vec3> = corners.iter().map(|corner| corner - corners[0]).collect();
    (0..3).all(|_| {
        let longest = ways.iter().copied().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        ways.iter_mut().for_each(|way| *way = way.reject_from_normalized(longest.normalize_or_zero()));
        longest.length() >= THINNEST_M
    })
}
