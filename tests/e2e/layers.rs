//! The arrows between the game server's modules, and between the crates under the physics, run one way.

use std::collections::{BTreeMap, BTreeSet};

use runhost_service::files::list;

use crate::harness::repository;

/// The names that follow `crate::`, alone or in braces.
fn modules_used(source: &str) -> BTreeSet<String> {
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let paths = source.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(listed) => listed.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(|path| path.trim_start().chars().take_while(|letter| is_name(*letter)).collect()).collect()
}

#[test]
fn the_game_servers_modules_form_no_cycle() {
    // A folder's files are one module.
    for folder in ["host/server/src", "host/hosting/src"] {
        let read = |path: std::path::PathBuf| {
            let files = if path.is_dir() { list(&path) } else { vec![path.clone()] };
            let source: String = files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
            (path.file_stem().unwrap().to_string_lossy().into_owned(), modules_used(&source))
        };
        let mut uses: BTreeMap<_, _> =
            repository().join(folder).read_dir().unwrap().map(|entry| read(entry.unwrap().path())).collect();
        let all_used: BTreeSet<_> = uses.values().flatten().collect();
        assert!(all_used.iter().all(|used| uses.contains_key(*used)), "one goes through `lib.rs`: {all_used:?}");
        while let Some(lowest) = uses.keys().find(|name| uses[*name].iter().all(|used| !uses.contains_key(used))) {
            uses.remove(&lowest.clone());
        }
        assert!(uses.is_empty(), "{uses:#?}");
    }
}

#[test]
fn a_change_to_the_protocol_does_not_build_the_physics_again() {
    for name in ["model", "artifact", "world", "sandbox"] {
        let manifest = std::fs::read_to_string(repository().join("host").join(name).join("Cargo.toml")).unwrap();
        assert!(!manifest.contains("runhost-protocol"), "{name}");
    }
}
