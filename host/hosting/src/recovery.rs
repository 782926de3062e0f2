//! Rebuilds a run that an earlier process left, from its journal.
//!
//! A run is rebuilt exactly or not at all. What is wrong with the run ends it as an error. What is wrong with the
//! machine, which has often only just started, makes it wait.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use runhost_protocol::moving::Mark;
use runhost_protocol::{Digest, ErrorBody, ErrorCode, Millis, RunResult, SeatSpec, bounds};
use runhost_room::journal::{Divergence, Journal, JournalError};
use runhost_room::{Halt, Room};

use crate::machine::{Builder, Machine};
use crate::opening::{Origin, ReadyRoom, StoredRun};
use crate::outbox::Ended;
use crate::records::Ticket;
use crate::scanning::FoundRun;
use crate::snapshot::{Remains, Unplayable};
use crate::storage::{Folder, RunFiles, Write};

const TRY_AGAIN_AFTER: Millis = Millis::from_secs(5);

pub enum Recovered {
    Resumed(Box<ReadyRoom>),
    /// Its result is still to be reported.
    Ended(Box<Ended>),
    /// It was halted meanwhile, and its files are gone.
    Closed,
}

#[derive(Debug, thiserror::Error)]
enum RebuildError {
    #[error("its journal can't be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error("{}", .0.message)]
    Builder(#[from] ErrorBody),
    #[error(transparent)]
    Unplayable(#[from] Unplayable),
    #[error("the server stopped in each of {} tries to rebuild it", bounds::REBUILDS)]
    KeepsCrashing,
}

impl RebuildError {
    fn may_pass(&self) -> bool {
        match self {
            Self::Unreadable(error) => error.kind() != ErrorKind::NotFound,
            Self::Builder(error) => matches!(error.code, ErrorCode::Unavailable | ErrorCode::FetchFailed),
            Self::Unplayable(why) => matches!(why, Unplayable::Refused(Divergence::HostIsShort)),
            Self::Journal(_) | Self::KeepsCrashing => false,
        }
    }
}

enum Rebuilt {
    Room { room: Box<Room>, journal: Mark },
    Result(Box<RunResult>),
}

struct Recovery<'a, M, B> {
    machine: &'a M,
    builder: &'a B,
    files: RunFiles,
    ticket: Arc<Ticket>,
    halt: Halt,
}

pub async fn recover(machine: &impl Machine, builder: &impl Builder, run: FoundRun, halt: Halt) -> Recovered {
    let ticket = Arc::new(run.ticket);
    let recovery = Recovery { machine, builder, files: run.files, ticket, halt };
    let rebuilt = recovery.rebuild_patiently().await;
    let added_seats = if rebuilt.is_err() { recovery.added_seats().await } else { Vec::new() };
    let Recovery { files, ticket, halt, .. } = recovery;
    let result = match rebuilt {
        // A hosted room sees for itself that it has been closed.
        Ok(Rebuilt::Room { room, journal }) => {
            let (id, seed) = (ticket.room.clone(), ticket.opening.seed);
            let statement_url = ticket.statement_url.clone();
            let run = Some(StoredRun { files, ticket, journal });
            return Recovered::Resumed(Box::new(ReadyRoom {
                id,
                room: *room,
                seed,
                halt,
                run,
                statement_url,
                saves_url: None,
                origin: Origin::Rebuilt,
            }));
        }
        Ok(Rebuilt::Result(result)) => Some(*result),
        Err(_) if halt.is_raised() => None,
        Err(why) => {
            tracing::error!(room = ticket.room, why = ?why.to_string(), "a run can't be rebuilt");
            ticket.error_result(added_seats, format!("the game server restarted, and could not rebuild the run: {why}"))
        }
    };
    let Some(result) = result else {
        // If this fails, the run comes back at the next start, and whoever closed it does so again.
        let _ = machine.with_disk(move |disk| files.write(disk, &Write::Discard)).await;
        return Recovered::Closed;
    };
    Recovered::Ended(Box::new(Ended { files, letter: ticket.letter(result), end_of_journal: None }))
}

impl<M: Machine, B: Builder> Recovery<'_, M, B> {
    async fn rebuild_patiently(&self) -> Result<Rebuilt, RebuildError> {
        let (deadline, mut logged) = (self.machine.now() + bounds::REBUILD_WAIT, String::new());
        loop {
            let why = match self.rebuild().await {
                Err(error) if error.may_pass() && self.machine.now() < deadline && !self.halt.is_raised() => {
                    error.to_string()
                }
                rebuilt => return rebuilt,
            };
            if why != logged {
                tracing::error!(room = self.ticket.room, ?why, "a run can't be rebuilt yet, and waits");
            }
            logged = why;
            self.machine.sleep(TRY_AGAIN_AFTER).await;
        }
    }

