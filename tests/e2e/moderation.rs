//! Moderating runs and levels, and trying a stranger's mission, on a real server.

use std::sync::Arc;

use runhost_protocol::Limits;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

struct Site {
    server: Process,
    http: Http,
    data: TempDir,
}

impl Site {
    async fn with(missions: &[bytes::Bytes]) -> Self {
        let data = TempDir::new().unwrap();
        let server = Process::start("serve", data.path(), 0, &["--label", "region=eu"]);
        for file in missions {
            assert_eq!(server.api().publish(file.clone(), "").await.0, 201);
        }
        Self { http: server.api(), server, data }
    }

    /// A run of the probe, by its path, with the first seats connected.
    async fn open(&self, seats: usize, connected: usize) -> (String, Vec<Client>) {
        let seats: Vec<_> = (0..seats).map(|seat| json!({"account": format!("p{seat}"), "party": "friends"})).collect();
        let order = json!({"mission": "probe", "seats": seats, "hideAccounts": true, "placement": {"labels": {"region": "eu"}},
            "metadata": "x".repeat(4094), "timing": {"countdownS": 0, "graceS": 600, "gatherS": 600}});
        let (run, mut players) = (self.http.created("/runs", order).await, Vec::new());
        for seat in 0..connected {
            players.push(join(&run["seats"][seat]["joinUrl"]).await.unwrap());
        }
        (format!("/runs/{}", run["id"].as_str().unwrap()), players)
    }

    async fn delete(&self, path: &str) -> String {
        self.http.refusal("DELETE", path, Value::Null).await
    }

    /// Its result, once its recording has played to the same.
    async fn end(&self, run: &str) -> Value {
        assert_eq!(self.http.refusal("POST", &format!("{run}/end"), Value::Null).await, "204");
        let download =
            async || self.http.request("GET", &format!("{run}/replay")).send().await.ok()?.error_for_status().ok();
        let journal = until("its recording", download).await.bytes().await.unwrap();
        let replay = runhost_bench::verify(&[Arc::new(probe_package(PROBE.into(), &Limits::default()))], &journal);
        let result = self.http.get(run).await["result"].clone();
        assert_eq!(json!(replay.unwrap().room.rules().result()), result);
        assert_eq!([&result["outcome"], &result["reason"]], ["abandoned", "endedByBackend"]);
        result
    }

    async fn play(&self, body: Value) -> Value {
        let (status, ticket) = self.http.call("POST", "/levels/level/play", body).await;
        assert_eq!(status, 200, "{ticket}");
        ticket
    }
}

async fn join(url: &Value) -> Result<Client, u16> {
    Client::join(url.as_str().unwrap()).await
}

async fn tell_once_live(player: &mut Client, command: Value) {
    player.find(|message| message["gate"] == "live").await.unwrap();
    player.send(json!({"type": "action", "name": "do", "value": [command]})).await;
}

fn of_seats(result: &Value, field: &str) -> Value {
    result["seats"].as_array().unwrap().iter().map(|seat| seat[field].clone()).collect()
}

