//! The data folder that a `runhost serve` of release 0.2 left when it was killed. `requests.json` has what that was
//! asked, and what it answered.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use runhost_protocol::token::Secret;
use runhost_protocol::{Digest, Simulation};
use runhost_room::journal::Journal;
use runhost_service::files::list;
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection};
use tempfile::TempDir;

use crate::harness::*;

/// Two runs were live, of a bundled and of a published mission, and the result of a third was in the outbox.
const OPEN_RUNS: [&str; 3] = ["live", "fetched", "posted"];

fn fixture(path: &str) -> PathBuf {
    repository().join("tests/fixtures").join(path)
}

fn read(path: impl AsRef<Path>) -> Vec<u8> {
    std::fs::read(path).unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Whether `now` says all that `then` did. A later release may add fields.
fn covers(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => then.iter().all(|(name, then)| covers(&now[name.as_str()], then)),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| covers(now, then))
        }
        _ => now == then,
    }
}

#[track_caller]
fn assert_covers(now: &Value, then: &Value) {
    assert!(covers(now, then), "release 0.2 said {then:#}\nand this one says {now:#}");
}

/// A ticket or letter with another address. The formula must give the old file too, so a server that takes the new
/// one would have taken that.
fn moved_record(file: &str, old: &str, new: &str) -> String {
    let seal = |fields: &str| format!("{fields},\n\"checksum\":\"{}\"}}\n", Digest::of(fields.as_bytes()));
    let (fields, _) = file.rsplit_once(",\n\"checksum\":").unwrap();
    assert_eq!(seal(fields), file);
    seal(&fields.replace(old, new))
}

/// The same for a confirmation, which is signed.
fn moved_confirmation(file: &str, old: &str, new: &str, secret: &Secret) -> String {
    let sign = |json: &str| {
        let encoded = BASE64_URL_SAFE_NO_PAD.encode(json);
        format!("{encoded}.{}", secret.derive("confirmation-1", &encoded))
    };
    let json = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(file.split_once('.').unwrap().0).unwrap()).unwrap();
    assert_eq!(sign(&json), file);
    sign(&json.replace(old, new))
}

/// This release, on a copy of that folder.
struct Upgraded {
    server: Process,
    folder: TempDir,
    secret: Secret,
    requests: Value,
}

impl Upgraded {
    /// If `is_restored`, the database is as a backup from before the open runs would be.
    async fn start(is_restored: bool) -> Self {
        let (folder, port, kept) = (TempDir::new().unwrap(), lasting_port(), fixture("0.2.0/data"));
        let data = folder.path();
        let requests: Value = serde_json::from_slice(&read(fixture("0.2.0/requests.json"))).unwrap();
        let (old, new) = (format!("127.0.0.1:{}", requests["port"]), format!("127.0.0.1:{port}"));
        let room_secret = std::fs::read_to_string(kept.join("room-secret")).unwrap();
        let secret = Secret::new(room_secret.trim());
        for name in ["rooms", "spares", "confirmations", "snapshots", "outbox"] {
            std::fs::create_dir(data.join(name)).unwrap();
            for path in list(&kept.join(name)) {
                let as_text = || std::fs::read_to_string(&path).unwrap();
                let file = match path.extension().and_then(|extension| extension.to_str()) {
                    Some("json") => moved_record(&as_text(), &old, &new).into_bytes(),
                    Some("txt") => moved_confirmation(&as_text(), &old, &new, &secret).into_bytes(),
                    _ => read(&path),
                };
                std::fs::write(data.join(name).join(path.file_name().unwrap()), file).unwrap();
            }
        }

        let copy = data.join("runhost.sqlite");
        std::fs::write(&copy, read(kept.join("runhost.sqlite"))).unwrap();
        let mut database = sqlx::SqliteConnection::connect(copy.to_str().unwrap()).await.unwrap();
        // The bytes of the bundled missions and the probe were taken out of it, since the fixtures have those already.
        let files = [list(&fixture("0.1.0")), list(&fixture("0.2.0"))].concat();
        for path in files.iter().filter(|path| path.extension().is_some_and(|extension| extension == "wasm")) {
            let file = read(path);
            let digest = Digest::of(&file).to_string();
            let refill = sqlx::query("UPDATE artifacts SET bytes = $1 WHERE digest = $2").bind(file).bind(digest);
            refill.execute(&mut database).await.unwrap();
        }
        let change = if is_restored {
            "DELETE FROM runs WHERE status = 'open'".to_owned()
        } else {
            format!("UPDATE runs SET server = '{new}', server_url = 'http://{new}' WHERE status = 'open'")
        };
        sqlx::raw_sql(AssertSqlSafe(change)).execute(&mut database).await.unwrap();
        database.close().await.unwrap();

        let flags = ["--keep-results-days", "36500", "--keep-recordings-days", "36500", "--label", "region=eu"];
        let variables = [("RUNHOST_ROOM_SECRET", room_secret.trim())];
        let server = Process::with_variables("serve", data, port, &flags, &variables);
        Self { server, folder, secret, requests }
    }

