//! Bad missions, and faults of the host, beside a healthy room. That it keeps its pace in real time is for
//! `tests/bench/neighbours` to show; here it must get every state, and its result.

use std::fmt::Debug;
use std::sync::Once;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use runhost_protocol::{Digest, Millis};
use serde_json::{Value, json};
use tracing::field::Field;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

use crate::harness::*;

fn order_from(host: &Host, file: Bytes) -> (Value, Mock) {
    let mut order = host.order("probe", 1, json!({}));
    order["artifactDigest"] = json!(Digest::of(&file));
    let store = Mock::start(move |_| Some((200, file.clone())));
    order["artifactUrl"] = store.url.clone().into();
    (order, store)
}

fn each_tick(host: &Host, commands: Value) -> Value {
    host.order("probe", 1, json!({"on": {"tick": commands}}))
}

/// Moves the clock one state at a time, and waits for each.
async fn expect_every_state(host: &Host, player: &mut Client, states: u64) {
    player.sync().await.unwrap();
    let first = player.last("state")["tick"].as_u64().unwrap();
    for tick in (1..=states).map(|state| first + 3 * state) {
        host.clock.advance(Millis(50));
        assert_eq!(player.next("state").await.unwrap()["tick"], tick);
    }
}

#[tokio::test]
async fn bad_missions_end_their_own_runs_while_a_healthy_room_gets_every_state() {
    let host = Host::start().await;
    let bad = [
        ("loop", json!([["loop"]]), "ran out of fuel"),
        ("memory", json!([["allocate", 70_000_000]]), "memory went over the limit"),
        ("recursion", json!([["recurse"]]), "probe::commands::recurse"),
        ("calls", json!([["flood-rays"]]), "ran out of fuel"),
        ("spawns", json!([["pile?", "pickup", 9999]]), "limit of 2048 entities"),
        ("logs", json!([["log", 1000, 9_999_999]]), "ran out of fuel"),
        ("string", json!([["huge-text", 5_000_000]]), "failed in `tick`"),
        ("pile", json!([["pile", "crate", 2000]]), "too many cars and props are in one spot"),
    ];
    let mut victims = Vec::new();
    for (room, commands, _) in &bad {
        let mut order = each_tick(&host, commands.clone());
        order["run"]["timing"] = json!({"countdownS": 5.5});
        victims.push(host.open_and_join(room, order).await);
    }
    let mut players = host.live(1, 2).await;
    let grower = "(module (table $t 0 funcref) (func $grow (loop (drop (table.grow $t (ref.null func) (i32.const 99999))) (br 0))) (start $grow))";
    let (mut order, _store) = order_from(&host, probe_with(grower));
    order["run"]["id"] = "table".into();
    host.open("table", order).await;

    expect_every_state(&host, &mut players[0], 39).await;
    for (room, cause) in
        bad.iter().map(|(room, _, cause)| (*room, *cause)).chain([("table", "memory went over the limit")])
    {
        let result = host.result_of(room).await;
        assert!(result["outcome"] == "error" && result["reason"].as_str().unwrap().contains(cause), "{room}: {result}");
    }
    host.pass(100, &mut players).await;
    assert_eq!(host.result_of("run").await["outcome"], "complete");
}

#[tokio::test]
async fn a_mission_that_is_slow_to_compile_is_refused_while_a_healthy_room_plays() {
    let host = Host::start().await;
    host.live(1, 3000).await;
    // The healthy room's code is cached by now, so the short limit can't catch it.
    let host = host.restart_with(|_| {}, |config| config.limits.compile_seconds = 1).await;
    let mut player = Client::join(&host.url(0)).await.unwrap();
    let step = "(loop (br_if 0 (i32.div_u (local.get 0) (local.tee 0 (i32.load (local.get 0))))))";
    let function = format!("(func (local i32) {})", step.repeat(100));
    let (order, _store) = order_from(&host, probe_with(&format!("(module (memory 1) {})", function.repeat(400))));
    let http = host.http.clone();
    let opening = tokio::spawn(async move { http.call("PUT", "/rooms/slow", order).await });
    while !opening.is_finished() {
        host.clock.advance(Millis(50));
        player.next("state").await.unwrap();
        player.sync().await.unwrap();
    }
    let (status, answer) = opening.await.unwrap();
    assert_eq!((status, &answer["message"]), (422, &json!("compiling took over the limit of 1 s of processor time")));
    assert_eq!(host.server.health().rooms, 1);
}

