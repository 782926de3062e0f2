//! A call with a bad argument is refused in words that name the cause, and changes nothing.

use runhost_protocol::{SeatIndex, bounds};
use serde_json::{Value, json};

use crate::harness::*;

/// With a crate, a fixed bar, a car and a civilian, all at rest.
fn furnished() -> Stage {
    let mut stage = Stage::reporting(1, &[]);
    stage.command(json!([
        ["prop", "crate", [9, 0, 9]],
        ["prop", "bar", [0, 0, 19]],
        ["car", "car", [19, 0, 9]],
        ["person", "civilian", [9, 0, 19]]
    ]));
    stage.wait(4.0);
    stage
}

#[test]
fn each_new_import_refuses_what_is_wrong_and_changes_nothing() {
    let many = |count: usize, item: Value| vec![item; count];
    let ids: Vec<String> = (0..17).map(|id| format!("i{id}")).collect();
    let cases = [
        (json!(["set", "e0", "bounc", 1]), "no property \"bounc\"; did you mean"),
        (json!(["set", "e0", "speed", 1]), "(`crate`) has no property \"speed\""),
        (json!(["set", "pawn0", "speed", 13]), "`speed` is 13; it must be from 0 to 12"),
        (json!(["set", "pawn0", "speed", "nan"]), "`speed` is NaN"),
        (json!(["set", "e0", "frozen", 0.5]), "must be 0 or 1"),
        (json!(["set", "e0", "layer", 16]), "from 0 to 15"),
        (json!(["get", 99, "speed"]), "there never was an entity 99"),
        (json!(["disguise", "pawn0", "car"]), "no kind of person or prop \"car\""),
        (json!(["rotate", "e0", [0, 0, 0, 0]]), "aren't all 0"),
        (json!(["rotate", "pawn0", 1]), "it is a person"),
        (json!(["set-spin", "e0", [0, 51, 0]]), "from 0 to 50"),
        (json!(["set-spin", "e3", [0, 1, 0]]), "has no spin"),
        (json!(["velocity", "e1", [1, 0, 0]]), "has no mass"),
        (json!(["impulse", "e0", [1e9, 0, 0]]), "the impulse is"),
        (json!(["impulse", "e0", [99, 0, 0], null, "e2"]), "is no person"),
        (json!(["place-all", [[1, 1, 1], [2, 2, 2], [3, 3, 3]]]), "is no prop"),
        (json!(["attach-at", "e0", "e0", [0, 1, 0]]), "the same prop"),
        (json!(["attach-at", "e0", "e2", [0, 51, 0]]), "the offset's length"),
        (json!(["move-prop", "e0", {"spin": [0, 1, 0]}]), "it has a mass"),
        (json!(["move-prop", "e1", {"spin": [0, 30, 0]}]), "for something of this size"),
        (json!(["move-prop", "e1", {"keys": [[[1, 0, 0], 0, -1]]}]), "the time in seconds is -1"),
        (json!(["move-part", "door", {"keys": many(65, json!([[1, 0, 0], 0, 1]))}]), "at most 64 keyframes"),
        (json!(["move-part", "dor", {}]), "no part \"dor\""),
        (json!(["allow", "pawn0", "wav", false]), "no ability \"wav\""),
        (json!(["allow", "e3", "wave", false]), "no player's pawn"),
        (json!(["set-use", "e0", "all", 21, 1]), "the reach is 21"),
        (json!(["set-use", "e0", "seat5", 2, 1]), "no seat 5"),
        (json!(["give", "pawn0", "sword"]), "no weapon \"sword\""),
        (json!(["take", "pawn0", "bat"]), "doesn't carry \"bat\""),
        (json!(["select", "e0", "bat"]), "is no person"),
        (json!(["ammo", "pawn0", "rifle", 1]), "has no `magazine`"),
        (json!(["shoot", "rifle", [0, 1, 0], [0, 0, 0]]), "no length"),
        (json!(["shoot", "rifle", [9, 9, 19], [0, -1, 0], 99]), "entity 99"),
        (json!(["explode", [9, 0, 9], 101, 10, 1]), "the radius is 101"),
        (json!(["explode", [9, 0, 9], 50, 10, 1, "e0"]), "is no person"),
        (json!(["hurt", "pawn0", -1]), "the amount is -1"),
        (json!(["allow-harm", "team3", "hostile", false]), "no team 3"),
        (json!(["noise", [0, 0, 0], "nan"]), "the radius is NaN"),
        (json!(["patrol", "e3", [], 1]), "from 1 to 64 places"),
        (json!(["patrol", "pawn0", [[1, 0, 1]], 1]), "a player's pawn"),
        (json!(["pace", "e3", 0]), "the speed is 0"),
        (json!(["face", "e3", [1e9, 0, 0]]), "x is"),
        (json!(["path", "crate", [0, 0, 0], [1, 0, 1]]), "no kind of person or car"),
        (json!(["add-zone", "home", [0, 0, 0], 1]), "is the map's"),
        (json!(["add-zone", "new", [0, 0, 0], [1, 0, 1]]), "the height is 0"),
        (json!(["attach-zone", "new", [0, 0, 0], 1, 99]), "entity 99"),
        (json!(["remove-zone", "home"]), "has made no zone"),
        (json!(["find", [0, 0, 0], -1]), "the radius is -1"),
        (json!(["play-for", 0, 1]), "no team 1"),
        (json!(["rank", 0, 0]), "the place is 0"),
        (json!(["advise", "all", "none"]), "no marker \"none\""),
        (json!(["bar", "all", "fuel", "nan"]), "the share is NaN"),
        (json!(["bar", "all", "fuel", 1, "url(x)"]), "a color must be"),
        (json!(["counter", "all", "gold", "nan"]), "must be finite"),
        (json!(["table", "all", "board", many(17, json!(["a"]))]), "17 rows"),
        (json!(["table", "all", "board", [many(7, json!("a"))]]), "7 columns"),
        (json!(["slots", "all", "bag", ["a"], "b"]), "no item has the id \"b\""),
        (json!(["menu", "all", "shop", "Shop", ["a", "a"]]), "two items have the id"),
        (json!(["dialogue", "all", "talk", "Hm", ids]), "17 items"),
        (json!(["menu", "all", "", "Shop", ["a"]]), "a key or name is one line"),
    ];
    let [mut stage, mut untouched] = [furnished(), furnished()];
    for (command, words) in cases {
        let log = stage.command(json!([command]));
        assert!(log.len() == 1 && log[0].contains(" refused: ") && log[0].contains(words), "{command}: {log:?}");
        untouched.command(json!([]));
    }
    let after = |stage: &mut Stage| (stage.wait(1.0), stage.state(0), stage.room.greeting(SeatIndex(0)));
    let ((_, state, greeting), (_, expected, expected_greeting)) = (after(&mut stage), after(&mut untouched));
    assert_eq!((state, greeting), (expected, expected_greeting));
}

