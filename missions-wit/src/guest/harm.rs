use super::bodies::{id_of, person};
use super::error::asked;
use super::host::harm;
use super::{Entity, Person, Prop, Result, Run, Seat, Side, Vec3};

pub use harm::Blast;
pub use harm::CarriedWeapon;

/// A shot or a swing, whether or not it hit. A projectile's is told when it lands.
#[derive(Clone, Debug)]
pub struct Shot {
    pub weapon: String,
    pub by: Option<Person>,
    pub start: Vec3,
    pub end: Vec3,
    pub hit: Option<Entity>,
    pub part: Option<String>,
}

/// A [`Hit`](crate::Hit), in more detail.
#[derive(Clone, Debug)]
pub struct Wound {
    pub target: Entity,
    pub by: Option<Person>,
    pub seat: Option<Seat>,
    pub damage: f32,
    pub killed: bool,
    pub weapon: Option<String>,
    /// The target's middle at that moment.
    pub position: Vec3,
}

/// Its weapons, of which it carries at most 8.
impl Person {
    /// Adds a weapon with full ammunition, or fills the one that it has.
    #[track_caller]
    pub fn give_weapon(self, weapon: &str) -> Result {
        asked(harm::give_weapon(self.0.0, weapon))
    }

    #[track_caller]
    pub fn take_weapon(self, weapon: &str) -> Result {
        asked(harm::take_weapon(self.0.0, weapon))
    }

    /// Puts one of its weapons in its hands.
    #[track_caller]
    pub fn select_weapon(self, weapon: &str) -> Result {
        asked(harm::select_weapon(self.0.0, weapon))
    }

    /// Sets what is in a weapon's magazine, and what is spare. With `None` spare, that is endless.
    #[track_caller]
    pub fn set_ammo(self, weapon: &str, loaded: u32, spare: impl Into<Option<u32>>) -> Result {
        asked(harm::set_ammo(self.0.0, weapon, loaded, spare.into()))
    }

    /// In the order of the keys that select them.
    pub fn weapons(self) -> Vec<CarriedWeapon> {
        harm::weapons_of(self.0.0)
    }
}

impl Entity {
    /// Deals damage that `by` is to blame for, as far as [`Run::allow_harm`] lets it.
    #[track_caller]
    pub fn hurt(self, amount: f32, by: impl Into<Option<Person>>) -> Result {
        asked(harm::hurt(self.0, amount, id_of(by)))
    }

    /// Whose blast, weapon, impulse or car threw it in the last four seconds.
    pub fn shover(self) -> Option<Person> {
        harm::shover_of(self.0).map(person)
    }
}

/// Shots and explosions. `by` is the person who is to blame, if any is.
impl Run {
    /// Fires a weapon once, from anywhere. The shot passes `source`, such as a turret, and `by` with its car.
    /// Gives the projectile, if the weapon has one.
    #[track_caller]
    pub fn shoot(
        &mut self,
        weapon: &str,
        start: Vec3,
        direction: Vec3,
        source: Option<Entity>,
        by: impl Into<Option<Person>>,
    ) -> Result<Option<Prop>> {
        let projectile = asked(harm::shoot(weapon, start, direction, source.map(|source| source.0), id_of(by)))?;
        Ok(projectile.map(|id| Prop(Entity(id))))
    }

    /// Hurts and throws all that is in the blast's radius and not behind something solid.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # use runhost_sdk::prelude::*;
    /// # fn example(run: &mut Run, pawn: Person) -> Result {
    /// // In `spawned`:
    /// pawn.give_weapon("pistol")?;
    /// pawn.select_weapon("pistol")?;
    ///
    /// // In `tick`: a pistol's shot blows up where it lands.
    /// for shot in run.shots() {
    ///     if shot.weapon == "pistol" {
    ///         run.explode(shot.end, Blast { radius: 3.0, damage: 40.0, push: 8.0 }, shot.by)?;
    ///     }
    /// }
    /// # Ok(())
    /// # }
    /// ```
    #[track_caller]
    pub fn explode(&mut self, at: impl Into<Vec3>, blast: Blast, by: impl Into<Option<Person>>) -> Result {
        asked(harm::explode(at.into(), blast, id_of(by)))
    }

    /// Says whether one side can hurt another, or itself, for the rest of the run.
    #[track_caller]
    pub fn allow_harm(&mut self, attacker: Side, target: Side, allowed: bool) -> Result {
        asked(harm::allow_harm(attacker.for_host(), target.for_host(), allowed))
    }

    /// This tick's shots and swings.
    pub fn shots(&self) -> Vec<Shot> {
        let shot = |harm::Shot { weapon, by, start, end, hit, part }| Shot {
            weapon,
            by: by.map(person),
            start,
            end,
            hit: hit.map(Entity),
            part,
        };
        harm::shots().into_iter().map(shot).collect()
    }

    /// The same as [`hits`](Self::hits), with more detail.
    pub fn wounds(&self) -> Vec<Wound> {
        let wound = |harm::Wound { target, by, seat, damage, killed, weapon, position }| Wound {
            target: Entity(target),
            by: by.map(person),
            seat: seat.map(Seat),
            damage,
            killed,
            weapon,
            position,
        };
        harm::wounds().into_iter().map(wound).collect()
    }
}
