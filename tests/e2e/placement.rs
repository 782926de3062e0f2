//! Which server gets a room.

use std::time::Duration;

use futures_util::future::join_all;
use runhost_protocol::Millis;
use runhost_protocol::token::Secret;
use serde_json::{Value, json};

use crate::harness::*;

async fn place(api: &TestApi) -> String {
    api.http.refusal("POST", "/runs", TestApi::solo_run("a")).await
}

#[tokio::test]
async fn a_room_opens_on_the_server_with_the_most_to_spare_then_the_fewest_rooms_then_by_id() {
    let (database, servers) = (Database::sqlite(), [(); 4].map(|()| FakeServer::new()));
    let api = TestApi::start(&database, &[]).await;
    for (server, (id, capacity, rooms)) in
        servers.iter().zip([("a", 10, vec![2]), ("b", 100, vec![4, 6]), ("d", 100, vec![10]), ("c", 100, vec![10])])
    {
        server.state.lock().rooms = rooms.into_iter().map(level_room).collect();
        api.heartbeat(id, server, json!({"release": "0.1.0", "capacity": capacity})).await;
    }
    let mut order = Vec::new();
    for _ in 0..3 {
        order.push(api.http.created("/runs", TestApi::solo_run("a")).await["server"].clone());
    }
    assert_eq!(order, ["c", "d", "b"]);
}

#[tokio::test]
async fn elastic_servers_are_filled_one_by_one_unless_they_run_late() {
    let (database, servers) = (Database::sqlite(), [(); 3].map(|()| FakeServer::new()));
    let api = TestApi::start(&database, &[]).await;
    for (server, (id, players, late)) in servers.iter().zip([("empty", 0, 0), ("fuller", 8, 0), ("late", 9, 8)]) {
        server.state.lock().rooms = vec![level_room(players)];
        api.heartbeat(id, server, json!({"release": "0.1.0", "capacity": 10, "elastic": true, "latenessMs": late}))
            .await;
    }
    let mut order = Vec::new();
    for _ in 0..3 {
        order.push(api.http.created("/runs", TestApi::solo_run("a")).await["server"].clone());
    }
    assert_eq!(order, ["fuller", "fuller", "empty"]);
}

#[tokio::test]
async fn a_server_whose_heartbeats_stop_gets_no_new_room_and_loses_none() {
    let (database, server) = (Database::sqlite(), FakeServer::new());
    let api = TestApi::start(&database, &[]).await;
    assert_eq!(place(&api).await, "503 NO_SERVER");
    let beat = json!({"release": runhost_protocol::RELEASE, "capacity": 9, "publicUrl": "https://play.example/eu/1/"});
    assert_eq!(api.http.refusal("PUT", "/servers/s", beat.clone()).await, "401 UNAUTHORIZED");
    api.heartbeat("s", &server, beat.clone()).await;
    let opened = api.http.created("/runs", TestApi::solo_run("a")).await;
    let (path, token) = opened["seats"][0]["joinUrl"].as_str().unwrap().split_once("?token=").unwrap();
    let claims = Secret::new(SECRET).verify(token, api.clock.unix_s()).unwrap();
    assert_eq!(
        (path, json!([claims.sub, claims.run, claims.seat, claims.team])),
        (&*format!("wss://play.example/eu/1/rooms/{}/ws", claims.room), json!(["a", opened["id"], 0, 0]))
    );
    assert_eq!(server.mock.seen("PUT")[0].headers["authorization"], format!("Bearer {SECRET}"));

    // Long enough for the registration itself to be forgotten, and by a process that never heard it.
    let restarted = TestApi::start(&database, &[]).await;
    restarted.clock.advance(Millis::from_secs(7200));
    restarted.api.expire().await;
    restarted.api.sweep().await;
    assert_eq!(
        [place(&restarted).await, restarted.status(&format!("/runs/{}", opened["id"].as_str().unwrap())).await],
        ["503 NO_SERVER", "open"]
    );
    restarted.heartbeat("s", &server, beat).await;
    assert_eq!(place(&restarted).await, "201");
}

