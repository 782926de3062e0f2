//! Runs a task for each result that is on its way, and counts them.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use runhost_hosting::outbox::{self, Ended, Progress, ResendError};
use runhost_hosting::storage::Folder;
use runhost_hosting::{FoundLetter, Machine};
use runhost_service::Clock;
use tokio::runtime::Handle;
use tokio::sync::watch;

use crate::data_folder::DataFolder;
use crate::machine::RealMachine;
use crate::threads::until_stopped;

#[derive(Clone)]
pub(crate) struct Reports {
    machine: RealMachine,
    runtime: Handle,
    /// Each task holds a receiver, so they are counted by that. True once they are to stop.
    waiting: watch::Sender<bool>,
    /// The same for those whose result is only in memory, and for those that aren't in `kept`.
    unsafe_results: watch::Sender<()>,
    pressing: watch::Sender<()>,
}

impl Reports {
    pub fn new(machine: RealMachine) -> Self {
        let (waiting, unsafe_results, pressing) = Default::default();
        Self { machine, runtime: Handle::current(), waiting, unsafe_results, pressing }
    }

    pub fn waiting(&self) -> usize {
        self.waiting.receiver_count()
    }

    /// A drain doesn't wait for a result whose time is up, since its platform may be gone for good.
    pub fn any_is_pressing(&self) -> bool {
        self.pressing.receiver_count() > 0
    }

    pub fn start(&self, ended: Ended, progress: impl Fn(Progress) + Send + Sync + 'static) {
        let (machine, progress) = (self.machine.clone(), self.counted(progress));
        self.spawn(async move { outbox::report(&machine, ended, progress).await });
    }

    pub fn resume(&self, letter: FoundLetter, progress: impl Fn(Progress) + Send + Sync + 'static) {
        let (machine, progress) = (self.machine.clone(), self.counted(progress));
        self.spawn(async move { outbox::resume(&machine, letter, progress).await });
    }

    fn counted<P: Fn(Progress)>(&self, progress: P) -> impl Fn(Progress) + use<P> {
        let [is_unsafe, is_pressing] =
            [&self.unsafe_results, &self.pressing].map(|it| Mutex::new(Some(it.subscribe())));
        move |step| {
            is_unsafe.lock().take_if(|_| step == Progress::Safe);
            is_pressing.lock().take_if(|_| step == Progress::Kept);
            progress(step);
        }
    }

    fn spawn(&self, delivery: impl Future<Output = ()> + Send + 'static) {
        self.runtime.spawn(until_stopped(self.waiting.subscribe(), delivery));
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
