use super::*;

/// A walled room round the origin, with a door in its south wall.
const VAULT: &str = "box at 0 0 -5 size 10 3 0.3
box at -5 0 0 size 0.3 3 10 repeat 2 step 10 0 0
box at -2.9 0 5 size 4.4 3 0.3 repeat 2 step 5.8 0 0
part door at 0 0 5 size 1.4 3 0.3
";

fn ordered(world: &mut World, kind: &str, at: Placement, order: Order) -> EntityId {
    let person = world.spawn(Class::Person, kind, at).unwrap();
    world.set_side(person, if kind == "enemy" { Side::Hostile } else { Side::Neutral }).unwrap();
    world.order(person, order).unwrap();
    person
}

fn finishes(world: &mut World, person: EntityId, seconds: u32) -> bool {
    (0..seconds * 60).any(|_| {
        world.step().unwrap();
        world.events.drain(..).any(|event| event == Event::OrderFinished(person))
    })
}

#[test]
fn a_person_finds_its_way_round_a_building_and_up_stairs() {
    let mut world = world("box at 0 0 0 size 40 4 20\nstairs at 21 0 3 size 2 4 8\nbox at 21 0 -3 size 2 4 4");
    let person = ordered(&mut world, "civilian", at(-5.0, 15.0), Order::GoTo(Vec3::new(-5.0, 0.0, -15.0)));
    assert!(finishes(&mut world, person, 15));
    world.order(person, Order::GoTo(Vec3::Y * 4.0)).unwrap();
    assert!(finishes(&mut world, person, 25), "stuck at {}", world.position(person));
    assert_near(world.position(person).y, 4.0, 0.01);
}

#[test]
fn a_door_opens_a_path_whether_it_is_moved_or_unblocked() {
    type Opening = fn(&mut World) -> Result<(), Refused>;
    let openings: [Opening; 2] =
        [|world| world.move_part("door", Vec3::Y * 3.0, 1.0), |world| world.block_part("door", false)];
    for open in openings {
        let mut world = world(VAULT);
        let person = ordered(&mut world, "civilian", at(0.0, -12.0), Order::GoTo(Vec3::ZERO));
        assert!(!finishes(&mut world, person, 15));
        open(&mut world).unwrap();
        assert!(finishes(&mut world, person, 15));
        world.clear();
        assert_eq!(world.changed_parts(), []);
        let person = ordered(&mut world, "civilian", at(0.0, 12.0), Order::GoTo(Vec3::ZERO));
        assert!(!finishes(&mut world, person, 10));
    }
}

#[test]
fn a_person_gets_into_a_car_and_drives_round_the_block() {
    let mut world = world("box at -34 0 -34 size 22 6 22 repeat 3 step 34 0 0 repeat 3 step 0 0 34");
    let car = world.spawn(Class::Car, "car", at(-17.0, 30.0)).unwrap();
    let driver = ordered(&mut world, "civilian", at(-17.0, 45.0), Order::GetIn { car, drive: true });
    assert!(finishes(&mut world, driver, 10));
    for place in [Vec3::new(17.0, 0.0, -34.0), Vec3::new(-34.0, 0.0, 17.0), Vec3::new(34.0, 0.0, 17.0)] {
        world.order(driver, Order::DriveTo { place, speed: 20.0 }).unwrap();
        assert!(finishes(&mut world, driver, 25), "stuck at {}", world.position(car));
    }
    assert!(world.health(car) > 500.0);
}

#[test]
fn a_hunter_comes_round_a_wall_and_kills() {
    let mut world = world("box at 0 0 -20 size 30 4 1");
    let pawn = world.pawn(at(0.0, 0.0));
    ordered(&mut world, "enemy", at(0.0, -40.0), Order::Hunt);
    world.run(90.0);
    assert_eq!(world.health(pawn), 0.0);
}

#[test]
fn a_guard_fights_only_near_its_post_and_goes_back() {
    let mut world = world("");
    let pawn = world.pawn(at(0.0, 15.0));
    let guard = ordered(&mut world, "enemy", at(5.0, 0.0), Order::Guard { post: Vec3::ZERO, radius: 10.0 });
    world.run(5.0);
    assert!(world.shots.is_empty() && world.position(guard).length() < 1.2);
    world.place(pawn, at(0.0, 6.0)).unwrap();
    world.run(5.0);
    assert!(world.health(pawn) < 100.0);
}

#[test]
fn a_follower_gets_into_and_out_of_its_leaders_car() {
    let mut world = world("");
    let (leader, car) = (world.pawn(at(0.0, 0.0)), world.spawn(Class::Car, "car", at(0.0, 0.0)).unwrap());
    let follower = ordered(&mut world, "civilian", at(10.0, 0.0), Order::Follow(leader));
    world.board(leader, car, true).unwrap();
    world.run(4.0);
    assert_eq!(world.get(follower).unwrap().place(), Some(1));
    world.alight(leader).unwrap();
    world.run(1.0);
    assert_eq!(world.get(follower).unwrap().parent, None);
}

#[test]
fn fleeing_ends_at_a_distance_and_an_attack_with_its_target() {
    let mut world = world("");
    let pawn = world.pawn(at(0.0, 0.0));
    let runner = ordered(&mut world, "civilian", at(1.0, 0.0), Order::Flee { threat: pawn, distance: 20.0 });
    assert!(finishes(&mut world, runner, 8));
    assert!(world.position(runner).length() >= 20.0);
    let killer = ordered(&mut world, "enemy", at(25.0, 5.0), Order::Attack(runner));
    assert!(finishes(&mut world, killer, 60));
    assert_eq!(world.health(runner), 0.0);
    world.run(5.0);
    assert_eq!(world.order(runner, Order::Stand), Err(format!("entity {runner} is gone")));
    assert!(world.order(pawn, Order::Hunt).unwrap_err().contains("only its player steers"));
}
