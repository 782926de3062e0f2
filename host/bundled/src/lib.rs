//! The missions that come with runhost. Internal to runhost.
//!
//! They are built from `sample-missions` and committed, so that building runhost needs no wasm target.
//! `UPDATE=1 cargo test --workspace generated` rebuilds those whose sources have changed.
//!
//! A recording or a live run names the very bytes that it was played on, so each release's stay in `released/`.

/// What `runhost mission new` copies: `common`, and one language's folder.
pub static TEMPLATES: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/templates");

macro_rules! missions {
    ($folder:literal: $($id:literal),*) => {
        &[$(($id, include_bytes!(concat!("../", $folder, "/", $id, ".wasm")))),*]
    };
}

macro_rules! current {
    ($($id:literal),*) => {
        pub const MISSIONS: Missions = missions!("missions": $($id),*);
        const SOURCES: &[(&str, &str)] = &[$(($id, include_str!(concat!("../missions/", $id, ".json")))),*];
    };
}

/// Each mission's id and artifact.
pub type Missions = &'static [(&'static str, &'static [u8])];

current!(
    "hold-out",
    "escort",
    "street-race",
    "turf-war",
    "city",
    "bank-job",
    "car-football",
    "obstacle-course",
    "hide-and-seek"
);
/// The latest release first.
const RELEASED: &[Missions] = &[missions!("released/0.1.0": "hold-out", "escort", "street-race", "turf-war", "city")];

pub fn mission(id: &str) -> Option<&'static [u8]> {
    MISSIONS.iter().find(|(bundled, _)| *bundled == id).map(|(_, artifact)| *artifact)
}

/// What `runhost mission new --from` copies: a JSON object of each file's text, by its path.
pub fn sources(id: &str) -> Option<&'static str> {
    SOURCES.iter().find(|(bundled, _)| *bundled == id).map(|(_, json)| *json)
}

pub fn ids() -> impl Iterator<Item = &'static str> {
    MISSIONS.iter().map(|(id, _)| *id)
}

/// If not, a database may have a mission that was published under this id.
pub fn was_in_the_first_release(id: &str) -> bool {
    RELEASED.last().is_some_and(|first| first.iter().any(|(bundled, _)| *bundled == id))
}

/// This release's missions, and then those of earlier ones, the latest first.
pub fn every_version() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    MISSIONS.iter().chain(RELEASED.iter().copied().flatten()).copied()
}
