//! A room's last moments on this server, when it goes on on another.
//!
//! A frozen room applies nothing, and keeps what comes in its queue. So if the move fails, it plays on as if after a
//! short stall. If it succeeds, each client is told how many of its messages counted, and sends the rest again.

use runhost_protocol::socket::{SeatState, ServerMessage};
use runhost_protocol::{CloseCode, ErrorCode, Millis, SeatIndex};

use super::transport::text_of;
use super::turn::Queued;
use super::{Action, Closing, Event, HostedRoom, JoinUrls, Life};

/// For an API that dies in the middle of a move. It hands no run over that has been frozen for nearly this long.
const LONGEST_FREEZE: Millis = Millis::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Freeze {
    /// The answer waits until the journal is synced to this size. `None` once it is given.
    answer_at_size: Option<u64>,
    /// By the server's time.
    until: Millis,
}

impl HostedRoom {
    pub(super) fn is_movable(&self) -> bool {
        if self.run.is_none() {
            return self.links.values().any(|link| link.follows);
        }
        let mut seats = (0..).map(SeatIndex).zip(self.room.rules().seats());
        seats.all(|(index, seat)| seat.spec.bot || seat.state == SeatState::Gone || self.followers.contains(&index))
    }

    pub(super) fn freeze(&mut self) {
        self.deliver();
        let obstacle = match &self.run {
            None => Some("a level room has no journal"),
            Some(run) if run.result.is_some() || self.life != Life::Open => Some("the run has ended"),
            Some(_) if !self.is_movable() => Some("a player's client has not said that it can follow"),
            Some(_) if !self.withheld.is_empty() || self.clock.is_held() => {
                Some("it waits for its disk or its players")
            }
            Some(_) => None,
        };
        if let Some(obstacle) = obstacle {
            return self.actions.push_back(Action::Frozen(Err(ErrorCode::CannotMove.because(obstacle))));
        }
        self.take_record();
        self.clock.stop(self.turn_at);
        let answer_at_size = self.run.as_mut().map(|run| run.journal.sync());
        self.life = Life::Frozen(Freeze { answer_at_size, until: self.turn_at + LONGEST_FREEZE });
    }

    pub(super) fn tend_freeze(&mut self, now: Millis) {
        let (Life::Frozen(freeze), Some(run)) = (&mut self.life, &self.run) else { return };
        if now >= freeze.until {
            tracing::warn!("a move was neither finished nor called off; the run goes on here");
            self.thaw(now);
        } else if freeze.answer_at_size.take_if(|size| run.journal.has_synced(*size)).is_some() {
            self.actions.push_back(Action::Frozen(Ok(())));
        }
    }

    pub(super) fn thaw(&mut self, now: Millis) {
        self.queue.retain(|(_, queued)| !matches!(queued, Queued::Event(Event::Freeze)));
        if let Life::Frozen(_) = self.life {
            self.life = Life::Open;
            self.clock.end_hold(now);
            self.phase_is_untold = true;
        }
    }

    /// Without `join_urls` this server doesn't know where the run is, and its players ask the API.
    pub(super) fn send_on(&mut self, join_urls: Option<&JoinUrls>) {
        tracing::info!("the room goes on on another server");
        for (id, link) in std::mem::take(&mut self.links) {
            let closing = match join_urls {
                _ if !link.follows => Closing::new(CloseCode::RoomClosed, "the room has moved; ask for it again"),
                Some(join_url) => {
                    let (heard, taken) = (link.heard, link.transport.taken());
                    let moved = ServerMessage::Moved { join_url: join_url(&link.claims), heard, taken };
                    self.actions.push_back(Action::Send(id, text_of(&moved)));
                    Closing::new(CloseCode::Moved, "the room has moved")
                }
                None => Closing::new(CloseCode::NoSuchRoom, "the room has moved"),
            };
            self.actions.push_back(Action::CloseLink(id, Some(closing)));
        }
        self.life = Life::Left;
        self.actions.push_back(Action::Closed);
        self.let_everyone_go(None);
        self.run.iter_mut().filter(|run| run.result.is_none()).for_each(|run| run.journal.discard());
    }
}
