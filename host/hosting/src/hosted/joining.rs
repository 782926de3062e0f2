//! Admitting a link to a seat.

use runhost_protocol::progress::save_digest;
use runhost_protocol::socket::{ServerMessage, Welcome};
use runhost_protocol::{CloseCode, ErrorBody, JsonText, Millis, SeatIndex, SeatSpec, TeamIndex, bounds};
use runhost_room::{Input, Refusal};

use super::links::Link;
use super::outputs::Withheld;
use super::transport::text_of;
use super::turn::Queued;
use super::{Action, Closing, Event, HostedRoom, Join, Life, LinkId};

fn replaced() -> Closing {
    Closing::new(CloseCode::Replaced, "this seat was taken by a newer connection; don't reconnect")
}

impl From<Refusal> for Closing {
    fn from(refusal: Refusal) -> Self {
        Self::new(refusal.close_code(), ErrorBody::from(refusal).message)
    }
}

impl HostedRoom {
    pub(super) fn join(&mut self, link: LinkId, join: Box<Join>) {
        match self.admit(link, &join) {
            // Its first state is to have its pawn.
            Ok(seat) if self.room.is_settling() => {
                self.queue.push_front((self.room.now(), Queued::Welcome(link, join, seat)));
            }
            Ok(seat) => self.welcome(link, *join, seat),
            // It may be gone by a vote that a crash could still undo.
            Err(closing) if closing.code == CloseCode::SeatGone => {
                self.withheld.push_back(Withheld::Refusal(link, closing))
            }
            Err(closing) => self.actions.push_back(Action::CloseLink(link, Some(closing))),
        }
    }

    fn admit(&mut self, link: LinkId, join: &Join) -> Result<SeatIndex, Closing> {
        let (seat, now) = (self.seat_for(join)?, self.room.now());
        // Connections that waited for a rebuild, or through a stall, come in any order.
        if self.link_of(seat).is_some_and(|present| present > link) {
            return Err(replaced());
        }
        if !self.allowance(seat).joins.pay(1, now) {
            let why = format!("over the limit of {} connections a second", bounds::JOINS_PER_SECOND);
            return Err(Closing::new(CloseCode::TooManyMessages, why));
        }
        self.give(Input::Connect { seat, loads: join.loads })?;
        Ok(seat)
    }

    fn seat_for(&mut self, Join { claims, save, .. }: &Join) -> Result<SeatIndex, Closing> {
        let bad_token = |why: &str| Closing::new(CloseCode::BadToken, why);
        let rules = self.room.rules();
        let seat = if rules.is_level() {
            let spec = SeatSpec {
                name: claims.name.clone(),
                data: claims.data.clone(),
                save: self.latest_save(&claims.sub, save.as_ref()),
                ..SeatSpec::new(&claims.sub, TeamIndex(0))
            };
            if claims.run.is_some() || !spec.problems().is_empty() {
                return Err(bad_token("the token is not one for a level room"));
            } else if self.barred.contains(&claims.sub) {
                return Err(Closing::new(CloseCode::SeatGone, "you were removed from this room"));
            }
            let is_new = rules.seat_of(&claims.sub).is_none();
            self.give(Input::Enter(spec))?;
            _ = if claims.saves { self.savers.insert(claims.sub.clone()) } else { self.savers.remove(&claims.sub) };
            // A place that was left goes to the next player without its debts.
            self.room.rules().seat_of(&claims.sub).inspect(|seat| _ = is_new.then(|| self.allowances.remove(seat)))
        } else {
            let is_its = |seat: &SeatIndex| {
                let spec = rules.seats().get(seat.index()).map(|seat| &seat.spec);
                spec.is_some_and(|spec| spec.account == claims.sub && Some(spec.team) == claims.team)
            };
            claims.seat.filter(|seat| claims.run.as_ref() == Some(&rules.setup().run) && is_its(seat))
        };
        seat.ok_or_else(|| bad_token("the token's run, seat, team or account is not this room's"))
    }

    /// `read` may be from just before the account's old link dropped.
    fn latest_save(&self, account: &str, read: Option<&JsonText>) -> Option<JsonText> {
        let last = self.left_saves.iter().find(|(own, _)| own == account).map(|(_, write)| write);
        let later = last.filter(|write| write.over == save_digest(read.map(JsonText::as_str)));
        later.map(|write| write.value.clone().into()).or_else(|| read.cloned())
    }

    pub(super) fn welcome(&mut self, link: LinkId, join: Join, seat: SeatIndex) {
        if let Some(old) = self.link_of(seat) {
            self.links.remove(&old);
            self.actions.push_back(Action::CloseLink(old, Some(replaced())));
        }
        // The others hear of the arrival first; the newcomer is told how things stand instead.
        self.deliver();
        if self.life != Life::Open {
            return self.turn_away(Event::Join(link, Box::new(join)));
        }
        let mut new_link = Link::new(seat, &join, self.room.now(), self.turn_at);
        // At once, to learn whether its client answers pings before that can fall behind.
        let ping = new_link.transport.ping(self.turn_at);
        self.links.insert(link, new_link);
        _ = if join.follows { self.followers.insert(seat) } else { self.followers.remove(&seat) };
        (self.quiet_until, self.status_is_stale) = (Millis::ZERO, true);
        self.show_status();

        let rules = self.room.rules();
        let welcome = ServerMessage::Welcome(Box::new(Welcome {
            seat,
            team: rules.seats()[seat.index()].spec.team,
            rejoin_url: join.rejoin_url,
            find_url: join.find_url,
            room: self.id.clone(),
            run: join.claims.run,
            grace_s: rules.setup().timing.grace.as_secs_f64(),
            scene: self.room.scene(),
        }));
        let greeting = self.room.greeting(seat);
        let greeting = greeting.iter().filter_map(|message| self.concealment.censor(&self.room, seat, message));
        let frames = [text_of(&welcome), ping].into_iter().chain(greeting.map(|message| text_of(&message)));
        self.actions.extend(frames.map(|frame| Action::Send(link, frame)));
        self.send_states(&self.room.frame(), Some(link));
        // While it is withheld, it is still to go to everyone.
        if !self.withheld.iter().any(|withheld| matches!(withheld, Withheld::Result)) {
            self.actions.extend(self.result_message().map(|result| Action::Send(link, text_of(&result))));
        }
    }
}
