//! An API in this process, its database, and game servers that only pretend.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use runhost_api::{Api, Config, GivenServer, LobbyAccess, PlayersUrl};
use runhost_protocol::token::Secret;
use runhost_service::{Admission, Clock, Listener, Proxies, random_token};
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection};
use tempfile::TempDir;

use super::{Http, KEY, Mock, SECRET, skip};

/// An empty database.
pub struct Database {
    pub url: String,
    _folder: Option<TempDir>,
}

impl Database {
    pub fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self { url: format!("sqlite:{}?mode=rwc", folder.path().join("test.sqlite").display()), _folder: Some(folder) }
    }

    pub async fn postgres() -> Option<Self> {
        let Ok(server) = std::env::var("RUNHOST_TEST_POSTGRES") else {
            skip(
                "RUNHOST_TEST_POSTGRES, such as postgres://postgres@127.0.0.1:5432, on a server that it may make databases in",
            );
            return None;
        };
        let name = format!("runhost_test_{}", random_token());
        let mut admin = sqlx::PgConnection::connect(&format!("{server}/postgres")).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}"))).execute(&mut admin).await.unwrap();
        Some(Self { url: format!("{server}/{name}"), _folder: None })
    }

    /// The first column of the first row.
    pub async fn count(&self, select: &str) -> i64 {
        sqlx::any::install_default_drivers();
        let mut connection = sqlx::AnyConnection::connect(&self.url).await.unwrap();
        sqlx::query_scalar(AssertSqlSafe(select)).fetch_one(&mut connection).await.unwrap()
    }

    pub async fn execute(&self, statement: &str) {
        sqlx::any::install_default_drivers();
        sqlx::raw_sql(AssertSqlSafe(statement))
            .execute(&mut sqlx::AnyConnection::connect(&self.url).await.unwrap())
            .await
            .unwrap();
    }
}

pub struct TestApi {
    pub api: Api,
    pub http: Http,
    pub clock: Clock,
}

impl TestApi {
    pub async fn start(database: &Database, servers: &[&FakeServer]) -> Self {
        Self::with(database, servers, |_| {}).await
    }

    /// Nothing runs in the background: a test sweeps when it wants to. The lobby is public at the root.
    pub async fn with(database: &Database, servers: &[&FakeServer], edit: impl FnOnce(&mut Config)) -> Self {
        let listener = Listener::bind("127.0.0.1:0".parse().unwrap()).unwrap();
        let mut config = Config {
            servers: servers
                .iter()
                .map(|server| GivenServer { url: server.mock.url.parse().unwrap(), players_url: PlayersUrl::Same })
                .collect(),
            clock: Clock::manual(),
            listing_timeout: Duration::from_secs(60),
            open_timeout: Duration::from_secs(60),
            ..Config::new(database.url.clone(), Secret::new(KEY), Secret::new(SECRET), listener.address())
        };
        edit(&mut config);
        let (clock, http) = (config.clock.clone(), Http::new(format!("http://{}/api/v1", listener.address()), KEY));
        let api = Api::start(config).await.unwrap();
        tokio::spawn(listener.serve(
            api.router().unwrap().merge(api.lobby(LobbyAccess::Public, Default::default())),
            Admission::new(1000, Proxies(vec!["127.0.0.1/32".parse().unwrap()]), Clock::real()),
        ));
        Self { api, http, clock }
    }

    /// A guest's client, at `path` in the lobby.
    pub fn lobby(&self, path: &str) -> Http {
        Http::new(self.http.base.replace("/api/v1", "/lobby") + path, "")
    }

    pub fn solo_run(account: &str) -> Value {
        json!({"mission": "hold-out", "seats": [{"account": account}]})
    }

    /// Opens a run of one seat, and gives its path.
    pub async fn open(&self, account: &str) -> String {
        format!("/runs/{}", self.http.created("/runs", Self::solo_run(account)).await["id"].as_str().unwrap())
    }

    pub async fn status(&self, run: &str) -> String {
        let run = self.http.get(run).await;
        format!("{} {}", run["status"].as_str().unwrap(), run["reason"].as_str().unwrap_or_default()).trim().to_owned()
    }

    pub async fn heartbeat(&self, id: &str, server: &FakeServer, mut beat: Value) {
        beat["url"] = server.mock.url.clone().into();
        assert_eq!(self.http.with_token(SECRET).call("PUT", &format!("/servers/{id}"), beat).await.0, 204);
    }
}

pub fn level_room(players: u32) -> Value {
    json!({"id": format!("level-{players}"), "mission": "m", "players": players, "capacity": 16})
}

