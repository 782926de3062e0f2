//! Maps local time to the two server times that a player lives in: the past in which others are shown, and the future
//! in which an input sent now will be applied. All three are in fractional ticks.

use std::collections::VecDeque;

use runhost_protocol::{TICKS_PER_STATE, Tick, bounds};

/// How far others may be shown ahead of their newest state, to keep them within reach of the server's rewinding.
const MOST_BORROWED_TICKS: f64 = 3.0;
/// Two seconds of states.
const SAMPLES: usize = 40;
/// A clock catches up by running this much faster or slower, which the eye doesn't notice.
const SLEW: f64 = 0.06;
const JUMP_TICKS: f64 = 15.0;

#[derive(Default)]
pub(super) struct Clock {
    /// Each is a server tick less the local time.
    arrivals: Samples,
    applications: Samples,
    seen: Offset,
    own: Offset,
}

impl Clock {
    pub fn state_arrived(&mut self, tick: Tick, now: f64) {
        self.arrivals.add(f64::from(tick.0) - now);
        self.aim(now);
    }

    pub fn input_applied(&mut self, tick: Tick, sent_at: f64, now: f64) {
        // An input sent during one tick is applied in the next, half a tick later on average.
        self.applications.add(f64::from(tick.0) - sent_at - 0.5);
        self.aim(now);
        if self.applications.0.len() == 1 {
            self.own.value = self.own.goal;
        }
    }

    pub fn seen_tick(&self, now: f64) -> f64 {
        now + self.seen.at(now)
    }

    pub fn own_tick(&self, now: f64) -> f64 {
        now + self.own.at(now)
    }

    fn aim(&mut self, now: f64) {
        let own = self.applications.quantile(0.5).or(self.arrivals.quantile(0.5)).unwrap_or(0.0);
        // Far enough back that nine states in ten arrive before they are needed.
        let smooth = self.arrivals.quantile(0.1).unwrap_or(0.0) - f64::from(TICKS_PER_STATE);
        let rewindable = self.applications.quantile(0.9).unwrap_or(own) + 1.0 - f64::from(bounds::REWIND_TICKS);
        self.own.aim(own, now);
        self.seen.aim(rewindable.clamp(smooth, smooth + MOST_BORROWED_TICKS), now);
    }
}

#[derive(Default)]
struct Samples(VecDeque<f64>);

impl Samples {
    fn add(&mut self, value: f64) {
        self.0.truncate(SAMPLES - 1);
        self.0.push_front(value);
    }

    fn quantile(&self, share: f64) -> Option<f64> {
        let mut sorted = Vec::from(self.0.clone());
        sorted.sort_by(f64::total_cmp);
        sorted.get((share * sorted.len() as f64) as usize).copied()
    }
}

/// Follows its goal gradually, so that jitter never shows as a jerk.
#[derive(Default)]
struct Offset {
    value: f64,
    goal: f64,
    aimed_at: Option<f64>,
}

impl Offset {
    fn aim(&mut self, goal: f64, now: f64) {
        let value = Some(self.at(now)).filter(|value| self.aimed_at.is_some() && (goal - value).abs() <= JUMP_TICKS);
        *self = Self { value: value.unwrap_or(goal), goal, aimed_at: Some(now) };
    }

    fn at(&self, now: f64) -> f64 {
        let most = SLEW * (now - self.aimed_at.unwrap_or(now)).max(0.0);
        self.value + (self.goal - self.value).clamp(-most, most)
    }
}
