//! Turns what a player sees into inputs. Internal to runhost.
//!
//! A [`Bot`] knows no mission: it has the map, its state and its HUD, as any client does. It shoots at enemies and
//! does what the markers' verbs say. A [`Crew`] plays the bots of a room in the same process.

mod aim;
mod crew;
mod errand;
mod obstacles;

use std::sync::Arc;

use glam::Vec3;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use runhost_protocol::scene::Scene;
use runhost_protocol::socket::Hud;
use runhost_protocol::{Controls, Entity, EntityId, PlayerInput, SeatIndex, Simulation, State, TICKS_PER_STATE};
use runhost_world::math::{look_along, walk_along};
use runhost_world::{Halt, Nav, Pilot, Terrain};

pub use crew::Crew;

pub struct Bot {
    seat: SeatIndex,
    nav: Nav,
    pilot: Pilot,
    /// Where each car was at the last survey, in order of id.
    last_seen: Vec<(EntityId, Vec3)>,
    random: Pcg32,
    /// Its share of a car's top speed, so that bots don't drive as one.
    daring: f32,
    /// Where it is strolling to, and until which tick.
    stroll: Option<(Vec3, u32)>,
    /// Whom it aims at, and since which tick.
    target: Option<(EntityId, u32)>,
    last: Controls,
    seq: u32,
}

/// What one player knows at one moment.
pub struct Sight<'a> {
    pub scene: &'a Scene,
    pub hud: &'a Hud,
    /// Its own `entities` are not read.
    pub state: &'a State,
    /// In order of id.
    pub entities: &'a [&'a Entity],
}

impl Sight<'_> {
    fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.entities.binary_search_by_key(&id, |entity| entity.id).ok().map(|index| self.entities[index])
    }
}

/// What a bot does to get somewhere.
enum Motion {
    /// A direction, which is walked along wherever the bot looks.
    Walk(Vec3, Controls),
    Ride(Controls),
}

/// A bot's inputs are journalled, so it may find its way as well as it can in any simulation.
fn nav_on(terrain: Arc<Terrain>) -> Nav {
    Nav::new(terrain, Simulation::NEWEST, Halt::default())
}

impl Bot {
    pub fn new(seat: SeatIndex, seed: u64, terrain: Arc<Terrain>) -> Self {
        let mut bot = Self {
            seat,
            nav: nav_on(terrain),
            last_seen: Vec::new(),
            pilot: Pilot::default(),
            random: Pcg32::new(seed, seat.0.into()),
            daring: 1.0,
            stroll: None,
            target: None,
            last: Controls::default(),
            seq: 0,
        };
        bot.daring = 0.9 + bot.random_signed() * 0.1;
        bot
    }

    pub fn set_terrain(&mut self, terrain: Arc<Terrain>) {
        if !Arc::ptr_eq(self.nav.terrain(), &terrain) {
            (self.nav, self.pilot, self.stroll) = (nav_on(terrain), Pilot::default(), None);
        }
    }

    /// The input to send after a state, if it differs from the last.
    pub fn think(&mut self, sight: &Sight<'_>) -> Option<PlayerInput> {
        self.nav.earn(TICKS_PER_STATE);
        self.nav.set_parts(&sight.state.parts);
        let own = sight.entities.iter().find(|entity| entity.traits.seat == Some(self.seat));
        if self.nav.wants_a_survey() {
            self.survey(sight, own.and_then(|own| own.traits.parent));
        }
        let controls = match own.filter(|own| own.traits.health != Some(0) && !sight.state.own.held) {
            Some(own) => self.play(sight, own),
            None => {
                self.pilot.rest();
                Controls { look: self.last.look, ..Controls::default() }
            }
        };
        (std::mem::replace(&mut self.last, controls) != controls).then(|| {
            self.seq += 1;
            PlayerInput { seq: Some(self.seq), seen_tick: Some(sight.state.tick), controls }
        })
    }

    fn play(&mut self, sight: &Sight<'_>, own: &Entity) -> Controls {
        let (way, mut controls) = match self.errand(sight, own) {
            Motion::Walk(way, controls) => (Some(way), controls),
            Motion::Ride(controls) => (None, controls),
        };
        controls.look = self.last.look;
        // `use` acts when it goes down, so it has to come up in between.
        controls.interact &= !self.last.interact;
        if let Some((aim, fire)) = self.aim(sight, own) {
            look_along(&mut controls, aim);
            controls.fire = fire;
        } else if let Some(way) = way.filter(|way| *way != Vec3::ZERO) {
            look_along(&mut controls, way);
        }
        way.into_iter().for_each(|way| walk_along(&mut controls, way));
        controls
    }

    /// From -1 to 1.
    fn random_signed(&mut self) -> f32 {
        (self.random.next_u32() >> 8) as f32 / (1 << 23) as f32 - 1.0
    }
}
