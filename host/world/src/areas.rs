//! The zones that a mission makes, and asking what is in an area.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use runhost_model::scene::OrientedBox;
use runhost_model::{EntityId, bounds};
use serde::{Deserialize, Serialize};

use crate::meter::cost;
use crate::turns::Stage;
use crate::{Class, DT, Entity, Event, Refused, World};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Area {
    Ball { center: Vec3, radius: f32 },
    Block(OrientedBox),
}

/// By a number that follows those of the map's zones, and is not used again in the round.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct MadeZones {
    zones: BTreeMap<usize, MadeZone>,
    made: usize,
}

/// One with no area has been removed. It keeps its name until the next step, for the events of leaving it.
#[derive(Serialize, Deserialize)]
struct MadeZone {
    name: String,
    /// Each with the entity that it is counted from.
    areas: Vec<(Area, Option<EntityId>)>,
}

impl Area {
    fn center(&self) -> Vec3 {
        match self {
            Self::Ball { center, .. } => *center,
            Self::Block(block) => block.center.into(),
        }
    }

    fn held_by(self, holder: &Entity) -> Self {
        let at = holder.placement();
        let turn = Quat::from_rotation_y(at.yaw);
        let center = at.position + turn * self.center();
        match self {
            Self::Ball { radius, .. } => Self::Ball { center, radius },
            Self::Block(block) => {
                let rotation = (turn * Quat::from_array(block.rotation)).into();
                Self::Block(OrientedBox { center: center.into(), rotation, ..block })
            }
        }
    }

    fn outer_box(&self) -> OrientedBox {
        match *self {
            Self::Ball { center, radius } => {
                OrientedBox { center: center.into(), half_size: [radius; 3], rotation: Quat::IDENTITY.into() }
            }
            Self::Block(block) => block,
        }
    }
}

impl World {
    pub fn add_zone(&mut self, name: &str, area: Area, holder: Option<EntityId>) -> Result<(), Refused> {
        holder.map(|holder| self.entities.find(holder)).transpose()?;
        let (of_the_map, known) = (self.terrain().map().geometry.zones.len(), self.zone_named(name));
        let MadeZones { zones, made } = &mut self.made_zones;
        if known.is_some_and(|number| number < of_the_map) {
            return Err(format!("zone {name:?} is the map's; give this one another name"));
        } else if zones.values().map(|zone| zone.areas.len()).sum::<usize>() >= bounds::MADE_AREAS {
            return Err(format!(
                "a mission's zones have at most {} areas in all; remove one first",
                bounds::MADE_AREAS
            ));
        }
        *made += 1;
        let new = || MadeZone { name: name.to_owned(), areas: Vec::new() };
        zones.entry(known.unwrap_or(of_the_map + *made)).or_insert_with(new).areas.push((area, holder));
        Ok(())
    }

    pub fn remove_zone(&mut self, name: &str) -> Result<(), Refused> {
        let number = self.zone_named(name).filter(|number| self.made_zones.zones.contains_key(number));
        let number = number.ok_or_else(|| format!("the mission has made no zone {name:?}"))?;
        self.made_zones.zones.entry(number).and_modify(|zone| zone.areas.clear());
        self.empty_zone(number);
        Ok(())
    }

    fn empty_zone(&mut self, zone: usize) {
        self.nav.layout.meter.charge_each(self.entities.len(), cost::GLANCE);
        (0..self.entities.len()).for_each(|index| self.set_in_zone(index, zone, false));
    }

    /// The number of one of the map's zones or the mission's.
    pub fn zone_named(&self, name: &str) -> Option<usize> {
        self.nav.layout.meter.charge_each(self.made_zones.zones.len(), cost::GLANCE);
        let mut made = self.made_zones.zones.iter().filter(|(_, zone)| !zone.areas.is_empty());
        let of_the_map = self.terrain().map().geometry.zones.iter().position(|zone| zone.name == name);
        of_the_map.or_else(|| made.find(|(_, zone)| zone.name == name).map(|(number, _)| *number))
    }

    pub fn zone_name(&self, zone: usize) -> &str {
        let made = || self.made_zones.zones.get(&zone).map_or("", |zone| &zone.name);
        self.terrain().map().geometry.zones.get(zone).map_or_else(made, |zone| &zone.name)
    }

    /// For a made zone, the box round its first area.
    pub fn zone_box(&self, zone: usize) -> Option<OrientedBox> {
        let made = || self.made_zones.zones.get(&zone)?.areas.iter().find_map(|area| self.placed(area));
        self.terrain().map().geometry.zones.get(zone).map(|zone| zone.area).or_else(|| Some(made()?.outer_box()))
    }

    /// `None` once its holder is gone.
    fn placed(&self, &(area, holder): &(Area, Option<EntityId>)) -> Option<Area> {
        holder.map_or(Some(area), |holder| Some(area.held_by(self.get(holder)?)))
    }

    /// The nearest to its middle first.
    pub fn find_in(&self, area: Area) -> Vec<EntityId> {
        let mut found: Vec<&Entity> =
            self.entities.iter().filter(|entity| self.meets(entity, &area, Vec3::ZERO)).collect();
        let distance = |entity: &Entity| entity.center().distance_squared(area.center());
        found.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        found.into_iter().map(|entity| entity.id).collect()
    }

    /// Whether it is in the area, or was anywhere on the `way` that it has come.
    fn meets(&self, entity: &Entity, area: &Area, way: Vec3) -> bool {
        self.nav.layout.meter.charge(cost::GLANCE);
        if entity.class() == Class::Person && entity.is_dead() || !entity.may_reach(&area.outer_box(), way) {
            return false;
        }
        self.nav.layout.meter.charge(cost::CONTACT);
        match *area {
            Area::Block(block) => entity.has_met(&block, way),
            Area::Ball { center, radius } => {
                let back = (entity.center() - center).dot(way) / way.length_squared().max(f32::EPSILON);
                let center = center + way * back.clamp(0.0, 1.0);
                entity.nearest_to(center).distance(center) <= radius
            }
        }
    }

    pub(crate) fn sense_made_zones(&mut self) {
        if self.made_zones.zones.is_empty() {
            return;
        }
        let mut zones = std::mem::take(&mut self.made_zones.zones);
        zones.retain(|_, zone| !zone.areas.is_empty());
        let mut placed = Vec::new();
        for (&number, zone) in &mut zones {
            zone.areas.retain(|area| self.placed(area).is_some());
            let areas: Vec<_> = zone.areas.iter().filter_map(|area| Some((self.placed(area)?, area.1))).collect();
            if areas.is_empty() { self.empty_zone(number) } else { placed.push((number, areas)) }
        }
        self.made_zones.zones = zones;
        self.in_turns(Stage::MadeZones, |world, index| {
            for (zone, areas) in &placed {
                let entity = &world.entities[index];
                // What goes right through counts as inside for a tick, as in the map's zones.
                let way = if entity.is_in_zone(*zone) { Vec3::ZERO } else { entity.velocity * DT };
                let is_in =
                    areas.iter().any(|(area, holder)| *holder != Some(entity.id) && world.meets(entity, area, way));
                world.set_in_zone(index, *zone, is_in);
            }
        });
    }

    fn set_in_zone(&mut self, index: usize, zone: usize, entered: bool) {
        let entity = &mut self.entities[index];
        self.nav.layout.meter.charge(entity.zones.len() as u64 / 4);
        if entity.is_in_zone(zone) != entered {
            entity.zones.retain(|&other| other != zone);
            entity.zones.extend(entered.then_some(zone));
            self.events.push(Event::Crossed { entity: entity.id, zone, entered });
        }
    }
}
