//! What a bot sees standing in its way.

use glam::Vec3;
use runhost_protocol::{Entity, EntityId};
use runhost_world::Blockage;
use runhost_world::math::rotation_of;

use crate::{Bot, Sight};

/// A car that has gone less far since the last survey is parked.
const PARKED_M: f32 = 0.03;

impl Bot {
    pub(crate) fn survey(&mut self, sight: &Sight<'_>, own_car: Option<EntityId>) {
        let kinds = &sight.scene.kinds;
        let is_parked = |car: &Entity| {
            let last = self.last_seen.binary_search_by_key(&car.id, |(id, _)| *id).map(|index| self.last_seen[index].1);
            Some(car.id) != own_car && last.is_ok_and(|last| last.distance(car.position.into()) < PARKED_M)
        };
        let blockage = |entity: &&Entity| {
            let kind = &*entity.traits.kind;
            let car = kinds.cars.get(kind).filter(|_| is_parked(entity)).map(|car| car.size);
            let prop =
                kinds.props.get(kind).filter(|prop| prop.solid && prop.mass == 0.0 && entity.traits.parent.is_none());
            let (size, rotation) = (car.or(prop.map(|prop| prop.size))?, rotation_of(entity.rotation));
            Some(Blockage {
                id: entity.id,
                center: entity.position.into(),
                rotation,
                half_size: Vec3::from(size) / 2.0,
                is_car: car.is_some(),
            })
        };
        let blockages = sight.entities.iter().filter_map(blockage).collect();
        self.nav.survey(blockages);
        let cars = sight.entities.iter().filter(|entity| kinds.cars.contains_key(&*entity.traits.kind));
        self.last_seen = cars.map(|car| (car.id, car.position.into())).collect();
    }
}
