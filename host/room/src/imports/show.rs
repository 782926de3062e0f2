use std::collections::BTreeSet;

use runhost_artifact::hint;
use runhost_protocol::show::{Camera, EFFECTS, Effect, Lasting, LastingContent, Moment, Sky, Sound, Spot, Waypoint};
use runhost_protocol::{EntityId, Tick, bounds};
use runhost_sandbox::wit::{hud, show};

use super::{Answer, color, key, number, shown, vector};
use crate::Audience;
use crate::game::Game;
use crate::show::{CAMERA, CUTSCENE};

/// About the JSON of anything but a cutscene, without its texts; and of each waypoint.
const ITEM_BYTES: usize = 200;
const WAYPOINT_BYTES: usize = 100;
const LONGEST_CUTSCENE_S: f32 = 120.0;

/// Whether a spot on an entity also says where that is now.
#[derive(Clone, Copy, PartialEq)]
enum Span {
    /// It does: the entity may be gone before a player sees it.
    Once,
    /// It doesn't, so that setting the same again is no news.
    Lasting,
}

fn known(what: &str, name: &str, names: &BTreeSet<String>) -> Answer<String> {
    names.get(key(name)?).cloned().ok_or_else(|| format!("there is no {what} {name:?}; {}", hint(name, names)))
}

fn volume(value: f32) -> Answer<f32> {
    number("the volume", value, 0.0..=2.0)
}

fn texts_of_sound(sound: &show::Sound) -> [&str; 2] {
    [&sound.name, sound.caption.as_deref().unwrap_or_default()]
}

fn texts_of_effect(effect: &show::Effect) -> [&str; 2] {
    [&effect.name, effect.color.as_deref().unwrap_or_default()]
}

fn sky_of(sky: &show::Sky) -> Answer<Sky> {
    Ok(Sky {
        hour: number("the hour", sky.hour, 0.0..=24.0)?,
        color: sky.color.as_deref().map(color).transpose()?,
        fog_distance: sky.fog_distance.map(|far| number("the fog's distance", far, 1.0..=1e4)).transpose()?,
        fog_color: sky.fog_color.as_deref().map(color).transpose()?,
        fade_s: number("the fade in seconds", sky.fade_seconds, 0.0..=3600.0)?,
    })
}

fn path_of(path: &[show::Waypoint]) -> Answer<Vec<Waypoint>> {
    if !(2..=bounds::WAYPOINTS).contains(&path.len()) {
        return Err(format!("a cutscene has from 2 to {} waypoints, not {}", bounds::WAYPOINTS, path.len()));
    }
    let span = |name, seconds| number(name, seconds, 0.0..=LONGEST_CUTSCENE_S);
    let waypoint = |given: &show::Waypoint| {
        Ok(Waypoint {
            seconds: span("a waypoint's time in seconds", given.seconds)?,
            position: vector(given.position)?.into(),
            target: vector(given.target)?.into(),
        })
    };
    let path = path.iter().map(waypoint).collect::<Answer<Vec<_>>>()?;
    span("the cutscene's time in seconds", path.iter().map(|waypoint| waypoint.seconds).sum())?;
    Ok(path)
}

impl Game {
    fn seats_in(&self, audience: Audience) -> usize {
        if let Audience::Seat(_) = audience { 1 } else { self.players.len() }
    }

    /// Sets or, with no content, removes. It is paid for as a message only if it is news.
    fn set_lasting(
        &mut self,
        audience: hud::Audience,
        texts: &[&str],
        make: impl FnOnce(&Self) -> Answer<(String, Option<LastingContent>)>,
    ) -> Answer {
        self.serve(self.prices.label, texts, |game| {
            let (audience, (key, content)) = (game.audience(audience)?, make(game)?);
            // Taking a cutscene back can bring a wider audience's into view, so each pays for the longest.
            let of_path = if key == CUTSCENE { bounds::WAYPOINTS * WAYPOINT_BYTES } else { 0 };
            let is_news = match content {
                Some(content) => {
                    game.show.set(audience, Lasting { key, since_tick: Tick::last_by(game.now), content })?
                }
                None => game.show.remove(audience, &key),
            };
            if is_news {
                let bytes = ITEM_BYTES + of_path + texts.iter().map(|text| text.len()).sum::<usize>();
                // Each seat is sent JSON of its own.
                game.fuel_owed += game.sending_price(bytes as u64, game.seats_in(audience) * 2);
            }
            Ok(())
        })
    }

    fn set_look(
        &mut self,
        audience: hud::Audience,
        (aspect, entity): (&str, u32),
        text: Option<&str>,
        make: impl FnOnce(&Self, EntityId) -> Answer<Option<LastingContent>>,
    ) -> Answer {
        self.set_lasting(audience, text.as_slice(), |game| {
            Ok((format!("{aspect}:{entity}"), make(game, game.existing(entity)?.id)?))
        })
    }

