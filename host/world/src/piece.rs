//! A box or a triangle as its corners, and the faces of it that could be stood on.

use glam::{DVec2, DVec3, Vec3Swizzles};
use parry3d::shape::Shape;
use rapier3d::prelude::Pose;
use serde::{Deserialize, Serialize};

use crate::outline::{Outline, Plane};

/// Bit 0, 1 or 2 of a box's corner says which end of x, y or z it is at.
const BOX_FACES: [[usize; 4]; 6] = [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]];
const BOX_EDGES: [[usize; 2]; 12] =
    [[0, 1], [2, 3], [4, 5], [6, 7], [0, 2], [1, 3], [4, 6], [5, 7], [0, 4], [1, 5], [2, 6], [3, 7]];
const TRIANGLE_EDGES: [[usize; 2]; 3] = [[0, 1], [1, 2], [2, 0]];

pub(crate) enum Piece {
    Box([DVec3; 8]),
    Triangle([DVec3; 3]),
}

/// A face that looks up, as it is seen from above.
#[derive(Serialize, Deserialize)]
pub(crate) struct Face {
    pub outline: Outline,
    pub plane: Plane,
}

impl Piece {
    /// Triangle `number` of a mesh, or a box.
    pub fn of(pose: &Pose, shape: &dyn Shape, number: u32) -> Self {
        let (turn, place) = (pose.rotation.as_dquat().normalize(), pose.translation.as_dvec3());
        if let Some(mesh) = shape.as_trimesh() {
            return Self::Triangle(mesh.triangle(number).vertices().map(|corner| turn * corner.as_dvec3() + place));
        }
        let half = shape.compute_local_aabb().half_extents().as_dvec3();
        let end = |corner: usize, bit: usize| if corner >> bit & 1 == 1 { 1.0 } else { -1.0 };
        Self::Box(std::array::from_fn(|n| turn * (half * DVec3::new(end(n, 0), end(n, 1), end(n, 2))) + place))
    }

    pub fn corners(&self) -> &[DVec3] {
        match self {
            Self::Box(corners) => corners,
            Self::Triangle(corners) => corners,
        }
    }

    pub fn edges(&self) -> &'static [[usize; 2]] {
        match self {
            Self::Box(_) => &BOX_EDGES,
            Self::Triangle(_) => &TRIANGLE_EDGES,
        }
    }

    /// Its faces whose normals have at least this y. A triangle has two sides, so one of them looks up.
    pub fn faces(&self, least_normal_y: f64) -> Vec<Face> {
        let face = |numbers: &[usize], outwards: DVec3| {
            let corner = |index: usize| self.corners()[numbers[index]];
            let normal = (corner(1) - corner(0)).cross(corner(2) - corner(0)).try_normalize()?;
            let normal = if normal.dot(outwards) < 0.0 { -normal } else { normal };
            (normal.y >= least_normal_y).then(|| {
                let corners: Vec<DVec2> = (0..numbers.len()).map(|index| corner(index).xz()).collect();
                Face { outline: Outline::new(corners), plane: Plane::through(corner(0), normal) }
            })
        };
        match self {
            Self::Triangle(_) => face(&[0, 1, 2], DVec3::Y).into_iter().collect(),
            Self::Box(corners) => {
                let outwards = |side: &[usize; 4]| corners[side[0]] + corners[side[2]] - corners[0] - corners[7];
                BOX_FACES.iter().filter_map(|side| face(side, outwards(side))).collect()
            }
        }
    }
}
