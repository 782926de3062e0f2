//! A room on a worker: it feeds the room real time and real sockets, and carries out what the room asks.

mod link;
mod links;
mod records;
mod turn;

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use runhost_bots::Crew;
use runhost_protocol::binary::Snapshot;
use runhost_protocol::rooms::SeatSpec;
use runhost_protocol::socket::{ServerMessage, VoteStatus};
use runhost_protocol::token::JoinClaims;
use runhost_protocol::{CloseCode, Digest, ErrorBody, Millis, RunResult, SeatIndex, TICKS_PER_SECOND};
use runhost_room::{Input, Output, Room};
use runhost_service::BaseUrl;
use tokio::sync::oneshot;

use crate::Shared;
use crate::disk::RunFiles;
use crate::registry::{Entry, Open, Shown, Stage, no_such_room};
use crate::socket::Socket;
use crate::worker::{Desk, Effort, Mailbox};
use link::Link;
use turn::Outlook;

const JOURNAL_EVERY: Millis = Millis(900);

pub(crate) enum Order {
    Join(Box<Joining>),
    /// The rest of a join that set the room settling.
    Welcome(Box<Joining>, SeatIndex),
    AddSeat(SeatSpec, oneshot::Sender<Result<SeatIndex, ErrorBody>>),
    Close(&'static str),
    /// The journal that holds a vote's outcome is on disk.
    Synced,
    ResultStored,
    ReportSettled,
}

pub(crate) struct Joining {
    pub socket: Socket,
    pub claims: JoinClaims,
    pub loads: bool,
    /// Where this player reaches the server.
    pub base: BaseUrl,
}

pub(crate) struct Hosted {
    /// When it next has something to do, by the server's clock.
    pub due: Millis,
    pub effort: Effort,
    pub mailbox: Mailbox,
    server: Arc<Shared>,
    entry: Arc<Entry>,
    room: Room,
    crew: Crew,
    /// The server's time and the room's at one same moment.
    epoch: (Millis, Millis),
    links: BTreeMap<SeatIndex, Link>,
    /// The players' inputs that the room has yet to be given, in order of time.
    steering: VecDeque<(Millis, Input)>,
    /// The orders that wait for the room to settle.
    put_off: VecDeque<Order>,
    /// `None` while it isn't ticking.
    outlook: Option<Outlook>,
    snapshot: Snapshot,
    /// `None` for a level room.
    run: Option<RunFiles>,
    journal_due: Millis,
    /// What the room has said, and players may hear only once the disk has caught up.
    withheld: VecDeque<Output>,
    syncs_awaited: u32,
    /// Set once the result has been handed to the outbox.
    result: Option<RunResult>,
    result_is_stored: bool,
    status_is_stale: bool,
    fuel_counted: u64,
    fuel_metric: metrics::Counter,
    closed: bool,
    span: tracing::Span,
}

impl Hosted {
    /// Hands a room that is ready to a worker. False if it was closed while it was being made.
    pub fn launch(server: &Arc<Shared>, entry: &Arc<Entry>, mut room: Room, seed: u64, run: Option<RunFiles>) -> bool {
        let (mailbox, now) = (server.workers.place(), server.config.clock.now());
        let open = Open { mailbox: mailbox.clone(), package: room.package().clone(), simulation: room.simulation() };
        room.settle_in_slices();
        let mut hosted = Self {
            due: now,
            effort: Effort::default(),
            server: server.clone(),
            entry: entry.clone(),
            mailbox: mailbox.clone(),
            crew: Crew::new(seed),
            epoch: (now, room.now()),
            links: BTreeMap::new(),
            steering: VecDeque::new(),
            put_off: VecDeque::new(),
            outlook: None,
            snapshot: Snapshot::default(),
            journal_due: room.now() + JOURNAL_EVERY,
            withheld: VecDeque::new(),
            syncs_awaited: 0,
            result: None,
            result_is_stored: false,
            status_is_stale: true,
            fuel_counted: room.usage().fuel_in_all,
            fuel_metric: metrics::counter!("runhost_mission_fuel_total"),
            closed: false,
            span: tracing::info_span!(parent: None, "room", room = entry.id, run = run.as_ref().map(|_| &room.rules().setup().run)),
            room,
            run,
        };
        hosted.show_status();
        entry.stage.send_if_modified(|stage| {
            let is_wanted = !matches!(stage, Stage::Gone(_));
            if is_wanted {
                mailbox.host(hosted);
                *stage = Stage::Open(open);
            }
            is_wanted
        })
    }

