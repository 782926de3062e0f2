use serde::de::DeserializeOwned;

use super::host::events;
use super::{Entity, Person, Prop, Result, Run, Seat};

/// Damage that was dealt.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub target: Entity,
    /// The shooter, or the driver of the car.
    pub by: Option<Person>,
    /// The seat of `by`, if that is a pawn.
    pub seat: Option<Seat>,
    pub damage: f32,
}

/// An entity entered a zone, or left it.
#[derive(Clone, Debug)]
pub struct Crossing {
    pub entity: Entity,
    pub zone: String,
    pub entered: bool,
}

/// A player's `action` message. Its name and value are whatever the client sent.
#[derive(Clone, Debug)]
pub struct Action {
    pub seat: Seat,
    pub name: String,
    json: String,
}

impl Action {
    /// Reads its JSON. Don't pass the error on with `?`, or a player can end the run by sending nonsense.
    #[track_caller]
    pub fn value<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_str(&self.json)?)
    }
}

/// What happened in this tick. Events can be read only in `tick`, in `round_over` and in tasks.
impl Run {
    /// All the damage that was dealt.
    pub fn hits(&self) -> Vec<Hit> {
        events::hits().into_iter().map(Hit::new).collect()
    }

    /// The hits that killed a person, or wrecked a car or prop.
    pub fn deaths(&self) -> Vec<Hit> {
        events::deaths().into_iter().map(Hit::new).collect()
    }

    /// The hit that killed or wrecked it, if that was in this tick.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # use runhost_sdk::prelude::*;
    /// # fn example(run: &mut Run, witness: Person, coin: Prop) -> Result {
    /// // In `tick`:
    /// if let Some(death) = run.death_of(witness) {
    ///     run.blame(death.seat);
    ///     run.fail("The witness is dead")?;
    /// }
    /// if let Some(seat) = run.picked_up(coin) {
    ///     run.add_seat_score(seat, "coins", 1)?;
    ///     coin.remove()?;
    /// }
    /// # Ok(())
    /// # }
    /// ```
    pub fn death_of(&self, entity: impl Into<Entity>) -> Option<Hit> {
        let entity = entity.into();
        self.deaths().into_iter().find(|death| death.target == entity)
    }

    /// What entered or left a zone.
    pub fn crossings(&self) -> Vec<Crossing> {
        let crossing = |c: events::Crossing| Crossing { entity: Entity(c.entity), zone: c.zone, entered: c.entered };
        events::crossings().into_iter().map(crossing).collect()
    }

    /// Who used what.
    pub fn uses(&self) -> Vec<(Seat, Entity)> {
        events::uses().into_iter().map(|used| (Seat(used.seat), Entity(used.target))).collect()
    }

    /// The first seat that used it.
    pub fn used(&self, entity: impl Into<Entity>) -> Option<Seat> {
        let entity = entity.into();
        self.uses().into_iter().find_map(|(seat, used)| (used == entity).then_some(seat))
    }

    /// Who came to touch which pickup.
    pub fn pickups(&self) -> Vec<(Seat, Prop)> {
        events::pickups().into_iter().map(|touch| (Seat(touch.seat), Prop(Entity(touch.target)))).collect()
    }

    /// The first seat that came to touch it.
    pub fn picked_up(&self, prop: Prop) -> Option<Seat> {
        self.pickups().into_iter().find_map(|(seat, touched)| (touched == prop).then_some(seat))
    }

    /// Those of [`finished_orders`](Self::finished_orders) who gave up. Calling it makes a mission need release 0.2.
    pub fn failed_orders(&self) -> Vec<Person> {
        events::failed_orders().into_iter().map(|id| Person(Entity(id))).collect()
    }

    /// The people whose order is over, whether or not it was carried out.
    pub fn finished_orders(&self) -> Vec<Person> {
        events::finished_orders().into_iter().map(|id| Person(Entity(id))).collect()
    }

    /// The `action` messages of players. Treat them as untrusted.
    pub fn actions(&self) -> Vec<Action> {
        events::actions().into_iter().map(|a| Action { seat: Seat(a.seat), name: a.name, json: a.json }).collect()
    }
}

impl Hit {
    fn new(hit: events::Hit) -> Self {
        let by = hit.by.map(|id| Person(Entity(id)));
        Self { target: Entity(hit.target), by, seat: hit.seat.map(Seat), damage: hit.damage }
    }
}
