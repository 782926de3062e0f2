//! Starts a mission from a template or a bundled game, with its own copy of the SDK.

use std::collections::BTreeMap;
use std::path::Path;

use runhost_artifact::hint;

use crate::sdk::files_in;
use crate::{Failure, Language, write_file};

/// These tie a bundled game to the checkout. A new mission has the template's instead.
const OF_THE_PACKAGE: [&str; 4] = ["Cargo.toml", "package.json", "tsconfig.json", ".npmrc"];

pub enum Origin<'a> {
    Template(Language),
    /// By its id.
    Bundled(&'a str),
}

/// Each file's text, by its path in the mission's folder.
type Texts = BTreeMap<String, String>;

/// Makes `folder`, and gives the mission's id, which comes from the folder's name.
pub fn new_mission(folder: &Path, origin: &Origin<'_>) -> Result<String, Failure> {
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
    let (language, files) = match *origin {
        Origin::Template(language) => (language, template(language, &id)),
        Origin::Bundled(game) => copy_of(game, &id)?,
    };
    files.iter().try_for_each(|(path, text)| write_file(&folder.join(path), text.as_bytes()))?;
    language.write_sdk(folder)?;
    Ok(id)
}

fn template(language: Language, id: &str) -> Texts {
    let own = if language == Language::Rust { "rust" } else { "ts" };
    let text_of = |(path, bytes): (std::path::PathBuf, &[u8])| {
        let path = path.strip_prefix("common").or_else(|_| path.strip_prefix(own)).ok()?;
        // A packaged crate drops a folder with a Cargo.toml, and git would obey a .gitignore.
        let path = path.to_string_lossy().trim_end_matches(".in").replace("gitignore", ".gitignore");
        Some((path, String::from_utf8_lossy(bytes).replace("{{id}}", id)))
    };
    files_in(&runhost_bundled::TEMPLATES).into_iter().filter_map(text_of).collect()
}

fn copy_of(game: &str, id: &str) -> Result<(Language, Texts), Failure> {
    let unknown = || Failure::Unusable(format!("{game:?} is no bundled game; {}", hint(game, runhost_bundled::ids())));
    let mut files: Texts =
        runhost_bundled::sources(game).and_then(|json| serde_json::from_str(json).ok()).ok_or_else(unknown)?;
    let language = if files.contains_key("src/lib.rs") { Language::Rust } else { Language::TypeScript };
    let is_kept = |path: &str| OF_THE_PACKAGE.contains(&path) || ["README.md", ".gitignore"].contains(&path);
    files.extend(template(language, id).into_iter().filter(|(path, _)| is_kept(path)));
    let renamed = |line: &str| match line.split_once(" = ") {
        Some(("id", _)) => Some(format!("id = {id:?}\n")),
        Some(("version", _)) => Some("version = \"0.1.0\"\n".to_owned()),
        Some(("title", _)) => None,
        _ => Some(format!("{line}\n")),
    };
    files.entry("mission.toml".to_owned()).and_modify(|text| *text = text.lines().filter_map(renamed).collect());
    Ok((language, files))
}

/// What `runhost-bundled` keeps of a game's folder, given the paths and texts of its files.
pub fn files_to_bundle(files: impl Iterator<Item = (String, String)>) -> String {
    let own: Texts = files.filter(|(path, _)| !OF_THE_PACKAGE.contains(&path.as_str())).collect();
    serde_json::json!(own).to_string()
}
