//! The threads that read players' sockets, and wake each room when it is due.
//!
//! A thread looks at its sockets just before it wakes a room, and every few milliseconds besides. So a player's message
//! wakes no thread, and steering waits in the mailbox for the turn that would have used it anyway. Rooms know links only
//! by number, so it is all the same to them if many come from one socket.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, mpsc};
use std::thread::Thread;
use std::time::Duration;

use mio::{Events, Poll, Token};
use runhost_hosting::{Closing, Event, Join, LinkId};
use runhost_protocol::{CloseCode, Limits, Millis};
use runhost_service::Clock;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use crate::mailbox::{Inbox, Mail, Mailbox};
use crate::outlet::Outlet;
use crate::socket::{Reader, Socket};
use crate::workers::{STUCK_AFTER, Workers};

/// A quarter of a tick, so that an input is dated to its own tick or the next.
const READ_EVERY: Duration = Duration::from_millis(4);

pub(crate) type RoomKey = u64;

pub(crate) enum Command {
    Add(RoomKey, Mailbox),
    WakeAt(RoomKey, Millis),
    Join(RoomKey, LinkId, Box<Join>, Socket),
    Forget(LinkId),
    /// The room is finished. A join that is still in its inbox is answered here.
    Remove(RoomKey, Inbox),
    /// Stops every room. The sender is dropped once they have finished.
    Stop(oneshot::Sender<()>),
}

/// One of the threads.
#[derive(Clone)]
pub(crate) struct Network {
    commands: mpsc::Sender<Command>,
    thread: Thread,
}

impl Network {
    pub fn start(clock: Clock, limits: Limits, workers: Arc<Workers>) -> io::Result<Self> {
        let (commands, queue) = mpsc::channel();
        let dispatcher = Dispatcher {
            clock,
            limits,
            workers,
            runtime: Handle::current(),
            poll: Poll::new()?,
            rooms: BTreeMap::new(),
            deadlines: BTreeSet::new(),
            links: BTreeMap::new(),
            unread: Vec::new(),
            to_wake: Vec::new(),
            stopping: None,
        };
        let thread = std::thread::Builder::new().name("network".to_owned()).spawn(move || dispatcher.run(&queue))?;
        Ok(Self { commands, thread: thread.thread().clone() })
    }

    /// For its next pass. False if it has stopped.
    pub fn post(&self, command: Command) -> bool {
        self.commands.send(command).is_ok()
    }

    pub fn send(&self, command: Command) -> bool {
        let is_running = self.post(command);
        self.thread.unpark();
        is_running
    }
}

struct Dispatcher {
    clock: Clock,
    limits: Limits,
    workers: Arc<Workers>,
    runtime: Handle,
    poll: Poll,
    /// Each with its entry in `deadlines`.
    rooms: BTreeMap<RoomKey, (Mailbox, Millis)>,
    deadlines: BTreeSet<(Millis, RoomKey)>,
    links: BTreeMap<LinkId, Link>,
    /// The links that may have something to read.
    unread: Vec<LinkId>,
    to_wake: Vec<RoomKey>,
    stopping: Option<oneshot::Sender<()>>,
}

struct Link {
    reader: Reader,
    room: RoomKey,
    mailbox: Mailbox,
    /// The mailbox's count when the reader was last allowed more.
    emptyings: u64,
}

impl Dispatcher {
    fn run(mut self, queue: &mpsc::Receiver<Command>) {
        let mut events = Events::with_capacity(4096);
        loop {
            // Before the joins: a socket that closed before its seat came back must not look newer than that.
            self.read_sockets(&mut events);
            queue.try_iter().for_each(|command| self.obey(command));
            self.wake_rooms();
            let longest = if self.workers.rouse() { STUCK_AFTER } else { READ_EVERY };
            if !self.rooms.is_empty() {
                let next = self.deadlines.first().map_or(READ_EVERY, |(due, _)| self.clock.wait_for(*due));
                std::thread::park_timeout(next.min(longest));
            } else if self.stopping.is_none() {
                std::thread::park();
            } else {
                return;
            }
        }
    }

