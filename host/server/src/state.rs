//! What all the parts of a game server share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::Mutex;
use runhost_hosting::storage::check_space;
use runhost_hosting::{Disk, Event, LinkId};
use runhost_protocol::moving::NewHome;
use runhost_protocol::rooms::Health;
use runhost_protocol::token::JoinClaims;
use runhost_protocol::webtransport::Offer;
use runhost_protocol::{ErrorBody, ErrorCode, Millis, RELEASE, bounds, is_safe_id};
use runhost_service::{BaseUrl, random_token};
use tokio::runtime::Handle;
use tokio::sync::{Notify, watch};

use crate::artifacts::ArtifactCache;
use crate::config::Config;
use crate::data_folder::DataFolder;
use crate::load::Load;
use crate::machine::RealMachine;
use crate::network::{Network, RoomKey};
use crate::registry::{Registry, no_such_room};
use crate::reports::Reports;
use crate::saves::Saves;
use crate::shipment::Shipments;
use crate::threads::until_stopped;
use crate::workers::Workers;

/// How long a level room of a draining server waits for the API to find its players another.
const LEVELS_WAIT: Millis = Millis::from_secs(10);

pub(crate) struct State {
    pub config: Config,
    /// Differs for each start.
    pub instance: String,
    pub machine: RealMachine,
    pub runtime: Handle,
    pub registry: Registry,
    pub artifacts: ArtifactCache,
    pub networks: Vec<Network>,
    pub workers: Arc<Workers>,
    pub reports: Reports,
    pub shipments: Shipments,
    pub saves: Arc<Saves>,
    /// Each room holds a receiver until its last statement has been tried.
    pub unsent_statements: watch::Sender<()>,
    /// `None` unless it takes WebTransport.
    pub webtransport: Mutex<Option<Offer>>,
    /// Each seat's session holds a receiver. The kernel sends what is left on a socket, but a session ends with us.
    pub open_sessions: watch::Sender<()>,
    /// It sends heartbeats to one.
    pub has_api: AtomicBool,
    pub load: Load,
    /// Why the machine couldn't hold another run, as of the last look.
    pub shortage: Mutex<Option<ErrorBody>>,
    /// Wakes the heartbeat early.
    pub news: Notify,
    pub stopped: watch::Sender<bool>,
    /// Odd while it is draining.
    drains: AtomicU64,
    /// It drains because it is to stop.
    pub is_leaving: AtomicBool,
    last_room: AtomicU64,
    last_link: AtomicU64,
}

impl State {
    pub fn new(config: Config, folder: DataFolder) -> anyhow::Result<Self> {
        let shortage = find_shortage(&folder);
        let machine = RealMachine::start(folder, config.clock.clone())?;
        let workers = Workers::new(config.threads.max(1));
        let networks =
            (0..config.threads.max(1)).map(|_| Network::start(config.clock.clone(), config.limits, workers.clone()));
        Ok(Self {
            instance: random_token(),
            runtime: Handle::current(),
            registry: Registry::default(),
            artifacts: ArtifactCache::new(&config)?,
            networks: networks.collect::<Result<_, _>>()?,
            workers,
            reports: Reports::new(machine.clone()),
            shipments: Shipments::default(),
            saves: Arc::new(Saves::new(machine.client.clone(), config.clock.clone())),
            unsent_statements: watch::Sender::new(()),
            webtransport: Mutex::new(None),
            open_sessions: watch::Sender::new(()),
            has_api: false.into(),
            load: Load::default(),
            shortage: Mutex::new(shortage),
            news: Notify::new(),
            stopped: watch::Sender::new(false),
            drains: 0.into(),
            is_leaving: false.into(),
            last_room: 0.into(),
            last_link: 0.into(),
            machine,
            config,
        })
    }

    /// Rooms are dealt to the network's threads in turn.
    pub fn place_room(&self) -> (RoomKey, Network) {
        let key = self.last_room.fetch_add(1, Ordering::Relaxed);
        (key, self.networks[key as usize % self.networks.len()].clone())
    }

    pub fn next_link(&self) -> LinkId {
        LinkId(self.last_link.fetch_add(1, Ordering::Relaxed))
    }

    pub fn lateness(&self) -> Millis {
        self.load.lateness(self.networks.len())
    }

