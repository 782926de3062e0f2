//! Saves and boards, from a mission's call to the next run.

use runhost_artifact::manifest::Board;
use runhost_protocol::progress::save_digest;
use runhost_protocol::{Limits, Millis};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

on_both!(
    a_save_is_written_once_and_only_over_what_was_read,
    a_board_has_each_accounts_best_of_the_runs_that_count,
    the_best_hundred_keep_their_recordings,
);

/// Reports the nth run that was placed. Each of `seats` is laid over a plain seat of its roster.
async fn report(server: &FakeServer, nth: usize, seats: &[Value], more: Value) {
    let ((http, mut result), order) = (server.reporter(nth), server.mock.seen("PUT")[nth].json());
    let lay = |mut under: Value, over: &Value| {
        under.as_object_mut().unwrap().extend(over.as_object().unwrap().clone());
        under
    };
    let seat = |(index, over): (usize, &Value)| {
        let spec = &order["run"]["seats"][index];
        lay(
            lay(result["seats"][0].clone(), &json!({"seat": index, "account": spec["account"], "bot": spec["bot"]})),
            over,
        )
    };
    result["seats"] = seats.iter().enumerate().map(seat).collect();
    assert_eq!(http.refusal("POST", "/result", lay(result, &more)).await, "204");
}

fn saving(value: Value, over: Option<&str>) -> Value {
    json!({"save": {"value": value, "over": save_digest(over)}})
}