#[tokio::test]
async fn a_run_goes_on_without_a_kicked_seat_and_keeps_its_result_log_and_cost_when_it_is_ended() {
    let site = Site::with(&[PROBE.into()]).await;
    let (run, mut players) = site.open(3, 2).await;
    assert_eq!(site.server.rooms().get("/rooms").await["rooms"][0]["confirmed"], true, "with the most metadata");
    // The others were waiting for it alone.
    assert_eq!(site.delete(&format!("{run}/seats/2")).await, "204");
    tell_once_live(&mut players[0], json!(["log", 3, 1])).await;
    for _ in 0..2 {
        assert_eq!(site.delete(&format!("{run}/seats/1")).await, "204");
    }
    assert_eq!((players[1].closed().await, join(&players[1].welcome["rejoinUrl"]).await.err()), (4403, Some(4403)));
    assert_eq!(site.delete(&format!("{run}/seats/3")).await, "404 NOT_FOUND");

    let add = async |accounts: &[&str], key: &str| {
        let seats: Vec<_> = accounts.iter().map(|account| json!({"account": account})).collect();
        let request = site.http.request("POST", &format!("{run}/seats")).header("idempotency-key", key);
        let answer = Http::answer(request.json(&json!({"seats": seats}))).await.1;
        answer["code"].as_str().map_or_else(|| of_seats(&answer, "seat"), Value::from)
    };
    assert_eq!(add(&["a", "b", "c", "d"], "1").await, "NO_OPEN_SEAT");
    assert_eq!([add(&["a", "p1"], "1").await, add(&["a", "a"], "1").await], ["ALREADY_ROSTERED"; 2]);
    assert_eq!([add(&["a", "b"], "1").await, add(&["a", "b"], "1").await], [json!([3, 4]), json!([3, 4])]);
    assert_eq!([add(&["a", "c"], "1").await, add(&[], "2").await], ["IDEMPOTENCY_MISMATCH", "BAD_RUN"]);
    let log = async || site.http.get(&format!("{run}/log")).await.to_string();
    until("its log", async || log().await.contains("\"xxx\"").then_some(())).await;

    let result = site.end(&run).await;
    assert_eq!(of_seats(&result, "kicked"), json!([null, true, true, null, null]));
    assert_eq!(of_seats(&result, "party"), json!(["friends", "friends", "friends", null, null]));
    let seen = players[0].next("result").await.unwrap()["result"].clone();
    assert_eq!((of_seats(&seen, "account"), of_seats(&seen, "party")), (json!(vec!["hidden"; 5]), json!(vec![(); 5])));
    assert_eq!(site.http.refusal("POST", &format!("{run}/end"), Value::Null).await, "204");
    assert_eq!(site.delete(&format!("{run}/seats/0")).await, "409 RUN_OVER");

    site.delete(&run).await;
    let has_all = |usage: &Value| ["cpuS", "fuel", "playerS"].iter().all(|field| usage[field].as_f64() > Some(0.0));
    until("its cost", async || has_all(&site.http.get("/usage?by=run").await["usage"][0]).then_some(())).await;
    assert!(log().await.contains("\"xxx\""), "its room has closed");

    let (gathering, _players) = site.open(2, 1).await;
    assert_eq!(site.end(&gathering).await["durationS"], 0.0);
}

