//! A game server that stalls, loses its disk or is flooded, on a clock that the test moves.

use std::path::Path;
use std::sync::atomic::Ordering;

use runhost_bench::verify;
use runhost_protocol::{Digest, Millis};
use runhost_service::files::list;
use serde_json::json;

use crate::harness::*;

type Damage = fn(&mut Vec<u8>);

/// An account turns into another; a token does; the file is cut; it is empty.
pub const DAMAGES: [Damage; 4] =
    [|file| flip_after(file, b"\"p"), |file| flip_after(file, b"report toke"), |file| file.truncate(90), Vec::clear];

fn flip_after(file: &mut [u8], text: &[u8]) {
    let is_before_a_digit_or_n = |window: &[u8]| window.starts_with(text) && b"0n".contains(&window[text.len()]);
    let at = file.windows(text.len() + 1).position(is_before_a_digit_or_n).unwrap();
    file[at + text.len()] ^= 1;
}

pub fn damage_record_in(folder: &Path, damage: Damage) {
    let path = list(folder).into_iter().find(|path| path.extension().unwrap() == "json").unwrap();
    let mut file = std::fs::read(&path).unwrap();
    damage(&mut file);
    std::fs::write(path, file).unwrap();
}

/// Every write to these folders fails while they are away.
fn move_folders(data: &Path, from: &str, to: &str) {
    for folder in ["rooms", "outbox"] {
        std::fs::rename(data.join(format!("{folder}{from}")), data.join(format!("{folder}{to}"))).unwrap();
    }
}

#[tokio::test]
async fn a_write_that_fails_is_tried_again_and_the_recording_is_whole() {
    let host = Host::start().await;
    let mut players = host.live(1, 20).await;
    move_folders(host.data.path(), "", "-away");
    let mut late = 0;
    until("a seat to be refused", async || {
        host.pass(100, &mut players).await;
        late += 1;
        // The room has no team 9, so nothing is ever added.
        let answer = host.http.refusal("POST", "/rooms/room/seats", json!({"account": "late", "team": 9})).await;
        (answer == "503 UNAVAILABLE" || late == 100).then_some(())
    })
    .await;
    move_folders(host.data.path(), "-away", "");
    host.pass(20_000, &mut players).await;
    let result = host.result().await;
    let journal = until("the journal", async || host.files_in("journals").pop()).await;
    assert_eq!(json!(verify(bundled(), &std::fs::read(journal).unwrap()).unwrap().room.rules().result()), result);
    assert!(late < 100, "a seat that can't be stored is not refused");
}

#[tokio::test]
async fn a_result_that_cannot_be_stored_is_told_only_once_the_platform_has_it() {
    let host = Host::start().await;
    let mut players = host.live(1, 1).await;
    host.report_status.store(503, Ordering::SeqCst);
    move_folders(host.data.path(), "", "-away");
    let sends = async |players: &mut [Client], count| {
        host.pass(500, players).await;
        (host.platform.seen("POST").len() >= count).then_some(())
    };
    until("a send", async || sends(&mut players, 2).await).await;
    assert!(host.clock.now() >= Millis::from_secs(35), "it was sent before the disk had had its time");
    assert!(players[0].last("result").is_null() && players[0].last("phase")["phase"] == "live");

    host.report_status.store(200, Ordering::SeqCst);
    let told = until("the result", async || {
        host.pass(500, &mut players).await;
        Some(players[0].last("result")["result"].clone()).filter(|result| !result.is_null())
    });
    assert_eq!(told.await, for_players(host.result().await));
}

#[tokio::test]
async fn a_ticket_with_a_flipped_bit_or_a_cut_is_taken_from_its_spare() {
    for damage in DAMAGES {
        let host = Host::start().await;
        let _players = host.live(1, 1).await;
        let host = host.restart(|data| damage_record_in(&data.join("rooms"), damage)).await;
        host.pass(1100, &mut [Client::join(&host.url(0)).await.unwrap()]).await;
        let result = host.result().await;
        assert_eq!([&result["outcome"], &result["seats"][0]["account"]], ["complete", "p0"]);
        assert_eq!(host.platform.seen("POST")[0].headers["authorization"], "Bearer report token");
    }
}

#[tokio::test]
async fn a_stall_counts_against_nobody_whether_or_not_a_client_has_given_its_link_up() {
    let host = Host::with(|config| config.stall = Millis(1000)).await;
    let mut order = host.order("hold-out", 2, json!({"seconds": 4, "enemies": 0}));
    order["run"]["timing"] = json!({"graceS": 0, "afkS": 5});
    host.open("room", order).await;
    let mut players = host.seat_and_start(2).await;
    host.pass(2000, &mut players).await;

    host.clock.advance(Millis::from_secs(30));
    players[0].sync().await.unwrap();
    drop(players.pop());
    host.until_seat(1, "dropped").await;
    host.pass(2000, &mut players).await;
    players.push(Client::join(&host.url(1)).await.unwrap());
    host.pass(2100, &mut players).await;
    let result = host.result().await;
    for seat in result["seats"].as_array().unwrap() {
        assert_eq!(json!([seat["leftS"], seat["idleS"], seat["connectedS"]]), json!([null, 0.0, 4.0]), "{result}");
    }
}

