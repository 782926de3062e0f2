//! How much of each run's journal its API has.
//!
//! The journal's file is the only backlog, so an API that is away costs no memory, and is caught up from the disk.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use runhost_hosting::storage::RunFiles;
use runhost_protocol::moving::Mark;
use tokio::sync::{Notify, watch};

/// The longest that anything is kept from players for the API to have it first.
pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(3);
/// Writes whose times are kept. Later ones count as old as the last of those.
const DATED_WRITES: usize = 16;

#[derive(Default)]
pub(crate) struct Shipments {
    all: Mutex<Vec<Arc<Shipment>>>,
    /// Somebody is waiting, so the next batch leaves at once.
    pub hurry: Arc<Notify>,
}

pub(crate) struct Shipment {
    pub room: String,
    pub url: String,
    pub files: RunFiles,
    pub standing: watch::Sender<Standing>,
    hurry: Arc<Notify>,
}

#[derive(Clone, Default)]
pub(crate) struct Standing {
    /// The size of the file.
    pub written: u64,
    /// What the API is believed to have.
    pub shipped: Mark,
    /// That is not how the file starts.
    pub starts_over: bool,
    pub is_movable: bool,
    /// The last try got nothing through, so nobody waits for the next.
    pub is_failing: bool,
    pub stage: Stage,
    /// The file's size after each write that isn't shipped, and when that was.
    writes: VecDeque<(u64, Instant)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Stage {
    #[default]
    Playing,
    /// Its journal was removed then. The API is still to hear that its copy must not be resumed.
    Forsaken(Instant),
    Over,
}

impl Shipments {
    pub fn add(&self, room: &str, url: &str, files: &RunFiles, written: u64) -> Arc<Shipment> {
        let (room, url, files, hurry) = (room.to_owned(), url.to_owned(), files.clone(), self.hurry.clone());
        let shipment = Arc::new(Shipment { room, url, files, standing: Default::default(), hurry });
        shipment.note_written(written);
        self.all.lock().push(shipment.clone());
        shipment
    }

    pub fn under_way(&self) -> Vec<Arc<Shipment>> {
        let mut all = self.all.lock();
        all.retain(|shipment| shipment.standing.borrow().stage != Stage::Over);
        all.clone()
    }

    pub fn oldest_unshipped(&self) -> Duration {
        let age = |shipment: &Arc<Shipment>| Some(shipment.standing.borrow().writes.front()?.1.elapsed());
        self.under_way().iter().filter_map(age).max().unwrap_or_default()
    }
}

impl Standing {
    /// Where in the file the next piece starts.
    pub fn offset(&self) -> u64 {
        if self.starts_over { 0 } else { self.shipped.size }
    }

    pub fn note_shipped(&mut self, shipped: Mark, starts_over: bool) {
        (self.shipped, self.starts_over, self.is_failing) = (shipped, starts_over, false);
        let offset = self.offset();
        self.writes.retain(|(size, _)| *size > offset);
    }
}

impl Shipment {
    pub fn note_written(&self, size: u64) {
        self.standing.send_modify(|standing| {
            standing.written = size;
            let last = (standing.writes.len() == DATED_WRITES).then(|| standing.writes.pop_back()).flatten();
            if size > standing.offset() {
                standing.writes.push_back((size, last.map_or_else(Instant::now, |(_, at)| at)));
            }
        });
    }

    /// The API hears of a change at once: a client that can't follow would be left behind.
    pub fn set_movable(&self, is_movable: bool) {
        if self
            .standing
            .send_if_modified(|standing| std::mem::replace(&mut standing.is_movable, is_movable) != is_movable)
            && !is_movable
        {
            self.hurry.notify_one();
        }
    }

    pub fn forsake(&self) {
        self.standing.send_modify(|standing| {
            if standing.stage == Stage::Playing {
                (standing.stage, standing.writes) = (Stage::Forsaken(Instant::now()), VecDeque::new());
            }
        });
        self.hurry.notify_one();
    }

    pub fn end(&self) {
        self.standing.send_modify(|standing| standing.stage = Stage::Over);
    }

    /// All that is written, if the API has it.
    pub fn whole(&self) -> Option<Mark> {
        let standing = self.standing.borrow();
        (standing.stage == Stage::Playing && standing.offset() == standing.written).then_some(standing.shipped)
    }

    /// Resolves once the API has all that is written, or isn't answering.
    pub async fn flush(&self) {
        let (mut standing, size) = (self.standing.subscribe(), self.standing.borrow().written);
        self.hurry.notify_one();
        let is_settled = |now: &Standing| now.offset() >= size || now.is_failing || now.stage != Stage::Playing;
        let _ = tokio::time::timeout(LONGEST_WAIT, standing.wait_for(is_settled)).await;
    }
}
