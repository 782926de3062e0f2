//! What a creator owns, sees and may use.

use runhost_api::Quotas;
use runhost_protocol::{Millis, RELEASE};
use serde_json::{Value, json};

use crate::harness::*;

on_both!(
    an_id_belongs_to_whoever_publishes_it_first,
    a_creator_sees_its_own_missions_runs_without_their_players,
    quotas_refuse_with_their_limit_and_change_nothing,
    labels_choose_the_servers_and_a_creator_has_no_say,
    statements_are_summed_once_by_run_mission_and_creator,
);

async fn creator(api: &TestApi, name: &str) -> Http {
    api.http.new_key(&["read", "runs", "publish"], Some(name)).await
}

fn practice(mission: &str) -> Value {
    json!({"mission": mission, "practice": true, "seats": [{"account": "player-1", "party": "party-1"}]})
}

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

async fn an_id_belongs_to_whoever_publishes_it_first(database: Database) {
    let api = TestApi::start(&database, &[]).await;
    let (ada, eve) = (creator(&api, "ada").await, creator(&api, "eve").await);
    assert_eq!(api.http.publish(probe_as("house@1.0.0"), "").await.0, 201);
    assert_eq!(ada.publish(probe_as("house@2.0.0"), "").await.0, 403);
    assert_eq!(ada.publish(probe_as("house@1.0.0"), "").await.0, 403);
    assert_eq!(ada.publish(probe_as("hold-out@9.0.0"), "").await.0, 409);

    let (first, second) =
        tokio::join!(ada.publish(probe_as("race@1.0.0"), ""), eve.publish(probe_as("race@2.0.0"), ""));
    let (winner, loser) = if first.0 == 201 { (("ada", ada), eve) } else { (("eve", eve), ada) };
    assert_eq!((first.0.min(second.0), first.0.max(second.0)), (201, 403));
    assert_eq!(
        creator(&api, winner.0).await.publish(probe_as("race@3.0.0"), "").await.0,
        201,
        "with another of its keys"
    );
    assert_eq!(each(&winner.1.get("/missions").await["missions"], "id"), json!(["race"]));
    assert_eq!(database.count("SELECT COUNT(*) FROM versions").await, 3);

    assert_eq!(
        (&loser.get("/missions").await["missions"], &loser.get("/versions").await["versions"]),
        (&json!([]), &json!([]))
    );
    assert_eq!(loser.refusal("GET", &format!("/versions?creator={}", winner.0), Value::Null).await, "403 FORBIDDEN");
    assert_eq!(loser.refusal("GET", "/missions/race/versions/3.0.0", Value::Null).await, "404 UNKNOWN_MISSION");
    assert_eq!(
        loser.refusal("PUT", "/missions/race/current", json!({"version": "3.0.0"})).await,
        "404 UNKNOWN_MISSION"
    );
    for name in ["race", "racer", "house", "hold-out"] {
        let (status, answer) = loser.call("POST", "/runs", practice(name)).await;
        assert_eq!((status, &answer["message"]), (404, &json!(format!("you have no mission or version {name:?}"))));
    }

    let (all, mut paged, mut after) = (api.http.get("/missions").await, Vec::new(), Some(String::new()));
    while let Some(query) = after {
        let page = api.http.get(&format!("/missions?limit=4{query}")).await;
        paged.extend(page["missions"].as_array().unwrap().clone());
        after = page["next"].as_str().map(|next| format!("&after={next}"));
    }
    assert_eq!(json!(paged), all["missions"]);
}

