//! What players do besides walking and firing, and how it is judged. The pawn is entity 1, at the origin.

use runhost_protocol::socket::ServerMessage;
use runhost_protocol::*;
use serde_json::{Value, json};

use crate::harness::*;

/// The bits of the probe's abilities.
const WAVE: u16 = 1;
const DASH: u16 = 2;
const BOOST: u16 = 4;

fn as_scout(stage: &mut Stage) {
    stage.command(json!([["pawn-kind", 0, "scout"], ["respawn", 0, 0]]));
    stage.wait(0.2);
}

fn speed_with(stage: &mut Stage, input: Value) -> f32 {
    stage.input(0, input).wait(0.6);
    let [x, _, z] = stage.state(0).own.velocity;
    ((x * x + z * z).sqrt() * 100.0).round() / 100.0
}

#[test]
fn every_press_and_release_is_told_in_order_however_short() {
    let mut stage = Stage::reporting(1, &["abilities"]);
    stage.command(json!([["prop", "bar", [0, 1, -9]]]));
    for abilities in [WAVE, 0, WAVE, WAVE | BOOST, BOOST] {
        stage.input(0, json!({"abilities": abilities}));
    }
    let mut log = stage.wait(1.0);
    log.extend(stage.input(0, json!({"abilities": 1 << 9})).wait(0.1));
    let told = [
        "wave true 0.00",
        "wave false 0.02",
        "wave true 0.00",
        "boost true 0.00",
        "wave false 0.03",
        "boost false 0.95",
    ];
    assert_eq!(log, told.map(|told| format!("ability 0 {told} 2")));
    stage.assert_replays();
}

#[test]
fn an_ability_pushes_cools_down_and_can_be_forbidden() {
    let mut stage = Stage::reporting(1, &["abilities"]);
    let presses = |stage: &mut Stage, bit: u16| {
        let log = [stage.input(0, json!({"abilities": bit})).wait(0.1), stage.input(0, json!({})).wait(0.9)].concat();
        log.iter().filter(|line| line.contains("true")).count()
    };
    assert_eq!(presses(&mut stage, DASH), 1);
    assert!(stage.entity(1).position[2] < -2.5, "{:?}", stage.entity(1));
    assert_eq!(stage.state(0).own.abilities_blocked, DASH);
    assert!(stage.room.gear(SeatIndex(0)).abilities[1].ready_tick.is_some());
    assert_eq!([presses(&mut stage, DASH), presses(&mut stage, DASH)], [0, 1]);

    stage.input(0, json!({"abilities": WAVE})).wait(0.1);
    stage.command(json!([["allow", "pawn0", "wave", false]]));
    assert!(stage.wait(0.1)[0].starts_with("ability 0 wave false"));
    assert_eq!([presses(&mut stage, 0), presses(&mut stage, WAVE)], [0, 0]);
    assert!(!stage.room.gear(SeatIndex(0)).abilities[0].allowed);
}

#[test]
fn speed_follows_the_kind_the_mission_the_stance_and_a_held_ability() {
    let mut stage = Stage::reporting(1, &[]);
    assert_eq!(speed_with(&mut stage, json!({"move": [0, 1], "sprint": true, "crouch": true})), 5.5);
    as_scout(&mut stage);
    let inputs = [
        json!({"move": [0, 1], "sprint": true}),
        json!({"move": [0, 1], "crouch": true}),
        json!({"move": [0, 1], "abilities": BOOST}),
        json!({"move": [0, 1]}),
    ];
    assert_eq!(inputs.map(|input| speed_with(&mut stage, input)), [6.75, 2.25, 11.0, 4.5]);
    stage.command(json!([["set", "pawn0", "speed", 2]]));
    assert_eq!(speed_with(&mut stage, json!({"move": [0, 1], "sprint": true})), 3.0);
    stage.command(json!([["set", "pawn0", "frozen", 1]]));
    assert_eq!(speed_with(&mut stage, json!({"move": [0, 1], "jump": true, "fire": true, "abilities": DASH})), 0.0);
    assert!(stage.command(json!([["steering", 0]]))[0].contains("right: 0.0, forward: 1.0, fire: true, jump: true"));
    assert_eq!(stage.room.gear(SeatIndex(0)).weapons.as_ref().unwrap()[0].loaded, Some(3));
}

