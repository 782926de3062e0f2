//! What the API stores. Each test runs on SQLite and on PostgreSQL.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

use futures_util::future::join_all;
use runhost_api::Webhook;
use runhost_protocol::scene::Mode;
use runhost_protocol::{Digest, Millis};
use serde_json::{Value, json};

use crate::harness::*;

on_both!(
    a_published_version_never_changes_and_can_be_rolled_back,
    a_mission_that_was_published_before_its_id_was_bundled_keeps_it,
    a_result_is_taken_once,
    a_repeated_request_gets_the_same_run_from_any_process,
    a_lost_run_says_why_and_a_late_result_is_still_taken,
    runs_and_events_are_listed_in_pages,
    webhooks_are_signed_and_retried_under_one_id_across_a_restart,
    an_account_is_erased_and_old_runs_expire,
    players_go_to_the_fullest_level_room_with_a_place,
    a_failing_database_is_a_503,
);

fn version(version: &str, retries: u32) -> bytes::Bytes {
    probe_artifact(|manifest| (manifest.info.version, manifest.info.retries) = (version.into(), retries))
}

async fn a_mission_that_was_published_before_its_id_was_bundled_keeps_it(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let [old, new] = ["1.0.0", "3.0.0"].map(|number| {
        probe_artifact(|manifest| (manifest.info.id, manifest.info.version) = ("bank-job".into(), number.into()))
    });
    assert_eq!(api.http.publish(new.clone(), "").await.1["code"], "BUNDLED_ID");

    // What release 0.1 stored for it.
    api.http.publish(version("1.0.0", 0), "").await;
    database.execute("UPDATE missions SET id = 'bank-job'; UPDATE versions SET mission = 'bank-job'").await;
    let played = async |mission: &str| {
        let request = json!({"mission": mission, "seats": [{"account": "a"}]});
        api.http.created("/runs", request).await;
        server.mock.seen("PUT").pop().unwrap().json()["artifactDigest"].clone()
    };
    assert_eq!(api.http.publish(old, "").await.1["code"], "VERSION_EXISTS");
    assert_eq!(played("bank-job").await, json!(Digest::of(&version("1.0.0", 0))));
    assert_eq!(api.http.publish(new.clone(), "").await.0, 201);
    assert_eq!(played("bank-job").await, json!(Digest::of(&new)));
    let listed = api.http.get("/missions").await;
    let entries = listed["missions"].as_array().unwrap().iter().filter(|entry| entry["id"] == "bank-job");
    assert_eq!(entries.map(|entry| &entry["versions"]).collect::<Vec<_>>(), [&json!(["1.0.0", "3.0.0"])]);
}

