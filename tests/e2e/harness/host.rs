//! A game server in this process, on real sockets and a clock that the test moves.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

use runhost_protocol::token::{JoinClaims, Secret};
use runhost_protocol::{Digest, Millis, SeatIndex, TeamIndex};
use runhost_server::{Config, GameServer};
use runhost_service::{Clock, Listener, with_json_errors};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Client, Http, Mock, PROBE, SECRET, binary, until};

pub struct Host {
    pub http: Http,
    pub clock: Clock,
    pub server: GameServer,
    pub data: Arc<TempDir>,
    /// Serves the probe at any GET, and answers reports and journals with `report_status`.
    pub platform: Arc<Mock>,
    pub report_status: Arc<AtomicU16>,
    listener: tokio::task::JoinHandle<()>,
}

impl Host {
    pub async fn start() -> Self {
        Self::with(|_| {}).await
    }

    pub async fn with(edit: impl FnOnce(&mut Config)) -> Self {
        let report_status = Arc::new(AtomicU16::new(200));
        let status = report_status.clone();
        let platform = Mock::start(move |request| {
            Some(if request.method == "GET" { (200, PROBE.into()) } else { (status.load(Ordering::SeqCst), "".into()) })
        });
        Self::on(Arc::new(TempDir::new().unwrap()), Arc::new(platform), report_status, edit).await
    }

    async fn on(
        data: Arc<TempDir>,
        platform: Arc<Mock>,
        report_status: Arc<AtomicU16>,
        edit: impl FnOnce(&mut Config),
    ) -> Self {
        let never = Millis(u64::MAX / 2);
        let mut config = Config {
            clock: Clock::manual(),
            threads: 1,
            catch_up: never,
            stall: never,
            slow_reader: never,
            too_slow: never,
            ..Config::new(data.path().into(), Secret::new(SECRET), binary())
        };
        edit(&mut config);
        // The last server on this folder lets go of it once its tasks have ended.
        let server = until("the data folder", async || GameServer::start(config.clone()).ok()).await;
        let listener = Listener::bind("127.0.0.1:0".parse().unwrap()).unwrap();
        let http = Http::new(format!("http://{}", listener.address()), SECRET);
        let listener =
            tokio::spawn(listener.serve(with_json_errors(server.router()), runhost_service::Admission::of(1000)));
        Self { http, clock: config.clock, server, data, platform, report_status, listener }
    }

    /// Stops the server, lets `meanwhile` at its folder, and starts another there.
    pub async fn restart(self, meanwhile: impl FnOnce(&std::path::Path)) -> Self {
        self.restart_with(meanwhile, |_| {}).await
    }

    pub async fn restart_with(self, meanwhile: impl FnOnce(&std::path::Path), edit: impl FnOnce(&mut Config)) -> Self {
        self.server.stop().await;
        self.listener.abort();
        let _ = self.listener.await;
        drop(self.server);
        meanwhile(self.data.path());
        Self::on(self.data, self.platform, self.report_status, edit).await
    }

    /// The body that opens run "run" with accounts "p0", "p1" and so on.
    pub fn order(&self, mission: &str, seats: usize, params: Value) -> Value {
        let seats: Vec<_> = (0..seats).map(|seat| json!({"account": format!("p{seat}")})).collect();
        let run = json!({"id": "run", "seats": seats, "params": params, "seed": 0, "reportUrl": format!("{}/report", self.platform.url), "reportToken": "report token"});
        match mission {
            "probe" => {
                json!({"artifactUrl": format!("{}/probe", self.platform.url), "artifactDigest": Digest::of(PROBE), "run": run})
            }
            bundled => json!({"bundled": bundled, "run": run}),
        }
    }

    pub async fn open(&self, room: &str, order: Value) {
        let (status, answer) = self.http.call("PUT", &format!("/rooms/{room}"), order).await;
        assert_eq!(status, 201, "{answer}");
    }

    /// Opens room "room" on a quiet `hold-out`, connects every seat, and waits out the countdown.
    pub async fn live(&self, seats: usize, seconds: u32) -> Vec<Client> {
        self.open("room", self.order("hold-out", seats, json!({"seconds": seconds, "enemies": 0}))).await;
        self.seat_and_start(seats).await
    }

    pub async fn seat_and_start(&self, seats: usize) -> Vec<Client> {
        let mut players = Vec::new();
        for seat in 0..seats as u32 {
            players.push(Client::join(&self.url(seat)).await.unwrap());
        }
        self.pass(5000, &mut players).await;
        players
    }

    pub fn claims(&self, seat: u32) -> JoinClaims {
        let exp = (self.clock.unix_s() + 60) as f64;
        JoinClaims {
            sub: format!("p{seat}"),
            room: "room".into(),
            exp,
            run: Some("run".into()),
            seat: Some(SeatIndex(seat)),
            team: Some(TeamIndex(0)),
            name: None,
            data: None,
            saves: false,
            webtransport: None,
        }
    }

    pub fn url(&self, seat: u32) -> String {
        self.url_with(&self.claims(seat))
    }

    pub fn url_with(&self, claims: &JoinClaims) -> String {
        self.url_at(&claims.room, &Secret::new(SECRET).sign(claims))
    }

    pub fn url_at(&self, room: &str, token: &str) -> String {
        format!("{}/rooms/{room}/ws?token={token}", self.http.base.replace("http", "ws"))
    }

    /// Opens another room beside "room", for a run of its name, and takes its first seat.
    pub async fn open_and_join(&self, room: &str, mut order: Value) -> Client {
        order["run"]["id"] = room.into();
        self.open(room, order).await;
        let claims = JoinClaims { room: room.into(), run: Some(room.into()), ..self.claims(0) };
        Client::join(&self.url_with(&claims)).await.unwrap()
    }

    pub async fn result_of(&self, run: &str) -> Value {
        let report =
            async || self.platform.seen("POST").iter().map(|report| report.json()).find(|result| result["run"] == run);
        until(&format!("the report of {run}"), report).await
    }

    /// Moves the clock a second at a time, with these players keeping their links alive.
    pub async fn pass(&self, mut millis: u64, players: &mut [Client]) {
        while millis > 0 {
            self.clock.advance(Millis(millis.min(1000)));
            millis -= millis.min(1000);
            for player in players.iter_mut() {
                let _ = player.sync().await;
            }
        }
    }

    pub async fn seat_state(&self, seat: u32) -> Value {
        self.http.get("/rooms/room").await["seats"][seat as usize]["state"].clone()
    }

    pub async fn until_seat(&self, seat: u32, state: &str) {
        until(&format!("seat {seat} to be {state}"), async || (self.seat_state(seat).await == state).then_some(()))
            .await;
    }

    pub async fn until_closed(&self) {
        until("every room to close", async || (self.server.health().rooms == 0).then_some(())).await;
    }

    pub async fn result(&self) -> Value {
        until("the report", async || self.platform.seen("POST").first().map(|report| report.json())).await
    }

    pub fn files_in(&self, folder: &str) -> Vec<std::path::PathBuf> {
        runhost_service::files::list(&self.data.path().join(folder))
    }
}
