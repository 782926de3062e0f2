//! What a mission can ask of the host, and how its mistakes are answered.

use std::collections::BTreeSet;

use runhost_protocol::socket::ServerMessage;
use runhost_protocol::*;
use runhost_room::{Audience, Input, Target};
use serde_json::json;

use crate::harness::{PROBE, Stage};

#[test]
fn every_function_of_the_interface_is_used_by_a_mission() {
    let functions = |resolve: &wit_parser::Resolve| -> BTreeSet<String> {
        let named = resolve
            .interfaces
            .iter()
            .flat_map(|(_, interface)| interface.functions.keys().map(|name| format!("{:?}.{name}", interface.name)));
        named.collect()
    };
    let mut wit = wit_parser::Resolve::default();
    wit.push_str("mission.wit", runhost_sdk::sources::WIT).unwrap();
    let files = runhost_bundled::MISSIONS.iter().map(|(_, file)| *file).chain([PROBE]);
    let used: BTreeSet<String> =
        files.flat_map(|file| functions(wit_component::decode(file).unwrap().resolve())).collect();
    assert_eq!(functions(&wit).difference(&used).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_mission_reads_the_run_and_the_world() {
    let mut stage = Stage::coop(2, json!({}));
    let mut answers = stage.at(6.0).command(json!([
        ["seat", 1],
        ["marker", "post"],
        ["route", "line"],
        ["ray", [0, 1, 9], [-50, 1, 9]],
        ["ray", [1, 1, 0], [9, 1, 0]],
        ["ray", [0, 9, 0], [0, 99, 0]],
        ["person", "giant", [0, 0, -20]],
        ["car", "car", [20, 0, 20]],
        ["prop", "pickup", [9, 0, 9]],
        ["attach", "e2", "e0"],
        ["full-health", "e0", 300],
        ["damage", "e0", 100],
        ["heal", "e0", 30],
        ["weapon", "e0", "rifle"],
        ["follow", "e0", "pawn0"],
        ["stop", "e0"],
        ["drive", "pawn1", "e1"],
        ["push", "e1", [3, 0, 0]],
        ["inspect", "e0"],
        ["inspect", "e1"],
        ["inspect", "pawn1"],
    ]));
    answers.extend(stage.command(json!([
        ["zone", "home"],
        ["detach", "e2"],
        ["get-out", "pawn1"],
        ["remove", "e0"],
        ["inspect", "e0"],
        ["zone", "home"],
        ["random"]
    ])));
    insta::assert_snapshot!(answers.join("\n"), @r#"
    seat -> (Presence::Present, "Team 1", "Player 2", false, "{\"gun\":1}")
    marker -> Pose { position: Vec3 { x: 5.0, y: 0.0, z: 5.0 }, yaw: 1.5707963 }
    route -> [Vec3 { x: 0.0, y: 0.0, z: 0.0 }, Vec3 { x: 0.0, y: 0.0, z: -9.0 }]
    ray -> Some((-30.0, None))
    ray -> Some((3.0, Some(Entity(2))))
    ray -> None
    inspect -> (Some("giant"), Some(230.0), Some(0.0), None)
    inspect -> (Some("car"), Some(600.0), Some(3.0), None)
    inspect -> (Some("player"), Some(100.0), Some(0.0), Some(Car(Entity(4))))
    zone -> [Entity(3), Entity(5)]
    inspect -> (None, None, None, None)
    zone -> [Entity(5)]
    random -> 0.8567171
    "#);
}

#[test]
fn a_mistake_is_refused_in_words_that_its_author_can_act_on() {
    let mut stage = Stage::coop(
        1,
        json!({"on": {"round-start.on": [["prop", "crate", [9, 0, 9]], ["remove", "e0"], ["car", "car", [9, 0, 9]], ["end", "draw"]]}}),
    );
    stage.at(6.0).command(json!([
        ["person", "enemey", [0, 0, 0]],
        ["person", "enemy", ["nan", 0, 0]],
        ["place", "e1", [0, 1e9, 0]],
        ["damage", "e1", -5],
        ["damage", "e0", 5],
        ["heal", 999, 5],
        ["marker", "posts"],
        ["zone", "attic"],
        ["slide", "gate", [0, 1, 0], 1],
        ["remove", "pawn0"],
        ["follow", "pawn0", "e1"],
        ["stop", "e1"],
        ["attach", "e1", "pawn0"],
        ["get-out", "pawn0"],
        ["weapon", "pawn0", "rifel"],
        ["respawn", 9, 1],
        ["notice", "team5", "Hi"],
        ["score", "s", "nan"],
        ["objective", "all", "", "Go"],
        ["huge-text", 5000],
        ["limit", 5, 6],
        ["pile", "pickup", 2047],
    ]));
    insta::assert_snapshot!(stage.log.join("\n"), @r#"
    end refused: no round is live, so none can be ended
    spawned 0
    person refused: the manifest has no kind of person "enemey"; did you mean `enemy`?
    person refused: x is NaN; it must be from -16000 to 16000
    place refused: y is 1000000000; it must be from -16000 to 16000
    damage refused: the amount is -5; it must be from 0 to 1000000000
    damage refused: entity 2 is gone
    heal refused: there never was an entity 999
    marker refused: map `flat` has no marker "posts"; did you mean `post`?
    zone refused: map `flat` has no zone "attic"; the choices are `home`
    slide refused: the map has no part "gate"; the choices are `door`
    remove refused: entity 1 is a player's pawn, which only the host removes
    follow refused: person 1 is a player's pawn, which only its player steers
    stop refused: entity 3 (`car`) is no person
    attach refused: entity 3 (`car`) is no prop
    get-out refused: person 1 is in no car
    weapon refused: the manifest has no weapon "rifel"; did you mean `rifle`?
    respawn refused: there is no seat 9; the roster has 1
    notice refused: there is no team 5; the manifest has 1
    score refused: score "s" is NaN; it must be a finite number
    objective refused: a key or name is one line of 1 to 64 bytes
    huge-text refused: a text of 5000 bytes is over the limit of 4096
    limit refused: the haste is 6; it must be from 0 to 5
    pile refused: the room is at its limit of 2048 entities; remove some first
    "#);
    assert_eq!((stage.room.rules().result(), stage.room.frame().entities.len()), (None, 2048));
}

#[test]
fn a_mission_cannot_corrupt_the_result() {
    let many_scores: Vec<_> = (0..40).map(|n| json!(["score", format!("s{n}"), n])).collect();
    let on = json!({"start": many_scores, "round-start.on": [["person", "civilian", [9, 0, 9]]]});
    let mut stage = Stage::coop(3, json!({"openSeats": 1_000_000, "on": on}));
    assert_eq!(stage.at(6.0).room.status("r").open, Some(vec![1]));
    stage.give(Input::Hit { seat: SeatIndex(1), target: Target::Named("civilian".into()), damage: 1.0 });
    stage.command(json!([
        ["blame", 0],
        ["blame", 1],
        ["blame", 1],
        ["blame", 99],
        ["seat-score", 1, "loot", 3],
        ["end", "Oops"]
    ]));
    stage.at(20.0).command(json!([["end", "complete"]]));
    let result = stage.result();
    assert_eq!(result.seats.iter().map(|seat| seat.sabotage).collect::<Vec<_>>(), [0, 1, 0]);
    assert_eq!((result.scores.len(), result.seats[1].scores["loot"]), (32, 3.0));
}

#[test]
fn the_mission_decides_how_many_seats_are_open_and_hears_of_gone_ones_while_nobody_is_connected() {
    let mut stage = Stage::coop(2, json!({"openSeats": 1, "on": {"tick": [["score", "ticked", 1]]}}));
    assert_eq!((stage.room.status("r").open, stage.at(5.0).room.status("r").open), (Some(vec![0]), Some(vec![1])));
    stage.give(Input::Drop(SeatIndex(1)));
    stage.at(10.0).give(Input::Drop(SeatIndex(0)));
    assert_eq!(stage.at(65.0).log.last().unwrap(), "gone [1]");
    assert_eq!(stage.at(70.0).log.last().unwrap(), "gone [0, 1]");
}

#[test]
fn what_is_one_seats_goes_only_to_it_and_again_when_it_reconnects() {
    let mut stage = Stage::new(&[0, 0, 1], json!({}), Limits::default());
    stage.at(6.0).command(json!([
        ["objective", "all", "goal", "For all"], ["objective", "team0", "goal", "For red"], ["objective", "seat1", "secret", "For one"],
        ["countdown", "team1", "Bomb", 30], ["send", "seat1", "hand", {"cards": 3}], ["notice", "seat1", "Psst"],
    ]));
    stage.at(7.0).give(Input::Drop(SeatIndex(1)));
    stage.connect(1, false);
    let seen = |seat: u32| {
        let greeting = stage.room.greeting(SeatIndex(seat));
        let [_, _, own @ .., runhost_protocol::socket::ServerMessage::Gear(_)] = &greeting[..] else {
            panic!("{greeting:?}")
        };
        json!(own).to_string()
    };
    insta::assert_snapshot!([0, 1, 2].map(seen).join("\n"), @r#"
    [{"clock":null,"markers":[],"objectives":[{"key":"goal","text":"For red"}],"type":"hud"}]
    [{"clock":null,"markers":[],"objectives":[{"key":"goal","text":"For red"},{"key":"secret","text":"For one"}],"type":"hud"},{"name":"hand","type":"data","value":{"cards":3}}]
    [{"clock":{"endsTick":2161,"label":"Bomb"},"markers":[],"objectives":[{"key":"goal","text":"For all"}],"type":"hud"}]
    "#);
    let private = stage.messages.iter().filter(|(_, message)| {
        ["For one", "cards", "Psst"].iter().any(|word| json!(message).to_string().contains(word))
    });
    assert_eq!(private.map(|(audience, _)| *audience).collect::<Vec<_>>(), [Audience::Seat(SeatIndex(1)); 3]);
    assert!(
        stage
            .messages
            .iter()
            .all(|(_, message)| !matches!(message, ServerMessage::Roster(roster) if roster.seats[0].name == "p0"))
    );
}

#[test]
fn a_player_is_sent_what_is_near_its_teammates_and_what_its_markers_follow() {
    let mut stage = Stage::new(&[0, 0, 1], json!({}), Limits::default());
    stage.at(6.0).command(json!([
        ["prop", "crate", [100, 0, 0]],
        ["prop", "crate", [500, 0, 0]],
        ["prop", "crate", [0, 0, 500]],
        ["car", "car", [-500, 0, 0]],
        ["point", "seat0", "k", "e2"],
        ["drive", "pawn1", "e3"],
        ["place", "pawn2", [0, 0, -500]],
    ]));
    let seen: Vec<_> = stage
        .at(7.0)
        .state(0)
        .entities
        .iter()
        .map(|entity| format!("{} {:.0}", entity.traits.kind, entity.position[0] + entity.position[2]))
        .collect();
    assert_eq!(seen, ["player 0", "player -501", "crate 100", "crate 500", "car -500"]);
    assert_eq!(stage.state(2).entities.len(), 1);
}

#[test]
fn a_press_lasts_a_tick_and_a_shot_is_rewound_to_the_tick_that_was_seen() {
    for (seen_ticks_ago, health) in [(0, 100), (12, 80)] {
        let mut stage = Stage::coop(2, json!({}));
        stage.at(6.0).command(json!([["place", "pawn1", [-6, 0, -20]]]));
        stage.give(Input::Play {
            seat: SeatIndex(1),
            input: InputMessage { movement: [1.0, 0.0], ..Default::default() }.into(),
        });
        while stage.pawn(1).unwrap().position[0] < 1.0 {
            stage.at(stage.room.next_tick().unwrap().due().as_secs_f64());
        }
        let seen_tick = Some(f64::from(stage.room.next_tick().unwrap().0 - seen_ticks_ago));
        for fire in [true, false] {
            stage.give(Input::Play {
                seat: SeatIndex(0),
                input: InputMessage { fire, seen_tick, ..Default::default() }.into(),
            });
        }
        assert_eq!(stage.at(9.0).pawn(1).unwrap().traits.health, Some(health));
    }
}

#[test]
fn a_respawn_brings_the_same_pawn_back_and_is_no_excuse_for_idling() {
    let mut stage = Stage::coop(1, json!({}));
    let before = stage.at(35.0).pawn(0).unwrap();
    stage.command(json!([["damage", "pawn0", 100], ["set-spawn", 0, [40, 0, 40]], ["respawn", 0, 2]]));
    assert_eq!(stage.at(37.0).pawn(0).unwrap().traits.health, Some(0));
    let after = stage.at(64.99).pawn(0).unwrap();
    assert_eq!((after.id, after.traits.health, after.position[0]), (before.id, Some(100), 40.0));
    stage.command(json!([["end", "complete"]]));
    assert_eq!(stage.result().seats[0].idle_s, 15.0);
}
