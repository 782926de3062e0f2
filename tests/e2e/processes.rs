//! The real binary, on the real clock.

use futures_util::future::join_all;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

async fn settled(api: &Http, run: &Value) -> Value {
    let path = format!("/runs/{}", run["id"].as_str().unwrap());
    until("the run to settle", async || {
        Some(api.get(&path).await).filter(|run| run["status"].is_string() && run["status"] != "open")
    })
    .await
}

async fn join(run: &Value, seat: usize) -> Client {
    Client::join(run["seats"][seat]["joinUrl"].as_str().unwrap()).await.unwrap()
}

#[tokio::test]
async fn two_players_play_a_run_and_the_backend_reads_its_result_and_its_recording() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &["--log", "trace"]);
    let api = serve.api();
    assert_eq!(api.publish(PROBE.into(), "").await.0, 201);
    let run = api
        .created(
            "/runs",
            json!({"mission": "probe", "seats": [{"account": "a"}, {"account": "b"}], "timing": {"countdownS": 0.2}}),
        )
        .await;
    let path = format!("/runs/{}", run["id"].as_str().unwrap());
    let (mut shooter, mut victim) = (join(&run, 0).await, join(&run, 1).await);
    shooter.find(|message| message["phase"] == "live").await.unwrap();

    let late = api.created(&format!("{path}/seats"), json!({"account": "c", "team": 0})).await;
    assert_eq!(api.refusal("POST", &format!("{path}/seats"), json!({"account": "c"})).await, "409 ALREADY_ROSTERED");
    let (_, renewed) = api.call("POST", &format!("{path}/seats/2/join-url"), Value::Null).await;
    assert_eq!(
        [&late["seat"], &Client::join(renewed["joinUrl"].as_str().unwrap()).await.unwrap().welcome["seat"]],
        [2, 2]
    );

    let is_dead = |message: &Value| message["entities"][1]["health"] == 0;
    shooter.send(json!({"type": "input", "seq": 1, "look": [-std::f64::consts::FRAC_PI_2, -0.4], "fire": true})).await;
    let (seen, _) = tokio::join!(shooter.find(is_dead), victim.find(is_dead));
    assert_eq!(seen.unwrap()["ack"], 1);
    shooter.send(json!({"type": "input", "seq": 2, "move": [0, 1]})).await;
    shooter.find(|message| message["entities"][0]["position"][2].as_f64().is_some_and(|z| z < -2.0)).await.unwrap();
    shooter.send(json!({"type": "action", "name": "do", "value": [["end", "complete"]]})).await;
    let told = victim.next("result").await.unwrap()["result"].clone();
    assert_eq!(
        (&told["outcome"], &told["guest"], &told["seats"][0]["teamKills"]),
        (&json!("complete"), &json!(false), &json!(1))
    );
    assert_eq!(settled(&api, &run).await["result"], told);

    let journal = until("the recording", async || {
        api.request("GET", &format!("{path}/replay")).send().await.ok()?.error_for_status().ok()
    })
    .await
    .bytes()
    .await
    .unwrap();
    std::fs::write(data.path().join("run.journal"), &journal).unwrap();
    let verified = runhost(&[
        "replay",
        "verify",
        data.path().join("run.journal").to_str().unwrap(),
        "--artifact",
        "missions/built/probe.wasm",
    ]);
    assert!(verified.code == 0 && verified.out.contains("so does the result"), "{}", verified.errors);
    let public = std::fs::read_to_string(data.path().join("log")).unwrap() + &String::from_utf8_lossy(&journal);
    assert_eq!(
        public.lines().find(|line| [SECRET, KEY, "eyJ", "?token="].iter().any(|secret| line.contains(secret))),
        None
    );
    let metrics = Http::new(&serve.url, KEY).request("GET", "/metrics").send().await.unwrap().text().await.unwrap();
    assert!(
        ["runhost_artifact_compiles_total 1", "runhost_runs_ended_total{outcome=\"complete\"} 1"]
            .iter()
            .all(|line| metrics.contains(line)),
        "{metrics}"
    );
}

