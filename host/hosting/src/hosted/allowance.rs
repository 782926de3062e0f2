//! What one seat may send. It outlasts the seat's connections, so coming back earns nothing.

use runhost_protocol::{Millis, bounds};

/// A stalled link may deliver ten seconds at once, and a little more for what it sent while that arrived.
const BACKLOG_SECONDS: u64 = 11;

pub(super) struct Allowance {
    pub messages: Bucket,
    pub datagrams: Bucket,
    pub joins: Bucket,
    /// Past this its inputs are dropped, so that no seat can make a journal too large to be taken.
    pub journal_bytes: Bucket,
}

impl Allowance {
    /// `places` is how many seats share the journal.
    pub fn new(messages_per_second: u64, places: usize) -> Self {
        let datagrams_per_second = messages_per_second.saturating_mul(bounds::DATAGRAMS_PER_MESSAGE);
        Self {
            datagrams: Bucket::full(datagrams_per_second, datagrams_per_second.saturating_mul(BACKLOG_SECONDS)),
            messages: Bucket::full(messages_per_second, messages_per_second.saturating_mul(BACKLOG_SECONDS)),
            joins: Bucket::full(bounds::JOINS_PER_SECOND, bounds::JOINS_PER_SECOND * BACKLOG_SECONDS),
            journal_bytes: Bucket::full(
                bounds::SEAT_JOURNAL_BYTES_PER_SECOND,
                bounds::JOURNAL_EXCESS_BYTES / places.max(1) as u64,
            ),
        }
    }
}

/// A token bucket that counts in thousandths, and can be in debt.
pub(super) struct Bucket {
    per_second: i128,
    capacity: i128,
    level: i128,
    filled_at: Millis,
}

impl Bucket {
    fn full(per_second: u64, capacity: u64) -> Self {
        let capacity = i128::from(capacity) * 1000;
        Self { per_second: per_second.into(), capacity, level: capacity, filled_at: Millis::ZERO }
    }

    pub fn has(&mut self, amount: u64, now: Millis) -> bool {
        let earned = i128::from(now.since(self.filled_at).0) * self.per_second;
        self.filled_at = self.filled_at.max(now);
        self.level = self.level.max(self.capacity.min(self.level + earned));
        self.level >= i128::from(amount) * 1000
    }

    pub fn spend(&mut self, amount: u64) {
        self.level -= i128::from(amount) * 1000;
    }

    /// Spends `amount` if it has that much.
    pub fn pay(&mut self, amount: u64, now: Millis) -> bool {
        self.has(amount, now).then(|| self.spend(amount)).is_some()
    }

    /// For time that the room's clock leaves out. It may go past the capacity.
    pub fn credit(&mut self, span: Millis) {
        let credit = i128::from(span.0) * self.per_second;
        self.level = self.level.max(self.level.min(self.capacity) + credit);
    }
}
