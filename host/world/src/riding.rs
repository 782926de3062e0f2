//! People in cars, and props that are carried.

use glam::{Quat, Vec3};
use runhost_protocol::EntityId;

use crate::math::{flat, right_and_forward};
use crate::{Class, Placement, Refused, World};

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
        self.entities[index].parent = Some(carrier);
        if let Some(handle) = self.entities[index].handle() {
            self.physics.bodies[handle].set_enabled(false);
        }
        self.carry(index);
        Ok(())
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
        for load in 0..self.entities.len() {
            if self.entities[load].parent == Some(self.entities[index].id) {
                self.set_down(load);
            }
        }
    }

    /// Puts a rider, or a carried prop, on the ground by what carried it.
    pub(crate) fn set_down(&mut self, index: usize) {
        let Some(mut carrier) = self.entities[index].parent.and_then(|parent| self.get(parent)) else { return };
        carrier = carrier.parent.and_then(|car| self.get(car)).unwrap_or(carrier);
        let load = &self.entities[index];
        let Placement { mut position, yaw } = carrier.placement();
        if carrier.class() == Class::Car {
            let (right, forward) = right_and_forward(yaw);
            let own_side = if load.place().is_some_and(|place| place % 2 == 0) { -right } else { right };
            let clear = carrier.half_size + Vec3::splat(load.half_size.x + 0.2);
            let doors = [own_side * clear.x, -own_side * clear.x, -forward * clear.z, forward * clear.z];
            let is_free = |door: &Vec3| {
                let beyond = carrier.position + *door + door.normalize() * load.half_size.x;
                self.nav.can_see(carrier.position, beyond)
            };
            position += doors.into_iter().find(is_free).unwrap_or(Vec3::Y * (carrier.half_size.y * 2.0 + 1.2));
        }
        let velocity = flat(carrier.velocity) * 0.3;
        let at = match load.person() {
            Some(person) => Placement { position, yaw: person.controls.yaw() },
            None => Placement { position: self.nav.ground_below(position + Vec3::Y, 50.0).unwrap_or(position), yaw },
        };
        self.unparent(index);
        self.put(index, at);
        if self.entities[index].class() == Class::Person {
            self.entities[index].velocity = velocity;
        }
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

    fn carry(&mut self, index: usize) {
        let load = &self.entities[index];
        let Some(carrier) = load.parent.and_then(|parent| self.get(parent)) else { return };
        let (half, mut rotation) = (carrier.half_size, Quat::IDENTITY);
        let position = match (load.place(), carrier.car()) {
            (Some(place), Some(car)) => {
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
