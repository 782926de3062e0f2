//! A server's writes and reports, and its batches to the API, which some of those wait for.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use runhost_custody::Kin;
use runhost_hosting::outbox::{self, Ended, Progress};
use runhost_hosting::shipment::{LONGEST_WAIT, Next, Packed, SHIP_EVERY, Shipment};
use runhost_hosting::storage::{RunFiles, Write};
use runhost_hosting::{Disk, Event, Machine, ReadyRoom};
use runhost_protocol::moving::Receipt;

use super::{News, Server};
use crate::machine::SimulatedMachine;

/// Far less than a real batch's, so that pieces end in the middle of records.
const PIECE_BYTES: u64 = 700;

pub struct Consignment {
    room: String,
    files: RunFiles,
    pub shipment: RefCell<Shipment>,
}

#[derive(Default)]
pub struct Shipments {
    /// A task ships them for as long as there are any.
    all: RefCell<Vec<Rc<Consignment>>>,
    is_hurried: Cell<bool>,
}

impl Shipments {
    pub fn hurry(&self, machine: &SimulatedMachine) {
        self.is_hurried.set(true);
        machine.poke();
    }

    async fn keep_shipping(&self, machine: &SimulatedMachine, tell: &dyn Fn(News)) {
        loop {
            self.all.borrow_mut().retain(|consignment| !consignment.shipment.borrow().is_over());
            let (all, due) = (self.all.borrow().clone(), machine.now() + SHIP_EVERY);
            if all.is_empty() {
                return;
            }
            let has_more = ship(machine, &all, tell).await;
            machine.poke();
            if !has_more {
                machine.wait_until(due, || self.is_hurried.take()).await;
            }
        }
    }
}

async fn ship(machine: &SimulatedMachine, all: &[Rc<Consignment>], tell: &dyn Fn(News)) -> bool {
    let standings: Vec<_> =
        all.iter().map(|it| (it.shipment.borrow().standing(), it.room.clone(), it.files.clone())).collect();
    let pack = move |disk: &dyn Disk| {
        standings.iter().map(|(it, room, files)| it.pack(disk, room, files, PIECE_BYTES)).unzip()
    };
    let (pieces, packed): (Vec<_>, Vec<_>) = machine.with_disk(pack).await;
    let Some(receipts) = machine.ask(move |platform, now| platform.stow(&pieces, now)).await.flatten() else {
        all.iter().for_each(|it| it.shipment.borrow_mut().note_failure(machine.now()));
        return false;
    };
    let mut has_more = false;
    for ((consignment, packed), receipt) in all.iter().zip(packed).zip(receipts) {
        has_more |= consignment.heed(machine, packed, receipt, tell).await;
    }
    has_more
}

impl Consignment {
    async fn heed(&self, machine: &SimulatedMachine, packed: Packed, receipt: Receipt, tell: &dyn Fn(News)) -> bool {
        let next = self.shipment.borrow_mut().heed(&packed, receipt);
        match next {
            Next::Rest => false,
            Next::More => true,
            Next::Compare(stored) => {
                let files = self.files.clone();
                let differs = machine.with_disk(move |disk| packed.differs(disk, &files, stored)).await;
                if differs.as_ref().is_ok_and(|differs| *differs) {
                    machine.fate.note("shipment started over", &self.room);
                }
                self.shipment.borrow_mut().note_compared(&packed, stored, differs, machine.now())
            }
            Next::SendOn(home) => {
                tell(News::SendOn(self.room.clone(), home));
                self.shipment.borrow_mut().end();
                false
            }
        }
    }

    async fn wait_for(&self, machine: &SimulatedMachine, size: u64) -> bool {
        machine.wait_until(machine.now() + LONGEST_WAIT, || self.shipment.borrow().has_settled(size)).await;
        self.shipment.borrow().has_shipped(size)
    }
}

impl Server {
    pub(super) fn start_shipping(&mut self, ready: &ReadyRoom) -> Option<Rc<Consignment>> {
        let (_, written) = ready.stored().filter(|(destination, _)| destination.ship_url.is_some())?;
        let (files, shipment) =
            (self.rooms[&ready.id].files.clone()?, Shipment::new(written, self.machine.now()).into());
        let (consignment, shipments) =
            (Rc::new(Consignment { room: ready.id.clone(), files, shipment }), self.shipments.clone());
        shipments.all.borrow_mut().push(consignment.clone());
        if shipments.all.borrow().len() == 1 {
            self.spawn(async move |machine, tell| shipments.keep_shipping(machine, tell).await);
        }
        Some(consignment)
    }

    /// Whether the API is being told that each of its runs can be moved.
    pub fn ships_as_movable(&self) -> bool {
        self.shipments.all.borrow().iter().all(|it| it.shipment.borrow().is_movable())
            && self.rooms.values().all(|slot| slot.hosted.is_some())
    }

    pub(super) fn write(&mut self, room: String, consignment: Option<Rc<Consignment>>, files: RunFiles, write: Write) {
        if let (Write::Snapshot(snapshot), Some(consignment)) = (&write, consignment.clone()) {
            let (file, size, room) = (snapshot.file().clone(), snapshot.journal.size, room.clone());
            self.spawn(async move |machine, _| {
                if consignment.wait_for(machine, size).await {
                    let keep = move |platform: &mut crate::platform::Platform, now| {
                        platform
                            .run_for(&room, Kin::Owner, now)
                            .into_iter()
                            .for_each(|run| run.snapshot = Some(file.clone()));
                    };
                    machine.ask(keep).await;
                }
            });
        }
        let shipments = self.shipments.clone();
        self.spawn(async move |machine, tell| {
            let (written, write) = machine.with_disk(move |disk| (files.write(disk, &write), write)).await;
            if matches!(write, Write::Snapshot(_)) {
                machine.fate.note("snapshot", &room);
            }
            if let Some(consignment) = consignment {
                let (hurries, awaited) =
                    consignment.shipment.borrow_mut().note_write(&write, written.is_ok(), machine.now());
                if hurries {
                    shipments.hurry(machine);
                }
                if let Some(size) = awaited {
                    consignment.wait_for(machine, size).await;
                }
            }
            tell(News::Event(room, Event::Written(written)));
        });
    }

    /// While the API answers, it has the result before players do.
    pub(super) fn report(&mut self, room: String, consignment: Option<&Consignment>, ended: Ended) {
        let api_answers = consignment.is_some_and(|it| it.shipment.borrow_mut().end());
        let (stored_at, is_over) = (Rc::new(Cell::new(None)), Rc::new(Cell::new(false)));
        let news = move |progress| News::Event(room.clone(), Event::Report(progress));
        if api_answers {
            let (stored_at, is_over, news) = (stored_at.clone(), is_over.clone(), news.clone());
            self.spawn(async move |machine, tell| {
                machine.wait_until(crate::machine::NEVER, || stored_at.get().is_some() || is_over.get()).await;
                let Some(stored_at) = stored_at.get() else { return };
                machine.sleep_until(stored_at + LONGEST_WAIT).await;
                tell(news(Progress::Safe));
            });
        }
        self.spawn(async move |machine, tell| {
            let heed = |progress| {
                if progress == Progress::Safe && api_answers {
                    stored_at.set(stored_at.get().or(Some(machine.now())));
                    return machine.poke();
                } else if progress == Progress::Settled && stored_at.get().is_some() {
                    tell(news(Progress::Safe));
                }
                tell(news(progress));
            };
            outbox::report(machine, ended, heed).await;
            if api_answers {
                is_over.set(true);
                machine.poke();
            }
        });
    }
}
