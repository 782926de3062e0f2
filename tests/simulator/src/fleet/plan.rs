//! What a seed decides of a fleet's life.

use runhost_protocol::{Millis, TimingOverrides};

use crate::dice::Dice;
use crate::plan::Plan;

#[derive(Debug)]
pub struct FleetPlan {
    /// Of its faults only those of links and requests count.
    pub run: Plan,
    pub hosts: usize,
    /// The hosts' builds differ, so that none can use another's snapshots.
    pub is_mixed: bool,
    /// How long the backend waits before each move that it asks for.
    pub moves: Vec<Millis>,
    /// In order. Each waits for the one before.
    pub faults: Vec<Fault>,
}

/// What a takeover has just done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Leased,
    StoodBy,
    Froze,
    Opened,
    Committed,
    SentOn,
}

pub const STEPS: [Step; 6] = [Step::Leased, Step::StoodBy, Step::Froze, Step::Opened, Step::Committed, Step::SentOn];

/// Outside a takeover, the source is the run's owner and the target another host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Victim {
    Source,
    Target,
    Api,
}

pub const VICTIMS: [Victim; 3] = [Victim::Source, Victim::Target, Victim::Api];

#[derive(Clone, Copy, Debug)]
pub struct Fault {
    /// It comes `after` this step, or with none after the fault before.
    pub step: Option<Step>,
    pub after: Millis,
    pub victim: Victim,
    /// The API only ever crashes.
    pub harm: Harm,
    pub lasts: Millis,
}

#[derive(Clone, Copy, Debug)]
pub enum Harm {
    Crash {
        cuts_power: bool,
    },
    /// It comes back with an empty disk.
    Wipe,
    Stall,
    Cut {
        api: bool,
        peers: bool,
        players: bool,
    },
}

impl FleetPlan {
    pub fn new(dice: &Dice) -> Self {
        // In the other lives the API always answers, and so more is promised.
        let is_harsh = dice.percent(60);
        let timing = TimingOverrides {
            grace_s: Some(if is_harsh { dice.pick(&[2.0, 60.0]) } else { 60.0 }),
            countdown_s: Some(0.0),
            gather_s: Some(5.0),
            max_run_s: Some(8.0),
            report_for_s: Some(dice.pick(&[20.0, 300.0])),
            close_after_s: Some(dice.pick(&[0.0, 1.0])),
            ..TimingOverrides::default()
        };
        let run = Plan {
            timing,
            inputs_until_end: dice.within(5..45),
            request_fault_rate: if is_harsh { dice.pick(&[0, 0, 5, 20]) } else { 0 },
            may_lose_players: is_harsh,
            faults: Vec::new(),
            ..Plan::new(dice)
        };
        Self {
            run,
            hosts: dice.within(2..4) as usize,
            is_mixed: dice.percent(20),
            moves: (0..dice.within(0..5)).map(|_| dice.millis(300..1500)).collect(),
            faults: (0..dice.within(0..6)).map(|_| Fault::new(dice, is_harsh)).collect(),
        }
    }
}

impl Fault {
    fn new(dice: &Dice, is_harsh: bool) -> Self {
        let step = dice.percent(65).then(|| dice.pick(&STEPS));
        let harm = match dice.within(0..if is_harsh { 10 } else { 6 }) {
            0..=2 => Harm::Crash { cuts_power: dice.percent(40) },
            3 | 4 => Harm::Wipe,
            5 => Harm::Stall,
            _ => Harm::Cut { api: dice.percent(80), peers: dice.percent(60), players: dice.percent(50) },
        };
        Self {
            step,
            after: if step.is_none() { dice.millis(300..2500) } else { dice.pick(&[Millis::ZERO, dice.millis(0..30)]) },
            victim: dice.pick(&VICTIMS[..if is_harsh { 3 } else { 2 }]),
            harm,
            lasts: if dice.percent(50) { dice.millis(1..2000) } else { dice.millis(2000..25_000) },
        }
    }
}
