//! Pickups, and the `use` key.

use runhost_model::kinds::MOVEMENT;
use runhost_model::{EntityId, Property, TICKS_PER_STATE, Usable, Verb};

use crate::entity::Body;
use crate::meter::cost;
use crate::solid::{Owner, Solid};
use crate::turns::Stage;
use crate::{Entity, Event, World};

/// How near a pawn's or its car's box must come to a pickup's centre, beyond the pickup's own size.
const PICKUP_REACH_M: f32 = 0.5;
/// How deep a switch may be set into a wall.
const SUNK_M: f32 = 0.1;
/// A line ends this far inside its target, so that it doesn't graze what that lies on or leans against.
const INSET_M: f32 = 0.02;
/// Bounds the lines that are tried for one pawn in a heap of usable things.
const MOST_CANDIDATES: usize = 32;

impl World {
    pub(crate) fn sense_pickups(&mut self) {
        let is_pickup = |entity: &Entity| matches!(&entity.body, Body::Prop(prop) if prop.pickup);
        if !self.live || !self.entities.iter().any(is_pickup) {
            return;
        }
        let pawns = self.entities.iter().enumerate().filter(|(_, entity)| entity.is_pawn() && !entity.is_dead());
        let reaches: Vec<(EntityId, usize)> = pawns
            .map(|(own, pawn)| (pawn.id, pawn.parent.and_then(|car| self.entities.index_of(car)).unwrap_or(own)))
            .collect();
        self.in_turns(Stage::Pickups, |world, index| {
            let pickup = &world.entities[index];
            if !is_pickup(pickup) {
                return;
            }
            world.nav.layout.meter.charge_each(reaches.len(), cost::GLANCE);
            let reach = pickup.half_size.max_element() + PICKUP_REACH_M;
            let touches = |taker: &Entity| {
                taker.nearest_to(pickup.position).distance(pickup.position) <= reach
                    && (!world.simulation().reaching_needs_a_clear_line() || world.can_reach(taker, pickup))
            };
            let touching =
                reaches.iter().filter(|(_, body)| pickup.parent.is_none() && touches(&world.entities[*body]));
            let (touching, id): (Vec<EntityId>, _) = (touching.map(|(pawn, _)| *pawn).collect(), pickup.id);
            if let Body::Prop(prop) = &mut world.entities[index].body {
                let new = touching.iter().filter(|pawn| !prop.touching.contains(pawn));
                world.events.extend(new.map(|&pawn| Event::PickedUp { pawn, prop: id }));
                prop.touching = touching;
            }
        });
    }

    /// A press uses the nearest usable thing, or else gets into or out of a car.
    pub(crate) fn use_things(&mut self) {
        self.in_turns(Stage::Use, |world, index| {
            if !world.entities[index].person_mut().is_some_and(|person| std::mem::take(&mut person.controls.interact)) {
                return;
            }
            let pawn = &world.entities[index];
            if let Some(car) = pawn.parent {
                if world.get(car).and_then(Entity::car).is_some_and(|car| !car.locked) {
                    world.set_down(index);
                }
                return;
            }
            match (pawn.id, world.usable_by(pawn)) {
                (pawn, Some(Usable { entity, verb: Verb::Enter, .. })) => {
                    let _ = world.board(pawn, entity, true).or_else(|_| world.board(pawn, entity, false));
                }
                (pawn, Some(Usable { entity, hold_s: 0.0, .. })) if world.live => {
                    world.events.push(Event::Used { pawn, target: entity })
                }
                _ => {}
            }
        });
    }

    /// Works out, once for each state, what each pawn could use.
    pub(crate) fn offer_things(&mut self) {
        if !self.steps.is_multiple_of(TICKS_PER_STATE) {
            return;
        }
        self.in_turns(Stage::Offer, |world, index| {
            let pawn = &world.entities[index];
            if pawn.is_pawn() {
                let usable = (pawn.parent.is_none() && !pawn.is_dead() && !pawn.is(Property::Frozen))
                    .then(|| world.usable_by(pawn))
                    .flatten();
                world.entities[index].person_mut().into_iter().for_each(|person| person.usable = usable);
            }
        });
    }

    fn usable_by(&self, pawn: &Entity) -> Option<Usable> {
        let thing = self.nearest_in_reach(pawn, |other| other.is_usable_by(pawn), Entity::use_reach);
        thing.map(|thing| Usable { entity: thing.id, verb: Verb::Use, hold_s: thing.use_hold_s() }).or_else(|| {
            let car = self.nearest_in_reach(
                pawn,
                |other| other.car().is_some() && self.welcomes(other, pawn),
                |_| MOVEMENT.use_reach,
            );
            car.map(|car| Usable { entity: car.id, verb: Verb::Enter, hold_s: 0.0 })
        })
    }

    fn welcomes(&self, vehicle: &Entity, pawn: &Entity) -> bool {
        vehicle.car().is_some_and(|car| {
            let mut riders = car.riders.iter().flatten().filter_map(|&rider| self.get(rider));
            !car.locked && !vehicle.is_dead() && car.riders.contains(&None) && !riders.any(|r| r.side.fights(pawn.side))
        })
    }

    fn nearest_in_reach(
        &self,
        pawn: &Entity,
        wanted: impl Fn(&Entity) -> bool,
        reach_of: impl Fn(&Entity) -> f32,
    ) -> Option<&Entity> {
        self.nav.layout.meter.charge_each(self.entities.len(), cost::GLANCE);
        let hand = pawn.center();
        let is_near = |other: &Entity| {
            let reach = reach_of(other) + other.half_size.element_sum() * 2.0;
            other.position.distance_squared(hand) <= reach * reach
        };
        let others =
            self.entities.iter().filter(|other| is_near(other) && other.id != pawn.id && other.parent.is_none());
        let mut in_reach: Vec<(f32, &Entity)> =
            others.filter(|other| wanted(other)).map(|other| (other.nearest_to(hand).distance(hand), other)).collect();
        in_reach.retain(|(distance, other)| *distance <= reach_of(other));
        in_reach.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut others = in_reach.into_iter().map(|(_, other)| other);
        if self.simulation().reaching_needs_a_clear_line() {
            others.take(MOST_CANDIDATES).find(|other| self.can_reach(pawn, other))
        } else {
            others.find(|other| self.nav.can_see(hand, other.nearest_to(hand).move_towards(hand, SUNK_M)))
        }
    }

    /// Whether no solid is between the target and the taker's hand, or else its eye.
    pub(crate) fn can_reach(&self, taker: &Entity, target: &Entity) -> bool {
        let eye = if taker.person().is_some() { taker.eye() } else { taker.nearest_to(target.center()) };
        [taker.center(), eye].into_iter().any(|from| {
            let end = target.nearest_within(from, INSET_M);
            let is_between = |solid: &Solid| solid.owner != Owner::Entity(target.id);
            self.nav.layout.first_between(from, end, is_between).is_none_or(|(solid, hit)| {
                let left = from.distance(end) - hit.time_of_impact;
                left <= INSET_M / 2.0 || left <= SUNK_M + INSET_M && solid.holds(end)
            })
        })
    }
}
