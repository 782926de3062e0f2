//! Measures journals and recovery on the reference room, and replays seeded runs in bulk.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is the edge, not a room")]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::Parser;
use runhost_author::sim::simulate;
use runhost_bench::{bundled_packages, eventful_scenario, verify};
use runhost_protocol::rooms::SeatSpec;
use runhost_protocol::{Controls, Limits, Millis, PlayerInput, SeatIndex, TeamIndex, Tick};
use runhost_room::{Input, Opening, Package, Room, RunOpening};

const REFERENCE: &[u8] = include_bytes!("../../missions/built/reference.wasm");
const PLAYERS: u32 = 8;
const MINUTES: u32 = 5;

#[derive(Parser)]
enum Command {
    /// What a journal costs, how large it grows, and how long a rebuild takes
    Journal,
    /// Record seeded runs of every bundled mission into a folder
    Record { folder: PathBuf, runs: u64, threads: usize },
    /// Verify them, with another build or another number of threads
    Verify { folder: PathBuf, runs: u64, threads: usize },
}

fn main() -> anyhow::Result<()> {
    let file = |folder: &Path, seed: u64| folder.join(format!("{seed}.journal"));
    match Command::parse() {
        Command::Journal => journal(),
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
            let packages = bundled_packages()?;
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

fn journal() -> anyhow::Result<()> {
    let packages = [Arc::new(Package::compile(REFERENCE.into(), &Limits::default())?)];
    let path = tempfile::NamedTempFile::new()?.into_temp_path();
    let [mut plain, mut journalled] = [None, Some(&*path)].map(|path| Driver::new(&packages[0], path));
    // The two rooms take turns second by second, so that a busy machine slows both alike.
    let mut ratios = Vec::new();
    let mut total = Duration::ZERO;
    for second in 0..MINUTES * 60 {
        let (without, with) = match second % 2 {
            0 => (plain.play_second(second)?, journalled.play_second(second)?),
            _ => journalled.play_second(second).and_then(|with| Ok((plain.play_second(second)?, with)))?,
        };
        ratios.push(with.as_secs_f64() / without.as_secs_f64());
        total += without;
    }
    ratios.sort_by(f64::total_cmp);
    let file = std::fs::read(&path)?;
    println!("a room without sockets    {:.2} ms a second", total.as_secs_f64() * 1000.0 / f64::from(MINUTES * 60));
    println!("journalling adds          {:.1}% (median of the seconds)", (ratios[ratios.len() / 2] - 1.0) * 100.0);
    println!(
        "a journal grows by        {:.1} KiB a player-minute",
        file.len() as f64 / 1024.0 / f64::from(PLAYERS * MINUTES)
    );
    for (rooms, threads) in [(1, 1), (20, 2)] {
        let took = in_parallel(rooms, threads, |_| verify(&packages, &file).map(drop))?;
        println!("rebuilding {rooms:>2} on {threads} threads {:.2} s", took.as_secs_f64());
    }
    Ok(())
}

/// Does to a room what a server does, less the sockets.
struct Driver<'a> {
    room: Room,
    journal: Option<&'a Path>,
    unwritten: Vec<u8>,
}

impl<'a> Driver<'a> {
    fn new(package: &Arc<Package>, journal: Option<&'a Path>) -> Self {
        let roster = (0..PLAYERS).map(|seat| SeatSpec::new(format!("player-{seat}"), TeamIndex(0))).collect();
        let run = Some(RunOpening { id: "bench".to_owned(), guest: false, roster });
        let opening = Opening {
            digest: package.digest,
            seed: 1,
            limits: Limits::default(),
            timing: Default::default(),
            params: Default::default(),
            run,
        };
        let mut room = Room::open(package.clone(), &opening);
        let unwritten = journal.map(|_| room.start_journal(&opening)).unwrap_or_default();
        (0..PLAYERS)
            .for_each(|seat| _ = room.handle(Millis::ZERO, Input::Connect { seat: SeatIndex(seat), loads: false }));
        Self { room, journal, unwritten }
    }

    /// Each player drives in a circle at about 8 m/s, and sends 30 inputs that all differ.
    fn play_second(&mut self, second: u32) -> anyhow::Result<Duration> {
        let started = Instant::now();
        for tick in (second * 60..(second + 1) * 60).map(Tick) {
            self.room.advance(tick.due());
            for seat in (0..PLAYERS).filter(|seat| (tick.0 + seat) % 2 == 0).map(SeatIndex) {
                let controls = Controls {
                    movement: [80, 37],
                    look: [(tick.0 * 97) as i16, (tick.0 % 900) as i16],
                    ..Controls::default()
                };
                let input =
                    PlayerInput { seq: Some(tick.0 / 2), seen_tick: Some(Tick(tick.0.saturating_sub(6))), controls };
                let _ = self.room.handle(tick.due(), Input::Play { seat, input });
            }
            std::hint::black_box(self.room.take_frame());
            while self.room.poll_output().is_some() {}
        }
        if let Some(path) = self.journal {
            self.unwritten.extend(self.room.take_journal_record().unwrap_or_default());
            std::fs::OpenOptions::new().append(true).open(path)?.write_all(&std::mem::take(&mut self.unwritten))?;
        }
        Ok(started.elapsed())
    }
}
