//! Whether a member is still there.
//!
//! A page keeps a request waiting, which a browser doesn't slow down in a background tab and cuts when the tab closes.

use std::sync::Arc;

use parking_lot::Mutex;
use runhost_protocol::{ErrorBody, ErrorCode, Millis, bounds};
use runhost_service::Clock;

/// For one who only asks now and then. A browser slows a background tab's timers to about one a minute.
const BETWEEN_POLLS: Millis = Millis::from_secs(90);
/// For a page that is busy loading a map to ask again.
const BETWEEN_WATCHES: Millis = Millis::from_secs(15);
/// For a reload, or a step to another page.
const AFTER_A_CUT: Millis = Millis::from_secs(3);

#[derive(Clone, Default)]
pub(super) struct Presence(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    here_until: Millis,
    watches: u32,
    has_watched: bool,
    was_cut: bool,
}

/// A request that waits. Dropping it unanswered is the cut.
pub(super) struct Watch {
    presence: Presence,
    clock: Clock,
    is_answered: bool,
}

impl Presence {
    pub fn is_here(&self, now: Millis) -> bool {
        let state = self.0.lock();
        state.watches > 0 || now < state.here_until
    }

    /// If so, another tab of its browser is no second player but the same one.
    pub fn has_lost_its_tab(&self, now: Millis) -> bool {
        let state = self.0.lock();
        state.watches == 0 && (state.was_cut || now >= state.here_until)
    }

    pub fn hear(&self, now: Millis) {
        let mut state = self.0.lock();
        state.here_until = now + if state.has_watched { BETWEEN_WATCHES } else { BETWEEN_POLLS };
        state.was_cut = false;
    }

    pub fn excuse(&self, span: Millis) {
        self.0.lock().here_until += span;
    }

    pub fn watch(&self, clock: &Clock) -> Result<Watch, ErrorBody> {
        let mut state = self.0.lock();
        if state.watches >= bounds::MEMBER_WATCHES {
            return Err(ErrorCode::RateLimited.because("too many of this member's requests are waiting"));
        }
        state.watches += 1;
        state.has_watched = true;
        Ok(Watch { presence: self.clone(), clock: clock.clone(), is_answered: false })
    }
}

impl Watch {
    pub fn answer(mut self) {
        self.is_answered = true;
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let mut state = self.presence.0.lock();
        state.watches -= 1;
        state.was_cut = !self.is_answered;
        state.here_until = self.clock.now() + if self.is_answered { BETWEEN_WATCHES } else { AFTER_A_CUT };
    }
}
