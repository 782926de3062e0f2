//! Finds what an earlier process left in the data folder, and mends the records that are damaged.

use std::collections::BTreeSet;
use std::io;

use runhost_room::journal::Journal;

use crate::machine::Disk;
use crate::records::{Decoded, Letter, RecordError, Ticket};
use crate::storage::{Folder, RunFiles, Write};

#[derive(Default)]
pub struct Found {
    pub runs: Vec<FoundRun>,
    /// Without those that were refused.
    pub letters: Vec<FoundLetter>,
}

#[derive(Clone)]
pub struct FoundRun {
    pub files: RunFiles,
    pub ticket: Ticket,
}

pub struct FoundLetter {
    pub files: RunFiles,
    pub letter: Letter,
    pub folder: Folder,
}

/// A record that can't be read or mended is logged, and left where it is.
pub fn scan(disk: &dyn Disk) -> io::Result<Found> {
    let (mut found, mut known) = (Found::default(), BTreeSet::new());
    // A run's files move through these the other way, so its first record here is its latest.
    for folder in [Folder::Kept, Folder::Outbox, Folder::Rooms] {
        for files in folder.runs(disk, ".json")? {
            if !known.insert(files.clone()) {
                continue;
            }
            let file = files.record(folder);
            let read = if folder == Folder::Rooms {
                read_ticket(disk, &files).map(|ticket| found.runs.push(FoundRun { files, ticket }))
            } else {
                read_letter(disk, &files, folder).map(|letter| {
                    // What fails here is done again before the letter goes.
                    let _ = files.gather_in(disk, folder);
                    found.letters.extend((!letter.refused).then_some(FoundLetter { files, letter, folder }));
                })
            };
            if let Err(error) = read {
                tracing::error!(file, %error, "a run's record is of no use; it is left there");
            }
        }
    }
    // What a crash left of a run that is done with, or that nobody was told of.
    for folder in [Folder::Kept, Folder::Outbox] {
        for files in folder.runs(disk, ".journal")?.iter().filter(|files| !known.contains(files)) {
            let _ = files.finish(disk, true);
        }
    }
    let extras = [(Folder::Spares, ".json"), (Folder::Confirmations, ".txt"), (Folder::Snapshots, ".snapshot")];
    for (folder, ending) in [(Folder::Rooms, ".journal")].into_iter().chain(extras) {
        for files in folder.runs(disk, ending)?.iter().filter(|files| !known.contains(files)) {
            let _ = files.write(disk, &Write::Discard);
        }
    }
    Ok(found)
}

fn read_ticket(disk: &dyn Disk, files: &RunFiles) -> Result<Ticket, RecordError> {
    match files.read(disk, Folder::Rooms) {
        Err(error @ (RecordError::Damaged | RecordError::Unreadable(_))) => {
            let Ok(spare) = files.read(disk, Folder::Spares) else { return Err(error) };
            tracing::warn!(file = files.record(Folder::Rooms), %error, "a ticket is taken from its spare");
            Ok(spare.record)
        }
        read => read.map(|ticket| ticket.record),
    }
}

pub(crate) fn read_letter(disk: &dyn Disk, files: &RunFiles, folder: Folder) -> Result<Letter, RecordError> {
    let recorded = || {
        let journal = disk.read(&files.journal(files.journal_folder(disk).ok()??)).ok()?;
        Journal::read(&journal).ok()?.result()
    };
    let mended = match files.read::<Letter>(disk, folder) {
        Ok(Decoded { record, had_checksum: true }) => return Ok(record),
        // The journal has checksums, so it is the one to believe.
        Ok(Decoded { record, .. }) => match recorded().filter(|result| *result != record.result) {
            Some(result) => Letter { result, ..record },
            None => return Ok(record),
        },
        Err(error @ RecordError::Format(_)) => return Err(error),
        Err(error) => {
            let Ok(Decoded { record: ticket, .. }) = files.read::<Ticket>(disk, Folder::Spares) else {
                return Err(error);
            };
            // Nothing stands in for a result that the journal lacks too, since the platform may have the true one.
            ticket.letter(recorded().ok_or(error)?)
        }
    };
    tracing::warn!(file = files.record(folder), "a letter was damaged, and is made again from its run's other files");
    Ok(mended)
}
