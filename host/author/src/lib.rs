//! Making, building, checking and testing missions. Internal to runhost.
//!
//! Nothing here listens on a port or prints: the command line does that with what these return.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is the edge, not a room")]

mod build;
pub mod docs;
pub mod inspect;
mod new;
pub mod sdk;
pub mod sim;
mod toolchain;
pub mod trials;
mod watched;

use std::path::Path;

use bytes::Bytes;
use runhost_artifact::{Artifact, BACKSLASH, Problems, hint};
use runhost_protocol::Limits;

pub use build::{Builder, Built, build};
pub use new::{Origin, files_to_bundle, new_mission};
pub use sdk::Language;

const LFS_POINTER: &[u8] = b"version https://git-lfs.";

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// What was looked at is wrong.
    #[error("{0}")]
    Wrong(#[from] Problems),
    /// It couldn't be looked at: a file is unreadable, a tool is missing, or the request makes no sense.
    #[error("{0}")]
    Unusable(String),
}

pub fn read_file(path: &Path) -> Result<Vec<u8>, Failure> {
    let name = path.to_string_lossy();
    let why = match std::fs::read(path) {
        Ok(file) if file.starts_with(LFS_POINTER) => {
            "it is only a Git LFS pointer to the file; install Git LFS and run `git lfs pull`".to_owned()
        }
        Ok(file) => return Ok(file),
        // As from "maps\new.glb".
        Err(_) if name.contains(char::is_control) => {
            return Err(Failure::Unusable(format!("{name:?} can't be read: {BACKSLASH}")));
        }
        Err(error) => error.to_string(),
    };
    Err(Failure::Unusable(format!("{name} can't be read: {why}")))
}

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let written = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, bytes));
    written.map_err(|error| Failure::Unusable(format!("{} can't be written: {error}", path.display())))
}

/// The artifact that `name` means: a bundled mission's id or `id@version`, or a file's path from `folder`.
pub fn artifact_named(name: &str, folder: &Path) -> Result<Bytes, Failure> {
    let path = folder.join(name);
    let (id, version) = name.split_once('@').map_or((name, None), |(id, version)| (id, Some(version)));
    let mut versions =
        runhost_bundled::every_version().filter(|(own, _)| *own == id).map(|(_, file)| Bytes::from_static(file));
    let version_of = |file: &Bytes| Some(Artifact::read(file.clone(), &Limits::default()).ok()?.manifest.info.version);
    match versions.find(|file| version.is_none() || version_of(file).as_deref() == version) {
        Some(file) => Ok(file),
        None if path.is_dir() => {
            Err(Failure::Unusable(format!("{name} is a folder; `runhost mission build` makes an artifact of it")))
        }
        None if path.exists() || name.contains(['.', '/', '\\']) => read_file(&path).map(Bytes::from),
        None => Err(Failure::Unusable(format!(
            "{name:?} is neither a file nor a bundled mission; {}",
            hint(name, runhost_bundled::ids())
        ))),
    }
}
