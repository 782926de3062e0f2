//! What must hold at the end of a fleet's life.

use anyhow::{Context, bail, ensure};
use runhost_protocol::{Outcome, RunResult};

use super::FleetLife;
use crate::checks::{check_what_was_told, replayed_result};

pub fn check(life: &FleetLife) -> anyhow::Result<()> {
    let (platform, plan) = (life.api.machine.platform.borrow(), &life.plan.run);
    let rooms: Vec<_> = platform.taken_at.keys().collect();
    let [room] = rooms[..] else { bail!("it has results from these rooms: {rooms:?}") };
    let sent = &platform.results_sent[room];
    ensure!(sent.iter().all(|result| *result == sent[0]), "its owner has sent two results");
    life.fate.note("result", String::from_utf8_lossy(&sent[0]));
    if platform.results_sent.len() > 1 {
        life.fate.note("result of another room refused", "");
    }
    let result: RunResult = serde_json::from_slice(&sent[0])?;
    ensure!(result.outcome != Outcome::Error, "it ended as an error: {:?}", result.reason);

    if !plan.may_lose_players {
        check_what_was_told(&life.players, plan, life.has_added_seat, &result)?;
        let is_played_out = result.outcome == Outcome::Complete || result.reason.as_deref() == Some("timeLimit");
        ensure!(is_played_out, "it ended as {} ({:?})", result.outcome, result.reason);
        let is_blamed = result.seats.iter().any(|seat| seat.left_s.is_some() && !seat.voted_out || seat.idle_s > 0.0);
        ensure!(!is_blamed, "a fault counts against a seat");
    }

    let (mut kept, mut left) = (Vec::new(), Vec::new());
    for host in &life.api.hosts {
        let disk = &host.borrow().machine.disk;
        for path in disk.paths().into_iter().filter(|path| path.contains('/')) {
            if path.starts_with(&format!("journals/{room}.")) {
                kept.extend(disk.peek(&path));
            } else if !path.starts_with("journals/") {
                left.push(path);
            }
        }
    }
    ensure!(left.is_empty(), "files are left: {left:?}");
    let journal = platform.journals.get(room).map(|journal| journal.to_vec()).or(kept.pop());
    if journal.is_some() || !life.faults.has_wiped {
        let played = replayed_result(&journal.context("the recording is lost")?)?;
        ensure!(played.as_ref() == Some(&result), "the recording has another result: {played:?}");
        life.fate.note("journal of a fleet verified", "");
    }
    Ok(())
}
