//! One process of the game server: what `runhost-server` does with threads and tasks, done in one loop.

mod shipping;
mod takeover;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Waker};

use runhost_hosting::outbox::{self, Ended};
use runhost_hosting::shipment::Shipment;
use runhost_hosting::storage::{RunFiles, Write, check_space};
use runhost_hosting::{Action, Event, HostedRoom, Machine, NewRoom, ReadyRoom, Recovered, Settings};
use runhost_protocol::moving::{Mark, NewHome};
use runhost_protocol::rooms::{OpenRoom, RoomStatus};
use runhost_protocol::{ErrorBody, Limits, Millis};
use runhost_room::Halt;

use crate::PROBE;
use crate::machine::{NEVER, SimulatedMachine};
use crate::reply::Reply;
use shipping::{Consignment, Shipments};
use takeover::Succession;

const SETTINGS: Settings = Settings {
    messages_per_second: 120,
    catch_up: Millis(250),
    stall: Millis(1000),
    slow_reader: Millis(1000),
    snapshots: None,
};
/// A run here lasts only seconds.
const SNAPSHOT_EVERY: Millis = Millis(700);

/// What the world outside sees of the server.
pub enum Seen {
    Opened {
        room: String,
        is_ready: bool,
    },
    Action(Action),
    /// A room has ended, or waits for the disk: a good moment for a fault.
    Result,
    Sync,
}

/// What a task tells the loop.
enum News {
    Ready(Box<ReadyRoom>),
    NotOpened(String),
    Ended(String, Box<Ended>),
    Gone(String),
    Event(String, Event),
    SendOn(String, NewHome),
}

#[derive(Default)]
struct Slot {
    /// `None` while it is being opened or rebuilt.
    hosted: Option<HostedRoom>,
    mail: Vec<(Millis, Event)>,
    is_rung: bool,
    halt: Halt,
    is_new: bool,
    files: Option<RunFiles>,
    status: Option<RoomStatus>,
    /// Nobody finds it any more, though it may still have to write.
    is_closed: bool,
    shipment: Option<Rc<Consignment>>,
    freeze_reply: Option<Reply<Result<Mark, ErrorBody>>>,
    /// Until it has taken its run over.
    succession: Option<Succession>,
}

pub struct Server {
    machine: Rc<SimulatedMachine>,
    rooms: BTreeMap<String, Slot>,
    tasks: Vec<Pin<Box<dyn Future<Output = ()>>>>,
    news: Rc<RefCell<Vec<News>>>,
    stalled_until: Millis,
    shipments: Rc<Shipments>,
}

impl Server {
    /// `None` if its data folder can't be read.
    pub fn start(machine: &Rc<SimulatedMachine>) -> Option<Self> {
        // A file that can't be read at the start waits for the next, which no life would get to see.
        let failure_rate = machine.disk.failure_rate.replace(0);
        let found = runhost_hosting::scan(&machine.disk);
        let _ = check_space(&machine.disk);
        machine.disk.failure_rate.set(failure_rate);
        let found = found.ok()?;
        let mut server = Self {
            machine: machine.clone(),
            rooms: BTreeMap::new(),
            tasks: Vec::new(),
            news: Rc::default(),
            stalled_until: Millis::ZERO,
            shipments: Rc::default(),
        };
        for run in found.runs {
            let room = run.ticket.room.clone();
            let slot = Slot { files: Some(run.files.clone()), ..Slot::default() };
            let halt = server.rooms.entry(room.clone()).or_insert(slot).halt.clone();
            server.spawn(async move |machine, tell| {
                tell(match runhost_hosting::recover(machine, machine, run, halt).await {
                    Recovered::Resumed(ready) => News::Ready(ready),
                    Recovered::Ended(ended) => News::Ended(room, ended),
                    Recovered::Closed => News::Gone(room),
                });
            });
        }
        for letter in found.letters {
            server.spawn(async move |machine, _| outbox::resume(machine, letter, |_| {}).await);
        }
        Some(server)
    }

    pub fn open(&mut self, room: String, request: OpenRoom) {
        let slot = self.rooms.entry(room.clone()).or_insert(Slot { is_new: true, ..Slot::default() });
        let (files, halt) = (RunFiles::new(&room, "0"), slot.halt.clone());
        slot.files = Some(files.clone());
        let new = NewRoom {
            id: room.clone(),
            request,
            digest: PROBE.digest,
            limits: Limits::default(),
            seed: 0,
            files,
            halt,
        };
        self.spawn(async move |machine, tell| {
            let opened = runhost_hosting::open(machine, machine, new).await;
            tell(opened.map_or(News::NotOpened(room), |ready| News::Ready(Box::new(ready))));
        });
    }

    pub fn rooms(&self) -> impl Iterator<Item = &String> {
        self.rooms.keys()
    }

    /// Those that the API and players find.
    pub fn listed(&self) -> impl Iterator<Item = &String> {
        self.rooms.iter().filter(|(_, slot)| !slot.is_closed && slot.succession.is_none()).map(|(room, _)| room)
    }

    /// False if there is no such room.
    pub fn post(&mut self, room: &str, event: Event) -> bool {
        let Some(slot) = self.rooms.get_mut(room) else { return false };
        if let Event::Close(_) = event {
            slot.halt.raise();
            slot.succession.take();
            self.machine.poke();
        }
        slot.is_closed |= matches!(event, Event::Close(_) | Event::Moved(_));
        slot.is_rung |= event.is_urgent();
        // What comes during a stall is read only after it.
        slot.mail.push((self.machine.now().max(self.stalled_until), event));
        true
    }