#[tokio::test]
async fn the_lobby_is_open_only_to_a_browser_on_this_machine_and_its_runs_are_guests() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &[]);
    let lobby = Http::new(format!("{}/lobby", serve.url), "");
    for (name, value, status) in [
        ("origin", serve.url.as_str(), 200),
        ("origin", "https://evil.example", 403),
        ("host", "evil.example", 403),
        ("x-forwarded-for", "203.0.113.9", 403),
    ] {
        assert_eq!(Http::answer(lobby.request("GET", "").header(name, value)).await.0, status, "{name}: {value}");
    }
    let owner = lobby
        .created(
            "/parties",
            json!({"mission": "hold-out", "params": {"seconds": 1, "enemies": 0}, "timing": {"countdownS": 0}}),
        )
        .await;
    let party = format!("/parties/{}", owner["party"].as_str().unwrap());
    let friend = lobby.created(&format!("{party}/members"), Value::Null).await;
    let [owner, friend] = [owner, friend].map(|membership| lobby.with_token(membership["member"].as_str().unwrap()));
    assert_eq!(
        [
            friend.refusal("POST", &format!("{party}/start"), json!({})).await,
            lobby.refusal("GET", &party, Value::Null).await
        ],
        ["403 FORBIDDEN", "401 UNAUTHORIZED"]
    );
    let (_, started) = owner.call("POST", &format!("{party}/start"), json!({"bots": true})).await;
    let mut players = join_all(
        [&started, &friend.get(&party).await]
            .map(async |view| Client::join(view["joinUrl"].as_str().unwrap()).await.unwrap()),
    )
    .await;
    let result = players[1].find(|message| message["type"] == "result").await.unwrap()["result"].clone();
    assert_eq!(
        (&result["guest"], &result["seats"][1]["account"], &result["seats"][3]["bot"]),
        (&json!(true), &started["members"][1], &json!(true))
    );
    assert_eq!(lobby.refusal("POST", &format!("{party}/members"), Value::Null).await, "201");

    let proxied =
        Process::start("serve", &data.path().join("proxied"), 0, &["--public-url", "https://play.example/game"]);
    assert_eq!(Http::new(&proxied.url, "").refusal("GET", "/lobby", Value::Null).await, "403 LOBBY_CLOSED");
    let run = proxied.api().created("/runs", TestApi::solo_run("a")).await;
    assert!(run["seats"][0]["joinUrl"].as_str().unwrap().starts_with("wss://play.example/game/rooms/"));
}

#[tokio::test]
async fn every_run_of_a_fleet_settles_once_while_a_server_and_an_api_are_killed() {
    let Some(database) = Database::postgres().await else { return };
    let data = TempDir::new().unwrap();
    // The APIs share one public address, as they would behind a load balancer that has stopped using the dead one.
    let port = lasting_port();
    let shared = ["--database-url", &database.url, "--public-url", &format!("http://127.0.0.1:{port}")];
    let [survivor, doomed] = [("api-1", port), ("api-2", 0)]
        .map(|(name, port)| Process::start("api", &data.path().join(name), port, &shared));
    let mut hosts: Vec<_> = (0..3)
        .map(|n| Process::start("host", &data.path().join(format!("host-{n}")), 0, &["--api", &survivor.url]))
        .collect();
    let apis = [survivor.api(), doomed.api()];
    let reachable = async |api: &Http| {
        api.get("/servers").await["servers"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|server| server["reachable"] == true)
            .count()
    };
    until("three servers", async || (reachable(&apis[0]).await == 3 && reachable(&apis[1]).await == 3).then_some(()))
        .await;
    assert_eq!(apis[1].publish(PROBE.into(), "").await.0, 201);

    let order = json!({"mission": "probe", "seats": [{"account": "a"}], "timing": {"countdownS": 0, "reportForS": 12}});
    let runs = join_all((0..12).map(|n| apis[n % 2].created("/runs", order.clone()))).await;
    let mut players = join_all(runs.iter().map(|run| join(run, 0))).await;
    let dead = hosts.remove(0).url.replace("http", "ws");
    drop(doomed);
    for player in &mut players {
        player.send(json!({"type": "action", "name": "do", "value": [["end", "complete"]]})).await;
    }
    let mut lost = 0;
    for run in &runs {
        let (was_killed, record) = (
            run["seats"][0]["joinUrl"].as_str().unwrap().starts_with(&format!("{dead}/")),
            settled(&apis[0], run).await,
        );
        let expected =
            if was_killed { json!(["lost", "serverSilent", null]) } else { json!(["ended", null, "complete"]) };
        assert_eq!(json!([record["status"], record["reason"], record["result"]["outcome"]]), expected);
        lost += usize::from(was_killed);
    }
    assert!((1..12).contains(&lost), "{lost} runs were on the killed server");
    assert_eq!(
        apis[0].get("/events").await["events"].as_array().unwrap().len(),
        24,
        "each run opened once and settled once"
    );
}

