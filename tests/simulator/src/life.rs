//! One life: the loop that moves the clock, and lets the faults, the backend, the players and the server act.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use anyhow::ensure;
use runhost_hosting::{Action, Build, Event, LinkId, RequestId};
use runhost_protocol::rooms::{OpenRoom, RunOrder};
use runhost_protocol::{ErrorCode, Millis, SeatIndex, SeatSpec, TeamIndex};
use runhost_room::journal::Journal;

use crate::dice::Fate;
use crate::machine::{NEVER, SimulatedMachine};
use crate::plan::{Fault, Plan, Trigger};
use crate::players::{Player, RUN, Wire, account};
use crate::server::{Seen, Server};
use crate::{Tally, checks};

/// Far longer than all of a plan's faults together.
const LONGEST_LIFE: Millis = Millis::from_secs(4 * 3600);
const STEPS_AT_ONE_TIME: u32 = 100_000;
const BACKEND_EVERY: Millis = Millis(700);

pub struct Life {
    pub plan: Plan,
    pub fate: Rc<Fate>,
    pub machine: Rc<SimulatedMachine>,
    process: Process,
    faults: VecDeque<(Trigger, Fault)>,
    next_fault_at: Millis,
    /// When the disk is sound again.
    flaky_until: Millis,
    full_until: Millis,
    is_squeezed: bool,
    pub disk_is_dead: bool,
    may_damage: bool,
    pub players: Vec<Player>,
    /// The room that the backend was told is open.
    pub room: Option<String>,
    attempts: u32,
    is_opening: bool,
    pub has_added_seat: bool,
    backend_due: Millis,
    pub ended_at: Option<Millis>,
}

/// The server's process, and the way to it.
struct Process {
    server: Option<Server>,
    restart_at: Millis,
    /// What follows its death, if that is planned.
    doom: Option<(Millis, bool)>,
    is_stopping: bool,
    room: String,
    links: BTreeSet<LinkId>,
    last_link: u64,
}

impl Wire for Process {
    fn connect(&mut self, _: &str) -> Option<LinkId> {
        self.server.as_ref().filter(|_| !self.is_stopping)?;
        self.last_link += 1;
        self.links.insert(LinkId(self.last_link));
        Some(LinkId(self.last_link))
    }

    fn send(&mut self, link: LinkId, event: Event) -> bool {
        self.links.contains(&link) && self.server.as_mut().is_some_and(|server| server.post(&self.room, event))
    }
}

pub fn live(seed: u64, narrates: bool) -> anyhow::Result<Tally> {
    let mut life = Life::new(seed, narrates);
    life.play_until_quiet()?;
    if !life.disk_is_dead {
        // Nothing that is left may bring the run back.
        life.faults.clear();
        life.machine.disk.calls_until_death.set(None);
        life.process.doom = Some((Millis(1), true));
        life.kill();
        life.play_until_quiet()?;
    }
    checks::check(&life)?;
    Ok(life.fate.tally.take())
}

impl Life {
    fn new(seed: u64, narrates: bool) -> Self {
        let fate = Rc::new(Fate::new(seed, narrates));
        let plan = Plan::new(&fate.dice);
        fate.note("life", format_args!("{plan:#?}"));
        let build = (seed % 2 == 1).then_some(Build(1));
        let machine = SimulatedMachine::new(&fate, Default::default(), build, plan.request_fault_rate);
        let process = Process {
            server: None,
            restart_at: Millis::ZERO,
            doom: None,
            is_stopping: false,
            room: String::new(),
            links: BTreeSet::new(),
            last_link: 0,
        };
        let mut life = Self {
            faults: plan.faults.iter().copied().collect(),
            may_damage: plan.damages_a_record,
            plan,
            fate,
            machine: Rc::new(machine),
            process,
            next_fault_at: NEVER,
            flaky_until: NEVER,
            full_until: NEVER,
            is_squeezed: false,
            disk_is_dead: false,
            players: Vec::new(),
            room: None,
            attempts: 0,
            is_opening: false,
            has_added_seat: false,
            backend_due: Millis::ZERO,
            ended_at: None,
        };
        life.plan_next_fault();
        life
    }

    fn play_until_quiet(&mut self) -> anyhow::Result<()> {
        let mut steps_without_time = 0;
        while !self.is_quiet() {
            let (now, due) = (self.fate.now.get(), self.due());
            steps_without_time = if due <= now { steps_without_time + 1 } else { 0 };
            ensure!(due < LONGEST_LIFE && steps_without_time < STEPS_AT_ONE_TIME, "it never comes to rest");
            self.fate.now.set(now.max(due));
            self.step()?;
        }
        Ok(())
    }

