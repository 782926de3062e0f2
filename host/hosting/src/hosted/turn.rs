//! Playing the queue and the ticks in the order of time.

use runhost_protocol::socket::SeatState;
use runhost_protocol::{Millis, SeatIndex, TICKS_PER_STATE, Tick};
use runhost_room::Input;

use super::{Event, HostedRoom, Incoming, Join, Life, LinkId};

/// How often a run's journal gets a record. Every room has a turn at least this often, so a stall is always noticed.
pub(super) const RECORD_EVERY: Millis = Millis(900);

pub(super) enum Queued {
    Event(Event),
    /// The rest of a join that set the room settling.
    Welcome(LinkId, Box<Join>, SeatIndex),
    /// The wait for the players to come back is over.
    DropMissing,
}

impl Queued {
    fn is_urgent(&self) -> bool {
        if let Self::Event(event) = self { event.is_urgent() } else { true }
    }
}

impl HostedRoom {
    pub(super) fn follow_clock(&mut self, now: Millis) {
        if let Life::Frozen(_) = self.life {
            return;
        }
        let expected = self.due.max(self.turn_at);
        let late = now.since(expected);
        if late > self.settings.stall && self.life == Life::Open {
            tracing::warn!(ms = late.0, "the server has stalled; the room's clock leaves that out");
            self.clock.hold_after_stall(expected, now);
            for allowance in self.allowances.values_mut() {
                allowance.messages.credit(late);
                allowance.datagrams.credit(late);
            }
            self.phase_is_untold = true;
        } else if self.clock.end_overdue_hold(now) {
            self.queue.push_back((self.queued_until, Queued::DropMissing));
            self.phase_is_untold = true;
        }
    }

    pub(super) fn enqueue(&mut self, came_at: Millis, event: Event) {
        let mut at = self.clock.room_time(came_at);
        // Links are read just before a turn, and what they bring belongs to the tick that is due and not the next.
        if matches!(event, Event::Heard(_, Incoming::Steering(_) | Incoming::Datagram(_))) {
            at = at.since(Millis(1));
        }
        self.queued_until = self.queued_until.max(at);
        self.queue.push_back((self.queued_until, Queued::Event(event)));
    }

    pub(super) fn play(&mut self, server_now: Millis) {
        let now = self.queued_until;
        if self.next_state().is_some_and(|due| due <= now) {
            self.room.fetch_ahead();
        }
        self.room.settle_on();
        self.skip_if_behind(now);
        let mut until = now;
        while self.life == Life::Open && !self.room.is_settling() {
            until = until.min(self.next_state().unwrap_or(now));
            let queued_at = self.queue.front().map_or(until, |(at, _)| *at);
            if self.quiet_until <= until.min(queued_at) && self.judge_silence(until.min(queued_at)) {
                continue;
            }
            self.room.advance(queued_at.min(until));
            match self.queue.pop_front_if(|(at, _)| *at <= until && !self.room.is_settling()) {
                Some((_, queued)) => self.apply(queued),
                None => break,
            }
        }
        self.deliver();
        if self.life != Life::Open {
            return;
        }
        self.ping(server_now);
        if self.room.is_settling() {
            return;
        }
        if let Some(frame) = self.room.take_frame() {
            self.snapshot.fetch_ahead();
            self.links.values().take(1).for_each(|link| link.transport.fetch_ahead());
            self.send_states(&frame, None);
            self.crew.play(&mut self.room, &frame);
        }
        if self.room.now() >= self.record_due {
            self.take_record();
        }
        if self.clock.is_held() && self.queue.is_empty() && !self.awaits_anyone() {
            self.phase_is_untold |= self.clock.end_hold(server_now);
        }
        self.has_just_moved &= self.clock.is_held();
        if self.withheld.is_empty() && std::mem::take(&mut self.phase_is_untold) {
            self.tell_phase();
        } else if self.phase_is_untold && self.clock.is_held() {
            // Or a client that has heard nothing through the stall would give up its link just as the hold ends.
            self.send_states(&self.room.frame(), None);
        }
    }

