//! What this process knows of the game servers, and how it talks to them.

mod placing;
mod preparing;
mod surveying;

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use reqwest::{Client, Method, RequestBuilder};
use runhost_protocol::api::ServerEntry;
use runhost_protocol::moving::{NewHome, epoch_of};
use runhost_protocol::rooms::{Health, RoomStatus};
use runhost_protocol::token::Secret;
use runhost_protocol::webtransport::Offer;
use runhost_protocol::{Digest, ErrorBody, ErrorCode, Labels, Millis, ReleaseLine};
use runhost_service::{BaseUrl, Clock, HttpResult, request_failure};
use serde::de::DeserializeOwned;

pub(crate) use placing::{Attempt, Need, release_line};
pub(crate) use runhost_custody::Trouble;
pub(crate) use surveying::Listing;

use crate::Config;
use crate::store::{Placed, Store};

/// A registered server that hasn't been heard for this long gets no new room: it has missed three heartbeats.
pub(crate) const HEARTBEAT_LIFE: Millis = Millis(7000);
/// The first whose servers have labels, trials and moderation.
pub(crate) const SECOND_RELEASE: ReleaseLine = ReleaseLine(0, 2);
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
    /// The database has all the changes that it has sent up to this beat, so nobody has to ask for its rooms.
    beat: Option<i64>,
    health: Health,
    /// When `health` was true, and when this process last asked the server itself.
    sampled: Option<Instant>,
    asked: Option<Instant>,
    /// Of one that reports, only the level rooms are kept up to date.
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
    /// What it failed to compile ahead of any room, and when it may be asked again.
    unprepared: BTreeMap<Digest, Millis>,
    instance: Option<String>,
}

impl Server {
    fn new(url: &BaseUrl, players_url: PlayersUrl, is_given: bool) -> Self {
        Self {
            id: url.without_scheme().to_owned(),
            players_url,
            heartbeat_age: None,
            is_given,
            beat: None,
            health: Health::default(),
            sampled: None,
            asked: None,
            rooms: Vec::new(),
            listed: None,
            is_silent: false,
            stalled_until: Millis::ZERO,
            promised: BTreeMap::new(),
            compiled: BTreeSet::new(),
            unprepared: BTreeMap::new(),
            instance: None,
        }
    }

    fn is_beating(&self) -> bool {
        self.heartbeat_age.is_some_and(|age| age < HEARTBEAT_LIFE)
    }

    fn is_reporting(&self) -> bool {
        self.beat.is_some() && self.is_beating()
    }

    fn has_labels(&self, labels: &Labels) -> bool {
        labels.iter().all(|(name, value)| self.health.labels.get(name) == Some(value))
    }

    fn levels(&self) -> impl Iterator<Item = &RoomStatus> {
        let just_opened = self.promised.values().filter_map(|promise| promise.status.as_ref());
        self.rooms.iter().chain(just_opened).filter(|room| room.run.is_none())
    }