    pub fn stall_until(&mut self, until: Millis) {
        self.stalled_until = self.stalled_until.max(until);
    }

    pub fn stalled_until(&self) -> Millis {
        self.stalled_until
    }

    pub fn has_playing_room(&self) -> bool {
        self.rooms.values().any(|slot| slot.hosted.is_some())
    }

    pub fn is_idle(&self) -> bool {
        self.rooms.is_empty() && self.tasks.is_empty()
    }

    pub fn due(&self) -> Millis {
        let due = |slot: &Slot| Some(if slot.is_rung { Millis::ZERO } else { slot.hosted.as_ref()?.due() });
        let rooms = self.rooms.values().filter(|slot| slot.hosted.is_some()).filter_map(due);
        rooms.fold(self.machine.wake_at.get(), Millis::min).max(self.stalled_until)
    }

    /// Does what is due. If the process dies in that, nothing is seen of what would have followed.
    pub fn step(&mut self) -> Vec<Seen> {
        let (now, mut seen) = (self.machine.now(), Vec::new());
        if now >= self.machine.wake_at.get() {
            self.machine.wake_at.set(NEVER);
            let (mut context, disk) = (Context::from_waker(Waker::noop()), &self.machine.disk);
            self.tasks.retain_mut(|task| disk.has_killed.get() || task.as_mut().poll(&mut context).is_pending());
        }
        if self.machine.disk.has_killed.get() {
            return seen;
        }
        self.news.take().into_iter().for_each(|news| self.take_news(news, &mut seen));
        for room in self.rooms.keys().cloned().collect::<Vec<_>>() {
            self.give_turn(&room, &mut seen);
        }
        seen
    }

    fn take_news(&mut self, news: News, seen: &mut Vec<Seen>) {
        match news {
            News::Ready(ready) => {
                let (room, now) = (ready.id.clone(), self.machine.now());
                let shipment = self.start_shipping(&ready);
                let slot = self.rooms.get_mut(&room).expect("it was listed");
                let snapshots = self.machine.build.map(|build| (build, SNAPSHOT_EVERY));
                (slot.hosted, slot.shipment) =
                    (Some(HostedRoom::new(*ready, Settings { snapshots, ..SETTINGS }, now)), shipment);
                slot.mail.iter_mut().for_each(|(at, _)| *at = now);
                if slot.is_new {
                    seen.push(Seen::Opened { room, is_ready: true });
                } else if slot.succession.is_none() {
                    self.machine.fate.note("rebuild", room);
                }
            }
            News::NotOpened(room) => {
                self.rooms.remove(&room);
                seen.push(Seen::Opened { room, is_ready: false });
            }
            News::Ended(room, ended) => {
                self.rooms.remove(&room);
                self.report(room, None, *ended);
            }
            News::Gone(room) => drop(self.rooms.remove(&room)),
            News::Event(room, event) => _ = self.post(&room, event),
            News::SendOn(room, home) => self.send_on(&room, &home),
        }
    }

    fn give_turn(&mut self, room: &str, seen: &mut Vec<Seen>) {
        let (now, slot) = (self.machine.now(), self.rooms.get_mut(room).expect("it was listed"));
        let Some(hosted) = slot.hosted.as_mut().filter(|hosted| slot.is_rung || hosted.due() <= now) else { return };
        slot.is_rung = false;
        hosted.turn(now, slot.mail.drain(..));
        hosted.save_if_due(&|| now);
        let (actions, is_finished): (Vec<_>, _) =
            (std::iter::from_fn(|| hosted.poll_action()).collect(), hosted.is_finished());
        let shipment = slot.shipment.clone();
        for action in actions {
            let (slot, room) = (self.rooms.get_mut(room).expect("it was listed"), room.to_owned());
            match action {
                Action::Write(files, write) => {
                    seen.extend(matches!(&write, Write::Append(append) if append.sync).then_some(Seen::Sync));
                    self.write(room, shipment.clone(), files, write);
                }
                Action::Report(ended) => {
                    seen.push(Seen::Result);
                    self.report(room, shipment.as_deref(), *ended);
                }
                Action::Status(status) => {
                    slot.status = Some(status.room);
                    slot.answer_takeover();
                    if shipment.as_ref().is_some_and(|it| it.shipment.borrow_mut().set_movable(status.movable_from)) {
                        self.shipments.hurry(&self.machine);
                    }
                }
                Action::Frozen(answer) => self.answer_freeze(&room, answer),
                Action::Closed => slot.is_closed = true,
                action => seen.push(Seen::Action(action)),
            }
        }
        if is_finished {
            shipment.iter().for_each(|it| Shipment::end_unless_forsaken(&mut it.shipment.borrow_mut()));
            self.rooms.remove(room);
        }
    }

    fn spawn(&mut self, task: impl AsyncFnOnce(&SimulatedMachine, &dyn Fn(News)) + 'static) {
        let (machine, news) = (self.machine.clone(), self.news.clone());
        self.machine.wake_at.set(Millis::ZERO);
        self.tasks.push(Box::pin(async move { task(&machine, &|new| news.borrow_mut().push(new)).await }));
    }
}
