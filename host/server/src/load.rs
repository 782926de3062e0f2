//! How late the rooms are, and which of them take more than their share.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use runhost_protocol::Millis;

/// How often the averages take in the turns since. Each time weighs a quarter, so they cover about a second.
pub(crate) const AVERAGE_EVERY: Duration = Duration::from_millis(250);
/// No turn counts as later than this, so that a single stall soon fades from the average.
const LATENESS_CAP: Millis = Millis(250);
/// How many seconds of its share a room can take at once, as when a round starts.
const BURST_SECONDS: f64 = 1.0;
/// Bounds how long a room stays heavy after it has calmed down.
const DEBT_CAP_SECONDS: f64 = 30.0;

#[derive(Default)]
pub(crate) struct Load {
    light: Lateness,
    heavy: Lateness,
    pub heavy_rooms: AtomicUsize,
}

#[derive(Default)]
struct Lateness {
    turns: AtomicU64,
    total_ms: AtomicU64,
    average_us: AtomicU64,
}

impl Load {
    pub fn count_turn(&self, late: Millis, is_heavy: bool) {
        let lateness = if is_heavy { &self.heavy } else { &self.light };
        lateness.turns.fetch_add(1, Ordering::Relaxed);
        lateness.total_ms.fetch_add(late.min(LATENESS_CAP).0, Ordering::Relaxed);
    }

    pub fn update_averages(&self) {
        for lateness in [&self.light, &self.heavy] {
            let turns = lateness.turns.swap(0, Ordering::Relaxed);
            let mean_us = lateness.total_ms.swap(0, Ordering::Relaxed) * 1000 / turns.max(1);
            lateness
                .average_us
                .store((3 * lateness.average_us.load(Ordering::Relaxed) + mean_us) / 4, Ordering::Relaxed);
        }
    }

    /// A heavy room that is late may have only itself to blame. Once they outnumber the `cores`, it is the server.
    pub fn lateness(&self, cores: usize) -> Millis {
        let [light, heavy] = [&self.light, &self.heavy].map(|it| Millis(it.average_us.load(Ordering::Relaxed) / 1000));
        if self.heavy_rooms.load(Ordering::Relaxed) > cores { light.max(heavy) } else { light }
    }
}

/// What a room has taken and not yet earned, in seconds of its share.
#[derive(Default)]
pub(crate) struct Debt {
    owed: f64,
    is_heavy: bool,
}

impl Debt {
    pub fn add(&mut self, taken: f64, earned: f64) {
        self.owed = (self.owed + taken - earned).clamp(0.0, DEBT_CAP_SECONDS);
        self.is_heavy = self.owed > BURST_SECONDS || self.is_heavy && self.owed > 0.0;
    }

    pub fn is_heavy(&self) -> bool {
        self.is_heavy
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quarters of a second in which a room was heavy. Taking 1 in each is exactly its share.
    fn heavy_quarters(taken: impl IntoIterator<Item = f64>) -> Vec<usize> {
        let mut debt = Debt::default();
        let is_heavy = |&(_, taken): &(usize, f64)| {
            debt.add(taken / 4.0, 0.25);
            debt.is_heavy()
        };
        taken.into_iter().enumerate().filter(is_heavy).map(|(quarter, _)| quarter).collect()
    }

    #[test]
    fn a_burst_is_allowed_and_a_habit_is_not() {
        assert!(heavy_quarters([5.0].into_iter().chain([1.0; 100])).is_empty());
        assert_eq!(heavy_quarters([2.0; 6]), [4, 5]);
    }

    #[test]
    fn a_room_is_heavy_until_it_has_paid_off_all_that_it_owes_or_for_half_a_minute() {
        let after = |burst| heavy_quarters([burst].into_iter().chain([0.0; 300])).len();
        assert_eq!([9.0, 1e6].map(after), [8, 120]);
    }

    #[test]
    fn late_heavy_rooms_count_only_once_they_outnumber_the_cores() {
        let load = Load::default();
        for _ in 0..100 {
            [(0, false), (20, false), (9000, true)]
                .into_iter()
                .for_each(|(late, is)| load.count_turn(Millis(late), is));
            load.update_averages();
        }
        load.heavy_rooms.store(2, Ordering::Relaxed);
        assert_eq!([load.lateness(2), load.lateness(1)], [Millis(9), Millis(249)]);
    }
}
