//! The server's rooms by id, as the async side sees them.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use runhost_protocol::rooms::RoomStatus;
use runhost_protocol::{Digest, ErrorBody, ErrorCode, Simulation};
use runhost_room::{Halt, Package};
use tokio::sync::watch;

use crate::hosted::Order;
use crate::worker::Mailbox;

#[derive(Default)]
pub(crate) struct Registry(Mutex<BTreeMap<String, Arc<Entry>>>);

pub(crate) struct Entry {
    pub id: String,
    /// Of the request that opened it, to tell a repeat from another room with the same id.
    pub fingerprint: Digest,
    /// Written by the room's worker whenever it changes, so that asking never runs the mission.
    pub shown: Mutex<Shown>,
    pub stage: watch::Sender<Stage>,
    /// A player is waiting for it to be rebuilt.
    pub knocked: AtomicBool,
    /// Raised when it is closed, since its thread may be too deep in a tick to read an order.
    pub halt: Halt,
    pub closed_because: OnceLock<&'static str>,
}

pub(crate) struct Shown {
    pub status: RoomStatus,
    pub map: String,
}

#[derive(Clone)]
pub(crate) enum Stage {
    WarmingUp,
    /// Being rebuilt from its journal. Unlike one that warms up it is listed, or the API would count its run lost.
    Recovering,
    Open(Open),
    Gone(ErrorBody),
}

#[derive(Clone)]
pub(crate) struct Open {
    pub mailbox: Mailbox,
    pub package: Arc<Package>,
    pub simulation: Simulation,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Count {
    pub rooms: u32,
    pub runs: u32,
    pub players: u32,
}

pub(crate) fn no_such_room() -> ErrorBody {
    ErrorCode::NotFound.because("there is no such room")
}

impl Registry {
    pub fn get(&self, id: &str) -> Option<Arc<Entry>> {
        self.0.lock().get(id).cloned()
    }

    pub fn all(&self) -> Vec<Arc<Entry>> {
        self.0.lock().values().cloned().collect()
    }

    pub fn count(&self) -> Count {
        count(&self.0.lock())
    }

    /// Adds `entry` if `admit` agrees, unless its id is taken: then that room is the answer.
    pub fn reserve(
        &self,
        entry: &Arc<Entry>,
        admit: impl FnOnce(Count) -> Result<(), ErrorBody>,
    ) -> Result<Option<Arc<Entry>>, ErrorBody> {
        let mut rooms = self.0.lock();
        if let Some(existing) = rooms.get(&entry.id) {
            return Ok(Some(existing.clone()));
        }
        admit(count(&rooms))?;
        Ok(rooms.insert(entry.id.clone(), entry.clone()))
    }

    pub fn remove(&self, entry: &Arc<Entry>, why: ErrorBody) {
        let mut rooms = self.0.lock();
        if rooms.get(&entry.id).is_some_and(|listed| Arc::ptr_eq(listed, entry)) {
            rooms.remove(&entry.id);
        }
        entry.stage.send_replace(Stage::Gone(why));
    }
}

fn count(rooms: &BTreeMap<String, Arc<Entry>>) -> Count {
    rooms.values().fold(Count::default(), |count, room| {
        let status = &room.shown.lock().status;
        Count {
            rooms: count.rooms + 1,
            runs: count.runs + u32::from(status.run.is_some()),
            players: count.players + status.load(),
        }
    })
}

impl Entry {
    pub fn new(fingerprint: Digest, status: RoomStatus, stage: Stage) -> Arc<Self> {
        let id = status.id.clone();
        let shown = Mutex::new(Shown { status, map: String::new() });
        Arc::new(Self {
            id,
            fingerprint,
            shown,
            stage: watch::Sender::new(stage),
            knocked: AtomicBool::new(false),
            halt: Halt::default(),
            closed_because: OnceLock::new(),
        })
    }

    pub fn status(&self) -> RoomStatus {
        self.shown.lock().status.clone()
    }

    pub fn is_listed(&self) -> bool {
        matches!(*self.stage.borrow(), Stage::Recovering | Stage::Open(_))
    }

    pub fn is_gone(&self) -> bool {
        matches!(*self.stage.borrow(), Stage::Gone(_))
    }

    /// Waits for the room to be ready.
    pub async fn opened(&self) -> Result<Open, ErrorBody> {
        let mut stage = self.stage.subscribe();
        loop {
            match &*stage.borrow_and_update() {
                Stage::Open(open) => return Ok(open.clone()),
                Stage::Gone(why) => return Err(why.clone()),
                Stage::WarmingUp | Stage::Recovering => {}
            }
            stage.changed().await.map_err(|_| no_such_room())?;
        }
    }

    /// Closes it at whatever stage it is. One that isn't open yet is dropped by whoever is opening it.
    pub fn close(&self, reason: &'static str) {
        let _ = self.closed_because.set(reason);
        let stage = self.stage.send_replace(Stage::Gone(no_such_room()));
        self.halt.raise();
        if let Stage::Open(open) = stage {
            open.mailbox.send(Order::Close(reason));
        }
    }
}
