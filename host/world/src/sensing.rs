//! Zones, pickups, and the `use` key.

use glam::Vec3;
use runhost_protocol::EntityId;
use runhost_protocol::kinds::MOVEMENT;

use crate::entity::Body;
use crate::terrain::pose_of;
use crate::{Class, Entity, Event, World};

/// How near a pawn's or its car's box must come to a pickup's centre, beyond the pickup's own size.
const PICKUP_REACH_M: f32 = 0.5;
/// A zone's floor and the ground are often the same height.
const ZONE_LIFT_M: f32 = 0.1;

impl World {
    pub(crate) fn sense_zones(&mut self) {
        let zones = &self.nav.terrain().map().geometry.zones;
        for entity in self.entities.iter_mut() {
            let lies_dead = entity.class() == Class::Person && entity.is_dead();
            let point = (!lies_dead).then(|| entity.position + Vec3::Y * ZONE_LIFT_M);
            if std::mem::replace(&mut entity.zoned_at, point) == point {
                continue;
            }
            for (zone, area) in zones.iter().map(|zone| &zone.area).enumerate() {
                let half = Vec3::from(area.half_size);
                let entered = point.is_some_and(|point| {
                    point.distance_squared(area.center.into()) <= half.length_squared()
                        && pose_of(area).inverse_transform_point(point).abs().cmple(half).all()
                });
                if entered != entity.is_in_zone(zone) {
                    entity.zones.retain(|&other| other != zone);
                    entity.zones.extend(entered.then_some(zone));
                    self.events.push(Event::Crossed { entity: entity.id, zone, entered });
                }
            }
        }
    }

    pub(crate) fn leave_zones(&mut self, index: usize) {
        let Entity { id, zones, .. } = &mut self.entities[index];
        self.events.extend(zones.drain(..).map(|zone| Event::Crossed { entity: *id, zone, entered: false }));
    }

    pub(crate) fn sense_pickups(&mut self) {
        let is_pickup = |entity: &Entity| matches!(&entity.body, Body::Prop(prop) if prop.pickup);
        if !self.live || !self.entities.iter().any(is_pickup) {
            return;
        }
        let pawns = self.entities.iter().enumerate().filter(|(_, entity)| entity.is_pawn() && !entity.is_dead());
        let reaches: Vec<(EntityId, usize)> = pawns
            .map(|(own, pawn)| (pawn.id, pawn.parent.and_then(|car| self.entities.index_of(car)).unwrap_or(own)))
            .collect();
        for index in 0..self.entities.len() {
            let pickup = &self.entities[index];
            if !is_pickup(pickup) {
                continue;
            }
            let reach = pickup.half_size.max_element() + PICKUP_REACH_M;
            let touches =
                |body: usize| self.entities[body].nearest_to(pickup.position).distance(pickup.position) <= reach;
            let touching = reaches.iter().filter(|(_, body)| pickup.parent.is_none() && touches(*body));
            let (touching, id): (Vec<EntityId>, _) = (touching.map(|(pawn, _)| *pawn).collect(), pickup.id);
            if let Body::Prop(prop) = &mut self.entities[index].body {
                let new = touching.iter().filter(|pawn| !prop.touching.contains(pawn));
                self.events.extend(new.map(|&pawn| Event::PickedUp { pawn, prop: id }));
                prop.touching = touching;
            }
        }
    }

    /// A press uses the nearest usable thing, or else gets into or out of a car.
    pub(crate) fn use_things(&mut self) {
        for index in 0..self.entities.len() {
            let Some(person) = self.entities[index].person_mut() else { continue };
            if !std::mem::take(&mut person.controls.interact) {
                continue;
            }
            let pawn = &self.entities[index];
            if let Some(car) = pawn.parent {
                if self.get(car).and_then(Entity::car).is_some_and(|car| !car.locked) {
                    self.set_down(index);
                }
            } else if let Some(target) = self.nearest_in_reach(pawn, |other| other.prompt.is_some()) {
                self.events.extend(self.live.then_some(Event::Used { pawn: pawn.id, target }));
            } else if let Some(car) = self.nearest_in_reach(pawn, |other| self.welcomes(other, pawn)) {
                let pawn = pawn.id;
                let _ = self.board(pawn, car, true).or_else(|_| self.board(pawn, car, false));
            }
        }
    }

    fn welcomes(&self, vehicle: &Entity, pawn: &Entity) -> bool {
        vehicle.car().is_some_and(|car| {
            let mut riders = car.riders.iter().flatten().filter_map(|&rider| self.get(rider));
            !car.locked && !vehicle.is_dead() && car.riders.contains(&None) && !riders.any(|r| r.side.fights(pawn.side))
        })
    }

    fn nearest_in_reach(&self, pawn: &Entity, wanted: impl Fn(&Entity) -> bool) -> Option<EntityId> {
        let hand = pawn.center();
        let others = self.entities.iter().filter(|other| other.id != pawn.id && other.parent.is_none());
        let in_reach = others.filter_map(|other| {
            let nearest = other.nearest_to(hand);
            let distance = nearest.distance(hand);
            // Stopping just short lets a switch that is set into a wall be used.
            let unhindered = || self.nav.can_see(hand, nearest.move_towards(hand, 0.1));
            (distance <= MOVEMENT.use_reach && wanted(other) && unhindered()).then_some((distance, other.id))
        });
        in_reach.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }
}
