//! A mission's tests: its scenarios, and games of bots over many seeds.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use runhost_artifact::Problems;
use runhost_protocol::scene::{MissionInfo, Mode};
use runhost_protocol::socket::Phase;
use runhost_protocol::{Limits, Outcome};
use runhost_room::Package;
use serde::Serialize;

use crate::sim::{Action, Report, Scenario, Stuck, simulate};
use crate::{Failure, read_file};

/// As much as a server gives its rooms, so that deep recursion ends the same way.
const STACK_BYTES: usize = 8 * 1024 * 1024;
const NEVER_ENDED: &str = "the game never ended";

pub struct Trial {
    pub name: String,
    scenario: Result<Scenario, Problems>,
    /// What `runhost sim` is given to play it again, after the artifact.
    arguments: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub name: String,
    pub is_scenario: bool,
    pub outcome: Option<Outcome>,
    pub winner: Option<u32>,
    pub reason: Option<String>,
    pub seed: u64,
    pub duration_s: f64,
    pub failures: Vec<String>,
    /// The command that plays it again.
    pub repeat: String,
    /// The command that shows a failure's recording, once that is kept.
    pub watch: Option<String>,
    /// Only a failure's.
    #[serde(skip)]
    pub journal: Vec<u8>,
    pub stuck: Vec<Stuck>,
    /// The label of the last marker that the first seat had.
    #[serde(skip)]
    pub last_goal: Option<String>,
    pub peak: Peak,
}

/// The most that was used of each limit.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Peak {
    pub fuel_to_start: u64,
    pub fuel_in_a_tick: u64,
    pub mean_fuel_per_tick: u64,
    pub memory_bytes: u64,
    pub entities: u64,
}

impl Peak {
    pub fn max(self, other: Self) -> Self {
        Self {
            fuel_to_start: self.fuel_to_start.max(other.fuel_to_start),
            fuel_in_a_tick: self.fuel_in_a_tick.max(other.fuel_in_a_tick),
            mean_fuel_per_tick: self.mean_fuel_per_tick.max(other.mean_fuel_per_tick),
            memory_bytes: self.memory_bytes.max(other.memory_bytes),
            entities: self.entities.max(other.entities),
        }
    }
}

/// The fewest seats that the mission allows, or four if it takes that many.
pub fn usual_seats(mission: &MissionInfo) -> usize {
    let fewest = mission.teams.iter().map(|team| team.min as usize).max().unwrap_or(1)
        * if mission.mode == Mode::Versus { mission.teams.len().min(4) } else { 1 };
    fewest.max(4).min(mission.teams.iter().map(|team| team.max as usize).sum())
}

pub fn scenario_trials(folder: &Path) -> Result<Vec<Trial>, Failure> {
    let entries = folder.join("scenarios").read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|e| e.eq_ignore_ascii_case("toml")))
        // macOS leaves a `._NAME` beside each file in archives and on shared disks, and editors have their own.
        .filter(|path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")))
        .collect();
    paths.sort();
    let trial = |path: &PathBuf| {
        let name = path.strip_prefix(".").unwrap_or(path).display().to_string();
        Ok(Trial {
            scenario: Scenario::read(&name, &read_file(path)?),
            arguments: vec![name.clone(), "--artifact".to_owned()],
            name,
        })
    };
    paths.iter().map(trial).collect()
}

pub fn bot_trials(mission: &MissionInfo, bots: usize, seeds: u64) -> impl Iterator<Item = Trial> {
    (1..=seeds).map(move |seed| Trial {
        name: format!("{bots} bots, seed {seed}"),
        scenario: Ok(Scenario::of_bots(mission, bots, seed)),
        arguments: ["--bots", &bots.to_string(), "--seed", &seed.to_string()].map(str::to_owned).to_vec(),
    })
}

/// Plays the trials on every core, and gives their findings in their order.
pub fn run_trials(
    package: &Arc<Package>,
    artifact: &Path,
    trials: &[Trial],
    limits: &Limits,
    progress: impl Fn() + Sync,
) -> Vec<Finding> {
    let next = AtomicUsize::new(0);
    let work = || {
        let taken =
            std::iter::from_fn(|| Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < trials.len()));
        taken
            .map(|index| (index, trials[index].run(package, artifact, limits)))
            .inspect(|_| progress())
            .collect::<Vec<_>>()
    };
    let mut findings: Vec<_> = std::thread::scope(|scope| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads: Vec<_> = (0..cores)
            .filter_map(|_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok())
            .collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .chain(work())
            .collect()
    });
    findings.sort_by_key(|(index, _)| *index);
    let mut findings: Vec<_> = findings.into_iter().map(|(_, finding)| finding).collect();
    // Bots can't solve every puzzle. That they don't is no fault of one that has been seen to end.
    if findings.iter().any(|finding| finding.outcome == Some(Outcome::Complete)) {
        let of_bots = findings.iter_mut().filter(|finding| !finding.is_scenario);
        of_bots.for_each(|finding| finding.failures.retain(|failure| !failure.starts_with(NEVER_ENDED)));
    }
    findings.iter_mut().filter(|finding| finding.failures.is_empty()).for_each(|finding| finding.journal.clear());
    findings
}