    pub fn health(&self) -> Health {
        let (count, draining) = (self.registry.count(), self.is_draining());
        Health {
            status: if draining { "draining" } else { "ok" }.to_owned(),
            release: Some(RELEASE.to_owned()),
            players: count.players,
            capacity: self.config.capacity,
            rooms: count.rooms,
            runs: count.runs,
            max_runs: self.config.max_runs,
            draining,
            lateness_ms: self.lateness().0 as u32,
            reports_waiting: self.reports.waiting() as u32,
            unshipped_ms: self
                .shipments
                .unshipped_since()
                .map_or(0, |since| self.config.clock.now().since(since).0 as u32),
            elastic: self.config.agones.is_some(),
            labels: self.config.labels.clone(),
            webtransport: self.webtransport.lock().clone(),
        }
    }

    /// Whether a new room would be taken, space allowing.
    pub fn check_ready(&self) -> Result<(), ErrorBody> {
        let lateness = self.lateness();
        if self.is_draining() {
            Err(ErrorCode::Draining.because("this server is draining, and takes no new room"))
        } else if lateness > self.config.too_slow {
            Err(ErrorCode::TooSlow.because(format!("this server's ticks are running {} ms late", lateness.0)))
        } else {
            self.shortage.lock().clone().map_or(Ok(()), Err)
        }
    }

    pub fn is_draining(&self) -> bool {
        self.drains.load(Ordering::SeqCst) % 2 == 1
    }

    pub fn is_busy(&self) -> bool {
        self.registry.count().rooms > 0
            || self.reports.any_is_pressing()
            || self.saves.any_is_unwritten()
            || self.unsent_statements.receiver_count() > 0
    }

    /// Under Agones, keeps the pod from being scaled away.
    pub async fn allocate(&self) -> Result<(), ErrorBody> {
        let Some(agones) = &self.config.agones else { return Ok(()) };
        agones.allocate().await.map_err(|why| ErrorCode::Unavailable.because(format!("{why:#}")))
    }

    /// Sends a room's players to where it goes on, and forgets it.
    pub fn send_on(&self, id: &str, home: &NewHome) -> Result<(), ErrorBody> {
        let base = home.url.parse::<BaseUrl>().ok().filter(|_| is_safe_id(&home.room));
        let base = base.ok_or(ErrorCode::BadRequest.because("that is no server's URL, or no room's id"))?;
        let entry = self.registry.get(id).ok_or_else(no_such_room)?;
        let (secret, room, clock) = (self.config.secret.clone(), home.room.clone(), &self.config.clock);
        let exp = clock.unix_s() as f64 + bounds::RUN_LIFE.as_secs_f64();
        let offer = home.webtransport.clone();
        let join_url = move |claims: &JoinClaims| {
            let claims = JoinClaims { room: room.clone(), exp, webtransport: offer.clone(), ..claims.clone() };
            base.join_url(&room, &secret.sign(&claims))
        };
        self.registry.remove(&entry, no_such_room());
        entry.mailbox.send(clock.now(), Event::Moved(Box::new(join_url)));
        Ok(())
    }

    pub fn start_draining(self: &Arc<Self>) {
        const REASON: &str = "this server is shutting down; ask for the level again to be sent to another";
        let drain = self.drains.fetch_or(1, Ordering::SeqCst) | 1;
        self.news.notify_one();
        self.shipments.hurry.notify_one();
        for level in self.registry.all().into_iter().filter(|entry| entry.status().run.is_none()) {
            if self.has_api.load(Ordering::Relaxed) && level.shown.lock().movable_from.is_some() {
                let state = self.clone();
                self.spawn(async move {
                    state.config.clock.sleep(LEVELS_WAIT).await;
                    if state.drains.load(Ordering::SeqCst) == drain {
                        state.registry.close(&level, state.config.clock.now(), REASON);
                    }
                });
            } else {
                self.registry.close(&level, self.config.clock.now(), REASON);
            }
        }
    }

    pub fn stop_draining(&self) -> Result<(), ErrorBody> {
        let undo = |drains: u64| (!self.is_leaving.load(Ordering::SeqCst)).then_some(drains + drains % 2);
        let undone = self.drains.try_update(Ordering::SeqCst, Ordering::SeqCst, undo);
        self.news.notify_one();
        let why = "this server has been told to shut down, which can't be undone";
        undone.map(drop).map_err(|_| ErrorBody { retryable: false, ..ErrorCode::ServerInUse.because(why) })
    }

    /// Runs `task` until the server stops.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.runtime.spawn(until_stopped(self.stopped.subscribe(), task));
    }
}

pub(crate) fn find_shortage(disk: &dyn Disk) -> Option<ErrorBody> {
    let of_space = check_space(disk).err().map(|error| format!("this server can't write to its disk: {error}"));
    let of_memory = || runhost_sandbox::check_address_space().err().map(|fault| fault.to_string());
    of_space.or_else(of_memory).map(|why| ErrorCode::Unavailable.because(why))
}
