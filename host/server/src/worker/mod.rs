//! The threads that run rooms.
//!
//! Rooms share a lane, one lane for each core. A tick can't be interrupted, so a room that takes more than its share
//! would make its neighbours late. Such a heavy room gets a lane of its own, on a thread of low priority, where the
//! system can interrupt it. It goes back once it has calmed down. Until it is found, it waits for the lighter rooms.

mod agenda;
mod lateness;
mod mailbox;
mod relief;
mod share;
mod shift;
mod stint;
mod tenant;
mod threads;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Weak, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use runhost_protocol::{CloseCode, Millis};
use runhost_service::Clock;
use tokio::sync::oneshot;

pub(crate) use mailbox::Mailbox;
pub(crate) use share::Effort;
pub(crate) use shift::Desk;
pub(crate) use threads::cpu_time;

use crate::Config;
use crate::socket::Socket;
use relief::Turns;
use shift::Shift;
use stint::Stint;
use tenant::Tenant;
use threads::Thread;

/// A room that is still in its turn after this has its journal as a crash would leave it.
const STOP_WITHIN: Duration = Duration::from_secs(5);

pub(crate) struct Workers {
    shared: Vec<Arc<Lane>>,
    site: Arc<Site>,
    last_key: AtomicUsize,
}

/// What all lanes have in common.
struct Site {
    clock: Clock,
    /// The CPU time that a room may take in a second before it is heavy. `None` leaves every room where it is.
    share: Option<Duration>,
    long_stint: Duration,
    heavy: Mutex<Vec<Weak<Lane>>>,
    /// The threads that are starting a mission, the earliest first.
    starts: Mutex<Vec<Stint>>,
}

struct Lane {
    commands: mpsc::Sender<Command>,
    rooms: AtomicUsize,
    /// How late rooms were served, on average over about the last second.
    lateness_ms: AtomicU64,
    turns: Mutex<Turns>,
}

enum Command {
    Host(Tenant),
    /// This room's mailbox has orders.
    Ring(usize),
    Close(Box<Socket>, CloseCode, String),
    Stop(oneshot::Sender<()>),
}

impl Lane {
    fn new() -> (Arc<Self>, mpsc::Receiver<Command>) {
        let (commands, inbox) = mpsc::channel();
        (Arc::new(Self { commands, rooms: 0.into(), lateness_ms: 0.into(), turns: Mutex::default() }), inbox)
    }

    /// Only a lane that has stopped fails to take it, and dropping a command answers whoever waits on it.
    fn send(&self, command: Command) {
        let _ = self.commands.send(command);
    }

    fn host(&self, tenant: Tenant) {
        self.rooms.fetch_add(1, Ordering::Relaxed);
        self.send(Command::Host(tenant));
    }

    fn lateness(&self) -> Millis {
        Millis(self.lateness_ms.load(Ordering::Relaxed))
    }

    fn stop(&self) -> oneshot::Receiver<()> {
        let (done, stopped) = oneshot::channel();
        self.send(Command::Stop(done));
        stopped
    }
}

impl Site {
    fn make_stand_back(&self, thread: Thread) {
        thread.stand_back(self.other_heavy_lanes());
    }

    fn other_heavy_lanes(&self) -> usize {
        self.heavy_lanes().len().saturating_sub(1)
    }

    fn heavy_lanes(&self) -> Vec<Arc<Lane>> {
        let mut lanes = self.heavy.lock();
        lanes.retain(|lane| lane.strong_count() > 0);
        lanes.iter().filter_map(Weak::upgrade).filter(|lane| lane.rooms.load(Ordering::Relaxed) > 0).collect()
    }
}

impl Workers {
    pub fn start(config: &Config) -> std::io::Result<Self> {
        let site = Arc::new(Site {
            clock: config.clock.clone(),
            share: config.heavy_room,
            long_stint: stint::long_for(config.heavy_room),
            heavy: Mutex::default(),
            starts: Mutex::default(),
        });
        let start = |_| {
            let shift = Shift::shared(site.clone())?;
            let lane = shift.lane();
            threads::spawn("rooms", move || shift.run()).map(|()| lane)
        };
        let shared: Vec<_> = (0..config.threads.max(1)).map(start).collect::<Result<_, _>>()?;
        if site.share.is_some() {
            let (site, lanes) = (Arc::downgrade(&site), shared.clone());
            threads::spawn("watch", move || relief::watch(&site, &lanes))?;
        }
        Ok(Self { shared, site, last_key: AtomicUsize::new(0) })
    }

    /// Runs a mission's start on a thread of its own, whose priority falls if it takes long. `None` if it panicked.
    pub async fn start_mission<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let (site, (done, outcome)) = (self.site.clone(), oneshot::channel());
        let spawned = threads::spawn("start", move || {
            let thread = Thread::current();
            site.starts.lock().push(Stint::new(thread, Instant::now(), cpu_time(), site.long_stint));
            let outcome = catch_unwind(AssertUnwindSafe(work));
            site.starts.lock().retain(|stint| stint.thread != thread);
            let _ = done.send(outcome.ok());
        });
        spawned.inspect_err(|error| tracing::error!(%error, "a thread can't be started")).ok()?;
        outcome.await.ok().flatten()
    }

    /// A place for a new room, on the lane with the most to spare.
    pub fn place(&self) -> Mailbox {
        let load = |lane: &&Arc<Lane>| (lane.lateness().0 / 16, lane.rooms.load(Ordering::Relaxed));
        let lane = self.shared.iter().min_by_key(load).unwrap_or(&self.shared[0]);
        Mailbox::new(self.last_key.fetch_add(1, Ordering::Relaxed), lane.clone())
    }

    /// What a new room could expect.
    pub fn least_lateness(&self) -> Millis {
        self.shared.iter().map(|lane| lane.lateness()).min().unwrap_or_default().max(self.heavy_lateness())
    }

    pub fn most_lateness(&self) -> Millis {
        self.shared.iter().map(|lane| lane.lateness()).fold(self.heavy_lateness(), Millis::max)
    }

    /// A heavy room that is late may have only itself to blame. Once they outnumber the cores, it is the server.
    fn heavy_lateness(&self) -> Millis {
        let mut all: Vec<_> = self.site.heavy_lanes().iter().map(|lane| lane.lateness()).collect();
        all.sort_unstable();
        if all.len() > self.shared.len() { all[(all.len() - 1) / 2] } else { Millis::ZERO }
    }

    pub fn heavy_rooms(&self) -> usize {
        self.site.heavy_lanes().len()
    }

    pub fn refuse(&self, socket: Socket, code: CloseCode, reason: String) {
        self.shared[0].send(Command::Close(Box::new(socket), code, reason));
    }

    pub async fn stop(&self) {
        let deadline = tokio::time::Instant::now() + STOP_WITHIN;
        // The shared lanes first, so that none of them makes another heavy one afterwards.
        for stopped in self.shared.iter().map(|lane| lane.stop()).collect::<Vec<_>>() {
            let _ = tokio::time::timeout_at(deadline, stopped).await;
        }
        for stopped in self.site.heavy_lanes().iter().map(|lane| lane.stop()).collect::<Vec<_>>() {
            let _ = tokio::time::timeout_at(deadline, stopped).await;
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.shared.iter().for_each(|lane| drop(lane.stop()));
    }
}
