//! What a seed decides before its life begins.

use std::ops::Range;

use runhost_protocol::{Millis, TimingOverrides};

use crate::dice::Dice;

#[derive(Debug)]
pub struct Plan {
    pub seats: u32,
    pub timing: TimingOverrides,
    /// How many inputs the first player makes in the live run before it ends the mission.
    pub inputs_until_end: u64,
    pub adds_a_seat: bool,
    /// Whether the first two players vote the third out.
    pub votes: bool,
    /// The chance that a player's link is cut at each of its inputs, in percent.
    pub link_cut_rate: u64,
    /// The chance that a request to the platform is lost, delayed or repeated, in percent.
    pub request_fault_rate: u64,
    pub damages_a_record: bool,
    /// Players may be cut off for so long, or a failover lose so much, that a room rightly turns them away.
    pub may_lose_players: bool,
    /// In order. Each waits for the one before.
    pub faults: Vec<(Trigger, Fault)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Trigger {
    /// This long after the fault before.
    After(Millis),
    /// This long after the run has its result, or an order that must be synced, where little time holds much danger.
    AfterResult(Millis),
    AfterSync(Millis),
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Crash {
        downtime: Millis,
        cuts_power: bool,
        after_disk_calls: Option<u64>,
    },
    Stop {
        downtime: Millis,
    },
    Stall(Millis),
    FlakyDisk {
        lasts: Millis,
        failure_rate: u64,
    },
    /// One that `is_squeezed` has no reserve, and loses to another program all the space that is freed.
    FullDisk {
        lasts: Millis,
        is_squeezed: bool,
    },
    /// For good. No crash follows, since nothing could survive both.
    DeadDisk,
    PlatformDown(Millis),
    NoMemory(Millis),
}

impl Plan {
    pub fn new(dice: &Dice) -> Self {
        let (seats, link_cut_rate) = (dice.within(1..4) as u32, dice.pick(&[0, 0, 2, 5]));
        let timing = TimingOverrides {
            // With no grace at all, a single drop would show. A player whose own link fails needs some.
            grace_s: Some(if link_cut_rate > 0 { 5.0 } else { dice.pick(&[0.0, 1.0, 60.0]) }),
            countdown_s: Some(dice.pick(&[0.0, 0.3])),
            afk_s: Some(4.0),
            gather_s: Some(5.0),
            max_run_s: Some(dice.pick(&[2.0, 60.0, 60.0, 60.0])),
            report_for_s: Some(dice.pick(&[1.0, 20.0, 300.0])),
            close_after_s: Some(dice.pick(&[0.0, 1.0])),
            ..TimingOverrides::default()
        };
        Self {
            seats,
            timing,
            inputs_until_end: dice.within(1..30),
            adds_a_seat: dice.percent(40),
            votes: seats == 3 && dice.percent(70),
            link_cut_rate,
            request_fault_rate: dice.pick(&[0, 10, 40]),
            damages_a_record: dice.percent(40),
            may_lose_players: false,
            faults: faults(dice),
        }
    }
}

fn faults(dice: &Dice) -> Vec<(Trigger, Fault)> {
    let span = |short: Range<u64>, long: Range<u64>| dice.millis(if dice.percent(70) { short } else { long });
    let (mut faults, mut crashes, mut disk_faults) = (Vec::new(), 0, 0);
    for _ in 0..dice.within(0..8) {
        let trigger = match dice.within(0..6) {
            0 => Trigger::AfterResult(span(0..40, 0..2000)),
            1 => Trigger::AfterSync(span(0..40, 0..300)),
            _ => Trigger::After(span(0..1200, 0..40)),
        };
        let downtime = span(1..1500, 1500..90_000);
        let fault = match dice.within(0..20) {
            // Five rebuilds that are cut short end a run, as they are meant to.
            0..=6 if crashes < 4 => {
                let after_disk_calls = dice.percent(50).then(|| dice.within(0..14));
                Fault::Crash { downtime, cuts_power: dice.percent(40), after_disk_calls }
            }
            7 if crashes < 4 => Fault::Stop { downtime },
            // Two of these fit in the time that a result waits for its disk.
            8..=10 if disk_faults < 2 => {
                Fault::FlakyDisk { lasts: span(1..2000, 2000..12_000), failure_rate: dice.pick(&[10, 40, 100]) }
            }
            11..=13 if disk_faults < 2 => {
                Fault::FullDisk { lasts: dice.millis(1..12_000), is_squeezed: dice.percent(40) }
            }
            14 | 15 => Fault::PlatformDown(span(1..5000, 5000..400_000)),
            16 => Fault::NoMemory(span(1..8000, 8000..100_000)),
            _ => Fault::Stall(span(1..3000, 3000..70_000)),
        };
        crashes += u32::from(matches!(fault, Fault::Crash { .. } | Fault::Stop { .. }));
        disk_faults += u32::from(matches!(fault, Fault::FlakyDisk { .. } | Fault::FullDisk { .. }));
        faults.push((trigger, fault));
    }
    if crashes == 0 && dice.percent(10) {
        faults.push((Trigger::After(dice.millis(0..1500)), Fault::DeadDisk));
    }
    faults
}
