//! How much `visibility = "sight"` hides in `turf-war`, and what that costs its room.

use std::time::{Duration, Instant};

use runhost_bench::packages_of;
use runhost_bench::sight::{Count, Game, Tally, judge};

const SECONDS: u32 = 70;

pub fn run(games: u64) -> anyhow::Result<()> {
    let package = &packages_of(runhost_bundled::MISSIONS.iter().copied().filter(|(id, _)| *id == "turf-war"))?[0];
    let (mut tally, mut times) = (Tally::default(), [Duration::ZERO; 2]);
    for seed in 0..games {
        judge(package, seed, SECONDS, &mut tally)?;
        // A full room twice, a state of each in turn, so that both meet the same machine.
        let mut pair = [false, true].map(|conceals| Game::new(package, 8, seed, conceals));
        for _ in 0..SECONDS * 20 {
            for (game, time) in pair.iter_mut().zip(&mut times) {
                let began = Instant::now();
                let served = game.serve();
                *time += began.elapsed();
                served.into_iter().for_each(|(frame, _)| game.think(&frame));
            }
        }
    }
    let count = |Count { all, withheld }| serde_json::json!({"all": all, "withheld": withheld});
    let [by_range, by_sight] = times.map(|time| time.as_secs_f64() * 1000.0 / (games as f64 * f64::from(SECONDS)));
    let figures = serde_json::json!({
        "seen": count(tally.seen),
        "nearlySeen": count(tally.nearly_seen),
        "hidden": count(tally.hidden),
        "outOfEyesight": count(tally.out_of_eyesight),
        "cpuMsPerSecond": {"range": by_range, "sight": by_sight},
    });
    println!("{figures:#}");
    Ok(())
}
