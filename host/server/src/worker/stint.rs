//! A thread's work for one room, which can't be interrupted. The longer it goes on, the lower the thread's priority.

use std::time::{Duration, Instant};

use super::threads::Thread;

/// Below this, the watch would cost more than it saves.
const LEAST_LONG: Duration = Duration::from_millis(5);
/// So that a room that was only late doesn't end up behind every heavy one.
const VERY_LONG_TIMES: u32 = 4;

/// The CPU time at which a stint is long. A room within its `share` of a second takes less, even to catch up.
pub(super) fn long_for(share: Option<Duration>) -> Duration {
    (share.unwrap_or_default() / 3).max(LEAST_LONG)
}

pub(super) struct Stint {
    pub thread: Thread,
    pub began: Instant,
    cpu_before: Duration,
    long: Duration,
    /// What it had used when it was last reviewed.
    reviewed: Duration,
}

impl Stint {
    /// `cpu_before` may have been read some time before it `began`.
    pub fn new(thread: Thread, began: Instant, cpu_before: Duration, long: Duration) -> Self {
        Self { thread, began, cpu_before, long, reviewed: Duration::ZERO }
    }

    /// Zero where the system doesn't tell.
    fn used(&self) -> Duration {
        self.thread.cpu_time().unwrap_or_default().saturating_sub(self.cpu_before).min(self.began.elapsed())
    }

    pub fn is_long(&self) -> bool {
        self.used() >= self.long
    }

    /// The soonest that it can be stuck: long, or waiting for something for a very long time. Zero if it is.
    pub fn time_until_stuck(&self) -> Duration {
        let until_blocked = (self.long * VERY_LONG_TIMES).saturating_sub(self.began.elapsed());
        self.long.saturating_sub(self.used()).min(until_blocked)
    }

    /// A long one goes behind the `earlier` stints that are still going on, and a very long one behind `heavy` rooms too.
    pub fn review(&mut self, earlier: usize, heavy: impl FnOnce() -> usize) {
        let very_long = self.long * VERY_LONG_TIMES;
        if self.reviewed >= very_long {
            return;
        }
        let used = self.used();
        match std::mem::replace(&mut self.reviewed, used) {
            _ if used >= very_long => self.thread.stand_back(heavy().max(earlier)),
            before if before < self.long && used >= self.long => self.thread.stand_back(earlier),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_larger_share_allows_a_longer_stint() {
        let long = |share_ms| long_for(Some(Duration::from_millis(share_ms))).as_millis();
        assert_eq!([1, 15, 90].map(long), [5, 5, 30]);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_thread_stands_back_by_the_cpu_time_that_it_has_used() {
        use super::super::cpu_time;

        let priority = || rustix::process::getpriority_process(Some(rustix::thread::gettid())).unwrap();
        let priority_when = |long: Duration| {
            let reviewed = std::thread::spawn(move || {
                let (began, cpu_before) = (Instant::now(), cpu_time());
                while cpu_time() < cpu_before + Duration::from_millis(100) {}
                Stint::new(Thread::current(), began, cpu_before, long).review(1, || 2);
                priority()
            });
            reviewed.join().unwrap()
        };
        let [short, long, very_long] = [60_000, 90, 20].map(Duration::from_millis).map(priority_when);
        assert_eq!(short, priority());
        // Only root can raise a priority, so one that was lower to begin with may stay.
        assert!([13, short.max(13)].contains(&long), "{long}");
        assert!([16, short.max(16)].contains(&very_long), "{very_long}");
    }
}
