mod areas;
mod bodies;
mod entity;
mod error;
mod events;
mod harm;
mod hud;
mod map;
mod math;
mod mission;
mod motion;
pub mod pieces;
mod property;
mod run;
#[doc(hidden)]
pub mod runtime;
mod seat;
mod senses;
mod show;
mod tasks;
mod timer;
mod verbs;
mod widgets;

pub use areas::Area;
pub use bodies::Touch;
pub use entity::{Car, Entity, Person, Prop, Side};
pub use error::{Error, Result};
pub use events::{Action, Crossing, Hit};
pub use harm::{Blast, CarriedWeapon, Shot, Wound};
pub use hud::{Advice, Anchor, Audience, Everyone, Gait, Hud, Verb};
pub use map::{Part, RayHit, Zone};
pub use math::{Pose, Quat, Vec3, vec3};
pub use mission::{Hook, Mission, Pass, Progress, Verdict};
pub use motion::Motion;
pub use property::{Layers, Property};
pub use run::Run;
pub use seat::{Presence, Seat, Team};
pub use senses::{Noise, NoiseKind, Sighting};
pub use show::{Animation, Camera, Cutscene, Effect, Show, Sky, Sound};
pub use tasks::{Task, Winner, race};
pub use timer::Timer;
pub use verbs::{AbilityUse, Steering};
pub use widgets::{Choice, Item};

/// All that most missions use.
pub mod prelude {
    pub use super::pieces::*;
    pub use super::{Advice, Area, Blast, Gait, Item, Motion, NoiseKind, Property, Quat, Task, Winner, race};
    pub use super::{Animation, Camera, Cutscene, Effect, Sky, Sound};
    pub use super::{Car, Entity, Everyone, Hit, Hook, Mission, Pass, Person, Pose, Presence, Progress, Prop};
    pub use super::{Result, Run, Seat, Side, Team, Timer, Vec3, Verb, Verdict, Zone, vec3};
    pub use crate::mission;
}

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({
        world: "mission",
        pub_export_macro: true,
        export_macro_name: "export_mission",
        additional_derives: [PartialEq],
    });
}

use bindings::runhost::mission as host;
