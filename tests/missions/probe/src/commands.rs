//! Each command is a list: its name, then its arguments.
//!
//! An entity is `"pawn0"`, `"e0"` for the first that was spawned, or a bare id. A number may be `"nan"`.

use std::hint::black_box;

use runhost_sdk::prelude::*;
use runhost_sdk::{Audience, Error};
use serde_json::Value;

pub fn verdict(value: &Value) -> Option<Verdict> {
    match value {
        Value::Number(team) => Some(Verdict::Won(Team(team.as_u64()? as u32))),
        Value::String(word) => Some(match word.as_str() {
            "complete" => Verdict::Complete,
            "draw" => Verdict::Draw,
            "next" => Verdict::Next,
            reason => Verdict::Failed(reason.to_owned()),
        }),
        _ => None,
    }
}

pub fn run(run: &mut Run, name: &str, args: &[Value], spawned: &mut Vec<Entity>) -> Result<String> {
    let arg = |i: usize| args.get(i).unwrap_or(&Value::Null);
    let text = |i: usize| arg(i).as_str().unwrap_or_default();
    let float = |value: &Value| value.as_f64().unwrap_or(f64::NAN) as f32;
    let number = |i: usize| float(arg(i));
    let count = |i: usize| arg(i).as_u64().unwrap_or_default() as usize;
    let flag = |i: usize| arg(i).as_bool().unwrap_or_default();
    let place = |i: usize| vec3(float(&arg(i)[0]), float(&arg(i)[1]), float(&arg(i)[2]));
    let pose = |i: usize| Pose { position: place(i), yaw: arg(i + 1).as_f64().unwrap_or(0.0) as f32 };
    let seat = |i: usize| Seat(count(i) as u32);
    let numbered = |i: usize, prefix: &str| text(i).strip_prefix(prefix)?.parse::<u32>().ok();
    let known = spawned.clone();
    let entity = |i: usize| {
        let named = numbered(i, "pawn").and_then(|seat| Seat(seat).pawn()).map(Entity::from);
        named.or_else(|| known.get(numbered(i, "e")? as usize).copied()).unwrap_or(Entity(count(i) as u32))
    };
    let (person, car, prop) = (|i: usize| Person(entity(i)), |i: usize| Car(entity(i)), |i: usize| Prop(entity(i)));
    let audience: Audience = match (numbered(0, "team"), numbered(0, "seat")) {
        (Some(team), _) => Team(team).into(),
        (_, Some(seat)) => Seat(seat).into(),
        _ => Everyone.into(),
    };
    let hud = run.hud(audience);
    macro_rules! answer {
        ($($name:literal => $value:expr,)*) => {
            match name {
                $($name => Ok(format!("{:?}", $value)),)*
                _ => Err(Error::new("no such command")),
            }
        };
    }
    answer! {
        "end" => run.end_round(verdict(arg(0)).unwrap_or(Verdict::Draw))?,
        "blame" => run.blame(seat(0)),
        "blame-killer" => blame_killer(run, entity(0))?,
        "save" => run.save_checkpoint(&"x".repeat(count(0)))?,
        "checkpoint" => run.checkpoint::<String>()?,
        "clock" => (run.round(), run.attempt(), run.seconds(), run.round_seconds_left(), run.haste()),
        "limit" => run.set_round_limit(number(0), number(1))?,
        "verdict" => run.verdict(),
        "random" => run.random(),
        "score" => run.set_score(text(0), number(1))?,
        "team-score" => run.set_team_score(Team(count(0) as u32), text(1), number(2))?,
        "seat-score" => run.set_seat_score(seat(0), text(1), number(2))?,
        "seat" => (seat(0).presence(), seat(0).team().name(), seat(0).name(), seat(0).is_bot(), seat(0).data::<Value>()?.to_string()),
        "set-spawn" => seat(0).set_spawn(pose(1))?,
        "pawn-kind" => seat(0).set_pawn_kind(text(1))?,
        "respawn" => seat(0).respawn_after(number(1))?,
        "excuse" => seat(0).excuse(flag(1))?,
        "map" => (run.map(), run.switch_failure()),
        "switch" => run.switch_map(text(0))?,
        "marker" => run.marker(text(0))?,
        "route" => run.route(text(0))?,
        "zone" => run.zone(text(0))?.entities(),
        "slide" => run.part(text(0)).slide_to(place(1), number(2))?,
        "show" => run.part(text(0)).set_visible(flag(1))?,
        "block" => run.part(text(0)).set_solid(flag(1))?,
        "ray" => run.cast_ray(place(0), place(1), None)?.map(|hit| (hit.position.x.round(), hit.entity)),
        "person" => spawned.push(*run.spawn_person(text(0), place(1))?),
        "car" => spawned.push(*run.spawn_car(text(0), place(1))?),
        "prop" => spawned.push(*run.spawn_prop(text(0), place(1))?),
        "remove" => entity(0).remove()?,
        "inspect" => (entity(0).kind(), entity(0).health(), entity(0).velocity().map(|v| v.length().round()), person(0).car()),
        "place" => entity(0).place(pose(1))?,
        "push" => entity(0).push(place(1))?,
        "damage" => entity(0).damage(number(1))?,
        "heal" => entity(0).heal(number(1))?,
        "full-health" => entity(0).set_full_health(number(1))?,
        "weapon" => person(0).set_weapon(arg(1).as_str())?,
        "attach" => prop(0).attach_to(entity(1))?,
        "detach" => prop(0).detach()?,
        "drive" => person(0).take_wheel(car(1))?,
        "get-out" => person(0).get_out()?,
        "usable" => entity(0).set_usable(arg(1).as_str())?,
        "go-to" => person(0).go_to(place(1))?,
        "follow" => person(0).follow(entity(1))?,
        "stop" => person(0).stop()?,
        "objective" => hud.objective(text(1), text(2))?,
        "point" => hud.marker(text(1), Verb::Attack, entity(2), "")?,
        "countdown" => hud.clock(text(1), number(2))?,
        "notice" => hud.notice(text(1))?,
        "send" => hud.send(text(1), arg(2))?,
        "log" => (0..count(1)).for_each(|_| run.log("x".repeat(count(0)))),
        "panic" => black_box(&[(); 0][..])[count(0)],
        "spin" => (0..count(0) as u64).for_each(|turn| _ = black_box(turn)),
        "loop" => std::iter::repeat(()).for_each(black_box),
        "recurse" => recurse(0),
        "allocate" => drop(black_box(Vec::<u8>::with_capacity(count(0)))),
        "flood-rays" => std::iter::repeat(()).try_for_each(|()| run.cast_ray(Vec3::ZERO, vec3(9.0, 9.0, 9.0), None).map(drop))?,
        "pile" => (0..count(1)).try_for_each(|_| run.spawn_prop(text(0), vec3(9.0, 0.0, 9.0)).map(drop))?,
        "huge-text" => hud.objective("key", "x".repeat(count(0)))?,
    }
}

fn blame_killer(run: &mut Run, victim: Entity) -> Result {
    let Some(death) = run.death_of(victim) else { return Ok(()) };
    run.blame(death.seat);
    run.fail("The victim is dead")
}

#[inline(never)]
fn recurse(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX { 0 } else { black_box(recurse(depth + 1)) + 1 }
}
