//! Saving a room, and going on from there.

use std::cell::Cell;
use std::sync::Arc;

use runhost_artifact::map::blockout_to_glb;
use runhost_artifact::{Artifact, assemble};
use runhost_author::sim::{Scenario, simulate};
use runhost_bench::eventful_scenario;
use runhost_hosting::{Build, Remains, Snapshot};
use runhost_protocol::moving::Mark;
use runhost_protocol::{Digest, Limits, Millis, SeatIndex};
use runhost_room::journal::{Journal, Replay};
use runhost_room::{Halt, NotSaved, Package, Room};
use runhost_service::files::list;
use serde_json::{Value, json};
use wasm_encoder::{
    Alias, CanonicalFunctionSection, ComponentAliasSection, ComponentExportKind, ComponentExportSection,
    ComponentImportSection, ComponentSection, ComponentSectionId, ComponentTypeRef, ComponentTypeSection,
    ComponentValType, ExportKind, InstanceSection, ModuleArg, RawSection,
};

use crate::harness::*;

fn compiled(file: impl Into<bytes::Bytes>) -> Arc<Package> {
    Arc::new(Package::compile(file.into(), &Limits::default()).unwrap())
}

fn replay_of(package: &Arc<Package>, file: &[u8]) -> Replay {
    Replay::new(package.clone(), Arc::new(Journal::read(file).unwrap()), Halt::default()).unwrap()
}

fn of_bots(package: &Arc<Package>, params: Value, seconds: f64) -> Vec<u8> {
    let mut scenario = Scenario::of_bots(&package.manifest.info, 2, 1);
    (scenario.params, scenario.timing.max_run_s) = (serde_json::from_value(params).unwrap(), Some(seconds));
    simulate(package, &scenario, &Limits::default()).unwrap().journal
}

/// All that a player who joined now would be told.
fn as_seen(room: &Room) -> Value {
    let seats = (0..room.rules().seats().len() as u32).map(SeatIndex);
    seats.map(|seat| json!([room.greeting(seat), room.state(&room.frame(), seat)])).collect()
}

/// Plays a journal with a room that is saved and restored again and again, beside one that is never stopped. Both are
/// checked against the recorded hashes too. Says how often it was restored.
fn play_with_stops(package: &Arc<Package>, file: &[u8], seed: u64) -> u32 {
    let (mut steady, mut stopped) = (replay_of(package, file), replay_of(package, file));
    let (journal, name) = (steady.journal().clone(), &package.manifest.info.id);
    let (mut at, mut restored) = (Millis::ZERO, 0);
    while at < journal.end() {
        let draw = u64::from_str_radix(&Digest::of(format!("{seed} {}", at.0).as_bytes()).hex()[..8], 16).unwrap();
        at += Millis(1 + draw % 2500);
        steady.fast_forward(at).unwrap();
        stopped.fast_forward(at).unwrap_or_else(|why| panic!("{name}, seed {seed}: {why}"));
        match stopped.bookmark() {
            Ok(bookmark) => {
                let again = Replay::from_bookmark(package.clone(), journal.clone(), Halt::default(), &bookmark);
                (stopped, restored) = (again.unwrap_or_else(|why| panic!("{name} at {at:?}: {why}")), restored + 1);
            }
            Err(why) => {
                assert!(steady.room.rules().result().is_some() || steady.room.rules().is_closed(), "{name}: {why}")
            }
        }
        let [own, other] = [&stopped.room, &steady.room].map(|room| (room.state_hash(), room.usage(), as_seen(room)));
        assert_eq!(own, other, "{name}, seed {seed}, at {at:?}");
    }
    assert_eq!(stopped.room.rules().result(), steady.room.rules().result());
    restored
}

#[test]
fn every_bundled_mission_plays_the_same_when_it_is_saved_and_restored_at_random_ticks() {
    let seeds = std::env::var("SEEDS").map_or(2, |seeds| seeds.parse().unwrap());
    for (package, seed) in bundled().iter().flat_map(|package| (0..seeds).map(move |seed| (package, seed))) {
        let file = simulate(package, &eventful_scenario(package, seed), &Limits::default()).unwrap().journal;
        assert!(play_with_stops(package, &file, seed) >= 4, "{}", package.manifest.info.id);
    }
}

#[test]
fn so_do_the_runs_of_the_first_release_whose_hashes_count_fuel_and_one_of_which_is_in_typescript() {
    let files = list(&repository().join("tests/fixtures/0.1.0"));
    let journals: Vec<_> = files.iter().filter(|path| path.extension().is_some_and(|it| it == "journal")).collect();
    assert_eq!(journals.len(), 7);
    for path in journals {
        let package = compiled(std::fs::read(path.with_extension("wasm")).unwrap());
        assert!(play_with_stops(&package, &std::fs::read(path).unwrap(), 0) > 0, "{path:?}");
    }
}

