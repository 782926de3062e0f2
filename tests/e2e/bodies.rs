//! Shapes, properties, touches and movers, as a mission meets them. The pawn is entity 1, and stands at the origin.

use std::f32::consts::{FRAC_PI_2, PI};

use runhost_protocol::socket::ServerMessage;
use runhost_protocol::*;
use serde_json::json;

use crate::harness::*;

/// The highest that an entity gets in the next seconds.
fn peak(stage: &mut Stage, id: u32, seconds: f64) -> f32 {
    (0..(seconds * 20.0) as u32).map(|_| (stage.wait(0.05), stage.entity(id).position[1]).1).fold(f32::MIN, f32::max)
}

#[test]
fn a_ball_bounces_as_its_property_says_and_tells_what_it_touches() {
    let mut stage = Stage::reporting(1, &["touches"]);
    stage.command(json!([
        ["prop", "ball", [10, 4.9, 10]],
        ["prop", "ball", [20, 4.9, 10]],
        ["set", "e1", "bounce", 0],
        ["set", "e1", "contacts", 0]
    ]));
    let log = stage.wait(1.1);
    assert_eq!(log.len(), 1, "{log:?}");
    let (touch, impulse) = log[0].rsplit_once(" by ").unwrap();
    assert_eq!(touch, "touch 2 - None at 10,0,10 from 0,1,0");
    assert!((impulse.parse::<f32>().unwrap() - 20.0 * 9.8 * 1.7).abs() < 20.0, "{impulse}");
    assert!((peak(&mut stage, 2, 1.0) - (1.0 + 4.9 * 0.7 * 0.7)).abs() < 0.2);
    stage.assert_at(3, [20.0, 1.0, 10.0], 0.05);
}

#[test]
fn a_ball_rolls_and_its_touches_of_a_wall_a_part_a_car_and_a_person_are_told_once_each() {
    for (from, velocity, other) in [
        ([-25, 0, 0], [-9, 0, 0], "- None"),
        ([25, 0, 0], [9, 0, 0], "- Some(\"door\")"),
        ([0, 0, 14], [0, 0, 9], "3 None"),
        ([0, 0, 4], [0, 0, -4], "1 None"),
    ] {
        let mut stage = Stage::reporting(1, &["touches"]);
        stage.command(json!([["prop", "ball", from], ["car", "car", [0, 0, 20]]]));
        stage.wait(0.5);
        stage.command(json!([["velocity", "e0", velocity]]));
        stage.wait(0.15);
        assert_ne!(stage.entity(2).rotation, [0.0; 3]);
        let log = stage.wait(0.8);
        let sideways: Vec<_> = log.iter().filter(|line| !line.contains("from 0,1,0")).collect();
        assert!(sideways.len() == 1 && sideways[0].starts_with(&format!("touch 2 {other}")), "{log:?}");
    }
}

#[test]
fn gravity_drag_and_freezing_hold_for_one_prop_until_they_are_taken_back() {
    let mut stage = Stage::reporting(1, &[]);
    stage.command(json!([
        ["prop", "crate", [10, 20, 0]],
        ["set", "e0", "gravity", 0],
        ["set", "e0", "drag", 2],
        ["velocity", "e0", [0, 0, 10]],
        ["prop", "crate", [20, 20, 0]],
        ["set", "e1", "frozen", 1],
        ["impulse", "e1", [500, 0, 0]],
        ["set-spin", "e1", [0, 5, 0]],
    ]));
    stage.wait(4.0);
    stage.assert_at(2, [10.0, 20.5, 5.0], 0.15);
    assert_eq!((stage.entity(3).position, stage.entity(3).rotation), ([20.0, 20.5, 0.0], [0.0; 3]));
    assert_eq!(stage.entity(3).traits.properties.as_deref(), Some(&Properties::from([(Property::Frozen, 1.0)])));
    assert_eq!(
        stage.command(json!([["set", "e0", "gravity"], ["set", "e1", "frozen"], ["get", "e0", "gravity"]])),
        ["get -> 1.0"]
    );
    stage.wait(4.0);
    assert!(stage.entity(2).position[1] < 5.0 && stage.entity(3).position[1] < 0.6);
    assert_eq!(stage.entity(3).traits.properties, None);
}

#[test]
fn an_impulse_moves_by_mass_and_spins_what_it_strikes_off_centre() {
    let mut stage = Stage::reporting(1, &[]);
    stage.command(json!([
        ["prop", "crate", [10, 20, 0]],
        ["set", "e0", "gravity", 0],
        ["impulse", "e0", [0, 0, 100]],
        ["prop", "crate", [20, 20, 0]],
        ["set", "e1", "gravity", 0],
        ["impulse", "e1", [0, 0, 25], [20.5, 20.5, 0], "pawn0"],
    ]));
    stage.wait(1.0);
    stage.assert_at(2, [10.0, 20.5, 4.0], 0.1);
    let [still, spun] = ["e0", "e1"].map(|prop| stage.command(json!([["body", prop]])).remove(0));
    assert!(still.ends_with("Some(Vec3 { x: 0.0, y: 0.0, z: 0.0 }), None)"), "{still}");
    assert!(spun.contains("x: 0.0, y: -3.0") || spun.contains("x: 0.0, y: -2.99"), "{spun}");
    assert!(spun.ends_with("Some(Person(Entity(1))))"), "{spun}");
}

