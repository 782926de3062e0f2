//! Plays many seeds on every core, or tells the story of one.

use std::ops::Range;

use clap::Parser;
use runhost_simulator::{Tally, add, play};

#[derive(Parser)]
struct Args {
    /// How many seeds to play
    #[arg(long, default_value_t = 100_000)]
    seeds: u64,
    /// The first of them
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// Play this seed alone, and print what happens
    #[arg(long, conflicts_with_all = ["seeds", "from"])]
    seed: Option<u64>,
}

const FAILED: &str = "failed seed";

/// A failure is printed, and the rest are played all the same.
fn play_on(seeds: Range<u64>) -> Tally {
    let mut total = Tally::new();
    for seed in seeds {
        let tally = play(seed..seed + 1, false).inspect_err(|error| eprintln!("{error}"));
        add(&mut total, tally.unwrap_or_else(|_| [(FAILED.into(), 1)].into()));
    }
    total
}

fn main() -> anyhow::Result<()> {
    let Args { seeds, from, seed } = Args::parse();
    if let Some(seed) = seed {
        return play(seed..seed + 1, true).map(drop);
    }
    let threads = std::thread::available_parallelism()?.get() as u64;
    let share = |thread: u64| from + seeds * thread / threads..from + seeds * (thread + 1) / threads;
    let mut total = Tally::new();
    std::thread::scope(|scope| {
        let playing: Vec<_> = (0..threads).map(|thread| scope.spawn(move || play_on(share(thread)))).collect();
        playing.into_iter().for_each(|it| add(&mut total, it.join().expect("a panic is caught")));
    });
    total.iter().for_each(|(what, count)| println!("{count:>10}  {what}"));
    if let Some(failures) = total.get(FAILED) {
        anyhow::bail!("{failures} of {seeds} seeds fail");
    }
    println!("{seeds} seeds pass");
    Ok(())
}
