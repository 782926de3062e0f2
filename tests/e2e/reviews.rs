//! A version's way from its upload to its players, and what else an operator mends through the API.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

use runhost_api::Webhook;
use runhost_protocol::{Digest, Millis, RELEASE};
use serde_json::{Value, json};

use crate::harness::*;

on_both!(
    a_held_version_opens_only_as_practice_and_a_disabled_one_never,
    a_first_upload_that_is_not_current_leaves_the_bare_id_unplayable,
    a_runs_record_and_events_carry_its_metadata_and_roster,
    a_failed_webhook_is_listed_until_it_is_redelivered,
    only_a_dead_server_is_forgotten,
);

async fn set(api: &TestApi, version: &str, state: &str) {
    let path = format!("/missions/{}", version.replace('@', "/versions/"));
    assert_eq!(api.http.call("PUT", &path, json!({"state": state})).await.1["state"], state);
}

/// The version that it opens, or the refusal.
async fn open(api: &TestApi, mission: &str, practice: bool) -> String {
    let order = json!({"mission": mission, "practice": practice, "seats": [{"account": "a"}]});
    let answer = api.http.call("POST", "/runs", order).await.1;
    let Some(run) = answer["id"].as_str() else { return answer["code"].as_str().unwrap().to_owned() };
    api.http.get(&format!("/runs/{run}")).await["version"].as_str().unwrap().to_owned()
}

async fn a_held_version_opens_only_as_practice_and_a_disabled_one_never(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let ada = api.http.new_key(&["publish"], Some("ada")).await;
    let is_in_lobby = async || api.lobby("").get("").await.to_string().contains("\"adas\"");
    let digest = Digest::of(&probe_as("adas@1.0.0")).to_string();
    assert_eq!(ada.publish(probe_as("adas@1.0.0"), "").await.1["held"], true);
    for name in ["adas", "adas@1.0.0", &digest] {
        assert_eq!([open(&api, name, false).await, open(&api, name, true).await], ["VERSION_HELD", "1.0.0"]);
    }
    assert!(!is_in_lobby().await);
    assert_eq!(api.lobby("/parties").refusal("POST", "", json!({"mission": "adas"})).await, "409 VERSION_HELD");

    set(&api, "adas@1.0.0", "live").await;
    ada.publish(probe_as("adas@2.0.0"), "").await;
    assert_eq!(api.http.get("/versions?state=held").await["versions"][0]["version"], "2.0.0");
    assert!(is_in_lobby().await && open(&api, "adas", false).await == "1.0.0", "a held one takes no live one's place");
    set(&api, "adas@2.0.0", "live").await;
    assert_eq!(open(&api, "adas", false).await, "2.0.0");
    assert_eq!(api.http.get("/runs?version=2.0.0").await["runs"].as_array().unwrap().len(), 1);

    set(&api, "adas@1.0.0", "disabled").await;
    assert_eq!(ada.publish(probe_as("adas@1.0.0"), "").await.0, 200);
    assert_eq!([open(&api, "adas@1.0.0", true).await, open(&api, &digest, true).await], ["VERSION_DISABLED"; 2]);
    assert_eq!(api.http.call("GET", &format!("/artifacts/{digest}"), Value::Null).await.0, 200);
    let bundled = format!("hold-out@{}", open(&api, "hold-out", false).await);
    set(&api, &bundled, "disabled").await;
    assert_eq!(open(&api, "hold-out", false).await, "VERSION_DISABLED");

    assert_eq!(ada.publish(probe_as("level@1.0.0"), "").await.0, 201);
    let play = async |body| api.http.refusal("POST", "/levels/level/play", body).await;
    assert_eq!(play(json!({"account": "a", "practice": true})).await, "409 VERSION_HELD");
    assert_eq!(play(json!({"account": "a", "private": "p"})).await, "409 VERSION_HELD");
    assert_eq!(play(json!({"account": "a", "private": "p", "practice": true})).await, "200");
}

