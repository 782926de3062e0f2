//! A room, with what its lanes keep count of.

use std::time::Instant;

use super::share::Debt;
use crate::hosted::Hosted;

pub(super) struct Tenant {
    pub room: Box<Hosted>,
    pub debt: Debt,
    served_at: Instant,
}

impl Tenant {
    pub fn new(room: Hosted) -> Self {
        Self { room: Box::new(room), debt: Debt::default(), served_at: Instant::now() }
    }

    /// `taken` is in seconds of its share.
    pub fn charge_turn(&mut self, began: Instant, taken: f64, is_strained: bool) {
        let elapsed = began - std::mem::replace(&mut self.served_at, began);
        self.debt.add(taken, std::mem::take(&mut self.room.effort), elapsed, is_strained);
    }
}

/// However it goes, also on its way to a lane that has stopped.
impl Drop for Tenant {
    fn drop(&mut self) {
        if !self.room.is_closed() {
            self.room.write_journal();
        }
        self.room.mailbox.close();
    }
}
