//! Runs that go on on another server, between real processes.

use std::path::PathBuf;
use std::sync::Arc;

use runhost_protocol::Limits;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use crate::harness::*;

const ANOTHER_BUILD: &str = "another-build";

struct Fleet {
    api: Process,
    http: Http,
    data: TempDir,
}

struct Server {
    process: Process,
    id: String,
    data: PathBuf,
}

/// Passes connections on for as long as it has somewhere to pass them to.
struct Wire {
    url: String,
    to: watch::Sender<Option<String>>,
}

impl Wire {
    async fn new() -> Self {
        let (listener, to) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), watch::Sender::new(None::<String>));
        let (url, far_end) = (format!("http://{}", listener.local_addr().unwrap()), to.clone());
        tokio::spawn(async move {
            while let Ok((mut near, _)) = listener.accept().await {
                let mut far_end = far_end.subscribe();
                tokio::spawn(async move {
                    let address = far_end.borrow().clone()?.replace("http://", "");
                    let mut far = TcpStream::connect(address).await.ok()?;
                    tokio::select! {
                        _ = tokio::io::copy_bidirectional(&mut near, &mut far) => Some(()),
                        _ = far_end.changed() => None,
                    }
                });
            }
        });
        Self { url, to }
    }

    fn lead_to(&self, process: Option<&Process>) {
        self.to.send_replace(process.map(|process| process.url.clone()));
    }
}

impl Fleet {
    async fn start(more: &[&str]) -> Self {
        Self::with_variables(more, &[]).await
    }

    async fn with_variables(more: &[&str], variables: &[(&str, &str)]) -> Self {
        let data = TempDir::new().unwrap();
        let api = Process::with_variables("api", &data.path().join("api"), 0, more, variables);
        assert_eq!(api.api().publish(PROBE.into(), "").await.0, 201);
        Self { http: api.api(), api, data }
    }

    fn launch(&self, name: &str, port: u16, more: &[&str]) -> Server {
        let data = self.data.path().join(name);
        let flags = [&["--api", &self.api.url, "--threads", "1", "--snapshot-seconds", "1"], more].concat();
        let process = if name == ANOTHER_BUILD {
            Process::of_another_build("host", &data, &flags)
        } else {
            Process::start("host", &data, port, &flags)
        };
        Server { process, id: std::fs::read_to_string(data.join("server-id")).unwrap().trim().to_owned(), data }
    }

    async fn until_reachable(&self, server: &Server, is_reachable: bool) {
        let fits = |it: &Value| it["id"] == server.id && it["reachable"] == is_reachable;
        let look = async || self.http.get("/servers").await["servers"].as_array()?.iter().any(fits).then_some(());
        until("the API to notice a server", look).await;
    }

    async fn add(&self, name: &str) -> Server {
        let server = self.launch(name, 0, &[]);
        self.until_reachable(&server, true).await;
        server
    }

    /// A live run of the probe, by its path. Each player says this of itself.
    async fn play(&self, follows: &[u8]) -> (String, Vec<Client>) {
        let seats: Vec<_> = (0..follows.len()).map(|seat| json!({"account": format!("p{seat}")})).collect();
        let timing = json!({"countdownS": 0, "graceS": 600, "gatherS": 600});
        let run = self.http.created("/runs", json!({"mission": "probe", "seats": seats, "timing": timing})).await;
        let mut players = Vec::new();
        for (seat, follows) in follows.iter().enumerate() {
            let url = format!("{}&follows={follows}", run["seats"][seat]["joinUrl"].as_str().unwrap());
            players.push(Client::join(&url).await.unwrap());
        }
        for player in &mut players {
            player.find(|message| message["gate"] == "live").await.unwrap();
        }
        (format!("/runs/{}", run["id"].as_str().unwrap()), players)
    }

    async fn move_to(&self, run: &str, server: Option<&str>) -> (u16, Value) {
        self.http.call("POST", &format!("{run}/move"), json!({"server": server})).await
    }

