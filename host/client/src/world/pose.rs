//! Where something is, and blending two such places.

use glam::{EulerRot, Quat, Vec3};
use runhost_protocol::{Entity, PartState, PartTurn};
use runhost_world::math::rotation_of;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    pub position: Vec3,
    /// A person's has its aim as the pitch.
    pub rotation: Quat,
    pub velocity: Vec3,
}

impl Pose {
    pub fn of(entity: &Entity, velocity: Vec3) -> Self {
        Self { position: entity.position.into(), rotation: rotation_of(entity.rotation), velocity }
    }

    pub fn lerp(self, to: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(to.position, share),
            rotation: self.rotation.slerp(to.rotation, share),
            velocity: self.velocity.lerp(to.velocity, share.min(1.0)),
        }
    }

    pub fn angles(&self) -> [f32; 3] {
        self.rotation.to_euler(EulerRot::YXZ).into()
    }
}

pub(super) fn part_between(from: &PartState, to: &PartState, share: f32) -> PartState {
    let pivot = to.turn.or(from.turn).map(|turn| Vec3::from(turn.pivot));
    // Its offset and rotation, were it turned about that pivot.
    let about = |part: &PartState| {
        let Some(turn) = part.turn else { return (Vec3::from(part.offset), Quat::IDENTITY) };
        let (rotation, shift) = (Quat::from_array(turn.rotation), pivot.unwrap_or_default() - Vec3::from(turn.pivot));
        (Vec3::from(part.offset) + rotation * shift - shift, rotation)
    };
    let ((from_offset, from_rotation), (to_offset, to_rotation)) = (about(from), about(to));
    let turn =
        |pivot: Vec3| PartTurn { rotation: from_rotation.slerp(to_rotation, share).to_array(), pivot: pivot.into() };
    PartState { offset: from_offset.lerp(to_offset, share).into(), turn: pivot.map(turn), ..to.clone() }
}
