//! Hides the jumps of predicted poses: when a state corrects one, and when something starts or stops being predicted.
//!
//! A jump becomes an error, which is added to what is shown and fades. Times are in ticks.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use runhost_protocol::EntityId;
use runhost_world::DT;

use super::pose::Pose;

/// An error fades by 1/e in this time.
const FADE_TICKS: f64 = 6.0;
/// What is no longer predicted must lose its lead over the others. Any faster, and it would be seen going backwards.
const FALL_BACK_TICKS: f64 = 15.0;
/// A larger jump is a teleport, and is shown as one.
const SNAP_M: f32 = 5.0;
/// The most that a prediction leads by on a playable link. The way travelled in it is no teleport.
const LEAD_S: f32 = 0.5;
const UNNOTICED_M: f32 = 0.005;

#[derive(Default)]
pub(super) struct Smoother(BTreeMap<EntityId, Track>);

struct Track {
    /// As it was last shown, and when.
    shown: (Pose, f64),
    error: (Vec3, Quat),
    is_predicted: bool,
}

impl Smoother {
    /// The poses to show in place of the interpolated ones. `was_corrected` says that a state has moved the prediction.
    pub fn show(
        &mut self,
        predicted: BTreeMap<EntityId, Pose>,
        interpolated: impl Fn(EntityId) -> Option<Pose>,
        now: f64,
        was_corrected: bool,
    ) -> BTreeMap<EntityId, Pose> {
        for (&id, &pose) in &predicted {
            let shown = (interpolated(id).unwrap_or(pose), now);
            self.0.entry(id).or_insert(Track { shown, error: (Vec3::ZERO, Quat::IDENTITY), is_predicted: false });
        }
        self.0.retain(|id, track| {
            let is_predicted = predicted.contains_key(id);
            let Some(goal) = predicted.get(id).copied().or_else(|| interpolated(*id)) else { return false };
            track.follow(goal, is_predicted, was_corrected, now);
            is_predicted || track.error.0.length() > UNNOTICED_M
        });
        self.0.iter().map(|(id, track)| (*id, track.shown.0)).collect()
    }
}

impl Track {
    fn follow(&mut self, goal: Pose, is_predicted: bool, was_corrected: bool, now: f64) {
        let (shown, elapsed) = (self.shown.0, (now - self.shown.1).max(0.0));
        let is_handed_over = std::mem::replace(&mut self.is_predicted, is_predicted) != is_predicted;
        if is_handed_over || was_corrected && is_predicted {
            let gap = shown.position + shown.velocity * elapsed as f32 * DT - goal.position;
            let most = SNAP_M + if is_handed_over { goal.velocity.length() * LEAD_S } else { 0.0 };
            let is_teleport = gap.length() > most;
            self.error = if is_teleport {
                (Vec3::ZERO, Quat::IDENTITY)
            } else {
                (gap, shown.rotation * goal.rotation.inverse())
            };
        } else {
            let left = (-elapsed / if is_predicted { FADE_TICKS } else { FALL_BACK_TICKS }).exp() as f32;
            self.error = (self.error.0 * left, Quat::IDENTITY.slerp(self.error.1, left));
        }
        let rotation = (self.error.1 * goal.rotation).normalize();
        self.shown = (Pose { position: goal.position + self.error.0, rotation, ..goal }, now);
    }
}
