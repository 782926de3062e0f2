//! Write runhost missions in Rust.
//!
//! A mission is a type that implements [`Mission`], and one [`mission!`] line that names its constructor.
//! The host runs the physics, the seats and the rounds; the mission says what they are for.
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
