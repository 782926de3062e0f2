//! Finds out what became of the open runs, and closes the rooms that no run wants.

use std::collections::BTreeSet;
use std::time::Duration;

use futures_util::future::join_all;
use runhost_protocol::api::RunStatus;
use runhost_protocol::rooms::RoomStatus;
use runhost_protocol::socket::{Phase, SeatState};
use runhost_service::BaseUrl;

use crate::Shared;
use crate::fleet::PATIENT;
use crate::runs::RUN_PREFIX;
use crate::store::{OpenRun, Stored};

/// A room's wait for its first player starts a little before the API learns that it is open.
const NO_SHOW_SLACK_MS: i64 = 2000;
/// What a placement may take beyond its wait for a server: looking at the fleet, and the database.
const PLACING_SLACK: Duration = Duration::from_secs(60);

impl Shared {
    pub async fn sweep(&self) -> Stored<()> {
        self.store.abandon_dead_placements(self.longest_opening().saturating_add(PLACING_SLACK)).await?;
        // The runs are read before the rooms, so a run that is missing from a listing was open before it was made.
        let runs = self.store.open_runs().await?;
        let hosts: BTreeSet<BaseUrl> = runs.iter().filter_map(|run| run.placed.url().ok()).collect();
        self.fleet.load(&self.store, Some(&hosts)).await?;
        metrics::gauge!("runhost_open_runs").set(runs.len() as f64);
        let urls = self.fleet.urls();
        join_all(urls.iter().map(|url| self.sweep_server(url, &runs))).await.into_iter().collect()
    }

    async fn sweep_server(&self, url: &BaseUrl, runs: &[OpenRun]) -> Stored<()> {
        let address = url.to_string();
        let runs: Vec<&OpenRun> = runs.iter().filter(|run| run.placed.server_url == address).collect();
        let rooms = match self.fleet.survey(url, PATIENT).await {
            Ok(rooms) => rooms,
            Err(silent_for) => {
                // Both: this process must have seen the silence itself, and no other may have heard the server since.
                let is_lost = |run: &&&OpenRun| {
                    silent_for >= run.report_for && self.store.now() - run.heard_at >= run.report_for.0 as i64
                };
                let lost: Vec<_> = runs.iter().filter(is_lost).collect();
                for run in lost {
                    self.lose(run, "serverSilent").await?;
                }
                return Ok(());
            }
        };
        for run in &runs {
            match rooms.iter().find(|room| room.id == run.placed.room) {
                Some(room) => self.note_room(run, room).await?,
                None if !run.came && self.store.now() - run.opened_at >= run.no_show.0 as i64 - NO_SHOW_SLACK_MS => {
                    self.lose(run, "noShow").await?
                }
                None => self.lose(run, "roomVanished").await?,
            }
        }
        if !runs.is_empty() {
            self.store.heard_from(&address).await?;
        }
        for room in &rooms {
            if runs.iter().all(|run| run.placed.room != room.id) && self.is_unwanted(room).await? {
                tracing::info!(room = room.id, "closing a room that no run wants");
                let _ = self.fleet.close_room(url, &room.id).await;
            }
        }
        Ok(())
    }

    async fn note_room(&self, run: &OpenRun, room: &RoomStatus) -> Stored<()> {
        let was_dropped =
            room.seats.iter().flatten().any(|seat| matches!(seat.state, SeatState::Dropped | SeatState::Gone));
        let came = run.came || room.players > 0 || was_dropped || room.phase != Some(Phase::Gathering);
        let open = room.open.as_deref().filter(|open| open.iter().any(|&seats| seats > 0));
        let open_seats = serde_json::to_string(open.unwrap_or_default())?;
        if came != run.came || open_seats != run.open_seats {
            self.store.update_room(&run.placed.run, came, &open_seats).await?;
        }
        Ok(())
    }

    async fn lose(&self, run: &OpenRun, reason: &str) -> Stored<()> {
        if self.store.give_up(&run.placed.run, RunStatus::Lost, reason).await? {
            metrics::counter!("runhost_runs_lost_total", "reason" => reason.to_owned()).increment(1);
            tracing::warn!(run = run.placed.run, server = run.placed.server, reason, "a run is lost");
        }
        Ok(())
    }

    /// A twin from an attempt that timed out, or the room of a run that was closed. A room that someone opened by
    /// hand is left alone, and so is a lost run's, which may yet report.
    async fn is_unwanted(&self, room: &RoomStatus) -> Stored<bool> {
        let is_ours = |run: &&String| {
            run.starts_with(RUN_PREFIX) && run.len() == RUN_PREFIX.len() + 32 && room.id.starts_with(&format!("{run}."))
        };
        let Some(run) = room.run.as_ref().filter(is_ours) else { return Ok(false) };
        Ok(self.store.placed(run).await?.is_none_or(|placed| placed.room != room.id || placed.status == "closed"))
    }
}
