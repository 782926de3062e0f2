//! A room with its players' links and its journal, as a state machine.
//!
//! Events are dated, and queue up in that order. A turn plays them, and the ticks between them, up to the next state
//! and no further. So a turn is short, a room that is behind takes several, and the three ticks of a state are run
//! together while the room is in the processor's cache. A room plays the same however its turns fall.

mod allowance;
mod clock;
mod joining;
mod journal_writer;
mod leaving;
mod links;
mod messages;
mod orders;
mod outputs;
mod snapshots;
mod transport;
mod turn;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use runhost_bots::Crew;
use runhost_protocol::binary::Snapshot;
use runhost_protocol::progress::SaveWrite;
use runhost_protocol::{CloseCode, ErrorCode, Millis, RunResult, SeatIndex};
use runhost_room::{Concealment, Halt, Room};

pub use messages::{
    Action, Closing, Encoding, Event, Frame, Incoming, Join, JoinUrls, LinkId, Order, RequestId, Status,
};

use crate::machine::Build;
use crate::opening::{Origin, ReadyRoom};
use crate::outbox::Progress;
use crate::records::Ticket;
use crate::storage::RunFiles;
use allowance::Allowance;
use clock::RoomClock;
use journal_writer::JournalWriter;
use leaving::Freeze;
use links::Link;
use outputs::Withheld;
use turn::Queued;

#[derive(Clone, Copy)]
pub struct Settings {
    pub messages_per_second: u64,
    /// How far behind a room may fall and still run every tick. Beyond that it skips.
    pub catch_up: Millis,
    /// A turn that comes later than this means that the server has stalled.
    pub stall: Millis,
    /// A WebSocket that leaves a ping unanswered for longer than this gets no states meanwhile.
    pub slow_reader: Millis,
    /// This program, and how often it saves a run's room.
    pub snapshots: Option<(Build, Millis)>,
}

