//! The navigation mesh, seen from the people who walk it.

use super::*;

/// The seconds after which its order was over, and whether that was carried out.
pub(super) fn outcome(world: &mut World, person: EntityId, seconds: u32) -> Option<(f32, bool)> {
    (1..=seconds * 60).find_map(|tick| {
        world.events.clear();
        world.step().unwrap();
        let has = |event| world.events.contains(&event);
        has(Event::OrderFinished(person)).then(|| (tick as f32 * DT, !has(Event::OrderFailed(person))))
    })
}

fn sent(world: &mut World, kind: &str, from: [f32; 3], to: [f32; 3]) -> EntityId {
    let person = world.spawn(Class::Person, kind, Placement { position: from.into(), yaw: 0.0 }).unwrap();
    world.order(person, Order::GoTo(to.into())).unwrap();
    person
}

#[track_caller]
fn assert_arrives(mut world: World, kind: &str, from: [f32; 3], to: [f32; 3], seconds: u32) -> World {
    let person = sent(&mut world, kind, from, to);
    let (outcome, end) = (outcome(&mut world, person, seconds), world.position(person));
    assert!(outcome.is_some_and(|(_, arrived)| arrived) && end.distance(to.into()) < 1.4, "{outcome:?} at {end}");
    world
}

#[test]
fn a_door_is_as_wide_as_it_is_wherever_it_lies_and_however_it_is_turned() {
    for (offset, degrees) in [(0.0, 0.0), (0.13, 0.0), (0.25, 17.0), (0.37, 45.0), (0.41, 71.0)] {
        for (width, kind, fits) in
            [(0.8, "civilian", true), (0.66, "civilian", false), (2.1, "giant", true), (1.9, "giant", false)]
        {
            let (along, across) = math::right_and_forward(f32::to_radians(degrees));
            let wall = |side: f32| {
                let Vec3 { x, z, .. } = along * (offset + side * (width + 100.0) / 2.0);
                format!("box at {x} 0 {z} size 100 4 0.2 yaw {degrees}\n")
            };
            let mut world = world_without_ground(&format!("box at 0 -1 0 size 40 1 40\n{}{}", wall(-1.0), wall(1.0)));
            let person =
                sent(&mut world, kind, (across * 5.0 + along * 4.0).into(), (across * -5.0 + along * 3.0).into());
            assert_eq!(
                outcome(&mut world, person, 8).map(|(_, arrived)| arrived),
                Some(fits),
                "{width} m at {degrees}°"
            );
        }
    }
}

#[test]
fn stairs_and_ramps_of_every_pitch_that_a_player_takes_are_found() {
    for (thing, length) in
        [("stairs", 2.2), ("stairs", 3.0), ("stairs", 5.0), ("stairs", 9.0), ("ramp", 2.6), ("ramp", 8.0)]
    {
        for width in [0.9, 3.0] {
            let map =
                format!("box at 0 0 0 size 12 3 12\n{thing} at 0.3 0 {} size {width} 3 {length}", 6.0 + length / 2.0);
            assert_arrives(world(&map), "civilian", [9.0, 0.0, 7.0], [3.0, 3.0, 3.0], 12);
        }
    }
    assert_arrives(
        world("box at 0 0 0 size 12 3 12\nstairs at 0 0 8.5 size 3 3 5"),
        "giant",
        [9.0, 0.0, 9.0],
        [3.0, 3.0, 3.0],
        12,
    );
}

#[test]
fn a_bevelled_kerb_is_a_step_like_any_other() {
    let profile = [(20.0, 0.0), (0.0, 0.0), (-0.2, 0.4), (-20.0, 0.4)];
    let vertices = profile.into_iter().flat_map(|(z, y)| [[-9.0, y, z], [9.0, y, z]]).collect();
    let triangles = [0, 2, 4].into_iter().flat_map(|a| [[a, a + 1, a + 2], [a + 1, a + 3, a + 2]]).collect();
    let mut world = world_of(vec![Collider::Mesh { vertices, triangles }]);
    let person = sent(&mut world, "civilian", [0.0, 0.0, 4.0], [1.0, 0.4, -4.0]);
    assert!(outcome(&mut world, person, 2).is_some_and(|(_, arrived)| arrived));
}

#[test]
fn the_floor_above_is_another_place_however_low_the_storey_and_far_the_stairs() {
    for (height, side) in [(2.0, 12.0), (2.4, 12.0), (3.0, 150.0)] {
        let map = format!(
            "box at 0 {} 0 size {side} 0.1 {side}\nramp at 0 0 {} size 3 {height} 5",
            height - 0.1,
            side / 2.0 + 2.5
        );
        let world = assert_arrives(world(&map), "civilian", [1.0, 0.0, -3.0], [1.0, height, -3.0], 50);
        assert_near(world.entities()[0].position.y, height, 0.01);
    }
}

