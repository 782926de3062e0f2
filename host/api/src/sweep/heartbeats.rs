//! Follows the changes in a server's heartbeats.
//!
//! Any process may get any beat, so none remembers anything. A room that can't be settled now is asked for again, and a
//! beat that is missed makes the next one whole.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use runhost_protocol::api::RunStatus;
use runhost_protocol::moving::epoch_of;
use runhost_protocol::rooms::{Health, Heartbeat, RoomChanges, RoomNews, Wishes};
use runhost_service::BaseUrl;

use super::rooms::own_run;
use crate::store::{OpenRun, Stage, Stored};
use crate::{Shared, log_failure};

/// What takes a call back to the server, which a beat must not wait for.
enum Errand {
    Confirm(Box<OpenRun>),
    Settle(RoomNews),
}

impl Shared {
    /// `None` for a beat without changes.
    pub async fn take_heartbeat(
        self: &Arc<Self>,
        id: &str,
        url: &BaseUrl,
        mut beat: Heartbeat,
    ) -> Stored<Option<Wishes>> {
        let changes = beat.changes.take();
        let follows_on = self.store.heartbeat(id, &beat, changes.as_ref()).await?;
        let Some(changes) = changes else { return Ok(None) };
        if !follows_on && !changes.is_whole {
            return Ok(Some(Wishes { wants_all: true, again: Vec::new() }));
        }
        let (mut again, errands) = self.note_changes(id, url, &changes, &beat.health).await?;
        if !errands.is_empty() || beat.health.draining {
            self.fleet.load(&self.store, Some(id)).await?;
        }
        changes.rooms.iter().filter(|_| beat.health.draining).for_each(|room| self.move_level_away(url, room));
        let may_lack_a_run = errands.iter().any(|errand| matches!(errand, Errand::Settle(room) if room.confirmed));
        errands.into_iter().for_each(|errand| _ = tokio::spawn(self.clone().run_errand(url.clone(), errand)));
        if changes.is_whole {
            again.extend(self.note_whole(id, &changes).await?);
        }
        if may_lack_a_run {
            // Until that is adopted its server is asked for its rooms, so that no failover goes past it.
            self.store.ask_for_all_rooms(id).await?;
        } else if !follows_on {
            self.store.note_whole_beat(id, changes.beat).await?;
        }
        Ok(Some(Wishes { wants_all: false, again }))
    }

    /// Gives the rooms to hear of again.
    async fn note_changes(
        &self,
        server: &str,
        url: &BaseUrl,
        changes: &RoomChanges,
        health: &Health,
    ) -> Stored<(Vec<String>, Vec<Errand>)> {
        let rooms = changes.rooms.iter().map(|room| &room.id).chain(&changes.gone);
        let ids: Vec<_> = rooms.filter_map(|room| own_run(room)).map(str::to_owned).collect();
        let runs: BTreeMap<_, _> =
            self.store.runs_by_id(&ids).await?.into_iter().map(|run| (run.row.id.clone(), run)).collect();
        // Each server that is asked to take a run over is asked under the same room id.
        let owns = |run: &OpenRun, room: &str| run.placed.room == room && run.placed.server == server;
        let (mut again, mut errands) = (Vec::new(), Vec::new());
        for room in &changes.rooms {
            let Some(id) = own_run(&room.id) else { continue };
            match runs.get(id).filter(|run| owns(run, &room.id)).map(|run| (run, run.placed.stage)) {
                Some((run, Stage::Placed(RunStatus::Open))) => {
                    self.note_room(url, run, room).await?;
                    if room.confirmed {
                        continue;
                    }
                    errands.push(Errand::Confirm(Box::new(run.clone())));
                }
                Some((_, Stage::Placed(RunStatus::Ended | RunStatus::Lost))) => continue,
                Some((_, Stage::Placing)) if !room.confirmed => {}
                _ => errands.push(Errand::Settle(room.clone())),
            }
            again.push(room.id.clone());
        }
        for room in &changes.gone {
            let Some(run) = own_run(room).and_then(|id| runs.get(id)) else { continue };
            let is_owner = run.placed.is_open() && owns(run, room);
            if is_owner {
                self.note_missing(run, health).await?;
            }
            let may_come_to_own =
                run.placed.is_open() && run.is_being_taken && epoch_of(room) > epoch_of(&run.placed.room);
            again.extend((is_owner || may_come_to_own || run.placed.stage == Stage::Placing).then(|| room.clone()));
        }
        Ok((again, errands))
    }

    /// Gives the rooms that it should have and doesn't list. Each may have opened since the list was made.
    async fn note_whole(&self, id: &str, changes: &RoomChanges) -> Stored<Vec<String>> {
        let runs = self.store.open_runs_on(&[id.to_owned()]).await?;
        if runs.iter().any(|run| run.silent_at.is_some()) {
            self.store.heard_from(id).await?;
        }
        let listed: BTreeSet<_> = changes.rooms.iter().map(|room| &room.id).collect();
        Ok(runs.into_iter().map(|run| run.placed.room).filter(|room| !listed.contains(room)).collect())
    }

    async fn run_errand(self: Arc<Self>, url: BaseUrl, errand: Errand) {
        match errand {
            Errand::Confirm(run) => self.send_confirmation(&url, &run.row, &run.placed).await,
            Errand::Settle(room) => log_failure("settling a room", self.settle_stray(&url, &room).await),
        }
    }
}
