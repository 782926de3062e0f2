//! How much of a run's journal its API has, and what to send it next.
//!
//! The journal's file is the only backlog, so an API that is away costs no memory, and is caught up from the disk.

use std::collections::VecDeque;
use std::io;

use runhost_protocol::Millis;
use runhost_protocol::moving::{Mark, NewHome, Piece, Receipt};

use crate::machine::Disk;
use crate::storage::{Folder, RunFiles, Write};

/// A journal gets a record every 0.9 s, so less than 2 s of play is ever only here.
pub const SHIP_EVERY: Millis = Millis(800);
/// The longest that anything is kept from players for the API to have it first.
pub const LONGEST_WAIT: Millis = Millis::from_secs(3);
/// By then an API that doesn't hear this server has given the run up.
const FORSAKEN_FOR: Millis = Millis::from_secs(3600);
/// Writes whose times are kept. Later ones count as old as the last of those.
const DATED_WRITES: usize = 16;

#[derive(Default)]
pub struct Shipment {
    standing: Standing,
    /// The last try got nothing through, so nobody waits for the next.
    is_failing: bool,
    /// The file's size after each write that isn't shipped, and when that was.
    writes: VecDeque<(u64, Millis)>,
}

#[derive(Clone, Copy, Default)]
pub struct Standing {
    /// The size of the file.
    written: u64,
    /// What the API is believed to have.
    shipped: Mark,
    /// That is not how the file starts.
    starts_over: bool,
    movable_from: Option<u64>,
    stage: Stage,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Playing,
    /// Its journal was removed then. The API is still to hear that its copy must not be resumed.
    Forsaken(Millis),
    Over,
}

/// A piece that is on its way.
#[derive(Clone, Copy)]
pub struct Packed {
    before: Standing,
    /// What the API has once it has taken it.
    expected: Mark,
}

/// What a receipt calls for.
pub enum Next {
    Rest,
    /// There is more to send at once.
    More,
    /// The API has something else, as after a restart or a move, or when an answer was lost. [Compare](Packed::differs) it.
    Compare(Mark),
    /// Send the players on before the shipment is [ended](Shipment::end), so that nothing that waits for it is told.
    SendOn(NewHome),
}

impl Standing {
    /// Where in the file the next piece starts.
    fn offset(&self) -> u64 {
        if self.starts_over { 0 } else { self.shipped.size }
    }

    pub fn pack(self, disk: &dyn Disk, room: &str, files: &RunFiles, most_bytes: u64) -> (Piece, Packed) {
        let (range, is_playing) =
            (self.offset()..self.written.min(self.offset() + most_bytes), self.stage == Stage::Playing);
        let read = (is_playing && !range.is_empty()).then(|| disk.read_range(&files.journal(Folder::Rooms), range));
        // What can't be read now is tried again with the next batch.
        let bytes = read.and_then(io::Result::ok).unwrap_or_default();
        let starts_over = self.starts_over && !bytes.is_empty();
        let mut piece = Piece { room: room.to_owned(), after: self.shipped, starts_over, bytes, movable: false };
        let expected = piece.start().followed_by(&piece.bytes);
        piece.movable = is_playing && self.movable_from.is_some_and(|size| expected.size >= size);
        (piece, Packed { before: self, expected })
    }
}

impl Packed {
    /// Whether the file starts otherwise than with what the API has.
    pub fn differs(&self, disk: &dyn Disk, files: &RunFiles, stored: Mark) -> io::Result<bool> {
        let own = || disk.read_range(&files.journal(Folder::Rooms), 0..stored.size);
        Ok(stored.size > self.before.written || Mark::of(&own()?) != stored)
    }
}

impl Shipment {
    pub fn new(written: u64, now: Millis) -> Self {
        let mut shipment = Self::default();
        shipment.note_size(written, now);
        shipment
    }

    pub fn standing(&self) -> Standing {
        self.standing
    }

    pub fn is_over(&self) -> bool {
        self.standing.stage == Stage::Over
    }

    pub fn is_movable(&self) -> bool {
        self.standing.movable_from.is_some_and(|size| self.has_shipped(size))
    }

