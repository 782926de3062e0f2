//! Weapons, blasts and blame. The first pawn is entity 1, and stands at the origin facing -z.

use runhost_protocol::*;
use serde_json::json;

use crate::harness::*;

/// Its first pawn is a scout, with a revolver, a launcher, a bat and grenades.
fn armed(seats: usize, events: &[&str]) -> Stage {
    let mut stage = Stage::reporting(seats, events);
    stage.command(json!([["pawn-kind", 0, "scout"], ["respawn", 0, 0]]));
    stage.wait(0.2);
    stage
}

fn fire_once(stage: &mut Stage, weapon: u8, pitch: f32, seconds: f64) -> Vec<String> {
    stage
        .input(0, json!({"weapon": weapon, "fire": true, "look": [0, pitch]}))
        .input(0, json!({"look": [0, pitch]}))
        .wait(seconds)
}

fn finish(stage: &mut Stage, verdict: &str) -> RunResult {
    stage.command(json!([["end", verdict]]));
    stage.wait(9.0);
    stage.result()
}

#[test]
fn a_magazine_empties_reloads_and_runs_out() {
    let mut stage = armed(1, &["shots"]);
    let ammo = |stage: &Stage| {
        let revolver = &stage.room.gear(SeatIndex(0)).weapons.as_ref().unwrap()[0];
        (revolver.loaded.unwrap(), revolver.spare)
    };
    assert_eq!(stage.input(0, json!({"fire": true})).wait(1.0).len(), 3);
    assert!(ammo(&stage) == (0, Some(4)) && stage.room.gear(SeatIndex(0)).reloaded_tick.is_some());
    assert_eq!((stage.wait(9.0).len(), ammo(&stage)), (4, (0, Some(0))));
    stage.input(0, json!({})).command(json!([["ammo", "pawn0", "revolver", 1]]));
    stage.input(0, json!({"reload": true})).input(0, json!({})).wait(1.1);
    assert_eq!(ammo(&stage), (3, None));
    stage.assert_replays();
}

#[test]
fn weapons_are_given_switched_and_taken() {
    let mut stage = Stage::reporting(1, &["shots"]);
    assert_eq!((&stage.room.gear(SeatIndex(0)).weapons, stage.entity(1).traits.weapon), (&None, None));
    stage.command(json!([["give", "pawn0", "bat"], ["give", "pawn0", "pistol"]]));
    let in_hand = |stage: &mut Stage, slot| fire_once(stage, slot, 0.0, 1.1)[0].split(' ').nth(1).unwrap().to_owned();
    assert_eq!([0, 3, 9, 2].map(|slot| in_hand(&mut stage, slot)), ["rifle", "pistol", "pistol", "bat"]);
    stage.command(json!([["take", "pawn0", "rifle"]]));
    assert_eq!(stage.entity(1).traits.weapon.as_deref(), Some("bat"));
    stage.command(json!([["take", "pawn0", "bat"], ["take", "pawn0", "pistol"]]));
    assert_eq!((fire_once(&mut stage, 1, 0.0, 1.0).len(), stage.entity(1).traits.weapon.as_deref()), (0, Some("")));
}

#[test]
fn a_swing_hits_all_in_its_arc_and_throws_them_but_not_through_a_wall() {
    let mut stage = armed(1, &["wounds"]);
    let people = [[-0.8, 0.0, -1.3], [0.8, 0.0, -1.3], [0.0, 0.0, 1.5], [0.0, 0.0, -3.5]]
        .map(|at| json!(["person", "civilian", at]));
    stage.command(json!(people));
    let mut log = fire_once(&mut stage, 3, 0.0, 1.1);
    log.sort();
    assert_eq!(log, ["wound 2 by 1 25 Some(\"bat\") false", "wound 3 by 1 25 Some(\"bat\") false"]);
    assert!(stage.entity(2).position[2] < -2.3);
    stage.command(json!([["place", "e0", [0, 0, -1.6]], ["prop", "bar", [0, 1, -0.8]]]));
    assert_eq!(fire_once(&mut stage, 3, 0.0, 1.1), [""; 0]);
}

#[test]
fn a_rocket_flies_and_its_blast_falls_off_and_stops_at_walls() {
    let mut stage = Stage::reporting(1, &["wounds", "shots"]);
    let people = [[-27.0, 0.0, 0.0], [-29.0, 0.0, 3.35], [-31.5, 0.0, 0.0], [-20.0, 0.0, 3.0]]
        .map(|at| json!(["person", "giant", at]));
    stage.command(json!(people));
    assert_eq!(
        stage.command(json!([["shoot", "launcher", [-14.5, 1, -1], [-1, 0, 0], null, "pawn0"]])),
        ["shoot -> Some(Prop(Entity(6)))"]
    );
    stage.wait(0.25);
    stage.assert_at(6, [-22.0, 1.0, -1.0], 0.1);
    let log = stage.wait(0.5);
    assert_eq!(
        log,
        [
            "wound 2 by 1 46 Some(\"launcher\") false",
            "wound 3 by 1 16 Some(\"launcher\") false",
            "shot launcher by 1 hit - None at -29.5,1,-1"
        ]
    );
    assert!(stage.entity(2).position[0] > -26.5 && stage.room.frame().entities.len() == 5);
    assert_eq!(stage.room.take_frame().unwrap().blasts.len(), 1);
}

#[test]
fn a_grenade_bounces_and_goes_off_when_its_time_is_up() {
    let mut stage = armed(1, &["shots"]);
    assert_eq!(fire_once(&mut stage, 4, 0.3, 1.9), [""; 0]);
    let [_, height, ahead] = stage.entity(2).position;
    assert!(height < 0.2 && ahead < -6.0, "{height} {ahead}");
    assert!(stage.wait(0.2)[0].starts_with("shot grenades by 1 hit -"));
}

