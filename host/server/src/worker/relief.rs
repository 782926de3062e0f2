//! Takes a lane over from a thread whose turn doesn't end. That thread keeps the one room that it is in.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak, mpsc};
use std::time::Duration;

use super::lateness::MOST_LATENESS;
use super::shift::Shift;
use super::stint::Stint;
use super::threads::{self, Thread};
use super::{Lane, Site};

const SHORTEST_WATCH: Duration = Duration::from_millis(1);
const IDLE_WATCH_EVERY: Duration = Duration::from_millis(200);

/// Holds a lane's state while its thread is in a room, so that another thread can go on without it.
#[derive(Default)]
pub(super) struct Turns {
    current: Option<Turn>,
    /// Those that were taken over, each with the lane that is to be its room's.
    left: Vec<Turn>,
}

struct Turn {
    shift: Box<Shift>,
    stint: Stint,
}

pub(super) enum After {
    Same(Box<Shift>),
    TakenOver(Box<Shift>),
}

impl Turn {
    /// For one that was taken over. Its lane is as late as it is long.
    fn review(&mut self, earlier: usize, site: &Site) {
        let lasted_ms = self.stint.began.elapsed().as_millis() as u64;
        self.shift.lane().lateness_ms.store(lasted_ms.min(MOST_LATENESS.0), Ordering::Relaxed);
        self.stint.review(earlier, || site.other_heavy_lanes());
    }
}

impl Lane {
    pub(super) fn begin_turn(&self, shift: Box<Shift>, stint: Stint) {
        self.turns.lock().current = Some(Turn { shift, stint });
    }

    /// The shift that `thread` goes on with.
    pub(super) fn end_turn(&self, thread: Thread) -> Option<After> {
        let mut turns = self.turns.lock();
        let same = turns.current.take_if(|turn| turn.stint.thread == thread).map(|turn| After::Same(turn.shift));
        same.or_else(|| {
            Some(After::TakenOver(turns.left.extract_if(.., |turn| turn.stint.thread == thread).next()?.shift))
        })
    }

    /// Done by the watch, since a new thread may not get the core until the stuck one stands back.
    fn take_over(&self, site: &Arc<Site>) {
        let (hand_over, handed) = mpsc::channel::<Box<Shift>>();
        // What can fail comes first, so that nothing is lost if it does.
        let successor = threads::spawn("rooms", move || handed.recv().into_iter().for_each(Shift::run));
        let Ok(heavy) = successor.and_then(|()| Shift::for_one_room(site.clone())) else { return };
        let mut turns = self.turns.lock();
        let Some(mut turn) = turns.current.take_if(|turn| turn.stint.time_until_stuck().is_zero()) else { return };
        heavy.lane().rooms.store(1, Ordering::Relaxed);
        let mut shift = std::mem::replace(&mut turn.shift, heavy);
        turn.review(turns.left.len(), site);
        let was_busy = turn.stint.is_long();
        turns.left.push(turn);
        shift.leave_stuck_room(was_busy, turns.left.len());
        drop(turns);
        let _ = hand_over.send(shift);
    }
}

/// Until the server is gone.
pub(super) fn watch(site: &Weak<Site>, lanes: &[Arc<Lane>]) {
    while let Some(site) = site.upgrade() {
        let is_idle = lanes.iter().all(|lane| lane.rooms.load(Ordering::Relaxed) == 0);
        let mut pause = if is_idle { IDLE_WATCH_EVERY } else { site.long_stint };
        for lane in lanes {
            let mut turns = lane.turns.lock();
            turns.left.iter_mut().enumerate().for_each(|(earlier, turn)| turn.review(earlier, &site));
            let time_left = turns.current.as_ref().map(|turn| turn.stint.time_until_stuck());
            drop(turns);
            match time_left {
                Some(Duration::ZERO) => lane.take_over(&site),
                Some(time_left) => pause = pause.min(time_left),
                None => {}
            }
        }
        // A start comes to an end, and someone is waiting for it. So it doesn't go behind the heavy rooms, which stay.
        for (earlier, stint) in site.starts.lock().iter_mut().enumerate() {
            stint.review(earlier, || 0);
        }
        std::thread::sleep(pause.max(SHORTEST_WATCH));
    }
}
