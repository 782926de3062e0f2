//! A snapshot is a cache of the start of a journal: the room as it was there.
//!
//! It is of use only to the build that made it, and only beside those very bytes of the journal. Whatever is wrong with
//! one, the run is played from its first tick instead.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use runhost_protocol::Millis;
use runhost_protocol::moving::Mark;
use runhost_room::journal::{Bookmark, Divergence, Journal, JournalError, Replay};
use runhost_room::{Halt, Package, SavedRoom};

use crate::machine::Build;

/// It ends with the format's version.
const MAGIC: &[u8; 8] = b"runhosS1";

pub struct Snapshot {
    build: Build,
    /// The journal as it was when the room was saved.
    pub journal: Mark,
    saved: SavedRoom,
    file: OnceLock<Bytes>,
}

impl Snapshot {
    pub fn new(build: Build, journal: Mark, saved: SavedRoom) -> Self {
        Self { build, journal, saved, file: OnceLock::new() }
    }

    /// The first call compresses it, so that one is not for a room's thread.
    ///
    /// After the magic come numbers of 8 bytes: the CRC-32 of the rest, the build, the journal's size and checksum, and
    /// the room's time. The room follows.
    pub fn file(&self) -> &Bytes {
        self.file.get_or_init(|| {
            let (Mark { size, checksum }, packed) = (self.journal, self.saved.pack());
            let head = [self.build.0, size, checksum.into(), self.saved.at.0].map(u64::to_le_bytes);
            let sum = u64::from(Mark::of(head.as_flattened()).followed_by(&packed).checksum);
            [MAGIC, &sum.to_le_bytes(), head.as_flattened(), &packed].concat().into()
        })
    }
}

/// Gives the size of the journal that it stands for.
fn read(file: &[u8], build: Build, journal: &[u8]) -> Result<(usize, Bookmark), &'static str> {
    let rest = file.strip_prefix(MAGIC).ok_or("it is of another format")?;
    let numbers = rest.as_chunks().0.first_chunk().ok_or("it is cut short")?.map(u64::from_le_bytes);
    let [sum, own_build, size, checksum, at] = numbers;
    if u64::from(Mark::of(&rest[size_of_val(&sum)..]).checksum) != sum {
        Err("it is damaged")
    } else if own_build != build.0 {
        Err("another build made it")
    } else if journal.get(..size as usize).is_none_or(|start| u64::from(Mark::of(start).checksum) != checksum) {
        Err("the journal lacks what it stands for")
    } else {
        Ok((size as usize, Bookmark { at: Millis(at), packed: rest[size_of_val(&numbers)..].to_vec(), played: 0 }))
    }
}

/// What a run is rebuilt from.
pub struct Remains {
    pub journal: Vec<u8>,
    pub snapshot: Option<Vec<u8>>,
    /// This program's.
    pub build: Option<Build>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unplayable {
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error(transparent)]
    Refused(Divergence),
    #[error("its journal plays differently: {0}")]
    Differs(Divergence),
}

impl Unplayable {
    fn in_play(divergence: Divergence) -> Self {
        if divergence == Divergence::HostIsShort { Self::Refused(divergence) } else { Self::Differs(divergence) }
    }
}

impl Remains {
    /// What the journal has after the snapshot.
    fn after_snapshot(&self) -> Option<Result<(Journal, Bookmark), String>> {
        let (snapshot, build) = self.snapshot.as_ref().zip(self.build)?;
        Some(read(snapshot, build, &self.journal).map_err(str::to_owned).and_then(|(whole_bytes, bookmark)| {
            let head =
                Journal::read_head(&self.journal).map(|head| Journal { start: bookmark.at, whole_bytes, ..head });
            let rest = head.and_then(|head| head.continued(&self.journal[whole_bytes..]));
            rest.map(|rest| (rest, bookmark)).map_err(|error| error.to_string())
        }))
    }

    /// It may leave out the entries that the snapshot stands for.
    pub(crate) fn end_of_journal(&self) -> Result<Journal, JournalError> {
        self.after_snapshot().and_then(Result::ok).map_or_else(|| Journal::read(&self.journal), |(rest, _)| Ok(rest))
    }

    /// Plays the journal to its end. The replay's own journal starts at 0 unless the snapshot was of use.
    pub fn replay(&self, package: Arc<Package>, halt: Halt) -> Result<Replay, Unplayable> {
        let restore = |(rest, bookmark): (Journal, Bookmark)| {
            let end = rest.end();
            let played = catch_unwind(AssertUnwindSafe(|| {
                let restored = Replay::from_bookmark(package.clone(), Arc::new(rest), halt.clone(), &bookmark);
                let mut replay = restored.map_err(|why| why.to_string())?;
                replay.fast_forward(end).map(|()| replay).map_err(|why| why.to_string())
            }));
            halt.check();
            played.unwrap_or_else(|_| Err("it made the server panic".to_owned()))
        };
        match self.after_snapshot().map(|read| read.and_then(restore)) {
            Some(Ok(replay)) => {
                metrics::counter!("runhost_rebuilds_total", "from" => "snapshot").increment(1);
                return Ok(replay);
            }
            Some(Err(why)) => tracing::warn!(?why, "a snapshot is of no use; its run is played from the start"),
            None => {}
        }
        metrics::counter!("runhost_rebuilds_total", "from" => "start").increment(1);
        let journal = Arc::new(Journal::read(&self.journal)?);
        let mut replay = Replay::new(package, journal.clone(), halt).map_err(Unplayable::Refused)?;
        replay.fast_forward(journal.end()).map_err(Unplayable::in_play)?;
        Ok(replay)
    }

    /// Of the journal without a torn last record, as far as `replay` has it.
    pub(crate) fn mark(&self, replay: &Replay) -> Mark {
        Mark::of(&self.journal[..replay.journal().whole_bytes])
    }
}
