use super::bodies::{id_of, person};
use super::error::asked;
use super::host::senses;
use super::{Entity, Person, Result, Run, Vec3};

pub use senses::NoiseKind;

/// A living person of another side came into the view of an entity with `sight`, or left it.
///
/// # Example
///
/// ```no_run
/// # use runhost_sdk::prelude::*;
/// # fn example(run: &mut Run) -> Result {
/// // In `round_start`:
/// let guard = run.spawn_person("enemy", run.marker("post")?)?;
/// guard.set_side(Side::Hostile)?;
/// guard.set(Property::SIGHT, 25.0)?;
/// guard.set(Property::HEARING, 1.0)?;
///
/// // In `tick`: it attacks whom it sees, and otherwise looks into what it hears.
/// if let Some(sighting) = run.sightings().iter().find(|sighting| sighting.watcher == guard && sighting.seen) {
///     guard.attack(sighting.target)?;
/// } else if let Some(noise) = run.noises().iter().find(|noise| noise.listener == guard) {
///     guard.go_to(noise.position)?;
/// }
/// # Ok(())
/// # }
/// ```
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
    /// The people of other sides in its `sight` now, the nearest first: at most 16.
    pub fn sees(self) -> Vec<Person> {
        senses::seen_by(self.0).into_iter().map(person).collect()
    }
}

/// What entities with the properties `sight` and `hearing` notice.
impl Run {
    /// Who came into or left an entity's view in this tick.
    pub fn sightings(&self) -> Vec<Sighting> {
        let sighting = |senses::Sighting { watcher, target, seen }| Sighting {
            watcher: Entity(watcher),
            target: person(target),
            seen,
        };
        senses::sightings().into_iter().map(sighting).collect()
    }

    /// What entities with `hearing` heard in this tick.
    pub fn noises(&self) -> Vec<Noise> {
        let noise = |senses::Noise { listener, kind, position, by }| Noise {
            listener: Entity(listener),
            kind,
            position,
            by: by.map(person),
        };
        senses::noises().into_iter().map(noise).collect()
    }

    /// Makes a noise that carries `radius` metres in the open, and half as far through walls.
    #[track_caller]
    pub fn make_noise(&mut self, at: impl Into<Vec3>, radius: f32, by: impl Into<Option<Person>>) -> Result {
        asked(senses::make_noise(at.into(), radius, id_of(by)))
    }
}
