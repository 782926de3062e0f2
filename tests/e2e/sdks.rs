//! Starting from a bundled game, keeping its SDK current, and building in each language.

use std::path::Path;
use std::process::Command;

use runhost_artifact::Artifact;
use runhost_author::Builder;
use runhost_protocol::Limits;

use crate::harness::*;

#[test]
fn a_mission_can_start_from_any_bundled_game() {
    for (id, file) in runhost_bundled::MISSIONS {
        let (shop, limits) = (Workshop::built_from(id), Limits::default());
        let (copy, game) = (
            runhost_author::build(&shop.folder, None, &limits, true).unwrap(),
            Artifact::read((*file).into(), &limits).unwrap(),
        );
        assert_eq!((&copy.artifact.manifest.info.id[..], &copy.artifact.files.maps), ("my-game", &game.files.maps));
        let code = ["src/lib.rs", "src/mission.ts"].into_iter().find(|name| shop.path(name).exists()).unwrap();
        assert_eq!(
            shop.read(code),
            std::fs::read_to_string(repository().join("sample-missions").join(id).join(code)).unwrap()
        );
    }
    assert_has(&runhost(&["mission", "new", "x", "--from", "holdout"]).errors, &["did you mean `hold-out`"]);
}

#[test]
fn an_upgrade_replaces_the_sdk_keeps_the_old_one_and_says_what_is_new() {
    for (language, package) in [("rust", "runhost-sdk/Cargo.toml"), ("ts", "runhost-sdk/typescript/package.json")] {
        let (shop, wit) = (Workshop::new(&["--lang", language]), "runhost-sdk/wit/mission.wit");
        assert_has(&shop.mission(&["upgrade"], 0).out, &["already"]);
        let present = shop.read(wit);
        shop.edit(package, runhost_protocol::RELEASE, "0.1.0");
        shop.edit(wit, "shake: func(", "// ");
        shop.write("runhost-sdk/mine.txt", "an author's own");
        assert_has(&shop.mission(&["upgrade"], 0).out, &["Replaced its SDK, 0.1.0, with", "\n  show: shake\n"]);
        assert_eq!(
            (shop.read(wit), shop.read("dist/runhost-sdk.old1/mine.txt")),
            (present, "an author's own".to_owned())
        );
        shop.edit(package, runhost_protocol::RELEASE, "7.0.0");
        assert_has(&shop.mission(&["upgrade"], 2).errors, &["upgrade runhost"]);
    }
}

/// `output` is the folder that the language's tools write to.
fn only_an_edit_of_code_builds_code(shop: &Workshop, map: &str, source: &str, output: &str) -> Vec<String> {
    let mut builder = Builder::new(&shop.folder, None, &Limits::default(), true);
    let first = builder.build().unwrap();
    shop.write("notes.txt", "to do");
    assert!(!builder.is_stale());

    std::fs::rename(shop.path(output), shop.path("aside")).unwrap();
    shop.add(map, "marker new at 0 0 0");
    assert!(builder.is_stale());
    let second = builder.build().unwrap();
    assert!(second.artifact.code == first.artifact.code && second.artifact.digest != first.artifact.digest);
    assert!(!shop.path(output).exists() && !builder.is_stale());

    std::fs::rename(shop.path("aside"), shop.path(output)).unwrap();
    shop.add(source, "?");
    assert!(builder.is_stale() && builder.build().is_err());
    shop.edit(source, "\n?\n", "\n");
    assert!(builder.is_stale());
    first.warnings
}

fn reference_of(shop: &Workshop) -> String {
    let out = shop.mission(&["docs", "--no-open"], 0).out;
    std::fs::read_to_string(shop.path(Path::new(out.trim().strip_prefix("The reference is at ").unwrap()))).unwrap()
}

#[test]
fn a_copy_of_a_rust_game_builds_is_told_of_its_prints_and_has_a_reference() {
    if !has_wasm_target() {
        return skip("`rustup target add wasm32-unknown-unknown`");
    }
    let shop = Workshop::new(&["--from", "hold-out"]);
    shop.add("src/lib.rs", "pub fn shout() {\n    println!(\"hello\"); // and no dbg!\n}");
    let line = shop.read("src/lib.rs").lines().count() - 1;
    shop.add("src/lib.rs", "#[path = \"../../common.rs\"]\nmod common;");
    shop.write("../common.rs", "// Shared with another game.");
    let warnings = only_an_edit_of_code_builds_code(&shop, "yard.blockout", "../common.rs", "target");
    assert_eq!(
        warnings,
        [format!("src/lib.rs:{line}: nobody sees what `println!` prints in a mission; use `run.log(format!(..))`")]
    );
    assert_has(&reference_of(&shop), &["runhost_sdk", "Mission"]);
}

#[test]
fn a_copy_of_a_typescript_game_builds_and_has_a_reference() {
    let shop = Workshop::new(&["--from", "obstacle-course"]);
    assert_eq!(
        only_an_edit_of_code_builds_code(&shop, "lagoon.blockout", "src/mission.ts", "dist/mission.wasm"),
        [""; 0]
    );
    assert_has(&reference_of(&shop), &["runhost-sdk", "mission"]);
}

#[test]
fn a_mission_in_c_builds_and_plays() {
    if ["make", "clang", "wasm-ld", "wit-bindgen"].into_iter().all(|tool| can_run(&[tool, "--version"])) {
        let folder = repository().join("sample-missions/king-of-the-hill");
        let made = Command::new("make").arg("--always-make").current_dir(&folder).output().unwrap();
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
        let tested = runhost_in(&folder, &["mission", "test", "--seeds", "1"]);
        assert_has(&tested.out, &["take-over.toml: won by team", "ok    bots: 1 × won by team", "3 passed, 0 failed"]);
    }
}
