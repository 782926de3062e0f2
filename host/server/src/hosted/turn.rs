//! A room's turn: what it does when it is due.
//!
//! Its sockets are read at every tick, so that each input has its tick. But nobody sees a tick until the state that
//! follows it, and by then other rooms have pushed this one out of the processor's cache. So the three ticks of a
//! state are run together. A room is a pure function of its timed inputs, and plays the same either way.

use std::time::Duration;

use runhost_protocol::{Millis, TICKS_PER_STATE, Tick};
use runhost_room::{Input, Refusal};

use super::links::Heard;
use super::{Hosted, Order};
use crate::worker::{Desk, cpu_time};

/// How often the sockets of a room that isn't ticking are read.
const RESTING_POLL: Millis = Millis(25);
/// The CPU time that one turn may spend on ticks that are overdue. The rest are skipped, so that states still go out.
const CATCH_UP_WORK: Duration = Duration::from_millis(16);

/// Lets a ticking room be listened to without being looked at.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    state_due: Millis,
    /// Of the rules' next deadline, which is never put off.
    deadline: Millis,
}

impl Hosted {
    /// If not, its turn will only read its sockets, unless they bring more than steering.
    pub fn has_work_at(&self, server_now: Millis) -> bool {
        self.outlook.is_none_or(|outlook| outlook.state_due.min(outlook.deadline) <= self.time_at(server_now))
    }

    pub(super) fn time_at(&self, server_now: Millis) -> Millis {
        self.epoch.1 + server_now.since(self.epoch.0)
    }

    /// Gives the room's time at which it is due again.
    pub(super) fn take_turn(&mut self, desk: &mut Desk, now: Millis, order: Option<Order>) -> Millis {
        if let Some(Order::Close(reason)) = order.as_ref().filter(|_| self.room.is_settling()) {
            self.close(desk, reason);
            return now;
        }
        self.put_off.extend(order);
        if self.room.is_settling() {
            self.room.settle_on();
            if self.room.is_settling() {
                return now;
            }
            // A join that was cut short goes on from where it was.
            if let Some(order) = self.put_off.pop_front_if(|order| matches!(order, Order::Welcome(..))) {
                self.obey(desk, self.room.now(), order);
            }
        }
        let mut heard = self.read_links(now);
        let routine = self
            .outlook
            .filter(|outlook| self.put_off.is_empty() && now < outlook.deadline && heard.is_only_steering());
        if let Some(outlook) = routine {
            self.steering.extend(std::mem::take(&mut heard).into_steering(now));
            if now >= outlook.state_due {
                // No further, even when late: states at an even spacing are smaller, and smoother to show.
                let last = Tick::last_by(now).0;
                self.work(desk, Tick(last - last % TICKS_PER_STATE).due().max(self.room.now()), heard);
            }
        } else {
            self.work(desk, now, heard);
        }
        match self.outlook {
            _ if self.room.is_settling() => now,
            Some(outlook) => Tick::first_after(now).due().min(outlook.deadline),
            None => {
                let poll = if self.links.is_empty() { self.journal_due } else { now + RESTING_POLL };
                self.room.poll_timeout().map_or(poll, |timeout| timeout.min(poll))
            }
        }
    }

    fn work(&mut self, desk: &mut Desk, now: Millis, heard: Heard) {
        self.steer_until(self.room.next_tick().map_or(now, |next| Tick(next.0 + TICKS_PER_STATE).due().min(now)));
        self.skip_if_behind(now);
        self.take_in(desk, now, heard);
        self.catch_up(now);
        self.deliver(desk);
        while let Some(order) = self.put_off.pop_front_if(|_| !self.room.is_settling()) {
            self.obey(desk, now, order);
            self.deliver(desk);
        }
        if self.closed || self.room.is_settling() {
            self.outlook = None;
            return;
        }
        if let Some(frame) = self.room.take_frame() {
            self.send_states(desk, &frame, None);
            self.crew.play(&mut self.room, &frame);
        }
        self.flush_links(desk, now);
        if now >= self.journal_due {
            self.write_journal();
        }
        self.count_fuel();
        self.show_status();
        // A test that moves the clock expects to see its effect at once.
        self.outlook = self.room.next_tick().filter(|_| !self.server.config.clock.is_manual()).map(|next| Outlook {
            state_due: Tick(next.0.next_multiple_of(TICKS_PER_STATE)).due(),
            deadline: self.room.rules().poll_timeout().unwrap_or(Millis(u64::MAX)),
        });
    }

    /// Gives the room the inputs that were put by, each at its own time.
    fn steer_until(&mut self, until: Millis) {
        while let Some(&(at, _)) = self.steering.front().filter(|(at, _)| *at <= until) {
            self.room.advance(at);
            let Some((at, input)) = self.steering.pop_front_if(|_| !self.room.is_settling()) else { return };
            let _ = self.room.handle(at, input);
        }
    }

    /// Gives the room an input, or puts that by until it has settled.
    pub(super) fn give(&mut self, at: Millis, input: Input) -> Result<(), Refusal> {
        self.room.advance(at);
        if self.room.is_settling() {
            self.steering.push_back((at, input));
            return Ok(());
        }
        self.room.handle(at, input)
    }

    fn skip_if_behind(&mut self, now: Millis) {
        let until = now.since(self.server.config.catch_up);
        if let Some(next) = self.room.next_tick().filter(|next| next.due() < until && !self.room.is_settling()) {
            self.skip(next, until);
        }
    }

    fn skip(&mut self, next: Tick, until: Millis) {
        let skipped = Tick::first_after(until).0.saturating_sub(next.0);
        self.effort.skipped += Tick(skipped).due().into();
        metrics::counter!("runhost_ticks_skipped_total").increment(skipped.into());
        let _ = self.room.handle(self.room.now(), Input::SkipTicks { until });
    }

    /// Runs the ticks that are due, but gives up those that would make this turn too long.
    pub(super) fn catch_up(&mut self, now: Millis) {
        let mut started = None;
        while let Some(next) = self.room.next_tick().filter(|next| Tick(next.0 + TICKS_PER_STATE).due() <= now) {
            if self.room.is_settling() {
                return;
            }
            let worked = cpu_time();
            if worked - *started.get_or_insert(worked) > CATCH_UP_WORK && !self.server.config.clock.is_manual() {
                self.skip(next, now.since(Tick(TICKS_PER_STATE).due()));
            } else {
                self.steer_until(next.due());
                self.room.advance(next.due());
            }
        }
        self.steer_until(now);
        self.room.advance(now);
    }
}
