//! A life in a fleet: the run is moved, and its servers and the API crash, lose their disks and are cut off.

mod api;
mod checks;
mod faults;
mod host;
mod plan;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Waker};

use anyhow::ensure;
use runhost_custody::{Custody, Shipped, Stage};
use runhost_hosting::{Action, Build, Event, LinkId, RequestId};
use runhost_protocol::api::RunStatus;
use runhost_protocol::moving::NewHome;
use runhost_protocol::rooms::{OpenRoom, RunOrder};
use runhost_protocol::{ErrorCode, Millis, SeatIndex, SeatSpec, TeamIndex};

#[cfg(test)]
pub use plan::{STEPS, VICTIMS};

use crate::Tally;
use crate::dice::Fate;
use crate::machine::{NEVER, SimulatedMachine};
use crate::platform::KeptRun;
use crate::players::{Player, Wire, account};
use crate::server::{Seen, Server};
use api::{Api, order_for};
use faults::Faults;
use host::Host;
use plan::FleetPlan;

const FIRST_ROOM: &str = "run.1";
/// Far longer than all of a plan's faults together.
const LONGEST_LIFE: Millis = Millis::from_secs(1800);
const STEPS_AT_ONE_TIME: u32 = 100_000;
const BACKEND_EVERY: Millis = Millis(700);
/// The backend asks for a run that it hears nothing of, as it would for a player who has closed its page.
const ASKS_EVERY: Millis = Millis::from_secs(6);

struct FleetLife {
    plan: FleetPlan,
    fate: Rc<Fate>,
    api: Rc<Api>,
    /// `None` while the API's process is down, and until the run is open.
    api_tasks: Option<Vec<Pin<Box<dyn Future<Output = ()>>>>>,
    api_starts_at: Millis,
    faults: Faults,
    players: Vec<Player>,
    /// The seats that are asking the API where the run is, each with the answer once it has come.
    asking: Rc<RefCell<BTreeMap<SeatIndex, Option<Option<NewHome>>>>>,
    last_link: u64,
    has_added_seat: bool,
    backend_due: Millis,
    move_due: Millis,
    ask_due: Millis,
}

fn join_url(home: &NewHome) -> String {
    format!("{} {}", home.url, home.room)
}

struct Internet<'a> {
    hosts: &'a [RefCell<Host>],
    last_link: &'a mut u64,
}

impl Wire for Internet<'_> {
    fn connect(&mut self, home: &str) -> Option<LinkId> {
        let (host, room) = home.split_once(' ')?;
        let mut host = self.hosts[host.parse::<usize>().ok()?].borrow_mut();
        (host.reaches_players() && host.is_responsive() && host.lists(room)).then_some(())?;
        *self.last_link += 1;
        host.links.insert(LinkId(*self.last_link), room.to_owned());
        Some(LinkId(*self.last_link))
    }

    fn send(&mut self, link: LinkId, event: Event) -> bool {
        let Some(host) = self.hosts.iter().find(|host| host.borrow().links.contains_key(&link)) else { return false };
        let mut host = host.borrow_mut();
        let room = host.links[&link].clone();
        !host.reaches_players() || host.server.as_mut().is_some_and(|server| server.post(&room, event))
    }
}

pub fn live(seed: u64, narrates: bool) -> anyhow::Result<Tally> {
    let mut life = FleetLife::new(seed, narrates);
    life.play_until_quiet()?;
    // Nothing that is left may bring the run back.
    life.faults.due = NEVER;
    for host in &life.api.hosts {
        host.borrow_mut().kill(life.fate.now.get() + Millis(1));
        host.borrow().machine.disk.cut_power();
    }
    life.play_until_quiet()?;
    checks::check(&life)?;
    Ok(life.fate.tally.take())
}

