//! Properties of the world on seeded random blockouts.

use std::panic::AssertUnwindSafe;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::paths::outcome;
use super::*;

/// `SEEDS=5000 cargo test --release -p runhost-world random_maps` tries more.
#[allow(clippy::disallowed_methods, reason = "it only says how long to go on")]
fn for_each_seed(mut check: impl FnMut(u64)) -> u64 {
    let count = std::env::var("SEEDS").map_or(100, |count| count.parse().unwrap());
    let fails = |seed: &u64| std::panic::catch_unwind(AssertUnwindSafe(|| check(*seed))).is_err();
    assert_eq!((0..count).filter(fails).collect::<Vec<_>>(), [0; 0], "of {count} seeds");
    count
}

struct Dice(Pcg32);

impl Dice {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.next_u32() as usize % choices.len()]
    }

    fn spot(&mut self, height: f32) -> Vec3 {
        Vec3::new(self.between(-14.0, 14.0), height, self.between(-14.0, 14.0))
    }

    fn blockout(&mut self) -> String {
        let mut lines = vec!["box at 0 -1 0 size 44 1 44\nspawn at 17 0 17".to_owned()];
        for _ in 0..24 {
            let (Vec3 { x, z, .. }, any_yaw) = (self.spot(0.0), self.between(0.0, 360.0));
            let (thing, y, [width, height, length]) = match self.pick(&[0, 0, 1, 1, 2, 3, 4, 5, 6]) {
                0 => ("box", 0.0, [self.between(2.0, 12.0), 3.0, self.between(0.02, 0.5)]),
                1 => ("box", 0.0, [self.between(1.0, 7.0), self.between(0.05, 2.5), self.between(1.0, 7.0)]),
                2 => (
                    "box",
                    self.between(1.0, 3.0),
                    [self.between(2.0, 8.0), self.between(0.02, 0.4), self.between(2.0, 8.0)],
                ),
                3 => ("ramp", 0.0, [self.between(1.0, 5.0), self.between(0.3, 3.0), self.between(1.0, 8.0)]),
                4 => ("stairs", 0.0, [self.between(1.0, 5.0), self.between(0.5, 3.0), self.between(2.0, 7.0)]),
                5 => ("box", 0.0, [self.between(0.05, 1.0), 4.0, self.between(0.05, 1.0)]),
                _ => ("part p", 0.0, [self.between(0.2, 5.0), self.between(0.1, 3.0), self.between(0.2, 5.0)]),
            };
            lines.push(format!(
                "{thing} at {x} {y} {z} size {width} {height} {length} yaw {}",
                self.pick(&[0.0, 90.0, any_yaw])
            ));
        }
        lines.join("\n")
    }

    fn controls(&mut self, jumps: bool) -> Controls {
        let mut controls = Controls { jump: jumps && self.pick(&[true, false]), ..keys(0.0, 1.0) };
        controls.set_look(self.between(-PI, PI), 0.0);
        controls
    }
}

