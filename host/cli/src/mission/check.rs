//! `runhost mission check`, which `test` and `publish` begin with.

use std::sync::Arc;

use runhost_artifact::Problems;
use runhost_author::inspect::{Findings, inspect};
use runhost_author::sim::{Scenario, simulate};
use runhost_author::trials::usual_seats;
use runhost_author::{Built, Failure};
use runhost_protocol::{Limits, TimingOverrides};
use runhost_room::Package;
use serde_json::json;

use super::Target;
use crate::output::{Done, Stop, say, say_json, warn_of};

const BRIEFLY_S: f64 = 5.0;
/// A full bucket of fuel hides a steady overspend for a while, so a mission that is near its limit plays on.
const AT_LENGTH_S: f64 = 60.0;
const THIRSTY_PERCENT: u64 = 90;

pub fn run(target: &Target) -> Done {
    let checked = target.artifact(None).map(|(built, _)| (check(&built, &target.limits.0), built));
    let (found, built) = match checked {
        Ok(checked) => checked,
        Err(Stop(Failure::Wrong(problems))) if target.json => {
            say_json(&json!({"problems": problems.0, "warnings": []}));
            return Err(problems.into());
        }
        Err(stop) => return Err(stop),
    };
    warn_of(&found.warnings);
    let info = &built.artifact.manifest.info;
    if target.json {
        say_json(&json!({"problems": found.problems, "warnings": ([built.warnings, found.warnings].concat())}));
    } else if found.problems.is_empty() {
        say(format_args!("{}@{} loads and plays", info.id, info.version));
    }
    Ok(Problems(found.problems).or(())?)
}

/// Compiles it, looks at its maps and plays its first seconds, where a missing marker or a bad param shows.
pub fn check(built: &Built, limits: &Limits) -> Findings {
    let package = match Package::compile(built.file.clone(), limits) {
        Ok(package) => Arc::new(package),
        Err(problems) => return Findings { problems: problems.0, warnings: Vec::new() },
    };
    let (info, mut found) = (&package.manifest.info, inspect(&package));
    for seconds in [BRIEFLY_S, AT_LENGTH_S] {
        let timing = TimingOverrides { countdown_s: Some(0.0), max_run_s: Some(seconds), ..TimingOverrides::default() };
        let scenario = Scenario { timing, ..Scenario::of_bots(info, usual_seats(info), 1) };
        let played = simulate(&package, &scenario, limits);
        let share = played.as_ref().map_or(0, |report| report.mean_fuel_per_tick() * 100 / limits.fuel_per_tick.max(1));
        found.problems.extend(played.map_or_else(|problems| problems.0, |report| report.failures_of(&scenario)));
        if share < THIRSTY_PERCENT || !found.problems.is_empty() {
            break;
        } else if seconds == AT_LENGTH_S {
            found
                .warnings
                .push(format!("it spends {share}% of the fuel that each tick brings, so a busier run may fail"));
        }
    }
    found
}
