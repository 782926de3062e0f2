//! Things that only some can use, from further off, or by holding the key.

use runhost_model::kinds::MOVEMENT;
use runhost_model::{EntityId, Property, SeatIndex, Verb};
use serde::{Deserialize, Serialize};

use crate::meter::cost;
use crate::{DT, Entity, Event, Refused, Side, World};

/// Whoever has begun to hold may shift this far out of reach.
const SLACK_M: f32 = 0.3;

#[derive(Clone, Serialize, Deserialize)]
pub struct UseRule {
    pub users: Vec<Users>,
    pub reach: f32,
    pub hold_s: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Users {
    Anyone,
    Side(Side),
    Seat(SeatIndex),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Holding {
    target: EntityId,
    since: u32,
    steps: u32,
}

impl Holding {
    pub fn progress(&self, step: u32) -> f32 {
        if self.steps == 0 { 0.0 } else { ((step - self.since) as f32 / self.steps as f32).min(1.0) }
    }
}

impl Entity {
    fn use_rule(&self) -> Option<&UseRule> {
        self.extras.as_ref()?.use_rule.as_ref()
    }

    pub(crate) fn use_reach(&self) -> f32 {
        self.use_rule().map_or(MOVEMENT.use_reach, |rule| rule.reach)
    }

    pub(crate) fn use_hold_s(&self) -> f32 {
        self.use_rule().map_or(0.0, |rule| rule.hold_s)
    }

    pub(crate) fn is_usable_by(&self, pawn: &Entity) -> bool {
        let includes = |users: &Users| match *users {
            Users::Anyone => true,
            Users::Side(side) => pawn.side == side,
            Users::Seat(seat) => pawn.person().is_some_and(|person| person.seat == Some(seat)),
        };
        self.prompt.is_some() && self.use_rule().is_none_or(|rule| rule.users.iter().any(includes))
    }

    /// What a pawn holds the key on.
    pub fn holds(&self) -> Option<EntityId> {
        Some(self.person()?.holding?.target)
    }
}

impl World {
    pub fn set_use(&mut self, id: EntityId, rule: UseRule) -> Result<(), Refused> {
        self.entity_mut(id)?.extras_mut().use_rule = Some(rule);
        self.in_use.use_rules = true;
        Ok(())
    }

    /// For the rules that name a seat, which may have had no pawn when they were set.
    pub fn set_seat(&mut self, pawn: EntityId, seat: SeatIndex) {
        let person = self.entity_mut(pawn).ok().and_then(Entity::person_mut);
        person.into_iter().for_each(|person| person.seat = Some(seat));
    }

    /// The controls' `interact` is only the press.
    pub fn set_use_key(&mut self, pawn: EntityId, is_down: bool) {
        let pawn = self.in_use.use_rules.then(|| self.entities.index_of(pawn)).flatten();
        pawn.and_then(|index| self.entities[index].person_mut())
            .into_iter()
            .for_each(|person| person.keeps_using = is_down);
    }

    /// Whether it is part of the way through holding something.
    pub fn is_busy(&self, pawn: &Entity) -> bool {
        pawn.person()
            .and_then(|person| person.holding)
            .is_some_and(|holding| self.steps - holding.since < holding.steps)
    }

    pub(crate) fn hold_things(&mut self) {
        if !self.in_use.use_rules {
            return;
        }
        for index in 0..self.entities.len() {
            let pawn = &self.entities[index];
            let Some(person) = pawn.person().filter(|person| person.keeps_using || person.holding.is_some()) else {
                continue;
            };
            let can_hold = self.live
                && person.keeps_using
                && pawn.parent.is_none()
                && !pawn.is_dead()
                && !pawn.is(Property::Frozen);
            let start = || {
                let usable = person.usable.filter(|usable| usable.verb == Verb::Use)?;
                let steps = ((usable.hold_s / DT).round() as u32).max((usable.hold_s > 0.0).into());
                Some(Holding { target: usable.entity, since: self.steps, steps })
            };
            let holding =
                person.holding.or_else(start).filter(|holding| can_hold && self.still_reaches(pawn, holding.target));
            let done = holding.filter(|holding| holding.steps > 0 && self.steps - holding.since == holding.steps);
            self.events.extend(done.map(|holding| Event::Used { pawn: pawn.id, target: holding.target }));
            self.entities[index].person_mut().into_iter().for_each(|person| person.holding = holding);
        }
    }

    fn still_reaches(&self, pawn: &Entity, target: EntityId) -> bool {
        self.nav.layout.meter.charge(cost::PIECE);
        self.get(target).is_some_and(|target| {
            let distance = target.nearest_to(pawn.center()).distance(pawn.center());
            let is_in_reach = distance <= target.use_reach() + SLACK_M && self.can_reach(pawn, target);
            target.parent.is_none() && target.is_usable_by(pawn) && is_in_reach
        })
    }
}
