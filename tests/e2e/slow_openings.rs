//! What the API does while a server takes long over a room, as it does when it must compile.

use std::time::Duration;

use runhost_protocol::Millis;
use runhost_protocol::scene::Mode;
use serde_json::{Value, json};
use tokio::task::JoinHandle;

use crate::harness::*;

/// With the most to spare, so that it is asked first.
fn stalling() -> FakeServer {
    let server = FakeServer::new();
    server.state.lock().stalls = true;
    server
}

fn half_full() -> FakeServer {
    let server = FakeServer::new();
    server.state.lock().rooms = vec![level_room(50)];
    server
}

async fn post_until_asked(http: &Http, path: &str, body: Value, server: &FakeServer) -> JoinHandle<String> {
    let (http, path) = (http.clone(), path.to_owned());
    let request = tokio::spawn(async move { http.refusal("POST", &path, body).await });
    until("the request for the room", async || (server.asked() == 1).then_some(())).await;
    request
}

/// The owner and a friend, each at the party's path.
async fn party_of_two(api: &TestApi) -> [Http; 2] {
    let owner = api.lobby("").created("/parties", json!({"mission": "hold-out"})).await;
    let party = api.lobby(&format!("/parties/{}", owner["party"].as_str().unwrap()));
    let friend = party.created("/members", Value::Null).await;
    [owner, friend].map(|membership| party.with_token(membership["member"].as_str().unwrap()))
}

/// Why a run is refused when the server says nothing to it and, from then on, misses its listings.
async fn end_of_a_stall(api: &TestApi, server: &FakeServer) -> String {
    server.state.lock().stalls = true;
    let is_asked = || server.mock.seen("PUT").iter().any(|put| put.json()["run"]["seats"][0]["account"] == "stalled");
    let go_down = async {
        until("the request for the room", async || is_asked().then_some(())).await;
        server.state.lock().is_down = true;
    };
    let ((_, refusal), ()) = tokio::join!(api.http.call("POST", "/runs", TestApi::solo_run("stalled")), go_down);
    refusal["message"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_server_gets_time_to_compile_a_bundled_mission_and_to_wait_for_a_core() {
    for times in [(60, Duration::ZERO), (0, Duration::from_secs(60))] {
        let (database, server) = (Database::sqlite(), FakeServer::new());
        let only_these = |config: &mut runhost_api::Config| {
            config.open_timeout = Duration::ZERO;
            (config.limits.compile_seconds, config.compile_wait) = times;
        };
        let api = TestApi::with(&database, &[&server], only_these).await;
        let why = end_of_a_stall(&api, &server).await;
        assert!(why.ends_with("it stopped answering"), "{why}");
    }
}

#[tokio::test]
async fn a_server_that_has_compiled_gets_that_time_again_only_after_a_stall() {
    let (database, server) = (Database::sqlite(), FakeServer::new());
    let api = TestApi::with(&database, &[&server], |config| config.open_timeout = Duration::ZERO).await;
    api.open("first").await;

    server.state.lock().stalls = true;
    let (_, refusal) = api.http.call("POST", "/runs", TestApi::solo_run("second")).await;
    let message = refusal["message"].as_str().unwrap();
    assert!(refusal["code"] == "NO_SERVER" && message.ends_with("timed out"), "{refusal}");

    let why = end_of_a_stall(&api, &server).await;
    assert!(why.ends_with("it stopped answering"), "{why}");
}

#[tokio::test]
async fn the_sweep_gives_up_on_a_placement_only_after_the_longest_wait_for_a_server() {
    let (database, compiling) = (Database::sqlite(), stalling());
    let generous = |config: &mut runhost_api::Config| {
        (config.open_timeout, config.limits.compile_seconds) = (Duration::from_secs(10), 600)
    };
    let api = TestApi::with(&database, &[&compiling], generous).await;
    let placing = post_until_asked(&api.http, "/runs", TestApi::solo_run("a"), &compiling).await;
    for (seconds, rooms_left) in [(10 + 600 + 180, 1), (61, 0)] {
        api.clock.advance(Millis::from_secs(seconds));
        api.api.sweep().await;
        assert_eq!(compiling.state.lock().rooms.len(), rooms_left);
    }
    placing.abort();
}

#[tokio::test]
async fn a_server_that_was_too_busy_to_compile_goes_last() {
    let (database, busy, other) = (Database::sqlite(), FakeServer::new(), half_full());
    busy.state.lock().refusal = Some((503, "UNAVAILABLE"));
    let api = TestApi::start(&database, &[&busy, &other]).await;
    api.open("a").await;
    api.open("b").await;
    assert_eq!([busy.asked(), other.asked()], [1, 2]);
}

#[tokio::test]
async fn the_wait_for_a_server_outlasts_one_missed_listing_but_not_three() {
    let (database, server) = (Database::sqlite(), stalling());
    let api = TestApi::start(&database, &[&server]).await;
    let placing = post_until_asked(&api.http, "/runs", TestApi::solo_run("a"), &server).await;
    let listings = || server.mock.seen("GET").iter().filter(|request| request.path == "/rooms").count();
    for is_down in [true, false] {
        server.state.lock().is_down = is_down;
        let before = listings();
        until("another listing", async || (listings() > before).then_some(())).await;
    }
    assert!(!placing.is_finished());
    server.state.lock().is_down = true;
    assert_eq!(placing.await.unwrap(), "503 NO_SERVER");
}

#[tokio::test]
async fn one_level_does_not_wait_for_another_to_open() {
    let (database, server) = (Database::sqlite(), stalling());
    let api = TestApi::start(&database, &[&server]).await;
    api.http.publish(probe_artifact(|manifest| manifest.info.mode = Mode::Level), "").await;
    let slow = post_until_asked(&api.http, "/levels/probe/play", json!({"account": "a"}), &server).await;
    server.state.lock().stalls = false;
    let city = tokio::time::timeout(PATIENCE, api.http.refusal("POST", "/levels/city/play", Value::Null)).await;
    assert_eq!(city.unwrap(), "200");
    slow.abort();
}

#[tokio::test]
async fn a_level_room_is_placed_although_the_caller_hangs_up() {
    let (database, first, second) = (Database::sqlite(), stalling(), half_full());
    let api = TestApi::start(&database, &[&first, &second]).await;
    post_until_asked(&api.http, "/levels/city/play", Value::Null, &first).await.abort();
    first.state.lock().is_down = true;
    until("the next server's turn", async || (second.asked() == 1).then_some(())).await;
}

#[tokio::test]
async fn a_party_gets_its_run_although_the_owner_hangs_up() {
    let (database, first, second) = (Database::sqlite(), stalling(), half_full());
    let api = TestApi::start(&database, &[&first, &second]).await;
    let [owner, friend] = party_of_two(&api).await;
    post_until_asked(&owner, "/start", json!({}), &first).await.abort();
    first.state.lock().is_down = true;
    let party = friend.get("").await;
    assert!(party["joinUrl"].is_string(), "{party}");
}

#[tokio::test]
async fn a_start_that_fails_after_minutes_costs_nobody_their_place_in_the_party() {
    let (database, server) = (Database::sqlite(), stalling());
    let api = TestApi::start(&database, &[&server]).await;
    let [owner, friend] = party_of_two(&api).await;
    let starting = post_until_asked(&owner, "/start", json!({}), &server).await;
    api.clock.advance(Millis::from_secs(240));
    server.state.lock().is_down = true;
    assert_eq!(starting.await.unwrap(), "503 NO_SERVER");
    assert_eq!([&friend.get("").await["you"], &owner.get("").await["you"]], [1, 0]);
}
