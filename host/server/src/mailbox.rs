//! Reaches one room from any thread. No lock here is ever waited for, since a heavy room's thread may lose its core at
//! any time.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::Thread;

use parking_lot::Mutex;
use runhost_hosting::{Event, Join, LinkId, Order};
use runhost_protocol::{ErrorBody, Millis, SeatIndex};
use tokio::sync::oneshot;

use crate::outlet::Outlet;
use crate::workers::{Turn, Workers};

/// The states of a room's bell.
const AWAKE: u8 = 0;
const RUNG: u8 = 1;
const ASLEEP: u8 = 2;

pub(crate) type OrderReply = oneshot::Sender<Result<Option<SeatIndex>, ErrorBody>>;
pub(crate) type FreezeReply = oneshot::Sender<Result<(), ErrorBody>>;

/// An event, with what its answer goes to.
pub(crate) enum Mail {
    Event(Event),
    Join(LinkId, Box<Join>, Outlet),
    Order(Order, OrderReply),
    Freeze(FreezeReply),
}

/// How a room is given its next turn.
pub(crate) enum Sleeper {
    Light(Arc<Workers>, Turn),
    Heavy(Thread),
}

#[derive(Clone)]
pub(crate) struct Mailbox {
    mail: mpsc::Sender<(Millis, Mail)>,
    bell: Arc<Bell>,
}

/// The room's end.
pub(crate) struct Inbox {
    pub mail: mpsc::Receiver<(Millis, Mail)>,
    bell: Arc<Bell>,
}

#[derive(Default)]
struct Bell {
    state: AtomicU8,
    /// The room sets it before it is asleep, and only the one who ends that sleep takes it.
    sleeper: Mutex<Option<Sleeper>>,
    emptyings: AtomicU64,
}

pub(crate) fn mailbox() -> (Mailbox, Inbox) {
    let ((mail, mail_end), bell) = (mpsc::channel(), Arc::<Bell>::default());
    (Mailbox { mail, bell: bell.clone() }, Inbox { mail: mail_end, bell })
}

impl Mailbox {
    /// For the room's next turn. Mail for a room that has gone is dropped, which tells whoever waits on it.
    pub fn post(&self, now: Millis, mail: Mail) {
        let _ = self.mail.send((now, mail));
    }

    /// Gives the room a turn.
    pub fn ring(&self) {
        self.queue_turn().into_iter().for_each(|workers| _ = workers.rouse());
    }

    /// The same, but the workers that it gives are still to be roused.
    pub fn queue_turn(&self) -> Option<Arc<Workers>> {
        let was_asleep = self.bell.state.swap(RUNG, Ordering::AcqRel) == ASLEEP;
        match was_asleep.then(|| self.bell.sleeper.lock().take())?? {
            Sleeper::Light(workers, turn) => {
                workers.add(turn);
                Some(workers)
            }
            Sleeper::Heavy(thread) => {
                thread.unpark();
                None
            }
        }
    }

    pub fn send(&self, now: Millis, event: Event) {
        self.post(now, Mail::Event(event));
        self.ring();
    }

    /// Leaves the room to be woken by the next ring, or at once if one has come since it last woke.
    pub fn sleep(&self, sleeper: Sleeper, wakes_at_once: bool) {
        *self.bell.sleeper.lock() = Some(sleeper);
        if self.bell.state.swap(ASLEEP, Ordering::AcqRel) == RUNG || wakes_at_once {
            self.ring();
        }
    }

    pub fn is_asleep(&self) -> bool {
        self.bell.state.load(Ordering::Acquire) == ASLEEP
    }

    /// It changes whenever the room has dealt with its mail, and is ready for more.
    pub fn emptyings(&self) -> u64 {
        self.bell.emptyings.load(Ordering::Relaxed)
    }
}

impl Inbox {
    /// Before the mail is read, so that a ring for later mail isn't lost.
    pub fn wake(&self) {
        self.bell.state.swap(AWAKE, Ordering::AcqRel);
    }

    pub fn ask_for_more(&self) {
        self.bell.emptyings.fetch_add(1, Ordering::Relaxed);
    }
}