async fn a_published_version_never_changes_and_can_be_rolled_back(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let code = |(status, answer): (u16, Value)| format!("{status} {}", answer["code"].as_str().unwrap_or_default());
    let [one, two, ten] = ["1.0.0", "1.2.0", "1.10.0"].map(|number| version(number, 0));
    assert_eq!(
        api.http.publish(one.clone(), "").await,
        (201, json!({"digest": Digest::of(&one), "mission": "probe", "version": "1.0.0"}))
    );
    assert_eq!(api.http.publish(one.clone(), "").await.0, 200);
    assert_eq!(code(api.http.publish(version("1.0.0", 1), "").await), "409 VERSION_EXISTS");
    assert_eq!(
        code(api.http.publish(probe_artifact(|manifest| manifest.info.id = "city".into()), "").await),
        "409 BUNDLED_ID"
    );
    assert_eq!(
        code(api.http.publish(probe_artifact(|manifest| manifest.maps.push("none".into())), "").await),
        "422 BAD_ARTIFACT"
    );
    assert_eq!(code(api.http.publish("<html>".into(), "").await), "422 BAD_ARTIFACT");

    let played = async |mission: &str| {
        api.http.created("/runs", json!({"mission": mission, "seats": [{"account": "a"}]})).await;
        server.mock.seen("PUT").pop().unwrap().json()["artifactDigest"].clone()
    };
    api.http.publish(two.clone(), "").await;
    api.http.publish(ten.clone(), "?current=false").await;
    assert_eq!(
        [played("probe").await, played("probe@1.10.0").await, played(&Digest::of(&one).to_string()).await],
        [&two, &ten, &one].map(|file| json!(Digest::of(file)))
    );
    assert_eq!(
        api.http.refusal("PUT", "/missions/probe/current", json!({"version": "9.0.0"})).await,
        "404 UNKNOWN_MISSION"
    );
    assert_eq!(api.http.refusal("PUT", "/missions/probe/current", json!({"version": "1.0.0"})).await, "200");
    assert_eq!(played("probe").await, json!(Digest::of(&one)));
    let listed = &api.http.get("/missions").await["missions"][runhost_bundled::ids().count()];
    assert_eq!((&listed["version"], &listed["versions"]), (&json!("1.0.0"), &json!(["1.0.0", "1.2.0", "1.10.0"])));
    assert_eq!(api.http.get("/runs").await["runs"][3]["version"], "1.2.0", "an open run stays on its version");

    let url = server.mock.seen("PUT").pop().unwrap().json()["artifactUrl"].as_str().unwrap().to_owned();
    assert_eq!(Http::new(&url, "").request("GET", "").send().await.unwrap().bytes().await.unwrap(), one);
    assert_eq!(
        Http::new(url.replace(&Digest::of(&one).hex(), &Digest::of(&two).hex()), "")
            .refusal("GET", "", Value::Null)
            .await,
        "401 UNAUTHORIZED"
    );
}

async fn a_result_is_taken_once(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let (run, other) = (api.open("a").await, api.open("b").await);
    let ((http, result), (others, _)) = (server.reporter(0), server.reporter(1));
    assert_eq!(http.with_token(SECRET).refusal("POST", "/result", result.clone()).await, "401 UNAUTHORIZED");
    assert_eq!(others.refusal("POST", "/result", result.clone()).await, "409 RUN_OVER");
    assert_eq!(join_all((0..8).map(|_| server.report(0))).await, ["204"; 8]);
    let mut changed = result.clone();
    changed["outcome"] = "failed".into();
    assert_eq!(http.refusal("POST", "/result", changed).await, "409 RESULT_DIFFERS");
    assert_eq!(api.http.refusal("DELETE", &run, Value::Null).await, "204");
    assert_eq!(
        (api.status(&run).await, &api.http.get(&run).await["result"], api.status(&other).await),
        ("ended".into(), &result, "open".into())
    );
    assert_eq!(api.http.get("/events").await["events"].as_array().unwrap().len(), 3);
}

async fn a_repeated_request_gets_the_same_run_from_any_process(database: Database) {
    let server = FakeServer::new();
    let apis = [TestApi::start(&database, &[&server]).await, TestApi::start(&database, &[&server]).await];
    let open = |n: usize, account: &str| {
        Http::answer(
            apis[n % 2].http.request("POST", "/runs").header("idempotency-key", "k").json(&TestApi::solo_run(account)),
        )
    };
    server.state.lock().refusal = Some((503, "FULL"));
    assert_eq!(open(0, "a").await.1["code"], "CITY_BUSY");
    server.state.lock().refusal = None;
    let answers = join_all((0..10).map(|n| open(n, "a"))).await;
    assert!(answers.iter().all(|(status, run)| *status == 201 && run["id"] == answers[0].1["id"]), "{answers:?}");
    assert_eq!((server.asked(), &open(1, "b").await.1["code"]), (2, &json!("IDEMPOTENCY_MISMATCH")));
}

