//! Zones, pickups and using.

use runhost_model::{Usable, Verb};

use super::*;

fn crossings(world: &World, id: EntityId) -> Vec<bool> {
    let of_it = |event: &Event| match *event {
        Event::Crossed { entity, entered, .. } if entity == id => Some(entered),
        _ => None,
    };
    world.events.iter().filter_map(of_it).collect()
}

#[test]
fn a_zone_sees_any_part_of_a_body_and_nothing_beside_above_or_below() {
    let zones = [
        ("at 0 0 0 size 8 0.05 8", [true; 3]),
        ("at 0 0 0 size 8 0.02 8", [true; 3]),
        ("at 0 0.9 0 size 8 0.05 8", [true; 3]),
        ("at 0 1.6 0 size 8 1 8", [true, false, false]),
        ("at 0 1.85 0 size 8 1 8", [false; 3]),
        ("at 0 -2 0 size 8 2 8", [false; 3]),
        ("at 0.8 0 0 size 1 3 8", [true; 3]),
        ("at 1.1 0 0 size 1 3 8", [false, true, false]),
        ("at 0.6 0 0.6 size 8 3 0.8 yaw 45", [false, true, true]),
    ];
    for (zone, expected) in zones {
        let inside = [(Class::Person, "civilian"), (Class::Car, "car"), (Class::Prop, "crate")].map(|(class, kind)| {
            let mut world = world(&format!("zone z {zone}"));
            let id = world.spawn(class, kind, at(0.0, 0.0)).unwrap();
            world.run(2.0);
            world.get(id).unwrap().is_in_zone(0)
        });
        assert_eq!(inside, expected, "{zone}");
    }
}

#[test]
fn nothing_is_too_fast_for_a_thin_zone_and_a_jump_through_space_crosses_none() {
    for start in [0.0, 0.3, 0.7, 1.1] {
        let mut world = world("zone gate at 0 0 -20 size 30 5 0.01");
        let bullet =
            world.spawn(Class::Prop, "crate", Placement { position: Vec3::new(0.0, 3.0, start), yaw: 0.0 }).unwrap();
        let (rider, car) = world.driven(at(9.0, 0.0));
        let load = world.spawn(Class::Prop, "pickup", at(0.0, 0.0)).unwrap();
        world.attach(load, rider).unwrap();
        world.push(bullet, Vec3::NEG_Z * 100.0).unwrap();
        let was_in = (0..30).filter(|_| (world.run(DT), world.get(bullet).unwrap().is_in_zone(0)).1).count();
        world.place(car, at(9.0, -40.0)).unwrap();
        world.run(0.5);
        assert_eq!((crossings(&world, bullet), was_in), (vec![true, false], 1));
        assert_eq!([rider, car, load].map(|id| crossings(&world, id).len()), [0; 3]);
    }
}

/// Whether a pawn at the origin picks up, is offered and can use a small thing at `thing`.
fn reaches(map: &str, wall_at: Option<f32>, thing: [f32; 3]) -> [bool; 3] {
    let mut world = world(map);
    wall_at.into_iter().for_each(|x| _ = world.spawn(Class::Prop, "wall", at(x, 0.0)).unwrap());
    let (pawn, card) = (
        world.pawn(at(0.0, 0.0)),
        world.spawn(Class::Prop, "card", Placement { position: thing.into(), yaw: 0.0 }).unwrap(),
    );
    world.set_pickup(card, true).unwrap();
    world.set_prompt(card, Some("Take")).unwrap();
    world.hold(pawn, Controls { interact: true, ..keys(0.0, 0.0) }, 0.1);
    let offered = world.get(pawn).unwrap().usable() == Some(Usable { entity: card, verb: Verb::Use, hold_s: 0.0 });
    [
        world.events.contains(&Event::PickedUp { pawn, prop: card }),
        offered,
        world.events.contains(&Event::Used { pawn, target: card }),
    ]
}

#[test]
fn nothing_is_reached_through_a_wall_a_floor_a_door_or_a_fixed_prop() {
    assert_eq!(reaches("", None, [0.8, 0.0, 0.0]), [true; 3]);
    for map in ["box at 0.5 0 0 size 0.03 3 8", "part door at 0.5 0 0 size 0.2 3 8"] {
        assert_eq!(reaches(map, None, [0.8, 0.0, 0.0]), [false; 3], "{map}");
    }
    assert_eq!(reaches("box at 0.5 0 0 size 0.03 3 8", None, [0.616, 1.0, 0.0]), [false; 3]);
    assert_eq!(reaches("", Some(0.5), [0.8, 0.0, 0.0]), [false; 3]);
    assert_eq!(reaches("box at 0 1.9 0 size 8 0.05 8", None, [0.0, 1.95, 0.0]), [false; 3]);
    assert_eq!(reaches("", None, [0.0, 1.95, 0.0]), [true; 3]);
}

#[test]
fn a_card_on_a_counter_and_a_switch_in_a_wall_are_offered_and_used() {
    assert_eq!(reaches("box at 1.2 0 0 size 1 1.1 4", None, [1.2, 1.1, 0.0]), [false, true, true]);
    assert_eq!(reaches("box at 1.5 0 0 size 1 3 4", None, [1.15, 1.2, 0.0]), [false, true, true]);
    assert_eq!(reaches("", None, [2.2, 0.9, 0.0]), [false; 3]);
}

#[test]
fn only_a_car_that_can_be_entered_is_offered() {
    let offer = |map: &str, locked| {
        let mut world = world(map);
        let (pawn, car) = (world.pawn(at(0.0, 0.0)), world.spawn(Class::Car, "car", at(2.0, 0.0)).unwrap());
        world.lock_car(car, locked).unwrap();
        world.run(0.1);
        world.get(pawn).unwrap().usable().map(|usable| (usable.entity == car, usable.verb))
    };
    assert_eq!(
        [offer("", false), offer("", true), offer("box at 0.6 0 0 size 0.1 3 9", false)],
        [Some((true, Verb::Enter)), None, None]
    );
}

#[test]
fn a_floor_with_no_thickness_parts_a_thing_from_whoever_is_under_it() {
    for (height, is_reached) in [(2.2, false), (0.6, true)] {
        let sheet = |y: f32, side: f32| Collider::Mesh {
            vertices: vec![[-side, y, -side], [side, y, -side], [0.0, y, side]],
            triangles: vec![[0, 1, 2]],
        };
        for kind in ["card", "crate", "pickup"] {
            let mut world = world_of(vec![sheet(0.0, 90.0), sheet(height, if is_reached { 0.6 } else { 9.0 })]);
            let thing = world.spawn(Class::Prop, kind, Placement { position: Vec3::Y * height, yaw: 0.0 }).unwrap();
            let pawn = world.pawn(at(0.0, 1.1));
            world.set_prompt(thing, Some("Take")).unwrap();
            world.run(1.0);
            assert_eq!(world.get(pawn).unwrap().person().unwrap().usable.is_some(), is_reached, "{kind} at {height}");
        }
    }
}