#[derive(Default)]
pub struct Pretence {
    pub health: Value,
    pub rooms: Vec<Value>,
    /// The status and code that a new room is refused with.
    pub refusal: Option<(u16, &'static str)>,
    /// It opens rooms and adds seats, but never says so.
    pub stalls: bool,
    pub is_down: bool,
    pub hangs: bool,
    /// What it says of its present start, as a server of release 0.2 does.
    pub instance: Option<&'static str>,
}

pub struct FakeServer {
    pub mock: Mock,
    pub state: Arc<Mutex<Pretence>>,
}

impl FakeServer {
    pub fn new() -> Self {
        Self::with_health(json!({"release": runhost_protocol::RELEASE, "capacity": 100}))
    }

    pub fn with_health(health: Value) -> Self {
        let state = Arc::new(Mutex::new(Pretence { health, ..Pretence::default() }));
        let shared = state.clone();
        let mock = Mock::start(move |request| {
            let mut state = shared.lock();
            let (id, body) = (request.path.trim_start_matches("/rooms/"), request.json());
            let (status, answer) = match (request.method.as_str(), request.path.as_str()) {
                _ if state.hangs => return None,
                _ if state.is_down => (502, Value::Null),
                (_, "/health") => (200, state.health.clone()),
                (_, "/rooms") => (200, json!({"rooms": state.rooms, "instance": state.instance})),
                ("PUT", _) if let Some((status, code)) = state.refusal => {
                    (status, json!({"code": code, "message": "no"}))
                }
                ("PUT", _) => {
                    let seat = |(seat, spec): (usize, &Value)| json!({"seat": seat, "account": spec["account"], "team": 0, "state": "waiting"});
                    let seats: Vec<_> =
                        body["run"]["seats"].as_array().into_iter().flatten().enumerate().map(seat).collect();
                    let room = json!({"id": id, "mission": "m", "digest": body["artifactDigest"], "players": 0, "capacity": 16, "run": body["run"]["id"], "phase": "gathering", "seats": seats});
                    state.rooms.push(room.clone());
                    (!state.stalls).then_some((201, room))?
                }
                ("GET", _) => (200, state.rooms.iter().find(|room| room["id"] == id)?.clone()),
                ("POST", _) if let Some(id) = id.strip_suffix("/seats") => {
                    let stalls = state.stalls;
                    let seats = state.rooms.iter_mut().find(|room| room["id"] == id)?["seats"].as_array_mut()?;
                    if seats.iter().any(|seat| seat["account"] == body["account"]) {
                        (409, json!({"code": "ALREADY_ROSTERED", "message": "no"}))
                    } else {
                        let seat =
                            json!({"seat": seats.len(), "account": body["account"], "team": 0, "state": "waiting"});
                        seats.push(seat.clone());
                        if stalls { (504, Value::Null) } else { (201, seat) }
                    }
                }
                _ => {
                    state.rooms.retain(|room| room["id"] != id);
                    (204, Value::Null)
                }
            };
            Some((status, answer.to_string().into()))
        });
        Self { mock, state }
    }

    pub fn asked(&self) -> usize {
        self.mock.seen("PUT").len()
    }

    /// A client for the report of the nth room that it was asked to open, and a result to send.
    pub fn reporter(&self, nth: usize) -> (Http, Value) {
        let order = self.mock.seen("PUT")[nth].json();
        let run = &order["run"];
        let seat = json!({
            "seat": 0, "account": run["seats"][0]["account"], "team": 0, "bot": false, "scores": {}, "joinedS": null, "leftS": null, "connectedS": 1.5, "idleS": 0.0,
            "teamDamage": 0.0, "worstTeamDamageShare": 0.0, "teamKills": 0, "votedOut": false, "outsideYesVotes": 0, "sabotage": 0,
        });
        let result = json!({
            "run": run["id"], "mission": "hold-out", "version": "1.0.0", "digest": order["artifactDigest"], "params": {}, "guest": false,
            "outcome": "complete", "reason": null, "winner": null, "durationS": 1.5, "attempts": 1, "scores": {}, "seats": [seat],
        });
        (
            Http::new(
                run["reportUrl"].as_str().unwrap().trim_end_matches("/result"),
                run["reportToken"].as_str().unwrap(),
            ),
            result,
        )
    }

    pub async fn report(&self, nth: usize) -> String {
        let (http, result) = self.reporter(nth);
        http.refusal("POST", "/result", result).await
    }
}

/// Makes two tests of each function that takes a `Database`.
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {
        mod sqlite {$(
            #[tokio::test]
            async fn $test() {
                super::$test(super::Database::sqlite()).await;
            }
        )*}

        mod postgres {$(
            #[tokio::test]
            async fn $test() {
                if let Some(database) = super::Database::postgres().await {
                    super::$test(database).await;
                }
            }
        )*}
    };
}

pub(crate) use on_both;
