//! Putting things into the world, changing them, and taking them out.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};
use parry3d::bounding_volume::Aabb;
use rapier3d::prelude::Pose;
use runhost_artifact::hint;
use runhost_model::{Controls, EntityId, Property, bounds};

use crate::arsenal::Arsenal;
use crate::car::Car;
use crate::entity::{Body, Person};
use crate::meter::cost;
use crate::verbs::Abilities;
use crate::{Class, Entity, Health, Placement, Refused, Side, TOP_SPEED, World};

/// A person or car is set on ground that is this near, above or below.
const GROUND_REACH_M: f32 = 1.0;
/// A car isn't set into a crack that something of this size would bridge.
const CRACK_HALF_SIZE: Vec3 = Vec3::new(0.35, 0.9, 0.35);

impl World {
    /// An id for a pawn, which keeps it through every spawn.
    pub fn new_id(&mut self) -> EntityId {
        self.entities.new_id()
    }

    /// Puts a player's pawn into the world, in place of what was there under its id. The limit never keeps one out.
    pub fn spawn_pawn(&mut self, id: EntityId, kind: &str, side: Side, at: Placement) -> Result<(), Refused> {
        let (body, size, health) = self.person_of_kind(kind)?;
        self.discard(id);
        let index = self.insert(id, kind, body, size, Some(health), at);
        self.entities[index].side = side;
        Ok(())
    }

    pub fn spawn(&mut self, class: Class, kind: &str, at: Placement) -> Result<EntityId, Refused> {
        if self.entities.len() >= self.setup.most_entities {
            return Err(format!(
                "the room is at its limit of {} entities; remove some first",
                self.setup.most_entities
            ));
        }
        let kinds = self.kinds.clone();
        let (body, size, health) = match class {
            Class::Person => {
                let (mut body, size, health) = self.person_of_kind(kind)?;
                if let Body::Person(person) = &mut body {
                    person.mind = Some(Box::default());
                }
                (body, size, Some(health))
            }
            Class::Car => {
                let tuning = named(&kinds.cars, "kind of car", kind)?;
                (
                    Body::Car(Box::new(Car::new(&mut self.physics, tuning, self.setup.simulation))),
                    tuning.size,
                    Some(tuning.health),
                )
            }
            Class::Prop => {
                let tuning = named(&kinds.props, "kind of prop", kind)?;
                (Body::Prop(self.prop_of_kind(kind, tuning)), tuning.size, tuning.health)
            }
        };
        let id = self.entities.new_id();
        self.insert(id, kind, body, size, health, at);
        Ok(id)
    }

    pub fn check_person_kind(&self, kind: &str) -> Result<(), Refused> {
        self.person_of_kind(kind).map(drop)
    }

    fn person_of_kind(&self, kind: &str) -> Result<(Body, [f32; 3], f32), Refused> {
        let tuning = named(&self.kinds.people, "kind of person", kind)?;
        let person = Person {
            speed: tuning.speed,
            jump_speed: tuning.jump_speed,
            gravity: 1.0,
            upright_half_height: None,
            arsenal: Arsenal::of_kind(&self.kinds, tuning)?,
            abilities: Abilities::at_spawn(&self.kinds),
            seat: None,
            keeps_using: false,
            holding: None,
            pace: f32::INFINITY,
            controls: Controls::default(),
            lag: 0,
            mind: None,
            grounded: false,
            footing: Default::default(),
            clearing: None,
            usable: None,
            unstick_after: 0,
            resting: false,
            shove: Vec3::ZERO,
            place: 0,
            may_fire_at: 0.0,
            safe_from_cars_until: 0,
            died_at: None,
        };
        Ok((Body::Person(person), tuning.size, tuning.health))
    }

    fn insert(
        &mut self,
        id: EntityId,
        kind: &str,
        body: Body,
        size: [f32; 3],
        health: Option<f32>,
        at: Placement,
    ) -> usize {
        let (kind, values) = match self.kinds_met.get_key_value(kind) {
            Some((kind, values)) => (kind.clone(), values.clone()),
            None => (Arc::from(kind), Arc::new(self.kinds.values_of(kind))),
        };
        self.kinds_met.entry(kind.clone()).or_insert_with(|| values.clone());
        let index = self.entities.insert(Entity {
            id,
            kind,
            position: at.position,
            velocity: Vec3::ZERO,
            health: health.map(|full| Health { now: full, full }),
            side: Side::Neutral,
            parent: None,
            label: None,
            prompt: None,
            values,
            holding: 0,
            extras: None,
            rotation: Quat::IDENTITY,
            half_size: Vec3::from(size) / 2.0,
            body,
            zones: Vec::new(),
            zoned_at: None,
            has_passed_a_zone: false,
            has_fallen: false,
            scenery: Aabb::new_invalid(),
            last_safe: at,
            history: None,
        });
        if let Some(handle) = self.entities[index].handle() {
            self.physics.bodies[handle].user_data = id.0.into();
        }
        self.put(index, at);
        self.apply_properties(index);
        self.note_arsenal(index);
        index
    }

