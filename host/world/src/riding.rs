//! People in cars, and props that are carried.

use glam::{Quat, Vec3};
use runhost_model::EntityId;
use runhost_model::kinds::MOVEMENT;

use crate::math::flat;
use crate::meter::cost;
use crate::{Class, Placement, Refused, World, simulation_1};

/// Of the car's, by whoever jumps out.
const KEPT_SPEED_SHARE: f32 = 0.3;

impl World {
    pub fn board(&mut self, person: EntityId, car: EntityId, drive: bool) -> Result<(), Refused> {
        let (rider, vehicle) = (self.entities.find_of(person, Class::Person)?, self.entities.find_of(car, Class::Car)?);
        self.entities.find_alive(person)?;
        self.entities.find_alive(car)?;
        let riders = self.entities[vehicle].car().map_or(&[][..], |car| &car.riders);
        let mut places = if drive { 0..1 } else { 1..riders.len() };
        let free = places.clone().find(|&place| riders[place] == Some(person));
        let free = free.or_else(|| places.find(|&place| riders[place].is_none()));
        let place = free.ok_or_else(|| {
            format!("car {car} has no free place {}", if drive { "at the wheel" } else { "to ride in" })
        })?;
        self.unparent(rider);
        self.entities[vehicle].car_mut().into_iter().for_each(|car| car.riders[place] = Some(person));
        self.entities[rider].parent = Some(car);
        self.entities[rider].person_mut().into_iter().for_each(|person| person.place = place);
        self.jump_with_load(rider);
        self.carry(rider);
        Ok(())
    }

    pub fn alight(&mut self, person: EntityId) -> Result<(), Refused> {
        let index = self.entities.find_of(person, Class::Person)?;
        self.entities[index].parent.ok_or_else(|| format!("person {person} is in no car"))?;
        self.set_down(index);
        Ok(())
    }

    pub fn attach(&mut self, prop: EntityId, carrier: EntityId) -> Result<(), Refused> {
        let index = self.entities.find_of(prop, Class::Prop)?;
        if self.entities[self.entities.find_alive(carrier)?].class() == Class::Prop {
            return Err(format!("entity {carrier} is a prop; only a person or a car carries one"));
        }
        self.load(index, carrier, None);
        Ok(())
    }

    /// A prop that carries is never mounted, nor mounted on while it is carried. So no chain grows long.
    pub fn attach_at(
        &mut self,
        prop: EntityId,
        carrier: EntityId,
        offset: Vec3,
        rotation: Quat,
    ) -> Result<(), Refused> {
        let index = self.entities.find_of(prop, Class::Prop)?;
        let base = &self.entities[self.entities.find_alive(carrier)?];
        self.nav.layout.meter.charge_each(self.entities.len(), cost::SKIM);
        if base.class() == Class::Prop && (base.parent.is_some() || carrier == prop) {
            return Err(format!("prop {carrier} is carried, or is the same prop, so it can't carry"));
        } else if self.entities.iter().any(|load| load.parent == Some(prop)) {
            return Err(format!("prop {prop} carries something itself; detach that first"));
        }
        self.load(index, carrier, Some((offset, rotation)));
        Ok(())
    }

    fn load(&mut self, index: usize, carrier: EntityId, mount: Option<(Vec3, Quat)>) {
        self.stop_prop(index);
        let entity = &mut self.entities[index];
        (entity.parent, entity.zoned_at) = (Some(carrier), None);
        entity.prop_mut().into_iter().for_each(|prop| (prop.mount, prop.flight) = (mount, None));
        self.body_changes(index);
        if let Some(handle) = self.entities[index].handle() {
            self.physics.bodies[handle].set_enabled(false);
        }
        self.carry(index);
    }

    pub fn detach(&mut self, prop: EntityId) -> Result<(), Refused> {
        let index = self.entities.find_of(prop, Class::Prop)?;
        self.entities[index].parent.ok_or_else(|| format!("prop {prop} is not carried"))?;
        self.set_down(index);
        Ok(())
    }

    /// Ends the entity's ride, and leaves it where it is.
    pub(crate) fn unparent(&mut self, index: usize) {
        let (id, parent) = (self.entities[index].id, self.entities[index].parent.take());
        let car = parent.and_then(|parent| self.entities.index_of(parent)).and_then(|car| self.entities[car].car_mut());
        car.into_iter().flat_map(|car| &mut car.riders).for_each(|rider| _ = rider.take_if(|rider| *rider == id));
    }

    /// Sets down all that sits in the entity, or that it carries.
    pub(crate) fn unload(&mut self, index: usize) {
        self.nav.layout.meter.charge_each(self.entities.len(), cost::SKIM);
        for load in 0..self.entities.len() {
            if self.entities[load].parent == Some(self.entities[index].id) {
                self.set_down(load);
            }
        }
    }

