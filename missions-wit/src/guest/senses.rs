use super::bodies::{id_of, person};
use super::error::asked;
use super::host::senses;
use super::{Entity, Person, Result, Run, Vec3};

/// An `Impact` is where a shot lands, and `Made` is the mission's own.
pub use senses::NoiseKind;

/// A living person of another side came into the view of an entity with `sight`, or left it.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub watcher: Entity,
    pub target: Person,
    pub seen: bool,
}

/// What an entity with `hearing` heard. It hears nothing of its own side.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    pub listener: Entity,
    pub kind: NoiseKind,
    pub position: Vec3,
    pub by: Option<Person>,
}

impl Entity {
    /// Whom it sees now, the nearest first.
    pub fn sees(self) -> Vec<Person> {
        senses::seen_by(self.0).into_iter().map(person).collect()
    }
}

impl Run {
    /// This tick's.
    pub fn sightings(&self) -> Vec<Sighting> {
        let sighting = |senses::Sighting { watcher, target, seen }| Sighting {
            watcher: Entity(watcher),
            target: person(target),
            seen,
        };
        senses::sightings().into_iter().map(sighting).collect()
    }

    /// This tick's.
    pub fn noises(&self) -> Vec<Noise> {
        let noise = |senses::Noise { listener, kind, position, by }| Noise {
            listener: Entity(listener),
            kind,
            position,
            by: by.map(person),
        };
        senses::noises().into_iter().map(noise).collect()
    }

    /// It carries `radius` metres in the open, and half as far through walls.
    #[track_caller]
    pub fn make_noise(&mut self, at: impl Into<Vec3>, radius: f32, by: impl Into<Option<Person>>) -> Result {
        asked(senses::make_noise(at.into(), radius, id_of(by)))
    }
}
