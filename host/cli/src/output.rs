//! What the commands print, and how they end.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use runhost_artifact::Problems;
use runhost_author::Failure;
use runhost_protocol::scene::MissionInfo;
use runhost_protocol::{Millis, RunResult};

pub type Done = Result<(), Stop>;

/// Why a command didn't succeed.
pub struct Stop(pub Failure);

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self(failure)
    }
}

impl From<Problems> for Stop {
    fn from(problems: Problems) -> Self {
        Self(problems.into())
    }
}

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Self {
        unusable(format!("{error:#}"))
    }
}

pub fn unusable(why: impl Display) -> Stop {
    Stop(Failure::Unusable(why.to_string()))
}

pub fn wrong(why: impl Display) -> Stop {
    Problems::from(why.to_string()).into()
}

pub fn exit_code(done: Done) -> ExitCode {
    let (code, problems) = match done {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Stop(Failure::Wrong(problems))) => (1, problems.0),
        Err(Stop(Failure::Unusable(why))) => (2, vec![why]),
    };
    problems.iter().for_each(|problem| eprintln!("error: {}", printable(problem)));
    ExitCode::from(code)
}

/// Much of what is printed comes from missions and players, and must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !"\n\t".contains(c), "\u{fffd}")
}

/// A closed pipe is no reason to panic.
pub fn say(line: impl Display) {
    let _ = writeln!(std::io::stdout(), "{}", printable(&line.to_string()));
}

pub fn warn_of<'a>(warnings: impl IntoIterator<Item = &'a String>) {
    warnings.into_iter().for_each(|warning| eprintln!("warning: {}", printable(warning)));
}

pub fn say_logged(at: Millis, line: &str) {
    let _ = writeln!(std::io::stderr(), "[{:>8.3}] {}", at.as_secs_f64(), printable(line));
}

/// As "team 0 (Red)": scenarios and results have the number, and players see the name.
pub fn team_in_words(team: u32, mission: Option<&MissionInfo>) -> String {
    match mission.and_then(|mission| mission.teams.get(team as usize)).filter(|own| !own.name.is_empty()) {
        Some(own) => format!("team {team} ({})", own.name),
        None => format!("team {team}"),
    }
}

pub fn say_json(document: &impl serde::Serialize) {
    let _ = writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(document).unwrap_or_default());
}

pub fn say_result(result: &RunResult, info: Option<&MissionInfo>) {
    let winner = result.winner.map(|team| format!(" by {}", team_in_words(team.0, info))).unwrap_or_default();
    let reason = result
        .reason
        .as_ref()
        .map(|reason| format!(" ({})", reason.lines().next().unwrap_or_default()))
        .unwrap_or_default();
    let (mission, version) = (&result.mission, &result.version);
    say(format_args!(
        "{mission}@{version}: {}{winner}{reason} after {} s, attempt {}",
        result.outcome, result.duration_s, result.attempts
    ));
    let scores = |scores: &runhost_protocol::Scores| {
        scores.iter().map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(", ")
    };
    if !result.scores.is_empty() {
        say(format_args!("scores: {}", scores(&result.scores)));
    }
    say("seat  team  connected     idle     left  team damage  sabotage  account");
    for seat in &result.seats {
        let left = seat.left_s.map_or("-".to_owned(), |left| left.to_string());
        let numbers = format!(
            "{:>4}  {:>4}  {:>9}  {:>7}  {left:>7}  {:>11}  {:>8}",
            seat.seat, seat.team, seat.connected_s, seat.idle_s, seat.team_damage, seat.sabotage
        );
        say(format!(
            "{numbers}  {}{}{}  {}",
            seat.account,
            if seat.voted_out { " (voted out)" } else { "" },
            seat.place.map(|place| format!(" (place {place})")).unwrap_or_default(),
            scores(&seat.scores)
        )
        .trim_end());
    }
}
