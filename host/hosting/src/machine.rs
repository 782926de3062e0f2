//! All that hosting needs of the world outside.

#![allow(async_fn_in_trait, reason = "each caller knows its machine, and so whether these futures are Send")]

use std::fmt;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use runhost_protocol::{Digest, ErrorBody, Millis};
use runhost_room::Package;

/// Tells a program from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Build(pub u64);

/// A data folder. Paths are relative to it.
///
/// Any call may fail, with any part of its work done. A power cut keeps what was synced, and of the rest a prefix: of
/// each file's writes, and of the renames and removals.
pub trait Disk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// Fails unless the file has them all.
    fn read_range(&self, path: &str, range: Range<u64>) -> io::Result<Vec<u8>> {
        let part = self.read(path)?.get(range.start as usize..range.end as usize).map(<[u8]>::to_vec);
        part.ok_or(io::ErrorKind::UnexpectedEof.into())
    }

    /// `None` if there is no such file.
    fn size(&self, path: &str) -> io::Result<Option<u64>>;

    /// The names of a folder's files, oldest first.
    fn list(&self, folder: &str) -> io::Result<Vec<String>>;

    /// Synced, and at no moment partly there.
    fn replace(&self, path: &str, bytes: &[u8]) -> io::Result<()>;

    /// Makes the file if there is none.
    fn write_at(&self, path: &str, offset: u64, bytes: &[u8]) -> io::Result<()>;

    fn truncate(&self, path: &str, size: u64) -> io::Result<()>;

    fn sync(&self, path: &str) -> io::Result<()>;

    fn rename(&self, from: &str, to: &str) -> io::Result<()>;

    /// A file that isn't there is no error.
    fn remove(&self, path: &str) -> io::Result<()>;
}

pub trait Machine {
    /// `None` if the program can't tell, and so can trust no snapshot.
    fn build(&self) -> Option<Build>;

    /// Monotonic.
    fn now(&self) -> Millis;

    async fn sleep_until(&self, due: Millis);

    async fn with_disk<T: Send + 'static>(&self, work: impl FnOnce(&dyn Disk) -> T + Send + 'static) -> T;

    /// It comes back within a time limit.
    async fn send(&self, request: Request) -> Answer;

    /// An upload holds the answer while it has a journal in memory, so that only so many do at once.
    async fn wait_for_upload(&self) -> impl Sized {}

    async fn sleep(&self, span: Millis) {
        self.sleep_until(self.now() + span).await;
    }
}

/// What starting or rebuilding one room needs besides.
pub trait Builder {
    async fn package(&self, digest: Digest, url: Option<&str>) -> Result<Arc<Package>, ErrorBody>;

    /// A rebuild holds the answer while it has a journal in memory, so that only so many do at once.
    async fn wait_for_place(&self) -> impl Sized {}

    /// Runs a mission's code for as long as that takes. It fails if that panics or is halted, or finds no thread.
    async fn compute<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, ErrorBody>;
}

/// To the platform that opened a run.
pub struct Request {
    pub url: String,
    pub token: String,
    pub body: RequestBody,
}

pub enum RequestBody {
    Result { json: Bytes, confirmation: Option<String> },
    Journal(Bytes),
}

#[derive(Clone, Debug)]
pub enum Answer {
    Status(u16),
    /// With the cause.
    Nothing(String),
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => write!(f, "status {status}"),
            Self::Nothing(why) => write!(f, "no answer: {why}"),
        }
    }
}
