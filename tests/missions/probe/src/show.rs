//! The commands for sounds, looks, effects and cameras. The first argument of each is its audience.

use runhost_sdk::prelude::*;
use runhost_sdk::{Anchor, Error, Show};
use serde_json::Value;

use crate::commands::{float, list, vector};

pub fn run(show: Show, name: &str, args: &[Value], entity: impl Fn(usize) -> Entity) -> Result {
    let arg = |i: usize| args.get(i).unwrap_or(&Value::Null);
    let (text, number) = (|i: usize| arg(i).as_str().unwrap_or_default(), |i: usize| float(arg(i)));
    let given = |i: usize| (!arg(i).is_null()).then_some(i);
    let anchor = |i: usize| -> Anchor { if arg(i).is_array() { vector(arg(i)).into() } else { entity(i).into() } };
    // Its name, then perhaps where it is, its caption and its volume.
    let sound = |i: usize| {
        let sound = given(i + 1).into_iter().fold(Sound::new(text(i)), |sound, at| sound.at(anchor(at)));
        let sound = arg(i + 2).as_str().into_iter().fold(sound, Sound::caption);
        given(i + 3).map(number).into_iter().fold(sound, Sound::volume)
    };
    // Its name and where it is, then a beam's other end, or perhaps its colour.
    let effect = |i: usize| {
        let at = anchor(i + 1);
        let effect = match text(i) {
            "beam" => return Effect::beam(at, anchor(i + 2)),
            "explosion" => Effect::explosion(at),
            "smoke" => Effect::smoke(at),
            "fire" => Effect::fire(at),
            "confetti" => Effect::confetti(at),
            "splash" => Effect::splash(at),
            "glow" => Effect::glow(at),
            "trail" => Effect::trail(at),
            _ => Effect::sparks(at),
        };
        arg(i + 2).as_str().into_iter().fold(effect, Effect::color)
    };
    match name {
        "sound" => show.sound(sound(1)),
        "loop-sound" => show.loop_sound(text(1), sound(2)),
        "stop-sound" => show.stop_sound(text(1)),
        "music" => arg(1).as_str().map_or_else(|| show.stop_music(), |name| show.music(name)),
        "effect" => show.effect(effect(1)),
        "loop-effect" => show.loop_effect(text(1), effect(2)),
        "stop-effect" => show.stop_effect(text(1)),
        "sky" => show.sky(given(1).map(|hour| {
            let sky = Sky::at_hour(number(hour)).fade(given(4).map_or(0.0, number));
            given(2).into_iter().fold(sky, |sky, far| sky.fog(number(far), arg(3).as_str()))
        })),
        "tint" => show.tint(entity(1), arg(2).as_str()),
        "outline" => show.outline(entity(1), arg(2).as_str()),
        "scale" => show.scale(entity(1), given(2).map(number)),
        "model" => show.model(entity(1), arg(2).as_str()),
        "visible" => show.visible(entity(1), arg(2).as_bool()),
        "animate" => match (arg(2).as_str(), text(3)) {
            (None, _) => show.stop_animation(entity(1)),
            (Some(clip), "looped") => show.animate(entity(1), Animation::looped(clip)),
            (Some(clip), "held") => show.animate(entity(1), Animation::held(clip)),
            (Some(clip), _) => show.animate(entity(1), clip),
        },
        "camera" => show.camera(arg(1).as_str().map(|mode| match mode {
            "overShoulder" => Camera::over_shoulder(number(2)),
            "above" => Camera::above(number(2), number(3), number(4)),
            "fixed" => Camera::fixed(vector(arg(2)), anchor(3)),
            "following" => Camera::following(entity(2), vector(arg(3))),
            "tracking" => Camera::tracking(entity(2)),
            _ => Camera::FIRST_PERSON,
        })),
        // Waypoints, each a position, a target and seconds.
        "cutscene" => match list(arg(1)) {
            [] => show.stop_cutscene(),
            [first, rest @ ..] => {
                let then =
                    |path: Cutscene, next: &Value| path.then(vector(&next[0]), vector(&next[1]), float(&next[2]));
                show.cutscene(&rest.iter().fold(Cutscene::starting(vector(&first[0]), vector(&first[1])), then))
            }
        },
        "shake" => show.shake(number(1), number(2)),
        _ => Err(Error::new("no such command")),
    }
}