impl FleetLife {
    fn new(seed: u64, narrates: bool) -> Self {
        let fate = Rc::new(Fate::new(!seed, narrates));
        let (plan, platform) = (FleetPlan::new(&fate.dice), Rc::default());
        fate.note("life in a fleet", format_args!("{plan:#?}"));
        let machine = |build| SimulatedMachine::new(&fate, Rc::clone(&platform), build, plan.run.request_fault_rate);
        let host =
            |number: usize| Host::new(machine(Some(Build(if plan.is_mixed { number as u64 } else { 0 })))).into();
        let api = Rc::new(Api {
            machine: Rc::new(machine(None)),
            hosts: (0..plan.hosts).map(host).collect(),
            steps: Default::default(),
        });

        let seats = (0..plan.run.seats).map(|seat| SeatSpec::new(account(seat), TeamIndex(0))).collect();
        let run = Some(RunOrder { seats, timing: plan.run.timing.clone(), ..order_for(FIRST_ROOM) });
        api.hosts.iter().for_each(|host| _ = host.borrow_mut().step());
        api.hosts[0]
            .borrow_mut()
            .receive(|server| server.open(FIRST_ROOM.to_owned(), OpenRoom { run, ..OpenRoom::default() }));
        Self {
            faults: Faults::new(&plan.faults),
            plan,
            fate,
            api,
            api_tasks: None,
            api_starts_at: NEVER,
            players: Vec::new(),
            asking: Rc::default(),
            last_link: 0,
            has_added_seat: false,
            backend_due: NEVER,
            move_due: NEVER,
            ask_due: NEVER,
        }
    }

    fn play_until_quiet(&mut self) -> anyhow::Result<()> {
        let mut steps_without_time = 0;
        while !self.is_quiet() {
            let (now, due) = (self.fate.now.get(), self.due());
            steps_without_time = if due <= now { steps_without_time + 1 } else { 0 };
            ensure!(
                due < LONGEST_LIFE && steps_without_time < STEPS_AT_ONE_TIME,
                "it never gets a result, or never comes to rest"
            );
            self.fate.now.set(now.max(due));
            self.step()?;
        }
        Ok(())
    }

    fn is_quiet(&self) -> bool {
        !self.api.machine.platform.borrow().taken_at.is_empty()
            && self.fate.now.get() >= self.faults.until
            && self.api.hosts.iter().all(|host| host.borrow().server.as_ref().is_some_and(Server::is_idle))
    }

    fn due(&self) -> Millis {
        let api = if self.api_tasks.is_some() { self.api.machine.wake_at.get() } else { self.api_starts_at };
        let hosts = self.api.hosts.iter().map(|host| host.borrow().due());
        let own = [api, self.faults.due, self.backend_due, self.move_due];
        self.players.iter().map(|player| player.due).chain(hosts).chain(own).min().unwrap_or(NEVER)
    }

    fn step(&mut self) -> anyhow::Result<()> {
        let now = self.fate.now.get();
        self.step_api(now);
        self.follow_faults(now);
        self.act_as_backend(now);
        self.act_as_players(now);
        for number in 0..self.api.hosts.len() {
            let seen = self.api.hosts[number].borrow_mut().step();
            seen.into_iter().try_for_each(|seen| self.see(number, seen))?;
        }
        Ok(())
    }

    fn spawn(&mut self, task: impl AsyncFnOnce(&Api) + 'static) {
        let api = self.api.clone();
        api.machine.poke();
        if let Some(tasks) = &mut self.api_tasks {
            tasks.push(Box::pin(async move { task(&api).await }));
        }
    }

