//! A fingerprint of a room, in parts, so that a replay can say what differs.

use std::hash::Hasher;

use runhost_world::Class;
use serde::{Deserialize, Serialize};

use crate::Room;

pub(super) const MISSION: &str = "mission";
const PARTS: [&str; 5] = ["people", "cars", "props", "seats and phase", MISSION];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StateHash(pub(super) [[u8; 4]; PARTS.len()]);

impl StateHash {
    pub fn parts_that_differ(&self, other: &Self) -> Vec<&'static str> {
        PARTS
            .into_iter()
            .zip(self.0.iter().zip(other.0))
            .filter(|(_, (own, other))| *own != other)
            .map(|(part, _)| part)
            .collect()
    }
}

impl std::fmt::Display for StateHash {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.map(|part| format!("{:08x}", u32::from_le_bytes(part))).join(" "))
    }
}

/// Gathers bytes for one checksum: CRC-32 is quick only in bulk.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        crc32fast::hash(&self.0).into()
    }
}

fn hash_of(fill: impl FnOnce(&mut Bytes)) -> [u8; 4] {
    let mut bytes = Bytes::default();
    fill(&mut bytes);
    (bytes.finish() as u32).to_le_bytes()
}

impl Room {
    pub fn state_hash(&self) -> StateHash {
        let game = self.game();
        let [people, cars, props] =
            [Class::Person, Class::Car, Class::Prop].map(|class| hash_of(|bytes| game.world.hash_class(class, bytes)));
        let seats = hash_of(|bytes| {
            bytes.write(&[game.rules.phase() as u8, game.rules.gate().map_or(u8::MAX, |gate| gate as u8)]);
            bytes.write(&game.rules.round().to_le_bytes());
            game.rules.seats().iter().for_each(|seat| bytes.write(&[seat.state as u8]));
            bytes.write(&game.input_sum.to_le_bytes());
        });
        let mission = hash_of(|bytes| {
            if game.simulation.stops_are_recorded() {
                for part in game.world.changed_parts() {
                    bytes.write(part.name.as_bytes());
                    part.offset.iter().for_each(|metres| bytes.write(&(metres + 0.0).to_le_bytes()));
                    bytes.write(&[part.visible.into(), part.solid.into()]);
                    part.turn
                        .iter()
                        .flat_map(|turn| turn.rotation)
                        .for_each(|number| bytes.write(&number.to_le_bytes()));
                }
            } else {
                // The fuel that is left follows every instruction that the mission has run since the last tick.
                bytes.write(&if game.is_running() { self.mission.fuel() } else { 0 }.to_le_bytes());
            }
            bytes.write(&game.clock.total_ticks.to_le_bytes());
            let scores = [&game.scores]
                .into_iter()
                .chain(&game.team_scores)
                .chain(game.players.iter().map(|player| &player.scores));
            scores.flat_map(|scores| scores.values()).for_each(|score| bytes.write(&score.to_le_bytes()));
        });
        StateHash([people, cars, props, seats, mission])
    }
}
