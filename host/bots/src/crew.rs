//! The bots of one room. Their inputs go in as any player's do, so a journal needs no bots to be replayed.

use std::collections::{BTreeMap, BTreeSet};

use runhost_protocol::scene::Scene;
use runhost_protocol::socket::SeatState;
use runhost_protocol::{PlayerInput, SeatIndex};
use runhost_room::{Frame, Input, Room};

use crate::{Bot, Sight};

pub struct Crew {
    seed: u64,
    bots: BTreeMap<SeatIndex, Bot>,
    /// The players' seats that it plays.
    taken_over: BTreeSet<SeatIndex>,
    /// Made with the first bot, since most rooms have none.
    scene: Option<Scene>,
}

impl Crew {
    pub fn new(seed: u64) -> Self {
        Self { seed, bots: BTreeMap::new(), taken_over: BTreeSet::new(), scene: None }
    }

    /// Plays a seat that is a player's. The roster's bot seats need no telling.
    pub fn take_over(&mut self, seat: SeatIndex) {
        self.taken_over.insert(seat);
    }

    fn prepare(&mut self, room: &Room, seat: SeatIndex) {
        if let Ok(terrain) = room.package().terrain(room.map()) {
            self.scene.get_or_insert_with(|| room.scene());
            self.bots
                .entry(seat)
                .or_insert_with(|| Bot::new(seat, self.seed, terrain.clone()))
                .set_terrain(terrain.clone());
        }
    }

    pub fn plays(&self, room: &Room, seat: SeatIndex) -> bool {
        let facts = &room.rules().seats()[seat.index()];
        facts.state == SeatState::Present && (facts.spec.bot || self.taken_over.contains(&seat))
    }

    /// The corners that lie ahead of each bot.
    pub fn paths(&self) -> impl Iterator<Item = (SeatIndex, Vec<[f32; 3]>)> {
        self.bots.iter().map(|(seat, bot)| (*seat, bot.pilot.path().into_iter().map(Into::into).collect()))
    }

    /// Shows each bot the frame, and gives the room what they do.
    pub fn play(&mut self, room: &mut Room, frame: &Frame) {
        self.play_through(room, frame, |input| input);
    }

    /// The same, with each input as `link` leaves it.
    pub fn play_through(&mut self, room: &mut Room, frame: &Frame, link: impl Fn(PlayerInput) -> PlayerInput) {
        let mut entities = Vec::new();
        for seat in (0..room.rules().seats().len() as u32).map(SeatIndex) {
            if !self.plays(room, seat) {
                continue;
            }
            self.prepare(room, seat);
            let Some((bot, scene)) = self.bots.get_mut(&seat).zip(self.scene.as_ref()) else { continue };
            let state = room.view(frame, seat, &mut entities);
            let (hud, gear, usable) = (room.hud(seat), room.gear(seat), room.usable(seat));
            let input = bot.think(&Sight { scene, hud, gear, usable, state: &state, entities: &entities });
            if let Some((key, id)) = bot.choose(room.widgets(seat), state.tick) {
                let _ = room.handle(room.now(), Input::Choose { seat, key, id });
            }
            if let Some(mut input) = input.map(&link) {
                // Without a `seq`, a bot can follow a player on the same connection, or itself after a restart.
                input.seq = None;
                let _ = room.handle(room.now(), Input::Play { seat, input });
            }
        }
    }
}