#[tokio::test]
async fn a_run_goes_only_to_a_known_release_of_its_line_or_newer_and_a_level_to_any() {
    let servers = [json!("1.9.9"), json!("1.10.0"), Value::Null]
        .map(|release| FakeServer::with_health(json!({"release": release, "capacity": 9})));
    servers[1].state.lock().rooms = vec![level_room(5)];
    let database = Database::sqlite();
    let api = TestApi::start(&database, &servers.each_ref()).await;
    let of_line = |line: &str| {
        api.http.refusal(
            "POST",
            "/runs",
            json!({"mission": "hold-out", "seats": [{"account": "a"}], "releaseLine": line}),
        )
    };
    assert_eq!(
        [of_line("1.10").await, of_line("1.11").await, of_line("one").await],
        ["201", "503 NO_SERVER", "422 BAD_RUN"]
    );
    assert_eq!(servers.each_ref().map(FakeServer::asked), [0, 1, 0]);
    servers[0].state.lock().refusal = Some((503, "DRAINING"));
    assert_eq!(
        (api.http.refusal("POST", "/levels/city@1.0.0/play", Value::Null).await, servers[2].asked()),
        ("200".into(), 1)
    );
}

#[tokio::test]
async fn a_burst_spreads_over_the_servers_and_passes_no_cap() {
    let servers =
        [10, 40, 40].map(|cap| FakeServer::with_health(json!({"release": "0.1.0", "capacity": 500, "maxRuns": cap})));
    let database = Database::sqlite();
    let api = TestApi::start(&database, &servers.each_ref()).await;
    assert!(join_all((0..60).map(|_| place(&api))).await.iter().all(|answer| answer == "201"));
    assert_eq!(servers.each_ref().map(FakeServer::asked), [10, 25, 25]);
    let mut answers = join_all((0..40).map(|_| place(&api))).await;
    answers.sort();
    assert_eq!(
        (answers, servers.each_ref().map(FakeServer::asked)),
        ([vec!["201".to_owned(); 30], vec!["503 CITY_BUSY".to_owned(); 10]].concat(), [10, 40, 40])
    );
    assert_eq!(api.http.refusal("POST", "/levels/city/play", Value::Null).await, "200", "a level ignores the cap");
}

#[tokio::test]
async fn a_refusal_moves_on_to_the_next_server_unless_it_is_the_callers_fault() {
    let (database, servers) = (Database::sqlite(), [FakeServer::new(), FakeServer::new()]);
    servers[1].state.lock().rooms = vec![level_room(9)];
    let api = TestApi::start(&database, &servers.each_ref()).await;
    for (first, second, answer, asked) in [
        ((503, "TOO_SLOW"), None, "201", [1, 1]),
        ((503, "FULL"), Some((503, "FETCH_FAILED")), "503 CITY_BUSY", [2, 2]),
        ((422, "BAD_ARTIFACT"), None, "422 BAD_ARTIFACT", [3, 2]),
    ] {
        (servers[0].state.lock().refusal, servers[1].state.lock().refusal) = (Some(first), second);
        assert_eq!((place(&api).await.as_str(), servers.each_ref().map(FakeServer::asked)), (answer, asked));
    }
    servers.iter().for_each(|server| server.state.lock().is_down = true);
    let (_, refusal) = api.http.call("POST", "/runs", TestApi::solo_run("a")).await;
    assert_eq!(
        (&refusal["code"], &refusal["retryable"], api.http.get("/runs").await["runs"].as_array().unwrap().len()),
        (&json!("NO_SERVER"), &json!(true), 1)
    );
}

#[tokio::test]
async fn a_twin_from_a_stalled_request_admits_nobody_reports_nothing_and_is_closed() {
    let (database, [stalling, sound]) = (Database::sqlite(), [FakeServer::new(), FakeServer::new()]);
    (stalling.state.lock().stalls, sound.state.lock().rooms) = (true, vec![level_room(9)]);
    let impatient = |config: &mut runhost_api::Config| {
        (config.open_timeout, config.limits.compile_seconds, config.compile_wait) =
            (Duration::from_secs(3), 0, Duration::ZERO)
    };
    let api = TestApi::with(&database, &[&stalling, &sound], impatient).await;
    let opened = api.http.created("/runs", TestApi::solo_run("a")).await;
    let twin = stalling.state.lock().rooms[0].clone();
    assert!(
        twin["run"] == opened["id"]
            && !opened["seats"][0]["joinUrl"].as_str().unwrap().contains(twin["id"].as_str().unwrap())
    );
    assert_eq!([stalling.report(0).await, sound.report(0).await], ["409 RUN_OVER", "204"]);
    api.api.sweep().await;
    assert_eq!((stalling.state.lock().rooms.len(), sound.state.lock().rooms.len()), (0, 2));
    assert_eq!((place(&api).await, stalling.asked()), ("201".into(), 1), "the next run doesn't wait for it again");
}

