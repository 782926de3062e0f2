//! A game server as a whole: starting it, watching its machine, draining it and stopping it.

use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Context;
use runhost_hosting::Machine;
use runhost_hosting::storage::Folder;
use runhost_protocol::progress::Rerun;
use runhost_protocol::rooms::Health;
use runhost_protocol::{Digest, ErrorBody};
use runhost_room::Package;
use runhost_room::journal::Journal;
use tokio::sync::oneshot;
use tokio::time::timeout;
use web_transport_quinn::quinn::Endpoint;

use crate::agones::Workload;
use crate::config::Config;
use crate::data_folder::DataFolder;
use crate::heartbeat::{self, Registration};
use crate::load::AVERAGE_EVERY;
use crate::network::{Command, Network};
use crate::state::{State, find_shortage};
use crate::webtransport::{self, WebTransport};
use crate::{players, recovery, routes, shipping};

/// A room that is still in its turn after this has its journal as a crash would leave it.
const STOP_WITHIN: Duration = Duration::from_secs(5);
/// For `moved` and close codes to reach players over WebTransport, on a link that loses some packets.
const LAST_WORDS_WITHIN: Duration = Duration::from_secs(2);
const CHECK_MACHINE_EVERY: Duration = Duration::from_secs(1);
const CHECK_DRAINED_EVERY: Duration = Duration::from_millis(20);

/// It stops when the last copy is dropped.
#[derive(Clone)]
pub struct GameServer(Arc<Running>);

struct Running {
    state: Arc<State>,
    quic: OnceLock<Endpoint>,
}

impl GameServer {
    /// Also takes up what an earlier process left in the data folder: its runs, and the results it had yet to report.
    pub fn start(config: Config) -> anyhow::Result<Self> {
        let folder = DataFolder::lock(&config.data)?;
        let found = runhost_hosting::scan(&folder).context("the data folder can't be read")?;
        let state = Arc::new(State::new(config, folder)?);
        let folder = DataFolder::borrow(&state.config.data);
        recovery::start(&state, found, |files| files.read_confirmation(&folder).is_some());
        state.spawn(watch_machine(state.clone()));
        state.spawn(shipping::keep_shipping(state.clone()));
        state.spawn(average_lateness(state.clone()));
        Ok(Self(Arc::new(Running { state, quic: OnceLock::new() })))
    }

    pub fn router(&self) -> axum::Router {
        routes::router(self.0.state.clone()).merge(players::router(self.0.state.clone()))
    }

    /// Once, and before anyone asks for its health: join URLs are made from that.
    pub fn take_webtransport(&self, setup: WebTransport) -> anyhow::Result<()> {
        let _ = self.0.quic.set(webtransport::start(&self.0.state, setup).context("WebTransport can't be started")?);
        Ok(())
    }

    /// Sends heartbeats until it is dropped.
    pub fn heartbeats(&self, registration: Registration) -> anyhow::Result<impl Future<Output = ()> + use<>> {
        heartbeat::heartbeats(self.0.state.clone(), registration)
    }

    pub fn health(&self) -> Health {
        self.0.state.health()
    }

    /// An artifact that is bundled, or that this server has played, ready to play again.
    pub async fn package(&self, digest: Digest) -> Result<Arc<Package>, ErrorBody> {
        self.0.state.artifacts.get(digest, None).await
    }

    /// Fetches a recording, and makes its artifact ready to play.
    pub async fn recording(&self, rerun: &Rerun) -> Result<(Arc<Package>, Arc<Journal>), ErrorBody> {
        crate::trials::recording(&self.0.state, rerun).await
    }

    /// The rooms that have a low priority.
    pub fn heavy_rooms(&self) -> usize {
        self.0.state.load.heavy_rooms.load(Ordering::Relaxed)
    }

    /// Takes no new room, and asks the API to move the rooms that it has. Runs that can't move go on here.
    pub fn start_draining(&self) {
        self.0.state.is_leaving.store(true, std::sync::atomic::Ordering::SeqCst);
        self.0.state.start_draining();
    }

    /// Resolves once it is draining, no room is left, and nothing remains to report.
    pub async fn drained(&self) {
        while !self.0.state.is_draining() || self.0.state.is_busy() {
            tokio::time::sleep(CHECK_DRAINED_EVERY).await;
        }
    }

    /// Stops every room where it is, with its journal on disk, for a later process to take up.
    pub async fn stop(&self) {
        let (state, rooms) = (&self.0.state, self.0.stop_rooms());
        let stored = async {
            for stopped in rooms {
                let _ = stopped.await;
            }
            state.reports.all_safe().await;
        };
        let _ = timeout(STOP_WITHIN, stored).await;
        state.reports.stop();
        if let Some(quic) = self.0.quic.get() {
            let _ = timeout(LAST_WORDS_WITHIN, state.open_sessions.closed()).await;
            quic.close(0u32.into(), b"");
            let _ = timeout(LAST_WORDS_WITHIN / 10, quic.wait_idle()).await;
        }
    }
}

impl Workload for GameServer {
    fn health(&self) -> Health {
        self.health()
    }

    /// A result that was refused counts too: its only copy is on this pod's disk. So does a folder that can't be read.
    fn holds_anything(&self) -> bool {
        let disk = DataFolder::borrow(&self.0.state.config.data);
        let has_letters = |folder: Folder| !folder.runs(&disk, ".json").is_ok_and(|runs| runs.is_empty());
        self.0.state.is_busy() || has_letters(Folder::Outbox) || has_letters(Folder::Kept)
    }

    fn start_draining(&self) {
        self.start_draining();
    }
}

impl Running {
    fn stop_rooms(&self) -> Vec<oneshot::Receiver<()>> {
        self.state.stopped.send_replace(true);
        let stop = |network: &Network| {
            let (done, stopped) = oneshot::channel();
            network.send(Command::Stop(done));
            stopped
        };
        self.state.networks.iter().map(stop).collect()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop_rooms();
        self.state.reports.stop();
        self.quic.get().into_iter().for_each(|quic| quic.close(0u32.into(), b""));
    }
}

async fn watch_machine(state: Arc<State>) {
    let mut logged = None;
    loop {
        let shortage = state.shortage.lock().clone();
        match &shortage {
            _ if shortage == logged => {}
            Some(error) => tracing::error!(why = error.message, "this server takes no new room"),
            None => tracing::info!("this server takes new rooms again"),
        }
        logged = shortage;
        tokio::time::sleep(CHECK_MACHINE_EVERY).await;
        let shortage = state.machine.with_disk(find_shortage).await;
        *state.shortage.lock() = shortage;
    }
}

async fn average_lateness(state: Arc<State>) {
    loop {
        tokio::time::sleep(AVERAGE_EVERY).await;
        state.load.update_averages();
    }
}
