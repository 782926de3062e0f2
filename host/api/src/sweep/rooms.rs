//! What follows from the news of one room.

use reqwest::Method;
use runhost_custody::Kin;
use runhost_protocol::api::{RosterEntry, RunStatus};
use runhost_protocol::is_safe_id;
use runhost_protocol::moving::run_of;
use runhost_protocol::rooms::{Health, RoomNews, RoomStatus, SeatStatus};
use runhost_service::BaseUrl;

use super::LATE_REPORTS_WITHIN;
use crate::Shared;
use crate::fleet::Fleet;
use crate::runs::RUN_PREFIX;
use crate::store::{Loss, OpenRun, Stage, Stored};

/// A room's wait for its first player starts a little before the API learns that it is open.
const NO_SHOW_SLACK_MS: i64 = 2000;
/// How long a run that could be resumed waits for a player to ask for it, once its server has come back without it.
const ASKED_FOR_WITHIN_MS: i64 = 60_000;

/// `None` for a level room, and for one that someone opened by hand.
pub(super) fn own_run(room: &str) -> Option<&str> {
    Some(run_of(room))
        .filter(|run| run.starts_with(RUN_PREFIX) && run.len() == RUN_PREFIX.len() + 32 && is_safe_id(room))
}

impl Shared {
    pub(super) async fn note_room(&self, url: &BaseUrl, run: &OpenRun, room: &RoomNews) -> Stored<()> {
        let (url, came, open_seats) = (url.to_string(), run.came || room.came, serde_json::to_string(&room.open)?);
        if came != run.came || open_seats != run.open_seats || url != run.placed.server_url {
            self.store.update_room(&run.placed, &url, came, &open_seats).await?;
        }
        Ok(())
    }

    /// For a run whose server answers without its room. It may be left open for now.
    pub(super) async fn note_missing(&self, run: &OpenRun, server: &Health) -> Stored<()> {
        if self.is_back_within(LATE_REPORTS_WITHIN) && server.reports_waiting > 0 {
            return Ok(());
        }
        let missing_at = self.store.note_missing(&run.placed).await?;
        if missing_at.is_some_and(|missing_at| self.store.now() - missing_at < ASKED_FOR_WITHIN_MS) {
            return Ok(());
        }
        let no_show_is_over = self.store.now() - run.row.opened_at >= run.row.no_show.0 as i64 - NO_SHOW_SLACK_MS;
        self.lose(run, if !run.came && no_show_is_over { Loss::NoShow } else { Loss::RoomVanished }).await
    }

    pub(super) async fn lose(&self, run: &OpenRun, loss: Loss) -> Stored<()> {
        if self.store.lose_run(&run.placed, loss).await? {
            metrics::counter!("runhost_runs_lost_total", "reason" => loss.reason()).increment(1);
            tracing::warn!(run = run.row.id, server = run.placed.server, reason = loss.reason(), "a run is lost");
        }
        Ok(())
    }

    /// For a room that no open run has. Unwanted are a twin from an attempt that timed out, and the room of a run that
    /// was closed. A lost run's is left alone, since it may yet report.
    pub(super) async fn settle_stray(&self, url: &BaseUrl, room: &RoomNews) -> Stored<()> {
        let Some(run) = own_run(&room.id).filter(|run| room.run.as_deref() == Some(run)) else { return Ok(()) };
        let judged =
            self.store.change_custody(run, |custody, now| (custody.judge(&room.id, now), custody.stage)).await?;
        let is_wanted = match judged {
            Some((_, Stage::Placed(RunStatus::Closed))) => false,
            Some((Kin::Heir, _) | (Kin::Owner, Stage::Placed(_))) => true,
            Some((Kin::Forebear, _)) => {
                if let Some(owner) = self.store.placed(run).await?.filter(|owner| owner.is_open()) {
                    self.fleet.load(&self.store, Some(&owner.server)).await?;
                    self.send_players_on(url, &room.id, &owner).await;
                }
                false
            }
            _ if room.confirmed => self.adopt_room(url, &room.id).await?,
            judged => matches!(judged, Some((Kin::Owner, _))),
        };
        if !is_wanted {
            tracing::info!(room = room.id, "closing a room that no run wants");
            let _ = self.fleet.close_room(url, &room.id).await;
        }
        Ok(())
    }

    /// False if its confirmation is not this API's.
    async fn adopt_room(&self, url: &BaseUrl, room: &str) -> Stored<bool> {
        let status = Fleet::call::<RoomStatus>(self.fleet.request(Method::GET, url, &format!("/rooms/{room}")));
        let (Ok(confirmation), Ok(status)) = tokio::join!(self.fetch_confirmation(url, room), status) else {
            return Ok(true);
        };
        let entry = |SeatStatus { seat, account, team, bot, .. }| RosterEntry {
            seat,
            account,
            team: Some(team),
            party: None,
            save: None,
            bot,
        };
        self.adopt(room, &confirmation, &status.seats.into_iter().flatten().map(entry).collect::<Vec<_>>()).await
    }
}
