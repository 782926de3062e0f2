//! The reference of a mission's own copy of the SDK, made by its language's usual tool.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::toolchain::{TARGET, Tool, install_packages};
use crate::{Failure, Language};

const TYPESCRIPT_DOCS: &str = "node_modules/runhost-sdk/bin/docs.js";

/// Gives its front page.
pub fn write_reference(mission: &Path) -> Result<PathBuf, Failure> {
    match Language::of(mission) {
        Some(Language::Rust) => {
            let arguments = [
                "doc",
                "--no-deps",
                "--package",
                "runhost-sdk",
                "--target",
                TARGET,
                "--message-format=json-render-diagnostics",
            ];
            let messages = Tool::rust("cargo", mission).run(&arguments, false)?;
            let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            let mut pages = messages.filter_map(|message| message["filenames"][0].as_str().map(PathBuf::from));
            pages
                .rfind(|file| file.ends_with("index.html"))
                .ok_or(Failure::Unusable("cargo wrote no reference".to_owned()))
        }
        Some(Language::TypeScript) => {
            install_packages(mission, false)?;
            if !mission.join(TYPESCRIPT_DOCS).exists() {
                return Err(Failure::Unusable(
                    "its SDK has no reference yet; run `runhost mission upgrade` first".to_owned(),
                ));
            }
            let printed = Tool::node(mission).run(&[TYPESCRIPT_DOCS], false)?;
            Ok(mission.join(printed.lines().next_back().unwrap_or_default()))
        }
        None => Err(Failure::Unusable(format!(
            "{} is no mission in Rust or TypeScript; in any other language, the reference is mission.wit",
            mission.display()
        ))),
    }
}