    /// Its record, once its recording has played to the same result.
    async fn finish(&self, run: &str, player: &mut Client) -> Value {
        tell(player, json!(["end", "complete"])).await;
        let seen = player.next("result").await.unwrap()["result"].clone();
        let record = self.http.get(run).await;
        assert_eq!(record["result"]["durationS"], seen["durationS"], "the API has it before a player does");
        let download =
            async || self.http.request("GET", &format!("{run}/replay")).send().await.ok()?.error_for_status().ok();
        let journal = until("its recording", download).await.bytes().await.unwrap();
        let replay = runhost_bench::verify(&[Arc::new(probe_package(PROBE.into(), &Limits::default()))], &journal);
        assert_eq!(json!(replay.unwrap().room.rules().result()), record["result"]);
        record
    }
}

impl Server {
    async fn call_freeze(&self, method: &str, player: &Client) -> u16 {
        let path = format!("/rooms/{}/freeze", player.welcome["room"].as_str().unwrap());
        self.process.rooms().call(method, &path, Value::Null).await.0
    }

    async fn freeze(&self, player: &Client) {
        until("the room to freeze", async || (self.call_freeze("POST", player).await == 200).then_some(())).await;
    }

    async fn thaw(&self, player: &Client) {
        assert_eq!(self.call_freeze("DELETE", player).await, 204);
    }

    /// Returns once the API has the player's run so far, and knows that it can be moved.
    async fn ship_all(&self, player: &Client) {
        self.freeze(player).await;
        self.thaw(player).await;
    }

    async fn until_it_keeps_nothing(&self) {
        let count = |folder| {
            self.data.join(folder).read_dir().unwrap().filter(|it| it.as_ref().unwrap().path().is_file()).count()
        };
        let is_empty =
            async || (["rooms", "outbox", "outbox/kept", "spares", "snapshots"].map(count) == [0; 5]).then_some(());
        until("the old server's files to go", is_empty).await;
    }
}

async fn tell(player: &mut Client, command: Value) {
    player.send(json!({"type": "action", "name": "do", "value": [command]})).await;
}

async fn join(url: &Value) -> Client {
    Client::join(&format!("{}&follows=1", url.as_str().unwrap())).await.unwrap()
}

async fn follow(player: &mut Client) -> Client {
    let moved = player.find(|message| message["type"] == "moved").await.unwrap();
    assert_eq!(player.closed().await, 4307);
    join(&moved["joinUrl"]).await
}

async fn ask(find_url: &Value) -> (u16, Value) {
    Http::new(find_url.as_str().unwrap(), "").call("GET", "", Value::Null).await
}

/// Reads on while `work` takes its time, so that the player isn't dropped for silence.
async fn meanwhile<T>(players: &mut [Client], work: impl Future<Output = T>) -> T {
    let reading = futures_util::future::join_all(players.iter_mut().map(|player| player.closed()));
    tokio::pin!(work);
    tokio::select! {
        done = &mut work => done,
        _ = reading => work.await,
    }
}

async fn place_pawn(player: &mut Client, x: f64) -> Value {
    tell(player, json!(["place", "pawn0", [x, 0, 7]])).await;
    while player.next("state").await.is_ok() && player.pawn(0)["position"][0].as_f64().unwrap().round() != x {}
    player.pawn(0)["id"].clone()
}

async fn assert_pawn(player: &mut Client, id: &Value, x: f64) {
    player.find(|message| message["type"] == "state").await.unwrap();
    assert_eq!((&player.pawn(0)["id"], player.pawn(0)["position"][0].as_f64().unwrap().round()), (id, x));
}

