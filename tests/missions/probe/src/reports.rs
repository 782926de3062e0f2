//! Logs a tick's events of one sort, a line each.

use runhost_sdk::prelude::*;

fn id(entity: Option<impl Into<Entity>>) -> String {
    entity.map_or("-".to_owned(), |entity| entity.into().0.to_string())
}

fn near(at: Vec3) -> String {
    let [x, y, z] = [at.x, at.y, at.z].map(|metres| (metres * 10.0).round() / 10.0 + 0.0);
    format!("{x},{y},{z}")
}

pub fn log(run: &Run, events: &str) {
    macro_rules! lines {
        ($($name:literal => $list:expr, |$one:ident| $($line:expr),*;)*) => {
            match events {
                $($name => $list.into_iter().for_each(|$one| run.log(format!($($line),*))),)*
                _ => {}
            }
        };
    }
    lines! {
        "touches" => run.touches(), |it| "touch {} {} {:?} at {} from {} by {:.0}", it.entity.0, id(it.other), it.part, near(it.position), near(it.normal), it.impulse;
        "abilities" => run.ability_uses(), |it| "ability {} {} {} {:.2} {}", it.seat.0, it.name, it.pressed, it.held_seconds, id(it.target);
        "shots" => run.shots(), |it| "shot {} by {} hit {} {:?} at {}", it.weapon, id(it.by), id(it.hit), it.part, near(it.end);
        "wounds" => run.wounds(), |it| "wound {} by {} {:.0} {:?} {}", it.target.0, id(it.by), it.damage, it.weapon, it.killed;
        "sightings" => run.sightings(), |it| "sighting {} {} {}", it.watcher.0, it.target.0.0, it.seen;
        "noises" => run.noises(), |it| "noise {} {:?} by {}", it.listener.0, it.kind, id(it.by);
        "choices" => run.choices(), |it| "choice {} {} {}", it.seat.0, it.key, it.id;
        "uses" => run.uses(), |it| "use {} {}", it.0.0, it.1.0;
        "crossings" => run.crossings(), |it| "crossing {} {} {}", it.entity.0, it.zone, it.entered;
        "orders" => run.finished_orders(), |it| "finished {}", it.0.0;
    }
}
