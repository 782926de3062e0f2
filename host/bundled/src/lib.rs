//! The missions that come with runhost. Internal to runhost.
//!
//! They are built from `sample-missions` and committed, so that building runhost needs no wasm target.
//! `UPDATE=1 cargo test --workspace generated` rebuilds those whose sources have changed.

/// What `runhost mission new` copies: `common`, and one language's folder.
pub static TEMPLATES: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/templates");

macro_rules! missions {
    ($($id:literal),*) => {
        /// Each mission's id and artifact.
        pub const MISSIONS: &[(&str, &[u8])] = &[$(($id, include_bytes!(concat!("../missions/", $id, ".wasm")))),*];
    };
}

missions!("hold-out", "escort", "street-race", "turf-war", "city");

pub fn mission(id: &str) -> Option<&'static [u8]> {
    MISSIONS.iter().find(|(bundled, _)| *bundled == id).map(|(_, artifact)| *artifact)
}

pub fn ids() -> impl Iterator<Item = &'static str> {
    MISSIONS.iter().map(|(id, _)| *id)
}
