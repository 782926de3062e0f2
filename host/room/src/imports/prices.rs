//! Fuel for the host's work, at about one for each nanosecond. Changing a price changes what replays.
//!
//! `cargo run --release -p runhost-bench -- prices` compares each with the time that it buys.

use runhost_artifact::Manifest;
use runhost_protocol::{ReleaseLine, Simulation};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Prices {
    /// The bytes that cross for one unit, in either direction.
    bytes_a_unit: u64,
    /// For each item of a list.
    pub item: u64,
    /// For each byte of a seat's data, on top of its crossing.
    pub data_byte: u64,
    /// For each entity that a search passes.
    pub glance: u64,
    pub change: u64,
    /// A change that makes or looks up a text.
    pub label: u64,
    pub ray: u64,
    /// Spawning, placing or removing a car or a prop, which the physics then has to take in.
    pub body: u64,
    /// Placing a prop that is there already.
    pub placing: u64,
    /// Spawning, placing or removing a person, who has no body.
    pub person: u64,
    pub part: u64,
    /// Wording one.
    pub refusal: u64,
    /// For each byte that every client is sent.
    pub broadcast_byte: u64,
    /// For each unit of the work that the world counts, and of work that grows with the map or the manifest.
    pub work: u64,
}

/// What release 0.1 charged. An artifact of then might run dry on any other.
const FLAT: Prices = Prices {
    bytes_a_unit: 1,
    item: 20,
    data_byte: 20,
    glance: 20,
    change: 200,
    label: 2_000,
    ray: 2_000,
    body: 10_000,
    placing: 10_000,
    person: 10_000,
    part: 50_000,
    refusal: 20_000,
    broadcast_byte: 200,
    work: 0,
};

const METERED: Prices =
    Prices { bytes_a_unit: 4, data_byte: 0, glance: 1, label: 600, placing: 500, person: 1_000, work: 1, ..FLAT };

impl Prices {
    /// A server of release 0.1 charges any artifact its own prices, so simulation 1 does.
    pub fn of(manifest: &Manifest, simulation: Simulation) -> Self {
        if simulation.work_is_bounded() && manifest.built_by > ReleaseLine::FIRST { METERED } else { FLAT }
    }

    pub fn bytes(&self, count: usize) -> u64 {
        count as u64 / self.bytes_a_unit
    }
}
