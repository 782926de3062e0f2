//! Who is in which zone.

use glam::{Mat3, Quat, Vec3};
use runhost_model::kinds::MOVEMENT;
use runhost_model::scene::OrientedBox;

use crate::meter::cost;
use crate::turns::Stage;
use crate::{Class, Entity, Event, World, math, simulation_1};

/// A body must be this far into a zone. A zone's floor and the ground are often one height, and so are its top and
/// the floor above.
const INSET_M: f32 = 0.02;

#[derive(Clone, Copy)]
struct Block {
    center: Vec3,
    axes: Mat3,
    half_size: Vec3,
}

impl World {
    pub(crate) fn sense_zones(&mut self) {
        if !self.terrain().map().geometry.zones.is_empty() {
            self.in_turns(Stage::Zones, Self::sense_zones_of);
        }
    }

    fn sense_zones_of(&mut self, index: usize) {
        let (layout, entity) = (&self.nav.layout, &mut self.entities[index]);
        let lies_dead = entity.class() == Class::Person && entity.is_dead();
        let now = (!lies_dead).then_some((entity.position, entity.rotation));
        let before = std::mem::replace(&mut entity.zoned_at, now);
        if before == now && !std::mem::take(&mut entity.has_passed_a_zone) && (now.is_some() || entity.zones.is_empty())
        {
            return;
        }
        let way = before.map_or(Vec3::ZERO, |(position, _)| entity.position - position);
        let zones = &layout.terrain.map().geometry.zones;
        layout.meter.charge_each(zones.len(), cost::GLANCE);
        let mut next = 0;
        // Boxes of one name are one zone, which has the number of the first.
        for boxes in zones.chunk_by(|a, b| a.name == b.name) {
            let zone = next;
            next += boxes.len();
            let was_in = entity.is_in_zone(zone);
            let is_in_box = |area: &OrientedBox| {
                if !layout.simulation.zones_see_whole_bodies() {
                    return simulation_1::is_in_zone(entity, area);
                } else if !entity.may_reach(area, way) {
                    return false;
                }
                layout.meter.charge(cost::CONTACT);
                let (zone, body) = (Block::of_zone(area), entity.block_in(area));
                // What went right through counts as inside until the next tick, so that a mission that looks sees it.
                let is_in = body.meets(&zone, Vec3::ZERO);
                let has_passed = !is_in && !was_in && body.meets(&zone, -way);
                entity.has_passed_a_zone |= has_passed;
                is_in || has_passed
            };
            let entered = !lies_dead && boxes.iter().map(|zone| &zone.area).any(is_in_box);
            if entered != was_in {
                entity.zones.retain(|&other| other != zone);
                entity.zones.extend(entered.then_some(zone));
                self.events.push(Event::Crossed { entity: entity.id, zone, entered });
            }
        }
    }

    pub(crate) fn leave_zones(&mut self, index: usize) {
        let Entity { id, zones, .. } = &mut self.entities[index];
        self.events.extend(zones.drain(..).map(|zone| Event::Crossed { entity: *id, zone, entered: false }));
    }
}

impl Entity {
    /// Whether it is in the area, or was anywhere on the `way` that it has come.
    pub(crate) fn has_met(&self, area: &OrientedBox, way: Vec3) -> bool {
        self.block_in(area).meets(&Block::of_zone(area), -way)
    }

    pub(crate) fn may_reach(&self, area: &OrientedBox, way: Vec3) -> bool {
        let reach = (Vec3::from(area.half_size) + way.abs()).element_sum() + self.half_size.element_sum() + 1.0;
        self.center().distance_squared(area.center.into()) <= reach * reach
    }

    /// Its box, down to the ground if it is on wheels. A person or a ball is round, so its box is turned with the zone.
    fn block_in(&self, area: &OrientedBox) -> Block {
        let on_wheels = self.class() == Class::Car || self.place().is_some();
        let below = if on_wheels { MOVEMENT.ride_height } else { 0.0 };
        let rotation = match self.class() {
            Class::Person => Quat::from_rotation_y(math::heading(Quat::from_array(area.rotation))),
            Class::Prop if self.is_ball() => Quat::from_array(area.rotation),
            Class::Car | Class::Prop => self.rotation,
        };
        let half_size =
            if self.class() == Class::Person { self.half_size.with_z(self.half_size.x) } else { self.half_size };
        let inset = INSET_M.min(area.half_size[1]);
        Block {
            center: self.center() - rotation * Vec3::Y * below / 2.0,
            axes: Mat3::from_quat(rotation),
            half_size: half_size + Vec3::Y * below / 2.0 - inset,
        }
    }
}

impl Block {
    fn of_zone(area: &OrientedBox) -> Self {
        let axes = Mat3::from_quat(Quat::from_array(area.rotation));
        Self { center: area.center.into(), axes, half_size: area.half_size.into() }
    }

    fn reach_along(&self, axis: Vec3) -> f32 {
        (self.axes.transpose() * axis).abs().dot(self.half_size)
    }

    /// Whether it overlaps `other` anywhere on its way: at some moment, no axis parts them.
    fn meets(&self, other: &Self, way: Vec3) -> bool {
        let [own, others] = [self, other].map(|block| [block.axes.x_axis, block.axes.y_axis, block.axes.z_axis]);
        let across =
            own.into_iter().flat_map(|a| others.map(|b| a.cross(b))).filter(|axis| axis.length_squared() > 1e-4);
        let (mut first, mut last) = (0.0_f32, 1.0_f32);
        own.into_iter().chain(others).chain(across).all(|axis| {
            let (gap, speed) = ((other.center - self.center).dot(axis), way.dot(axis));
            let reach = self.reach_along(axis) + other.reach_along(axis);
            if speed == 0.0 {
                return gap.abs() <= reach;
            }
            let (a, b) = ((gap - reach) / speed, (gap + reach) / speed);
            (first, last) = (first.max(a.min(b)), last.min(a.max(b)));
            first <= last
        })
    }
}
