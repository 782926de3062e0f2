use std::ops::{Add, Mul, Sub};

/// A place or a direction, in metres, with y up.
pub use super::host::types::Vec3;

/// A yaw of 0 faces -z and grows to the left.
pub use super::host::types::Pose;

pub use super::host::bodies::Quat;

/// Short for `Vec3 { x, y, z }`.
pub const fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3 { x, y, z }
}

impl Vec3 {
    pub const ZERO: Self = vec3(0.0, 0.0, 0.0);

    pub fn length(self) -> f32 {
        (self.x * self.x + self.y * self.y + self.z * self.z).sqrt()
    }

    pub fn distance(self, other: Self) -> f32 {
        (self - other).length()
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The same direction with length 1, or zero for zero.
    pub fn normalized(self) -> Self {
        self * (1.0 / self.length().max(f32::MIN_POSITIVE))
    }

    /// A pose here that faces `target`.
    pub fn facing(self, target: Self) -> Pose {
        Pose { position: self, yaw: (self.x - target.x).atan2(self.z - target.z) }
    }
}

impl Add for Vec3 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        vec3(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f32> for Vec3 {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        vec3(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl Quat {
    /// No rotation.
    pub const IDENTITY: Self = Self { x: 0.0, y: 0.0, z: 0.0, w: 1.0 };

    /// Anticlockwise, seen from where the axis points.
    pub fn about(axis: Vec3, radians: f32) -> Self {
        let (sin, w) = (radians / 2.0).sin_cos();
        let Vec3 { x, y, z } = axis.normalized() * sin;
        Self { x, y, z, w }
    }

    /// Turns to the left.
    pub fn from_yaw(radians: f32) -> Self {
        Self::about(vec3(0.0, 1.0, 0.0), radians)
    }
}

/// `other` first, and then this.
impl Mul for Quat {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            x: self.w * other.x + self.x * other.w + self.y * other.z - self.z * other.y,
            y: self.w * other.y - self.x * other.z + self.y * other.w + self.z * other.x,
            z: self.w * other.z + self.x * other.y - self.y * other.x + self.z * other.w,
            w: self.w * other.w - self.x * other.x - self.y * other.y - self.z * other.z,
        }
    }
}

impl Mul<Vec3> for Quat {
    type Output = Vec3;

    fn mul(self, Vec3 { x, y, z }: Vec3) -> Vec3 {
        let turned = self * Self { x, y, z, w: 0.0 } * Self { x: -self.x, y: -self.y, z: -self.z, w: self.w };
        vec3(turned.x, turned.y, turned.z)
    }
}

impl Pose {
    /// The same heading, some metres to its right and ahead.
    pub fn moved(self, right: f32, forward: f32) -> Self {
        let (sin, cos) = self.yaw.sin_cos();
        Self { position: self.position + vec3(cos, 0.0, -sin) * right + vec3(-sin, 0.0, -cos) * forward, ..self }
    }
}

impl From<Vec3> for Pose {
    fn from(position: Vec3) -> Self {
        Self { position, yaw: 0.0 }
    }
}

impl From<Pose> for Vec3 {
    fn from(pose: Pose) -> Self {
        pose.position
    }
}
