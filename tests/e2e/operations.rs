//! What an operator does to running servers.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

fn probe_run() -> Value {
    json!({"mission": "probe", "seats": [{"account": "a"}], "timing": {"countdownS": 0, "closeAfterS": 0}})
}

async fn complete(player: &mut Client) {
    player.find(|message| message["phase"] == "live").await.unwrap();
    player.send(json!({"type": "action", "name": "do", "value": [["end", "complete"]]})).await;
    player.find(|message| message["type"] == "result").await.unwrap();
}

async fn until_ended(api: &Http, run: &Value) {
    let path = format!("/runs/{}", run["id"].as_str().unwrap());
    until("the result", async || (api.get(&path).await["result"]["outcome"] == "complete").then_some(())).await;
}

async fn until_servers(api: &Http, count: usize) {
    let takes_rooms = |server: &&Value| server["reachable"] == true && server["draining"] == false;
    let usable = async || api.get("/servers").await["servers"].as_array().unwrap().iter().filter(takes_rooms).count();
    until("the servers", async || (usable().await == count).then_some(())).await;
}

#[cfg(unix)]
#[tokio::test]
async fn the_secrets_are_rotated_and_a_server_is_replaced_under_a_live_run() {
    const NEW: &str = "the new room secret";
    let (data, port) = (TempDir::new().unwrap(), lasting_port());
    let start = |role, name: &str, port, more: &[&str], [signs, also]: [&str; 2]| {
        let secrets = [
            ("RUNHOST_ROOM_SECRET", signs),
            ("RUNHOST_ROOM_SECRET_ALSO", also),
            ("RUNHOST_API_KEY_ALSO", "the new api key!"),
        ];
        Process::with_variables(role, &data.path().join(name), port, more, &secrets)
    };
    let api = start("api", "api", port, &[], [SECRET, NEW]);
    let mut old_host = start("host", "old", 0, &["--api", &api.url], [SECRET, NEW]);
    let backend = api.api().with_token("the new api key!");
    until_servers(&backend, 1).await;
    backend.publish(PROBE.into(), "").await;
    let before = backend.created("/runs", probe_run()).await;
    let player = Client::join(before["seats"][0]["joinUrl"].as_str().unwrap()).await.unwrap();

    drop(api);
    let api = start("api", "api", port, &[], [NEW, SECRET]);
    old_host.terminate();
    until("draining", async || (old_host.rooms().call("GET", "/ready", Value::Null).await.0 == 503).then_some(()))
        .await;
    let new_host = start("host", "new", 0, &["--api", &api.url], [NEW, SECRET]);
    until("the new server", async || {
        let servers = backend.get("/servers").await;
        servers["servers"]
            .as_array()?
            .iter()
            .any(|server| server["url"] == new_host.url && server["reachable"] == true)
            .then_some(())
    })
    .await;
    let after = backend.created("/runs", probe_run()).await;

    // A player who drops from a draining server gets back in, on a token that the new secret signed.
    drop(player);
    let (_, ticket) =
        backend.call("POST", &format!("/runs/{}/seats/0/join-url", before["id"].as_str().unwrap()), Value::Null).await;
    for (run, ticket) in [(&before, &ticket), (&after, &after["seats"][0])] {
        complete(&mut Client::join(ticket["joinUrl"].as_str().unwrap()).await.unwrap()).await;
        until_ended(&backend, run).await;
    }
    assert_eq!(until("the exit", async || old_host.exit_code()).await, 0);
    assert_eq!(Http::new(&api.url, "").get("/health").await["status"], "ok");
}

#[cfg(unix)]
#[tokio::test]
async fn at_the_drains_deadline_a_run_is_left_on_disk_for_the_next_start() {
    let (data, port) = (TempDir::new().unwrap(), lasting_port());
    let mut serve = Process::start("serve", data.path(), port, &["--drain-seconds", "1"]);
    serve.api().publish(PROBE.into(), "").await;
    let run = serve.api().created("/runs", probe_run()).await;
    let url = run["seats"][0]["joinUrl"].as_str().unwrap();
    let _player = Client::join(url).await.unwrap();
    serve.terminate();
    assert_eq!(until("the exit", async || serve.exit_code()).await, 0);
    let serve = Process::start("serve", data.path(), port, &[]);
    complete(&mut Client::join(url).await.unwrap()).await;
    until_ended(&serve.api(), &run).await;
}

#[tokio::test]
async fn an_operator_closes_rooms_and_reads_metrics_and_json_logs() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &["--log-format", "json"]);
    let api = serve.api();
    api.publish(PROBE.into(), "").await;
    let mut order = probe_run();
    order["params"] = json!({"on": {"tick": [["log", 3, 1]]}});
    let run = api.created("/runs", order).await;
    let (_, level) = api.call("POST", "/levels/city/play", Value::Null).await;
    let mut player = Client::join(run["seats"][0]["joinUrl"].as_str().unwrap()).await.unwrap();
    let mut tourist = Client::join(level["joinUrl"].as_str().unwrap()).await.unwrap();
    let wanted = [
        "rooms 2",
        "runs 1",
        "seats 2",
        "reports_waiting 0",
        "heavy_rooms 0",
        "mission_fuel_total",
        "placements_total{outcome=\"PLACED\"} 2",
        "tick_lateness_seconds_bucket",
    ];
    until("the metrics", async || {
        let metrics = Http::new(&serve.url, KEY).request("GET", "/metrics").send().await.ok()?.text().await.ok()?;
        wanted.iter().all(|metric| metrics.contains(&format!("\nrunhost_{metric}"))).then_some(())
    })
    .await;
    assert_eq!(Http::new(&serve.url, "").refusal("GET", "/metrics", Value::Null).await, "401 UNAUTHORIZED");
    let logged = until("the mission's log", async || {
        let log = std::fs::read_to_string(data.path().join("log")).unwrap();
        log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()).find(|line| line["line"] == "xxx")
    })
    .await;
    assert_eq!([&logged["span"]["room"], &logged["span"]["run"]], [&player.welcome["room"], &run["id"]]);

    let rooms = format!("/servers/{}/rooms", run["server"].as_str().unwrap());
    for client in [&mut player, &mut tourist] {
        let path = format!("{rooms}/{}", client.welcome["room"].as_str().unwrap());
        assert_eq!(api.with_token("wrong").refusal("DELETE", &path, Value::Null).await, "401 UNAUTHORIZED");
        assert_eq!((api.refusal("DELETE", &path, Value::Null).await, client.closed().await), ("204".into(), 4410));
    }
    assert_eq!(api.get(&format!("/runs/{}", run["id"].as_str().unwrap())).await["status"], "closed");
    assert_eq!(api.refusal("DELETE", &format!("{rooms}/..%2Fdrain"), Value::Null).await, "404 NOT_FOUND");
}
