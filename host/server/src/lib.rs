//! The game server: rooms on worker threads, players' sockets, journals and the outbox. Internal to runhost.
//!
//! It has no database, and knows the API only as URLs to report to. [Start](GameServer::start) one, and serve its
//! [`router`](GameServer::router).
//!
//! HTTP, compiling and reporting are async. Rooms are not: each is on one worker thread, which also owns its
//! players' sockets, reads them when the room is due, and never waits for a disk or a lock that others hold long.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is the edge, not a room")]

mod agones;
mod compiler;
mod disk;
mod heartbeat;
mod hosted;
mod library;
mod opening;
mod outbox;
mod players;
mod recovery;
mod registry;
mod routes;
mod socket;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use runhost_protocol::rooms::Health;
use runhost_protocol::token::Secret;
use runhost_protocol::{Limits, Millis, RELEASE, bounds};
use runhost_service::{BaseUrl, Clock, files};

pub use agones::Agones;
pub use compiler::{COMPILE_COMMAND, compile_from_stdin};
pub use heartbeat::Registration;
pub use outbox::resend_kept;
pub use socket::{Ending, Socket, Upgrade};

use disk::{Disk, Folders};
use library::Library;
use outbox::Outbox;
use registry::Registry;
use worker::Workers;

#[derive(Clone)]
pub struct Config {
    pub data: PathBuf,
    pub secret: Secret,
    /// Where players reach this server. Without it, wherever each request came to.
    pub public_url: Option<BaseUrl>,
    /// Players, counting the seats that are kept for one.
    pub capacity: u32,
    pub max_runs: Option<u32>,
    pub limits: Limits,
    pub threads: usize,
    /// How far behind a room may fall and still run every tick. Beyond that it skips.
    pub catch_up: Millis,
    /// New rooms are refused while ticks start this late on average.
    pub too_slow: Millis,
    /// A room that takes more CPU time than this in a second gets a thread of its own.
    pub heavy_room: Option<Duration>,
    /// The `runhost` binary, which compiles missions in a child process.
    pub compiler: PathBuf,
    /// What a compile may take on top of its limit of processor time.
    pub compile_wait: Duration,
    pub agones: Option<Arc<Agones>>,
    pub clock: Clock,
}

impl Config {
    pub fn new(data: PathBuf, secret: Secret, compiler: PathBuf) -> Self {
        Self {
            data,
            secret,
            public_url: None,
            capacity: 1024,
            max_runs: None,
            limits: Limits::default(),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            catch_up: Millis(250),
            too_slow: Millis(50),
            heavy_room: None,
            compiler,
            compile_wait: bounds::COMPILE_WAIT.into(),
            agones: None,
            clock: Clock::real(),
        }
    }
}

#[derive(Clone)]
pub struct GameServer(Arc<Shared>);

struct Shared {
    config: Config,
    folders: Folders,
    registry: Registry,
    library: Library,
    workers: Workers,
    disk: Disk,
    outbox: Outbox,
    draining: AtomicBool,
    /// Wakes the heartbeat early.
    news: tokio::sync::Notify,
    runtime: tokio::runtime::Handle,
    _folder_lock: std::fs::File,
}

impl GameServer {
    /// Also takes up what an earlier process left in the data folder: its runs, and the results it had yet to report.
    pub fn start(config: Config) -> anyhow::Result<Self> {
        files::prepare_folder(&config.data)?;
        let folder_lock = files::lock_folder(&config.data, "host.lock")?;
        let folders = Folders::prepare(&config.data)?;
        let server = Self(Arc::new(Shared {
            registry: Registry::default(),
            library: Library::new(&config, folders.artifacts.clone())?,
            workers: Workers::start(&config)?,
            disk: Disk::start()?,
            outbox: Outbox::new(folders.clone(), config.clock.clone())?,
            draining: AtomicBool::new(false),
            news: tokio::sync::Notify::new(),
            runtime: tokio::runtime::Handle::current(),
            _folder_lock: folder_lock,
            folders,
            config,
        }));
        recovery::start(&server.0);
        Ok(server)
    }

    pub fn router(&self) -> axum::Router {
        routes::router(self.0.clone()).merge(players::router(self.0.clone()))
    }

    pub fn health(&self) -> Health {
        self.0.health()
    }

    /// The rooms that have a thread of their own.
    pub fn heavy_rooms(&self) -> usize {
        self.0.workers.heavy_rooms()
    }

    /// Takes no new room, and sends the players of level rooms away. Runs go on.
    pub fn start_draining(&self) {
        self.0.start_draining();
    }

    /// Resolves once it is draining, no room is left, and nothing remains to report.
    pub async fn drained(&self) {
        while !self.0.draining.load(Ordering::Relaxed) || self.0.is_busy() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    /// Stops every room where it is, with its journal on disk, for a later process to take up.
    pub async fn stop(&self) {
        self.0.workers.stop().await;
        self.0.disk.flush().await;
        self.0.outbox.stop();
    }
}

impl Shared {
    fn health(&self) -> Health {
        let (count, draining) = (self.registry.count(), self.draining.load(Ordering::Relaxed));
        Health {
            status: if draining { "draining" } else { "ok" }.to_owned(),
            release: Some(RELEASE.to_owned()),
            players: count.players,
            capacity: self.config.capacity,
            rooms: count.rooms,
            runs: count.runs,
            max_runs: self.config.max_runs,
            draining,
            lateness_ms: self.workers.most_lateness().0 as u32,
            reports_waiting: self.outbox.waiting() as u32,
            elastic: self.config.agones.is_some(),
        }
    }

    fn is_busy(&self) -> bool {
        self.registry.count().rooms > 0 || self.outbox.waiting() > 0
    }

    fn start_draining(&self) {
        self.draining.store(true, Ordering::Relaxed);
        self.news.notify_one();
        for room in self.registry.all().into_iter().filter(|room| room.status().run.is_none()) {
            room.close("this server is shutting down; ask for the level again to be sent to another");
        }
    }
}
