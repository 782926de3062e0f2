//! When a room is saved: now and then, and only in time that it would have slept.

use std::sync::Arc;

use runhost_protocol::Millis;
use runhost_room::NotSaved;

use super::{HostedRoom, Life};
use crate::snapshot::Snapshot;

/// A room that has less than this until its next turn waits for a better moment. States are 50 ms apart.
const LEAST_TIME: Millis = Millis(25);
/// Saving is given up this long before that turn.
const MARGIN: Millis = Millis(5);
/// A larger room is saved less often in proportion, so that every room spends about the same share on it.
const USUAL_BYTES: u64 = 512 * 1024;
const NEVER: Millis = Millis(u64::MAX);

impl HostedRoom {
    /// Call it once a turn's actions are carried out, and then carry out its own. `clock` gives the server's time.
    pub fn save_if_due(&mut self, clock: &dyn Fn() -> Millis) {
        let Some((build, every)) = self.settings.snapshots.filter(|_| self.room.now() >= self.snapshot_due) else {
            return;
        };
        let is_recording = self.run.as_ref().is_some_and(|run| run.result.is_none() && run.journal.is_sound());
        if !is_recording || self.life != Life::Open || self.room.is_settling() || self.due.since(clock()) < LEAST_TIME {
            return;
        }
        let deadline = self.due.since(MARGIN);
        let (outcome, wait) = match self.room.save(&|| clock() >= deadline) {
            Ok(saved) => {
                let wait = Millis(every.0.max(every.0.saturating_mul(saved.size() as u64) / USUAL_BYTES));
                self.take_record();
                if let Some(run) = &mut self.run {
                    run.journal.add_snapshot(Arc::new(Snapshot::new(build, run.journal.mark(), saved)));
                }
                self.write_journal(self.turn_at);
                ("taken", Some(wait))
            }
            Err(NotSaved::GivenUp) => ("givenUp", Some(every)),
            Err(why) => {
                tracing::info!(%why, "the room has no snapshots; a rebuild will play it from the start");
                ("impossible", None)
            }
        };
        metrics::counter!("runhost_snapshots_total", "outcome" => outcome).increment(1);
        self.snapshot_due = wait.map_or(NEVER, |wait| self.room.now() + wait);
    }
}
