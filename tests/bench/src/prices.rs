//! What a unit of fuel buys of the host's time, for each import, on the map and in the room that are worst for it.
//!
//! A case's time includes the steps of the world that follow it. A plain loop of code buys about a nanosecond.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use runhost_artifact::map::blockout_to_glb;
use runhost_artifact::{Artifact, assemble};
use runhost_protocol::{Limits, Millis, SeatIndex, SeatSpec, Simulation, TeamIndex};
use runhost_room::{Input, Opening, Package, Room, RunOpening};

const ARTIFACT: &[u8] = include_bytes!("../../missions/built/spender.wasm");
const SOURCE: &str = include_str!("../../missions/spender/src/lib.rs");
const SEATS: u32 = 64;
/// What a case spends in a tick, so that it stands out from the tick's own cost.
const FUEL_A_TICK: u64 = 10_000_000;
const MOST_CALLS: u64 = 4096;
/// Each of these times a tick with the case, and one without. The median counts.
const ROUNDS: usize = 9;
const FACTOR: f64 = 5.0;
/// These also pay for what every player is sent, and this room has no sockets. So they can only be too cheap here.
const SENT: [&str; 3] = ["set-motion of a part", "set-bar for a seat", "set-table"];

pub fn run() -> anyhow::Result<()> {
    let package = package()?;
    let cases =
        SOURCE.lines().filter_map(|line| line.trim().strip_prefix("(\"")?.split_once('"')).map(|(name, _)| name);
    println!("{:<32}{:>14}{:>14}{:>14}", "", "fuel a call", "ns a call", "ns a unit");
    let mut missed = Vec::new();
    for case in cases {
        let (fuel, nanoseconds) = measure(&mut open(&package), case).with_context(|| case)?;
        println!("{case:<32}{fuel:>14.0}{nanoseconds:>14.0}{:>14.2}", nanoseconds / fuel);
        let least = if SENT.contains(&case) { 0.0 } else { 1.0 / FACTOR };
        missed.extend((!(least..=FACTOR).contains(&(nanoseconds / fuel))).then_some(case));
    }
    anyhow::ensure!(missed.is_empty(), "not within a factor of {FACTOR}: {}", missed.join(", "));
    Ok(())
}

fn package() -> anyhow::Result<Arc<Package>> {
    let mut map =
        "box at 0 -1 0 size 400 1 400\nspawn at 0 0 60 repeat 100 step 1.5 0 0 repeat 50 step 0 0 1.5\n".to_owned();
    map += "box at 150 0 150 size 10 2 0.1 yaw 45 repeat 5000 step 0.00001 0 0\n";
    map += "marker many at 0 0 0 repeat 10000 step 0.01 0 0\nroute many at 0 0 0 repeat 10000 step 0.01 0 0\n";
    for index in 0..256 {
        let (name, x) = (format!("{}{index:03}", "n".repeat(60)), index - 190);
        writeln!(
            map,
            "zone {name} at 50 0 -60 size 120 3 100\npart {name} at {x} 20 -190 size 0.5 0.5 0.5 repeat 2 step 0 0 1"
        )?;
    }
    let spender = Artifact::read(ARTIFACT.into(), &Limits::default())?;
    let maps = [("worst".to_owned(), blockout_to_glb("worst", map.as_bytes())?.into())].into();
    let file =
        assemble(spender.code.to_vec(), &spender.manifest, &runhost_artifact::Files { maps, ..Default::default() });
    Ok(Arc::new(Package::compile(file.into(), &Limits::default())?))
}

fn open(package: &Arc<Package>) -> Room {
    let data = Some(serde_json::json!(vec![1; 7000]).into());
    let seat = |seat| SeatSpec { data: data.clone(), ..SeatSpec::new(format!("player-{seat}"), TeamIndex(0)) };
    let opening = Opening {
        simulation: Simulation::NEWEST,
        digest: package.digest,
        seed: 1,
        limits: Limits { fuel_bucket: 1 << 40, fuel_per_tick: 1 << 40, ..Limits::default() },
        timing: runhost_protocol::Timing { countdown: Millis::ZERO, ..Default::default() },
        params: Default::default(),
        run: Some(RunOpening::new("bench", (0..SEATS).map(seat).collect())),
    };
    let mut room = Room::open(package.clone(), &opening);
    (0..SEATS).map(SeatIndex).for_each(|seat| _ = room.handle(Millis::ZERO, Input::Connect { seat, loads: false }));
    (1..=4).for_each(|seconds| room.advance(Millis::from_secs(seconds)));
    room
}

/// The fuel and the nanoseconds of one call.
fn measure(room: &mut Room, case: &str) -> anyhow::Result<(f64, f64)> {
    let mut spend = |calls: u64| -> anyhow::Result<(f64, f64)> {
        let (fuel, started) = (room.usage().fuel_in_all, Instant::now());
        // The world takes the calls in with its next step, and their fuel is counted then too.
        for calls in [calls, 0, 0] {
            let action = Input::Action { seat: SeatIndex(0), name: case.to_owned(), json: calls.to_string() };
            room.handle(room.now(), action).map_err(|_| {
                anyhow::anyhow!("the run is over: {:?}", room.rules().result().map(|result| &result.reason))
            })?;
            room.advance(room.next_tick().context("the room has stopped")?.due());
            while room.poll_output().is_some() {}
        }
        Ok(((room.usage().fuel_in_all - fuel) as f64, started.elapsed().as_nanos() as f64))
    };
    spend(1)?;
    let calls = ((FUEL_A_TICK as f64 / (spend(1)?.0 - spend(0)?.0).max(1.0)) as u64).clamp(1, MOST_CALLS);
    let calls = if case == "respawn" { SEATS.into() } else { calls };
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let (with, without) = (spend(calls)?, spend(0)?);
        rounds.push(((with.0 - without.0) / calls as f64, (with.1 - without.1) / calls as f64));
    }
    rounds.sort_by(|a, b| a.1.total_cmp(&b.1));
    Ok(rounds[ROUNDS / 2])
}