#[test]
fn the_seat_behind_a_chain_of_barrels_is_to_blame_for_team_damage_and_sabotage() {
    let mut stage = Stage::coop(2, json!({"on": {"tick": [["blame-killer", 5]]}, "gameOver": "Over"}));
    stage.at(6.0).command(json!([
        ["prop", "drum", [0, 1, -20]],
        ["set", "e0", "gravity", 0],
        ["prop", "drum", [3.5, 0, -20]],
        ["person", "enemy", [4, 0, -19]],
        ["place", "pawn1", [7, 0, -20]],
    ]));
    stage.input(0, json!({"fire": true})).input(0, json!({})).wait(9.0);
    let seat = &stage.result().seats[0];
    assert!(seat.team_damage > 10.0 && seat.sabotage == 1, "{seat:?}");
    assert!(
        stage
            .room
            .frame()
            .entities
            .iter()
            .filter(|entity| &*entity.traits.kind == "drum")
            .map(|drum| drum.traits.health)
            .eq([Some(0); 2])
    );
    stage.assert_replays();
}

#[test]
fn whoever_throws_a_car_onto_a_teammate_is_to_blame() {
    let mut stage = Stage::reporting(2, &[]);
    stage.command(json!([["car", "car", [3, 0, -6]]]));
    stage.wait(1.0);
    stage.command(json!([["impulse", "e0", [0, 0, 20_000], null, "pawn0"]]));
    stage.wait(1.0);
    assert!(finish(&mut stage, "complete").seats[0].team_damage > 20.0);
}

#[test]
fn rules_of_harm_spare_a_side_but_not_oneself_and_the_invulnerable_show_no_health() {
    let mut stage = Stage::reporting(2, &["wounds"]);
    stage.command(json!([
        ["allow-harm", "team0", "team0", false],
        ["person", "civilian", [1, 0, 1]],
        ["person", "civilian", [1, 0, -1]],
        ["set", "e1", "invulnerable", 1]
    ]));
    stage.command(json!([
        ["explode", [1, 0, 0], 50, 10, 0, "pawn0"],
        ["hurt", "pawn1", 5, "pawn0"],
        ["damage", "e1", 5]
    ]));
    let targets: Vec<String> = stage.wait(0.1).iter().map(|line| line[..7].to_owned()).collect();
    assert_eq!(targets, ["wound 1", "wound 3"]);
    assert_eq!((stage.entity(4).traits.health, stage.entity(2).traits.health), (None, Some(100)));
    stage.command(json!([["allow-harm", "team0", "team0", true], ["hurt", "pawn1", 5, "pawn0"]]));
    assert_eq!(finish(&mut stage, "complete").seats[0].team_damage, 5.0);
}

#[test]
fn a_turret_shoots_out_of_itself_and_a_shot_names_the_part_that_it_hits() {
    let mut stage = Stage::reporting(1, &["shots"]);
    stage.command(json!([["prop", "bar", [20, 0.5, 0]], ["shoot", "rifle", [20, 1, 0], [1, 0, 0], "e0"]]));
    assert_eq!(stage.wait(0.1), ["shoot -> None", "shot rifle by - hit - Some(\"door\") at 29.5,1,0"]);
}

#[test]
fn no_more_projectiles_fly_than_the_limit() {
    let mut stage = Stage::reporting(1, &[]);
    let shot = json!(["shoot", "launcher", [0, 50, 0], [0, 1, 0]]);
    stage.command(json!([["flood", bounds::PROJECTILES, shot]]));
    assert!(stage.command(json!([shot]))[0].contains("limit of projectiles"));
    stage.wait(3.0);
    assert!(stage.command(json!([shot]))[0].contains("Some(Prop"));
}

#[test]
fn a_driver_who_drives_on_after_a_shove_answers_for_the_car_and_so_does_one_who_was_only_tapped() {
    for shoved_after_s in [0.0, 2.0] {
        let mut stage = Stage::reporting(3, &[]);
        stage.command(json!([["car", "car", [50, 0, 0]], ["drive", "pawn0", "e0"], ["place", "pawn1", [50, 0, -25]]]));
        stage.wait(1.0);
        stage.input(0, json!({"move": [0, 1]})).wait(shoved_after_s);
        stage.command(json!([["impulse", "e0", [0, 0, -2400], null, "pawn2"]]));
        stage.wait(3.0);
        let hurt: Vec<_> = finish(&mut stage, "complete").seats.iter().map(|seat| seat.team_damage > 0.0).collect();
        assert_eq!(hurt, [true, false, false], "{shoved_after_s}");
    }
}

#[test]
fn a_grenade_that_falls_out_of_the_world_does_not_come_back() {
    let mut stage = Stage::reporting(1, &["shots", "wounds"]);
    stage.command(json!([["shoot", "grenades", [0, -2, 0], [0, -1, 0]], ["velocity", 2, [0, -50, 0]]]));
    let log = stage.wait(3.0);
    let height: f32 = log[1].split(',').nth(1).unwrap().parse().unwrap();
    assert!(log.len() == 2 && height < -10.0, "{log:?}");
}

#[test]
fn shots_at_one_maps_parts_are_not_told_on_the_next() {
    let mut stage = Stage::coop(1, json!({"on": {"round-start.pre": [["report", "shots"]]}}));
    stage.at(6.0).command(json!([["switch", "busy"], ["shoot", "rifle", [20, 1, 0], [1, 0, 0]], ["end", "next"]]));
    assert!(!stage.wait(9.0).iter().any(|line| line.starts_with("shot")));
    assert_eq!(stage.room.map(), "busy");
}
