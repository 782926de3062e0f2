//! What the lanes need of the system's threads. Only Linux gives one thread a priority of its own.

use std::time::Duration;

/// Far more than the sandbox's stack and the host's frames together.
const STACK_BYTES: usize = 8 * 1024 * 1024;

pub(super) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    std::thread::Builder::new().name(name.to_owned()).stack_size(STACK_BYTES).spawn(work).map(drop)
}

/// What this thread has used. Unlike the time of day it doesn't count waiting for a core.
#[cfg(unix)]
pub(crate) fn cpu_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

#[cfg(not(unix))]
pub(crate) fn cpu_time() -> Duration {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Thread {
    id: std::thread::ThreadId,
    #[cfg(target_os = "linux")]
    task: rustix::process::Pid,
    #[cfg(target_os = "linux")]
    cpu_clock: Option<libc::clockid_t>,
}

impl Thread {
    pub fn current() -> Self {
        Self {
            id: std::thread::current().id(),
            #[cfg(target_os = "linux")]
            task: rustix::thread::gettid(),
            #[cfg(target_os = "linux")]
            cpu_clock: {
                let mut clock = 0;
                // SAFETY: the calling thread is alive, and the pointer is to a local.
                #[allow(unsafe_code, reason = "rustix has no such call")]
                let status = unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &raw mut clock) };
                (status == 0).then_some(clock)
            },
        }
    }

    /// Its [`cpu_time`], for another thread to ask.
    #[cfg(target_os = "linux")]
    pub fn cpu_time(self) -> Option<Duration> {
        // SAFETY: all zeros is a valid time, the pointer is to a local, and a stale clock only gives an error.
        #[allow(unsafe_code, reason = "rustix has no such clock")]
        let (status, time) = unsafe {
            let mut time: libc::timespec = std::mem::zeroed();
            (libc::clock_gettime(self.cpu_clock?, &raw mut time), time)
        };
        (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }

    #[cfg(not(target_os = "linux"))]
    pub fn cpu_time(self) -> Option<Duration> {
        None
    }

    /// For good. Each further one stands further back, so that together they don't outweigh a shared lane.
    #[cfg(target_os = "linux")]
    pub fn stand_back(self, others: usize) {
        if let Some(nice) = [10, 13, 16].get(others) {
            let _ = rustix::process::setpriority_process(Some(self.task), *nice);
        } else {
            // SAFETY: it only reads the parameters, which are plain numbers and must be zero for this policy.
            #[allow(unsafe_code, reason = "rustix has no such call")]
            unsafe {
                libc::sched_setscheduler(self.task.as_raw_pid(), libc::SCHED_IDLE, &std::mem::zeroed());
            }
        }
    }

    #[cfg(not(target_os = "linux"))]
    pub fn stand_back(self, _: usize) {}
}