    fn is_quiet(&self) -> bool {
        let is_idle = self.process.server.as_ref().is_some_and(Server::is_idle) && !self.process.is_stopping;
        is_idle && self.room.is_some() && self.flaky_until == NEVER && self.full_until == NEVER
    }

    fn due(&self) -> Millis {
        let server = self.process.server.as_ref().map_or(self.process.restart_at, Server::due);
        let strays = self.machine.strays_due();
        let own = [server, strays, self.next_fault_at, self.flaky_until, self.full_until, self.backend_due];
        self.players.iter().map(|player| player.due).chain(own).min().unwrap_or(NEVER)
    }

    fn step(&mut self) -> anyhow::Result<()> {
        let now = self.fate.now.get();
        self.follow_faults(now);
        self.machine.deliver_strays();
        if self.process.server.is_none() && now >= self.process.restart_at {
            self.fate.note("start", "");
            self.process.server = Server::start(&self.machine);
        }
        if now >= self.backend_due {
            self.backend_due = now + BACKEND_EVERY;
            self.act_as_backend();
        }
        for player in self.players.iter_mut().filter(|player| player.due <= now) {
            player.act(&self.fate, &self.plan, &mut self.process);
        }
        let server = self.process.server.as_mut().filter(|server| server.due() <= now);
        server.map(Server::step).into_iter().flatten().try_for_each(|seen| self.see(seen))?;
        let has_stopped =
            self.process.is_stopping && !self.process.server.as_ref().is_some_and(Server::has_playing_room);
        if has_stopped || self.machine.disk.has_killed.get() {
            self.kill();
        }
        Ok(())
    }

    /// As the API does: each attempt has a room of its own, and those that it has given up are closed.
    fn act_as_backend(&mut self) {
        let Some(server) = self.process.server.as_mut().filter(|_| !self.process.is_stopping) else { return };
        for unwanted in server.rooms().filter(|room| **room != self.process.room).cloned().collect::<Vec<_>>() {
            server.post(&unwanted, Event::Close("no run wants it"));
        }
        let seat = |seat| SeatSpec::new(account(seat), TeamIndex(0));
        if self.room.is_none() && !std::mem::replace(&mut self.is_opening, true) {
            self.attempts += 1;
            self.process.room = format!("room-{}", self.attempts);
            let run = RunOrder {
                id: RUN.to_owned(),
                seats: (0..self.plan.seats).map(seat).collect(),
                timing: self.plan.timing.clone(),
                report_token: self.process.room.clone(),
                journal_url: Some(String::new()),
                ..RunOrder::default()
            };
            server.open(self.process.room.clone(), OpenRoom { run: Some(run), ..OpenRoom::default() });
        } else if self.room.is_some() && self.plan.adds_a_seat && !self.has_added_seat {
            server.post(
                &self.process.room,
                Event::Order(RequestId(0), runhost_hosting::Order::AddSeats(vec![seat(self.plan.seats)])),
            );
        }
    }

    fn see(&mut self, seen: Seen) -> anyhow::Result<()> {
        let (fate, now) = (&*self.fate, self.fate.now.get());
        let arriving = |seat| Player::new(SeatIndex(seat), None, now + fate.dice.millis(0..300));
        match seen {
            Seen::Opened { room, is_ready } => {
                fate.note(if is_ready { "opened" } else { "not opened" }, &room);
                self.is_opening = false;
                self.room = is_ready.then_some(room);
                self.players.extend((0..self.plan.seats).filter(|_| is_ready).map(arriving));
            }
            Seen::Result => {
                fate.note("ended", "");
                self.ended_at = Some(now);
                if let Some((Trigger::AfterResult(wait) | Trigger::AfterSync(wait), _)) = self.faults.front() {
                    self.next_fault_at = self.next_fault_at.min(now + *wait);
                }
            }
            Seen::Sync => {
                if let Some((Trigger::AfterSync(wait), _)) = self.faults.front() {
                    self.next_fault_at = self.next_fault_at.min(now + *wait);
                }
            }
            Seen::Action(Action::Send(link, frame)) => {
                self.players.iter_mut().filter(|it| it.has(link)).try_for_each(|it| it.receive(fate, &frame))?;
            }
            Seen::Action(Action::CloseLink(link, closing)) => {
                self.process.links.remove(&link);
                if let Some(player) = self.players.iter_mut().find(|player| player.has(link)) {
                    player.closed(fate, &self.plan, closing)?;
                }
            }
            Seen::Action(Action::AnswerOrder(_, answer)) => {
                let has_seat = answer.map_or_else(|error| error.code == ErrorCode::AlreadyRostered, |_| true);
                if has_seat && !std::mem::replace(&mut self.has_added_seat, true) {
                    fate.note("added seat", "");
                    self.players.push(arriving(self.plan.seats));
                }
            }
            Seen::Action(_) => {}
        }
        Ok(())
    }

