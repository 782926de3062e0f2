//! `runhost mission`.

mod check;
mod dev;
mod publish;
mod sdk;
mod test;

use std::path::{Path, PathBuf};

use runhost_author::{Built, Language, Origin, artifact_named, build, new_mission, write_file};
use serde_json::json;

use crate::limits::LimitArgs;
use crate::output::{Done, Stop, say, say_json, warn_of};

pub const EXAMPLES: &str = "\
Examples:
  runhost mission new heist --lang ts
  runhost mission new my-race --from street-race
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
        #[arg(long, value_name = "ID", conflicts_with = "lang", help = from_help())]
        from: Option<String>,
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
    /// Check it and upload it to an API, with the key in RUNHOST_API_KEY
    Publish(publish::PublishArgs),
    /// Replace the mission's copy of the SDK with this release's, and say what is new
    Upgrade {
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    /// Make the reference of the mission's SDK, and open it in the browser
    Docs {
        #[arg(default_value = ".")]
        folder: PathBuf,
        /// Only say where it is
        #[arg(long)]
        no_open: bool,
    },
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
            warn_of(&built.warnings);
            out.iter().try_for_each(|out| write_file(out, &built.file))?;
            return Ok((built, out.unwrap_or_else(|| self.mission.clone())));
        };
        let built = build(folder, self.component.as_deref(), &self.limits.0, false)?;
        warn_of(&built.warnings);
        let path = out.unwrap_or_else(|| built.default_path(folder.strip_prefix(".").unwrap_or(folder)));
        write_file(&path, &built.file)?;
        Ok((built, path))
    }
}

fn from_help() -> String {
    let ids: Vec<_> = runhost_bundled::ids().collect();
    format!("Start from a copy of this bundled game, in its language: {}", ids.join(", "))
}

pub fn run(command: MissionCommand) -> Done {
    match command {
        MissionCommand::New { name, lang, from } => {
            let template = Origin::Template(if let Lang::Rust = lang { Language::Rust } else { Language::TypeScript });
            let id = new_mission(&name, &from.as_deref().map_or(template, Origin::Bundled))?;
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
        MissionCommand::Check(target) => check::run(&target),
        MissionCommand::Upgrade { folder } => sdk::upgrade(&folder),
        MissionCommand::Docs { folder, no_open } => sdk::docs(&folder, !no_open),
        MissionCommand::Test(args) => test::run(&args),
        MissionCommand::Dev(args) => crate::block_on(dev::run(args)),
        MissionCommand::Publish(args) => crate::block_on(publish::run(args)),
    }
}