async fn a_lost_run_says_why_and_a_late_result_is_still_taken(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let (unvisited, vanished, silent) = (api.open("a").await, api.open("b").await, api.open("c").await);
    server.state.lock().rooms[1]["players"] = 1.into();
    api.api.sweep().await;
    api.clock.advance(Millis::from_secs(120));
    server.state.lock().rooms.drain(..2);
    api.api.sweep().await;
    assert_eq!(
        [api.status(&unvisited).await, api.status(&vanished).await, api.status(&silent).await],
        ["lost noShow", "lost roomVanished", "open"]
    );

    let last_heard = api.http.get(&silent).await["lastHeardAt"].clone();
    server.state.lock().is_down = true;
    for (wait, status) in [(500_000, "open"), (299_999, "open"), (1, "lost serverSilent")] {
        api.clock.advance(Millis(wait));
        api.api.sweep().await;
        assert_eq!(api.status(&silent).await, status, "the silence counts from when it was first noticed");
    }
    let lost = api.http.get(&silent).await;
    assert_eq!((&lost["lastHeardAt"], lost["server"].as_str()), (&last_heard, server.mock.url.strip_prefix("http://")));
    assert_eq!((server.report(2).await, api.status(&silent).await), ("204".into(), "ended".into()));
}

async fn runs_and_events_are_listed_in_pages(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let mut runs = Vec::new();
    for account in ["a", "b'; --", "a", "c", "a"] {
        runs.push(api.open(account).await);
    }
    server.report(0).await;
    server.state.lock().rooms[3]["open"] = json!([2]);
    api.api.sweep().await;
    let list = async |query: &str| {
        let page = api.http.get(&format!("/runs?{query}")).await;
        let place = |run: &Value| runs.iter().position(|path| path.ends_with(run["id"].as_str().unwrap())).unwrap();
        (
            page["runs"].as_array().unwrap().iter().map(place).collect::<Vec<_>>(),
            page["next"].as_str().map(str::to_owned),
        )
    };
    let (first, next) = list("account=a&limit=2").await;
    assert_eq!(
        (first, list(&format!("account=a&limit=2&after={}", next.unwrap())).await),
        (vec![4, 2], (vec![0], None))
    );
    assert_eq!(
        [list("status=ended").await.0, list("openSeat=true").await.0, list("account=b'; --&mission=hold-out").await.0],
        [[0], [3], [1]]
    );
    assert_eq!([list("outcome=complete").await.0, list("outcome=error").await.0], [vec![0], vec![]]);
    let next = api.http.get("/events?limit=5").await["next"].as_str().unwrap().to_owned();
    let rest = api.http.get(&format!("/events?after={next}")).await;
    assert_eq!((rest["events"].as_array().unwrap().len(), &rest["events"][0]["type"]), (1, &json!("run.ended")));
    assert_eq!(api.http.refusal("GET", "/runs?limit=0", Value::Null).await, "400 BAD_REQUEST");
}

async fn webhooks_are_signed_and_retried_under_one_id_across_a_restart(database: Database) {
    const WEBHOOK_SECRET: &str = "whsec_cnVuaG9zdCB0ZXN0IHdlYmhvb2sga2V5IDEyMzQ1Ng==";
    let (server, status) = (FakeServer::new(), Arc::new(AtomicU16::new(500)));
    let answer = status.clone();
    let backend = Mock::start(move |_| Some((answer.load(Ordering::SeqCst), "".into())));
    let servers = [&server];
    let start = || {
        TestApi::with(&database, &servers, |config| {
            config.webhook = Some(Webhook::new(&backend.url, &[("SECRET", WEBHOOK_SECRET.into())]).unwrap())
        })
    };
    let api = start().await;
    let run = api.open("a").await;
    server.report(0).await;
    tokio::join!(api.api.deliver_webhooks(), api.api.deliver_webhooks());
    assert_eq!(backend.seen("POST").len(), 2);

    status.store(200, Ordering::SeqCst);
    let restarted = start().await;
    for _ in 0..2 {
        restarted.clock.advance(Millis::from_secs(100));
        restarted.api.deliver_webhooks().await;
    }
    let mut seen = Vec::new();
    for delivery in backend.seen("POST") {
        standardwebhooks::Webhook::new(WEBHOOK_SECRET).unwrap().verify(&delivery.body, &delivery.headers).unwrap();
        let event = delivery.json();
        assert_eq!(delivery.headers["webhook-id"], event["id"].as_str().unwrap());
        seen.push(format!("/runs/{} {}", event["id"].as_str().unwrap(), event["data"]["result"]["outcome"]));
    }
    seen.sort();
    assert_eq!(
        seen,
        ["-ended \"complete\"", "-ended \"complete\"", "-open null", "-open null"].map(|rest| format!("{run}{rest}"))
    );
}

