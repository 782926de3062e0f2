//! The machine that the server runs on. It outlasts each process, and everything on it takes time.

use std::cell::{Cell, RefCell};
use std::future::{pending, poll_fn};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll};

use runhost_hosting::{Answer, Builder, Disk, Machine, Request};
use runhost_protocol::{Digest, ErrorBody, ErrorCode, Millis};
use runhost_room::Package;

use crate::PROBE;
use crate::dice::Fate;
use crate::disk::SimulatedDisk;
use crate::platform::Platform;

pub const NEVER: Millis = Millis(u64::MAX);
const REQUEST_TIMEOUT: Millis = Millis::from_secs(10);

pub struct SimulatedMachine {
    pub fate: Rc<Fate>,
    pub disk: SimulatedDisk,
    pub platform: RefCell<Platform>,
    pub request_fault_rate: u64,
    /// The requests that the network delivers late, or once more, each with its time.
    pub stray_requests: RefCell<Vec<(Millis, Request)>>,
    pub no_memory_until: Cell<Millis>,
    /// The soonest that a task has asked to be polled again.
    pub wake_at: Cell<Millis>,
}

impl SimulatedMachine {
    async fn take_a_moment(&self) {
        let dice = &self.fate.dice;
        self.sleep(if dice.percent(3) { dice.millis(0..900) } else { dice.millis(0..12) }).await;
    }
}

impl Machine for SimulatedMachine {
    fn now(&self) -> Millis {
        self.fate.now.get()
    }

    async fn sleep_until(&self, due: Millis) {
        let poll = |_: &mut Context<'_>| {
            if self.now() >= due {
                return Poll::Ready(());
            }
            self.wake_at.set(self.wake_at.get().min(due));
            Poll::Pending
        };
        poll_fn(poll).await;
    }

    async fn with_disk<T: Send + 'static>(&self, work: impl FnOnce(&dyn Disk) -> T + Send + 'static) -> T {
        self.take_a_moment().await;
        let outcome = work(&self.disk);
        if self.disk.has_killed.get() {
            pending::<()>().await;
        }
        self.take_a_moment().await;
        outcome
    }

    async fn send(&self, request: Request) -> Answer {
        let (dice, deadline) = (&self.fate.dice, self.now() + REQUEST_TIMEOUT);
        self.take_a_moment().await;
        let [arrives, is_answered, is_single] = [(); 3].map(|()| !dice.percent(self.request_fault_rate));
        let answer = arrives.then(|| self.platform.borrow_mut().answer(&request.token, &request.body, self.now()));
        if !is_single {
            self.stray_requests.borrow_mut().push((self.now() + dice.millis(0..20_000), request));
        }
        self.take_a_moment().await;
        match answer.filter(|_| is_answered) {
            Some(answer) => answer,
            None => {
                self.sleep_until(deadline).await;
                Answer::Nothing("it timed out".to_owned())
            }
        }
    }
}

impl Builder for SimulatedMachine {
    async fn package(&self, _: Digest, _: Option<&str>) -> Result<Arc<Package>, ErrorBody> {
        self.take_a_moment().await;
        Ok(PROBE.clone())
    }

    async fn compute<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, ErrorBody> {
        self.take_a_moment().await;
        if self.now() < self.no_memory_until.get() {
            self.fate.note("no memory", "");
            return Err(ErrorCode::Unavailable.because("there is no memory"));
        }
        catch_unwind(AssertUnwindSafe(work)).map_err(|_| ErrorCode::Internal.because("it was halted"))
    }
}
