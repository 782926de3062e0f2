//! Which failures of a compile are the artifact's fault, and which the server's.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde_json::json;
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
