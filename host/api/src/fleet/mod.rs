//! What this process knows of the game servers, and how it talks to them.

mod placing;

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use parking_lot::Mutex;
use reqwest::{Client, Method, RequestBuilder};
use runhost_protocol::api::ServerEntry;
use runhost_protocol::moving::{NewHome, epoch_of};
use runhost_protocol::rooms::{Health, RoomList, RoomStatus};
use runhost_protocol::token::Secret;
use runhost_protocol::{Digest, ErrorBody, ErrorCode, Millis};
use runhost_service::{BaseUrl, Clock, request_failure};
use serde::de::DeserializeOwned;

pub(crate) use placing::{Attempt, Need, release_line};

use crate::Config;
use crate::store::{Placed, Store, Stored};

/// A registered server that hasn't been heard for this long gets no new room: it has missed three heartbeats.
const HEARTBEAT_LIFE: Millis = Millis(7000);
/// A placement trusts a listing that is no older than this.
const LISTING_LIFE: Duration = Duration::from_millis(250);
pub(crate) const PATIENT: Duration = Duration::from_secs(4);

#[derive(Clone)]
pub struct GivenServer {
    pub url: BaseUrl,
    pub players_url: PlayersUrl,
}

/// Where players reach a server.
#[derive(Clone)]
pub enum PlayersUrl {
    Same,
    At(BaseUrl),
    /// It shares the API's port: wherever the request for the join URL came to.
    WithApi,
}

pub(crate) struct Fleet {
    servers: Mutex<BTreeMap<BaseUrl, Server>>,
    /// When the last survey began. Held during one, so that a burst of placements shares it.
    surveyed: tokio::sync::Mutex<Option<Instant>>,
    listing_timeout: Duration,
    client: Client,
    secret: Secret,
    clock: Clock,
}

struct Server {
    id: String,
    players_url: PlayersUrl,
    /// `None` for one that was given and hasn't registered.
    heartbeat_age: Option<Millis>,
    is_given: bool,
    health: Health,
    rooms: Vec<RoomStatus>,
    /// When the listing in `rooms` was asked for.
    listed: Option<Instant>,
    is_silent: bool,
    /// It answers, but let an open request stall or could not see it through. Others go first until then.
    stalled_until: Millis,
    /// The rooms that this process has asked for, and that no listing shows yet.
    promised: BTreeMap<String, placing::Promise>,
    /// What it has compiled since its `instance` last changed.
    compiled: BTreeSet<Digest>,
    instance: Option<String>,
}

impl Server {
    fn new(url: &BaseUrl, players_url: PlayersUrl, is_given: bool) -> Self {
        Self {
            id: url.without_scheme().to_owned(),
            players_url,
            heartbeat_age: None,
            is_given,
            health: Health::default(),
            rooms: Vec::new(),
            listed: None,
            is_silent: false,
            stalled_until: Millis::ZERO,
            promised: BTreeMap::new(),
            compiled: BTreeSet::new(),
            instance: None,
        }
    }

    fn is_beating(&self) -> bool {
        self.heartbeat_age.is_some_and(|age| age < HEARTBEAT_LIFE)
    }

    fn is_reachable(&self) -> bool {
        self.listed.is_some() && !self.is_silent && (self.is_given || self.is_beating())
    }
}

/// What a server said when it was asked for its rooms.
pub(crate) struct Listing {
    pub id: String,
    pub rooms: Vec<RoomStatus>,
    pub reports_waiting: u32,
    pub is_draining: bool,
}

/// A server's answer that isn't the one that was wanted.
pub(crate) enum Trouble {
    Refused(ErrorBody),
    /// No answer, or none that a game server would give.
    Silent(String),
}

impl From<Trouble> for ErrorBody {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Refused(body) => Self::new(body.code, body.message),
            Trouble::Silent(why) => ErrorCode::Unavailable.because(format!("the game server did not answer: {why}")),
        }
    }
}

impl Fleet {
    pub fn new(config: &Config, client: Client) -> Self {
        let given = config
            .servers
            .iter()
            .map(|given| (given.url.clone(), Server::new(&given.url, given.players_url.clone(), true)));
        Self {
            servers: Mutex::new(given.collect()),
            surveyed: Default::default(),
            listing_timeout: config.listing_timeout,
            client,
            secret: config.room_secret.clone(),
            clock: config.clock.clone(),
        }
    }

