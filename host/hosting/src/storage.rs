//! Where a run's files are, and the order in which they come and go.
//!
//! A run is a ticket and a journal in `rooms/`, and the ticket is written last. When it ends, its letter is written to
//! `outbox/` first, and only then does the ticket go. The letter goes once it is taken, and then the rest. So after a crash at any point there
//! is a run to rebuild or a result to report, and never a run to rebuild whose result has been reported.
//!
//! Every function here can be called again after it has failed.

use std::fmt;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use bytes::Bytes;
use runhost_protocol::bounds;
use serde::de::DeserializeOwned;

use crate::machine::Disk;
use crate::records::{self, Decoded, Letter, RecordError, Ticket};
use crate::snapshot::Snapshot;

/// Holds space on the disk, which is given up when a result or an added seat finds none.
const RESERVE: &str = "reserve";
/// The part of it that a journal's backlog can't take.
const FOR_RESULTS: u64 = bounds::RESERVE_BYTES / 2;
const PROBE: &str = "probe";
/// For a new file's last block, and its entry in a folder.
const FILE_OVERHEAD_BYTES: u64 = 8 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folder {
    Rooms,
    Outbox,
    /// Results that were refused, or not taken in time.
    Kept,
    /// Finished journals that had nowhere to go.
    Journals,
    /// A copy of each ticket, from which a damaged ticket or letter is made again.
    Spares,
    Confirmations,
    Snapshots,
}

impl Folder {
    pub const ALL: [Self; 7] =
        [Self::Rooms, Self::Outbox, Self::Kept, Self::Journals, Self::Spares, Self::Confirmations, Self::Snapshots];

    pub fn path(self) -> &'static str {
        match self {
            Self::Rooms => "rooms",
            Self::Outbox => "outbox",
            Self::Kept => "outbox/kept",
            Self::Journals => "journals",
            Self::Spares => "spares",
            Self::Confirmations => "confirmations",
            Self::Snapshots => "snapshots",
        }
    }

    /// The runs that have a file with this ending here, oldest first.
    pub fn runs(self, disk: &dyn Disk, ending: &str) -> io::Result<Vec<RunFiles>> {
        let names = disk.list(self.path())?;
        Ok(names.iter().filter_map(|name| name.strip_suffix(ending)).map(|stem| RunFiles(stem.to_owned())).collect())
    }
}

/// One run's files, by the name that they share.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunFiles(String);

/// Bytes for a journal, which is whole up to `offset`.
#[derive(Clone, Debug)]
pub struct Append {
    pub offset: u64,
    pub bytes: Bytes,
    pub sync: bool,
}

/// What a hosted room asks of the disk.
#[derive(Clone)]
pub enum Write {
    Append(Append),
    /// It is not synced: one that is torn or lost only makes a rebuild slower.
    Snapshot(Arc<Snapshot>),
    /// A journal that lacks something that was acknowledged would rebuild another run.
    RemoveJournal,
    /// For a run that is to have no result.
    Discard,
}

impl RunFiles {
    /// A room's id may be used again while the last one's result is in the outbox, so the name has a `unique` part.
    pub fn new(room: &str, unique: &str) -> Self {
        Self(format!("{room}.{unique}"))
    }

    /// Its ticket or letter there.
    pub fn record(&self, folder: Folder) -> String {
        format!("{}/{self}.json", folder.path())
    }

    pub fn journal(&self, folder: Folder) -> String {
        format!("{}/{self}.journal", folder.path())
    }

    fn confirmation(&self) -> String {
        format!("{}/{self}.txt", Folder::Confirmations.path())
    }

    pub(crate) fn snapshot(&self) -> String {
        format!("{}/{self}.snapshot", Folder::Snapshots.path())
    }

    pub(crate) fn create(&self, disk: &dyn Disk, ticket: &Ticket, start_of_journal: &[u8]) -> io::Result<()> {
        disk.replace(&self.journal(Folder::Rooms), start_of_journal)?;
        self.store_ticket(disk, ticket)
    }

    pub(crate) fn store_ticket(&self, disk: &dyn Disk, ticket: &Ticket) -> io::Result<()> {
        let file = records::encode(ticket);
        [Folder::Spares, Folder::Rooms].into_iter().try_for_each(|folder| disk.replace(&self.record(folder), &file))
    }

    pub(crate) fn read<T: DeserializeOwned>(&self, disk: &dyn Disk, folder: Folder) -> Result<Decoded<T>, RecordError> {
        records::decode(&disk.read(&self.record(folder))?)
    }

    pub fn store_confirmation(&self, disk: &dyn Disk, confirmation: &str) -> io::Result<()> {
        with_reserve(disk, confirmation.len(), FOR_RESULTS, || {
            disk.replace(&self.confirmation(), confirmation.as_bytes())
        })
    }

    /// It is signed, so its reader notices damage; but it must fit in a header.
    pub fn read_confirmation(&self, disk: &dyn Disk) -> Option<String> {
        let text = String::from_utf8(disk.read(&self.confirmation()).ok()?).ok()?;
        text.bytes().all(|byte| byte.is_ascii_graphic()).then_some(text)
    }

