//! The server's rooms by id, as the async side sees them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use runhost_hosting::storage::RunFiles;
use runhost_hosting::{Event, Status};
use runhost_protocol::rooms::{RoomStatus, SeatStatus};
use runhost_protocol::socket::{Phase, SeatState};
use runhost_protocol::{Digest, ErrorBody, ErrorCode, Millis, SeatIndex, SeatSpec, Simulation};
use runhost_room::{Halt, Package};
use tokio::sync::watch;

use crate::mailbox::{Inbox, Mailbox, mailbox};
use crate::metering::Meter;
use crate::network::{Network, RoomKey};
use crate::shipment::Consignment;

#[derive(Default)]
pub(crate) struct Registry {
    rooms: Mutex<BTreeMap<String, Arc<Entry>>>,
    /// Since that was last asked. `None` if it never is.
    removed: Mutex<Option<Vec<String>>>,
}

pub(crate) struct Entry {
    pub id: String,
    /// Of the request that opened it, to tell a repeat from another room with the same id.
    pub fingerprint: Digest,
    pub files: RunFiles,
    /// Written by the room's thread whenever it changes, so that asking never runs the mission.
    pub shown: Mutex<Status>,
    pub is_confirmed: AtomicBool,
    pub stage: watch::Sender<Stage>,
    /// A player is waiting for it to be rebuilt.
    pub is_wanted: watch::Sender<bool>,
    pub mailbox: Mailbox,
    /// Raised when it is closed, since its thread may be too deep in a tick to read its mail.
    pub halt: Halt,
}

#[derive(Clone)]
pub(crate) enum Stage {
    Starting,
    /// Being rebuilt from its journal. Unlike one that starts it is listed, or the API would count its run lost.
    Recovering,
    Open(Open),
    Gone(ErrorBody),
}

#[derive(Clone)]
pub(crate) struct Open {
    pub network: Network,
    pub key: RoomKey,
    pub package: Arc<Package>,
    pub simulation: Simulation,
    pub shipment: Option<Arc<Consignment>>,
    pub find_url: Option<String>,
    pub meter: Arc<Meter>,
    pub saves_url: Option<String>,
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
        self.rooms.lock().get(id).cloned()
    }

    pub fn all(&self) -> Vec<Arc<Entry>> {
        self.rooms.lock().values().cloned().collect()
    }

    pub fn take_removed(&self) -> Vec<String> {
        self.removed.lock().replace(Vec::new()).unwrap_or_default()
    }

    pub fn count(&self) -> Count {
        count(&self.rooms.lock())
    }

    /// Adds `entry` if `admit` agrees, unless its id is taken: then that room is the answer.
    pub fn reserve(
        &self,
        entry: &Arc<Entry>,
        admit: impl FnOnce(Count) -> Result<(), ErrorBody>,
    ) -> Result<Option<Arc<Entry>>, ErrorBody> {
        let mut rooms = self.rooms.lock();
        if let Some(existing) = rooms.get(&entry.id) {
            return Ok(Some(existing.clone()));
        }
        admit(count(&rooms))?;
        Ok(rooms.insert(entry.id.clone(), entry.clone()))
    }

    pub fn remove(&self, entry: &Arc<Entry>, why: ErrorBody) {
        let mut rooms = self.rooms.lock();
        if rooms.get(&entry.id).is_some_and(|listed| Arc::ptr_eq(listed, entry)) {
            rooms.remove(&entry.id);
            self.removed.lock().iter_mut().for_each(|removed| removed.push(entry.id.clone()));
        }
        entry.stage.send_if_modified(|stage| {
            let is_new = !matches!(stage, Stage::Gone(_));
            *stage = if is_new { Stage::Gone(why) } else { stage.clone() };
            is_new
        });
    }

    /// Closes a room at whatever stage it is. One that isn't open yet finds the order when it is.
    pub fn close(&self, entry: &Arc<Entry>, now: Millis, reason: &'static str) {
        self.remove(entry, no_such_room());
        entry.mailbox.send(now, Event::Close(reason));
        entry.halt.raise();
    }
}

fn count(rooms: &BTreeMap<String, Arc<Entry>>) -> Count {
    rooms.values().fold(Count::default(), |count, entry| {
        let status = &entry.shown.lock().room;
        Count {
            rooms: count.rooms + 1,
            runs: count.runs + u32::from(status.run.is_some()),
            players: count.players + status.load(),
        }
    })
}

impl Entry {
    pub fn new(fingerprint: Digest, files: RunFiles, status: RoomStatus, stage: Stage) -> (Arc<Self>, Inbox) {
        let (mailbox, inbox) = mailbox();
        let entry = Self {
            id: status.id.clone(),
            fingerprint,
            files,
            shown: Mutex::new(Status { room: status, map: String::new(), movable_from: None }),
            is_confirmed: false.into(),
            stage: watch::Sender::new(stage),
            is_wanted: watch::Sender::new(false),
            mailbox,
            halt: Halt::default(),
        };
        (Arc::new(entry), inbox)
    }

    pub fn status(&self) -> RoomStatus {
        RoomStatus { confirmed: self.is_confirmed.load(Ordering::Relaxed), ..self.shown.lock().room.clone() }
    }

    pub fn is_listed(&self) -> bool {
        matches!(*self.stage.borrow(), Stage::Recovering | Stage::Open(_))
    }

    /// Waits for the room to be ready.
    pub async fn opened(&self) -> Result<Open, ErrorBody> {
        let mut stage = self.stage.subscribe();
        loop {
            match &*stage.borrow_and_update() {
                Stage::Open(open) => return Ok(open.clone()),
                Stage::Gone(why) => return Err(why.clone()),
                Stage::Starting | Stage::Recovering => {}
            }
            stage.changed().await.map_err(|_| no_such_room())?;
        }
    }
}

/// What stands for a room until it is ready, so that its seats count from the start.
pub(crate) fn provisional_status(
    id: &str,
    mission: &str,
    digest: Digest,
    run: Option<(&str, &[SeatSpec])>,
) -> RoomStatus {
    let waiting = |(seat, spec): (u32, &SeatSpec)| SeatStatus {
        seat: SeatIndex(seat),
        account: spec.account.clone(),
        team: spec.team,
        state: SeatState::Waiting,
        bot: spec.bot,
        voted_out: false,
    };
    RoomStatus {
        id: id.to_owned(),
        mission: mission.to_owned(),
        digest: Some(digest),
        players: 0,
        capacity: run.map_or(0, |(_, seats)| seats.len() as u32),
        run: run.map(|(id, _)| id.to_owned()),
        phase: run.map(|_| Phase::Gathering),
        open: run.map(|_| Vec::new()),
        seats: run.map(|(_, seats)| (0..).zip(seats).map(waiting).collect()),
        confirmed: false,
        barred: Vec::new(),
    }
}
