//! Finds out what became of the open runs, and closes the rooms that no run wants.
//!
//! A server that sends its rooms' changes is followed in `heartbeats.rs`. The sweep asks any other for all its rooms,
//! which is also how it learns that one has gone silent.

mod heartbeats;
mod rooms;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use runhost_protocol::rooms::RoomNews;
use runhost_protocol::{Millis, bounds};
use runhost_service::BaseUrl;

use crate::Shared;
use crate::fleet::{HEARTBEAT_LIFE, Listing, PATIENT};
use crate::store::{Loss, OpenRun, Stored};

/// What a placement may take beyond its wait for a server: looking at the fleet, and the database.
const PLACING_SLACK: Duration = Duration::from_secs(60);
/// After an outage of the API or its database, a result whose room has closed meanwhile is sent again within this.
const LATE_REPORTS_WITHIN: Millis = Millis(bounds::REPORT_PAUSE.0 * 3 / 2);

impl Shared {
    pub async fn sweep(self: &Arc<Self>) -> Stored<()> {
        self.sweeping_since.lock().get_or_insert(self.config.clock.now());
        self.sweep_servers().await.inspect_err(|_| *self.sweeping_since.lock() = None)
    }

    /// Whether the API or its database was away less than this long ago.
    pub fn is_back_within(&self, span: Millis) -> bool {
        self.sweeping_since.lock().is_none_or(|since| self.config.clock.now() < since + span)
    }

    async fn sweep_servers(self: &Arc<Self>) -> Stored<()> {
        self.store.abandon_dead_placements(self.longest_opening().saturating_add(PLACING_SLACK)).await?;
        metrics::gauge!("runhost_open_runs").set(self.store.count_open_runs().await? as f64);
        let mut busy = self.store.busy_servers().await?;
        self.fleet.load(&self.store, None).await?;
        let reporting = self.fleet.reporting(self.is_back_within(HEARTBEAT_LIFE));
        let reporting_ids: BTreeSet<_> = reporting.values().collect();
        busy.retain(|server| !reporting_ids.contains(server));
        // The runs are read before the rooms, so a run that is missing from a listing was open before it was made.
        let mut runs = self.by_address(self.store.open_runs_on(&busy).await?);
        // One that reports may have taken the address of another that had runs.
        let successors: Vec<_> = runs.keys().filter_map(|url| reporting.get(url)).cloned().collect();
        for (url, own) in self.by_address(self.store.open_runs_on(&successors).await?) {
            runs.entry(url).or_default().extend(own);
        }
        let mut urls = self.fleet.to_sweep(&runs.keys().collect());
        urls.retain(|url| runs.contains_key(url) || !reporting.contains_key(url));
        let sweeps = urls.iter().map(|url| self.sweep_server(url, runs.get(url).map_or(&[], Vec::as_slice)));
        tokio::join!(join_all(sweeps), self.fleet.ask_the_silent()).0.into_iter().collect()
    }

    fn by_address(&self, runs: Vec<OpenRun>) -> BTreeMap<BaseUrl, Vec<OpenRun>> {
        let mut sorted = BTreeMap::<_, Vec<_>>::new();
        for (url, run) in runs.into_iter().filter_map(|run| Some((self.fleet.url_of(&run.placed).ok()?, run))) {
            sorted.entry(url).or_default().push(run);
        }
        sorted
    }

    async fn sweep_server(self: &Arc<Self>, url: &BaseUrl, runs: &[OpenRun]) -> Stored<()> {
        let Some(listing) = self.fleet.survey(url, PATIENT).await else {
            return self.note_silence(&runs.iter().collect::<Vec<_>>()).await;
        };
        // Two servers that had runs at the same time are two. Otherwise a new id is the old one with an empty disk.
        let its_first = runs.iter().filter(|run| run.placed.server == listing.id).map(|run| run.row.opened_at).min();
        let is_anothers =
            |run: &&OpenRun| run.placed.server != listing.id && its_first.is_some_and(|first| first <= run.heard_at);
        let is_listed = |run: &&OpenRun| listing.rooms.iter().any(|room| room.id == run.placed.room);
        let (displaced, own): (Vec<_>, Vec<_>) = runs.iter().partition(|run| is_anothers(run) && !is_listed(run));
        self.note_silence(&displaced).await?;
        self.note_listing(url, &own, &listing).await
    }

    /// Silence counts from when any process first noticed it, since an API that was away has heard nobody.
    async fn note_silence(&self, runs: &[&OpenRun]) -> Stored<()> {
        let mut newly_silent = BTreeSet::new();
        for run in runs {
            match run.silent_at.map(|silent_at| self.store.now() - silent_at.max(run.heard_at)) {
                None => {
                    self.store.note_silence(&run.placed).await?;
                    newly_silent.insert(&run.placed.server);
                }
                Some(silent_ms) if silent_ms >= run.row.report_for.0 as i64 => {
                    self.lose(run, Loss::ServerSilent).await?
                }
                Some(_) => {}
            }
        }
        // If it was only paused, it has no change to tell of that would undo this.
        for server in newly_silent {
            self.store.ask_for_all_rooms(server).await?;
        }
        Ok(())
    }

    async fn note_listing(self: &Arc<Self>, url: &BaseUrl, runs: &[&OpenRun], listing: &Listing) -> Stored<()> {
        let mut rooms: BTreeMap<_, _> = listing.rooms.iter().map(|room| (&room.id, RoomNews::from(room))).collect();
        let mut confirmations = Vec::new();
        for run in runs {
            match rooms.remove(&run.placed.room) {
                Some(room) => {
                    self.note_room(url, run, &room).await?;
                    confirmations.extend((!room.confirmed).then(|| self.send_confirmation(url, &run.row, &run.placed)));
                }
                None => self.note_missing(run, &listing.health).await?,
            }
        }
        for server in runs.iter().map(|run| &run.placed.server).collect::<BTreeSet<_>>() {
            self.store.heard_from(server).await?;
        }
        join_all(confirmations).await;
        for room in rooms.values() {
            self.settle_stray(url, room).await?;
            if listing.health.draining {
                self.move_level_away(url, room);
            }
        }
        Ok(())
    }
}
