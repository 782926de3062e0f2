//! Game servers that play nothing: each keeps a list of rooms, and says what a real one would.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use axum::extract::{Path, State};
use axum::routing::{get, post, put};
use axum::{Json, Router};
use parking_lot::Mutex;
use runhost_protocol::RELEASE;
use runhost_protocol::rooms::{Health, Heartbeat, OpenRoom, RoomChanges, RoomNews, RunOrder, Wishes};
use runhost_service::Listener;
use serde_json::{Value, json};

use super::{Process, SEATS, SECRET};

const BEAT_EVERY: Duration = Duration::from_secs(2);
/// As a real server's.
const WHOLE_EVERY: u32 = 150;

#[derive(Default)]
pub struct Server {
    pub rooms: BTreeMap<String, RunOrder>,
    /// Since the last beat.
    changed: BTreeSet<String>,
}

pub struct Servers {
    pub each: Vec<Mutex<Server>>,
    url: String,
    pub beats: AtomicU64,
    pub failed_beats: AtomicU64,
    /// How often one was asked for all its rooms.
    pub listings: AtomicU64,
}

type Shared = State<Arc<Servers>>;

impl Server {
    pub fn end_oldest(&mut self) -> Option<RunOrder> {
        let (room, order) = self.rooms.pop_first()?;
        self.changed.insert(room);
        Some(order)
    }

    fn health(&self) -> Health {
        let (runs, release) = (self.rooms.len() as u32, Some(RELEASE.to_owned()));
        Health { release, players: runs * SEATS, capacity: 1024, rooms: runs, runs, ..Health::default() }
    }

    fn changes(&mut self, beat: u32, is_whole: bool) -> RoomChanges {
        self.changed.extend(self.rooms.keys().filter(|_| is_whole).cloned());
        let (listed, gone): (Vec<_>, _) =
            std::mem::take(&mut self.changed).into_iter().partition(|id| self.rooms.contains_key(id));
        let news = |id: String| RoomNews {
            run: Some(self.rooms[&id].id.clone()),
            came: true,
            confirmed: true,
            id,
            ..RoomNews::default()
        };
        RoomChanges {
            instance: "start".to_owned(),
            beat,
            is_whole,
            rooms: listed.into_iter().map(news).collect(),
            gone,
        }
    }
}

fn status(room: &str, order: &RunOrder) -> Value {
    json!({"id": room, "mission": "hold-out", "players": SEATS, "capacity": SEATS, "run": order.id, "phase": "live", "confirmed": true})
}

impl Servers {
    /// They share one port, each under a path of its own.
    pub fn start(count: usize, api: &Arc<Process>) -> anyhow::Result<Arc<Self>> {
        let listener = Listener::bind(([127, 0, 0, 1], 0).into())?;
        let servers = Arc::new(Self {
            each: (0..count).map(|_| Mutex::default()).collect(),
            url: format!("http://{}", listener.address()),
            beats: 0.into(),
            failed_beats: 0.into(),
            listings: 0.into(),
        });
        let health = async |State(all): Shared, Path(number): Path<usize>| Json(all.each[number].lock().health());
        let list = async |State(all): Shared, Path(number): Path<usize>| {
            all.listings.fetch_add(1, Ordering::Relaxed);
            let rooms: Vec<_> = all.each[number].lock().rooms.iter().map(|(room, order)| status(room, order)).collect();
            Json(json!({"rooms": rooms, "instance": "start"}))
        };
        let open =
            async |State(all): Shared, Path((number, room)): Path<(usize, String)>, Json(request): Json<OpenRoom>| {
                let (order, mut server) = (request.run.unwrap_or_default(), all.each[number].lock());
                let answer = Json(status(&room, &order));
                server.changed.insert(room.clone());
                server.rooms.insert(room, order);
                answer
            };
        let router = Router::new()
            .route("/{number}/health", get(health))
            .route("/{number}/rooms", get(list))
            .route("/{number}/rooms/{room}", put(open))
            .route("/{number}/rooms/{room}/confirmation", post(async |_: String| ()));
        tokio::spawn(listener.serve(router.with_state(servers.clone()), runhost_service::Admission::of(4096)));
        (0..count).for_each(|number| _ = tokio::spawn(servers.clone().keep_beating(number, api.clone())));
        Ok(servers)
    }

    async fn keep_beating(self: Arc<Self>, number: usize, api: Arc<Process>) {
        tokio::time::sleep(BEAT_EVERY.mul_f64(number as f64 / self.each.len() as f64)).await;
        let mut is_behind = true;
        for beat in number as u32.. {
            let heartbeat = {
                let mut server = self.each[number].lock();
                let changes = Some(server.changes(beat, is_behind || beat.is_multiple_of(WHOLE_EVERY)));
                Heartbeat { url: format!("{}/{number}", self.url), public_url: None, health: server.health(), changes }
            };
            let request =
                api.client.put(format!("{}/servers/server-{number}", api.url)).bearer_auth(SECRET).json(&heartbeat);
            let answer = async {
                request.timeout(Duration::from_secs(3)).send().await?.error_for_status()?.json::<Wishes>().await
            };
            let wishes = answer.await.ok();
            if wishes.is_some() { &self.beats } else { &self.failed_beats }.fetch_add(1, Ordering::Relaxed);
            is_behind = wishes.as_ref().is_none_or(|wishes| wishes.wants_all);
            self.each[number].lock().changed.extend(wishes.into_iter().flat_map(|wishes| wishes.again));
            tokio::time::sleep(BEAT_EVERY).await;
        }
    }
}