#[test]
fn layers_say_what_passes_through_what_but_never_the_map() {
    for ignores in [0, 2] {
        let mut stage = Stage::reporting(2, &[]);
        stage.command(json!([
            ["prop", "bar", [0, 0, -3]],
            ["set", "e0", "layer", 1],
            ["set", "pawn0", "ignores", ignores],
            ["prop", "bar", [20, 0, 0]],
            ["set", "e1", "layer", 1],
            ["prop", "crate", [20, 2, 0]],
            ["set", "e2", "ignores", 0xffff * ignores / 2],
        ]));
        stage.input(0, json!({"move": [0, 1]})).wait(1.5);
        assert_eq!(
            (
                stage.entity(1).position[2] < -5.0,
                stage.entity(5).position[1].round() < 1.0 || stage.entity(5).position[1] < 0.6
            ),
            (ignores > 0, ignores > 0)
        );
        assert!(stage.entity(5).position[1] > 0.4);
    }
}

#[test]
fn an_attached_prop_keeps_its_offset_and_goes_on_from_there_when_it_is_detached() {
    let mut stage = Stage::reporting(1, &[]);
    stage.command(json!([
        ["car", "car", [10, 0, 10]],
        ["prop", "crate", [0, 0, 30]],
        ["attach-at", "e1", "e0", [0, 2, -3], 1],
        ["place", "e0", [20, 0, 20], FRAC_PI_2]
    ]));
    stage.wait(1.0);
    stage.assert_at(3, [17.0, 2.9, 20.0], 0.05);
    assert!((stage.entity(3).rotation[0] - (FRAC_PI_2 + 1.0)).abs() < 0.01);
    stage.command(json!([["detach", "e1"]]));
    stage.wait(2.0);
    stage.assert_at(3, [17.0, 0.5, 20.0], 0.1);
}

#[test]
fn a_spinning_disc_carries_a_person_a_crate_and_a_car_round_without_letting_them_creep() {
    let mut stage = Stage::reporting(1, &[]);
    stage.command(json!([
        ["prop", "disc", [0, 0, 20]],
        ["place", "pawn0", [3, 0.4, 20]],
        ["prop", "crate", [0, 0.4, 22]],
        ["prop", "disc", [20, 0, 20]],
        ["car", "car", [20, 0.4, 20]],
    ]));
    stage.wait(1.0);
    stage.command(
        json!([["move-prop", "e0", {"spin": [0, PI / 4.0, 0]}], ["move-prop", "e2", {"spin": [0, PI / 4.0, 0]}]]),
    );
    stage.wait(2.0);
    stage.assert_at(1, [0.0, 0.4, 17.0], 0.1);
    stage.assert_at(3, [2.0, 0.9, 20.0], 0.35);
    assert!((stage.entity(5).rotation[0] - FRAC_PI_2).abs() < 0.2, "{:?}", stage.entity(5));
    stage.wait(32.0);
    stage.assert_at(1, [0.0, 0.4, 17.0], 0.1);
    stage.assert_replays();
}

#[test]
fn a_ferry_follows_its_keyframes_in_a_loop_with_its_rider_and_costs_no_fuel() {
    let mut stage = Stage::reporting(1, &[]);
    stage.command(json!([["prop", "disc", [0, 0, 20]], ["place", "pawn0", [0, 0.4, 20]]]));
    let fuel_in = |stage: &mut Stage, seconds| {
        let before = stage.room.usage().fuel_in_all;
        (stage.wait(seconds), stage.room.usage().fuel_in_all - before).1
    };
    stage.wait(0.5);
    let at_rest = fuel_in(&mut stage, 1.0);
    stage.command(
        json!([["move-prop", "e0", {"keys": [[[10, 3, 0], 0, 2], [[0, 0, 0], 0, 2]], "looped": true, "eased": true}]]),
    );
    stage.wait(1.0);
    assert_eq!(fuel_in(&mut stage, 1.0), at_rest);
    stage.assert_at(1, [10.0, 3.4, 20.0], 0.05);
    stage.wait(7.0);
    stage.assert_at(1, [5.0, 1.9, 20.0], 0.15);
    assert_eq!(
        stage.command(json!([["is-moving", "e0"], ["move-prop", "e0"], ["is-moving", "e0"]])),
        ["is-moving -> true", "is-moving -> false"]
    );
    let stopped = stage.entity(2).position;
    stage.wait(1.0);
    assert_eq!(stage.entity(2).position, stopped);
    stage.assert_at(1, [stopped[0], stopped[1] + 0.2, 20.0], 0.05);
}