#[test]
fn a_person_keeps_to_a_narrow_winding_bridge_at_any_speed_and_jumps_down_a_ledge() {
    let bridge = "box at 0 -1 0 size 4 1 4\nbox at 0 -1 -7 size 0.8 1 10\nbox at 5.4 -1 -11.6 size 10 1 0.8\nbox at 10 -1 -6.2 size 0.8 1 10\nbox at 0 -9 0 size 60 0.1 0.1\nbox at 0 -9 0 size 0.1 0.1 60";
    for kind in ["civilian", "sprinter"] {
        let mut world = world_without_ground(bridge);
        let person = sent(&mut world, kind, [1.5, 0.0, 1.5], [10.0, 0.0, -2.0]);
        assert!(world.track(person, 10.0).iter().all(|at| at.y > -0.01) && world.position(person).z > -3.5, "{kind}");
    }
    assert_arrives(world("box at 0 0 0 size 6 3 6"), "civilian", [0.0, 3.0, 0.0], [9.0, 0.0, 2.0], 6);
}

#[test]
fn fixed_props_and_parked_cars_are_gone_round_without_a_bump_and_a_part_can_be_a_bridge() {
    let mut world = world("");
    world.spawn(Class::Prop, "wall", at(0.0, 0.0)).unwrap();
    (0..3).for_each(|n| _ = world.spawn(Class::Car, "car", at(6.0, 4.3 - n as f32 * 4.3)).unwrap());
    world.run(2.0);
    // The shortest way is 27.5 m.
    assert_arrives(world, "civilian", [-6.0, 0.0, 0.0], [14.0, 0.0, 0.0], 7);

    let mut world = world_without_ground(
        "box at 0 -1 0 size 20 1 10 repeat 2 step 0 0 -20\npart bridge at 30 -0.9 -10 size 3 1 11",
    );
    let person = sent(&mut world, "civilian", [-8.0, 0.0, 0.0], [-8.0, 0.0, -20.0]);
    assert!(outcome(&mut world, person, 5).is_none() && world.position(person).y == 0.0);
    world.move_part("bridge", Vec3::X * -25.0, 1.0).unwrap();
    assert!(outcome(&mut world, person, 12).is_some_and(|(_, arrived)| arrived));
}

#[test]
fn a_driver_goes_round_parked_cars_and_keeps_off_a_footbridge() {
    let mut world = world_without_ground(
        "box at 0 -1 0 size 90 1 30 repeat 2 step 0 0 -40\nbox at 0 -1 -20 size 1 1 10\nbox at 35 -1 -20 size 8 1 10",
    );
    (0..3).for_each(|n| _ = world.spawn(Class::Car, "car", at(15.0, -12.0 + n as f32 * 4.4)).unwrap());
    let (car, driver) = (
        world.spawn(Class::Car, "car", at(0.0, 5.0)).unwrap(),
        world.spawn(Class::Person, "civilian", at(0.0, 5.0)).unwrap(),
    );
    world.board(driver, car, true).unwrap();
    world.run(2.0);
    world.order(driver, Order::DriveTo { place: Vec3::new(0.0, 0.0, -45.0), speed: 12.0 }).unwrap();
    assert!(outcome(&mut world, driver, 25).is_some_and(|(_, arrived)| arrived), "{}", world.position(car));
    assert_eq!(world.health(car), 600.0);
}

#[test]
fn an_order_that_cannot_be_met_ends_soon_or_after_a_wait_if_a_way_might_open() {
    let give_up = |map: &str, waits_for_good| {
        let mut world = world(&format!("box at 0 0 0 size 6 4 6\n{map}"));
        world.setup.waits_for_good = waits_for_good;
        let person = sent(&mut world, "civilian", [0.0, 0.0, 12.0], [0.0, 4.0, 0.0]);
        outcome(&mut world, person, 40).map(|(seconds, arrived)| (seconds.round(), arrived))
    };
    let ramp = "part ramp at 50 0 0 size 1 1 1";
    assert_eq!(
        [give_up("", false), give_up("", true), give_up(ramp, false), give_up(ramp, true)],
        [Some((3.0, false)), Some((3.0, false)), Some((22.0, false)), None]
    );
}

#[test]
fn hopeless_searches_hold_up_nobody_else() {
    let mut world =
        world("box at 0 0 0 size 6 4 6\nbox at -190 0 -190 size 2 3 2 repeat 39 step 10 0 0 repeat 39 step 0 0 10");
    (0..60).for_each(|n| _ = sent(&mut world, "civilian", [n as f32 - 30.0, 0.0, 15.0], [0.0, 4.0, 0.0]));
    world.run(0.5);
    let before = world.work_done();
    let person = sent(&mut world, "civilian", [50.0, 0.0, 5.0], [50.0, 0.0, -5.0]);
    let (seconds, arrived) = outcome(&mut world, person, 3).unwrap();
    let work_a_tick = (world.work_done() - before) as f32 / (seconds * 60.0);
    assert!(arrived && (250_000.0..450_000.0).contains(&work_a_tick), "{work_a_tick}");
}

