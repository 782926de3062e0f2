use super::error::asked;
use super::host::{hud, show};
use super::{Anchor, Audience, Entity, Result, Run, Vec3};

/// What one audience sees and hears. None of it changes what collides, hits or is noticed.
///
/// What lasts reaches those who connect later, and for the same thing a seat gets the narrowest audience's. Music and
/// the sky stay until they are changed. The rest goes with the round's cleanup, and what is on an entity goes with
/// that, or when that respawns. A colour is like `#ff8800`.
///
/// # Example
///
/// ```no_run
/// # use runhost_sdk::prelude::*;
/// # fn example(run: &mut Run) -> Result {
/// let show = run.show(Everyone);
/// show.sky(Sky::at_hour(22.0).fog(80.0, "#202838").fade(5.0))?;
/// show.music("tense")?;
///
/// let vault = run.marker("vault")?;
/// show.loop_sound("alarm", Sound::new("alarm").at(vault).reach(120.0))?;
/// show.effect(Effect::sparks(vault).color("#ffcc66"))?;
/// run.show(Seat(0)).camera(Camera::FIRST_PERSON)?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Copy)]
pub struct Show(hud::Audience);

/// One of the manifest's sounds, or a built-in one. A bare name is heard everywhere.
#[derive(Clone)]
pub struct Sound(show::Sound);

/// An explosion, smoke, a beam or the like, for [`Show::effect`] and [`Show::loop_effect`].
#[derive(Clone)]
pub struct Effect(show::Effect);

/// One of a model's clips, or one that the built-in figure has. A bare name plays once.
#[derive(Clone)]
pub struct Animation(show::Animation);

/// The time of day and the fog, for [`Show::sky`].
#[derive(Clone)]
pub struct Sky(show::Sky);

/// Where players see from, for [`Show::camera`].
#[derive(Clone, Copy)]
pub struct Camera(show::Camera);

/// A way for the camera to fly. Each waypoint says where it is, and what it looks at.
#[derive(Clone)]
pub struct Cutscene(Vec<show::Waypoint>);

impl Run {
    /// The sounds, effects, sky and camera of [`Everyone`](crate::Everyone), a team or a seat.
    pub fn show(&self, audience: impl Into<Audience>) -> Show {
        Show(audience.into().0)
    }
}

impl Show {
    /// Plays a sound once.
    #[track_caller]
    pub fn sound(self, sound: impl Into<Sound>) -> Result {
        asked(show::play_sound(self.0, &sound.into().0))
    }

    /// Loops a sound, in place of the one with this key.
    #[track_caller]
    pub fn loop_sound(self, key: &str, sound: impl Into<Sound>) -> Result {
        asked(show::set_sound(self.0, key, Some(&sound.into().0)))
    }

    #[track_caller]
    pub fn stop_sound(self, key: &str) -> Result {
        asked(show::set_sound(self.0, key, None))
    }

    /// Loops a sound as the music. Only its name and volume count.
    #[track_caller]
    pub fn music(self, sound: impl Into<Sound>) -> Result {
        let Sound(sound) = sound.into();
        asked(show::set_music(self.0, Some(&sound.name), sound.volume))
    }

    #[track_caller]
    pub fn stop_music(self) -> Result {
        asked(show::set_music(self.0, None, 0.0))
    }

    /// Shows an effect once.
    #[track_caller]
    pub fn effect(self, effect: Effect) -> Result {
        asked(show::play_effect(self.0, &effect.0))
    }

    /// Keeps an effect going, in place of the one with this key.
    #[track_caller]
    pub fn loop_effect(self, key: &str, effect: Effect) -> Result {
        asked(show::set_effect(self.0, key, Some(&effect.0)))
    }

    #[track_caller]
    pub fn stop_effect(self, key: &str) -> Result {
        asked(show::set_effect(self.0, key, None))
    }

    /// Sets the time of day and the fog. `None` takes this audience's back.
    #[track_caller]
    pub fn sky(self, sky: impl Into<Option<Sky>>) -> Result {
        asked(show::set_sky(self.0, sky.into().as_ref().map(|sky| &sky.0)))
    }

