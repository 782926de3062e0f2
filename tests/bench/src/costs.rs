//! The speed of `sim`, and what opening a room costs in its own ticks.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Context;
use runhost_author::sim::{Scenario, simulate};
use runhost_protocol::Limits;
use runhost_room::Package;

use runhost_bench::reference::{self, Driver, PLAYERS, WARM_UP_TICKS};

const SEEDS: u64 = 10;
const ROOMS: u32 = 50;
const TICKS: u32 = 600;

pub fn run() -> anyhow::Result<()> {
    let figures = serde_json::json!({"simTimesRealTime": sim_speed()?, "openInTicks": opening_in_ticks()?});
    println!("{figures}");
    Ok(())
}

/// Over the time that the runs were live, and without compiling the mission.
fn sim_speed() -> anyhow::Result<f64> {
    let (file, limits) = (runhost_bundled::mission("hold-out").context("`hold-out` is bundled")?, Limits::default());
    let package = Arc::new(Package::compile(file.into(), &limits)?);
    let (started, mut played_s) = (Instant::now(), 0.0);
    for seed in 0..SEEDS {
        let report = simulate(&package, &Scenario::of_bots(&package.manifest.info, 4, seed), &limits)?;
        played_s += report.result.context("a run of bots has a result")?.duration_s;
    }
    Ok(played_s / started.elapsed().as_secs_f64())
}

fn opening_in_ticks() -> anyhow::Result<f64> {
    let (package, started) = (reference::package()?, Instant::now());
    let open = |_| Driver::new(&package, PLAYERS, |room, opening| drop(room.start_journal(opening)));
    let mut rooms: Vec<_> = (0..ROOMS).map(open).collect();
    let opening = started.elapsed();
    rooms.iter_mut().for_each(|room| room.play(WARM_UP_TICKS));
    let started = Instant::now();
    rooms.iter_mut().for_each(|room| room.play(TICKS));
    rooms.iter().try_for_each(Driver::check_live)?;
    Ok(opening.div_duration_f64(started.elapsed() / TICKS))
}
