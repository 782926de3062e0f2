//! The real binary on a machine that is short of descriptors, space or memory, or has nothing to connect to.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use runhost_protocol::bounds;
use runhost_service::files::list;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

const PRLIMIT: &[&str] = &["prlimit", "--version"];
/// Less than one mission reserves. It is a soft limit, so that it can be lifted.
const THREE_GIB: &str = "--as=3221225472:unlimited";

/// A run of the probe with one seat, and its player once it is live.
async fn live_run(serve: &Process) -> (Value, Client) {
    serve.api().publish(PROBE.into(), "").await;
    let order = json!({"mission": "probe", "seats": [{"account": "a"}], "timing": {"countdownS": 0}});
    let run = serve.api().created("/runs", order).await;
    let player = join(&run).await;
    (run, player)
}

async fn join(run: &Value) -> Client {
    let mut player = Client::join(run["seats"][0]["joinUrl"].as_str().unwrap()).await.unwrap();
    player.find(|message| message["gate"] == "live").await.unwrap();
    player
}

async fn finish(player: &mut Client) -> Value {
    player.send(json!({"type": "action", "name": "do", "value": [["end", "complete"]]})).await;
    player.next("result").await.unwrap()["result"].take()
}

async fn reported(serve: &Process, run: &Value) -> Value {
    let path = format!("/runs/{}", run["id"].as_str().unwrap());
    until("the result", async || Some(serve.api().get(&path).await["result"].take()).filter(Value::is_object)).await
}

async fn until_ready_says(server: &Process, status: u16) -> Value {
    let ask = async || Some(server.rooms().call("GET", "/ready", Value::Null).await).filter(|it| it.0 == status);
    until("`/ready` to change", ask).await.1
}

/// `None` until its first write.
fn journal_bytes(data: &Path) -> Option<u64> {
    let journal = list(&data.join("rooms")).into_iter().find(|path| path.extension().unwrap() == "journal");
    journal.map(|journal| journal.metadata().unwrap().len())
}

async fn play_for_states(player: &mut Client, states: usize) {
    for _ in 0..states {
        player.next("state").await.unwrap();
    }
}

/// A small file system of this test's own. It lasts as long as a process that only waits.
struct SmallDisk {
    holder: Child,
    path: PathBuf,
    _mount_point: TempDir,
}