    fn add_moment(
        &mut self,
        audience: hud::Audience,
        texts: &[&str],
        make: impl FnOnce(&Self) -> Answer<Moment>,
    ) -> Answer {
        self.serve(self.prices.label, texts, |game| {
            let (audience, moment) = (game.audience(audience)?, make(game)?);
            if game.show.add_moment(audience, moment) {
                let bytes = ITEM_BYTES + texts.iter().map(|text| text.len()).sum::<usize>();
                game.fuel_owed += game.sending_price(bytes as u64, game.seats_in(audience));
            }
            Ok(())
        })
    }

    fn existing(&self, entity: u32) -> Answer<&runhost_world::Entity> {
        self.world.get(EntityId(entity)).ok_or_else(|| format!("entity {entity} is gone"))
    }

    fn spot(&self, anchor: hud::Anchor, span: Span) -> Answer<Spot> {
        Ok(match anchor {
            hud::Anchor::Place(place) => Spot { position: Some(vector(place)?.into()), entity: None },
            hud::Anchor::Entity(id) => {
                let entity = self.existing(id)?;
                Spot { position: (span == Span::Once).then(|| entity.center().into()), entity: Some(entity.id) }
            }
        })
    }

    fn sound(&self, sound: &show::Sound, span: Span) -> Answer<Sound> {
        Ok(Sound {
            name: known("sound", &sound.name, &self.package.sounds)?,
            volume: volume(sound.volume)?,
            pitch: number("the pitch", sound.pitch, 0.25..=4.0)?,
            at: sound.at.map(|at| self.spot(at, span)).transpose()?,
            reach: number("the reach", sound.reach, 1.0..=1e4)?,
            caption: sound.caption.as_deref().map(|caption| shown(crate::game::cut(caption, bounds::KEY_BYTES))),
        })
    }

    fn effect(&self, effect: &show::Effect, span: Span) -> Answer<Effect> {
        let name = key(&effect.name)?;
        if !EFFECTS.contains(&name) {
            return Err(format!("there is no effect {name:?}; {}", hint(name, EFFECTS)));
        } else if (name == "beam") != effect.to.is_some() {
            return Err("a beam has two ends, and any other effect has one place".to_owned());
        } else if name == "trail" && matches!(effect.at, hud::Anchor::Place(_)) {
            return Err("a trail follows an entity, not a place".to_owned());
        }
        Ok(Effect {
            name: name.to_owned(),
            at: self.spot(effect.at, span)?,
            to: effect.to.map(|to| self.spot(to, span)).transpose()?,
            size: number("the size", effect.size, 0.01..=bounds::BLAST_RADIUS_M)?,
            color: effect.color.as_deref().map(color).transpose()?,
        })
    }

    /// The clip and its speed.
    fn clip(&self, animation: &show::Animation) -> Answer<(String, f32)> {
        Ok((known("clip", &animation.clip, &self.package.clips)?, number("the speed", animation.speed, 0.05..=10.0)?))
    }

    fn camera(&self, camera: show::Camera) -> Answer<Camera> {
        let distance = |metres| number("the distance", metres, 1.0..=bounds::VIEW_DISTANCE_M);
        Ok(match camera {
            show::Camera::FirstPerson => Camera::FirstPerson,
            show::Camera::OverShoulder(metres) => Camera::OverShoulder { distance: distance(metres)? },
            show::Camera::Above(above) => Camera::Above {
                distance: distance(above.distance)?,
                tilt: number("the tilt", above.tilt, 0.0..=std::f32::consts::FRAC_PI_2)?,
                yaw: number("yaw", above.yaw, -1e6..=1e6)?,
            },
            show::Camera::Fixed(show::Tripod { position, target }) => {
                Camera::Fixed { position: vector(position)?.into(), target: self.spot(target, Span::Lasting)? }
            }
            show::Camera::Following(show::Escort { target, offset }) => {
                distance(vector(offset)?.length())?;
                Camera::Following { entity: self.existing(target)?.id, offset: vector(offset)?.into() }
            }
            show::Camera::Tracking(target) => Camera::Tracking { entity: self.existing(target)?.id },
        })
    }
}

impl show::Host for Game {
    fn play_sound(&mut self, audience: hud::Audience, sound: show::Sound) -> Answer {
        self.add_moment(audience, &texts_of_sound(&sound), |game| game.sound(&sound, Span::Once).map(Moment::Sound))
    }

    fn set_sound(&mut self, audience: hud::Audience, name: String, sound: Option<show::Sound>) -> Answer {
        let [sound_name, caption] = sound.as_ref().map(texts_of_sound).unwrap_or_default();
        self.set_lasting(audience, &[&name, sound_name, caption], |game| {
            let sound = sound.as_ref().map(|sound| game.sound(sound, Span::Lasting)).transpose()?;
            Ok((format!("sound:{}", key(&name)?), sound.map(LastingContent::Sound)))
        })
    }

    fn set_music(&mut self, audience: hud::Audience, name: Option<String>, loudness: f32) -> Answer {
        self.set_lasting(audience, name.as_deref().as_slice(), |game| {
            let music = |name| -> Answer<_> {
                Ok(LastingContent::Music {
                    name: known("sound", name, &game.package.sounds)?,
                    volume: volume(loudness)?,
                })
            };
            Ok(("music".to_owned(), name.as_deref().map(music).transpose()?))
        })
    }

