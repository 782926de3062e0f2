//! The limits of a running server, each at its edge. Those of files and of one crate are tested beside their code.

use runhost_artifact::map::check_model;
use runhost_artifact::{Artifact, Manifest, Map};
use runhost_protocol::{Limits, SeatIndex};
use runhost_room::Input;
use runhost_service::Listener;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::harness::*;

fn fault_under(limits: Limits, params: &Value) -> Option<String> {
    let mut stage = Stage::new(&[0], params.clone(), limits);
    stage.at(6.0).room.rules().result().and_then(|result| result.reason.clone())
}

#[test]
fn a_mission_gets_exactly_its_memory() {
    let params = json!({"on": {"round-start.on": [["allocate", 3_000_000]]}});
    let needed = Stage::coop(1, params.clone()).at(6.0).room.usage().memory_bytes;
    let under = |mission_memory_bytes| fault_under(Limits { mission_memory_bytes, ..Limits::default() }, &params);
    assert_eq!(under(needed), None);
    assert!(under(needed - 1).unwrap().contains(&format!("over the limit of {} bytes", needed - 1)));
}

#[test]
fn a_mission_gets_its_fuel_to_start_its_bucket_and_its_refill() {
    // Fuel is looked at only in calls and loops, so the last few instructions are free.
    const SLACK: u64 = 1000;
    let (limits, spin) = (Limits::default(), json!([["spin", 20_000]]));
    let usage = |params: &Value| Stage::coop(1, params.clone()).at(6.0).room.usage();
    let runs_out = |limits, params| fault_under(limits, params).is_some_and(|why| why.contains("ran out of fuel"));

    let params = json!({"on": {"start": spin}});
    let needed = usage(&params).fuel_to_start;
    assert_eq!(
        [needed + 1, needed - SLACK].map(|fuel_to_start| runs_out(Limits { fuel_to_start, ..limits }, &params)),
        [false, true]
    );

    let params = json!({"on": {"tick": spin}});
    let needed = usage(&params).fuel_in_a_tick;
    assert_eq!(
        [needed + 1, needed - SLACK].map(|fuel_bucket| runs_out(Limits { fuel_bucket, ..limits }, &params)),
        [false, true]
    );
    let refilled_by = |fuel_per_tick| Limits { fuel_bucket: needed * 2, fuel_per_tick, ..limits };
    assert_eq!([needed, needed * 9 / 10].map(|refill| runs_out(refilled_by(refill), &params)), [false, true]);
}

#[test]
fn bodies_may_overlap_in_as_many_pairs_as_the_limit_says() {
    // n bodies in one spot make n(n - 1)/2 pairs: 32,640 and 32,896.
    let is_refused = |crates: u32| {
        let mut stage = Stage::coop(1, json!({}));
        stage.at(6.0).command(json!([["pile", "crate", crates]]));
        stage.command(json!([]));
        stage.room.rules().result().is_some_and(|_| stage.error().contains("limit of 32768 overlaps"))
    };
    assert_eq!([256, 257].map(is_refused), [false, true]);
}

#[test]
fn a_seats_actions_may_be_a_burst_of_64_kib_and_then_4_kib_a_second() {
    let mut stage = Stage::coop(1, json!({}));
    let action = Input::Action { seat: SeatIndex(0), name: "do".into(), json: format!("{:<16382}", "[]") };
    let mut taken_at = |seconds| {
        let room = &mut stage.at(seconds).room;
        (0..5).filter(|_| room.handle(room.now(), action.clone()).is_ok()).count()
    };
    assert_eq!([6.0, 9.999, 10.0].map(&mut taken_at), [4, 0, 1]);
}

#[test]
fn the_maps_of_an_artifact_share_a_limit_of_four_times_that_of_one() {
    let probe = Artifact::read(PROBE.into(), &Limits::default()).unwrap();
    let flat = probe.files.maps["flat"].clone();
    let limits = Limits { map_triangles: Map::read(&flat, &Limits::default()).unwrap().triangles, ..Limits::default() };
    let with_maps = |count| {
        let maps: Vec<_> = (0..count).map(|index| format!("m{index}")).collect();
        let files = maps.iter().map(|name| (name.clone(), flat.clone())).collect();
        let manifest = Manifest { maps, ..probe.manifest.clone() };
        Artifact {
            manifest,
            files: runhost_artifact::Files { maps: files, ..Default::default() },
            code: Default::default(),
            ..probe
        }
        .check_assets(&limits)
    };
    assert!(with_maps(4).is_ok());
    assert!(with_maps(5).unwrap_err().to_string().contains("map `m4`: with it, the maps together are over the limit"));
}

