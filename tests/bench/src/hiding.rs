//! How much `visibility = "sight"` hides in `turf-war`, and what that costs its room.

use std::time::{Duration, Instant};

use runhost_bench::packages_of;
use runhost_bench::sight::{Game, Tally, judge};

const SECONDS: u32 = 70;

pub fn run(games: u64) -> anyhow::Result<()> {
    let package = &packages_of(runhost_bundled::MISSIONS.iter().copied().filter(|(id, _)| *id == "turf-war"))?[0];
    let (mut tally, mut times) = (Tally::default(), [Duration::ZERO; 2]);
    for seed in 0..games {
        judge(package, seed, SECONDS, &mut tally)?;
        // The same game twice, a state of each in turn, so that both meet the same machine.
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
    let share = |part: u32, whole: u32| f64::from(part) / f64::from(whole);
    let [by_range, by_sight] = times.map(|time| time.as_secs_f64() * 1000.0 / (games as f64 * f64::from(SECONDS)));
    let figures = serde_json::json!({
        "seen": tally.seen,
        "seenButMissing": tally.seen_but_missing,
        "hidden": tally.hidden,
        "hiddenShareWithheld": share(tally.hidden_and_withheld, tally.hidden),
        "outOfEyesight": tally.out_of_eyesight,
        "outOfEyesightShareWithheld": share(tally.out_of_eyesight_and_withheld, tally.out_of_eyesight),
        "cpuMsPerSecond": {"range": by_range, "sight": by_sight},
    });
    println!("{figures:#}");
    Ok(())
}
