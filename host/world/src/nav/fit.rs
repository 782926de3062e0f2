//! The room that a traveller needs.

use runhost_model::bounds::MESH_SIZES;
use runhost_model::kinds::{Kinds, MOVEMENT};

/// Beyond a person's own radius. It slides along a wall that it brushes, so this can be little.
const PERSON_SLACK_M: f64 = 0.02;
/// Beyond half a car's width, for its corners as it turns.
const CAR_SLACK_M: f64 = 0.8;
const CAR_NORMAL_Y: f64 = 0.9;
/// The rise in a metre of that steepest road.
const CAR_SLOPE: f64 = 0.49;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Fit {
    pub(super) is_car: bool,
    /// How far its middle stays from walls.
    pub(super) radius: f64,
    pub(super) height: f64,
}

impl Fit {
    /// `size` is its kind's.
    pub fn person([width, height, _]: [f32; 3]) -> Self {
        Self { is_car: false, radius: f64::from(width) / 2.0 + PERSON_SLACK_M, height: height.into() }
    }

    pub fn car([width, height, _]: [f32; 3]) -> Self {
        Self {
            is_car: true,
            radius: f64::from(width) / 2.0 + CAR_SLACK_M,
            height: (height + MOVEMENT.ride_height).into(),
        }
    }

    /// The sizes that a mission's kinds need meshes for: people's first, and the smallest first.
    pub(super) fn all_of(kinds: &Kinds) -> Vec<Self> {
        let people = kinds.people.values().map(|kind| Self::person(kind.size)).collect();
        let cars = kinds.cars.values().map(|kind| Self::car(kind.size)).collect();
        let distinct = |mut fits: Vec<Self>| {
            fits.sort_by(|a, b| a.radius.total_cmp(&b.radius).then(a.height.total_cmp(&b.height)));
            fits.dedup();
            let larger = fits.split_off(fits.len().min(MESH_SIZES - 1));
            fits.extend(larger.into_iter().reduce(|all, fit| Self { height: all.height.max(fit.height), ..fit }));
            fits
        };
        [distinct(people), distinct(cars)].concat()
    }

    pub(crate) fn is_car(&self) -> bool {
        self.is_car
    }

    pub(super) fn holds(&self, other: &Self) -> bool {
        self.is_car == other.is_car && self.radius >= other.radius && self.height >= other.height
    }

    /// The highest kerb that it takes.
    pub(super) fn climb(&self) -> f64 {
        if self.is_car { MOVEMENT.ride_height } else { crate::walk::HIGHEST_STEP_M }.into()
    }

    pub(super) fn least_normal_y(&self) -> f64 {
        if self.is_car { CAR_NORMAL_Y } else { MOVEMENT.walkable_normal_y.into() }
    }

    /// How far it keeps from the end of a wall or a ledge where it has the room.
    pub(super) fn margin(&self) -> f64 {
        if self.is_car { self.radius * 0.8 } else { 0.35 }
    }

    /// How far to each side it needs ground.
    pub(super) fn stance(&self) -> Option<f64> {
        self.is_car.then_some((self.radius - CAR_SLACK_M) * 0.9)
    }

    /// The heights above its kerb at which its side bends, the last one where it is widest.
    pub(super) fn bends(&self) -> [f64; 3] {
        let widest = if self.is_car { self.radius * CAR_SLOPE } else { self.radius };
        [0.13, 0.4, 1.0].map(|share| share * widest)
    }

    /// How far its middle stays from a point that is this high above its kerb. A person is round underneath, which
    /// is what lets it up steep stairs. A car tilts to meet a slope.
    pub(super) fn clearance(&self, above: f64, is_on_a_slope: bool) -> f64 {
        let above = above.max(0.0);
        match self.is_car {
            true if is_on_a_slope => self.radius.min(above / CAR_SLOPE),
            false if above < self.radius => (above * (2.0 * self.radius - above)).sqrt(),
            _ => self.radius,
        }
    }
}
