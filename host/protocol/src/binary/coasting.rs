//! Sends what is far away less often.
//!
//! In a coasting frame, an entity that isn't named goes on as it last moved. It is named only when that would leave it
//! further from the truth than its player could see. It is then steered back, which shows less than putting it back.

use wide::{f32x4, i32x4};

use super::bits::{Reader, Writer};
use super::lanes::Lanes;
use super::snapshot::Movement;
use super::{Channels, Malformed, STEPS_PER_METRE, STEPS_PER_TURN};
use crate::bounds::{MOST_ERROR_SHARE, MOVEMENT_BYTES, USUAL_ERROR_SHARE};

/// How much of a frame's excess over the budget goes into the next one's errors. A crowd that turns as one is ridden out.
const ADAPTING: f32 = 0.05;
/// An eighth of a turn, in steps.
const MOST_ANGLE_ERROR: f32 = (STEPS_PER_TURN / 8) as f32;
/// A sudden turn leaves no drift behind, so it can be this many bits coarser.
const SUDDEN_TURN_BITS: u32 = 3;
const COARSEST_GRAIN: u32 = 16;

/// Where a player looks from, and how coarsely it is told of what is far from there.
#[derive(Clone, Copy)]
pub(super) struct Viewer {
    pub eye: Option<[f32; 3]>,
    /// Of the distance.
    error_share: f32,
}

impl Default for Viewer {
    fn default() -> Self {
        Self { eye: None, error_share: USUAL_ERROR_SHARE }
    }
}

impl Viewer {
    fn error_share(&self, movement: &Movement) -> f32 {
        if movement.is_played { USUAL_ERROR_SHARE } else { self.error_share }
    }

    /// Whether an entity that is the root of `distance_squared` away may be off by so much.
    #[inline]
    pub fn overlooks(&self, error: Lanes, movement: &Movement, distance_squared: f32) -> bool {
        let [position, angles] = error.sizes();
        let metres = (position * (1.0 / STEPS_PER_METRE)).fast_max(angles * movement.metres_per_turn_step);
        let seen_within = metres / self.error_share(movement) + movement.exact_within_m;
        let is_unseen = (seen_within * seen_within).simd_le(distance_squared) & angles.simd_le(MOST_ANGLE_ERROR);
        (is_unseen | metres.simd_eq(f32x4::ZERO)).all()
    }

    /// The most that it overlooks of a position, and of an angle, in steps.
    #[inline]
    pub fn leeway(&self, movement: &Movement, distance_squared: f32) -> [i32; 2] {
        let metres = (distance_squared.sqrt() - movement.exact_within_m).max(0.0) * self.error_share(movement);
        [metres * STEPS_PER_METRE, (metres / movement.metres_per_turn_step).min(MOST_ANGLE_ERROR)]
            .map(|most| most as i32)
    }

    /// After a frame in which movement took so many bytes.
    pub fn adapt(&mut self, bytes: usize) {
        let excess = (bytes as f32 / MOVEMENT_BYTES as f32 - 1.0).min(4.0);
        self.error_share = (self.error_share * (1.0 + excess * ADAPTING)).clamp(USUAL_ERROR_SHARE, MOST_ERROR_SHARE);
    }
}

/// What a frame says of an entity that it names.
pub(super) struct Correction {
    /// The numbers count in two to the power of this many steps.
    grain: u32,
    /// Its angles change this once, and then stay.
    is_sudden: bool,
    numbers: Channels,
    pub has_traits: bool,
}

impl Correction {
    /// For an entity that has `way` to go and last made `change`. It brings that to within `leeway`.
    #[inline]
    pub fn towards(way: Lanes, change: Lanes, movement: &Movement, leeway: [i32; 2], has_traits: bool) -> Self {
        let grain = (leeway[0] / 2).min(leeway[1] / 4).max(1).ilog2().min(COARSEST_GRAIN);
        let mut correction = Self { grain, is_sudden: !movement.is_turning, numbers: Channels::default(), has_traits };
        let half = |shift: u32| i32x4::splat(1 << shift >> 1);
        // It takes on the true pace, and makes up a quarter of its error with each state.
        let left = |behind: i32x4, leeway: i32| {
            let most = i32x4::splat(leeway) - half(grain);
            (behind - (behind >> 2_u32)).min(most).max(-most)
        };
        let behind = way - Lanes::of(&movement.pace);
        let left = Lanes { position: left(behind.position, leeway[0]), angles: left(behind.angles, leeway[1]) };
        let (wanted, turn_grain) = (way - left - change, correction.turn_grain());
        let turn = if correction.is_sudden { way.angles } else { wanted.angles };
        let (position, angles) = ((wanted.position + half(grain)) >> grain, (turn + half(turn_grain)) >> turn_grain);
        correction.numbers = Lanes { position, angles }.channels();
        correction
    }

    fn turn_grain(&self) -> u32 {
        if self.is_sudden && self.grain > 0 { self.grain + SUDDEN_TURN_BITS } else { self.grain }
    }

    #[inline]
    pub fn apply(&self, channels: &mut Channels, change: &mut Channels) {
        let steadied = |change: Lanes| if self.is_sudden { Lanes { angles: i32x4::ZERO, ..change } } else { change };
        let numbers = Lanes::of(&self.numbers);
        let steps = Lanes { position: numbers.position << self.grain, angles: numbers.angles << self.turn_grain() };
        let moved = steadied(Lanes::of(change)) + steps;
        (*channels, *change) = ((Lanes::of(channels) + moved).channels(), steadied(moved).channels());
    }

    /// `grain` is that of the frame's last correction.
    #[inline]
    pub fn write(&self, grain: &mut u32, out: &mut Writer<'_>) {
        let [x, y, z, yaw, pitch, roll] = self.numbers;
        out.signed(self.grain.wrapping_sub(std::mem::replace(grain, self.grain)).cast_signed());
        out.flag(self.is_sudden);
        if out.flag(y | pitch | roll == 0 && !self.has_traits) {
            out.few_signed([x, z, yaw]);
        } else {
            out.few_signed(self.numbers);
            out.flag(self.has_traits);
        }
    }

    pub fn read(grain: &mut u32, reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        *grain =
            grain.checked_add_signed(reader.signed()?).filter(|grain| *grain <= COARSEST_GRAIN).ok_or(Malformed)?;
        let is_sudden = reader.flag()?;
        let (numbers, has_traits) = if reader.flag()? {
            let [x, z, yaw] = reader.all_signed()?;
            ([x, 0, z, yaw, 0, 0], false)
        } else {
            (reader.all_signed()?, reader.flag()?)
        };
        Ok(Self { grain: *grain, is_sudden, numbers, has_traits })
    }
}
