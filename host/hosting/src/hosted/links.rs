//! A room's links: what they send, what their silence means, and what they are sent.
//!
//! A seat has at most one link, and a link that is replaced is forgotten at once. So nothing that an old connection
//! does later can reach the seat.

use std::borrow::Cow;

use runhost_protocol::binary::InputDatagram;
use runhost_protocol::socket::ServerMessage;
use runhost_protocol::token::JoinClaims;
use runhost_protocol::{CloseCode, Millis, SeatIndex, bounds};
use runhost_room::{Audience, Input};

use super::allowance::Allowance;
use super::transport::{Transport, text_of};
use super::{Action, Closing, Frame, HostedRoom, Incoming, Join, LinkId};

/// Often enough that a tab which only answers pings is never silent for two seconds.
const PING_EVERY: Millis = Millis(800);

pub(super) struct Link {
    pub seat: SeatIndex,
    pub claims: JoinClaims,
    pub follows: bool,
    /// How many of its messages have been played.
    pub heard: u32,
    pub transport: Transport,
    /// By the room's time.
    heard_at: Millis,
    is_silent: bool,
    /// By the server's time.
    pub ping_due: Millis,
    pub is_congested: bool,
}

impl Link {
    pub fn new(seat: SeatIndex, join: &Join, heard_at: Millis, server_now: Millis) -> Self {
        Self {
            seat,
            claims: join.claims.clone(),
            follows: join.follows,
            heard: 0,
            transport: Transport::new(join.encoding),
            heard_at,
            is_silent: false,
            ping_due: server_now + PING_EVERY,
            is_congested: false,
        }
    }

    /// When its silence next has a consequence.
    pub fn silence_deadline(&self) -> Millis {
        self.heard_at + if self.is_silent { bounds::SILENT_DROP } else { bounds::SILENT_HOLD }
    }
}

impl HostedRoom {
    pub(super) fn link_of(&self, seat: SeatIndex) -> Option<LinkId> {
        self.links.iter().find(|(_, link)| link.seat == seat).map(|(id, _)| *id)
    }

    pub(super) fn allowance(&mut self, seat: SeatIndex) -> &mut Allowance {
        let new = || Allowance::new(self.settings.messages_per_second, self.room.rules().level_places());
        self.allowances.entry(seat).or_insert_with(new)
    }

    fn too_many_messages(&self) -> Closing {
        let limit = self.settings.messages_per_second;
        Closing::new(CloseCode::TooManyMessages, format!("over the limit of {limit} messages a second"))
    }

    pub(super) fn hear(&mut self, id: LinkId, incoming: Incoming) {
        let now = self.room.now();
        let Some(link) = self.links.get_mut(&id) else { return };
        let (seat, was_silent) = (link.seat, std::mem::take(&mut link.is_silent));
        link.heard_at = now;
        let is_counted = !matches!(incoming, Incoming::Ping(_) | Incoming::Pong(_) | Incoming::Datagram(_));
        link.heard = link.heard.saturating_add(is_counted.into());
        let was_asked_for =
            matches!(&incoming, Incoming::Pong(payload) if link.transport.hear_pong(payload, self.turn_at));
        let Allowance { messages, datagrams, .. } = self.allowance(seat);
        let bucket = if let Incoming::Datagram(_) = incoming { datagrams } else { messages };
        if !was_asked_for && !bucket.pay(1, now) {
            return self.end_link(id, Some(self.too_many_messages()));
        }
        if was_silent {
            self.quiet_until = Millis::ZERO;
            let _ = self.give(Input::Silence { seat, silent: false });
        }
        let parsed = match incoming {
            Incoming::Steering(input) => Ok(Input::Play { seat, input }),
            Incoming::Text(text) => Input::from_json(seat, &text).map_err(|error| error.to_string()),
            Incoming::Malformed(why) => Err(why),
            Incoming::Ping(payload) => return self.actions.push_back(Action::Send(id, Frame::Pong(payload))),
            Incoming::Datagram(datagram) => return self.hear_datagram(id, datagram),
            Incoming::Pong(_) => return,
        };
        match parsed {
            Ok(input) => self.give_from(seat, input),
            Err(why) => {
                self.end_link(id, Some(Closing::new(CloseCode::Malformed, format!("malformed message: {why}"))))
            }
        }
    }

    fn hear_datagram(&mut self, id: LinkId, datagram: InputDatagram) {
        let now = self.room.now();
        let Some(link) = self.links.get_mut(&id) else { return };
        let (seat, inputs) = (link.seat, link.transport.hear_datagram(datagram, now));
        if !self.allowance(seat).messages.pay(inputs.len() as u64, now) {
            return self.end_link(id, Some(self.too_many_messages()));
        }
        inputs.into_iter().for_each(|input| self.give_from(seat, Input::Play { seat, input }));
    }

