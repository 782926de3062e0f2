//! The recent states, and the world at any instant among them.

use std::collections::VecDeque;

use glam::Vec3;
use runhost_protocol::{Entity, PartState, State};
use runhost_world::DT;
use runhost_world::math::wrap;

use super::ShownEntity;
use super::pose::{Pose, part_between};

/// Two seconds.
const KEPT_STATES: usize = 40;
/// When states are late, things glide on this long and then stand.
const MOST_EXTRAPOLATED_TICKS: f64 = 6.0;
/// Nothing travels this fast, in metres a second: it was put there, and must not be seen sweeping across the map.
const TELEPORT_SPEED: f32 = 120.0;

#[derive(Default)]
pub(super) struct Timeline(VecDeque<State>);

impl Timeline {
    pub fn add(&mut self, state: State) {
        self.0.retain(|earlier| earlier.tick < state.tick);
        self.0.drain(..self.0.len().saturating_sub(KEPT_STATES - 1));
        self.0.push_back(state);
    }

    pub fn latest(&self) -> Option<&State> {
        self.0.back()
    }

    pub fn at(&self, tick: f64) -> (Vec<ShownEntity>, Vec<PartState>) {
        let index = self.0.partition_point(|state| f64::from(state.tick.0) < tick).min(self.0.len().saturating_sub(1));
        let (Some(before), Some(after)) = (self.0.get(index.saturating_sub(1)), self.0.get(index)) else {
            return Default::default();
        };
        let (start, end) = (f64::from(before.tick.0), f64::from(after.tick.0));
        let span = (end - start).max(1.0);
        let share = ((tick.min(end + MOST_EXTRAPOLATED_TICKS) - start).max(0.0) / span) as f32;
        let entities = after.entities.iter().map(|to| {
            let from = before.entities.binary_search_by_key(&to.id, |entity| entity.id).ok();
            blend(from.map(|index| &before.entities[index]), to, share, span as f32 * DT)
        });
        let parts = after.parts.iter().map(|to| {
            part_between(before.parts.iter().find(|from| from.name == to.name).unwrap_or(to), to, share.min(1.0))
        });
        (entities.collect(), parts.collect())
    }
}

fn blend(from: Option<&Entity>, to: &Entity, share: f32, seconds: f32) -> ShownEntity {
    let velocity_from = |from: &Entity| (Vec3::from(to.position) - Vec3::from(from.position)) / seconds;
    let travelled =
        |from: &&Entity| from.traits.parent == to.traits.parent && velocity_from(from).length() <= TELEPORT_SPEED;
    let Some(from) = from.filter(travelled) else { return ShownEntity { entity: to.clone(), velocity: [0.0; 3] } };
    let velocity = velocity_from(from);
    let pose = Pose::of(from, velocity).lerp(Pose::of(to, velocity), share);
    // A person must not roll on its way round. A rolling ball's angles leap, so that needs the quaternion.
    let rotation = if from.rotation[2] == 0.0 && to.rotation[2] == 0.0 {
        [0, 1, 2].map(|axis| wrap(from.rotation[axis] + wrap(to.rotation[axis] - from.rotation[axis]) * share))
    } else {
        pose.angles()
    };
    ShownEntity { entity: Entity { position: pose.position.into(), rotation, ..to.clone() }, velocity: velocity.into() }
}
