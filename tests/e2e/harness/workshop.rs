//! A mission's folder, as its author has it.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{Finished, PROBE, repository, runhost_in};

pub struct Workshop {
    pub folder: PathBuf,
    _parent: TempDir,
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} are not all in: {text}");
}

impl Workshop {
    /// `more` goes to `runhost mission new`.
    pub fn new(more: &[&str]) -> Self {
        let parent = TempDir::new().unwrap();
        let made = runhost_in(parent.path(), &[&["mission", "new", "my game"], more].concat());
        assert_eq!(made.code, 0, "{}", made.errors);
        Self { folder: parent.path().join("my game"), _parent: parent }
    }

    /// A copy of a bundled game with its code already built, and no scenarios.
    pub fn built_from(id: &str) -> Self {
        Self::new(&["--from", id]).with_code(runhost_bundled::mission(id).unwrap())
    }

    /// The probe, running these commands at each moment. They are TOML.
    pub fn probe(on: &str) -> Self {
        let shop = Self::new(&[]);
        for name in ["mission.toml", "flat.blockout", "busy.blockout"] {
            shop.write(name, std::fs::read(repository().join("tests/missions/probe").join(name)).unwrap());
        }
        shop.edit(
            "mission.toml",
            "default = {}, description = \"The commands",
            &format!("default = {on}, description = \""),
        );
        shop.edit("mission.toml", "busy = \"busy.blockout\"", "");
        shop.with_code(PROBE)
    }

    fn with_code(self, code: &[u8]) -> Self {
        let _ = std::fs::remove_dir_all(self.path("scenarios"));
        self.write("code.wasm", code);
        self.edit("mission.toml", "\nmode = ", "\ncomponent = 'code.wasm'\nmode = ");
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// In one step, so that a watcher never sees half of it.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        runhost_author::write_file(&self.path("dist/saving"), bytes.as_ref()).unwrap();
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::rename(self.path("dist/saving"), self.path(name)).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no {from:?}");
        self.write(name, text.replacen(from, to, 1));
    }

    pub fn add(&self, name: &str, lines: &str) {
        self.write(name, format!("{}\n{lines}\n", self.read(name)));
    }

    /// Runs `runhost mission`, which must end with `code`.
    #[track_caller]
    pub fn mission(&self, arguments: &[&str], code: i32) -> Finished {
        let finished = runhost_in(&self.folder, &[&["mission"], arguments].concat());
        assert_eq!(finished.code, code, "{arguments:?}: {}{}", finished.out, finished.errors);
        finished
    }
}
