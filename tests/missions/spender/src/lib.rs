//! An action names a case, and says how often to do it in each tick from then on.

use std::hint::black_box;

use runhost_sdk::Error;
use runhost_sdk::prelude::*;

/// With the pawns and the actors, nearly the limit of entities.
const POSTS: u32 = 1950;

#[derive(Default)]
struct Spender {
    case: String,
    count: u32,
    turn: u32,
    actors: Option<Actors>,
    posts: Vec<(Prop, Pose)>,
    /// The last of the map's zones and parts, whose names differ only at the end.
    last: String,
    /// Like them all, and none of them.
    misspelt: String,
    long: String,
}

#[derive(Clone, Copy)]
struct Actors {
    person: Person,
    car: Car,
    post: Prop,
    /// In the heap of boxes.
    heaped: Person,
}

mission!(|_| {
    let name = |end: &str| format!("{}{end}", "n".repeat(60));
    Ok(Spender { last: name("255"), misspelt: name("999"), long: "x".repeat(4000), ..Spender::default() })
});

const HEAP: Vec3 = vec3(150.0, 0.0, 150.0);

impl Mission for Spender {
    fn round_start(&mut self, run: &mut Run) -> Result {
        let (person, car) =
            (run.spawn_person("civilian", vec3(-9.0, 0.0, 0.0))?, run.spawn_car("car", vec3(-19.0, 0.0, 0.0))?);
        let (post, heaped) =
            (run.spawn_prop("post", vec3(-29.0, 0.0, 0.0))?, run.spawn_person("civilian", vec3(-39.0, 0.0, 0.0))?);
        person.set_full_health(1e6)?;
        self.actors = Some(Actors { person, car, post, heaped });
        for n in 0..POSTS {
            let at = vec3((n % 50 * 2) as f32, 0.0, -20.0 - (n / 50 * 2) as f32);
            self.posts.push((run.spawn_prop("post", at)?, at.into()));
        }
        Ok(())
    }

    fn tick(&mut self, run: &mut Run) -> Result {
        if let Some(action) = run.actions().pop() {
            (self.count, self.case) = (action.value()?, action.name);
        }
        let Some(actors) = self.actors else { return Ok(()) };
        let spend = CASES.iter().find(|(name, _)| *name == self.case).map(|(_, spend)| spend);
        for _ in 0..self.count {
            self.turn += 1;
            spend.ok_or_else(|| Error::new("no such case"))?(self, run, actors)?;
        }
        Ok(())
    }
}

fn seen<T>(answer: T) -> Result {
    black_box(answer);
    Ok(())
}

type Spend = fn(&Spender, &mut Run, Actors) -> Result;

