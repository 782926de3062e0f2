//! The game server's routes.

use futures_util::future::join_all;
use runhost_protocol::token::{JoinClaims, Secret};
use runhost_protocol::{Digest, Millis};
use serde_json::{Value, json};

use crate::harness::*;

#[tokio::test]
async fn a_room_is_opened_once_listed_and_closed() {
    let host = Host::start().await;
    let order = host.order("hold-out", 2, json!({}));
    for (method, path) in [
        ("GET", "/rooms"),
        ("PUT", "/rooms/room"),
        ("DELETE", "/rooms/room"),
        ("POST", "/rooms/room/seats"),
        ("POST", "/drain"),
    ] {
        assert_eq!(host.http.with_token("wrong").refusal(method, path, Value::Null).await, "401 UNAUTHORIZED");
    }
    let mut answers = join_all((0..5).map(|_| host.http.refusal("PUT", "/rooms/room", order.clone()))).await;
    answers.sort();
    assert_eq!(answers, ["200", "200", "200", "200", "201"]);
    assert_eq!(host.http.refusal("PUT", "/rooms/room", host.order("hold-out", 1, json!({}))).await, "409 ROOM_EXISTS");
    let mut status = host.http.get("/rooms").await["rooms"][0].clone();
    status.as_object_mut().unwrap().remove("digest");
    let seats = [0, 1].map(|seat| json!({"seat": seat, "account": format!("p{seat}"), "team": 0, "state": "waiting"}));
    assert_eq!(
        status,
        json!({"id": "room", "mission": "hold-out", "players": 0, "capacity": 4, "run": "run", "phase": "gathering", "open": [0], "seats": seats})
    );
    let health = json!({"status": "ok", "release": "0.2.0", "players": 2, "capacity": 1024, "rooms": 1, "runs": 1, "maxRuns": null, "draining": false, "latenessMs": 0, "reportsWaiting": 0, "unshippedMs": 0});
    assert_eq!(host.http.with_token("").get("/health").await, health);
    for (method, answer) in
        [("DELETE", "204"), ("DELETE", "204"), ("GET", "404 NOT_FOUND"), ("PATCH", "405 METHOD_NOT_ALLOWED")]
    {
        assert_eq!(host.http.refusal(method, "/rooms/room", Value::Null).await, answer);
    }
}

#[tokio::test]
async fn a_room_that_cannot_be_opened_is_refused_with_the_cause_and_leaves_nothing() {
    let host = Host::with(|config| config.limits.artifact_bytes = 250_000).await;
    let store =
        Mock::start(|request| Some(if request.path == "/missing" { (404, "".into()) } else { (200, "<html>".into()) }));
    let from = |path: &str, digest: &[u8]| json!({"artifactUrl": format!("{}{path}", store.url), "artifactDigest": Digest::of(digest)});
    for (room, order, refusal, cause) in [
        ("a", from("/page", b"<html>"), "422 BAD_ARTIFACT", "not WebAssembly"),
        ("a", from("/page", b"other"), "422 BAD_ARTIFACT", "the file at `artifactUrl` is sha256:"),
        ("a", from("/missing", b"other"), "503 FETCH_FAILED", "404"),
        ("a", host.order("probe", 1, json!({})), "422 BAD_ARTIFACT", "over the limit of 250000 bytes"),
        ("a", json!({"bundled": "holdout"}), "422 BAD_ARTIFACT", "did you mean `hold-out`?"),
        ("a", json!({"bundled": "hold-out"}), "422 BAD_RUN", "played as a run"),
        ("a", host.order("hold-out", 5, json!({})), "422 BAD_RUN", "from 1 to 4 seats"),
        ("a", json!({"bundled": "city", "run": {"id": 1}}), "400 BAD_REQUEST", "run.id"),
        (
            "a",
            json!({"artifactUrl": "file:///etc/hostname", "artifactDigest": Digest::of(b"")}),
            "400 BAD_REQUEST",
            "http://",
        ),
        ("..%2Fup", json!({"bundled": "city"}), "400 BAD_REQUEST", "a room's id"),
    ] {
        let (status, answer) = host.http.call("PUT", &format!("/rooms/{room}"), order).await;
        assert!(
            format!("{status} {}", answer["code"].as_str().unwrap()) == refusal
                && answer["message"].as_str().unwrap().contains(cause),
            "{answer}"
        );
    }
    assert!(store.seen("GET").iter().all(|request| !request.headers.contains_key("authorization")));
    assert_eq!((host.server.health().rooms, host.files_in("rooms").len()), (0, 0));
}

