//! Queues as a backend sees them: defining one, and making, following and cancelling a ticket.

mod matching;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use parking_lot::Mutex;
use runhost_matching::Rules;
use runhost_protocol::queues::{Queue, TicketRecord, TicketSeat, TicketStatus};
use runhost_protocol::{ErrorBody, ErrorCode, Millis, SeatSpec, TeamIndex, is_safe_id};
use runhost_service::{BaseUrl, HttpResult, new_id, random_token};
use tokio::sync::watch;

use crate::Shared;
use crate::missions::Mission;
use crate::runs::bad_run;
use crate::store::{Cancelling, Stored};

/// Of the lobby's queues, whose runs are guests'. No backend's name has a colon.
pub(crate) const LOBBY_PREFIX: &str = "lobby:";
const LONGEST_WAIT_S: u64 = 60;
/// For a ticket's times, and as good as none for its band.
const LARGEST_NUMBER: f64 = 86_400.0;
/// How often, and how many times, a cancellation looks whether its ticket's match has been placed.
const PLACING_POLL: Duration = Duration::from_millis(50);
const PLACING_POLLS: u32 = 100;

#[derive(Default)]
pub(crate) struct Queues {
    /// Those that this process is making a pass over.
    in_a_pass: Mutex<BTreeSet<String>>,
    /// The tickets that requests are waiting on. One look at the database serves them all.
    watched: Mutex<BTreeMap<String, watch::Sender<()>>>,
}

pub(crate) fn no_such_queue() -> ErrorBody {
    ErrorCode::NotFound.because("there is no such queue")
}

fn no_such_ticket() -> ErrorBody {
    ErrorCode::NotFound.because("there is no such ticket")
}

fn spec_of(TicketSeat { account, name, data }: TicketSeat, team: TeamIndex, party: Option<String>) -> SeatSpec {
    SeatSpec { account, team, party, name, data, bot: false, save: None }
}

impl Shared {
    /// The version that it plays now, and what a match of that is. It is refused if none could be opened.
    pub async fn rules_of(&self, queue: &Queue) -> HttpResult<(Mission, Rules)> {
        let (mission, _) = self.admit(&queue.mission, None, false, &queue.placement).await?;
        let info = &mission.manifest.info;
        let most = info.teams.iter().map(|team| u64::from(team.max)).sum::<u64>().min(self.config.limits.seats);
        let players = queue.players.map_or(most, u64::from);
        if !(1..=most).contains(&players) {
            return Err(bad_run(format!("`players` is from 1 to {most} for this mission")));
        } else if queue.max_players.is_some_and(|max| !(players..=most).contains(&max.into())) {
            return Err(bad_run(format!("`maxPlayers` is from {players} to {most} for this queue")));
        }
        let (mut teams, mut roster) = (vec![0; info.teams.len()], Vec::new());
        for (seat, team) in info.deal_teams(players as usize).into_iter().enumerate() {
            teams[team.index()] += 1;
            roster.push(SeatSpec::new(seat.to_string(), team));
        }
        let allowed = mission.manifest.settings(Some(&roster), &queue.params, &queue.timing, &self.config.limits);
        allowed.map_err(|problems| bad_run(format!("with {players} `players`: {}", problems.one_line())))?;
        Ok((mission, Rules { teams, band: queue.band, band_per_s: queue.band_per_s, bots_after_s: queue.bots_after_s }))
    }

    pub async fn put_queue(&self, name: &str, queue: &Queue) -> HttpResult<()> {
        if !is_safe_id(name) {
            return Err(ErrorCode::BadRequest
                .because("a queue's name is 1 to 128 letters, digits, `-`, `_` and `.`")
                .into());
        }
        let bots_after_s = queue.bots_after_s.unwrap_or(0.0);
        let numbers = [
            ("botsAfterS", bots_after_s, 0.0),
            ("band", queue.band, 0.0),
            ("bandPerS", queue.band_per_s, 0.0),
            ("expireAfterS", queue.expire_after_s, 1.0),
        ];
        if let Some((field, _, least)) =
            numbers.iter().find(|(_, number, least)| !(*least..=LARGEST_NUMBER).contains(number))
        {
            return Err(bad_run(format!("`{field}` is from {least} to {LARGEST_NUMBER}")));
        } else if bots_after_s >= queue.expire_after_s {
            return Err(bad_run("`botsAfterS` must be less than `expireAfterS`, or no bot would ever come".to_owned()));
        }
        self.rules_of(queue).await?;
        Ok(self.store.put_queue(name, queue).await?)
    }

