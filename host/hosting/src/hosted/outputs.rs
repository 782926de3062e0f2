//! What a room has to say: to players, to the disk, and to whoever asks for its status.
//!
//! Disk first. An order, a passed vote and a result are stored before anyone hears of them, and all that the room
//! says after one of them waits behind it.

use runhost_protocol::socket::{SeatState, ServerMessage, VoteStatus};
use runhost_protocol::statement::LogLine;
use runhost_protocol::{ErrorBody, Millis, Outcome, SeatIndex};
use runhost_room::{Audience, Output};

use super::turn::RECORD_EVERY;
use super::{Action, Closing, HostedRoom, Life, LinkId, RequestId, Status};
use crate::outbox::Ended;

/// The mission can change the open seats without a word to anyone, and is asked for them this often.
const OPEN_SEATS_TICKS: u32 = 6;

pub(super) enum Withheld {
    /// What follows waits until the journal is synced to this size.
    UntilSynced(u64),
    UntilResultIsSafe,
    Output(Output),
    OrderAnswer(RequestId, Result<Option<SeatIndex>, ErrorBody>),
    Refusal(LinkId, Closing),
    Result,
}

impl HostedRoom {
    pub(super) fn deliver(&mut self) {
        if self.room.is_settling() || self.life != Life::Open {
            return;
        }
        let has_ended = self.note_result();
        while let Some(output) = self.room.poll_output() {
            self.status_is_stale |= !matches!(output, Output::Log(_));
            match &output {
                Output::Log(line) => {
                    tracing::info!(target: "mission", line);
                    let at_s = self.room.now().as_secs_f64();
                    self.actions.push_back(Action::Log(LogLine { at_s, text: line.clone() }));
                }
                Output::LevelFailed(cause) => {
                    tracing::error!(target: "mission", cause, "the level's mission failed");
                    self.actions.push_back(Action::LevelFailed(cause.clone()));
                }
                Output::Save(account, write) if self.savers.contains(account) => {
                    self.actions.push_back(Action::Save(account.clone(), write.clone()));
                    self.left_saves.push_front((account.clone(), write.clone()));
                    self.left_saves.truncate(self.room.rules().level_places());
                }
                Output::Message(_, ServerMessage::Vote(vote)) if vote.status == VoteStatus::Passed => {
                    self.withhold_until_synced();
                    self.withheld.push_back(Withheld::Output(output));
                }
                // The report has settled, so if the result isn't safe by now it may never be.
                Output::Closed => {
                    self.release();
                    return self.close("the room has closed");
                }
                _ => self.withheld.push_back(Withheld::Output(output)),
            }
        }
        if self.status_is_stale {
            let seats = self.room.rules().seats();
            self.savers
                .retain(|account| seats.iter().any(|it| it.spec.account == *account && it.state != SeatState::Gone));
        }
        self.withheld.extend(has_ended.then_some(Withheld::Result));
        // A player who is told of a change may ask the API about it at once.
        self.show_status();
        self.release();
    }

    /// True if the run has only now got its result.
    fn note_result(&mut self) -> bool {
        let run = self.run.as_mut().filter(|run| run.result.is_none());
        let Some((run, result)) = run.zip(self.room.rules().result()) else { return false };
        match result.outcome {
            Outcome::Error => tracing::error!(cause = ?result.reason, "the run ended as an error"),
            outcome => tracing::info!(%outcome, seconds = result.duration_s, "the run ended"),
        }
        run.result = Some(result.clone());
        self.take_record();
        self.withheld.push_back(Withheld::UntilResultIsSafe);
        true
    }

    pub(super) fn withhold_until_synced(&mut self) {
        self.take_record();
        self.withheld.extend(self.run.as_mut().map(|run| Withheld::UntilSynced(run.journal.sync())));
    }

    fn release(&mut self) {
        loop {
            // A result names every seat and every vote's outcome, so it stands for the journal.
            let is_free = |withheld: &mut Withheld| match (withheld, &self.run) {
                (Withheld::UntilSynced(size), Some(run)) => run.journal.has_synced(*size) || run.result_is_safe,
                (Withheld::UntilResultIsSafe, Some(run)) => run.result_is_safe,
                _ => true,
            };
            match self.withheld.pop_front_if(is_free) {
                Some(Withheld::Output(Output::Message(audience, message))) => self.broadcast(audience, &message),
                Some(Withheld::Output(Output::Evict(seat, code))) => self.evict(seat, code),
                Some(Withheld::OrderAnswer(request, answer)) => {
                    self.actions.push_back(Action::AnswerOrder(request, answer))
                }
                Some(Withheld::Refusal(link, closing)) => {
                    self.actions.push_back(Action::CloseLink(link, Some(closing)))
                }
                Some(Withheld::Result) => {
                    self.result_message().into_iter().for_each(|result| self.broadcast(Audience::Everyone, &result));
                }
                Some(_) => {}
                None => return,
            }
        }
    }

    pub(super) fn result_message(&self) -> Option<ServerMessage> {
        let run = self.run.as_ref().filter(|run| run.result_is_safe)?;
        let mut result = Box::new(run.result.as_ref()?.for_players());
        if run.ticket.opening.run.as_ref()?.hides_accounts {
            result.hide_accounts();
        }
        Some(ServerMessage::Result { result })
    }

    pub(super) fn take_record(&mut self) {
        self.record_due = self.room.now() + RECORD_EVERY;
        if let Some((run, record)) = self.run.as_mut().zip(self.room.take_journal_record()) {
            run.journal.add(&record);
        }
    }

    /// With the result, the rest of the journal goes to the outbox.
    pub(super) fn write_journal(&mut self, now: Millis) {
        let Some(run) = self.run.as_mut().filter(|run| !run.is_handed_over && !run.journal.is_writing()) else {
            return;
        };
        if let Some(result) = &run.result {
            let (files, letter) = (run.files.clone(), run.ticket.letter(result.clone()));
            let end_of_journal = run.journal.finish();
            self.actions.push_back(Action::Report(Box::new(Ended { files, letter, end_of_journal })));
            run.is_handed_over = true;
        } else if let Some(write) = run.journal.poll_write(now) {
            self.actions.push_back(Action::Write(run.files.clone(), write));
        }
    }

    pub(super) fn show_status(&mut self) {
        let was_asked = self.room.next_tick().is_some_and(|next| next.0 % OPEN_SEATS_TICKS == 1);
        let shown_open = self.status.as_ref().and_then(|status| status.room.open.as_ref()).filter(|_| was_asked);
        let open_seats_changed = shown_open.is_some_and(|open| *open != self.room.rules().open_seats());
        if !std::mem::take(&mut self.status_is_stale) && !open_seats_changed {
            return;
        }
        let mut room = self.room.status(&self.id);
        room.barred.extend(self.barred.iter().cloned());
        // The rules still count those present whom the clock is waiting for.
        for seat in room.seats.iter_mut().flatten().filter(|_| self.clock.is_held()) {
            if seat.state == SeatState::Present && !seat.bot && self.link_of(seat.seat).is_none() {
                seat.state = SeatState::Dropped;
                room.players -= 1;
            }
        }
        let movable_from = self.is_movable().then(|| {
            self.status.as_ref().and_then(|status| status.movable_from).unwrap_or_else(|| {
                self.take_record();
                self.run.as_ref().map_or(0, |run| run.journal.mark().size)
            })
        });
        let status = Status { room, map: self.room.map().to_owned(), movable_from };
        if self.status.as_ref() != Some(&status) {
            self.actions.push_back(Action::Status(Box::new(status.clone())));
            self.status = Some(status);
        }
    }
}
