//! The rules under a fake clock, with a stand-in for the room that finishes every gate at once.

mod conduct;
mod idling;
mod phases;
mod properties;
mod rounds;
mod seats;

use runhost_protocol::SeatSpec;
use runhost_protocol::scene::{JoinInProgress, MissionInfo, Mode, Team};
use runhost_protocol::socket::{Gate, Phase, SeatState};
use runhost_protocol::*;

use crate::*;

struct Fixture {
    rules: Rules,
    now: Millis,
    events: Vec<(Millis, Event)>,
    live_at: Option<Millis>,
    /// The gate whose work the stand-in leaves undone.
    stuck_at: Option<Gate>,
    game_verdict: Option<Verdict>,
    blamed: Vec<SeatIndex>,
}

fn setup(mode: Mode, teams: &[u32]) -> Setup {
    let team = Team { name: "t".into(), min: 1, max: 4 };
    Setup {
        run: "r".into(),
        mission: MissionInfo {
            id: "m".into(),
            version: "1.0.0".into(),
            title: "M".into(),
            description: String::new(),
            mode,
            teams: vec![team; if mode == Mode::Versus { 3 } else { 1 }],
            join_in_progress: JoinInProgress::UntilCheckpoint,
            retries: 2,
            scores: Vec::new(),
        },
        digest: Digest::of(b""),
        params: JsonObject::new(),
        guest: false,
        bots_make_up: false,
        timing: Timing::default(),
        max_seats: 64,
        roster: teams.iter().enumerate().map(|(i, &team)| SeatSpec::new(format!("p{i}"), TeamIndex(team))).collect(),
    }
}

fn coop(seats: usize) -> Fixture {
    Fixture::new(setup(Mode::Coop, &vec![0; seats]))
}

fn versus(teams: &[u32]) -> Fixture {
    Fixture::new(setup(Mode::Versus, teams))
}

impl Fixture {
    fn new(setup: Setup) -> Self {
        let rules = Rules::new(setup);
        let (now, events, blamed) = (Millis::ZERO, vec![], vec![]);
        let mut fixture = Self { rules, now, events, live_at: None, stuck_at: None, game_verdict: None, blamed };
        fixture.answer();
        fixture
    }

    /// Connects every player at once, and waits out the countdown.
    fn live(mut self) -> Self {
        for seat in 0..self.rules.seats().len() as u32 {
            if !self.rules.seats()[seat as usize].spec.bot {
                self.connect(seat).unwrap();
            }
        }
        self.at(5.0);
        assert_eq!(self.rules.phase(), Phase::Live);
        self
    }

    fn answer(&mut self) {
        while let Some(event) = self.rules.poll_event() {
            self.events.push((self.now, event.clone()));
            match event {
                Event::Gate(gate) if self.stuck_at != Some(gate) => self.finish(gate),
                Event::GameEnd(_) => self.tell(Input::GameClosed { scores: Scores::new(), seat_scores: vec![] }),
                _ => {}
            }
        }
    }

    fn tell(&mut self, input: Input) {
        self.rules.handle(self.now, input).unwrap();
    }

    fn finish(&mut self, gate: Gate) {
        match gate {
            Gate::Prepare => {}
            Gate::Live => {
                self.live_at.get_or_insert(self.now);
                self.tell(Input::OpenSeats(vec![u32::MAX; 3]));
            }
            Gate::EndGrace => {
                self.tell(Input::RoundClosed { game: self.game_verdict.clone(), blamed: self.blamed.clone() })
            }
            Gate::Respawn => [Input::Wave, Input::GateDone].into_iter().for_each(|input| self.tell(input)),
            _ => self.tell(Input::GateDone),
        }
    }

    fn unstick(&mut self) {
        let gate = self.stuck_at.take().unwrap();
        self.finish(gate);
        self.answer();
    }

    fn go_to(&mut self, now: Millis) -> &mut Self {
        assert!(now >= self.now);
        while let Some(due) = self.rules.poll_timeout().filter(|&due| due <= now) {
            self.now = due;
            let _ = self.send(Input::Timeout);
        }
        self.now = now;
        self
    }

    /// Seconds since the room was ready.
    fn at(&mut self, seconds: f64) -> &mut Self {
        self.go_to(Millis::from_secs_f64(seconds))
    }

    /// Seconds since the run went live.
    fn r(&mut self, seconds: f64) -> &mut Self {
        self.go_to(self.live_at.unwrap() + Millis::from_secs_f64(seconds))
    }

    fn send(&mut self, input: Input) -> Result<(), Refusal> {
        let answer = self.rules.handle(self.now, input);
        self.answer();
        answer
    }

    fn connect(&mut self, seat: u32) -> Result<(), Refusal> {
        self.send(Input::Connect { seat: SeatIndex(seat), loads: false })
    }

    fn drop(&mut self, seat: u32) {
        self.send(Input::Drop(SeatIndex(seat))).unwrap();
    }

    fn leave(&mut self, seat: u32) {
        self.send(Input::Leave(SeatIndex(seat))).unwrap();
    }

    fn add(&mut self, account: &str, team: u32) -> Result<(), Refusal> {
        self.send(Input::AddSeat(SeatSpec::new(account, TeamIndex(team))))
    }

    fn vote(&mut self, seat: u32, target: u32, yes: bool) -> Result<(), Refusal> {
        self.send(Input::Vote { seat: SeatIndex(seat), target: SeatIndex(target), yes })
    }

    fn end_round(&mut self, verdict: Verdict) {
        self.send(Input::RoundOver(verdict)).unwrap();
    }

    fn fail(&mut self) {
        self.end_round(Verdict::Failed("oops".into()));
    }

    fn complete(&mut self) -> RunResult {
        self.end_round(Verdict::Complete);
        self.result()
    }

    fn result(&self) -> RunResult {
        self.rules.result().expect("the run has ended").clone()
    }

    fn state(&self, seat: usize) -> SeatState {
        self.rules.seats()[seat].state
    }

    /// The seconds at which `event` happened.
    fn times(&self, event: Event) -> Vec<f64> {
        self.events.iter().filter(|(_, seen)| *seen == event).map(|(at, _)| at.as_secs_f64()).collect()
    }
}
