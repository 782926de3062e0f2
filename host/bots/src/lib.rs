//! Turns what a player sees into inputs. Internal to runhost.
//!
//! A [`Bot`] knows no mission: it has the map, its state and its HUD, as any client does. It shoots at enemies and
//! does what the markers' verbs and advice say. A [`Crew`] plays the bots of a room in the same process.

mod aim;
mod crew;
mod dribble;
mod errand;
mod leap;
mod obstacles;

use std::sync::Arc;

use glam::Vec3;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use runhost_protocol::scene::Scene;
use runhost_protocol::socket::{Gait, Hud, Marker};
use runhost_protocol::widgets::Widget;
use runhost_protocol::{
    Controls, Entity, EntityId, Gear, PlayerInput, Property, SeatIndex, Simulation, State, TICKS_PER_SECOND,
    TICKS_PER_STATE, Tick, Usable, Verb,
};
use runhost_world::math::{look_along, walk_along};
use runhost_world::{Halt, Nav, Pilot, Terrain};

pub use crew::Crew;

/// How often it answers a menu. Less would be too quick for the others to read.
const CHOOSING_TICKS: u32 = TICKS_PER_SECOND;

pub struct Bot {
    seat: SeatIndex,
    nav: Nav,
    pilot: Pilot,
    /// Where each car was at the last survey, in order of id.
    last_seen: Vec<(EntityId, Vec3)>,
    random: Pcg32,
    /// Its share of the top speed in a race, so that bots don't move as one.
    daring: f32,
    /// Where it is strolling to, and until which tick.
    stroll: Option<(Vec3, u32)>,
    /// Whom it aims at, and since which tick.
    target: Option<(EntityId, u32)>,
    /// Where each entity was in the last state, in order of id. It is kept only in a mission that needs it.
    before: Vec<(EntityId, Vec3, [f32; 3])>,
    leaping: leap::Leaping,
    last: Controls,
    seq: u32,
}

/// What one player knows at one moment.
pub struct Sight<'a> {
    pub scene: &'a Scene,
    pub hud: &'a Hud,
    pub gear: &'a Gear,
    pub usable: Option<Usable>,
    /// Its own `entities` are not read.
    pub state: &'a State,
    /// In order of id.
    pub entities: &'a [&'a Entity],
}

impl Sight<'_> {
    fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.entities.binary_search_by_key(&id, |entity| entity.id).ok().map(|index| self.entities[index])
    }

    fn place_of(&self, marker: &Marker) -> Vec3 {
        marker.entity.and_then(|id| self.entity(id)).map_or(marker.position, |target| target.position).into()
    }

    fn eye_of(&self, person: &Entity) -> Vec3 {
        let height = self.scene.kinds.people.get(&*person.traits.kind).map_or(0.0, |kind| kind.size[1]);
        Vec3::from(person.position) + Vec3::Y * height * self.scene.movement.eye_share
    }

    fn speed_of(&self, person: &Entity, sprints: bool) -> f32 {
        let stance = person.traits.crouching.then_some(Property::Crouch).or(sprints.then_some(Property::Sprint));
        self.property(person, Property::Speed) * stance.map_or(1.0, |stance| self.property(person, stance))
    }

    fn property(&self, entity: &Entity, property: Property) -> f32 {
        let own = entity.traits.properties.as_ref().and_then(|own| own.get(&property)).copied();
        own.unwrap_or_else(|| self.scene.kinds.values_of(&entity.traits.kind)[property as usize])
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
            before: Vec::new(),
            leaping: Default::default(),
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
        self.remember(sight);
        (std::mem::replace(&mut self.last, controls) != controls).then(|| {
            self.seq += 1;
            PlayerInput { seq: Some(self.seq), seen_tick: Some(sight.state.tick), controls }
        })
    }

    /// The key of a dialogue or menu that asks for one answer, and the id of any item that can be chosen.
    pub fn choose(&mut self, widgets: &[Arc<Widget>], tick: Tick) -> Option<(String, String)> {
        let is_due = (tick.0 + self.seat.0 * TICKS_PER_STATE) % CHOOSING_TICKS < TICKS_PER_STATE;
        widgets.iter().filter(|widget| is_due && widget.content.question().is_some()).find_map(|widget| {
            let items: Vec<_> = widget.content.items().iter().filter(|item| item.enabled).collect();
            let item = items.get((self.random.next_u32() as usize).checked_rem(items.len())?)?;
            Some((widget.key.clone(), item.id.clone()))
        })
    }

    fn remember(&mut self, sight: &Sight<'_>) {
        let is_needed = sight.hud.markers.iter().any(|marker| marker.advice.is_some())
            || sight.entities.iter().any(|entity| entity.traits.disguise.is_some());
        self.before.clear();
        let entities = sight.entities.iter().take_while(|_| is_needed);
        self.before.extend(entities.map(|entity| (entity.id, entity.position.into(), entity.rotation)));
    }

    /// Its velocity since the last state, and whether it has turned.
    fn motion_of(&self, entity: &Entity) -> (Vec3, bool) {
        let Ok(index) = self.before.binary_search_by_key(&entity.id, |(id, ..)| *id) else {
            return (Vec3::ZERO, false);
        };
        let (_, position, rotation) = self.before[index];
        (
            (Vec3::from(entity.position) - position) * (TICKS_PER_SECOND / TICKS_PER_STATE) as f32,
            rotation != entity.rotation,
        )
    }

    fn play(&mut self, sight: &Sight<'_>, own: &Entity) -> Controls {
        let marker = self.choose_marker(sight, own);
        let gait = marker.and_then(|marker| marker.advice.as_ref()).map_or(Gait::Walk, |advice| advice.gait);
        let motion = match self.quarry(sight, own) {
            Some(place) => self.go(sight, own, place, 0.0),
            None => self.errand(sight, own, marker),
        };
        let (way, mut controls) = match motion {
            Motion::Walk(way, controls) => (Some(way), controls),
            Motion::Ride(controls) => (None, controls),
        };
        controls.look = self.last.look;
        (controls.verbs.crouch, controls.verbs.sprint) = (gait == Gait::Sneak, gait == Gait::Sprint);
        // `use` acts when it goes down, so it has to come up in between, unless it is to be held.
        let is_holding = sight.usable.is_some_and(|usable| usable.hold_s > 0.0) && sight.state.own.use_progress < 1.0;
        controls.interact &= !self.last.interact || is_holding;
        let pointing = marker.filter(|marker| marker.verb == Verb::Use && controls.verbs.abilities != 0);
        if let Some(marker) = pointing {
            look_along(&mut controls, sight.place_of(marker) - sight.eye_of(own));
        } else if let Some((aim, fire)) = (gait != Gait::Sneak).then(|| self.aim(sight, own)).flatten() {
            controls.verbs.weapon = sight.weapon_to_take();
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
