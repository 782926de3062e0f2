//! Play over WebTransport, with the Rust client.

use std::net::UdpSocket;
use std::time::Duration;

use runhost_client::wire::{Controls, ServerMessage, Verbs};
use runhost_client::{Reason, Status, Transport};
use runhost_protocol::Millis;
use runhost_protocol::token::{JoinClaims, Secret};
use runhost_protocol::webtransport::Offer;
use runhost_server::WebTransport;
use runhost_service::Admission;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

/// With no fallback, which a busy machine could set off.
const UDP: Option<Transport> = Some(Transport::WebTransport);

fn claims_in(url: &str) -> JoinClaims {
    JoinClaims::unverified(url.split_once("?token=").unwrap().1).unwrap()
}

fn with_claims(url: &str, claims: &JoinClaims, secret: &str) -> String {
    format!("{}?token={}", url.split_once('?').unwrap().0, Secret::new(secret).sign(claims))
}

#[tokio::test]
async fn a_run_is_played_to_its_result_with_a_fifth_of_all_packets_lost_and_no_press() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &["--log", "trace"]);
    let ((run, url), relay) =
        (open_probe(&serve.api(), json!({"report": ["abilities"]})).await, Relay::to(&serve.url).await);
    let player = Seated::join(&relay.through(&url), UDP);
    player.walk().await;
    relay.lose_udp(20);
    for _ in 0..40 {
        for abilities in [1, 0] {
            player.hold(Controls { verbs: Verbs { abilities, ..Verbs::default() }, ..Controls::default() });
        }
        // A room queues eight taps at most.
        let tick = player.state(|_| true).await.tick;
        player.state(|state| state.tick.0 > tick.0 + 3).await;
    }
    player.walk().await;
    player.tell(json!(["end", "complete"]));
    until("the result", async || player.messages().into_iter().find(|it| matches!(it, ServerMessage::Result { .. })))
        .await;
    let presses = async || {
        let log = serve.api().get(&format!("{run}/log")).await.to_string();
        Some(log.matches("wave true").count()).filter(|count| *count > 0)
    };
    assert_eq!(until("the log", presses).await, 40);
    let log = std::fs::read_to_string(data.path().join("log")).unwrap();
    assert!(!log.contains(url.rsplit_once('.').unwrap().1), "the token is in the log");
}

#[tokio::test]
async fn with_udp_blocked_from_the_start_or_the_middle_the_seat_goes_on_over_a_websocket() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &[]);
    let ((_, url), relay) = (open_probe(&serve.api(), json!({})).await, Relay::to(&serve.url).await);
    relay.lose_udp(100);
    let blocked = Seated::join(&relay.through(&url), None);
    let pawn = blocked.walk().await;
    assert_eq!(blocked.statuses()[0], Status::Connected(Transport::WebSocket));

    relay.lose_udp(0);
    let over_udp = async || {
        let player = Seated::join(&relay.through(&url), None);
        player.walk().await;
        (player.statuses() == [Status::Connected(Transport::WebTransport)]).then_some(player)
    };
    let player = until("a handshake that is in time", over_udp).await;
    assert_eq!(blocked.until_closed().await.reason, Reason::Replaced);
    relay.lose_udp(100);
    player.until_status(Status::Connected(Transport::WebSocket)).await;
    assert_eq!(player.walk().await, pawn);
}

#[tokio::test]
async fn a_refusal_has_its_close_code_and_a_certificate_that_the_token_does_not_name_is_not_trusted() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &[]);
    let (run, url) = open_probe(&serve.api(), json!({})).await;
    let claims = claims_in(&url);
    let refusal = Seated::join(&with_claims(&url, &claims, "another secret"), UDP).until_closed().await;
    assert_eq!((refusal.reason, refusal.code), (Reason::BadToken, Some(4401)));
    let next_only =
        claims.webtransport.clone().map(|offer| Offer { certificates: offer.certificates[1..].to_vec(), ..offer });
    let distrusting = with_claims(&url, &JoinClaims { webtransport: next_only, ..claims }, SECRET);
    let refusal = Seated::join(&distrusting, UDP).until_closed().await;
    assert!(refusal.reason == Reason::Unreachable && refusal.detail.contains("certificate"), "{refusal:?}");

    let player = Seated::join(&url, UDP);
    player.walk().await;
    player.tell(json!(["log", "x".repeat(5000)]));
    assert_eq!(player.until_closed().await.code, Some(1009));
    let player = Seated::join(&url, UDP);
    player.walk().await;
    serve.api().call("DELETE", &format!("{run}/seats/0"), Value::Null).await;
    assert!([Reason::SeatGone, Reason::Finished].contains(&player.until_closed().await.reason));
}

#[tokio::test]
async fn a_room_too_large_for_a_datagram_arrives_whole_in_the_end() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &[]);
    let player = Seated::join(&open_probe(&serve.api(), json!({})).await.1, UDP);
    player.walk().await;
    player.hold(Controls::default());
    player.tell(json!(["flood", 300, ["prop", "rocket", [0, 20, 0]]]));
    let first = player.state(|state| state.entities.len() > 1).await;
    assert!(first.entities.len() < 301 || player.welcomes().len() > 1);
    player.state(|state| state.entities.len() == 301).await;
}

