//! Rebuilds the runs that an earlier process left, from their journals.
//!
//! A run is rebuilt exactly or not at all: one whose journal is damaged, differs when it is played, or keeps
//! killing the process, ends as an error with that cause.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::Mutex;
use runhost_protocol::rooms::RoomStatus;
use runhost_protocol::socket::{Phase, SeatState};
use runhost_protocol::{ErrorCode, Millis, RunResult};
use runhost_room::journal::{self, Journal, Replay};
use runhost_room::{Halt, Input, Package, Room};
use runhost_rules::{Rules, Setup};

use crate::Shared;
use crate::disk::{self, RunFiles, Ticket};
use crate::hosted::Hosted;
use crate::library::off_thread;
use crate::opening::provisional_status;
use crate::registry::{Entry, Stage, no_such_room};

const MOST_REBUILDS: u32 = 5;
const MOST_COMPILES: u32 = 3;
const COMPILE_AGAIN_AFTER: Millis = Millis::from_secs(5);

pub(crate) fn start(server: &Arc<Shared>) {
    let mut tickets = Vec::new();
    for path in disk::json_files(&server.folders.rooms) {
        match disk::read_json::<Ticket>(&path) {
            Ok(ticket) => tickets.push((path, ticket)),
            Err(error) => {
                tracing::error!(file = %path.display(), %error, "a run's ticket can't be read; it is left there")
            }
        }
    }
    // A room stays listed until its report has settled, or the API would count the run lost meanwhile.
    server.outbox.resume(|room, result| {
        let status = provisional_status(room, &result.mission, result.digest, Some((&result.run, &[])));
        let entry = Entry::new(result.digest, RoomStatus { phase: Some(Phase::Ended), ..status }, Stage::Recovering);
        // The id may be in use again, by a run that is to be rebuilt.
        if tickets.iter().all(|(_, ticket)| {
            ticket.room != room || ticket.opening.run.as_ref().is_some_and(|run| run.id == result.run)
        }) {
            let _ = server.registry.reserve(&entry, |_| Ok(()));
        }
        let server = server.clone();
        move || server.registry.remove(&entry, no_such_room())
    });
    // The ticket of a run that has a letter has just been removed.
    tickets.retain(|(path, _)| path.exists());
    let listed = |(path, ticket): (PathBuf, Ticket)| Some((list(server, &ticket)?, RunFiles::new(path, ticket)));
    let queue: Vec<_> = tickets.into_iter().filter_map(listed).collect();
    // A crash between the two writes of an opening leaves a journal that nobody was told of.
    let is_orphan =
        |path: &PathBuf| path.extension().is_some_and(|e| e == "journal") && !path.with_extension("json").exists();
    runhost_service::files::list(&server.folders.rooms)
        .into_iter()
        .filter(is_orphan)
        .for_each(|path| _ = fs::remove_file(path));

    let queue = Arc::new(Mutex::new(queue));
    for _ in 0..server.config.threads.max(1) {
        let (server, queue) = (server.clone(), queue.clone());
        tokio::spawn(async move {
            while let Some((entry, run)) = next(&queue) {
                recover(&server, &entry, run).await;
            }
        });
    }
}

fn list(server: &Shared, ticket: &Ticket) -> Option<Arc<Entry>> {
    let run = ticket.opening.run.as_ref()?;
    let mut status =
        provisional_status(&ticket.room, &ticket.mission.id, ticket.opening.digest, Some((&run.id, &run.roster)));
    // Until its journal has been played, all that is sure is that nobody is connected.
    status.phase = None;
    status.seats.iter_mut().flatten().for_each(|seat| seat.state = SeatState::Dropped);
    let entry = Entry::new(ticket.fingerprint, status, Stage::Recovering);
    matches!(server.registry.reserve(&entry, |_| Ok(())), Ok(None)).then_some(entry)
}

/// A room that players are waiting for goes first.
fn next(queue: &Mutex<Vec<(Arc<Entry>, RunFiles)>>) -> Option<(Arc<Entry>, RunFiles)> {
    let mut queue = queue.lock();
    let knocked = queue.iter().position(|(entry, _)| entry.knocked.load(Ordering::Relaxed));
    (!queue.is_empty()).then(|| queue.remove(knocked.unwrap_or(0)))
}