    pub fn write(&self, disk: &dyn Disk, write: &Write) -> io::Result<()> {
        match write {
            Write::Append(append) => self.append(disk, Folder::Rooms, append),
            Write::Snapshot(snapshot) => {
                let path = self.snapshot();
                disk.remove(&path)?;
                disk.write_at(&path, 0, snapshot.file()).inspect_err(|_| _ = disk.remove(&path))
            }
            Write::RemoveJournal => disk.remove(&self.journal(Folder::Rooms)),
            Write::Discard => {
                disk.remove(&self.record(Folder::Rooms))?;
                disk.remove(&self.journal(Folder::Rooms))?;
                self.remove_extras(disk)
            }
        }
    }

    pub(crate) fn append(&self, disk: &dyn Disk, folder: Folder, append: &Append) -> io::Result<()> {
        let path = self.journal(folder);
        let write = || {
            match disk.size(&path)? {
                Some(size) if size == append.offset => {}
                // A torn record must be gone for good first, or its end could come to stand behind a new one.
                Some(size) if size > append.offset => {
                    disk.truncate(&path, append.offset)?;
                    disk.sync(&path)?;
                }
                _ => return Err(io::Error::new(ErrorKind::NotFound, "the journal is gone or cut short")),
            }
            disk.write_at(&path, append.offset, &append.bytes)?;
            if append.sync { disk.sync(&path) } else { Ok(()) }
        };
        if append.sync { with_reserve(disk, append.bytes.len(), FOR_RESULTS, write) } else { write() }
    }

    /// Where its journal is now, short of `journals/`.
    pub(crate) fn journal_folder(&self, disk: &dyn Disk) -> io::Result<Option<Folder>> {
        for folder in [Folder::Rooms, Folder::Outbox, Folder::Kept] {
            if disk.size(&self.journal(folder))?.is_some() {
                return Ok(Some(folder));
            }
        }
        Ok(None)
    }

    pub(crate) fn store_letter(&self, disk: &dyn Disk, folder: Folder, letter: &Letter) -> io::Result<()> {
        let file = records::encode(letter);
        with_reserve(disk, file.len(), 0, || disk.replace(&self.record(folder), &file))
    }

    /// For a run whose letter is in `folder`: its ticket and any other letter go, and its journal follows.
    pub(crate) fn gather_in(&self, disk: &dyn Disk, folder: Folder) -> io::Result<()> {
        for other in [Folder::Rooms, Folder::Outbox, Folder::Kept].into_iter().filter(|other| *other != folder) {
            disk.remove(&self.record(other))?;
        }
        match self.journal_folder(disk)? {
            Some(from) if from != folder => disk.rename(&self.journal(from), &self.journal(folder)),
            _ => Ok(()),
        }
    }

    /// For a run whose result has been taken.
    pub(crate) fn finish(&self, disk: &dyn Disk, keeps_journal: bool) -> io::Result<()> {
        self.gather_in(disk, Folder::Outbox)?;
        disk.remove(&self.record(Folder::Outbox))?;
        let journal = self.journal(Folder::Outbox);
        if keeps_journal && disk.size(&journal)?.is_some() {
            disk.rename(&journal, &self.journal(Folder::Journals))?;
        }
        disk.remove(&journal)?;
        self.remove_extras(disk)?;
        if keeps_journal { trim_journals(disk) } else { Ok(()) }
    }

    fn remove_extras(&self, disk: &dyn Disk) -> io::Result<()> {
        disk.remove(&self.snapshot())?;
        disk.remove(&self.confirmation())?;
        disk.remove(&self.record(Folder::Spares))
    }
}

impl fmt::Display for RunFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Removes the oldest, until the rest are within their bound.
fn trim_journals(disk: &dyn Disk) -> io::Result<()> {
    let mut total = 0;
    for run in Folder::Journals.runs(disk, ".journal")?.iter().rev() {
        let path = run.journal(Folder::Journals);
        total += disk.size(&path)?.unwrap_or(0);
        if total > bounds::KEPT_JOURNAL_BYTES {
            disk.remove(&path)?;
        }
    }
    Ok(())
}

/// Gives up some of the reserve if `write` finds the disk full, but leaves at least `floor` of it.
fn with_reserve(disk: &dyn Disk, bytes: usize, floor: u64, write: impl Fn() -> io::Result<()>) -> io::Result<()> {
    match write() {
        Err(full) if matches!(full.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => {
            let left = disk.size(RESERVE)?.and_then(|held| held.checked_sub(bytes as u64 + FILE_OVERHEAD_BYTES));
            disk.truncate(RESERVE, left.filter(|left| *left >= floor).ok_or(full)?)?;
            write()
        }
        written => written,
    }
}

/// Fills the reserve up, and proves that there is space for a new run besides.
pub fn check_space(disk: &dyn Disk) -> io::Result<()> {
    let held = disk.size(RESERVE)?.unwrap_or(0);
    if held < bounds::RESERVE_BYTES {
        match disk.write_at(RESERVE, held, &vec![0; (bounds::RESERVE_BYTES - held) as usize]) {
            // A limit on each file's size says nothing of the space.
            Err(error) if error.kind() != ErrorKind::FileTooLarge => return Err(error),
            _ => {}
        }
    }
    disk.remove(PROBE)?;
    let written = disk.write_at(PROBE, 0, &vec![0; bounds::FREE_BYTES_FOR_A_RUN]);
    written.and(disk.remove(PROBE))
}

/// For every write that fails.
pub fn count_disk_error() {
    metrics::counter!("runhost_disk_errors_total").increment(1);
}
