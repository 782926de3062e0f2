//! Reaches one room from any thread. It takes no lock, since a heavy room's thread may lose its core at any time.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};

use runhost_hosting::{Event, Join, LinkId};
use runhost_protocol::{ErrorBody, Millis, SeatIndex, SeatSpec};
use tokio::sync::oneshot;

use crate::socket::Writer;

pub(crate) type SeatReply = oneshot::Sender<Result<SeatIndex, ErrorBody>>;

/// An event, with what its answer goes to.
pub(crate) enum Mail {
    Event(Event),
    Join(LinkId, Box<Join>, Writer),
    AddSeat(Box<SeatSpec>, SeatReply),
}

#[derive(Clone)]
pub(crate) struct Mailbox {
    mail: mpsc::Sender<(Millis, Mail)>,
    bell: mpsc::SyncSender<()>,
    emptyings: Arc<AtomicU64>,
}

/// The room's end.
pub(crate) struct Inbox {
    pub mail: mpsc::Receiver<(Millis, Mail)>,
    pub bell: mpsc::Receiver<()>,
    emptyings: Arc<AtomicU64>,
}

pub(crate) fn mailbox() -> (Mailbox, Inbox) {
    let ((mail, mail_end), (bell, bell_end)) = (mpsc::channel(), mpsc::sync_channel(1));
    let emptyings = Arc::<AtomicU64>::default();
    (Mailbox { mail, bell, emptyings: emptyings.clone() }, Inbox { mail: mail_end, bell: bell_end, emptyings })
}

impl Mailbox {
    /// For the room's next turn. Mail for a room that has gone is dropped, which tells whoever waits on it.
    pub fn post(&self, now: Millis, mail: Mail) {
        let _ = self.mail.send((now, mail));
    }

    /// Gives the room a turn.
    pub fn ring(&self) {
        let _ = self.bell.try_send(());
    }

    pub fn send(&self, now: Millis, event: Event) {
        self.post(now, Mail::Event(event));
        self.ring();
    }

    /// It changes whenever the room has dealt with its mail, and is ready for more.
    pub fn emptyings(&self) -> u64 {
        self.emptyings.load(Ordering::Relaxed)
    }
}

impl Inbox {
    pub fn ask_for_more(&self) {
        self.emptyings.fetch_add(1, Ordering::Relaxed);
    }
}
