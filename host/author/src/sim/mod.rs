//! One run, headless, on a virtual clock: a script and bots feed the same room that a server does.

mod checks;
mod expect;
mod scenario;
mod stuck;

use std::sync::Arc;

use runhost_artifact::{Problems, hint};
use runhost_bots::Crew;
use runhost_protocol::bounds::SIM_LOG_LINES;
use runhost_protocol::scene::Mode;
use runhost_protocol::socket::{Phase, SeatState, ServerMessage};
use runhost_protocol::{CloseCode, Controls, ErrorBody, InputMessage, Limits, Millis, RunResult, SeatIndex};
use runhost_room::{Audience, Input, Opening, Output, Package, Refusal, Room, RunOpening, Target, Usage};
use serde::Serialize;
use serde_json::Value;

pub use checks::Check;
pub use scenario::{Action, Scenario, Step};
pub use stuck::{Stuck, distance};

use checks::Said;
use stuck::Lookout;

/// A level has no end of its own; this is how long its bots stay.
const LEVEL_STAY: Millis = Millis::from_secs(120);
const JOURNAL_EVERY: Millis = Millis::from_secs(1);

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// `None` if nobody came, and for a level.
    pub result: Option<RunResult>,
    pub phases: Vec<PhaseChange>,
    pub steps: Vec<StepReport>,
    pub closed_at: f64,
    /// The expectations that didn't hold, and a level's failure.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<String>,
    #[serde(skip)]
    pub log: Vec<(Millis, String)>,
    #[serde(skip)]
    pub stuck: Vec<Stuck>,
    #[serde(skip)]
    pub last_goal: Option<String>,
    #[serde(skip)]
    pub usage: Usage,
    #[serde(skip)]
    pub most_entities: usize,
    #[serde(skip)]
    pub journal: Vec<u8>,
}

#[derive(Serialize)]
pub struct PhaseChange {
    pub at: f64,
    pub phase: Phase,
}

#[derive(Serialize)]
pub struct StepReport {
    pub at: f64,
    #[serde(rename = "do")]
    pub action: &'static str,
    /// Null, a close code, or an error code.
    pub refused: Value,
}

struct Simulation {
    room: Room,
    crew: Crew,
    report: Report,
    notices: Vec<(Audience, String)>,
    /// The expectations that don't hold yet, each with the time of its step.
    awaited: Vec<(Millis, Check)>,
    lookout: Lookout,
}

pub fn simulate(package: &Arc<Package>, scenario: &Scenario, limits: &Limits) -> Result<Report, Problems> {
    let is_level = package.manifest.info.mode == Mode::Level;
    let settings = package.manifest.settings(
        (!is_level).then_some(&scenario.seats),
        &scenario.params,
        &scenario.timing,
        limits,
    )?;
    let run = (!is_level).then(|| RunOpening::new("sim", scenario.seats.clone()));
    let opening = Opening {
        simulation: runhost_protocol::Simulation::NEWEST,
        digest: package.digest,
        seed: scenario.seed,
        limits: *limits,
        timing: settings.timing,
        params: settings.params,
        run,
    };
    let mut sim = Simulation {
        room: Room::open(package.clone(), &opening),
        crew: Crew::new(scenario.seed),
        report: Report::default(),
        notices: Vec::new(),
        awaited: Vec::new(),
        lookout: Lookout::default(),
    };
    sim.report.journal = sim.room.start_journal(&opening);
    // Bots alone have gathered before the room has said a word.
    sim.report.phases.extend((!is_level).then_some(PhaseChange { at: 0.0, phase: Phase::Gathering }));
    sim.listen();

    let mut steps = scenario.steps.clone();
    if is_level {
        let bots = (0..).map(SeatIndex).zip(&scenario.seats).filter(|(_, spec)| spec.bot);
        steps.splice(0..0, bots.map(|(seat, _)| Step { at: Millis::ZERO, action: Action::Bot(seat) }));
    }
    for Step { at, action } in &steps {
        sim.run_until(*at);
        let refused = sim.act(*at, action, scenario).err().unwrap_or_default();
        sim.report.steps.push(StepReport { at: at.as_secs_f64(), action: action.name(), refused });
        sim.listen();
    }
    if is_level {
        let deadlines = sim.awaited.iter().map(|(at, check)| *at + check.within);
        sim.run_until(deadlines.fold(sim.room.now().max(LEVEL_STAY), Millis::max));
        let _ = sim.room.handle(sim.room.now(), Input::Restart);
    }
    sim.run_until(Millis(u64::MAX));
    sim.settle_awaited(Millis(u64::MAX));

    let Simulation { room, mut report, lookout, .. } = sim;
    (report.stuck, report.last_goal) = (lookout.found, lookout.last_goal);
    (report.result, report.usage, report.most_entities) =
        (room.rules().result().cloned(), room.usage(), room.most_entities());
    if let Some(expected) = &scenario.expect {
        report.failures.extend(expect::differences(expected, &serde_json::json!(report.result)));
    }
    Ok(report)
}

