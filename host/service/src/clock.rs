//! The process's time, or a test's.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use runhost_protocol::Millis;
use tokio::sync::watch;

#[derive(Clone)]
pub struct Clock(Source);

#[derive(Clone)]
enum Source {
    Real(Instant),
    Manual(Arc<Manual>),
}

struct Manual {
    now: watch::Sender<Millis>,
    unix_ms_at_zero: u64,
    /// Every time that has been slept until.
    alarms: watch::Sender<Vec<Millis>>,
}

impl Clock {
    pub fn real() -> Self {
        Self(Source::Real(Instant::now()))
    }

    /// A clock that moves only by [`Self::advance`].
    pub fn manual() -> Self {
        Self(Source::Manual(Arc::new(Manual {
            now: Default::default(),
            unix_ms_at_zero: Self::real().unix_ms(),
            alarms: Default::default(),
        })))
    }

    /// Does nothing to a real clock.
    pub fn advance(&self, span: Millis) {
        if let Source::Manual(manual) = &self.0 {
            manual.now.send_modify(|now| *now += span);
        }
    }

    /// The times that tasks have asked a manual clock to wake them at, so that a test knows when to move it.
    pub fn alarms(&self) -> Vec<Millis> {
        if let Source::Manual(manual) = &self.0 { manual.alarms.borrow().clone() } else { Vec::new() }
    }

    /// Monotonic: changing the system's date doesn't move it.
    pub fn now(&self) -> Millis {
        match &self.0 {
            Source::Real(zero) => Millis(zero.elapsed().as_millis() as u64),
            Source::Manual(manual) => *manual.now.borrow(),
        }
    }

    pub fn unix_ms(&self) -> u64 {
        match &self.0 {
            Source::Real(_) => SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
            Source::Manual(manual) => manual.unix_ms_at_zero + self.now().0,
        }
    }

    pub fn unix_s(&self) -> u64 {
        self.unix_ms() / 1000
    }

    /// How long it is until `due`, if the clock keeps pace with real time.
    pub fn wait_for(&self, due: Millis) -> Duration {
        match &self.0 {
            Source::Real(zero) => Duration::from(due).saturating_sub(zero.elapsed()),
            Source::Manual(..) => due.since(self.now()).into(),
        }
    }

    pub async fn sleep_until(&self, due: Millis) {
        match &self.0 {
            Source::Real(_) => tokio::time::sleep(self.wait_for(due)).await,
            Source::Manual(manual) => {
                manual.alarms.send_modify(|alarms| alarms.push(due));
                let _ = manual.now.subscribe().wait_for(|now| *now >= due).await;
            }
        }
    }

    pub async fn sleep(&self, span: Millis) {
        self.sleep_until(self.now() + span).await;
    }
}
