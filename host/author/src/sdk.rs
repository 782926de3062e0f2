//! A mission's own copy of the SDK: writing it, and replacing it with this release's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use include_dir::Dir;
use runhost_protocol::{RELEASE, ReleaseLine};
use runhost_sdk::sources;

use crate::{Failure, write_file};

pub(crate) const SDK_FOLDER: &str = "runhost-sdk";
const WIT: &str = "wit/mission.wit";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    TypeScript,
}

pub struct Upgrade {
    /// The version that it had.
    pub from: String,
    /// Where the old copy went, in case its author had changed it. `None` if it was this release's already.
    pub kept_at: Option<PathBuf>,
    /// Each interface with the functions that it has gained.
    pub new_calls: Vec<(String, Vec<String>)>,
}

impl Language {
    pub fn of(folder: &Path) -> Option<Self> {
        let signs = [("Cargo.toml", Self::Rust), ("package.json", Self::TypeScript)];
        signs.into_iter().find(|(file, _)| folder.join(file).exists()).map(|(_, language)| language)
    }

    /// The file that gives the SDK's version.
    fn package_file(self) -> (&'static str, &'static str) {
        match self {
            Self::Rust => ("Cargo.toml", sources::CARGO_TOML),
            Self::TypeScript => ("typescript/package.json", sources::PACKAGE_JSON),
        }
    }

    fn sdk_files(self) -> Vec<(PathBuf, &'static [u8])> {
        let trees: &[(&str, &Dir<'_>)] = match self {
            Self::Rust => &[("src", &sources::RUST)],
            Self::TypeScript => {
                &[("typescript/src", &sources::TYPESCRIPT), ("typescript/bin", &sources::TYPESCRIPT_BIN)]
            }
        };
        let of_trees = trees.iter().flat_map(|(prefix, tree)| {
            files_in(tree).into_iter().map(move |(path, bytes)| (Path::new(prefix).join(path), bytes))
        });
        let single = [self.package_file(), (WIT, sources::WIT)].map(|(path, text)| (path.into(), text.as_bytes()));
        of_trees.chain(single).collect()
    }

    pub(crate) fn write_sdk(self, mission: &Path) -> Result<(), Failure> {
        self.sdk_files()
            .into_iter()
            .try_for_each(|(path, bytes)| write_file(&mission.join(SDK_FOLDER).join(path), bytes))
    }
}

pub(crate) fn files_in<'a>(folder: &'a Dir<'a>) -> Vec<(PathBuf, &'a [u8])> {
    let own = folder.files().map(|file| (file.path().to_owned(), file.contents()));
    own.chain(folder.dirs().flat_map(files_in)).collect()
}

pub fn upgrade(mission: &Path) -> Result<Upgrade, Failure> {
    let sdk = mission.join(SDK_FOLDER);
    let language = Language::of(mission).filter(|_| sdk.is_dir() && !sdk.is_symlink()).ok_or_else(|| {
        Failure::Unusable(format!(
            "{} has no copy of the SDK in `{SDK_FOLDER}`, as `runhost mission new` makes",
            mission.display()
        ))
    })?;
    let text_of = |path: &Path| std::fs::read_to_string(sdk.join(path)).unwrap_or_default().replace("\r\n", "\n");
    let from = version_in(&text_of(language.package_file().0.as_ref())).unwrap_or("unknown").to_owned();
    if from.rsplit_once('.').and_then(|(line, _)| line.parse::<ReleaseLine>().ok()) > Some(ReleaseLine::CURRENT) {
        return Err(Failure::Unusable(format!(
            "its SDK is {from}, which is newer than this runhost, {RELEASE}; upgrade runhost"
        )));
    }
    if language.sdk_files().iter().all(|(path, bytes)| text_of(path).as_bytes() == *bytes) {
        return Ok(Upgrade { from, kept_at: None, new_calls: Vec::new() });
    }
    let known: BTreeSet<_> = calls_in(&text_of(WIT.as_ref())).into_iter().collect();
    let new: Vec<_> = calls_in(sources::WIT).into_iter().filter(|call| !known.contains(call)).collect();
    let of_interface =
        |calls: &[(String, String)]| (calls[0].0.clone(), calls.iter().map(|(_, name)| name.clone()).collect());

    let place = |number| mission.join("dist").join(format!("{SDK_FOLDER}.old{number}"));
    let kept_at = (1..u32::MAX).map(place).find(|place| !place.exists()).unwrap_or_default();
    let moved = std::fs::create_dir_all(mission.join("dist")).and_then(|()| std::fs::rename(&sdk, &kept_at));
    moved.map_err(|error| Failure::Unusable(format!("{} can't be moved aside: {error}", sdk.display())))?;
    language.write_sdk(mission)?;
    Ok(Upgrade { from, kept_at: Some(kept_at), new_calls: new.chunk_by(|a, b| a.0 == b.0).map(of_interface).collect() })
}

/// Of a Cargo.toml or a package.json.
fn version_in(package: &str) -> Option<&str> {
    let line =
        package.lines().map(|line| line.trim_start_matches([' ', '"'])).find(|line| line.starts_with("version"))?;
    line.trim_end_matches([',', '"']).rsplit('"').next()
}

/// Each function, with its interface. Every release's WIT has one on a line.
fn calls_in(wit: &str) -> Vec<(String, String)> {
    let (mut interface, mut calls) = ("", Vec::new());
    for line in wit.lines().map(str::trim) {
        if let Some(name) = line.strip_prefix("interface ") {
            interface = name.trim_end_matches([' ', '{']);
        } else if let Some((name, _)) = line.split_once(": func(") {
            calls.push((interface.to_owned(), name.to_owned()));
        }
    }
    calls
}
