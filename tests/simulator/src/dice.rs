//! A life's only source of chance, and its log.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::ops::Range;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use runhost_protocol::Millis;

use crate::Tally;

pub struct Dice(RefCell<Pcg32>);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(Pcg32::seed_from_u64(seed)))
    }

    pub fn within(&self, range: Range<u64>) -> u64 {
        range.start + self.0.borrow_mut().next_u64() % (range.end - range.start)
    }

    pub fn millis(&self, range: Range<u64>) -> Millis {
        Millis(self.within(range))
    }

    pub fn percent(&self, chance: u64) -> bool {
        self.within(0..100) < chance
    }

    pub fn pick<T: Copy>(&self, choices: &[T]) -> T {
        choices[self.within(0..choices.len() as u64) as usize]
    }
}

/// What every part of a life shares.
pub struct Fate {
    pub dice: Dice,
    pub now: Cell<Millis>,
    pub tally: RefCell<Tally>,
    pub narrates: bool,
}

impl Fate {
    pub fn new(seed: u64, narrates: bool) -> Self {
        Self { dice: Dice::new(seed), now: Millis::ZERO.into(), tally: Default::default(), narrates }
    }

    pub fn note(&self, what: impl Into<Cow<'static, str>>, detail: impl Display) {
        let what = what.into();
        if self.narrates {
            println!("{:>9.3}  {what} {detail}", self.now.get().as_secs_f64());
        }
        *self.tally.borrow_mut().entry(what).or_default() += 1;
    }
}
