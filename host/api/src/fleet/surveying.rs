//! Keeps what this process knows of the servers fresh, at a cost that doesn't grow with their rooms.
//!
//! A server that *reports* sends its load and its rooms' changes with its heartbeats. It is asked only for its health,
//! a few at a time, and for its rooms only if it has a level's. Any other is asked for all its rooms.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use reqwest::Method;
use runhost_protocol::ErrorBody;
use runhost_protocol::rooms::{Health, RoomList, RoomStatus};
use runhost_service::BaseUrl;

use super::{Fleet, PATIENT, PlayersUrl, Server, Trouble};
use crate::store::{Registration, Store, Stored};

/// A placement trusts what it knows for this long.
const FRESH_FOR: Duration = Duration::from_millis(250);
/// Of the servers that report, a refresh asks so many. In a larger fleet the others' load is a heartbeat old.
const ASKED_AT_ONCE: usize = 16;

/// What a server said when it was asked for its rooms.
pub(crate) struct Listing {
    pub id: String,
    pub rooms: Vec<RoomStatus>,
    pub health: Health,
}

impl Server {
    fn register(&mut self, Registration { id, heartbeat, age, instance, beat }: Registration) {
        self.players_url =
            heartbeat.public_url.and_then(|url| url.parse().ok()).map_or(PlayersUrl::Same, PlayersUrl::At);
        let is_new = std::mem::replace(&mut self.beat, beat) != beat;
        (self.id, self.heartbeat_age) = (id, Some(age));
        if instance.is_some() {
            self.note_instance(instance);
        }
        if self.is_reporting() {
            let sent = Instant::now().checked_sub(age.into()).filter(|_| is_new);
            sent.into_iter().for_each(|sent| self.note_health(heartbeat.health.clone(), sent));
        } else if self.is_beating() || !self.is_given {
            self.health = heartbeat.health;
        }
    }

    fn note_instance(&mut self, instance: Option<String>) {
        if std::mem::replace(&mut self.instance, instance) != self.instance {
            self.compiled.clear();
        }
    }

    fn note_health(&mut self, health: Health, at: Instant) {
        if self.sampled.is_none_or(|sampled| sampled <= at) {
            let has_levels = health.rooms > health.runs;
            // A level room's promise stands for it until it is listed.
            self.promised
                .retain(|_, promise| promise.kept.is_none_or(|kept| kept > at) || has_levels && !promise.is_run);
            self.rooms.retain(|_| has_levels || self.listed.is_some_and(|listed| listed > at));
            (self.health, self.sampled) = (health, Some(at));
        }
    }

    fn note_silence(&mut self, trouble: Trouble) {
        if !std::mem::replace(&mut self.is_silent, true) {
            tracing::warn!(server = self.id, why = ?ErrorBody::from(trouble).message, "a game server is unreachable");
        }
        // A server of release 0.1 gives no other sign of a restart.
        self.compiled.clear();
    }

    fn knows_its_levels(&self) -> bool {
        self.rooms.iter().filter(|room| room.run.is_none()).count() as u32
            == self.health.rooms.saturating_sub(self.health.runs)
    }
}

impl Fleet {
    /// Reads the registrations, or `only` one.
    ///
    /// A server is its id: one that has registered at another address is no longer at the old.
    pub async fn load(&self, store: &Store, only: Option<&str>) -> Stored<()> {
        let registered = store.servers(only).await?;
        let mut servers = self.servers.lock();
        servers.values_mut().filter(|_| only.is_none()).for_each(|server| server.heartbeat_age = None);
        let (mut addresses, mut latest) = (BTreeMap::new(), BTreeMap::new());
        for registration in registered {
            let Ok(url) = registration.heartbeat.url.parse::<BaseUrl>() else { continue };
            addresses.insert(registration.id.clone(), url.clone());
            latest.insert(url, registration);
        }
        for (url, registration) in latest {
            let server = servers.entry(url.clone()).or_insert_with(|| Server::new(&url, PlayersUrl::Same, false));
            // Another may have taken its address since.
            if only.is_none()
                || server.id == registration.id
                || server.heartbeat_age.is_none_or(|age| age >= registration.age)
            {
                server.register(registration);
            }
        }
        servers.retain(|url, server| {
            let has_moved = addresses.get(&server.id).is_some_and(|address| address != url);
            if has_moved && server.is_given {
                *server = Server::new(url, PlayersUrl::Same, true);
            }
            !has_moved || server.is_given
        });
        Ok(())
    }

    /// Their ids, by their addresses. An API that `is_just_back` has heard nobody, and gives them time.
    pub fn reporting(&self, is_just_back: bool) -> BTreeMap<BaseUrl, String> {
        let reports = |server: &Server| server.is_reporting() || is_just_back && server.beat.is_some();
        self.servers
            .lock()
            .iter()
            .filter(|(_, server)| reports(server))
            .map(|(url, it)| (url.clone(), it.id.clone()))
            .collect()
    }