    /// Stands an entity at `at`, upright and at rest. People and cars are set on the ground if that is near.
    pub(crate) fn put(&mut self, index: usize, mut at: Placement) {
        self.terrain().bounds().confine(&mut at.position, &mut Vec3::default());
        let entity = &self.entities[index];
        if entity.class() != Class::Prop && self.simulation().people_have_footing() {
            let half_size = if entity.class() == Class::Car { CRACK_HALF_SIZE } else { entity.half_size };
            self.list_fixed_props();
            at.position.y = self.ground_under(at.position, half_size, GROUND_REACH_M).unwrap_or(at.position.y);
        } else if entity.class() != Class::Prop {
            at.position = self.nav.layout.ground_below(at.position + Vec3::Y, 2.0).unwrap_or(at.position);
        }
        self.put_exactly(index, at);
    }

    pub(crate) fn put_exactly(&mut self, index: usize, at: Placement) {
        self.stop_prop(index);
        self.body_changes(index);
        let entity = &mut self.entities[index];
        entity.position = at.position + Vec3::Y * entity.height_of_position();
        (entity.velocity, entity.last_safe, entity.has_fallen) = (Vec3::ZERO, at, false);
        match entity.person_mut() {
            Some(person) => {
                person.controls.set_look(at.yaw, 0.0);
                (person.grounded, person.resting, person.footing) = (false, false, Default::default());
            }
            None => entity.rotation = Quat::from_rotation_y(at.yaw),
        }
        entity.forget_history();
        let pose = (entity.position, entity.rotation);
        entity.prop_mut().into_iter().for_each(|prop| prop.rest = pose);
        if let Some(handle) = entity.handle() {
            self.was_rearranged = true;
            let body = &mut self.physics.bodies[handle];
            body.set_enabled(true);
            body.set_position(Pose::from_parts(entity.position, entity.rotation), true);
            body.set_linvel(Vec3::ZERO, true);
            body.set_angvel(Vec3::ZERO, true);
        }
        if let Some(car) = entity.car_mut() {
            car.unpark(&mut self.physics);
            (car.support.on, car.support.velocity) = (None, Vec3::ZERO);
        }
    }

    pub fn place(&mut self, id: EntityId, at: Placement) -> Result<(), Refused> {
        let index = self.entities.find(id)?;
        self.unparent(index);
        self.put(index, at);
        self.carry_riders_of(index);
        self.jump_with_load(index);
        Ok(())
    }

    pub fn remove(&mut self, id: EntityId) -> Result<(), Refused> {
        if self.entities[self.entities.find(id)?].is_pawn() {
            return Err(format!("entity {id} is a player's pawn, which only the host removes"));
        }
        self.discard(id);
        Ok(())
    }

    /// Takes an entity out if it is there, a pawn too. What it held is set down.
    pub fn discard(&mut self, id: EntityId) {
        let Some(index) = self.entities.index_of(id) else { return };
        self.release_abilities(index);
        self.stop_prop(index);
        self.unload(index);
        self.unparent(index);
        self.leave_zones(index);
        self.body_changes(index);
        self.nav.layout.meter.charge_each(self.entities.len() - index, cost::GLANCE);
        if let Some(handle) = self.entities.remove(index).handle() {
            self.physics.remove_body(handle);
        }
    }

    /// `lag` is how many ticks behind the player sees others.
    pub fn set_controls(&mut self, pawn: EntityId, controls: Controls, lag: u32) {
        let Some(entity) = self.entities.index_of(pawn).map(|index| &mut self.entities[index]) else { return };
        if let Some(person) = entity.person_mut().filter(|person| person.died_at.is_none()) {
            (person.controls, person.lag) = (controls, lag.min(bounds::REWIND_TICKS));
        }
    }

