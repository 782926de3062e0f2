//! Every deadline of a run.

use std::collections::BTreeMap;

use runhost_protocol::{Millis, SeatIndex, TeamIndex};
use serde::{Deserialize, Serialize};

/// Deadlines that are due together fire in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Timer {
    /// Before the seats' deadlines, so that a vote can't pass in the instant that it lapses.
    Vote(TeamIndex),
    /// A dropped seat's time to come back, or an added one's to come.
    Grace(SeatIndex),
    /// A client's time to load the map after the round started without it.
    Straggler(SeatIndex),
    Gather,
    /// The countdown of a round.
    Prepare,
    /// The commit's wait for clients that load a map.
    MapLoad,
    /// The pause after a round.
    RoundEnd,
    TimeLimit,
    NoShow,
    Close,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Timers(BTreeMap<Timer, Millis>);

impl Timers {
    pub fn set(&mut self, timer: Timer, due: Millis) {
        self.0.insert(timer, due);
    }

    pub fn cancel(&mut self, timer: Timer) {
        self.0.remove(&timer);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn due(&self, timer: Timer) -> Option<Millis> {
        self.0.get(&timer).copied()
    }

    pub fn earliest(&self) -> Option<Millis> {
        self.0.values().min().copied()
    }

    /// Removes the timers that share the earliest due time, if that is no later than `now`.
    pub fn take_earliest(&mut self, now: Millis) -> Option<(Millis, Vec<Timer>)> {
        let earliest = self.earliest().filter(|&due| due <= now)?;
        Some((earliest, self.0.extract_if(.., |_, due| *due == earliest).map(|(timer, _)| timer).collect()))
    }
}
