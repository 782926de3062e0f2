//! Checks a component against the WIT, without compiling it.

use std::cmp::Ordering;
use std::sync::LazyLock;

use runhost_model::ReleaseLine;
use wasmparser::{Parser, Payload};
use wit_component::DecodedWasm;
use wit_parser::{Interface, Resolve, WorldId, WorldItem, WorldKey};

use crate::Problem;
use crate::Problems;
use crate::problems::without_panic;

/// What the first release lacked, with the release that added it: an interface, and one of its functions or all.
const ADDED: &[(&str, Option<&str>, ReleaseLine)] = &[
    ("seats", Some("play-for"), ReleaseLine(0, 2)),
    ("seats", Some("roster-team-of"), ReleaseLine(0, 2)),
    ("seats", Some("set-place"), ReleaseLine(0, 2)),
    ("seats", Some("save-of"), ReleaseLine(0, 2)),
    ("seats", Some("set-save"), ReleaseLine(0, 2)),
    ("orders", Some("patrol"), ReleaseLine(0, 2)),
    ("orders", Some("face"), ReleaseLine(0, 2)),
    ("orders", Some("set-pace"), ReleaseLine(0, 2)),
    ("orders", Some("path-length"), ReleaseLine(0, 2)),
    ("events", Some("failed-orders"), ReleaseLine(0, 2)),
    ("hud", Some("advise"), ReleaseLine(0, 2)),
    ("bodies", None, ReleaseLine(0, 2)),
    ("movers", None, ReleaseLine(0, 2)),
    ("verbs", None, ReleaseLine(0, 2)),
    ("harm", None, ReleaseLine(0, 2)),
    ("senses", None, ReleaseLine(0, 2)),
    ("areas", None, ReleaseLine(0, 2)),
    ("widgets", None, ReleaseLine(0, 2)),
    ("show", None, ReleaseLine(0, 2)),
];

const PACKAGE: &str = "runhost:mission/";
const VERSION: semver::Version = semver::Version::new(1, 0, 0);
const NO_WASI: &str = "a mission has no files, clock or network: build for wasm32-unknown-unknown, and use the \
                       run's own time, randomness and log";

static HOST: LazyLock<(Resolve, WorldId)> = LazyLock::new(|| {
    let mut resolve = Resolve::default();
    let package = resolve.push_str("mission.wit", runhost_sdk::sources::WIT).expect("the WIT parses");
    let world = resolve.select_world(&[package], Some("mission")).expect("the WIT has the world");
    (resolve, world)
});

fn decode(component: &[u8]) -> Result<(Resolve, WorldId), Problem> {
    let decoded =
        without_panic(|| wit_component::decode(component).map_err(|error| format!("{error:#}")).map_err(Problem));
    match decoded.map_err(|why| format!("the code is invalid: {why}"))? {
        DecodedWasm::Component(resolve, world) => Ok((resolve, world)),
        DecodedWasm::WitPackage(..) => Err(Problem("the file holds a WIT package, not a mission's code".to_owned())),
    }
}

/// The first release that offers all that the code imports.
pub(crate) fn release_needed(component: &[u8]) -> Result<ReleaseLine, Problems> {
    let (resolve, world) = decode(component)?;
    let imported = interfaces(&resolve, &resolve.worlds[world].imports).into_iter().filter_map(|(_, found)| found);
    let lines = imported.flat_map(|interface| {
        interface.functions.keys().map(|function| added_in(interface.name.as_deref().unwrap_or_default(), function))
    });
    Ok(lines.max().unwrap_or(ReleaseLine::FIRST))
}

fn added_in(interface: &str, function: &str) -> ReleaseLine {
    let rows = ADDED.iter().filter(|(own, only, _)| *own == interface && only.is_none_or(|only| only == function));
    rows.map(|(.., line)| *line).max().unwrap_or(ReleaseLine::FIRST)
}

pub(crate) fn check(component: &[u8]) -> Result<(), Problems> {
    let (resolve, world) = decode(component)?;
    let (host, host_world) = (&HOST.0, &HOST.0.worlds[HOST.1]);
    let (offered, called) = (interfaces(host, &host_world.imports), interfaces(host, &host_world.exports));
    let world = &resolve.worlds[world];
    let mut problems = Problems::default();
    let names = [&world.imports, &world.exports].into_iter().flat_map(|items| interfaces(&resolve, items));
    // Nothing else of it would fit, and this says why.
    if let Some(problem) = names.filter_map(|(name, _)| other_version(&name)).next() {
        return Err(problem.into());
    }
    for (name, imported) in interfaces(&resolve, &world.imports) {
        let offer = offered.iter().find(|(offer, _)| *offer == name).and_then(|(_, offer)| *offer);
        match offer.zip(imported) {
            Some((offer, imported)) => {
                for function in imported.functions.keys().filter(|&name| !offer.functions.contains_key(name)) {
                    problems
                        .push(format!("the code imports `{function}` of `{name}`, which this release doesn't offer"));
                }
            }
            None => problems.push(unknown_import(&name)),
        }
    }
    let exports = interfaces(&resolve, &world.exports);
    for (name, _) in called.iter().filter(|(name, _)| exports.iter().all(|(export, _)| export != name)) {
        problems.push(format!("the code doesn't export `{name}`; in Rust, the `mission!` line does that"));
    }
    problems.or(())?;
    Ok(without_panic(|| {
        wit_component::targets(&HOST.0, HOST.1, component).map_err(|error| format!("{error:#}")).map_err(Problem)
    })
    .map_err(|why| format!("the code was built against another interface than the host's: {why}"))?)
}

