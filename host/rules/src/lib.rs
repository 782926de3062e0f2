//! The rules of a run: phases, seats, rounds, idling, conduct, votes and the result. Internal to runhost.
//!
//! There is no clock, physics or wasm here. Make a [`Rules`] from a [`Setup`]. Give it each [`Input`] with
//! [`Rules::handle`], act on every [`Event`] of [`Rules::poll_event`], and give it [`Input::Timeout`] when
//! [`Rules::poll_timeout`] says. It announces each gate of a round and waits to be told that the gate is done.

mod conduct;
mod ending;
mod idling;
mod messages;
mod report;
mod rounds;
mod seats;
#[cfg(test)]
mod tests;
mod timers;
mod votes;

use std::collections::VecDeque;

use runhost_protocol::saving::as_json;
use runhost_protocol::scene::{MissionInfo, Mode};
use runhost_protocol::socket::{GameState, Gate, Phase, PhaseInfo, SeatState};
use runhost_protocol::{Digest, JsonObject, Millis, RunResult, SeatIndex, SeatSpec, Timing};
use serde::{Deserialize, Serialize};

pub use messages::{Event, Input, Refusal, TeamHit, Verdict};
pub use report::{ReportAnswer, ReportStep, next_report_step};
pub use seats::Seat;

use ending::Ending;
use rounds::Round;
use timers::{Timer, Timers};
use votes::Vote;

#[derive(Serialize, Deserialize)]
pub struct Rules {
    #[serde(with = "as_json")]
    setup: Setup,
    now: Millis,
    phase: Phase,
    live_at: Option<Millis>,
    seats: Vec<Seat>,
    round: Round,
    /// At most one for each team.
    votes: Vec<Vote>,
    /// What the mission last said of each team's open seats.
    claimed_open: Vec<u32>,
    checkpoint_saved: bool,
    /// Set when the run's outcome is known. The result follows once the mission has had its last word.
    ending: Option<Ending>,
    #[serde(with = "as_json")]
    result: Option<RunResult>,
    report_settled: bool,
    closed: bool,
    timers: Timers,
    #[serde(skip)]
    events: VecDeque<Event>,
}

/// What a run is opened with. The roster must be one that the mission allows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub run: String,
    pub mission: MissionInfo,
    pub digest: Digest,
    pub params: JsonObject,
    pub guest: bool,
    /// A bot plays for whoever hasn't come when the gathering ends, and any other bot gives way to a late joiner.
    pub bots_make_up: bool,
    pub timing: Timing,
    pub max_seats: usize,
    pub roster: Vec<SeatSpec>,
}

impl Rules {
    /// The room is ready, and time counts from now.
    pub fn new(setup: Setup) -> Self {
        let mut rules = Self {
            now: Millis::ZERO,
            phase: Phase::Gathering,
            live_at: None,
            seats: setup.roster.iter().cloned().map(Seat::new).collect(),
            round: Round::default(),
            votes: Vec::new(),
            claimed_open: Vec::new(),
            checkpoint_saved: false,
            ending: None,
            result: None,
            report_settled: false,
            closed: false,
            timers: Timers::default(),
            events: VecDeque::from([Event::PhaseChanged]),
            setup,
        };
        if rules.bots_alone() {
            rules.timers.set(Timer::Gather, Millis::ZERO);
        } else {
            rules.timers.set(Timer::NoShow, rules.setup.timing.no_show);
        }
        if rules.is_level() {
            rules.end_gathering();
        }
        rules
    }

