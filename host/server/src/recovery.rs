//! Takes up what an earlier process left: lists its runs at once, rebuilds them a few at a time, and goes on reporting.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use runhost_hosting::outbox::Progress;
use runhost_hosting::storage::{Folder, RunFiles};
use runhost_hosting::{Builder, Found, FoundLetter, FoundRun, Recovered};
use runhost_protocol::rooms::RoomStatus;
use runhost_protocol::socket::{Phase, SeatState};
use runhost_protocol::{Digest, ErrorBody};
use runhost_room::Package;
use tokio::sync::Semaphore;

use crate::driver::launch;
use crate::mailbox::Inbox;
use crate::registry::{Entry, Stage, no_such_room, provisional_status};
use crate::state::State;
use crate::threads;

/// How many replays run at once. Rooms that players are waiting for have a queue of their own.
struct Places {
    any: Semaphore,
    wanted: Semaphore,
}

struct Rebuilder {
    state: Arc<State>,
    entry: Arc<Entry>,
    places: Arc<Places>,
}

pub(crate) fn start(state: &Arc<State>, found: Found, is_confirmed: impl Fn(&RunFiles) -> bool) {
    let cores = state.networks.len();
    let places = Arc::new(Places { any: Semaphore::new(cores), wanted: Semaphore::new(cores) });
    let list = |entry: &Arc<Entry>| {
        entry.is_confirmed.store(is_confirmed(&entry.files), Ordering::Relaxed);
        matches!(state.registry.reserve(entry, |_| Ok(())), Ok(None))
    };
    // The newest first, and runs before letters: a room's id may have been used again.
    for run in found.runs.into_iter().rev() {
        if let Some((entry, inbox)) = entry_of_run(&run).filter(|(entry, _)| list(entry)) {
            state.spawn(Rebuilder { state: state.clone(), entry, places: places.clone() }.recover(run, inbox));
        }
    }
    for letter in found.letters {
        // A room stays listed until its report has settled, or the API would count the run lost meanwhile.
        let entry = entry_of_letter(&letter);
        if letter.folder == Folder::Outbox {
            list(&entry);
        }
        state.reports.resume(letter, unlist_when_settled(state, entry));
    }
}

fn unlist_when_settled(state: &Arc<State>, entry: Arc<Entry>) -> impl Fn(Progress) + use<> {
    let state = state.clone();
    move |progress| {
        if progress == Progress::Settled {
            state.registry.remove(&entry, no_such_room());
        }
    }
}

fn entry_of_run(FoundRun { files, ticket }: &FoundRun) -> Option<(Arc<Entry>, Inbox)> {
    let run = ticket.opening.run.as_ref()?;
    let roster = Some((run.id.as_str(), run.roster.as_slice()));
    let mut status = provisional_status(&ticket.room, &ticket.mission.id, ticket.opening.digest, roster);
    // Until its journal has been played, all that is sure is that nobody is connected.
    status.phase = None;
    status.seats.iter_mut().flatten().for_each(|seat| seat.state = SeatState::Dropped);
    Some(Entry::new(ticket.fingerprint, files.clone(), status, Stage::Recovering))
}

fn entry_of_letter(FoundLetter { files, letter, .. }: &FoundLetter) -> Arc<Entry> {
    let result = &letter.result;
    let status = provisional_status(&letter.room, &result.mission, result.digest, Some((&result.run, &[])));
    Entry::new(result.digest, files.clone(), RoomStatus { phase: Some(Phase::Ended), ..status }, Stage::Recovering).0
}

impl Rebuilder {
    async fn recover(self, run: FoundRun, inbox: Inbox) {
        let Self { state, entry, .. } = &self;
        match runhost_hosting::recover(&state.machine, &self, run, entry.halt.clone()).await {
            Recovered::Resumed(ready) => {
                launch(state, entry, inbox, *ready);
                tracing::info!(room = entry.id, "rebuilt");
            }
            Recovered::Ended(ended) => state.reports.start(*ended, unlist_when_settled(state, entry.clone())),
            Recovered::Closed => state.registry.remove(entry, no_such_room()),
        }
    }
}

impl Builder for Rebuilder {
    async fn package(&self, digest: Digest, url: Option<&str>) -> Result<Arc<Package>, ErrorBody> {
        self.state.artifacts.get(digest, url).await
    }

    async fn wait_for_place(&self) -> impl Sized {
        let wanted = async {
            let _ = self.entry.is_wanted.subscribe().wait_for(|is_wanted| *is_wanted).await;
            self.places.wanted.acquire().await
        };
        tokio::select! {
            place = self.places.any.acquire() => place,
            place = wanted => place,
        }
    }

    async fn compute<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, ErrorBody> {
        threads::compute(false, work).await
    }
}
