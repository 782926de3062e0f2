//! The shapes of props, and turning, spinning and striking things.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle, SharedShape};
use runhost_model::kinds::{PropKind, Shape};
use runhost_model::{EntityId, Property, TICKS_PER_SECOND, bounds};

use crate::entity::Prop;
use crate::meter::cost;
use crate::properties::groups_of;
use crate::{Class, Entity, Placement, Refused, World, seams};

/// People are not in the solver, and have no mass of their own.
pub(crate) const PERSON_KG: f32 = 80.0;
/// How long whoever threw something is to blame for what comes of it.
const SHOVE_BLAME_TICKS: u32 = 4 * TICKS_PER_SECOND;

pub(crate) fn round_shape(kind: &PropKind) -> Option<SharedShape> {
    let [radius, half_height, _] = kind.size.map(|side| side / 2.0);
    match kind.shape {
        Shape::Ball => Some(SharedShape::ball(radius)),
        Shape::Cylinder => Some(SharedShape::cylinder(half_height, radius)),
        Shape::Box | Shape::Hull => None,
    }
}

impl World {
    pub(crate) fn prop_of_kind(&mut self, name: &str, kind: &PropKind) -> Prop {
        let [x, y, z] = kind.size.map(|side| side / 2.0);
        let shape = if kind.shape == Shape::Hull { self.hull(name, kind) } else { round_shape(kind) };
        let handle = kind.solid.then(|| {
            let collider = shape.clone().map_or_else(|| ColliderBuilder::cuboid(x, y, z), ColliderBuilder::new);
            let collider =
                collider.mass(kind.mass).friction(Property::Friction.fallback()).collision_groups(groups_of(0, 0));
            if kind.mass > 0.0 {
                self.physics.insert(RigidBodyBuilder::dynamic(), collider).0
            } else {
                self.physics.insert(RigidBodyBuilder::fixed(), collider.active_hooks(seams::hooks(self.simulation()))).0
            }
        });
        Prop { handle, shape, ..Prop::default() }
    }

    /// `None` for corners that enclose nothing, which only a forged manifest has.
    fn hull(&mut self, name: &str, kind: &PropKind) -> Option<SharedShape> {
        if !self.hulls.contains_key(name) {
            self.nav.layout.meter.charge_each(kind.hull.len(), cost::CONTACT * 4);
            let corners: Vec<Vec3> = kind.hull.iter().copied().map(Vec3::from).collect();
            self.hulls.insert(name.to_owned(), SharedShape::convex_hull(&corners)?);
        }
        self.hulls.get(name).cloned()
    }

    pub fn set_rotation(&mut self, id: EntityId, rotation: Quat) -> Result<(), Refused> {
        let index = self.entities.find(id)?;
        let entity = &self.entities[index];
        if entity.class() == Class::Person || entity.parent.is_some() {
            return Err(format!("entity {id} can't be turned: it is a person, or is carried"));
        }
        self.stop_prop(index);
        self.turn_to(index, rotation);
        self.carry_riders_of(index);
        Ok(())
    }

    pub(crate) fn turn_to(&mut self, index: usize, rotation: Quat) {
        self.body_changes(index);
        let entity = &mut self.entities[index];
        entity.rotation = rotation;
        let pose = (entity.position, rotation);
        entity.prop_mut().into_iter().for_each(|prop| prop.rest = pose);
        if let Some(handle) = entity.handle() {
            self.was_rearranged = true;
            self.physics.bodies[handle].set_rotation(rotation, true);
        }
        entity.car_mut().into_iter().for_each(|car| car.unpark(&mut self.physics));
    }

    pub fn spin_of(&self, entity: &Entity) -> Vec3 {
        let body = entity.handle().filter(|_| entity.parent.is_none()).map(|handle| &self.physics.bodies[handle]);
        let moving = entity.prop().and_then(|prop| prop.moving.as_ref());
        moving.map(|moving| moving.stride.spin()).or(body.map(|body| body.angvel())).unwrap_or_default() + 0.0
    }

    pub fn set_spin(&mut self, id: EntityId, spin: Vec3) -> Result<(), Refused> {
        let index = self.find_movable(id)?;
        let handle =
            self.entities[index].handle().ok_or_else(|| format!("entity {id} is a person, who has no spin"))?;
        if !self.entities[index].is(Property::Frozen) {
            self.physics.bodies[handle].set_angvel(spin.clamp_length_max(bounds::SPIN), true);
        }
        Ok(())
    }

