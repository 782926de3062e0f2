//! Cracks, pits, ceilings and the way back into the world.

use super::*;

const JUMP: Controls = Controls { fire: false, jump: true, ..NEUTRAL };

/// A pit with this many sides, `depth` below a plain, as one mesh.
fn funnel(sides: u32, degrees: f32, depth: f32) -> World {
    let radius = depth / libm::tanf(degrees.to_radians()) / libm::cosf(PI / sides as f32);
    let ring = |radius: f32| {
        (0..sides).map(move |n| (math::right_and_forward(n as f32 * 2.0 * PI / sides as f32).0 * radius).to_array())
    };
    let vertices = [[0.0, -depth, 0.0]].into_iter().chain(ring(radius)).chain(ring(60.0)).collect();
    let side = |a: u32| {
        let (a, b) = (a + 1, (a + 1) % sides + 1);
        [[0, a, b], [a, a + sides, b + sides], [a, b + sides, b]]
    };
    world_of(vec![Collider::Mesh { vertices, triangles: (0..sides).flat_map(side).collect() }])
}

#[test]
fn a_player_stands_in_any_pit_and_jumps_out_of_a_shallow_one() {
    for (sides, degrees) in
        [3, 4, 7, 24].into_iter().flat_map(|sides| [52.0, 60.0, 70.0, 80.0].map(|degrees| (sides, degrees)))
    {
        let mut world = funnel(sides, degrees, 0.9);
        let pawn = world.pawn(Placement { position: Vec3::new(0.05, 2.0, 0.1), yaw: 0.0 });
        world.run(2.0);
        let stood = world.position(pawn);
        assert!(world.get(pawn).unwrap().own_motion().grounded && stood.y > -0.95, "{sides} at {degrees}°: {stood}");
        world.hold(pawn, JUMP, 0.2);
        world.hold(pawn, keys(0.0, 1.0), 1.5);
        assert!(world.position(pawn).z < -3.0, "{sides} at {degrees}°: {}", world.position(pawn));
    }
}

#[test]
fn a_player_stands_in_a_trench_and_between_a_slope_and_a_wall() {
    let slope = "ramp at 0 0 -1 size 20 4 2\n";
    for other in
        ["ramp at 0 0 1 size 20 4 2 yaw 180", "box at 0 0 0.5 size 20 4 1", "ramp at 0 0 0.2 size 20 4 0.4 yaw 180"]
    {
        let mut world = world(&format!("{slope}{other}"));
        let pawn = world.pawn(Placement { position: Vec3::new(0.0, 5.0, -0.7), yaw: 0.0 });
        world.run(3.0);
        let stood = world.position(pawn);
        assert!(world.get(pawn).unwrap().own_motion().grounded && (-0.01..1.5).contains(&stood.y), "{other}: {stood}");
        world.hold(pawn, keys(1.0, 0.0), 4.0);
        assert!(world.position(pawn).x > 10.5, "{other}: {}", world.position(pawn));
    }
}

#[test]
fn jumping_climbs_no_steep_slope_and_no_corner_of_two() {
    for map in ["ramp at 0 0 -5 size 8 8 4", "ramp at 0 0 -3 size 12 12 4 yaw 45\nramp at 0 0 -3 size 12 12 4 yaw -45"]
    {
        let mut world = world(map);
        let pawn = world.pawn(at(0.0, 6.0));
        world.set_controls(pawn, Controls { jump: true, ..keys(0.0, 1.0) }, 0);
        let highest = world.track(pawn, 10.0).iter().map(|at| at.y).fold(0.0, f32::max);
        assert!((1.0..2.5).contains(&highest), "{map}: {highest}");
    }
}

#[test]
fn walking_into_a_steep_slope_ends_calmly_at_its_foot() {
    for height in [5, 8, 16] {
        let mut world = world(&format!("ramp at 0 0 -5 size 8 {height} 4"));
        let pawn = world.pawn(at(0.0, 0.0));
        world.hold(pawn, keys(0.0, 1.0), 2.0);
        let (rest, track) = (world.position(pawn), world.track(pawn, 1.0));
        assert!(rest.y < 0.3 && track.iter().all(|at| at.distance(rest) < 0.01), "{height}: {:?}", &track[..8]);
    }
}

#[test]
fn no_crack_narrower_than_a_foot_sinks_a_person_or_a_wheel() {
    for gap in [0.001, 0.01, 0.1, 0.4] {
        let slabs = format!(
            "box at {0} -0.6 {0} size 40 0.6 40 repeat 2 step {1} 0 0 repeat 2 step 0 0 {1}",
            -20.0 - gap / 2.0,
            40.0 + gap
        );
        let mut world = world_without_ground(&format!("{slabs}\nbox at 0 -1.6 0 size 80 1 80"));
        let [placed, dropped] = [Vec3::new(0.0, 0.0, 8.0), Vec3::new(9.0, 3.0, 0.0)]
            .map(|position| world.pawn(Placement { position, yaw: 0.0 }));
        world.set_controls(placed, keys(0.0, 1.0), 0);
        assert!(world.track(placed, 3.0).iter().all(|at| at.y.abs() < 0.001), "{gap}");
        assert_near(world.position(dropped).y, 0.0, 0.001);
        if gap <= 0.1 {
            let (driver, car) = world.driven(at(0.855, 35.0));
            world.set_controls(driver, keys(0.0, 0.4), 0);
            assert!(world.track(car, 3.0).iter().all(|at| at.y > 0.85), "{gap}");
            assert_near(world.get(car).unwrap().angles()[2], 0.0, 0.01);
        }
    }
}

