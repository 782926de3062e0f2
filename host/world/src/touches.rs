//! The touches that entities with the property `contacts` begin.
//!
//! rapier knows those between its bodies. People are not among them, so theirs are found by a query for each pair.

use glam::Vec3;
use parry3d::bounding_volume::BoundingVolume;
use rapier3d::prelude::{Collider, ContactPair, Pose, SharedShape};
use runhost_model::{EntityId, Property, bounds};
use serde::{Deserialize, Serialize};

use crate::bodies::PERSON_KG;
use crate::meter::cost;
use crate::solid::Owner;
use crate::turns::Stage;
use crate::{DT, Entity, Event, World};

/// A person is kept just clear of what it walks into, so this near counts.
const GAP_M: f32 = 0.06;
/// A touch that leans within about 45° of one in the last step is the same: a ball that rolls from one box of a
/// floor to the next begins none, and one that meets a wall does.
const SAME_SIDE: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Touched {
    Map,
    /// By its index in the map.
    Part(usize),
    Entity(EntityId),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Touch {
    pub entity: EntityId,
    pub other: Touched,
    pub position: Vec3,
    /// Towards `entity`.
    pub normal: Vec3,
    pub impulse: f32,
}

impl Entity {
    /// A person's goes down to its feet.
    fn whole_body(&self) -> (Pose, SharedShape) {
        match self.person() {
            Some(_) => (
                Pose::from_translation(self.center()),
                SharedShape::capsule_y(self.half_size.y - self.half_size.x, self.half_size.x),
            ),
            None => (Pose::from_parts(self.position, self.rotation), self.shape()),
        }
    }

    fn can_touch(&self) -> bool {
        self.parent.is_none() && self.person().map_or(self.handle().is_some(), |_| !self.is_dead())
    }
}

impl World {
    pub(crate) fn sense_touches(&mut self) {
        if self.in_use.touches {
            self.in_turns(Stage::Touches, Self::sense_touches_of);
        }
    }

    fn sense_touches_of(&mut self, index: usize) {
        let entity = &self.entities[index];
        if !entity.is(Property::Contacts) {
            return;
        }
        let mut touches = Vec::new();
        if entity.can_touch() {
            touches.extend(
                self.touches_of_body(entity).chain(self.touches_with_people(entity)).take(bounds::TOUCHES_AT_ONCE),
            );
        }
        // Of several that begin on one side of one thing, the hardest is told.
        touches.sort_by(|a, b| b.impulse.total_cmp(&a.impulse));
        let known = &mut self.entities[index].extras_mut().touching;
        let before = std::mem::take(known);
        for touch in touches {
            let is_same = |&(other, normal): &(Touched, Vec3)| {
                other == touch.other && (matches!(other, Touched::Entity(_)) || normal.dot(touch.normal) > SAME_SIDE)
            };
            if self.live && !before.iter().chain(known.iter()).any(is_same) {
                self.events.push(Event::Touch(touch));
            }
            known.push((touch.other, touch.normal));
        }
    }

    fn touches_of_body(&self, entity: &Entity) -> impl Iterator<Item = Touch> {
        let (id, own) = (entity.id, entity.handle().map(|handle| self.physics.bodies[handle].colliders()[0]));
        let pairs = own.into_iter().flat_map(|own| self.physics.contact_pairs_with(own).map(move |pair| (own, pair)));
        pairs.filter_map(move |(own, pair): (_, &ContactPair)| {
            self.nav.layout.meter.charge(cost::PIECE);
            let impulse = pair.total_impulse_magnitude();
            let (manifold, contact) = pair.find_deepest_contact().filter(|_| pair.has_any_active_contact())?;
            let [first, second] = [pair.collider1, pair.collider2].map(|handle| self.physics.colliders.get(handle));
            // What has bounced is apart again, so the point is taken from the other, as it is now.
            let (other, point, normal) = match pair.collider1 == own {
                true => (second?, contact.local_p2, -manifold.data.normal),
                false => (first?, contact.local_p1, manifold.data.normal),
            };
            let touch = Touch {
                entity: id,
                other: self.touched(other),
                position: *other.position() * point + 0.0,
                normal: normal + 0.0,
                impulse,
            };
            (impulse > 0.0 || contact.dist <= 0.0).then_some(touch)
        })
    }

    fn touched(&self, collider: &Collider) -> Touched {
        let Some(handle) = collider.parent() else { return Touched::Map };
        match self.physics.bodies[handle].user_data as u32 {
            0 => self.parts.iter().position(|part| part.handle == handle).map_or(Touched::Map, Touched::Part),
            id => Touched::Entity(EntityId(id)),
        }
    }

    /// Those in which either is a person. A person's with the map are not told: it nearly always has one.
    fn touches_with_people(&self, entity: &Entity) -> impl Iterator<Item = Touch> {
        let (layout, is_person) = (&self.nav.layout, entity.person().is_some());
        layout.meter.charge_each(self.entities.len(), cost::GLANCE);
        let is_near = move |other: &&Entity| {
            let reach = entity.half_size.length() + other.half_size.length() + GAP_M;
            (is_person || other.person().is_some())
                && other.center().distance_squared(entity.center()) <= reach * reach
                && other.id != entity.id
                && other.can_touch()
                && other.collides_with(entity)
        };
        let entities = self.entities.iter().filter(is_near).map(|other| {
            let (pose, shape) = other.whole_body();
            (Touched::Entity(other.id), pose, shape, self.velocity_before(other))
        });
        let (pose, shape) = entity.whole_body();
        let area = is_person.then(|| shape.compute_aabb(&pose).loosened(GAP_M));
        let parts = area.into_iter().flat_map(move |area| layout.parts.within(&area)).filter_map(move |solid| {
            let Owner::Part(index) = solid.owner else { return None };
            layout.meter.charge_each(area.map_or(0, |area| solid.pieces_in(&area).count()), cost::CONTACT);
            Some((
                Touched::Part(index),
                solid.pose,
                solid.shape.clone(),
                self.velocity_of(solid.owner, entity.position),
            ))
        });
        entities.chain(parts).filter_map(move |(other, other_pose, other_shape, velocity)| {
            layout.meter.charge(cost::CONTACT * 2);
            let contact = parry3d::query::contact(&other_pose, &*other_shape, &pose, &*shape, GAP_M).ok()??;
            let (position, normal) = (contact.point1 + 0.0, contact.normal1 + 0.0);
            let impulse = (velocity - self.velocity_before(entity)).dot(normal).max(0.0) * PERSON_KG + 0.0;
            (normal.is_finite() && position.is_finite()).then_some(Touch {
                entity: entity.id,
                other,
                position,
                normal,
                impulse,
            })
        })
    }

    /// A person has been stopped by what it ran into, so its speed is taken from the step before.
    fn velocity_before(&self, entity: &Entity) -> Vec3 {
        let [then, now] = [2, 1].map(|ago| entity.pose_at(self.steps.saturating_sub(ago)).translation);
        if entity.person().is_some() { (now - then) / DT } else { entity.velocity }
    }
}
