//! Takes a lane over from a thread whose turn doesn't end. That thread keeps the one room that it is in.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::shift::{MOST_LATENESS, Shift};
use super::threads::{self, Thread};
use super::{Lane, Site};

const STUCK: Duration = Duration::from_millis(20);
/// A thread may only have been kept from its core. One that is still in its turn after this is busy with it.
const SURELY_BUSY: Duration = Duration::from_millis(100);
const WATCH_EVERY: Duration = Duration::from_millis(10);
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
    thread: Thread,
    /// `None` once the thread has been made to stand back.
    began: Option<Instant>,
}

pub(super) enum After {
    Same(Box<Shift>),
    TakenOver(Box<Shift>),
}

impl Turn {
    fn has_lasted(&self, span: Duration) -> bool {
        self.began.is_some_and(|began| began.elapsed() > span)
    }
}

impl Lane {
    pub(super) fn begin_turn(&self, shift: Box<Shift>, thread: Thread, began: Instant) {
        self.turns.lock().current = Some(Turn { shift, thread, began: Some(began) });
    }

    /// The shift that `thread` goes on with.
    pub(super) fn end_turn(&self, thread: Thread) -> Option<After> {
        let mut turns = self.turns.lock();
        let same = turns.current.take_if(|turn| turn.thread == thread).map(|turn| After::Same(turn.shift));
        same.or_else(|| Some(After::TakenOver(turns.left.extract_if(.., |turn| turn.thread == thread).next()?.shift)))
    }

    fn take_over(&self, site: Arc<Site>) {
        let Ok(heavy) = Shift::for_one_room(site) else { return };
        let mut turns = self.turns.lock();
        let Some(mut turn) = turns.current.take_if(|turn| turn.has_lasted(STUCK)) else { return };
        heavy.lane().rooms.store(1, Ordering::Relaxed);
        heavy.lane().lateness_ms.store(MOST_LATENESS.0, Ordering::Relaxed);
        let mut shift = std::mem::replace(&mut turn.shift, heavy);
        turns.left.push(turn);
        drop(turns);
        shift.count_one_less();
        shift.run();
    }
}

/// Until the server is gone.
pub(super) fn watch(site: &Weak<Site>, lanes: &[Arc<Lane>]) {
    while let Some(site) = site.upgrade() {
        for lane in lanes {
            let mut turns = lane.turns.lock();
            for turn in turns.left.iter_mut().filter(|turn| turn.has_lasted(SURELY_BUSY)) {
                turn.began = None;
                site.make_stand_back(turn.thread);
            }
            let is_stuck = turns.current.as_ref().is_some_and(|turn| turn.has_lasted(STUCK));
            drop(turns);
            if is_stuck {
                let (lane, site) = (lane.clone(), site.clone());
                // The new thread takes the turn itself, so that nothing is lost if it can't be started.
                let _ = threads::spawn("rooms", move || lane.take_over(site));
            }
        }
        let is_idle = lanes.iter().all(|lane| lane.rooms.load(Ordering::Relaxed) == 0);
        std::thread::sleep(if is_idle { IDLE_WATCH_EVERY } else { WATCH_EVERY });
    }
}
