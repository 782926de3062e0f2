//! A room: the rules, the world and a mission, joined in one deterministic step. Internal to runhost.
//!
//! A room is a pure function of its [`Package`], its [`Opening`] and a list of timed [`Input`]s. It reads no clock,
//! socket, disk or entropy, so a server, `sim` and a replay all get the same run from the same inputs.
//!
//! [Open](Room::open) one, then [`advance`](Room::advance) it and give it inputs with [`handle`](Room::handle).
//! Drain [`poll_output`](Room::poll_output) and [`take_frame`](Room::take_frame); neither changes the run.

mod arrivals;
mod concealment;
mod cues;
mod game;
mod gates;
mod happenings;
mod hud;
mod imports;
mod input;
pub mod journal;
mod link;
mod package;
mod players;
mod saving;
mod show;
mod survey;
mod view;
mod viewpoints;
mod widgets;

use std::collections::VecDeque;
use std::sync::Arc;

use runhost_protocol::cache::fetch;
use runhost_protocol::progress::SaveWrite;
use runhost_protocol::socket::ServerMessage;
use runhost_protocol::{CloseCode, Millis, RunResult, SeatIndex, Simulation, TICKS_PER_STATE, Tick};
use runhost_rules::{Input as RulesInput, Rules};
use runhost_sandbox::{Fault, Metering, Mission, Spelling};

pub use concealment::Concealment;
pub use hud::Audience;
pub use input::{Input, Opening, RunOpening, Target};
pub use package::{AssetFile, Package};
pub use runhost_rules::Refusal;
pub use runhost_sandbox::{NotSaved, Usage};
pub use runhost_world::{Halt, Inspector, SpawnFault};
pub use saving::SavedRoom;
pub use survey::{Checkpoint, Path, Survey};
pub use view::Frame;

use game::Game;
use gates::Agenda;
use journal::Recorder;

/// The mission is asked about open seats this often, and whenever a seat or gate changes.
const OPEN_SEATS_TICKS: u32 = 6;

pub struct Room {
    mission: Mission<Game>,
    agenda: Agenda,
    /// `None` while the room is not ticked.
    next_tick: Option<Tick>,
    recorder: Option<Recorder>,
    frame_is_due: bool,
    /// The steps of the world that one call may take while the room's clock stands still.
    steps_in_a_slice: u32,
    is_settling: bool,
    /// About what saving it takes.
    saved_bytes: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Message(Audience, ServerMessage),
    /// The seat's connection is to be closed.
    Evict(SeatIndex, CloseCode),
    /// A line of the mission's log.
    Log(String),
    /// A level's mission has failed, with this cause. A run has the cause in its result.
    LevelFailed(String),
    /// An account has left a level, whose mission has saved this for it.
    Save(String, SaveWrite),
    /// There is a result. Store it, tell the players, and report it.
    Ended,
    Closed,
}

impl Room {
    /// Builds the world and starts the mission, which may take long. The room's time starts when this returns.
    pub fn open(package: Arc<Package>, opening: &Opening) -> Self {
        Self::open_with_halt(package, opening, Halt::default())
    }

    pub fn open_with_halt(package: Arc<Package>, opening: &Opening, halt: Halt) -> Self {
        Self::open_metered(package, opening, halt, Metering::Live)
    }

    fn open_metered(package: Arc<Package>, opening: &Opening, halt: Halt, metering: Metering) -> Self {
        let mut room = Self::started(package, opening, halt, metering);
        room.settle_up();
        room
    }

    fn started(package: Arc<Package>, opening: &Opening, halt: Halt, metering: Metering) -> Self {
        let mut room = Self::unstarted(package.clone(), opening, halt, metering);
        let started = room.mission.start(&package.linked);
        room.guard(started);
        room.game_mut().seat_indexes().for_each(|seat| room.game_mut().seat_changed(seat));
        room
    }