    fn play_effect(&mut self, audience: hud::Audience, effect: show::Effect) -> Answer {
        self.add_moment(audience, &texts_of_effect(&effect), |game| {
            game.effect(&effect, Span::Once).map(Moment::Effect)
        })
    }

    fn set_effect(&mut self, audience: hud::Audience, name: String, effect: Option<show::Effect>) -> Answer {
        let [effect_name, tint] = effect.as_ref().map(texts_of_effect).unwrap_or_default();
        self.set_lasting(audience, &[&name, effect_name, tint], |game| {
            let effect = effect.as_ref().map(|effect| game.effect(effect, Span::Lasting)).transpose()?;
            Ok((format!("effect:{}", key(&name)?), effect.map(LastingContent::Effect)))
        })
    }

    fn set_sky(&mut self, audience: hud::Audience, sky: Option<show::Sky>) -> Answer {
        let colors: Vec<&str> =
            sky.iter().flat_map(|sky| sky.color.iter().chain(&sky.fog_color)).map(String::as_str).collect();
        self.set_lasting(audience, &colors, |_| {
            Ok(("sky".to_owned(), sky.as_ref().map(sky_of).transpose()?.map(LastingContent::Sky)))
        })
    }

    fn set_tint(&mut self, audience: hud::Audience, entity: u32, tint: Option<String>) -> Answer {
        self.set_look(audience, ("tint", entity), tint.as_deref(), |_, entity| {
            Ok(tint.as_deref().map(color).transpose()?.map(|color| LastingContent::Tint { entity, color }))
        })
    }

    fn set_outline(&mut self, audience: hud::Audience, entity: u32, line: Option<String>) -> Answer {
        self.set_look(audience, ("outline", entity), line.as_deref(), |_, entity| {
            Ok(line.as_deref().map(color).transpose()?.map(|color| LastingContent::Outline { entity, color }))
        })
    }

    fn set_scale(&mut self, audience: hud::Audience, entity: u32, scale: Option<f32>) -> Answer {
        self.set_look(audience, ("scale", entity), None, |_, entity| {
            let scale = scale.map(|scale| number("the scale", scale, 0.01..=100.0)).transpose()?;
            Ok(scale.map(|scale| LastingContent::Scale { entity, scale }))
        })
    }

    fn set_model(&mut self, audience: hud::Audience, entity: u32, kind: Option<String>) -> Answer {
        self.set_look(audience, ("model", entity), kind.as_deref(), |game, entity| {
            let kinds = &game.package.kinds;
            match kind.as_deref().map(key).transpose()? {
                Some(kind) if kinds.class_of(kind).is_none() => {
                    let names = kinds.people.keys().chain(kinds.cars.keys()).chain(kinds.props.keys());
                    Err(format!("there is no kind {kind:?}; {}", hint(kind, names)))
                }
                kind => Ok(kind.map(|kind| LastingContent::Model { entity, model: kind.to_owned() })),
            }
        })
    }

    fn set_visible(&mut self, audience: hud::Audience, entity: u32, visible: Option<bool>) -> Answer {
        self.set_look(audience, ("visible", entity), None, |_, entity| {
            Ok(visible.map(|visible| LastingContent::Visible { entity, visible }))
        })
    }

    fn animate(&mut self, audience: hud::Audience, entity: u32, animation: Option<show::Animation>) -> Answer {
        if let Some(once) = animation.as_ref().filter(|animation| animation.playback == show::Playback::Once) {
            return self.add_moment(audience, &[&once.clip], |game| {
                let (clip, speed) = game.clip(once)?;
                Ok(Moment::Animation { entity: game.existing(entity)?.id, clip, speed })
            });
        }
        let name = animation.as_ref().map(|animation| animation.clip.as_str());
        self.set_look(audience, ("animation", entity), name, |game, entity| {
            let Some(animation) = &animation else { return Ok(None) };
            let ((clip, speed), looped) = (game.clip(animation)?, animation.playback == show::Playback::Looped);
            Ok(Some(LastingContent::Animation { entity, clip, speed, looped }))
        })
    }

    fn set_camera(&mut self, audience: hud::Audience, camera: Option<show::Camera>) -> Answer {
        self.set_lasting(audience, &[], |game| {
            let camera = camera.map(|camera| game.camera(camera)).transpose()?;
            Ok((CAMERA.to_owned(), camera.map(|camera| LastingContent::Camera { camera })))
        })
    }

    fn play_cutscene(&mut self, audience: hud::Audience, path: Vec<show::Waypoint>) -> Answer {
        let path = self.paid(path);
        self.set_lasting(audience, &[], |_| {
            let path = (!path.is_empty()).then(|| path_of(&path)).transpose()?;
            Ok((CUTSCENE.to_owned(), path.map(|path| LastingContent::Cutscene { path })))
        })
    }

    fn shake(&mut self, audience: hud::Audience, strength: f32, seconds: f32) -> Answer {
        self.add_moment(audience, &[], |_| {
            Ok(Moment::Shake {
                strength: number("the strength", strength, 0.0..=1.0)?,
                seconds: number("the time in seconds", seconds, 0.0..=10.0)?,
            })
        })
    }
}
