//! Finding somewhere to be: for who leaves a car, is caught in a solid, or has fallen out of the world.

use glam::Vec3;
use runhost_model::TICKS_PER_SECOND;
use runhost_model::kinds::MOVEMENT;

use crate::layout::area_around;
use crate::math::{flat, right_and_forward};
use crate::meter::cost;
use crate::solid::Owner;
use crate::walk::{Capsule, SQUEEZE_M, STUCK_M};
use crate::{Entity, Placement, World};

/// Between a car and whoever has left it.
const DOOR_GAP_M: f32 = 0.2;
/// The shares of the way to a door that are tried where no door has room.
const SQUEEZES: [f32; 3] = [0.85, 0.7, 0.55];
/// How far from where it is stuck a person may be put, the nearest first.
const ESCAPES_M: [f32; 15] = [0.25, 0.5, 0.8, 1.2, 1.7, 2.3, 3.0, 4.0, 6.0, 9.0, 14.0, 20.0, 30.0, 50.0, 100.0];
const ESCAPE_HEADINGS: u32 = 12;
/// Someone with no way out is tried again this seldom.
const RETRY_TICKS: u32 = TICKS_PER_SECOND / 2;
/// Bounds the search for ground on a map with very many spawn points or boxes.
const MOST_REFUGES: usize = 64;
/// A car is buried if the point this share of the way down from its middle is in a solid.
const BELLY_SHARE: f32 = 0.7;

impl World {
    /// Beside the car, behind it, before it or on it. Where none has room, as near to a door as the solids allow.
    pub(crate) fn way_out(&self, car: &Entity, load: &Entity) -> Vec3 {
        let Placement { position, yaw } = car.placement();
        let (right, forward) = right_and_forward(yaw);
        let own_side = if load.place().is_some_and(|place| place % 2 == 0) { -right } else { right };
        let clear = car.half_size + Vec3::splat(load.half_size.x + DOOR_GAP_M);
        let (side, end) = (own_side * clear.x, forward * clear.z);
        let doors = [side, -side, -end, end].map(|door| self.on_ground(position + door, load.half_size));
        let roof = car.position + Vec3::Y * (car.half_size.y + SQUEEZE_M);
        let is_open_to = |at: &Vec3| {
            let level = (at + Vec3::Y * load.half_size.y).with_y(car.position.y.max(at.y + SQUEEZE_M));
            // A capsule floats, and would miss a roof at its shins.
            let knee = level.with_y(level.y.max(at.y + MOVEMENT.step_height + SQUEEZE_M));
            self.is_open_between(car.position, level) && self.is_open_between(level, knee)
        };
        let has_way = |at: Vec3, minds_bodies: bool| is_open_to(&at) && self.has_room(at, load.half_size, minds_bodies);
        // Ground first: a door may open over a drop.
        let has_ground = |at: &Vec3| self.ground_under(*at, load.half_size, MOVEMENT.step_height).is_some();
        let mut spots = doors.into_iter().filter(has_ground).chain([roof]).chain(doors);
        let squeezed =
            SQUEEZES.into_iter().flat_map(|share| [side, -side, -end, end].map(|door| position + door * share));
        let mut squeezed = squeezed.map(|at| self.on_ground(at, load.half_size));
        let spot = spots.find(|&at| has_way(at, true)).or_else(|| squeezed.find(|&at| has_way(at, false)));
        spot.or_else(|| doors.into_iter().find(is_open_to)).unwrap_or_else(|| self.on_ground(position, load.half_size))
    }

    fn is_open_between(&self, from: Vec3, to: Vec3) -> bool {
        self.nav.layout.first_between(from, to, |_| true).is_none()
    }

    pub(crate) fn has_room(&self, feet: Vec3, half_size: Vec3, minds_bodies: bool) -> bool {
        // A prop is too low for a capsule that floats, and takes a person's room.
        let capsule = Capsule::of(half_size.with_y(half_size.y.max(half_size.x + MOVEMENT.step_height / 2.0)));
        let is_inside = !self.terrain().bounds().confine(&mut { feet }, &mut Vec3::default());
        is_inside
            && self.nearby(capsule.aabb(feet)).is_some_and(|nearby| {
                nearby.depth(&capsule, feet, |other| minds_bodies || !other.is_loose()) < SQUEEZE_M
            })
    }

    fn on_ground(&self, at: Vec3, half_size: Vec3) -> Vec3 {
        self.ground_under(at, half_size, MOVEMENT.step_height).map_or(at, |height| at.with_y(height))
    }

    /// The height of the ground within `reach` above or below a point. A crack there is bridged.
    pub(crate) fn ground_under(&self, at: Vec3, half_size: Vec3, reach: f32) -> Option<f32> {
        let (capsule, bottom, top) = (Capsule::of(half_size), at.y - reach, at.y + reach);
        let middle = self.nav.layout.first_between(at.with_y(top), at.with_y(bottom), |_| true);
        let middle = middle.filter(|(_, hit)| hit.time_of_impact > 0.0).map(|(_, hit)| top - hit.time_of_impact);
        if middle.is_some_and(|height| height >= at.y - SQUEEZE_M) {
            return middle;
        }
        let nearby = self.nearby(area_around(at, at, capsule.radius, reach, reach))?;
        let foot = nearby.under_foot(&capsule, at, bottom, at.y + SQUEEZE_M);
        foot.filter(|ground| !matches!(ground.owner, Owner::Body(_))).map(|ground| ground.height).or(middle)
    }

