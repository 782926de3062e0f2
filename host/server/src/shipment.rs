//! The runs whose journals are being shipped, as their rooms and the tasks that ship them share them.

use std::sync::Arc;

use parking_lot::Mutex;
use runhost_hosting::Destination;
use runhost_hosting::shipment::{LONGEST_WAIT, Shipment};
use runhost_hosting::storage::{RunFiles, Write};
use runhost_protocol::Millis;
use tokio::sync::{Notify, watch};

#[derive(Default)]
pub(crate) struct Shipments {
    all: Mutex<Vec<Arc<Consignment>>>,
    /// Somebody is waiting, so the next batch leaves at once.
    pub hurry: Arc<Notify>,
}

/// A shipment, with where it comes from and goes to.
pub(crate) struct Consignment {
    pub room: String,
    pub url: String,
    pub destination: Destination,
    pub files: RunFiles,
    shipment: watch::Sender<Shipment>,
    hurry: Arc<Notify>,
}

impl Shipments {
    /// `None` for a run whose platform takes no shipments.
    pub fn add(
        &self,
        room: &str,
        destination: &Destination,
        files: &RunFiles,
        shipment: Shipment,
    ) -> Option<Arc<Consignment>> {
        let consignment = Arc::new(Consignment {
            room: room.to_owned(),
            url: destination.ship_url.clone()?,
            destination: destination.clone(),
            files: files.clone(),
            shipment: watch::Sender::new(shipment),
            hurry: self.hurry.clone(),
        });
        self.all.lock().push(consignment.clone());
        Some(consignment)
    }

    pub fn under_way(&self) -> Vec<Arc<Consignment>> {
        let mut all = self.all.lock();
        all.retain(|consignment| !consignment.look(Shipment::is_over));
        all.clone()
    }

    pub fn unshipped_since(&self) -> Option<Millis> {
        self.under_way().iter().filter_map(|consignment| consignment.look(Shipment::unshipped_since)).min()
    }
}

impl Consignment {
    pub fn look<T>(&self, look: impl FnOnce(&Shipment) -> T) -> T {
        look(&self.shipment.borrow())
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut Shipment) -> T) -> T {
        let mut outcome = None;
        self.shipment.send_modify(|shipment| outcome = Some(change(shipment)));
        outcome.expect("it was called")
    }

    pub fn set_movable(&self, from: Option<u64>) {
        if self.change(|shipment| shipment.set_movable(from)) {
            self.hurry.notify_one();
        }
    }

    /// Gives a size for its writer to wait for.
    pub fn note_write(&self, write: &Write, is_done: bool, now: Millis) -> Option<u64> {
        let (hurries, awaited) = self.change(|shipment| shipment.note_write(write, is_done, now));
        if hurries {
            self.hurry.notify_one();
        }
        awaited
    }

    /// True once the API has this much. False if it isn't answering.
    pub async fn wait_for(&self, size: u64) -> bool {
        let mut shipment = self.shipment.subscribe();
        let _ = tokio::time::timeout(LONGEST_WAIT.into(), shipment.wait_for(|it| it.has_settled(size))).await;
        self.look(|shipment| shipment.has_shipped(size))
    }
}