    /// Colours an entity.
    #[track_caller]
    pub fn tint<'a>(self, entity: impl Into<Entity>, color: impl Into<Option<&'a str>>) -> Result {
        asked(show::set_tint(self.0, entity.into().0, color.into()))
    }

    /// Draws a line round an entity, which shows through walls.
    #[track_caller]
    pub fn outline<'a>(self, entity: impl Into<Entity>, color: impl Into<Option<&'a str>>) -> Result {
        asked(show::set_outline(self.0, entity.into().0, color.into()))
    }

    /// Draws an entity larger or smaller, by a factor from 0.01 to 100.
    #[track_caller]
    pub fn scale(self, entity: impl Into<Entity>, scale: impl Into<Option<f32>>) -> Result {
        asked(show::set_scale(self.0, entity.into().0, scale.into()))
    }

    /// Draws the entity as another of the manifest's kinds.
    #[track_caller]
    pub fn model<'a>(self, entity: impl Into<Entity>, kind: impl Into<Option<&'a str>>) -> Result {
        asked(show::set_model(self.0, entity.into().0, kind.into()))
    }

    /// Hides or shows an entity. Clients are still told where it is.
    #[track_caller]
    pub fn visible(self, entity: impl Into<Entity>, visible: impl Into<Option<bool>>) -> Result {
        asked(show::set_visible(self.0, entity.into().0, visible.into()))
    }

    /// Plays a clip instead of the one that the entity's movement chooses.
    #[track_caller]
    pub fn animate(self, entity: impl Into<Entity>, animation: impl Into<Animation>) -> Result {
        asked(show::animate(self.0, entity.into().0, Some(&animation.into().0)))
    }

    /// Its movement chooses its clips again.
    #[track_caller]
    pub fn stop_animation(self, entity: impl Into<Entity>) -> Result {
        asked(show::animate(self.0, entity.into().0, None))
    }

    /// Sets where players see from. With `None`, or while its target is gone, they have the usual camera.
    #[track_caller]
    pub fn camera(self, camera: impl Into<Option<Camera>>) -> Result {
        asked(show::set_camera(self.0, camera.into().map(|camera| camera.0)))
    }

    /// Flies the camera through 2 to 32 waypoints. The players can still move meanwhile, so a countdown is the time
    /// for one.
    #[track_caller]
    pub fn cutscene(self, cutscene: &Cutscene) -> Result {
        asked(show::play_cutscene(self.0, &cutscene.0))
    }

    #[track_caller]
    pub fn stop_cutscene(self) -> Result {
        asked(show::play_cutscene(self.0, &[]))
    }

    /// `strength` is from 0 to 1. A player who has asked for reduced motion is spared it.
    #[track_caller]
    pub fn shake(self, strength: f32, seconds: f32) -> Result {
        asked(show::shake(self.0, strength, seconds))
    }
}

impl Sound {
    /// It carries 60 m from where it is put.
    pub fn new(name: impl Into<String>) -> Self {
        Self(show::Sound { name: name.into(), volume: 1.0, pitch: 1.0, at: None, reach: 60.0, caption: None })
    }

    /// A place, a zone, or an entity that it then follows.
    pub fn at(self, at: impl Into<Anchor>) -> Self {
        Self(show::Sound { at: Some(at.into().at), ..self.0 })
    }

    /// How far from its place it is heard.
    pub fn reach(self, reach: f32) -> Self {
        Self(show::Sound { reach, ..self.0 })
    }

    /// A multiple of the usual, up to 2.
    pub fn volume(self, volume: f32) -> Self {
        Self(show::Sound { volume, ..self.0 })
    }

    /// A multiple of the usual, from 0.25 to 4.
    pub fn pitch(self, pitch: f32) -> Self {
        Self(show::Sound { pitch, ..self.0 })
    }

    /// Words for those who can't hear it. An empty one stops a built-in sound's own.
    pub fn caption(self, caption: impl Into<String>) -> Self {
        Self(show::Sound { caption: Some(caption.into()), ..self.0 })
    }
}

