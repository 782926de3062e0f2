//! Sockets as they are in the wild.

use futures_util::future::join_all;
use runhost_protocol::socket::BINARY_SUBPROTOCOL;
use runhost_protocol::token::{JoinClaims, Secret};
use runhost_protocol::{Millis, SeatIndex, TeamIndex};
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::harness::*;

#[tokio::test]
async fn the_newer_of_two_tabs_wins_and_the_older_ones_close_changes_nothing() {
    let host = Host::start().await;
    let mut old = host.live(1, 10).await.remove(0);
    let mut new = [Client::join(&host.url(0)).await.unwrap()];
    assert_eq!(new[0].last("state")["you"], old.last("state")["you"]);
    host.pass(2000, &mut new).await;
    assert_eq!(old.closed().await, 4409);
    drop(old);
    host.pass(8000, &mut new).await;
    assert_eq!(host.result().await["seats"][0]["connectedS"], 10.0);
}

#[tokio::test]
async fn a_wrong_token_touches_no_timer() {
    let host = Host::start().await;
    host.live(2, 500).await.clear();
    host.until_seat(0, "dropped").await;
    host.until_seat(1, "dropped").await;
    host.clock.advance(Millis(59_999));
    let right = host.claims(1);
    let wrong = [
        JoinClaims { run: Some("other".into()), ..right.clone() },
        JoinClaims { seat: Some(SeatIndex(9)), ..right.clone() },
        JoinClaims { seat: None, ..right.clone() },
        JoinClaims { team: Some(TeamIndex(1)), ..right.clone() },
        JoinClaims { sub: "p0".into(), ..right.clone() },
        JoinClaims { exp: right.exp - 91.0, ..right.clone() },
    ];
    let other_room = Secret::new(SECRET).sign(&JoinClaims { room: "other".into(), ..right.clone() });
    let tokens = [other_room.clone(), Secret::new("another").sign(&right), "nonsense".into(), String::new()];
    for url in wrong.iter().map(|claims| host.url_with(claims)).chain(tokens.map(|token| host.url_at("room", &token))) {
        assert_eq!(Client::join(&url).await.err(), Some(4401), "{url}");
    }
    assert_eq!(Client::join(&host.url_at("other", &other_room)).await.err(), Some(4404));
    let mut real = [Client::join(&host.url(0)).await.unwrap()];
    host.pass(1, &mut real).await;
    assert_eq!(Client::join(&host.url(1)).await.err(), Some(4403));
    real[0].send(json!({"type": "leave"})).await;
    assert_eq!((real[0].closed().await, &host.result().await["outcome"]), (4403, &json!("abandoned")));
    host.clock.advance(Millis(20_000));
    host.until_closed().await;
}

#[tokio::test]
async fn a_link_that_swallows_packets_is_dropped_after_ten_seconds() {
    let host = Host::start().await;
    let mut players = host.live(2, 20).await;
    let (talking, silent) = players.split_at_mut(1);

    host.pass(9999, talking).await;
    assert_eq!(host.seat_state(1).await, "present");
    host.pass(1, talking).await;
    assert_eq!(silent[0].closed().await, 4408);
    host.pass(10_000, talking).await;
    assert_eq!(host.result().await["seats"][1]["connectedS"], 10.0);
}

#[tokio::test]
async fn a_tab_that_only_answers_pings_is_present_and_idle() {
    let host = Host::start().await;
    let mut players = host.live(2, 50).await;
    let mut tab = players.remove(1);
    for _ in 0..50 {
        host.pass(1000, &mut players).await;
        tab.answer_ping().await;
    }
    let seat = &host.result().await["seats"][1];
    assert_eq!((&seat["connectedS"], &seat["idleS"]), (&json!(50.0), &json!(5.0)));
}

#[tokio::test]
async fn of_twenty_requests_for_the_last_seat_one_wins_and_players_who_connect_together_all_get_in() {
    let host = Host::start().await;
    host.open("room", host.order("hold-out", 3, json!({"enemies": 0}))).await;
    let urls = [0, 1, 2].map(|seat| host.url(seat));
    let mut players: Vec<_> =
        join_all(urls.iter().map(|url| Client::join(url))).await.into_iter().map(Result::unwrap).collect();
    host.pass(5000, &mut players).await;
    assert_eq!(host.http.get("/rooms/room").await["open"], json!([1]));
    let mut answers = join_all(
        (0..20).map(|n| host.http.refusal("POST", "/rooms/room/seats", json!({"account": format!("x{n}"), "team": 0}))),
    )
    .await;
    answers.sort();
    assert_eq!(answers, [vec!["201"], vec!["409 NO_OPEN_SEAT"; 19]].concat());
}

