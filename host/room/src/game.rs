//! All of a room's state but the mission's own. It lives inside the sandbox's store, where the imports reach it.

use std::collections::BTreeMap;
use std::sync::Arc;

use runhost_artifact::manifest::RoundLimit;
use runhost_protocol::saving::as_json;
use runhost_protocol::saving::lent;
use runhost_protocol::scene::Mode;
use runhost_protocol::socket::{PhaseInfo, ServerMessage};
use runhost_protocol::{
    Limits, Millis, Motion, Mover, ReleaseLine, Scores, SeatIndex, Simulation, Slide, TICKS_PER_SECOND, TeamIndex,
    Tick, bounds,
};
use runhost_rules::{Input as RulesInput, Rules, Setup, Verdict};
use runhost_sandbox::wit::types;
use runhost_world::{Halt, Side, World};
use serde::{Deserialize, Serialize};

use crate::happenings::Inbox;
use crate::hud::Boards;
use crate::imports::Prices;
use crate::journal::Note;
use crate::players::Player;
use crate::show::Show;
use crate::widgets::Widgets;
use crate::{Audience, Opening, Output, Outputs, Package};

#[derive(Serialize, Deserialize)]
pub(crate) struct Game {
    #[serde(skip, default = "lent")]
    pub package: Arc<Package>,
    pub simulation: Simulation,
    pub limits: Limits,
    pub prices: Prices,
    #[serde(skip, default = "lent")]
    pub halt: Halt,
    pub rules: Rules,
    pub world: World,
    pub now: Millis,
    /// The last tick that ran.
    pub tick: Tick,
    /// One for each seat.
    pub players: Vec<Player>,
    #[serde(skip)]
    pub outputs: Outputs,
    pub inbox: Inbox,
    pub boards: Boards,
    pub widgets: Widgets,
    pub show: Show,

    pub map: String,
    pub next_map: Option<String>,
    pub switch_failure: Option<String>,
    pub clock: RoundClock,
    /// The mission has asked to end the round like this.
    pub verdict: Option<Verdict>,
    /// How the last round, or the game, ended.
    pub last_verdict: Option<Verdict>,
    pub checkpoint: Option<Vec<u8>>,
    pub scores: Scores,
    pub team_scores: Vec<Scores>,
    pub params_json: String,

    /// What the mission was last told.
    pub gone: Vec<u32>,
    pub open_seats_are_stale: bool,
    /// What players were last told.
    #[serde(with = "as_json")]
    pub told_phase: Option<PhaseInfo>,
    pub told_slides: Vec<Slide>,
    pub told_motions: BTreeMap<Mover, Arc<Motion>>,
    pub told_motions_edition: u32,
    pub roster_due: Option<Tick>,

    /// For the journal's timeline.
    #[serde(skip)]
    pub notes: Vec<Note>,
    /// Of every player's input so far, so that the state's hash shows a change to one that moved nothing.
    pub input_sum: u32,

    pub fuel_owed: u64,
    pub log_bytes: usize,
    pub explanation: Option<String>,
    pub most_entities: usize,
}

/// The mission's time, which counts only the ticks of live rounds.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct RoundClock {
    pub total_ticks: u32,
    pub round_ticks: u32,
    /// 0 for none.
    limit_ticks: u32,
    haste_ticks: u32,
}

impl RoundClock {
    pub fn set_limit(&mut self, limit: RoundLimit) {
        (self.limit_ticks, self.haste_ticks) = (ticks_in(limit.limit_s), ticks_in(limit.haste_s));
    }

    pub fn ticks_left(&self) -> Option<u32> {
        (self.limit_ticks > 0).then(|| self.limit_ticks.saturating_sub(self.round_ticks))
    }

    pub fn is_haste(&self) -> bool {
        self.haste_ticks > 0 && self.round_ticks > 0 && self.ticks_left().is_some_and(|left| left <= self.haste_ticks)
    }
}

pub(crate) fn ticks_in(seconds: f32) -> u32 {
    (seconds * TICKS_PER_SECOND as f32).round() as u32
}

