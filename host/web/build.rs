//! Builds the pages with npm, inside `OUT_DIR`, so that the source tree stays clean.

#![allow(clippy::disallowed_methods, reason = "a build script is no part of a room")]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const SOURCES: &[&str] =
    &["src/client", "src/pages", "package.json", "package-lock.json", "tsconfig.json", "vite.config.js"];

fn main() {
    let work = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed=build.rs");
    let built = if env::var_os("CARGO_FEATURE_PAGES").is_some() { build(&work) } else { Ok(()) };
    if let Err(error) = built.and_then(|()| fs::create_dir_all(work.join("dist/pages"))) {
        println!("cargo::error=the web pages can't be built: {error}");
        println!("cargo::error=they need Node 20 or newer; `--no-default-features` leaves out the `pages` feature");
    }
}

fn build(work: &Path) -> io::Result<()> {
    let _ = fs::remove_dir_all(work.join("src"));
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        copy(Path::new(source), &work.join(source))?;
    }
    let (lock, installed) = (fs::read("package-lock.json")?, work.join("node_modules/.installed-lock"));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        npm(work, &["ci", "--include=dev", "--no-audit", "--no-fund"])?;
        fs::write(installed, lock)?;
    }
    npm(work, &["run", "build:pages"])
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        return from
            .read_dir()?
            .try_for_each(|entry| entry.and_then(|entry| copy(&entry.path(), &to.join(entry.file_name()))));
    }
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(to, fs::read(from)?)
}

fn npm(folder: &Path, arguments: &[&str]) -> io::Result<()> {
    let output =
        Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" }).args(arguments).current_dir(folder).output();
    let output = output.map_err(|error| io::Error::other(format!("npm can't be run: {error}")))?;
    eprintln!("{}{}", String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    output
        .status
        .success()
        .then_some(())
        .ok_or_else(|| io::Error::other(format!("`npm {}` failed", arguments.join(" "))))
}
