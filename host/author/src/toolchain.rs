//! Runs the language's own tools to turn a mission's source into wasm, and finds out which files they read.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use serde_json::Value;

use crate::sdk::SDK_FOLDER;
use crate::watched::Watched;
use crate::{Failure, Language, read_file};

pub(crate) const TARGET: &str = "wasm32-unknown-unknown";
const GET_RUST: &str = "curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh";
const GET_NODE: &str = "conda install -c conda-forge nodejs (or get Node 20 or newer from https://nodejs.org)";
const PRINTS: [&str; 5] = ["println!", "print!", "eprintln!", "eprint!", "dbg!"];

/// The wasm, and the files that it was made of if the tools say.
type Made = (Vec<u8>, Option<Vec<PathBuf>>);

pub(crate) fn build_code(folder: &Path, quiet: bool, sources: &mut Watched) -> Result<Vec<u8>, Failure> {
    let start = SystemTime::now();
    let made = match Language::of(folder) {
        Some(Language::Rust) => build_rust(folder, quiet),
        Some(Language::TypeScript) => build_typescript(folder, quiet),
        None => {
            let advice = "for code from another toolchain, pass --component FILE or set `component` in mission.toml";
            Err(Failure::Unusable(format!("{} has neither Cargo.toml nor package.json; {advice}", folder.display())))
        }
    };
    ["Cargo.toml", "package.json"].iter().for_each(|name| sources.add_read_since(&folder.join(name), start));
    let told = made.as_ref().ok().and_then(|(_, files)| files.clone());
    told.unwrap_or_else(|| likely_sources(folder)).iter().for_each(|path| sources.add_read_since(path, start));
    made.map(|(wasm, _)| wasm)
}

/// For a build that failed, and so didn't say; and for one by release 0.1's TypeScript SDK, which never does.
fn likely_sources(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if name.starts_with('.') || ["target", "dist", "node_modules"].contains(&&*name) {
            continue;
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.extend(likely_sources(&path));
            // It changes when a file that was missed is made.
            found.extend((name == "src").then_some(path));
        } else if [".rs", ".ts", ".js", "Cargo.toml", "tsconfig.json"].iter().any(|end| name.ends_with(end)) {
            found.push(path);
        }
    }
    found
}

/// A warning for each line of the mission's own Rust that prints, since a mission has no terminal.
pub(crate) fn unheard_prints(folder: &Path, sources: &Watched) -> Vec<String> {
    let (folder, mut warnings) = (folder.canonicalize().unwrap_or_default(), Vec::new());
    for path in sources.paths().filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        let Some(own) = path.strip_prefix(&folder).ok().filter(|own| !own.starts_with(SDK_FOLDER)) else { continue };
        let text = std::fs::read_to_string(path).unwrap_or_default();
        let lines = text.lines().take_while(|line| *line != "#[cfg(test)]").zip(1..);
        for (line, number) in lines.filter(|_| !own.ends_with("build.rs")) {
            let code = line.split("//").next().unwrap_or_default();
            let words = code.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
            warnings.extend(words.filter(|word| PRINTS.contains(word)).take(1).map(|name| {
                format!(
                    "{}:{number}: nobody sees what `{name}` prints in a mission; use `run.log(format!(..))`",
                    own.display()
                )
            }));
        }
    }
    warnings
}

pub(crate) fn install_packages(folder: &Path, quiet: bool) -> Result<(), Failure> {
    if !folder.join("node_modules").exists() {
        Tool::npm(folder).run(&["install"], quiet)?;
    }
    Ok(())
}

fn build_typescript(folder: &Path, quiet: bool) -> Result<Made, Failure> {
    install_packages(folder, quiet)?;
    Tool::npm(folder).run(&["run", "--silent", "build"], quiet)?;
    let inputs =
        read_file(&folder.join("dist/inputs.json")).ok().and_then(|json| serde_json::from_slice::<Value>(&json).ok());
    let files =
        inputs.and_then(|inputs| Some(inputs["files"].as_object()?.keys().map(|file| folder.join(file)).collect()));
    Ok((read_file(&folder.join("dist/mission.wasm"))?, files))
}

