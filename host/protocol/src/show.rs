//! What is only seen or heard: sounds, looks, effects and cameras. None of it is simulated.
//!
//! A colour is like `#ff8800`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use runhost_model::show::*;

use crate::{EntityId, Tick};

/// It shows until it is removed, or replaced by another with its key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Lasting {
    pub key: String,
    /// When it began, so that a late joiner takes a cutscene, a clip or a fade up where it has got to.
    pub since_tick: Tick,
    #[serde(flatten)]
    pub content: LastingContent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum LastingContent {
    /// It loops.
    Sound(Sound),
    /// It loops, and fades into the next.
    Music {
        name: String,
        volume: f32,
    },
    Effect(Effect),
    Tint {
        entity: EntityId,
        color: String,
    },
    /// It shows through walls.
    Outline {
        entity: EntityId,
        color: String,
    },
    Scale {
        entity: EntityId,
        scale: f32,
    },
    /// It is drawn as the kind `model` is.
    Model {
        entity: EntityId,
        model: String,
    },
    Visible {
        entity: EntityId,
        visible: bool,
    },
    /// Unless it is `looped`, the clip's last frame stays.
    Animation {
        entity: EntityId,
        clip: String,
        speed: f32,
        looped: bool,
    },
    Sky(Sky),
    Camera {
        camera: Camera,
    },
    /// It goes before the camera until its time is up.
    Cutscene {
        path: Vec<Waypoint>,
    },
}

/// It happens once, and whoever connects later has missed it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Moment {
    Sound(Sound),
    Effect(Effect),
    Animation {
        entity: EntityId,
        clip: String,
        speed: f32,
    },
    /// `strength` is from 0 to 1.
    Shake {
        strength: f32,
        seconds: f32,
    },
}

/// The middle of `entity` while the player's state has that, and otherwise `position`, if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Spot {
    pub position: Option<[f32; 3]>,
    pub entity: Option<EntityId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Sound {
    /// A key of `Scene.sounds`, or else a `BuiltInSound`.
    pub name: String,
    /// Both are multiples of the usual.
    pub volume: f32,
    pub pitch: f32,
    /// Null for everywhere.
    pub at: Option<Spot>,
    /// How far from there it is heard, in metres.
    pub reach: f32,
    /// Null for the built-in sound's own, if it has one. Empty for none.
    pub caption: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Effect {
    #[ts(type = "EffectName")]
    pub name: String,
    pub at: Spot,
    /// A beam's other end.
    pub to: Option<Spot>,
    /// About its radius, in metres.
    pub size: f32,
    pub color: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Sky {
    /// The time of day, from 0 to 24.
    pub hour: f32,
    /// Instead of the hour's own.
    pub color: Option<String>,
    /// Nothing is seen beyond it.
    pub fog_distance: Option<f32>,
    pub fog_color: Option<String>,
    /// The time that the change from the last sky takes.
    pub fade_s: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "mode", rename_all = "camelCase")]
pub enum Camera {
    FirstPerson,
    /// Behind what the player steers, and turned by the player.
    OverShoulder {
        distance: f32,
    },
    /// Over what the player steers, facing `yaw`. At a `tilt` of 0 it looks straight down.
    Above {
        distance: f32,
        tilt: f32,
        yaw: f32,
    },
    Fixed {
        position: [f32; 3],
        target: Spot,
    },
    /// At this offset from the entity, along the world's axes, and looking at it.
    Following {
        entity: EntityId,
        offset: [f32; 3],
    },
    /// Behind what the player steers, turned to keep the entity in view.
    Tracking {
        entity: EntityId,
    },
}

/// Where the camera is and what it looks at, `seconds` after the waypoint before. It stays that long at the first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Waypoint {
    pub seconds: f32,
    pub position: [f32; 3],
    pub target: [f32; 3],
}

impl LastingContent {
    /// The entities that it goes with. A camera outlasts its target, which may be a pawn that comes back.
    pub fn holders(&self) -> impl Iterator<Item = EntityId> {
        let of = |spot: &Option<Spot>| spot.and_then(|spot| spot.entity);
        let holders = match self {
            Self::Sound(sound) => [of(&sound.at), None],
            Self::Effect(effect) => [effect.at.entity, of(&effect.to)],
            Self::Tint { entity, .. }
            | Self::Outline { entity, .. }
            | Self::Scale { entity, .. }
            | Self::Model { entity, .. }
            | Self::Visible { entity, .. }
            | Self::Animation { entity, .. } => [Some(*entity), None],
            Self::Music { .. } | Self::Sky(_) | Self::Camera { .. } | Self::Cutscene { .. } => [None; 2],
        };
        holders.into_iter().flatten()
    }
}
