//! The build outputs that are committed are those of the sources beside them.
//! `UPDATE=1 cargo test --workspace generated` makes the stale ones again.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use runhost_artifact::Artifact;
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
    paths.retain(|path| {
        !["dist", "node_modules"].iter().any(|output| path.ends_with(output))
            && !path.file_name().unwrap().to_string_lossy().starts_with('.')
    });
    paths.sort();
    paths.iter().flat_map(|path| files_under(path)).collect()
}

/// Of the sources and not of the bytes built, which differ from one compiler to the next.
fn digest_of(sources: Vec<PathBuf>) -> Digest {
    let texts = sources.iter().map(|path| fs::read_to_string(path).unwrap().replace("\r\n", "\n"));
    Digest::of(texts.collect::<Vec<_>>().join("\0").as_bytes())
}

fn build_if_stale(built: &Path, sources: Digest, build: impl FnOnce() -> Vec<u8>) {
    let stamp = built.with_extension("sources");
    if fs::read_to_string(&stamp).unwrap_or_default().trim() != sources.to_string() {
        assert!(updating(), "{built:?} {HOW}");
        fs::write(built, build()).unwrap();
        fs::write(stamp, format!("{sources}\n")).unwrap();
    }
}

#[test]
fn the_committed_missions_were_built_from_their_present_sources() {
    let bundled =
        runhost_bundled::ids().map(|id| (format!("sample-missions/{id}"), format!("host/bundled/missions/{id}")));
    let for_tests = ["probe", "reference", "spender"]
        .map(|id| (format!("tests/missions/{id}"), format!("tests/missions/built/{id}")));
    for (folder, built) in bundled.chain(for_tests) {
        let is_rust = repository().join(&folder).join("Cargo.toml").exists();
        let sdk = match is_rust {
            true => ["sample-missions/Cargo.toml", "missions-wit/wit", "missions-wit/src/guest"],
            false => ["missions-wit/typescript/bin", "missions-wit/wit", "missions-wit/typescript/src"],
        };
        let inputs: Vec<&str> = [&folder[..]].into_iter().chain(sdk).collect();
        let sources = inputs.iter().flat_map(|input| files_under(&repository().join(input))).collect();
        build_if_stale(&repository().join(built).with_extension("wasm"), digest_of(sources), || {
            runhost_author::build(&repository().join(&folder), None, &Limits::default(), true).unwrap().file.to_vec()
        });
    }
}

#[test]
fn the_games_that_a_new_mission_can_start_from_are_the_present_ones() {
    for id in runhost_bundled::ids() {
        let (folder, kept) = (
            repository().join("sample-missions").join(id),
            repository().join(format!("host/bundled/missions/{id}.json")),
        );
        let text_of = |path: PathBuf| {
            let name = path.strip_prefix(&folder).unwrap().to_string_lossy().replace('\\', "/");
            (name, fs::read_to_string(path).unwrap().replace("\r\n", "\n"))
        };
        let json = runhost_author::files_to_bundle(files_under(&folder).into_iter().map(text_of));
        if updating() && fs::read_to_string(&kept).unwrap() != json {
            fs::write(&kept, &json).unwrap();
        }
        assert!(fs::read_to_string(&kept).unwrap() == json, "{kept:?} {HOW}");
    }
}

#[test]
fn the_module_that_clients_predict_with_was_built_from_the_present_world() {
    let built = repository().join("host/web/src/client/prediction/movement.wasm");
    let inputs = ["host/predictor", "host/world/Cargo.toml", "host/world/src"].into_iter().map(String::from);
    let types = ["abilities", "input", "kinds", "motion", "properties", "scene", "simulation", "state"]
        .map(|name| format!("host/model/src/{name}.rs"));
    // Paths and orders are the server's alone.
    let is_left_out = |path: &PathBuf| {
        ["tests", "nav", "grid", "orders.rs", "pilot.rs", "route.rs"]
            .iter()
            .any(|name| path.ends_with(name) || path.parent().unwrap().ends_with(name))
    };
    let mut sources: Vec<_> = inputs.chain(types).flat_map(|input| files_under(&repository().join(input))).collect();
    sources.retain(|path| !is_left_out(path));
    build_if_stale(&built, digest_of(sources), || {
        let target = std::env::var_os("CARGO_TARGET_DIR").map_or(repository().join("target"), PathBuf::from);
        let home = std::env::home_dir().unwrap();
        let cargo_home = std::env::var_os("CARGO_HOME").map_or(home.join(".cargo"), PathBuf::from);
        // Panics name their files, which must not tell where it was built.
        let registries = cargo_home.join("registry/src").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let places = [home].into_iter().chain(registries);
        let flags: Vec<_> = places.map(|place| format!("--remap-path-prefix={}=", place.display())).collect();
        let status = Command::new("cargo")
            .args(["rustc", "--locked", "-p", "runhost-predictor", "--crate-type", "cdylib"])
            .args(["--profile", "wasm", "--target", "wasm32-unknown-unknown"])
            // Or every index takes five bytes.
            .args(["--", "-Clink-arg=--compress-relocations"])
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .current_dir(repository())
            .status();
        assert!(status.unwrap().success());
        fs::read(target.join("wasm32-unknown-unknown/wasm/runhost_predictor.wasm")).unwrap()
    });
}

#[test]
fn a_bundled_mission_that_has_changed_has_a_new_version() {
    let mut known = BTreeMap::new();
    for (id, file) in runhost_bundled::every_version() {
        let artifact = Artifact::read(file.into(), &Limits::default()).unwrap();
        let name = format!("{id}@{}", artifact.manifest.info.version);
        assert_eq!(*known.entry(name.clone()).or_insert(artifact.digest), artifact.digest, "{name}");
    }
}

#[test]
fn no_committed_module_holds_a_path_of_its_builder() {
    let movement = fs::read(repository().join("host/web/src/client/prediction/movement.wasm")).unwrap();
    for file in runhost_bundled::MISSIONS.iter().map(|(_, file)| *file).chain([PROBE, &movement]) {
        // The JavaScript engine comes built, with the paths of its makers' CI.
        let text = String::from_utf8_lossy(file)
            .replace("/home/runner/.cargo/registry/src/index.crates", "")
            .replace("/home/runner/.cargo/git", "");
        assert!(
            ["/home/", "/root/", "/Users/", ".cargo", ".rustup", "index.crates"]
                .iter()
                .all(|path| !text.contains(path))
        );
    }
}