#[test]
fn a_door_swings_about_its_hinge_pushes_whoever_is_in_its_way_and_is_told_to_clients() {
    let mut stage = Stage::reporting(1, &[]);
    stage.command(json!([["place", "pawn0", [31.5, 0, 1]], ["move-part", "door", {"keys": [[[0, 0, 0], FRAC_PI_2, 1]], "pivot": [30, 0, -2]}]]));
    stage.wait(0.5);
    let is_motion =
        |message: &ServerMessage| matches!(message, ServerMessage::Motions { changes } if changes[0].motion.is_some());
    assert!(stage.room.greeting(SeatIndex(0)).iter().any(is_motion) && stage.state(0).step.is_some());
    stage.wait(1.0);
    assert!(stage.entity(1).position[0] > 32.0, "{:?}", stage.entity(1));
    assert_eq!(
        stage.command(json!([["ray", [33, 1, 9], [33, 1, -9]], ["ray", [25, 1, 1], [31, 1, 1]]]))[1],
        "ray -> None"
    );
    assert_eq!(stage.command(json!([["ray", [33, 2.5, 9], [33, 2.5, -9]]])), ["ray -> Some((33.0, None))"]);
    assert!(!stage.room.greeting(SeatIndex(0)).iter().any(is_motion) && stage.state(0).parts[0].turn.is_some());
    let told = stage.messages.iter().filter(|(_, message)| matches!(message, ServerMessage::Motions { .. }));
    assert_eq!(told.count(), 2);
}

#[test]
fn a_head_start_puts_a_mover_out_of_step_at_once() {
    let mut stage = Stage::reporting(1, &[]);
    let motion = json!({"keys": [[[8, 0, 0], 0, 2], [[0, 0, 0], 0, 2]], "looped": true, "headStart": 2});
    stage.command(json!([["prop", "bar", [0, 0, 20]], ["move-prop", "e0", motion]]));
    stage.wait(0.5);
    stage.assert_at(2, [6.0, 0.5, 20.0], 0.1);
}

#[test]
fn a_pad_throws_a_person_and_a_car_and_a_car_can_jump() {
    let mut stage = Stage::reporting(1, &[]);
    stage.command(json!([["prop", "pad", [0, 0, 20]], ["place", "pawn0", [0, 0.2, 20]]]));
    assert!((peak(&mut stage, 1, 1.0) - (0.2 + 14.0 * 14.0 / 40.0)).abs() < 0.2);
    stage.command(json!([
        ["car", "hopper", [20, 0, 20]],
        ["drive", "pawn0", "e1"],
        ["car", "car", [0, 0.2, 20]],
        ["prop", "pad", [0, 0, 21.5]]
    ]));
    assert!(peak(&mut stage, 4, 1.5) > 6.0);
    stage.input(0, json!({"jump": true})).wait(0.1);
    stage.input(0, json!({}));
    assert!((peak(&mut stage, 3, 1.0) - (0.9 + 6.0 * 6.0 / 19.6)).abs() < 0.4);
}

#[test]
fn many_props_are_placed_at_once_or_none_is() {
    let mut stage = Stage::reporting(1, &[]);
    stage.command(json!([
        ["prop", "pickup", [0, 0, 9]],
        ["prop", "pad", [0, 0, 19]],
        ["place-all", [[1, 2, 3], [4, 5, 6]]]
    ]));
    let refusal = stage.command(json!([["place-all", [[7, 7, 7], [8, "nan", 8]]]]));
    assert!(refusal[0].starts_with("place-all refused: the prop at index 1: y is NaN"), "{refusal:?}");
    stage.assert_at(2, [1.0, 2.3, 3.0], 0.001);
    stage.assert_at(3, [4.0, 5.1, 6.0], 0.001);
}

#[test]
fn a_frozen_prop_stays_where_it_is_whatever_its_ferry_does() {
    let mut stage = Stage::reporting(1, &[]);
    stage.command(json!([["prop", "disc", [50, 0, 0]], ["prop", "drum", [50, 0.4, 0]]]));
    stage.wait(0.3);
    stage.command(json!([["move-prop", "e0", {"keys": [[[9, 0, 0], 0, 3]]}]]));
    stage.wait(0.5);
    stage.command(json!([["set", "e1", "frozen", 1]]));
    let place = stage.entity(3).position;
    stage.wait(0.3);
    stage.command(json!([["move-prop", "e0"]]));
    stage.wait(3.0);
    stage.assert_at(3, place, 0.1);
}

#[test]
fn the_load_of_a_placed_prop_crosses_no_zone_on_the_way() {
    let mut stage = Stage::reporting(1, &["crossings"]);
    stage.command(json!([
        ["prop", "drum", [0, 0, -40]],
        ["prop", "rocket", [0, 0, -40]],
        ["attach-at", "e1", "e0", [0, 1, 0], 0]
    ]));
    stage.wait(0.5);
    stage.command(json!([["place-all", [[0, 0, -8]]]]));
    assert_eq!(stage.wait(0.5), [""; 0]);
    stage.assert_at(3, [0.0, 1.5, -8.0], 0.1);
}