    /// Moves a person out of the solid that it is in, to the nearest room that no other solid parts it from.
    pub(crate) fn unstick(&mut self, index: usize) {
        let (entity, steps) = (&self.entities[index], self.steps);
        if entity.person().is_none_or(|person| steps < person.unstick_after) {
            return;
        }
        let free = self.nearest_room(entity.position, entity.half_size);
        let entity = &mut self.entities[index];
        if let Some(free) = free {
            (entity.position, entity.velocity) = (free, Vec3::ZERO);
            entity.forget_history();
        }
        if let Some(person) = entity.person_mut() {
            person.unstick_after = if free.is_some() { steps } else { steps + RETRY_TICKS };
            (person.grounded, person.footing) = (false, Default::default());
        }
    }

    fn nearest_room(&self, feet: Vec3, half_size: Vec3) -> Option<Vec3> {
        let (capsule, layout) = (Capsule::of(half_size), &self.nav.layout);
        let nearby = self.nearby(capsule.aabb(feet))?;
        let holder =
            nearby.deepest(&capsule, feet, |obstacle| !obstacle.is_loose()).filter(|touch| touch.depth > STUCK_M)?;
        let middle = capsule.middle(feet);
        // The map is one owner, so of that only the box that the person is in may be crossed.
        let is_in_the_way = |solid: &crate::solid::Solid| {
            let holds = solid.owner == holder.owner && solid.owner != Owner::Map;
            !holds && !solid.holds(middle)
        };
        let turn = std::f32::consts::TAU / ESCAPE_HEADINGS as f32;
        let ways = (0..ESCAPE_HEADINGS).map(|heading| right_and_forward(heading as f32 * turn).0);
        let ways: Vec<Vec3> = [holder.normal].into_iter().chain(ways).chain([Vec3::Y, Vec3::NEG_Y]).collect();
        let most = layout.meter.spent() + runhost_model::bounds::STAGE_WORK;
        let spots = ESCAPES_M.into_iter().flat_map(|distance| ways.iter().map(move |way| feet + *way * distance));
        spots.take_while(|_| layout.meter.spent() < most).map(|spot| self.on_ground(spot, half_size)).find(|&spot| {
            self.has_room(spot, half_size, true)
                && layout.first_between(middle, capsule.middle(spot), is_in_the_way).is_none()
                && layout.first_between(capsule.middle(spot), spot + Vec3::Y * SQUEEZE_M, |_| true).is_none()
        })
    }

    /// A part can press a car into the ground or a wall, where its wheels find nothing.
    pub(crate) fn dig_out(&mut self, index: usize) {
        let car = &self.entities[index];
        let is_due = self.simulation().rescues_need_ground() && (self.steps + car.id.0).is_multiple_of(RETRY_TICKS);
        if is_due && self.is_buried(car.position - Vec3::Y * car.half_size.min_element() * BELLY_SHARE) {
            self.bring_back(index);
        }
    }

    fn is_buried(&self, point: Vec3) -> bool {
        self.nav.layout.solids_in(area_around(point, point, 0.0, 0.0, 0.0)).any(|solid| solid.holds(point))
    }

    /// Puts what has fallen out of the world where it last stood or was put. If that has no ground any more, or it
    /// has just fallen from there, it goes to the nearest spawn point that has, or else to the top of the map.
    pub(crate) fn bring_back(&mut self, index: usize) {
        let entity = &self.entities[index];
        let (last, map, layout) = (entity.last_safe, self.terrain().map(), &self.nav.layout);
        let spawns = map.spawns.iter().map(|spawn| Vec3::from(spawn.at.position));
        let tops = self.terrain().solids().all().iter().map(|solid| solid.aabb.center().with_y(solid.aabb.maxs.y));
        layout.meter.charge_each(map.spawns.len(), cost::GLANCE);
        let nearest = spawns
            .clone()
            .min_by(|a, b| flat(*a - last.position).length().total_cmp(&flat(*b - last.position).length()));
        let refuges = nearest.into_iter().chain(spawns.take(MOST_REFUGES)).chain(tops.take(MOST_REFUGES));
        let has_ground = |at: &Vec3| {
            let bottom = at.with_y(self.terrain().bounds().floor);
            let hit = layout.first_between(*at + Vec3::Y * MOVEMENT.step_height, bottom, |_| true);
            hit.is_some_and(|(_, hit)| hit.time_of_impact == 0.0 || hit.normal.y.abs() >= MOVEMENT.walkable_normal_y)
        };
        let is_free = |at: &Vec3| entity.car().is_none() || !self.is_buried(*at + Vec3::Y * entity.half_size.y);
        let mut places = (!entity.has_fallen).then_some(last.position).into_iter().chain(refuges);
        let position = places.find(|at| has_ground(at) && is_free(at));
        self.put(
            index,
            Placement { position: position.unwrap_or(last.position), yaw: self.entities[index].placement().yaw },
        );
        self.jump_with_load(index);
        self.entities[index].has_fallen = true;
    }
}