impl From<&str> for Sound {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

macro_rules! effects {
    ($($(#[$doc:meta])* $name:ident: $size:literal,)*) => {$(
        $(#[$doc])*
        pub fn $name(at: impl Into<Anchor>) -> Self {
            Self(show::Effect { name: stringify!($name).into(), at: at.into().at, to: None, size: $size, color: None })
        }
    )*};
}

/// Each is at a place or a zone, or on an entity that it then follows.
impl Effect {
    effects! {
        /// It hurts nobody; [`Run::explode`] does, and shows one by itself.
        explosion: 3.0,
        smoke: 1.0,
        fire: 1.0,
        sparks: 1.0,
        confetti: 3.0,
        splash: 1.0,
        /// A pulsing light.
        glow: 1.0,
        /// A ribbon behind an entity.
        trail: 0.3,
    }

    /// A line of light between two places or entities.
    pub fn beam(from: impl Into<Anchor>, to: impl Into<Anchor>) -> Self {
        Self(show::Effect { name: "beam".into(), at: from.into().at, to: Some(to.into().at), size: 0.05, color: None })
    }

    /// About its radius.
    pub fn size(self, size: f32) -> Self {
        Self(show::Effect { size, ..self.0 })
    }

    pub fn color(self, color: impl Into<String>) -> Self {
        Self(show::Effect { color: Some(color.into()), ..self.0 })
    }
}

impl Animation {
    /// Afterwards the entity goes back to what its movement chooses.
    pub fn once(clip: impl Into<String>) -> Self {
        Self(show::Animation { clip: clip.into(), speed: 1.0, playback: show::Playback::Once })
    }

    pub fn looped(clip: impl Into<String>) -> Self {
        Self(show::Animation { playback: show::Playback::Looped, ..Self::once(clip).0 })
    }

    /// It plays once, and its last frame stays.
    pub fn held(clip: impl Into<String>) -> Self {
        Self(show::Animation { playback: show::Playback::Held, ..Self::once(clip).0 })
    }

    /// A multiple of the usual.
    pub fn speed(self, speed: f32) -> Self {
        Self(show::Animation { speed, ..self.0 })
    }
}

impl From<&str> for Animation {
    fn from(clip: &str) -> Self {
        Self::once(clip)
    }
}

impl Sky {
    /// The time of day, from 0 to 24. The sun rises at 6 and sets at 18.
    pub fn at_hour(hour: f32) -> Self {
        Self(show::Sky { hour, color: None, fog_distance: None, fog_color: None, fade_seconds: 0.0 })
    }

    /// Instead of the hour's own.
    pub fn color(self, color: impl Into<String>) -> Self {
        Self(show::Sky { color: Some(color.into()), ..self.0 })
    }

    /// Nothing is seen beyond `distance`.
    pub fn fog<'a>(self, distance: f32, color: impl Into<Option<&'a str>>) -> Self {
        Self(show::Sky { fog_distance: Some(distance), fog_color: color.into().map(Into::into), ..self.0 })
    }

    /// The time that the change from the last sky takes.
    pub fn fade(self, seconds: f32) -> Self {
        Self(show::Sky { fade_seconds: seconds, ..self.0 })
    }
}

impl Camera {
    pub const FIRST_PERSON: Self = Self(show::Camera::FirstPerson);

    /// Behind the player, at this distance.
    pub fn over_shoulder(distance: f32) -> Self {
        Self(show::Camera::OverShoulder(distance))
    }

    /// Over what the player steers, facing `yaw`. At a `tilt` of 0 it looks straight down.
    pub fn above(distance: f32, tilt: f32, yaw: f32) -> Self {
        Self(show::Camera::Above(show::Overhead { distance, tilt, yaw }))
    }

    /// It stays at `position`, and looks at a place, a zone or an entity.
    pub fn fixed(position: impl Into<Vec3>, target: impl Into<Anchor>) -> Self {
        Self(show::Camera::Fixed(show::Tripod { position: position.into(), target: target.into().at }))
    }

    /// At this offset from the target, along the world's axes.
    pub fn following(target: impl Into<Entity>, offset: Vec3) -> Self {
        Self(show::Camera::Following(show::Escort { target: target.into().0, offset }))
    }

    /// Behind the player, and turned to keep the target in view.
    pub fn tracking(target: impl Into<Entity>) -> Self {
        Self(show::Camera::Tracking(target.into().0))
    }
}

impl Cutscene {
    /// The first waypoint: at `position`, looking at `target`.
    pub fn starting(position: impl Into<Vec3>, target: impl Into<Vec3>) -> Self {
        Self(Vec::new()).then(position, target, 0.0)
    }

    /// It gets there `seconds` after the waypoint before.
    pub fn then(mut self, position: impl Into<Vec3>, target: impl Into<Vec3>, seconds: f32) -> Self {
        self.0.push(show::Waypoint { seconds, position: position.into(), target: target.into() });
        self
    }
}
