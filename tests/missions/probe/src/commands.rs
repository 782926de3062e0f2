//! Each command is a list: its name, then its arguments.
//!
//! An entity is `"pawn0"`, `"e0"` for the first that was spawned, or a bare id. A number may be `"nan"`.

use std::hint::black_box;

use runhost_sdk::bindings::runhost::mission::bodies;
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
    let number = |i: usize| float(arg(i));
    let count = |i: usize| arg(i).as_u64().unwrap_or_default() as usize;
    let flag = |i: usize| arg(i).as_bool().unwrap_or_default();
    let place = |i: usize| vector(arg(i));
    let pose = |i: usize| Pose { position: place(i), yaw: arg(i + 1).as_f64().unwrap_or(0.0) as f32 };
    let seat = |i: usize| Seat(count(i) as u32);
    let numbered = |i: usize, prefix: &str| text(i).strip_prefix(prefix)?.parse::<u32>().ok();
    let known = spawned.clone();
    let entity = |i: usize| {
        let named = numbered(i, "pawn").and_then(|seat| Seat(seat).pawn()).map(Entity::from);
        named.or_else(|| known.get(numbered(i, "e")? as usize).copied()).unwrap_or(Entity(count(i) as u32))
    };
    let (person, car, prop) = (|i: usize| Person(entity(i)), |i: usize| Car(entity(i)), |i: usize| Prop(entity(i)));
    let audience = |i: usize| -> Audience {
        match (numbered(i, "team"), numbered(i, "seat")) {
            (Some(team), _) => Team(team).into(),
            (_, Some(seat)) => Seat(seat).into(),
            _ => Everyone.into(),
        }
    };
    let hud = run.hud(audience(0));
    let given = |i: usize| (!arg(i).is_null()).then_some(i);
    let by = |i: usize| given(i).map(person);
    let side = |i: usize| {
        numbered(i, "team")
            .map_or(if text(i) == "hostile" { Side::Hostile } else { Side::Neutral }, |team| Side::Team(Team(team)))
    };
    let places = |i: usize| list(arg(i)).iter().map(vector).collect::<Vec<_>>();
    let texts =
        |value: &Value| list(value).iter().map(|text| text.as_str().unwrap_or_default().to_owned()).collect::<Vec<_>>();
    // An item whose id starts with `-` is disabled.
    let items = |i: usize| {
        texts(arg(i))
            .iter()
            .map(|id| Item::new(id, id.to_uppercase()).enabled(!id.starts_with('-')))
            .collect::<Vec<_>>()
    };
    let area = |i: usize| {
        if arg(i + 1).is_array() { Area::block(place(i), place(i + 1)) } else { Area::ball(place(i), number(i + 1)) }
    };
    macro_rules! answer {
        ($($name:literal => $value:expr,)*) => {
            match name {
                $($name => Ok(format!("{:?}", $value)),)*
                _ => crate::show::run(run.show(audience(0)), name, args, entity).map(|()| "()".to_owned()),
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
        "report" => crate::reports::log(run, text(0)),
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
        "lock" => car(0).lock(flag(1))?,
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
        "side" => entity(0).set_side(side(1))?,
        "guard" => person(0).guard(place(1), number(2))?,
        "get" => bodies::property_of(entity(0).0, text(1)).map_err(Error::new)?,
        "set" => bodies::set_property(entity(0).0, text(1), given(2).map(number)).map_err(Error::new)?,
        "disguise" => person(0).set_disguise(arg(1).as_str())?,
        "body" => (entity(0).rotation(), entity(0).spin(), entity(0).shover()),
        "rotate" => entity(0).set_rotation(rotation(arg(1)))?,
        "set-spin" => entity(0).set_spin(place(1))?,
        "velocity" => entity(0).set_velocity(place(1))?,
        "impulse" => entity(0).apply_impulse(place(1), given(2).map(place), by(3))?,
        "place-all" => run.place_props(&known.iter().map(|&prop| Prop(prop)).zip(places(0).into_iter().map(Pose::from)).collect::<Vec<_>>())?,
        "attach-at" => prop(0).attach_at(entity(1), place(2), rotation(arg(3)))?,
        "move-part" => run.part(text(0)).set_motion(motion(arg(1)))?,
        "move-prop" => prop(0).set_motion(motion(arg(1)))?,
        "is-moving" => run.part(text(0)).is_moving() || prop(0).is_moving(),
        "allow" => person(0).allow_ability(text(1), flag(2))?,
        "steering" => seat(0).steering(),
        "set-use" => entity(0).set_use([audience(1)], number(2), number(3))?,
        "holders" => entity(0).holders(),
        "give" => person(0).give_weapon(text(1))?,
        "take" => person(0).take_weapon(text(1))?,
        "select" => person(0).select_weapon(text(1))?,
        "ammo" => person(0).set_ammo(text(1), count(2) as u32, given(3).map(|i| count(i) as u32))?,
        "weapons" => person(0).weapons(),
        "shoot" => run.shoot(text(0), place(1), place(2), given(3).map(entity), by(4))?,
        "explode" => run.explode(place(0), Blast { radius: number(1), damage: number(2), push: number(3) }, by(4))?,
        "hurt" => entity(0).hurt(number(1), by(2))?,
        "allow-harm" => run.allow_harm(side(0), side(1), flag(2))?,
        "sees" => entity(0).sees(),
        "noise" => run.make_noise(place(0), number(1), by(2))?,
        "patrol" => person(0).patrol(&places(1), number(2))?,
        "go-along" => person(0).go_along(&places(1))?,
        "face" => person(0).face(place(1))?,
        "pace" => person(0).set_pace(given(1).map(number))?,
        "path" => run.path_length(text(0), place(1), place(2))?.map(f32::round),
        "add-zone" => drop(run.add_zone(text(0), area(1))?),
        "attach-zone" => drop(run.attach_zone(text(0), area(1), entity(3))?),
        "remove-zone" => run.remove_zone(text(0))?,
        "find" => run.find_in(area(0))?,
        "play-for" => seat(0).play_for(Team(count(1) as u32))?,
        "teams" => (seat(0).team(), seat(0).roster_team(), run.teams()),
        "keep" => seat(0).save(&args[1])?,
        "kept" => seat(0).saved::<Value>()?.unwrap_or_default().to_string(),
        "rank" => seat(0).set_place(given(1).map(|i| count(i) as u32))?,
        "advise" => hud.advise(text(1), &Advice { ability: arg(2).as_str().map(Into::into), straight: true, ..Advice::default() })?,
        "bar" => hud.bar(text(1), text(1), number(2), arg(3).as_str())?,
        "counter" => hud.counter(text(1), text(1), number(2), given(3).map(|i| number(i).into()))?,
        "table" => hud.table(text(1), text(1), &["Name", "Score"], &list(arg(2)).iter().map(texts).collect::<Vec<_>>())?,
        "slots" => hud.slots(text(1), &items(2), arg(3).as_str())?,
        "dialogue" => hud.dialogue(text(1), "Probe", text(2), &items(3))?,
        "menu" => hud.menu(text(1), text(2), &items(3))?,
        "menu-once" => hud.menu_once(text(1), text(2), &items(3))?,
        "clear-widget" => hud.clear_widget(text(1))?,
        "huge-text" => hud.objective("key", "x".repeat(count(0)))?,
    }
}

pub fn float(value: &Value) -> f32 {
    value.as_f64().unwrap_or(f64::NAN) as f32
}

pub fn vector(value: &Value) -> Vec3 {
    vec3(float(&value[0]), float(&value[1]), float(&value[2]))
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A yaw, or a quaternion.
fn rotation(value: &Value) -> Quat {
    match list(value) {
        [x, y, z, w] => Quat { x: float(x), y: float(y), z: float(z), w: float(w) },
        _ => Quat::from_yaw(value.as_f64().unwrap_or(0.0) as f32),
    }
}

/// `{"keys": [[offset, rotation, seconds]], "looped", "eased", "spin", "pivot", "headStart"}`, each optional.
fn motion(value: &Value) -> Option<Motion> {
    value.as_object()?;
    let then = |motion: Motion, key: &Value| motion.then(vector(&key[0]), rotation(&key[1]), float(&key[2]));
    let options = ["looped", "eased", "spin", "pivot", "headStart"].into_iter().filter(|name| !value[name].is_null());
    Some(options.fold(list(&value["keys"]).iter().fold(Motion::default(), then), |motion, name| match name {
        "looped" => motion.looped(),
        "eased" => motion.eased(),
        "spin" => motion.spinning(vector(&value[name])),
        "pivot" => motion.about(vector(&value[name])),
        _ => motion.head_start(float(&value[name])),
    }))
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
