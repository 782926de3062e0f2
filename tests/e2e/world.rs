//! The world as a mission and a player meet it: turning, prompts, orders, prices, and work that is cut short.

use std::sync::Arc;

use runhost_artifact::map::blockout_to_glb;
use runhost_artifact::{Artifact, assemble};
use runhost_author::sim::{Scenario, simulate};
use runhost_bench::verify;
use runhost_protocol::socket::ServerMessage;
use runhost_protocol::*;
use runhost_protocol::{Slide, Usable, Verb};
use runhost_room::journal::{Entry, Journal};
use runhost_room::{Input, Opening, Package, Room, RunOpening};
use serde_json::{Value, json};

use crate::harness::*;

fn look(stage: &mut Stage, yaw: f64, seen_tick: Option<f64>) -> f32 {
    let input = InputMessage { look: [yaw, 0.0], seen_tick, ..Default::default() }.into();
    stage.give(Input::Play { seat: SeatIndex(0), input });
    let later = stage.room.now().as_secs_f64() + 0.05;
    (stage.at(later).pawn(0).unwrap().rotation[0] * 100.0).round() / 100.0
}

fn told<T>(stage: &Stage, pick: impl Fn(&ServerMessage) -> Option<T>) -> Vec<T> {
    stage.messages.iter().filter_map(|(_, message)| pick(message)).collect()
}

#[test]
fn a_placed_pawn_faces_its_pose_until_its_player_has_seen_that_or_looks_elsewhere() {
    let mut stage = Stage::coop(1, json!({}));
    assert_eq!(look(stage.at(6.0), 0.5, Some(355.0)), 0.5);
    stage.command(json!([["place", "pawn0", [9, 0, 9], 2]]));
    assert_eq!([look(&mut stage, 0.6, Some(358.0)), look(&mut stage, 0.7, Some(372.0))], [2.0, 0.7]);

    stage.command(json!([["set-spawn", 0, [5, 0, 5], -1], ["respawn", 0, 0]]));
    let later = stage.room.now().as_secs_f64() + 2.0;
    assert_eq!([look(stage.at(later), 0.7, None), look(&mut stage, 0.8, None)], [-1.0, 0.8]);
    let turns =
        told(&stage, |message| if let ServerMessage::Turn { yaw } = message { Some(yaw.round()) } else { None });
    assert_eq!(turns, [2.0, -1.0]);
}

#[test]
fn a_player_is_told_what_it_can_use_and_where_parts_slide_to() {
    let mut stage = Stage::coop(1, json!({}));
    stage.at(6.0).command(json!([
        ["prop", "pickup", [1, 0, 0]],
        ["usable", "e0", "Take"],
        ["slide", "door", [0, 3, 0], 1]
    ]));
    let usable = Some(Usable { entity: EntityId(2), verb: Verb::Use, hold_s: 0.0 });
    let slides = vec![Slide { name: "door".into(), to: [0.0, 3.0, 0.0], ends_tick: Tick(421) }];
    let cues = [ServerMessage::Usable { usable }, ServerMessage::Slides { slides }];
    assert!(stage.at(6.5).room.greeting(SeatIndex(0)).windows(2).any(|pair| pair == cues));
    stage.command(json!([["place", "pawn0", [9, 0, 9]]]));
    stage.at(8.0);
    let is_cue = |message: &ServerMessage| {
        matches!(message, ServerMessage::Usable { .. } | ServerMessage::Slides { .. }).then(|| message.clone())
    };
    let over = [ServerMessage::Usable { usable: None }, ServerMessage::Slides { slides: vec![] }];
    assert_eq!(told(&stage, is_cue), [&cues[1], &cues[0], &over[0], &over[1]].map(Clone::clone));
}

#[test]
fn a_mission_is_told_of_an_order_that_cannot_be_met() {
    let mut stage = Stage::coop(1, json!({}));
    stage.at(6.0).command(json!([
        ["person", "civilian", [-20, 0, 0]],
        ["go-to", "e0", [-30, 3, 0]],
        ["person", "civilian", [0, 0, 9]],
        ["go-to", "e1", [9, 0, 9]]
    ]));
    assert_eq!(stage.at(25.0).log.last().unwrap(), "spawned 0");
    assert_eq!(stage.at(60.0).log[1..], ["gave up 2"]);
}

#[test]
fn listeners_that_wait_get_fuel_in_every_tick_of_every_moment() {
    for moment in ["game-start.pre@1", "round-start.on@1", "round-end.on@1", "game-end.post@1"] {
        // Each wait costs thousands.
        let limits = Limits { fuel_bucket: 300_000, ..Limits::default() };
        let mut stage = Stage::new(&[0], json!({"waits": {moment: 500}, "roundOver": "complete"}), limits);
        assert_eq!(stage.at(30.0).result().outcome, Outcome::Complete, "{moment}: {:?}", stage.result().reason);
    }
}

fn probe_on(blockout: &str, built_by: ReleaseLine) -> Arc<Package> {
    let mut probe = Artifact::read(PROBE.into(), &Limits::default()).unwrap();
    (probe.manifest.maps, probe.manifest.built_by) = (vec!["map".into()], built_by);
    let maps = [("map".to_owned(), blockout_to_glb("map", blockout.as_bytes()).unwrap().into())].into();
    let file = assemble(probe.code.to_vec(), &probe.manifest, &runhost_artifact::Files { maps, ..Default::default() });
    Arc::new(probe_package(file.into(), &Limits::default()))
}

