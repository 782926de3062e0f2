//! What the platform asks of a room: to add seats, to remove a player, or to end.

use runhost_protocol::{ErrorBody, ErrorCode, SeatIndex, bounds};
use runhost_room::{Input, Refusal};

use super::outputs::Withheld;
use super::{Action, HostedRoom, Order, RequestId};

impl HostedRoom {
    pub(super) fn obey(&mut self, request: RequestId, order: Order) {
        let refusal = match (&self.run, &order) {
            (Some(_), Order::Remove(_)) => Some(ErrorCode::BadRequest.because("this room is a run's; kick the seat")),
            (None, Order::Kick(_) | Order::End) => Some(ErrorCode::BadRequest.because("this room is a level's")),
            (Some(run), _) if run.journal.is_failing() => {
                Some(ErrorCode::Unavailable.because("this server can't write to its disk"))
            }
            _ => None,
        };
        if let Some(refusal) = refusal {
            return self.actions.push_back(Action::AnswerOrder(request, Err(refusal)));
        }
        let next_seat = SeatIndex(self.room.rules().seats().len() as u32);
        let given = match order {
            Order::AddSeats(specs) => {
                let input = <[_; 1]>::try_from(specs).map_or_else(Input::AddSeats, |[spec]| Input::AddSeat(spec));
                self.give(input).map(|()| Some(next_seat))
            }
            Order::Kick(seat) => self.give(Input::Kick(seat)).map(|()| None),
            Order::End => self.give(Input::End).map(|()| None),
            Order::HandInSaves => {
                self.hand_in_saves();
                Ok(None)
            }
            Order::Remove(account) => self.remove(account).map(|()| None),
        };
        // Whoever is told that an account has a seat, or that the run is over, may go on to rely on it.
        if matches!(given, Ok(_) | Err(Refusal::AlreadyRostered | Refusal::Decided)) {
            self.status_is_stale = true;
            self.withhold_until_synced();
            self.withheld.push_back(Withheld::OrderAnswer(request, given.map_err(ErrorBody::from)));
        } else {
            self.actions.push_back(Action::AnswerOrder(request, given.map_err(ErrorBody::from)));
        }
    }

    pub(super) fn hand_in_saves(&mut self) {
        for account in &self.savers {
            let save = self.room.rules().seat_of(account).and_then(|seat| self.room.take_save(seat));
            self.actions.extend(save.map(|(account, write)| Action::Save(account, write)));
        }
    }

    /// Its rejoin URL still works, so the room has to remember it.
    fn remove(&mut self, account: String) -> Result<(), Refusal> {
        let seat = self.room.rules().seat_of(&account);
        self.barred.retain(|other| *other != account);
        self.barred.push_back(account);
        if self.barred.len() > bounds::BARRED_ACCOUNTS {
            self.barred.pop_front();
        }
        seat.map_or(Ok(()), |seat| self.give(Input::Kick(seat)))
    }
}
