//! What a scenario can do and expect in the course of a run.

use std::sync::Arc;

use runhost_author::sim::{Scenario, simulate};
use runhost_protocol::Limits;

use crate::harness::*;

const SETTING: &str = r#"
seats = [{ account = "a" }]
timing = { countdownS = 0, maxRunS = 10 }
[params]
report = ["abilities", "choices"]
on."round-start.on" = [
  ["counter", "all", "coins", 7], ["bar", "all", "fuel", 0.35], ["objective", "all", "goal", "Find the key"],
  ["menu", "all", "shop", "Shop", ["sword"]], ["notice", "all", "Go now"], ["person", "giant", [9, 0, 9]],
  ["score", "waves", 2], ["team-score", 0, "points", 3], ["seat-score", 0, "kills", 4],
]
"#;

fn failures_of(steps: &str) -> String {
    let text = format!("steps = [{steps}]{SETTING}");
    let package = Arc::new(probe_package(PROBE.into(), &Limits::default()));
    let scenario = Scenario::read("s.toml", text.as_bytes()).unwrap();
    simulate(&package, &scenario, &Limits::default()).unwrap().failures_of(&scenario).join("\n")
}

#[test]
fn what_holds_now_or_in_time_passes() {
    let steps = r#"
        { at = 0, do = "connect", seat = 0 },
        { at = 1, do = "expect", position = [0, 0, 0], health = 100, objective = "the key", notice = "Go" },
        { at = 1, do = "expect", scores = { kills = 4 }, teamScores = { points = { min = 3 } }, runScores = { waves = 2 } },
        { at = 1, do = "expect", hud = { coins = 7, fuel = 0.35, shop = "SWORD", goal = true, other = false } },
        { at = 1, do = "expect", target = "giant", position = [9, 0, 9], health = 200 },
        { at = 1, do = "press", seat = 0, ability = "wave" },
        { at = 1, do = "choose", seat = 0, key = "shop", id = "sword" },
        { at = 1, do = "expect", log = "wave", withinS = 1 },
        { at = 1, do = "expect", log = "sword", withinS = 1 },
        { at = 1, do = "press", seat = 0, ability = "jump" },
        { at = 1, do = "expect", position = [0, 0.8, 0], radius = 0.2, withinS = 1 },
        { at = 2, do = "input", seat = 0, move = [0, 1] },
        { at = 2, do = "expect", zone = "home", withinS = 5 },
    "#;
    assert_eq!(failures_of(steps), "");
}

#[test]
fn what_does_not_hold_fails_with_what_was_there() {
    let steps = r#"
        { at = 0, do = "connect", seat = 0 },
        { at = 1, do = "expect", position = [5, 0, 0], health = { max = 50 }, zone = "home" },
        { at = 1, do = "expect", scores = { kills = 5, kils = 4 }, hud = { coins = 8, other = true } },
        { at = 1, do = "expect", target = "dwarf", health = 1 },
        { at = 1, do = "press", seat = 0, ability = "wav" },
        { at = 1, do = "choose", seat = 0, key = "shop", id = "axe" },
        { at = 2, do = "expect", log = "wave", notice = "Stop", withinS = 1 },
        { at = 99, do = "expect", objective = "the door" },
    "#;
    insta::assert_snapshot!(failures_of(steps), @r#"
    at 1 s, seat 0's pawn is at 0 0 0, which is 5.0 m from 5 0 0
    at 1 s, seat 0's pawn is not in zone "home"; it is at 0 0 0, in []
    at 1 s, the health of seat 0's pawn: expected {"max":50}, got 100
    at 1 s, scores.kills: expected 5, got 4
    at 1 s, scores.kils: there is no such field; did you mean `kills`?
    at 1 s, hud.coins: expected 8, and seat 0 has 7
    at 1 s, hud.other: expected true, and seat 0 has nothing under that key; the choices are `coins`, `fuel`, `shop`, `goal`
    at 1 s, "dwarf" is not in the world
    "wav" is no ability; did you mean `wave`?
    at 1 s, seat 0 can't choose "axe" under "shop"; it is offered the ids ["sword"] under "shop"
    from 2 s to 3 s, and at the last, seat 0 has no notice with "Stop"; it has ["Go now"]
    from 2 s to 3 s, and at the last, the log has no line with "wave"; it has ["spawned 0"]
    at 99 s, when the run was over, seat 0 has no objective with "the door"; it has ["Find the key"]
    "#);
}

#[test]
fn what_comes_to_hold_only_after_its_time_fails() {
    let steps = "{ at = 0, do = 'expect', health = 100, withinS = 1 }, { at = 9, do = 'connect', seat = 0 }";
    assert_has(&failures_of(steps), &["from 0 s to 1 s", "is not in the world"]);
}

#[test]
fn zones_of_one_name_are_one_zone() {
    let shop = Workshop::probe("{}");
    shop.add("flat.blockout", "zone home at 50 0 50 size 4 4 4");
    let built = runhost_author::build(&shop.folder, None, &Limits::default(), true).unwrap();
    let visit = |at, place| {
        format!(
            "{{ at = {at}, do = 'place', seat = 0, position = {place} }},
             {{ at = {at}.5, do = 'action', seat = 0, name = 'do', value = [['zone', 'home']] }},"
        )
    };
    let steps = [visit(1, "[0, 0, -20]"), visit(2, "[50, 0, 50]"), visit(3, "[25, 0, 15]")].concat();
    let text = format!("steps = [{{ at = 0, do = 'connect', seat = 0 }},{steps}]{SETTING}");
    let package = Arc::new(probe_package(built.file, &Limits::default()));
    let report = simulate(&package, &Scenario::read("s.toml", text.as_bytes()).unwrap(), &Limits::default()).unwrap();
    let answers = report.log.iter().filter_map(|(_, line)| line.strip_prefix("zone -> "));
    assert_eq!(answers.map(|inside| inside != "[]").collect::<Vec<_>>(), [true, true, false]);
}