async fn an_account_is_erased_and_old_runs_expire(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let runs = [api.open("zoë").await, api.open("zoë").await, api.open("other").await];
    let finish = async |nth: usize| {
        assert_eq!(server.report(nth).await, "204");
        assert_eq!(Http::answer(server.reporter(nth).0.request("PUT", "/journal").body("a journal")).await.0, 204);
    };
    let recordings = async || {
        join_all(runs.iter().map(async |run| api.http.call("GET", &format!("{run}/replay"), Value::Null).await.0)).await
    };
    finish(0).await;
    finish(2).await;
    assert_eq!(recordings().await, [200, 404, 200]);
    assert_eq!(api.http.call("DELETE", "/accounts/zoë", Value::Null).await, (200, json!({"runs": 2})));
    finish(0).await;
    finish(1).await;
    assert_eq!(recordings().await, [404, 404, 200]);
    let everything = json!([api.http.get("/runs").await, api.http.get("/events").await]).to_string();
    assert!(!everything.contains("zoë") && everything.contains("\"erased\"") && everything.contains("\"other\""));

    let open = api.open("a").await;
    for (days, recordings_left, runs_left) in [(29, 1, 4), (2, 0, 4), (335, 0, 1)] {
        api.clock.advance(Millis::from_secs(days * 86_400));
        api.api.expire().await;
        let left = recordings().await.into_iter().filter(|status| *status == 200).count();
        assert_eq!((left, api.http.get("/runs").await["runs"].as_array().unwrap().len()), (recordings_left, runs_left));
    }
    assert_eq!(api.status(&open).await, "open");
}

async fn players_go_to_the_fullest_level_room_with_a_place(database: Database) {
    let server = FakeServer::new();
    let city = Digest::of(runhost_bundled::mission("city").unwrap());
    let room = |players: u32| json!({"id": format!("of-{players}"), "mission": "city", "digest": city, "players": players, "capacity": 16});
    server.state.lock().rooms = vec![room(16), room(3), room(15)];
    let apis = [TestApi::start(&database, &[&server]).await, TestApi::start(&database, &[&server]).await];
    let play = async |n: usize, level: &str, player: Value| {
        apis[n].http.call("POST", &format!("/levels/{level}/play"), player).await.1
    };
    assert_eq!(
        [&play(0, "city", json!({"account": "a"})).await["room"], &play(1, "city", Value::Null).await["room"]],
        ["of-15", "of-3"]
    );
    assert_eq!(play(1, "city", json!({"account": "a"})).await["room"], "of-15", "asking again takes no second place");

    let crowd = join_all((0..28).map(|_| play(0, "city", Value::Null))).await;
    assert_eq!((crowd.iter().filter(|ticket| ticket["room"] == "of-3").count(), server.asked()), (12, 1));

    let level = |version: &str| {
        probe_artifact(|manifest| (manifest.info.mode, manifest.info.version) = (Mode::Level, version.into()))
    };
    apis[0].http.publish(level("1.0.0"), "").await;
    let old = play(0, "probe", json!({"account": "a"})).await;
    apis[0].http.publish(level("2.0.0"), "").await;
    assert_ne!(play(0, "probe", json!({"account": "b"})).await["room"], old["room"], "versions don't mix");
    assert_eq!(
        [&play(0, "probe", Value::Null).await["code"], &play(0, "hold-out", Value::Null).await["code"]],
        ["FORBIDDEN", "BAD_RUN"]
    );
}

async fn a_failing_database_is_a_503(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let run = api.open("a").await;
    database.execute("ALTER TABLE new_events RENAME TO away").await;
    assert_eq!((server.report(0).await, api.status(&run).await), ("503 UNAVAILABLE".into(), "open".into()));
    database.execute("ALTER TABLE away RENAME TO new_events").await;
    assert_eq!((server.report(0).await, api.status(&run).await), ("204".into(), "ended".into()));
}