async fn recover(server: &Arc<Shared>, entry: &Arc<Entry>, run: RunFiles) {
    let journal =
        tokio::fs::read(run.journal_path()).await.map_err(|error| format!("its journal can't be read: {error}"));
    let journal = journal.and_then(|file| Journal::read(&file).map(Arc::new).map_err(|error| error.to_string()));
    let (result, rebuilt) = match &journal {
        Ok(journal) if journal.result().is_some() => (journal.result(), None),
        _ => match rebuild(server, &run, journal.clone(), entry.halt.clone()).await {
            Ok(room) => (None, Some(room)),
            Err(_) if entry.is_gone() => (None, None),
            Err(why) => {
                tracing::error!(room = entry.id, ?why, "a run can't be rebuilt");
                (failure(run.ticket(), journal.ok().as_deref(), &why), None)
            }
        },
    };
    if rebuilt.is_some_and(|room| Hosted::launch(server, entry, room, run.ticket().opening.seed, Some(run.clone()))) {
        return tracing::info!(room = entry.id, "rebuilt");
    }
    match result.filter(|_| !entry.is_gone()) {
        Some(result) => {
            let (registry, entry) = (server.clone(), entry.clone());
            server.report(run, result, || {}, move || registry.registry.remove(&entry, no_such_room()));
        }
        None => {
            run.discard();
            server.registry.remove(entry, no_such_room());
        }
    }
}

/// A machine that has just restarted is often short of time or memory, which is no reason to lose a run.
async fn package_for(server: &Shared, ticket: &Ticket) -> Result<Arc<Package>, String> {
    let mut tries = 1;
    loop {
        match server.library.get(ticket.opening.digest, ticket.artifact_url.as_deref()).await {
            Err(error) if error.code == ErrorCode::Unavailable && tries < MOST_COMPILES => tries += 1,
            package => return package.map_err(|error| error.message),
        }
        server.config.clock.sleep(COMPILE_AGAIN_AFTER).await;
    }
}

async fn rebuild(
    server: &Shared,
    run: &RunFiles,
    journal: Result<Arc<Journal>, String>,
    halt: Halt,
) -> Result<Room, String> {
    let (journal, ticket) = (journal?, run.ticket());
    journal.check_simulation().map_err(|why| why.to_string())?;
    if ticket.rebuilds >= MOST_REBUILDS {
        return Err(format!("the server stopped in each of {MOST_REBUILDS} tries to rebuild it"));
    }
    let package = package_for(server, ticket).await?;
    let run = run.clone();
    let rebuilt = off_thread(move || {
        let count = |rebuilds| _ = disk::write_json(run.ticket_path(), &Ticket { rebuilds, ..run.ticket().clone() });
        count(run.ticket().rebuilds + 1);
        let mut replay = Replay::new(package, journal.clone(), halt).map_err(|why| why.to_string())?;
        replay.fast_forward(journal.end()).map_err(|why| format!("its journal plays differently: {why}"))?;
        let file = fs::OpenOptions::new().write(true).open(run.journal_path());
        file.and_then(|file| file.set_len(journal.whole_bytes as u64))
            .map_err(|error| format!("its journal can't be mended: {error}"))?;
        count(0);
        let mut room = replay.room;
        room.resume_journal(&journal);
        let _ = room.handle(journal.end(), Input::Restart);
        Ok(room)
    });
    rebuilt.await.map_err(|error| error.message)?
}

/// The result of a run that can't go on. It names every seat that is known of, and blames none.
fn failure(ticket: &Ticket, journal: Option<&Journal>, why: &str) -> Option<RunResult> {
    let (opening, run) = (&ticket.opening, ticket.opening.run.as_ref()?);
    let added = journal.into_iter().flat_map(|journal| &journal.entries).filter_map(|(_, entry)| match entry {
        journal::Entry::Input(Input::AddSeat(spec)) => Some(spec.clone()),
        _ => None,
    });
    let mut rules = Rules::new(Setup {
        run: run.id.clone(),
        mission: ticket.mission.clone(),
        digest: opening.digest,
        params: opening.params.clone(),
        guest: run.guest,
        timing: opening.timing,
        max_seats: opening.limits.seats as usize,
        roster: run.roster.iter().cloned().chain(added).collect(),
    });
    let cause = format!("the game server restarted, and could not rebuild the run: {why}");
    rules.handle(Millis::ZERO, runhost_rules::Input::Fault(cause)).ok()?;
    rules.result().cloned()
}
