//! Finds out what became of the open runs, and closes the rooms that no run wants.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use runhost_protocol::api::RunStatus;
use runhost_protocol::moving::epoch_of;
use runhost_protocol::rooms::RoomStatus;
use runhost_protocol::socket::{Phase, SeatState};
use runhost_protocol::{Millis, bounds};
use runhost_service::BaseUrl;

use crate::Shared;
use crate::fleet::{Listing, PATIENT};
use crate::runs::RUN_PREFIX;
use crate::store::{Loss, OpenRun, Placed, Stage, Stored};

/// A room's wait for its first player starts a little before the API learns that it is open.
const NO_SHOW_SLACK_MS: i64 = 2000;
/// What a placement may take beyond its wait for a server: looking at the fleet, and the database.
const PLACING_SLACK: Duration = Duration::from_secs(60);
/// After an outage of the API or its database, a result whose room has closed meanwhile is sent again within this.
const LATE_REPORTS_WITHIN: Millis = Millis(bounds::REPORT_PAUSE.0 * 3 / 2);
/// How long a run that could be resumed waits for a player to ask for it, once its server has come back without it.
const ASKED_FOR_WITHIN_MS: i64 = 60_000;

impl Shared {
    pub async fn sweep(self: &Arc<Self>) -> Stored<()> {
        let now = self.config.clock.now();
        let is_just_back = now < *self.sweeping_since.lock().get_or_insert(now) + LATE_REPORTS_WITHIN;
        self.sweep_servers(is_just_back).await.inspect_err(|_| *self.sweeping_since.lock() = None)
    }

    async fn sweep_servers(self: &Arc<Self>, is_just_back: bool) -> Stored<()> {
        self.store.abandon_dead_placements(self.longest_opening().saturating_add(PLACING_SLACK)).await?;
        // The runs are read before the rooms, so a run that is missing from a listing was open before it was made.
        let runs = self.store.open_runs().await?;
        metrics::gauge!("runhost_open_runs").set(runs.len() as f64);
        self.fleet.load(&self.store).await?;
        let runs: Vec<_> = runs.iter().filter_map(|run| Some((self.fleet.url_of(&run.placed).ok()?, run))).collect();
        let urls = self.fleet.to_sweep(&runs.iter().map(|(url, _)| url).collect());
        let sweeps = urls.iter().map(async |url| {
            let runs: Vec<_> = runs.iter().filter(|(own, _)| own == url).map(|(_, run)| *run).collect();
            let Some(listing) = self.fleet.survey(url, PATIENT).await else { return self.note_silence(&runs).await };
            // Two servers that had runs at the same time are two. Otherwise a new id is the old one with an empty disk.
            let its_first =
                runs.iter().filter(|run| run.placed.server == listing.id).map(|run| run.row.opened_at).min();
            let is_anothers = |run: &&OpenRun| {
                run.placed.server != listing.id && its_first.is_some_and(|first| first <= run.heard_at)
            };
            let is_listed = |run: &&OpenRun| listing.rooms.iter().any(|room| room.id == run.placed.room);
            let (displaced, own): (Vec<_>, Vec<_>) = runs.iter().partition(|run| is_anothers(run) && !is_listed(run));
            self.note_silence(&displaced).await?;
            self.note_listing(url, &own, &listing, is_just_back).await
        });
        join_all(sweeps).await.into_iter().collect()
    }