    pub fn artifact(&self) -> Digest {
        self.room.rules().setup().digest
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Brings the room up to the present, and then carries out `order`.
    pub fn serve(&mut self, desk: &mut Desk, order: Option<Order>) {
        if self.closed {
            return order.into_iter().for_each(|order| self.mailbox.refuse(order));
        }
        let _entered = self.span.clone().entered();
        let now = self.time_at(self.server.config.clock.now());
        match catch_unwind(AssertUnwindSafe(|| self.take_turn(desk, now, order))) {
            Ok(next) => self.due = self.epoch.0 + next.since(self.epoch.1),
            Err(_) => match self.entry.closed_because.get() {
                Some(reason) => self.close(desk, reason),
                None => self.abort(desk),
            },
        }
    }

    fn obey(&mut self, desk: &mut Desk, now: Millis, order: Order) {
        match order {
            Order::Join(joining) => self.join(desk, now, *joining),
            Order::Welcome(joining, seat) => self.welcome(desk, now, *joining, seat),
            Order::AddSeat(spec, reply) => match self.room.handle(now, Input::AddSeat(spec)) {
                Ok(()) => {
                    let seat = SeatIndex(self.room.rules().seats().len() as u32 - 1);
                    self.status_is_stale = true;
                    self.show_status();
                    self.sync_journal(move || _ = reply.send(Ok(seat)));
                }
                Err(refusal) => _ = reply.send(Err(refusal.into())),
            },
            Order::Close(reason) => self.close(desk, reason),
            Order::Synced => self.syncs_awaited -= 1,
            Order::ResultStored => {
                self.result_is_stored = true;
                self.deliver(desk);
                self.result_message()
                    .into_iter()
                    .for_each(|result| self.broadcast(desk, runhost_room::Audience::Everyone, &result));
            }
            Order::ReportSettled => _ = self.room.handle(now, Input::ReportSettled),
        }
    }

    fn deliver(&mut self, desk: &mut Desk) {
        if self.room.is_settling() {
            return;
        }
        while let Some(output) = self.room.poll_output() {
            self.status_is_stale |= !matches!(output, Output::Log(_));
            if matches!(&output, Output::Message(_, ServerMessage::Vote(vote)) if vote.status == VoteStatus::Passed) {
                let mailbox = self.mailbox.clone();
                self.syncs_awaited += 1;
                self.sync_journal(move || mailbox.send(Order::Synced));
            }
            self.withheld.push_back(output);
        }
        // A player who is told of a change may ask the API about it at once.
        self.show_status();
        if let Some(result) = self.room.rules().result().filter(|_| self.result.is_none()) {
            self.store_result(result.clone());
        }
        while let Some(output) = self.withheld.pop_front_if(|_| self.syncs_awaited == 0) {
            match output {
                Output::Message(audience, message) => self.broadcast(desk, audience, &message),
                Output::Evict(seat, code) => self.evict(desk, seat, code),
                Output::Log(line) => tracing::info!(target: "mission", line),
                Output::LevelFailed(cause) => tracing::error!(target: "mission", cause, "the level's mission failed"),
                Output::Ended => {}
                Output::Closed => self.close(desk, "the room has closed"),
            }
        }
    }

    fn show_status(&mut self) {
        // The mission can change the open seats without a word to anyone.
        let open_changed =
            || self.entry.shown.lock().status.open.as_ref().is_some_and(|open| *open != self.room.rules().open_seats());
        let is_asking_time = self.room.next_tick().is_some_and(|tick| tick.0 % 6 == 1);
        if self.status_is_stale || is_asking_time && open_changed() {
            *self.entry.shown.lock() =
                Shown { status: self.room.status(&self.entry.id), map: self.room.map().to_owned() };
            self.status_is_stale = false;
        }
    }

    fn count_fuel(&mut self) {
        let total = self.room.usage().fuel_in_all;
        let burnt = total - std::mem::replace(&mut self.fuel_counted, total);
        let per_second = self.server.config.limits.fuel_per_tick * u64::from(TICKS_PER_SECOND);
        self.effort.fuel += Duration::from_secs_f64(burnt as f64 / per_second as f64);
        self.fuel_metric.increment(burnt);
    }

    fn close(&mut self, desk: &mut Desk, reason: &str) {
        self.closed = true;
        self.server.registry.remove(&self.entry, no_such_room());
        for link in std::mem::take(&mut self.links).into_values() {
            desk.close(link.socket, CloseCode::RoomClosed, reason);
        }
        self.put_off.drain(..).for_each(|order| self.mailbox.refuse(order));
        if let Some(run) = self.run.take().filter(|_| self.result.is_none()) {
            self.server.disk.run(move || run.discard());
        }
        tracing::info!(reason, "closed");
    }

    /// The host's own code has panicked in this room. Its world can't be trusted, but its rules can still end the run.
    fn abort(&mut self, desk: &mut Desk) {
        const CAUSE: &str = "the game server failed in this room; see its log";
        let ended = catch_unwind(AssertUnwindSafe(|| self.room.abandon(CAUSE)));
        if let Some(result) = ended.ok().flatten().filter(|_| self.result.is_none()) {
            self.store_result(result);
        }
        self.close(desk, CAUSE);
    }
}
