//! The files that a build read, and whether any has changed since.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::{Failure, read_file};

#[derive(Default)]
pub(crate) struct Watched {
    /// A file that was missing is watched too.
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
    /// One changed while it was being read.
    is_spoilt: bool,
}

#[derive(PartialEq)]
struct Stamp {
    /// Where its links lead.
    target: PathBuf,
    modified: SystemTime,
    bytes: u64,
}

fn stamp(path: &Path) -> Option<Stamp> {
    let facts = path.metadata().ok()?;
    Some(Stamp { target: path.canonicalize().ok()?, modified: facts.modified().ok()?, bytes: facts.len() })
}

impl Watched {
    pub fn add(&mut self, path: &Path) {
        self.stamps.entry(path.to_owned()).or_insert_with(|| stamp(path));
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, Failure> {
        self.add(path);
        read_file(path)
    }

    /// For a file that another program read some time after `start`.
    pub fn add_read_since(&mut self, path: &Path, start: SystemTime) {
        let stamp = stamp(path);
        self.is_spoilt |= stamp.as_ref().is_some_and(|stamp| (start..SystemTime::now()).contains(&stamp.modified));
        self.stamps.insert(path.to_owned(), stamp);
    }

    /// Takes each file as it is now.
    pub fn look_again(&mut self) {
        self.is_spoilt = false;
        self.stamps.iter_mut().for_each(|(path, known)| *known = stamp(path));
    }

    pub fn keep(&mut self, earlier: Self) {
        earlier.stamps.into_iter().for_each(|(path, stamp)| _ = self.stamps.entry(path).or_insert(stamp));
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.stamps.keys()
    }

    pub fn has_changed(&self) -> bool {
        self.is_spoilt || self.stamps.iter().any(|(path, before)| stamp(path) != *before)
    }
}
