//! `runhost mission`.

mod dev;
mod publish;
mod test;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use runhost_author::sim::{Scenario, simulate};
use runhost_author::trials::usual_seats;
use runhost_author::{Built, Language, artifact_named, build, new_mission, write_file};
use runhost_protocol::{Limits, TimingOverrides};
use runhost_room::Package;
use serde_json::json;

use crate::limits::LimitArgs;
use crate::output::{Done, Stop, say, say_json};

pub const EXAMPLES: &str = "\
Examples:
  runhost mission new heist --lang ts
  runhost mission dev heist
  runhost mission test heist --seeds 50
  runhost mission publish heist --api https://api.example";

#[derive(clap::Subcommand)]
pub enum MissionCommand {
    /// Write a small playable mission, with a map and a test
    New {
        /// The folder to make; the mission's id comes from its name
        name: PathBuf,
        #[arg(long, default_value = "rust")]
        lang: Lang,
    },
    /// Make the artifact: the manifest, code, maps and models in one .wasm
    Build {
        #[command(flatten)]
        target: Target,
        /// Where to write it [default: dist/ID.artifact.wasm]
        #[arg(long, short, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Say all that would stop the mission from loading or playing
    Check(Target),
    /// Run the mission's scenarios and games of bots, and show its use of each limit
    Test(test::TestArgs),
    /// Play it in the browser, and rebuild and restart on every save
    Dev(dev::DevArgs),
    /// Upload it to an API, with the key in RUNHOST_API_KEY
    Publish(publish::PublishArgs),
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Lang {
    Rust,
    #[value(alias = "typescript")]
    Ts,
}

#[derive(clap::Args)]
pub struct Target {
    /// A mission's folder, an artifact, or a bundled mission's id
    #[arg(default_value = ".")]
    mission: PathBuf,
    /// Take the code from this component or module, which another toolchain built
    #[arg(long, value_name = "FILE")]
    component: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Target {
    fn folder(&self) -> Option<&Path> {
        let of_manifest = self.mission.parent().filter(|_| self.mission.ends_with("mission.toml"));
        let of_manifest = of_manifest.map(|folder| if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
        of_manifest.or(self.mission.is_dir().then_some(&self.mission))
    }

    /// The artifact, built if the target is a folder, and the name that other commands can find it by.
    fn artifact(&self, out: Option<PathBuf>) -> Result<(Built, PathBuf), Stop> {
        let Some(folder) = self.folder() else {
            let built = Built::check(artifact_named(&self.mission.to_string_lossy(), Path::new(""))?, &self.limits.0)?;
            out.iter().try_for_each(|out| write_file(out, &built.file))?;
            return Ok((built, out.unwrap_or_else(|| self.mission.clone())));
        };
        let built = build(folder, self.component.as_deref(), &self.limits.0, false)?;
        let path = out.unwrap_or_else(|| built.default_path(folder.strip_prefix(".").unwrap_or(folder)));
        write_file(&path, &built.file)?;
        Ok((built, path))
    }
}

pub fn run(command: MissionCommand) -> Done {
    match command {
        MissionCommand::New { name, lang } => {
            let id = new_mission(&name, if let Lang::Rust = lang { Language::Rust } else { Language::TypeScript })?;
            say(format_args!(
                "Made the mission `{id}` in {}. In there, try `runhost mission test` and `runhost mission dev`.",
                name.display()
            ));
            Ok(())
        }
        MissionCommand::Build { target, out } => {
            let (built, path) = target.artifact(out)?;
            let (info, digest, bytes) = (&built.artifact.manifest.info, built.artifact.digest, built.file.len());
            if target.json {
                say_json(
                    &json!({"path": path.to_string_lossy(), "mission": info.id, "version": info.version, "digest": digest, "bytes": bytes}),
                );
            } else {
                say(format_args!(
                    "Built {}@{} as {} ({} KiB, {digest})",
                    info.id,
                    info.version,
                    path.display(),
                    bytes.div_ceil(1024)
                ));
            }
            Ok(())
        }
        MissionCommand::Check(target) => {
            let checked = target
                .artifact(None)
                .and_then(|(built, _)| play_briefly(&built, &target.limits.0).map(|()| built.artifact.manifest.info));
            match &checked {
                Ok(_) if target.json => say_json(&json!({"problems": []})),
                Err(Stop(runhost_author::Failure::Wrong(problems))) if target.json => {
                    say_json(&json!({"problems": problems.0}))
                }
                Ok(info) => say(format_args!("{}@{} loads and plays", info.id, info.version)),
                Err(_) => {}
            }
            checked.map(drop)
        }
        MissionCommand::Test(args) => test::run(&args),
        MissionCommand::Dev(args) => crate::block_on(dev::run(args)),
        MissionCommand::Publish(args) => crate::block_on(publish::run(args)),
    }
}

/// Compiles it and plays its first seconds, where a missing marker or a bad param shows.
fn play_briefly(built: &Built, limits: &Limits) -> Done {
    let package = Arc::new(Package::compile(built.file.clone(), limits)?);
    let info = &package.manifest.info;
    let timing = TimingOverrides { countdown_s: Some(0.0), max_run_s: Some(5.0), ..TimingOverrides::default() };
    let scenario = Scenario { timing, ..Scenario::of_bots(info, usual_seats(info), 1) };
    Ok(runhost_artifact::Problems(simulate(&package, &scenario, limits)?.failures_of(&scenario)).or(())?)
}
