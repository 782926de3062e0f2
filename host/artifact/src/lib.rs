//! The artifact: one `.wasm` component with a mission's manifest, maps, models and sounds in custom sections.
//! Internal to runhost.
//!
//! Nothing here runs a mission or touches a file. [`Artifact::read`] opens one, [`Artifact::check`] says all that
//! would stop it from playing, and [`assemble`] makes one.

mod container;
pub mod form;
mod interface;
pub mod manifest;
pub mod map;
mod problems;
mod sound;
mod text;

use std::time::Duration;

use bytes::Bytes;
use runhost_model::{Digest, Limits, ReleaseLine, bounds};

pub use container::{Files, assemble, componentize};
pub use manifest::{Manifest, Visibility};
pub use map::Map;
pub use problems::{Problem, Problems, hint};
pub use text::BACKSLASH;

pub struct Artifact {
    pub digest: Digest,
    pub manifest: Manifest,
    /// The component without runhost's own sections.
    pub code: Bytes,
    pub files: Files,
}

impl Artifact {
    /// Opens the file and checks its manifest, but neither its code nor its maps.
    pub fn read(file: Bytes, limits: &Limits) -> Result<Self, Problems> {
        container::read(&file, limits)
    }

    pub fn check(&self, limits: &Limits) -> Result<(), Problems> {
        let mut problems = Problems::default();
        problems.absorb(self.check_interface());
        problems.absorb(self.check_assets(limits));
        problems.or(())
    }

    /// What is refused only as a mission is built. An artifact that was built with it before still loads and plays.
    pub fn check_sources(&self, limits: &Limits) -> Result<(), Problems> {
        let mut problems = Problems::default();
        for (name, map) in self.read_maps(limits) {
            if map.is_ok_and(|map| !map.misread.is_empty()) {
                problems
                    .push(format!("map `{name}`: some of it would collide otherwise than it is drawn; build it again"));
            }
        }
        for (name, _) in self.files.models.iter().filter(|(_, model)| map::shows_nothing(model)) {
            problems
                .push(format!("model `{name}`: no scene of it has a mesh; export the scene, or the selected objects"));
        }
        problems.or(())
    }

    /// The first release that can play it.
    pub fn release_needed(&self) -> Result<ReleaseLine, Problems> {
        Ok(interface::release_needed(&self.code)?.max(self.manifest.release_needed()))
    }

    pub fn check_assets(&self, limits: &Limits) -> Result<(), Problems> {
        let mut problems = Problems::default();
        for (_, map) in self.read_maps(limits) {
            problems.absorb(map);
        }
        problems.absorb(self.check_models());
        problems.absorb(self.check_sounds());
        problems.or(())
    }

    /// Gives the names of all their clips.
    pub fn check_models(&self) -> Result<Vec<String>, Problems> {
        let (mut problems, mut all_clips) = (Problems::default(), Vec::new());
        for (name, model) in &self.files.models {
            let clips = map::check_model(model).map_err(|why| format!("model `{name}`: {why}").into());
            let Some(clips) = problems.absorb(clips) else { continue };
            let chosen = self.manifest.kinds.people.get(name).into_iter().flat_map(|person| &person.clips);
            for (stance, clip) in chosen.filter(|(_, clip)| !clips.contains(clip)) {
                problems
                    .push(format!("`people.{name}.clips.{stance}` is no clip of its model; {}", hint(clip, &clips)));
            }
            all_clips.extend(clips);
        }
        problems.or(all_clips)
    }

    pub fn check_sounds(&self) -> Result<(), Problems> {
        let (mut problems, mut length) = (Problems::default(), Duration::ZERO);
        for (name, file) in &self.files.sounds {
            let own = sound::check_sound(file).map_err(|why| format!("sound `{name}`: {why}").into());
            length = length.saturating_add(problems.absorb(own).unwrap_or_default());
        }
        if length.as_secs() > bounds::SOUND_SECONDS {
            problems.push(format!(
                "the sounds last {} s together, with stereo counted twice; the limit is {} s",
                length.as_secs(),
                bounds::SOUND_SECONDS
            ));
        }
        problems.or(())
    }

    /// Whether the code imports only what the host offers, and exports what it calls.
    pub fn check_interface(&self) -> Result<(), Problems> {
        interface::check(&self.code)
    }

    /// Reads the maps one by one, in the manifest's order, and checks that every team can spawn on each.
    pub fn read_maps(&self, limits: &Limits) -> impl Iterator<Item = (&String, Result<Map, Problems>)> {
        let (most, mut triangles) = (limits.map_triangles.saturating_mul(bounds::MAPS_AT_THE_LIMIT), 0);
        let mut read = move |glb: &Bytes| {
            let over = || format!("with it, the maps together are over the limit of {most} triangles");
            if triangles > most {
                return Err(over());
            }
            let map = Map::read(glb, limits)?;
            triangles += map.triangles;
            map.check_spawns(self.manifest.info.teams.len())?;
            if triangles > most { Err(over()) } else { Ok(map) }
        };
        // Only a build that has failed already lacks one.
        let files = self.manifest.maps.iter().filter_map(|name| Some((name, self.files.maps.get(name)?)));
        files.map(move |(name, glb)| (name, read(glb).map_err(|why| format!("map `{name}`: {why}").into())))
    }
}