#[tokio::test]
async fn a_player_who_stays_away_after_a_restart_has_three_seconds_and_then_its_grace() {
    let host = Host::start().await;
    let _players = host.live(2, 99).await;
    let host = host.restart(|_| {}).await;
    let mut back = [Client::join(&host.url(0)).await.unwrap()];
    let tick = back[0].last("state")["tick"].clone();
    host.pass(3000, &mut back).await;
    assert_eq!(back[0].last("state")["tick"], tick);
    host.pass(59_999, &mut back).await;
    assert_eq!(host.seat_state(1).await, "dropped");
    host.pass(1, &mut back).await;
    assert_eq!(host.seat_state(1).await, "gone");
}

#[tokio::test]
async fn connecting_again_earns_a_seat_no_messages_and_has_a_limit_of_its_own() {
    let host = Host::start().await;
    host.open("room", host.order("hold-out", 2, json!({}))).await;
    for answer in [Ok(()), Err(4429)] {
        let mut player = Client::join(&host.url(0)).await.unwrap();
        player.send_at_once(vec![json!({"type": "input"}); 1300]).await;
        assert_eq!(player.sync().await, answer);
    }
    for _ in 2..88 {
        Client::join(&host.url(0)).await.unwrap();
    }
    assert_eq!(Client::join(&host.url(0)).await.err(), Some(4429));
    host.clock.advance(Millis(125));
    Client::join(&host.url(0)).await.unwrap().sync().await.unwrap();
}

/// With a room open on the probe, made to take 512 seats.
async fn probe_of_512(seats: usize) -> (Host, Mock) {
    let host = Host::with(|config| config.limits.seats = 512).await;
    let artifact = probe_artifact(|manifest| manifest.info.teams[0].max = 512);
    let mut order = host.order("probe", seats, json!({}));
    order["artifactDigest"] = json!(Digest::of(&artifact));
    let store = Mock::start(move |_| Some((200, artifact.clone())));
    order["artifactUrl"] = json!(store.url);
    host.open("room", order).await;
    (host, store)
}

#[tokio::test]
async fn the_ballots_of_players_who_stay_away_after_a_restart_vote_nobody_out() {
    let (host, _store) = probe_of_512(6).await;
    let mut players = host.seat_and_start(6).await;
    for voter in &mut players[3..5] {
        voter.send(json!({"type": "vote", "target": 5, "yes": true})).await;
        voter.sync().await.unwrap();
    }
    let host = host.restart(|_| {}).await;
    host.pass(4000, &mut [Client::join(&host.url(5)).await.unwrap()]).await;
    assert_ne!(host.seat_state(5).await, "gone");
}

#[tokio::test]
async fn a_seat_fills_no_more_than_its_share_of_the_journal_and_the_others_play_on() {
    let (host, _store) = probe_of_512(2).await;
    let mut players = host.seat_and_start(2).await;
    // Within the limit on actions, this is 480 kB.
    for seq in 1..=120 {
        players[1].send(json!({"type": "action", "name": "pad", "value": "x".repeat(4000)})).await;
        players[1].send(json!({"type": "input", "seq": seq})).await;
        players[1].sync().await.unwrap();
        host.pass(1000, &mut players).await;
        assert_eq!(players[1].last("state")["ack"], seq, "its steering is still taken");
    }
    players[0].send(json!({"type": "action", "name": "do", "value": [["end", "complete"]]})).await;
    players[0].sync().await.unwrap();
    host.pass(100, &mut players).await;
    let journal = until("the journal", async || host.files_in("journals").pop()).await;
    let (share, size) = (128 * 1024 * 1024 / 512 - 64 * 1024 + 120 * 1280, journal.metadata().unwrap().len());
    assert!((share - 10_000..share + 10_000).contains(&size), "{size}");
}

#[tokio::test]
async fn a_result_shows_the_timing_in_force_and_the_time_that_was_excused() {
    let mut stage = Stage::coop(2, json!({}));
    stage.at(6.0).command(json!([["excuse", 0, true]]));
    stage.at(56.0).command(json!([["end", "complete"]]));
    let result = json!(stage.result());
    let seats = [0, 1].map(|seat| json!([result["seats"][seat]["excusedS"], result["seats"][seat]["idleS"]]));
    assert_eq!(json!(seats), json!([[50.0, 0.0], [0.0, 6.016]]));
    assert_eq!(json!([result["timing"]["afkS"], result["timing"]["afkProgressM"]]), json!([45.0, 25.0]));
}