    pub fn request(&self, method: Method, server: &BaseUrl, path: &str) -> RequestBuilder {
        self.client.request(method, server.join(path)).bearer_auth(self.secret.expose()).timeout(PATIENT)
    }

    pub async fn call<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, Trouble> {
        let silent = |error| Trouble::Silent(request_failure(error));
        let response = request.send().await.map_err(silent)?;
        match response.status().as_u16() {
            200..=299 => response.json().await.map_err(silent),
            401 => Err(Trouble::Silent("it has another RUNHOST_ROOM_SECRET".to_owned())),
            status => Err(response
                .json()
                .await
                .map_or_else(|_| Trouble::Silent(format!("status {status}")), Trouble::Refused)),
        }
    }

    pub async fn close_room(&self, server: &BaseUrl, room: &str) -> Result<(), Trouble> {
        Self::tell(self.request(Method::DELETE, server, &format!("/rooms/{room}"))).await
    }

    pub async fn send_on(&self, server: &BaseUrl, room: &str, home: &NewHome) -> Result<(), Trouble> {
        Self::tell(self.request(Method::POST, server, &format!("/rooms/{room}/moved")).json(home)).await
    }

    pub async fn drain(&self, server: &BaseUrl) -> Result<(), Trouble> {
        Self::tell(self.request(Method::POST, server, "/drain")).await
    }

    pub async fn tell(request: RequestBuilder) -> Result<(), Trouble> {
        let answer = request.send().await.and_then(reqwest::Response::error_for_status);
        answer.map(drop).map_err(|error| Trouble::Silent(request_failure(error)))
    }

