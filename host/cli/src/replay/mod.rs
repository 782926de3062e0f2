//! `runhost replay`.

mod log;
mod projector;
mod seeker;
mod theatre;
mod theatres;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use runhost_author::{artifact_named, read_file};
use runhost_protocol::{Digest, Limits, SeatSpec};
use runhost_room::journal::{Entry, Journal, Replay};
use runhost_room::{Halt, Package};
use serde_json::json;

pub use log::LogLine;
pub use theatres::Theatres;

use crate::output::{Done, Stop, say, say_json, say_result, unusable, wrong};

pub const EXAMPLES: &str = "\
Examples:
  runhost sim hold-out --bots 2 --record run.journal
  runhost replay watch run.journal
  runhost replay verify run.journal --artifact heist.artifact.wasm";

#[derive(clap::Subcommand)]
pub enum ReplayCommand {
    /// Print a recorded run's roster, timeline and result
    Info(Recording),
    /// Play it again, and confirm its result or name the first difference
    Verify(Recording),
    /// Show it in the browser, with pause, speed and seek
    Watch(watch::WatchArgs),
}

#[derive(clap::Args)]
pub struct Recording {
    /// The journal, from `GET /api/v1/runs/{id}/replay` or `runhost sim --record`
    file: PathBuf,
    /// The artifact that it was played on, unless that is bundled
    #[arg(long, value_name = "FILE")]
    artifact: Option<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl Recording {
    fn journal(&self) -> Result<Arc<Journal>, Stop> {
        Journal::read(&read_file(&self.file)?)
            .map(Arc::new)
            .map_err(|error| wrong(format!("{}: {error}", self.file.display())))
    }

    fn package(&self, journal: &Journal) -> Result<Arc<Package>, Stop> {
        journal.check_simulation().map_err(wrong)?;
        let (digest, limits) = (journal.header.opening.digest, journal.header.opening.limits);
        let file = match (&self.artifact, runhost_bundled::every_version().find(|(_, file)| Digest::of(file) == digest))
        {
            (Some(name), _) => artifact_named(name, Path::new(""))?,
            (None, Some((_, file))) => Bytes::from_static(file),
            (None, None) => {
                return Err(unusable(format!(
                    "pass the run's artifact with --artifact; the API has it at /api/v1/artifacts/{digest}"
                )));
            }
        };
        Ok(Arc::new(Package::compile(file, &Limits { artifact_bytes: u64::MAX, code_bytes: u64::MAX, ..limits })?))
    }
}

fn roster(journal: &Journal) -> Vec<&SeatSpec> {
    journal.header.opening.run.iter().flat_map(|run| &run.roster).chain(journal.added_seats()).collect()
}

fn timeline(journal: &Journal) -> Vec<serde_json::Value> {
    journal
        .notes()
        .map(|(at, note)| json!({"atS": at.as_secs_f64(), "kind": note.kind, "text": note.text, "seat": note.seat}))
        .collect()
}

pub fn run(command: ReplayCommand) -> Done {
    match command {
        ReplayCommand::Info(recording) => info(&recording),
        ReplayCommand::Verify(recording) => verify(&recording),
        ReplayCommand::Watch(args) => crate::block_on(watch::run(args)),
    }
}

fn info(recording: &Recording) -> Done {
    let journal = recording.journal()?;
    let (header, opening) = (&journal.header, &journal.header.opening);
    let run = opening.run.as_ref().map(|run| run.id.as_str());
    if recording.json {
        say_json(&json!({
            "run": run, "mission": header.mission, "version": header.version, "digest": opening.digest, "release": header.release, "simulation": opening.simulation,
            "seed": opening.seed, "params": opening.params, "seats": roster(&journal), "timeline": timeline(&journal), "result": journal.result(),
        }));
        return Ok(());
    }
    say(format_args!(
        "{} of {}@{} ({})",
        run.unwrap_or("a level room"),
        header.mission,
        header.version,
        opening.digest
    ));
    say(format_args!(
        "recorded by release {} in simulation {}, with seed {} and params {}\n",
        header.release,
        opening.simulation.0,
        opening.seed,
        json!(opening.params)
    ));
    for (seat, spec) in roster(&journal).into_iter().enumerate() {
        say(format_args!(
            "seat {seat}: {} on team {}{}",
            spec.account,
            spec.team,
            if spec.bot { " (bot)" } else { "" }
        ));
    }
    say("");
    journal.notes().for_each(|(at, note)| say(format_args!("{:>9.3} s  {}", at.as_secs_f64(), note.text)));
    say("");
    match journal.result() {
        Some(result) => say_result(&result, None),
        None => say("no result: the journal ends before the run did"),
    }
    Ok(())
}

fn verify(recording: &Recording) -> Done {
    let journal = recording.journal()?;
    let package = recording.package(&journal)?;
    let played = Replay::new(package.clone(), journal.clone(), Halt::default())
        .and_then(|mut replay| replay.fast_forward(journal.end()));
    let whole = || journal.result().ok_or("it matches as far as it goes, but ends before its run did".to_owned());
    let played = played.map_err(|difference| difference.to_string()).and_then(|()| whole());
    let checks = journal.entries.iter().filter(|(_, entry)| matches!(entry, Entry::Check(_))).count();
    let unchecked = journal.has_foreign_fuel().then_some("mission");
    if recording.json {
        say_json(
            &json!({"verified": played.is_ok(), "difference": played.as_ref().err(), "result": played.as_ref().ok(), "unchecked": unchecked}),
        );
    } else if let Ok(result) = &played {
        say(format_args!("verified: all {checks} checks of the state match, and so does the result"));
        if unchecked.is_some() {
            say("the mission's part of each was left out: it counts fuel, and another version of wasmtime counted it");
        }
        say_result(result, Some(&package.manifest.info));
    }
    played.map(drop).map_err(wrong)
}
