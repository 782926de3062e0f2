//! What is in the world, and the list that holds it.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use glam::{EulerRot, Quat, Vec3};
use parry3d::bounding_volume::Aabb;
use rapier3d::prelude::{Pose, RigidBodyHandle, SharedShape};
use runhost_model::kinds::{Class, MOVEMENT};
use runhost_model::saving::as_json;
use runhost_model::{Controls, EntityId, OwnMotion, Properties, Property, SeatIndex, TeamIndex, Usable, bounds};
use serde::{Deserialize, Serialize};

use crate::arsenal::Arsenal;
use crate::car::Car;
use crate::math::{self, Placement};
use crate::movers::Moving;
use crate::orders::Mind;
use crate::projectiles::Flight;
use crate::using::Holding;
use crate::verbs::Abilities;
use crate::walk::{Clearing, Footing};
use crate::{Refused, Touched, UseRule};

pub(crate) const HISTORY: usize = bounds::REWIND_TICKS as usize + 1;

pub(crate) type Values = [f32; Property::ALL.len()];

#[derive(Serialize, Deserialize)]
pub struct Entity {
    pub id: EntityId,
    pub kind: Arc<str>,
    /// A person's feet, or the centre of a car's or prop's box.
    pub position: Vec3,
    pub velocity: Vec3,
    pub health: Option<Health>,
    pub side: Side,
    /// The car that a person sits in, or whatever carries a prop.
    pub parent: Option<EntityId>,
    pub label: Option<Arc<str>>,
    pub prompt: Option<Arc<str>>,
    /// Every property in force. It shares its kind's until it differs, which keeps a room small in the cache.
    pub(crate) values: Arc<Values>,
    /// The abilities whose `holding` is among them.
    pub(crate) holding: u16,
    pub(crate) extras: Option<Box<Extras>>,
    /// A person stays upright; its heading is in its controls.
    pub(crate) rotation: Quat,
    pub(crate) half_size: Vec3,
    pub(crate) body: Body,
    /// The zones that it is in, by index.
    pub(crate) zones: Vec<usize>,
    /// Where its zones were last worked out, unless it has jumped through space since.
    pub(crate) zoned_at: Option<(Vec3, Quat)>,
    /// It counts as in a zone that it has gone right through.
    pub(crate) has_passed_a_zone: bool,
    /// The part of the map that rapier has been given for its body's sake.
    pub(crate) scenery: Aabb,
    /// Where it is put back if it falls out of the world.
    pub(crate) last_safe: Placement,
    /// It was put back, and has not stood since.
    pub(crate) has_fallen: bool,
    /// The last steps' poses of a person or car, for rewinding shots.
    pub(crate) history: Option<Box<[(Vec3, Quat); HISTORY]>>,
}

