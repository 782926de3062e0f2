//! `runhost mission test`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use indicatif::ProgressBar;
use runhost_artifact::Problems;
use runhost_author::inspect::{inspect, place_in_words};
use runhost_author::sim::{Scenario, Stuck, distance};
use runhost_author::trials::{Finding, Peak, bot_trials, run_trials, scenario_trials, usual_seats};
use runhost_author::{Built, write_file};
use runhost_protocol::scene::{MissionInfo, Mode};
use runhost_protocol::{Limits, Outcome};
use runhost_room::Package;
use serde_json::json;
use tempfile::TempDir;

use super::Target;
use crate::output::{Done, Stop, say, say_json, team_in_words, unusable, warn_of, wrong};

const MOST_LISTED: usize = 10;
/// Bots that are stuck this near to each other have met the same obstacle.
const SAME_SPOT_M: f32 = 5.0;

#[derive(clap::Args)]
pub struct TestArgs {
    #[command(flatten)]
    target: Target,
    /// How many games the bots play, on seeds from 1
    #[arg(long, value_name = "N", default_value_t = 10)]
    seeds: u16,
    /// How many bots play [default: 4, or what the manifest allows]
    #[arg(long, value_name = "N")]
    bots: Option<u16>,
}

pub fn run(args: &TestArgs) -> Done {
    let ((built, path), limits) = (args.target.artifact(None)?, &args.target.limits.0);
    let package = Arc::new(Package::compile(built.file.clone(), limits)?);
    let (info, found) = (&package.manifest.info, inspect(&package));
    warn_of(&found.warnings);
    if args.target.json && !found.problems.is_empty() {
        say_json(&json!({"trials": [], "peak": Peak::default(), "problems": found.problems}));
    }
    Problems(found.problems).or(())?;
    let mut trials = args.target.folder().map(scenario_trials).transpose()?.unwrap_or_default();
    trials.extend(bot_trials(info, bots_for(args, &package)?, args.seeds.into()));
    if trials.is_empty() {
        return Err(unusable("there is nothing to test: it has no scenarios, and --seeds is 0"));
    }
    let progress = ProgressBar::new(trials.len() as u64);
    let mut findings = run_trials(&package, &path, &trials, limits, || progress.inc(1));
    progress.finish_and_clear();
    keep_failures(&mut findings, &built, args.target.folder())?;

    let peak = findings.iter().map(|finding| finding.peak).fold(Peak::default(), Peak::max);
    let failed = findings.iter().filter(|finding| !finding.failures.is_empty()).count();
    if args.target.json {
        say_json(&json!({"trials": findings, "peak": peak, "problems": []}));
    } else {
        say_findings(&findings, info);
        say_stuck(&findings);
        warn_of(&unsolved(&findings, info));
        say_peak(&peak, limits);
        say(format_args!("\n{} passed, {failed} failed", findings.len() - failed));
    }
    if failed == 0 { Ok(()) } else { Err(wrong(format!("{failed} of {} failed", findings.len()))) }
}

fn bots_for(args: &TestArgs, package: &Package) -> Result<usize, Stop> {
    let info = &package.manifest.info;
    let Some(bots) = args.bots.map(usize::from) else { return Ok(usual_seats(info)) };
    let seats = Scenario::of_bots(info, bots, 0).seats;
    let roster = (info.mode != Mode::Level).then_some(&seats[..]);
    let settled = package.manifest.settings(roster, &Default::default(), &Default::default(), &args.target.limits.0);
    settled.map(|_| bots).map_err(|why| unusable(format!("--bots {bots} doesn't suit it: {}", why.one_line())))
}

/// With a copy of the artifact, which the next build would replace.
fn keep_failures(findings: &mut [Finding], built: &Built, mission: Option<&Path>) -> Done {
    let own = mission.map(|folder| folder.strip_prefix(".").unwrap_or(folder).join("dist").join("failures"));
    own.iter().for_each(|of_last_time| _ = std::fs::remove_dir_all(of_last_time));
    if findings.iter().all(|finding| finding.journal.is_empty()) {
        return Ok(());
    }
    let temporary = || tempfile::Builder::new().prefix("runhost-failures-").tempdir().map(TempDir::keep);
    let folder = own.map_or_else(temporary, Ok).context("no folder can be made for the failures")?;
    let artifact = folder.join("artifact.wasm");
    write_file(&artifact, &built.file)?;
    for finding in findings.iter_mut().filter(|finding| !finding.journal.is_empty()) {
        let name = match Path::new(&finding.name).file_stem().filter(|_| finding.is_scenario) {
            Some(stem) => format!("{}.journal", stem.display()),
            None => format!("bots.seed-{}.journal", finding.seed),
        };
        let journal = folder.join(name);
        write_file(&journal, &finding.journal)?;
        let [journal, artifact] = [&journal, &artifact].map(|path| path.to_string_lossy());
        finding.watch = Some(shell_words::join(["runhost", "replay", "watch", &journal, "--artifact", &artifact]));
    }
    Ok(())
}

