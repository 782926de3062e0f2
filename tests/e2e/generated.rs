//! The build outputs that are committed are those of the sources beside them.
//! `UPDATE=1 cargo test --workspace generated` makes the stale ones again.

use std::fs;
use std::path::{Path, PathBuf};

use runhost_protocol::{Digest, Limits};

use crate::harness::{PROBE, repository};

const HOW: &str = "is stale; run `UPDATE=1 cargo test --workspace generated`";

fn updating() -> bool {
    std::env::var_os("UPDATE").is_some()
}

#[test]
fn the_typescript_types_are_the_rust_ones() {
    for (module, types) in runhost_protocol::typescript_modules() {
        let path = repository().join("host/web/src").join(module);
        if updating() {
            fs::write(&path, &types).unwrap();
        }
        assert!(fs::read_to_string(&path).unwrap().replace("\r\n", "\n") == types, "{path:?} {HOW}");
    }
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else { return vec![path.to_owned()] };
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| !path.ends_with("dist") && !path.file_name().unwrap().to_string_lossy().starts_with('.'));
    paths.sort();
    paths.iter().flat_map(|path| files_under(path)).collect()
}

/// Of the sources and not of the bytes built, which differ from one compiler to the next.
fn digest_of_sources(folder: &str) -> Digest {
    let inputs = [folder, "sample-missions/Cargo.toml", "missions-wit/wit", "missions-wit/src/guest"];
    let texts = inputs
        .iter()
        .flat_map(|input| files_under(&repository().join(input)))
        .map(|path| fs::read_to_string(path).unwrap().replace("\r\n", "\n"));
    Digest::of(texts.collect::<Vec<_>>().join("\0").as_bytes())
}

#[test]
fn the_committed_missions_were_built_from_their_present_sources() {
    let bundled =
        runhost_bundled::ids().map(|id| (format!("sample-missions/{id}"), format!("host/bundled/missions/{id}")));
    let for_tests =
        ["probe", "reference"].map(|id| (format!("tests/missions/{id}"), format!("tests/missions/built/{id}")));
    for (folder, built) in bundled.chain(for_tests) {
        let (stamp, digest) =
            (repository().join(&built).with_extension("sources"), digest_of_sources(&folder).to_string());
        if fs::read_to_string(&stamp).unwrap_or_default().trim() != digest {
            assert!(updating(), "{built}.wasm {HOW}");
            let artifact = runhost_author::build(&repository().join(folder), None, &Limits::default(), true).unwrap();
            fs::write(stamp.with_extension("wasm"), artifact.file).unwrap();
            fs::write(stamp, digest + "\n").unwrap();
        }
    }
}

#[test]
fn no_committed_mission_holds_a_path_of_its_builder() {
    for file in runhost_bundled::MISSIONS.iter().map(|(_, file)| *file).chain([PROBE]) {
        let text = String::from_utf8_lossy(file);
        assert!(
            ["/home/", "/root/", "/Users/", ".cargo", ".rustup", "index.crates"]
                .iter()
                .all(|path| !text.contains(path))
        );
    }
}
