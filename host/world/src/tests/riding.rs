//! Standing on what moves, and getting out of cars.

use super::*;

const FERRY: &str = "part ferry at 0 2 0 size 12 0.3 12";

fn on_deck(x: f32, z: f32) -> Placement {
    Placement { position: Vec3::new(x, 2.3, z), yaw: 0.7 }
}

#[test]
fn people_and_cars_stay_put_on_a_part_however_it_starts_and_stops() {
    for (to, seconds) in [
        (Vec3::new(20.0, 0.0, 5.0), 10.0),
        (Vec3::X * 40.0, 2.0),
        (Vec3::Z * 100.0, 2.0),
        (Vec3::new(5.0, 20.0, 0.0), 2.0),
    ] {
        let mut world = world(FERRY);
        let riders = [world.pawn(on_deck(4.0, 4.0)), world.spawn(Class::Car, "car", on_deck(-1.0, 0.0)).unwrap()];
        world.run(6.0);
        let before = riders.map(|id| world.position(id));
        for offset in [to, Vec3::ZERO] {
            world.move_part("ferry", offset, seconds).unwrap();
            world.run(seconds + 0.5);
            let slips = [0, 1].map(|index| world.position(riders[index]).distance(before[index] + offset));
            assert!(slips[0] < 0.02 && slips[1] < 0.2, "to {to} in {seconds} s: {slips:?}");
        }
        assert_eq!(world.hits(), []);
    }
}

#[test]
fn walking_and_driving_on_a_ferry_are_as_on_land() {
    let ways = [Vec3::ZERO, Vec3::new(60.0, 0.0, 30.0)].map(|to| {
        let mut world = world("part ferry at 0 2 0 size 80 0.3 80");
        let (pawn, (driver, car)) = (world.pawn(on_deck(9.0, 0.0)), world.driven(on_deck(0.0, 0.0)));
        world.run(1.0);
        world.move_part("ferry", to, 3.0).unwrap();
        world.set_controls(driver, keys(0.3, 0.5), 0);
        world.hold(pawn, keys(1.0, 1.0), 3.0);
        [pawn, car].map(|id| world.position(id) - to)
    });
    assert!(ways[0][0].distance(ways[1][0]) < 0.02 && ways[0][1].distance(ways[1][1]) < 0.2, "{ways:?}");
}

#[test]
fn a_jump_keeps_the_speed_of_the_ground_and_so_does_a_car_that_rolls_off() {
    let mut world = world(FERRY);
    let (pawn, (driver, car)) =
        (world.pawn(on_deck(4.0, 4.0)), world.driven(Placement { yaw: 0.0, ..on_deck(-3.0, 0.0) }));
    world.run(0.5);
    world.move_part("ferry", Vec3::X * 100.0, 10.0).unwrap();
    world.hold(pawn, Controls { jump: true, ..keys(0.0, 0.0) }, 0.1);
    world.hold(pawn, keys(0.0, 0.0), 0.9);
    assert!(world.position(pawn).distance(Vec3::new(14.0, 2.3, 4.0)) < 0.02, "{}", world.position(pawn));
    world.set_controls(driver, keys(0.0, 1.0), 0);
    world.set_controls(pawn, keys(0.0, -1.0), 0);
    for id in [pawn, car] {
        while world.position(id).y > 2.0 {
            world.step().unwrap();
        }
        assert_near(world.get(id).unwrap().velocity.x, 10.0, 0.3);
    }
}

#[test]
fn a_jump_from_a_rising_lift_goes_higher() {
    let mut world = world(FERRY);
    let pawn = world.pawn(on_deck(0.0, 0.0));
    world.run(0.2);
    world.move_part("ferry", Vec3::Y * 30.0, 6.0).unwrap();
    world.run(1.0);
    world.hold(pawn, Controls { jump: true, ..keys(0.0, 0.0) }, DT);
    assert_near(world.get(pawn).unwrap().velocity.y, 12.0, 0.01);
}

#[test]
fn a_person_rides_a_cars_roof_and_a_sliding_prop_unhurt() {
    let mut world = world("");
    let ((driver, car), raft) = (world.driven(at(0.0, 0.0)), world.spawn(Class::Prop, "raft", at(30.0, 0.0)).unwrap());
    world.run(1.0);
    let riders =
        [(0.0, 1.5), (30.0, 0.45)].map(|(x, y)| world.pawn(Placement { position: Vec3::new(x, y, 0.0), yaw: 0.0 }));
    world.run(0.5);
    world.push(raft, Vec3::X * 12.0).unwrap();
    world.hold(driver, keys(0.1, 0.6), 4.0);
    for (rider, ground) in riders.into_iter().zip([car, raft]) {
        assert!(math::flat(world.position(rider) - world.position(ground)).length() < 0.5, "{rider} on {ground}");
    }
    assert!(world.position(car).length() > 30.0 && world.position(raft).x > 38.0 && world.hits().is_empty());
}

