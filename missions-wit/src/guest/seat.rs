use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::error::asked;
use super::host::{run, seats};
use super::{Entity, Person, Pose, Result};

/// Whether a seat's player is there.
pub use seats::Presence;

/// A place on the roster, from 0.
///
/// # Example
///
/// ```no_run
/// # use runhost_sdk::prelude::*;
/// # fn example(run: &mut Run) -> Result {
/// // In `tick`: whoever dies comes back in the graveyard, on the other side.
/// for seat in run.deaths().into_iter().filter_map(|death| death.target.seat()) {
///     run.hud(Everyone).notice(format!("{} has turned", seat.name()))?;
///     seat.play_for(Team(1))?;
///     seat.set_spawn(run.marker("graveyard")?)?;
///     seat.respawn_after(3.0)?;
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Seat(pub u32);

/// A team of the manifest, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Team(pub u32);

/// The getters panic for a number that is no seat's; a seat that the host named is always one.
impl Seat {
    /// Whether its player is there.
    #[track_caller]
    pub fn presence(self) -> Presence {
        known(seats::presence_of(self.0))
    }

    /// The team that it plays for.
    #[track_caller]
    pub fn team(self) -> Team {
        Team(known(seats::team_of(self.0)))
    }

    /// The team that the backend gave it, which the result keeps.
    #[track_caller]
    pub fn roster_team(self) -> Team {
        Team(known(seats::roster_team_of(self.0)))
    }

    /// Changes its side, its HUD and whom it may hurt, for the rest of the round. Every player is told.
    #[track_caller]
    pub fn play_for(self, team: Team) -> Result {
        asked(seats::play_for(self.0, team.0))
    }

    /// Sets its `place` in the result, from 1.
    #[track_caller]
    pub fn set_place(self, place: impl Into<Option<u32>>) -> Result {
        asked(seats::set_place(self.0, place.into()))
    }

    /// The name that players see.
    #[track_caller]
    pub fn name(self) -> String {
        known(seats::name_of(self.0))
    }

    /// Whether the server plays it.
    #[track_caller]
    pub fn is_bot(self) -> bool {
        known(seats::is_bot(self.0))
    }

    /// What the backend gave as the seat's `data`. Ask for an `Option` if it may have given none.
    #[track_caller]
    pub fn data<T: DeserializeOwned>(self) -> Result<T> {
        Ok(serde_json::from_str(&asked(seats::data_of(self.0))?)?)
    }

    /// What this mission has saved for the seat's account, or `None`. The manifest needs `saves = true`.
    #[track_caller]
    pub fn saved<T: DeserializeOwned>(self) -> Result<Option<T>> {
        Ok(serde_json::from_str(&asked(seats::save_of(self.0))?)?)
    }

    /// Replaces that, with up to 4 KiB of JSON. It is written with the result, or in a level when the seat leaves.
    #[track_caller]
    pub fn save(self, value: &impl serde::Serialize) -> Result {
        asked(seats::set_save(self.0, &serde_json::to_string(value)?))
    }

    /// The pawn while it is in the world, alive or not.
    pub fn pawn(self) -> Option<Person> {
        seats::pawn_of(self.0).map(|id| Person(Entity(id)))
    }

    /// Says where the seat spawns for the rest of the round.
    #[track_caller]
    pub fn set_spawn(self, at: impl Into<Pose>) -> Result {
        asked(seats::set_spawn(self.0, at.into()))
    }

    /// Says which kind of person the pawn is from its next spawn on.
    #[track_caller]
    pub fn set_pawn_kind(self, kind: &str) -> Result {
        asked(seats::set_pawn_kind(self.0, kind))
    }

    /// Spawns its pawn again after a while. A dead seat with no respawn to come is out, and watches.
    #[track_caller]
    pub fn respawn_after(self, seconds: f32) -> Result {
        asked(seats::respawn(self.0, seconds))
    }

    /// An excused seat doesn't count as idle: one that guards a post, say, or rides along.
    #[track_caller]
    pub fn excuse(self, excused: bool) -> Result {
        asked(seats::excuse(self.0, excused))
    }
}

impl Team {
    /// The manifest's name for it. Panics for a number that is no team's.
    #[track_caller]
    pub fn name(self) -> String {
        known(run::team_name(self.0))
    }
}

#[track_caller]
fn known<T>(answer: std::result::Result<T, String>) -> T {
    match answer {
        Ok(value) => value,
        Err(message) => panic!("{message}"),
    }
}