    /// Puts a rider, or a carried prop, on the ground by what carried it.
    pub(crate) fn set_down(&mut self, index: usize) {
        if self.entities[index].parent.is_none() {
            return;
        }
        if self.entities[index].prop().is_some_and(|prop| prop.mount.is_some()) {
            return self.unmount(index);
        }
        self.list_fixed_props();
        let Some(mut carrier) = self.entities[index].parent.and_then(|parent| self.get(parent)) else { return };
        carrier = carrier.parent.and_then(|car| self.get(car)).unwrap_or(carrier);
        let (load, is_checked) = (&self.entities[index], self.simulation().exits_are_checked());
        let Placement { mut position, yaw } = carrier.placement();
        if carrier.class() == Class::Car {
            position = if is_checked {
                self.way_out(carrier, load)
            } else {
                simulation_1::way_out(&self.nav.layout, carrier, load)
            };
        }
        // Stepping out of a car on a ferry is stepping onto the ferry.
        let ground = carrier.car().map_or(Vec3::ZERO, |car| car.support.velocity);
        let velocity = flat(carrier.velocity - ground) * KEPT_SPEED_SHARE;
        let Some(yaw) = load.person().map(|person| person.controls.yaw()) else {
            let lift = if is_checked { MOVEMENT.step_height } else { 1.0 };
            let position = self.nav.layout.ground_below(position + Vec3::Y * lift, 50.0).unwrap_or(position);
            self.unparent(index);
            return self.put(index, Placement { position, yaw });
        };
        self.unparent(index);
        if is_checked {
            self.put_exactly(index, Placement { position, yaw });
        } else {
            self.put(index, Placement { position, yaw });
        }
        let entity = &mut self.entities[index];
        entity.velocity = velocity + flat(ground);
        entity.person_mut().into_iter().for_each(|person| person.footing.velocity = flat(ground));
    }

    /// It goes on from where it is, as it is.
    fn unmount(&mut self, index: usize) {
        let entity = &self.entities[index];
        let (at, rotation, velocity) = (entity.placement(), entity.rotation, entity.velocity);
        self.unparent(index);
        self.put_exactly(index, at);
        self.turn_to(index, rotation);
        self.shove(index, velocity, None);
    }

    /// People first, since a passenger may carry a prop.
    pub(crate) fn carry_riders(&mut self) {
        for class in [Class::Person, Class::Prop] {
            for index in 0..self.entities.len() {
                if self.entities[index].parent.is_some() && self.entities[index].class() == class {
                    self.carry(index);
                }
            }
        }
    }

    pub(crate) fn carry_riders_of(&mut self, car: usize) {
        let riders = self.entities[car].car().map(|car| car.riders.clone()).unwrap_or_default();
        for rider in riders.into_iter().flatten() {
            self.entities.index_of(rider).into_iter().for_each(|rider| self.carry(rider));
        }
    }

    /// The entity has jumped through space, and so has all that it holds: they cross no zone on the way.
    pub(crate) fn jump_with_load(&mut self, index: usize) {
        let id = Some(self.entities[index].id);
        self.nav.layout.meter.charge_each(self.entities.len(), cost::SKIM);
        for other in 0..self.entities.len() {
            let parent = self.entities[other].parent;
            let is_held = parent == id || parent.and_then(|parent| self.get(parent)).is_some_and(|by| by.parent == id);
            if is_held || other == index {
                self.entities[other].zoned_at = None;
            }
        }
    }

    fn carry(&mut self, index: usize) {
        let load = &self.entities[index];
        let Some(carrier) = load.parent.and_then(|parent| self.get(parent)) else { return };
        let (half, mut rotation) = (carrier.half_size, Quat::IDENTITY);
        let position = match (load.place(), carrier.car(), load.prop().and_then(|prop| prop.mount)) {
            (_, _, Some((offset, turn))) => {
                rotation = carrier.whole_rotation() * turn;
                carrier.center() + carrier.whole_rotation() * offset
            }
            (Some(place), Some(car), _) => {
                let rows = car.riders.len().div_ceil(2) as f32;
                let across = if car.riders.len() == 1 { 0.0 } else { (place % 2) as f32 * 0.9 - 0.45 };
                let along = ((place / 2) as f32 + 0.5) / rows - 0.5;
                carrier.position + carrier.rotation * (Vec3::new(across, -1.0, along) * half)
            }
            _ => {
                rotation = Quat::from_rotation_y(carrier.placement().yaw);
                carrier.center() + Vec3::Y * (half.y + load.half_size.y + 0.1)
            }
        };
        let velocity = carrier.velocity;
        let load = &mut self.entities[index];
        (load.position, load.rotation, load.velocity) = (position, rotation, velocity);
    }
}
