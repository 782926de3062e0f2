use super::error::asked;
use super::host::bodies;
use super::{Entity, Person, Pose, Prop, Quat, Result, Run, Vec3};

/// The start of a touch. With neither `other` nor `part`, it touched the map.
#[derive(Clone, Debug)]
pub struct Touch {
    pub entity: Entity,
    pub other: Option<Entity>,
    pub part: Option<String>,
    pub position: Vec3,
    /// From the other towards `entity`.
    pub normal: Vec3,
    /// In newton seconds.
    pub impulse: f32,
}

pub(super) fn id_of(person: impl Into<Option<Person>>) -> Option<u32> {
    person.into().map(|person| person.0.0)
}

pub(super) fn person(id: u32) -> Person {
    Person(Entity(id))
}

/// How it turns and moves.
impl Entity {
    /// Its whole rotation, of which [`pose`](Self::pose) has only the yaw.
    pub fn rotation(self) -> Option<Quat> {
        bodies::rotation_of(self.0)
    }

    /// Turns a car or prop about its middle, at a stroke.
    #[track_caller]
    pub fn set_rotation(self, rotation: Quat) -> Result {
        asked(bodies::set_rotation(self.0, rotation))
    }

    /// Its axis of turning, as long as its radians a second.
    pub fn spin(self) -> Option<Vec3> {
        bodies::spin_of(self.0)
    }

    /// Sets the [`spin`](Self::spin) of a car or a loose prop.
    #[track_caller]
    pub fn set_spin(self, spin: Vec3) -> Result {
        asked(bodies::set_spin(self.0, spin))
    }

    /// Sets the velocity of a person, a car or a loose prop.
    #[track_caller]
    pub fn set_velocity(self, velocity: Vec3) -> Result {
        asked(bodies::set_velocity(self.0, velocity))
    }

    /// Strikes it with so many newton seconds, at a point of the world or at its middle. A person weighs 80 kg.
    /// `by` is to blame for the harm that comes of it.
    #[track_caller]
    pub fn apply_impulse(self, impulse: Vec3, at: impl Into<Option<Vec3>>, by: impl Into<Option<Person>>) -> Result {
        asked(bodies::apply_impulse(self.0, impulse, at.into(), id_of(by)))
    }
}

impl Person {
    /// Shows it as another kind of person or prop, or with `None` as itself.
    #[track_caller]
    pub fn set_disguise<'a>(self, kind: impl Into<Option<&'a str>>) -> Result {
        asked(bodies::set_disguise(self.0.0, kind.into()))
    }
}

impl Prop {
    /// Fixes it to a person, a car or another prop. `offset` leads from the carrier's middle to its own, in the
    /// carrier's frame: x right, y up, -z ahead.
    #[track_caller]
    pub fn attach_at(self, carrier: impl Into<Entity>, offset: Vec3, rotation: Quat) -> Result {
        asked(bodies::attach_at(self.0.0, carrier.into().0, offset, rotation))
    }
}

/// Many props at once, and touches.
impl Run {
    /// Does what [`Entity::place`] does to many props in one call: to all or, if one is refused, to none.
    #[track_caller]
    pub fn place_props(&mut self, places: &[(Prop, Pose)]) -> Result {
        let props: Vec<u32> = places.iter().map(|(prop, _)| prop.0.0).collect();
        let numbers = |Pose { position, yaw }: Pose| [position.x, position.y, position.z, yaw];
        let columns = (0..4).flat_map(|column| places.iter().map(move |(_, pose)| numbers(*pose)[column]));
        asked(bodies::place_props(&props, &columns.collect::<Vec<_>>()))
    }

    /// What entities with [`Property::CONTACTS`](crate::Property::CONTACTS) began to touch in this tick.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # use runhost_sdk::prelude::*;
    /// # fn example(run: &mut Run) -> Result {
    /// // In `round_start`:
    /// let ball = run.spawn_prop("ball", run.marker("kick-off")?)?;
    /// ball.set(Property::BOUNCE, 0.8)?;
    /// ball.set(Property::CONTACTS, true)?;
    ///
    /// // In `tick`: a player who touches it kicks it.
    /// for touch in run.touches() {
    ///     let kicker = touch.other.and_then(Entity::seat).and_then(Seat::pawn);
    ///     if touch.entity == ball && kicker.is_some() {
    ///         ball.apply_impulse(touch.normal * 40.0, touch.position, kicker)?;
    ///     }
    /// }
    /// # Ok(())
    /// # }
    /// ```
    pub fn touches(&self) -> Vec<Touch> {
        let touch = |bodies::Touch { entity, other, part, position, normal, impulse }| Touch {
            entity: Entity(entity),
            other: other.map(Entity),
            part,
            position,
            normal,
            impulse,
        };
        bodies::touches().into_iter().map(touch).collect()
    }
}
