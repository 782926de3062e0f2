use serde::Serialize;

use super::error::asked;
use super::host::hud;
use super::{Entity, Pose, Result, Run, Seat, Team, Vec3, Zone};

pub use hud::Verb;

pub use hud::{Advice, Gait};

impl Default for Advice {
    fn default() -> Self {
        Self { gait: Gait::Walk, straight: false, towards: None, ability: None }
    }
}

/// [`Everyone`], a [`Team`] or a [`Seat`].
#[derive(Clone, Copy)]
pub struct Audience(pub(super) hud::Audience);

/// The [`Audience`] of all seats.
#[derive(Clone, Copy)]
pub struct Everyone;

/// What a marker points at: a place, a zone, or an entity that it then follows.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub(super) at: hud::Anchor,
    radius: f32,
}

/// What one audience is shown. A seat sees everyone's, its team's and its own; for the same key, the narrowest.
///
/// # Example
///
/// ```no_run
/// # use runhost_sdk::prelude::*;
/// # fn example(run: &mut Run) -> Result {
/// // In `round_start`:
/// let hud = run.hud(Everyone);
/// hud.objective("goal", "Get to the boat")?;
/// hud.marker("goal", Verb::Reach, run.zone("boat")?, "Boat")?;
/// hud.advise("goal", &Advice { gait: Gait::Sprint, ..Advice::default() })?;
/// hud.clock("It sails in", 90.0)?;
/// run.hud(Seat(0)).notice("You have the tickets")?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Copy)]
pub struct Hud(pub(super) hud::Audience);

impl Run {
    /// The objectives, markers, notices and widgets of [`Everyone`], a [`Team`] or a [`Seat`].
    pub fn hud(&self, audience: impl Into<Audience>) -> Hud {
        Hud(audience.into().0)
    }
}

/// Objectives, markers and clocks last until they are cleared, or the round is cleaned up.
impl Hud {
    /// Shows a line of text, in place of the one with this key.
    #[track_caller]
    pub fn objective(self, key: &str, text: impl AsRef<str>) -> Result {
        asked(hud::set_objective(self.0, key, Some(text.as_ref())))
    }

    #[track_caller]
    pub fn clear_objective(self, key: &str) -> Result {
        asked(hud::set_objective(self.0, key, None))
    }

    /// Points at a place, a zone or an entity. Bots go for the first marker that was set, and share out those with
    /// the verb `Hold`.
    #[track_caller]
    pub fn marker(self, key: &str, verb: Verb, at: impl Into<Anchor>, label: impl AsRef<str>) -> Result {
        let Anchor { at, radius } = at.into();
        asked(hud::set_marker(self.0, key, verb, at, radius, label.as_ref()))
    }

    /// Adds advice for bots to a marker, until that is cleared. Start from [`Advice::default`].
    #[track_caller]
    pub fn advise(self, key: &str, advice: &Advice) -> Result {
        asked(hud::advise(self.0, key, advice))
    }

    #[track_caller]
    pub fn clear_marker(self, key: &str) -> Result {
        asked(hud::clear_marker(self.0, key))
    }

    /// Shows a countdown instead of the round's clock.
    #[track_caller]
    pub fn clock(self, label: &str, seconds: f32) -> Result {
        asked(hud::set_clock(self.0, label, Some(seconds)))
    }

    /// Shows the round's clock again.
    #[track_caller]
    pub fn clear_clock(self) -> Result {
        asked(hud::set_clock(self.0, "", None))
    }

    /// Shows a text for a moment.
    #[track_caller]
    pub fn notice(self, text: impl AsRef<str>) -> Result {
        asked(hud::notice(self.0, text.as_ref()))
    }

    /// Sends a `data` message to clients. The last value of each name is kept for those who connect later.
    #[track_caller]
    pub fn send(self, name: &str, value: &impl Serialize) -> Result {
        asked(hud::send(self.0, name, &serde_json::to_string(value)?))
    }
}

impl From<Everyone> for Audience {
    fn from(_: Everyone) -> Self {
        Self(hud::Audience::Everyone)
    }
}

impl From<Team> for Audience {
    fn from(team: Team) -> Self {
        Self(hud::Audience::Team(team.0))
    }
}

impl From<Seat> for Audience {
    fn from(seat: Seat) -> Self {
        Self(hud::Audience::Seat(seat.0))
    }
}

impl Anchor {
    /// A place, and how near counts as being there. Otherwise that is 2 m, or what fits in the zone.
    pub fn around(place: impl Into<Vec3>, radius: f32) -> Self {
        Self { at: hud::Anchor::Place(place.into()), radius }
    }
}

impl From<Vec3> for Anchor {
    fn from(place: Vec3) -> Self {
        Self::around(place, 2.0)
    }
}

impl From<Pose> for Anchor {
    fn from(pose: Pose) -> Self {
        pose.position.into()
    }
}

impl From<&Zone> for Anchor {
    fn from(zone: &Zone) -> Self {
        Self::around(zone.pose, zone.size.x.min(zone.size.z) / 2.0)
    }
}

impl From<Zone> for Anchor {
    fn from(zone: Zone) -> Self {
        Self::from(&zone)
    }
}

impl<E: Into<Entity>> From<E> for Anchor {
    fn from(entity: E) -> Self {
        Self { at: hud::Anchor::Entity(entity.into().0), radius: 2.0 }
    }
}
