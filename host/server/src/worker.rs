//! The threads that run rooms.
//!
//! A worker sleeps until its next room is due, and only then asks which sockets have something to read. So a
//! player's message wakes no thread: it waits for the tick that would have used it anyway.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use mio::{Events, Poll, Token};
use runhost_protocol::{CloseCode, Millis, SeatIndex};
use runhost_service::Clock;
use tokio::sync::oneshot;

use crate::Config;
use crate::hosted::{Hosted, Order};
use crate::socket::{Closing, Socket};

/// Far more than the sandbox's stack and the host's frames together.
const STACK_BYTES: usize = 8 * 1024 * 1024;
const SEAT_BITS: u32 = 16;
const CLOSING_POLL: Millis = Millis(20);
const IDLE_POLL: Millis = Millis(500);

pub(crate) struct Workers {
    all: Vec<Worker>,
    last_key: AtomicUsize,
}

#[derive(Clone)]
struct Worker {
    commands: mpsc::Sender<Command>,
    load: Arc<Load>,
}

#[derive(Default)]
struct Load {
    rooms: AtomicUsize,
    /// How late rooms were served, on average over about the last second.
    lateness_ms: AtomicU64,
}

enum Command {
    Host(usize, Box<Hosted>),
    Tell(usize, Order),
    Close(Box<Socket>, CloseCode, String),
    Stop(oneshot::Sender<()>),
}

/// Reaches one room from any thread.
#[derive(Clone)]
pub(crate) struct Mailbox {
    worker: Worker,
    key: usize,
}

impl Mailbox {
    pub fn send(&self, order: Order) {
        // Only a stopping server has no worker, and dropping the order answers whoever waits on it.
        let _ = self.worker.commands.send(Command::Tell(self.key, order));
    }

    pub fn host(&self, room: Hosted) {
        self.worker.load.rooms.fetch_add(1, Ordering::Relaxed);
        let _ = self.worker.commands.send(Command::Host(self.key, Box::new(room)));
    }

    pub fn token(&self, seat: SeatIndex) -> Token {
        Token(self.key << SEAT_BITS | seat.index())
    }
}

impl Workers {
    pub fn start(config: &Config) -> std::io::Result<Self> {
        let start = |index: usize| {
            let (commands, inbox) = mpsc::channel();
            let load = Arc::new(Load::default());
            let desk = Desk { poll: Poll::new()?, closing: Vec::new(), clock: config.clock.clone() };
            let thread = std::thread::Builder::new().name(format!("rooms-{index}")).stack_size(STACK_BYTES);
            let worker = Worker { commands, load: load.clone() };
            thread.spawn(move || run(desk, &inbox, &load)).map(|_| worker)
        };
        Ok(Self {
            all: (0..config.threads.max(1)).map(start).collect::<Result<_, _>>()?,
            last_key: AtomicUsize::new(0),
        })
    }

    /// A place for a new room, on the worker with the most to spare.
    pub fn place(&self) -> Mailbox {
        let load = |worker: &&Worker| {
            (worker.load.lateness_ms.load(Ordering::Relaxed) / 16, worker.load.rooms.load(Ordering::Relaxed))
        };
        let worker = self.all.iter().min_by_key(load).unwrap_or(&self.all[0]).clone();
        Mailbox { worker, key: self.last_key.fetch_add(1, Ordering::Relaxed) }
    }

    /// Of the worker that is least behind.
    pub fn lateness(&self) -> Millis {
        Millis(self.all.iter().map(|worker| worker.load.lateness_ms.load(Ordering::Relaxed)).min().unwrap_or(0))
    }

    pub fn refuse(&self, socket: Socket, code: CloseCode, reason: String) {
        let _ = self.all[0].commands.send(Command::Close(Box::new(socket), code, reason));
    }

    pub async fn stop(&self) {
        for worker in &self.all {
            let (done, stopped) = oneshot::channel();
            let _ = worker.commands.send(Command::Stop(done));
            let _ = stopped.await;
        }
    }
}

/// What a worker lends to the room that it is serving.
pub(crate) struct Desk {
    pub poll: Poll,
    closing: Vec<Closing>,
    clock: Clock,
}

impl Desk {
    pub fn close(&mut self, socket: Socket, code: CloseCode, reason: &str) {
        self.closing.extend(socket.close(self.poll.registry(), code, reason, self.clock.now()));
    }
}

fn run(mut desk: Desk, inbox: &mpsc::Receiver<Command>, load: &Load) {
    let clock = desk.clock.clone();
    let mut rooms: BTreeMap<usize, Box<Hosted>> = BTreeMap::new();
    let mut events = Events::with_capacity(4096);
    let mut due_now = Vec::new();
    let (mut lateness, mut measured_at, mut closing_due) = (0.0, clock.now(), clock.now());
    let lateness_metric = metrics::histogram!("runhost_tick_lateness_seconds");
    loop {
        let poll_due = if desk.closing.is_empty() { clock.now() + IDLE_POLL } else { closing_due };
        let due = rooms.values().map(|room| room.due).fold(poll_due, Millis::min);
        let first = match inbox.recv_timeout(clock.wait_for(due)) {
            Err(RecvTimeoutError::Disconnected) => return,
            command => command.ok(),
        };
        // Before the commands: a socket that closed before its seat came back must not look newer than that.
        if desk.poll.poll(&mut events, Some(Duration::ZERO)).is_ok() {
            for event in &events {
                let (key, seat) = (event.token().0 >> SEAT_BITS, event.token().0 & ((1 << SEAT_BITS) - 1));
                rooms
                    .get_mut(&key)
                    .into_iter()
                    .for_each(|room| room.wake(SeatIndex(seat as u32), event.is_read_closed()));
            }
        }
        for command in first.into_iter().chain(inbox.try_iter().take(256)) {
            match command {
                Command::Host(key, room) => _ = rooms.insert(key, room),
                Command::Tell(key, order) => match rooms.get_mut(&key).filter(|room| !room.is_closed()) {
                    Some(room) => room.serve(&mut desk, Some(order)),
                    None => order.refuse(&mut desk),
                },
                Command::Close(socket, code, reason) => desk.close(*socket, code, &reason),
                Command::Stop(done) => {
                    rooms.values_mut().for_each(|room| room.write_journal());
                    drop(rooms);
                    let _ = done.send(());
                    return;
                }
            }
        }

        let now = clock.now();
        due_now.clear();
        due_now.extend(
            rooms.iter().filter(|(_, room)| room.due <= now || clock.is_manual()).map(|(key, room)| (room.due, *key)),
        );
        due_now.sort_unstable();
        let mut worst = Millis::ZERO;
        for (due, key) in &due_now {
            worst = worst.max(clock.now().since(*due));
            rooms
                .get_mut(key)
                .into_iter()
                .filter(|room| !room.is_closed())
                .for_each(|room| room.serve(&mut desk, None));
        }
        if !due_now.is_empty() {
            lateness_metric.record(worst.as_secs_f64());
        }
        let weight = now.since(std::mem::replace(&mut measured_at, now)).as_secs_f64().min(0.1);
        lateness += (worst.0.min(250) as f64 - lateness) * weight;
        load.lateness_ms.store(if rooms.is_empty() { 0 } else { lateness as u64 }, Ordering::Relaxed);

        load.rooms.fetch_sub(rooms.extract_if(.., |_, room| room.is_closed()).count(), Ordering::Relaxed);
        if now >= closing_due || clock.is_manual() {
            desk.closing.retain_mut(|closing| closing.lingers(now));
            closing_due = now + CLOSING_POLL;
        }
    }
}
