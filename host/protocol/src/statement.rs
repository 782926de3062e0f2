//! What a game server says of a mission beside a result: its cost, its log, and how it does on trial.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{Outcome, bounds};

/// A room's figures since one process began to play it. A later one of the same `stint` replaces it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Statement {
    pub stint: String,
    pub mission: String,
    pub version: String,
    pub run: Option<String>,
    pub cpu_us: u64,
    pub fuel: u64,
    pub player_ms: u64,
    pub log: MissionLog,
    /// Why a level's mission failed.
    pub failure: Option<String>,
}

/// The end of what a mission has logged.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, ToSchema)]
pub struct MissionLog {
    #[schema(value_type = Vec<LogLine>)]
    #[ts(as = "Vec<LogLine>")]
    lines: VecDeque<LogLine>,
    /// The earlier lines that were not kept.
    dropped: u64,
    #[serde(skip)]
    bytes: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LogLine {
    /// Since the room opened.
    pub at_s: f64,
    pub text: String,
}

impl LogLine {
    /// So that empty lines fill a log too.
    fn bytes(&self) -> usize {
        self.text.len() + 24
    }
}

impl MissionLog {
    pub fn push(&mut self, line: LogLine) {
        self.bytes += line.bytes();
        self.lines.push_back(line);
        while let Some(first) = self.lines.pop_front_if(|_| self.bytes > bounds::KEPT_LOG_BYTES) {
            (self.bytes, self.dropped) = (self.bytes.saturating_sub(first.bytes()), self.dropped + 1);
        }
    }

    pub fn append(&mut self, later: Self) {
        if later.dropped > 0 {
            let dropped = self.dropped.saturating_add(later.dropped).saturating_add(self.lines.len() as u64);
            *self = Self { dropped, ..Self::default() };
        }
        later.lines.into_iter().for_each(|line| self.push(line));
    }
}

/// What came of compiling a version on a game server, and letting bots play it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, ToSchema)]
pub struct Trial {
    /// Why it could not be played at all.
    pub problem: Option<String>,
    pub games: Vec<TrialGame>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TrialGame {
    pub bots: u32,
    /// Null if it was still being played when its time was up.
    pub outcome: Option<Outcome>,
    pub reason: Option<String>,
    pub played_s: f64,
    /// With the bots' own.
    pub cpu_s: f64,
    pub fuel_to_start: u64,
    pub peak_fuel_in_a_tick: u64,
    pub peak_memory_bytes: u64,
    pub peak_entities: u64,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn log_of(lines: std::ops::Range<u32>) -> MissionLog {
        let mut log = MissionLog::default();
        lines.for_each(|line| log.push(LogLine { at_s: line.into(), text: "x".repeat(1000) }));
        log
    }

    #[test]
    fn a_log_keeps_its_end_without_a_gap_however_it_was_split() {
        for split in [0, 10, 100, 190, 200] {
            let mut log = log_of(0..split);
            log.append(log_of(split..200));
            let kept: Vec<_> = log.lines.iter().map(|line| line.at_s as u32).collect();
            assert_eq!((log.dropped, kept), (136, (136..200).collect()), "{split}");
        }
    }
}
