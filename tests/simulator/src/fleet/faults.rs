//! When a fleet's faults come, and what each does.

use std::collections::VecDeque;

use runhost_protocol::Millis;

use super::FleetLife;
use super::plan::{Fault, Harm, Step, Victim};
use crate::machine::NEVER;

/// A fault whose step doesn't come within this comes anyway, so that it doesn't hold up the rest.
const WAITS_FOR_ITS_STEP: Millis = Millis::from_secs(3);

pub struct Faults {
    left: VecDeque<Fault>,
    pub due: Millis,
    /// The step that the next has waited for, with its source and its target.
    cue: Option<(Step, usize, usize)>,
    /// When the last is over.
    pub until: Millis,
    pub has_wiped: bool,
}

impl Faults {
    pub fn new(faults: &[Fault]) -> Self {
        Self { left: faults.iter().copied().collect(), due: NEVER, cue: None, until: Millis::ZERO, has_wiped: false }
    }

    pub fn plan_next(&mut self, now: Millis) {
        let wait = |fault: &Fault| if fault.step.is_some() { WAITS_FOR_ITS_STEP } else { fault.after };
        (self.due, self.cue) = (self.left.front().map_or(NEVER, |fault| now + wait(fault)), None);
    }
}

impl FleetLife {
    pub(super) fn follow_faults(&mut self, now: Millis) {
        for cue in self.api.steps.take() {
            if let Some(fault) =
                self.faults.left.front().filter(|it| it.step == Some(cue.0) && self.faults.cue.is_none())
            {
                (self.faults.due, self.faults.cue) = (now + fault.after, Some(cue));
            }
        }
        let Some(fault) = self.faults.left.pop_front_if(|_| now >= self.faults.due) else { return };
        if !self.api.has_little_patience() {
            self.inflict(fault, now);
        }
        self.faults.plan_next(now);
    }

    fn inflict(&mut self, fault: Fault, now: Millis) {
        let (api, until) = (self.api.clone(), now + fault.lasts);
        let owner = api.with_run(|run, _| run.host);
        let (source, target) =
            self.faults.cue.map_or((owner, (owner + 1) % api.hosts.len()), |(_, source, target)| (source, target));
        let number = if fault.victim == Victim::Source { source } else { target };
        self.fate.note("fault", format_args!("{fault:?} on host {number}"));
        self.faults.until = self.faults.until.max(until);
        let is_a_crash = fault.victim == Victim::Api || matches!(fault.harm, Harm::Crash { .. } | Harm::Wipe);
        if let Some((step, ..)) = self.faults.cue.filter(|_| is_a_crash) {
            self.fate.note(format!("crash of {:?} once {step:?}", fault.victim), "");
        }
        if fault.victim == Victim::Api {
            return self.kill_api(until);
        }
        let mut host = api.hosts[number].borrow_mut();
        let Some(server) = host.server.as_mut() else { return };
        // A run whose players haven't all said that they can follow is lost with its disk, as it is meant to be.
        let is_movable = api.with_run(|run, _| run.custody.shipped.as_ref().is_none_or(|shipped| shipped.movable));
        match fault.harm {
            Harm::Wipe if number != owner || is_movable && server.ships_as_movable() => {
                self.fate.note("wipe", number);
                self.faults.has_wiped = true;
                host.kill(until);
                host.machine.wipe();
            }
            Harm::Crash { cuts_power: true } => {
                host.kill(until);
                host.machine.disk.cut_power();
            }
            Harm::Wipe | Harm::Crash { .. } => host.kill(until),
            Harm::Stall => server.stall_until(until),
            Harm::Cut { api, peers, players } => {
                self.fate.note("partition", number);
                let cut = |is_cut: bool, before: Millis| if is_cut { before.max(until) } else { before };
                host.machine.cut_from_platform_until.update(|before| cut(api, before));
                host.cut_from_peers_until = cut(peers, host.cut_from_peers_until);
                host.cut_from_players_until = cut(players, host.cut_from_players_until);
            }
        }
    }
}
