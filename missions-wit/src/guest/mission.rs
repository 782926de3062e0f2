use super::host::types;
use super::{Result, Run, Seat, Team};

pub use super::bindings::exports::runhost::mission::runtime::{Hook, Pass};

/// A mission, or a piece of one. Every method has a default that does nothing.
///
/// Pieces that were given to [`Run::add`] are called in that order, and the mission itself last.
#[allow(unused_variables)]
pub trait Mission: 'static {
    /// Once, before the first round.
    fn game_start(&mut self, run: &mut Run) -> Result {
        Ok(())
    }

    /// The world is clean and the players are about to spawn: set the round up.
    fn round_start(&mut self, run: &mut Run) -> Result {
        Ok(())
    }

    /// A seat's pawn has entered the world: for the round, late, or after a respawn.
    fn spawned(&mut self, run: &mut Run, seat: Seat) -> Result {
        Ok(())
    }

    /// Sixty times a second while a round is live. Events can be read only here, in tasks, and in [`Self::round_over`].
    fn tick(&mut self, run: &mut Run) -> Result {
        Ok(())
    }

    /// A round-end condition. All are checked after every tick, and the first verdict ends the round.
    fn round_over(&mut self, run: &mut Run) -> Option<Verdict> {
        None
    }

    /// The round has ended with this verdict. Its tasks are cancelled by now.
    fn round_end(&mut self, run: &mut Run, verdict: &Verdict) -> Result {
        Ok(())
    }

    /// A game-end condition, checked after each round. With any verdict, no round follows.
    ///
    /// Without one, `Complete` ends the run, `Failed` does once the retries are used up, and otherwise
    /// there is another round.
    fn game_over(&mut self, run: &mut Run) -> Option<Verdict> {
        None
    }

    /// The last chance to set scores. An abandoned run has no verdict.
    fn game_end(&mut self, run: &mut Run, verdict: Option<&Verdict>) -> Result {
        Ok(())
    }

    /// The whole set of seats that are gone for good, whenever it changes.
    fn gone(&mut self, run: &mut Run, seats: &[Seat]) -> Result {
        Ok(())
    }

    /// How many seats the team has open for late joiners. `cap` is the most that the host allows.
    fn open_seats(&mut self, run: &mut Run, team: Team, cap: u32) -> u32 {
        cap
    }

    /// Every pass of the four hooks: each listener's `Pre`, then each one's `On`, then each one's `Post`.
    ///
    /// The default calls the methods above in the `On` pass. A listener that answers [`Progress::Wait`] is
    /// asked again next tick, and those after it wait their turn.
    fn listen(&mut self, run: &mut Run, hook: Hook, pass: Pass) -> Result<Progress> {
        match (hook, pass, run.verdict()) {
            (Hook::GameStart, Pass::On, _) => self.game_start(run)?,
            (Hook::RoundStart, Pass::On, _) => self.round_start(run)?,
            (Hook::RoundEnd, Pass::On, Some(verdict)) => self.round_end(run, &verdict)?,
            (Hook::GameEnd, Pass::On, verdict) => self.game_end(run, verdict.as_ref())?,
            _ => {}
        }
        Ok(Progress::Done)
    }
}

/// Whether a listener has finished a pass of [`Mission::listen`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Done,
    /// Ask again next tick. After 600 ticks of this the run ends as an error.
    Wait,
}

/// How a round, or the game, ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The run is complete.
    Complete,
    /// The attempt failed, for this reason.
    Failed(String),
    Won(Team),
    /// No team won.
    Draw,
    /// The round decided nothing, and another follows.
    Next,
}

impl From<Verdict> for types::Verdict {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Complete => Self::Complete,
            Verdict::Failed(reason) => Self::Failed(reason),
            Verdict::Won(team) => Self::Won(team.0),
            Verdict::Draw => Self::Draw,
            Verdict::Next => Self::Next,
        }
    }
}

impl From<types::Verdict> for Verdict {
    fn from(verdict: types::Verdict) -> Self {
        match verdict {
            types::Verdict::Complete => Self::Complete,
            types::Verdict::Failed(reason) => Self::Failed(reason),
            types::Verdict::Won(team) => Self::Won(Team(team)),
            types::Verdict::Draw => Self::Draw,
            types::Verdict::Next => Self::Next,
        }
    }
}

/// Exports a mission. It takes the constructor: anything callable as `fn(&mut Run) -> Result<impl Mission>`.
#[macro_export]
macro_rules! mission {
    ($new:expr) => {
        const _: () = {
            #[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
            struct Entry;

            impl $crate::runtime::Entry for Entry {
                fn construct(run: &mut $crate::Run) -> $crate::Result {
                    $crate::runtime::construct(run, $new)
                }
            }

            #[allow(dead_code)]
            type Exports = $crate::runtime::Exports<Entry>;
            // The exports' names are no legal symbols elsewhere; left out, a mission's own unit tests still link.
            #[cfg(target_arch = "wasm32")]
    $crate::bindings::export_mission!(Exports with_types_in $crate::bindings);
            #[cfg(not(target_arch = "wasm32"))]
            const _: fn(&mut $crate::Run) -> $crate::Result = <Entry as $crate::runtime::Entry>::construct;
        };
    };
}
