//! Write runhost missions in Rust.
//!
//! A mission is a type that implements [`Mission`], and one [`mission!`] line that names its constructor.
//! The host runs the physics, the seats and the rounds; the mission says what they are for.
//!
//! # Example
//!
//! ```no_run
//! use runhost_sdk::prelude::*;
//!
//! struct GetHome;
//!
//! impl Mission for GetHome {
//!     fn round_start(&mut self, run: &mut Run) -> Result {
//!         run.hud(Everyone).marker("home", Verb::Reach, run.zone("home")?, "Home")
//!     }
//!
//!     fn tick(&mut self, run: &mut Run) -> Result {
//!         if !run.zone("home")?.seats().is_empty() {
//!             run.complete()?;
//!         }
//!         Ok(())
//!     }
//! }
//!
//! mission!(|_| Ok(GetHome));
//! # fn main() {}
//! ```
//!
//! # The calls
//!
//! They come in groups: one for each interface that `mission.wit` imports, and three that the SDK adds.
//!
//! | Group | For | Example | See also |
//! |---|---|---|---|
//! | `run` | Params, time, chance, the log, verdicts, checkpoints, scores | [`Run`] | [`Verdict`] |
//! | `seats` | The roster, pawns, spawn points, respawns, teams | [`Seat`] | [`Team`], [`Run::seats`] |
//! | `level` | Markers, routes, zones, parts, rays, map switches | [`Zone`] | [`Part`], [`Run::marker`] |
//! | `entities` | Spawning, health, sides, carrying, things to use | [`Entity`] | [`Person`], [`Car`], [`Prop`] |
//! | `orders` | What the mission's people do | [`Person::go_to`] | [`Run::path_length`] |
//! | `events` | This tick's hits, deaths, crossings, uses and pickups | [`Run::death_of`] | [`Hit`], [`Action`] |
//! | `hud` | Objectives, markers, clocks, notices, data for clients | [`Hud`] | [`Verb`], [`Advice`] |
//! | `bodies` | Properties, rotations, impulses, touches | [`Run::touches`] | [`Property`], [`Quat`] |
//! | `movers` | Parts and props that move by themselves | [`Motion`] | [`Part::set_motion`] |
//! | `verbs` | Abilities, a player's aim, holding to use | [`AbilityUse`] | [`Seat::steering`], [`Entity::set_use`] |
//! | `harm` | Weapons, explosions, who can hurt whom | [`Run::explode`] | [`Person::give_weapon`], [`Run::shoot`] |
//! | `senses` | What the mission's people see and hear | [`Sighting`] | [`Noise`], [`Entity::sees`] |
//! | `areas` | Zones that the mission makes | [`Area`] | [`Run::add_zone`], [`Run::find_in`] |
//! | `widgets` | Bars, counters, tables, slots, dialogue, menus | [`Hud::menu`] | [`Item`], [`Run::choices`] |
//! | `show` | Sounds, effects, the sky, looks, cameras | [`Show`] | [`Sound`], [`Effect`], [`Camera`] |
//! | `tasks` | A story told in order, with `async` | [`Task`] | [`Run::start`], [`race`] |
//! | `timers` | Doing something later, or again and again | [`Timer`] | [`Run::seconds`] |
//! | `pieces` | Ready-made rules and end conditions | [`pieces`] | [`Run::add`] |
//!
//! Units are metres, seconds and radians, with y up. A yaw of 0 faces -z and grows to the left.
//!
//! A call that the host refuses changes nothing, and returns an [`Error`]. Passed on with `?`, that ends the run with
//! the reason, the file and the line.

#[cfg(feature = "guest")]
mod guest;
#[cfg(feature = "guest")]
pub use guest::*;

#[cfg(feature = "sources")]
#[doc(hidden)]
pub mod sources {
    use include_dir::{Dir, include_dir};

    pub const WIT: &str = include_str!("../wit/mission.wit");
    pub const CARGO_TOML: &str = include_str!("../Cargo.toml");
    pub static RUST: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src");
    pub const PACKAGE_JSON: &str = include_str!("../typescript/package.json");
    pub static TYPESCRIPT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/typescript/src");
    pub static TYPESCRIPT_BIN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/typescript/bin");
}
