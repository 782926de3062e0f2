//! Which room owns a run, and the steps by which that changes. Internal to runhost.
//!
//! There is no database, socket or clock here. The API keeps each run's [`Custody`] in its rows, and changes it under
//! their lock. It [carries a takeover out](carry_out) through an [`Errand`]. The simulator does the same with its own.
//!
//! Times are milliseconds by the API's clock.

mod shipped;
mod takeover;

use runhost_protocol::api::RunStatus;
use runhost_protocol::moving::{Mark, epoch_of, run_of};
use runhost_protocol::{ErrorBody, ErrorCode};

pub use shipped::{SILENT_MS, Shipped};
pub use takeover::{Errand, LONGEST_FREEZE, Trouble, carry_out};

/// A takeover that hasn't shown life for this long died with its API process.
pub const LEASE_MS: i64 = 8000;
/// So that a journal which crashes a server can't crash them all.
pub const MOST_FAULTS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// No server has taken it yet, and no backend sees it.
    Placing,
    Placed(RunStatus),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Custody {
    pub stage: Stage,
    /// The one room that may admit players and report.
    pub room: String,
    /// Of the last room that was asked to take the run over, and when that takeover last showed life.
    pub epoch: i64,
    pub taking_at: Option<i64>,
    /// `None` once the run is over, or one of its accounts is erased.
    pub shipped: Option<Shipped>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Move,
    Failover,
}

/// The right to try one takeover.
#[derive(Clone)]
pub struct Lease {
    pub way: Way,
    pub from: String,
    pub to: String,
    /// As it began.
    pub shipped: Shipped,
}

/// What a room is to its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kin {
    Owner,
    /// It is taking the run over.
    Heir,
    /// The run has gone on in a later room.
    Forebear,
    /// Its takeover failed, or the database was restored from before that.
    Pretender,
}

pub(crate) fn cannot(why: &str) -> ErrorBody {
    ErrorCode::CannotMove.because(why)
}

impl Custody {
    pub fn is_open(&self) -> bool {
        self.stage == Stage::Placed(RunStatus::Open)
    }

    fn is_leased(&self, now: i64) -> bool {
        self.taking_at.is_some_and(|taking_at| taking_at >= now - LEASE_MS)
    }

    pub fn kin(&self, room: &str, now: i64) -> Kin {
        if room == self.room {
            Kin::Owner
        } else if epoch_of(room) == self.epoch && self.is_leased(now) {
            Kin::Heir
        } else if epoch_of(room) > epoch_of(&self.room) || self.stage == Stage::Placing {
            Kin::Pretender
        } else {
            Kin::Forebear
        }
    }

    /// For a room that will be closed unless it is wanted. A takeover that was only slow must not finish after that.
    pub fn judge(&mut self, room: &str, now: i64) -> Kin {
        let kin = self.kin(room, now);
        if kin != Kin::Heir {
            self.hold_lease(room, None);
        }
        kin
    }

    /// Whether this room's result is to be dropped, since the run has been, or was to be, taken over.
    pub fn has_superseded(&self, room: &str) -> bool {
        room != self.room && (1..=self.epoch).contains(&epoch_of(room))
    }

    pub fn begin_takeover(&mut self, from: &str, way: Way, now: i64) -> Result<Lease, ErrorBody> {
        let shipped = self.shipped.clone().filter(|_| self.is_open());
        let shipped = shipped.ok_or_else(|| cannot("the run is over, or the API keeps no journal of it"))?;
        if shipped.faults >= MOST_FAULTS {
            return Err(cannot("other servers could not play its journal, or went silent as they tried"));
        } else if way == Way::Failover && !shipped.is_orphaned(now) {
            return Err(cannot("its server has just been heard from"));
        } else if shipped.mark.size == 0 {
            return Err(cannot("its server has shipped none of its journal"));
        } else if self.room != from || self.is_leased(now) {
            return Err(ErrorCode::Unavailable.because("it is being moved already"));
        }
        // An epoch keeps up with the clock, so a database that is restored from a backup repeats none.
        (self.epoch, self.taking_at) = (now.max(self.epoch + 1), Some(now));
        Ok(Lease { way, from: from.to_owned(), to: format!("{}.{}", run_of(from), self.epoch), shipped })
    }

    /// Renews the lease of the takeover by `room`, or with `None` gives it up.
    fn hold_lease(&mut self, room: &str, now: Option<i64>) {
        if epoch_of(room) == self.epoch && self.taking_at.is_some() {
            self.taking_at = now;
        }
    }

    /// False, and nothing changes, if the old room has shipped more than `journal`; or in a failover, anything at all.
    fn finish_takeover(&mut self, lease: &Lease, journal: Mark, now: i64) -> bool {
        let is_held = self.is_open() && self.epoch == epoch_of(&lease.to) && self.taking_at.is_some();
        let is_unchanged = |shipped: &&mut Shipped| {
            let is_silent = lease.way == Way::Move || shipped.at <= lease.shipped.at;
            is_held && shipped.room == lease.from && shipped.mark == journal && shipped.movable && is_silent
        };
        let Some(shipped) = self.shipped.as_mut().filter(is_unchanged) else { return false };
        (shipped.room, shipped.at, shipped.missing_at) = (lease.to.clone(), now, None);
        (self.room, self.taking_at) = (lease.to.clone(), None);
        true
    }
}
