//! The work of each gate. The rules announce a gate; this calls the listeners, settles the world, and reports back.

use std::collections::VecDeque;

use runhost_protocol::socket::{Gate, Phase, SeatState, ServerMessage};
use runhost_protocol::{SeatIndex, TICKS_PER_STATE, bounds};
use runhost_rules::{Event, Input as RulesInput, Verdict};
use runhost_sandbox::wit::{Hook, Pass};
use serde::{Deserialize, Serialize};

use crate::game::Game;
use crate::{Audience, Output, Room};

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Step {
    Listen(Hook, Pass),
    /// Forgets what the mission set for the last round, changes the map, and hands the checkpoint back.
    TurnOver,
    /// Removes everything that the last round left.
    Barrier,
    /// Lets a state go out with the inputs held, before any listener is called.
    OneState,
    Settle,
    WaitForQuiet,
    Wave,
    GateDone,
    CloseRound,
    CloseGame,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Agenda {
    steps: VecDeque<Step>,
    /// How long the first step has been unfinished.
    waited_ticks: u32,
    /// The first step has been tried since the last tick.
    tried: bool,
}

impl Agenda {
    pub fn tick(&mut self) {
        self.waited_ticks += u32::from(std::mem::take(&mut self.tried));
    }

    fn of(steps: impl IntoIterator<Item = Step>) -> Self {
        Self { steps: steps.into_iter().collect(), ..Self::default() }
    }

    fn for_gate(gate: Gate, round: u32) -> Self {
        let round_start = |pass| Step::Listen(Hook::RoundStart, pass);
        match gate {
            Gate::Lock if round == 1 => Self::of(passes(Hook::GameStart).chain([Step::GateDone])),
            Gate::Lock => Self::of([Step::TurnOver, Step::OneState, Step::GateDone]),
            Gate::Admission => Self::of([round_start(Pass::Pre), Step::GateDone]),
            Gate::Cleanup => Self::of([Step::Barrier, Step::Settle, Step::WaitForQuiet, Step::GateDone]),
            Gate::Respawn => {
                Self::of([round_start(Pass::On), Step::Wave, Step::Settle, Step::WaitForQuiet, Step::GateDone])
            }
            Gate::Commit => Self::of([round_start(Pass::Post), Step::GateDone]),
            Gate::EndGrace => Self::of(passes(Hook::RoundEnd).chain([Step::CloseRound])),
            Gate::Prepare | Gate::Live => Self::default(),
        }
    }
}

fn passes(hook: Hook) -> impl Iterator<Item = Step> {
    [Pass::Pre, Pass::On, Pass::Post].into_iter().map(move |pass| Step::Listen(hook, pass))
}

impl Room {
    /// Acts on one event of the rules; false if there was none.
    pub(crate) fn take_rules_event(&mut self) -> bool {
        let game = self.mission.host_mut();
        let Some(event) = game.rules.poll_event() else { return false };
        match event {
            Event::PhaseChanged => game.announce_phase(),
            Event::Gate(gate) => {
                self.agenda = Agenda::for_gate(gate, game.rules.round());
                game.open_seats_are_stale = true;
            }
            Event::SeatChanged(seat) => {
                game.seat_changed(seat);
                let state = format!("{:?}", game.rules.seats()[seat.index()].state).to_lowercase();
                game.note("seat", Some(seat), format!("seat {seat} is {state}"));
                self.tell_gone();
                if self.rules().seats()[seat.index()].state == SeatState::Gone {
                    let save = self.take_save(seat);
                    self.game_mut().outputs.extend(save.map(|(account, write)| Output::Save(account, write)));
                }
            }
            Event::Spawn(seat) => self.spawn(seat),
            Event::Evict(seat, code) => game.outputs.push_back(Output::Evict(seat, code)),
            Event::Vote(team, vote) => {
                let (status, target) = (format!("{:?}", vote.status).to_lowercase(), vote.target);
                game.note(
                    "vote",
                    Some(target),
                    format!("vote on seat {target}: {status}, {} of {} yes", vote.yes.len(), vote.needed),
                );
                game.send(Audience::Voters(team), ServerMessage::Vote(vote));
            }
            Event::TeamKill { by, target } => {
                game.note("teamKill", Some(by), format!("seat {by} killed its teammate, seat {target}"));
                let text = format!("{} killed a teammate, {}", game.name_of(by), game.name_of(target));
                game.send(Audience::Team(game.team_of(by)), ServerMessage::Notice { text });
            }
            Event::Sabotage(seat) => game.note("sabotage", Some(seat), format!("seat {seat} made the attempt fail")),
            Event::GameEnd(verdict) => {
                game.last_verdict = verdict;
                self.agenda = Agenda::of(passes(Hook::GameEnd).chain([Step::CloseGame]));
            }
            Event::Ended => game.outputs.push_back(Output::Ended),
            Event::Closed => game.outputs.push_back(Output::Closed),
        }
        true
    }

    fn tell_gone(&mut self) {
        let seats = (0..).zip(self.rules().seats());
        let gone: Vec<u32> = seats.filter(|(_, seat)| seat.state == SeatState::Gone).map(|(index, _)| index).collect();
        if gone != self.game().gone && self.game().is_running() {
            let told = self.mission.gone(&gone);
            self.guard(told);
            self.game_mut().gone = gone;
        }
    }

    pub(crate) fn spawn(&mut self, seat: SeatIndex) {
        if self.game().is_running() && !self.rules().is_decided() {
            self.game_mut().put_pawn(seat);
            let told = self.mission.spawned(seat.0);
            self.guard(told);
            self.game_mut().collect_happenings();
        }
    }

    /// Tries the next step of the gate; false if there is none, or it must wait for a tick or for more steps.
    pub(crate) fn work_on_gate(&mut self, steps_left: &mut u32) -> bool {
        let Some(&step) = self.agenda.steps.front().filter(|_| self.game().is_running()) else { return false };
        if self.agenda.tried {
            // The first round and the game's end take no time from the run's clock, so their ticks run at once.
            if self.rules().phase() != Phase::Countdown && !self.rules().is_decided() {
                return false;
            }
            let Some(left) = steps_left.checked_sub(1) else {
                self.is_settling = true;
                return false;
            };
            *steps_left = left;
            if self.simulation().waiting_listeners_are_refuelled() {
                self.mission.refuel();
                self.game_mut().log_bytes = 0;
            }
            self.game_mut().step_world();
            self.agenda.tick();
        }
        self.agenda.tried = !self.try_step(step);
        if !self.agenda.tried {
            self.agenda.steps.pop_front();
            self.agenda.waited_ticks = 0;
        }
        true
    }

    /// True if the step is finished.
    fn try_step(&mut self, step: Step) -> bool {
        let waited = self.agenda.waited_ticks;
        let game = self.mission.host_mut();
        match step {
            Step::Listen(hook, pass) => return self.listen(hook, pass, waited),
            Step::OneState => return waited >= TICKS_PER_STATE,
            Step::Settle => return waited >= bounds::SETTLE_TICKS,
            Step::WaitForQuiet => return game.world.is_quiet() || waited >= bounds::QUIET_TICKS,
            Step::TurnOver => self.turn_over(),
            Step::Barrier => game.clean_up(),
            Step::Wave => {
                game.reassert_owners();
                game.tell(RulesInput::Wave);
            }
            Step::GateDone => game.tell(RulesInput::GateDone),
            Step::CloseRound => drop(self.close_round()),
            Step::CloseGame => {
                let seat_scores = game.players.iter().map(|player| player.scores.clone()).collect();
                game.tell(RulesInput::GameClosed { scores: game.final_scores(), seat_scores });
            }
        }
        true
    }

    fn listen(&mut self, hook: Hook, pass: Pass, waited: u32) -> bool {
        let answer = self.mission.listen(hook, pass);
        let finished = self.guard(answer).unwrap_or(true);
        if !finished && waited >= bounds::LISTENER_TICKS {
            let hook = ["game-start", "round-start", "round-end", "game-end"][hook as usize];
            let pass = ["pre", "on", "post"][pass as usize];
            self.game_mut().fail(format!("a {hook} listener had not finished its `{pass}` pass after {waited} ticks"));
        }
        finished
    }

    fn turn_over(&mut self) {
        let game = self.game_mut();
        game.forget_round();
        game.switch_terrain();
        if let Some(Verdict::Failed(_)) = game.last_verdict.take() {
            let checkpoint = game.checkpoint.clone();
            let told = self.mission.restore(checkpoint.as_deref());
            self.guard(told);
        }
    }

    fn close_round(&mut self) -> Option<()> {
        let failed = matches!(self.rules().round_verdict(), Some(Verdict::Failed(_)));
        let blamed = if failed { self.mission.sabotage() } else { Ok(Vec::new()) };
        let blamed = self.guard(blamed)?.into_iter().map(SeatIndex).collect();
        let verdict = self.mission.game_over();
        let verdict = self.guard(verdict)?;
        let game = self.game_mut();
        match verdict.map(|verdict| game.checked_verdict(verdict)).transpose() {
            Ok(verdict) => game.tell(RulesInput::RoundClosed { game: verdict, blamed }),
            Err(why) => game.fail(format!("a game-end condition gave a bad verdict: {why}")),
        }
        Some(())
    }
}

impl Game {
    pub fn switch_terrain(&mut self) {
        self.switch_failure = None;
        let Some(map) = self.next_map.take().filter(|map| *map != self.map) else { return };
        match self.package.terrain(&map) {
            Ok(terrain) => {
                self.world.switch_terrain(terrain);
                // These name the old map's parts by their numbers.
                self.inbox.strikes.clear();
                self.inbox.touches.clear();
                self.inbox.ability_uses.clear();
                self.map.clone_from(&map);
                self.tell(RulesInput::MapSwitched);
                self.note("map", None, format!("the map is now `{map}`"));
                self.send(Audience::Everyone, ServerMessage::Map { map });
            }
            Err(why) => {
                self.outputs.push_back(Output::Log(format!("staying on map `{}`: {why}", self.map)));
                self.switch_failure = Some(why.0);
            }
        }
    }

    fn clean_up(&mut self) {
        self.world.clear();
        self.boards.clear_round();
        self.widgets.clear();
        self.show.clear_round();
        self.inbox = Default::default();
        self.clock.round_ticks = 0;
    }
}
