//! `runhost sim`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use runhost_artifact::Problems;
use runhost_author::sim::{Scenario, simulate};
use runhost_author::{artifact_named, read_file, write_file};
use runhost_room::Package;

use crate::limits::LimitArgs;
use crate::output::{Done, Stop, say, say_json, say_logged, say_result, unusable};
use crate::params::ParamArgs;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  runhost sim hold-out --bots 4 --seed 7 --param seconds=30\n  runhost sim scenarios/drop.toml --json"
)]
pub struct SimArgs {
    /// A scenario's .toml; or with --bots, a bundled mission's id or an artifact's path
    #[arg(value_name = "SCENARIO|MISSION")]
    what: String,
    /// Let this many bots play, dealt round the teams
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=4096))]
    bots: Option<u16>,
    /// The run's seed, in place of the scenario's or of 0
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    params: ParamArgs,
    /// Play the scenario on this artifact, in place of its `mission`
    #[arg(long, value_name = "FILE")]
    artifact: Option<String>,
    /// Write the run's journal here, for `runhost replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: SimArgs) -> Done {
    let (package, mut scenario) = load(&args)?;
    scenario.seed = args.seed.unwrap_or(scenario.seed);
    scenario.params.extend(args.params.params.iter().cloned());
    let report = simulate(&package, &scenario, &args.limits.0).map_err(unusable)?;
    if let Some(path) = &args.record {
        write_file(path, &report.journal)?;
    }
    report.log.iter().for_each(|(at, line)| say_logged(*at, line));
    if args.json {
        say_json(&report);
    } else {
        let phases = report.phases.iter().map(|change| (change.at, format!("{:?}", change.phase).to_lowercase()));
        let refusals = report.steps.iter().filter(|step| !step.refused.is_null());
        let mut timeline: Vec<_> = phases
            .chain(refusals.map(|step| (step.at, format!("`{}` was refused: {}", step.action, step.refused))))
            .collect();
        timeline.push((report.closed_at, "closed".to_owned()));
        timeline.sort_by(|a, b| a.0.total_cmp(&b.0));
        timeline.iter().for_each(|(at, what)| say(format_args!("{at:>9.3} s  {what}")));
        match &report.result {
            Some(result) => say_result(result, Some(&package.manifest.info)),
            None => say("no result: a level has none, nor has a run that nobody came to"),
        }
    }
    Ok(Problems(report.failures_of(&scenario)).or(())?)
}

fn load(args: &SimArgs) -> Result<(Arc<Package>, Scenario), Stop> {
    let compile = |name: &str, folder: &Path| {
        Ok::<_, Stop>(Arc::new(Package::compile(artifact_named(name, folder)?, &args.limits.0)?))
    };
    let (path, here) = (Path::new(&args.what), Path::new(""));
    match (args.bots, path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))) {
        (Some(_), true) => Err(unusable("--bots goes with a mission; a scenario has `bot` steps and seats")),
        (Some(bots), false) => {
            let package = compile(&args.what, here)?;
            let scenario = Scenario::of_bots(&package.manifest.info, bots.into(), 0);
            Ok((package, scenario))
        }
        (None, false) => Err(unusable(format!(
            "give a scenario's .toml, or say how many bots play: runhost sim {} --bots 4",
            args.what
        ))),
        (None, true) => {
            let scenario = Scenario::read(&args.what, &read_file(path)?).map_err(unusable)?;
            let package = match (&args.artifact, &scenario.mission) {
                (Some(artifact), _) => compile(artifact, here)?,
                (None, Some(mission)) => compile(mission, path.parent().unwrap_or(here))?,
                (None, None) => {
                    return Err(unusable(format!("{} names no `mission`; add one, or pass --artifact", args.what)));
                }
            };
            Ok((package, scenario))
        }
    }
}