#[test]
fn a_models_json_is_bounded_before_it_is_parsed() {
    let problem =
        |sign: &str, count| check_model(sign.repeat(count).as_bytes()).unwrap_err().0.contains("over the limit");
    assert_eq!(
        [problem("{", 400_000), problem("{", 400_001), problem(",", 4_000_000), problem(",", 4_000_001)],
        [false, true, false, true]
    );
}

#[tokio::test]
async fn a_room_has_sixty_four_seats() {
    let host = Host::start().await;
    let file = probe_artifact(|manifest| manifest.info.teams[0].max = 64);
    let (digest, store) = (runhost_protocol::Digest::of(&file), Mock::start(move |_| Some((200, file.clone()))));
    for (seats, answer) in [(65, "422 BAD_RUN"), (64, "201")] {
        let mut order = host.order("probe", seats, json!({}));
        (order["artifactUrl"], order["artifactDigest"]) = (json!(store.url), json!(digest));
        assert_eq!(host.http.refusal("PUT", "/rooms/room", order).await, answer);
    }
}

#[tokio::test]
async fn a_player_may_send_a_backlog_of_eleven_seconds_and_then_its_rate() {
    let host = Host::start().await;
    host.open("room", host.order("hold-out", 2, json!({}))).await;
    // The two pings of a `sync` are messages too.
    let inputs = |count: usize| vec![json!({"type": "input"}); count - 2];
    let mut player = Client::join(&host.url(0)).await.unwrap();
    player.send_at_once(inputs(11 * 120)).await;
    assert_eq!(player.sync().await, Ok(()));
    host.clock.advance(runhost_protocol::Millis(500));
    player.send_at_once(inputs(60)).await;
    assert_eq!(player.sync().await, Ok(()));
    player.send(json!({"type": "pause", "paused": false})).await;
    assert_eq!(
        (player.closed().await, player.close_reason.as_str()),
        (4429, "over the limit of 120 messages a second")
    );
}

async fn answer_to(stream: &mut TcpStream) -> String {
    let mut answer = Vec::new();
    let _ = tokio::time::timeout(PATIENCE, stream.read_to_end(&mut answer)).await.expect("the server hangs up");
    String::from_utf8_lossy(&answer).into_owned()
}

#[tokio::test]
async fn silent_and_slow_connections_are_bounded_in_number_and_in_time() {
    let listener = Listener::bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = listener.address();
    let router = axum::Router::new().fallback(async |_: runhost_service::Body<Value>| "taken");
    tokio::spawn(listener.serve(router, runhost_service::Admission::of(3)));
    let mut dawdlers = Vec::new();
    for start in ["", "GET / HTTP/1.1\r\nhost: x", "POST / HTTP/1.1\r\nhost: x\r\ncontent-length: 9\r\n\r\n{"] {
        let mut stream = TcpStream::connect(address).await.unwrap();
        stream.write_all(start.as_bytes()).await.unwrap();
        dawdlers.push(stream);
    }
    let mut newcomer = TcpStream::connect(address).await.unwrap();
    newcomer
        .write_all(b"POST / HTTP/1.1\r\nhost: x\r\nconnection: close\r\ncontent-length: 2\r\n\r\n{}")
        .await
        .unwrap();
    assert!(answer_to(&mut newcomer).await.ends_with("taken"));
    let mut first = [0];
    assert_eq!(dawdlers[0].peek(&mut first).await.unwrap(), 0);
    assert!(dawdlers[1].try_read(&mut first).is_err(), "only the oldest is displaced");
    let answers = futures_util::future::join_all(dawdlers.iter_mut().map(answer_to)).await;
    assert!(answers[2].contains("did not arrive whole and in time"), "{answers:?}");
    let http = Http::new(format!("http://{address}"), "");
    until("a free place", async || (http.call("GET", "/", Value::Null).await.0 == 200).then_some(())).await;
}
