//! The reference room, and what a server does to it, less the sockets.

use std::sync::Arc;

use runhost_protocol::binary::{Snapshot, StateEncoder, Version};
use runhost_protocol::{Controls, Limits, Millis, PlayerInput, SeatIndex, SeatSpec, TICKS_PER_SECOND, TeamIndex, Tick};
use runhost_room::{Input, Opening, Package, Room, RunOpening};

pub const ARTIFACT: &[u8] = include_bytes!("../../missions/built/reference.wasm");
pub const PLAYERS: u32 = 8;
/// The countdown is over, the crates have settled and the cars are up to speed.
pub const WARM_UP_TICKS: u32 = 10 * TICKS_PER_SECOND;

pub fn package() -> anyhow::Result<Arc<Package>> {
    Ok(Arc::new(Package::compile(ARTIFACT.into(), &Limits::default())?))
}

pub struct Driver {
    pub room: Room,
    pub sent_bytes: usize,
    encoders: Vec<StateEncoder>,
    snapshot: Snapshot,
    tick: Tick,
}

impl Driver {
    /// `prepare` sees the room before its players connect.
    pub fn new(package: &Arc<Package>, players: u32, prepare: impl FnOnce(&mut Room, &Opening)) -> Self {
        let roster = (0..players).map(|seat| SeatSpec::new(format!("player-{seat}"), TeamIndex(0))).collect();
        let opening = Opening {
            simulation: runhost_protocol::Simulation::NEWEST,
            digest: package.digest,
            seed: 1,
            limits: Limits::default(),
            timing: Default::default(),
            params: Default::default(),
            run: Some(RunOpening::new("bench", roster)),
        };
        let mut room = Room::open(package.clone(), &opening);
        prepare(&mut room, &opening);
        for seat in (0..players).map(SeatIndex) {
            let _ = room.handle(Millis::ZERO, Input::Connect { seat, loads: false });
        }
        let encoders = (0..players).map(|_| StateEncoder::new(Version::V2)).collect();
        Self { room, sent_bytes: 0, encoders, snapshot: Snapshot::default(), tick: Tick(0) }
    }

    /// As for clients of release 0.1.
    pub fn speak_the_first_version(&mut self) {
        self.encoders.fill(StateEncoder::new(Version::V1));
    }

    /// After other rooms have had theirs.
    pub fn take_turn(&mut self, ticks: u32) {
        self.room.fetch_ahead();
        self.play(ticks);
    }

    /// Each player drives in a circle at about 8 m/s, and sends 30 inputs a second that all differ.
    fn play_tick(&mut self) {
        let tick = self.tick;
        self.tick = tick.next();
        self.room.advance(tick.due());
        for seat in (0..self.encoders.len() as u32).filter(|seat| (tick.0 + seat).is_multiple_of(2)).map(SeatIndex) {
            let look = [(tick.0 * 97) as i16, (tick.0 % 900) as i16];
            let controls = Controls { movement: [80, 37], look, ..Controls::default() };
            let input =
                PlayerInput { seq: Some(tick.0 / 2), seen_tick: Some(Tick(tick.0.saturating_sub(6))), controls };
            let _ = self.room.handle(tick.due(), Input::Play { seat, input });
        }
        while self.room.poll_output().is_some() {}
        let Some(frame) = self.room.take_frame() else { return };
        self.snapshot.fetch_ahead();
        self.encoders.iter().take(1).for_each(StateEncoder::fetch_ahead);
        self.snapshot.update_sized(&frame.entities, frame.radii.iter().copied());
        let (mut entities, mut bytes) = (Vec::with_capacity(frame.entities.len()), Vec::new());
        let mut encoders = (0..).map(SeatIndex).zip(&mut self.encoders).peekable();
        while let Some((seat, encoder)) = encoders.next() {
            encoders.peek().into_iter().for_each(|(_, next)| next.fetch_ahead());
            encoder.look_from(self.room.eye(seat));
            encoder.encode(&self.room.view(&frame, seat, &mut entities), &self.snapshot, &entities, &mut bytes);
        }
        self.sent_bytes += bytes.len();
    }

    pub fn play(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.play_tick());
    }

    /// A room that has ended costs nothing, and would flatter any figure.
    pub fn check_live(&self) -> anyhow::Result<()> {
        anyhow::ensure!(self.room.rules().round_is_live(), "the room is not live: {:?}", self.room.rules().result());
        Ok(())
    }
}