/// Names what a core module imports from elsewhere, which the component encoder would report one at a time.
pub(crate) fn check_core_imports(module: &[u8]) -> Result<(), Problems> {
    let mut problems = Problems::default();
    for payload in Parser::new(0).parse_all(module).map_while(Result::ok) {
        let Payload::ImportSection(imports) = payload else { continue };
        for import in imports.into_imports().map_while(Result::ok).filter(|import| !import.module.contains(PACKAGE)) {
            problems.push(unknown_import(&format!("{}.{}", import.module, import.name)));
        }
    }
    problems.or(())
}

/// The problem, if this is one of runhost's interfaces in another version than the host's.
fn other_version(name: &str) -> Option<String> {
    let version =
        name.strip_prefix(PACKAGE)?.split_once('@').and_then(|(_, version)| semver::Version::parse(version).ok());
    let (age, advice) = match version.as_ref().map(|version| version.cmp(&VERSION)) {
        Some(Ordering::Equal) => return None,
        Some(Ordering::Greater) => ("a newer", "upgrade runhost"),
        Some(Ordering::Less) | None => ("an older", "`runhost mission upgrade` gives the mission this release's SDK"),
    };
    let own = version.map_or_else(|| "one with no version".to_owned(), |version| version.to_string());
    Some(format!("the code was built for {age} interface ({own}) than runhost:mission@{VERSION}; {advice}"))
}

fn unknown_import(name: &str) -> String {
    let advice = if name.starts_with("wasi") {
        NO_WASI
    } else if name.starts_with(PACKAGE) {
        "it was built with a later release's SDK; upgrade runhost"
    } else if name.contains("wbindgen") {
        "a dependency expects a browser; turn off its `js` or `wasm-bindgen` feature"
    } else {
        "a mission can import only runhost:mission"
    };
    format!("the code imports `{}`, which the host doesn't offer: {advice}", name.escape_debug())
}

fn interfaces<'a>(
    resolve: &'a Resolve,
    items: impl IntoIterator<Item = (&'a WorldKey, &'a WorldItem)>,
) -> Vec<(String, Option<&'a Interface>)> {
    let named = items.into_iter().map(|(key, item)| match item {
        WorldItem::Interface { id, .. } => (resolve.name_world_key(key), Some(&resolve.interfaces[*id])),
        _ => (resolve.name_world_key(key), None),
    });
    named.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_import_and_export_that_does_not_fit_is_named() {
        let component = r#"(component
            (import "wasi:clocks/wall-clock@0.2.0" (instance (export "now" (func))))
            (import "runhost:mission/choir@1.0.0" (instance (export "sing" (func))))
            (import "runhost:mission/run@1.0.0" (instance (export "fly" (func)))))"#;
        insta::assert_snapshot!(check(&wat::parse_str(component).unwrap()).unwrap_err(), @"
        the code imports `wasi:clocks/wall-clock@0.2.0`, which the host doesn't offer: a mission has no files, clock or network: build for wasm32-unknown-unknown, and use the run's own time, randomness and log
        the code imports `runhost:mission/choir@1.0.0`, which the host doesn't offer: it was built with a later release's SDK; upgrade runhost
        the code imports `fly` of `runhost:mission/run@1.0.0`, which this release doesn't offer
        the code doesn't export `runhost:mission/runtime@1.0.0`; in Rust, the `mission!` line does that
        the code doesn't export `runhost:mission/roster@1.0.0`; in Rust, the `mission!` line does that
        ");
    }

    #[test]
    fn another_version_of_the_interface_is_one_problem_that_says_which_is_older() {
        let problems = ["0.9.0", "1.1.0"].map(|version| {
            let import =
                |name| format!(r#"(import "runhost:mission/{name}@{version}" (instance (export "sing" (func))))"#);
            check(&wat::parse_str(format!("(component {} {})", import("hud"), import("run"))).unwrap())
                .unwrap_err()
                .to_string()
        });
        insta::assert_snapshot!(problems.join("\n"), @"
        the code was built for an older interface (0.9.0) than runhost:mission@1.0.0; `runhost mission upgrade` gives the mission this release's SDK
        the code was built for a newer interface (1.1.0) than runhost:mission@1.0.0; upgrade runhost
        ");
    }

    #[test]
    fn every_import_names_the_release_that_added_it() {
        // A mission in TypeScript imports the whole interface.
        let releases: [(_, &[u8]); 2] = [
            (ReleaseLine::FIRST, include_bytes!("../../../tests/fixtures/0.1.0/capture-the-flag.wasm")),
            (ReleaseLine(0, 2), include_bytes!("../../../tests/fixtures/0.2.0/obstacle-course.wasm")),
        ];
        let imports = |(resolve, world): &(Resolve, WorldId)| -> Vec<(String, String)> {
            let all = interfaces(resolve, &resolve.worlds[*world].imports).into_iter().filter_map(|(_, found)| found);
            all.flat_map(|one| one.functions.keys().map(|name| (one.name.clone().unwrap(), name.clone()))).collect()
        };
        for (release, mission) in releases {
            let offered = imports(&decode(mission).unwrap());
            for import in imports(&HOST) {
                assert_eq!(added_in(&import.0, &import.1) <= release, offered.contains(&import), "{import:?}");
            }
        }
    }

    #[test]
    fn every_function_of_the_interface_is_documented() {
        let functions = HOST.0.interfaces.iter().flat_map(|(_, interface)| interface.functions.values());
        let bare: Vec<_> =
            functions.filter(|function| function.docs.is_empty()).map(|function| &function.name).collect();
        assert_eq!(bare, [""; 0]);
    }
}