    pub async fn add_ticket(&self, name: &str, seats: &[TicketSeat]) -> HttpResult<String> {
        let queue = self.store.queue(name).await?.ok_or_else(no_such_queue)?;
        let largest = self.rules_of(&queue).await?.1.teams.into_iter().max().unwrap_or(0);
        if !(1..=largest as usize).contains(&seats.len()) {
            return Err(bad_run(format!("`seats` has from 1 to {largest} in this queue, not {}", seats.len())));
        }
        let mut problems: Vec<_> =
            seats.iter().flat_map(|seat| spec_of(seat.clone(), TeamIndex(0), None).problems()).collect();
        let accounts: BTreeSet<_> = seats.iter().map(|seat| &seat.account).collect();
        problems.extend((accounts.len() < seats.len()).then(|| "an account is in `seats` twice".to_owned()));
        if !problems.is_empty() {
            return Err(bad_run(problems.join("; ")));
        }
        // A guest has nothing else to show that a ticket is its own.
        let id = format!("ticket-{}{}", new_id(), random_token());
        let added = self.store.add_ticket(&id, name, seats, Millis::from_secs_f64(queue.expire_after_s)).await?;
        added
            .map_err(|other| ErrorCode::AlreadyQueued.because(format!("one of its accounts is waiting in {other}")))?;
        Ok(id)
    }

    pub async fn ticket_record(&self, id: &str, wait_s: u64, base: Option<&BaseUrl>) -> HttpResult<TicketRecord> {
        if wait_s > LONGEST_WAIT_S {
            return Err(ErrorCode::BadRequest.because(format!("`waitS` is from 0 to {LONGEST_WAIT_S}")).into());
        }
        let mut ticket = self.store.ticket(id).await?.ok_or_else(no_such_ticket)?;
        if ticket.status == TicketStatus::Waiting && wait_s > 0 {
            let mut finished = self.queues.watched.lock().entry(id.to_owned()).or_default().subscribe();
            tokio::select! {
                _ = finished.changed() => {}
                () = self.config.clock.sleep(Millis::from_secs(wait_s)) => {}
            }
            ticket = self.store.ticket(id).await?.ok_or_else(no_such_ticket)?;
        }
        let mut seats = Vec::new();
        if let Some(run) = &ticket.run {
            let placed = self.placed(run).await?;
            seats = ticket
                .seats
                .iter()
                .map(|(seat, spec)| self.ticket(&placed, *seat, spec, base))
                .collect::<Result<_, _>>()?;
        }
        Ok(TicketRecord { id: id.to_owned(), queue: ticket.queue, status: ticket.status, run: ticket.run, seats })
    }

    /// Answers the requests whose tickets wait no more, whichever process ended that.
    async fn wake_watchers(&self) -> Stored<()> {
        let ids: Vec<_> = {
            let mut watched = self.queues.watched.lock();
            watched.retain(|_, watchers| !watchers.is_closed());
            watched.keys().cloned().collect()
        };
        self.wake(self.store.finished_among(&ids).await?.iter());
        Ok(())
    }

    fn wake<'a>(&self, tickets: impl Iterator<Item = &'a String>) {
        let mut watched = self.queues.watched.lock();
        tickets.for_each(|id| drop(watched.remove(id)));
    }

    pub async fn cancel_ticket(&self, id: &str) -> HttpResult<()> {
        for _ in 0..PLACING_POLLS {
            match self.store.cancel_ticket(id).await? {
                Cancelling::Done => return Ok(()),
                Cancelling::Unknown => return Err(no_such_ticket().into()),
                Cancelling::Matched => return Err(ErrorCode::AlreadyMatched.because("the ticket is matched").into()),
                Cancelling::BeingPlaced => tokio::time::sleep(PLACING_POLL).await,
            }
        }
        Err(ErrorCode::RequestInProgress.because("the ticket's match is being placed; ask again").into())
    }
}