    fn step_api(&mut self, now: Millis) {
        if self.api_tasks.is_none() && now >= self.api_starts_at {
            self.api_tasks = Some(Vec::new());
            (0..self.api.hosts.len()).for_each(|host| self.spawn(async move |api| api.keep_sweeping(host).await));
        }
        if let Some(tasks) = self.api_tasks.as_mut().filter(|_| now >= self.api.machine.wake_at.get()) {
            self.api.machine.wake_at.set(NEVER);
            tasks.retain_mut(|task| task.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
        }
    }

    fn kill_api(&mut self, until: Millis) {
        (self.api_tasks, self.api_starts_at) = (None, until.max(self.api_starts_at));
        self.api.machine.platform.borrow_mut().down_until = self.api_starts_at;
        self.asking.take();
    }

    fn act_as_backend(&mut self, now: Millis) {
        if now >= self.move_due {
            self.move_due = self.plan.moves.pop().map_or(NEVER, |wait| now + wait);
            self.spawn(async |api| _ = api.find(true).await);
        }
        if now < self.backend_due {
            return;
        }
        self.backend_due = now + BACKEND_EVERY;
        if now >= self.ask_due {
            self.ask_due = now + ASKS_EVERY;
            self.spawn(async |api| _ = api.find(false).await);
        }
        if self.plan.run.adds_a_seat && !self.has_added_seat && self.api_tasks.is_some() {
            let (host, room) = self.api.with_run(|run, _| (run.host, run.custody.room.clone()));
            let event = Event::Order(
                RequestId(0),
                runhost_hosting::Order::AddSeats(vec![SeatSpec::new(account(self.plan.run.seats), TeamIndex(0))]),
            );
            let mut host = self.api.hosts[host].borrow_mut();
            if host.machine.reaches_platform() {
                host.receive(move |server| _ = server.post(&room, event));
            }
        }
    }

    fn act_as_players(&mut self, now: Millis) {
        let mut lost = Vec::new();
        for player in self.players.iter_mut().filter(|player| player.due <= now) {
            if let Some((_, found)) =
                self.asking.borrow_mut().extract_if(player.seat..=player.seat, |_, it| it.is_some()).next()
            {
                player.home = found.flatten().map(|home| join_url(&home)).or(player.home.take());
            }
            player.act(
                &self.fate,
                &self.plan.run,
                &mut Internet { hosts: &self.api.hosts, last_link: &mut self.last_link },
            );
            lost.extend(std::mem::take(&mut player.is_lost).then_some(player.seat));
        }
        lost.retain(|seat| self.api_tasks.is_some() && !self.asking.borrow().contains_key(seat));
        for seat in lost {
            let asking = self.asking.clone();
            asking.borrow_mut().insert(seat, None);
            self.spawn(async move |api| {
                let found = api.find(false).await;
                asking.borrow_mut().insert(seat, Some(found));
            });
        }
    }

    fn arrive(&mut self, seat: u32) {
        let (home, due) = (self.api.with_run(|run, _| run.home()), self.fate.now.get() + self.fate.dice.millis(0..300));
        self.players.push(Player::new(SeatIndex(seat), Some(join_url(&home)), due));
    }

    fn acknowledge(&mut self, now: Millis) {
        let room = FIRST_ROOM.to_owned();
        let shipped = Some(Shipped { room: room.clone(), ..Shipped::default() });
        let custody = Custody { stage: Stage::Placed(RunStatus::Open), room, epoch: 0, taking_at: None, shipped };
        self.api.machine.platform.borrow_mut().run =
            Some(KeptRun { custody, host: 0, journal: Vec::new(), snapshot: None });
        (0..self.plan.run.seats).for_each(|seat| self.arrive(seat));
        (self.api_starts_at, self.backend_due, self.ask_due) = (now, now, now + ASKS_EVERY);
        self.move_due = self.plan.moves.pop().map_or(NEVER, |wait| now + BACKEND_EVERY + wait);
        // Once somebody has come, since a run that nobody comes to has no result.
        self.faults.plan_next(now + BACKEND_EVERY);
    }

    fn see(&mut self, host: usize, seen: Seen) -> anyhow::Result<()> {
        let is_heard = self.api.hosts[host].borrow().reaches_players();
        match seen {
            Seen::Opened { .. } => self.acknowledge(self.fate.now.get()),
            Seen::Action(Action::Send(link, frame)) if is_heard => {
                self.players.iter_mut().filter(|it| it.has(link)).try_for_each(|it| it.receive(&self.fate, &frame))?;
            }
            Seen::Action(Action::CloseLink(link, closing)) => {
                self.api.hosts[host].borrow_mut().links.remove(&link);
                if let Some(player) = self.players.iter_mut().find(|player| player.has(link) && is_heard) {
                    player.closed(&self.fate, &self.plan.run, closing)?;
                }
            }
            Seen::Action(Action::AnswerOrder(_, answer)) => {
                let has_seat = answer.map_or_else(|error| error.code == ErrorCode::AlreadyRostered, |_| true);
                if has_seat && !std::mem::replace(&mut self.has_added_seat, true) {
                    self.fate.note("added seat", "");
                    self.arrive(self.plan.run.seats);
                }
            }
            _ => {}
        }
        Ok(())
    }
}
