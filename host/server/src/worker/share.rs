//! Whether a room takes more than its share of a thread.

use std::time::Duration;

use runhost_protocol::Millis;

/// How many seconds of its share a room can take at once, as when a round starts.
const BURST_SECONDS: f64 = 3.0;
/// The same, on a lane whose rooms are late already.
const STRAINED_BURST_SECONDS: f64 = 0.3;
/// What a room within its share may owe just after a turn, with room for a late one.
const ORDINARY_DEBT_SECONDS: f64 = 0.1;
/// Bounds how long a room stays heavy after it has calmed down.
const MOST_DEBT_SECONDS: f64 = 30.0;
/// A room's share of the fuel that it may burn. On a quick machine all of it is less than its share of CPU time, but a
/// crowd of such rooms would still be the ones that fill the lane.
const FUEL_SHARE: f64 = 0.5;

/// What a room has done since this was last asked.
#[derive(Clone, Copy, Default)]
pub(crate) struct Effort {
    /// The fuel that it burnt, as the time in which it earns that much.
    pub fuel: Duration,
    /// Skipped time earns nothing, or on a crowded lane no room could ever get to be over its share.
    pub skipped: Duration,
}

/// What a room has taken and not yet earned, in seconds of its share.
#[derive(Default)]
pub(super) struct Debt {
    owed: f64,
    is_heavy: bool,
}

impl Debt {
    /// `cpu` is in seconds of its share.
    pub fn add(&mut self, cpu: f64, effort: Effort, elapsed: Duration, is_strained: bool) {
        let left = (self.owed - elapsed.saturating_sub(effort.skipped).as_secs_f64()).max(0.0);
        self.owed = (left + cpu.max(effort.fuel.as_secs_f64() / FUEL_SHARE)).min(MOST_DEBT_SECONDS);
        let burst = if is_strained { STRAINED_BURST_SECONDS } else { BURST_SECONDS };
        self.is_heavy = self.owed > burst || self.is_heavy && left > 0.0;
    }

    pub fn is_heavy(&self) -> bool {
        self.is_heavy
    }

    /// How long it lets other rooms go first.
    pub fn patience(&self) -> Millis {
        Millis::from_secs_f64((self.owed - ORDINARY_DEBT_SECONDS).max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TURN: Duration = Duration::from_millis(125);

    /// The turns in which a room was heavy. Taking 1 in each is exactly its share.
    fn heavy_turns(taken: impl IntoIterator<Item = f64>, effort: Effort, is_strained: bool) -> Vec<usize> {
        let mut debt = Debt::default();
        let is_heavy = |&(_, taken): &(usize, f64)| {
            debt.add(taken * TURN.as_secs_f64(), effort, TURN, is_strained);
            debt.is_heavy()
        };
        taken.into_iter().enumerate().filter(is_heavy).map(|(turn, _)| turn).collect()
    }

    #[test]
    fn a_burst_is_allowed_and_a_habit_is_not_and_a_strained_lane_allows_less() {
        assert!(heavy_turns([24.0].into_iter().chain([1.0; 100]), Effort::default(), false).is_empty());
        assert_eq!(heavy_turns([2.0; 25], Effort::default(), false), [23, 24]);
        assert_eq!(heavy_turns([2.0; 3], Effort::default(), true), [1, 2]);
    }

    #[test]
    fn a_room_waits_for_others_by_what_it_owes_beyond_an_ordinary_turn() {
        let after = |cpu| {
            let mut debt = Debt::default();
            debt.add(cpu, Effort::default(), TURN, false);
            debt.patience().0
        };
        assert_eq!([0.05, 0.1, 0.6].map(after), [0, 0, 500]);
    }

    #[test]
    fn a_room_is_heavy_until_it_has_paid_off_all_that_it_owes() {
        let after = |burst| heavy_turns([burst].into_iter().chain([0.0; 300]), Effort::default(), false).len();
        assert_eq!([25.0, 1e6].map(after), [25, 240]);
    }

    #[test]
    fn burning_all_its_fuel_is_heavy_however_quick_and_so_is_a_share_that_needed_ticks_to_be_skipped() {
        assert_eq!(heavy_turns([0.0; 25], Effort { fuel: TURN, ..Effort::default() }, false), [23, 24]);
        assert!(heavy_turns([0.0; 99], Effort { fuel: TURN / 2, ..Effort::default() }, false).is_empty());
        assert_eq!(heavy_turns([1.0; 48], Effort { skipped: TURN / 2, ..Effort::default() }, false), [47]);
    }
}
