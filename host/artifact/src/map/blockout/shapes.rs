//! The shapes of a blockout's things. Each fills the cube from -0.5 to 0.5, and has flat faces.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

/// Few enough that one is a cheap collider.
const SIDES: u32 = 16;
const BALL_BANDS: u32 = 8;

/// Faces as corners of the unit cube, whose bits are x, y and z; anticlockwise from outside.
const CUBE: &[&[u8]] = &[&[0, 1, 5, 4], &[2, 6, 7, 3], &[0, 2, 3, 1], &[4, 5, 7, 6], &[0, 4, 6, 2], &[1, 3, 7, 5]];
/// It rises towards -z, the way that a yaw of 0 faces.
const WEDGE: &[&[u8]] = &[&[0, 1, 5, 4], &[2, 4, 5, 3], &[0, 2, 3, 1], &[0, 4, 2], &[1, 3, 5]];

/// A cylinder and a cone stand upright.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    Box,
    Wedge,
    Ball,
    Cylinder,
    Cone,
}

impl Shape {
    pub const NAMES: [&str; 5] = ["box", "wedge", "ball", "cylinder", "cone"];
    const ALL: [Self; 5] = [Self::Box, Self::Wedge, Self::Ball, Self::Cylinder, Self::Cone];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.into_iter().zip(Self::ALL).find(|(own, _)| *own == name).map(|(_, shape)| shape)
    }

    /// Three of each for a triangle.
    pub fn positions_and_normals(self) -> [Vec<Vec3>; 2] {
        let (mut positions, mut normals) = (Vec::new(), Vec::new());
        for face in self.faces() {
            for pair in face[1..].windows(2) {
                let [a, b, c] = [face[0], pair[0], pair[1]];
                // A face that meets the axis has two corners there.
                let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
                positions.extend([a, b, c]);
                normals.extend([normal; 3]);
            }
        }
        [positions, normals]
    }

    fn faces(self) -> Vec<Vec<Vec3>> {
        let corner = |bits: &u8| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
        let of_corners = |faces: &[&[u8]]| faces.iter().map(|face| face.iter().map(corner).collect()).collect();
        let parallel = |band: u32| {
            let angle = PI * band as f32 / BALL_BANDS as f32;
            (if band.is_multiple_of(BALL_BANDS) { 0.0 } else { libm::sinf(angle) / 2.0 }, -libm::cosf(angle) / 2.0)
        };
        match self {
            Self::Box => of_corners(CUBE),
            Self::Wedge => of_corners(WEDGE),
            Self::Ball => lathe(&(0..=BALL_BANDS).map(parallel).collect::<Vec<_>>()),
            Self::Cylinder => lathe(&[(0.0, -0.5), (0.5, -0.5), (0.5, 0.5), (0.0, 0.5)]),
            Self::Cone => lathe(&[(0.0, -0.5), (0.5, -0.5), (0.0, 0.5)]),
        }
    }
}

/// Turns an outline of radii and heights, from the bottom up, about y.
fn lathe(outline: &[(f32, f32)]) -> Vec<Vec<Vec3>> {
    let at = |(radius, y): (f32, f32), side: u32| {
        let angle = TAU * (side % SIDES) as f32 / SIDES as f32;
        Vec3::new(radius * libm::sinf(angle), y, radius * libm::cosf(angle))
    };
    let band = |pair: &[(f32, f32)]| {
        let (low, high) = (pair[0], pair[1]);
        (0..SIDES).map(move |side| vec![at(low, side), at(low, side + 1), at(high, side + 1), at(high, side)])
    };
    outline.windows(2).flat_map(band).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_is_closed_and_faces_outwards() {
        let volume = |shape: Shape| -> f32 {
            let [positions, _] = shape.positions_and_normals();
            positions.chunks(3).map(|corners| corners[0].dot(corners[1].cross(corners[2])) / 6.0).sum()
        };
        for (shape, whole) in Shape::ALL.into_iter().zip([1.0, 0.5, PI / 6.0, PI / 4.0, PI / 12.0]) {
            assert!((0.92..=1.0001).contains(&(volume(shape) / whole)), "{} of {whole}", volume(shape));
        }
    }
}
