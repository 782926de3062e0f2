//! The threads that take rooms' turns, from one queue.
//!
//! As many work as there are cores, each taking turn after turn, which spares the system a switch for each. When the
//! queue stops moving, because they are stuck in long turns, every turn that waits gets a spare thread. The system
//! then shares the cores out, so a room that is stuck holds the others up for only a few milliseconds.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::Thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::threads;

/// Several times an ordinary turn.
pub(crate) const STUCK_AFTER: Duration = Duration::from_millis(2);
/// A thread that has had nothing to do for this long ends.
const IDLE_LIFE: Duration = Duration::from_secs(10);

pub(crate) type Turn = Box<dyn FnOnce() + Send>;

pub(crate) struct Workers {
    cores: usize,
    queue: Mutex<Queue>,
}

struct Queue {
    turns: VecDeque<Turn>,
    /// When a turn was last taken, or the first came to wait.
    moved_at: Instant,
    /// The threads that aren't idle, and those of them that have been roused and have yet to look at the queue.
    busy: usize,
    roused: usize,
    /// The last is the warmest.
    idle: Vec<Thread>,
}

impl Workers {
    pub fn new(cores: usize) -> Arc<Self> {
        let queue = Queue { turns: VecDeque::new(), moved_at: Instant::now(), busy: 0, roused: 0, idle: Vec::new() };
        Arc::new(Self { cores, queue: Mutex::new(queue) })
    }

    /// Nothing takes it until [`Self::rouse`], so that a batch costs one waking.
    pub fn add(&self, turn: Turn) {
        let mut queue = self.queue.lock();
        if queue.turns.is_empty() {
            queue.moved_at = Instant::now();
        }
        queue.turns.push_back(turn);
    }

    /// Puts enough threads to work. While that leaves turns waiting, which it says, it must be called again soon.
    pub fn rouse(self: &Arc<Self>) -> bool {
        let mut queue = self.queue.lock();
        let unclaimed = queue.turns.len().saturating_sub(queue.roused);
        let is_stuck = queue.roused == 0 && unclaimed > 0 && queue.moved_at.elapsed() >= STUCK_AFTER;
        let wanted = if is_stuck { unclaimed } else { unclaimed.min(self.cores.saturating_sub(queue.busy)) };
        (queue.busy, queue.roused) = (queue.busy + wanted, queue.roused + wanted);
        let first = queue.idle.len().saturating_sub(wanted);
        let woken = queue.idle.split_off(first);
        drop(queue);

        woken.iter().for_each(Thread::unpark);
        for _ in woken.len()..wanted {
            let workers = self.clone();
            if threads::for_missions("rooms").spawn(move || workers.work()).is_err() {
                let mut queue = self.queue.lock();
                (queue.busy, queue.roused) = (queue.busy - 1, queue.roused - 1);
            }
        }
        unclaimed > wanted
    }

    fn work(&self) {
        let own = std::thread::current();
        let is_own = |thread: &Thread| thread.id() == own.id();
        let mut queue = self.queue.lock();
        loop {
            queue.roused -= 1;
            while let Some(turn) = queue.turns.pop_front() {
                queue.moved_at = Instant::now();
                parking_lot::MutexGuard::unlocked(&mut queue, turn);
            }
            queue.busy -= 1;
            queue.idle.push(own.clone());
            let ends_at = Instant::now() + IDLE_LIFE;
            // Whoever rouses it takes it off the list.
            while queue.idle.iter().rev().any(is_own) {
                let Some(left) = ends_at.checked_duration_since(Instant::now()) else {
                    return queue.idle.retain(|thread| !is_own(thread));
                };
                parking_lot::MutexGuard::unlocked(&mut queue, || std::thread::park_timeout(left));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn turns_that_never_end_hold_up_no_other() {
        let (workers, (done, taken)) = (Workers::new(1), mpsc::channel());
        let releases: Vec<mpsc::Sender<()>> = (0..5)
            .map(|_| {
                let (release, held) = mpsc::channel();
                workers.add(Box::new(move || _ = held.recv()));
                release
            })
            .collect();
        workers.add(Box::new(move || done.send(()).unwrap()));
        while workers.rouse() {
            std::thread::yield_now();
        }
        assert_eq!((taken.recv(), releases.len()), (Ok(()), 5));
    }
}