/// The benchmark reads the names from here.
const CASES: &[(&str, Spend)] = &[
    ("ticks", |_, run, _| seen(run.seconds())),
    ("random", |_, run, _| seen(run.random())),
    ("log", |own, run, _| {
        run.log(&own.long);
        Ok(())
    }),
    ("teams", |_, run, _| seen(run.teams())),
    ("set-round-limit", |own, run, _| run.set_round_limit(9000.0 + own.turn as f32 % 2.0, 0.0)),
    ("set-score", |own, run, _| run.set_score(&own.last, own.turn)),
    // The SDK keeps these itself, and with a long name most of the fuel would be its own.
    ("set-team-score", |own, run, _| run.set_team_score(Team(0), "kills", own.turn)),
    ("name-of", |_, _, _| seen(Seat(63).name())),
    ("data-of", |_, _, _| seen(Seat(63).data::<u8>().is_ok())),
    ("pawn-of", |_, _, _| seen(Seat(63).pawn())),
    ("seat-of", |_, _, it| seen(it.person.seat())),
    ("set-pawn-kind", |_, _, _| Seat(63).set_pawn_kind("player")),
    ("respawn", |own, _, _| Seat(own.turn % 64).respawn_after(0.0)),
    ("markers", |_, run, _| seen(run.markers("many")?)),
    ("route", |_, run, _| seen(run.route("many")?)),
    ("zone-pose", |own, run, _| seen(run.zone(&own.last)?)),
    ("in-zone", |own, run, _| seen(run.zone(&own.last)?.entities())),
    ("a misspelt zone", |own, run, _| seen(run.zone(&own.misspelt).is_ok())),
    ("a misspelt part", |own, run, _| seen(run.part(&own.misspelt).set_visible(true).is_ok())),
    ("move-part", |own, run, _| run.part(&own.last).slide_to(vec3(0.0, own.turn as f32 % 7.0, 0.0), 0.0)),
    ("show-part", |own, run, _| run.part(&own.last).set_visible(own.turn % 2 == 0)),
    ("block-part", |own, run, _| run.part(&own.last).set_solid(own.turn % 2 == 0)),
    ("cast-ray in the open", |_, run, _| seen(run.cast_ray(vec3(0.0, 50.0, 0.0), vec3(9.0, 50.0, 0.0), None)?)),
    ("cast-ray by 5,000 boxes", |_, run, _| {
        seen(run.cast_ray(HEAP + vec3(-1.0, 1.0, -4.0), HEAP + vec3(-4.0, 1.0, -1.0), None)?)
    }),
    ("cast-ray by 1,950 props", |_, run, _| {
        seen(run.cast_ray(vec3(-5.0, 1.4, -20.0), vec3(120.0, 1.4, -100.0), None)?)
    }),
    ("spawn-person and remove", |_, run, _| run.spawn_person("civilian", vec3(-9.0, 0.0, 9.0))?.remove()),
    ("spawn-person on 5,000 boxes", |_, run, _| run.spawn_person("civilian", HEAP + vec3(0.0, 2.5, 0.0))?.remove()),
    ("spawn-car and remove", |_, run, _| run.spawn_car("car", vec3(-9.0, 0.0, 19.0))?.remove()),
    ("spawn-prop and remove", |_, run, _| run.spawn_prop("crate", vec3(-9.0, 0.0, 29.0))?.remove()),
    ("place a person", |_, _, it| it.heaped.place(vec3(-39.0, 0.0, 0.0))),
    ("place a fixed prop", |_, _, it| it.post.place(vec3(-29.0, 0.0, 0.0))),
    ("place both in turn", |_, _, it| it.post.place(vec3(-29.0, 0.0, 0.0)).and(it.heaped.place(vec3(-39.0, 0.0, 0.0)))),
    ("pose-of", |_, _, it| seen(it.car.pose())),
    ("kind-of", |_, _, it| seen(it.car.kind())),
    ("push", |_, _, it| it.car.push(Vec3::ZERO)),
    ("damage", |_, _, it| it.person.damage(0.001)),
    ("heal", |_, _, it| it.person.heal(1.0)),
    ("set-weapon", |_, _, it| it.person.set_weapon("pistol")),
    ("set-label", |own, _, it| it.person.set_label(&own.long[..256])),
    ("attach and detach", |_, _, it| it.post.attach_to(it.heaped).and(it.post.detach())),
    ("board and alight", |_, _, it| it.person.take_wheel(it.car).and(it.person.get_out())),
    ("go-to", |own, _, it| it.person.go_to(vec3(-9.0, 0.0, own.turn as f32 % 3.0))),
    ("patrol", |own, _, it| it.person.patrol(&[vec3(-9.0, 0.0, own.turn as f32 % 3.0); 64], 1.0)),
    ("path-length by 1,950 props", |_, run, _| {
        seen(run.path_length("civilian", vec3(-5.0, 0.0, -10.0), vec3(99.0, 0.0, -101.0)).is_ok())
    }),
    ("set-property", |own, _, it| it.car.set(Property::GRIP, 9.0 + own.turn as f32 % 2.0)),
    ("set-rotation", |_, _, it| it.post.set_rotation(Quat::IDENTITY)),
    ("apply-impulse", |_, _, it| it.car.apply_impulse(vec3(0.0, 0.001, 0.0), None, it.person)),
    ("place-props", |own, run, _| run.place_props(&own.posts)),
    ("attach-at and detach", |_, _, it| it.post.attach_at(it.heaped, Vec3::ZERO, Quat::IDENTITY).and(it.post.detach())),
    ("set-motion of a prop", |own, _, _| {
        own.posts[own.turn as usize % 500].0.set_motion(Motion::default().move_to(Vec3::ZERO, 0.02))
    }),
    ("set-motion of a part", |own, run, _| {
        run.part(&own.last).set_motion((0..64).fold(Motion::default(), |motion, _| motion.wait(0.0)))
    }),
    ("steering-of", |_, _, _| seen(Seat(63).steering())),
    ("set-use", |_, _, it| it.post.set_use((0..64).map(Seat), 2.0, 1.0)),
    ("give-weapon", |_, _, it| it.person.give_weapon("pistol")),
    ("shoot by 1,950 props", |_, run, _| {
        seen(run.shoot("rifle", vec3(-5.0, 1.4, -20.0), vec3(12.0, 0.0, -8.0), None, None)?)
    }),
    ("explode among 1,950 props", |_, run, _| {
        run.explode(vec3(51.0, 2.0, -61.0), Blast { radius: 70.0, damage: 0.0, push: 0.0 }, None)
    }),
    ("allow-harm", |own, run, _| run.allow_harm(Side::Hostile, Side::Neutral, own.turn % 2 == 0)),
    ("add-zone and remove-zone", |_, run, _| {
        run.add_zone("made", Area::ball(Vec3::ZERO, 1.0)).and(run.remove_zone("made"))
    }),
    ("find-in", |_, run, _| seen(run.find_in(Area::ball(vec3(50.0, 0.0, -60.0), 99.0))?)),
    ("set-bar for a seat", |own, run, _| {
        run.hud(Seat(own.turn % 64)).bar("bar", "Fuel", (own.turn % 7) as f32 / 7.0, None)
    }),
    ("set-table", |own, run, _| {
        let row = vec![own.long[..63 + own.turn as usize % 2].to_owned(); 6];
        run.hud(Everyone).table("table", "", &[], &vec![row; 16])
    }),
    ("hits", |_, run, _| seen(run.hits())),
    ("set-objective", |own, run, _| run.hud(Everyone).objective(&own.last, &own.long[..255 + own.turn as usize % 2])),
    ("set-marker", |own, run, it| run.hud(Everyone).marker(&own.last, Verb::Reach, it.car, &own.long[..256])),
    ("set-clock", |own, run, _| run.hud(Everyone).clock(&own.long[..256], 9.0)),
];
