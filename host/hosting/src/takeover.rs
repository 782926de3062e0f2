//! Rebuilds a run that another server has played, in two steps.
//!
//! The first takes long, and the other server may play on meanwhile. The second plays only what has come since, and is
//! all that players wait for.

use std::fmt::Display;
use std::sync::Arc;

use runhost_protocol::moving::{Mark, TakeOver};
use runhost_protocol::rooms::RunOrder;
use runhost_protocol::{ErrorBody, ErrorCode};
use runhost_room::journal::{Journal, Replay};
use runhost_room::{Halt, Package};

use crate::machine::{Builder, Machine};
use crate::opening::{NewRoom, Origin, ReadyRoom, StoredRun, unwritable};
use crate::records::{Destination, Ticket};
use crate::storage::{Append, Folder};

/// A run that is rebuilt as far as its journal went. Its files are on disk, and are for the caller to discard.
pub struct Standby {
    replay: Replay,
    /// It may end in the middle of a record.
    file: Vec<u8>,
    stored: StoredRun,
    halt: Halt,
}

fn unplayable(why: impl Display) -> ErrorBody {
    ErrorCode::BadRun.because(format!("its journal can't be played here: {why}"))
}

pub async fn stand_by(
    machine: &impl Machine,
    builder: &impl Builder,
    new: NewRoom,
    package: Arc<Package>,
    file: Vec<u8>,
) -> Result<Standby, ErrorBody> {
    let NewRoom { id, request, files, halt, .. } = new;
    let (mission, own_halt) = (package.manifest.info.clone(), halt.clone());
    let replayed = builder.compute(move || {
        let journal = Arc::new(Journal::read(&file).map_err(unplayable)?);
        let mut replay = Replay::new(package, journal.clone(), own_halt).map_err(unplayable)?;
        replay.fast_forward(journal.end()).map_err(unplayable)?;
        Ok::<_, ErrorBody>((replay, journal.header.opening.clone(), journal.whole_bytes, file))
    });
    let (replay, opening, whole_bytes, file) = replayed.await??;
    let is_its = |order: &&RunOrder| opening.run.as_ref().is_some_and(|run| run.id == order.id);
    let order = request.run.as_ref().filter(is_its).ok_or_else(|| unplayable("it is another run's"))?;
    let (fingerprint, destination) = (request.fingerprint(), Destination::of(order));
    let ticket = Arc::new(Ticket::new(id, fingerprint, mission, opening, request.artifact_url, destination));
    let stored = StoredRun { files: files.clone(), ticket: ticket.clone(), journal_bytes: whole_bytes as u64 };
    let written = machine.with_disk(move |disk| files.create(disk, &ticket, &file[..whole_bytes]).map(|()| file));
    Ok(Standby { replay, file: written.await.map_err(unwritable)?, stored, halt })
}

impl Standby {
    /// How much of the journal it has been given.
    pub fn size(&self) -> u64 {
        self.file.len() as u64
    }

    pub async fn take_over(
        self,
        machine: &impl Machine,
        builder: &impl Builder,
        order: &TakeOver,
        rest: &[u8],
    ) -> Result<ReadyRoom, ErrorBody> {
        let Self { mut replay, mut file, mut stored, halt } = self;
        file.extend_from_slice(rest);
        if Mark::of(&file) != order.journal {
            return Err(ErrorCode::Unavailable.because("its journal has changed meanwhile"));
        }
        let offset = stored.journal_bytes;
        let replayed = builder.compute(move || {
            let journal = Arc::new(Journal::read(&file).map_err(unplayable)?);
            replay.go_on_with(journal.clone());
            replay.fast_forward(journal.end()).map_err(unplayable)?;
            replay.room.resume_journal(&journal);
            Ok::<_, ErrorBody>((replay.room, file[offset as usize..journal.whole_bytes].to_vec()))
        });
        let (room, bytes) = replayed.await??;
        stored.journal_bytes += bytes.len() as u64;
        let (files, append) = (stored.files.clone(), Append { offset, bytes: bytes.into(), sync: true });
        machine.with_disk(move |disk| files.append(disk, Folder::Rooms, &append)).await.map_err(unwritable)?;
        let (id, seed) = (stored.ticket.room.clone(), stored.ticket.opening.seed);
        let origin = if order.planned { Origin::Moved } else { Origin::FailedOver };
        Ok(ReadyRoom { id, room, seed, halt, run: Some(stored), origin })
    }
}
