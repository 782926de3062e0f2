//! How a game server is set up.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use runhost_protocol::token::Secret;
use runhost_protocol::{Labels, Limits, Millis, bounds};
use runhost_service::{BaseUrl, Clock};

use crate::agones::Agones;

#[derive(Clone)]
pub struct Config {
    pub data: PathBuf,
    pub secret: Secret,
    /// Where players reach this server. Without it, wherever each request came to.
    pub public_url: Option<BaseUrl>,
    /// Players, counting the seats that are kept for one.
    pub capacity: u32,
    pub max_runs: Option<u32>,
    pub labels: Labels,
    pub limits: Limits,
    /// The cores that it has to itself.
    pub threads: usize,
    /// How far behind a room may fall and still run every tick. Beyond that it skips.
    pub catch_up: Millis,
    /// A room whose turn comes later than this takes the server to have stalled. It is under the time in which a
    /// link that only answers pings would count as silent.
    pub stall: Millis,
    /// A WebSocket that is further behind with its reading than this gets no states meanwhile.
    pub slow_reader: Millis,
    /// New rooms are refused while ticks start this late on average.
    pub too_slow: Millis,
    /// A room that takes more CPU time than this in a second gets a low priority. `None` lowers no priority at all.
    pub heavy_room: Option<Duration>,
    /// How often a run's room of the usual size is saved.
    pub snapshot_every: Option<Millis>,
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
            labels: Labels::new(),
            limits: Limits::default(),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            catch_up: Millis(250),
            stall: Millis(1000),
            slow_reader: Millis(1000),
            too_slow: Millis(50),
            heavy_room: None,
            snapshot_every: Some(Millis::from_secs(10)),
            compiler,
            compile_wait: bounds::COMPILE_WAIT.into(),
            agones: None,
            clock: Clock::real(),
        }
    }
}
