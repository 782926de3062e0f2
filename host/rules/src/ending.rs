//! Judging a run, making its result, and closing its room.

use runhost_protocol::scene::Mode;
use runhost_protocol::socket::{Phase, SeatState};
use runhost_protocol::{Millis, Outcome, RunResult, Scores, SeatIndex, SeatResult, TeamIndex};
use serde::{Deserialize, Serialize};

use crate::timers::Timer;
use crate::{Event, Refusal, Rules, Seat, Verdict};

#[derive(Serialize, Deserialize)]
pub(crate) struct Ending {
    at: Millis,
    outcome: Outcome,
    reason: Option<String>,
    winner: Option<TeamIndex>,
}

impl Rules {
    /// Ends a live run that nobody is left to play, that one team is left in, or whose time is up.
    pub(crate) fn judge(&mut self) {
        if !self.is_live() || self.is_level() {
            return;
        }
        let may_play = |seat: &Seat| !seat.spec.bot && matches!(seat.state, SeatState::Present | SeatState::Dropped);
        let mut teams = (0..self.setup.mission.teams.len() as u32).map(TeamIndex).filter(|&t| self.team_in_play(t));
        let last_team = teams.next().filter(|_| teams.next().is_none());
        if !self.bots_alone() && !self.seats.iter().any(may_play) {
            self.end(Outcome::Abandoned, None, None);
            self.events.push_back(Event::GameEnd(None));
        } else if let Some(team) = last_team.filter(|_| self.setup.mission.mode == Mode::Versus) {
            self.end(Outcome::Won, Some("forfeit".to_owned()), Some(team));
            self.events.push_back(Event::GameEnd(Some(Verdict::Won(team))));
        } else if self.timers.due(Timer::TimeLimit).is_none() {
            self.end(Outcome::Abandoned, Some("timeLimit".to_owned()), None);
            self.events.push_back(Event::GameEnd(None));
        }
    }

    pub(crate) fn decide(&mut self, verdict: Verdict) {
        match &verdict {
            Verdict::Complete => self.end(Outcome::Complete, None, None),
            Verdict::Failed(reason) => self.end(Outcome::Failed, Some(reason.clone()).filter(|r| !r.is_empty()), None),
            Verdict::Won(team) => self.end(Outcome::Won, None, Some(*team)),
            Verdict::Draw | Verdict::Next => self.end(Outcome::Draw, None, None),
        }
        self.events.push_back(Event::GameEnd(Some(verdict)));
    }

    /// A mission whose game never began is not told of its end.
    pub(crate) fn end_early(&mut self) -> Result<(), Refusal> {
        if self.is_level() {
            return Err(Refusal::NotLive);
        }
        self.end(Outcome::Abandoned, Some("endedByBackend".to_owned()), None);
        if self.phase == Phase::Live {
            self.events.push_back(Event::GameEnd(None));
        } else {
            self.conclude(Scores::new(), Vec::new());
        }
        Ok(())
    }

    pub(crate) fn fault(&mut self, cause: String) {
        if self.is_level() {
            self.close();
        } else if self.result.is_none() {
            self.end(Outcome::Error, Some(cause), None);
            self.conclude(Scores::new(), Vec::new());
        }
    }

    fn end(&mut self, outcome: Outcome, reason: Option<String>, winner: Option<TeamIndex>) {
        self.ending = Some(Ending { at: self.now, outcome, reason, winner });
        self.timers.clear();
        self.votes.clear();
    }

    pub(crate) fn conclude(&mut self, scores: Scores, seat_scores: Vec<Scores>) {
        let Some(ending) = self.ending.as_ref().filter(|_| self.result.is_none()) else { return };
        let seat_scores = seat_scores.into_iter().chain(std::iter::repeat_with(Scores::new));
        self.result = Some(RunResult {
            run: self.setup.run.clone(),
            mission: self.setup.mission.id.clone(),
            version: self.setup.mission.version.clone(),
            digest: self.setup.digest,
            params: self.setup.params.clone(),
            timing: Some(self.setup.timing.in_seconds()),
            guest: self.setup.guest,
            outcome: ending.outcome,
            reason: ending.reason.clone(),
            winner: ending.winner,
            duration_s: self.since_live(ending.at),
            attempts: self.round.retries_used + 1,
            scores,
            seats: self.seat_indexes().zip(seat_scores).map(|(seat, scores)| self.seat_result(seat, scores)).collect(),
        });
        self.timers.set(Timer::Close, ending.at + self.setup.timing.close_after);
        self.phase = Phase::Ended;
        self.events.extend([Event::PhaseChanged, Event::Ended]);
    }

    fn seat_result(&self, index: SeatIndex, scores: Scores) -> SeatResult {
        let seat = &self.seats[index.index()];
        let left_at = seat.left_at.or(seat.joined_at).unwrap_or_default();
        // Health is an f32; this hides the noise of its last digits.
        let tidy = |value: f64| (value * 1e4).round() / 1e4;
        SeatResult {
            seat: index,
            account: seat.spec.account.clone(),
            team: seat.spec.team,
            bot: seat.spec.bot,
            party: seat.spec.party.clone(),
            kicked: seat.kicked,
            scores,
            place: seat.place,
            joined_s: seat.joined_at.map(|at| self.since_live(at)),
            left_s: (seat.state == SeatState::Gone).then(|| self.since_live(left_at)),
            connected_s: seat.connected.as_secs_f64(),
            idle_s: seat.idling.total(self.setup.timing.afk).as_secs_f64(),
            excused_s: Some(seat.idling.excused_for.as_secs_f64()),
            team_damage: tidy(seat.conduct.team_damage),
            worst_team_damage_share: tidy(seat.conduct.shares.values().copied().fold(0.0, f64::max)),
            team_kills: seat.conduct.team_kills,
            voted_out: seat.was_voted_out(),
            outside_yes_votes: seat.conduct.voted_out_by_outsiders.unwrap_or(0),
            sabotage: seat.conduct.sabotage,
            // A mission that broke down may have done half of a trade.
            save: seat.save_write().filter(|_| self.ending.as_ref().is_some_and(|it| it.outcome != Outcome::Error)),
        }
    }

    fn since_live(&self, instant: Millis) -> f64 {
        self.live_at.map_or(0.0, |live_at| instant.since(live_at).as_secs_f64())
    }

    pub(crate) fn settle_report(&mut self) {
        if self.result.is_some() {
            self.report_settled = true;
            self.close_if_done();
        }
    }

    pub(crate) fn close_if_done(&mut self) {
        if self.report_settled && self.timers.due(Timer::Close).is_none() {
            self.close();
        }
    }

    pub(crate) fn close(&mut self) {
        self.closed = true;
        self.timers.clear();
        self.events.push_back(Event::Closed);
    }
}