    pub fn set_velocity(&mut self, id: EntityId, velocity: Vec3) -> Result<(), Refused> {
        self.find_movable(id).map(|index| self.give_velocity(index, velocity))
    }

    pub fn apply_impulse(
        &mut self,
        id: EntityId,
        impulse: Vec3,
        at: Option<Vec3>,
        by: Option<EntityId>,
    ) -> Result<(), Refused> {
        let index = self.find_movable(id)?;
        self.check_culprit(by)?;
        let entity = &self.entities[index];
        let Some(handle) = entity.handle() else {
            self.shove(index, impulse / PERSON_KG, by);
            return Ok(());
        };
        // A body that has just been made learns its mass only in a step.
        let body = &mut self.physics.bodies[handle];
        body.recompute_mass_properties_from_colliders(&self.physics.colliders);
        body.apply_impulse_at_point(impulse, at.unwrap_or(body.center_of_mass()), true);
        body.set_angvel(body.angvel().clamp_length_max(bounds::SPIN), true);
        let change = body.linvel() - entity.velocity;
        self.shove(index, change, by);
        Ok(())
    }

    /// Adds to the velocity of whatever can be moved, and remembers who is to blame.
    pub(crate) fn shove(&mut self, index: usize, change: Vec3, by: Option<EntityId>) {
        if self.is_movable(&self.entities[index]) && change != Vec3::ZERO {
            self.give_velocity(index, self.entities[index].velocity + change);
            // A tap doesn't take the blame for a car that was at speed already.
            let entity = &self.entities[index];
            if entity.class() != Class::Car || change.length() * 2.0 >= entity.velocity.length() {
                self.note_shover(index, by);
            }
        }
    }

    /// Throws what stands on a prop, if that has the property `launch`.
    pub(crate) fn launch_from(&mut self, pad: EntityId, index: usize) {
        let Some(pad) = self.get(pad).filter(|pad| self.in_use.launchers && pad.is(Property::Launch)) else { return };
        let (up, entity) = (pad.rotation * Vec3::Y, &self.entities[index]);
        let velocity = entity.handle().map_or(entity.velocity, |handle| self.physics.bodies[handle].linvel());
        let lacking = (pad.value(Property::Launch) - (velocity - pad.velocity).dot(up)).max(0.0);
        self.give_velocity(index, velocity + up * lacking);
    }

    pub(crate) fn note_shover(&mut self, index: usize, by: Option<EntityId>) {
        if let Some(by) = by {
            self.entities[index].extras_mut().shover = Some((by, self.steps));
        }
    }

    pub fn shover_of(&self, entity: &Entity) -> Option<EntityId> {
        let (by, step) = entity.extras.as_ref()?.shover?;
        (self.steps - step <= SHOVE_BLAME_TICKS).then_some(by)
    }

    fn is_movable(&self, entity: &Entity) -> bool {
        let is_loose = |handle: RigidBodyHandle| self.physics.bodies[handle].is_dynamic();
        entity.parent.is_none() && (entity.person().is_some() || entity.handle().is_some_and(is_loose))
    }

    fn find_movable(&self, id: EntityId) -> Result<usize, Refused> {
        let index = Some(self.entities.find(id)?).filter(|&index| self.is_movable(&self.entities[index]));
        index.ok_or_else(|| format!("entity {id} doesn't move by itself: it is carried, has no mass, or is not solid"))
    }

    /// All of them, or if one is refused, none.
    pub fn place_props(&mut self, places: &[(EntityId, Placement)]) -> Result<(), Refused> {
        let indexes: Vec<usize> =
            places.iter().map(|(id, _)| self.entities.find_of(*id, Class::Prop)).collect::<Result<_, _>>()?;
        for (index, (_, at)) in indexes.into_iter().zip(places) {
            self.unparent(index);
            self.put(index, *at);
        }
        let placed: BTreeSet<EntityId> = places.iter().map(|(id, _)| *id).collect();
        self.nav.layout.meter.charge_each(self.entities.len(), cost::SKIM);
        for index in 0..self.entities.len() {
            let load = &mut self.entities[index];
            // It has jumped through space with its carrier, and crosses no zone on the way.
            load.zoned_at.take_if(|_| load.parent.is_some_and(|carrier| placed.contains(&carrier)));
        }
        Ok(())
    }
}
