//! The gates of a round, and when each seat's pawn may enter the world.

use runhost_protocol::socket::{Gate, Phase, SeatState};
use runhost_protocol::{CloseCode, Millis, SeatIndex, bounds};
use serde::{Deserialize, Serialize};

use crate::timers::Timer;
use crate::{Event, Refusal, Rules, Verdict};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Round {
    pub number: u32,
    pub retries_used: u32,
    pub gate: Option<Gate>,
    /// In `commit` and `endGrace`, which also wait for something else: the listeners have finished.
    listeners_done: bool,
    verdict: Option<Verdict>,
}

/// Where a seat stands with the present round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Entry {
    Outside,
    /// Present since before the lock: it spawns with the wave.
    Staged,
    /// Arrived under the lock: it spawns at `commit`.
    Queued,
    Spawned,
}

impl Rules {
    pub(crate) fn end_gathering(&mut self) {
        self.timers.cancel(Timer::Gather);
        self.phase = Phase::Countdown;
        if self.setup.bots_make_up {
            self.seat_stand_ins();
        }
        self.begin_round();
    }

    fn begin_round(&mut self) {
        self.round.number += 1;
        self.round.verdict = None;
        for seat in &mut self.seats {
            seat.entry = if seat.state == SeatState::Present { Entry::Staged } else { Entry::Outside };
            seat.conduct.hit_mission_person = false;
        }
        self.open(Gate::Lock);
    }

    fn open(&mut self, gate: Gate) {
        self.round.gate = Some(gate);
        self.round.listeners_done = false;
        self.events.extend([Event::PhaseChanged, Event::Gate(gate)]);
    }

    pub(crate) fn gate_done(&mut self) {
        match self.round.gate {
            Some(Gate::Lock) => self.open(Gate::Admission),
            Some(Gate::Admission) => self.open(Gate::Cleanup),
            Some(Gate::Cleanup) => self.open(Gate::Respawn),
            Some(Gate::Respawn) => {
                let opening_a_level = self.is_level() && self.round.number == 1;
                let countdown = if opening_a_level { Millis::ZERO } else { self.setup.timing.countdown };
                self.set_timer(Timer::Prepare, countdown);
                self.open(Gate::Prepare);
            }
            Some(Gate::Commit) => {
                self.round.listeners_done = true;
                self.go_live_if_ready();
            }
            Some(Gate::Prepare | Gate::Live | Gate::EndGrace) | None => {}
        }
    }

    pub(crate) fn wave(&mut self) {
        self.spawn_all(Entry::Staged);
    }

    pub(crate) fn commit(&mut self) {
        if self.phase == Phase::Countdown {
            for seat in self.seat_indexes() {
                if self.seats[seat.index()].state == SeatState::Waiting {
                    self.give_up(seat);
                }
            }
        }
        // The queue is announced first, so that the post pass finds everyone in the world.
        self.spawn_all(Entry::Queued);
        self.set_timer(Timer::MapLoad, bounds::MAP_LOAD_WAIT);
        self.open(Gate::Commit);
    }

    pub(crate) fn go_live_if_ready(&mut self) {
        let someone_loads = self.seats.iter().any(|seat| seat.state == SeatState::Present && seat.loading);
        let waiting = someone_loads && self.timers.due(Timer::MapLoad).is_some();
        if self.round.gate != Some(Gate::Commit) || !self.round.listeners_done || waiting {
            return;
        }
        self.timers.cancel(Timer::MapLoad);
        if self.phase == Phase::Countdown {
            self.phase = Phase::Live;
            self.live_at = Some(self.now);
            if !self.is_level() {
                self.set_timer(Timer::TimeLimit, self.setup.timing.max_run);
            }
        }
        self.open(Gate::Live);
        self.seat_indexes().for_each(|seat| self.arrive(seat));
        self.judge();
    }

    pub(crate) fn end_round(&mut self, verdict: Verdict) {
        if self.round_is_live() {
            self.round.verdict = Some(verdict);
            self.set_timer(Timer::RoundEnd, self.setup.timing.round_end);
            self.open(Gate::EndGrace);
        }
    }