#[test]
fn what_a_mission_can_make_is_bounded() {
    let cases = [
        (bounds::MADE_AREAS, json!(["add-zone", "lava", [0, 0, 0], 1]), "at most 256 areas"),
        (bounds::NOISES_PER_TICK, json!(["noise", [0, 0, 0], 1]), "at most 256 noises"),
    ];
    for (most, command, words) in cases {
        let mut stage = furnished();
        let log = stage.command(json!([["set", "e3", "hearing", 1], ["flood", most - 1, command], command, command]));
        assert!(log.len() == 1 && log[0].contains(words), "{log:?}");
    }
    let mut stage = furnished();
    let bars: Vec<Value> = (0..=bounds::WIDGETS).map(|key| json!(["bar", "all", key.to_string(), 1])).collect();
    assert_eq!(stage.command(json!(bars)), ["bar refused: an audience has at most 16 widgets; clear one first"]);

    let mut stage = Stage::reporting(1, &[]);
    let log: Vec<String> = (0..=bounds::MOVERS)
        .flat_map(|index| {
            stage.command(json!([["prop", "pickup", [0, 0, 9]], ["move-prop", index + 2, {"spin": [0, 1, 0]}]]))
        })
        .collect();
    assert!(log.len() == 1 && log[0].contains("at most 512 parts and props"), "{log:?}");

    let (mut stage, motion) =
        (Stage::reporting(1, &[]), json!({"keys": vec![json!([[1, 0, 0], 0, 9]); bounds::KEYFRAMES]}));
    let mut log = Vec::new();
    for index in 0..=bounds::ROOM_KEYFRAMES / bounds::KEYFRAMES {
        stage.command(json!([["prop", "pickup", [0, 0, 9]], ["move-prop", index + 2, motion]]));
        log.extend(stage.wait(0.5));
    }
    assert!(log.len() == 1 && log[0].contains("at most 4096 keyframes in all"), "{log:?}");
}