#[test]
fn no_part_squeezes_a_person_through_the_map_or_keeps_it_inside() {
    let room = "box at 0 5 0 size 30 0.1 30\nbox at 6 0 0 size 0.1 5 30\n";
    let crushers = [
        ("part p at 0 0 0 size 4 0.3 4", Vec3::Y * 4.6),
        ("part p at 0 -3.7 0 size 6 4 6", Vec3::Y * 4.7),
        ("part p at 0 2.5 0 size 4 2.4 4", Vec3::Y * -2.5),
        ("part p at -3 0 0 size 3 5 6", Vec3::X * 7.45),
        ("part p at -1 0 0 size 0.1 5 6", Vec3::X * 6.9),
    ];
    for ((part, to), seconds) in
        crushers.into_iter().flat_map(|crusher| [0.0, 0.3, 1.0, 6.0].map(|seconds| (crusher, seconds)))
    {
        let mut world = world(&format!("{room}{part}"));
        let pawn = world.pawn(Placement { position: Vec3::new(0.2, 0.3, 0.1), yaw: 0.0 });
        world.run(0.5);
        world.move_part("p", to, seconds).unwrap();
        let track = world.track(pawn, seconds + 3.0);
        let is_in_the_room = |at: &Vec3| (-0.01..3.3).contains(&at.y) && at.x < 5.7;
        assert!(
            track.iter().all(is_in_the_room),
            "{part} in {seconds} s: {:?}",
            track.iter().find(|at| !is_in_the_room(at))
        );
        assert!(world.depth_in_solids(pawn) < 0.16, "{part} in {seconds} s: {}", world.position(pawn));
    }
}

#[test]
fn a_door_that_closes_on_a_person_leaves_it_on_its_side_of_the_wall() {
    let mut world = world("box at 1 0 0 size 0.1 3 30\npart door at 0 0 0 size 1.9 3 4");
    world.block_part("door", false).unwrap();
    let pawn = world.pawn(at(0.55, 0.0));
    world.run(0.5);
    world.block_part("door", true).unwrap();
    world.run(2.0);
    assert!(world.position(pawn).x < 0.7 && world.depth_in_solids(pawn) < 0.06, "{}", world.position(pawn));
}

#[test]
fn a_step_under_a_low_ceiling_is_not_taken() {
    let mut world = world("box at 0 0 -8 size 8 0.45 10\nbox at 0 1.9 -5 size 8 0.02 20");
    let pawn = world.pawn(at(0.0, 0.0));
    world.set_controls(pawn, Controls { jump: true, ..keys(0.0, 1.0) }, 0);
    assert!(world.track(pawn, 3.0).iter().all(|at| at.y < 0.16 && at.z > -3.1));
    world.hold(pawn, keys(0.0, -1.0), 1.0);
    assert!(world.position(pawn).z > 0.0);
}

#[test]
fn what_stood_on_a_bridge_that_goes_is_put_back_on_solid_ground() {
    let mut world = world_without_ground(
        "box at 0 -1 0 size 20 1 20 repeat 2 step 0 0 -60\npart bridge at 0 -1 -30 size 12 1 40\nspawn at 0 0 0",
    );
    let pawn = world.pawn(at(0.0, -20.0));
    let things = [(Class::Person, "civilian", -25.0), (Class::Car, "car", -30.0), (Class::Prop, "crate", -35.0)];
    let mut all: Vec<_> =
        things.into_iter().map(|(class, kind, z)| world.spawn(class, kind, at(0.0, z)).unwrap()).collect();
    all.extend([pawn, world.spawn(Class::Prop, "crate", at(9.0, -30.0)).unwrap()]);
    world.run(5.0);
    world.block_part("bridge", false).unwrap();
    world.run(10.0);
    for id in all {
        assert!(world.track(id, 3.0).iter().all(|at| at.y > -0.01 && at.z > -10.0), "{id}: {}", world.position(id));
    }
}

#[test]
fn one_who_falls_from_a_part_that_is_still_there_is_put_back_on_it() {
    let mut world = world_without_ground(
        "box at 0 -1 0 size 40 1 4 repeat 2 step 0 0 -60\npart raft at 0 -1 -30 size 4 1 4\nspawn at 0 0 0",
    );
    let pawn = world.pawn(at(0.0, -30.0));
    for _ in 0..3 {
        world.hold(pawn, keys(1.0, 0.0), 0.8);
        world.hold(pawn, keys(0.0, 0.0), 3.0);
        assert_eq!(world.position(pawn), Vec3::new(0.0, 0.0, -30.0));
    }
}

#[test]
fn one_in_the_middle_of_a_huge_part_that_turns_solid_is_moved_out() {
    let mut world = world("part block at 0 0 0 size 30 14 30");
    world.block_part("block", false).unwrap();
    let pawn = world.pawn(at(0.0, 0.0));
    world.run(0.5);
    world.block_part("block", true).unwrap();
    world.run(1.0);
    assert!(world.depth_in_solids(pawn) < 0.05 && world.position(pawn).y > -0.01, "{}", world.position(pawn));
}
