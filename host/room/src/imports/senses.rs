use runhost_protocol::EntityId;
use runhost_sandbox::wit::senses::{self, Noise, NoiseKind, Sighting};
use runhost_sandbox::wit::types::Vec3;

use super::{Answer, ids, number, vector, wit_vector};
use crate::game::Game;

impl senses::Host for Game {
    fn sightings(&mut self) -> Vec<Sighting> {
        self.paid(self.inbox.sightings.clone())
    }

    fn noises(&mut self) -> Vec<Noise> {
        let told = |(listener, noise): &(EntityId, runhost_world::Noise)| {
            let kind = match noise.kind {
                runhost_world::NoiseKind::Shot => NoiseKind::Shot,
                runhost_world::NoiseKind::Impact => NoiseKind::Impact,
                runhost_world::NoiseKind::Blast => NoiseKind::Blast,
                runhost_world::NoiseKind::Steps => NoiseKind::Steps,
                runhost_world::NoiseKind::Made => NoiseKind::Made,
            };
            Noise { listener: listener.0, kind, position: wit_vector(noise.position), by: noise.by.map(|by| by.0) }
        };
        self.paid(self.inbox.noises.iter().map(told).collect())
    }

    fn seen_by(&mut self, watcher: u32) -> Vec<u32> {
        let seen = self.entity(watcher).into_iter().flat_map(|watcher| watcher.seen()).copied();
        self.paid(ids(seen.filter(|&target| self.world.get(target).is_some())))
    }

    fn make_noise(&mut self, position: Vec3, radius: f32, by: Option<u32>) -> Answer {
        // Every entity may be listening.
        self.serve(self.prices.change + self.search_price() * self.prices.item, &[], |game| {
            game.world.make_noise(vector(position)?, number("the radius", radius, 0.0..=1000.0)?, by.map(EntityId))
        })
    }
}
