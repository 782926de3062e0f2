//! The game loop, with a real mission behind it.

use runhost_protocol::SeatSpec;
use runhost_protocol::socket::{Gate, ServerMessage};
use runhost_protocol::*;
use runhost_room::{Input, Target};
use serde_json::json;

use crate::harness::Stage;

fn spawns(stage: &Stage, seat: u32) -> usize {
    stage.log.iter().filter(|line| **line == format!("spawned {seat}")).count()
}

#[test]
fn gates_and_passes_come_in_order() {
    let mut stage = Stage::coop(1, json!({"trace": true, "waits": {"round-start.pre@1": 3, "round-start.pre@2": 3}}));
    stage.at(6.0).command(json!([["end", "Oops"]]));
    stage.at(20.0).command(json!([["end", "complete"]]));
    insta::assert_snapshot!(stage.timeline.join("\n"), @"
     0.000 Gathering WaitingForPlayers None
     0.000 Countdown Starting (Lock)
     0.000   game-start.pre first
     0.000   game-start.pre second
     0.000   game-start.on first
     0.000   game-start.on second
     0.000   game-start.post first
     0.000   game-start.post second
     0.000 Countdown Starting (Admission)
     0.000   round-start.pre first
     0.000   round-start.pre second
     0.000 Countdown Starting (Cleanup)
     0.000 Countdown Starting (Respawn)
     0.000   round-start.on first
     0.000   round-start.on second
     0.000   spawned 0
     0.000 Countdown Starting (Prepare)
     5.000 Countdown Starting (Commit)
     5.000   round-start.post first
     5.000   round-start.post second
     5.000 Live Started (Live)
     6.016   notice: Oops
     6.016 Live Ending (EndGrace)
     6.016   round-end.pre first
     6.016   round-end.pre second
     6.016   round-end.on first
     6.016   round-end.on second
     6.016   round-end.post first
     6.016   round-end.post second
     9.016 Live Starting (Lock)
     9.050 Live Starting (Admission)
     9.100   round-start.pre first
     9.100   round-start.pre second
     9.100 Live Starting (Cleanup)
     9.266 Live Starting (Respawn)
     9.266   round-start.on first
     9.266   round-start.on second
     9.266   spawned 0
     9.433 Live Starting (Prepare)
    14.433 Live Starting (Commit)
    14.433   round-start.post first
    14.433   round-start.post second
    14.433 Live Started (Live)
    20.016 Live Ending (EndGrace)
    20.016   round-end.pre first
    20.016   round-end.pre second
    20.016   round-end.on first
    20.016   round-end.on second
    20.016   round-end.post first
    20.016   round-end.post second
    20.016   game-end.pre first
    20.016   game-end.pre second
    20.016   game-end.on first
    20.016   game-end.on second
    20.016   game-end.post first
    20.016   game-end.post second
    20.016 Ended Ended (EndGrace)
    ");
}

#[test]
fn nothing_of_one_round_is_left_in_the_next() {
    let mut stage = Stage::coop(2, json!({}));
    let first = stage.at(6.0).state(0);
    let refusals = stage.command(json!([
        ["person", "enemy", [9, 0, 9]],
        ["car", "car", [0, 0, 30]],
        ["prop", "crate", [5, 9, 5]],
        ["drive", "pawn0", "e1"],
        ["damage", "pawn1", 100],
        ["respawn", 1, 20],
        ["slide", "door", [0, 3, 0], 30],
        ["block", "door", false],
        ["show", "door", false],
        ["set-spawn", 0, [50, 0, 50]],
        ["objective", "all", "k", "Go"],
        ["point", "seat0", "k", "e0"],
        ["countdown", "all", "Bomb", 99],
        ["excuse", 0, true],
    ]));
    assert_eq!((refusals, stage.at(7.0).state(0).entities.len(), stage.state(0).parts.len()), (vec![], 5, 1));
    stage.command(json!([["end", "next"]]));
    let second = stage.at(100.0).state(0);
    assert_eq!((second.entities, second.parts, second.you), (first.entities, vec![], first.you));
    assert_eq!((stage.room.hud(SeatIndex(0)), spawns(&stage, 1)), (&Default::default(), 2));
    stage.command(json!([["end", "complete"]]));
    assert_eq!(stage.result().seats[0].idle_s.floor(), 39.0, "the excuse went too: round 2 was live for 84 s");
}

#[test]
fn a_player_arriving_at_each_gate_is_spawned_exactly_once() {
    use Gate::*;
    for gate in [Lock, Admission, Cleanup, Respawn, Prepare, Commit, Live, EndGrace] {
        let mut stage = Stage::coop(1, json!({"waits": {"round-start.pre@2": 5, "round-start.post@2": 5}}));
        stage.at(6.0).give(Input::AddSeat(SeatSpec::new("late", TeamIndex(0))));
        stage.command(json!([["end", "next"]]));
        stage.until_gate(gate).connect(1, false);
        let at_once = stage.pawn(1).is_some();
        stage.at(30.0);
        assert_eq!(
            (spawns(&stage, 1), stage.pawn(1).is_some(), at_once),
            (1, true, matches!(gate, Prepare | Commit | Live)),
            "{gate:?}"
        );
    }
}

#[test]
fn a_retry_gets_the_checkpoint_and_a_seat_that_dropped_across_it_gets_its_pawn() {
    let mut stage = Stage::coop(2, json!({"on": {"round-start.on": [["checkpoint"]]}}));
    let pawn = stage.at(6.0).pawn(1).unwrap().id;
    stage.give(Input::Drop(SeatIndex(1)));
    assert_eq!(stage.at(7.0).pawn(1).map(|pawn| pawn.id), Some(pawn));
    stage.command(json!([["save", 3], ["end", "Oops"]]));
    assert_eq!(stage.at(30.0).pawn(1), None);
    stage.connect(1, false);
    assert_eq!(stage.state(1).you, Some(pawn));
    assert_eq!(
        stage.log,
        ["checkpoint -> None", "spawned 0", "spawned 1", "checkpoint -> Some(\"xxx\")", "spawned 0", "spawned 1"]
    );
}

#[test]
fn inputs_are_held_from_the_lock_until_live_and_nothing_is_hurt_outside_it() {
    let mut stage = Stage::coop(2, json!({}));
    let forward = InputMessage { movement: [0.0, 1.0], look: [1.0, 0.0], ..Default::default() };
    stage.give(Input::Play { seat: SeatIndex(0), input: forward.into() });
    let pawn = stage.at(4.99).pawn(0).unwrap();
    assert!(pawn.position == [0.0; 3] && (pawn.rotation[0] - 1.0).abs() < 0.001 && stage.state(0).own.held);
    assert!(stage.at(6.0).pawn(0).unwrap().position[0] < -4.0);
    stage.command(json!([["end", "next"]]));
    stage.give(Input::Hit { seat: SeatIndex(0), target: Target::Seat(SeatIndex(1)), damage: 50.0 });
    assert_eq!(stage.pawn(1).unwrap().traits.health, Some(100));
    assert_eq!(stage.at(14.0).pawn(0).unwrap().position, [0.0; 3]);
}

#[test]
fn a_forfeit_between_rounds_wins_whatever_the_score() {
    let mut stage = Stage::new(
        &[0, 1],
        json!({"on": {"game-end.on": [["verdict"], ["team-score", 0, "rounds", 1]]}}),
        Limits::default(),
    );
    stage.at(6.0).command(json!([["end", 0]]));
    stage.until_gate(Gate::Cleanup).give(Input::Leave(SeatIndex(0)));
    let result = stage.result();
    assert_eq!(
        (result.winner, result.reason.as_deref(), result.scores["team0.rounds"]),
        (Some(TeamIndex(1)), Some("forfeit"), 1.0)
    );
    assert_eq!(stage.log[2..], ["gone [0]", "verdict -> Some(Won(Team(1)))"]);
}

#[test]
fn the_last_team_standing_wins_with_a_notice() {
    let mut stage = Stage::new(&[0, 1, 1], json!({"pieces": true}), Limits::default());
    stage.at(6.0).command(json!([["damage", "pawn1", 100]]));
    assert_eq!(stage.at(7.0).state(1).watching, stage.pawn(2).map(|pawn| pawn.id));
    stage.command(json!([["damage", "pawn0", 100]]));
    assert_eq!((stage.result().outcome, stage.result().winner), (Outcome::Won, Some(TeamIndex(1))));
    assert!(stage.timeline.iter().any(|line| line.ends_with("notice: Blue wins the round")));
}

#[test]
fn a_round_has_its_clock_and_its_haste_and_ends_when_time_runs_out() {
    let mut stage = Stage::coop(1, json!({"on": {"start": [["limit", 10, 2]]}}));
    assert_eq!(stage.at(6.0).room.hud(SeatIndex(0)).clock.as_ref().unwrap().ends_tick.due(), Millis(15_000));
    let in_haste = |stage: &Stage| {
        stage.messages.iter().any(|(_, message)| matches!(message, ServerMessage::Phase(info) if info.haste))
    };
    assert!(!in_haste(stage.at(12.9)));
    assert_eq!(stage.at(12.99).command(json!([["clock"]])), ["clock -> (1, 1, 8.0, Some(2.0), true)"]);
    assert!(in_haste(&stage));
    assert_eq!(stage.until_gate(Gate::EndGrace).room.now(), Millis(15_000));
    assert_eq!((stage.at(99.0).result().reason.unwrap(), stage.result().attempts), ("Time ran out".into(), 3));
}

#[test]
fn a_map_switch_waits_for_a_loader_and_a_straggler_watches_until_it_has_loaded() {
    let mut stage = Stage::coop(2, json!({}));
    stage.connect(1, true);
    stage.at(6.0).command(json!([["switch", "busy"], ["end", "next"]]));
    let commit = stage.until_gate(Gate::Commit).room.now();
    assert_eq!(stage.until_gate(Gate::Live).room.now().since(commit), Millis(15_000));
    assert_eq!((stage.pawn(1), stage.state(1).watching), (None, stage.pawn(0).map(|pawn| pawn.id)));
    assert!(stage.room.handle(stage.room.now(), Input::Loaded { seat: SeatIndex(1), map: "flat".into() }).is_err());
    stage.at(85.0).give(Input::Loaded { seat: SeatIndex(1), map: "busy".into() });
    assert_eq!(stage.at(86.0).pawn(1).unwrap().position[1].round(), 10.0);
    assert_eq!(stage.command(json!([["map"], ["end", "complete"]])), ["map -> (\"busy\", None)"]);
    assert!(stage.result().seats[0].idle_s > 0.0 && stage.result().seats[1].idle_s == 0.0);
}

#[test]
fn a_map_that_cannot_be_built_falls_back_and_the_mission_is_told() {
    let mut stage = Stage::new(&[0], json!({}), Limits { map_triangles: 100, ..Limits::default() });
    assert_eq!(
        stage.at(6.0).command(json!([["switch", "bussy"]])),
        ["switch refused: the manifest has no map \"bussy\"; did you mean `busy`?"]
    );
    stage.command(json!([["switch", "busy"], ["end", "next"]]));
    let told = stage.at(20.0).command(json!([["map"]])).concat();
    assert!(told.starts_with("map -> (\"flat\", Some(") && told.contains("limit of 100 triangles"), "{told}");
    assert_eq!(spawns(&stage, 0), 2);
}

#[test]
fn a_listener_that_never_finishes_ends_the_run_as_an_error() {
    for moment in ["game-start.on@1", "round-start.post@1", "round-end.pre@1", "round-start.on@2", "game-end.post@3"] {
        let mut stage = Stage::coop(1, json!({"waits": {moment: 601}, "roundOver": "Oops"}));
        stage.at(60.0);
        let (hook, pass) = moment.split_once('@').unwrap().0.split_once('.').unwrap();
        assert_eq!(stage.error(), format!("a {hook} listener had not finished its `{pass}` pass after 600 ticks"));
    }
}

#[test]
fn a_world_that_never_settles_holds_a_round_up_for_two_seconds_only() {
    let mut stage = Stage::coop(1, json!({"on": {"round-start.on": [["prop", "crate", [9, 9000, 9]]]}}));
    assert_eq!(stage.until_gate(Gate::Live).room.now(), Millis(5000));
    stage.command(json!([["end", "next"]]));
    let respawn = stage.until_gate(Gate::Respawn).room.now();
    assert_eq!(stage.until_gate(Gate::Prepare).room.now().since(respawn).0.div_ceil(50), 44, "130 ticks");
}

#[test]
fn a_winner_that_is_no_team_is_refused_or_ends_the_run_as_an_error() {
    let cause = "the winner, 7, is no team that is still in the run";
    assert_eq!(Stage::coop(1, json!({})).at(6.0).command(json!([["end", 7]])), [format!("end refused: {cause}")]);
    assert!(Stage::coop(1, json!({"roundOver": 7})).at(6.0).error().ends_with(cause));
    assert!(Stage::coop(1, json!({"roundOver": "draw", "gameOver": 7})).at(6.0).error().ends_with(cause));
}

#[test]
fn a_checkpoint_is_taken_up_to_its_limit() {
    let answers = Stage::coop(1, json!({})).at(6.0).command(json!([["save", 262_142], ["save", 262_143]]));
    assert_eq!(answers, ["save refused: the checkpoint is 262145 bytes, over the limit of 262144"]);
}
