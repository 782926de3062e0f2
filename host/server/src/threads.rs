//! What the server needs of threads and tasks. Only Linux gives one thread a priority of its own.

use std::thread::Builder;
use std::time::Duration;

use runhost_protocol::{ErrorBody, ErrorCode};
use tokio::sync::{oneshot, watch};

/// Far more than the sandbox's stack and the host's frames together.
const STACK_BYTES: usize = 8 * 1024 * 1024;

pub(crate) fn for_missions(name: &str) -> Builder {
    Builder::new().name(name.to_owned()).stack_size(STACK_BYTES)
}

/// Runs `work` on a new thread, which `yields` to rooms if asked to.
pub async fn compute<T: Send + 'static>(
    yields: bool,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, ErrorBody> {
    let (done, outcome) = oneshot::channel();
    let spawned = for_missions("prepare").spawn(move || {
        if yields {
            lower_priority();
        }
        let _ = done.send(work());
    });
    spawned.map_err(|error| ErrorCode::Unavailable.because(format!("this server can't start a thread: {error}")))?;
    outcome.await.map_err(|_| ErrorCode::Internal.because("the game server failed; see its log"))
}

pub(crate) async fn until_stopped(mut stopped: watch::Receiver<bool>, task: impl Future<Output = ()>) {
    tokio::select! {
        () = task => {}
        _ = stopped.wait_for(|stopped| *stopped) => {}
    }
}

/// For good: raising it again takes privileges. The thread then gets a tenth of another's share of a busy core.
pub(crate) fn lower_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}

/// What this thread has used. Unlike the time of day it doesn't count waiting for a core.
#[cfg(unix)]
pub(crate) fn cpu_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

#[cfg(not(unix))]
pub(crate) fn cpu_time() -> Duration {
    Duration::ZERO
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_a_thread_that_yields_loses_priority() {
        let priority = || rustix::process::getpriority_process(Some(rustix::thread::gettid())).unwrap();
        let before = priority();
        let priorities = [compute(true, priority).await.unwrap(), compute(false, priority).await.unwrap(), priority()];
        assert_eq!(priorities, [(before + 10).min(19), before, before]);
    }
}
