//! The data folder, and the one thread that writes to it, in order and off the ticks' path.
//!
//! A run lives in `rooms/` as a ticket and a journal. When it ends, its result is written to `outbox/` first, and only
//! then does the ticket go. So after a crash at any point there is either a run to rebuild or a result to report.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use runhost_protocol::Digest;
use runhost_protocol::scene::MissionInfo;
use runhost_room::Opening;
use runhost_service::files;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The version of tickets and of the outbox's letters.
pub(crate) const FORMAT: u32 = 1;

#[derive(Clone)]
pub(crate) struct Folders {
    pub rooms: PathBuf,
    pub outbox: PathBuf,
    /// Results that were refused or given up, and their journals.
    pub kept: PathBuf,
    /// Finished journals that had nowhere to go.
    pub journals: PathBuf,
    pub artifacts: PathBuf,
}

impl Folders {
    pub fn prepare(data: &Path) -> anyhow::Result<Self> {
        let folder = |name: &str| files::prepare_folder(&data.join(name)).map(|()| data.join(name));
        Ok(Self {
            rooms: folder("rooms")?,
            outbox: folder("outbox")?,
            kept: folder("outbox/kept")?,
            journals: folder("journals")?,
            artifacts: folder("artifacts")?,
        })
    }
}

type Job = Box<dyn FnOnce() + Send>;

pub(crate) struct Disk(mpsc::Sender<Job>);

impl Disk {
    pub fn start() -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel::<Job>();
        std::thread::Builder::new().name("disk".to_owned()).spawn(move || queue.into_iter().for_each(|job| job()))?;
        Ok(Self(jobs))
    }

    pub fn run(&self, job: impl FnOnce() + Send + 'static) {
        let _ = self.0.send(Box::new(job));
    }

    pub async fn flush(&self) {
        let (done, flushed) = tokio::sync::oneshot::channel();
        self.run(move || _ = done.send(()));
        let _ = flushed.await;
    }
}

/// All that a restart needs of a run besides its journal. It holds the report's token, and never leaves the server.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Ticket {
    pub format: u32,
    pub room: String,
    pub fingerprint: Digest,
    pub mission: MissionInfo,
    pub opening: Opening,
    pub artifact_url: Option<String>,
    pub destination: Destination,
    /// The rebuilds that were begun and not finished.
    pub rebuilds: u32,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Destination {
    pub report_url: String,
    pub report_token: String,
    pub journal_url: Option<String>,
}

#[derive(Clone)]
pub(crate) struct RunFiles(Arc<Inner>);

struct Inner {
    ticket: Ticket,
    path: PathBuf,
    /// A write has failed. A journal with a gap would rebuild another run, so nothing more is added.
    broken: AtomicBool,
}

impl RunFiles {
    /// `path` is the ticket's. The journal lies beside it.
    pub fn new(path: PathBuf, ticket: Ticket) -> Self {
        Self(Arc::new(Inner { ticket, path, broken: AtomicBool::new(false) }))
    }

    pub fn ticket(&self) -> &Ticket {
        &self.0.ticket
    }

    pub fn ticket_path(&self) -> &Path {
        &self.0.path
    }

    pub fn journal_path(&self) -> PathBuf {
        journal_beside(&self.0.path)
    }

    pub fn create(&self, start_of_journal: &[u8]) {
        let written = files::write_durably(&self.journal_path(), start_of_journal);
        self.check(written.and_then(|()| write_json(self.ticket_path(), self.ticket())));
    }

    pub fn append(&self, record: &[u8], sync: bool) {
        if !self.0.broken.load(Ordering::Relaxed) {
            self.check(OpenOptions::new().append(true).open(self.journal_path()).and_then(|mut file| {
                file.write_all(record)?;
                if sync { file.sync_data() } else { Ok(()) }
            }));
        }
    }

    /// The run goes on. Its journal goes, since rebuilding from part of it would undo what was acknowledged.
    fn check(&self, written: io::Result<()>) {
        if let Err(error) = written {
            self.0.broken.store(true, Ordering::Relaxed);
            let _ = fs::remove_file(self.journal_path());
            metrics::counter!("runhost_disk_errors_total").increment(1);
            tracing::error!(room = self.ticket().room, %error, "the journal can't be written: this run can be neither recovered nor replayed");
        }
    }

    pub fn discard(&self) {
        let _ = fs::remove_file(self.ticket_path());
        let _ = fs::remove_file(self.journal_path());
    }
}

pub(crate) fn journal_beside(path: &Path) -> PathBuf {
    path.with_extension("journal")
}

/// The same file name in another folder.
pub(crate) fn moved_to(folder: &Path, path: &Path) -> PathBuf {
    folder.join(path.file_name().unwrap_or_default())
}

pub(crate) fn json_files(folder: &Path) -> Vec<PathBuf> {
    files::list(folder)
        .into_iter()
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"))
        .collect()
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> io::Result<()> {
    files::write_durably(path, &serde_json::to_vec_pretty(value)?)
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    let value: serde_json::Value = serde_json::from_slice(&fs::read(path)?)?;
    anyhow::ensure!(value["format"] == FORMAT, "its format is {}; this release reads format {FORMAT}", value["format"]);
    Ok(serde_json::from_value(value)?)
}