#[tokio::test]
async fn a_run_survives_kill_9_at_seeded_moments_of_every_phase() {
    let (data, port) = (TempDir::new().unwrap(), lasting_port());
    let start = || Process::start("serve", data.path(), port, &[]);
    let mut serve = start();
    let api = serve.api();
    api.publish(PROBE.into(), "").await;
    for seed in 0..2u64 {
        let run = api.created("/runs", json!({"mission": "probe", "seats": [{"account": "a"}, {"account": "b"}], "timing": {"countdownS": 1, "roundEndS": 1}})).await;
        let path = format!("/runs/{}", run["id"].as_str().unwrap());
        let mut added = 0;
        for (step, moment) in (1..).zip(["gathering", "countdown", "live", "endGrace", "ended"]) {
            let mut player = join(&run, 0).await;
            let _second = if moment == "gathering" { None } else { Some(join(&run, 1).await) };
            if step > 2 {
                player.find(|message| message["gate"] == "live").await.unwrap();
            }
            if moment == "live" {
                added =
                    api.created(&format!("{path}/seats"), json!({"account": "late"})).await["seat"].as_u64().unwrap();
            } else if step > 3 {
                player.send(json!({"type": "action", "name": "do", "value": [["end", if moment == "ended" { "complete" } else { "next" }]]})).await;
            }
            let is_there = |message: &Value| {
                if moment == "ended" { message["type"] == "result" } else { step < 4 || message["gate"] == moment }
            };
            player.find(is_there).await.unwrap();
            tokio::time::sleep(std::time::Duration::from_millis((seed * 7919 + step * 104_729) % 300 * seed)).await;
            drop(serve);
            serve = start();
        }
        let result = &settled(&api, &run).await["result"];
        assert_eq!(
            (&result["outcome"], &result["seats"][added as usize]["account"], &result["seats"][0]["leftS"]),
            (&json!("complete"), &json!("late"), &Value::Null)
        );
    }
    let events = api.get("/events").await;
    assert_eq!(
        events["events"].as_array().unwrap().iter().map(|event| event["type"].as_str().unwrap()).collect::<Vec<_>>(),
        ["run.open", "run.ended"].repeat(2)
    );
}

#[cfg(unix)]
#[tokio::test]
async fn sigterm_lets_a_live_run_finish_and_then_exits() {
    let data = TempDir::new().unwrap();
    let mut serve = Process::start("serve", data.path(), 0, &[]);
    let api = serve.api();
    let run = api.created("/runs", json!({"mission": "hold-out", "seats": [{"account": "a"}], "params": {"seconds": 1}, "timing": {"countdownS": 0, "closeAfterS": 0}})).await;
    serve.terminate();
    until("draining", async || (serve.rooms().get("/health").await["draining"] == true).then_some(())).await;
    assert_eq!(api.refusal("POST", "/runs", TestApi::solo_run("b")).await, "503 CITY_BUSY");
    assert_eq!(join(&run, 0).await.closed().await, 4410);
    assert_eq!(until("the exit", async || serve.exit_code()).await, 0);
    let again = Process::start("serve", data.path(), 0, &[]);
    assert_eq!(settled(&again.api(), &run).await["result"]["outcome"], "complete");
}