    /// Reads the registrations. A server is its id: one that has registered at another address is no longer at the old.
    pub async fn load(&self, store: &Store) -> Stored<()> {
        let registered = store.servers().await?;
        let mut servers = self.servers.lock();
        servers.values_mut().for_each(|server| server.heartbeat_age = None);
        let mut addresses = BTreeMap::new();
        for (id, beat, age) in registered {
            let Ok(url) = beat.url.parse::<BaseUrl>() else { continue };
            let server = servers.entry(url.clone()).or_insert_with(|| Server::new(&url, PlayersUrl::Same, false));
            server.players_url =
                beat.public_url.and_then(|url| url.parse().ok()).map_or(PlayersUrl::Same, PlayersUrl::At);
            (server.id, server.heartbeat_age) = (id.clone(), Some(age));
            if server.is_beating() || !server.is_given {
                server.health = beat.health;
            }
            addresses.insert(id, url);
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

    /// Where a run's server is now.
    pub fn url_of(&self, run: &Placed) -> Result<BaseUrl, ErrorBody> {
        let servers = self.servers.lock();
        let registered = servers.iter().find(|(_, server)| server.id == run.server).map(|(url, _)| url.clone());
        let url = registered.or_else(|| run.server_url.parse().ok());
        url.ok_or_else(|| ErrorCode::Internal.because("the run's server has no URL"))
    }

    /// All the servers to sweep. Those that are `busy` with open runs are asked after even once they are forgotten.
    pub fn to_sweep(&self, busy: &BTreeSet<&BaseUrl>) -> Vec<BaseUrl> {
        let mut servers = self.servers.lock();
        servers.retain(|url, server| server.is_given || server.heartbeat_age.is_some() || busy.contains(url));
        for &url in busy {
            servers.entry(url.clone()).or_insert_with(|| Server::new(url, PlayersUrl::Same, false));
        }
        servers.keys().cloned().collect()
    }

    /// Release 0.1 doesn't.
    pub fn keeps_confirmations(&self, url: &BaseUrl) -> bool {
        self.servers.lock().get(url).is_some_and(|server| server.instance.is_some())
    }

    /// Brings the listings up to date. A server that was silent last time is asked only if `thorough`, so that one
    /// that hangs holds up a single placement and not each.
    pub async fn refresh(&self, store: &Store, thorough: bool) -> Stored<()> {
        let asked = Instant::now();
        let mut surveyed = self.surveyed.lock().await;
        let is_fresh =
            |began: Instant| if thorough { began >= asked } else { began >= asked || began.elapsed() < LISTING_LIFE };
        if surveyed.is_some_and(is_fresh) {
            return Ok(());
        }
        *surveyed = Some(Instant::now());
        self.load(store).await?;
        let wanted = |server: &Server| (server.is_given || server.is_beating()) && (thorough || !server.is_silent);
        let urls: Vec<BaseUrl> =
            self.servers.lock().iter().filter(|(_, server)| wanted(server)).map(|(url, _)| url.clone()).collect();
        join_all(urls.iter().map(|url| self.survey(url, if thorough { PATIENT } else { self.listing_timeout }))).await;
        Ok(())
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
        let note_silence = |trouble| {
            if !std::mem::replace(&mut server.is_silent, true) {
                tracing::warn!(server = server.id, why = ?ErrorBody::from(trouble).message, "a game server is unreachable");
            }
            // A server of release 0.1 gives no other sign of a restart.
            server.compiled.clear();
        };
        let RoomList { rooms, instance } = list.map_err(note_silence).ok()?;
        let reports_waiting = health.as_ref().unwrap_or(&server.health).reports_waiting;
        if server.listed.is_none_or(|listed| listed <= began) {
            server.health = health.unwrap_or_else(|| server.health.clone());
            server.promised.retain(|room, promise| {
                promise.kept.is_none_or(|kept| kept > began) && rooms.iter().all(|listed| listed.id != *room)
            });
            if std::mem::replace(&mut server.instance, instance) != server.instance {
                server.compiled.clear();
            }
            (server.rooms, server.listed, server.is_silent) = (rooms.clone(), Some(began), false);
        }
        Some(Listing { id: server.id.clone(), rooms, reports_waiting, is_draining: server.health.draining })
    }

    /// `api_base` is where the request that wants a join URL came to.
    pub fn players_url(&self, server: &BaseUrl, api_base: Option<&BaseUrl>) -> BaseUrl {
        match self.servers.lock().get(server).map(|server| &server.players_url) {
            Some(PlayersUrl::At(url)) => url,
            Some(PlayersUrl::WithApi) => api_base.unwrap_or(server),
            Some(PlayersUrl::Same) | None => server,
        }
        .clone()
    }

    /// Whether a server lists a confirmed room of the run that is later than this one, as after a restore.
    pub fn lists_later_room(&self, run: &Placed) -> bool {
        let is_later = |room: &RoomStatus| {
            room.confirmed && room.run.as_ref() == Some(&run.run) && epoch_of(&room.id) > epoch_of(&run.room)
        };
        self.servers.lock().values().any(|server| server.is_reachable() && server.rooms.iter().any(is_later))
    }

    /// The level rooms on an artifact that take players, each with its server.
    pub fn level_rooms(&self, digest: Digest) -> Vec<(BaseUrl, RoomStatus)> {
        let servers = self.servers.lock();
        let usable = servers.iter().filter(|(_, server)| server.is_reachable() && !server.health.draining);
        let rooms = usable.flat_map(|(url, server)| {
            let just_opened = server.promised.values().filter_map(|promise| promise.status.as_ref());
            server.rooms.iter().chain(just_opened).map(move |room| (url.clone(), room.clone()))
        });
        rooms.filter(|(_, room)| room.run.is_none() && room.digest == Some(digest)).collect()
    }

    pub fn entries(&self) -> Vec<ServerEntry> {
        let servers = self.servers.lock();
        let entry = |(url, server): (&BaseUrl, &Server)| {
            let load = server.load();
            ServerEntry {
                id: server.id.clone(),
                url: url.to_string(),
                release: server.health.release.clone(),
                players: load.players,
                capacity: server.health.capacity,
                rooms: load.rooms,
                runs: load.runs,
                max_runs: server.health.max_runs,
                draining: server.health.draining,
                reachable: server.is_reachable(),
                lateness_ms: server.health.lateness_ms,
                reports_waiting: server.health.reports_waiting,
                unshipped_ms: server.health.unshipped_ms,
            }
        };
        servers.iter().map(entry).collect()
    }

    /// The server with this id, and its rooms as last listed.
    pub fn find(&self, id: &str) -> Option<(BaseUrl, Vec<RoomStatus>)> {
        self.servers
            .lock()
            .iter()
            .find(|(_, server)| server.id == id)
            .map(|(url, server)| (url.clone(), server.rooms.clone()))
    }
}