#[test]
fn a_maps_large_meshes_stay_out_of_a_snapshot_while_things_roll_on_them() {
    let size_with = |shape: &str| {
        let map = format!(
            "box at 0 -1 0 size 200 1 200
spawn at 0 0 0 repeat 4 step 3 0 0
box at 20 -1 0 size 30 3 30 shape {shape}
             part domes at -60 -1 20 size 8 3 8 shape {shape} repeat 12 step 10 0 0"
        );
        let mut probe = Artifact::read(PROBE.into(), &Limits::default()).unwrap();
        probe.files.maps.insert("flat".to_owned(), blockout_to_glb("map", map.as_bytes()).unwrap().into());
        let file = assemble(probe.code.to_vec(), &probe.manifest, &probe.files);
        let package = Arc::new(probe_package(file.into(), &Limits::default()));
        let start =
            json!([["prop?", "ball", [19, 4, 1]], ["car?", "hopper", [24, 4, -4]], ["prop?", "drum", [0, 5, 20]]]);
        let on = json!({"round-start.on": start, "spawned": [["slide?", "domes", [0, 1, 3], 20]]});
        let file = of_bots(&package, json!({"on": on}), 12.0);
        assert!(play_with_stops(&package, &file, 0) >= 6);
        let mut replay = replay_of(&package, &file);
        replay.fast_forward(Millis::from_secs(8)).unwrap();
        replay.room.save(&|| false).unwrap().size()
    };
    // By value, the balls would add half a megabyte.
    let [boxes, balls] = ["box", "ball"].map(size_with);
    assert!(balls < boxes + 50_000, "{balls} against {boxes}");
}

#[test]
fn saving_that_is_given_up_at_any_point_changes_nothing() {
    let package = &bundled()[0];
    let mut replay = replay_of(package, &of_bots(package, json!({}), 12.0));
    replay.fast_forward(Millis::from_secs(8)).unwrap();
    let (whole, asked) = (replay.room.save(&|| false).unwrap().pack(), Cell::new(0));
    let gives_up_at = |limit| {
        asked.set(0);
        let asked = &asked;
        move || asked.replace(asked.get() + 1) >= limit
    };
    let tries =
        (0..).take_while(|&limit| replay.room.save(&gives_up_at(limit)).err() == Some(NotSaved::GivenUp)).count();
    assert!(tries > 16, "it is asked for every page of memory, and was {tries} times");
    assert_eq!(replay.room.save(&|| false).unwrap().pack(), whole);
    replay.fast_forward(replay.journal().end()).unwrap();
}

