//! The API: artifacts, placing runs on a fleet, and keeping their results. Internal to runhost.
//!
//! It runs no mission and has no physics. [Start](Api::start) one, serve its [`router`](Api::router), and keep
//! [`background`](Api::background) running. All that must last is in the database, so that several processes on one
//! PostgreSQL act as one; what each knows of the game servers it can always ask them for again.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is the edge, not a room")]

mod confirmations;
mod creators;
mod detached;
mod fleet;
mod levels;
mod lobby;
mod missions;
mod moderation;
mod moves;
mod progress;
mod queues;
mod reviews;
mod routes;
mod runs;
mod seats;
mod store;
mod sweep;
mod trials;
mod webhooks;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use runhost_protocol::token::Secret;
use runhost_protocol::{Labels, Limits, Millis, bounds};
use runhost_service::{BaseUrl, Clock, HttpResult, http_client};

pub use creators::Quotas;
pub use fleet::{GivenServer, PlayersUrl};
pub use lobby::LobbyAccess;
pub use store::Bucket;
pub use webhooks::Webhook;

use fleet::Fleet;
use levels::LevelTurns;
use missions::Catalogue;
use moves::Evacuations;
use queues::Queues;
use store::Store;

/// Each holds some of a journal in memory.
const ROLL_UPS_AT_ONCE: usize = 8;

pub struct Config {
    /// `sqlite://...` or `postgres://...`.
    pub database_url: String,
    /// For artifacts, journals and snapshots. Without one, the database keeps those too.
    pub bucket: Option<Bucket>,
    pub api_key: Secret,
    pub room_secret: Secret,
    pub listening: SocketAddr,
    /// Where game servers reach this API. Without it, at the address that it listens on.
    pub public_url: Option<BaseUrl>,
    /// Where players reach it to find a run, if not where game servers do.
    pub players_url: Option<BaseUrl>,
    /// With its only game server, so players reach it wherever they reach that.
    pub shares_a_port: bool,
    pub servers: Vec<GivenServer>,
    pub webhook: Option<Webhook>,
    /// The origins whose pages may call the API.
    pub cors_origins: Vec<String>,
    /// What a server must have to play a creator's mission.
    pub creator_labels: Labels,
    pub quotas: Quotas,
    pub keep_results: Millis,
    pub keep_recordings: Millis,
    /// What a placement waits for a server's list of rooms. The sweep waits longer.
    pub listing_timeout: Duration,
    /// How long a server has to open a room on an artifact that it needn't fetch or compile.
    pub open_timeout: Duration,
    /// What a server's compile may take on top of its limit of processor time.
    pub compile_wait: Duration,
    pub limits: Limits,
    pub clock: Clock,
}

impl Config {
    pub fn new(database_url: String, api_key: Secret, room_secret: Secret, listening: SocketAddr) -> Self {
        const DAY_S: u64 = 86_400;
        Self {
            database_url,
            bucket: None,
            api_key,
            room_secret,
            listening,
            public_url: None,
            players_url: None,
            shares_a_port: false,
            servers: Vec::new(),
            webhook: None,
            cors_origins: Vec::new(),
            creator_labels: Labels::new(),
            quotas: Quotas::DEFAULT,
            keep_results: Millis::from_secs(365 * DAY_S),
            keep_recordings: Millis::from_secs(30 * DAY_S),
            listing_timeout: Duration::from_secs(1),
            open_timeout: Duration::from_secs(10),
            compile_wait: bounds::COMPILE_WAIT.into(),
            limits: Limits::default(),
            clock: Clock::real(),
        }
    }
}

#[derive(Clone)]
pub struct Api(Arc<Shared>);

struct Shared {
    config: Config,
    store: Store,
    catalogue: Catalogue,
    fleet: Fleet,
    client: reqwest::Client,
    level_turns: LevelTurns,
    evacuations: Evacuations,
    queues: Queues,
    rolling_up: tokio::sync::Semaphore,
    /// Since when no sweep has failed.
    sweeping_since: parking_lot::Mutex<Option<Millis>>,
}