    /// All that it knows. Those that are `busy` with open runs are asked after even once they are forgotten.
    pub fn to_sweep(&self, busy: &BTreeSet<&BaseUrl>) -> Vec<BaseUrl> {
        let mut servers = self.servers.lock();
        servers.retain(|url, server| server.is_given || server.heartbeat_age.is_some() || busy.contains(url));
        for &url in busy {
            servers.entry(url.clone()).or_insert_with(|| Server::new(url, PlayersUrl::Same, false));
        }
        servers.keys().cloned().collect()
    }

    /// Gives those that report, and didn't answer when they were asked, another chance.
    pub async fn ask_the_silent(&self) {
        let is_wanted = |server: &Server| server.is_reporting() && server.is_silent;
        let urls: Vec<_> =
            self.servers.lock().iter().filter(|(_, it)| is_wanted(it)).map(|(url, _)| url.clone()).collect();
        join_all(urls.iter().map(|url| self.ask(url, PATIENT))).await;
    }

    /// A server that was silent last time is asked only if `thorough`, so that one that hangs holds up a single
    /// placement and not each.
    pub async fn refresh(&self, store: &Store, thorough: bool) -> Stored<()> {
        let asked = Instant::now();
        let mut surveyed = self.surveyed.lock().await;
        if surveyed.is_some_and(|began| began >= asked || !thorough && began.elapsed() < FRESH_FOR) {
            return Ok(());
        }
        *surveyed = Some(Instant::now());
        self.load(store, None).await?;
        let urls = self.to_ask(thorough);
        join_all(urls.iter().map(|url| self.ask(url, if thorough { PATIENT } else { self.listing_timeout }))).await;
        Ok(())
    }

    fn to_ask(&self, thorough: bool) -> Vec<BaseUrl> {
        let servers = self.servers.lock();
        let wanted = servers.iter().filter(|(_, it)| (it.is_given || it.is_beating()) && (thorough || !it.is_silent));
        let (mut reporting, others): (Vec<_>, Vec<_>) = wanted.partition(|(_, it)| it.is_reporting() && !it.is_silent);
        reporting.sort_by_cached_key(|(_, server)| (server.knows_its_levels(), server.asked));
        reporting.into_iter().take(ASKED_AT_ONCE).chain(others).map(|(url, _)| url.clone()).collect()
    }

    /// Asks a server that is about to be counted on, unless the last refresh did. True if it had to.
    pub async fn ask_if_stale(&self, url: &BaseUrl) -> bool {
        let began = *self.surveyed.lock().await;
        let is_stale = self.servers.lock().get(url).is_some_and(|server| server.is_reporting() && server.asked < began);
        if is_stale {
            self.ask(url, self.listing_timeout).await;
        }
        is_stale
    }

    /// False if it is silent.
    pub(super) async fn ask(&self, url: &BaseUrl, patience: Duration) -> bool {
        if !self.servers.lock().get(url).is_some_and(Server::is_reporting) {
            return self.survey(url, patience).await.is_some();
        }
        let began = Instant::now();
        let health = Self::call::<Health>(self.request(Method::GET, url, "/health").timeout(patience)).await;
        let has_levels = {
            let mut servers = self.servers.lock();
            let Some(server) = servers.get_mut(url) else { return false };
            server.asked = Some(began);
            let Ok(health) = health.map_err(|trouble| server.note_silence(trouble)) else { return false };
            server.is_silent = false;
            server.note_health(health, began);
            server.health.rooms > server.health.runs
        };
        !has_levels || self.survey(url, patience).await.is_some()
    }

    /// Asks one server for its rooms. `None` if it is silent.
    pub async fn survey(&self, url: &BaseUrl, patience: Duration) -> Option<Listing> {
        let began = Instant::now();
        let get = |path| self.request(Method::GET, url, path).timeout(patience);
        let needs_health = self.servers.lock().get(url).is_some_and(|server| !server.is_beating());
        let health = async { if needs_health { Self::call::<Health>(get("/health")).await.ok() } else { None } };
        let (health, list) = tokio::join!(health, Self::call::<RoomList>(get("/rooms")));
        let mut servers = self.servers.lock();
        let server = servers.get_mut(url)?;
        let RoomList { rooms, instance } = list.map_err(|trouble| server.note_silence(trouble)).ok()?;
        let (health, is_reporting) = (health.unwrap_or_else(|| server.health.clone()), server.is_reporting());
        if server.listed.is_none_or(|listed| listed <= began) {
            server.health = health.clone();
            server.promised.retain(|room, promise| {
                let is_pending =
                    promise.kept.is_none_or(|kept| kept > began) && rooms.iter().all(|listed| listed.id != *room);
                is_pending || is_reporting && promise.is_run
            });
            server.note_instance(instance);
            (server.rooms, server.listed, server.is_silent) = (rooms.clone(), Some(began), false);
        }
        Some(Listing { id: server.id.clone(), rooms, health })
    }

    /// The rooms of the server with this id, as it last listed them.
    pub async fn rooms_of(&self, id: &str) -> Option<Vec<RoomStatus>> {
        let url = self.find(id)?;
        if self.servers.lock().get(&url)?.is_reporting() {
            self.survey(&url, self.listing_timeout).await;
        }
        Some(self.servers.lock().get(&url)?.rooms.clone())
    }
}