#[test]
fn a_map_over_the_limit_has_no_mesh_and_its_people_head_straight_on() {
    for mut budget in [MeshBudget::of(1000, usize::MAX), MeshBudget::of(u64::MAX, 10)] {
        let mut terrain = terrain("box at 0 -1 0 size 400 1 400");
        assert!(!terrain.make_meshes(&kinds(), &mut budget));
        let mut world = World::new(Arc::new(terrain), Arc::new(kinds()), setup());
        world.live = true;
        assert_arrives(world, "civilian", [0.0; 3], [9.0, 0.0, 9.0], 4);
    }
}

#[test]
fn hopeless_searches_barely_hold_up_a_long_one() {
    let pillars = "box at -190 0 -190 size 2 3 2 repeat 39 step 10 0 0 repeat 39 step 0 0 10";
    let waits = [0, 30].map(|crowd| {
        let mut world = world(&format!("box at 5 0 95 size 4 4 4\nbox at 0 0 5 size 380 3 0.3\n{pillars}"));
        (0..crowd).for_each(|n| _ = sent(&mut world, "civilian", [n as f32 - 30.0, 0.0, 55.0], [5.0, 4.0, 95.0]));
        world.run(1.0);
        let person = sent(&mut world, "civilian", [5.0, 0.0, 2.0], [5.0, 0.0, 8.0]);
        world.track(person, 6.0).iter().position(|at| at.distance(Vec3::new(5.0, 0.0, 2.0)) > 0.3).unwrap()
    });
    assert!(waits[0] > 15 && waits[1] < waits[0] * 2, "{waits:?}");
}

#[test]
fn one_who_is_knocked_off_a_ramp_goes_back_to_its_foot() {
    let mut world = world("box at 0 2.5 0 size 12 0.1 12\nramp at 0 0 9 size 3 2.6 6");
    let person = sent(&mut world, "civilian", [0.0, 0.0, 14.0], [0.0, 2.6, 0.0]);
    world.run(0.7);
    world.place(person, at(0.0, 3.0)).unwrap();
    assert!(outcome(&mut world, person, 15).is_some_and(|(_, arrived)| arrived));
    assert_near(world.position(person).y, 2.6, 0.01);
}

#[test]
fn a_way_that_is_tried_again_and_again_ends_one_way_or_the_other() {
    let mut world = world("box at 0 0 0 size 12 3 12\nstairs at 0 0 7.5 size 4 3 3");
    let giant = sent(&mut world, "giant", [9.0, 0.0, 9.0], [3.0, 3.0, 3.0]);
    assert!(outcome(&mut world, giant, 90).is_some());
}

#[test]
fn a_walker_who_comes_at_a_ramp_from_the_side_gets_on_at_the_first_try() {
    for (height, width, length) in [(1.95, 3.0, 5.0), (2.0, 3.0, 5.0), (2.63, 2.4, 5.4), (3.0, 1.5, 7.0)] {
        let map = format!(
            "box at 0 {} 0 size 12 0.1 12\nramp at 0 0 {} size {width} {height} {length}",
            height - 0.1,
            6.0 + length / 2.0
        );
        for start in 0..12 {
            let (mut world, x) = (world(&map), start as f32 * 0.3 - 1.4);
            world.run(start as f32 * DT);
            assert_arrives(world, "civilian", [x, 0.0, -3.0], [x, height, -3.0], 9);
        }
    }
}

#[test]
fn a_driver_lines_up_with_a_ramp_that_it_has_to_turn_round_for() {
    for start in [at(20.0, 0.0), at(0.0, 0.0), at(-25.0, 25.0), at(-9.0, -30.0)] {
        let mut world = world("box at 0 3.7 0 size 30 0.3 30\nramp at 0 0 22.5 size 6 4 15");
        let (car, driver) =
            (world.spawn(Class::Car, "car", start).unwrap(), sent(&mut world, "civilian", [50.0; 3], [0.0; 3]));
        world.board(driver, car, true).unwrap();
        world.order(driver, Order::DriveTo { place: Vec3::Y * 4.0, speed: 10.0 }).unwrap();
        let outcome = outcome(&mut world, driver, 25);
        assert!(
            outcome.is_some_and(|(_, arrived)| arrived) && world.position(car).y > 4.0,
            "{}: {outcome:?}",
            start.position
        );
    }
}
