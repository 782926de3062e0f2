//! The API with an object store.

use bytes::Bytes;
use futures_util::stream;
use runhost_protocol::token::Secret;
use runhost_protocol::{Digest, Millis};
use serde_json::{Value, json};

use crate::harness::*;
use crate::shipping::{receipt, stored};

on_both!(
    artifacts_and_recordings_go_to_the_bucket_and_what_the_database_had_stays_readable,
    an_open_runs_journal_is_rolled_up_and_read_from_any_size_that_it_has_had,
    erasure_and_retention_reach_the_bucket_and_an_upload_that_is_under_way,
);

fn noise(size: usize) -> Vec<u8> {
    (0..size as u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8).collect()
}

async fn start(database: &Database, server: &FakeServer, bucket: &TestBucket) -> TestApi {
    TestApi::with(database, &[server], |config| config.bucket = bucket.for_api()).await
}

async fn download(http: &Http, path: &str) -> Result<Bytes, u16> {
    let response = http.request("GET", path).send().await.unwrap();
    if response.status() == 200 { Ok(response.bytes().await.unwrap()) } else { Err(response.status().as_u16()) }
}

async fn upload(server: &FakeServer, nth: usize, what: &str, body: impl Into<reqwest::Body>) -> u16 {
    Http::answer(server.reporter(nth).0.request("PUT", what).body(body)).await.0
}

fn first_room(run: &str) -> String {
    format!("{}.1", &run["/runs/".len()..])
}

async fn artifacts_and_recordings_go_to_the_bucket_and_what_the_database_had_stays_readable(database: Database) {
    let (Some(bucket), server) = (TestBucket::new(), FakeServer::new()) else { return };
    let artifacts = ["1.0.0", "1.0.1"].map(|version| probe_artifact(|manifest| manifest.info.version = version.into()));
    // The second takes three parts.
    let journals = [1000, 11 << 20].map(noise);
    let apis = [TestApi::start(&database, &[&server]).await, start(&database, &server, &bucket).await];
    let mut runs = Vec::new();
    for (nth, api) in apis.iter().enumerate() {
        assert_eq!(api.http.publish(artifacts[nth].clone(), "").await.0, 201);
        runs.push(api.open("ada").await);
        server.report(nth).await;
        for journal in [&journals[nth], &noise(5)] {
            assert_eq!(upload(&server, nth, "/journal", journal.clone()).await, 204);
        }
    }
    apis[1].api.collect_objects().await;
    assert_eq!(bucket.contents().await, ["artifacts", "recordings"]);
    assert_eq!(database.count("SELECT COUNT(*) FROM journals").await, 1);
    for nth in 0..2 {
        let artifact = download(&apis[1].http, &format!("/artifacts/{}", Digest::of(&artifacts[nth]))).await;
        assert!(artifact.unwrap() == artifacts[nth]);
        assert!(download(&apis[1].http, &format!("{}/replay", runs[nth])).await.unwrap() == journals[nth]);
    }
    let (status, refusal) = apis[0].http.call("GET", &format!("{}/replay", runs[1]), Value::Null).await;
    assert_eq!((status, &refusal["message"]), (503, &json!("the object store is unavailable")));
}

async fn an_open_runs_journal_is_rolled_up_and_read_from_any_size_that_it_has_had(database: Database) {
    const PIECE: usize = 100_000;
    let (Some(bucket), server) = (TestBucket::new(), FakeServer::new()) else { return };
    let api = start(&database, &server, &bucket).await;
    let (run, journal) = (api.open("ada").await, noise(7 * PIECE));
    let room = first_room(&run);
    let in_database = async || database.count("SELECT COUNT(*) FROM journal_pieces").await;
    for (start, pieces_left) in (0..).step_by(PIECE).zip([1, 2, 0, 1, 2, 0, 1]) {
        receipt(&api, &room, &journal[..start], &journal[start..start + PIECE], false).await;
        until("a roll-up", async || (in_database().await == pieces_left).then_some(())).await;
    }
    assert_eq!(bucket.contents().await, ["journals"; 2]);

    let heir = room.replace(".1", ".5");
    database.execute(&format!("UPDATE runs SET epoch = 5, taking_at = {}", api.clock.unix_ms())).await;
    let http = api.http.with_token(&Secret::new(SECRET).derive("report", &heir));
    let from = async |from: usize| download(&http, &format!("/rooms/{heir}/journal?from={from}")).await.unwrap();
    for size in (0..=journal.len()).step_by(PIECE) {
        assert!(from(size).await == journal[size..], "from {size}");
    }
    assert_eq!(receipt(&api, &room, &journal, b"anew", true).await, stored(b"anew"));
    assert_eq!(from(0).await, &b"anew"[..]);

    for snapshot in ["first", "second"] {
        assert_eq!(upload(&server, 0, "/snapshot", snapshot).await, 204);
    }
    let path = format!("/rooms/{heir}/snapshot");
    assert_eq!(Http::answer(http.request("PUT", &path).body("not the owner's")).await.0, 204);
    assert_eq!(download(&http, &path).await.unwrap(), "second");
    assert_eq!(download(&server.reporter(0).0, "/snapshot").await, Err(403));
    api.api.collect_objects().await;
    assert_eq!(bucket.contents().await, ["snapshots"]);
    server.report(0).await;
    api.api.collect_objects().await;
    assert!(bucket.contents().await.is_empty());
}

