//! Starts a room, and puts its run on disk before anyone is told of it.

use std::sync::Arc;

use runhost_protocol::moving::Mark;
use runhost_protocol::rooms::{OpenRoom, RunOrder};
use runhost_protocol::{Digest, ErrorBody, ErrorCode, Limits, Simulation};
use runhost_room::{Halt, Opening, Output, Room, RunOpening};

use crate::machine::{Builder, Machine};
use crate::records::{Destination, Ticket};
use crate::storage::{RunFiles, Write, count_disk_error};

pub struct NewRoom {
    pub id: String,
    pub request: OpenRoom,
    pub digest: Digest,
    pub limits: Limits,
    /// For a request that gives none.
    pub seed: u64,
    /// Not used by a level room.
    pub files: RunFiles,
    pub halt: Halt,
}

/// A room that has been opened or rebuilt, for a hosted room to play.
pub struct ReadyRoom {
    pub id: String,
    pub room: Room,
    pub statement_url: Option<String>,
    pub saves_url: Option<String>,
    pub(crate) seed: u64,
    pub(crate) halt: Halt,
    /// `None` for a level room.
    pub(crate) run: Option<StoredRun>,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Opened,
    /// After a restart of this server.
    Rebuilt,
    FailedOver,
    Moved,
}

impl ReadyRoom {
    /// Where its run reports to, and the size of its journal on disk. `None` for a level room.
    pub fn stored(&self) -> Option<(&Destination, u64)> {
        self.run.as_ref().map(|run| (&run.ticket.destination, run.journal.size))
    }
}

pub(crate) struct StoredRun {
    pub files: RunFiles,
    pub ticket: Arc<Ticket>,
    pub journal: Mark,
}

pub async fn open(machine: &impl Machine, builder: &impl Builder, new: NewRoom) -> Result<ReadyRoom, ErrorBody> {
    let NewRoom { id, request, digest, limits, seed, files, halt } = new;
    let package = builder.package(digest, request.artifact_url.as_deref()).await?;
    let (is_run, mission) = (request.run.is_some(), package.manifest.info.clone());
    let order: RunOrder = request.run.clone().unwrap_or_default();
    let settings = package.manifest.settings(is_run.then_some(&order.seats), &order.params, &order.timing, &limits);
    let settings = settings.map_err(|problems| ErrorCode::BadRun.because(problems.one_line()))?;
    let opening = Opening {
        simulation: Simulation::NEWEST,
        digest,
        seed: order.seed.unwrap_or(seed),
        limits,
        timing: settings.timing,
        params: settings.params,
        run: is_run.then_some(RunOpening {
            guest: order.guest,
            hides_accounts: order.hide_accounts,
            ..RunOpening::new(&order.id, order.seats.clone())
        }),
    };

    let own_halt = halt.clone();
    let started = builder.compute(move || (Room::open_with_halt(package, &opening, own_halt), opening)).await;
    let (mut room, opening) = started?;
    check_start(&mut room)?;
    let (statement_url, saves_url) = (request.statement_url.clone(), request.saves_url.clone());
    let mut ready =
        ReadyRoom { id, room, statement_url, saves_url, seed: opening.seed, halt, run: None, origin: Origin::Opened };
    if !is_run {
        return Ok(ready);
    }

    let journal = ready.room.start_journal(&opening);
    let ticket = Arc::new(Ticket::new(ready.id.clone(), &request, &order, mission, opening));
    ready.run = Some(StoredRun { files: files.clone(), ticket: ticket.clone(), journal: Mark::of(&journal) });
    let stored = machine.with_disk(move |disk| {
        // A ticket that can't be removed comes back as a run that nobody joins, or at worst one that nobody wants.
        files.create(disk, &ticket, &journal).inspect_err(|_| _ = files.write(disk, &Write::Discard))
    });
    stored.await.map(|()| ready).map_err(unwritable)
}

pub(crate) fn unwritable(error: std::io::Error) -> ErrorBody {
    count_disk_error();
    ErrorCode::Unavailable.because(format!("this server can't write to its disk: {error}"))
}

/// A run whose mission fails at its start is opened, and has a result. A level has nowhere else to say so.
fn check_start(room: &mut Room) -> Result<(), ErrorBody> {
    if let Some(shortage) = room.host_shortage() {
        return Err(ErrorCode::Unavailable.because(shortage.to_string()));
    }
    if !room.rules().is_closed() {
        return Ok(());
    }
    let cause = |output| if let Output::LevelFailed(cause) = output { Some(cause) } else { None };
    Err(ErrorCode::BadArtifact.because(std::iter::from_fn(|| room.poll_output()).find_map(cause).unwrap_or_default()))
}
