//! Which failures to get a mission running are the artifact's fault, and which the server's.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use runhost_protocol::Millis;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

/// A compiler that runs the shell commands `first`, and then the real one.
fn compiler_that(folder: &TempDir, first: &str) -> PathBuf {
    std::os::unix::fs::symlink(binary(), folder.path().join("runhost")).unwrap();
    let (text, program) = (folder.path().join("text"), folder.path().join("compiler"));
    let script = format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{first}\nexec \"${{0%/*}}/runhost\" \"$@\"\n");
    std::fs::write(&text, script).unwrap();
    // A file that this process wrote may still be open in another test's fork, and then can't be run.
    assert!(Command::new("install").args([&text, &program]).status().unwrap().success());
    program
}

async fn open_probe(host: &Host) -> (u16, String) {
    let (status, answer) = host.http.call("PUT", "/rooms/room", host.order("probe", 1, json!({}))).await;
    (status, answer["message"].as_str().unwrap_or_default().to_owned())
}

#[tokio::test]
async fn a_compile_that_takes_too_much_memory_is_refused() {
    let host = Host::with(|config| config.limits.compile_memory_bytes = 8 << 20).await;
    assert_eq!(open_probe(&host).await, (422, "compiling took over the limit of 8388608 bytes of memory".into()));
}

#[tokio::test]
async fn the_time_that_a_compile_waits_does_not_count_against_its_limit() {
    let folder = TempDir::new().unwrap();
    // The real compiler gets the usual limit, so that this machine's speed doesn't matter.
    let slow = compiler_that(&folder, r#"sleep 2; set -- "$1" "$2" 60"#);
    let host = Host::with(|config| (config.compiler, config.limits.compile_seconds) = (slow, 1)).await;
    assert_eq!(open_probe(&host).await, (201, String::new()));
}

#[tokio::test]
async fn a_compile_that_never_gets_a_core_is_the_servers_fault() {
    let folder = TempDir::new().unwrap();
    let starved = compiler_that(&folder, "exec sleep 600");
    let host = Host::with(|config| {
        (config.compiler, config.limits.compile_seconds, config.compile_wait) = (starved, 1, Duration::ZERO)
    })
    .await;
    assert_eq!(open_probe(&host).await, (503, "this server is too busy to compile within 1 s".into()));
}

#[tokio::test]
async fn a_machine_whose_own_limits_are_lower_still_compiles() {
    let folder = TempDir::new().unwrap();
    let confined = compiler_that(&folder, "ulimit -t 50; ulimit -d 1000000");
    let host = Host::with(|config| config.compiler = confined).await;
    assert_eq!(open_probe(&host).await, (201, String::new()));
}

#[tokio::test]
async fn a_compiler_that_fails_is_the_servers_fault_unless_it_refuses_the_code() {
    let missing_library = (503, "the compiler failed with status 127: no such library");
    for (first, (status, message)) in [
        ("echo 'no such library' >&2; exit 127", missing_library),
        ("exec </", (503, "the compiler failed with status 2: Is a directory")),
        ("exec </dev/null", (422, "the code doesn't compile")),
    ] {
        let folder = TempDir::new().unwrap();
        let host = Host::with(|config| config.compiler = compiler_that(&folder, first)).await;
        let answer = open_probe(&host).await;
        assert!(answer.0 == status && answer.1.starts_with(message), "{answer:?}");
    }
}

/// A server that has just restarted in a run of one second, and must compile its mission again.
async fn restarted_with_compiler(folder: &TempDir, first: &str) -> Host {
    let host = Host::start().await;
    let _players = host.live(1, 1).await;
    let code = host.files_in("artifacts").into_iter().find(|path| path.extension().unwrap() == "code").unwrap();
    let compiler = compiler_that(folder, first);
    host.restart_with(|_| std::fs::remove_file(code).unwrap(), |config| config.compiler = compiler).await
}

#[tokio::test]
async fn a_run_waits_for_an_hour_for_a_compiler_that_fails() {
    for (pauses_s, outcome) in [([5, 5, 5, 3580], "complete"), ([5, 5, 3585, 5], "error")] {
        let folder = TempDir::new().unwrap();
        let failures = if outcome == "complete" { 4 } else { 5 };
        let count_and_fail = format!(r#"echo >>"$0.tries"; [ $(wc -l <"$0.tries") -gt {failures} ] || kill -KILL $$"#);
        let host = restarted_with_compiler(&folder, &count_and_fail).await;
        for pause_s in pauses_s {
            let again = host.clock.now() + Millis::from_secs(5);
            until("the pause between tries", async || host.clock.alarms().contains(&again).then_some(())).await;
            host.clock.advance(Millis::from_secs(pause_s));
        }
        if outcome == "complete" {
            host.pass(2000, &mut [Client::join(&host.url(0)).await.unwrap()]).await;
        }
        assert_eq!(host.result().await["outcome"], outcome);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn of_the_connections_that_wait_for_a_rebuild_the_newest_wins() {
    let folder = TempDir::new().unwrap();
    let host = restarted_with_compiler(&folder, r#"until [ -e "$0.go" ]; do sleep 0.05; done"#).await;
    let mut waiting = Vec::new();
    for _ in 0..30 {
        // As a client does that has waited too long; but the server may not have heard of that.
        drop(Client::knock(&host.url(0), None).await.unwrap());
        waiting.push(Client::knock(&host.url(0), None).await.unwrap());
    }
    std::fs::write(folder.path().join("compiler.go"), "").unwrap();
    let mut newest = waiting.pop().unwrap().welcomed().await.unwrap();
    for mut older in waiting {
        assert_eq!(older.closed().await, 4409);
    }
    assert_eq!(newest.sync().await, Ok(()));
}

#[tokio::test]
async fn a_machine_with_no_memory_to_map_does_not_blame_the_mission() {
    if !can_run(&["prlimit", "--version"]) {
        return;
    }
    let data = TempDir::new().unwrap();
    // Or, with many cores, malloc's arenas would use up the addresses first.
    let serve = Process::with_variables("serve", data.path(), 0, &[], &[("MALLOC_ARENA_MAX", "2")]);
    // A mission's memory reserves over 4 GiB of addresses.
    serve.set_limit("--as=4294967296");
    let (status, answer) = serve.api().call("POST", "/levels/city/play", Value::Null).await;
    let message = answer["message"].as_str().unwrap();
    assert!(status == 503 && message.ends_with("UNAVAILABLE: the host ran out of memory for the mission"), "{answer}");
}