async fn a_first_upload_that_is_not_current_leaves_the_bare_id_unplayable(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    api.http.publish(probe_as("new@1.0.0"), "?current=false").await;
    assert_eq!([open(&api, "new", false).await, open(&api, "new@1.0.0", false).await], ["UNKNOWN_MISSION", "1.0.0"]);
    assert!(!api.lobby("").get("").await.to_string().contains("\"new\""));
    api.http.call("PUT", "/missions/new/current", json!({"version": "1.0.0"})).await;
    assert_eq!(open(&api, "new", false).await, "1.0.0");
}

async fn a_runs_record_and_events_carry_its_metadata_and_roster(database: Database) {
    let server = FakeServer::new();
    let api = TestApi::start(&database, &[&server]).await;
    let seats = json!([{"account": "ada", "party": "p"}, {"account": "bob", "bot": true}]);
    let order = |metadata: &Value| json!({"mission": "hold-out", "seats": seats, "metadata": metadata});
    assert_eq!(api.http.refusal("POST", "/runs", order(&json!("x".repeat(4095)))).await, "422 BAD_RUN");
    let metadata = json!({"match": 7, "note": "a\0b"});
    let run = format!("/runs/{}", api.http.created("/runs", order(&metadata)).await["id"].as_str().unwrap());
    assert!(!server.mock.seen("PUT")[0].json().to_string().contains("note"));
    api.http.call("DELETE", &run, Value::Null).await;
    api.http.call("DELETE", "/accounts/bob", Value::Null).await;
    let roster = json!([
        {"seat": 0, "account": "ada", "team": 0, "party": "p", "bot": false},
        {"seat": 1, "account": "erased", "team": 0, "party": null, "bot": true},
    ]);
    let (events, listed) = (api.http.get("/events").await, api.http.get("/runs").await);
    for record in
        [&api.http.get(&run).await, &listed["runs"][0], &events["events"][0]["data"], &events["events"][1]["data"]]
    {
        assert_eq!((&record["metadata"], &record["roster"]), (&metadata, &roster));
    }
}

async fn a_failed_webhook_is_listed_until_it_is_redelivered(database: Database) {
    let (server, status) = (FakeServer::new(), Arc::new(AtomicU16::new(410)));
    let answer = status.clone();
    let backend = Mock::start(move |_| Some((answer.load(Ordering::SeqCst), "".into())));
    let webhook = Webhook::new(&backend.url, &[("SECRET", format!("whsec_{}", "A".repeat(32)))]).unwrap();
    let api = TestApi::with(&database, &[&server], |config| config.webhook = Some(webhook)).await;
    api.open("a").await;
    api.api.deliver_webhooks().await;
    let failed = api.http.get("/webhooks/failed").await["webhooks"][0].clone();
    assert!(
        failed["failure"].as_str().unwrap().contains("410") && failed["tries"] == 1 && failed["nextTryAt"].is_null()
    );

    status.store(200, Ordering::SeqCst);
    let again = format!("/webhooks/{}/redeliver", failed["event"]["id"].as_str().unwrap());
    assert_eq!(api.http.refusal("POST", &again, Value::Null).await, "204");
    assert_eq!(api.http.refusal("POST", "/webhooks/none/redeliver", Value::Null).await, "404 NOT_FOUND");
    api.api.deliver_webhooks().await;
    assert_eq!(
        backend.seen("POST").iter().map(|seen| seen.json()).collect::<Vec<_>>(),
        [failed["event"].clone(), failed["event"].clone()]
    );
    assert_eq!(api.http.get("/webhooks/failed").await["webhooks"], json!([]));
}

async fn only_a_dead_server_is_forgotten(database: Database) {
    let (server, api) = (FakeServer::new(), TestApi::start(&database, &[]).await);
    api.heartbeat("one", &server, json!({"release": RELEASE, "capacity": 100})).await;
    let run = api.open("a").await;
    assert_eq!(api.http.refusal("DELETE", "/servers/one", Value::Null).await, "409 SERVER_IN_USE");
    server.state.lock().is_down = true;
    api.clock.advance(Millis::from_secs(10));
    assert_eq!(api.http.refusal("DELETE", "/servers/one", Value::Null).await, "204");
    api.api.sweep().await;
    assert_eq!((api.http.get("/servers").await["servers"].clone(), api.status(&run).await), (json!([]), "open".into()));
}