    /// How the round in `endGrace` ended.
    pub fn round_verdict(&self) -> Option<&Verdict> {
        self.round.verdict.as_ref()
    }

    pub(crate) fn close_round(&mut self, game: Option<Verdict>, blamed: &[SeatIndex]) {
        let Some(verdict) = self.round.verdict.clone().filter(|_| !self.round.listeners_done) else { return };
        let failed = matches!(verdict, Verdict::Failed(_));
        if failed {
            self.blame(blamed);
        }
        let last = match verdict {
            Verdict::Complete => true,
            Verdict::Failed(_) => self.round.retries_used >= self.setup.mission.retries,
            Verdict::Won(_) | Verdict::Draw | Verdict::Next => false,
        };
        match game.filter(|game| *game != Verdict::Next).or(last.then_some(verdict)) {
            Some(game) if !self.is_level() => self.decide(game),
            _ => {
                self.round.listeners_done = true;
                if self.timers.due(Timer::RoundEnd).is_none() {
                    self.round_end_delay_over();
                }
            }
        }
    }

    pub(crate) fn round_end_delay_over(&mut self) {
        if self.round.listeners_done {
            // Counted here, so that a run that ends in the pause has not used a retry that it never played.
            self.round.retries_used += u32::from(matches!(self.round.verdict, Some(Verdict::Failed(_))));
            self.begin_round();
        }
    }

    /// Lets a present seat that isn't in the round yet in, as far as the gate allows.
    pub(crate) fn arrive(&mut self, index: SeatIndex) {
        let seat = &mut self.seats[index.index()];
        if seat.state != SeatState::Present || seat.entry == Entry::Spawned {
            return;
        }
        match self.round.gate {
            Some(Gate::Lock | Gate::Admission | Gate::Cleanup | Gate::Respawn) if seat.entry == Entry::Outside => {
                seat.entry = Entry::Queued;
            }
            Some(Gate::Live) if seat.loading && self.timers.due(Timer::Straggler(index)).is_none() => {
                self.set_timer(Timer::Straggler(index), self.setup.timing.grace);
            }
            Some(Gate::Prepare | Gate::Commit | Gate::Live) if !seat.loading => {
                self.spawn(index);
                self.timers.cancel(Timer::Straggler(index));
                self.go_live_if_ready();
            }
            _ => {}
        }
    }

    pub(crate) fn depart(&mut self, index: SeatIndex) {
        let seat = &mut self.seats[index.index()];
        if seat.entry != Entry::Spawned {
            seat.entry = Entry::Outside;
        }
        self.timers.cancel(Timer::Straggler(index));
        self.go_live_if_ready();
    }

    fn spawn_all(&mut self, entry: Entry) {
        for index in self.seat_indexes() {
            let seat = &mut self.seats[index.index()];
            if seat.entry == entry && seat.loading {
                seat.entry = Entry::Outside;
            } else if seat.entry == entry {
                self.spawn(index);
            }
        }
    }

    fn spawn(&mut self, seat: SeatIndex) {
        self.seats[seat.index()].entry = Entry::Spawned;
        self.events.push_back(Event::Spawn(seat));
    }

    pub(crate) fn map_switched(&mut self) {
        self.seats.iter_mut().for_each(|seat| seat.loading = seat.loads);
    }

    pub(crate) fn loaded(&mut self, seat: SeatIndex) -> Result<(), Refusal> {
        self.present_seat(seat)?.loading = false;
        self.timers.cancel(Timer::Straggler(seat));
        self.arrive(seat);
        Ok(())
    }

    pub(crate) fn drop_straggler(&mut self, seat: SeatIndex) {
        if self.seats[seat.index()].state == SeatState::Present {
            self.events.push_back(Event::Evict(seat, CloseCode::TimedOut));
            let _ = self.drop_seat(seat);
        }
    }
}