impl Simulation {
    fn run_until(&mut self, until: Millis) {
        while let Some(due) = self.room.poll_timeout().filter(|&due| due <= until) {
            let second = self.room.now().0 / JOURNAL_EVERY.0;
            self.settle_overdue(due);
            self.room.advance(due);
            if let Some(frame) = self.room.take_frame() {
                self.crew.play(&mut self.room, &frame);
            }
            if due.0 / JOURNAL_EVERY.0 != second {
                self.report.journal.extend(self.room.take_journal_record().unwrap_or_default());
                if self.room.rules().round_is_live() {
                    self.lookout.look(&self.room, &self.crew, &self.room.frame());
                }
            }
            self.listen();
            self.settle_awaited(due);
        }
        self.settle_overdue(until);
        if !self.room.rules().is_closed() {
            self.room.advance(until);
        }
    }

    /// A room that isn't ticking may next change long after an expectation's time is up.
    fn settle_overdue(&mut self, next_change: Millis) {
        if self.awaited.iter().any(|(at, check)| *at + check.within < next_change) {
            self.settle_awaited(next_change.since(Millis(1)));
        }
    }

    /// Forgets the expectations that hold now, and fails those whose time is up by `now`.
    fn settle_awaited(&mut self, now: Millis) {
        let (said, failures) = (Said { notices: &self.notices, log: &self.report.log }, &mut self.report.failures);
        self.awaited.retain(|(at, check)| {
            let (unmet, deadline) = (check.unmet(&self.room, &said), *at + check.within);
            if now < deadline {
                return !unmet.is_empty();
            }
            let when = match check.within {
                Millis::ZERO => format!("at {} s", at.as_secs_f64()),
                _ => format!("from {} s to {} s, and at the last", at.as_secs_f64(), deadline.as_secs_f64()),
            };
            let over = if self.room.rules().result().is_some() { ", when the run was over" } else { "" };
            failures.extend(unmet.iter().map(|why| format!("{when}{over}, {why}")));
            false
        });
    }

    /// Nothing, and the scenario fails, if the manifest has no such ability.
    fn bit_of(&mut self, ability: &str) -> u16 {
        let known = &self.room.package().manifest.kinds.abilities;
        let bit = known.iter().position(|known| known.name == ability);
        let nearest = || hint(ability, known.iter().map(|ability| &ability.name));
        let failure = bit.is_none().then(|| format!("{ability:?} is no ability; {}", nearest()));
        self.report.failures.extend(failure.filter(|failure| !self.report.failures.contains(failure)));
        bit.map_or(0, |bit| 1 << bit)
    }

    fn listen(&mut self) {
        let now = self.room.now();
        while let Some(output) = self.room.poll_output() {
            match output {
                Output::Message(_, ServerMessage::Phase(info))
                    if self.report.phases.last().is_none_or(|last| last.phase != info.phase) =>
                {
                    self.report.phases.push(PhaseChange { at: now.as_secs_f64(), phase: info.phase });
                }
                Output::Message(audience, ServerMessage::Notice { text }) if self.notices.len() < SIM_LOG_LINES => {
                    self.notices.push((audience, text))
                }
                Output::Log(line) if self.report.log.len() < SIM_LOG_LINES => self.report.log.push((now, line)),
                Output::LevelFailed(cause) => self.report.failures.push(cause),
                Output::Ended => {
                    self.report.journal.extend(self.room.take_journal_record().unwrap_or_default());
                    let _ = self.room.handle(now, Input::ReportSettled);
                }
                Output::Closed => self.report.closed_at = now.as_secs_f64(),
                _ => {}
            }
        }
    }

