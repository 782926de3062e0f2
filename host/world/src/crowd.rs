//! People among people, and among cars. Sorted by x, each finds its neighbours without a search.

use glam::Vec3;
use runhost_model::Property;

use crate::math::{flat, right_and_forward};
use crate::{Entity, World};

/// Bounds the work in a pile of people.
const MOST_NEIGHBOURS: usize = 12;
/// The widest that a kind of person can be.
const WIDEST_M: f32 = 6.0;
/// A car that closes on someone slower than this only nudges them.
const HARMLESS_SPEED: f32 = 3.5;
const DAMAGE_PER_SPEED: f32 = 9.0;
/// One blow of a car lasts several ticks, and counts once.
const BLOW_TICKS: u32 = 45;

impl World {
    pub(crate) fn sort_crowd(&mut self) {
        let on_foot = self
            .entities
            .iter()
            .enumerate()
            .filter(|(_, entity)| entity.person().is_some() && entity.parent.is_none() && !entity.is_dead());
        self.crowd.clear();
        self.crowd.extend(on_foot.map(|(index, entity)| (entity.position.x, index)));
        self.crowd.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    }

    /// Eases people who overlap apart. Held players stay where they were put.
    pub(crate) fn part_crowd(&mut self) {
        for (rank, &(x, one)) in self.crowd.iter().enumerate() {
            let neighbours = self.crowd[rank + 1..].iter().take(MOST_NEIGHBOURS);
            for &(_, other) in neighbours.take_while(|(other_x, _)| other_x - x < WIDEST_M) {
                let (a, b) = (&self.entities[one], &self.entities[other]);
                let (apart, room) = (b.position - a.position, a.half_size.x + b.half_size.x);
                if flat(apart).length_squared() >= room * room || apart.y.abs() > a.half_size.y + b.half_size.y {
                    continue;
                }
                if !a.collides_with(b) {
                    continue;
                }
                let away = flat(apart).try_normalize().unwrap_or_else(|| right_and_forward(b.id.0 as f32).0);
                let shove = away * ((room - flat(apart).length()) * 0.25 + 0.001);
                for (index, shove) in [(one, -shove), (other, shove)] {
                    let entity = Some(&mut self.entities[index]).filter(|entity| !entity.is(Property::Frozen));
                    entity.and_then(Entity::person_mut).into_iter().for_each(|person| person.shove += shove);
                }
            }
        }
    }

    pub(crate) fn run_people_over(&mut self) {
        for car in 0..self.entities.len() {
            let entity = &self.entities[car];
            if entity.car().is_none() || entity.velocity == Vec3::ZERO {
                continue;
            }
            let (x, reach) = (entity.position.x, entity.half_size.length() + WIDEST_M / 2.0);
            let first = self.crowd.partition_point(|(person_x, _)| *person_x < x - reach);
            let last = self.crowd.partition_point(|(person_x, _)| *person_x < x + reach);
            (first..last).for_each(|rank| self.strike(car, self.crowd[rank].1));
        }
    }

    fn strike(&mut self, car: usize, victim: usize) {
        let (vehicle, target) = (&self.entities[car], &self.entities[victim]);
        let reach = vehicle.half_size.length() + target.half_size.length() + 0.5;
        if vehicle.position.distance_squared(target.center()) > reach * reach || !vehicle.collides_with(target) {
            return;
        }
        let gap = target.center() - vehicle.nearest_to(target.center());
        let touches = flat(gap).length() < target.half_size.x + 0.1 && gap.y.abs() < target.half_size.y - 0.1;
        // Where a fast car has already passed the person's axis, the blow comes along the car's path.
        let away = flat(gap).try_normalize().unwrap_or(flat(vehicle.velocity).normalize_or_zero());
        // On a ferry, a parked car goes as fast as the people beside it.
        let ground = target.person().map_or(Vec3::ZERO, |person| person.footing.velocity);
        let closing = (vehicle.velocity - ground).dot(away);
        let blow = flat(vehicle.velocity) * 1.1 + flat(target.position - vehicle.position).normalize_or_zero() * 2.0;
        let (driver, steps) = (self.to_blame_for(vehicle), self.steps);
        let target = &mut self.entities[victim];
        let Some(person) = target.person_mut() else { return };
        person.resting = false;
        if touches && closing > HARMLESS_SPEED && steps >= person.safe_from_cars_until {
            (person.safe_from_cars_until, person.grounded) = (steps + BLOW_TICKS, false);
            target.velocity = blow + Vec3::Y * 4.0;
            self.note_shover(victim, driver);
            self.hurt(victim, (closing - HARMLESS_SPEED + 1.0) * DAMAGE_PER_SPEED, driver);
        }
    }
}
