//! The command line, as people use and misuse it.

use serde_json::Value;
use tempfile::TempDir;

use crate::harness::*;

#[track_caller]
fn assert_fails(folder: &std::path::Path, arguments: &[&str], code: i32, cause: &str) {
    let finished = runhost_in(folder, arguments);
    assert!(
        finished.code == code && finished.errors.contains(cause),
        "{arguments:?} ended with {}: {}",
        finished.code,
        finished.errors
    );
}

#[test]
fn two_sims_with_one_seed_print_the_same_and_another_seed_differs() {
    let sim = |seed: &str| {
        runhost(&["sim", "hold-out", "--bots", "4", "--seed", seed, "--param", "seconds=30", "--json"]).out
    };
    let (first, report) = (sim("7"), sim("7").parse::<Value>().unwrap());
    assert_eq!(first.parse::<Value>().unwrap(), report);
    assert_ne!(first, sim("8"));
    assert_eq!(
        (&report["phases"][2], &report["closedAt"]),
        (&serde_json::json!({"at": 5.0, "phase": "live"}), &55.0.into())
    );
}

#[test]
fn bad_input_gets_its_cause_and_its_exit_status() {
    let folder = TempDir::new().unwrap();
    let (here, taken) = (folder.path(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let scenario = std::fs::read_to_string(repository().join("tests/scenarios/leaves.toml")).unwrap();
    std::fs::write(
        here.join("not met.toml"),
        format!("\u{feff}{}", scenario.replace("leftS = 2.5", "leftS = 3").replace('\n', "\r\n")),
    )
    .unwrap();
    std::fs::write(here.join("page.wasm"), "<html>").unwrap();
    assert_fails(here, &["sim", "not met.toml"], 1, "seats[0].leftS: expected 3, got 2.5");
    assert_fails(here, &["sim", "page.wasm", "--bots", "1"], 1, "not an artifact");
    assert_fails(here, &["mission", "check", "page.wasm"], 1, "not an artifact");
    assert_fails(here, &["replay", "info", "page.wasm"], 1, "not a runhost journal");
    assert_fails(here, &["sim", "holdout", "--bots", "1"], 2, "did you mean `hold-out`?");
    assert_fails(here, &["sim", "hold-out", "--bots", "5"], 2, "from 1 to 4 seats");
    assert_fails(here, &["sim", "absent.toml"], 2, "absent.toml can't be read");
    assert_fails(here, &["mission", "build"], 2, "has no mission.toml");
    assert_fails(here, &["--port", &taken.local_addr().unwrap().port().to_string()], 2, "is in use");
    assert_fails(here, &["serve", "--port", "0", "--data", "page.wasm/data"], 2, "can't be written to");
    assert!(!here.join("runhost-data").exists());
    let _first = Process::start("host", &here.join("data"), 0, &[]);
    assert_fails(here, &["host", "--port", "0", "--data", "data"], 2, "in use by another runhost");
}

#[test]
fn check_names_the_problems_of_the_manifest_the_maps_and_the_code_at_once() {
    let folder = TempDir::new().unwrap();
    let here = &folder.path().join("Café Heist");
    assert_eq!(runhost_in(folder.path(), &["mission", "new", "Café Heist"]).code, 0);
    let edit = |name: &str, from: &str, to: &str| {
        std::fs::write(here.join(name), std::fs::read_to_string(here.join(name)).unwrap().replace(from, to)).unwrap()
    };
    edit("mission.toml", "retries", "retrys");
    edit("yard.blockout", "spawn at", "marker start at");
    // A module that imports `wasi_snapshot_preview1.fd_write`.
    std::fs::write(
        here.join("wasi.wasm"),
        b"\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x02\x23\x01\x16wasi_snapshot_preview1\x08fd_write\0\0",
    )
    .unwrap();
    let checked = runhost_in(here, &["mission", "check", "--component", "wasi.wasm"]);
    assert_eq!(checked.code, 1);
    insta::assert_snapshot!(checked.errors, @"
    error: mission.toml:5:1: unknown key `retrys`; did you mean `retries`?
    error: the code imports `wasi_snapshot_preview1.fd_write`, which the host doesn't offer: a mission has no files, clock or network: build for wasm32-unknown-unknown, and use the run's own time, randomness and log
    error: map `yard`: team 0 has no spawn point; add a `spawn` line to a blockout, or an empty named `spawn` in Blender
    ");
}

#[test]
fn a_failing_test_prints_the_command_that_repeats_it() {
    let shop = Workshop::built_from("hold-out");
    shop.edit("yard.blockout", "zone post", "zone pots");
    let parent = shop.folder.parent().unwrap();
    let tested = runhost_in(parent, &["mission", "test", "my game", "--seeds", "2"]);
    let repeat = "repeat it with: runhost sim --bots 4 --seed 1 'my game/dist/my-game.artifact.wasm'";
    assert!(
        tested.code == 1
            && ["has no zone \"post\"", "hold-out/src/lib.rs:", repeat, "fuel in one tick"]
                .iter()
                .all(|part| tested.out.contains(part)),
        "{}",
        tested.out
    );
    assert_fails(
        parent,
        &["sim", "--bots", "4", "--seed", "1", "my game/dist/my-game.artifact.wasm"],
        1,
        "has no zone \"post\"",
    );
}

#[test]
fn a_recording_is_described_and_another_releases_opens_but_is_not_played() {
    let folder = TempDir::new().unwrap();
    let (here, scenario) = (folder.path(), repository().join("tests/scenarios/kills-the-witness.toml"));
    assert_eq!(runhost_in(here, &["sim", scenario.to_str().unwrap(), "--record", "run.journal"]).code, 0);
    assert_eq!(runhost_in(here, &["replay", "verify", "run.journal"]).code, 0);
    let mut journal = runhost_room::journal::Journal::read(&std::fs::read(here.join("run.journal")).unwrap()).unwrap();
    (journal.header.opening.simulation.0, journal.header.release) = (99, "9.1.0".into());
    std::fs::write(here.join("run.journal"), journal.to_bytes()).unwrap();
    assert_fails(here, &["replay", "verify", "run.journal"], 1, "release 9.1.0 can play it");
    let info = runhost_in(here, &["replay", "info", "run.journal"]).out;
    assert!(
        ["seat 1: b on team 0", "7.016 s  seat 0 made the attempt fail", "abandoned (timeLimit)"]
            .iter()
            .all(|part| info.contains(part)),
        "{info}"
    );
}

#[test]
fn a_kinds_model_is_packed_into_the_artifact_and_offered_to_players() {
    let folder = TempDir::new().unwrap();
    let here = &folder.path().join("m");
    runhost_in(folder.path(), &["mission", "new", "m"]);
    let model = runhost_artifact::map::blockout_to_glb("cube", b"box at 0 0 0 size 1 1 1").unwrap();
    std::fs::write(here.join("tank model.glb"), &model).unwrap();
    let manifest = std::fs::read_to_string(here.join("mission.toml")).unwrap();
    std::fs::write(here.join("mission.toml"), manifest + "[cars.tank]\nmodel = 'tank model.glb'\ntopSpeed = 9")
        .unwrap();
    std::fs::write(here.join("code.wasm"), PROBE).unwrap();
    assert_eq!(runhost_in(here, &["mission", "build", "--component", "code.wasm", "--out", "m.wasm"]).code, 0);
    let package =
        runhost_room::Package::compile(std::fs::read(here.join("m.wasm")).unwrap().into(), &Default::default())
            .unwrap();
    let scene = package.scene("yard", runhost_protocol::Simulation::NEWEST);
    assert_eq!((scene.kinds.cars["tank"].top_speed, scene.kinds.cars["tank"].model.as_deref()), (9.0, Some("tank")));
    assert!(package.assets[scene.models["tank"].url.rsplit('/').next().unwrap()].bytes.starts_with(b"glTF"));
}