#[tokio::test]
async fn a_server_refuses_rooms_when_it_is_full_at_its_cap_or_draining() {
    let host = Host::with(|config| (config.capacity, config.max_runs) = (4, Some(1))).await;
    let mut players = host.live(3, 2).await;
    assert_eq!(host.http.refusal("PUT", "/rooms/b", host.order("hold-out", 1, json!({}))).await, "503 FULL");
    host.open("city", json!({"bundled": "city"})).await;
    let mut tourist =
        Client::join(&host.url_with(&JoinClaims { room: "city".into(), run: None, ..host.claims(7) })).await.unwrap();
    assert_eq!(host.http.refusal("PUT", "/rooms/c", json!({"bundled": "city"})).await, "503 FULL");
    host.server.start_draining();
    assert_eq!(host.http.refusal("PUT", "/rooms/c", json!({"bundled": "city"})).await, "503 DRAINING");
    assert_eq!(tourist.closed().await, 4410);
    host.pass(2000, &mut players).await;
    assert_eq!(host.result().await["outcome"], "complete");
}

#[tokio::test]
async fn fifty_rooms_on_a_new_artifact_fetch_and_compile_it_once_and_a_restart_does_neither() {
    let host = Host::start().await;
    let order = host.order("probe", 1, json!({}));
    join_all((0..50).map(async |room| host.open(&format!("r{room}"), order.clone()).await)).await;
    let cached = |host: &Host| {
        host.files_in("artifacts")
            .into_iter()
            .map(|path| (path.metadata().unwrap().modified().unwrap(), path))
            .collect::<Vec<_>>()
    };
    let before = cached(&host);
    assert_eq!((host.platform.seen("GET").len(), before.len()), (1, 2));
    let host = host.restart(|_| {}).await;
    host.open("again", order.clone()).await;
    assert_eq!((host.platform.seen("GET").len(), cached(&host)), (1, before.clone()));

    let torn = &before.iter().find(|(_, path)| path.extension().unwrap() == "code").unwrap().1;
    let whole = std::fs::read(torn).unwrap();
    let host = host.restart(|_| std::fs::write(torn, &whole[..whole.len() / 2]).unwrap()).await;
    host.open("once-more", order).await;
    assert_eq!(std::fs::read(torn).unwrap().len(), whole.len(), "torn code is compiled again, not run");
}

#[tokio::test]
async fn players_fetch_maps_with_their_token_and_never_the_code() {
    let host = Host::start().await;
    host.open("room", host.order("hold-out", 1, json!({}))).await;
    let player = host.http.with_token(&Secret::new(SECRET).sign(&host.claims(0)));
    let scene = player.get("/rooms/room/scene").await;
    let path = scene["maps"]["yard"]["model"]["url"].as_str().unwrap().trim_start_matches("../..");
    let response = player.request("GET", path).send().await.unwrap();
    assert_eq!(response.headers()["cache-control"], "private, max-age=31536000, immutable");
    assert!(response.bytes().await.unwrap().starts_with(b"glTF"));
    assert_eq!(host.http.refusal("GET", path, Value::Null).await, "401 UNAUTHORIZED");
    let artifact = Digest::of(runhost_bundled::mission("hold-out").unwrap()).hex();
    assert_eq!(player.refusal("GET", &format!("/files/{artifact}"), Value::Null).await, "404 NOT_FOUND");
    assert_eq!(host.seat_state(0).await, "waiting");
}

#[tokio::test]
async fn a_room_that_nobody_came_to_closes_and_reports_nothing() {
    let host = Host::start().await;
    host.open("room", host.order("hold-out", 1, json!({}))).await;
    host.clock.advance(Millis::from_secs(120));
    host.until_closed().await;
    until("its files to go", async || host.files_in("rooms").is_empty().then_some(())).await;
    assert_eq!((host.server.health().reports_waiting, host.platform.seen("POST").len()), (0, 0));
}

#[tokio::test]
async fn a_late_room_skips_ticks_but_not_the_runs_time() {
    let host = Host::with(|config| config.catch_up = Millis(250)).await;
    let mut players = host.live(1, 2).await;
    host.pass(7000, &mut players).await;
    assert!(host.platform.seen("POST").is_empty(), "only a quarter of each second was played");
    host.pass(1000, &mut players).await;
    assert!((7.0..=8.0).contains(&host.result().await["durationS"].as_f64().unwrap()));
    let journal = until("the journal", async || host.files_in("journals").pop()).await;
    runhost_bench::verify(bundled(), &std::fs::read(journal).unwrap()).unwrap();
}
