//! Rebuilds a run that another server has played, in two steps.
//!
//! The first takes long, and the other server may play on meanwhile. The second plays only what has come since, and is
//! all that players wait for.

use std::fmt::Display;
use std::sync::Arc;

use runhost_protocol::moving::TakeOver;
use runhost_protocol::rooms::{OpenRoom, RunOrder};
use runhost_protocol::{ErrorBody, ErrorCode};
use runhost_room::journal::Replay;
use runhost_room::{Halt, Package};

use crate::machine::{Builder, Machine};
use crate::opening::{Origin, ReadyRoom, StoredRun, unwritable};
use crate::records::Ticket;
use crate::snapshot::Remains;
use crate::storage::{Append, Folder, RunFiles};

/// The room that a run is to go on in.
pub struct Heir {
    pub id: String,
    /// Of its run only the id and the URLs count. The rest is in the journal.
    pub request: OpenRoom,
    pub files: RunFiles,
    pub halt: Halt,
}

/// A run that is rebuilt as far as its journal went. Its files are on disk, and are for the caller to discard.
pub struct Standby {
    replay: Replay,
    /// The start of a record, of which the rest is still to come.
    unplayed: Vec<u8>,
    stored: StoredRun,
    halt: Halt,
}

fn unplayable(why: impl Display) -> ErrorBody {
    ErrorCode::BadRun.because(format!("its journal can't be played here: {why}"))
}

pub async fn stand_by(
    machine: &impl Machine,
    builder: &impl Builder,
    heir: Heir,
    package: Arc<Package>,
    remains: Remains,
) -> Result<Standby, ErrorBody> {
    let Heir { id, request, files, halt } = heir;
    let (mission, own_halt) = (package.manifest.info.clone(), halt.clone());
    let replayed = builder.compute(move || {
        remains.replay(package, own_halt).map(|replay| (remains.mark(&replay), replay, remains.journal))
    });
    let (journal, replay, mut file) = replayed.await?.map_err(unplayable)?;
    let opening = replay.journal().header.opening.clone();
    let is_its = |order: &&RunOrder| opening.run.as_ref().is_some_and(|run| run.id == order.id);
    let order = request.run.as_ref().filter(is_its).ok_or_else(|| unplayable("it is another run's"))?;
    let ticket = Arc::new(Ticket::new(id, &request, order, mission, opening));
    let (stored, unplayed) =
        (StoredRun { files: files.clone(), ticket: ticket.clone(), journal }, file.split_off(journal.size as usize));
    machine.with_disk(move |disk| files.create(disk, &ticket, &file)).await.map_err(unwritable)?;
    Ok(Standby { replay, unplayed, stored, halt })
}

impl Standby {
    /// How much of the journal it has been given.
    pub fn size(&self) -> u64 {
        self.stored.journal.size + self.unplayed.len() as u64
    }

    pub async fn take_over(
        self,
        machine: &impl Machine,
        builder: &impl Builder,
        order: &TakeOver,
        rest: &[u8],
    ) -> Result<ReadyRoom, ErrorBody> {
        let Self { mut replay, mut unplayed, mut stored, halt } = self;
        unplayed.extend_from_slice(rest);
        if stored.journal.followed_by(&unplayed) != order.journal {
            return Err(ErrorCode::Unavailable.because("its journal has changed meanwhile"));
        }
        let offset = stored.journal.size;
        let replayed = builder.compute(move || {
            let rest = replay.journal().continued(&unplayed).map_err(unplayable)?;
            let end = rest.end();
            unplayed.truncate(rest.whole_bytes - offset as usize);
            replay.go_on_with(rest);
            replay.fast_forward(end).map_err(unplayable)?;
            Ok::<_, ErrorBody>((replay.resume(), unplayed))
        });
        let (room, bytes) = replayed.await??;
        stored.journal = stored.journal.followed_by(&bytes);
        let (files, append) = (stored.files.clone(), Append { offset, bytes: bytes.into(), sync: true });
        machine.with_disk(move |disk| files.append(disk, Folder::Rooms, &append)).await.map_err(unwritable)?;
        let (id, seed) = (stored.ticket.room.clone(), stored.ticket.opening.seed);
        let origin = if order.planned { Origin::Moved } else { Origin::FailedOver };
        let statement_url = stored.ticket.statement_url.clone();
        Ok(ReadyRoom { id, room, statement_url, saves_url: None, seed, halt, run: Some(stored), origin })
    }
}
