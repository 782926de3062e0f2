use super::*;

const FIRE: Controls = Controls { fire: true, jump: false, ..NEUTRAL };

/// Where a pawn is after walking towards -z.
fn after_walking(blockout: &str, seconds: f32) -> Vec3 {
    let mut world = world(blockout);
    let pawn = world.pawn(at(0.0, 0.0));
    world.hold(pawn, keys(0.0, 1.0), seconds);
    world.position(pawn)
}

#[test]
fn a_person_walks_at_its_speed_and_no_faster_on_a_diagonal() {
    let mut world = world("");
    let pawn = world.pawn(at(0.0, 0.0));
    world.hold(pawn, keys(1.0, 1.0), 2.0);
    assert_near(world.get(pawn).unwrap().velocity.length(), 5.5, 0.001);
    assert!(world.position(pawn).x > 7.0 && world.position(pawn).z < -7.0);
}

#[test]
fn a_jump_rises_over_a_metre_and_lands() {
    let mut world = world("");
    let pawn = world.pawn(at(0.0, 0.0));
    world.run(0.1);
    world.hold(pawn, Controls { jump: true, ..keys(0.0, 0.0) }, 0.35);
    assert_near(world.position(pawn).y, 1.28, 0.05);
    world.hold(pawn, keys(0.0, 0.0), 1.0);
    assert_near(world.position(pawn).y, 0.0, 0.001);
}

#[test]
fn a_person_climbs_kerbs_stairs_and_ramps() {
    let landing = "box at 0 0 -28 size 8 3 40\n";
    assert_near(after_walking("box at 0 0 -12 size 8 0.4 20", 2.0).y, 0.4, 0.01);
    assert_near(after_walking(&format!("{landing}stairs at 0 0 -5.5 size 2 3 5"), 3.0).y, 3.0, 0.01);
    assert_near(after_walking(&format!("{landing}ramp at 0 0 -6 size 2 3 4"), 3.0).y, 3.0, 0.01);
}

#[test]
fn a_person_stops_at_a_wall_a_ledge_and_a_steep_slope() {
    assert_near(after_walking("box at 0 0 -3 size 8 3 0.02", 3.0).z, -2.64, 0.01);
    assert_near(after_walking("box at 0 0 -8 size 8 0.8 10", 3.0).y, 0.0, 0.01);
    assert!(after_walking("ramp at 0 0 -5 size 8 6 4", 5.0).y < 0.6);
}

#[test]
fn a_person_slides_along_a_wall() {
    let end = after_walking("box at 0 0 -3 size 60 3 1 yaw 45", 3.0);
    assert!(end.x > 5.0 && end.z < -7.0, "{end}");
}

#[test]
fn nobody_leaves_the_world() {
    assert_near(after_walking("", 60.0).z, -199.8, 0.01);
    let mut world = world_without_ground("box at 0 -1 0 size 4 1 4\nbox at 0 -1 -40 size 4 1 4");
    let pawn = world.pawn(at(0.0, 0.0));
    world.hold(pawn, keys(0.0, 1.0), 1.0);
    assert!(world.position(pawn).y < -1.0);
    world.hold(pawn, keys(0.0, 0.0), 3.0);
    assert_near(world.position(pawn).y, 0.0, 0.01);
}

#[test]
fn no_push_takes_a_person_through_a_thin_wall() {
    let mut world = world("box at 0 0 -3 size 80 30 0.02");
    let pawn = world.pawn(at(0.0, 0.0));
    for _ in 0..60 {
        world.push(pawn, Vec3::NEG_Z * 1000.0).unwrap();
        world.step().unwrap();
    }
    assert!(world.position(pawn).z > -3.0);
}

#[test]
fn people_in_one_spot_part_and_a_person_pushes_a_crate() {
    let mut world = world("");
    let [a, b] = [0, 1].map(|_| world.pawn(at(0.0, 0.0)));
    world.run(1.0);
    assert!(world.position(a).distance(world.position(b)) > 0.69);
    let pusher = world.pawn(at(20.0, 0.0));
    let load = world.spawn(Class::Prop, "crate", at(20.0, -2.0)).unwrap();
    world.hold(pusher, keys(0.0, 1.0), 2.0);
    assert!(world.position(load).z < -3.0);
}

