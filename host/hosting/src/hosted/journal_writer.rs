//! Gets a run's journal to the disk, in order, however often the disk fails.
//!
//! What the disk has not acknowledged stays here, and is written again at the same offset. The journal is given up only
//! when that backlog passes its bound, or when something that must be synced has waited too long.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use runhost_protocol::moving::Mark;
use runhost_protocol::{Millis, bounds};

use crate::snapshot::Snapshot;
use crate::storage::{Append, Write, count_disk_error};

pub(super) struct JournalWriter {
    /// The size of the file, as far as the disk has acknowledged it.
    written: u64,
    unwritten: Vec<u8>,
    /// Of both together.
    mark: Mark,
    /// It is written once the journal is, and in turn with it, so that none is left behind by a run that has gone.
    snapshot: Option<Arc<Snapshot>>,
    synced: u64,
    /// Somebody waits until the file is synced this far.
    wanted_synced: u64,
    in_flight: Option<Write>,
    retry_at: Millis,
    is_failing: bool,
    /// The failures in a row that have kept somebody waiting.
    blocking_failures: u32,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Writing,
    /// It was given up, and its file is still to be removed.
    Removing,
    /// The run is to have no result, and its files are still to be removed.
    Discarding,
    /// It was given up, or has ended.
    Done,
}

impl JournalWriter {
    pub fn new(mark: Mark) -> Self {
        Self {
            written: mark.size,
            mark,
            snapshot: None,
            unwritten: Vec::new(),
            synced: 0,
            wanted_synced: 0,
            in_flight: None,
            retry_at: Millis::ZERO,
            is_failing: false,
            blocking_failures: 0,
            state: State::Writing,
        }
    }

    pub fn add(&mut self, record: &[u8]) {
        if self.state == State::Writing {
            self.unwritten.extend_from_slice(record);
            self.mark = self.mark.followed_by(record);
        }
        if self.unwritten.len() > bounds::JOURNAL_BACKLOG_BYTES {
            self.give_up();
        }
    }

    pub fn mark(&self) -> Mark {
        self.mark
    }

    pub fn add_snapshot(&mut self, snapshot: Arc<Snapshot>) {
        self.snapshot = Some(snapshot);
    }

    pub fn is_sound(&self) -> bool {
        !self.is_failing && self.state == State::Writing
    }

    /// Asks for all that has been added to be synced. The answer is for [`Self::has_synced`].
    pub fn sync(&mut self) -> u64 {
        self.wanted_synced = self.written + self.unwritten.len() as u64;
        self.wanted_synced
    }

    /// Also true if it never will.
    pub fn has_synced(&self, size: u64) -> bool {
        self.synced >= size
    }

    pub fn is_failing(&self) -> bool {
        self.is_failing && self.state == State::Writing
    }

    pub fn is_writing(&self) -> bool {
        self.in_flight.is_some()
    }

    fn is_awaited(&self) -> bool {
        self.wanted_synced > self.synced
    }

    pub fn has_work(&self) -> bool {
        match self.state {
            State::Writing => !self.unwritten.is_empty() || self.is_awaited(),
            State::Removing | State::Discarding => true,
            State::Done => false,
        }
    }

    pub fn poll_timeout(&self) -> Option<Millis> {
        (self.has_work() && !self.is_writing()).then_some(self.retry_at)
    }

    pub fn poll_write(&mut self, now: Millis) -> Option<Write> {
        let is_free = self.is_sound() && !self.is_writing() && !self.is_awaited();
        if let Some(snapshot) = self.snapshot.take_if(|snapshot| is_free && snapshot.journal.size <= self.written) {
            return Some(self.in_flight.insert(Write::Snapshot(snapshot)).clone());
        }
        self.poll_timeout().filter(|due| *due <= now)?;
        self.in_flight = Some(match self.state {
            State::Removing => Write::RemoveJournal,
            State::Discarding => Write::Discard,
            State::Writing | State::Done => Write::Append(self.backlog(self.is_awaited())),
        });
        self.in_flight.clone()
    }

    pub fn handle_written(&mut self, outcome: io::Result<()>, now: Millis) {
        let Some(write) = self.in_flight.take() else { return };
        match (&write, &outcome) {
            (Write::Snapshot(_), _) => return,
            (Write::Append(append), Ok(())) if self.state == State::Writing => {
                self.unwritten.drain(..append.bytes.len());
                self.written += append.bytes.len() as u64;
                self.synced = if append.sync { self.written } else { self.synced };
            }
            (Write::RemoveJournal, Ok(())) if self.state == State::Removing => self.state = State::Done,
            (Write::Discard, Ok(())) => self.state = State::Done,
            _ => {}
        }
        if matches!(write, Write::RemoveJournal) {
            // A disk that can't even remove a file must not hold the run up for good.
            self.synced = u64::MAX;
        }
        match outcome {
            Ok(()) => (self.is_failing, self.blocking_failures) = (false, 0),
            Err(error) => self.note_failure(&error, now),
        }
    }

    fn note_failure(&mut self, error: &io::Error, now: Millis) {
        count_disk_error();
        if !std::mem::replace(&mut self.is_failing, true) {
            tracing::error!(%error, "the journal can't be written; it is kept in memory, and tried again");
        }
        self.retry_at = now + bounds::WRITE_PAUSE;
        self.blocking_failures += u32::from(self.is_awaited() || self.state == State::Discarding);
        if self.blocking_failures >= bounds::WRITE_TRIES {
            self.blocking_failures = 0;
            match self.state {
                State::Writing => self.give_up(),
                _ => self.state = State::Done,
            }
        }
    }

    fn give_up(&mut self) {
        tracing::error!("the journal is given up: this run can be neither recovered nor replayed");
        (self.state, self.unwritten, self.retry_at) = (State::Removing, Vec::new(), Millis::ZERO);
    }

    /// Hands the rest over to whoever stores the result. `None` if the journal was given up.
    pub fn finish(&mut self) -> Option<Append> {
        debug_assert!(!self.is_writing(), "two writers would race for the file");
        (std::mem::replace(&mut self.state, State::Done) == State::Writing).then(|| self.backlog(true))
    }

    pub fn discard(&mut self) {
        (self.state, self.unwritten, self.retry_at) = (State::Discarding, Vec::new(), Millis::ZERO);
    }

    fn backlog(&self, sync: bool) -> Append {
        Append { offset: self.written, bytes: Bytes::copy_from_slice(&self.unwritten), sync }
    }
}
