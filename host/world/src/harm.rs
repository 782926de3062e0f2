//! Damage and death, who is to blame, and who can hurt whom.

use runhost_model::{Controls, EntityId, Property, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

use crate::{Class, Entity, Event, Hit, Refused, Side, World};

/// How long one of the mission's people lies dead before it is removed.
const CORPSE_TICKS: u32 = 5 * TICKS_PER_SECOND;
/// What the wrecking of a car does to each person in it.
const WRECK_DAMAGE: f32 = 50.0;

/// It goes with a harm through each rocket and barrel.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Cause {
    pub by: Option<EntityId>,
    /// The side of `by` when it acted, for when it has left the world since.
    side: Option<Side>,
    /// Its place in the kinds' weapons.
    pub weapon: Option<usize>,
    /// What a shot comes out of, besides `by`.
    pub source: Option<EntityId>,
}

impl World {
    pub(crate) fn cause(&self, by: Option<EntityId>, weapon: Option<usize>) -> Cause {
        Cause { by, side: by.and_then(|by| self.get(by)).map(|by| by.side), weapon, source: None }
    }

    pub(crate) fn side_of_cause(&self, cause: Cause) -> Option<Side> {
        self.cause(cause.by, None).side.or(cause.side)
    }

    /// Only a person is to blame for anything.
    pub fn check_culprit(&self, by: Option<EntityId>) -> Result<(), Refused> {
        by.map_or(Ok(()), |by| self.entities.find_of(by, Class::Person).map(drop))
    }

    pub fn allow_harm(&mut self, attacker: Side, target: Side, allowed: bool) {
        if allowed {
            self.spared.remove(&(attacker, target));
        } else {
            self.spared.insert((attacker, target));
        }
    }

    /// Deals damage by the same path as a shot.
    pub fn damage(&mut self, target: EntityId, amount: f32, by: Option<EntityId>) -> Result<(), Refused> {
        self.entities.find(target).map(|index| self.hurt(index, amount, by))
    }

    pub(crate) fn hurt(&mut self, index: usize, amount: f32, by: Option<EntityId>) {
        self.hurt_with(index, amount, self.cause(by, None));
    }

    pub(crate) fn hurt_with(&mut self, index: usize, amount: f32, cause: Cause) {
        let (target, side) = (&self.entities[index], self.side_of_cause(cause));
        // Nobody is spared its own rocket, or its own driving.
        let owner = target.driver().and_then(|driver| self.get(driver)).unwrap_or(target);
        let is_spared =
            Some(owner.id) != cause.by && side.is_some_and(|side| self.spared.contains(&(side, owner.side)));
        if is_spared || target.is(Property::Invulnerable) {
            return;
        }
        let entity = &mut self.entities[index];
        let missions_person = entity.class() == Class::Person && !entity.is_pawn();
        let Some(health) = entity.health.as_mut().filter(|health| self.live && amount > 0.0 && health.now > 0.0) else {
            return;
        };
        let damage = amount.min(health.now);
        health.now -= damage;
        let (killed, full_health) = (health.now <= 0.0, health.full);
        let (Cause { by, weapon, .. }, sides, position) = (cause, (side, entity.side), entity.center());
        let hit = Hit { target: entity.id, by, damage, full_health, killed, missions_person, sides, position, weapon };
        self.events.push(Event::Hit(hit));
        if killed {
            self.die(index, cause);
        }
    }

    fn die(&mut self, index: usize, cause: Cause) {
        let entity = &mut self.entities[index];
        let riders = entity.car().map(|car| car.riders.clone()).unwrap_or_default();
        if let Some(person) = entity.person_mut() {
            person.controls = Controls { look: person.controls.look, ..Controls::default() };
            person.died_at = Some(self.steps);
        }
        self.unload(index);
        if self.entities[index].class() == Class::Person {
            self.set_down(index);
        } else {
            self.blow_up(index, cause);
        }
        for rider in riders.into_iter().flatten() {
            self.entities.index_of(rider).into_iter().for_each(|rider| self.hurt_with(rider, WRECK_DAMAGE, cause));
        }
    }

    pub(crate) fn bury_dead(&mut self) {
        let is_due = |entity: &&Entity| {
            let died_at = entity.person().and_then(|person| person.died_at);
            let gone_at = || entity.extras.as_ref().and_then(|extras| extras.gone_at);
            died_at.is_some_and(|died_at| self.steps - died_at >= CORPSE_TICKS) && !entity.is_pawn()
                || self.in_use.debris && gone_at().is_some_and(|gone_at| gone_at <= self.steps)
        };
        let due: Vec<EntityId> = self.entities.iter().filter(is_due).map(|entity| entity.id).collect();
        due.into_iter().for_each(|id| self.discard(id));
    }
}
