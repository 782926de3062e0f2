//! A mission that misbehaves ends its own run, with the cause, and nothing else.

use runhost_protocol::Limits;
use serde_json::{Value, json};

use crate::harness::*;

fn cause_of(command: Value) -> String {
    let mut stage = Stage::coop(1, json!({}));
    stage.at(6.0).command(json!([command]));
    assert!(stage.result().seats[0].sabotage == 0 && stage.result().duration_s == 1.016);
    stage.error()
}

#[test]
fn a_panic_gives_its_message_its_place_and_a_backtrace() {
    let cause = cause_of(json!(["panic", 3]));
    assert_has(&cause, &["failed in `tick`", "index out of bounds", "probe/src/commands.rs:", "\n    in ", "probe::"]);
}

#[test]
fn a_refusal_that_is_passed_on_gives_the_place_that_asked() {
    assert_has(&cause_of(json!(["marker?", "nowhere"])), &["has no marker \"nowhere\"", "probe/src/commands.rs:"]);
}

#[test]
fn a_loop_a_flood_of_calls_deep_recursion_and_greed_are_each_named() {
    assert_has(&cause_of(json!(["loop"])), &["ran out of fuel in `tick`", "as an endless loop does"]);
    assert_has(&cause_of(json!(["flood-rays"])), &["ran out of fuel"]);
    assert_has(&cause_of(json!(["recurse"])), &["failed in `tick`: endless recursion", "probe::commands::recurse"]);
    assert_has(&cause_of(json!(["allocate", 70_000_000])), &["memory went over the limit of 67108864 bytes"]);
    assert_has(&cause_of(json!(["huge-text", 5_000_000])), &["failed in `tick`"]);
}

#[test]
fn fuel_is_a_bucket_that_allows_a_burst_but_not_a_habit() {
    assert_eq!(
        Stage::coop(1, json!({}))
            .at(6.0)
            .command(json!([["spin", 1_000_000], ["allocate", 60_000_000], ["map"]]))
            .len(),
        1
    );
    assert_has(
        &Stage::coop(1, json!({"on": {"tick": [["spin", 1_000_000]]}})).at(9.0).error(),
        &["ran out of fuel in `tick`", "tick after tick"],
    );
}

#[test]
fn a_fault_at_the_start_gives_a_result_too() {
    let stage = Stage::new(
        &[0],
        json!({"on": {"start": [["loop"]]}}),
        Limits { fuel_to_start: 5_000_000, ..Limits::default() },
    );
    assert_has(&stage.error(), &["ran out of fuel in `start`"]);
}

#[test]
fn a_fault_names_the_method_that_its_author_wrote() {
    for (moment, method) in [("round-start.on", "round_start"), ("game-start.on", "game_start"), ("spawned", "spawned")]
    {
        let cause = Stage::coop(1, json!({"on": {moment: [["panic", 3]]}})).at(9.0).error();
        assert_has(&cause, &[&format!("failed in `{method}`")]);
    }
}

#[test]
fn the_log_is_cut_for_the_tick() {
    let mut stage = Stage::coop(1, json!({}));
    let lines = stage.at(6.0).command(json!([["log", 1000, 500]]));
    assert_eq!((lines.len(), lines.concat().matches('x').count()), (5, 4096));
    assert_eq!(stage.command(json!([["log", 3, 1]])), ["xxx"]);
}

#[tokio::test]
async fn a_failing_mission_is_reported_with_its_cause_hidden_from_players_and_leaves_other_rooms_alone() {
    let host = Host::start().await;
    let mut bad = host.order("probe", 1, json!({"on": {"tick": [["panic", 3]]}}));
    bad["run"]["timing"] = json!({"countdownS": 6});
    host.open("bad", bad).await;
    let mut victim =
        Client::join(&host.url_with(&runhost_protocol::token::JoinClaims { room: "bad".into(), ..host.claims(0) }))
            .await
            .unwrap();
    let mut players = host.live(1, 3).await;
    host.pass(1000, &mut players).await;
    assert_eq!(victim.next("result").await.unwrap()["result"]["reason"], "The mission failed.");
    assert_has(host.result().await["reason"].as_str().unwrap(), &["index out of bounds"]);
    host.pass(2000, &mut players).await;
    assert_eq!(players[0].find(|message| message["type"] == "result").await.unwrap()["result"]["outcome"], "complete");
}
