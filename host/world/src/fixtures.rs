//! The entities that stand in the way as the map does: fixed props, and for paths also parked cars.

use rapier3d::prelude::Pose;

use crate::meter::cost;
use crate::nav::Blockage;
use crate::solid::{Owner, Solid, Solids};
use crate::{Class, Entity, World};

/// A car that is slower is parked.
const PARKED_SPEED: f32 = 0.1;

impl Entity {
    pub(crate) fn solid(&self) -> Solid {
        Solid::new(Pose::from_parts(self.position, self.rotation), self.shape(), Owner::Entity(self.id))
    }
}

impl World {
    /// Call it when an entity is put somewhere, picked up or removed.
    pub(crate) fn body_changes(&mut self, index: usize) {
        let Some(handle) = self.entities[index].handle() else { return };
        self.supports_changed = true;
        self.props_changed |= self.physics.bodies[handle].is_fixed();
    }

    pub(crate) fn list_fixed_props(&mut self) {
        if !std::mem::take(&mut self.props_changed) || !self.simulation().people_have_footing() {
            return;
        }
        let props: Vec<Solid> =
            self.entities.iter().filter(|entity| self.is_fixed(entity)).map(Entity::solid).collect();
        self.nav.layout.meter.charge(self.entities.len() as u64 * cost::GLANCE + props.len() as u64 * cost::INDEX);
        self.nav.layout.props = Solids::new(props);
    }

    fn is_fixed(&self, entity: &Entity) -> bool {
        entity.parent.is_none() && entity.handle().is_some_and(|handle| self.physics.bodies[handle].is_fixed())
    }

    /// What paths must go round. A car whose driver has somewhere to go is not in its own way.
    pub(crate) fn blockages(&self) -> Vec<Blockage> {
        let is_parked = |car: &Entity| {
            let driver = car.driver().and_then(|driver| self.get(driver)?.person()?.mind.as_ref());
            car.velocity.length() < PARKED_SPEED && driver.is_none_or(|mind| !mind.has_an_order())
        };
        let blocks = |entity: &&Entity| match entity.class() {
            Class::Car => is_parked(entity),
            Class::Person | Class::Prop => self.is_fixed(entity),
        };
        let blockage = |entity: &Entity| Blockage {
            id: entity.id,
            center: entity.position,
            rotation: entity.rotation,
            half_size: entity.half_size,
            is_car: entity.class() == Class::Car,
        };
        self.entities.iter().filter(blocks).map(blockage).collect()
    }
}
