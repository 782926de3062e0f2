//! What `runhost-api` does with its database and its calls to servers. What to do is `runhost-custody`'s to say.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use runhost_custody::{Custody, Errand, Kin, LONGEST_FREEZE, Lease, MOST_FAULTS, Trouble, Way, carry_out};
use runhost_hosting::{Event, Machine};
use runhost_protocol::moving::{Mark, NewHome, TakeOver};
use runhost_protocol::rooms::{OpenRoom, RoomStatus, RunOrder};
use runhost_protocol::{ErrorBody, ErrorCode, Millis};

use super::host::Host;
use super::plan::Step;
use crate::machine::SimulatedMachine;
use crate::platform::KeptRun;
use crate::players::RUN;
use crate::reply::{Reply, channel};
use crate::server::Server;

const PATIENT: Millis = Millis::from_secs(4);
const ASKING_TIMEOUT: Millis = Millis::from_secs(1);
const LONGEST_REBUILD: Millis = Millis::from_secs(40);
const SWEEP_EVERY: Millis = Millis::from_secs(2);

pub struct Api {
    pub machine: Rc<SimulatedMachine>,
    pub hosts: Vec<RefCell<Host>>,
    /// Since they were last looked at, each with its source and its target.
    pub steps: RefCell<Vec<(Step, usize, usize)>>,
}

pub fn order_for(room: &str) -> RunOrder {
    let (journal_url, ship_url) = (Some(String::new()), Some(String::new()));
    RunOrder { id: RUN.to_owned(), report_token: room.to_owned(), journal_url, ship_url, ..RunOrder::default() }
}

impl Api {
    pub fn with_run<T>(&self, look: impl FnOnce(&mut KeptRun, i64) -> T) -> T {
        look(self.machine.platform.borrow_mut().run.as_mut().expect("the run is open"), self.machine.now().0 as i64)
    }

    /// One more server that goes silent as it stands by, and the run would never move again, as it is meant not to.
    pub fn has_little_patience(&self) -> bool {
        self.with_run(|run, _| run.custody.shipped.as_ref().is_some_and(|shipped| shipped.faults + 1 >= MOST_FAULTS))
    }

    fn is_lost(&self) -> bool {
        self.machine.fate.dice.percent(self.machine.request_fault_rate) && !self.has_little_patience()
    }

    async fn call<T: 'static>(
        &self,
        host: usize,
        timeout: Millis,
        request: impl FnOnce(&mut Server, Reply<Result<T, ErrorBody>>) + 'static,
    ) -> Result<T, Trouble> {
        let (machine, (reply, awaited)) = (&self.machine, channel(&self.machine));
        let (deadline, gets_through) =
            (machine.now() + timeout, || self.hosts[host].borrow().machine.reaches_platform() && !self.is_lost());
        machine.take_a_moment().await;
        if gets_through() {
            self.hosts[host].borrow_mut().receive(move |server| request(server, reply));
            machine.wait_until(deadline, || awaited.is_over()).await;
            machine.take_a_moment().await;
            if gets_through() {
                return awaited.take().ok_or(Trouble::Silent("it hung up".to_owned()))?.map_err(Trouble::Refused);
            }
        }
        machine.sleep_until(deadline.min(machine.now() + PATIENT)).await;
        Err(Trouble::Silent("it timed out".to_owned()))
    }

    async fn tell(&self, host: usize, request: impl FnOnce(&mut Server) + 'static) {
        let answered = |server: &mut Server, reply: Reply<_>| {
            request(server);
            reply.send(Ok(()));
        };
        let _ = self.call(host, PATIENT, answered).await;
    }

    async fn list(&self, host: usize, timeout: Millis) -> Result<Vec<String>, Trouble> {
        self.call(host, timeout, |server, reply| reply.send(Ok(server.listed().cloned().collect()))).await
    }

    pub async fn keep_sweeping(&self, host: usize) {
        loop {
            self.machine.sleep(SWEEP_EVERY).await;
            for room in self.list(host, PATIENT).await.unwrap_or_default() {
                match self.with_run(|run, now| (run.custody.judge(&room, now), run.custody.is_open(), run.home())) {
                    (Kin::Owner | Kin::Heir, ..) => {}
                    (Kin::Forebear, true, home) => self.tell(host, move |server| server.send_on(&room, &home)).await,
                    _ => self.tell(host, move |server| _ = server.post(&room, Event::Close("no run wants it"))).await,
                }
            }
        }
    }

    /// Where the run is played, once it has been moved if `moves`, or resumed if it had to be.
    pub async fn find(&self, moves: bool) -> Option<NewHome> {
        let (source, home) = self.with_run(|run, _| run.custody.is_open().then(|| (run.host, run.home())))?;
        let listed = self.list(source, ASKING_TIMEOUT).await.map(|rooms| rooms.contains(&home.room));
        let is_there = matches!(listed, Ok(true));
        // Its room may have closed while the API was away, and its result be about to come.
        if matches!(listed, Ok(false)) && self.hosts[source].borrow().has_reports() {
            return None;
        }
        let way = match (is_there, moves) {
            (true, false) => return Some(home),
            (true, true) => Way::Move,
            (false, _) => Way::Failover,
        };
        let lease = self.with_run(|run, now| run.custody.begin_takeover(&home.room, way, now)).ok()?;
        let mut candidates: Vec<_> =
            (0..self.hosts.len()).filter(|&host| way == Way::Failover || host != source).collect();
        let first = self.machine.fate.dice.within(0..candidates.len() as u64) as usize;
        candidates.rotate_left(first);
        let takeover =
            Takeover { api: self, lease: &lease, source, candidates: candidates.into(), target: source.into() };
        let outcome = carry_out(&takeover, &lease).await;
        let what = format!("{way:?}{}", if outcome.is_ok() { "" } else { " that failed" }).to_lowercase();
        self.machine.fate.note(what, outcome.as_ref().map_or_else(|error| error.message.as_str(), |_| &lease.to));
        outcome.ok().map(|(host, _)| takeover.home(host))
    }
}