#[test]
fn one_who_crouches_passes_under_a_roof_and_stands_up_only_beyond_it() {
    let mut stage = Stage::reporting(1, &[]);
    as_scout(&mut stage);
    stage.command(json!([["prop", "disc", [0, 1.35, -5]]]));
    stage.input(0, json!({"move": [0, 1]})).wait(1.0);
    assert!(stage.entity(1).position[2] > -1.0);
    stage.input(0, json!({"move": [0, 1], "crouch": true})).wait(1.5);
    stage.input(0, json!({})).wait(0.5);
    assert!(stage.entity(1).position[2] < -3.0 && stage.entity(1).traits.crouching);
    stage.input(0, json!({"move": [0, 1]})).wait(3.0);
    assert!(!stage.entity(1).traits.crouching);
}

#[test]
fn a_use_that_takes_holding_counts_once_and_starts_over_when_it_is_let_go() {
    let mut stage = Stage::reporting(2, &["uses"]);
    stage.command(json!([["prop", "pickup", [1, 0, -6]], ["usable", "e0", "Crank"], ["set-use", "e0", "seat0", 8, 2]]));
    stage.wait(0.2);
    assert_eq!([0, 1].map(|seat| stage.room.usable(SeatIndex(seat)).map(|usable| usable.hold_s)), [Some(2.0), None]);
    stage.input(1, json!({"use": true}));
    assert_eq!(stage.input(0, json!({"use": true})).wait(1.0), [""; 0]);
    assert!((stage.state(0).own.use_progress - 0.5).abs() < 0.02);
    stage.input(0, json!({})).wait(0.1);
    assert_eq!(stage.input(0, json!({"use": true})).wait(1.9), [""; 0]);
    assert_eq!(stage.wait(5.0), ["use 0 3"]);
    assert_eq!(stage.command(json!([["holders", "e0"]])), ["holders -> [Seat(0)]"]);
    stage.command(json!([["place", "pawn0", [0, 0, 9]]]));
    assert_eq!(stage.command(json!([["holders", "e0"]])), ["holders -> []"]);
}

#[test]
fn a_press_that_is_taken_is_activity_and_a_held_or_forbidden_one_is_not_and_the_frozen_are_excused() {
    let mut stage = Stage::reporting(4, &[]);
    stage.command(json!([["allow", "pawn2", "wave", false], ["set", "pawn3", "frozen", 1]]));
    stage.input(1, json!({"abilities": WAVE}));
    for _ in 0..10 {
        for abilities in [WAVE, 0] {
            stage.input(0, json!({"abilities": abilities})).input(2, json!({"abilities": abilities})).wait(3.0);
        }
    }
    stage.command(json!([["end", "complete"]]));
    stage.wait(9.0);
    let seats = stage.result().seats;
    assert_eq!(seats.iter().map(|seat| seat.idle_s.round()).collect::<Vec<_>>(), [0.0, 15.0, 16.0, 0.0], "{seats:?}");
    assert!(seats[3].excused_s.unwrap() > 59.0);
}

