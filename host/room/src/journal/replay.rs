//! Plays a journal again, and compares as it goes.

use std::sync::Arc;

use runhost_protocol::{Millis, Outcome, RELEASE, RunResult, SeatSpec, Tick, bounds};
use runhost_sandbox::{ENGINE, Fault, Metering};
use runhost_world::Halt;
use serde_json::Value;

use super::{Entry, Journal, hash};
use crate::{NotSaved, Package, Room};

pub struct Replay {
    pub room: Room,
    journal: Arc<Journal>,
    next: usize,
    /// When the state was last found to be the recorded one.
    agreed_at: Millis,
}

/// A place in a journal, with the room as it is there.
pub struct Bookmark {
    pub at: Millis,
    /// From [`SavedRoom::pack`](crate::SavedRoom::pack).
    pub packed: Vec<u8>,
    /// How many of the journal's entries have been played.
    pub played: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Divergence {
    #[error("release {0} recorded it, with a simulation that this one ({RELEASE}) lacks; release {0} can play it")]
    OtherSimulation(String),
    #[error("it was recorded with another artifact, {0}")]
    OtherArtifact(String),
    #[error("it is no run that this mission allows: {0}")]
    Impossible(String),
    #[error("the state differs at tick {} in: {}; it was the same at tick {}", .tick.0, .parts.join(", "), .agreed.0)]
    State { tick: Tick, agreed: Tick, parts: Vec<&'static str> },
    #[error("an input at tick {} is refused: {why}", .tick.0)]
    Refused { tick: Tick, why: String },
    #[error("the result differs")]
    Result,
    /// No fault of the journal: it may play on another machine, or later.
    #[error("{}", Fault::Host)]
    HostIsShort,
}

impl Journal {
    pub fn added_seats(&self) -> impl Iterator<Item = &SeatSpec> {
        self.entries
            .iter()
            .flat_map(|(_, entry)| if let Entry::Input(input) = entry { input.added_seats() } else { &[] })
    }

    pub fn check_simulation(&self) -> Result<(), Divergence> {
        let is_known = self.header.opening.simulation.is_known();
        let other = || Divergence::OtherSimulation(self.header.release.escape_debug().to_string());
        is_known.then_some(()).ok_or_else(other)
    }

    /// The mission's part of its checks holds another wasmtime's count of fuel, and so is left out.
    pub fn has_foreign_fuel(&self) -> bool {
        !self.header.opening.simulation.stops_are_recorded() && self.header.engine != ENGINE
    }

    fn check_playable(&self, package: &Package) -> Result<(), Divergence> {
        let opening = &self.header.opening;
        self.check_simulation()?;
        if opening.digest != package.digest {
            return Err(Divergence::OtherArtifact(opening.digest.to_string()));
        } else if self.end() > bounds::RUN_LIFE {
            return Err(Divergence::Impossible("it lasts for days".to_owned()));
        }
        let roster = opening.run.as_ref().map(|run| run.roster.as_slice());
        let allowed = package.manifest.settings(roster, &Default::default(), &Default::default(), &opening.limits);
        allowed.map(drop).map_err(|problems| Divergence::Impossible(problems.one_line()))
    }

    fn metering(&self) -> Metering {
        let ran_dry = || self.result().and_then(|result| result.reason).is_some_and(|why| Fault::is_out_of_fuel(&why));
        if self.header.opening.simulation.stops_are_recorded() {
            let stop =
                |(_, entry): &(Millis, Entry)| if let Entry::Stop(stop) = entry { Some(stop.clone()) } else { None };
            Metering::AsRecorded(self.entries.iter().find_map(stop))
        } else if self.has_foreign_fuel() && !ran_dry() {
            Metering::AsRecorded(None)
        } else {
            Metering::Live
        }
    }
}

impl Replay {
    pub fn new(package: Arc<Package>, journal: Arc<Journal>, halt: Halt) -> Result<Self, Divergence> {
        journal.check_playable(&package)?;
        let room = Room::open_metered(package, &journal.header.opening, halt, journal.metering());
        Ok(Self { room, journal, next: 0, agreed_at: Millis::ZERO })
    }

    /// The bookmark must be of this journal and this build.
    pub fn from_bookmark(
        package: Arc<Package>,
        journal: Arc<Journal>,
        halt: Halt,
        bookmark: &Bookmark,
    ) -> Result<Self, NotSaved> {
        journal.check_playable(&package).map_err(|why| NotSaved::Failed(why.to_string()))?;
        let room = Room::restore(package, &journal.header.opening, halt, journal.metering(), &bookmark.packed)?;
        Ok(Self { room, journal, next: bookmark.played, agreed_at: bookmark.at })
    }

    pub fn bookmark(&mut self) -> Result<Bookmark, NotSaved> {
        let saved = self.room.save(&|| false)?;
        Ok(Bookmark { at: saved.at, packed: saved.pack(), played: self.next })
    }

    pub fn journal(&self) -> &Arc<Journal> {
        &self.journal
    }

    /// For one that has been played to its end. `rest` is that journal, [continued](Journal::continued).
    pub fn go_on_with(&mut self, rest: Journal) {
        (self.journal, self.next) = (Arc::new(rest), 0);
    }

    /// Makes a live room of one that has been played to its end, which goes on with the journal.
    pub fn resume(mut self) -> Room {
        self.room.resume_journal(&self.journal);
        self.room
    }

    /// Plays up to `until`, or to the journal's end. What the room has to say waits in it.
    pub fn play_to(&mut self, until: Millis) -> Result<(), Divergence> {
        let played = self.play_entries(until);
        if self.room.host_shortage().is_some() { Err(Divergence::HostIsShort) } else { played }
    }

    fn play_entries(&mut self, until: Millis) -> Result<(), Divergence> {
        let journal = self.journal.clone();
        while let Some((at, entry)) = journal.entries.get(self.next).filter(|(at, _)| *at <= until) {
            self.next += 1;
            let tick = Tick::last_by(*at);
            match entry {
                Entry::Input(input) => self.room.handle(*at, input.clone()).map_err(|refusal| Divergence::Refused {
                    tick,
                    why: runhost_protocol::ErrorBody::from(refusal).message,
                })?,
                Entry::Check(recorded) => {
                    self.room.advance(*at);
                    let mut parts = recorded.parts_that_differ(&self.room.state_hash());
                    parts.retain(|&part| part != hash::MISSION || !journal.has_foreign_fuel());
                    if !parts.is_empty() {
                        return Err(Divergence::State { tick, agreed: Tick::last_by(self.agreed_at), parts });
                    }
                    self.agreed_at = *at;
                }
                Entry::Result(json) if !self.has_result(json) => return Err(Divergence::Result),
                Entry::Result(_) | Entry::Note(_) | Entry::Stop(_) => {}
            }
        }
        self.room.advance(until.min(journal.end()));
        Ok(())
    }

    /// Plays to `until` with nobody watching.
    pub fn fast_forward(&mut self, until: Millis) -> Result<(), Divergence> {
        let until = until.min(self.journal.end());
        let mut at = self.room.now();
        loop {
            at = until.min(at + Millis::from_secs(1));
            self.play_to(at)?;
            while self.room.poll_output().is_some() {}
            if at == until {
                self.room.take_frame();
                return Ok(());
            }
        }
    }

    fn has_result(&self, json: &str) -> bool {
        let (Some(played), Ok(recorded)) = (self.room.rules().result(), serde_json::from_str::<RunResult>(json)) else {
            return false;
        };
        // A fault's words are its release's, and a trap's and its backtrace are wasmtime's.
        let header = &self.journal.header;
        let is_reworded = played.outcome == Outcome::Error && (header.engine != ENGINE || header.release != RELEASE);
        let reason = if is_reworded { recorded.reason } else { played.reason.clone() };
        let played = serde_json::json!(RunResult { reason, ..played.clone() });
        serde_json::from_str(json).is_ok_and(|recorded| agree_where_both_speak(&recorded, &played))
    }
}

/// Compares two results, or two seats of them. A field that only one has was added between their releases.
fn agree_where_both_speak(recorded: &Value, played: &Value) -> bool {
    let mut fields = recorded.as_object().into_iter().flatten();
    fields.all(|(name, recorded)| match (recorded, played.get(name)) {
        (_, None) => true,
        (Value::Array(recorded), Some(Value::Array(played))) if name == "seats" => {
            recorded.len() == played.len() && recorded.iter().zip(played).all(|(a, b)| agree_where_both_speak(a, b))
        }
        (recorded, Some(played)) => recorded == played,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_field_added_later_is_no_difference_but_a_score_is() {
        let old = json!({"scores": {"a": 1.0}, "seats": [{"idleS": 0.0}]});
        let new = json!({"scores": {"a": 1.0}, "timing": {}, "seats": [{"idleS": 0.0, "excusedS": 3.0}]});
        assert!(agree_where_both_speak(&old, &new) && agree_where_both_speak(&new, &old));
        for other in [json!({"scores": {"a": 1.0, "b": 2.0}}), json!({"seats": [{"idleS": 1.0}]}), json!({"seats": []})]
        {
            assert!(!agree_where_both_speak(&old, &other), "{other}");
        }
    }
}