async fn a_save_is_written_once_and_only_over_what_was_read(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let saves = async || api.http.get("/accounts/ada").await["saves"].clone();
    let given = |nth: usize| server.mock.seen("PUT")[nth].json()["run"]["seats"][0]["save"].clone();
    let forged = json!({"mission": "hold-out", "seats": [{"account": "ada", "save": {"held": 99}}]});
    let first = format!("/runs/{}", api.http.created("/runs", forged).await["id"].as_str().unwrap());
    let second = api.open("ada").await;
    assert_eq!(given(0), Value::Null);
    for nth in [0, 0, 1] {
        report(&server, nth, &[saving(json!({"held": nth + 1}), None)], json!({})).await;
    }
    assert_eq!(saves().await, json!({"hold-out": {"held": 1}}));
    let fate = async |run: &str| api.http.get(run).await["roster"][0]["save"].clone();
    assert_eq!([fate(&first).await, fate(&second).await], ["written", "refused"]);

    let void = [
        (json!({"practice": true}), json!({})),
        (json!({}), json!({"guest": true})),
        (json!({}), json!({"outcome": "error"})),
    ];
    for (nth, (mut order, result)) in (2..).zip(void) {
        (order["mission"], order["seats"]) = (json!("hold-out"), json!([{"account": "ada"}]));
        api.http.created("/runs", order).await;
        assert_eq!(given(nth), json!({"held": 1}));
        let mut seat = saving(json!({"held": 5}), Some(r#"{ "held": 1 }"#));
        seat["scores"] = json!({"held": 5});
        report(&server, nth, &[seat], result).await;
    }
    assert_eq!(saves().await, json!({"hold-out": {"held": 1}}));
    assert_eq!(api.http.get("/missions/hold-out/boards/held").await["entries"], json!([]));

    let open = api.open("bob").await;
    api.http.created(&format!("{open}/seats"), json!({"account": "ada"})).await;
    assert_eq!(server.mock.seen("POST").last().unwrap().json()["save"], json!({"held": 1}));
    let last = api.open("ada").await;
    api.http.call("DELETE", "/accounts/ada", Value::Null).await;
    report(&server, 6, &[saving(json!({"held": 1}), None)], json!({})).await;
    assert_eq!(database.count("SELECT COUNT(*) FROM saves").await, 0);
    for run in [first, last] {
        assert!(!api.http.get(&run).await.to_string().contains("held"));
    }
}

async fn a_board_has_each_accounts_best_of_the_runs_that_count(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let params = json!({"trace": false}).as_object().unwrap().clone().into_iter().collect();
    let board = Board { score: "time".into(), lowest_is_best: true, params };
    api.http.publish(probe_artifact(|manifest| manifest.boards = [("quickest".into(), board)].into()), "").await;
    let order = json!({"mission": "probe", "seats": [{"account": "a"}, {"account": "b"}, {"account": "c"}, {"account": "d", "bot": true}]});
    let mut runs = Vec::new();
    for (nth, (times, trace)) in
        [([30, 20, 1, 1], false), ([10, 25, 1, 1], false), ([2, 2, 2, 2], true)].into_iter().enumerate()
    {
        runs.push(api.http.created("/runs", order.clone()).await["id"].clone());
        let seats: Vec<_> =
            (0..).zip(times).map(|(seat, time)| json!({"scores": {"time": time}, "kicked": seat == 2})).collect();
        report(&server, nth, &seats, json!({"params": {"trace": trace}})).await;
        assert_eq!(Http::answer(server.reporter(nth).0.request("PUT", "/journal").body("journal")).await.0, 204);
    }
    let entry = |rank, account, value: f64, run: usize, recorded| json!([{"rank": rank, "account": account, "value": value, "run": runs[run], "recorded": recorded, "verified": false}]);
    let page = async |query: &str| api.http.get(&format!("/missions/probe/boards/quickest{query}")).await;
    assert_eq!(page("?limit=1").await, json!({"entries": entry(1, "a", 10.0, 1, true), "next": "1"}));
    assert_eq!(page("?after=1").await, json!({"entries": entry(2, "b", 20.0, 0, true), "next": null}));
    api.http.call("DELETE", "/accounts/a", Value::Null).await;
    assert_eq!(page("").await["entries"], entry(1, "b", 20.0, 0, false));
    assert_eq!(api.http.refusal("GET", "/missions/probe/boards/none", Value::Null).await, "404 NOT_FOUND");
}

async fn the_best_hundred_keep_their_recordings(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let runs = [api.open("best").await, api.open("worst").await];
    for (nth, held) in [1000, 1].into_iter().enumerate() {
        report(&server, nth, &[json!({"scores": {"held": held}})], json!({})).await;
        Http::answer(server.reporter(nth).0.request("PUT", "/journal").body("journal")).await;
    }
    let others: Vec<_> =
        (2..=100).map(|held| format!("('hold-out', '+held', 'p{held}', {held}, 0, NULL, 0, NULL)")).collect();
    database.execute(&format!("INSERT INTO board_entries VALUES {}", others.join(", "))).await;
    api.api.verify_entries().await;
    let waiting = "SELECT COUNT(*) FROM board_entries WHERE verify_due_at IS NOT NULL AND verified = 0";
    api.api.verify_entries().await;
    assert_eq!(database.count(waiting).await, 1, "the best waits for a second server, and the 101st for nothing");
    api.clock.advance(Millis::from_secs(400 * 86_400));
    api.api.expire().await;
    let replay = async |run: &str| api.http.call("GET", &format!("{run}/replay"), Value::Null).await.0;
    assert_eq!([replay(&runs[0]).await, replay(&runs[1]).await], [200, 404]);
    let last = api.http.get("/missions/hold-out/boards/held?after=100").await["entries"][0].clone();
    assert_eq!([&last["account"], &last["run"]], [&json!("worst"), &Value::Null]);
}

#[test]
fn a_save_is_refused_past_its_limits_and_dropped_by_a_mission_that_breaks_down() {
    assert_eq!(save_digest(Some(r#"{"b": [2.0], "a": 0.5}"#)), save_digest(Some(r#"{"a":0.5,"b":[2]}"#)));
    let deep = (0..33).fold(json!(1), |inner, _| json!([inner]));
    let commands =
        json!([["keep", 0, {"b": 1, "a": "é"}], ["keep", 0, "x".repeat(4095)], ["keep", 0, deep], ["kept", 0]]);
    for (last, is_kept) in [(json!(["end", "complete"]), true), (json!(["panic", 0]), false)] {
        let mut stage = Stage::new(&[0], json!({"on": {"spawned": commands, "tick": [last]}}), Limits::default());
        stage.at(60.0);
        let log = stage.log.join("\n");
        for words in ["4097 bytes is over the limit of 4096", "nested more than 32 deep", r#"{\"a\":\"é\",\"b\":1}"#] {
            assert!(log.contains(words), "{words}: {log}");
        }
        let result = stage.room.rules().result().unwrap();
        assert_eq!((result.seats[0].save.is_some(), &result.for_players().seats[0].save), (is_kept, &None));
    }
}

async fn fleet(data: &TempDir) -> [Process; 3] {
    let api = Process::start("api", &data.path().join("api"), 0, &[]);
    let [one, two] =
        ["one", "two"].map(|name| Process::start("host", &data.path().join(name), 0, &["--api", &api.url]));
    let are_there = async || api.api().get("/servers").await["servers"].get(1).map(drop);
    until("both servers", are_there).await;
    [api, one, two]
}

#[tokio::test]
async fn holding_out_twice_counts_two_and_another_server_verifies_it_and_shows_it() {
    let data = TempDir::new().unwrap();
    let processes = fleet(&data).await;
    let (http, mut run) = (processes[0].api(), Value::Null);
    for _ in 0..2 {
        let order = json!({"mission": "hold-out", "seats": [{"account": "ada"}], "params": {"seconds": 1, "enemies": 0},
            "timing": {"countdownS": 0, "roundEndS": 0}});
        run = http.created("/runs", order).await;
        let mut player = Client::join(run["seats"][0]["joinUrl"].as_str().unwrap()).await.unwrap();
        assert!(player.next("result").await.unwrap()["result"]["seats"][0]["save"].is_null());
        let record = format!("/runs/{}", run["id"].as_str().unwrap());
        until("its result", async || (http.get(&record).await["status"] == "ended").then_some(())).await;
    }
    assert_eq!(http.get("/accounts/ada").await["saves"], json!({"hold-out": {"held": 2}}));
    let board = async || http.get("/missions/hold-out/boards/held").await["entries"].clone();
    let entries = until("it to be verified", async || Some(board().await).filter(|it| it[0]["verified"] == true)).await;
    assert_eq!(
        entries,
        json!([{"rank": 1, "account": "ada", "value": 2.0, "run": run["id"], "recorded": true, "verified": true}])
    );

    let watching = http.created(&format!("/runs/{}/watch", run["id"].as_str().unwrap()), Value::Null).await;
    let (server, token) = watching["url"].as_str().unwrap().split_once("/watch#token=").unwrap();
    assert_eq!(Http::new(server, token).get("/replay").await["result"]["run"], run["id"]);
}

#[tokio::test]
async fn a_level_reads_a_save_at_joining_and_writes_it_at_leaving_and_when_it_moves() {
    let data = TempDir::new().unwrap();
    let processes = fleet(&data).await;
    let http = processes[0].api();
    http.publish(probe_as("level@1.0.0"), "").await;
    let join = async |url: &Value| Client::join(&format!("{}&follows=1", url.as_str().unwrap())).await.unwrap();
    let keep = async |player: &mut Client, coins: u32| {
        player.find(|message| message["gate"] == "live").await.unwrap();
        let commands = json!([["keep", 0, {"coins": coins}], ["notice", "all", "kept"]]);
        player.send(json!({"type": "action", "name": "do", "value": commands})).await;
        player.find(|message| message["text"] == "kept").await.unwrap();
    };
    let until_saved = async |coins: u32| {
        let is_saved = async || (http.get("/accounts/ada").await["saves"]["level"]["coins"] == coins).then_some(());
        until(&format!("{coins} coins"), is_saved).await;
    };
    let mut player = join(&http.call("POST", "/levels/level/play", json!({"account": "ada"})).await.1["joinUrl"]).await;
    keep(&mut player, 1).await;
    player.send(json!({"type": "leave"})).await;
    player.closed().await;
    // Each later write is taken only if its room had read the one before.
    let mut player = join(&player.welcome["rejoinUrl"]).await;
    until_saved(1).await;
    keep(&mut player, 2).await;
    let its_own = processes[1..].iter().find(|it| player.welcome["rejoinUrl"].as_str().unwrap().contains(&it.url[4..]));
    its_own.unwrap().terminate();
    let mut player = join(&player.next("moved").await.unwrap()["joinUrl"]).await;
    until_saved(2).await;
    keep(&mut player, 3).await;
    drop(player);
    until_saved(3).await;
}
