//! Plays whole lives of runs through `runhost-hosting`, on a seeded clock, disk and network.
//!
//! A seed decides a [plan](plan::Plan): the run, and the faults that befall its server. A backend opens the run, players
//! who do nothing wrong play it, and a platform takes the result. When all is quiet again, [`checks`] says what must hold.
//!
//! Each seed then plays a second run in a [`fleet`], through `runhost-custody` too.
//!
//! The game server's own sockets, threads and routes are not here: [`server`] stands in for them.

mod checks;
mod dice;
mod disk;
mod fleet;
mod life;
mod machine;
mod plan;
mod platform;
mod players;
mod reply;
mod server;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};

use anyhow::anyhow;
use runhost_protocol::Limits;
use runhost_room::Package;

static PROBE: LazyLock<Arc<Package>> = LazyLock::new(|| {
    let file = include_bytes!("../../missions/built/probe.wasm");
    Arc::new(Package::compile(file[..].into(), &Limits::default()).expect("the probe is a mission"))
});

/// How often each sort of thing happened, to show that the faults were really met.
pub type Tally = BTreeMap<Cow<'static, str>, u64>;

/// With `narrates`, it prints what happens. The error ends with the command that repeats it.
pub fn play(seeds: Range<u64>, narrates: bool) -> anyhow::Result<Tally> {
    let mut total = play_lives(life::live, seeds.clone(), narrates)?;
    add(&mut total, play_lives(fleet::live, seeds, narrates)?);
    Ok(total)
}

fn play_lives(
    live: fn(u64, bool) -> anyhow::Result<Tally>,
    seeds: Range<u64>,
    narrates: bool,
) -> anyhow::Result<Tally> {
    let mut total = Tally::new();
    for seed in seeds {
        let lived = catch_unwind(AssertUnwindSafe(|| live(seed, narrates)));
        let tally = lived.unwrap_or_else(|_| Err(anyhow!("it panicked"))).map_err(|error| {
            anyhow!("seed {seed}: {error:#}\nRepeat it with: cargo run --release -p runhost-simulator -- --seed {seed}")
        })?;
        add(&mut total, tally);
    }
    Ok(total)
}

pub fn add(total: &mut Tally, more: Tally) {
    more.into_iter().for_each(|(what, count)| *total.entry(what).or_default() += count);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_acknowledged_run_gets_one_result_whatever_befalls_its_server() {
        let tally = play_lives(life::live, 0..400, false).unwrap();
        for what in [
            "crash",
            "power cut",
            "crash in a write",
            "clean stop",
            "stall",
            "failed disk call",
            "write to a full disk",
            "damaged ticket",
            "damaged letter",
            "rebuild",
            "snapshot",
            "link cut",
            "late join of an old link",
            "repeated request",
            "added seat",
            "passed vote",
            "result seen",
            "result taken late",
            "journal verified",
        ] {
            assert!(tally.contains_key(what), "no seed had: {what}\n{tally:#?}");
        }
    }

    #[test]
    fn a_client_hears_from_a_room_that_waits_for_its_disk_after_a_stall() {
        play_lives(life::live, 99_822..99_823, false).unwrap();
    }

    #[test]
    fn a_run_in_a_fleet_gets_one_result_whatever_crashes_at_whichever_step_of_a_move() {
        let tally = play_lives(fleet::live, 0..800, false).unwrap();
        let crashes =
            fleet::STEPS.iter().flat_map(|step| fleet::VICTIMS.map(|it| format!("crash of {it:?} once {step:?}")));
        let others = [
            "move",
            "move that failed",
            "failover",
            "failover that failed",
            "wipe",
            "partition",
            "shipment started over",
            "snapshot fetched",
            "result of another room refused",
            "journal of a fleet verified",
        ];
        for what in crashes.chain(others.map(str::to_owned)) {
            assert!(tally.contains_key(what.as_str()), "no seed had: {what}\n{tally:#?}");
        }
    }

    #[test]
    fn a_seed_plays_the_same_every_time() {
        assert_eq!(play(0..20, false).unwrap(), play(0..20, false).unwrap());
    }
}
