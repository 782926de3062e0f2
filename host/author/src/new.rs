//! Starts a mission from a template, with its own copy of the SDK.

use std::path::{Path, PathBuf};

use include_dir::Dir;
use runhost_sdk::sources;

use crate::{Failure, write_file};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    TypeScript,
}

/// Makes `folder`, and gives the mission's id, which comes from the folder's name.
pub fn new_mission(folder: &Path, language: Language) -> Result<String, Failure> {
    let name = folder.file_name().map(|name| name.to_string_lossy().to_lowercase()).unwrap_or_default();
    let words: Vec<&str> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let id = words.join("-");
    if !id.starts_with(|c: char| c.is_ascii_lowercase()) || id.len() > 64 || runhost_bundled::mission(&id).is_some() {
        return Err(Failure::Unusable(format!(
            "{name:?} gives no id for a mission: start it with a letter from a to z, and don't take a bundled mission's"
        )));
    } else if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Failure::Unusable(format!("{} is not empty", folder.display())));
    }
    let own = if language == Language::Rust { "rust" } else { "ts" };
    for (path, bytes) in files_in(&runhost_bundled::TEMPLATES) {
        let Ok(path) = path.strip_prefix("common").or_else(|_| path.strip_prefix(own)) else { continue };
        // A packaged crate drops a folder with a Cargo.toml, and git would obey a .gitignore.
        let path = path.to_string_lossy().trim_end_matches(".in").replace("gitignore", ".gitignore");
        write_file(&folder.join(path), String::from_utf8_lossy(bytes).replace("{{id}}", &id).as_bytes())?;
    }
    let sdk = folder.join("runhost-sdk");
    let trees: &[(&str, &Dir<'_>)] = match language {
        Language::Rust => &[("src", &sources::RUST)],
        Language::TypeScript => {
            &[("typescript/src", &sources::TYPESCRIPT), ("typescript/bin", &sources::TYPESCRIPT_BIN)]
        }
    };
    for (prefix, tree) in trees {
        files_in(tree).into_iter().try_for_each(|(path, bytes)| write_file(&sdk.join(prefix).join(path), bytes))?;
    }
    let (name, package) = if language == Language::Rust {
        ("Cargo.toml", sources::CARGO_TOML)
    } else {
        ("typescript/package.json", sources::PACKAGE_JSON)
    };
    write_file(&sdk.join(name), package.as_bytes())?;
    write_file(&sdk.join("wit/mission.wit"), sources::WIT.as_bytes())?;
    Ok(id)
}

fn files_in<'a>(folder: &'a Dir<'a>) -> Vec<(PathBuf, &'a [u8])> {
    let own = folder.files().map(|file| (file.path().to_owned(), file.contents()));
    own.chain(folder.dirs().flat_map(files_in)).collect()
}
