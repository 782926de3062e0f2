//! Counts the world's work, and stops it when its room is closed.
//!
//! The count is of steps taken and never of time, so it is the same everywhere and may decide outcomes: what a
//! mission pays, and who waits for the next tick. Changing a cost makes a new simulation.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use runhost_model::saving::lent;
use serde::{Deserialize, Serialize};

/// What each step of work takes, in about nanoseconds.
pub(crate) mod cost {
    /// Asking one entity who its parent is.
    pub const SKIM: u64 = 3;
    /// Looking at one entity, box or node of a tree.
    pub const GLANCE: u64 = 10;
    /// A ray against one box or triangle, or one cut of a polygon.
    pub const PIECE: u64 = 50;
    /// Putting one solid into a tree.
    pub const INDEX: u64 = 200;
    /// Finding how two shapes touch.
    pub const CONTACT: u64 = 400;
}

/// Lets another thread stop a room in the middle of long work.
///
/// The work unwinds, as in a panic but without a message. Whoever catches that must drop the room.
#[derive(Clone, Default)]
pub struct Halt(Arc<AtomicBool>);

impl Halt {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check(&self) {
        if self.is_raised() {
            std::panic::resume_unwind(Box::new(()));
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Meter {
    spent: Cell<u64>,
    #[serde(skip, default = "lent")]
    pub halt: Halt,
}

impl Meter {
    pub fn new(halt: Halt) -> Self {
        Self { spent: Cell::new(0), halt }
    }

    pub fn charge(&self, work: u64) {
        self.spent.set(self.spent.get() + work);
    }

    pub fn charge_each(&self, count: usize, work: u64) {
        self.charge(count as u64 * work);
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }
}