/// Missions log from within their room's turn, so a logger can fail or hang there as the host's own code might.
struct Saboteur;

/// The probe logs a line of as many letters as it is told.
const PANIC_LINE: usize = 1234;
const HANG_LINE: usize = 1235;
static HANG: Mutex<()> = Mutex::new(());

impl<S: tracing::Subscriber> Layer<S> for Saboteur {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        event.record(&mut |field: &Field, value: &dyn Debug| match format!("{value:?}").matches('x').count() {
            PANIC_LINE if field.name() == "line" => panic!("a fault of the host, on purpose"),
            HANG_LINE if field.name() == "line" => drop(HANG.lock()),
            _ => {}
        });
    }
}

fn install_saboteur() {
    static ONCE: Once = Once::new();
    let missions = tracing_subscriber::filter::Targets::new().with_target("mission", tracing::Level::INFO);
    ONCE.call_once(|| tracing_subscriber::registry().with(Saboteur).with(missions).init());
}

#[tokio::test]
async fn a_panic_in_one_rooms_host_code_ends_that_run_alone() {
    install_saboteur();
    let host = Host::start().await;
    let mut victim = host.open_and_join("doomed", each_tick(&host, json!([["log", PANIC_LINE, 1]]))).await;
    let mut players = host.live(1, 2).await;
    expect_every_state(&host, &mut players[0], 39).await;
    let result = host.result_of("doomed").await;
    assert_eq!(
        json!([result["outcome"], result["reason"], victim.closed().await]),
        json!(["error", "the game server failed in this room; see its log", 4410])
    );
    host.pass(100, &mut players).await;
    assert_eq!(host.result_of("run").await["outcome"], "complete");
}

#[tokio::test]
async fn a_turn_that_does_not_end_holds_no_other_room_up_and_its_room_goes_on_afterwards() {
    install_saboteur();
    let host = Host::start().await;
    let mut stuck = host.open_and_join("stuck", host.order("probe", 1, json!({}))).await;
    let mut players = host.live(1, 99).await;
    stuck.send(json!({"type": "action", "name": "do", "value": [["log", HANG_LINE, 1]]})).await;
    stuck.sync().await.unwrap();
    let (release, released) = std::sync::mpsc::channel::<()>();
    let holder = std::thread::spawn(move || (HANG.lock(), released.recv()).1.is_err());
    until("the lock", async || HANG.is_locked().then_some(())).await;

    expect_every_state(&host, &mut players[0], 20).await;
    let mut newcomer = host.open_and_join("new", host.order("hold-out", 1, json!({}))).await;
    newcomer.sync().await.unwrap();
    drop(release);
    assert!(holder.join().unwrap());
    stuck.sync().await.unwrap();
    stuck.send(json!({"type": "action", "name": "do", "value": [["end", "complete"]]})).await;
    stuck.sync().await.unwrap();
    expect_every_state(&host, &mut players[0], 1).await;
    assert_eq!(host.result_of("stuck").await["outcome"], "complete");
}

#[tokio::test]
async fn a_heavy_room_plays_on_a_thread_of_its_own_and_is_kept_over_a_restart() {
    // Whatever a room does is over this share.
    let host = Host::with(|config| config.heavy_room = Some(Duration::from_nanos(1))).await;
    let other = host.open_and_join("other", host.order("hold-out", 1, json!({"seconds": 2, "enemies": 0}))).await;
    host.open("room", host.order("hold-out", 1, json!({"seconds": 2, "enemies": 0}))).await;
    let mut players = vec![other, Client::join(&host.url(0)).await.unwrap()];
    until("two heavy rooms", async || {
        players[0].sync().await.and(players[1].sync().await).unwrap();
        (host.server.heavy_rooms() == 2).then_some(())
    })
    .await;
    host.pass(6500, &mut players).await;
    let host = host.restart(|_| {}).await;
    for player in &mut players {
        let url = player.welcome["rejoinUrl"].as_str().unwrap();
        *player =
            Client::join(&format!("{}{}", host.http.base.replace("http", "ws"), &url[url.find("/rooms/").unwrap()..]))
                .await
                .unwrap();
    }
    host.pass(500, &mut players).await;
    for run in ["run", "other"] {
        assert_eq!(host.result_of(run).await["outcome"], "complete", "all the time before the restart counted");
    }
}