impl Api {
    pub async fn start(config: Config) -> anyhow::Result<Self> {
        let store =
            Store::open(&config.database_url, config.bucket.clone(), config.clock.clone(), config.webhook.is_some())
                .await?;
        let client = http_client()?;
        Ok(Self(Arc::new(Shared {
            catalogue: Catalogue::with_bundled(&store).await?,
            fleet: Fleet::new(&config, client.clone()),
            level_turns: LevelTurns::default(),
            evacuations: Evacuations::default(),
            queues: Queues::default(),
            rolling_up: tokio::sync::Semaphore::new(ROLL_UPS_AT_ONCE),
            sweeping_since: Default::default(),
            config,
            store,
            client,
        })))
    }

    pub fn router(&self) -> anyhow::Result<axum::Router> {
        routes::router(self.0.clone())
    }

    /// `more` has routes that are as open, and as limited, as the lobby's own.
    pub fn lobby(&self, access: LobbyAccess, more: axum::Router) -> axum::Router {
        lobby::router(self.0.clone(), access, more)
    }

    /// The journal of a run of the lobby's.
    pub async fn guest_recording(&self, run: &str) -> HttpResult<Vec<u8>> {
        self.0.guest_recording(run).await
    }

    /// Sweeps, matches, delivers webhooks, tries versions and removes what has expired, until it is dropped.
    pub async fn background(self) {
        async fn every<F: Future<Output = ()>>(clock: &Clock, period: Millis, work: impl Fn() -> F) {
            loop {
                work().await;
                clock.sleep(period).await;
            }
        }
        let clock = &self.0.config.clock;
        tokio::join!(
            every(clock, Millis::from_secs(2), || self.sweep()),
            every(clock, Millis(500), || self.deliver_webhooks()),
            every(clock, Millis(500), || async { log_failure("matching", self.0.start_passes().await.map(drop)) }),
            every(clock, Millis::from_secs(1), || self.try_versions()),
            every(clock, Millis::from_secs(1), || self.verify_entries()),
            every(clock, Millis::from_secs(2), || self.prepare_versions()),
            every(clock, Millis::from_secs(5), || self.collect_objects()),
            every(clock, Millis::from_secs(600), || self.expire()),
        );
    }

    /// Asks each server that doesn't report for its rooms, and settles what became of the runs that are open there.
    pub async fn sweep(&self) {
        log_failure("the sweep", self.0.sweep().await);
    }

    pub async fn deliver_webhooks(&self) {
        log_failure("delivering webhooks", self.0.deliver_webhooks().await);
    }

    /// Makes one pass over each queue, and waits for its matches to be placed.
    pub async fn match_tickets(&self) {
        let passes = async {
            futures_util::future::join_all(self.0.start_passes().await?).await;
            Ok(())
        };
        log_failure("matching", passes.await);
    }

    /// Has bots play the versions that creators have uploaded.
    pub async fn try_versions(&self) {
        log_failure("a trial", self.0.try_versions().await);
    }

    /// Has the runs of the boards' best entries replayed, each on a server that didn't play it.
    pub async fn verify_entries(&self) {
        log_failure("verifying an entry", self.0.verify_entries().await);
    }

    /// Has game servers compile the versions that players are about to ask for.
    pub async fn prepare_versions(&self) {
        log_failure("preparing versions", self.0.prepare_versions().await);
    }

    /// Deletes what the object store has that nobody wants.
    pub async fn collect_objects(&self) {
        log_failure("deleting objects", self.0.store.collect_objects().await);
    }

    /// Removes the results and recordings whose time is up.
    pub async fn expire(&self) {
        log_failure(
            "removing old runs",
            self.0.store.expire(self.0.config.keep_results, self.0.config.keep_recordings).await,
        );
    }
}

fn log_failure(work: &str, outcome: Result<(), store::StoreError>) {
    if let Err(error) = outcome {
        tracing::error!(%error, "{work} failed");
    }
}