#[test]
fn a_weapon_has_its_damage_rate_and_range_and_walls_stop_it() {
    let shots_at = |blockout: &str, z: f32| {
        let mut world = world(blockout);
        let (shooter, target) = (world.pawn(at(0.0, 0.0)), world.pawn(at(0.0, z)));
        world.hold(shooter, FIRE, 0.8);
        (world.shots.len(), world.health(target))
    };
    assert_eq!(shots_at("", -70.0), (4, 20.0));
    assert_eq!(shots_at("", -81.0), (4, 100.0));
    assert_eq!(shots_at("box at 0 0 -5 size 2 3 0.1", -10.0), (4, 100.0));
}

#[test]
fn damage_has_no_overkill_and_none_is_dealt_unless_live() {
    let mut world = world("");
    let pawn = world.pawn(at(0.0, 0.0));
    world.live = false;
    world.damage(pawn, 30.0, None).unwrap();
    world.live = true;
    [150.0, 10.0].into_iter().for_each(|amount| world.damage(pawn, amount, None).unwrap());
    assert_eq!(world.hits().iter().map(|hit| (hit.damage, hit.killed)).collect::<Vec<_>>(), [(100.0, true)]);
    world.hold(pawn, keys(0.0, 1.0), 1.0);
    assert_eq!(world.position(pawn).z, 0.0);
}

#[test]
fn a_shot_is_rewound_by_the_shooters_lag_up_to_a_quarter_second() {
    let hits = |ticks_ago: u32, lag: u32| {
        let mut world = world("");
        let (shooter, runner) = (world.pawn(at(0.0, 0.0)), world.pawn(at(-8.0, -20.0)));
        world.set_controls(runner, keys(1.0, 0.0), 0);
        while world.position(runner).x < 0.0 {
            world.step().unwrap();
        }
        (1..ticks_ago).for_each(|_| world.step().unwrap());
        world.set_controls(shooter, FIRE, lag);
        world.step().unwrap();
        world.health(runner) < 100.0
    };
    assert_eq!([hits(12, 0), hits(12, 12), hits(15, 15), hits(30, 30)], [false, true, true, false]);
}

#[test]
fn a_carried_prop_is_dropped_where_its_carrier_dies() {
    let mut world = world("");
    let (pawn, flag) = (world.pawn(at(0.0, 0.0)), world.spawn(Class::Prop, "pickup", at(9.0, 9.0)).unwrap());
    world.attach(flag, pawn).unwrap();
    world.hold(pawn, keys(0.0, 1.0), 2.0);
    assert!(world.position(flag).y > 1.8);
    world.damage(pawn, 100.0, None).unwrap();
    assert_eq!(world.get(flag).unwrap().parent, None);
    assert!(world.position(flag).distance(world.position(pawn) + Vec3::Y * 0.3) < 0.01);
}

#[test]
fn zones_pickups_and_uses_are_reported_once() {
    let mut world = world("zone z at 0 0 -5 size 4 3 2\nbox at 1 0 0 size 0.1 3 4");
    let pawn = world.pawn(at(0.0, 0.0));
    let [coin, lever, walled] =
        [(0.0, -8.0), (-1.8, 0.0), (1.5, 0.0)].map(|(x, z)| world.spawn(Class::Prop, "pickup", at(x, z)).unwrap());
    world.set_pickup(coin, true).unwrap();
    [lever, walled].into_iter().for_each(|prop| world.set_prompt(prop, Some("Pull")).unwrap());
    world.hold(pawn, Controls { interact: true, ..keys(0.0, 1.0) }, 3.0);
    let crossed = |entered| Event::Crossed { entity: pawn, zone: 0, entered };
    assert_eq!(
        world.events,
        [Event::Used { pawn, target: lever }, crossed(true), crossed(false), Event::PickedUp { pawn, prop: coin }]
    );
}

#[test]
fn the_entity_limit_holds_at_its_edge_but_keeps_no_pawn_out() {
    let mut world = world("");
    (0..64).for_each(|_| _ = world.spawn(Class::Prop, "pickup", at(0.0, 0.0)).unwrap());
    assert!(world.spawn(Class::Car, "car", at(0.0, 0.0)).unwrap_err().contains("limit of 64 entities"));
    world.pawn(at(0.0, 0.0));
    assert_eq!(world.entities().len(), 65);
}
