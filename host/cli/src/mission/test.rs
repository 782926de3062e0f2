//! `runhost mission test`.

use std::collections::BTreeMap;
use std::sync::Arc;

use indicatif::ProgressBar;
use runhost_author::trials::{Finding, Peak, bot_trials, run_trials, scenario_trials, usual_seats};
use runhost_protocol::Limits;
use runhost_room::Package;

use super::Target;
use crate::output::{Done, say, say_json, wrong};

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
    let package = Arc::new(Package::compile(built.file, limits)?);
    let info = &package.manifest.info;
    let mut trials = args.target.folder().map(scenario_trials).transpose()?.unwrap_or_default();
    trials.extend(bot_trials(info, args.bots.map_or_else(|| usual_seats(info), usize::from), args.seeds.into()));
    let progress = ProgressBar::new(trials.len() as u64);
    let findings = run_trials(&package, &path, &trials, limits, || progress.inc(1));
    progress.finish_and_clear();

    let peak = findings.iter().map(|finding| finding.peak).fold(Peak::default(), Peak::max);
    let failed = findings.iter().filter(|finding| !finding.failures.is_empty()).count();
    if args.target.json {
        say_json(&serde_json::json!({"trials": findings, "peak": peak}));
    } else {
        say_findings(&findings);
        say_peak(&peak, limits);
        say(format_args!("\n{} passed, {failed} failed", findings.len() - failed));
    }
    if failed == 0 { Ok(()) } else { Err(wrong(format!("{failed} of {} failed", findings.len()))) }
}

fn say_findings(findings: &[Finding]) {
    let mut games: BTreeMap<String, Vec<f64>> = BTreeMap::new();
    let mut told: Vec<&Vec<String>> = Vec::new();
    for finding in findings {
        let outcome = finding.outcome.map_or("no result".to_owned(), |outcome| outcome.to_string());
        let outcome = finding.winner.map_or(outcome, |team| format!("won by team {team}"));
        if told.contains(&&finding.failures) {
            say(format_args!("FAIL  {}: as above", finding.name));
        } else if !finding.failures.is_empty() {
            say(format_args!("FAIL  {}", finding.name));
            finding
                .failures
                .iter()
                .flat_map(|failure| failure.lines())
                .for_each(|line| say(format_args!("      {line}")));
            say(format_args!("      repeat it with: {}", finding.repeat));
            told.push(&finding.failures);
        } else if finding.is_scenario {
            say(format_args!("ok    {}: {outcome}", finding.name));
        } else {
            games.entry(outcome).or_default().push(finding.duration_s);
        }
    }
    for (outcome, seconds) in games {
        let mean = seconds.iter().sum::<f64>() / seconds.len() as f64;
        say(format_args!("ok    bots: {} × {outcome}, in {mean:.0} s on average", seconds.len()));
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