#[tokio::test]
async fn joins_and_added_seats_that_race_the_closing_are_answered_and_nothing_is_left() {
    let host = Host::start().await;
    for delay in 0..12 {
        let (mut players, url) = (host.live(2, 99).await, host.url(1));
        let close = async {
            for _ in 0..delay * 3 {
                tokio::task::yield_now().await;
            }
            host.http.refusal("DELETE", "/rooms/room", json!(null)).await
        };
        let join = async {
            match Client::join(&url).await {
                Ok(mut player) => player.closed().await,
                Err(code) => code,
            }
        };
        let (closed, joined, added) =
            tokio::join!(close, join, host.http.refusal("POST", "/rooms/room/seats", json!({"account": "x"})));
        assert!(
            closed == "204" && [4404, 4410].contains(&joined) && ["201", "404 NOT_FOUND"].contains(&added.as_str()),
            "{closed} {joined} {added}"
        );
        assert_eq!(
            (players[0].closed().await, players[0].close_reason.as_str()),
            (4410, "the platform closed this room")
        );
    }
    until("the runs' files to go", async || host.files_in("rooms").is_empty().then_some(())).await;
    assert_eq!((host.server.health().rooms, host.server.health().players, host.platform.seen("POST").len()), (0, 0, 0));
}

#[tokio::test]
async fn a_client_that_stops_reading_is_skipped_and_then_gets_fresh_state() {
    let host = Host::start().await;
    host.open("room", host.order("probe", 2, json!({"on": {"round-start.on": [["pile", "pickup", 2000]]}}))).await;
    let mut reader = [Client::join_with(&host.url(0), Some(BINARY_SUBPROTOCOL)).await.unwrap()];
    let mut stuck = Client::join(&host.url(1)).await.unwrap();
    // 170 KiB a state: 300 of them are far more than any socket's buffers hold.
    for _ in 0..300 {
        stuck.send(json!({"type": "input"})).await;
        reader[0].messages.clear();
        host.pass(50, &mut reader).await;
        assert_eq!(reader[0].last("state")["tick"], host.clock.now().0 * 60 / 1000);
    }
    stuck.sync().await.unwrap();
    let received = stuck.messages.iter().filter(|message| message["type"] == "state").count();
    assert!(received < 150, "{received} states were kept for it");
    host.pass(50, std::slice::from_mut(&mut stuck)).await;
    assert_eq!(stuck.last("state")["tick"], 903);
}

#[tokio::test]
async fn a_token_that_expires_mid_run_ends_nothing_and_the_player_can_still_come_back() {
    let host = Host::start().await;
    let url = host.url(0);
    let mut players = host.live(1, 500).await;
    host.pass(100_000, &mut players).await;
    assert_eq!(host.seat_state(0).await, "present");
    let (rejoin, pawn) = (players[0].welcome["rejoinUrl"].clone(), players[0].last("state")["you"].clone());
    players.clear();
    host.until_seat(0, "dropped").await;
    assert_eq!(Client::join(&url).await.err(), Some(4401));
    assert_eq!(Client::join(rejoin.as_str().unwrap()).await.unwrap().last("state")["you"], pawn);
}

#[tokio::test]
async fn a_link_that_stalls_and_then_delivers_its_backlog_stays_in_and_did_no_harm() {
    let host = Host::start().await;
    let mut players = host.live(2, 99).await;
    let (phone, mate) = players.split_at_mut(1);
    // It walks away backwards, with its sights on its teammate.
    let input = |seq: u32, fire: bool| json!({"type": "input", "seq": seq, "move": [0, -1], "look": [-std::f64::consts::FRAC_PI_2, 0], "fire": fire});
    phone[0].send(input(1, false)).await;
    phone[0].sync().await.unwrap();
    host.pass(3000, mate).await;
    let stopped_at = mate[0].pawn(0)["position"].clone();
    host.pass(6000, mate).await;
    assert!(
        mate[0].pawn(0)["position"] == stopped_at && (-15.0..-13.0).contains(&stopped_at[0].as_f64().unwrap()),
        "{stopped_at}"
    );
    phone[0].send_at_once((2..=1080).map(|seq| input(seq, seq % 2 == 1))).await;
    phone[0].sync().await.unwrap();
    host.pass(1000, &mut players).await;
    assert_eq!((&players[0].last("state")["ack"], &players[0].pawn(1)["health"]), (&json!(1080), &json!(100)));
    players[0].send_at_once([input(1081, true), input(1082, false)]).await;
    players[0].sync().await.unwrap();
    host.pass(1000, &mut players).await;
    assert_eq!(players[0].pawn(1)["health"], 80, "a shot that is not from a backlog does hit");
}

#[tokio::test]
async fn wild_inputs_move_nobody_faster_than_the_rules_allow() {
    let host = Host::start().await;
    let mut players = host.live(1, 99).await;
    let wild = json!({"type": "input", "seq": 9, "move": [1e300, 1e300], "look": [1e300, -1e300], "seenTick": -1e300, "later": true});
    players[0].send_at_once([wild, json!({"type": "input", "seq": 3})]).await;
    players[0].sync().await.unwrap();
    host.pass(1000, &mut players).await;
    let state = players[0].last("state");
    let speed = state["own"]["velocity"]
        .as_array()
        .unwrap()
        .iter()
        .map(|axis| axis.as_f64().unwrap())
        .map(|axis| axis * axis)
        .sum::<f64>()
        .sqrt();
    assert!((speed - 5.5).abs() < 0.001 && state["ack"] == 9, "{state}");
}

