use std::ops::Deref;

use super::error::asked;
use super::host::{entities, orders, seats};
use super::{Pose, Result, Seat, Team, Vec3};

/// A person, car or prop. Once it is gone its getters answer `None` and its commands refuse.
///
/// # Example
///
/// ```no_run
/// # use runhost_sdk::prelude::*;
/// # fn example(run: &mut Run) -> Result {
/// // In `round_start`: a wounded driver at the wheel, and a case on the car.
/// let car = run.spawn_car("car", run.marker("garage")?)?;
/// let driver = run.spawn_person("civilian", run.marker("office")?)?;
/// driver.set_label("Witness")?;
/// driver.set_full_health(40.0)?;
/// driver.take_wheel(car)?;
/// run.spawn_prop("crate", run.marker("office")?)?.attach_to(car)?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity(pub u32);

macro_rules! typed_entity {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub Entity);

        impl Deref for $name {
            type Target = Entity;

            fn deref(&self) -> &Entity {
                &self.0
            }
        }

        impl From<$name> for Entity {
            fn from(typed: $name) -> Self {
                typed.0
            }
        }

        impl PartialEq<$name> for Entity {
            fn eq(&self, typed: &$name) -> bool {
                *self == typed.0
            }
        }
    };
}

typed_entity!(
    /// A pawn, or one of the mission's people. Only the latter take orders.
    Person
);
typed_entity!(
    /// A car, with places for a driver and passengers.
    Car
);
typed_entity!(
    /// A thing, such as a crate, a ball or a pickup.
    Prop
);

/// Who attacks whom: the hostile attack every team, and teams attack the hostile and each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The side that the mission's people start on.
    Neutral,
    Hostile,
    Team(Team),
}

impl Side {
    pub(super) fn for_host(self) -> entities::Side {
        match self {
            Self::Neutral => entities::Side::Neutral,
            Self::Hostile => entities::Side::Hostile,
            Self::Team(team) => entities::Side::Team(team.0),
        }
    }
}

impl Entity {
    /// The manifest's name for its kind.
    pub fn kind(self) -> Option<String> {
        entities::kind_of(self.0)
    }

    /// The middle of its underside, and its heading.
    pub fn pose(self) -> Option<Pose> {
        entities::pose_of(self.0)
    }

    /// The middle of its underside.
    pub fn position(self) -> Option<Vec3> {
        self.pose().map(Vec3::from)
    }

    /// In metres a second.
    pub fn velocity(self) -> Option<Vec3> {
        entities::velocity_of(self.0)
    }

    /// Infinite if the entity is gone, so that "nearer than" is simply false.
    pub fn distance_to(self, place: impl Into<Vec3>) -> f32 {
        self.position().map_or(f32::INFINITY, |position| position.distance(place.into()))
    }

    /// `None` for a prop that can't be hurt.
    pub fn health(self) -> Option<f32> {
        entities::health_of(self.0)
    }

    /// Whether it has health left. A prop that can't be hurt has none.
    pub fn is_alive(self) -> bool {
        self.health().is_some_and(|health| health > 0.0)
    }

    /// The seat whose pawn this is.
    pub fn seat(self) -> Option<Seat> {
        seats::seat_of(self.0).map(Seat)
    }

    /// Takes anything but a pawn out of the world. The mission's dead people go by themselves after 5 s.
    #[track_caller]
    pub fn remove(self) -> Result {
        asked(entities::remove(self.0))
    }

    /// Moves it, upright and at rest. A person leaves its car, and a prop its carrier.
    #[track_caller]
    pub fn place(self, at: impl Into<Pose>) -> Result {
        asked(entities::place(self.0, at.into()))
    }

    /// Adds to its velocity.
    #[track_caller]
    pub fn push(self, velocity: Vec3) -> Result {
        asked(entities::push(self.0, velocity))
    }

    /// Deals damage that no seat is to blame for. Outside a live round it does nothing.
    #[track_caller]
    pub fn damage(self, amount: f32) -> Result {
        asked(entities::damage(self.0, amount))
    }

    /// Gives health back, up to the full. It doesn't raise the dead.
    #[track_caller]
    pub fn heal(self, amount: f32) -> Result {
        asked(entities::heal(self.0, amount))
    }

    /// Sets the full health of something that is alive, and its health to that.
    #[track_caller]
    pub fn set_full_health(self, health: f32) -> Result {
        asked(entities::set_full_health(self.0, health))
    }

    /// Sets the side of anything but a pawn, which is on its seat's team.
    #[track_caller]
    pub fn set_side(self, side: Side) -> Result {
        asked(entities::set_side(self.0, side.for_host()))
    }

    /// Sets the name shown above it, or with `None` removes it.
    #[track_caller]
    pub fn set_label<'a>(self, label: impl Into<Option<&'a str>>) -> Result {
        asked(entities::set_label(self.0, label.into()))
    }

    /// With a prompt players can use it, which [`Run::used`](crate::Run::used) reports.
    #[track_caller]
    pub fn set_usable<'a>(self, prompt: impl Into<Option<&'a str>>) -> Result {
        asked(entities::set_usable(self.0, prompt.into()))
    }

    fn parent(self) -> Option<Entity> {
        entities::parent_of(self.0).map(Entity)
    }
}

/// Cars and orders. An order replaces the last, and people find their own way round the map.
impl Person {
    /// The car that it sits in.
    pub fn car(self) -> Option<Car> {
        self.parent().map(Car)
    }

