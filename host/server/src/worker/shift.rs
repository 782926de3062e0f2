//! The work of one lane.
//!
//! It sleeps until its next room is due, and only then asks which sockets have something to read. So a player's
//! message wakes no thread: it waits for the tick that would have used it anyway.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::atomic::Ordering;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use mio::{Events, Poll, Registry};
use runhost_protocol::rooms::STRAINED;
use runhost_protocol::{CloseCode, Digest, Millis};
use runhost_service::Clock;

use super::agenda::Agenda;
use super::lateness::Lateness;
use super::relief::After;
use super::stint::Stint;
use super::tenant::Tenant;
use super::threads::{self, Thread, cpu_time};
use super::{Command, Lane, Mailbox, Site};
use crate::socket::{Closing, Socket};

const CLOSING_POLL: Millis = Millis(20);
const IDLE_POLL: Millis = Millis(500);
/// A turn that was only to read and took longer than this has done more, or has waited for its core.
const LONGEST_READ: Duration = Duration::from_micros(500);
/// So that a flood of them can't hold the ticks up.
const COMMANDS_AT_ONCE: usize = 256;

/// What a thread lends to the room that it is serving.
pub(crate) struct Desk {
    pub registry: Arc<Registry>,
    closing: Vec<Closing>,
    closing_due: Millis,
    clock: Clock,
    thread: Thread,
    /// The thread's CPU time when it was last asked.
    cpu: Duration,
}

impl Desk {
    pub fn close(&mut self, socket: Socket, code: CloseCode, reason: &str) {
        self.closing.extend(socket.close(&self.registry, code, reason, self.clock.now()));
    }

    /// Since it was last asked.
    fn take_cpu(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.cpu, cpu_time());
        self.cpu - before
    }

    fn linger(&mut self, now: Millis) {
        if now >= self.closing_due || self.clock.is_manual() {
            self.closing.retain_mut(|closing| closing.lingers(now));
            self.closing_due = now + CLOSING_POLL;
        }
    }
}

pub(super) struct Shift {
    lane: Arc<Lane>,
    site: Arc<Site>,
    /// If not, it ends once its one room has closed or gone home.
    is_shared: bool,
    has_let_go: bool,
    inbox: mpsc::Receiver<Command>,
    poll: Poll,
    registry: Arc<Registry>,
    events: Events,
    tenants: BTreeMap<usize, Tenant>,
    agenda: Agenda,
    /// The rooms that have orders. They go before those that are due.
    rung: VecDeque<usize>,
    /// Of the room that had the last turn, or has it now.
    artifact: Option<Digest>,
    lateness: Lateness,
}

impl Shift {
    pub fn shared(site: Arc<Site>) -> io::Result<Box<Self>> {
        let ((lane, inbox), poll) = (Lane::new(), Poll::new()?);
        Ok(Box::new(Self {
            is_shared: true,
            has_let_go: false,
            registry: Arc::new(poll.registry().try_clone()?),
            events: Events::with_capacity(4096),
            tenants: BTreeMap::new(),
            agenda: Agenda::default(),
            rung: VecDeque::new(),
            artifact: None,
            lateness: Lateness::new(site.clock.now(), metrics::histogram!("runhost_tick_lateness_seconds")),
            lane,
            site,
            inbox,
            poll,
        }))
    }

    pub fn for_one_room(site: Arc<Site>) -> io::Result<Box<Self>> {
        let mut shift = Self::shared(site)?;
        (shift.is_shared, shift.lateness) = (false, Lateness::new(shift.site.clock.now(), metrics::Histogram::noop()));
        shift.site.heavy.lock().push(Arc::downgrade(&shift.lane));
        Ok(shift)
    }

    pub fn lane(&self) -> Arc<Lane> {
        self.lane.clone()
    }

    pub fn run(mut self: Box<Self>) {
        let mut desk = Desk {
            registry: self.registry.clone(),
            closing: Vec::new(),
            closing_due: Millis::ZERO,
            clock: self.site.clock.clone(),
            thread: Thread::current(),
            cpu: cpu_time(),
        };
        if !self.is_shared {
            self.site.make_stand_back(desk.thread);
        }
        loop {
            while let Some((key, for_orders)) = self.next_turn() {
                let Some(shift) = self.give_turn(&mut desk, key, for_orders) else { return };
                self = shift;
            }
            let now = desk.clock.now();
            self.note_lateness(now);
            desk.linger(now);
            let is_done = !self.is_shared && self.has_let_go && desk.closing.is_empty();
            if is_done || !self.wait_for_work(&mut desk) {
                return;
            }
        }
    }

    /// A room's key, and whether the turn is for its orders.
    fn next_turn(&mut self) -> Option<(usize, bool)> {
        let rung = self.rung.pop_front().map(|key| (key, true));
        rung.or_else(|| Some((self.agenda.next(|| self.site.clock.now())?, false)))
    }