/// The start of `text`, cut at a character's edge.
pub(crate) fn cut(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

impl Game {
    pub fn new(package: Arc<Package>, opening: &Opening, halt: Halt) -> Self {
        let (manifest, limits, run) = (&package.manifest, opening.limits, opening.run.as_ref());
        let rules = Rules::new(Setup {
            run: run.map(|run| run.id.clone()).unwrap_or_default(),
            mission: manifest.info.clone(),
            digest: package.digest,
            params: opening.params.clone(),
            guest: run.is_some_and(|run| run.guest),
            bots_make_up: run.is_some_and(|run| run.guest) && opening.simulation.bots_make_up_guests(),
            timing: opening.timing,
            max_seats: limits.seats as usize,
            roster: run.map(|run| run.roster.clone()).unwrap_or_default(),
        });
        let mut clock = RoundClock::default();
        clock.set_limit(manifest.round);
        let setup = runhost_world::Setup {
            simulation: opening.simulation,
            seed: opening.seed,
            most_entities: limits.entities as usize,
            // A mission of then can't tell giving up from arriving, and may open a gate at any time.
            waits_for_good: manifest.built_by == ReleaseLine::FIRST,
            halt: halt.clone(),
        };
        let mut world = World::new(package.first_terrain.clone(), package.kinds.clone(), setup);
        for team in (0..manifest.info.teams.len() as u32).map(TeamIndex).map(Side::Team) {
            world.allow_harm(team, team, !manifest.spares_teammates);
        }
        Self {
            world,
            simulation: opening.simulation,
            prices: Prices::of(manifest, opening.simulation),
            halt,
            now: Millis::ZERO,
            tick: Tick(0),
            players: rules.seats().iter().map(|_| Player::default()).collect(),
            outputs: package.warnings.iter().cloned().map(Output::Log).collect(),
            inbox: Inbox::default(),
            boards: Boards::default(),
            widgets: Widgets::default(),
            show: Show::default(),
            map: manifest.maps[0].clone(),
            next_map: None,
            switch_failure: None,
            verdict: None,
            last_verdict: None,
            checkpoint: None,
            scores: Scores::new(),
            team_scores: vec![Scores::new(); manifest.info.teams.len()],
            params_json: serde_json::json!(opening.params).to_string(),
            gone: Vec::new(),
            open_seats_are_stale: false,
            told_phase: None,
            told_slides: Vec::new(),
            told_motions: BTreeMap::new(),
            told_motions_edition: 0,
            roster_due: None,
            notes: Vec::new(),
            input_sum: 0,
            fuel_owed: 0,
            log_bytes: 0,
            explanation: None,
            most_entities: 0,
            clock,
            rules,
            limits,
            package,
        }
    }

    /// Tells the rules a fact. They refuse one only when the room has closed, and then it doesn't matter.
    pub fn tell(&mut self, input: RulesInput) {
        let _ = self.rules.handle(self.now, input);
        self.world.live = self.rules.round_is_live();
    }

    pub fn fail(&mut self, cause: String) {
        if self.rules.is_level() && !self.rules.is_closed() {
            self.outputs.push_back(Output::LevelFailed(cause.clone()));
        }
        // The cause holds a stranger's text, and goes to terminals and logs.
        let printable = |c: char| if c.is_control() && c != '\n' { '\u{fffd}' } else { c };
        self.tell(RulesInput::Fault(cut(&cause, bounds::CAUSE_BYTES).chars().map(printable).collect()));
    }

    /// Whether the mission may still be called.
    pub fn is_running(&self) -> bool {
        self.rules.result().is_none() && !self.rules.is_closed()
    }

    pub fn send(&mut self, audience: Audience, message: ServerMessage) {
        self.outputs.push_back(Output::Message(audience, message));
    }

    pub fn note(&mut self, kind: &str, seat: Option<SeatIndex>, text: String) {
        self.notes.push(Note { kind: kind.to_owned(), text, seat });
    }

    pub fn seat_indexes(&self) -> impl Iterator<Item = SeatIndex> + use<> {
        (0..self.players.len() as u32).map(SeatIndex)
    }

    /// The one that it plays for.
    pub fn team_of(&self, seat: SeatIndex) -> TeamIndex {
        self.players[seat.index()].plays_for.unwrap_or(self.rules.seats()[seat.index()].spec.team)
    }

    pub fn count_round_tick(&mut self) {
        let was_haste = self.clock.is_haste();
        self.clock.total_ticks += 1;
        self.clock.round_ticks += 1;
        if self.clock.is_haste() != was_haste {
            self.announce_phase();
        }
    }

    pub fn verdict_on_time(&self) -> Option<Verdict> {
        (self.clock.ticks_left() == Some(0)).then(|| match self.package.manifest.info.mode {
            Mode::Coop => Verdict::Failed("Time ran out".to_owned()),
            Mode::Versus | Mode::Level => Verdict::Draw,
        })
    }

    pub fn checked_verdict(&self, verdict: types::Verdict) -> Result<Verdict, String> {
        Ok(match verdict {
            types::Verdict::Complete => Verdict::Complete,
            types::Verdict::Failed(why) => {
                Verdict::Failed(cut(&why, bounds::TEXT_BYTES).replace(char::is_control, " "))
            }
            types::Verdict::Won(team) if self.rules.team_in_play(TeamIndex(team)) => Verdict::Won(TeamIndex(team)),
            types::Verdict::Won(team) => {
                return Err(format!("the winner, {team}, is no team that is still in the run"));
            }
            types::Verdict::Draw => Verdict::Draw,
            types::Verdict::Next => Verdict::Next,
        })
    }

    /// True if it did.
    pub fn end_round_if_asked(&mut self) -> bool {
        // What the mission did last may have hurt someone, which must count while the round is still live.
        self.collect_happenings();
        let Some(verdict) = self.verdict.take().filter(|_| self.rules.round_is_live()) else { return false };
        let notice = match &verdict {
            Verdict::Won(team) => {
                Some(format!("{} wins the round", self.package.manifest.info.teams[team.index()].name))
            }
            Verdict::Draw => Some("The round is a draw".to_owned()),
            Verdict::Failed(reason) if !reason.is_empty() => Some(reason.clone()),
            _ => None,
        };
        self.note("round", None, notice.clone().unwrap_or_else(|| "The round is over".to_owned()));
        notice.into_iter().for_each(|text| self.send(Audience::Everyone, ServerMessage::Notice { text }));
        self.last_verdict = Some(verdict.clone());
        self.tell(RulesInput::RoundOver(verdict));
        true
    }

    /// The run's scores, with each team's under its own prefix.
    pub fn final_scores(&self) -> Scores {
        let of_teams =
            self.team_scores.iter().enumerate().flat_map(|(team, scores)| {
                scores.iter().map(move |(name, value)| (format!("team{team}.{name}"), *value))
            });
        self.scores.clone().into_iter().chain(of_teams).collect()
    }
}