    /// Fires every deadline up to `now`, then applies `input`. A refused input changes nothing.
    pub fn handle(&mut self, now: Millis, input: Input) -> Result<(), Refusal> {
        self.advance(now);
        self.apply(input)?;
        self.advance(now);
        Ok(())
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    pub fn poll_timeout(&self) -> Option<Millis> {
        self.timers.earliest()
    }

    fn advance(&mut self, now: Millis) {
        while let Some((due, timers)) = self.timers.take_earliest(now) {
            self.pass_time(due);
            timers.into_iter().for_each(|timer| self.fire(timer));
            self.judge();
        }
        self.pass_time(now);
    }

    fn pass_time(&mut self, now: Millis) {
        let span = now.since(self.now);
        self.now += span;
        if span == Millis::ZERO || !self.is_live() {
            return;
        }
        let held = self.inputs_held();
        for seat in self.seats.iter_mut().filter(|seat| seat.state == SeatState::Present) {
            seat.connected += span;
            if !held {
                seat.idling.pass(span);
            }
        }
    }

    fn fire(&mut self, timer: Timer) {
        match timer {
            Timer::NoShow => self.close(),
            Timer::Gather => self.end_gathering(),
            Timer::Prepare => self.commit(),
            Timer::MapLoad => self.go_live_if_ready(),
            Timer::RoundEnd => self.round_end_delay_over(),
            Timer::Grace(seat) => self.give_up(seat),
            Timer::Straggler(seat) => self.drop_straggler(seat),
            Timer::Vote(team) => self.lapse_vote(team),
            // Nothing to do but judge, which follows every deadline.
            Timer::TimeLimit => {}
            Timer::Close => self.close_if_done(),
        }
    }

    fn apply(&mut self, input: Input) -> Result<(), Refusal> {
        if self.closed {
            return Err(Refusal::RoomClosed);
        }
        match input {
            Input::Timeout => {}
            Input::Connect { seat, loads } => self.connect(seat, loads)?,
            Input::ReportSettled => self.settle_report(),
            Input::Fault(cause) => self.fault(cause),
            Input::GameClosed { scores, seat_scores } => self.conclude(scores, seat_scores),
            Input::Rank { seat, place } => self.seats.get_mut(seat.index()).ok_or(Refusal::NoSuchSeat)?.place = place,
            Input::Save { seat, json } => {
                self.seats.get_mut(seat.index()).ok_or(Refusal::NoSuchSeat)?.saved = Some(json)
            }
            Input::AddSeat(spec) => self.add_seats(vec![spec])?,
            Input::AddSeats(specs) => self.add_seats(specs)?,
            Input::Kick(_) | Input::End if self.ending.is_some() => return Err(Refusal::Decided),
            Input::Kick(seat) => self.kick(seat)?,
            Input::End => self.end_early()?,
            Input::Vote { seat, target, yes } => self.vote(seat, target, yes)?,
            Input::Drop(seat) => self.drop_seat(seat)?,
            Input::Restart => self.restart(),
            // Nothing below may touch a run whose outcome is known.
            _ if self.ending.is_some() => {}
            Input::Enter(spec) => self.enter_level(spec)?,
            Input::Leave(seat) => self.leave(seat)?,
            Input::Pause { seat, paused } => self.present_seat(seat)?.paused = paused,
            Input::Loaded(seat) => self.loaded(seat)?,
            Input::Steer { seat, controls } => self.steer(seat, &controls)?,
            Input::Moved { seat, position, propelled } => self.moved(seat, position, propelled),
            Input::Placed { seat, position } => self.placed(seat, position),
            Input::Excuse { seat, excused } => self.excuse(seat, excused),
            Input::Acted(seat) => self.acted(seat),
            Input::TeamHit(hit) => self.team_hit(&hit),
            Input::HitMissionPerson(seat) => self.hit_mission_person(seat),
            Input::OpenSeats(claimed) => self.claimed_open = claimed,
            Input::CheckpointSaved => self.checkpoint_saved = true,
            Input::MapSwitched => self.map_switched(),
            Input::Wave => self.wave(),
            Input::GateDone => self.gate_done(),
            Input::RoundOver(verdict) => self.end_round(verdict),
            Input::RoundClosed { game, blamed } => self.close_round(game, &blamed),
        }
        Ok(())
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn gate(&self) -> Option<Gate> {
        self.round.gate
    }

    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub fn result(&self) -> Option<&RunResult> {
        self.result.as_ref()
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn is_level(&self) -> bool {
        self.setup.mission.mode == Mode::Level
    }

    /// Whether the outcome is known, even if the result is still to be made.
    pub fn is_decided(&self) -> bool {
        self.ending.is_some()
    }

    /// Whether a round is being played: the only time that damage is dealt.
    pub fn round_is_live(&self) -> bool {
        self.is_live() && self.round.gate == Some(Gate::Live)
    }

    pub fn inputs_held(&self) -> bool {
        !(self.is_live() && matches!(self.round.gate, Some(Gate::Live | Gate::EndGrace)))
    }

    /// Whether the world moves. Bots don't make it, unless they are all there is.
    pub fn is_ticking(&self) -> bool {
        if self.closed || self.ending.is_some() {
            return false;
        }
        let mut players = self.seats.iter().filter(|seat| seat.is_present_player());
        match (players.next(), players.next()) {
            (None, _) => self.bots_alone(),
            (Some(lone), None) => !(self.is_level() && lone.paused),
            _ => true,
        }
    }

    /// From 1, retries included; 0 while gathering.
    pub fn round(&self) -> u32 {
        self.round.number
    }

    pub fn attempt(&self) -> u32 {
        self.round.retries_used + 1
    }

    pub fn phase_info_at(&self, now: Millis) -> PhaseInfo {
        let game = match self.round.gate {
            _ if self.ending.is_some() => GameState::Ended,
            None => GameState::WaitingForPlayers,
            Some(Gate::Live) => GameState::Started,
            Some(Gate::EndGrace) => GameState::Ending,
            Some(_) => GameState::Starting,
        };
        let due = [Timer::Gather, Timer::Prepare, Timer::RoundEnd].into_iter().find_map(|timer| self.timers.due(timer));
        PhaseInfo {
            phase: self.phase,
            game,
            gate: self.round.gate,
            round: self.round.number,
            attempt: self.attempt(),
            ends_in_s: due.map(|due| due.since(now).as_secs_f64()),
            haste: false,
        }
    }

    fn is_live(&self) -> bool {
        self.phase == Phase::Live && self.ending.is_none()
    }

    fn bots_alone(&self) -> bool {
        !self.is_level() && self.setup.roster.iter().all(|spec| spec.bot)
    }

    fn seat_indexes(&self) -> impl Iterator<Item = SeatIndex> + use<> {
        (0..self.seats.len() as u32).map(SeatIndex)
    }

    fn set_timer(&mut self, timer: Timer, after: Millis) {
        self.timers.set(timer, self.now + after);
    }
}