impl SmallDisk {
    fn new() -> Option<Self> {
        can_run(&["unshare", "-Urm", "true"]).then_some(())?;
        let (mount_point, script) =
            (TempDir::new().unwrap(), r#"mount -t tmpfs -o size=16m none "$0" && echo && read _"#);
        let mut command = Command::new("unshare");
        command.args(["-Urm", "sh", "-c", script]).arg(mount_point.path());
        let mut holder = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        assert_eq!(BufReader::new(holder.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap(), 1);
        let path = format!("/proc/{}/root{}", holder.id(), mount_point.path().display()).into();
        Some(Self { holder, path, _mount_point: mount_point })
    }

    fn fill(&self) {
        assert!(std::fs::write(self.path.join("filler"), vec![1; 16 << 20]).is_err());
    }

    fn free(&self) {
        std::fs::remove_file(self.path.join("filler")).unwrap();
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        let _ = self.holder.kill();
        let _ = self.holder.wait();
    }
}

#[tokio::test]
async fn idle_connections_never_take_the_descriptors_that_journals_need() {
    if !can_run(PRLIMIT) {
        return;
    }
    let data = TempDir::new().unwrap();
    let serve = Process::limited("serve", data.path(), 0, "--nofile=256");
    let (run, mut player) = live_run(&serve).await;
    let connect = |_| std::net::TcpStream::connect(serve.url.trim_start_matches("http://")).unwrap();
    let idle: Vec<_> = (0..300).map(connect).collect();
    play_for_states(&mut player, 20).await;
    let before = journal_bytes(data.path());
    until("the journal to grow", async || {
        (play_for_states(&mut player, 1).await, journal_bytes(data.path()) > before).1.then_some(())
    })
    .await;
    drop(idle);
    assert_eq!(finish(&mut player).await, reported(&serve, &run).await);
    let log = std::fs::read_to_string(data.path().join("log")).unwrap();
    assert!(log.contains("allows 128 connections") && !log.contains("Too many open files"), "{log}");
}

#[tokio::test]
async fn a_result_that_players_saw_on_a_full_disk_is_reported_after_a_kill() {
    let Some(disk) = SmallDisk::new() else { return };
    let (data, ports) = (TempDir::new().unwrap(), [lasting_port(), lasting_port()]);
    let host_url = format!("http://127.0.0.1:{}", ports[1]);
    let start_api = || Process::start("api", data.path(), ports[0], &["--server", &host_url]);
    let (api, host) = (start_api(), Process::start("host", &disk.path, ports[1], &[]));
    let (run, mut player) = live_run(&api).await;
    drop(api);
    disk.fill();
    // Enough to need another block of the journal, and of the log.
    player.send_at_once(vec![json!({"type": "action", "name": "pad", "value": "x".repeat(4000)}); 2]).await;
    player.send(json!({"type": "action", "name": "do", "value": [["log", 1000, 4]]})).await;
    play_for_states(&mut player, 25).await;
    let told = finish(&mut player).await;
    assert_eq!(told["outcome"], "complete");
    drop(host);
    disk.free();
    let (_host, api) = (Process::start("host", &disk.path, ports[1], &[]), start_api());
    assert_eq!(reported(&api, &run).await, told);
}

#[tokio::test]
async fn a_host_with_a_full_disk_or_too_few_addresses_is_not_ready_and_runs_go_to_a_healthy_one() {
    let Some(disk) = SmallDisk::new().filter(|_| can_run(PRLIMIT)) else { return };
    let data = TempDir::new().unwrap();
    let full = Process::start("host", &disk.path, 0, &[]);
    let cramped = Process::limited("host", &data.path().join("cramped"), 0, THREE_GIB);
    let healthy = Process::start("host", &data.path().join("healthy"), 0, &["--capacity", "6"]);
    let servers = [&full.url, &cramped.url, &healthy.url].map(String::as_str).join(",");
    let api = Process::start("api", &data.path().join("api"), 0, &["--server", &servers]);
    disk.fill();
    for _ in 0..6 {
        let run = api.api().created("/runs", TestApi::solo_run("a")).await;
        assert_eq!(run["server"].as_str(), healthy.url.strip_prefix("http://"));
    }
    for (host, cause) in [(&full, "No space left"), (&cramped, "out of memory")] {
        let refusal = until_ready_says(host, 503).await;
        assert!(refusal["message"].as_str().unwrap().contains(cause), "{refusal}");
    }
    disk.free();
    cramped.set_limit("--as=unlimited");
    until_ready_says(&full, 204).await;
    until_ready_says(&cramped, 204).await;
}

#[tokio::test]
async fn a_run_waits_for_a_restarted_server_to_have_the_addresses_for_it() {
    if !can_run(PRLIMIT) {
        return;
    }
    let (data, port) = (TempDir::new().unwrap(), lasting_port());
    let (run, _player) = live_run(&Process::start("serve", data.path(), port, &[])).await;
    let serve = Process::limited("serve", data.path(), port, THREE_GIB);
    let is_of_the_rebuild = |line: &&str| line.contains("can't be rebuilt");
    let log = || std::fs::read_to_string(data.path().join("log")).unwrap();
    let line = until("the cause", async || log().lines().find(is_of_the_rebuild).map(str::to_owned)).await;
    assert!(line.contains("waits") && line.contains("the host ran out of memory"), "{line}");
    serve.set_limit("--as=unlimited");
    assert_eq!(finish(&mut join(&run).await).await["outcome"], "complete");
}

#[tokio::test]
async fn a_server_outlives_a_journal_that_reaches_the_limit_on_a_files_size() {
    if !can_run(PRLIMIT) {
        return;
    }
    let (data, ports) = (TempDir::new().unwrap(), [lasting_port(), lasting_port()]);
    let api = Process::start("api", data.path(), ports[0], &["--server", &format!("http://127.0.0.1:{}", ports[1])]);
    let folder = data.path().join("host");
    let host = Process::start("host", &folder, ports[1], &[]);
    let (run, mut player) = live_run(&api).await;
    player
        .send_at_once(vec![
            json!({"type": "action", "name": "pad", "value": "x".repeat(4000)});
            bounds::ACTIONS_PER_TICK
        ])
        .await;
    until("the journal to grow", async || journal_bytes(&folder).filter(|&bytes| bytes > 32_000)).await;
    drop(host);

    let host = Process::start("host", &folder, ports[1], &[]);
    let mut player = join(&run).await;
    // Only now, since the image of a mission's memory counts as a file too.
    host.set_limit(&format!("--fsize={}:unlimited", journal_bytes(&folder).unwrap() + 5));
    play_for_states(&mut player, 25).await;
    host.set_limit("--fsize=unlimited");
    assert_eq!(finish(&mut player).await, reported(&api, &run).await);
}

#[tokio::test]
async fn a_body_costs_nothing_without_its_token_and_a_small_multiple_of_its_size_with_it() {
    let data = TempDir::new().unwrap();
    let api = Process::with_variables("api", data.path(), 0, &[], &[("MALLOC_ARENA_MAX", "1")]);
    let peak_mib = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", api.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmHWM")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1024
    };
    let objects = |count: usize| format!("[{}]", vec![r#"{"":0}"#; count].join(","));
    let (huge, seat) = (objects(590_000), r#""mission": "hold-out", "seats": [{"account": "a""#);
    let full_seat = |seat| format!(r#"{{"account": "p{seat}", "data": {}}}"#, objects(2340));
    let full_roster = (0..64).map(full_seat).collect::<Vec<_>>().join(",");
    until("the API", async || (api.api().call("GET", "/ready", Value::Null).await.0 == 204).then_some(())).await;
    std::fs::write(format!("/proc/{}/clear_refs", api.id()), "5").unwrap();
    let before = peak_mib();
    for (token, method, path, body, status, most_mib) in [
        ("", "POST", "/rooms/x/result", format!(r#"{{"params": {huge}}}"#), 401, 3),
        ("", "PUT", "/servers/x", format!(r#"{{"x": {huge}}}"#), 401, 3),
        (SECRET, "PUT", "/servers/x", format!(r#"{{"url": "nowhere", "x": {huge}}}"#), 400, 48),
        (KEY, "POST", "/runs", format!(r#"{{{seat}}}], "x": {huge}}}"#), 503, 48),
        (KEY, "POST", "/runs", format!(r#"{{{seat}}}], "params": {{"x": {huge}}}}}"#), 400, 48),
        (KEY, "POST", "/runs", format!(r#"{{{seat}, "data": {huge}}}]}}"#), 422, 48),
        (KEY, "POST", "/runs", format!(r#"{{"mission": "hold-out", "seats": [{full_roster}]}}"#), 422, 48),
    ] {
        let answer = Http::answer(api.api().with_token(token).request(method, path).body(body)).await;
        // A refusal that comes before the body has gone may be lost as the connection closes.
        assert!(answer.0 == status || answer.0 == 0 && status == 401, "{path}: {answer:?}");
        assert!(peak_mib() - before <= most_mib, "{path} with status {status} took {} MiB", peak_mib() - before);
    }
}

#[tokio::test]
async fn sigterm_ends_the_wait_for_agones_or_the_database() {
    for role in ["host", "api"] {
        // It takes connections, and never answers.
        let (data, silent) = (TempDir::new().unwrap(), tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap());
        let port = silent.local_addr().unwrap().port().to_string();
        let mut command = command(&[]);
        command.args([role, "--port", "0", "--data"]).arg(data.path()).stderr(Stdio::null());
        command.env("RUNHOST_AGONES", "1").env("AGONES_SDK_HTTP_PORT", &port);
        let mut child =
            command.env("RUNHOST_DATABASE_URL", format!("postgres://u@127.0.0.1:{port}/d")).spawn().unwrap();
        let _waiting = silent.accept().await.unwrap();
        assert!(Command::new("sh").args(["-c", "kill -TERM $0", &child.id().to_string()]).status().unwrap().success());
        // Without a handler it would die of the signal here, and ignore it as process 1 of a container.
        assert_eq!(child.wait().unwrap().code(), Some(0), "{role}");
    }
}

#[test]
fn a_database_that_cannot_be_opened_says_why() {
    let data = TempDir::new().unwrap();
    std::fs::write(data.path().join("runhost.sqlite"), "no database ".repeat(1000)).unwrap();
    let started = runhost(&["api", "--port", "0", "--data", data.path().to_str().unwrap()]);
    assert!(started.code != 0 && started.errors.contains("file is not a database"), "{}", started.errors);
}

#[tokio::test]
async fn every_metric_of_the_manual_is_there_from_the_start_with_its_help() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &[]);
    let metrics = Http::new(&serve.url, KEY).request("GET", "/metrics").send().await.unwrap().text().await.unwrap();
    let manual = std::fs::read_to_string(repository().join("docs/operations.md")).unwrap();
    let table = manual.split("| Metric, after").nth(1).unwrap().lines().skip(2).take_while(|line| !line.is_empty());
    let names = table.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2));
    let mut documented: Vec<_> = names.map(|name| name.split('{').next().unwrap()).collect();
    let mut helped: Vec<_> =
        metrics.lines().filter_map(|line| line.strip_prefix("# HELP runhost_")?.split(' ').next()).collect();
    documented.sort_unstable();
    helped.sort_unstable();
    assert_eq!(helped, documented);
    assert!(metrics.contains("runhost_runs_lost_total{reason=\"serverSilent\"} 0"), "{metrics}");
}