async fn a_creator_sees_its_own_missions_runs_without_their_players(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let ada = creator(&api, "ada").await;
    ada.publish(probe_as("adas@1.0.0"), "").await;
    let mut order = practice("adas");
    order["metadata"] = json!({"stake": "secret-1"});
    let run = format!("/runs/{}", api.http.created("/runs", order).await["id"].as_str().unwrap());
    api.open("player-1").await;
    assert_eq!(ada.refusal("POST", &format!("{run}/seats/0/join-url"), Value::Null).await, "403 FORBIDDEN");
    assert_eq!(ada.refusal("DELETE", &run, Value::Null).await, "403 FORBIDDEN");
    assert_eq!(ada.refusal("GET", "/runs?account=player-1", Value::Null).await, "403 FORBIDDEN");
    server.report(0).await;

    let (whole, listed) = (api.http.get(&run).await.to_string(), ada.get("/runs").await);
    assert_eq!(listed["runs"], json!([ada.get(&run).await]));
    assert_eq!(listed["runs"][0]["result"]["outcome"], "complete");
    for private in ["player-1", "party-1", "secret-1"] {
        assert!(whole.contains(private) && !listed.to_string().contains(private), "{private}");
    }

    api.http.call("PUT", "/missions/adas/versions/1.0.0", json!({"state": "live"})).await;
    let own = ada.created("/runs", json!({"mission": "adas", "seats": [{"account": "a"}]})).await;
    assert_eq!(api.http.get(&format!("/runs/{}", own["id"].as_str().unwrap())).await["practice"], true);
    let mut lingers = json!({"mission": "adas", "seats": [{"account": "a"}], "timing": {"closeAfterS": 3600}});
    ada.created("/runs", lingers.clone()).await;
    let order = server.mock.seen("PUT")[3].json()["run"].clone();
    assert_eq!((&order["guest"], order["timing"]["closeAfterS"].as_f64()), (&json!(true), Some(20.0)));
    let (reporter, mut result) = server.reporter(3);
    result["guest"] = true.into();
    assert_eq!(reporter.refusal("POST", "/result", result).await, "204");
    let in_lobby = api.lobby(&format!("/runs/{}", order["id"].as_str().unwrap()));
    assert!(in_lobby.get("").await["message"].as_str().unwrap().contains("no run of the lobby"));
    lingers["metadata"] = json!({"stake": 100});
    assert_eq!(ada.refusal("POST", "/runs", lingers).await, "403 FORBIDDEN");
}

async fn quotas_refuse_with_their_limit_and_change_nothing(database: Database) {
    let server = FakeServer::new();
    let quotas = Quotas { storage_mib: 1, uploads: 3, changes: 5, open_runs: 1 };
    let api = TestApi::with(&database, &[&server], |config| config.quotas = quotas).await;
    let (ada, eve) = (creator(&api, "ada").await, creator(&api, "eve").await);
    let says =
        |(status, answer): (u16, Value), words: &str| (status, answer["message"].as_str().unwrap().contains(words));
    assert_eq!(ada.publish(probe_as("adas@1.0.0"), "").await.0, 201);
    for _ in 0..2 {
        assert_eq!(ada.publish("no wasm".into(), "").await.0, 422);
    }
    assert_eq!(says(ada.publish(probe_as("adas@2.0.0"), "").await, "3 uploads an hour"), (429, true));
    assert_eq!(eve.publish(probe_as("eves@1.0.0"), "").await.0, 201);

    let run = format!("/runs/{}", ada.created("/runs", practice("adas")).await["id"].as_str().unwrap());
    assert_eq!(says(ada.call("POST", "/runs", practice("adas")).await, "1 open runs"), (429, true));
    api.http.created("/runs", practice("adas")).await;
    for _ in 0..2 {
        assert_eq!(ada.refusal("DELETE", &run, Value::Null).await, "204");
    }
    ada.created("/runs", practice("adas")).await;
    assert_eq!(says(ada.call("DELETE", &run, Value::Null).await, "5 changes an hour"), (429, true));
    assert_eq!((server.asked(), database.count("SELECT COUNT(*) FROM runs").await), (3, 3));

    let fit = (1 << 20) / probe_as("adas@1.0.0").len();
    for version in 2..=fit + 1 {
        api.clock.advance(Millis::from_secs(3600));
        let answer = ada.publish(probe_as(&format!("adas@{version}.0.0")), "").await;
        assert!(if version <= fit { answer.0 == 201 } else { says(answer, "1 MiB") == (409, true) }, "{version}");
    }
    assert_eq!(ada.get("/versions").await["versions"].as_array().unwrap().len(), fit);
    assert_eq!(ada.publish(probe_as("adas@1.0.0"), "").await.0, 200);
}

