//! Sight, hearing, patrols, paths and zones that a mission makes. The pawn is entity 1, at the origin.

use std::f32::consts::FRAC_PI_2;

use serde_json::json;

use crate::harness::*;

#[test]
fn a_sentry_sees_within_its_range_and_cone_and_not_through_cover() {
    let mut stage = Stage::reporting(1, &["sightings"]);
    stage.command(json!([["person", "sentry", [0, 0, 10]], ["pawn-kind", 0, "scout"], ["respawn", 0, 0]]));
    assert_eq!(stage.wait(0.3), ["spawned 0", "sighting 2 1 true"]);
    for (place, seen) in [([0, 0, -12], false), ([9, 0, 2], true), ([9, 0, 8], false), ([0, 0, 0], true)] {
        stage.command(json!([["place", "pawn0", place]]));
        assert_eq!(stage.wait(0.3), [format!("sighting 2 1 {seen}")], "{place:?}");
    }
    stage.command(json!([["prop", "bar", [0, 0.3, 1]]]));
    assert_eq!(stage.wait(0.3), [""; 0]);
    assert_eq!(stage.input(0, json!({"crouch": true})).wait(0.3), ["sighting 2 1 false"]);
    stage.command(json!([["side", "e0", "team0"]]));
    assert_eq!(stage.input(0, json!({})).wait(0.3), [""; 0]);
}

#[test]
fn a_guard_with_a_cone_fights_only_whom_it_has_seen() {
    let mut stage = Stage::reporting(1, &["shots"]);
    stage.command(json!([
        ["person", "sentry", [0, 0, -8]],
        ["weapon", "e0", "pistol"],
        ["side", "e0", "hostile"],
        ["guard", "e0", [0, 0, -8], 30]
    ]));
    assert_eq!(stage.wait(3.0), [""; 0]);
    stage.command(json!([["place", "pawn0", [0, 0, -16]]]));
    assert!(!stage.wait(3.0).is_empty());
}

#[test]
fn a_sentry_hears_steps_missed_shots_and_noises_and_walls_muffle_them() {
    let mut stage = Stage::reporting(1, &["noises"]);
    stage.command(json!([["person", "sentry", [-25, 0, 4]], ["place", "pawn0", [-25, 0, 60], 0]]));
    stage.command(json!([
        ["shoot", "rifle", [30, 1, 60], [-54, -1, -54], null, "pawn0"],
        ["shoot", "rifle", [0, 1, 4], [1, 0, 0], null, "pawn0"]
    ]));
    assert_eq!(stage.wait(0.1)[2..], ["noise 2 NoiseKind::Impact by 1", "noise 2 NoiseKind::Shot by 1"]);
    for (place, radius, heard) in
        [([-15, 0, 4], 11, 1), ([-15, 0, 4], 9, 0), ([-35, 0, 4], 11, 0), ([-35, 0, 4], 21, 1)]
    {
        stage.command(json!([["noise", place, radius]]));
        assert_eq!(stage.wait(0.1).len(), heard, "{place:?} {radius}");
    }
    for (crouch, is_heard) in [(true, false), (false, true)] {
        stage.command(json!([["pawn-kind", 0, "scout"], ["set-spawn", 0, [-23, 0, 6]], ["respawn", 0, 0]]));
        stage.wait(0.1);
        let log = stage.input(0, json!({"move": [0, 1], "crouch": crouch})).wait(1.0);
        assert_eq!(log.contains(&"noise 2 NoiseKind::Steps by 1".to_owned()), is_heard, "{log:?}");
    }
}

#[test]
fn a_patrol_goes_round_at_its_pace_and_a_walk_along_ends() {
    let mut stage = Stage::reporting(1, &["orders"]);
    let square = json!([[10, 0, 10], [20, 0, 10], [20, 0, 20], [10, 0, 20]]);
    stage.command(json!([
        ["person", "civilian", [20, 0, 10]],
        ["pace", "e0", 2],
        ["patrol", "e0", square, 1],
        ["person", "civilian", [9, 0, 9]],
        ["go-along", "e1", square]
    ]));
    stage.wait(3.6);
    stage.assert_at(2, [20.0, 0.0, 15.0], 0.5);
    assert_eq!(stage.wait(23.0), ["finished 3"]);
    stage.assert_at(2, [20.0, 0.0, 15.0], 2.0);
    stage.assert_at(3, [10.0, 0.0, 20.0], 1.0);
    stage.command(json!([["face", "e1", [-900, 0, 20]]]));
    assert_eq!(stage.wait(1.0), ["finished 3"]);
    assert!((stage.entity(3).rotation[0] - FRAC_PI_2).abs() < 0.01);
}

#[test]
fn a_paths_length_goes_round_walls_and_props_and_is_none_where_there_is_no_way() {
    let mut stage = Stage::reporting(1, &[]);
    let asked = json!([
        ["path", "player", [0, 0, 20], [0, 0, 30]],
        ["path", "player", [-25, 0, 0], [-35, 0, 0]],
        ["path", "player", [-25, 0, 0], [-30, 3, 0]]
    ]);
    assert_eq!(stage.command(asked), ["path -> Some(10.0)", "path -> Some(24.0)", "path -> None"]);
    assert_eq!(
        stage.command(json!([["prop", "bar", [0, 0, 25]], ["path", "player", [0, 0, 20], [0, 0, 30]]])),
        ["path -> Some(14.0)"]
    );
}

#[test]
fn a_made_zone_has_several_areas_follows_its_holder_and_goes_with_it() {
    let mut stage = Stage::reporting(1, &["crossings"]);
    stage.command(json!([
        ["add-zone", "lava", [10, 0, 0], 2],
        ["add-zone", "lava", [13, 0, 0], [4, 2, 2]],
        ["car", "car", [0, 0, 20]],
        ["attach-zone", "tail", [0, 0, 5], 1, "e0"]
    ]));
    let mut go = |commands| [stage.command(commands), stage.wait(0.1)].concat().split_off(0);
    assert_eq!(go(json!([["place", "pawn0", [9, 0, 0]]])), ["crossing 1 lava true"]);
    assert_eq!(go(json!([["place", "pawn0", [14.5, 0, 0]]])), [""; 0]);
    assert_eq!(go(json!([["remove-zone", "lava"]])), ["crossing 1 lava false"]);
    assert_eq!(go(json!([["place", "e0", [9.5, 0, 0], FRAC_PI_2]])), ["crossing 1 tail true"]);
    assert_eq!(go(json!([["remove", "e0"]])), ["crossing 1 tail false"]);
    assert!(stage.command(json!([["zone", "tail"]]))[0].contains("has no zone"));
}

#[test]
fn what_is_in_a_ball_or_a_box_is_found_nearest_first() {
    let mut stage = Stage::reporting(1, &[]);
    stage.command(json!([["prop", "ball", [3, 0, 3]], ["prop", "pickup", [0, 0, 2]], ["car", "car", [0, 0, 9]]]));
    let found = stage.command(json!([
        ["find", [0, 0, 3], 3.5],
        ["find", [0, 0, 5], [1, 1, 7]],
        ["find", [3.9, 1.9, 3.9], 0.3]
    ]));
    assert_eq!(found, ["find -> [Entity(3), Entity(1), Entity(2)]", "find -> [Entity(3), Entity(4)]", "find -> []"]);
}