async fn erasure_and_retention_reach_the_bucket_and_an_upload_that_is_under_way(database: Database) {
    let (Some(bucket), server) = (TestBucket::new(), FakeServer::new()) else { return };
    let api = start(&database, &server, &bucket).await;
    let runs = [api.open("ada").await, api.open("ada").await, api.open("ada").await, api.open("bob").await];
    for nth in [0, 3] {
        server.report(nth).await;
        upload(&server, nth, "/journal", "a recording").await;
    }
    upload(&server, 1, "/snapshot", "a snapshot").await;
    receipt(&api, &first_room(&runs[1]), b"", &noise(300_000), false).await;
    let kept = async || database.count("SELECT COUNT(*) FROM objects WHERE due_at IS NULL").await;
    until("a roll-up", async || (kept().await == 4).then_some(())).await;

    server.report(2).await;
    let (erased, is_erased) = tokio::sync::oneshot::channel();
    let slow = reqwest::Body::wrap_stream(stream::once(async { is_erased.await.map(|()| "a late recording") }));
    let erasing = async {
        until("the upload", async || (database.count("SELECT COUNT(*) FROM objects").await == 5).then_some(())).await;
        assert_eq!(api.http.call("DELETE", "/accounts/ada", Value::Null).await.1, json!({"runs": 3}));
        assert_eq!(bucket.contents().await, ["recordings"]);
        erased.send(()).unwrap();
    };
    assert_eq!(tokio::join!(upload(&server, 2, "/journal", slow), erasing).0, 204);
    assert_eq!(download(&api.http, &format!("{}/replay", runs[2])).await, Err(404));

    // As a process of release 0.1 erases.
    api.open("cy").await;
    upload(&server, 4, "/snapshot", "a snapshot").await;
    database.execute("UPDATE seats SET account = NULL WHERE account = 'cy'").await;
    for (days, left) in [(29, 1), (2, 0)] {
        api.clock.advance(Millis::from_secs(days * 86_400));
        api.api.expire().await;
        assert_eq!(
            (bucket.contents().await.len(), database.count("SELECT COUNT(*) FROM objects").await),
            (left, left as i64)
        );
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_large_recording_goes_through_the_api_without_ever_being_whole_in_it() {
    const MIB: usize = 1 << 20;
    let (Some(bucket), server, data) = (TestBucket::new(), FakeServer::new(), tempfile::TempDir::new().unwrap()) else {
        return;
    };
    let api = Process::with_variables("api", data.path(), 0, &["--server", &server.mock.url], &bucket.environment());
    let run = api.api().created("/runs", TestApi::solo_run("ada")).await;
    server.report(0).await;
    let peak_bytes = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", api.id())).unwrap();
        let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap().trim_end_matches("kB");
        kib.trim().parse::<usize>().unwrap() * 1024
    };
    let before = peak_bytes();
    let body = stream::iter(std::iter::repeat_n(Bytes::from(noise(MIB)), 160).map(Ok::<_, std::io::Error>));
    assert_eq!(upload(&server, 0, "/journal", reqwest::Body::wrap_stream(body)).await, 204);
    let mut response =
        api.api().request("GET", &format!("/runs/{}/replay", run["id"].as_str().unwrap())).send().await.unwrap();
    let mut size = 0;
    while let Some(bytes) = response.chunk().await.unwrap() {
        size += bytes.len();
    }
    assert_eq!(size, 160 * MIB);
    assert!(peak_bytes() - before < 80 * MIB, "{} MiB", (peak_bytes() - before) / MIB);
}

#[tokio::test]
async fn a_bucket_that_cannot_be_used_stops_the_start_and_says_why() {
    let Some(bucket) = TestBucket::new() else { return };
    let data = tempfile::TempDir::new().unwrap();
    for (changed, value, words) in [
        ("RUNHOST_BLOB_STORE", "https://bucket.example", "must be s3://BUCKET"),
        ("RUNHOST_BLOB_STORE", "s3://key:hidden@bucket", "go in AWS_* variables"),
        ("RUNHOST_BLOB_STORE", "s3://no-such-bucket", "NoSuchBucket"),
        ("AWS_SECRET_ACCESS_KEY", "hidden", "SignatureDoesNotMatch"),
    ] {
        let mut api = tokio::process::Command::from(command(&[]));
        api.args(["api", "--port", "0", "--data"]).arg(data.path()).envs(bucket.environment()).env(changed, value);
        let output = tokio::time::timeout(PATIENCE, api.kill_on_drop(true).output()).await.unwrap().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && errors.contains(words) && !errors.contains("hidden"), "{errors}");
    }
}
