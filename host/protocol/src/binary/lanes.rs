//! An entity's channels as two vectors. Every player's encoder goes through all that it sees, so this must be quick.

use std::ops::{Add, Sub};

use wide::{f32x4, i32x4};

use super::{Channels, STEPS_PER_TURN};

/// So that each is one load, the last lane of `position` and the first of `angles` are their neighbours, and mean nothing.
#[derive(Clone, Copy)]
pub(super) struct Lanes {
    pub position: i32x4,
    pub angles: i32x4,
}

impl Lanes {
    #[inline]
    pub fn of(&[x, y, z, yaw, pitch, roll]: &Channels) -> Self {
        Self { position: i32x4::from_array([x, y, z, yaw]), angles: i32x4::from_array([z, yaw, pitch, roll]) }
    }

    #[inline]
    pub fn channels(self) -> Channels {
        let ([x, y, z, _], [_, yaw, pitch, roll]) = (self.position.to_array(), self.angles.to_array());
        [x, y, z, yaw, pitch, roll]
    }

    /// How large each is, with 0 in the lanes that mean nothing.
    #[inline]
    pub fn sizes(self) -> [f32x4; 2] {
        let masks = [i32x4::from_array([-1, -1, -1, 0]), i32x4::from_array([0, -1, -1, -1])];
        [self.position & masks[0], self.angles & masks[1]].map(|steps| steps.round_float().abs())
    }

    /// The angles go the short way round.
    #[inline]
    pub fn wrapped(position: i32x4, angles: i32x4) -> Self {
        const SPARE_BITS: u32 = i32::BITS - STEPS_PER_TURN.ilog2();
        Self { position, angles: angles << SPARE_BITS >> SPARE_BITS }
    }
}

impl Add for Lanes {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::wrapped(self.position + other.position, self.angles + other.angles)
    }
}

impl Sub for Lanes {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::wrapped(self.position - other.position, self.angles - other.angles)
    }
}
