//! Plays many seeds on every core, or tells the story of one.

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

fn main() -> anyhow::Result<()> {
    let Args { seeds, from, seed } = Args::parse();
    if let Some(seed) = seed {
        return play(seed..seed + 1, true).map(drop);
    }
    let threads = std::thread::available_parallelism()?.get() as u64;
    let share = |thread: u64| from + seeds * thread / threads..from + seeds * (thread + 1) / threads;
    let mut total = Tally::new();
    std::thread::scope(|scope| {
        let playing: Vec<_> = (0..threads).map(|thread| scope.spawn(move || play(share(thread), false))).collect();
        playing.into_iter().try_for_each(|it| it.join().expect("a panic is caught").map(|tally| add(&mut total, tally)))
    })?;
    total.iter().for_each(|(what, count)| println!("{count:>10}  {what}"));
    println!("{seeds} seeds pass");
    Ok(())
}
