//! Starting and stopping motions, and the props that follow one. Parts follow theirs in `parts`.

use std::sync::Arc;

use glam::{Quat, Vec3};
use rapier3d::prelude::{Pose, RigidBodyType};
use runhost_model::{Motion, Mover, bounds};
use serde::{Deserialize, Serialize};

use crate::meter::cost;
use crate::motion::{self, Attitude, Stride};
use crate::solid::{Owner, Solid, Solids};
use crate::{Class, Course, Entity, Refused, World};

#[derive(Serialize, Deserialize)]
pub(crate) struct Moving {
    pub motion: Arc<Motion>,
    pub stride: Stride,
}

impl Entity {
    pub(crate) fn motion(&self) -> Option<&Arc<Motion>> {
        Some(&self.prop()?.moving.as_ref()?.motion)
    }
}

impl World {
    pub fn set_motion(&mut self, mover: &Mover, course: Option<Course>) -> Result<(), Refused> {
        self.nav.layout.meter.charge_each(self.parts.len() + self.entities.len(), cost::SKIM * 2);
        if course.is_some() && !self.is_moving(mover)? && self.motions().count() >= bounds::MOVERS {
            return Err(format!("at most {} parts and props have a motion at once; stop one first", bounds::MOVERS));
        }
        let others = self.motions().filter(|(other, _)| other != mover).map(|(_, motion)| motion.keyframes.len());
        if course.as_ref().is_some_and(|course| course.keyframes.len() + others.sum::<usize>() > bounds::ROOM_KEYFRAMES)
        {
            return Err(format!(
                "a room's motions have at most {} keyframes in all; stop one first",
                bounds::ROOM_KEYFRAMES
            ));
        }
        let id = match mover {
            Mover::Part(name) => return self.set_part_motion(name, course),
            Mover::Prop(id) => *id,
        };
        let index = self.entities.find_of(id, Class::Prop)?;
        let entity = &self.entities[index];
        let is_loose = entity.handle().is_some_and(|handle| self.physics.bodies[handle].is_dynamic());
        let prop = entity.prop().filter(|prop| !is_loose && entity.parent.is_none() && prop.flight.is_none());
        let rest =
            prop.ok_or_else(|| format!("prop {id} can't have a motion: it has a mass, is carried, or was fired"))?.rest;
        let Some(course) = course else {
            self.stop_prop(index);
            return Ok(());
        };
        let attitude =
            Attitude { offset: entity.position - rest.0, rotation: entity.rotation * rest.1.inverse(), pivot: rest.0 };
        let motion = course.start(self.steps, attitude, rest, entity.half_size.length())?;
        self.start_prop(index, Arc::new(motion));
        Ok(())
    }

    pub fn is_moving(&self, mover: &Mover) -> Result<bool, Refused> {
        match mover {
            Mover::Part(name) => self.part_named(name).map(|index| self.parts[index].is_under_way()),
            Mover::Prop(id) => {
                self.entities.find_of(*id, Class::Prop).map(|index| self.entities[index].motion().is_some())
            }
        }
    }

    /// Another number whenever [`motions`](Self::motions) may be others.
    pub fn motions_edition(&self) -> u32 {
        self.motions_edition
    }

    pub fn motions(&self) -> impl Iterator<Item = (Mover, &Arc<Motion>)> {
        let parts = self.parts.iter().filter_map(|part| Some((part.motion.as_ref()?, part.name())));
        let props = self.entities.iter().filter_map(|prop| Some((Mover::Prop(prop.id), prop.motion()?)));
        parts.map(|(motion, name)| (Mover::Part(name.to_owned()), motion)).chain(props)
    }

    pub(crate) fn start_prop(&mut self, index: usize, motion: Arc<Motion>) {
        self.body_changes(index);
        let Some(prop) = self.entities[index].prop_mut() else { return };
        let stride = prop.moving.as_ref().map(|moving| moving.stride).unwrap_or_default();
        prop.moving = Some(Box::new(Moving { motion, stride }));
        if let Some(handle) = prop.handle {
            self.physics.bodies[handle].set_body_type(RigidBodyType::KinematicPositionBased, true);
        }
        self.in_use.moving_props = true;
        self.motions_edition += 1;
    }

    /// Leaves a prop that has a motion where it is. Anything else is left alone.
    pub(crate) fn stop_prop(&mut self, index: usize) {
        let entity = &mut self.entities[index];
        let Some(moving) = entity.prop_mut().and_then(|prop| prop.moving.take()) else { return };
        entity.velocity = Vec3::ZERO;
        self.motions_edition += 1;
        if let Some(handle) = entity.handle() {
            self.physics.bodies[handle].set_body_type(RigidBodyType::Fixed, true);
            self.carry_props(handle, -moving.stride.velocity);
            self.body_changes(index);
        }
    }

    pub(crate) fn move_props(&mut self) {
        if !self.in_use.moving_props {
            return;
        }
        for index in 0..self.entities.len() {
            let Some(motion) = self.entities[index].motion() else { continue };
            if motion::is_over(motion, self.steps) {
                self.stop_prop(index);
            } else {
                self.move_prop(index, false);
            }
        }
        self.list_fixed_props();
        self.list_moving_props();
    }

    /// With `is_there`, the step has been taken already.
    pub(crate) fn move_prop(&mut self, index: usize, is_there: bool) {
        let entity = &mut self.entities[index];
        let Some(moving) = entity.prop_mut().and_then(|prop| prop.moving.as_mut()) else { return };
        let (attitude, stride) = motion::follow(&moving.motion, self.steps);
        let (middle, rotation) = (Vec3::from(moving.motion.rest.0), Quat::from_array(moving.motion.rest.1));
        let before = std::mem::replace(&mut moving.stride, stride);
        entity.velocity = stride.velocity_at(entity.position);
        (entity.position, entity.rotation) = (attitude.apply(middle), (attitude.rotation * rotation).normalize());
        let Some(handle) = entity.handle() else { return };
        let (body, pose) = (&mut self.physics.bodies[handle], Pose::from_parts(entity.position, entity.rotation));
        if is_there || stride.is_still() {
            body.set_position(pose, true);
        } else {
            body.set_next_kinematic_position(pose);
        }
        if !is_there {
            self.carry_props(handle, stride.velocity - before.velocity);
        }
    }

    pub(crate) fn list_moving_props(&mut self) {
        let moving = self.entities.iter().filter(|prop| prop.motion().is_some() && prop.handle().is_some());
        let solids: Vec<Solid> = moving.map(Entity::solid).collect();
        self.nav.layout.meter.charge_each(solids.len(), cost::INDEX);
        if !solids.is_empty() {
            (self.was_rearranged, self.supports_changed) = (true, true);
            self.entities.iter_mut().filter_map(Entity::person_mut).for_each(|person| person.resting = false);
        }
        self.nav.layout.movers = Solids::new(solids);
    }

    /// What a part or a prop with a motion did in the last step.
    pub(crate) fn stride_of(&self, owner: Owner) -> Stride {
        match owner {
            Owner::Part(index) => self.parts.get(index).map(|part| part.stride),
            Owner::Entity(id) if self.in_use.moving_props => {
                self.get(id).and_then(|prop| Some(prop.prop()?.moving.as_ref()?.stride))
            }
            _ => None,
        }
        .unwrap_or_default()
    }
}
