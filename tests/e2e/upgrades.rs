//! What earlier releases built, recorded and stored. The fixtures are never made again: their hashes are golden.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use runhost_author::sim::{Scenario, simulate};
use runhost_bench::verify;
use runhost_protocol::token::Secret;
use runhost_protocol::{Digest, Limits, Outcome, RunResult, Simulation};
use runhost_room::Package;
use runhost_room::journal::{Entry, Journal};
use runhost_service::files::list;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection};
use tempfile::TempDir;

use crate::harness::*;

fn fixtures(extension: &str) -> Vec<PathBuf> {
    let releases = repository().join("tests/fixtures").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = releases.flat_map(|release| [list(&release), list(&release.join("corpus"))].concat());
    files.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

fn first_release(path: &str) -> PathBuf {
    repository().join("tests/fixtures/0.1.0").join(path)
}

fn read(path: impl AsRef<Path>) -> Vec<u8> {
    std::fs::read(path).unwrap()
}

static PACKAGES: LazyLock<Vec<Arc<Package>>> = LazyLock::new(|| {
    let compile = |path| Arc::new(Package::compile(read(path).into(), &Limits::default()).unwrap());
    fixtures("wasm").into_iter().map(compile).collect()
});

#[test]
fn what_earlier_releases_built_still_plays() {
    assert!(PACKAGES.len() >= 21);
    for package in PACKAGES.iter() {
        let mut scenario = Scenario::of_bots(&package.manifest.info, 2, 1);
        scenario.timing.max_run_s = Some(10.0);
        let report = simulate(package, &scenario, &Limits::default()).unwrap();
        assert!(
            report.failures.is_empty() && report.result.is_none_or(|result| result.outcome != Outcome::Error),
            "{}",
            package.manifest.info.id
        );
    }
}

#[test]
fn every_mission_that_a_release_bundled_is_still_bundled() {
    let bundled: Vec<_> = runhost_bundled::every_version().map(|(_, file)| Digest::of(file)).collect();
    let is_bundled = |path: &PathBuf| runhost_bundled::ids().any(|id| path.file_stem().is_some_and(|stem| stem == id));
    for path in fixtures("wasm").into_iter().filter(is_bundled) {
        assert!(bundled.contains(&Digest::of(&read(&path))), "copy {path:?} to `host/bundled/released`, and list it");
    }
}

#[test]
fn what_earlier_releases_recorded_still_verifies() {
    assert!(fixtures("journal").len() >= 84);
    for path in fixtures("journal") {
        let verified = verify(&PACKAGES, &read(&path));
        verified.unwrap_or_else(|error| panic!("{path:?}: {error}; ask `Simulation` whether the change applies"));
    }
}

#[test]
fn under_another_wasmtime_the_first_simulation_leaves_out_the_missions_part_alone_and_says_so() {
    // Other prices stand for another engine's counts: every check's fuel differs.
    let mut journal = Journal::read(&read(first_release("hold-out.journal"))).unwrap();
    journal.header.opening.limits.fuel_bucket += 1;
    let folder = TempDir::new().unwrap();
    let check = |journal: &Journal| {
        std::fs::write(folder.path().join("run.journal"), journal.to_bytes()).unwrap();
        let Finished { code, out, errors } = runhost_in(folder.path(), &["replay", "verify", "run.journal"]);
        (code, out + &errors)
    };
    assert!(matches!(check(&journal), (1, said) if said.contains("in: mission")));
    journal.header.engine = "1.0.0".into();
    assert!(matches!(check(&journal), (0, said) if said.contains("the mission's part of each was left out")));

    let mut richer = journal.clone();
    let Some((_, Entry::Result(json))) = richer.entries.last_mut() else { panic!("it has a result") };
    *json = json.replace("\"attempts\":1", "\"attempts\":2");
    assert!(matches!(check(&richer), (1, said) if said.contains("the result differs")));
    journal.header.opening.seed += 1;
    assert!(matches!(check(&journal), (1, said) if said.contains("in: people")));
}

#[tokio::test]
async fn a_data_folder_of_the_first_release_plays_on_and_its_requests_can_be_repeated() {
    let (folder, port) = (TempDir::new().unwrap(), lasting_port());
    let (data, requests) =
        (folder.path(), serde_json::from_slice::<Value>(&read(first_release("requests.json"))).unwrap());
    let (old, new) = (format!(":{}", requests["port"]), format!(":{port}"));
    std::fs::create_dir(data.join("rooms")).unwrap();
    for name in ["room-secret", "runhost.sqlite"] {
        std::fs::write(data.join(name), read(first_release("data").join(name))).unwrap();
    }
    for path in list(&first_release("data/rooms")) {
        let bytes = String::from_utf8(read(&path))
            .map_or_else(|journal| journal.into_bytes(), |ticket| ticket.replace(&old, &new).into());
        std::fs::write(data.join("rooms").join(path.file_name().unwrap()), bytes).unwrap();
    }
    let mut database = sqlx::SqliteConnection::connect(data.join("runhost.sqlite").to_str().unwrap()).await.unwrap();
    let moved = format!(
        "UPDATE runs SET server = replace(server, '{old}', '{new}'), server_url = replace(server_url, '{old}', '{new}')"
    );
    sqlx::raw_sql(AssertSqlSafe(moved)).execute(&mut database).await.unwrap();
    let ended = &requests["ended"];
    let digest_of_result =
        sqlx::query_scalar("SELECT result_digest FROM runs WHERE id = $1").bind(ended["id"].as_str());
    let stored: String = digest_of_result.fetch_one(&mut database).await.unwrap();
    assert_eq!(serde_json::from_value::<RunResult>(ended["result"].clone()).unwrap().fingerprint().to_string(), stored);
    database.close().await.unwrap();

    let secret = String::from_utf8(read(data.join("room-secret"))).unwrap();
    // As that release left it when it was stopped between the API's taking a result and the answer.
    let room = format!("{}.1", ended["id"].as_str().unwrap());
    let letter = json!({
        "format": 1, "room": room, "reportUrl": format!("http://127.0.0.1:{port}/api/v1/rooms/{room}/result"),
        "reportToken": Secret::new(secret.trim()).derive("report", &room), "journalUrl": null, "reportForS": 300.0,
        "result": ended["result"],
    });
    std::fs::create_dir(data.join("outbox")).unwrap();
    std::fs::write(data.join(format!("outbox/{room}.0.json")), format!("{letter:#}")).unwrap();
    let for_ever = ["--keep-results-days", "36500", "--keep-recordings-days", "36500"];
    let server = Process::with_variables("serve", data, port, &for_ever, &[("RUNHOST_ROOM_SECRET", secret.trim())]);
    let (api, live) = (server.api(), format!("/runs/{}", requests["live"]["id"].as_str().unwrap()));
    for run in [ended, &requests["live"]] {
        let request = api.request("POST", "/runs");
        let request = request.header("Idempotency-Key", run["idempotencyKey"].as_str().unwrap());
        let request = request.header("Content-Type", "application/json").body(run["body"].as_str().unwrap().to_owned());
        assert_eq!(request.send().await.unwrap().json::<Value>().await.unwrap()["id"], run["id"]);
    }
    assert_eq!(
        api.get(&format!("/runs/{}", ended["id"].as_str().unwrap())).await["result"]["seats"],
        ended["result"]["seats"]
    );
    let result =
        until("the result", async || Some(api.get(&live).await["result"].take()).filter(|result| !result.is_null()))
            .await;
    assert_eq!(
        json!([result["outcome"], result["version"], result["durationS"]]),
        json!(["complete", "1.0.0", 17.016])
    );

    until("the outbox to empty", async || list(&data.join("outbox")).is_empty().then_some(())).await;
    assert_eq!(list(&data.join("outbox/kept")), [] as [PathBuf; 0], "the repeated letter was refused");

    let download = async || {
        let answer = api.request("GET", &format!("{live}/replay")).send().await.unwrap();
        answer.error_for_status().ok()?.bytes().await.ok()
    };
    std::fs::write(data.join("run.journal"), until("the journal", download).await).unwrap();
    assert_eq!(Journal::read(&read(data.join("run.journal"))).unwrap().header.opening.simulation, Simulation::FIRST);
    assert_eq!(runhost_in(data, &["replay", "verify", "run.journal"]).code, 0);
}

#[tokio::test]
async fn an_earlier_releases_bundled_missions_are_found_by_version_and_by_digest() {
    let (database, server) = (Database::sqlite(), FakeServer::new());
    let (api, file) = (TestApi::start(&database, &[&server]).await, read(first_release("hold-out.wasm")));
    let (old, new) = (Digest::of(&file), Digest::of(runhost_bundled::mission("hold-out").unwrap()));
    for (name, digest) in [("hold-out@1.0.0", old), (&old.to_string(), old), ("hold-out", new)] {
        api.http.created("/runs", json!({"mission": name, "seats": [{"account": "a"}]})).await;
        assert_eq!(server.mock.seen("PUT").pop().unwrap().json()["artifactDigest"], json!(digest));
    }
    assert_eq!(api.http.get("/missions").await["missions"][0]["versions"], json!(["1.0.0", "1.0.1"]));
    let download = api.http.request("GET", &format!("/artifacts/{old}"));
    assert_eq!(download.send().await.unwrap().bytes().await.unwrap(), file);

    // An API of that release names its own copy.
    let host = Host::start().await;
    let city = Digest::of(&read(first_release("city.wasm")));
    host.open("city", json!({"bundled": "city", "artifactDigest": city})).await;
    assert_eq!(host.http.get("/rooms/city").await["digest"], json!(city));
    let played = runhost(&["sim", "hold-out@1.0.0", "--bots", "1", "--param", "seconds=1", "--json"]);
    assert_eq!(serde_json::from_str::<Value>(&played.out).unwrap()["result"]["digest"], json!(old));
}

#[tokio::test]
async fn a_room_goes_only_to_a_release_that_has_its_imports_and_bundled_missions_go_to_any() {
    let [old, new] =
        ["0.1.0", "0.2.0"].map(|release| FakeServer::with_health(json!({"release": release, "capacity": 99})));
    new.state.lock().rooms = vec![level_room(16)];
    let databases = [Database::sqlite(), Database::sqlite()];
    let (of_old, of_both) =
        (TestApi::start(&databases[0], &[&old]).await, TestApi::start(&databases[1], &[&old, &new]).await);
    for (api, answer) in [(&of_old, "503 NO_SERVER"), (&of_both, "201")] {
        api.http.publish(PROBE.into(), "").await;
        let level = probe_artifact(|manifest| {
            (manifest.info.id, manifest.info.mode) = ("plaza".into(), runhost_protocol::scene::Mode::Level)
        });
        api.http.publish(level, "").await;
        let run = json!({"mission": "probe", "seats": [{"account": "a"}], "releaseLine": "0.1"});
        assert_eq!(api.http.refusal("POST", "/runs", run).await, answer);
        assert_eq!(
            api.http.refusal("POST", "/levels/plaza/play", json!({"account": "a"})).await,
            answer.replace("201", "200")
        );
    }
    assert_eq!((old.asked(), new.asked()), (0, 2));
    of_old.open("a").await;
    // Or the first server to be upgraded would get all of a bundled mission's runs.
    let run = of_both.http.created("/runs", json!({"mission": "hold-out", "seats": [{"account": "b"}]})).await;
    assert_eq!(of_both.http.get(&format!("/runs/{}", run["id"].as_str().unwrap())).await["version"], "1.0.0");
    assert_eq!((of_old.http.refusal("POST", "/levels/city/play", Value::Null).await, old.asked()), ("200".into(), 3));
}
