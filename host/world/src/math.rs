//! Headings and directions, through `libm` so that every platform agrees.

use std::f32::consts::{PI, TAU};

use glam::{EulerRot, Quat, Vec3};
use runhost_artifact::map;
use runhost_model::Controls;
use serde::{Deserialize, Serialize};

/// The middle of something's underside, and its heading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub position: Vec3,
    pub yaw: f32,
}

impl From<map::Placement> for Placement {
    fn from(placement: map::Placement) -> Self {
        Self { position: placement.position.into(), yaw: placement.yaw }
    }
}

/// The level directions to the right of, and ahead of, a heading.
pub fn right_and_forward(yaw: f32) -> (Vec3, Vec3) {
    let (sin, cos) = libm::sincosf(yaw);
    (Vec3::new(cos, 0.0, -sin), Vec3::new(-sin, 0.0, -cos))
}

pub fn direction(yaw: f32, pitch: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(pitch);
    right_and_forward(yaw).1 * cos + Vec3::Y * sin
}

pub fn yaw_of(direction: Vec3) -> f32 {
    libm::atan2f(-direction.x, -direction.z)
}

pub fn pitch_of(direction: Vec3) -> f32 {
    libm::atan2f(direction.y, flat(direction).length())
}

/// Of the angles in a state.
pub fn rotation_of([yaw, pitch, roll]: [f32; 3]) -> Quat {
    Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
}

pub fn heading(rotation: Quat) -> f32 {
    yaw_of(rotation * Vec3::NEG_Z)
}

pub fn flat(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// The same angle, within half a turn of zero.
pub fn wrap(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

pub fn look_along(controls: &mut Controls, direction: Vec3) {
    controls.set_look(yaw_of(direction), pitch_of(direction));
}

/// Sets the keys that walk along `direction`, wherever the controls look.
pub fn walk_along(controls: &mut Controls, direction: Vec3) {
    let (right, forward) = right_and_forward(controls.yaw());
    controls.set_axes([direction.dot(right), direction.dot(forward)]);
}