#[tokio::test]
async fn a_run_is_moved_while_it_is_played_and_nobody_is_dropped() {
    let fleet = Fleet::start(&[]).await;
    let first = fleet.add("first").await;
    let (run, mut players) = fleet.play(&[1, 1]).await;
    let pawn = place_pawn(&mut players[0], 40.0).await;
    let find_url = players[0].welcome["findUrl"].clone();
    let (status, alone) = fleet.move_to(&run, None).await;
    assert_eq!((status, &alone["code"]), (409, &json!("CANNOT_MOVE")));

    let second = meanwhile(&mut players, fleet.add("second")).await;
    assert_has(fleet.move_to(&run, Some("third")).await.1["message"].as_str().unwrap(), &["no server \"third\""]);
    assert_eq!(meanwhile(&mut players, fleet.move_to(&run, None)).await, (200, json!({"server": second.id})));
    let mut moved = [follow(&mut players[0]).await, follow(&mut players[1]).await];
    assert_eq!([0, 1].map(|seat| players[seat].last("moved")["heard"].clone()), [1, 0]);
    assert_pawn(&mut moved[0], &pawn, 40.0).await;
    first.until_it_keeps_nothing().await;

    let there = second.process.url.replace("http", "ws");
    assert!(ask(&find_url).await.1["joinUrl"].as_str().unwrap().starts_with(&there));
    let fresh = fleet.http.call("POST", &format!("{run}/seats/1/join-url"), Value::Null).await.1;
    assert!(fresh["joinUrl"].as_str().unwrap().starts_with(&there));
    assert_eq!(ask(&json!(format!("{}x", find_url.as_str().unwrap()))).await.0, 401);

    let record = fleet.finish(&run, &mut moved[0]).await;
    assert_eq!((&record["server"], &record["moves"]), (&json!(second.id), &json!(1)));
    assert!(
        record["result"]["seats"]
            .as_array()
            .unwrap()
            .iter()
            .all(|seat| seat["connectedS"] == record["result"]["durationS"])
    );
    assert_eq!((ask(&find_url).await.0, fleet.move_to(&run, None).await.0), (410, 409));
}

#[tokio::test]
async fn a_move_that_fails_leaves_the_run_where_it_was() {
    let fleet = Fleet::start(&[]).await;
    let first = fleet.add("first").await;
    let (run, mut players) = fleet.play(&[1, 0]).await;
    let second = meanwhile(&mut players, fleet.add("second")).await;
    let refusal = meanwhile(&mut players, fleet.move_to(&run, None)).await.1;
    assert_has(refusal["message"].as_str().unwrap(), &["has not said that it can follow"]);
    second.until_it_keeps_nothing().await;

    // As if the API had frozen it, and the new server had then failed.
    players[1].send(json!({"type": "leave"})).await;
    players[1].closed().await;
    first.freeze(&players[0]).await;
    tell(&mut players[0], json!(["score", "sentWhileFrozen", 1])).await;
    first.thaw(&players[0]).await;
    let record = fleet.finish(&run, &mut players[0]).await;
    assert_eq!((&record["server"], &record["moves"]), (&json!(first.id), &json!(0)));
    assert_eq!(record["result"]["scores"]["sentWhileFrozen"], 1.0);
}

#[tokio::test]
async fn a_server_that_was_only_stopped_sends_its_players_on_and_gives_no_second_result() {
    let fleet = Fleet::start(&[]).await;
    let first = fleet.add("first").await;
    let (run, mut players) = fleet.play(&[1]).await;
    let second = meanwhile(&mut players, fleet.add("second")).await;
    let pawn = place_pawn(&mut players[0], 40.0).await;
    let late = fleet.http.created(&format!("{run}/seats"), json!({"account": "late"})).await;
    players.push(join(&late["joinUrl"]).await);
    first.ship_all(&players[0]).await;
    first.process.signal("STOP");
    tell(&mut players[0], json!(["end", "cheated"])).await;

    let found =
        until("the run to be resumed", async || ask(&players[0].welcome["findUrl"]).await.1.get("joinUrl").cloned());
    let mut resumed = [join(&found.await).await];
    assert_pawn(&mut resumed[0], &pawn, 40.0).await;
    first.process.signal("CONT");
    meanwhile(&mut resumed, first.until_it_keeps_nothing()).await;
    for player in &mut players {
        player.closed().await;
        assert!(player.last("result").is_null());
    }
    let record = fleet.finish(&run, &mut resumed[0]).await;
    assert_eq!((&record["server"], &record["result"]["outcome"]), (&json!(second.id), &json!("complete")));
    assert_eq!(record["result"]["seats"][1]["account"], "late");
}

