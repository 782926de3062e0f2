//! Where a motion has its mover in each step. It is a function of the step alone, so a client gets the same.

use std::f64::consts::TAU;

use glam::{Quat, Vec3};
use runhost_model::{Keyframe, Motion, bounds};
use serde::{Deserialize, Serialize};

use crate::{DT, Refused, TOP_SPEED};

/// Whatever goes further than this in a keyframe of one step is put there: as a movement it would fling what it met.
pub(crate) const LONGEST_MOVE_M: f32 = 0.5;

/// What a mission asks of a mover.
pub struct Course {
    pub keyframes: Vec<Keyframe>,
    pub looped: bool,
    pub eased: bool,
    pub spin: Vec3,
    pub pivot: Option<Vec3>,
    pub head_start_steps: u32,
}

/// A point `p` of a mover at rest is at `rotation * (p - pivot) + pivot + offset`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Attitude {
    pub offset: Vec3,
    pub rotation: Quat,
    pub pivot: Vec3,
}

/// What a mover did in the last step.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Stride {
    /// Its pivot's.
    pub velocity: Vec3,
    /// The turn, and where the pivot was before it.
    pub turn: Option<(Quat, Vec3)>,
}

impl Attitude {
    pub fn apply(&self, point: Vec3) -> Vec3 {
        self.rotation * (point - self.pivot) + self.pivot + self.offset
    }

    /// The same place and rotation, counted from another pivot.
    pub fn about(&self, pivot: Vec3) -> Self {
        Self { offset: self.apply(pivot) - pivot, rotation: self.rotation, pivot }
    }
}

impl Stride {
    /// Along the chord of the turn, so that whoever stands on a spinner doesn't creep outwards.
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.turn.map_or(self.velocity, |(turn, pivot)| {
            (self.velocity + (turn * (point - pivot) - (point - pivot)) / DT).clamp_length_max(TOP_SPEED)
        })
    }

    pub fn spin(&self) -> Vec3 {
        self.turn.map_or(Vec3::ZERO, |(turn, _)| (turn * turn.w.signum()).to_scaled_axis() / DT)
    }

    pub fn is_still(&self) -> bool {
        self.velocity == Vec3::ZERO && self.turn.is_none()
    }
}

impl Course {
    pub(crate) fn turns(&self) -> bool {
        self.spin != Vec3::ZERO || self.keyframes.iter().any(|key| key.rotation != Quat::IDENTITY.to_array())
    }

    /// For a mover that has `attitude` now, and at rest lies within `radius` of `rest`.
    pub(crate) fn start(
        self,
        step: u32,
        attitude: Attitude,
        rest: (Vec3, Quat),
        radius: f32,
    ) -> Result<Motion, Refused> {
        if self.keyframes.len() > bounds::KEYFRAMES {
            return Err(format!("a motion has at most {} keyframes, not {}", bounds::KEYFRAMES, self.keyframes.len()));
        }
        let pivot = self.pivot.unwrap_or(rest.0);
        let most = bounds::SPIN.min(TOP_SPEED / (radius + pivot.distance(rest.0)));
        if self.spin.length() > most {
            return Err(format!("the spin is {}; for something of this size it is at most {most}", self.spin.length()));
        }
        let from = attitude.about(pivot);
        Ok(Motion {
            start_step: step,
            head_start_steps: self.head_start_steps,
            from: Keyframe { steps: 0, offset: from.offset.into(), rotation: from.rotation.into() },
            keyframes: self.keyframes.into_iter().map(|key| Keyframe { steps: key.steps.max(1), ..key }).collect(),
            looped: self.looped,
            eased: self.eased,
            spin: self.spin.into(),
            pivot: pivot.into(),
            rest: (rest.0.into(), rest.1.into()),
        })
    }
}

/// Where it is after `step`, and how it got there from the step before. A jump is no stride.
pub(crate) fn follow(motion: &Motion, step: u32) -> (Attitude, Stride) {
    let ((before, _), (now, is_sudden)) = (attitude_at(motion, step.saturating_sub(1)), attitude_at(motion, step));
    let way = now.offset - before.offset;
    let has_jumped_ahead = motion.head_start_steps > 0 && step <= motion.start_step + 1;
    if has_jumped_ahead || way.length() >= if is_sudden { LONGEST_MOVE_M } else { TOP_SPEED * DT } {
        return (now, Stride::default());
    }
    let turn = (now.rotation * before.rotation.inverse()).normalize();
    let is_turning = now.rotation != before.rotation && turn.angle_between(Quat::IDENTITY) <= bounds::SPIN * DT * 1.01;
    (now, Stride { velocity: way / DT, turn: is_turning.then_some((turn, before.pivot + before.offset)) })
}

pub(crate) fn is_over(motion: &Motion, step: u32) -> bool {
    let goes_on = motion.spin != [0.0; 3] || motion.looped && motion.keyframes.len() > 1;
    !goes_on && elapsed_of(motion, step) > length_of(motion) && step > motion.start_step + 1
}

fn elapsed_of(motion: &Motion, step: u32) -> u64 {
    u64::from(step.saturating_sub(motion.start_step)) + u64::from(motion.head_start_steps)
}

fn length_of(motion: &Motion) -> u64 {
    motion.keyframes.iter().map(|key| u64::from(key.steps)).sum()
}

/// Also whether that step was a whole keyframe.
fn attitude_at(motion: &Motion, step: u32) -> (Attitude, bool) {
    let (elapsed, length) = (elapsed_of(motion, step), length_of(motion));
    let last = motion.keyframes.last().unwrap_or(&motion.from);
    let (mut from, mut left) = match elapsed {
        _ if motion.looped && elapsed > length && length > 0 => (last, (elapsed - 1) % length + 1),
        _ => (&motion.from, elapsed),
    };
    let mut leg = (last, 1.0, false);
    for to in &motion.keyframes {
        if left <= u64::from(to.steps) {
            leg = (to, left as f32 / to.steps.max(1) as f32, to.steps == 1);
            break;
        }
        (from, left) = (to, left - u64::from(to.steps));
    }
    let (to, share, is_sudden) = leg;
    let share = if motion.eased { share * share * (3.0 - 2.0 * share) } else { share };
    let offset = Vec3::from(from.offset).lerp(to.offset.into(), share);
    let [first, second] = [from, to].map(|key| Quat::from_array(key.rotation));
    let keyed = if first == second { first } else { first.slerp(second, share).normalize() };

    let spin = Vec3::from(motion.spin);
    // In f64, so that an hour's spinning is as smooth as the first second's.
    let angle = (f64::from(spin.length()) * f64::from(DT) * elapsed as f64 % TAU) as f32;
    let rotation = spin.try_normalize().map_or(keyed, |axis| (Quat::from_axis_angle(axis, angle) * keyed).normalize());
    (Attitude { offset, rotation, pivot: motion.pivot.into() }, is_sudden)
}
