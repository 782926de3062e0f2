//! Seeded runs of every bundled mission, with all that players do to a run.

pub mod reference;
pub mod sight;

use std::sync::Arc;

use runhost_author::sim::{Action, Scenario, Step};
use runhost_protocol::scene::Mode;
use runhost_protocol::{Digest, Limits, Millis, SeatIndex, SeatSpec, TeamIndex, TimingOverrides};
use runhost_room::journal::{Journal, Replay};
use runhost_room::{Input, Package};

pub fn bundled_packages() -> anyhow::Result<Vec<Arc<Package>>> {
    packages_of(runhost_bundled::MISSIONS.iter().copied())
}

pub fn packages_of(missions: impl Iterator<Item = (&'static str, &'static [u8])>) -> anyhow::Result<Vec<Arc<Package>>> {
    missions.map(|(_, file)| Ok(Arc::new(Package::compile(file.into(), &Limits::default())?))).collect()
}

/// Bots play for half a minute, while seats drop, come back, join late and vote.
pub fn eventful_scenario(package: &Package, seed: u64) -> Scenario {
    let info = &package.manifest.info;
    let count = if info.mode == Mode::Coop { 3 } else { 6 };
    let mut scenario = Scenario::of_bots(info, count, seed);
    scenario.seats.iter_mut().for_each(|seat| seat.bot = false);
    scenario.timing = TimingOverrides {
        countdown_s: Some(1.0),
        grace_s: Some(6.0),
        max_run_s: Some(30.0),
        round_end_s: Some(1.0),
        ..Default::default()
    };
    if package.manifest.params.contains_key("roundS") {
        scenario.params.insert("roundS".to_owned(), 9.into());
    }
    let mut draws = 0;
    let mut draw = |below: u64| {
        draws += 1;
        u64::from_str_radix(&Digest::of(format!("{seed} {draws}").as_bytes()).hex()[..12], 16).unwrap_or(0) % below
    };
    let mut steps = Vec::new();
    let mut step = |at: u64, action| steps.push(Step { at: Millis(at), action });
    (0..count as u32).for_each(|seat| step(draw(500), Action::Bot(SeatIndex(seat))));
    for _ in 0..2 {
        let (seat, at) = (SeatIndex(draw(count as u64) as u32), 2000 + draw(20_000));
        step(at, Action::Give("drop", Input::Drop(seat)));
        step(at + draw(8000), Action::Bot(seat));
    }
    let at = 2000 + draw(10_000);
    step(at, Action::Give("add-seat", Input::AddSeat(SeatSpec::new("late", TeamIndex(0)))));
    step(at + draw(3000), Action::Bot(SeatIndex(count as u32)));
    let at = 5000 + draw(20_000);
    for seat in (1..=count as u32).map(SeatIndex) {
        step(at + draw(2000), Action::Give("vote", Input::Vote { seat, target: SeatIndex(0), yes: draw(4) > 0 }));
    }
    // A level has no time limit; its players go.
    (0..count as u32)
        .filter(|_| info.mode == Mode::Level)
        .for_each(|seat| step(31_000, Action::Give("drop", Input::Drop(SeatIndex(seat)))));
    steps.sort_by_key(|step| step.at);
    Scenario { steps, ..scenario }
}

/// Plays a journal again on whichever package is its own.
pub fn verify(packages: &[Arc<Package>], file: &[u8]) -> anyhow::Result<Replay> {
    let journal = Arc::new(Journal::read(file)?);
    let package = packages.iter().find(|package| package.digest == journal.header.opening.digest);
    let mut replay = Replay::new(
        package.ok_or_else(|| anyhow::anyhow!("its artifact is not at hand"))?.clone(),
        journal.clone(),
        Default::default(),
    )?;
    replay.fast_forward(journal.end())?;
    Ok(replay)
}
