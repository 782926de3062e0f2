//! Whether a room takes more than its share of a thread.

use std::time::Duration;

/// How many seconds of its share a room can take at once, as when a round starts.
const BURST_SECONDS: u32 = 3;
/// Bounds how long a room stays heavy after it has calmed down.
const MOST_DEBT_SECONDS: u32 = 30;

/// CPU time that a room has taken, and that its share hasn't paid off yet.
#[derive(Default)]
pub(super) struct Debt {
    owed: Duration,
    is_heavy: bool,
}

impl Debt {
    /// `share` is for each second of the `elapsed` time.
    pub fn add(&mut self, taken: Duration, elapsed: Duration, share: Duration) {
        let left = self.owed.saturating_sub(share.mul_f64(elapsed.as_secs_f64()));
        self.is_heavy = left + taken > share * BURST_SECONDS || self.is_heavy && !left.is_zero();
        self.owed = (left + taken).min(share * MOST_DEBT_SECONDS);
    }

    pub fn is_heavy(&self) -> bool {
        self.is_heavy
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds in which a room with a share of 15 ms was heavy, when it took these milliseconds in each.
    fn heavy_seconds(taken: impl IntoIterator<Item = u64>) -> Vec<usize> {
        let mut debt = Debt::default();
        let is_heavy = |&(_, taken): &(usize, u64)| {
            debt.add(Duration::from_millis(taken), Duration::from_secs(1), Duration::from_millis(15));
            debt.is_heavy()
        };
        taken.into_iter().enumerate().filter(is_heavy).map(|(second, _)| second).collect()
    }

    #[test]
    fn a_burst_is_allowed_and_a_habit_is_not() {
        assert!(heavy_seconds([45].into_iter().chain([15; 100])).is_empty());
        assert_eq!(heavy_seconds([25; 5]), [3, 4]);
    }

    #[test]
    fn a_room_is_heavy_until_it_has_paid_off_all_that_it_owes() {
        assert_eq!(heavy_seconds([46, 0, 0, 0, 0, 0]), [0, 1, 2, 3]);
        assert_eq!(heavy_seconds([100_000].into_iter().chain([0; 100])).len(), 30);
    }
}
