//! Runs a task for each result that is on its way, and counts them.

use std::path::{Path, PathBuf};

use runhost_hosting::outbox::{self, Ended, Progress, ResendError};
use runhost_hosting::storage::Folder;
use runhost_hosting::{FoundLetter, Machine};
use runhost_service::Clock;
use tokio::runtime::Handle;
use tokio::sync::watch;

use crate::data_folder::DataFolder;
use crate::machine::RealMachine;

#[derive(Clone)]
pub(crate) struct Reports {
    machine: RealMachine,
    runtime: Handle,
    /// Each task holds a receiver, so they are counted by that. True once they are to stop.
    waiting: watch::Sender<bool>,
    /// The same for those whose result is only in memory.
    unsafe_results: watch::Sender<()>,
}

impl Reports {
    pub fn new(machine: RealMachine) -> Self {
        Self { machine, runtime: Handle::current(), waiting: Default::default(), unsafe_results: Default::default() }
    }

    pub fn waiting(&self) -> usize {
        self.waiting.receiver_count()
    }

    pub fn start(&self, ended: Ended, progress: impl Fn(Progress) + Send + Sync + 'static) {
        let (machine, is_unsafe) =
            (self.machine.clone(), parking_lot::Mutex::new(Some(self.unsafe_results.subscribe())));
        let progress = move |step| {
            is_unsafe.lock().take_if(|_| step == Progress::Safe);
            progress(step);
        };
        self.spawn(async move { outbox::report(&machine, ended, progress).await });
    }

    pub fn resume(&self, letter: FoundLetter, progress: impl Fn(Progress) + Send + Sync + 'static) {
        let machine = self.machine.clone();
        self.spawn(async move { outbox::resume(&machine, letter, progress).await });
    }

    fn spawn(&self, delivery: impl Future<Output = ()> + Send + 'static) {
        let mut stopped = self.waiting.subscribe();
        self.runtime.spawn(async move {
            tokio::select! {
                () = delivery => {}
                _ = stopped.wait_for(|stopped| *stopped) => {}
            }
        });
    }

    /// Resolves once no result would be lost with this process.
    pub async fn all_safe(&self) {
        self.unsafe_results.closed().await;
    }

    pub fn stop(&self) {
        self.waiting.send_replace(true);
    }
}

/// Sends each kept result of a data folder once more, and removes those that are taken. Says what became of each.
pub async fn resend_kept(data: &Path) -> anyhow::Result<Vec<(PathBuf, Result<(), ResendError>)>> {
    anyhow::ensure!(data.join(Folder::Kept.path()).is_dir(), "{} is not a game server's data folder", data.display());
    let machine = RealMachine::start(DataFolder::borrow(data), Clock::real())?;
    let mut outcomes = Vec::new();
    for files in machine.with_disk(|disk| Folder::Kept.runs(disk, ".json")).await? {
        outcomes.push((data.join(files.record(Folder::Kept)), outbox::resend(&machine, files).await));
    }
    Ok(outcomes)
}