#[test]
fn what_sleeps_on_something_falls_when_that_goes() {
    type Going = fn(&mut World, EntityId) -> Result<(), Refused>;
    let goings: [(&str, Going); 6] = [
        ("", |world, _| world.block_part("deck", false)),
        ("", |world, _| world.move_part("deck", Vec3::X * 50.0, 0.0)),
        ("plinth", |world, under| world.remove(under)),
        ("plinth", |world, under| world.place(under, at(50.0, 0.0))),
        ("plinth", |world, under| {
            let carrier = world.pawn(at(50.0, 0.0));
            world.attach(under, carrier)
        }),
        ("raft", |world, under| world.place(under, at(50.0, 0.0))),
    ];
    for (index, (support, go)) in goings.into_iter().enumerate() {
        for (class, kind, rests_at) in
            [(Class::Car, "car", 0.9), (Class::Prop, "crate", 0.5), (Class::Person, "civilian", 0.0)]
        {
            let mut world = world(if support.is_empty() { "part deck at 0 2.2 0 size 8 0.3 8" } else { "" });
            let under = world.spawn(Class::Prop, support, at(0.0, 0.0)).unwrap_or(EntityId(0));
            let load = world.spawn(class, kind, Placement { position: Vec3::Y * 2.5, yaw: 0.0 }).unwrap();
            world.run(10.0);
            assert!(world.position(load).y > rests_at + 0.3, "{kind}, way {index}");
            go(&mut world, under).unwrap();
            world.run(4.0);
            assert!((world.position(load).y - rests_at).abs() < 0.05, "{kind}, way {index}: {}", world.position(load));
        }
    }
}

#[test]
fn leaving_a_car_leads_through_no_wall_roof_or_prop() {
    let garage = |width: f32, height: f32| {
        let (x, step) = (-width / 2.0 - 0.05, width + 0.1);
        format!(
            "box at {x} 0 0 size 0.1 {height} 6 repeat 2 step {step} 0 0\nbox at 0 0 -2.55 size 9 {height} 0.1 repeat 2 step 0 0 5.1\nbox at 0 {height} 0 size 9 0.1 9"
        )
    };
    type Leaving = fn(&mut World, EntityId, EntityId) -> Result<(), Refused>;
    let leavings: [Leaving; 3] = [
        |world, rider, _| world.alight(rider),
        |world, _, car| world.damage(car, 1e6, None),
        |world, _, car| world.remove(car),
    ];
    for (width, height) in [(2.0, 2.0), (2.6, 2.6), (3.0, 2.6), (3.0, 4.0), (4.5, 2.0)] {
        for leave in leavings {
            let mut world = world(&garage(width, height));
            let (rider, car) = world.driven(at(0.0, 0.0));
            world.run(1.0);
            leave(&mut world, rider, car).unwrap();
            let is_inside = |at: &Vec3| {
                at.x.abs() < width / 2.0 - 0.29 && at.z.abs() < 2.21 && (-0.01..height - 1.74).contains(&at.y)
            };
            assert!(world.track(rider, 2.0).iter().all(is_inside), "{width} by {height}: {}", world.position(rider));
        }
    }
    // The props are as new as they can be.
    let mut world = world("");
    let (rider, _) = world.driven(at(0.0, 0.0));
    [-1.2, 1.2].into_iter().for_each(|x| _ = world.spawn(Class::Prop, "wall", at(x, 0.0)).unwrap());
    world.alight(rider).unwrap();
    world.run(1.0);
    assert!(world.position(rider).distance(Vec3::Z * 2.65) < 0.01, "{}", world.position(rider));
}