    fn read_sockets(&mut self, events: &mut Events) {
        let polled = self.poll.poll(events, Some(Duration::ZERO));
        for event in events.iter().filter(|_| polled.is_ok()) {
            let id = LinkId(event.token().0 as u64);
            let Some(link) = self.links.get_mut(&id) else { continue };
            if event.is_readable() || event.is_read_closed() || event.is_error() {
                link.reader.wake(event.is_read_closed());
                self.unread.push(id);
            }
            if event.is_writable() && link.reader.writer_is_congested() {
                self.to_wake.push(link.room);
            }
        }
        let mut unread = std::mem::take(&mut self.unread);
        unread.sort_unstable();
        unread.dedup();
        let now = self.clock.now();
        unread.retain(|id| self.read(*id, now));
        self.unread = unread;
    }

    /// True if something is left unread.
    fn read(&mut self, id: LinkId, now: Millis) -> bool {
        let Some(link) = self.links.get_mut(&id) else { return false };
        if std::mem::replace(&mut link.emptyings, link.mailbox.emptyings()) != link.emptyings {
            link.reader.allow_more();
        }
        let mut is_urgent = false;
        let ending = loop {
            match link.reader.read() {
                Ok(Some(incoming)) => {
                    let event = Event::Heard(id, incoming);
                    is_urgent |= event.is_urgent();
                    link.mailbox.post(now, Mail::Event(event));
                }
                Ok(None) => break None,
                Err(ending) => break Some(ending),
            }
        };
        let has_more = link.reader.has_more();
        if is_urgent || has_more || ending.is_some() {
            self.to_wake.push(link.room);
        }
        let Some(ending) = ending else { return has_more };
        link.mailbox.post(now, Mail::Event(ending.of(id)));
        self.links.remove(&id);
        false
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Add(key, mailbox) => {
                self.stopping.iter().for_each(|_| mailbox.send(self.clock.now(), Event::Stop));
                self.rooms.insert(key, (mailbox, Millis::ZERO));
            }
            Command::WakeAt(key, due) => {
                if let Some((_, before)) = self.rooms.get_mut(&key) {
                    self.deadlines.remove(&(std::mem::replace(before, due), key));
                    self.deadlines.insert((due, key));
                }
            }
            Command::Join(key, id, join, socket) => self.join(key, id, join, socket),
            Command::Forget(id) => drop(self.links.remove(&id)),
            Command::Remove(key, inbox) => {
                self.rooms.remove(&key);
                self.links.retain(|_, link| link.room != key);
                for (_, mail) in inbox.mail.try_iter() {
                    if let Mail::Join(_, _, writer) = mail {
                        self.turn_away(writer);
                    }
                }
            }
            Command::Stop(done) => {
                self.rooms.values().for_each(|(mailbox, _)| mailbox.send(self.clock.now(), Event::Stop));
                self.stopping.get_or_insert(done);
            }
        }
    }

    fn join(&mut self, room: RoomKey, id: LinkId, join: Box<Join>, mut socket: Socket) {
        // One that can't be watched is cut, and its client tries again.
        if socket.is_abandoned() || socket.watch(self.poll.registry(), Token(id.0 as usize)).is_err() {
            return;
        }
        let (reader, writer) = socket.split(&self.limits);
        let writer = Outlet::WebSocket(writer);
        let Some((mailbox, _)) = self.rooms.get(&room) else { return self.turn_away(writer) };
        mailbox.post(self.clock.now(), Mail::Join(id, join, writer));
        self.links.insert(id, Link { reader, room, mailbox: mailbox.clone(), emptyings: 0 });
        self.unread.push(id);
        self.to_wake.push(room);
    }

    /// A stopping server only cuts the link: the room will be back.
    fn turn_away(&self, writer: Outlet) {
        if self.stopping.is_none() {
            self.runtime.spawn(writer.close(Closing::new(CloseCode::RoomClosed, "the room has closed")));
        }
    }

    fn wake_rooms(&mut self) {
        let now = self.clock.now();
        while let Some(&(_, key)) = self.deadlines.first().filter(|(due, _)| *due <= now) {
            self.deadlines.pop_first();
            self.to_wake.push(key);
        }
        self.to_wake
            .drain(..)
            .filter_map(|key| self.rooms.get(&key))
            .for_each(|(mailbox, _)| drop(mailbox.queue_turn()));
    }
}