#[test]
fn a_seat_plays_for_another_team_while_its_votes_and_its_result_keep_the_rosters() {
    let mut stage = Stage::new(&[0, 1, 1], json!({}), Limits::default());
    stage.at(6.0).command(json!([
        ["objective", "team1", "goal", "Seek"],
        ["hurt", "pawn1", 10, "pawn0"],
        ["play-for", 0, 1],
        ["hurt", "pawn1", 7, "pawn0"],
        ["rank", 0, 2],
        ["rank", 2, 1],
    ]));
    stage.wait(30.0);
    assert_eq!(stage.command(json!([["teams", 0]])), ["teams -> (Team(1), Team(0), [Team(0), Team(1)])"]);
    assert_eq!((stage.room.hud(SeatIndex(0)).objectives.len(), stage.entity(1).traits.team), (1, Some(TeamIndex(1))));
    let roster = stage
        .messages
        .iter()
        .rev()
        .find_map(|(_, message)| if let ServerMessage::Roster(roster) = message { Some(roster) } else { None });
    let seat = &roster.unwrap().seats[0];
    assert_eq!((seat.team, seat.plays_for, seat.place), (TeamIndex(0), Some(TeamIndex(1)), Some(2)));
    let vote = runhost_room::Input::Vote { seat: SeatIndex(1), target: SeatIndex(0), yes: true };
    assert!(stage.room.handle(stage.room.now(), vote).is_err());

    stage.command(json!([["end", "next"]]));
    stage.wait(20.0);
    assert_eq!(stage.entity(1).traits.team, Some(TeamIndex(0)));
    stage.command(json!([["play-for", 0, 1], ["end", "complete"]]));
    stage.wait(9.0);
    let seats: Vec<_> = stage.result().seats.iter().map(|seat| (seat.team.0, seat.place, seat.team_damage)).collect();
    assert_eq!(seats, [(0, Some(2), 7.0), (1, None, 0.0), (1, Some(1), 0.0)]);
}

#[test]
fn tasks_sleep_wait_race_and_are_cancelled_on_the_missions_time() {
    let mut stage = Stage::reporting(1, &[]);
    stage.command(json!([["task", "story"]]));
    let story =
        ["begun after 0", "slept after 30", "beat after 30", "beat after 54", "beat after 78", "no choice after 90"];
    assert_eq!(stage.wait(5.0), story);
    stage.command(json!([["task", "story"], ["menu", "all", "shop", "Shop", ["axe"]]]));
    stage.wait(0.75);
    stage.give(runhost_room::Input::Choose { seat: SeatIndex(0), key: "shop".into(), id: "axe".into() });
    assert_eq!(stage.wait(5.0), ["axe after 46"]);
    stage.assert_replays();
}

#[test]
fn a_task_ends_with_its_round_and_its_error_ends_the_run() {
    let mut stage = Stage::reporting(1, &[]);
    stage.command(json!([["task", "endless"]]));
    assert_eq!(stage.wait(2.5).len(), 2);
    stage.command(json!([["end", "next"]]));
    assert_eq!(stage.wait(30.0), ["spawned 0"]);
    stage.command(json!([["task", "failing"]]));
    stage.wait(1.0);
    assert!(
        stage.error().contains("has no marker \"nowhere\"") && stage.error().contains("tasks.rs"),
        "{}",
        stage.error()
    );
}

#[test]
fn a_key_that_is_held_through_a_respawn_is_not_pressed_again() {
    let mut stage = Stage::reporting(1, &["abilities"]);
    assert_eq!(stage.input(0, json!({"abilities": WAVE})).wait(1.0).len(), 1);
    stage.command(json!([["damage", "pawn0", 1000], ["respawn", 0, 0.1]]));
    assert!(!stage.wait(1.0).iter().any(|line| line.starts_with("ability 0 wave true")));
    stage.input(0, json!({})).wait(0.1);
    assert_eq!(stage.input(0, json!({"abilities": WAVE})).wait(1.0).len(), 1);
}

#[test]
fn a_use_can_be_for_a_seat_that_has_not_come_yet_and_take_the_briefest_hold() {
    let mut stage = Stage::reporting(1, &["uses"]);
    stage.give(runhost_room::Input::AddSeat(runhost_protocol::SeatSpec::new("late".to_owned(), TeamIndex(0))));
    stage.command(json!([
        ["prop", "drum", [1.5, 0, -1.5]],
        ["usable", "e0", "Open"],
        ["set-use", "e0", "seat1", 10, 0.005]
    ]));
    stage.connect(1, false);
    stage.wait(2.0);
    assert_eq!(stage.input(0, json!({"use": true})).input(1, json!({"use": true})).wait(1.0), ["use 1 2"]);
}