fn ending_of(finding: &Finding, info: &MissionInfo) -> String {
    let outcome = finding.outcome.map_or("no result".to_owned(), |outcome| outcome.to_string());
    let outcome = finding.winner.map_or(outcome, |team| format!("won by {}", team_in_words(team, Some(info))));
    let reason = finding.reason.as_ref().and_then(|reason| reason.lines().next());
    reason.map_or(outcome.clone(), |reason| format!("{outcome}, for {reason:?}"))
}

fn say_findings(findings: &[Finding], info: &MissionInfo) {
    let mut games: BTreeMap<String, Vec<&Finding>> = BTreeMap::new();
    let mut told: Vec<&Vec<String>> = Vec::new();
    for finding in findings {
        if told.contains(&&finding.failures) {
            say(format_args!("FAIL  {}: as above", finding.name));
        } else if !finding.failures.is_empty() {
            say(format_args!("FAIL  {}", finding.name));
            let lines = finding.failures.iter().flat_map(|failure| failure.lines());
            lines.for_each(|line| say(format_args!("      {line}")));
            say(format_args!("      repeat it with: {}", finding.repeat));
            told.push(&finding.failures);
        } else if finding.is_scenario {
            say(format_args!("ok    {}: {}", finding.name, ending_of(finding, info)));
        } else {
            games.entry(ending_of(finding, info)).or_default().push(finding);
        }
        finding.watch.iter().for_each(|command| say(format_args!("      watch it with: {command}")));
    }
    for (ending, games) in games {
        let mean = games.iter().map(|game| game.duration_s).sum::<f64>() / games.len() as f64;
        let time = if info.mode == Mode::Level { String::new() } else { format!(", in {mean:.0} s on average") };
        let seeds = seeds_in_words(games.iter().map(|game| game.seed));
        say(format_args!("ok    bots: {} × {ending}{time} ({seeds})", games.len()));
    }
}

/// Bots may just be poor at it, so this fails nothing.
fn unsolved(findings: &[Finding], info: &MissionInfo) -> Option<String> {
    let games = || findings.iter().filter(|finding| !finding.is_scenario && finding.failures.is_empty());
    let is_unsolved = info.mode == Mode::Coop && games().all(|game| game.outcome != Some(Outcome::Complete));
    let goal = games().next().filter(|_| is_unsolved)?.last_goal.as_ref();
    let goal = goal.map_or("they had no marker to go to".to_owned(), |goal| format!("their last marker was {goal:?}"));
    Some(format!("bots completed none of their games, so this doesn't show that a player can; {goal}"))
}

fn seeds_in_words(seeds: impl IntoIterator<Item = u64>) -> String {
    let seeds: Vec<_> = seeds.into_iter().collect::<BTreeSet<_>>().iter().map(u64::to_string).collect();
    let (word, more) =
        (if seeds.len() == 1 { "seed" } else { "seeds" }, if seeds.len() > MOST_LISTED { ", …" } else { "" });
    format!("{word} {}{more}", seeds[..seeds.len().min(MOST_LISTED)].join(", "))
}

fn say_stuck(findings: &[Finding]) {
    let mut places: Vec<(&Stuck, Vec<u64>)> = Vec::new();
    for (stuck, seed) in findings.iter().flat_map(|finding| finding.stuck.iter().map(|stuck| (stuck, finding.seed))) {
        let is_there = |first: &Stuck| first.map == stuck.map && distance(first.position, stuck.position) < SAME_SPOT_M;
        match places.iter_mut().find(|(first, _)| is_there(first)) {
            Some((_, seeds)) => seeds.push(seed),
            None => places.push((stuck, vec![seed])),
        }
    }
    places.sort_by_key(|(_, seeds)| std::cmp::Reverse(seeds.len()));
    for (Stuck { map, position, marker, for_s, .. }, seeds) in places.into_iter().take(MOST_LISTED) {
        let (place, seeds) = (place_in_words(*position), seeds_in_words(seeds));
        say(format_args!(
            "stuck a bot stood at {place} on `{map}` for {for_s:.0} s, on its way to {marker:?} ({seeds})"
        ));
    }
}

fn say_peak(peak: &Peak, limits: &Limits) {
    say(format_args!("\n{:<24}{:>12}{:>14}", "", "peak", "limit"));
    for (name, used, limit) in [
        ("fuel to start", peak.fuel_to_start, limits.fuel_to_start),
        ("fuel in one tick", peak.fuel_in_a_tick, limits.fuel_bucket),
        ("fuel a tick, on average", peak.mean_fuel_per_tick, limits.fuel_per_tick),
        ("memory, KiB", peak.memory_bytes / 1024, limits.mission_memory_bytes.div_ceil(1024)),
        ("entities", peak.entities, limits.entities),
    ] {
        say(format_args!("{name:<24}{used:>12}{limit:>14}{:>8.1}%", used as f64 * 100.0 / limit as f64));
    }
}
