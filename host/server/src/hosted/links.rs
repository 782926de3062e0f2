//! A room's connections: admitting them, reading them, writing to them, and letting them go.
//!
//! A seat has at most one link, and a link that is replaced leaves the map at once. So nothing that an old socket
//! does later can reach the seat.

use runhost_protocol::rooms::SeatSpec;
use runhost_protocol::socket::{ServerMessage, Welcome};
use runhost_protocol::token::JoinClaims;
use runhost_protocol::{CloseCode, ErrorBody, Millis, SeatIndex, TeamIndex, Tick};
use runhost_room::{Audience, Frame, Input, Refusal};

use super::link::{Link, text_of};
use super::{Hosted, Joining, Order};
use crate::socket::Ending;
use crate::worker::Desk;

/// Longer than any run, with its gathering and its report. The token is of no use once its room has closed.
const REJOIN_SECONDS: u64 = 2 * 86_400;

/// What one reading of a room's sockets brought.
#[derive(Default)]
pub(super) struct Heard {
    inputs: Vec<Input>,
    /// For each link that was read: its seat, whether a silence ended, where its inputs end, and whether it did.
    links: Vec<(SeatIndex, bool, usize, Option<Ending>)>,
}

impl Heard {
    pub fn is_only_steering(&self) -> bool {
        self.links.iter().all(|(_, woke, _, ending)| !woke && ending.is_none())
            && self.inputs.iter().all(|input| matches!(input, Input::Play { .. }))
    }

    pub fn into_steering(self, now: Millis) -> impl Iterator<Item = (Millis, Input)> {
        self.inputs.into_iter().map(move |input| (steering_time(now), input))
    }
}

/// What has come in since the last tick belongs to the one that is due now, not to the one after.
fn steering_time(now: Millis) -> Millis {
    Tick::last_by(now).due().since(Millis(1))
}

impl Hosted {
    pub fn wake(&mut self, seat: SeatIndex, hung_up: bool) {
        self.links.get_mut(&seat).into_iter().for_each(|link| link.socket.wake(hung_up));
    }

    /// Before the room moves to another lane.
    pub fn unwatch_links(&mut self, desk: &Desk) {
        self.links.values_mut().for_each(|link| link.socket.unwatch(&desk.registry));
    }

    /// When it has arrived on a lane. A socket that can't be watched falls silent, and is dropped as such.
    pub fn watch_links(&mut self, desk: &Desk) {
        for (&seat, link) in &mut self.links {
            let _ = link.socket.watch(&desk.registry, self.mailbox.token(seat));
        }
    }

    pub(super) fn join(&mut self, desk: &mut Desk, now: Millis, joining: Joining) {
        match self.admit(now, &joining.claims, joining.loads) {
            // Its first state is to have its pawn.
            Ok(seat) if self.room.is_settling() => self.put_off.push_front(Order::Welcome(Box::new(joining), seat)),
            Ok(seat) => self.welcome(desk, now, joining, seat),
            Err((code, reason)) => desk.close(joining.socket, code, &reason),
        }
    }

    pub(super) fn welcome(&mut self, desk: &mut Desk, now: Millis, joining: Joining, seat: SeatIndex) {
        let Joining { mut socket, claims, base, .. } = joining;
        if let Some(old) = self.links.remove(&seat) {
            desk.close(old.socket, CloseCode::Replaced, "this seat was taken by a newer connection; don't reconnect");
        }
        // The others hear of the arrival first; the newcomer is told how things stand instead.
        self.deliver(desk);
        let (rules, config) = (self.room.rules(), &self.server.config);
        let rejoin = JoinClaims { exp: (config.clock.unix_s() + REJOIN_SECONDS) as f64, ..claims };
        let welcome = ServerMessage::Welcome(Box::new(Welcome {
            seat,
            team: rules.seats()[seat.index()].spec.team,
            rejoin_url: base.join_url(&self.entry.id, &config.secret.sign(&rejoin)),
            room: self.entry.id.clone(),
            run: rejoin.run,
            grace_s: rules.setup().timing.grace.as_secs_f64(),
            scene: self.room.scene(),
        }));
        let watched = socket.watch(&desk.registry, self.mailbox.token(seat)).map_err(|_| Ending::Lost);
        let mut link = Link::new(socket, now);
        let greeted = watched.and_then(|()| {
            [welcome].into_iter().chain(self.room.greeting(seat)).try_for_each(|message| link.send(&message))
        });
        self.links.insert(seat, link);
        if let Err(ending) = greeted {
            return self.end_link(desk, seat, now, ending);
        }
        self.send_states(desk, &self.room.frame(), Some(seat));
        self.result_message().into_iter().for_each(|result| self.broadcast(desk, Audience::Seat(seat), &result));
    }

    fn admit(&mut self, now: Millis, claims: &JoinClaims, loads: bool) -> Result<SeatIndex, (CloseCode, String)> {
        let refused = |refusal: Refusal| (refusal.close_code(), ErrorBody::from(refusal).message);
        let bad_token = |why: &str| (CloseCode::BadToken, why.to_owned());
        let rules = self.room.rules();
        let seat = if rules.is_level() {
            let spec = SeatSpec { name: claims.name.clone(), ..SeatSpec::new(&claims.sub, TeamIndex(0)) };
            if claims.run.is_some() || !spec.problems().is_empty() {
                return Err(bad_token("the token is not one for a level room"));
            }
            self.room.handle(now, Input::Enter(spec)).map_err(refused)?;
            self.room.rules().seat_of(&claims.sub)
        } else {
            let is_its = |seat: &SeatIndex| {
                rules
                    .seats()
                    .get(seat.index())
                    .is_some_and(|seat| seat.spec.account == claims.sub && Some(seat.spec.team) == claims.team)
            };
            claims.seat.filter(|seat| claims.run.as_ref() == Some(&rules.setup().run) && is_its(seat))
        };
        let seat = seat.ok_or_else(|| bad_token("the token's run, seat, team or account is not this room's"))?;
        self.room.handle(now, Input::Connect { seat, loads }).map(|()| seat).map_err(refused)
    }

