//! How much fuel a mission gets, and where it is stopped.
//!
//! How far a unit of fuel or a stack goes is wasmtime's business, and may change with it. What a mission does to its
//! room can't: that is a sequence of calls and imports. So a stop is recorded as a place in that sequence.

use serde::{Deserialize, Serialize};

/// A replay gets this many times the fuel: enough for any engine's counts, and still a bound on a forged journal.
const REPLAY_FUEL_FACTOR: u64 = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Metering {
    /// The limits hold.
    Live,
    /// Fuel is ample, and the mission stops where it did, if it did.
    AsRecorded(Option<Stop>),
}

/// A fault that another engine or machine might have had elsewhere, or not at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    /// The calls into the mission so far, this one included.
    pub call: u64,
    /// The imports that it had called so far.
    pub imports: u64,
    pub cause: String,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub calls: u64,
    pub imports: u64,
}

impl Metering {
    pub(crate) fn allow(&self, fuel: u64) -> u64 {
        if *self == Self::Live { fuel } else { fuel.saturating_mul(REPLAY_FUEL_FACTOR) }
    }

    pub(crate) fn stop_at(&self, progress: Progress) -> Option<&Stop> {
        let Self::AsRecorded(stop) = self else { return None };
        stop.as_ref().filter(|stop| (stop.call, stop.imports) == (progress.calls, progress.imports))
    }
}