impl Trial {
    fn run(&self, package: &Arc<Package>, artifact: &Path, limits: &Limits) -> Finding {
        let played = self.scenario.clone().and_then(|scenario| Ok((simulate(package, &scenario, limits)?, scenario)));
        let (report, scenario) = played
            .unwrap_or_else(|problems| (Report { failures: problems.0, ..Report::default() }, Scenario::default()));
        let (result, artifact) = (report.result.as_ref(), artifact.display().to_string());
        let mut failures = report.failures_of(&scenario);
        failures.extend(failures.is_empty().then(|| report.nothing_shown(&scenario, package)).flatten());
        Finding {
            name: self.name.clone(),
            is_scenario: self.arguments.len() == 2,
            seed: scenario.seed,
            reason: result.and_then(|result| result.reason.clone()),
            outcome: result.map(|result| result.outcome),
            winner: result.and_then(|result| Some(result.winner?.0)),
            duration_s: result.map_or(0.0, |result| result.duration_s),
            journal: if failures.is_empty() || result.is_none() { Vec::new() } else { report.journal.clone() },
            failures,
            watch: None,
            stuck: report.stuck.clone(),
            last_goal: report.last_goal.clone(),
            repeat: shell_words::join(
                ["runhost", "sim"]
                    .into_iter()
                    .chain(self.arguments.iter().map(String::as_str))
                    .chain([artifact.as_str()]),
            ),
            peak: Peak {
                fuel_to_start: report.usage.fuel_to_start,
                fuel_in_a_tick: report.usage.fuel_in_a_tick,
                mean_fuel_per_tick: report.mean_fuel_per_tick(),
                memory_bytes: report.usage.memory_bytes,
                entities: report.most_entities as u64,
            },
        }
    }
}

impl Report {
    pub fn mean_fuel_per_tick(&self) -> u64 {
        let ticks = self.result.as_ref().map_or(self.closed_at / 2.0, |result| result.duration_s) * 60.0;
        (self.usage.fuel_in_all as f64 / ticks.max(1.0)) as u64
    }

    /// Why a run with no failure still doesn't show that the mission works.
    fn nothing_shown(&self, scenario: &Scenario, package: &Package) -> Option<String> {
        let expects_an_end =
            scenario.expect.as_ref().is_some_and(|expect| expect.as_object().is_some_and(|all| !all.is_empty()));
        let expects = expects_an_end || scenario.steps.iter().any(|step| matches!(step.action, Action::Expect(_)));
        let is_played = match package.manifest.info.mode {
            Mode::Level => {
                self.steps.iter().any(|step| ["connect", "bot"].contains(&step.action) && step.refused.is_null())
            }
            _ => self.phases.iter().any(|change| change.phase == Phase::Live),
        };
        let ran_on = self
            .result
            .as_ref()
            .filter(|result| result.outcome == Outcome::Abandoned && result.reason.as_deref() == Some("timeLimit"));
        if !is_played && !expects_an_end {
            Some(
                "nobody came, so the mission was never played; add a step { at = 0, do = \"connect\", seat = 0 }"
                    .to_owned(),
            )
        } else {
            ran_on.filter(|_| !expects).map(|result| {
                let advice = match package.manifest.info.mode {
                    Mode::Versus => "a round that is won or drawn is followed by another, until `game_over` gives a verdict or a piece such as `BestOf` does",
                    _ => "call `run.complete()`, or give the manifest a `round.limitS`; if it is only too hard for bots, add a scenario that completes it",
                };
                format!("{NEVER_ENDED}, and was cut off after {} s; {advice}", result.duration_s)
            })
        }
    }

    /// Its failures, and the cause of an error that the scenario didn't expect.
    pub fn failures_of(&self, scenario: &Scenario) -> Vec<String> {
        let is_expected = scenario.expect.as_ref().is_some_and(|expect| expect["outcome"] == "error");
        let error = self.result.as_ref().filter(|result| result.outcome == Outcome::Error && !is_expected);
        error.and_then(|result| result.reason.clone()).into_iter().chain(self.failures.clone()).collect()
    }
}
