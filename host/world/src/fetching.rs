//! What the next steps will read, for [`runhost_model::cache`]. Each pass follows the pointers that the last has fetched.

use runhost_model::TICKS_PER_STATE;
use runhost_model::cache::fetch;

use crate::World;
use crate::entity::{Body, HISTORY};

/// A larger room spends its time on other things.
const MOST_ENTITIES: usize = 160;

impl World {
    /// It changes nothing.
    pub fn fetch_ahead(&self) {
        let (entities, physics) = (&self.entities[..self.entities.len().min(MOST_ENTITIES)], &self.physics);
        fetch(self);
        fetch(entities);
        fetch(self.entities.ids());
        fetch(&self.crowd[..]);
        for entity in entities {
            match &entity.body {
                Body::Person(person) => person.mind.iter().for_each(|mind| fetch(&**mind)),
                Body::Car(car) => fetch(&**car),
                Body::Prop(_) => {}
            }
            for history in entity.history.iter() {
                (1..=TICKS_PER_STATE).for_each(|ahead| fetch(&history[(self.steps + ahead) as usize % HISTORY]));
            }
        }
        let bodies = || entities.iter().filter_map(|entity| Some((entity, physics.bodies.get(entity.handle()?)?)));
        for (entity, body) in bodies() {
            if entity.velocity == glam::Vec3::ZERO { fetch(body.activation()) } else { fetch(body) }
        }
        let minds = entities.iter().filter_map(|entity| entity.person()?.mind.as_ref());
        minds.for_each(|mind| mind.pilot.route.fetch_ahead());
        let moving = || bodies().filter(|(entity, _)| entity.velocity != glam::Vec3::ZERO);
        let colliders =
            || moving().flat_map(|(_, body)| body.colliders()).filter_map(|own| physics.colliders.get(*own));
        colliders().for_each(fetch);
        colliders().for_each(|collider| fetch(collider.shape()));
    }
}
