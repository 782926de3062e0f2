//! The benchmarks that need no socket, and seeded runs in bulk.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is the edge, not a room")]

mod api;
mod conformance;
mod cores;
mod costs;
mod floor;
mod hiding;
mod journal;
mod prices;
mod saves;
mod scale;
mod snapshots;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::Parser;
use runhost_author::sim::simulate;
use runhost_bench::{bundled_packages, eventful_scenario, verify};
use runhost_protocol::Limits;

#[derive(Parser)]
enum Command {
    /// The reference room on bare rapier, as JSON
    Floor,
    /// The speed of `sim` and the cost of opening a room, as JSON
    Costs,
    /// A room's cost at ten times the rooms, the entities and the map, with 64 players and in a crowd, as JSON
    Scale {
        /// Only these cases, to profile them
        cases: Vec<String>,
    },
    /// What a second core adds, as JSON
    Cores,
    /// What a journal costs, how large it grows, and how long a rebuild takes
    Journal,
    /// What snapshots cost, and what they save of a rebuild
    Snapshots,
    /// How much `visibility = "sight"` hides in turf-war, and what that costs, as JSON
    Sight {
        #[arg(default_value_t = 20)]
        games: u64,
    },
    /// How many runs a second one API opens and ends, in a large fleet of simulated servers
    Fleet {
        /// The runhost binary. Its API gets this process's RUNHOST_DATABASE_URL
        runhost: PathBuf,
        #[arg(default_value_t = 1000)]
        servers: usize,
        #[arg(default_value_t = 100_000)]
        runs: usize,
    },
    /// How many live runs' journals and snapshots one API can take
    Shipping {
        /// The runhost binary. Its API gets this process's RUNHOST_DATABASE_URL and RUNHOST_BLOB_STORE
        runhost: PathBuf,
    },
    /// What a unit of fuel buys of the host's time, for each import at its worst
    Prices,
    /// How long `mission dev` takes from a save to the new run, for each sort of file in each language
    Saves {
        /// The runhost binary
        runhost: PathBuf,
    },
    /// Record the conformance suite into a folder
    Conformance { folder: PathBuf },
    /// Record seeded runs of every bundled mission into a folder
    Record { folder: PathBuf, runs: u64, threads: usize },
    /// Verify them, with another build or another number of threads
    Verify { folder: PathBuf, runs: u64, threads: usize },
}

fn main() -> anyhow::Result<()> {
    let file = |folder: &Path, seed: u64| folder.join(format!("{seed}.journal"));
    match Command::parse() {
        Command::Floor => floor::run(),
        Command::Costs => costs::run(),
        Command::Scale { cases } => scale::run(&cases),
        Command::Cores => cores::run(),
        Command::Journal => journal::run(),
        Command::Snapshots => snapshots::run(),
        Command::Sight { games } => hiding::run(games),
        Command::Fleet { runhost, servers, runs } => api::in_a_fleet(&runhost, servers, runs),
        Command::Shipping { runhost } => api::shipping(&runhost),
        Command::Prices => prices::run(),
        Command::Saves { runhost } => saves::run(&runhost),
        Command::Conformance { folder } => conformance::record(&folder),
        Command::Record { folder, runs, threads } => {
            let packages = bundled_packages()?;
            std::fs::create_dir_all(&folder)?;
            in_parallel(runs, threads, |seed| {
                let package = &packages[seed as usize % packages.len()];
                Ok(std::fs::write(
                    file(&folder, seed),
                    simulate(package, &eventful_scenario(package, seed), &Limits::default())?.journal,
                )?)
            })
            .map(|_| println!("{runs} runs recorded"))
        }
        Command::Verify { folder, runs, threads } => {
            let packages = runhost_bench::packages_of(runhost_bundled::every_version())?;
            in_parallel(runs, threads, |seed| verify(&packages, &std::fs::read(file(&folder, seed))?).map(drop))
                .map(|_| println!("{runs} runs verified"))
        }
    }
}

fn in_parallel(
    count: u64,
    threads: usize,
    work: impl Fn(u64) -> anyhow::Result<()> + Sync,
) -> anyhow::Result<Duration> {
    let (next, started) = (AtomicU64::new(0), Instant::now());
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count);
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads)
            .map(|_| {
                scope.spawn(|| std::iter::from_fn(take).try_for_each(|seed| work(seed).context(format!("seed {seed}"))))
            })
            .collect();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    Ok(started.elapsed())
}
