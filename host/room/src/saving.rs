//! A room as bytes, from which the same build goes on exactly as the room itself would.
//!
//! The bytes are the length of the mission's memory, that memory, and then the rest in postcard. What rooms share, such
//! as the map, is left out, and so is all that the room has yet to say.

use std::sync::Arc;

use postcard::ser_flavors::Flavor;
use runhost_protocol::saving::lend;
use runhost_protocol::{Millis, Tick, bounds};
use runhost_sandbox::{Metering, NotSaved, SavedMission};
use runhost_world::Halt;

use crate::game::Game;
use crate::gates::Agenda;
use crate::journal::StateHash;
use crate::{Opening, Package, Room};

const LENGTH_BYTES: usize = size_of::<u64>();
/// A fraction of a millisecond's work.
const ASK_EVERY_BYTES: usize = 64 * 1024;

pub struct SavedRoom {
    pub at: Millis,
    bytes: Vec<u8>,
}

impl SavedRoom {
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// What a [`Replay`](crate::journal::Replay) restores. It is apart from saving, so that another thread can do it.
    pub fn pack(&self) -> Vec<u8> {
        lz4_flex::block::compress_prepend_size(&self.bytes)
    }
}

/// Takes postcard's bytes until there are too many, or its time is up.
struct Sink<'a> {
    bytes: Vec<u8>,
    ask_at: usize,
    gives_up: &'a dyn Fn() -> bool,
}

impl Sink<'_> {
    #[cold]
    fn ask(&mut self) -> postcard::Result<()> {
        self.ask_at = self.bytes.len() + ASK_EVERY_BYTES;
        let is_over = self.bytes.len() > bounds::SNAPSHOT_BYTES || (self.gives_up)();
        if is_over { Err(postcard::Error::SerializeBufferFull) } else { Ok(()) }
    }
}

impl Flavor for Sink<'_> {
    type Output = Vec<u8>;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.bytes.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() < self.ask_at { Ok(()) } else { self.ask() }
    }

    fn finalize(mut self) -> postcard::Result<Vec<u8>> {
        if self.bytes.len() > bounds::SNAPSHOT_BYTES { self.ask().map(|()| self.bytes) } else { Ok(self.bytes) }
    }
}

fn failed(why: impl ToString) -> NotSaved {
    NotSaved::Failed(why.to_string())
}

impl Room {
    /// It asks often whether it `gives_up`. The run is the same either way.
    pub fn save(&mut self, gives_up: &dyn Fn() -> bool) -> Result<SavedRoom, NotSaved> {
        if self.is_settling || !self.game().is_running() {
            return Err(NotSaved::GivenUp);
        }
        let mut bytes = Vec::with_capacity(self.saved_bytes);
        bytes.extend([0; LENGTH_BYTES]);
        let mission = self.mission.save(&mut bytes, gives_up)?;
        let memory_bytes = (bytes.len() - LENGTH_BYTES) as u64;
        bytes[..LENGTH_BYTES].copy_from_slice(&memory_bytes.to_le_bytes());

        let game = self.game();
        let rest = (&game.map, mission, (&self.agenda, self.next_tick, self.frame_is_due, self.state_hash(), game));
        let sink = Sink { bytes, ask_at: 0, gives_up };
        let written = lend(game.world.terrain().clone(), || postcard::serialize_with_flavor(&rest, sink));
        let bytes = written.map_err(|error| match error {
            postcard::Error::SerializeBufferFull => NotSaved::GivenUp,
            error => failed(error),
        })?;
        self.saved_bytes = bytes.len() + bytes.len() / 8;
        Ok(SavedRoom { at: self.now(), bytes })
    }

    pub(crate) fn restore(
        package: Arc<Package>,
        opening: &Opening,
        halt: Halt,
        metering: Metering,
        packed: &[u8],
    ) -> Result<Self, NotSaved> {
        let (size, packed) = lz4_flex::block::uncompressed_size(packed).map_err(failed)?;
        let bytes = lz4_flex::block::decompress(packed, size.min(bounds::SNAPSHOT_BYTES)).map_err(failed)?;
        let parts = bytes
            .split_first_chunk()
            .and_then(|(length, all)| all.split_at_checked(u64::from_le_bytes(*length) as usize));
        let (memory, rest) = parts.ok_or_else(|| failed("it is cut short"))?;
        let ((map, mission), rest): ((&str, SavedMission), _) = postcard::take_from_bytes(rest).map_err(failed)?;

        let mut room = Self::unstarted(package.clone(), opening, halt.clone(), metering);
        room.mission.load(&package.linked, &mission, memory)?;
        let (terrain, kinds) = (package.terrain(map).map_err(failed)?, package.kinds.clone());
        let read = || postcard::from_bytes::<(Agenda, Option<Tick>, bool, StateHash, Game)>(rest);
        let hash;
        (room.agenda, room.next_tick, room.frame_is_due, hash, *room.game_mut()) =
            lend(package, || lend(terrain, || lend(kinds, || lend(halt, read)))).map_err(failed)?;
        if room.state_hash() == hash { Ok(room) } else { Err(failed("its state is not the one that was saved")) }
    }
}