#[tokio::test]
async fn a_bad_message_closes_its_own_socket_with_the_cause() {
    let host = Host::start().await;
    let mut players = host.live(2, 99).await;
    let text = |text: &str| vec![Message::text(text)];
    let unfinished = |data| Message::Frame(Frame::message("", OpCode::Data(data), false));
    let padded = |bytes: usize| format!("{:<bytes$}", r#"{"type":"input"}"#);
    players[0].send_frame(Message::text(padded(4096))).await;
    for (frames, code, cause) in [
        (text("hello"), 4400, "expected value"),
        (text(r#"{"type":"dance"}"#), 4400, "unknown variant `dance`"),
        (text(r#"{"type":"input","move":[NaN,0]}"#), 4400, "expected value"),
        (text(r#"{"type":"input","move":[null,0]}"#), 4400, "invalid type: null"),
        (vec![Message::binary(vec![2, 0])], 4400, "binary frame"),
        (text(&padded(4097)), 1009, "4096"),
        ([Data::Text].into_iter().chain([Data::Continue; 7000]).map(unfinished).collect(), 1009, "too many frames"),
    ] {
        let mut rude = Client::join(&host.url(1)).await.unwrap();
        for frame in frames {
            rude.send_frame(frame).await;
        }
        assert_eq!(rude.closed().await, code);
        assert!(rude.close_reason.contains(cause), "{}", rude.close_reason);
    }
    assert_eq!((players[0].sync().await, host.seat_state(1).await), (Ok(()), json!("dropped")));
}

#[tokio::test]
async fn the_binary_and_the_json_protocol_describe_the_same_world() {
    compare_with_json(BINARY_SUBPROTOCOL, 0.0).await;
    compare_with_json(runhost_protocol::socket::BINARY_SUBPROTOCOL_2, 0.001).await;
}

#[tokio::test]
async fn a_client_of_the_first_binary_protocol_joins_a_mission_that_uses_what_only_the_second_tells() {
    let host = Host::start().await;
    let commands = json!([["move-part", "door", {"spin": [0, 1, 0]}], ["disguise", "pawn0", "crate"]]);
    host.open("room", host.order("probe", 2, json!({"on": {"round-start.post": commands}}))).await;
    let mut players = [
        Client::join_with(&host.url(0), Some(BINARY_SUBPROTOCOL)).await.unwrap(),
        Client::join_with(&host.url(1), Some(runhost_protocol::socket::BINARY_SUBPROTOCOL_2)).await.unwrap(),
    ];
    host.pass(7000, &mut players).await;
    let told = |state: &serde_json::Value| {
        (
            state["parts"][0]["name"].clone(),
            state["parts"][0]["turn"].is_object(),
            state["entities"][0]["disguise"].clone(),
        )
    };
    assert_eq!(told(players[0].last("state")), (json!("door"), false, json!(null)));
    assert_eq!(told(players[1].last("state")), (json!("door"), true, json!("crate")));
}

/// What moves beyond 8 m may be off by `error_share` of the rest of its distance.
async fn compare_with_json(subprotocol: &str, error_share: f32) {
    let host = Host::start().await;
    let mut order = host.order("hold-out", 3, json!({"enemies": 9}));
    order["run"]["seats"][2]["bot"] = true.into();
    host.open("room", order).await;
    let mut players =
        [Client::join(&host.url(0)).await.unwrap(), Client::join_with(&host.url(1), Some(subprotocol)).await.unwrap()];
    let (mut shots, mut has_coasted) = (0, false);
    for _ in 0..120 {
        host.pass(200, &mut players).await;
        let [json, binary] = [0, 1].map(|index| {
            serde_json::from_value::<runhost_protocol::State>(players[index].last("state").clone()).unwrap()
        });
        assert_eq!(
            (json.tick, json.entities.len(), json.shots.len()),
            (binary.tick, binary.entities.len(), binary.shots.len())
        );
        let eye = json.entities.iter().find(|entity| Some(entity.id) == binary.watching.or(binary.you));
        for (exact, coded) in json.entities.iter().zip(&binary.entities) {
            assert_eq!((exact.id, &exact.traits), (coded.id, &coded.traits));
            let apart = |other: [f32; 3]| [0, 1, 2].map(|axis| (exact.position[axis] - other[axis]).abs());
            let distance =
                eye.map_or(0.0, |eye| apart(eye.position).map(|metres| metres * metres).iter().sum::<f32>().sqrt());
            let off = apart(coded.position).into_iter().fold(0.0, f32::max);
            assert!(off < 0.004 + (distance - 8.0).max(0.0) * error_share, "{exact:?} {coded:?}");
            has_coasted |= off >= 0.004;
        }
        shots += binary.shots.len();
    }
    assert!(shots > 0);
    assert_eq!(has_coasted, error_share > 0.0);
}