    fn apply(&mut self, queued: Queued) {
        let is_urgent = queued.is_urgent();
        match queued {
            Queued::Event(Event::Heard(link, incoming)) => self.hear(link, incoming),
            Queued::Event(Event::Join(link, join)) => self.join(link, join),
            Queued::Welcome(link, join, seat) => self.welcome(link, *join, seat),
            Queued::Event(Event::LinkEnded(link, closing)) => self.end_link(link, closing.map(|closing| *closing)),
            Queued::Event(Event::Order(request, order)) => self.obey(request, order),
            Queued::Event(Event::Report(_)) => _ = self.give(Input::ReportSettled),
            Queued::Event(Event::Freeze) => self.freeze(),
            Queued::Event(Event::Written(_) | Event::Close(_) | Event::Stop | Event::Thaw | Event::Moved(_)) => {
                unreachable!("these are never queued")
            }
            Queued::DropMissing => self.drop_missing(),
        }
        if is_urgent {
            self.deliver();
        }
    }

    pub(super) fn give(&mut self, input: Input) -> Result<(), runhost_room::Refusal> {
        self.room.handle(self.room.now(), input)
    }

    fn next_state(&self) -> Option<Millis> {
        self.room.next_tick().map(|next| Tick(next.0.next_multiple_of(TICKS_PER_STATE)).due())
    }

    fn skip_if_behind(&mut self, now: Millis) {
        let until = now.since(self.settings.catch_up);
        // A join that was cut short goes on from where it was.
        let is_in_step = !self.room.is_settling() && !matches!(self.queue.front(), Some((_, Queued::Welcome(..))));
        if let Some(next) = self.room.next_tick().filter(|next| next.due() < until && is_in_step) {
            let skipped = Tick::first_after(until).0.saturating_sub(next.0);
            self.ticks_skipped += skipped;
            metrics::counter!("runhost_ticks_skipped_total").increment(skipped.into());
            let _ = self.give(Input::SkipTicks { until });
        }
    }

    /// Whether a player who could still play has no link.
    fn awaits_anyone(&self) -> bool {
        let mut seats = (0..).map(SeatIndex).zip(self.room.rules().seats());
        let could_play =
            |state| if self.has_just_moved { state == SeatState::Present } else { state != SeatState::Gone };
        !self.room.rules().is_decided()
            && seats.any(|(index, seat)| !seat.spec.bot && could_play(seat.state) && self.link_of(index).is_none())
    }

    fn drop_missing(&mut self) {
        if self.links.is_empty() {
            let _ = self.give(Input::Restart);
        }
        let rules = self.room.rules();
        let is_missing =
            |seat: &SeatIndex| rules.seats()[seat.index()].is_present_player() && self.link_of(*seat).is_none();
        let mut missing: Vec<_> = (0..rules.seats().len() as u32).map(SeatIndex).filter(is_missing).collect();
        // Or the ballots of those still to be dropped could make a majority.
        missing.sort_by_key(|seat| !rules.has_voted_yes(*seat));
        missing.into_iter().for_each(|seat| _ = self.give(Input::Drop(seat)));
    }

    pub(super) fn next_due(&self, now: Millis) -> Millis {
        let journal = self.run.as_ref().and_then(|run| run.journal.poll_timeout());
        let latest = journal.unwrap_or(Millis(u64::MAX)).min(now + RECORD_EVERY);
        if self.life != Life::Open {
            return latest;
        }
        if self.room.is_settling() || self.queue.iter().any(|(_, queued)| queued.is_urgent()) {
            return now;
        }
        let silence = self.links.values().map(|link| link.silence_deadline()).min();
        let deadlines = [self.next_state(), self.room.rules().poll_timeout(), silence, Some(self.record_due)];
        let soonest = deadlines.into_iter().flatten().min().unwrap_or(self.record_due);
        // A ticking room's pings wait for a state, and share its packet.
        let is_resting = self.next_state().is_none() || self.clock.is_held();
        let ping = self.links.values().map(|link| link.ping_due).min().filter(|_| is_resting);
        self.clock.server_time(soonest, now).min(ping.unwrap_or(latest)).min(latest)
    }
}
