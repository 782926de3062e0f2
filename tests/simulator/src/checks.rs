//! What must hold at the end of every life.

use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use runhost_protocol::{Millis, Outcome, RunResult};
use runhost_room::Halt;
use runhost_room::journal::{Journal, Replay};

use crate::PROBE;
use crate::life::Life;
use crate::plan::{Fault, Plan};
use crate::players::{Player, VOTED_SEAT, account};

/// The most that one cut of its own link keeps a player away: its pause before it tries again, and a stall that is too
/// short to be noticed.
const AWAY_FOR_A_CUT_S: f64 = 4.0;

pub fn check(life: &Life) -> anyhow::Result<()> {
    let result = the_one_result(life)?;
    check_what_was_told(&life.players, &life.plan, life.has_added_seat, &result)?;
    check_seats(life, &result)?;
    if !life.disk_is_dead {
        check_files(life, &result)?;
    }
    Ok(())
}

fn the_one_result(life: &Life) -> anyhow::Result<RunResult> {
    let (platform, room) = (life.machine.platform.borrow(), life.room.as_ref().context("no run was opened")?);
    let taken_at = platform.taken_at.get(room).context("the run was acknowledged, and no result was taken")?;
    let sent = &platform.results_sent[room];
    if let Some(other) = sent.iter().find(|result| **result != sent[0]) {
        bail!("it has two results:\n{}\n{}", String::from_utf8_lossy(&sent[0]), String::from_utf8_lossy(other));
    }
    ensure!(platform.results_sent.len() == 1, "a room that was never acknowledged has a result");
    let report_for = Millis::from_secs_f64(life.plan.timing.report_for_s.unwrap_or_default());
    if life.ended_at.is_some_and(|ended_at| *taken_at > ended_at + report_for) {
        life.fate.note("result taken late", "");
    }
    life.fate.note("result", String::from_utf8_lossy(&sent[0]));
    Ok(serde_json::from_slice(&sent[0])?)
}

pub fn check_what_was_told(
    players: &[Player],
    plan: &Plan,
    seat_was_added: bool,
    result: &RunResult,
) -> anyhow::Result<()> {
    for player in players {
        let seat = player.seat;
        ensure!(player.results_seen.iter().all(|seen| *seen == result.for_players()), "seat {seat} saw another result");
        let voted_out = result.seats.get(VOTED_SEAT.index()).is_some_and(|seat| seat.voted_out);
        ensure!(voted_out || !player.saw_vote_pass, "seat {seat} saw a vote pass that the result lacks");
    }
    let has_added_seat = result.seats.iter().any(|seat| seat.account == account(plan.seats));
    ensure!(has_added_seat || !seat_was_added, "an added seat was acknowledged, and the result lacks it");
    Ok(())
}

fn check_seats(life: &Life, result: &RunResult) -> anyhow::Result<()> {
    let is_played_out = result.outcome == Outcome::Complete || result.reason.as_deref() == Some("timeLimit");
    ensure!(is_played_out, "it ended as {} ({:?})", result.outcome, result.reason);
    let roster = life.players.iter().zip(&result.seats).take(life.plan.seats as usize);
    for (player, seat) in roster.filter(|(_, seat)| !seat.voted_out) {
        let away_s = result.duration_s - seat.connected_s;
        let is_blameless = seat.left_s.is_none() && seat.idle_s == 0.0;
        ensure!(is_blameless && away_s <= f64::from(player.cuts) * AWAY_FOR_A_CUT_S, "a fault counts against {seat:?}");
    }
    Ok(())
}

fn check_files(life: &Life, result: &RunResult) -> anyhow::Result<()> {
    let (disk, paths) = (&life.machine.disk, life.machine.disk.paths());
    let (kept, left): (Vec<_>, Vec<_>) =
        paths.iter().filter(|path| path.contains('/')).partition(|path| path.starts_with("journals/"));
    ensure!(left.is_empty(), "files are left: {left:?}");

    let uploaded = life.machine.platform.borrow().journals.values().next().map(|journal| journal.to_vec());
    let journal = uploaded.or_else(|| disk.peek(kept.first()?)).context("the recording is lost")?;
    // A crash can take the end of a journal that a failing disk had yet to take.
    let has_failed =
        life.plan.faults.iter().any(|(_, it)| matches!(it, Fault::FlakyDisk { .. } | Fault::FullDisk { .. }));
    let played = replayed_result(&journal)?;
    ensure!(
        played.as_ref() == Some(result) || played.is_none() && has_failed,
        "the recording has another result: {played:?}"
    );
    life.fate.note("journal verified", "");
    Ok(())
}

/// From the first tick, with no snapshot.
pub fn replayed_result(journal: &[u8]) -> anyhow::Result<Option<RunResult>> {
    let journal = Arc::new(Journal::read(journal)?);
    let mut replay = Replay::new(PROBE.clone(), journal.clone(), Halt::default())?;
    replay.fast_forward(journal.end())?;
    Ok(replay.room.rules().result().cloned())
}