#[tokio::test]
async fn a_hung_server_is_asked_by_one_placement_and_not_by_each() {
    let (database, [hung, sound]) = (Database::sqlite(), [FakeServer::new(), FakeServer::new()]);
    hung.state.lock().hangs = true;
    let api =
        TestApi::with(&database, &[&hung, &sound], |config| config.listing_timeout = Duration::from_secs(3)).await;
    assert_eq!(place(&api).await, "201");
    let (asked, surveys) = (hung.mock.seen("GET").len(), sound.mock.seen("GET").len());
    until("later surveys", async || {
        (api.http.get("/servers").await.is_object() && sound.mock.seen("GET").len() > surveys + 4).then_some(())
    })
    .await;
    assert_eq!((hung.mock.seen("GET").len(), hung.asked()), (asked, 0));
}

#[tokio::test]
async fn a_run_that_is_closed_while_its_server_is_away_has_its_room_closed_later() {
    let (database, server) = (Database::sqlite(), FakeServer::new());
    let api = TestApi::start(&database, &[&server]).await;
    let run = api.open("a").await;
    server.state.lock().is_down = true;
    assert_eq!(
        [api.http.refusal("DELETE", &run, Value::Null).await, api.status(&run).await],
        ["204", "closed closedByBackend"]
    );
    server.state.lock().is_down = false;
    server
        .state
        .lock()
        .rooms
        .push(json!({"id": "by-hand", "mission": "m", "players": 0, "capacity": 4, "run": "someone-elses"}));
    api.api.sweep().await;
    assert_eq!(server.state.lock().rooms.iter().map(|room| room["id"].clone()).collect::<Vec<_>>(), ["by-hand"]);
}

#[tokio::test]
async fn errors_have_cors_headers_for_the_allowed_origins_only() {
    let database = Database::sqlite();
    let api = TestApi::with(&database, &[], |config| config.cors_origins = vec!["https://tools.example".into()]).await;
    for path in ["/runs", "/no-such-route"] {
        for (origin, allowed) in [("https://tools.example", true), ("https://other.example", false)] {
            let response =
                api.http.with_token("wrong").request("GET", path).header("origin", origin).send().await.unwrap();
            assert!(
                response.status().is_client_error()
                    && response.headers().contains_key("access-control-allow-origin") == allowed,
                "{path} {origin}"
            );
        }
    }
}

#[tokio::test]
async fn a_public_lobby_limits_each_address() {
    let database = Database::sqlite();
    let api = TestApi::start(&database, &[]).await;
    let lobby = api.lobby("");
    let create = || lobby.refusal("POST", "/parties", json!({"mission": "hold-out"}));
    assert_eq!(join_all((0..20).map(|_| create())).await, ["201"; 20]);
    assert_eq!(create().await, "429 RATE_LIMITED");
    api.clock.advance(Millis::from_secs(3));
    assert_eq!(create().await, "201");
}

#[tokio::test]
async fn a_whole_number_may_be_a_float_and_a_null_body_is_an_empty_one() {
    let (database, server) = (Database::sqlite(), FakeServer::new());
    let api = TestApi::start(&database, &[&server]).await;
    let post = |path: &str, body: &'static str| Http::answer(api.http.request("POST", path).body(body));
    assert_eq!(
        post("/runs", r#"{"mission": "hold-out", "seed": 7.0, "seats": [{"account": "a", "team": 0.0}]}"#).await.0,
        201
    );
    assert_eq!(server.mock.seen("PUT")[0].json()["run"]["seed"], 7);
    assert_eq!(post("/runs", r#"{"mission": "hold-out", "seats": [{"account": "a", "team": 0.5}]}"#).await.0, 400);
    assert_eq!(post("/levels/city/play", "null").await.0, 200);
}