#[tokio::test]
async fn a_run_that_is_still_played_is_not_rewound_and_its_journal_catches_up_later() {
    let (to_api, to_first, port) = (Wire::new().await, Wire::new().await, lasting_port());
    let fleet = Fleet::start(&["--public-url", &to_api.url]).await;
    let public = format!("http://127.0.0.1:{port}");
    let first = fleet.launch("first", port, &["--private-url", &to_first.url, "--public-url", &public]);
    to_api.lead_to(Some(&fleet.api));
    to_first.lead_to(Some(&first.process));
    fleet.until_reachable(&first, true).await;
    let (run, mut players) = fleet.play(&[1]).await;
    let _second = meanwhile(&mut players, fleet.add("second")).await;
    first.ship_all(&players[0]).await;

    to_api.lead_to(None);
    to_first.lead_to(None);
    let is_refused =
        async || fleet.move_to(&run, None).await.1["message"].as_str()?.contains("still answers").then_some(());
    meanwhile(&mut players, until("the other server to hear the first", is_refused)).await;
    let find_url = players[0].welcome["findUrl"].as_str().unwrap().replace(&to_api.url, &fleet.api.url);
    assert_eq!(ask(&json!(find_url)).await.0, 503);
    assert!(first.process.rooms().get("/health").await["unshippedMs"].as_u64().unwrap() > 1000);
    let pawn = place_pawn(&mut players[0], 40.0).await;

    to_api.lead_to(Some(&fleet.api));
    to_first.lead_to(Some(&first.process));
    let is_moved = async || (fleet.move_to(&run, None).await.0 == 200).then_some(());
    meanwhile(&mut players, until("a move", is_moved)).await;
    let mut moved = follow(&mut players[0]).await;
    assert_pawn(&mut moved, &pawn, 40.0).await;
    assert_eq!(fleet.finish(&run, &mut moved).await["moves"], 1);
}

#[tokio::test]
async fn after_a_restore_of_the_database_the_latest_room_wins() {
    let database = Database::sqlite();
    let fleet = Fleet::start(&["--database-url", &database.url]).await;
    let first = fleet.add("first").await;
    let (run, mut players) = fleet.play(&[1]).await;
    let second = meanwhile(&mut players, fleet.add("second")).await;
    assert_eq!(meanwhile(&mut players, fleet.move_to(&run, None)).await.0, 200);
    let mut moved = [follow(&mut players[0]).await];
    let pawn = place_pawn(&mut moved[0], 40.0).await;

    // As a backup from the middle of the move has it.
    let (room, url) = (players[0].welcome["room"].as_str().unwrap(), &first.process.url);
    let restore = format!(
        "BEGIN IMMEDIATE; UPDATE runs SET room = '{room}', server = '{}', server_url = '{url}', moves = 0;
         UPDATE shipments SET room = '{room}', shipped_at = 0; UPDATE servers SET beat = beat - 1, heard_at = 0; COMMIT",
        first.id
    );
    database.execute(&restore).await;
    let found = async || ask(&players[0].welcome["findUrl"]).await.1.get("joinUrl").cloned();
    let url = meanwhile(&mut moved, until("the room to be adopted", found)).await;
    let mut again = join(&url).await;
    assert_eq!(again.welcome["room"], moved[0].welcome["room"]);
    assert_pawn(&mut again, &pawn, 40.0).await;
    assert_eq!(fleet.finish(&run, &mut again).await["server"], second.id);
}