    /// Silence counts from when any process first noticed it, since an API that was away has heard nobody.
    async fn note_silence(&self, runs: &[&OpenRun]) -> Stored<()> {
        for run in runs {
            match run.silent_at.map(|silent_at| self.store.now() - silent_at.max(run.heard_at)) {
                None => self.store.note_silence(&run.placed).await?,
                Some(silent_ms) if silent_ms >= run.row.report_for.0 as i64 => {
                    self.lose(run, Loss::ServerSilent).await?
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    async fn note_listing(
        self: &Arc<Self>,
        url: &BaseUrl,
        runs: &[&OpenRun],
        listing: &Listing,
        is_just_back: bool,
    ) -> Stored<()> {
        let mut confirmations = Vec::new();
        for run in runs {
            let no_show_is_over = self.store.now() - run.row.opened_at >= run.row.no_show.0 as i64 - NO_SHOW_SLACK_MS;
            match listing.rooms.iter().find(|room| room.id == run.placed.room) {
                Some(room) => {
                    self.note_room(url, run, room).await?;
                    confirmations.extend((!room.confirmed).then(|| self.send_confirmation(url, &run.row, &run.placed)));
                }
                None if is_just_back && listing.reports_waiting > 0 => {}
                None if self.may_be_resumed(run).await? => {}
                None if !run.came && no_show_is_over => self.lose(run, Loss::NoShow).await?,
                None => self.lose(run, Loss::RoomVanished).await?,
            }
        }
        for server in runs.iter().map(|run| &run.placed.server).collect::<BTreeSet<_>>() {
            self.store.heard_from(server).await?;
        }
        join_all(confirmations).await;
        for room in listing.rooms.iter().filter(|room| runs.iter().all(|run| run.placed.room != room.id)) {
            match self.adopt_unless_unwanted(url, room).await? {
                Wanted::Perhaps => continue,
                Wanted::Elsewhere(owner) => self.send_players_on(url, &room.id, &owner).await,
                Wanted::No => tracing::info!(room = room.id, "closing a room that no run wants"),
            }
            let _ = self.fleet.close_room(url, &room.id).await;
        }
        if listing.is_draining {
            self.move_levels(url, &listing.rooms);
        }
        Ok(())
    }

    async fn may_be_resumed(&self, run: &OpenRun) -> Stored<bool> {
        let missing_at = self.store.note_missing(&run.placed).await?;
        Ok(missing_at.is_some_and(|missing_at| self.store.now() - missing_at < ASKED_FOR_WITHIN_MS))
    }

    async fn note_room(&self, url: &BaseUrl, run: &OpenRun, room: &RoomStatus) -> Stored<()> {
        let was_dropped =
            room.seats.iter().flatten().any(|seat| matches!(seat.state, SeatState::Dropped | SeatState::Gone));
        let came = run.came || room.players > 0 || was_dropped || room.phase != Some(Phase::Gathering);
        let open = room.open.as_deref().filter(|open| open.iter().any(|&seats| seats > 0));
        let (url, open_seats) = (url.to_string(), serde_json::to_string(open.unwrap_or_default())?);
        if came != run.came || open_seats != run.open_seats || url != run.placed.server_url {
            self.store.update_room(&run.placed, &url, came, &open_seats).await?;
        }
        Ok(())
    }

    async fn lose(&self, run: &OpenRun, loss: Loss) -> Stored<()> {
        if self.store.lose_run(&run.placed, loss).await? {
            metrics::counter!("runhost_runs_lost_total", "reason" => loss.reason()).increment(1);
            tracing::warn!(run = run.row.id, server = run.placed.server, reason = loss.reason(), "a run is lost");
        }
        Ok(())
    }

    /// For a room that no open run has. Unwanted are a twin from an attempt that timed out, and the room of a run that
    /// was closed. A room that someone opened by hand is left alone, and so is a lost run's, which may yet report.
    async fn adopt_unless_unwanted(&self, url: &BaseUrl, room: &RoomStatus) -> Stored<Wanted> {
        let is_ours = |run: &&String| {
            run.starts_with(RUN_PREFIX) && run.len() == RUN_PREFIX.len() + 32 && room.id.starts_with(&format!("{run}."))
        };
        let Some(run) = room.run.as_ref().filter(is_ours) else { return Ok(Wanted::Perhaps) };
        // In this order, so that a takeover which finishes meanwhile is seen by one or the other.
        let is_taking_over = self.store.is_taking_over(run, &room.id).await?;
        if !is_taking_over {
            // It may only be slow, and must not finish once its room is closed.
            self.store.hold_lease(run, &room.id, false).await?;
        }
        let placed = self.store.placed(run).await?;
        let is_later = |placed: &Placed| placed.stage == Stage::Placing || epoch_of(&room.id) > epoch_of(&placed.room);
        let is_wanted = if is_taking_over {
            true
        } else if let Some(owner) = placed.as_ref().filter(|it| it.is_open() && it.room != room.id && !is_later(it)) {
            return Ok(Wanted::Elsewhere(owner.clone()));
        } else if room.confirmed
            && placed.as_ref().is_none_or(|placed| is_later(placed) && placed.stage != Stage::Placed(RunStatus::Closed))
        {
            let Ok(confirmation) = self.fetch_confirmation(url, &room.id).await else { return Ok(Wanted::Perhaps) };
            let accounts: Vec<_> = room.seats.iter().flatten().map(|seat| seat.account.as_str()).collect();
            self.adopt(&room.id, &confirmation, &accounts).await?
        } else {
            placed.is_some_and(|placed| placed.room == room.id && placed.stage != Stage::Placed(RunStatus::Closed))
        };
        Ok(if is_wanted { Wanted::Perhaps } else { Wanted::No })
    }
}

enum Wanted {
    /// The run goes on in this room.
    Elsewhere(Placed),
    No,
    Perhaps,
}