    pub(super) fn read_links(&mut self, now: Millis) -> Heard {
        let (mut heard, limits) = (Heard::default(), &self.server.config.limits);
        for (&seat, link) in self.links.iter_mut().filter(|(_, link)| link.socket.is_readable()) {
            let was_silent = link.is_silent;
            let read = link.read(seat, now, limits, &mut heard.inputs);
            link.is_silent &= !matches!(read, Ok(true));
            heard.links.push((seat, was_silent != link.is_silent, heard.inputs.len(), read.err()));
        }
        heard
    }

    /// Gives the room what its players have sent, and what their silence means.
    pub(super) fn take_in(&mut self, desk: &mut Desk, now: Millis, heard: Heard) {
        // A silence is dated from when it ran out, however late that is noticed.
        while let Some((&seat, link)) =
            self.links.iter_mut().min_by_key(|(_, link)| link.deadline()).filter(|(_, link)| link.deadline() <= now)
        {
            let due = link.deadline();
            if std::mem::replace(&mut link.is_silent, true) {
                self.end_link(
                    desk,
                    seat,
                    due,
                    Ending::Refused(CloseCode::TimedOut, "nothing was heard for 10 s".to_owned()),
                );
            } else {
                let _ = self.give(due, Input::Silence { seat, silent: true });
            }
        }
        if heard.links.is_empty() {
            return;
        }
        let steered_at = if self.outlook.is_some() { steering_time(now) } else { now };
        self.catch_up(steered_at);
        let (mut inputs, mut taken) = (heard.inputs.into_iter(), 0);
        for (seat, woke, count, ending) in heard.links {
            if woke {
                let _ = self.give(steered_at, Input::Silence { seat, silent: false });
            }
            for input in inputs.by_ref().take(count - std::mem::replace(&mut taken, count)) {
                let (is_vote, at) = (
                    matches!(input, Input::Vote { .. }),
                    if matches!(input, Input::Play { .. }) { steered_at } else { now },
                );
                if let Err(refusal) = self.give(at, input)
                    && is_vote
                {
                    self.broadcast(desk, Audience::Seat(seat), &ServerMessage::Refused(refusal.into()));
                }
            }
            ending.into_iter().for_each(|ending| self.end_link(desk, seat, now, ending));
        }
    }

    pub(super) fn broadcast(&mut self, desk: &mut Desk, audience: Audience, message: &ServerMessage) {
        let seats = self.room.rules().seats();
        let mut text = None;
        let hearers =
            self.links.iter_mut().filter(|(seat, _)| audience.includes(**seat, seats[seat.index()].spec.team));
        let failed = hearers.filter_map(|(&seat, link)| {
            Some((seat, link.socket.write(text.get_or_insert_with(|| text_of(message)).clone()).err()?))
        });
        let failed: Vec<_> = failed.collect();
        self.end_links(desk, failed);
    }

    pub(super) fn send_states(&mut self, desk: &mut Desk, frame: &Frame, only: Option<SeatIndex>) {
        let (mut entities, now) = (Vec::with_capacity(frame.entities.len()), self.room.now());
        self.snapshot.update(&frame.entities);
        let links = self.links.iter_mut().filter(|(seat, _)| only.is_none_or(|only| only == **seat));
        let failed = links.filter_map(|(&seat, link)| {
            let state = self.room.view(frame, seat, &mut entities);
            Some((seat, link.send_state(state, &self.snapshot, &entities).and_then(|()| link.flush(now, true)).err()?))
        });
        let failed: Vec<_> = failed.collect();
        self.end_links(desk, failed);
    }

    pub(super) fn flush_links(&mut self, desk: &mut Desk, now: Millis) {
        let failed: Vec<_> =
            self.links.iter_mut().filter_map(|(&seat, link)| Some((seat, link.flush(now, false).err()?))).collect();
        self.end_links(desk, failed);
    }

    /// The rules have already given the seat up or dropped it.
    pub(super) fn evict(&mut self, desk: &mut Desk, seat: SeatIndex, code: CloseCode) {
        let reason =
            if code == CloseCode::SeatGone { "the seat is gone for good" } else { "the map was not loaded in time" };
        // Word of this may have waited for the disk, and a dropped seat may be back by now.
        if !self.room.rules().seats()[seat.index()].is_present_player() {
            self.links.remove(&seat).into_iter().for_each(|link| desk.close(link.socket, code, reason));
        }
    }

    fn end_links(&mut self, desk: &mut Desk, failed: Vec<(SeatIndex, Ending)>) {
        failed.into_iter().for_each(|(seat, ending)| self.end_link(desk, seat, self.room.now(), ending));
    }

    fn end_link(&mut self, desk: &mut Desk, seat: SeatIndex, at: Millis, ending: Ending) {
        let Some(link) = self.links.remove(&seat) else { return };
        if let Ending::Refused(code, reason) = ending {
            tracing::debug!(%seat, ?code, ?reason, "a connection was closed");
            desk.close(link.socket, code, &reason);
        }
        let _ = self.give(at, Input::Drop(seat));
    }
}