    pub fn push(&mut self, id: EntityId, velocity: Vec3) -> Result<(), Refused> {
        let index = self.entities.find(id)?;
        let entity = &mut self.entities[index];
        if entity.parent.is_some() || (entity.person().is_none() && entity.handle().is_none()) {
            return Err(format!("entity {id} doesn't move by itself: it is carried, or not solid"));
        }
        let pushed = entity.velocity + velocity;
        self.give_velocity(index, pushed);
        Ok(())
    }

    /// A car or prop that is frozen, or has a motion, goes on as it does.
    pub(crate) fn give_velocity(&mut self, index: usize, velocity: Vec3) {
        let (entity, pushed) = (&mut self.entities[index], velocity.clamp_length_max(TOP_SPEED));
        if entity.person().is_none() && (entity.is(Property::Frozen) || entity.motion().is_some()) {
            return;
        }
        if let Some(person) = entity.person_mut() {
            (person.resting, person.grounded) = (false, person.grounded && pushed.y <= 0.0);
        }
        if let Some(handle) = entity.handle() {
            self.physics.bodies[handle].set_linvel(pushed, true);
        }
        entity.velocity = pushed;
    }

    pub fn heal(&mut self, id: EntityId, amount: f32) -> Result<(), Refused> {
        let health = self.health_mut(id)?;
        if health.now > 0.0 {
            health.now = health.full.min(health.now + amount);
        }
        Ok(())
    }

    pub fn set_full_health(&mut self, id: EntityId, full: f32) -> Result<(), Refused> {
        self.entities.find_alive(id)?;
        *self.health_mut(id)? = Health { now: full, full };
        Ok(())
    }

    fn health_mut(&mut self, id: EntityId) -> Result<&mut Health, Refused> {
        self.entity_mut(id)?.health.as_mut().ok_or_else(|| format!("entity {id} has no health; give its kind some"))
    }

    pub fn set_side(&mut self, id: EntityId, side: Side) -> Result<(), Refused> {
        let entity = self.entity_mut(id)?;
        if entity.is_pawn() {
            return Err(format!("entity {id} is a player's pawn, which is on its seat's team"));
        }
        entity.side = side;
        Ok(())
    }

    /// For a seat that now plays for another team.
    pub fn set_pawn_side(&mut self, pawn: EntityId, side: Side) {
        self.entity_mut(pawn).into_iter().for_each(|pawn| pawn.side = side);
    }

    pub fn set_disguise(&mut self, id: EntityId, kind: Option<&str>) -> Result<(), Refused> {
        let index = self.entities.find_of(id, Class::Person)?;
        if let Some(kind) = kind.filter(|&kind| !self.kinds.people.contains_key(kind)) {
            named(&self.kinds.props, "kind of person or prop", kind)?;
        }
        self.entities[index].extras_mut().disguise = kind.map(Arc::from);
        Ok(())
    }

    pub fn set_label(&mut self, id: EntityId, label: Option<&str>) -> Result<(), Refused> {
        self.entity_mut(id).map(|entity| entity.label = label.map(Arc::from))
    }

    pub fn set_prompt(&mut self, id: EntityId, prompt: Option<&str>) -> Result<(), Refused> {
        self.entity_mut(id).map(|entity| entity.prompt = prompt.map(Arc::from))
    }

    pub fn set_pickup(&mut self, id: EntityId, pickup: bool) -> Result<(), Refused> {
        let index = self.entities.find_of(id, Class::Prop)?;
        if let Body::Prop(prop) = &mut self.entities[index].body {
            prop.pickup = pickup;
            prop.touching.clear();
        }
        Ok(())
    }

    pub fn lock_car(&mut self, id: EntityId, locked: bool) -> Result<(), Refused> {
        let index = self.entities.find_of(id, Class::Car)?;
        self.entities[index].car_mut().into_iter().for_each(|car| car.locked = locked);
        Ok(())
    }

    pub(crate) fn entity_mut(&mut self, id: EntityId) -> Result<&mut Entity, Refused> {
        self.entities.find(id).map(|index| &mut self.entities[index])
    }
}

pub(crate) fn named<'a, T>(table: &'a BTreeMap<String, T>, what: &str, name: &str) -> Result<&'a T, Refused> {
    table.get(name).ok_or_else(|| format!("the manifest has no {what} {name:?}; {}", hint(name, table.keys())))
}