/// Give it a [`turn`](Self::turn) at [`due`](Self::due) and after each urgent event, and carry out the
/// [actions](Self::poll_action) of each, until it [is finished](Self::is_finished). All times are the server's.
pub struct HostedRoom {
    id: String,
    room: Room,
    crew: Crew,
    halt: Halt,
    settings: Settings,
    life: Life,
    clock: RoomClock,
    turn_at: Millis,
    due: Millis,
    /// By the room's time, in order. The last may be later than the room has got.
    queue: VecDeque<(Millis, Queued)>,
    /// The room's time as of the last turn. No later event is dated before it.
    queued_until: Millis,
    links: BTreeMap<LinkId, Link>,
    /// The seats whose last client said that it can go to another server.
    followers: BTreeSet<SeatIndex>,
    /// It has just been moved here, so it waits only for those who were playing.
    has_just_moved: bool,
    /// No link's silence has a consequence before this.
    quiet_until: Millis,
    allowances: BTreeMap<SeatIndex, Allowance>,
    /// The accounts that were removed from a level.
    barred: VecDeque<String>,
    /// The accounts in a level whose saves count.
    savers: BTreeSet<String>,
    /// The saves of those who left last, the latest first.
    left_saves: VecDeque<(String, SaveWrite)>,
    snapshot: Snapshot,
    concealment: Concealment,
    /// `None` for a level room.
    run: Option<Run>,
    record_due: Millis,
    snapshot_due: Millis,
    ticks_skipped: u32,
    withheld: VecDeque<Withheld>,
    status: Option<Status>,
    status_is_stale: bool,
    /// The clock has stopped or started.
    phase_is_untold: bool,
    actions: VecDeque<Action>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Life {
    Open,
    /// It was halted in the middle of a tick, and the order to close is on its way.
    Halted,
    Frozen(Freeze),
    Closed,
    Stopped,
    /// It goes on on another server.
    Left,
}

impl Life {
    fn is_over(self) -> bool {
        matches!(self, Self::Closed | Self::Stopped | Self::Left)
    }
}

struct Run {
    files: RunFiles,
    ticket: Arc<Ticket>,
    journal: JournalWriter,
    result: Option<RunResult>,
    is_handed_over: bool,
    result_is_safe: bool,
}

impl HostedRoom {
    pub fn new(ready: ReadyRoom, settings: Settings, now: Millis) -> Self {
        let ReadyRoom { id, mut room, seed, halt, run, origin, .. } = ready;
        room.settle_in_slices();
        let mut clock = RoomClock::new(now, room.now());
        if origin != Origin::Opened {
            clock.hold_after_restart(now);
        }
        let run = run.map(|run| Run {
            journal: JournalWriter::new(run.journal),
            files: run.files,
            ticket: run.ticket,
            result: None,
            is_handed_over: false,
            result_is_safe: false,
        });
        // Or it would not have come here.
        let follows = matches!(origin, Origin::Moved | Origin::FailedOver);
        let mut hosted = Self {
            followers: (0..room.rules().seats().len() as u32).map(SeatIndex).filter(|_| follows).collect(),
            has_just_moved: origin == Origin::Moved,
            id,
            crew: Crew::new(seed),
            halt,
            settings,
            life: Life::Open,
            clock,
            turn_at: now,
            due: now,
            queue: VecDeque::new(),
            queued_until: room.now(),
            links: BTreeMap::new(),
            quiet_until: Millis::ZERO,
            allowances: BTreeMap::new(),
            barred: VecDeque::new(),
            savers: BTreeSet::new(),
            left_saves: VecDeque::new(),
            snapshot: Snapshot::default(),
            concealment: Concealment::default(),
            run,
            // At once: a journal that has grown shows that the server lived through the rebuild.
            record_due: room.now(),
            snapshot_due: room.now() + settings.snapshots.map_or(Millis::ZERO, |(_, every)| every),
            ticks_skipped: 0,
            withheld: VecDeque::new(),
            status: None,
            status_is_stale: true,
            phase_is_untold: false,
            actions: VecDeque::new(),
            room,
        };
        hosted.show_status();
        hosted
    }

    pub fn room(&self) -> &Room {
        &self.room
    }

    pub fn ticks_skipped(&self) -> u32 {
        self.ticks_skipped
    }

    pub fn due(&self) -> Millis {
        self.due
    }

