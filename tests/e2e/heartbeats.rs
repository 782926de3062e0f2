//! What the API makes of the changes in heartbeats, and the order of events when many come at once.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use futures_util::future::join_all;
use runhost_protocol::{Millis, RELEASE};
use serde_json::{Value, json};

use crate::harness::*;

on_both!(
    a_server_that_sends_its_changes_is_never_asked_for_its_rooms,
    a_room_that_cannot_be_settled_yet_is_asked_for_again,
    silence_and_a_missed_beat_each_make_the_next_beat_whole,
    a_reader_misses_no_event_while_two_processes_add_many_at_once,
);

/// A server of this release, whose heartbeats the test sends.
struct Reporter {
    server: FakeServer,
    id: String,
    beats: AtomicU32,
}

impl Reporter {
    async fn join(api: &TestApi, id: &str) -> Self {
        let reporter = Self { server: FakeServer::new(), id: id.to_owned(), beats: 0.into() };
        reporter.server.state.lock().instance = Some("start");
        assert_eq!(reporter.beat(api, json!({"isWhole": true})).await, json!({"wantsAll": false, "again": []}));
        reporter
    }

    async fn beat(&self, api: &TestApi, given: Value) -> Value {
        let beat = self.beats.fetch_add(1, Ordering::Relaxed);
        let mut changes = json!({"instance": "start", "beat": beat, "isWhole": false, "rooms": [], "gone": []});
        changes.as_object_mut().unwrap().extend(given.as_object().unwrap().clone());
        let body = json!({"url": self.server.mock.url, "release": RELEASE, "capacity": 100, "changes": changes});
        api.http.with_token(SECRET).call("PUT", &format!("/servers/{}", self.id), body).await.1
    }

    fn listings(&self) -> usize {
        self.server.mock.seen("GET").iter().filter(|request| request.path == "/rooms").count()
    }
}

fn news_of(run: &str, open: &[u32]) -> Value {
    let id = &run["/runs/".len()..];
    json!({"id": format!("{id}.1"), "run": id, "came": true, "open": open, "confirmed": true})
}

async fn a_server_that_sends_its_changes_is_never_asked_for_its_rooms(database: Database) {
    let apis = [TestApi::start(&database, &[]).await, TestApi::start(&database, &[]).await];
    let reporter = Reporter::join(&apis[0], "one").await;
    let (run, other) = (apis[1].open("ada").await, apis[0].open("bob").await);
    let opened = apis[0].http.get(&other).await;
    for api in &apis {
        api.clock.advance(Millis::from_secs(5));
    }
    reporter.beat(&apis[1], json!({"rooms": [news_of(&run, &[3])]})).await;
    assert_eq!(apis[0].http.get("/runs?openSeat=true").await["runs"][0]["open"], json!([3]));
    assert!(apis[0].http.get(&other).await["lastHeardAt"].as_str() > opened["lastHeardAt"].as_str());

    reporter.beat(&apis[0], json!({"gone": [news_of(&run, &[])["id"]]})).await;
    join_all(apis.iter().map(|api| api.api.sweep())).await;
    assert_eq!([apis[1].status(&run).await, apis[1].status(&other).await], ["lost roomVanished", "open"]);
    assert_eq!(apis[0].http.get("/servers").await["servers"][0]["reachable"], true);
    assert_eq!(reporter.listings(), 0);
}

async fn a_room_that_cannot_be_settled_yet_is_asked_for_again(database: Database) {
    let api = TestApi::start(&database, &[]).await;
    let reporter = Reporter::join(&api, "one").await;
    let run = api.open("ada").await;
    let (room, mut twin) = (news_of(&run, &[])["id"].clone(), news_of(&run, &[]));
    // A list that was made just before the room opened.
    assert_eq!(reporter.beat(&api, json!({"isWhole": true})).await["again"], json!([room]));
    assert_eq!(api.status(&run).await, "open");

    (twin["id"], twin["confirmed"]) = (room.as_str().unwrap().replace(".1", ".2").into(), false.into());
    let wishes =
        reporter.beat(&api, json!({"rooms": [news_of(&run, &[]), twin, {"id": "by-hand", "run": "mine"}]})).await;
    assert_eq!(wishes["again"], json!([twin["id"]]));
    let closed = until("the twin to be closed", async || reporter.server.mock.seen("DELETE").pop()).await;
    assert_eq!(closed.path, format!("/rooms/{}", twin["id"].as_str().unwrap()));
    assert_eq!(reporter.beat(&api, json!({"gone": [twin["id"]]})).await["again"], json!([]));

    // As one that was asked to take the run over first, and refused.
    let other = Reporter::join(&api, "two").await;
    assert_eq!(other.beat(&api, json!({"gone": [room]})).await["again"], json!([]));
    assert_eq!(api.status(&run).await, "open");

    database.execute("UPDATE runs SET status = 'placing'").await;
    assert_eq!(reporter.beat(&api, json!({"gone": [room]})).await["again"], json!([room]));
}

