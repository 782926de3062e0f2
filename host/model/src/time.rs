//! A room's clock and its ticks.

use std::ops::{Add, AddAssign};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub const TICKS_PER_SECOND: u32 = 60;
/// State goes out on every third tick: 20 times a second.
pub const TICKS_PER_STATE: u32 = 3;

/// A span of time, or an instant counted from when the room was ready.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Millis(pub u64);

impl Millis {
    pub const ZERO: Self = Self(0);

    pub const fn from_secs(seconds: u64) -> Self {
        Self(seconds * 1000)
    }

    /// Rounds to the nearest millisecond; what is negative or no number becomes zero.
    pub fn from_secs_f64(seconds: f64) -> Self {
        Self((seconds * 1000.0).round() as u64)
    }

    pub fn as_secs_f64(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    /// The time from `earlier` to this instant, never below zero.
    pub fn since(self, earlier: Self) -> Self {
        Self(self.0.saturating_sub(earlier.0))
    }
}

impl Add for Millis {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Millis {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl From<Millis> for Duration {
    fn from(span: Millis) -> Self {
        Self::from_millis(span.0)
    }
}

/// Tick n is due ⌊n·1000/60⌋ ms after the room was ready, whether or not the ticks before it ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Tick(pub u32);

impl Tick {
    pub fn due(self) -> Millis {
        Millis(u64::from(self.0) * 1000 / u64::from(TICKS_PER_SECOND))
    }

    /// The first tick that is due later than `now`.
    pub fn first_after(now: Millis) -> Self {
        let tick = now.0.saturating_add(1).saturating_mul(TICKS_PER_SECOND.into()).div_ceil(1000);
        Self(tick.try_into().unwrap_or(u32::MAX))
    }

    /// The last tick that is due by `now`.
    pub fn last_by(now: Millis) -> Self {
        Self(Self::first_after(now).0 - 1)
    }

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_tick_after_an_instant_is_the_earliest_due_later() {
        assert_eq!([1, 2, 3, 60].map(|n| Tick(n).due().0), [16, 33, 50, 1000]);
        for now in (0..3000).map(Millis) {
            let tick = Tick::first_after(now);
            assert!(
                tick.due() > now && Tick::last_by(now).due() <= now && Tick::last_by(now).next() == tick,
                "{now:?}"
            );
        }
    }
}