    fn plan_next_fault(&mut self) {
        self.next_fault_at = match self.faults.front() {
            Some((Trigger::After(wait), _)) => self.fate.now.get() + *wait,
            Some((Trigger::AfterResult(wait) | Trigger::AfterSync(wait), _)) if self.ended_at.is_some() => {
                self.fate.now.get() + *wait
            }
            _ => NEVER,
        };
    }

    fn follow_faults(&mut self, now: Millis) {
        let disk = &self.machine.disk;
        if now >= self.flaky_until {
            self.flaky_until = NEVER;
            disk.failure_rate.set(if self.disk_is_dead { 100 } else { 0 });
        }
        if now >= self.full_until {
            self.full_until = NEVER;
            disk.free_bytes.set(None);
        } else if self.full_until != NEVER && self.is_squeezed {
            disk.free_bytes.set(Some(0));
        }
        if now < self.next_fault_at {
            return;
        }
        // The next fault waits for a server to befall.
        if self.process.server.is_none() || self.process.is_stopping {
            self.next_fault_at = self.process.restart_at.max(now) + self.fate.dice.millis(1..200);
            return;
        }
        if let Some((_, fault)) = self.faults.pop_front() {
            self.inflict(fault, now);
        }
        self.plan_next_fault();
    }

    fn inflict(&mut self, fault: Fault, now: Millis) {
        self.fate.note("fault", format_args!("{fault:?}"));
        let (machine, server) = (&self.machine, self.process.server.as_mut().expect("a fault waits for one"));
        match fault {
            Fault::Crash { downtime, cuts_power, after_disk_calls } => {
                self.process.doom = Some((downtime, cuts_power));
                machine.disk.calls_until_death.set(after_disk_calls);
                if after_disk_calls.is_none() {
                    self.kill();
                }
            }
            Fault::Stop { downtime } => {
                self.fate.note("clean stop", "");
                (self.process.doom, self.process.is_stopping) = (Some((downtime, false)), true);
                server.rooms().cloned().collect::<Vec<_>>().iter().for_each(|room| _ = server.post(room, Event::Stop));
            }
            Fault::Stall(lasts) => {
                self.fate.note("stall", "");
                server.stall_until(now + lasts);
            }
            Fault::FlakyDisk { lasts, failure_rate } => {
                self.flaky_until = now + lasts;
                machine.disk.failure_rate.set(failure_rate);
            }
            Fault::FullDisk { lasts, is_squeezed } => {
                (self.full_until, self.is_squeezed) = (now + lasts, is_squeezed);
                machine.disk.free_bytes.set(Some(self.fate.dice.within(0..300) as usize));
                if is_squeezed {
                    machine.disk.empty("reserve");
                }
            }
            // A run that can't be opened has no life.
            Fault::DeadDisk if self.room.is_none() => {}
            Fault::DeadDisk => {
                self.fate.note("dead disk", "");
                self.disk_is_dead = true;
                machine.disk.failure_rate.set(100);
            }
            Fault::PlatformDown(lasts) => machine.platform.borrow_mut().down_until = now + lasts,
            Fault::NoMemory(lasts) => machine.no_memory_until.set(now + lasts),
        }
    }

    fn kill(&mut self) {
        let (process, disk) = (&mut self.process, &self.machine.disk);
        let (downtime, cuts_power) = process.doom.take().unwrap_or((Millis(1), false));
        self.fate.note(if cuts_power { "power cut" } else { "crash" }, "");
        (process.server, process.is_stopping, self.is_opening) = (None, false, false);
        process.restart_at = self.fate.now.get() + downtime;
        process.links.clear();
        self.machine.wake_at.set(NEVER);
        disk.has_killed.set(false);
        disk.calls_until_death.set(None);
        if cuts_power {
            disk.cut_power();
        }
        if self.may_damage && self.fate.dice.percent(60) {
            self.damage_a_record();
        }
    }

    /// Only one, and only where its run's other files are whole.
    fn damage_a_record(&mut self) {
        let (disk, paths) = (&self.machine.disk, self.machine.disk.paths());
        let has_result = |path: &String| disk.peek(path).and_then(|file| Journal::read(&file).ok()?.result()).is_some();
        let may_damage_letter = paths.iter().any(|path| !path.starts_with("journals/") && has_result(path));
        let is_record = |path: &&String| {
            path.ends_with(".json") && (path.starts_with("rooms/") || path.starts_with("outbox/") && may_damage_letter)
        };
        if let Some(path) = paths.iter().find(is_record) {
            self.fate.note(if path.starts_with("rooms/") { "damaged ticket" } else { "damaged letter" }, path);
            disk.damage(path);
            self.may_damage = false;
        }
    }
}
