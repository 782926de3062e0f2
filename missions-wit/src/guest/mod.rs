mod entity;
mod error;
mod events;
mod hud;
mod map;
mod math;
mod mission;
pub mod pieces;
mod run;
#[doc(hidden)]
pub mod runtime;
mod seat;
mod timer;

pub use entity::{Car, Entity, Person, Prop, Side};
pub use error::{Error, Result};
pub use events::{Action, Crossing, Hit};
pub use hud::{Anchor, Audience, Everyone, Hud, Verb};
pub use map::{Part, RayHit, Zone};
pub use math::{Pose, Vec3, vec3};
pub use mission::{Hook, Mission, Pass, Progress, Verdict};
pub use run::Run;
pub use seat::{Presence, Seat, Team};
pub use timer::Timer;

/// All that most missions use.
pub mod prelude {
    pub use super::pieces::*;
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