#[test]
fn nobody_ends_inside_a_solid_or_out_of_the_world() {
    for_each_seed(|seed| {
        let mut dice = Dice(Pcg32::new(seed, 1));
        let mut world = world_without_ground(&dice.blockout());
        let pawns: Vec<_> = (0..6).map(|_| world.pawn(Placement { position: dice.spot(6.0), yaw: 0.0 })).collect();
        let car = world.spawn(Class::Car, "car", Placement { position: dice.spot(6.0), yaw: 0.0 }).unwrap();
        world.live = false;
        for _ in 0..16 {
            pawns.iter().for_each(|&pawn| world.set_controls(pawn, dice.controls(true), 0));
            let (pawn, place) = (dice.pick(&pawns), dice.spot(0.0) * 0.4 + Vec3::Y * dice.between(-0.5, 2.0));
            let _ = match dice.pick(&[0, 1, 2, 3, 4, 5]) {
                0 => world.move_part("p", place, dice.between(0.0, 2.0)),
                1 => world.block_part("p", dice.pick(&[true, true, false])),
                2 => world.push(pawn, place * 6.0),
                3 => world.board(pawn, car, true),
                _ => world.get(car).unwrap().driver().map_or(Ok(()), |driver| world.alight(driver)),
            };
            for _ in 0..40 {
                let before = pawns
                    .iter()
                    .map(|&pawn| world.get(pawn).filter(|pawn| pawn.parent.is_none()).map(Entity::center))
                    .collect::<Vec<_>>();
                world.step().unwrap();
                for (from, &pawn) in before.into_iter().zip(&pawns).filter_map(|(from, pawn)| Some((from?, pawn))) {
                    let to = world.get(pawn).unwrap().center();
                    let crossed = world.nav.layout.first_between(from + Vec3::Y * 0.25, to + Vec3::Y * 0.25, |solid| {
                        solid.owner == solid::Owner::Map
                    });
                    assert!(crossed.is_none() && to.y > 0.85, "seed {seed}: {pawn} went from {from} to {to}");
                }
            }
        }
        pawns.iter().for_each(|&pawn| world.set_controls(pawn, keys(0.0, 0.0), 0));
        world.run(4.0);
        for pawn in pawns.into_iter().filter(|&pawn| world.get(pawn).unwrap().parent.is_none()) {
            let stands = world.get(pawn).unwrap().own_motion().grounded;
            assert!(
                stands && world.depth_in_solids(pawn) < 0.16,
                "seed {seed}: {pawn} at {}, standing: {stands}",
                world.position(pawn)
            );
        }
    });
}

/// The player is a little larger than the person, never jumps, and doesn't slide down what is too steep to stand on.
#[test]
fn where_a_player_can_walk_with_room_to_spare_a_person_who_is_sent_arrives() {
    let (mut walks, mut detours) = (0, 0);
    let seeds = for_each_seed(|seed| {
        let mut dice = Dice(Pcg32::new(seed, 2));
        let mut world = world_without_ground(&dice.blockout());
        for _ in 0..3 {
            let pawn = world.new_id();
            world.spawn_pawn(pawn, "stout", Side::Neutral, Placement { position: dice.spot(6.0), yaw: 0.0 }).unwrap();
            world.run(1.5);
            let is_clear = |world: &World| {
                let feet = world.position(pawn);
                let ground =
                    world.nav.layout.cast_ray(&rapier3d::prelude::Ray::new(feet + Vec3::Y * 0.05, Vec3::NEG_Y), 0.1);
                ground.is_some_and(|hit| hit.time_of_impact > 0.0 && hit.normal.y.abs() > 0.65)
                    && world.depth_in_solids(pawn) < 0.01
            };
            let (from, mut to) = (world.position(pawn), None);
            for _ in 0..if is_clear(&world) { 25 } else { 0 } {
                world.set_controls(pawn, dice.controls(false), 0);
                let is_on_a_steep_face = |world: &World| {
                    let hit = world
                        .nav
                        .layout
                        .cast_ray(&rapier3d::prelude::Ray::new(world.position(pawn) + Vec3::Y * 0.5, Vec3::NEG_Y), 4.0);
                    hit.is_some_and(|hit| hit.normal.y.abs() < 0.65)
                };
                if (0..45).any(|_| (world.step().unwrap(), is_on_a_steep_face(&world)).1) {
                    break;
                }
                to = Some(world.position(pawn)).filter(|_| is_clear(&world)).or(to);
            }
            world.discard(pawn);
            let Some(to) = to else { continue };
            let person = world.spawn(Class::Person, "civilian", Placement { position: from, yaw: 0.0 }).unwrap();
            world.order(person, Order::GoTo(to)).unwrap();
            let (outcome, end) = (outcome(&mut world, person, 60), world.position(person));
            assert!(
                outcome.is_some_and(|(_, arrived)| arrived) && end.distance(to) < 1.3,
                "seed {seed}: from {from} to {to}: {outcome:?} at {end}"
            );
            world.discard(person);
            (walks, detours) = (walks + 1, detours + u64::from(!world.nav.can_see(from + Vec3::Y, to + Vec3::Y)));
        }
    });
    assert!(walks > seeds * 2 && detours > walks / 5, "{walks} walks, {detours} detours");
}
