//! `runhost host --agones`, against an SDK server that only pretends.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

#[derive(Default)]
struct GameServer {
    state: &'static str,
    rooms: String,
    labels: Value,
    /// As when it is being deleted: it says yes, and does nothing.
    ignores_allocation: bool,
}

struct Pod {
    sdk: Mock,
    shown: Arc<Mutex<GameServer>>,
    host: Process,
    data: TempDir,
}

impl Pod {
    async fn start(more: &[&str]) -> Self {
        let shown = Arc::new(Mutex::new(GameServer { state: "Scheduled", labels: json!({}), ..Default::default() }));
        let (shared, asked) = (shown.clone(), Mutex::new(0));
        let sdk = Mock::start(move |request| {
            let (mut server, mut asked) = (shared.lock(), asked.lock());
            *asked += 1;
            match (request.method.as_str(), request.path.as_str()) {
                // The sidecar isn't up yet, and then the GameServer isn't scheduled yet.
                _ if *asked == 1 => return Some((503, "".into())),
                _ if *asked == 2 => return Some((200, r#"{"status": {"state": "Starting"}}"#.into())),
                ("GET", "/gameserver") => {}
                ("POST", _) if request.json() != json!({}) => return Some((400, "".into())),
                ("POST", "/health") => {}
                ("POST", "/ready") => server.state = "Ready",
                ("POST", "/allocate") if server.ignores_allocation => {}
                ("POST", "/allocate") => server.state = "Allocated",
                ("POST", "/shutdown") => server.state = "Shutdown",
                ("PATCH", "/v1beta1/counters/rooms") => server.rooms = request.json()["count"].as_str().unwrap().into(),
                _ => return Some((404, "".into())),
            }
            let ports = json!([{"name": "other", "port": 1}, {"name": "default", "port": 7777}]);
            let counters = json!({"rooms": {"count": "0", "capacity": "2"}});
            let status = json!({"state": server.state, "address": "2001:db8::7", "ports": ports, "players": null, "counters": counters});
            Some((
                200,
                json!({"object_meta": {"name": "gs-1", "labels": server.labels}, "status": status}).to_string().into(),
            ))
        });
        let (data, port) = (TempDir::new().unwrap(), sdk.url.rsplit(':').next().unwrap().to_owned());
        let (folder, more) = (data.path().to_owned(), more.iter().map(|word| word.to_string()).collect::<Vec<_>>());
        // It prints its address only once the SDK server has answered, which this runtime has to do meanwhile.
        let host = tokio::task::spawn_blocking(move || {
            let more: Vec<&str> = more.iter().map(String::as_str).chain(["--agones"]).collect();
            Process::with_variables("host", &folder, 0, &more, &[("AGONES_SDK_HTTP_PORT", &port)])
        });
        let pod = Self { sdk, shown, host: host.await.unwrap(), data };
        pod.until("Ready", "0").await;
        pod
    }

    async fn until(&self, state: &str, rooms: &str) {
        let is_there =
            || Some(self.shown.lock()).filter(|shown| shown.state == state && shown.rooms == rooms).map(drop);
        until(&format!("{state} with {rooms} rooms"), async || is_there()).await;
    }

    fn told(&self, path: &str) -> usize {
        self.sdk.seen("POST").iter().filter(|request| request.path == path).count()
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn it_is_allocated_before_its_first_room_counts_its_rooms_and_is_ready_again_when_empty() {
    let database = Database::sqlite();
    let api = TestApi::start(&database, &[]).await;
    let pod = Pod::start(&["--api", api.http.base.trim_end_matches("/api/v1")]).await;
    until("its heartbeat", async || (api.http.get("/servers").await["servers"][0]["reachable"] == true).then_some(()))
        .await;
    let mut runs = Vec::new();
    for count in ["1", "2", "2"] {
        let run = api.http.created("/runs", TestApi::solo_run("a")).await;
        assert_eq!(pod.shown.lock().state, "Allocated");
        assert!(run["seats"][0]["joinUrl"].as_str().unwrap().starts_with("ws://[2001:db8::7]:7777/rooms/"), "{run}");
        pod.until("Allocated", count).await;
        runs.push(format!("/runs/{}", run["id"].as_str().unwrap()));
    }
    // Something else has set it back, which would let Agones remove it with its rooms.
    pod.shown.lock().state = "Ready";
    pod.until("Allocated", "2").await;
    for run in runs {
        api.http.call("DELETE", &run, Value::Null).await;
    }
    pod.until("Ready", "0").await;
    until("two pings", async || (pod.told("/health") >= 2).then_some(())).await;
    assert_eq!(pod.told("/shutdown"), 0);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_room_is_refused_unless_the_allocation_is_confirmed() {
    let pod = Pod::start(&[]).await;
    pod.shown.lock().ignores_allocation = true;
    let (status, answer) = pod.host.rooms().call("PUT", "/rooms/r", json!({"bundled": "city"})).await;
    assert!(status == 503 && answer["message"].as_str().unwrap().contains("Agones did not allocate"), "{answer}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_label_drains_it_and_it_shuts_down_only_once_its_last_result_is_taken() {
    let mut pod = Pod::start(&["--agones-url", "https://play.example/{name}"]).await;
    let status = Arc::new(Mutex::new(503));
    let answer = status.clone();
    let backend = Mock::start(move |_| Some((*answer.lock(), "".into())));
    let seats = json!([{"account": "a", "bot": true}]);
    let timing = json!({"countdownS": 0, "maxRunS": 0.1, "closeAfterS": 0});
    let run = json!({"id": "r", "seats": seats, "timing": timing, "reportUrl": backend.url, "reportToken": "t"});
    assert_eq!(pod.host.rooms().refusal("PUT", "/rooms/r", json!({"bundled": "hold-out", "run": run})).await, "201");
    pod.shown.lock().labels = json!({"runhost.dev/drain": "true"});
    until("draining", async || (pod.host.rooms().get("/health").await["draining"] == true).then_some(())).await;
    pod.until("Allocated", "2").await;
    let refused = backend.seen("POST").len();
    until("another try", async || (backend.seen("POST").len() > refused + 1).then_some(())).await;
    assert_eq!(pod.shown.lock().state, "Allocated");
    *status.lock() = 422;
    until("the room to close", async || (pod.host.rooms().get("/health").await["rooms"] == 0).then_some(())).await;
    let pings = pod.told("/health");
    until("two more pings", async || (pod.told("/health") >= pings + 2).then_some(())).await;
    assert_eq!(pod.shown.lock().state, "Allocated", "the refused result is still on its disk");
    *status.lock() = 200;
    assert_eq!(runhost(&["resend", "--data", pod.data.path().to_str().unwrap()]).code, 0);
    assert_eq!(until("the exit", async || pod.host.exit_code()).await, 0);
    assert_eq!(pod.shown.lock().state, "Shutdown");
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn sigterm_shuts_an_empty_server_down_and_leaves_one_that_missed_its_deadline_allocated() {
    for (has_run, state) in [(false, "Shutdown"), (true, "Allocated")] {
        let mut pod = Pod::start(&["--drain-seconds", if has_run { "0" } else { "4000" }]).await;
        let run = json!({"id": "r", "seats": [{"account": "a"}], "reportUrl": pod.sdk.url, "reportToken": "t"});
        if has_run {
            assert_eq!(
                pod.host.rooms().refusal("PUT", "/rooms/r", json!({"bundled": "hold-out", "run": run})).await,
                "201"
            );
        }
        pod.host.terminate();
        assert_eq!(until("the exit", async || pod.host.exit_code()).await, 0);
        assert_eq!(pod.shown.lock().state, state);
    }
}
