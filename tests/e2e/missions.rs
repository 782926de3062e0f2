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

/// The results of ten seeds, with the mission's fewest and most seats among them. Each journal must verify.
fn ten_verified(id: &str, sizes: [usize; 3]) -> Vec<RunResult> {
    let play = |(seed, bots)| {
        let report = by_bots(id, bots, seed);
        let replay =
            runhost_bench::verify(bundled(), &report.journal).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_eq!(replay.room.rules().result(), report.result.as_ref());
        report.result.unwrap()
    };
    (1..=10).zip(sizes.into_iter().cycle()).map(play).collect()
}

fn total(result: &RunResult, score: &str) -> f64 {
    result.seats.iter().filter_map(|seat| seat.scores.get(score)).sum()
}

#[test]
fn bots_pull_off_the_bank_job() {
    for result in ten_verified("bank-job", [4, 2, 1]) {
        let gold = result.seats.len() as f64 + 1.0;
        assert!(result.outcome == Outcome::Complete && total(&result, "gold") >= gold, "{result:?}");
    }
}

#[test]
fn bots_win_at_car_football_by_scoring_and_either_team_can() {
    let results = ten_verified("car-football", [4, 2, 6]);
    for result in &results {
        let winner = result.winner.unwrap_or_else(|| panic!("{result:?}"));
        let [own, others] = [winner.0, 1 - winner.0].map(|team| result.scores[&format!("team{team}.goals")]);
        assert!(own > others && total(result, "goals") + total(result, "ownGoals") == own + others, "{result:?}");
    }
    let [goals, own_goals] =
        ["goals", "ownGoals"].map(|score| results.iter().map(|result| total(result, score)).sum::<f64>());
    assert!(goals > own_goals, "{goals} {own_goals}");
    assert!([0, 1].iter().all(|&team| results.iter().any(|result| result.winner.unwrap().0 == team)));
}

#[test]
fn bots_finish_the_obstacle_course_and_are_placed() {
    for result in ten_verified("obstacle-course", [4, 1, 8]) {
        let first = result.seats.iter().find(|seat| seat.place == Some(1));
        assert!(
            result.outcome == Outcome::Complete && first.is_some_and(|seat| seat.scores.contains_key("seconds")),
            "{result:?}"
        );
        assert!(result.seats.iter().all(|seat| seat.place.is_some()));
    }
}

#[test]
fn bots_hide_and_seek_and_the_found_keep_their_team_in_the_result() {
    let results = ten_verified("hide-and-seek", [4, 2, 12]);
    for result in &results {
        let hiders = result.seats.iter().filter(|seat| seat.team.0 == 0).count() as f64;
        assert_eq!((result.outcome, result.reason.as_deref()), (Outcome::Won, None));
        assert_eq!(result.winner.unwrap().0 == 1, total(result, "found") == hiders, "{result:?}");
        assert!(result.seats.iter().all(|seat| seat.place.is_some() == (seat.team.0 == 0) && seat.team_damage == 0.0));
    }
    assert!(results.iter().any(|result| result.winner.unwrap().0 == 1));
}

#[test]
fn seats_that_do_nothing_complete_nothing() {
    for id in ["hold-out", "escort", "street-race", "bank-job"] {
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
