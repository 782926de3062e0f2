//! Plays a journal again, and compares as it goes.

use std::sync::Arc;

use runhost_protocol::{Millis, RELEASE, Tick};

use super::{Entry, Journal, SIMULATION};
use crate::{Package, Room};

/// Longer than any run with its gathering and its report. It bounds what a forged journal can make a replay do.
const LONGEST: Millis = Millis::from_secs(2 * 86_400);

pub struct Replay {
    pub room: Room,
    journal: Arc<Journal>,
    next: usize,
    /// When the state was last found to be the recorded one.
    agreed_at: Millis,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Divergence {
    #[error("release {0} recorded it, and its simulation differs from this one's ({RELEASE}); release {0} can play it")]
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
}

impl Journal {
    pub fn check_simulation(&self) -> Result<(), Divergence> {
        let same = self.header.simulation == SIMULATION;
        same.then_some(()).ok_or_else(|| Divergence::OtherSimulation(self.header.release.escape_debug().to_string()))
    }
}

impl Replay {
    pub fn new(package: Arc<Package>, journal: Arc<Journal>) -> Result<Self, Divergence> {
        let opening = &journal.header.opening;
        journal.check_simulation()?;
        if opening.digest != package.digest {
            return Err(Divergence::OtherArtifact(opening.digest.to_string()));
        } else if journal.end() > LONGEST {
            return Err(Divergence::Impossible("it lasts for days".to_owned()));
        }
        let roster = opening.run.as_ref().map(|run| run.roster.as_slice());
        let allowed = package.manifest.settings(roster, &Default::default(), &Default::default(), &opening.limits);
        allowed.map_err(|problems| Divergence::Impossible(problems.one_line()))?;
        Ok(Self { room: Room::open(package, opening), journal, next: 0, agreed_at: Millis::ZERO })
    }

    /// Plays up to `until`, or to the journal's end. What the room has to say waits in it.
    pub fn play_to(&mut self, until: Millis) -> Result<(), Divergence> {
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
                    let parts = recorded.parts_that_differ(&self.room.state_hash());
                    if !parts.is_empty() {
                        return Err(Divergence::State { tick, agreed: Tick::last_by(self.agreed_at), parts });
                    }
                    self.agreed_at = *at;
                }
                Entry::Result(json) if serde_json::from_str(json).ok().as_ref() != self.room.rules().result() => {
                    return Err(Divergence::Result);
                }
                Entry::Result(_) | Entry::Note(_) => {}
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
}