fn scenario(package: &Package, params: Value) -> Scenario {
    let mut scenario = Scenario::of_bots(&package.manifest.info, 1, 1);
    (scenario.params, scenario.timing.max_run_s) = (serde_json::from_value(params).unwrap(), Some(1.0));
    scenario
}

#[test]
fn a_ray_costs_what_it_passes_unless_the_first_release_built_the_artifact() {
    let map = "box at 0 -1 0 size 90 1 90\nspawn at -20 0 0\nbox at 20 0 20 size 10 2 0.1 yaw 45 repeat 1000 step 0.00001 0 0";
    let costs = [ReleaseLine::FIRST, ReleaseLine::CURRENT].map(|built_by| {
        let package = probe_on(map, built_by);
        let fuel = |y: i32| {
            let params = json!({"on": {"tick": [["ray", [19, y, 16], [16, y, 19]]]}});
            simulate(&package, &scenario(&package, params), &Limits::default()).unwrap().usage.fuel_in_all / 60
        };
        fuel(1) - fuel(9)
    });
    assert!(costs[0] == 0 && (50_000..100_000).contains(&costs[1]), "{costs:?}");
}

#[test]
fn a_replay_stops_the_mission_where_it_was_stopped_whatever_fuel_it_counts() {
    let package = probe_on("box at 0 -1 0 size 90 1 90\nspawn at 0 0 0", ReleaseLine::CURRENT);
    let scoring = |then: Value| json!({"on": {"tick": [["seat-score", 0, "a", 1], ["car", "car", [9, 0, 9]], then]}});
    for (params, stops) in [
        (scoring(json!(["loop"])), true),
        (scoring(json!(["flood-rays"])), true),
        (scoring(json!(["recurse"])), true),
        (json!({"on": {"start": [["loop"]]}}), true),
        (json!({"on": {"tick": [["spin", 5000]]}}), false),
    ] {
        let limits = Limits { fuel_to_start: 30_000_000, ..Limits::default() };
        let report = simulate(&package, &scenario(&package, params.clone()), &limits).unwrap();
        let mut journal = Journal::read(&report.journal).unwrap();
        assert_eq!(journal.entries.iter().any(|(_, entry)| matches!(entry, Entry::Stop(_))), stops, "{params}");
        // Other limits stand for another engine's counts.
        for factor in [0.25, 1.0, 4.0] {
            let [fuel_bucket, fuel_per_tick] =
                [limits.fuel_bucket, limits.fuel_per_tick].map(|fuel| (fuel as f64 * factor) as u64);
            journal.header.opening.limits = Limits { fuel_bucket, fuel_per_tick, ..limits };
            let replay = verify(std::slice::from_ref(&package), &journal.to_bytes()).unwrap();
            assert_eq!(replay.room.rules().result(), report.result.as_ref());
        }
        // A forged journal can't make a replay loop for ever.
        journal.entries.retain(|(_, entry)| !matches!(entry, Entry::Stop(_)));
        let _ = verify(std::slice::from_ref(&package), &journal.to_bytes());
    }
}

#[test]
fn settling_in_slices_takes_few_steps_at_a_time_and_plays_the_same() {
    let package = probe_on("box at 0 -1 0 size 90 1 90\nspawn at 0 0 0", ReleaseLine::CURRENT);
    let params = json!({"waits": {"game-start.on@1": 300, "game-end.on@1": 300}, "roundOver": "complete", "on": {"round-start.on": [["prop", "crate", [9, 9, 9]]]}});
    let roster = vec![SeatSpec::new("a", TeamIndex(0))];
    let settings = package
        .manifest
        .settings(Some(&roster), &serde_json::from_value(params).unwrap(), &Default::default(), &Limits::default())
        .unwrap();
    let run = Some(RunOpening::new("r", roster));
    let opening = Opening {
        simulation: Simulation::NEWEST,
        digest: package.digest,
        seed: 1,
        limits: Limits::default(),
        timing: settings.timing,
        params: settings.params,
        run,
    };
    let [(whole, no_slices), (sliced, slices)] = [false, true].map(|in_slices| {
        let (mut room, mut slices) = (Room::open(package.clone(), &opening), 0);
        let mut journal = room.start_journal(&opening);
        if in_slices {
            room.settle_in_slices();
        }
        room.handle(Millis::ZERO, Input::Connect { seat: SeatIndex(0), loads: false }).unwrap();
        while room.rules().result().is_none() {
            room.settle_on();
            room.advance(Millis::from_secs(6));
            slices += u32::from(room.is_settling());
        }
        room.advance(Millis::from_secs(6));
        journal.extend(room.take_journal_record().unwrap());
        (journal, slices)
    });
    assert!(whole == sliced && no_slices == 0 && (230..250).contains(&slices), "{slices} slices");
}

#[tokio::test]
async fn a_room_that_is_closed_stops_in_the_middle_of_a_tick_that_would_never_end() {
    let host = Host::with(|config| (config.limits.fuel_bucket, config.heavy_room) = (u64::MAX / 4, None)).await;
    host.open("room", host.order("probe", 1, json!({"on": {"round-start.post": [["flood-rays"]]}}))).await;
    let mut player = Client::join(&host.url(0)).await.unwrap();
    host.clock.advance(Millis(5000));
    assert_eq!(host.http.call("DELETE", "/rooms/room", Value::Null).await.0, 204);
    assert_eq!(player.closed().await, 4410);
    until("its files to go", async || host.files_in("rooms").is_empty().then_some(())).await;
    assert_eq!(host.platform.seen("POST").len(), 0);
}
