//! A recording's mission log. No journal holds it, so it is got by playing the run through once more.

use std::sync::Arc;

use parking_lot::Mutex;
use runhost_protocol::bounds::SIM_LOG_LINES;
use runhost_protocol::{Millis, Tick};
use runhost_room::journal::{Divergence, Journal, Replay};
use runhost_room::{Halt, Output, Package};
use serde::Serialize;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LogLine {
    at_s: f64,
    text: String,
}

impl LogLine {
    pub fn new(at: Millis, text: String) -> Self {
        Self { at_s: at.as_secs_f64(), text }
    }
}

/// The answer of `GET /replay/log`.
#[derive(Default, Serialize)]
pub struct Page {
    lines: Vec<LogLine>,
    done: bool,
    /// There were more lines than are kept.
    cut: bool,
}

#[derive(Default)]
pub struct Log(Mutex<Page>);

impl Log {
    pub fn lines_from(&self, index: usize) -> Page {
        let all = self.0.lock();
        Page { lines: all.lines.get(index..).unwrap_or_default().to_vec(), ..*all }
    }

    pub fn gather(&self, package: Arc<Package>, journal: Arc<Journal>) {
        // The page says that the replay differs when it gets there.
        let _ = self.play_through(package, journal);
        self.0.lock().done = true;
    }

    fn play_through(&self, package: Arc<Package>, journal: Arc<Journal>) -> Result<(), Divergence> {
        let end = journal.end();
        let mut replay = Replay::new(package, journal, Halt::default())?;
        for at in (0..).map(|tick| Tick(tick).due()).take_while(|&at| at < end).chain([end]) {
            let (played, mut page) = (replay.play_to(at), self.0.lock());
            while let Some(output) = replay.room.poll_output() {
                let Output::Log(text) = output else { continue };
                page.cut = page.lines.len() == SIM_LOG_LINES;
                if page.cut {
                    return Ok(());
                }
                page.lines.push(LogLine::new(at, text));
            }
            played?;
        }
        Ok(())
    }
}