/// What few entities have.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Extras {
    /// The properties that the mission has set for it.
    pub overrides: Properties,
    /// Those of them that clients are told.
    pub public_overrides: Option<Arc<Properties>>,
    pub disguise: Option<Arc<str>>,
    pub use_rule: Option<UseRule>,
    /// Who last threw it, and in which step.
    pub shover: Option<(EntityId, u32)>,
    /// What it touched in the last step, and from which side.
    pub touching: Vec<(Touched, Vec3)>,
    /// The nearest first.
    pub seen: Vec<EntityId>,
    /// The step at which a prop that has blown up is removed.
    pub gone_at: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health {
    pub now: f32,
    pub full: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Side {
    Neutral,
    Hostile,
    Team(TeamIndex),
}

impl Side {
    pub fn fights(self, other: Self) -> bool {
        self != other && self != Self::Neutral && other != Self::Neutral
    }

    /// The neutral are each on their own.
    pub fn is_with(self, other: Self) -> bool {
        self == other && self != Self::Neutral
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Body {
    Person(Person),
    Car(Box<Car>),
    Prop(Prop),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Person {
    /// With sprinting and crouching taken into account.
    pub speed: f32,
    pub jump_speed: f32,
    pub gravity: f32,
    /// While it crouches, half its height upright.
    pub upright_half_height: Option<f32>,
    pub arsenal: Arsenal,
    pub abilities: Abilities,
    pub seat: Option<SeatIndex>,
    /// Its player has `use` down, and what that is held on.
    pub keeps_using: bool,
    pub holding: Option<Holding>,
    /// The fastest that it goes on its orders.
    pub pace: f32,
    pub controls: Controls,
    /// How many ticks behind its player sees others.
    pub lag: u32,
    /// The mission's people have one; a pawn has a player instead.
    pub mind: Option<Box<Mind>>,
    pub grounded: bool,
    pub footing: Footing,
    pub clearing: Option<Clearing>,
    /// What a pawn could use.
    #[serde(with = "as_json")]
    pub usable: Option<Usable>,
    /// The step from which it may be moved out of a solid again.
    pub unstick_after: u32,
    /// It stands still on the map, so it need not be moved in every tick.
    pub resting: bool,
    /// What its neighbours push it by in this step.
    pub shove: Vec3,
    /// Its place in its car; 0 drives.
    pub place: usize,
    /// The steps at which it may fire, and may be run over, again.
    pub may_fire_at: f32,
    pub safe_from_cars_until: u32,
    pub died_at: Option<u32>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Prop {
    /// Only a solid prop has a body.
    pub handle: Option<RigidBodyHandle>,
    /// `None` for a box.
    pub shape: Option<SharedShape>,
    /// Where its middle was last put, and how it was turned. Its motions are counted from there.
    pub rest: (Vec3, Quat),
    pub moving: Option<Box<Moving>>,
    /// Where it sits on its carrier, if not on top.
    pub mount: Option<(Vec3, Quat)>,
    pub flight: Option<Box<Flight>>,
    pub pickup: bool,
    /// The pawns that touched it in the last step.
    pub touching: Vec<EntityId>,
}

impl Entity {
    pub fn class(&self) -> Class {
        match self.body {
            Body::Person(_) => Class::Person,
            Body::Car(_) => Class::Car,
            Body::Prop(_) => Class::Prop,
        }
    }

    pub fn is_dead(&self) -> bool {
        self.health.is_some_and(|health| health.now <= 0.0)
    }

    pub fn is_pawn(&self) -> bool {
        self.person().is_some_and(|person| person.mind.is_none())
    }

    pub fn seat(&self) -> Option<SeatIndex> {
        self.person()?.seat
    }

    pub fn value(&self, property: Property) -> f32 {
        self.values[property as usize]
    }

    /// For a property that is a flag.
    pub fn is(&self, property: Property) -> bool {
        self.value(property) != 0.0
    }

    pub fn disguise(&self) -> Option<&Arc<str>> {
        self.extras.as_ref()?.disguise.as_ref()
    }

    pub fn public_overrides(&self) -> Option<&Arc<Properties>> {
        self.extras.as_ref()?.public_overrides.as_ref()
    }

    pub fn is_crouching(&self) -> bool {
        self.person().is_some_and(|person| person.upright_half_height.is_some())
    }

    /// A person's is its heading.
    pub fn whole_rotation(&self) -> Quat {
        self.person().map_or(self.rotation, |person| Quat::from_rotation_y(person.controls.yaw()))
    }

    pub fn is_projectile(&self) -> bool {
        self.prop().is_some_and(|prop| prop.flight.is_some())
    }

    /// Of the box that it fills, before that is turned.
    pub fn half_size(&self) -> Vec3 {
        self.half_size
    }

    pub(crate) fn is_ball(&self) -> bool {
        self.prop().and_then(|prop| prop.shape.as_ref()).is_some_and(|shape| shape.as_ball().is_some())
    }

    pub(crate) fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    pub fn is_in_zone(&self, zone: usize) -> bool {
        self.zones.contains(&zone)
    }

    /// A person's place in its car; 0 drives.
    pub fn place(&self) -> Option<usize> {
        self.person().filter(|_| self.parent.is_some()).map(|person| person.place)
    }

    /// What a pawn's `use` would do.
    pub fn usable(&self) -> Option<Usable> {
        self.person()?.usable
    }

    pub fn is_locked(&self) -> bool {
        self.car().is_some_and(|car| car.locked)
    }

    pub fn driver(&self) -> Option<EntityId> {
        self.car().and_then(|car| car.riders[0])
    }

    /// Yaw, pitch and roll.
    pub fn angles(&self) -> [f32; 3] {
        match self.person() {
            Some(person) => [person.controls.yaw(), person.controls.pitch(), 0.0],
            None => self.rotation.to_euler(EulerRot::YXZ).into(),
        }
    }

    pub fn placement(&self) -> Placement {
        let yaw = self.person().map_or_else(|| math::heading(self.rotation), |person| person.controls.yaw());
        Placement { position: self.position - Vec3::Y * self.height_of_position(), yaw }
    }

    /// How far `position` is above the ground that the entity stands on.
    pub(crate) fn height_of_position(&self) -> f32 {
        match self.body {
            Body::Person(_) => 0.0,
            Body::Car(_) => self.half_size.y + MOVEMENT.ride_height,
            Body::Prop(_) => self.half_size.y,
        }
    }

    pub fn center(&self) -> Vec3 {
        if self.person().is_some() { self.position + Vec3::Y * self.half_size.y } else { self.position }
    }

    /// A car or prop looks from its middle.
    pub fn eye(&self) -> Vec3 {
        if self.person().is_none() {
            return self.position;
        }
        self.position + Vec3::Y * (self.half_size.y * 2.0 * MOVEMENT.eye_share)
    }

    /// The point of its box that is nearest to `point`.
    pub(crate) fn nearest_to(&self, point: Vec3) -> Vec3 {
        self.nearest_within(point, 0.0)
    }

    /// The nearest point that is at least `inset` inside its box.
    pub(crate) fn nearest_within(&self, point: Vec3, inset: f32) -> Vec3 {
        if self.is_ball() {
            return self.position + (point - self.position).clamp_length_max(self.half_size.x - inset);
        }
        let (local, half_size) = (self.rotation.conjugate() * (point - self.center()), self.half_size - inset);
        self.center() + self.rotation * local.clamp(-half_size, half_size)
    }

    pub(crate) fn pose_at(&self, step: u32) -> Pose {
        let now = (self.position, self.rotation);
        let (position, rotation) = self.history.as_ref().map_or(now, |history| history[step as usize % HISTORY]);
        Pose::from_parts(position, rotation)
    }

    /// After a jump through space, so that no shot or zone finds it on the way.
    pub(crate) fn forget_history(&mut self) {
        self.zoned_at = None;
        if self.class() != Class::Prop {
            self.history = Some(Box::new([(self.position, self.rotation); HISTORY]));
        }
    }

    /// Which zero `min` and `max` give for 0 and -0 is left to the compiler, and differs between debug and release
    /// builds. Adding 0 makes both 0, before a hash, an angle or a mission can tell them apart.
    pub(crate) fn drop_signs_of_zeros(&mut self) {
        (self.position, self.velocity) = (self.position + 0.0, self.velocity + 0.0);
        self.rotation = Quat::from_array(self.rotation.to_array().map(|number| number + 0.0));
    }

    pub(crate) fn handle(&self) -> Option<RigidBodyHandle> {
        match &self.body {
            Body::Person(_) => None,
            Body::Car(car) => Some(car.chassis),
            Body::Prop(prop) => prop.handle,
        }
    }

    pub(crate) fn person(&self) -> Option<&Person> {
        if let Body::Person(person) = &self.body { Some(person) } else { None }
    }

    pub(crate) fn person_mut(&mut self) -> Option<&mut Person> {
        if let Body::Person(person) = &mut self.body { Some(person) } else { None }
    }

    pub(crate) fn car(&self) -> Option<&Car> {
        if let Body::Car(car) = &self.body { Some(car) } else { None }
    }

    pub(crate) fn car_mut(&mut self) -> Option<&mut Car> {
        if let Body::Car(car) = &mut self.body { Some(car) } else { None }
    }

    pub(crate) fn prop(&self) -> Option<&Prop> {
        if let Body::Prop(prop) = &self.body { Some(prop) } else { None }
    }

    pub(crate) fn prop_mut(&mut self) -> Option<&mut Prop> {
        if let Body::Prop(prop) = &mut self.body { Some(prop) } else { None }
    }

    /// What a car or prop collides as.
    pub(crate) fn shape(&self) -> SharedShape {
        let own = self.prop().and_then(|prop| prop.shape.clone());
        own.unwrap_or_else(|| SharedShape::cuboid(self.half_size.x, self.half_size.y, self.half_size.z))
    }

    pub fn own_motion(&self) -> OwnMotion {
        let mut own = OwnMotion { velocity: self.velocity.to_array(), ..OwnMotion::default() };
        match &self.body {
            Body::Person(person) => own.grounded = person.grounded,
            Body::Car(car) => (own.yaw_rate, own.steer, own.grounded) = (car.yaw_rate, car.steer, car.grounded),
            Body::Prop(_) => {}
        }
        own
    }
}

/// In order of id, which is the order that everything is done in.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Entities {
    list: Vec<Entity>,
    /// The same order. A search of these stays in the cache.
    ids: Vec<EntityId>,
    last_id: u32,
}

impl Entities {
    pub fn new_id(&mut self) -> EntityId {
        self.last_id += 1;
        EntityId(self.last_id)
    }

    pub fn insert(&mut self, entity: Entity) -> usize {
        let index = self.list.partition_point(|other| other.id < entity.id);
        self.ids.insert(index, entity.id);
        self.list.insert(index, entity);
        index
    }

    pub fn remove(&mut self, index: usize) -> Entity {
        self.ids.remove(index);
        self.list.remove(index)
    }

    pub fn take_all(&mut self) -> Vec<Entity> {
        self.ids.clear();
        std::mem::take(&mut self.list)
    }

    pub fn ids(&self) -> &[EntityId] {
        &self.ids
    }

    pub fn index_of(&self, id: EntityId) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }

    pub fn get_by_id(&self, id: EntityId) -> Option<&Entity> {
        self.index_of(id).map(|index| &self.list[index])
    }

    pub fn find(&self, id: EntityId) -> Result<usize, Refused> {
        self.index_of(id).ok_or_else(|| match id.0 {
            known if (1..=self.last_id).contains(&known) => format!("entity {id} is gone"),
            _ => format!("there never was an entity {id}"),
        })
    }

    pub fn find_of(&self, id: EntityId, class: Class) -> Result<usize, Refused> {
        let index = self.find(id)?;
        if self.list[index].class() == class {
            return Ok(index);
        }
        Err(format!("entity {id} (`{}`) is no {}", self.list[index].kind, format!("{class:?}").to_lowercase()))
    }

    pub fn find_alive(&self, id: EntityId) -> Result<usize, Refused> {
        let index = self.find(id)?;
        if self.list[index].is_dead() { Err(format!("entity {id} is dead")) } else { Ok(index) }
    }

    pub fn remember_poses(&mut self, step: u32) {
        for entity in &mut self.list {
            if let Some(history) = &mut entity.history {
                history[step as usize % HISTORY] = (entity.position, entity.rotation);
            }
        }
    }
}

impl Deref for Entities {
    type Target = [Entity];

    fn deref(&self) -> &[Entity] {
        &self.list
    }
}

impl DerefMut for Entities {
    fn deref_mut(&mut self) -> &mut [Entity] {
        &mut self.list
    }
}
