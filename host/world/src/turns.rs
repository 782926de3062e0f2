//! Bounds each stage of a tick. What a stage can't afford waits, and goes first in the next tick.
//!
//! An ordinary room never gets near the bound. A crowd in a dense heap of triangles does, and only moves more slowly.

use runhost_model::bounds::STAGE_WORK;
use serde::{Deserialize, Serialize};

use crate::World;

/// Players have stages of their own, so that no crowd of the mission's holds them up.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Think,
    PawnsWalk,
    OthersWalk,
    Use,
    Offer,
    PawnsFire,
    OthersFire,
    Projectiles,
    Zones,
    MadeZones,
    Touches,
    Look,
    Listen,
    Pickups,
}

/// For each stage, the index of the entity that it starts with.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Turns([usize; Stage::Pickups as usize + 1]);

impl World {
    /// Calls `work` with each entity's index. It must not add or remove one.
    pub(crate) fn in_turns(&mut self, stage: Stage, mut work: impl FnMut(&mut Self, usize)) {
        let first = std::mem::take(&mut self.turns.0[stage as usize]).min(self.entities.len());
        let most = if self.simulation().work_is_bounded() { self.work_done() + STAGE_WORK } else { u64::MAX };
        let count = self.entities.len();
        for index in (first..first + count).map(|index| if index < count { index } else { index - count }) {
            if self.work_done() > most {
                self.turns.0[stage as usize] = index;
                return;
            }
            work(self, index);
        }
    }
}
