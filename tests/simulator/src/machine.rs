//! The machine that a server runs on. It outlasts each process, and everything on it takes time.

use std::cell::{Cell, RefCell};
use std::future::{pending, poll_fn};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll};

use runhost_hosting::{Answer, Build, Builder, Disk, Machine, Request};
use runhost_protocol::{Digest, ErrorBody, ErrorCode, Millis};
use runhost_room::Package;

use crate::PROBE;
use crate::dice::Fate;
use crate::disk::SimulatedDisk;
use crate::platform::Platform;

pub const NEVER: Millis = Millis(u64::MAX);
const REQUEST_TIMEOUT: Millis = Millis::from_secs(10);

type Stray = Box<dyn Fn(&mut Platform, Millis)>;

pub struct SimulatedMachine {
    pub fate: Rc<Fate>,
    pub disk: SimulatedDisk,
    /// `None` for one that takes no snapshots.
    pub build: Option<Build>,
    pub platform: Rc<RefCell<Platform>>,
    pub request_fault_rate: u64,
    /// The requests that the network delivers late, or once more, each with its time.
    stray_requests: RefCell<Vec<(Millis, Stray)>>,
    pub cut_from_platform_until: Cell<Millis>,
    pub no_memory_until: Cell<Millis>,
    /// The soonest that a task has asked to be polled again.
    pub wake_at: Cell<Millis>,
}

impl SimulatedMachine {
    pub fn new(
        fate: &Rc<Fate>,
        platform: Rc<RefCell<Platform>>,
        build: Option<Build>,
        request_fault_rate: u64,
    ) -> Self {
        Self {
            disk: SimulatedDisk::new(fate.clone()),
            fate: fate.clone(),
            build,
            platform,
            request_fault_rate,
            stray_requests: Default::default(),
            cut_from_platform_until: Default::default(),
            no_memory_until: Default::default(),
            wake_at: NEVER.into(),
        }
    }

    pub async fn take_a_moment(&self) {
        let dice = &self.fate.dice;
        self.sleep(if dice.percent(3) { dice.millis(0..900) } else { dice.millis(0..12) }).await;
    }

    /// Has its tasks look again at what they wait for.
    pub fn poke(&self) {
        self.wake_at.set(Millis::ZERO);
    }

    /// Whoever makes it so must [poke](Self::poke).
    pub async fn wait_until(&self, deadline: Millis, is_so: impl Fn() -> bool) {
        let poll = |_: &mut Context<'_>| {
            if self.now() >= deadline || is_so() {
                return Poll::Ready(());
            }
            self.wake_at.set(self.wake_at.get().min(deadline));
            Poll::Pending
        };
        poll_fn(poll).await;
    }

    pub fn reaches_platform(&self) -> bool {
        self.now() >= self.cut_from_platform_until.get()
    }

    /// `None` if it timed out.
    pub async fn ask<T>(&self, request: impl Fn(&mut Platform, Millis) -> T + 'static) -> Option<T> {
        let (dice, deadline) = (&self.fate.dice, self.now() + REQUEST_TIMEOUT);
        self.take_a_moment().await;
        let [arrives, is_answered, is_single] = [(); 3].map(|()| !dice.percent(self.request_fault_rate));
        let answer = (arrives && self.reaches_platform()).then(|| request(&mut self.platform.borrow_mut(), self.now()));
        if !is_single {
            let stray: Stray = Box::new(move |platform, now| _ = request(platform, now));
            self.stray_requests.borrow_mut().push((self.now() + dice.millis(0..20_000), stray));
        }
        self.take_a_moment().await;
        let answer = answer.filter(|_| is_answered && self.reaches_platform());
        if answer.is_none() {
            self.sleep_until(deadline).await;
        }
        answer
    }

    pub fn strays_due(&self) -> Millis {
        self.stray_requests.borrow().iter().map(|(at, _)| *at).min().unwrap_or(NEVER)
    }

    pub fn deliver_strays(&self) {
        for (_, request) in self.stray_requests.borrow_mut().extract_if(.., |(at, _)| *at <= self.now()) {
            self.fate.note("repeated request", "");
            request(&mut self.platform.borrow_mut(), self.now());
        }
    }

    /// As if it were another machine at the same address.
    pub fn wipe(&self) {
        self.stray_requests.take();
        self.disk.wipe();
    }
}

impl Machine for SimulatedMachine {
    fn build(&self) -> Option<Build> {
        self.build
    }

    fn now(&self) -> Millis {
        self.fate.now.get()
    }

    async fn sleep_until(&self, due: Millis) {
        self.wait_until(due, || false).await;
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
        let answer = self.ask(move |platform, now| platform.answer(&request.token, &request.body, now)).await;
        answer.unwrap_or_else(|| Answer::Nothing("it timed out".to_owned()))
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
