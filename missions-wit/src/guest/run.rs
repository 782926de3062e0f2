use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::asked;
use super::host::{entities, run, seats};
use super::tasks::Running;
use super::{Car, Entity, Mission, Person, Pose, Presence, Prop, Result, Seat, Team, Verdict};

/// The run that a mission plays: its time, roster, map, events and scores.
///
/// # Example
///
/// ```no_run
/// # use runhost_sdk::prelude::*;
/// # fn example(run: &mut Run) -> Result {
/// #[derive(serde::Deserialize)]
/// struct Params {
///     seconds: f32,
/// }
///
/// // In the constructor:
/// let Params { seconds } = run.params()?;
/// run.set_round_limit(seconds, 0.0)?;
///
/// // In `tick`: whoever is alive when time is up has made it.
/// if run.round_seconds_left() == Some(0.0) {
///     let survivors = run.players().len() as f64;
///     run.set_score("survivors", survivors)?;
///     run.complete()?;
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Default)]
pub struct Run(Rc<RefCell<RunState>>);

/// The listeners and every task share it. No borrow of it is held while their code runs.
#[derive(Default)]
pub(super) struct RunState {
    pub added: Vec<Box<dyn Mission>>,
    pub tasks: Vec<Running>,
    pub blamed: Vec<Seat>,
    pub restored: Option<Vec<u8>>,
    team_scores: BTreeMap<(Team, String), f64>,
    pub seat_scores: BTreeMap<(Seat, String), f64>,
}