    /// Only a run that has a place holds its journal in memory, or can be blamed for a crash.
    async fn rebuild(&self) -> Result<Rebuilt, RebuildError> {
        let (ticket, place) = (self.ticket.clone(), self.builder.wait_for_place().await);
        let remains = self.read_remains().await?;
        let summary = self.builder.compute(move || remains.end_of_journal().map(Summary::of)).await??;
        drop(place);
        let Summary { result, playable, digest, journal_bytes } = summary;
        if let Some(result) = result {
            return Ok(Rebuilt::Result(Box::new(result)));
        }
        playable.map_err(Unplayable::Refused)?;

        // A journal that has grown since the last rebuild shows that the server lived through that.
        let has_grown = ticket.rebuilt_bytes.is_some_and(|before| journal_bytes > before);
        let rebuilds = if has_grown { 0 } else { ticket.rebuilds };
        if rebuilds >= bounds::REBUILDS {
            return Err(RebuildError::KeepsCrashing);
        }
        let package = self.builder.package(digest, ticket.artifact_url.as_deref()).await?;
        let _place = self.builder.wait_for_place().await;
        let remains = self.read_remains().await?;
        self.count_rebuilds(rebuilds + 1, journal_bytes).await;
        let halt = self.halt.clone();
        let replayed = self.builder.compute(move || {
            let replay = remains.replay(package, halt)?;
            Ok(Rebuilt::Room { journal: remains.mark(&replay), room: Box::new(replay.resume()) })
        });
        let room = replayed.await.unwrap_or_else(|error| Err(error.into()));
        if room.as_ref().is_err_and(RebuildError::may_pass) {
            self.count_rebuilds(rebuilds, journal_bytes).await;
        }
        room
    }

    /// The last process may have died before it synced a seat, a vote or a result that this one is about to tell of.
    async fn read_remains(&self) -> io::Result<Remains> {
        let (journal, snapshot, build) =
            (self.files.journal(Folder::Rooms), self.files.snapshot(), self.machine.build());
        let read = self.machine.with_disk(move |disk| {
            disk.sync(&journal)?;
            Ok(Remains {
                journal: disk.read(&journal)?,
                snapshot: build.and_then(|_| disk.read(&snapshot).ok()),
                build,
            })
        });
        read.await
    }

    /// As far as the journal can be read.
    async fn added_seats(&self) -> Vec<SeatSpec> {
        let _place = self.builder.wait_for_place().await;
        let path = self.files.journal(Folder::Rooms);
        let read = self
            .machine
            .with_disk(move |disk| Some(Journal::read(&disk.read(&path).ok()?).ok()?.added_seats().cloned().collect()));
        read.await.unwrap_or_default()
    }

    /// This also mends a ticket that was taken from its spare. A full disk is no reason not to try the rebuild.
    async fn count_rebuilds(&self, rebuilds: u32, journal_bytes: u64) {
        let ticket = Ticket { rebuilds, rebuilt_bytes: Some(journal_bytes), ..Ticket::clone(&self.ticket) };
        let files = self.files.clone();
        let _ = self.machine.with_disk(move |disk| files.store_ticket(disk, &ticket)).await;
    }
}

struct Summary {
    result: Option<RunResult>,
    playable: Result<(), Divergence>,
    digest: Digest,
    /// Without a torn last record.
    journal_bytes: u64,
}

impl Summary {
    fn of(journal: Journal) -> Self {
        Self {
            result: journal.result(),
            playable: journal.check_simulation(),
            digest: journal.header.opening.digest,
            journal_bytes: journal.whole_bytes as u64,
        }
    }
}