#[test]
fn a_mission_with_state_that_the_host_cannot_reach_plays_and_is_not_saved() {
    let plain = "(module (memory 1) (global (mut f32) (f32.const 1)) (global (mut f64) (f64.const 2)) (global (mut i64) (i64.const 3)))";
    for (module, is_saved) in [
        (plain, true),
        ("(module (table 1 funcref) (func (table.set (i32.const 0) (ref.null func))))", false),
        (r#"(module (memory 1) (data "a") (func (data.drop 0)))"#, false),
        ("(module (global (mut v128) (v128.const i64x2 0 0)))", false),
    ] {
        let package = compiled(probe_with(module));
        let file = of_bots(&package, json!({}), 4.0);
        let mut replay = replay_of(&package, &file);
        replay.fast_forward(Millis(6000)).unwrap();
        assert_eq!(replay.bookmark().err(), (!is_saved).then_some(NotSaved::OutOfReach), "{module}");
        assert!(!is_saved || play_with_stops(&package, &file, 0) > 0);
    }
}

#[test]
fn whatever_is_wrong_with_a_snapshot_the_run_is_played_from_the_start() {
    let (package, at) = (&bundled()[0], Millis::from_secs(8));
    let whole = Journal::read(&of_bots(package, json!({}), 12.0)).unwrap();
    let part = |keeps: &dyn Fn(Millis) -> bool| Journal {
        entries: whole.entries.iter().filter(|(at, _)| keeps(*at)).cloned().collect(),
        ..whole.clone()
    };
    let start = part(&|own| own <= at).to_bytes();
    let mut replay = replay_of(package, &start);
    replay.fast_forward(at).unwrap();
    let saved_at = replay.room.now();
    let snapshot = |build, journal: &[u8], room: &mut Room| {
        Snapshot::new(Build(build), Mark::of(journal), room.save(&|| false).unwrap()).file().to_vec()
    };
    let starts_at = |snapshot: &[u8]| {
        let remains = Remains { journal: start.clone(), snapshot: Some(snapshot.to_vec()), build: Some(Build(1)) };
        let rebuilt = remains.replay(package.clone(), Halt::default()).unwrap();
        (rebuilt.journal().start, rebuilt.room.state_hash())
    };
    let (good, hash) = (snapshot(1, &start, &mut replay.room), replay.room.state_hash());
    assert_eq!(starts_at(&good), (saved_at, hash));

    let mut bad = vec![
        snapshot(2, &start, &mut replay.room),
        snapshot(1, &whole.to_bytes(), &mut replay.room),
        snapshot(1, &part(&|own| own < Millis(7000)).to_bytes(), &mut replay.room),
        snapshot(1, &start, &mut replay_of(&bundled()[1], &of_bots(&bundled()[1], json!({}), 2.0)).room),
    ];
    for place in (0..64).step_by(5).chain([good.len() / 2, good.len() - 1]) {
        let mut flipped = good.clone();
        flipped[place] ^= 1;
        bad.extend([flipped, good[..place].to_vec()]);
    }
    for (index, snapshot) in bad.iter().enumerate() {
        assert_eq!(starts_at(snapshot), (Millis::ZERO, hash), "case {index}");
    }
}

#[tokio::test]
async fn a_server_that_is_killed_goes_on_from_its_snapshot_and_keeps_none_of_a_run_that_is_over() {
    let (data, port) = (tempfile::TempDir::new().unwrap(), lasting_port());
    let start = || Process::start("serve", data.path(), port, &["--snapshot-seconds", "1"]);
    let server = start();
    server.api().publish(PROBE.into(), "").await;
    let order = json!({"mission": "probe", "seats": [{"account": "ada"}], "timing": {"countdownS": 0}});
    let run = server.api().created("/runs", order).await;
    let (join_url, snapshots) = (run["seats"][0]["joinUrl"].as_str().unwrap(), || list(&data.path().join("snapshots")));
    let mut player = Client::join(join_url).await.unwrap();
    player.find(|message| message["gate"] == "live").await.unwrap();
    // It is stopped before each look, so that it isn't killed between removing one snapshot and writing the next.
    let has_snapshot = async || {
        server.signal("CONT");
        player.next("state").await.unwrap();
        server.signal("STOP");
        snapshots().first()?.metadata().ok().filter(|file| file.len() > 0)
    };
    until("a snapshot", has_snapshot).await;
    drop(server);

    let server = start();
    let mut player = Client::join(join_url).await.unwrap();
    assert_eq!(server.rebuilds(KEY).await, [1, 0]);
    player.send(json!({"type": "action", "name": "do", "value": [["end", "complete"]]})).await;
    assert_eq!(player.next("result").await.unwrap()["result"]["outcome"], "complete");
    until("the snapshot to go", async || snapshots().is_empty().then_some(())).await;
}

#[test]
fn a_mission_cannot_pass_its_own_code_off_as_the_hosts_way_into_its_memory() {
    let probe = Artifact::read(PROBE.into(), &Limits::default()).unwrap();
    let with = |section: &dyn Fn(u32, &mut Vec<u8>)| {
        let (mut code, types) = (probe.code.to_vec(), wasmparser::Validator::new().validate_all(&probe.code).unwrap());
        let mut function = ComponentTypeSection::new();
        function.function().params([] as [(&str, ComponentValType); 0]).result(None);
        function.append_to_component(&mut code);
        section(types.as_ref().component_type_count(), &mut code);
        Package::compile(assemble(code, &probe.manifest, &probe.files).into(), &Limits::default())
    };
    let importing = with(&|kind, code| {
        ComponentImportSection::new().import("runhost-take", ComponentTypeRef::Func(kind)).append_to_component(code)
    });
    assert_has(&importing.err().unwrap().one_line(), &["runhost-take"]);

    let exporting = with(&|kind, code| {
        let types = wasmparser::Validator::new().validate_all(&probe.code).unwrap();
        let (types, module) = (types.as_ref(), wat::parse_str(r#"(module (func (export "f") unreachable))"#).unwrap());
        RawSection { id: ComponentSectionId::CoreModule.into(), data: &module }.append_to_component(code);
        InstanceSection::new()
            .instantiate(types.module_count(), [] as [(&str, ModuleArg); 0])
            .append_to_component(code);
        let alias =
            Alias::CoreInstanceExport { instance: types.core_instance_count(), kind: ExportKind::Func, name: "f" };
        ComponentAliasSection::new().alias(alias).append_to_component(code);
        CanonicalFunctionSection::new().lift(types.function_count(), kind, []).append_to_component(code);
        let mut exports = ComponentExportSection::new();
        for name in ["runhost-aim", "runhost-count-globals"] {
            exports.export(name, ComponentExportKind::Func, types.component_function_count(), None);
        }
        exports.append_to_component(code);
    });
    let package = Arc::new(exporting.unwrap());
    assert_eq!(replay_of(&package, &of_bots(&package, json!({}), 1.0)).bookmark().err(), Some(NotSaved::OutOfReach));
}
