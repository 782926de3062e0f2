use super::error::asked;
use super::host::verbs;
use super::{Audience, Entity, Person, Result, Run, Seat, Vec3};

pub use verbs::Steering;

/// One of the manifest's abilities went down or up.
///
/// # Example
///
/// ```no_run
/// # use runhost_sdk::prelude::*;
/// # fn example(run: &mut Run) -> Result {
/// // In `round_start`: the safe takes 3 s of holding the use key, from within 1.5 m.
/// let safe = run.spawn_prop("crate", run.marker("safe")?)?;
/// safe.set_usable("Crack")?;
/// safe.set_use([Everyone], 1.5, 3.0)?;
///
/// // In `tick`, with `[abilities.grapple]` in the manifest: a press pulls the pawn to the surface that it aims at.
/// for press in run.presses("grapple") {
///     if let (Some(pawn), Some(_)) = (press.seat.pawn(), press.normal) {
///         pawn.set_velocity((press.point - press.eye).normalized() * 18.0)?;
///     }
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct AbilityUse {
    pub seat: Seat,
    pub name: String,
    pub pressed: bool,
    /// On a release, how long it was down.
    pub held_seconds: f32,
    /// The player aimed from `eye` at `point`, within the ability's `reach`.
    pub eye: Vec3,
    pub point: Vec3,
    /// Of the surface there; `None` if there is none within reach.
    pub normal: Option<Vec3>,
    /// The entity that it was aimed at.
    pub target: Option<Entity>,
    /// The part of the map that it was aimed at.
    pub part: Option<String>,
}

/// The manifest's abilities.
impl Run {
    /// This tick's presses and releases, in order.
    pub fn ability_uses(&self) -> Vec<AbilityUse> {
        let used =
            |verbs::AbilityUse { seat, name, pressed, held_seconds, eye, point, normal, target, part }| AbilityUse {
                seat: Seat(seat),
                name,
                pressed,
                held_seconds,
                eye,
                point,
                normal,
                target: target.map(Entity),
                part,
            };
        verbs::ability_uses().into_iter().map(used).collect()
    }

    /// This tick's presses of one ability.
    pub fn presses(&self, ability: &str) -> Vec<AbilityUse> {
        self.ability_uses().into_iter().filter(|used| used.pressed && used.name == ability).collect()
    }
}

impl Seat {
    /// What its player's hands are doing; `None` while it has no pawn in the world.
    pub fn steering(self) -> Option<Steering> {
        verbs::steering_of(self.0)
    }
}

impl Person {
    /// Lets a pawn use an ability, or stops it, until it respawns.
    #[track_caller]
    pub fn allow_ability(self, name: &str, allowed: bool) -> Result {
        asked(verbs::allow_ability(self.0.0, name, allowed))
    }
}

/// Holding a key to use it.
impl Entity {
    /// Says who can use it once it has a prompt, from how far, and for how long they must hold the key.
    #[track_caller]
    pub fn set_use<A: Into<Audience>>(
        self,
        users: impl IntoIterator<Item = A>,
        reach: f32,
        hold_seconds: f32,
    ) -> Result {
        let users: Vec<_> = users.into_iter().map(|audience| audience.into().0).collect();
        asked(verbs::set_use(self.0, &users, reach, hold_seconds))
    }

    /// The seats that hold the key on it now. It needs [`set_use`](Self::set_use).
    pub fn holders(self) -> Vec<Seat> {
        verbs::holders_of(self.0).into_iter().map(Seat).collect()
    }
}