struct Takeover<'a> {
    api: &'a Api,
    lease: &'a Lease,
    source: usize,
    candidates: RefCell<Vec<usize>>,
    target: Cell<usize>,
}

impl Takeover<'_> {
    fn home(&self, host: usize) -> NewHome {
        NewHome { room: self.lease.to.clone(), url: host.to_string(), webtransport: None }
    }

    /// It gives a fault the time to come before the next.
    async fn note(&self, step: Step) {
        self.api.steps.borrow_mut().push((step, self.source, self.target.get()));
        self.api.machine.sleep(Millis(1)).await;
    }

    /// The database may fail before it does the work, or after.
    async fn in_database<T>(&self, work: impl FnOnce(&mut KeptRun, i64) -> T) -> Result<T, ErrorBody> {
        self.api.machine.take_a_moment().await;
        let outcome = (!self.api.is_lost()).then(|| self.api.with_run(work));
        self.api.machine.take_a_moment().await;
        outcome.filter(|_| !self.api.is_lost()).ok_or(ErrorCode::Unavailable.because("the database is unavailable"))
    }
}

impl Errand for Takeover<'_> {
    type Target = usize;

    fn now(&self) -> Millis {
        self.api.machine.now()
    }

    async fn sleep(&self, span: Millis) {
        self.api.machine.sleep(span).await;
    }

    async fn change<T: Send>(&self, change: impl FnOnce(&mut Custody, i64) -> T + Send) -> Result<T, ErrorBody> {
        self.in_database(|run, now| change(&mut run.custody, now)).await
    }

    async fn change_owner(
        &self,
        to: &usize,
        _: &RoomStatus,
        change: impl FnOnce(&mut Custody, i64) -> bool + Send,
    ) -> Result<bool, ErrorBody> {
        let commit = |run: &mut KeptRun, now| change(&mut run.custody, now).then(|| run.host = *to).is_some();
        let outcome = self.in_database(commit).await;
        if outcome == Ok(true) {
            self.note(Step::Committed).await;
        }
        outcome
    }

    fn next_target(&self) -> Result<usize, ErrorBody> {
        let is_reachable = |&host: &usize| {
            let host = self.api.hosts[host].borrow();
            host.is_responsive() && host.machine.reaches_platform()
        };
        let target = std::iter::from_fn(|| self.candidates.borrow_mut().pop()).find(is_reachable);
        target.inspect(|&host| self.target.set(host)).ok_or(ErrorCode::NoServer.because("no other server takes runs"))
    }

    async fn stand_by(&self, &target: &usize) -> Result<(), Trouble> {
        self.note(Step::Leased).await;
        let is_answered = self.lease.way == Way::Failover && {
            let [source, own] = [self.source, target].map(|host| self.api.hosts[host].borrow());
            let is_cut =
                self.now() < source.cut_from_peers_until.max(own.cut_from_peers_until) && self.source != target;
            !is_cut && source.is_responsive() && source.lists(&self.lease.from)
        };
        let (room, request) =
            (self.lease.to.clone(), OpenRoom { run: Some(order_for(&self.lease.to)), ..OpenRoom::default() });
        self.api
            .call(target, LONGEST_REBUILD, move |server, reply| server.stand_by(room, request, is_answered, reply))
            .await?;
        self.note(Step::StoodBy).await;
        Ok(())
    }

    async fn freeze(&self) -> Result<Mark, Trouble> {
        let room = self.lease.from.clone();
        let mark = self.api.call(self.source, LONGEST_FREEZE, move |server, reply| server.freeze(&room, reply)).await?;
        self.note(Step::Froze).await;
        Ok(mark)
    }

    async fn thaw(&self) {
        let room = self.lease.from.clone();
        self.api.tell(self.source, move |server| _ = server.post(&room, Event::Thaw)).await;
    }

    async fn take_over(&self, &target: &usize, order: TakeOver) -> Result<RoomStatus, Trouble> {
        let room = self.lease.to.clone();
        let status =
            self.api.call(target, LONGEST_FREEZE, move |server, reply| server.take_over(&room, order, reply)).await?;
        self.note(Step::Opened).await;
        Ok(status)
    }

    async fn close(&self, &target: &usize) {
        let room = self.lease.to.clone();
        self.api.tell(target, move |server| _ = server.post(&room, Event::Close("its takeover has failed"))).await;
    }

    async fn send_players_on(&self, &target: &usize) {
        let (room, home) = (self.lease.from.clone(), self.home(target));
        self.api.tell(self.source, move |server| server.send_on(&room, &home)).await;
        self.note(Step::SentOn).await;
    }
}