    pub fn unshipped_since(&self) -> Option<Millis> {
        self.writes.front().map(|(_, at)| *at)
    }

    /// All that is written, if the API has it.
    pub fn whole(&self) -> Option<Mark> {
        let Standing { written, shipped, stage, .. } = self.standing;
        (stage == Stage::Playing && self.standing.offset() == written).then_some(shipped)
    }

    pub fn has_shipped(&self, size: u64) -> bool {
        self.standing.offset() >= size
    }

    /// Whether whoever waits for the API to have this much may go on.
    pub fn has_settled(&self, size: u64) -> bool {
        self.has_shipped(size) || self.is_failing || self.standing.stage != Stage::Playing
    }

    /// True if the API is to hear at once. What was synced is something that people are about to be told, so its
    /// writer waits until the size that is given has [settled](Self::has_settled).
    pub fn note_write(&mut self, write: &Write, is_done: bool, now: Millis) -> (bool, Option<u64>) {
        match write {
            Write::Append(append) if is_done => {
                self.note_size(append.offset + append.bytes.len() as u64, now);
                (append.sync, append.sync.then_some(self.standing.written))
            }
            Write::RemoveJournal | Write::Discard if self.standing.stage == Stage::Playing => {
                (self.standing.stage, self.writes) = (Stage::Forsaken(now), VecDeque::new());
                (true, None)
            }
            _ => (false, None),
        }
    }

    fn note_size(&mut self, size: u64, now: Millis) {
        self.standing.written = size;
        let last = (self.writes.len() == DATED_WRITES).then(|| self.writes.pop_back()).flatten();
        if size > self.standing.offset() {
            self.writes.push_back((size, last.map_or(now, |(_, at)| at)));
        }
    }

    /// True if the API is to hear at once, since a client that can't follow would be left behind.
    pub fn set_movable(&mut self, from: Option<u64>) -> bool {
        std::mem::replace(&mut self.standing.movable_from, from).is_some() && from.is_none()
    }

    /// True if the API was answering.
    pub fn end(&mut self) -> bool {
        self.standing.stage = Stage::Over;
        !self.is_failing
    }

    /// For when its room has finished. One that still has to say that it was forsaken ends when it has.
    pub fn end_unless_forsaken(&mut self) {
        if self.standing.stage == Stage::Playing {
            self.end();
        }
    }

    pub fn note_failure(&mut self, now: Millis) {
        match self.standing.stage {
            Stage::Forsaken(since) if now.since(since) > FORSAKEN_FOR => _ = self.end(),
            _ => self.is_failing = true,
        }
    }

    pub fn heed(&mut self, Packed { before, expected }: &Packed, receipt: Receipt) -> Next {
        match receipt {
            Receipt::Stored(stored) if before.stage == Stage::Playing && stored != *expected => {
                return Next::Compare(stored);
            }
            Receipt::Stored(stored) if before.stage == Stage::Playing => {
                let has_advanced = stored != before.shipped;
                self.note_shipped(stored, before.starts_over && !has_advanced);
                return if has_advanced && stored.size < before.written { Next::More } else { Next::Rest };
            }
            Receipt::Stored(stored) if stored != *expected => self.note_shipped(stored, false),
            Receipt::Early if before.stage == Stage::Playing => {}
            Receipt::Stored(_) | Receipt::Early | Receipt::Unwanted => _ = self.end(),
            Receipt::Moved(home) => return Next::SendOn(home),
        }
        Next::Rest
    }

    /// True if there is more to send at once.
    pub fn note_compared(&mut self, packed: &Packed, stored: Mark, differs: io::Result<bool>, now: Millis) -> bool {
        match differs {
            Ok(starts_over) => self.note_shipped(stored, starts_over),
            Err(_) => self.note_failure(now),
        }
        stored != packed.before.shipped && !self.is_failing
    }

    fn note_shipped(&mut self, shipped: Mark, starts_over: bool) {
        (self.standing.shipped, self.standing.starts_over, self.is_failing) = (shipped, starts_over, false);
        self.writes.retain(|(size, _)| *size > self.standing.offset());
    }
}