fn build_rust(folder: &Path, quiet: bool) -> Result<Made, Failure> {
    let tool = |program| Tool::rust(program, folder);
    if !Path::new(tool("rustc").run(&["--print", "target-libdir", "--target", TARGET], true)?.trim()).exists() {
        return Err(Failure::Unusable(format!(
            "Rust's wasm target is missing; install it with: rustup target add {TARGET}"
        )));
    }
    // Panic messages name source files. These keep the builder's own folders out of the artifact.
    let sysroot = tool("rustc").run(&["--print", "sysroot"], true)?;
    let metadata: Value = serde_json::from_str(
        &tool("cargo").run(&["metadata", "--format-version=1", "--filter-platform", TARGET], true)?,
    )
    .unwrap_or_default();
    let packages = || metadata["packages"].as_array().into_iter().flatten();
    let folders = packages().filter_map(|package| {
        Some((Path::new(package["manifest_path"].as_str()?).parent()?.to_owned(), package["name"].as_str()?))
    });
    let mut folders: Vec<(PathBuf, &str)> = folders.chain([(sysroot.trim().into(), "rust")]).collect();
    // The last match wins, so a folder inside another comes after it.
    folders.sort();
    let flags: Vec<String> =
        folders.iter().map(|(path, name)| format!("--remap-path-prefix={}={name}", path.display())).collect();

    let mut cargo = tool("cargo");
    // Those are meant for this machine, and would also replace the flags above.
    cargo.command.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    let config = format!("target.{TARGET}.rustflags={}", Value::from(flags));
    let arguments = [
        "build",
        "--lib",
        "--release",
        "--target",
        TARGET,
        "--config",
        &config,
        "--message-format=json-render-diagnostics",
    ];
    let messages = cargo.run(&arguments, quiet)?;
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let files = messages.flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default());
    let wasm =
        files.filter_map(|file| file.as_str().filter(|name| name.ends_with(".wasm")).map(PathBuf::from)).next_back();
    let advice = "cargo made no .wasm; set `crate-type = [\"cdylib\"]` under `[lib]` in Cargo.toml";
    let wasm = wasm.ok_or_else(|| Failure::Wrong(advice.to_owned().into()))?;

    let local = packages().filter(|package| package["source"].is_null());
    let manifests = local.filter_map(|package| package["manifest_path"].as_str()).map(PathBuf::from);
    let manifests = manifests.chain(metadata["workspace_root"].as_str().map(|root| Path::new(root).join("Cargo.toml")));
    let rule = std::fs::read_to_string(wasm.with_extension("d")).ok();
    Ok((read_file(&wasm)?, rule.map(|rule| prerequisites(&rule).into_iter().chain(manifests).collect())))
}

/// Cargo lists the files that it read as a rule for make, with a backslash before each space in a name.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let list = rule.lines().next().and_then(|line| line.split_once(": ")).unwrap_or_default().1.replace(r"\ ", "\0");
    list.split(' ').filter(|file| !file.is_empty()).map(|file| file.replace('\0', " ").into()).collect()
}

pub(crate) struct Tool {
    command: Command,
    name: &'static str,
    how_to_get: &'static str,
}

impl Tool {
    pub fn rust(name: &'static str, folder: &Path) -> Self {
        Self::new(name, GET_RUST, folder)
    }

    pub fn node(folder: &Path) -> Self {
        Self::new("node", GET_NODE, folder)
    }

    fn npm(folder: &Path) -> Self {
        Self::new(if cfg!(windows) { "npm.cmd" } else { "npm" }, GET_NODE, folder)
    }

    fn new(name: &'static str, how_to_get: &'static str, folder: &Path) -> Self {
        let mut command = Command::new(name);
        command.current_dir(folder).stdin(Stdio::null());
        Self { command, name, how_to_get }
    }

    /// Gives its standard output. Its errors go to the terminal as they come, unless `quiet`.
    pub fn run(mut self, arguments: &[&str], quiet: bool) -> Result<String, Failure> {
        let name = self.name;
        let output =
            self.command.args(arguments).stderr(if quiet { Stdio::piped() } else { Stdio::inherit() }).output();
        let output = output.map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                Failure::Unusable(format!("`{name}` is missing; install it with: {}", self.how_to_get))
            }
            _ => Failure::Unusable(format!("`{name}` can't be run: {error}")),
        })?;
        let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        if output.status.success() {
            return Ok(out);
        }
        // Cargo's standard output is JSON for this program; npm's tools put their complaints there.
        let said = format!("{}{errors}", if name == "cargo" { "" } else { &out });
        Err(Failure::Wrong(
            format!("`{name} {}` failed\n{said}", if arguments[0] == "run" { "run build" } else { arguments[0] })
                .trim_end()
                .to_owned()
                .into(),
        ))
    }
}