#[tokio::test]
async fn a_client_follows_its_run_through_a_restart_a_move_a_drain_and_the_loss_of_a_server() {
    let (data, port) = (TempDir::new().unwrap(), lasting_port());
    let api = Process::start("api", &data.path().join("api"), 0, &[]);
    let host = |name: &str, port| {
        Process::start("host", &data.path().join(name), port, &["--api", &api.url, "--threads", "1"])
    };
    let until_reachable = async |server: &Process| {
        let is_it = |it: &Value| it["url"] == server.url && it["reachable"] == true;
        until("a server", async || {
            api.api().get("/servers").await["servers"].as_array()?.iter().any(is_it).then_some(())
        })
        .await;
    };
    let first = host("first", port);
    until_reachable(&first).await;
    let (run, url) = open_probe(&api.api(), json!({})).await;
    let player = Seated::join(&url, UDP);
    let pawn = player.walk().await;
    let plays_on = async |server: &Process, welcomes: usize| {
        let is_there = |it: &Value| it["rejoinUrl"].as_str().unwrap().contains(&server.url["http".len()..]);
        until("its welcome", async || player.welcomes()[welcomes..].last().is_some_and(is_there).then_some(())).await;
        assert_eq!(player.walk().await, pawn);
        player.welcomes().len()
    };

    drop(first);
    let first = host("first", port);
    let welcomes = plays_on(&first, 1).await;
    let mut second = host("second", 0);
    until_reachable(&second).await;
    until("a move", async || (api.api().call("POST", &format!("{run}/move"), json!({})).await.0 == 200).then_some(()))
        .await;
    let welcomes = plays_on(&second, welcomes).await;
    second.terminate();
    until("its exit", async || second.exit_code()).await;
    let welcomes = plays_on(&first, welcomes).await;
    let third = host("third", 0);
    until_reachable(&third).await;
    let room = format!("/rooms/{}/freeze", player.welcomes().last().unwrap()["room"].as_str().unwrap());
    // That ships the journal as far as the player's return.
    until("a freeze", async || (first.rooms().call("POST", &room, Value::Null).await.0 == 200).then_some(())).await;
    drop(first);
    plays_on(&third, welcomes).await;
}

fn offer_of(host: &Host) -> Offer {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = Some(socket.local_addr().unwrap().to_string());
    host.server
        .take_webtransport(WebTransport { socket, address, has_tls: false, admission: Admission::of(10) })
        .unwrap();
    host.server.health().webtransport.unwrap()
}

#[tokio::test]
async fn a_join_url_outlasts_the_certificate_that_it_was_made_under() {
    let host = Host::with(|_| {}).await;
    let before = offer_of(&host);
    until("the hourly check", async || host.clock.alarms().contains(&Millis::from_secs(3600)).then_some(())).await;
    host.clock.advance(Millis::from_secs(6 * 86_400));
    let after = until("a rotation", async || host.server.health().webtransport.filter(|offer| *offer != before)).await;
    assert!(after.certificates[0] == before.certificates[1] && !before.certificates.contains(&after.certificates[1]));
    host.open("room", host.order("probe", 1, json!({}))).await;
    let player = Seated::join(&host.url_with(&JoinClaims { webtransport: Some(before), ..host.claims(0) }), UDP);
    let welcome = until("a welcome", async || player.welcomes().pop()).await;
    assert_eq!(claims_in(welcome["rejoinUrl"].as_str().unwrap()).webtransport, Some(after));
}

#[tokio::test]
async fn an_address_that_has_proved_nothing_is_sent_less_than_it_sent() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &[]);
    let (_, url) = open_probe(&serve.api(), json!({})).await;
    let [trap, stranger] = [(); 2].map(|()| tokio::net::UdpSocket::bind("127.0.0.1:0"));
    let (trap, stranger, mut packet) = (trap.await.unwrap(), stranger.await.unwrap(), [0; 4096]);
    let server = serve.url.trim_start_matches("http://");
    let _client = Seated::join(&url.replace(server, &trap.local_addr().unwrap().to_string()), UDP);
    let hello = trap.recv(&mut packet).await.map(|bytes| packet[..bytes].to_vec()).unwrap();
    let mut unknown_version = hello.clone();
    unknown_version[1..5].copy_from_slice(&[0x1a, 0x2a, 0x3a, 0x4a]);
    let (mut sent, mut received) = (0, 0);
    for question in [&hello[..100], &[0x40; 30], &hello, &unknown_version, &hello] {
        sent += stranger.send_to(question, server).await.unwrap();
    }
    // An answer must come. A handshake that had begun would then be sent again and again.
    for answers in 0.. {
        let wait = if answers == 0 { PATIENCE } else { Duration::from_secs(1) };
        let Ok(bytes) = tokio::time::timeout(wait, stranger.recv(&mut packet)).await else { break };
        received += bytes.unwrap();
    }
    assert!(received > 0 && received * 5 < sent, "{received} for {sent}");
}

#[tokio::test]
async fn webtransport_is_offered_only_where_udp_can_be_expected_to_arrive() {
    let offer = async |flags: &[&str]| {
        let data = TempDir::new().unwrap();
        Process::start("host", data.path(), 0, flags).rooms().get("/health").await["webTransport"].clone()
    };
    assert_eq!(offer(&[]).await["certificates"].as_array().unwrap().len(), 2);
    assert_eq!(offer(&["--no-webtransport"]).await, Value::Null);
    assert_eq!(offer(&["--public-url", "https://play.example"]).await, Value::Null);
    let named = offer(&["--public-url", "https://play.example", "--webtransport-address", "udp.example:7400"]).await;
    assert_eq!(named["address"], "udp.example:7400");
}