#[test]
fn a_car_scrapes_along_any_flat_wall_as_along_one_box() {
    let ground = Collider::Box(OrientedBox {
        center: [0.0, -0.5, 0.0],
        half_size: [50.0, 0.5, 300.0],
        rotation: [0.0, 0.0, 0.0, 1.0],
    });
    let vertices = (0..=150).flat_map(|n| [0.0, 0.9, 3.0].map(|y| [5.25, y, 300.0 - n as f32 * 4.0])).collect();
    let quads = (0..150).flat_map(|n| [n * 3, n * 3 + 1]).flat_map(|a| [[a, a + 1, a + 3], [a + 1, a + 4, a + 3]]);
    let mesh = Collider::Mesh { vertices, triangles: quads.collect() };
    let floor = "box at 0 -1 0 size 100 1 600\n";
    let walls: [&dyn Fn() -> World; 5] = [
        &|| world_without_ground(&format!("{floor}box at 5 0 0 size 0.5 3 600")),
        &|| world_without_ground(&format!("{floor}box at 5 0 298 size 0.5 3 4 repeat 150 step 0 0 -4")),
        &|| {
            world_without_ground(&format!(
                "{floor}part wall at 5 0 298 size 0.5 1 3.995 repeat 150 step 0 0 -4 repeat 3 step 0 1 0"
            ))
        },
        &|| world_of(vec![ground.clone(), mesh.clone()]),
        &|| {
            let mut world = world_without_ground(floor);
            (0..40).for_each(|n| _ = world.spawn(Class::Prop, "wall", at(5.15, 294.0 - n as f32 * 12.0)).unwrap());
            world
        },
    ];
    for (yaw, steer) in [(0.03, -0.15), (0.0, -0.03), (0.15, -0.5), (0.4, -0.3)] {
        let ends = walls.map(|wall| {
            let mut world = wall();
            let (driver, car) = world.driven(Placement { position: Vec3::new(6.3 + yaw * 3.0, 0.0, 285.0), yaw });
            world.set_controls(driver, keys(steer, 1.0), 0);
            let highest = world.track(car, 12.0).iter().map(|at| at.y).fold(0.0, f32::max);
            (world.health(car), highest, world.position(car))
        });
        // Props are a little rougher, and a car that grinds hard is slowed more by two boxes than by one.
        let (_, _, end) = ends[0];
        let is_as_one = |&(health, highest, at): &(f32, f32, Vec3)| {
            health == 600.0
                && highest < 1.0
                && at.x < 7.0
                && (at.z - end.z).abs() < (285.0 - end.z) * if yaw < 0.1 { 0.05 } else { 0.4 }
        };
        assert!(end.z < 240.0 && ends.iter().all(is_as_one), "yaw {yaw}: {ends:?}");
    }
}

#[test]
fn a_car_still_crashes_into_a_wall_of_boxes_its_corner_and_its_end() {
    let walls = [
        "box at -10 0 -60 size 2 3 0.3 repeat 11 step 2 0 0",
        "box at 0 0 -60 size 20 3 0.3 yaw 45\nbox at 0 0 -60 size 20 3 0.3 yaw -45",
        "box at 0 0 -62 size 0.5 3 4 repeat 5 step 0 0 -4",
    ];
    for wall in walls {
        let mut world = world(wall);
        let (driver, car) = world.driven(at(0.0, 0.0));
        world.hold(driver, keys(0.0, 1.0), 8.0);
        assert!(world.health(car) < 500.0 && world.position(car).z > -59.0, "{wall}: {}", world.position(car));
    }
}

#[test]
fn a_crate_slides_over_floor_tiles_as_over_one_slab() {
    let ends = ["box at 0 -1 0 size 200 1 8", "box at -99 -1 0 size 2 1 8 repeat 100 step 2 0 0"].map(|floor| {
        let mut world = world_without_ground(floor);
        let load = world.spawn(Class::Prop, "crate", at(-90.0, 0.0)).unwrap();
        world.run(0.5);
        world.push(load, Vec3::X * 20.0).unwrap();
        world.run(6.0);
        world.position(load)
    });
    assert!(ends[0].x > -60.0 && ends[0].distance(ends[1]) < 2.0, "{ends:?}");
}

#[test]
fn a_stack_of_crates_rides_a_quick_part_from_start_to_stop() {
    let mut world = world("part deck at 0 2 0 size 4 0.3 4");
    let stack = [2.3, 3.3].map(|y| world.spawn(Class::Prop, "crate", Placement { position: Vec3::Y * y, yaw: 0.0 }));
    world.run(5.0);
    world.move_part("deck", Vec3::X * 40.0, 4.0).unwrap();
    world.run(6.0);
    for (id, y) in stack.into_iter().zip([2.8, 3.8]) {
        let end = world.position(id.unwrap());
        assert!(end.distance(Vec3::new(40.0, y, 0.0)) < 0.3, "{end}");
    }
}

#[test]
fn a_car_that_a_lift_crushes_is_not_left_in_the_ground() {
    let mut world = world("box at 0 5 0 size 10 0.2 10\npart lift at 0 0 0 size 6 0.3 6\nspawn at 20 0 0");
    let (driver, car) = world.driven(Placement { position: Vec3::Y * 0.3, yaw: 0.0 });
    for (height, seconds) in [(4.5, 3.0), (0.0, 2.0)] {
        world.move_part("lift", Vec3::Y * height, seconds).unwrap();
        world.run(seconds + 2.0);
    }
    let start = world.position(car);
    world.hold(driver, keys(0.0, 1.0), 2.0);
    assert!((0.5..2.0).contains(&start.y) && world.position(car).distance(start) > 5.0, "{start}");
}

#[test]
fn getting_out_under_a_low_roof_leaves_one_under_it_and_free_to_walk() {
    for height in [1.6, 1.7, 1.75] {
        let mut world = world(&format!("box at 0 {height} 0 size 300 0.2 300"));
        let (driver, _) = world.driven(at(0.0, 0.0));
        world.run(1.0);
        world.alight(driver).unwrap();
        world.hold(driver, keys(0.0, 1.0), 2.0);
        let end = world.position(driver);
        assert!(end.y.abs() < 0.05 && end.z < -5.0, "{height}: {end}");
    }
}