/// Time, rounds, the roster, spawning and scores.
impl Run {
    pub(super) fn state(&self) -> RefMut<'_, RunState> {
        self.0.borrow_mut()
    }

    pub(super) fn share(&self) -> Self {
        Self(self.0.clone())
    }

    /// Adds a listener or an end condition, such as one of [`pieces`](crate::pieces).
    pub fn add(&mut self, piece: impl Mission) {
        self.state().added.push(Box::new(piece));
    }

    /// The run's params, with the manifest's defaults filled in.
    #[track_caller]
    pub fn params<T: DeserializeOwned>(&self) -> Result<T> {
        asked(serde_json::from_str(&run::params()).map_err(|error| format!("the params don't fit their type: {error}")))
    }

    /// The time that rounds have been live for. It stands still while nobody is connected.
    pub fn seconds(&self) -> f32 {
        run::ticks() as f32 / 60.0
    }

    /// A number from 0 up to 1. The run's seed decides the sequence.
    pub fn random(&mut self) -> f32 {
        (run::random() >> 40) as f32 / (1 << 24) as f32
    }

    /// One of the choices, by the run's seed; `None` if there are none.
    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(run::random().checked_rem(choices.len() as u64)? as usize)
    }

    /// Writes a line to the mission's log. What is beyond the tick's limit is cut.
    pub fn log(&self, line: impl AsRef<str>) {
        run::log(line.as_ref());
    }

    /// The round's number, from 1, retries included.
    pub fn round(&self) -> u32 {
        run::round()
    }

    /// The attempt's number, from 1.
    pub fn attempt(&self) -> u32 {
        run::attempt()
    }

    /// Replaces the manifest's time limit and haste. A limit of 0 is none.
    #[track_caller]
    pub fn set_round_limit(&mut self, seconds: f32, haste_seconds: f32) -> Result {
        asked(run::set_round_limit(seconds, haste_seconds))
    }

    /// `None` if the round has no limit. At 0 the host ends it, unless a condition does.
    pub fn round_seconds_left(&self) -> Option<f32> {
        run::round_seconds_left()
    }

    /// Whether the round is in its last part.
    pub fn haste(&self) -> bool {
        run::haste()
    }

    /// Ends the live round at once. Its first verdict stands.
    #[track_caller]
    pub fn end_round(&mut self, verdict: Verdict) -> Result {
        asked(run::end_round(&verdict.into()))
    }

    /// Ends the round, and the run, as complete.
    #[track_caller]
    pub fn complete(&mut self) -> Result {
        self.end_round(Verdict::Complete)
    }

    /// Fails the attempt. A retry follows if one is left.
    #[track_caller]
    pub fn fail(&mut self, reason: impl Into<String>) -> Result {
        self.end_round(Verdict::Failed(reason.into()))
    }

    /// Counts this attempt as the seat's sabotage, if it fails and the seat hit one of the mission's people.
    pub fn blame(&mut self, seat: impl Into<Option<Seat>>) {
        self.state().blamed.extend(seat.into());
    }

    /// How the round ended, until the next one starts; in `game_end`, how the game did.
    pub fn verdict(&self) -> Option<Verdict> {
        run::last_verdict().map(Into::into)
    }

    /// Keeps `state` for a retry. It closes the open seats of an `untilCheckpoint` mission.
    #[track_caller]
    pub fn save_checkpoint(&mut self, state: &impl Serialize) -> Result {
        asked(run::save_checkpoint(&serde_json::to_vec(state)?))
    }

    /// What this attempt resumes from: nothing on the first, or if nothing was saved.
    #[track_caller]
    pub fn checkpoint<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let restored = self.state().restored.clone();
        Ok(restored.as_deref().map(serde_json::from_slice).transpose()?)
    }

    /// The seats that aren't gone.
    pub fn seats(&self) -> Vec<Seat> {
        (0..seats::count()).map(Seat).filter(|seat| seat.presence() != Presence::Gone).collect()
    }

    /// The pawns that are alive.
    pub fn players(&self) -> Vec<Person> {
        (0..seats::count()).filter_map(|seat| Seat(seat).pawn()).filter(|pawn| pawn.is_alive()).collect()
    }

    /// The teams that can still win.
    pub fn teams(&self) -> Vec<Team> {
        run::teams().into_iter().map(Team).collect()
    }

    /// Puts a person of one of the manifest's kinds on the ground. It starts neutral.
    #[track_caller]
    pub fn spawn_person(&mut self, kind: &str, at: impl Into<Pose>) -> Result<Person> {
        asked(entities::spawn_person(kind, at.into())).map(|id| Person(Entity(id)))
    }

    /// Puts a car of one of the manifest's kinds on the ground.
    #[track_caller]
    pub fn spawn_car(&mut self, kind: &str, at: impl Into<Pose>) -> Result<Car> {
        asked(entities::spawn_car(kind, at.into())).map(|id| Car(Entity(id)))
    }

    /// Puts a prop of one of the manifest's kinds with the middle of its underside there.
    #[track_caller]
    pub fn spawn_prop(&mut self, kind: &str, at: impl Into<Pose>) -> Result<Prop> {
        asked(entities::spawn_prop(kind, at.into())).map(|id| Prop(Entity(id)))
    }

    /// Sets a number in the result's `scores`.
    #[track_caller]
    pub fn set_score(&mut self, name: &str, value: impl Into<f64>) -> Result {
        asked(run::set_score(name, value.into()))
    }

    /// 0 until it is set.
    pub fn team_score(&self, team: Team, name: &str) -> f64 {
        self.state().team_scores.get(&(team, name.to_owned())).copied().unwrap_or(0.0)
    }

    /// Sets a team's number, which players see. The result has it as `team0.name` and so on.
    #[track_caller]
    pub fn set_team_score(&mut self, team: Team, name: &str, value: impl Into<f64>) -> Result {
        let value = value.into();
        asked(run::set_team_score(team.0, name, value))?;
        self.state().team_scores.insert((team, name.to_owned()), value);
        Ok(())
    }

    #[track_caller]
    pub fn add_team_score(&mut self, team: Team, name: &str, amount: impl Into<f64>) -> Result {
        self.set_team_score(team, name, self.team_score(team, name) + amount.into())
    }

    /// The one team in play with the highest score of this name; nothing on a tie.
    pub fn leader(&self, name: &str) -> Option<Team> {
        let teams = self.teams();
        let ahead_of_all = |team: &Team| {
            teams.iter().all(|other| other == team || self.team_score(*other, name) < self.team_score(*team, name))
        };
        teams.iter().copied().find(ahead_of_all)
    }

    /// 0 until it is set.
    pub fn seat_score(&self, seat: Seat, name: &str) -> f64 {
        self.state().seat_scores.get(&(seat, name.to_owned())).copied().unwrap_or(0.0)
    }

    /// Sets a number in the seat's `scores`, which players see.
    #[track_caller]
    pub fn set_seat_score(&mut self, seat: Seat, name: &str, value: impl Into<f64>) -> Result {
        let value = value.into();
        asked(seats::set_seat_score(seat.0, name, value))?;
        self.state().seat_scores.insert((seat, name.to_owned()), value);
        Ok(())
    }

    #[track_caller]
    pub fn add_seat_score(&mut self, seat: Seat, name: &str, amount: impl Into<f64>) -> Result {
        self.set_seat_score(seat, name, self.seat_score(seat, name) + amount.into())
    }
}