    fn path_of(&self, run: &str) -> String {
        format!("/runs/{}", text(&self.requests[run]["id"]))
    }

    async fn download(&self, path: &str) -> Vec<u8> {
        let api = self.server.api();
        let download = async || {
            let answer = api.request("GET", path).send().await.unwrap();
            answer.error_for_status().ok()?.bytes().await.ok()
        };
        until(path, download).await.to_vec()
    }

    async fn assert_repeats(&self, run: &str) {
        let run = &self.requests[run];
        let request = self.server.api().request("POST", "/runs");
        let request = request.header("Idempotency-Key", text(&run["idempotencyKey"]));
        let request = request.header("Content-Type", "application/json").body(text(&run["body"]).to_owned());
        let (status, answer) = Http::answer(request).await;
        assert_eq!((status, &answer["id"]), (201, &run["id"]), "{answer}");
    }

    async fn assert_ends(&self, run: &str) {
        let (api, path) = (self.server.api(), self.path_of(run));
        let result = async || Some(api.get(&path).await["result"].clone()).filter(|result| !result.is_null());
        assert_covers(&until("the result", result).await, &self.requests[run]["result"]);
    }
}

#[tokio::test]
async fn a_data_folder_of_the_second_release_plays_on_and_its_requests_can_be_repeated() {
    let upgraded = Upgraded::start(false).await;
    let (api, requests, data) = (upgraded.server.api(), &upgraded.requests, upgraded.folder.path());
    for run in OPEN_RUNS.into_iter().chain(["ended"]) {
        upgraded.assert_repeats(run).await;
    }
    for run in OPEN_RUNS {
        upgraded.assert_ends(run).await;
        let journal = upgraded.download(&format!("{}/replay", upgraded.path_of(run))).await;
        let opening = Journal::read(&journal).unwrap().header.opening;
        assert_eq!(opening.simulation, Simulation(2));
        let artifact = upgraded.download(&format!("/artifacts/{}", opening.digest)).await;
        std::fs::write(data.join("run.journal"), journal).unwrap();
        std::fs::write(data.join("mission.wasm"), artifact).unwrap();
        let verified = runhost_in(data, &["replay", "verify", "run.journal", "--artifact", "mission.wasm"]);
        assert_eq!(verified.code, 0, "{run}: {}", verified.errors);
    }
    until("the outbox to empty", async || list(&data.join("outbox")).is_empty().then_some(())).await;
    assert!(list(&data.join("outbox/kept")).is_empty(), "a letter was refused");
    // The letter's save was written.
    assert_eq!(api.get("/accounts/eve").await["saves"]["hold-out"]["held"], 1);

    // A result that was taken is known again, as when its server never got the answer.
    let room = format!("{}.1", text(&requests["ended"]["id"]));
    let reporter = api.with_token(&upgraded.secret.derive("report", &room));
    let (status, answer) =
        reporter.call("POST", &format!("/rooms/{room}/result"), requests["ended"]["result"].clone()).await;
    assert!((200..300).contains(&status), "{status} {answer}");
}

#[tokio::test]
async fn what_the_second_release_stored_reads_back() {
    let upgraded = Upgraded::start(false).await;
    let (api, requests) = (upgraded.server.api(), &upgraded.requests);
    // Runs, a log, saves, ratings, keys, a queue and its ticket, a review, usage and the audit trail.
    for (path, answer) in requests["answers"].as_object().unwrap() {
        let (status, now) = api.call("GET", path, Value::Null).await;
        assert_eq!(status, 200, "{path}: {now}");
        assert_covers(&now, answer);
    }
    let board = api.get("/missions/hold-out/boards/held").await;
    for entry in requests["board"].as_array().unwrap() {
        assert!(board["entries"].as_array().unwrap().iter().any(|now| covers(now, entry)), "{entry} in {board}");
    }
    let count = requests["events"]["events"].as_array().unwrap().len();
    assert_covers(&api.get(&format!("/events?limit={count}")).await, &requests["events"]);

    assert_covers(&api.with_token(text(&requests["creatorKey"])).get("/me").await, &requests["creator"]);
    let revoked = api.with_token(text(&requests["revokedKey"]));
    assert_eq!(revoked.refusal("GET", "/me", Value::Null).await, "401 UNAUTHORIZED");

    let published = text(&requests["published"]["digest"]);
    let artifact = upgraded.download(&format!("/artifacts/{published}")).await;
    assert_eq!(Digest::of(&artifact).to_string(), published);
    let recording = upgraded.download(&format!("{}/replay", upgraded.path_of("ended"))).await;
    assert_eq!(Digest::of(&recording).to_string(), text(&requests["ended"]["recording"]));
}

#[tokio::test]
async fn confirmations_of_the_second_release_give_a_restored_database_its_runs_back() {
    let upgraded = Upgraded::start(true).await;
    for run in OPEN_RUNS {
        upgraded.assert_ends(run).await;
        upgraded.assert_repeats(run).await;
    }
}
