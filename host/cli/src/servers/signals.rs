//! The signals that stop a server. They are caught from its first moment, since process 1 of a container ignores the rest.

#[cfg(unix)]
use tokio::signal::unix::{SignalKind, signal};

#[derive(PartialEq, Eq)]
pub enum Signal {
    Interrupt,
    Terminate,
}

pub struct Signals {
    #[cfg(unix)]
    terminate: tokio::signal::unix::Signal,
    #[cfg(unix)]
    interrupt: tokio::signal::unix::Signal,
}

impl Signals {
    pub fn new() -> anyhow::Result<Self> {
        // A file that reaches `ulimit -f` is then a failed write, and not the end of the process.
        #[cfg(unix)]
        drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
        Ok(Self {
            #[cfg(unix)]
            terminate: signal(SignalKind::terminate())?,
            #[cfg(unix)]
            interrupt: signal(SignalKind::interrupt())?,
        })
    }

    /// `None` if a signal comes first.
    pub async fn unless_stopped<T>(&mut self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            done = work => Some(done),
            _ = self.next() => None,
        }
    }

    pub async fn next(&mut self) -> Signal {
        #[cfg(unix)]
        let (terminate, interrupt) = (self.terminate.recv(), self.interrupt.recv());
        #[cfg(not(unix))]
        let (terminate, interrupt) = (std::future::pending::<()>(), tokio::signal::ctrl_c());
        tokio::select! {
            _ = terminate => Signal::Terminate,
            _ = interrupt => Signal::Interrupt,
        }
    }
}
