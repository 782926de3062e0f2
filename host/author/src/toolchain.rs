//! Runs the language's own tools to turn a mission's source into wasm.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::{Failure, read_file};

const TARGET: &str = "wasm32-unknown-unknown";
const GET_RUST: &str = "curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh";
const GET_NODE: &str = "conda install -c conda-forge nodejs (or get Node 20 or newer from https://nodejs.org)";

pub(crate) fn build_code(folder: &Path, quiet: bool) -> Result<Vec<u8>, Failure> {
    if folder.join("Cargo.toml").exists() {
        build_rust(folder, quiet)
    } else if folder.join("package.json").exists() {
        let npm = || Tool::new(if cfg!(windows) { "npm.cmd" } else { "npm" }, GET_NODE, folder);
        if !folder.join("node_modules").exists() {
            npm().run(&["install"], quiet)?;
        }
        npm().run(&["run", "--silent", "build"], quiet)?;
        read_file(&folder.join("dist/mission.wasm"))
    } else {
        let advice = "for code from another toolchain, pass --component FILE or set `component` in mission.toml";
        Err(Failure::Unusable(format!("{} has neither Cargo.toml nor package.json; {advice}", folder.display())))
    }
}

fn build_rust(folder: &Path, quiet: bool) -> Result<Vec<u8>, Failure> {
    let tool = |program| Tool::new(program, GET_RUST, folder);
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
    let folders = metadata["packages"].as_array().into_iter().flatten().filter_map(|package| {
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
    read_file(&wasm.ok_or_else(|| {
        Failure::Wrong(
            "cargo made no .wasm; set `crate-type = [\"cdylib\"]` under `[lib]` in Cargo.toml".to_owned().into(),
        )
    })?)
}

struct Tool {
    command: Command,
    name: &'static str,
    how_to_get: &'static str,
}

impl Tool {
    fn new(name: &'static str, how_to_get: &'static str, folder: &Path) -> Self {
        let mut command = Command::new(name);
        command.current_dir(folder).stdin(Stdio::null());
        Self { command, name, how_to_get }
    }

    /// Gives its standard output. Its errors go to the terminal as they come, unless `quiet`.
    fn run(mut self, arguments: &[&str], quiet: bool) -> Result<String, Failure> {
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
        Err(Failure::Wrong(format!("`{name} {}` failed\n{said}", arguments[0]).trim_end().to_owned().into()))
    }
}