async fn silence_and_a_missed_beat_each_make_the_next_beat_whole(database: Database) {
    let api = TestApi::start(&database, &[]).await;
    let reporter = Reporter::join(&api, "one").await;
    let run = api.open("ada").await;
    let wants_all = async || reporter.beat(&api, json!({})).await["wantsAll"] == true;
    let send_all = async || reporter.beat(&api, json!({"isWhole": true, "rooms": [news_of(&run, &[3])]})).await;
    reporter.beats.fetch_add(1, Ordering::Relaxed);
    assert!(wants_all().await && wants_all().await);
    send_all().await;
    assert!(!wants_all().await);

    api.api.sweep().await;
    reporter.server.state.lock().is_down = true;
    api.clock.advance(Millis::from_secs(8));
    api.api.sweep().await;
    assert_eq!(api.http.get(&run).await["open"], json!([]));
    assert!(wants_all().await);
    send_all().await;
    assert_eq!(api.http.get(&run).await["open"], json!([3]));

    // Its room can't be closed now.
    api.http.call("DELETE", &run, Value::Null).await;
    assert!(wants_all().await);
    reporter.server.state.lock().is_down = false;
    send_all().await;
    until("the room to be closed", async || reporter.server.state.lock().rooms.is_empty().then_some(())).await;
}

#[tokio::test]
async fn a_server_is_not_taken_for_the_one_that_drained_at_its_address() {
    let database = Database::sqlite();
    let api = TestApi::start(&database, &[]).await;
    let reporter = Reporter { server: FakeServer::new(), id: "new".to_owned(), beats: 0.into() };
    api.heartbeat("old", &reporter.server, json!({"release": RELEASE, "draining": true})).await;
    api.clock.advance(Millis::from_secs(60));
    reporter.beat(&api, json!({"isWhole": true})).await;
    api.clock.advance(Millis::from_secs(5));
    api.open("ada").await;
    api.api.sweep().await;
    api.open("bob").await;
}

#[tokio::test]
async fn in_a_large_fleet_few_are_asked_for_their_health_and_one_that_has_died_gets_no_room() {
    let database = Database::sqlite();
    let api = TestApi::start(&database, &[]).await;
    let mut fleet = Vec::new();
    for number in 0..60 {
        fleet.push(Reporter::join(&api, &format!("server-{number:02}")).await);
    }
    let (dead, alive) = fleet.split_at(10);
    dead.iter().for_each(|reporter| reporter.server.state.lock().is_down = true);
    api.open("ada").await;
    assert_eq!(fleet.iter().position(|reporter| reporter.server.asked() > 0), Some(10));
    assert!(alive.iter().filter(|reporter| !reporter.server.mock.seen("GET").is_empty()).count() <= 17);
    assert!(fleet.iter().all(|reporter| reporter.listings() == 0));
}

async fn a_reader_misses_no_event_while_two_processes_add_many_at_once(database: Database) {
    const RUNS: usize = 120;
    let server = FakeServer::new();
    let apis = [TestApi::start(&database, &[&server]).await, TestApi::start(&database, &[&server]).await];
    let is_done = AtomicBool::new(false);
    let write = async |writer: usize| {
        for _ in 0..RUNS / 8 {
            let run = apis[writer % 2].open("ada").await;
            assert_eq!(apis[(writer + 1) % 2].http.call("DELETE", &run, Value::Null).await.0, 204);
        }
    };
    let read = async |api: &TestApi| {
        let (mut after, mut ids) = ("0".to_owned(), Vec::new());
        loop {
            let (was_done, page) =
                (is_done.load(Ordering::SeqCst), api.http.get(&format!("/events?after={after}")).await);
            let events = page["events"].as_array().unwrap();
            if was_done && events.is_empty() {
                return ids;
            }
            ids.extend(events.iter().map(|event| event["id"].as_str().unwrap().to_owned()));
            after = page["next"].as_str().unwrap().to_owned();
        }
    };
    let writing = async {
        join_all((0..8).map(write)).await;
        is_done.store(true, Ordering::SeqCst);
    };
    let (first, second, ()) = tokio::join!(read(&apis[0]), read(&apis[1]), writing);
    assert!(first == second && first == read(&apis[0]).await);
    assert_eq!((first.len(), first.iter().collect::<BTreeSet<_>>().len()), (2 * RUNS, 2 * RUNS));
    for (index, run) in first.iter().enumerate().filter_map(|(index, id)| Some((index, id.strip_suffix("-closed")?))) {
        assert!(first[..index].contains(&format!("{run}-open")));
    }
}