    fn is_reachable(&self) -> bool {
        (self.listed.is_some() || self.beat.is_some()) && !self.is_silent && (self.is_given || self.is_beating())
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

    pub async fn undo_drain(&self, server: &BaseUrl) -> Result<(), ErrorBody> {
        self.require_second_release(server, "undo a drain")?;
        Self::call::<Health>(self.request(Method::DELETE, server, "/drain")).await?;
        self.ask(server, PATIENT).await;
        Ok(())
    }

    /// `what` is something that release 0.1 has no route for.
    pub fn require_second_release(&self, server: &BaseUrl, what: &str) -> Result<(), ErrorBody> {
        match self.release_at(server).filter(|release| *release < SECOND_RELEASE) {
            Some(release) => {
                Err(ErrorCode::OldServer.because(format!("a game server of release {release} can't {what}")))
            }
            None => Ok(()),
        }
    }

    pub async fn is_alive(&self, url: &BaseUrl) -> bool {
        let is_beating = self.servers.lock().get(url).is_some_and(Server::is_beating);
        is_beating || self.ask(url, PATIENT).await
    }

    pub async fn bar(&self, server: &BaseUrl, room: &str, account: &str) -> Result<(), ErrorBody> {
        self.require_second_release(server, "remove a player")?;
        let request = self.request(Method::POST, server, &format!("/rooms/{room}/removals"));
        Ok(Self::call::<RoomStatus>(request.json(&serde_json::json!({"account": account}))).await.map(drop)?)
    }

    /// Only one that is dead. It is known again if it ever sends a heartbeat.
    pub async fn forget(&self, store: &Store, id: &str, url: &BaseUrl) -> HttpResult<()> {
        let is_given = self.servers.lock().get(url).is_some_and(|server| server.is_given);
        if is_given {
            return Err(ErrorCode::ServerInUse
                .because("the API was started with this server; take it out of --server")
                .into());
        } else if self.ask(url, PATIENT).await {
            return Err(ErrorCode::ServerInUse.because("the server answers; drain it and stop it first").into());
        }
        store.forget_server(id).await?;
        self.servers.lock().remove(url);
        Ok(())
    }

    pub async fn tell(request: RequestBuilder) -> Result<(), Trouble> {
        let answer = request.send().await.and_then(reqwest::Response::error_for_status);
        answer.map(drop).map_err(|error| Trouble::Silent(request_failure(error)))
    }

    /// Where a run's server is now.
    pub fn url_of(&self, run: &Placed) -> Result<BaseUrl, ErrorBody> {
        let url = self.find(&run.server).or_else(|| run.server_url.parse().ok());
        url.ok_or_else(|| ErrorCode::Internal.because("the run's server has no URL"))
    }

    /// Release 0.1 doesn't.
    pub fn keeps_confirmations(&self, url: &BaseUrl) -> bool {
        self.servers.lock().get(url).is_some_and(|server| server.instance.is_some())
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

    pub fn webtransport_at(&self, server: &BaseUrl) -> Option<Offer> {
        self.servers.lock().get(server)?.health.webtransport.clone()
    }

    pub fn home(&self, server: &BaseUrl, room: String) -> NewHome {
        NewHome { room, url: self.players_url(server, None).to_string(), webtransport: self.webtransport_at(server) }
    }

    /// Whether a server lists a confirmed room of the run that is later than this one, as after a restore.
    pub fn lists_later_room(&self, run: &Placed) -> bool {
        let is_later = |room: &RoomStatus| {
            room.confirmed && room.run.as_ref() == Some(&run.run) && epoch_of(&room.id) > epoch_of(&run.room)
        };
        self.servers.lock().values().any(|server| server.is_reachable() && server.rooms.iter().any(is_later))
    }

    /// The level rooms on an artifact that take players, each with its server.
    pub fn level_rooms(&self, digest: Digest, labels: &Labels) -> Vec<(BaseUrl, RoomStatus)> {
        let servers = self.servers.lock();
        let usable = servers.iter().filter(|(_, it)| it.is_reachable() && !it.health.draining && it.has_labels(labels));
        let rooms = usable.flat_map(|(url, server)| server.levels().map(move |room| (url, room)));
        rooms.filter(|(_, room)| room.digest == Some(digest)).map(|(url, room)| (url.clone(), room.clone())).collect()
    }

    pub fn server_of_level(&self, room: &str) -> Option<BaseUrl> {
        self.servers.lock().iter().find(|(_, it)| it.levels().any(|level| level.id == room)).map(|(url, _)| url.clone())
    }

    pub fn labels_at(&self, url: &BaseUrl) -> Labels {
        self.servers.lock().get(url).map(|server| server.health.labels.clone()).unwrap_or_default()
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
                labels: server.health.labels.clone(),
            }
        };
        servers.iter().filter(|(_, server)| server.is_given || server.heartbeat_age.is_some()).map(entry).collect()
    }

    pub fn find(&self, id: &str) -> Option<BaseUrl> {
        self.servers.lock().iter().find(|(_, server)| server.id == id).map(|(url, _)| url.clone())
    }
}