    /// The error is what a player or a backend would be refused with.
    fn act(&mut self, at: Millis, action: &Action, scenario: &Scenario) -> Result<(), Value> {
        let code = |refusal: Refusal| serde_json::json!(ErrorBody::from(refusal).code);
        let now = self.room.now();
        match action {
            Action::Connect { seat, loads } => self.connect(*seat, *loads, scenario),
            Action::Bot(seat) => {
                if self.room.rules().seats().get(seat.index()).is_none_or(|own| own.state != SeatState::Present) {
                    self.connect(*seat, false, scenario)?;
                }
                self.crew.take_over(*seat);
                Ok(())
            }
            Action::Loaded { seat, map } => {
                let map = map.clone().unwrap_or_else(|| self.room.map().to_owned());
                self.room.handle(now, Input::Loaded { seat: *seat, map }).map_err(code)
            }
            Action::Hold { seat, input, abilities } => {
                let abilities = abilities.iter().fold(0, |bits, name| bits | self.bit_of(name));
                self.room
                    .handle(now, Input::Play { seat: *seat, input: InputMessage { abilities, ..*input }.into() })
                    .map_err(code)
            }
            Action::Press { seat, ability, is_down } => {
                let mut input = self.room.input_of(*seat);
                let is_ability = self.room.package().manifest.kinds.abilities.iter().any(|own| own.name == *ability);
                let Controls { fire, jump, interact, verbs, .. } = &mut input.controls;
                match (is_ability, ability.as_str()) {
                    (false, "use") => *interact = *is_down,
                    (false, "fire") => *fire = *is_down,
                    (false, "jump") => *jump = *is_down,
                    (false, "reload") => verbs.reload = *is_down,
                    _ if *is_down => verbs.abilities |= self.bit_of(ability),
                    _ => verbs.abilities &= !self.bit_of(ability),
                }
                self.room.handle(now, Input::Play { seat: *seat, input }).map_err(code)
            }
            Action::Place { seat, position, yaw } => {
                let frame = self.room.frame();
                let pawn =
                    frame.entities.iter().find(|pawn| pawn.traits.seat == Some(*seat) && pawn.traits.parent.is_none());
                let yaw = yaw.or(pawn.map(|pawn| pawn.rotation[0])).unwrap_or(0.0);
                self.room.handle(now, Input::Place { seat: *seat, position: *position, yaw }).map_err(code)
            }
            Action::Give(_, input @ Input::Hit { target: Target::Named(name), .. }) => {
                // Most likely a misspelling, which would otherwise leave a test that tests nothing.
                let missed = || format!("at {} s, there is nothing alive named {name:?} to hit", now.as_secs_f64());
                self.room.handle(now, input.clone()).map_err(code).inspect_err(|_| self.report.failures.push(missed()))
            }
            Action::Give(_, input @ Input::Choose { seat, key, id }) => {
                self.room.handle(now, input.clone()).map_err(code).inspect_err(|_| {
                    let (at, offers) = (at.as_secs_f64(), checks::offers(&self.room, *seat));
                    self.report
                        .failures
                        .push(format!("at {at} s, seat {seat} can't choose {id:?} under {key:?}; {offers}"));
                })
            }
            Action::Give(_, input) => self.room.handle(now, input.clone()).map_err(code),
            Action::Expect(check) => {
                self.awaited.push((at, (**check).clone()));
                self.settle_awaited(at);
                Ok(())
            }
        }
    }

    fn connect(&mut self, mut seat: SeatIndex, loads: bool, scenario: &Scenario) -> Result<(), Value> {
        let close_code = |code: CloseCode| Value::from(code as u16);
        let (now, refused) = (self.room.now(), |refusal: Refusal| close_code(refusal.close_code()));
        if self.room.rules().is_closed() {
            return Err(close_code(CloseCode::NoSuchRoom));
        }
        if let Some(spec) = scenario.seats.get(seat.index()).filter(|_| self.room.rules().is_level()) {
            self.room
                .handle(now, Input::Enter(runhost_protocol::SeatSpec { bot: false, ..spec.clone() }))
                .map_err(refused)?;
            seat = self.room.rules().seat_of(&spec.account).unwrap_or(seat);
        }
        self.room.handle(now, Input::Connect { seat, loads }).map_err(refused)
    }
}
