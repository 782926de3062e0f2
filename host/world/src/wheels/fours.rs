//! Four vectors that are worked on as one. Each operation rounds as it would alone, on any processor.

use std::ops::{Add, Mul, Sub};

use glam::Vec3;
use wide::f32x4;

#[derive(Clone, Copy)]
pub(super) struct Four([f32x4; 3]);

impl Four {
    pub fn new(vectors: [Vec3; 4]) -> Self {
        Self([0, 1, 2].map(|axis| f32x4::from_array(vectors.map(|vector| vector[axis]))))
    }

    pub fn from_axes(axes: [f32x4; 3]) -> Self {
        Self(axes)
    }

    pub fn splat(vector: Vec3) -> Self {
        Self(vector.to_array().map(f32x4::splat))
    }

    pub fn dot(self, Self([x, y, z]): Self) -> f32x4 {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    pub fn cross(self, Self([x, y, z]): Self) -> Self {
        let [a, b, c] = self.0;
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    pub fn sum(self) -> Vec3 {
        Vec3::from(self.0.map(|axis| axis.to_array().into_iter().sum::<f32>()))
    }
}

impl Add for Four {
    type Output = Self;

    fn add(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] + x, self.0[1] + y, self.0[2] + z])
    }
}

impl Sub for Four {
    type Output = Self;

    fn sub(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }
}

impl Mul<f32x4> for Four {
    type Output = Self;

    fn mul(self, factors: f32x4) -> Self {
        Self([self.0[0] * factors, self.0[1] * factors, self.0[2] * factors])
    }
}
