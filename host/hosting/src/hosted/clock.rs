//! A room's time, which is the server's less what the server has lost.
//!
//! After a restart or a stall, clients have given up their connections and need a moment to come back. The room's time
//! stands still until they have, so that no grace runs out and nobody stands idle through a fault of the server.

use runhost_protocol::{Millis, bounds};

/// A link that was closed during a stall looks alive until its backlog has been read.
const SHORTEST_HOLD: Millis = Millis(100);

pub(super) struct RoomClock {
    /// The server's time and the room's at one same moment.
    server: Millis,
    room: Millis,
    /// The server's time at which a hold began.
    held_at: Option<Millis>,
    may_end_hold_at: Millis,
}

impl RoomClock {
    pub fn new(server_now: Millis, room_now: Millis) -> Self {
        Self { server: server_now, room: room_now, held_at: None, may_end_hold_at: Millis::ZERO }
    }

    pub fn room_time(&self, server_time: Millis) -> Millis {
        if self.is_held() { self.room } else { self.room + server_time.since(self.server) }
    }

    /// When the room's time will have reached `room_time`, or the hold is to be looked at again.
    pub fn server_time(&self, room_time: Millis, server_now: Millis) -> Millis {
        match self.held_at {
            _ if room_time <= self.room_time(server_now) && self.is_held() => server_now,
            Some(_) if server_now < self.may_end_hold_at => self.may_end_hold_at,
            Some(held_at) => held_at + bounds::RETURN_WAIT,
            None => self.server + room_time.since(self.room),
        }
    }

    pub fn is_held(&self) -> bool {
        self.held_at.is_some()
    }

    pub fn hold_after_restart(&mut self, server_now: Millis) {
        self.held_at = Some(server_now);
    }

    /// Until [`Self::end_hold`].
    pub fn stop(&mut self, server_now: Millis) {
        self.room = self.room_time(server_now);
        self.held_at = Some(server_now);
    }

    /// None of the time since `stalled_at` has passed for the room.
    pub fn hold_after_stall(&mut self, stalled_at: Millis, server_now: Millis) {
        self.room = self.room_time(stalled_at);
        (self.held_at, self.may_end_hold_at) = (Some(server_now), server_now + SHORTEST_HOLD);
    }

    /// Ends a hold whose time is up, as of that time. True if it did.
    pub fn end_overdue_hold(&mut self, server_now: Millis) -> bool {
        let ended = self.held_at.take_if(|held_at| *held_at + bounds::RETURN_WAIT <= server_now);
        ended.inspect(|held_at| self.server = *held_at + bounds::RETURN_WAIT).is_some()
    }

    /// For when everybody is back. True if it did.
    pub fn end_hold(&mut self, server_now: Millis) -> bool {
        let ended = self.held_at.take_if(|_| server_now >= self.may_end_hold_at);
        ended.inspect(|_| self.server = server_now).is_some()
    }
}