    fn unstarted(package: Arc<Package>, opening: &Opening, halt: Halt, metering: Metering) -> Self {
        let spelling = if package.manifest.is_typescript { Spelling::CamelCase } else { Spelling::SnakeCase };
        Self {
            mission: Mission::new(Game::new(package, opening, halt), opening.limits, metering, spelling),
            agenda: Agenda::default(),
            next_tick: None,
            recorder: None,
            frame_is_due: false,
            steps_in_a_slice: u32::MAX,
            is_settling: false,
            saved_bytes: 0,
        }
    }

    pub fn now(&self) -> Millis {
        self.game().now
    }

    pub fn simulation(&self) -> Simulation {
        self.game().simulation
    }

    /// The first round's gates and the game's end can take thousands of steps, and no time on the room's clock.
    /// From now on a call stops after a few, and the caller goes on with [`settle_on`](Self::settle_on) when it has
    /// the time. The run is the same either way.
    pub fn settle_in_slices(&mut self) {
        self.steps_in_a_slice = TICKS_PER_STATE;
    }

    /// If so, its time stands still, and it is in no state to be shown.
    pub fn is_settling(&self) -> bool {
        self.is_settling
    }

    pub fn settle_on(&mut self) {
        if std::mem::take(&mut self.is_settling) {
            self.settle_up();
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.game().rules
    }

    pub fn package(&self) -> &Arc<Package> {
        &self.game().package
    }

    pub fn usage(&self) -> Usage {
        self.mission.usage()
    }

    /// The machine had no memory for the mission, which says nothing about the mission or the run.
    pub fn host_shortage(&self) -> Option<Fault> {
        self.mission.host_was_short().then_some(Fault::Host)
    }

    pub fn most_entities(&self) -> usize {
        self.game().most_entities
    }

    /// What a level has yet to write for a seat, with its account. A mission that has failed writes nothing.
    pub fn take_save(&mut self, seat: SeatIndex) -> Option<(String, SaveWrite)> {
        let rules = &mut self.game_mut().rules;
        (rules.is_level() && !rules.is_closed()).then(|| rules.take_save(seat))?
    }

    pub fn next_tick(&self) -> Option<Tick> {
        self.next_tick
    }

    /// When the next tick or deadline is due.
    pub fn poll_timeout(&self) -> Option<Millis> {
        self.rules().poll_timeout().into_iter().chain(self.next_tick.map(Tick::due)).min()
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.game_mut().outputs.pop_front()
    }

    /// Runs every deadline and tick that is due by `now`, each at its own time. A deadline goes before a tick.
    /// It stops early while it [is settling](Self::is_settling).
    pub fn advance(&mut self, now: Millis) {
        while let Some(due) = self.poll_timeout().filter(|&due| due <= now && !self.is_settling) {
            self.game_mut().now = due;
            if self.rules().poll_timeout() == Some(due) {
                self.game_mut().tell(RulesInput::Timeout);
            } else if let Some(tick) = self.next_tick {
                self.next_tick = Some(tick.next());
                self.tick(tick);
            }
            self.settle_up();
        }
        if !self.is_settling {
            self.game_mut().now = self.now().max(now);
        }
    }

    /// Advances to `now`, however much settling that takes, then applies `input`. A refused input changes nothing.
    pub fn handle(&mut self, now: Millis, input: Input) -> Result<(), Refusal> {
        self.advance(now);
        while self.is_settling {
            self.settle_on();
            self.advance(now);
        }
        let (now, is_steering) = (self.now(), matches!(input, Input::Play { .. }));
        if let Input::SkipTicks { until } = input {
            self.next_tick = self.next_tick.map(|next| next.max(Tick::first_after(until)));
        } else {
            self.game_mut().apply(&input)?;
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.add(now, journal::Entry::Input(input));
        }
        // Steering is most of what a room hears, and changes nothing that players are told before the next tick.
        if self.follow_up() || !is_steering {
            self.take_stock();
        }
        Ok(())
    }

    /// Before ticks that follow other rooms' work. It changes nothing, but makes them quicker.
    pub fn fetch_ahead(&self) {
        let game = self.game();
        fetch(game);
        fetch(&game.players[..]);
        fetch(game.rules.seats());
        game.world.fetch_ahead();
    }

    /// Ends the run as an error without touching the world or the mission, after a panic that may have broken them.
    pub fn abandon(&mut self, cause: &str) -> Option<RunResult> {
        // What a journal would hold from here on could not be played again.
        self.recorder = None;
        self.game_mut().fail(cause.to_owned());
        self.rules().result().cloned()
    }

    fn tick(&mut self, tick: Tick) {
        self.mission.refuel();
        let game = self.mission.host_mut();
        game.tick = tick;
        game.log_bytes = 0;
        game.apply_controls();
        game.step_world();
        game.follow_pawns();
        self.agenda.tick();
        if game.rules.round_is_live() {
            self.play();
        }
        self.game_mut().open_seats_are_stale |= tick.0.is_multiple_of(OPEN_SEATS_TICKS);
        self.frame_is_due |= tick.0.is_multiple_of(TICKS_PER_STATE);
    }

    /// The mission's part of a live tick.
    fn play(&mut self) {
        for seat in self.game_mut().take_due_respawns() {
            self.spawn(seat);
        }
        let polled = self.mission.poll();
        let Some(verdict) = self.guard(polled) else { return };
        let game = self.game_mut();
        game.inbox = Default::default();
        match verdict.map(|verdict| game.checked_verdict(verdict)).transpose() {
            Ok(verdict) => game.verdict = game.verdict.take().or(verdict).or_else(|| game.verdict_on_time()),
            Err(why) => game.fail(format!("a round-end condition gave a bad verdict: {why}")),
        }
        // Counted last, so that a round's first tick is its time 0 and no timer rings early.
        game.count_round_tick();
    }

    fn settle_up(&mut self) {
        self.follow_up();
        self.take_stock();
    }

    /// Does all that follows from what just happened. False if nothing did.
    fn follow_up(&mut self) -> bool {
        let (mut steps, mut has_followed) = (self.steps_in_a_slice, false);
        while self.game_mut().end_round_if_asked() || self.take_rules_event() || self.work_on_gate(&mut steps) {
            has_followed = true;
        }
        if !self.is_settling && std::mem::take(&mut self.game_mut().open_seats_are_stale) {
            self.ask_open_seats();
            self.follow_up();
            return true;
        }
        has_followed
    }

    /// Works out when to tick next, and tells what has changed.
    fn take_stock(&mut self) {
        if self.is_settling {
            return;
        }
        let (now, tick) = (self.now(), self.game().tick);
        self.next_tick = self.rules().is_ticking().then(|| self.next_tick.unwrap_or_else(|| Tick::first_after(now)));
        self.game_mut().update_excuses();
        self.record_notes();
        self.game_mut().announce_changes(tick.0.is_multiple_of(TICKS_PER_STATE) && tick.due() == now);
    }

    fn ask_open_seats(&mut self) {
        let caps = self.rules().open_seat_caps();
        if caps.iter().any(|&cap| cap > 0) {
            let asked = self.mission.open_seats(&caps);
            let mut claimed = self.guard(asked).unwrap_or_default();
            claimed.truncate(caps.len());
            self.game_mut().tell(RulesInput::OpenSeats(claimed));
        }
    }

    /// Ends the run as an error if a call into the mission failed.
    fn guard<T>(&mut self, answer: Result<T, Fault>) -> Option<T> {
        answer.map_err(|fault| self.game_mut().fail(fault.to_string())).ok()
    }

    fn game(&self) -> &Game {
        self.mission.host()
    }

    fn game_mut(&mut self) -> &mut Game {
        self.mission.host_mut()
    }
}

type Outputs = VecDeque<Output>;
