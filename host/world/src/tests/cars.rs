use super::*;

fn forward_speed(world: &World, car: EntityId) -> f32 {
    -world.get(car).unwrap().velocity.z
}

#[test]
fn a_car_accelerates_brakes_and_reverses() {
    let mut world = world("");
    let (driver, car) = world.driven(at(0.0, 190.0));
    world.run(1.0);
    assert_near(world.position(car).y, 0.9, 0.03);
    world.hold(driver, keys(0.0, 1.0), 1.0);
    assert_near(forward_speed(&world, car), 8.7, 0.5);
    world.run(9.0);
    assert_near(forward_speed(&world, car), 28.0, 0.5);
    world.hold(driver, keys(0.0, 1.0).held(), 2.2);
    assert_near(forward_speed(&world, car), 0.0, 0.1);
    world.hold(driver, keys(0.0, -1.0), 5.0);
    assert_near(forward_speed(&world, car), -9.8, 0.3);
    assert_eq!(world.health(car), 600.0);
}

#[test]
fn on_full_throttle_and_lock_a_car_circles_to_that_side_within_the_idle_distance() {
    let mut world = world("");
    let (driver, car) = world.driven(at(0.0, 0.0));
    world.set_controls(driver, keys(1.0, 1.0), 0);
    let track: Vec<Vec3> = (0..300).map(|_| (world.run(0.1), world.position(car)).1).collect();
    let across = track.iter().flat_map(|a| track.iter().map(|b| a.distance(*b))).fold(0.0, f32::max);
    assert!((8.0..22.0).contains(&across) && track[15].x > 2.0, "{across} m across, by {}", track[15]);
}

#[test]
fn held_inputs_hold_a_car_on_a_slope() {
    for yaw in [0.0, 1.5, 3.0] {
        let mut world = world("ramp at 0 0 0 size 40 12 40");
        let (driver, car) = world.driven(Placement { position: Vec3::Y * 6.0, yaw });
        world.hold(driver, keys(0.0, 1.0).held(), 3.0);
        let settled = world.position(car);
        world.run(20.0);
        assert!(world.position(car).distance(settled) < 0.01 && settled.distance(Vec3::Y * 6.9) < 2.0, "{settled}");
    }
}

#[test]
fn a_car_on_its_roof_is_righted() {
    let mut world = world("");
    let (driver, car) = world.driven(at(0.0, 0.0));
    let handle = world.get(car).unwrap().handle().unwrap();
    world.physics.bodies[handle].set_rotation(glam::Quat::from_rotation_z(3.1), true);
    world.run(3.0);
    assert!(world.get(car).unwrap().angles()[2].abs() > 3.0);
    world.hold(driver, Controls { jump: true, ..keys(0.0, 0.0) }, 1.0);
    assert_near(world.get(car).unwrap().angles()[2], 0.0, 0.01);
}

#[test]
fn people_get_in_ride_along_and_get_out_on_the_free_side() {
    let mut world = world("box at -1.3 0 -50 size 0.2 3 80");
    let car = world.spawn(Class::Car, "car", at(0.0, 0.0)).unwrap();
    let [driver, passenger] = [-2.0, 2.0].map(|x| world.pawn(at(x, 0.0)));
    let press = Controls { interact: true, ..keys(0.0, 0.0) };
    [driver, passenger].into_iter().for_each(|pawn| world.hold(pawn, press, 0.1));
    assert_eq!([driver, passenger].map(|pawn| world.get(pawn).unwrap().place()), [Some(0), Some(1)]);
    world.hold(driver, keys(0.0, 1.0), 2.0);
    world.hold(driver, keys(0.0, 0.0).held(), 2.0);
    assert!(world.position(passenger).z < -15.0);
    world.lock_car(car, true).unwrap();
    world.hold(driver, press, 0.1);
    assert_eq!(world.get(car).unwrap().driver(), Some(driver));
    world.lock_car(car, false).unwrap();
    world.hold(driver, press, 0.1);
    assert!(world.get(car).unwrap().driver().is_none() && world.position(driver).x > 1.0);
}

#[test]
fn a_car_hurts_whom_it_hits_with_the_driver_to_blame() {
    for (throttle, hurts) in [(0.08, false), (0.3, true), (1.0, true)] {
        let mut world = world("");
        let (driver, _) = world.driven(at(0.0, 0.0));
        let victim = world.pawn(at(0.2, -25.0));
        world.hold(driver, keys(0.0, throttle), 14.0);
        let first = world.hits().into_iter().find(|hit| hit.target == victim);
        assert_eq!(first.map(|hit| (hit.by, hit.killed)), hurts.then_some((Some(driver), throttle == 1.0)));
    }
}

#[test]
fn a_crash_damages_both_cars_and_a_wreck_throws_its_riders_out() {
    let mut world = world("");
    let ((rammer, own), (sitter, parked)) = (world.driven(at(0.0, 0.0)), world.driven(at(0.0, -50.0)));
    world.set_full_health(parked, 10.0).unwrap();
    world.hold(rammer, keys(0.0, 1.0), 3.9);
    assert!(world.health(own) < 600.0 && world.health(parked) == 0.0 && world.position(parked).z < -51.0);
    assert_eq!(world.get(sitter).unwrap().parent, None);
    assert!(world.hits().iter().any(|hit| (hit.target, hit.by, hit.damage) == (sitter, Some(rammer), 50.0)));
}

#[test]
fn a_car_stays_within_the_map() {
    let mut world = world("");
    let (driver, car) = world.driven(at(0.0, -150.0));
    world.hold(driver, keys(0.0, 1.0), 15.0);
    assert!(world.position(car).z >= -200.0 && world.position(car).y > -16.0);
}