    /// Sleeps, and then lines the rooms up. False if the lane is to stop.
    fn wait_for_work(&mut self, desk: &mut Desk) -> bool {
        let poll_due = if desk.closing.is_empty() { desk.clock.now() + IDLE_POLL } else { desk.closing_due };
        let due = self.agenda.first_due().map_or(poll_due, |due| due.min(poll_due));
        let first = self.inbox.recv_timeout(desk.clock.wait_for(due)).ok();
        // Before the orders: a socket that closed before its seat came back must not look newer than that.
        if self.poll.poll(&mut self.events, Some(Duration::ZERO)).is_ok() {
            for event in &self.events {
                let (key, seat) = Mailbox::read_token(event.token());
                self.tenants
                    .get_mut(&key)
                    .into_iter()
                    .for_each(|tenant| tenant.room.wake(seat, event.is_read_closed()));
            }
        }
        for command in first.into_iter().chain(self.inbox.try_iter().take(COMMANDS_AT_ONCE)).collect::<Vec<_>>() {
            match command {
                Command::Host(mut tenant) => {
                    tenant.room.watch_links(desk);
                    tenant.room.mailbox.move_to(&self.lane);
                    self.keep(tenant);
                }
                Command::Ring(key) => self.rung.push_back(key),
                Command::Close(socket, code, reason) => desk.close(*socket, code, &reason),
                Command::Stop(done) => {
                    self.tenants.clear();
                    self.inbox.try_iter().for_each(drop);
                    let _ = done.send(());
                    return false;
                }
            }
        }
        let now = desk.clock.now();
        self.agenda.call(now, if desk.clock.is_manual() { Millis(u64::MAX) } else { now });
        true
    }

    /// Gives back the shift that this thread goes on with, which is another if this one was taken over meanwhile.
    fn give_turn(mut self: Box<Self>, desk: &mut Desk, key: usize, for_orders: bool) -> Option<Box<Self>> {
        let Some(mut tenant) = self.tenants.remove(&key) else { return Some(self) };
        self.agenda.remove(key, tenant.room.due);
        self.artifact = Some(tenant.room.artifact());
        let orders = if for_orders { tenant.room.mailbox.take_orders() } else { Vec::new() };
        if !for_orders {
            self.lateness.count_turn(desk.clock.now().since(tenant.room.due), tenant.debt.patience());
        }
        let (lane, share, began) = (self.lane.clone(), self.site.share, Instant::now());
        // Asking takes a system call, which is much beside a turn that only reads.
        let is_measured = for_orders || tenant.room.has_work_at(desk.clock.now());
        if is_measured {
            desk.take_cpu();
        }
        let stint = Stint::new(desk.thread, began, desk.cpu, self.site.long_stint);
        lane.begin_turn(self, stint);
        if !for_orders {
            tenant.room.serve(desk, None);
        }
        orders.into_iter().for_each(|order| tenant.room.serve(desk, Some(order)));
        let after = lane.end_turn(desk.thread)?;
        if let Some(share) = share {
            let lasted = began.elapsed();
            let taken = if is_measured || lasted > LONGEST_READ { desk.take_cpu().min(lasted) } else { lasted };
            tenant.charge_turn(began, taken.div_duration_f64(share), lane.lateness() >= STRAINED);
        }
        let mut shift = match after {
            After::Same(shift) => shift,
            After::TakenOver(shift) => {
                tenant.room.unwatch_links(desk);
                desk.registry = shift.registry.clone();
                tenant.room.watch_links(desk);
                tenant.room.mailbox.move_to(&shift.lane);
                if tenant.debt.is_heavy() {
                    shift.site.make_stand_back(desk.thread);
                }
                shift
            }
        };
        shift.settle(desk, tenant);
        Some(shift)
    }

    /// Decides where a room is until its next turn.
    fn settle(&mut self, desk: &Desk, mut tenant: Tenant) {
        let next_lane = match (self.is_shared, tenant.debt.is_heavy()) {
            _ if tenant.room.is_closed() => return self.count_one_less(),
            (true, true) => self.start_heavy_lane().ok(),
            (false, false) => Some(tenant.room.mailbox.home()),
            _ => None,
        };
        let Some(next_lane) = next_lane else { return self.keep(tenant) };
        tenant.room.unwatch_links(desk);
        self.count_one_less();
        next_lane.host(tenant);
    }

    /// The room whose turn it is stays with the thread that was running this shift.
    pub fn leave_stuck_room(&mut self, was_busy: bool, stuck_rooms: usize) {
        self.count_one_less();
        if let Some(artifact) = self.artifact.filter(|_| was_busy) {
            self.agenda.suspect(artifact, stuck_rooms, self.site.clock.now());
        }
    }

    fn count_one_less(&mut self) {
        self.lane.rooms.fetch_sub(1, Ordering::Relaxed);
        self.has_let_go = true;
    }

    fn start_heavy_lane(&self) -> io::Result<Arc<Lane>> {
        let shift = Self::for_one_room(self.site.clone())?;
        let lane = shift.lane();
        threads::spawn("heavy-room", move || shift.run()).map(|()| lane)
    }

    fn keep(&mut self, tenant: Tenant) {
        let key = tenant.room.mailbox.key();
        self.agenda.insert(key, tenant.room.due, tenant.debt.patience(), tenant.room.artifact());
        self.tenants.insert(key, tenant);
    }

    fn note_lateness(&mut self, now: Millis) {
        let average = self.lateness.end_pass(now);
        self.lane.lateness_ms.store(if self.tenants.is_empty() { 0 } else { average.0 }, Ordering::Relaxed);
    }
}