    fn give_from(&mut self, seat: SeatIndex, input: Input) {
        let (now, is_vote) = (self.room.now(), matches!(input, Input::Vote { .. }));
        let can_wait = matches!(input, Input::Action { .. } | Input::Choose { .. } | Input::Ping { .. });
        let needed = if can_wait { bounds::SHARE_KEPT_FOR_STEERING } else { 0 };
        if !self.allowance(seat).journal_bytes.has(needed, now) && !matches!(input, Input::Leave(_)) {
            return;
        }
        let before = self.room.unrecorded_bytes();
        let given = self.give(input);
        let recorded = self.room.unrecorded_bytes() - before;
        self.allowance(seat).journal_bytes.spend(recorded as u64);
        if let Some(refusal) = given.err().filter(|_| is_vote) {
            self.broadcast(Audience::Seat(seat), &ServerMessage::Refused(refusal.into()));
        }
    }

    /// Acts on the first silence that has run out by `until`, at the time that it did. False if none has.
    pub(super) fn judge_silence(&mut self, until: Millis) -> bool {
        let first = self.links.iter_mut().min_by_key(|(_, link)| link.silence_deadline());
        self.quiet_until = first.as_ref().map_or(Millis(u64::MAX), |(_, link)| link.silence_deadline());
        let Some((&id, link)) = first.filter(|_| self.quiet_until <= until) else { return false };
        self.room.advance(self.quiet_until);
        if self.room.is_settling() {
            return true;
        }
        let seat = link.seat;
        if std::mem::replace(&mut link.is_silent, true) {
            self.end_link(id, Some(Closing::new(CloseCode::TimedOut, "nothing was heard for 10 s")));
        } else {
            let _ = self.give(Input::Silence { seat, silent: true });
        }
        true
    }

    pub(super) fn end_link(&mut self, id: LinkId, closing: Option<Closing>) {
        let Some(link) = self.links.remove(&id) else { return };
        tracing::debug!(seat = %link.seat, ?closing, "a connection has ended");
        self.actions.push_back(Action::CloseLink(id, closing));
        self.status_is_stale = true;
        if !self.clock.is_held() {
            let _ = self.give(Input::Drop(link.seat));
        }
    }

    /// The rules have already given the seat up or dropped it.
    pub(super) fn evict(&mut self, seat: SeatIndex, code: CloseCode) {
        let reason =
            if code == CloseCode::SeatGone { "the seat is gone for good" } else { "the map was not loaded in time" };
        // Word of this may have waited for the disk, and a dropped seat may be back by now.
        if let Some(id) = self.link_of(seat).filter(|_| !self.room.rules().seats()[seat.index()].is_present_player()) {
            self.links.remove(&id);
            self.actions.push_back(Action::CloseLink(id, Some(Closing::new(code, reason))));
        }
    }

    pub(super) fn broadcast(&mut self, audience: Audience, message: &ServerMessage) {
        let mut text = None;
        for (&id, link) in &mut self.links {
            if !self.room.is_in(audience, link.seat) {
                continue;
            }
            link.transport.note_sent(message);
            let frame = self.concealment.censor(&self.room, link.seat, message).map(|censored| match censored {
                Cow::Borrowed(_) => text.get_or_insert_with(|| text_of(message)).clone(),
                Cow::Owned(own) => text_of(&own),
            });
            self.actions.extend(frame.map(|frame| Action::Send(id, frame)));
        }
    }

    /// It puts a client's countdown right, and shows one that gets no states that its link is alive.
    pub(super) fn tell_phase(&mut self) {
        for (&id, link) in &self.links {
            let phase = self.room.greeting(link.seat).into_iter().find(|it| matches!(it, ServerMessage::Phase(_)));
            self.actions.extend(phase.map(|phase| Action::Send(id, text_of(&phase))));
        }
    }

    pub(super) fn send_states(&mut self, frame: &runhost_room::Frame, only: Option<LinkId>) {
        let mut entities = Vec::with_capacity(frame.entities.len());
        self.snapshot.update_sized(&frame.entities, frame.radii.iter().copied());
        self.concealment.look(&self.room, self.links.values().map(|link| link.seat), &frame.shots);
        let mut links = self.links.iter_mut().peekable();
        while let Some((&id, link)) = links.next() {
            links.peek().into_iter().for_each(|(_, next)| next.transport.fetch_ahead());
            let is_behind = link.is_congested || link.transport.reading_lag(self.turn_at) > self.settings.slow_reader;
            if is_behind || only.is_some_and(|only| only != id) {
                continue;
            }
            let hud = self.concealment.changed_hud(&self.room, link.seat);
            self.actions.extend(hud.map(|hud| Action::Send(id, text_of(&hud))));
            let mut state = self.room.view(frame, link.seat, &mut entities);
            self.concealment.censor_state(&self.room, link.seat, &mut state, &mut entities);
            let sent = link.transport.state(state, self.room.eye(link.seat), &self.snapshot, &entities);
            self.actions.push_back(Action::Send(id, sent));
        }
    }

    pub(super) fn ping(&mut self, server_now: Millis) {
        for (&id, link) in self.links.iter_mut().filter(|(_, link)| link.ping_due <= server_now) {
            link.ping_due = server_now + PING_EVERY;
            self.actions.push_back(Action::Send(id, link.transport.ping(server_now)));
        }
    }
}