async fn labels_choose_the_servers_and_a_creator_has_no_say(database: Database) {
    let servers = [("eu", "ranked"), ("us", "ranked"), ("us", "open")].map(|(region, pool)| {
        FakeServer::with_health(
            json!({"release": RELEASE, "capacity": 100, "labels": {"region": region, "pool": pool}}),
        )
    });
    let labels = [("pool".to_owned(), "open".to_owned())].into();
    let api = TestApi::with(&database, &servers.each_ref(), |config| config.creator_labels = labels).await;
    let ada = creator(&api, "ada").await;
    ada.publish(probe_as("adas@1.0.0"), "").await;
    let placed = |mission: &str, labels: Value| {
        let mut order = practice(mission);
        order["placement"] = json!({"labels": labels});
        order
    };
    for _ in 0..2 {
        api.http.created("/runs", placed("hold-out", json!({"region": "eu"}))).await;
        api.http.created("/runs", practice("adas")).await;
        ada.created("/runs", practice("adas")).await;
    }
    let level = json!({"account": "a", "placement": {"labels": {"region": "us", "pool": "open"}}});
    assert_eq!(api.http.refusal("POST", "/levels/city/play", level).await, "200");
    assert_eq!(ada.refusal("POST", "/runs", placed("adas", json!({"region": "us"}))).await, "403 FORBIDDEN");
    for labels in [json!({"pool": "ranked"}), json!({"region": ""}), json!({"region": "x".repeat(60)})] {
        assert_eq!(api.http.refusal("POST", "/runs", placed("adas", labels)).await, "422 BAD_RUN");
    }
    let (status, answer) = api.http.call("POST", "/runs", placed("adas", json!({"region": "eu"}))).await;
    assert!(status == 503 && answer["message"].as_str().unwrap().contains("pool=open and region=eu"), "{answer}");
    assert_eq!(servers.each_ref().map(FakeServer::asked), [2, 0, 5]);
}

async fn statements_are_summed_once_by_run_mission_and_creator(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let ada = creator(&api, "ada").await;
    for name in ["one@1.0.0", "two@1.0.0"] {
        ada.publish(probe_as(name), "").await;
    }
    let mut runs = Vec::new();
    for (nth, mission) in ["one", "one", "two", "hold-out"].into_iter().enumerate() {
        let run = api.http.created("/runs", practice(mission)).await["id"].as_str().unwrap().to_owned();
        let room = Http::new(server.mock.seen("PUT")[nth].json()["statementUrl"].as_str().unwrap(), "");
        // The second of `a` overtakes its first, and `b` is the run's next server.
        for (stint, seconds) in [("a", 2), ("a", 1), ("b", 1)] {
            let log = json!({"lines": [{"atS": 0.5, "text": format!("{stint}\0{seconds}")}], "dropped": 0});
            let statement = json!({"stint": format!("{run}{stint}"), "run": run, "mission": mission, "version": "1.0.0",
                "cpuUs": seconds * 1_000_000, "fuel": seconds * 10, "playerMs": seconds * 4000, "log": log});
            assert_eq!(room.refusal("PUT", "x", statement.clone()).await, "401 UNAUTHORIZED");
            assert_eq!(room.refusal("PUT", "", statement).await, "204");
        }
        runs.push(run);
    }
    let sum = |of: &str, runs: u32| {
        let times = f64::from(runs);
        json!({"of": of, "runs": runs, "cpuS": 3.0 * times, "fuel": 30.0 * times, "playerS": 12.0 * times})
    };
    assert_eq!(api.http.get("/usage").await["usage"], json!([sum("hold-out", 1), sum("one", 2), sum("two", 1)]));
    assert_eq!(api.http.get("/usage?by=creator").await["usage"], json!([sum("ada", 3)]));
    assert_eq!(ada.get("/usage?limit=1").await, json!({"usage": [sum("one", 2)], "next": "one"}));
    assert_eq!(ada.get("/usage?after=one").await["usage"], json!([sum("two", 1)]));
    assert_eq!(ada.get(&format!("/usage?by=run&run={}", runs[0])).await["usage"], json!([sum(&runs[0], 1)]));
    assert_eq!(ada.get(&format!("/usage?run={}", runs[3])).await["usage"], json!([]));
    assert_eq!(api.http.get("/usage?to=2001-01-01T00:00:00Z").await["usage"], json!([]));
    assert_eq!(api.http.refusal("GET", "/usage?from=today", Value::Null).await, "400 BAD_REQUEST");

    server.state.lock().is_down = true;
    let log = format!("/runs/{}/log", runs[0]);
    assert_eq!(each(&ada.get(&log).await["lines"], "text"), json!(["a\u{0}2", "b\u{0}1"]));
    api.http.call("DELETE", "/accounts/player-1", Value::Null).await;
    assert_eq!(ada.get(&log).await["lines"], json!([]));
}
