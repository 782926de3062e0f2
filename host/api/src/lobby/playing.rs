//! A party's runs: starting one, following it, and taking a seat in it late.

use std::sync::Arc;

use runhost_protocol::api::{NewRun, RunStatus};
use runhost_protocol::bounds::GUEST_RUNS;
use runhost_protocol::socket::{Phase, SeatState};
use runhost_protocol::{ErrorCode, Millis, SeatIndex, SeatSpec, TeamIndex};
use runhost_service::HttpResult;

use super::party::{Member, Party, PartyRun};
use crate::Shared;
use crate::runs::Asker;
use crate::store::RunFilter;

/// All of a party's waiting requests share one look at its room in this time.
const STATUS_LIFE: Millis = Millis::from_secs(1);

impl Shared {
    pub async fn check_guest_runs(&self) -> HttpResult<()> {
        let guest_runs = RunFilter { status: Some(RunStatus::Open), guests_only: true, ..RunFilter::default() };
        if self.store.runs(&guest_runs, GUEST_RUNS).await?.len() == GUEST_RUNS as usize {
            return Err(ErrorCode::CityBusy.because("too many guests are playing; try again in a few minutes").into());
        }
        Ok(())
    }
}

impl Party {
    pub async fn start_run(&mut self, api: &Arc<Shared>, with_bots: bool) -> HttpResult<()> {
        api.check_guest_runs().await?;
        let players = self.here(api.config.clock.now());
        let roster = self.roster(&players, with_bots, api.config.limits.seats as usize);
        let request = NewRun {
            mission: format!("{}@{}", self.mission.id, self.mission.version),
            seats: roster.clone(),
            params: if self.mission.id == self.ordered_id { self.order.params.clone() } else { Default::default() },
            timing: self.order.timing.clone().unwrap_or_default(),
            ..NewRun::default()
        };
        let opened = api.open_run(request, Asker { is_guest: true, ..Asker::default() }).await?;
        self.run =
            Some(PartyRun { placed: api.placed(&opened.id).await?, is_over: false, status: None, asked_at: None });
        self.members.iter_mut().for_each(|member| (member.seat, member.vote) = (None, None));
        for (member, seat) in players.into_iter().zip((0..).map(SeatIndex).zip(roster)) {
            self.members[member].seat = Some(seat);
        }
        Ok(())
    }

    /// Brings what is known of its run up to date, unless that is fresh.
    pub async fn follow_run(&mut self, api: &Shared) {
        let now = api.config.clock.now();
        if self.playing().is_some_and(|run| run.asked_at.is_none_or(|asked_at| now >= asked_at + STATUS_LIFE)) {
            self.look_at_run(api).await;
        }
        self.count_votes(now);
    }

    /// While its server doesn't answer, what it last said stands.
    pub async fn look_at_run(&mut self, api: &Shared) {
        let Some(id) = self.playing().map(|run| run.placed.run.clone()) else { return };
        let status = async { api.room_status(&api.placed(&id).await?).await }.await;
        let is_over = match &status {
            Ok(status) => status.phase == Some(Phase::Ended),
            Err(error) => matches!(error.0.code, ErrorCode::RunOver | ErrorCode::NotFound),
        };
        let (now, Some(run)) = (api.config.clock.now(), &mut self.run) else { return };
        (run.status, run.asked_at) = (status.ok().or(run.status.take()), Some(now));
        if is_over {
            // They were here by their seats, and are now reading the result.
            let players = self.members.iter().filter(|member| self.seat_state(member) == Some(SeatState::Present));
            players.for_each(|member| member.presence.hear(now));
            self.run.iter_mut().for_each(|run| run.is_over = true);
        }
    }

    /// The team with the most open seats.
    pub fn open_team(&self) -> Option<TeamIndex> {
        let open = self.playing()?.status.as_ref()?.open.as_ref()?;
        (0..)
            .map(TeamIndex)
            .zip(open)
            .filter(|(_, open)| **open > 0)
            .max_by_key(|(_, open)| **open)
            .map(|(team, _)| team)
    }

    /// Call `look_at_run` first.
    pub async fn seat_late(&self, api: &Shared, member: &Member) -> HttpResult<(SeatIndex, SeatSpec)> {
        let run = self.playing().ok_or(ErrorCode::RunOver.because("the run is over"))?;
        let team = self.open_team().ok_or_else(|| match run.status.as_ref().and_then(|status| status.phase) {
            Some(Phase::Live) => ErrorCode::NoOpenSeat.because("the run has no open seat"),
            _ => ErrorCode::NotLive.because("the run is starting; try again in a moment"),
        })?;
        let mut spec = member.spec(team);
        // The seat that it left is gone for good, and keeps the account.
        if let Some((left, _)) = &member.seat {
            let seats = run.status.iter().flat_map(|status| status.seats.iter().flatten());
            if seats.filter(|seat| seat.seat == *left).any(|seat| seat.voted_out) {
                return Err(ErrorCode::Forbidden.because("your team voted you out of this run").into());
            }
            spec.account = format!("{} ({})", member.name, left.0 + 2);
        }
        Ok((api.add_seats(&run.placed.run, std::slice::from_ref(&spec), &Asker::default()).await?[0].seat, spec))
    }
}
