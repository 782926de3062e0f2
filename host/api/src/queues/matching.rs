//! A pass over a queue, and seeing each match into its run.

use std::sync::Arc;

use futures_util::future::join_all;
use runhost_matching::{Match, pass};
use runhost_protocol::api::NewRun;
use runhost_protocol::queues::Queue;
use runhost_protocol::{ErrorCode, Millis, SeatIndex, SeatSpec, TeamIndex};
use runhost_service::{HttpResult, new_id};
use tokio::task::JoinHandle;

use super::{LOBBY_PREFIX, spec_of};
use crate::runs::Asker;
use crate::store::{Plan, Seating, Stored};
use crate::{Shared, log_failure};

/// After this another process takes a match up. Its idempotency key makes that harmless.
const LEASE: Millis = Millis::from_secs(10);
/// For a live run whose server doesn't say whether it has seated a ticket.
const LONGEST_DOUBT_MS: i64 = 30_000;
const PLACED_AT_ONCE: usize = 16;

impl Shared {
    /// Each queue has a task of its own, so that a slow placement holds up no other's.
    pub async fn start_passes(self: &Arc<Self>) -> Stored<Vec<JoinHandle<()>>> {
        self.wake_watchers().await?;
        let mut names = self.store.busy_queues().await?;
        names.retain(|name| self.queues.in_a_pass.lock().insert(name.clone()));
        let start = |name: String| {
            let api = self.clone();
            tokio::spawn(async move {
                log_failure("matching", api.pass_over(&name).await);
                api.queues.in_a_pass.lock().remove(&name);
            })
        };
        Ok(names.into_iter().map(start).collect())
    }

    async fn pass_over(self: &Arc<Self>, name: &str) -> Stored<()> {
        for plans in self.store.take_up_matches(name, LEASE).await?.chunks(PLACED_AT_ONCE) {
            join_all(plans.iter().map(|plan| self.see_through(plan))).await.into_iter().collect::<Stored<Vec<_>>>()?;
        }
        let queue = self.store.queue(name).await?;
        self.store.expire_tickets(name, queue.is_none()).await?;
        let Some(queue) = queue else { return Ok(()) };
        for plans in self.plan(name, queue).await?.chunks(PLACED_AT_ONCE) {
            let begin = async |plan: &Plan| {
                if self.store.begin_match(plan, LEASE).await? { self.see_through(plan).await } else { Ok(true) }
            };
            // The rest would meet a full fleet too, and the oldest tickets are to be first when it has room.
            if join_all(plans.iter().map(begin)).await.into_iter().collect::<Stored<Vec<_>>>()?.contains(&false) {
                break;
            }
        }
        Ok(())
    }

    async fn plan(&self, name: &str, queue: Queue) -> Stored<Vec<Plan>> {
        // Its tickets wait, in case its mission is mended.
        let Ok((mission, rules)) = self.rules_of(&queue).await else { return Ok(Vec::new()) };
        let (info, waiting) = (&mission.manifest.info, self.store.waiting_tickets(name).await?);
        let (run_ids, mut runs): (Vec<_>, Vec<_>) =
            self.store.runs_to_fill(name, &info.id, &info.version).await?.into_iter().unzip();
        if let Some(allowed) = queue.max_players.map(|most| info.deal_teams(most as usize)) {
            for (index, team) in info.teams.iter().enumerate() {
                let kept_empty =
                    team.max.saturating_sub(allowed.iter().filter(|it| it.index() == index).count() as u32);
                runs.iter_mut()
                    .filter_map(|run| run.open.get_mut(index))
                    .for_each(|open| *open = open.saturating_sub(kept_empty));
            }
        }
        let (name, made_at) = (name.to_owned(), self.store.now());
        let planned = tokio::task::spawn_blocking(move || {
            let tickets: Vec<_> = waiting.iter().map(|it| it.ticket.clone()).collect();
            let plan = |Match { run, tickets, bots }| Plan {
                id: new_id(),
                name: name.clone(),
                queue: queue.clone(),
                made_at,
                run: run.map(|run| run_ids[run].clone()),
                tickets: tickets
                    .into_iter()
                    .map(|(index, team)| (waiting[index].id.clone(), TeamIndex(team as u32)))
                    .collect(),
                bots,
            };
            let may_join = |ticket: usize, run: usize| !waiting[ticket].refused_by.contains(&run_ids[run]);
            pass(&rules, &tickets, &runs, may_join).into_iter().map(plan).collect()
        });
        Ok(planned.await?)
    }

    /// False if a new run was wanted, and none was opened.
    async fn see_through(self: &Arc<Self>, plan: &Plan) -> Stored<bool> {
        let (mut parties, mut seats, mut firsts) = (self.store.parties_in(plan).await?, Vec::new(), Vec::new());
        for (ticket, team) in &plan.tickets {
            let Some(party) = parties.remove(ticket) else {
                return self.store.finish_match(plan, &Seating::Refused).await.map(|()| true);
            };
            firsts.push(seats.len() as u32);
            let name = (party.len() > 1).then(|| ticket.clone());
            seats.extend(party.into_iter().map(|seat| spec_of(seat, *team, name.clone())));
        }
        let seating = match self.seat(plan, seats).await {
            Ok((run, first)) => {
                Seating::Seated { run, first_seats: firsts.iter().map(|it| SeatIndex(first.0 + it)).collect() }
            }
            Err(error) => {
                let is_in_doubt = match error.0.code {
                    ErrorCode::RequestInProgress => true,
                    ErrorCode::Unavailable | ErrorCode::Internal => self.store.now() - plan.made_at < LONGEST_DOUBT_MS,
                    _ => false,
                };
                tracing::debug!(queue = plan.name, why = ?error.0.message, is_in_doubt, "a match was not placed");
                if is_in_doubt {
                    return Ok(plan.run.is_some());
                }
                Seating::Refused
            }
        };
        self.store.finish_match(plan, &seating).await?;
        let Seating::Seated { run, .. } = seating else { return Ok(plan.run.is_some()) };
        if self.store.has_tickets(&run).await? {
            self.wake(plan.tickets.iter().map(|(ticket, _)| ticket));
        } else if let Some(placed) = self.store.placed(&run).await? {
            // Another process had sent its tickets back to wait.
            let _ = self.close_run(&placed).await;
        }
        Ok(true)
    }

    /// Their run, and the first one's seat.
    async fn seat(self: &Arc<Self>, plan: &Plan, mut seats: Vec<SeatSpec>) -> HttpResult<(String, SeatIndex)> {
        let is_guest = plan.name.starts_with(LOBBY_PREFIX);
        // No backend's key starts with a line break.
        let asker = Asker { idempotency_key: Some(format!("\n{}", plan.id)), is_guest, ..Asker::default() };
        if let Some(run) = &plan.run {
            return Ok((run.clone(), self.add_seats(run, &seats, &asker).await?[0].seat));
        }
        if is_guest {
            self.check_guest_runs().await?;
        }
        for (team, &bots) in (0..).map(TeamIndex).zip(&plan.bots) {
            let bot = |bot| SeatSpec { bot: true, ..SeatSpec::new(format!("bot-{team}-{bot}-{}", plan.id), team) };
            seats.extend((0..bots).map(bot));
        }
        let Queue { mission, params, timing, placement, hide_accounts, .. } = plan.queue.clone();
        let metadata = Some(serde_json::json!({"queue": plan.name}).into());
        let request =
            NewRun { mission, seats, params, timing, placement, hide_accounts, metadata, ..NewRun::default() };
        Ok((self.open_run(request, asker).await?.id, SeatIndex(0)))
    }
}
