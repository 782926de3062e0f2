//! What a journal costs, how large it grows, and how long a rebuild takes.

use std::io::Write;
use std::time::{Duration, Instant};

use runhost_bench::verify;
use runhost_protocol::TICKS_PER_SECOND;

use crate::in_parallel;
use runhost_bench::reference::{self, Driver, PLAYERS};

const MINUTES: u32 = 5;

pub fn run() -> anyhow::Result<()> {
    let packages = [reference::package()?];
    let (path, mut start) = (tempfile::NamedTempFile::new()?.into_temp_path(), Vec::new());
    let mut plain = Driver::new(&packages[0], PLAYERS, |_, _| {});
    let mut journalled = Driver::new(&packages[0], PLAYERS, |room, opening| start = room.start_journal(opening));
    std::fs::write(&path, start)?;
    let play_second = |driver: &mut Driver| {
        let started = Instant::now();
        driver.play(TICKS_PER_SECOND);
        if let Some(record) = driver.room.take_journal_record() {
            std::fs::OpenOptions::new().append(true).open(&path)?.write_all(&record)?;
        }
        anyhow::Ok(started.elapsed())
    };
    // The two rooms take turns second by second, so that a busy machine slows both alike.
    let (mut ratios, mut total) = (Vec::new(), Duration::ZERO);
    for second in 0..MINUTES * 60 {
        let (without, with) = match second % 2 {
            0 => (play_second(&mut plain)?, play_second(&mut journalled)?),
            _ => play_second(&mut journalled).and_then(|with| Ok((play_second(&mut plain)?, with)))?,
        };
        ratios.push(with.as_secs_f64() / without.as_secs_f64());
        total += without;
    }
    journalled.check_live()?;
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
