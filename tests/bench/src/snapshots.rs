//! What snapshots cost a room, and what they save of its rebuild.

use std::time::{Duration, Instant};

use runhost_hosting::{Build, Remains, Snapshot};
use runhost_protocol::TICKS_PER_SECOND;
use runhost_protocol::moving::Mark;
use runhost_room::Halt;

use runhost_bench::reference::{self, Driver, PLAYERS};

const ROOMS: u32 = 100;
const AGE_TICKS: u32 = 300 * TICKS_PER_SECOND;
/// As a server has them.
const RECORD_TICKS: u32 = 54;
const SNAPSHOT_TICKS: u32 = 10 * TICKS_PER_SECOND;
const BUILD: Build = Build(0);

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let outcome = work();
    *total += started.elapsed();
    outcome
}

pub fn run() -> anyhow::Result<()> {
    let (package, mut journal, mut snapshot) = (reference::package()?, Vec::new(), Vec::new());
    let mut driver = Driver::new(&package, PLAYERS, |room, opening| journal = room.start_journal(opening));
    let [mut playing, mut saving, mut packing, mut replaying, mut resuming] = [Duration::ZERO; 5];
    let (mut mark, mut saved_bytes, mut snapshots) = (Mark::of(&journal), 0, 0);
    // The rooms stop at even steps from one snapshot to the next, as a server's would when it dies.
    for tick in 1..=AGE_TICKS + SNAPSHOT_TICKS {
        timed(&mut playing, || driver.play(1));
        let is_a_stop = tick > AGE_TICKS && tick.is_multiple_of(SNAPSHOT_TICKS / ROOMS);
        if is_a_stop || tick.is_multiple_of(RECORD_TICKS) || tick.is_multiple_of(SNAPSHOT_TICKS) {
            let record = driver.room.take_journal_record().unwrap_or_default();
            mark = mark.followed_by(&record);
            journal.extend(record);
        }
        if is_a_stop {
            for (total, snapshot) in [(&mut replaying, None), (&mut resuming, Some(snapshot.clone()))] {
                let remains = Remains { journal: journal.clone(), snapshot, build: Some(BUILD) };
                let room = timed(total, || remains.replay(package.clone(), Halt::default()).map(|it| it.resume()))?;
                anyhow::ensure!(room.state_hash() == driver.room.state_hash(), "the rebuilt room differs");
            }
        }
        if tick.is_multiple_of(SNAPSHOT_TICKS) {
            let saved = timed(&mut saving, || driver.room.save(&|| false))?;
            (saved_bytes, snapshots) = (saved.size(), snapshots + 1);
            snapshot = timed(&mut packing, || Snapshot::new(BUILD, mark, saved).file().to_vec());
        }
    }
    driver.check_live()?;
    let millis = |total: Duration, count: u32| total.as_secs_f64() * 1000.0 / f64::from(count);
    println!("a snapshot                {} KiB, and {} KiB compressed", saved_bytes / 1024, snapshot.len() / 1024);
    println!(
        "saving one                {:.2} ms, and {:.2} ms to compress",
        millis(saving, snapshots),
        millis(packing, snapshots)
    );
    println!("over a room's own CPU     {:.1}%, without sockets", (saving + packing).div_duration_f64(playing) * 100.0);
    println!("{ROOMS} rooms from the start  {:.2} s", replaying.as_secs_f64());
    println!(
        "{ROOMS} rooms from snapshots  {:.2} s, or 1/{:.0}",
        resuming.as_secs_f64(),
        replaying.div_duration_f64(resuming)
    );
    Ok(())
}