#[tokio::test]
async fn a_level_takes_a_party_keeps_a_private_room_apart_and_keeps_a_removed_player_out() {
    let site = Site::with(&[probe_as("level@1.0.0")]).await;
    let party = |accounts: &[&str]| -> Vec<_> {
        accounts.iter().map(|it| json!({"account": it, "data": {"hat": it}})).collect()
    };
    let first = site.play(json!({"players": party(&["a", "b", "c"])})).await;
    let second = site.play(json!({"players": party(&["d", "e"])})).await;
    assert_ne!(first["room"], second["room"], "a room has four places");
    let private = site.play(json!({"account": "f", "private": "ours"})).await["room"].clone();
    assert_eq!(site.play(json!({"account": "g", "private": "ours"})).await["room"], private);
    assert_ne!(site.play(json!({"account": "h", "private": "theirs"})).await["room"], private);
    let crowd = json!({"players": party(&["i", "j", "k"]), "private": "ours"});
    assert_eq!(site.http.refusal("POST", "/levels/level/play", crowd).await, "409 NO_OPEN_SEAT");
    for bad in [
        json!({"players": []}),
        json!({"players": party(&["a", "a"])}),
        json!({"account": "a", "data": "x".repeat(2047)}),
    ] {
        assert_eq!(site.http.refusal("POST", "/levels/level/play", bad).await, "422 BAD_RUN");
    }

    let (mut stays, mut goes) =
        (join(&first["joinUrls"][0]).await.unwrap(), join(&first["joinUrls"][1]).await.unwrap());
    tell_once_live(&mut stays, json!(["seat", 1])).await;
    let logged = || std::fs::read_to_string(site.data.path().join("log")).unwrap().replace('\\', "");
    until("the mission to read its data", async || logged().contains(r#"{"hat":"b"}"#).then_some(())).await;
    assert_eq!(site.delete(&format!("/rooms/{}/players/b", first["room"].as_str().unwrap())).await, "204");
    assert_eq!((goes.closed().await, join(&goes.welcome["rejoinUrl"]).await.err()), (4403, Some(4403)));
    assert_eq!(site.play(json!({"account": "b"})).await["room"], second["room"]);
    assert_eq!(site.delete("/rooms/none/players/b").await, "404 NOT_FOUND");

    tell_once_live(&mut stays, json!(["panic", 0])).await;
    let failure = until("a trace", async || site.http.get("/level-failures").await["failures"].get(0).cloned()).await;
    assert!(failure["mission"] == "level" && failure["cause"].as_str().unwrap().contains("out of bounds"), "{failure}");
}

#[tokio::test]
async fn a_drain_can_be_undone_unless_the_server_is_to_stop() {
    let site = Site::with(&[PROBE.into()]).await;
    let drain = format!("/servers/{}/drain", site.http.get("/servers").await["servers"][0]["id"].as_str().unwrap());
    site.http.call("POST", &drain, Value::Null).await;
    let order = json!({"mission": "probe", "seats": [{"account": "a"}]});
    assert_eq!(site.http.refusal("POST", "/runs", order).await, "503 CITY_BUSY");
    assert_eq!(site.delete(&drain).await, "204");
    let _held_open = site.open(1, 1).await;
    site.server.terminate();
    until("it to drain", async || (site.server.rooms().get("/health").await["draining"] == true).then_some(())).await;
    assert_eq!(site.delete(&drain).await, "409 SERVER_IN_USE");
}

#[tokio::test]
async fn bots_try_a_creators_version_and_a_live_one_is_compiled_before_anyone_asks() {
    let site = Site::with(&[PROBE.into()]).await;
    let is_compiled = |path: &std::path::PathBuf| path.extension().is_some_and(|extension| extension == "code");
    let artifacts = site.data.path().join("artifacts");
    until("a compile", async || runhost_service::files::list(&artifacts).iter().any(is_compiled).then_some(())).await;

    let ada = site.http.new_key(&["publish"], Some("ada")).await;
    let crashes = probe_artifact(|manifest| {
        manifest.info.id = "crashes".into();
        manifest.params.get_mut("on").unwrap().default = json!({"tick": [["panic", 0]]});
    });
    assert_eq!(ada.publish(crashes, "").await.0, 201);
    let tried =
        async || Some(ada.get("/missions/crashes/versions/1.0.0").await["trial"].clone()).filter(Value::is_object);
    let trial = until("its trial", tried).await;
    let games = trial["games"].as_array().unwrap();
    assert_eq!(games.iter().map(|game| &game["bots"]).collect::<Vec<_>>(), [1, 4]);
    for game in games {
        assert!(game["outcome"] == "error" && game["reason"].as_str().unwrap().contains("out of bounds"), "{game}");
        assert!(
            ["fuelToStart", "peakMemoryBytes", "peakEntities"].iter().all(|cost| game[cost].as_u64() > Some(0)),
            "{game}"
        );
    }
}

#[test]
fn a_trial_plays_a_game_to_its_end_and_stops_a_level_when_its_cpu_is_spent() {
    let (limits, spent) = (Limits::default(), std::cell::Cell::new(std::time::Duration::ZERO));
    let cpu_time = || spent.replace(spent.get() + std::time::Duration::from_millis(20));
    let wins = probe_artifact(|manifest| manifest.params.get_mut("roundOver").unwrap().default = json!("complete"));
    for (file, outcome) in [(wins, json!("complete")), (probe_as("level@1.0.0"), Value::Null)] {
        let trial = runhost_hosting::play_trial(&Arc::new(probe_package(file, &limits)), limits, cpu_time);
        let gist: Vec<_> =
            trial.games.iter().map(|game| json!([game.bots, game.outcome, game.peak_entities])).collect();
        assert_eq!(gist, [json!([1, outcome, 1]), json!([4, outcome, 4])]);
        assert!(trial.games.iter().all(|game| game.played_s > 1.0 && game.cpu_s < 11.0), "{trial:?}");
    }
}

#[tokio::test]
async fn no_name_of_a_score_keeps_a_result_from_being_taken() {
    let site = Site::with(&[PROBE.into()]).await;
    let on =
        json!({"tick": [["score", "$serde_json::private::RawValue", 1], ["score", "kept", 2], ["end", "complete"]]});
    let order = json!({"mission": "probe", "seats": [{"account": "a", "bot": true}], "params": {"on": on},
        "timing": {"countdownS": 0, "roundEndS": 0}});
    let run = format!("/runs/{}", site.http.created("/runs", order).await["id"].as_str().unwrap());
    let result =
        until("its result", async || Some(site.http.get(&run).await["result"].take()).filter(Value::is_object));
    assert_eq!(result.await["scores"], json!({"kept": 2.0}));
}