    /// Gives it one of the manifest's weapons in place of all that it has, or with `None` disarms it.
    #[track_caller]
    pub fn set_weapon<'a>(self, weapon: impl Into<Option<&'a str>>) -> Result {
        asked(entities::set_weapon(self.0.0, weapon.into()))
    }

    /// Seats it at the car's wheel at once.
    #[track_caller]
    pub fn take_wheel(self, car: Car) -> Result {
        asked(entities::board(self.0.0, car.0.0, true))
    }

    /// Seats it in the car as a passenger at once.
    #[track_caller]
    pub fn ride_in(self, car: Car) -> Result {
        asked(entities::board(self.0.0, car.0.0, false))
    }

    /// Puts it down beside its car.
    #[track_caller]
    pub fn get_out(self) -> Result {
        asked(entities::alight(self.0.0))
    }

    /// Walks to a place. [`Run::finished_orders`](crate::Run::finished_orders) tells when the order is over.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # use runhost_sdk::prelude::*;
    /// # fn example(run: &mut Run) -> Result {
    /// // In `round_start`:
    /// let courier = run.spawn_person("civilian", run.marker("depot")?)?;
    /// courier.set_pace(2.0)?;
    /// courier.go_to(run.marker("bank")?)?;
    ///
    /// // In `tick`: once it is there, or has given up, it walks its beat.
    /// if run.finished_orders().contains(&courier) {
    ///     courier.patrol(&run.route("beat")?, 1.5)?;
    /// }
    /// # Ok(())
    /// # }
    /// ```
    #[track_caller]
    pub fn go_to(self, place: impl Into<Vec3>) -> Result {
        asked(orders::go_to(self.0.0, place.into()))
    }

    /// Stays near the target, and gets into and out of cars with it.
    #[track_caller]
    pub fn follow(self, target: impl Into<Entity>) -> Result {
        asked(orders::follow(self.0.0, target.into().0))
    }

    /// Stays at a place, and fights the enemies that come within `radius` of it.
    #[track_caller]
    pub fn guard(self, place: impl Into<Vec3>, radius: f32) -> Result {
        asked(orders::guard(self.0.0, place.into(), radius))
    }

    /// Goes after the target until that is dead. At a wheel it rams.
    #[track_caller]
    pub fn attack(self, target: impl Into<Entity>) -> Result {
        asked(orders::attack(self.0.0, target.into().0))
    }

    /// Goes after whichever enemy is nearest, for good.
    #[track_caller]
    pub fn hunt(self) -> Result {
        asked(orders::hunt(self.0.0))
    }

    /// Runs until it is `distance` from the threat.
    #[track_caller]
    pub fn flee(self, threat: impl Into<Entity>, distance: f32) -> Result {
        asked(orders::flee(self.0.0, threat.into().0, distance))
    }

    /// Walks to the car and gets in: at the wheel, or as a passenger.
    #[track_caller]
    pub fn get_in(self, car: Car, drive: bool) -> Result {
        asked(orders::get_in(self.0.0, car.0.0, drive))
    }

    /// Drives the car whose wheel it is at to a place, no faster than `speed`.
    #[track_caller]
    pub fn drive_to(self, place: impl Into<Vec3>, speed: f32) -> Result {
        asked(orders::drive_to(self.0.0, place.into(), speed))
    }

    /// Stands still.
    #[track_caller]
    pub fn stop(self) -> Result {
        asked(orders::stop(self.0.0))
    }

    /// Goes round the places for good, from the nearest, and waits at each.
    #[track_caller]
    pub fn patrol(self, places: &[Vec3], pause_seconds: f32) -> Result {
        asked(orders::patrol(self.0.0, places, pause_seconds, true))
    }

    /// Goes to each of the places once, in order.
    #[track_caller]
    pub fn go_along(self, places: &[Vec3]) -> Result {
        asked(orders::patrol(self.0.0, places, 0.0, false))
    }

    /// Stands, and turns to look at a place.
    #[track_caller]
    pub fn face(self, place: impl Into<Vec3>) -> Result {
        asked(orders::face(self.0.0, place.into()))
    }

    /// The fastest that it goes on this and later orders, or with `None` as fast as it can.
    #[track_caller]
    pub fn set_pace(self, speed: impl Into<Option<f32>>) -> Result {
        asked(orders::set_pace(self.0.0, speed.into()))
    }
}

impl Car {
    /// The person at its wheel.
    pub fn driver(self) -> Option<Person> {
        entities::driver_of(self.0.0).map(|id| Person(Entity(id)))
    }

    /// Stops players from getting in or out by themselves.
    #[track_caller]
    pub fn lock(self, locked: bool) -> Result {
        asked(entities::lock_car(self.0.0, locked))
    }
}

impl Prop {
    /// Whatever carries it.
    pub fn carrier(self) -> Option<Entity> {
        self.parent()
    }

    /// A person or car carries it, until that dies or goes.
    #[track_caller]
    pub fn attach_to(self, carrier: impl Into<Entity>) -> Result {
        asked(entities::attach(self.0.0, carrier.into().0))
    }

    /// Its carrier drops it.
    #[track_caller]
    pub fn detach(self) -> Result {
        asked(entities::detach(self.0.0))
    }

    /// Makes [`Run::picked_up`](crate::Run::picked_up) report who comes to touch it.
    #[track_caller]
    pub fn set_pickup(self, pickup: bool) -> Result {
        asked(entities::set_pickup(self.0.0, pickup))
    }
}
