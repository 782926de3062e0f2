//! The bundled missions, played by bots that know none of them.

use std::sync::Arc;

use runhost_author::sim::{Action, Report, Scenario, Step, simulate};
use runhost_protocol::{Limits, Millis, Outcome, RunResult, SeatIndex};
use runhost_room::Package;

use crate::harness::{bundled, repository};

fn package(id: &str) -> &'static Arc<Package> {
    bundled().iter().find(|package| package.manifest.info.id == id).unwrap()
}

fn by_bots(id: &str, bots: usize, seed: u64) -> Report {
    simulate(package(id), &Scenario::of_bots(&package(id).manifest.info, bots, seed), &Limits::default()).unwrap()
}

/// The results of ten seeds, of which at least eight must have this outcome and none may be an error.
fn mostly(id: &str, outcome: Outcome) -> Vec<RunResult> {
    let results: Vec<RunResult> = (1..=10).map(|seed| by_bots(id, 4, seed).result.unwrap()).collect();
    let outcomes: Vec<_> = results.iter().map(|result| (result.outcome, &result.reason)).collect();
    assert!(
        outcomes.iter().filter(|(own, _)| *own == outcome).count() >= 8
            && outcomes.iter().all(|(own, _)| *own != Outcome::Error),
        "{outcomes:?}"
    );
    results
}

#[test]
fn bots_complete_hold_out() {
    mostly("hold-out", Outcome::Complete);
}

#[test]
fn bots_complete_escort() {
    mostly("escort", Outcome::Complete);
}

#[test]
fn bots_finish_street_race() {
    let results = mostly("street-race", Outcome::Won);
    assert!(
        results.iter().all(|result| result.winner.is_none_or(|team| result.seats[team.index()].scores["laps"] == 3.0))
    );
}

#[test]
fn bots_play_turf_war_to_a_winner_and_either_team_can_win() {
    let winners: Vec<u32> =
        mostly("turf-war", Outcome::Won).iter().filter_map(|result| Some(result.winner?.0)).collect();
    assert!(winners.contains(&0) && winners.contains(&1), "{winners:?}");
}

#[test]
fn seats_that_do_nothing_complete_nothing() {
    for id in ["hold-out", "escort", "street-race"] {
        let mut scenario = Scenario::of_bots(&package(id).manifest.info, 4, 1);
        scenario.seats.iter_mut().for_each(|seat| seat.bot = false);
        scenario.steps = (0..4)
            .map(|seat| Step { at: Millis::ZERO, action: Action::Connect { seat: SeatIndex(seat), loads: false } })
            .collect();
        assert_eq!(
            simulate(package(id), &scenario, &Limits::default()).unwrap().result.unwrap().outcome,
            Outcome::Failed,
            "{id}"
        );
    }
}

#[test]
fn the_city_holds_sixteen_bots_and_no_more() {
    let report = by_bots("city", 17, 1);
    let refused: Vec<_> = report.steps.iter().map(|step| step.refused.as_u64()).collect();
    assert_eq!(refused, [vec![None; 16], vec![Some(4503)]].concat());
    assert_eq!((report.failures, report.result, report.closed_at), (vec![], None, 240.0));
}

#[test]
fn the_logic_of_escort_is_under_300_lines() {
    assert!(
        std::fs::read_to_string(repository().join("sample-missions/escort/src/lib.rs")).unwrap().lines().count() < 300
    );
}