#[tokio::test]
async fn sigterm_moves_the_runs_and_sends_a_levels_players_on_together() {
    let fleet = Fleet::start(&[]).await;
    let mut first = fleet.add("first").await;
    let mut players = Vec::new();
    for account in ["a", "b"] {
        let ticket = fleet.http.call("POST", "/levels/city/play", json!({"account": account, "name": "Ada"})).await.1;
        players.push(join(&ticket["joinUrl"]).await);
    }
    let (run, of_run) = meanwhile(&mut players, fleet.play(&[1])).await;
    players.extend(of_run);
    let second = meanwhile(&mut players, fleet.add("second")).await;
    first.process.terminate();
    let mut moved = futures_util::future::join_all(players.iter_mut().map(async |player| {
        let mut moved = [follow(player).await];
        meanwhile(&mut moved, first.until_it_keeps_nothing()).await;
        moved
    }))
    .await;
    assert_eq!(until("the first to exit", async || first.process.exit_code()).await, 0);
    assert_eq!(moved[0][0].welcome["room"], moved[1][0].welcome["room"]);
    assert_ne!(moved[0][0].welcome["room"], players[0].welcome["room"]);
    assert_eq!(moved[0][0].find(|message| message["type"] == "roster").await.unwrap()["seats"][0]["name"], "Ada");
    assert_eq!(fleet.finish(&run, &mut moved[2][0]).await["server"], second.id);
}

/// The run is moved, then its new server and that one's disk go, and a third build takes it.
async fn a_run_goes_on_from_its_snapshot_on_the_same_build_and_from_its_start_on_another(
    database: Database,
    bucket: Option<&TestBucket>,
) {
    let variables = bucket.map(TestBucket::environment).unwrap_or_default();
    let fleet = Fleet::with_variables(&["--database-url", &database.url], &variables).await;
    let first = fleet.add("first").await;
    let (run, mut players) = fleet.play(&[1]).await;
    let second = meanwhile(&mut players, fleet.add("second")).await;
    let pawn = place_pawn(&mut players[0], 40.0).await;
    let kept = if bucket.is_some() { "objects WHERE kind = 'snapshots' AND due_at IS NULL" } else { "snapshots" };
    let has_snapshot = async || (database.count(&format!("SELECT COUNT(*) FROM {kept}")).await > 0).then_some(());
    meanwhile(&mut players, until("a snapshot", has_snapshot)).await;
    assert_eq!(meanwhile(&mut players, fleet.move_to(&run, None)).await.0, 200);
    let mut moved = [follow(&mut players[0]).await];
    assert_pawn(&mut moved[0], &pawn, 40.0).await;
    assert_eq!(second.process.rebuilds(SECRET).await, [1, 0]);

    drop(first);
    let third = meanwhile(&mut moved, fleet.add(ANOTHER_BUILD)).await;
    place_pawn(&mut moved[0], 60.0).await;
    second.ship_all(&moved[0]).await;
    drop(second.process);
    std::fs::remove_dir_all(second.data).unwrap();
    let found =
        until("the run to be resumed", async || ask(&moved[0].welcome["findUrl"]).await.1.get("joinUrl").cloned());
    let mut resumed = join(&found.await).await;
    assert_pawn(&mut resumed, &pawn, 60.0).await;
    assert_eq!(third.process.rebuilds(SECRET).await, [0, 1]);
    assert_eq!(fleet.finish(&run, &mut resumed).await["moves"], 2);
    assert_eq!(database.count(&format!("SELECT COUNT(*) FROM {kept}")).await, 0);
    if let Some(bucket) = bucket {
        until("only what lasts to be left", async || {
            (bucket.contents().await == ["artifacts", "recordings"]).then_some(())
        })
        .await;
    }
}

#[tokio::test]
async fn snapshots_go_through_sqlite() {
    a_run_goes_on_from_its_snapshot_on_the_same_build_and_from_its_start_on_another(Database::sqlite(), None).await;
}

#[tokio::test]
async fn snapshots_go_through_postgres_and_a_bucket() {
    let Some((database, bucket)) = Database::postgres().await.zip(TestBucket::new()) else { return };
    a_run_goes_on_from_its_snapshot_on_the_same_build_and_from_its_start_on_another(database, Some(&bucket)).await;
}