    pub fn poll_action(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    pub fn is_finished(&self) -> bool {
        let is_done = |run: &Run| match self.life {
            _ if run.journal.is_writing() => false,
            // One try for the last record is all that a stopping server has time for.
            Life::Stopped => run.journal.is_failing() || !run.journal.has_work(),
            _ => !run.journal.has_work(),
        };
        self.life.is_over() && self.run.as_ref().is_none_or(is_done)
    }

    /// If so, no more should be read from its links until it has worked its queue off.
    pub fn is_backlogged(&self) -> bool {
        self.queue.len() > runhost_protocol::bounds::QUEUED_EVENTS
    }

    /// A link that is behind with its reading gets no state until it has caught up, and then a fresh one.
    pub fn set_congested(&mut self, link: LinkId, is_congested: bool) {
        self.links.get_mut(&link).into_iter().for_each(|link| link.is_congested = is_congested);
    }

    /// `events` are those that have come since the last turn, in order, each with the time that it came.
    pub fn turn(&mut self, now: Millis, events: impl IntoIterator<Item = (Millis, Event)>) {
        self.follow_clock(now);
        self.turn_at = now;
        for (at, event) in events {
            self.take_in(at, event, now);
        }
        self.tend_freeze(now);
        self.queued_until = self.clock.room_time(now);
        if self.life == Life::Open && catch_unwind(AssertUnwindSafe(|| self.play(now))).is_err() {
            self.handle_panic();
        }
        self.write_journal(now);
        self.due = self.next_due(now);
    }

    fn take_in(&mut self, at: Millis, event: Event, now: Millis) {
        match event {
            Event::Written(outcome) => {
                if let Some(run) = &mut self.run {
                    run.journal.handle_written(outcome, now);
                }
            }
            Event::Report(Progress::Safe) => self.run.iter_mut().for_each(|run| run.result_is_safe = true),
            Event::Report(Progress::Kept) => {}
            event if self.life.is_over() => self.turn_away(event),
            Event::Report(Progress::Superseded) => self.send_on(None),
            Event::Moved(join_urls) => self.send_on(Some(&join_urls)),
            Event::Freeze if matches!(self.life, Life::Frozen(_)) => self.turn_away(Event::Freeze),
            Event::Thaw => self.thaw(now),
            Event::Close(reason) => self.close(reason),
            Event::Stop => self.stop(),
            event => self.enqueue(at, event),
        }
    }

    fn close(&mut self, reason: &str) {
        tracing::info!(reason, "closed");
        self.life = Life::Closed;
        self.actions.push_back(Action::Closed);
        self.let_everyone_go(Some(&Closing::new(CloseCode::RoomClosed, reason)));
        if let Some(run) = self.run.as_mut().filter(|run| run.result.is_none()) {
            run.journal.discard();
        }
    }

    fn stop(&mut self) {
        if std::mem::replace(&mut self.life, Life::Stopped) == Life::Open {
            self.take_record();
        }
        self.let_everyone_go(None);
    }

    fn let_everyone_go(&mut self, closing: Option<&Closing>) {
        self.hand_in_saves();
        let links = std::mem::take(&mut self.links).into_keys();
        self.actions.extend(links.map(|link| Action::CloseLink(link, closing.cloned())));
        for (_, queued) in std::mem::take(&mut self.queue) {
            match queued {
                Queued::Event(event) => self.turn_away(event),
                Queued::Welcome(link, join, _) => self.turn_away(Event::Join(link, join)),
                Queued::DropMissing => {}
            }
        }
        for withheld in std::mem::take(&mut self.withheld) {
            match withheld {
                Withheld::OrderAnswer(request, _) => self.refuse_order(request),
                Withheld::Refusal(link, _) => self.actions.push_back(Action::CloseLink(link, closing.cloned())),
                _ => {}
            }
        }
    }

    fn turn_away(&mut self, event: Event) {
        match event {
            Event::Join(link, _) => {
                let closing = Closing::new(CloseCode::RoomClosed, "the room has closed");
                self.actions.push_back(Action::CloseLink(link, (self.life == Life::Closed).then_some(closing)));
            }
            Event::Order(request, _) => self.refuse_order(request),
            Event::Freeze => {
                self.actions
                    .push_back(Action::Frozen(Err(ErrorCode::CannotMove.because("the room is not being played"))));
            }
            _ => {}
        }
    }

    fn refuse_order(&mut self, request: RequestId) {
        let error = match self.life {
            Life::Stopped => ErrorCode::Unavailable.because("this server is stopping"),
            Life::Left => ErrorCode::Unavailable.because("the run has just moved; ask again"),
            _ => ErrorCode::NotFound.because("there is no such room"),
        };
        self.actions.push_back(Action::AnswerOrder(request, Err(error)));
    }

    /// After the host's own code has panicked, the world can't be trusted, but the rules can still end the run.
    fn handle_panic(&mut self) {
        const CAUSE: &str = "the game server failed in this room; see its log";
        if self.halt.is_raised() {
            self.life = Life::Halted;
            return;
        }
        self.savers.clear();
        let result = catch_unwind(AssertUnwindSafe(|| self.room.abandon(CAUSE))).ok().flatten();
        if let Some(run) = self.run.as_mut().filter(|run| run.result.is_none()) {
            run.result = result.or_else(|| run.ticket.error_result(Vec::new(), CAUSE.to_owned()));
        }
        self.close(CAUSE);
    }
}
