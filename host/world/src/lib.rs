//! The physical world of a room: a map, people, cars, props, weapons, zones and paths. Internal to runhost.
//!
//! It knows no seat, mission or clock. Build a [`Terrain`] once for each map and share it. Give a [`World`] its
//! commands and controls, call [`World::step`] for each tick, and drain what happened from it.
//!
//! Cars and props are rapier's. People are kept out of its solver, which halves the cost of a tick: each is moved
//! by a few queries against the colliders.

mod areas;
mod arsenal;
mod blasts;
mod bodies;
mod car;
mod combat;
mod commands;
mod crowd;
mod entity;
mod fetching;
mod fixtures;
mod harm;
mod layout;
pub mod math;
mod meter;
mod motion;
mod movers;
mod nav;
mod occluder;
mod orders;
mod outline;
mod overlaps;
mod parts;
mod piece;
mod pilot;
mod prediction;
mod projectiles;
mod properties;
mod reaching;
mod rescue;
mod riding;
mod route;
mod saving;
mod scenery;
mod seams;
mod senses;
mod sightlines;
mod simulation_1;
mod solid;
mod support;
mod terrain;
#[cfg(test)]
mod tests;
mod touches;
mod turns;
mod using;
mod verbs;
mod walk;
mod wheels;
mod zones;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;
use std::sync::Arc;

use glam::Vec3;
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};
use rapier3d::prelude::{BroadPhaseBvh, BvhOptimizationStrategy, PhysicsWorld, SharedShape};
use runhost_model::kinds::{Kinds, MOVEMENT};
use runhost_model::saving::lent;
use runhost_model::{EntityId, Shot, Simulation, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

pub use areas::Area;
pub use blasts::Blast;
pub use combat::{RayHit, Strike, noise_of};
pub use entity::{Entity, Health, Side};
pub use math::Placement;
pub use meter::Halt;
pub use motion::Course;
pub use nav::{Blockage, Cone, Fit, Inspector, MeshBudget, Nav, SpawnFault, Traveller};
pub use orders::Order;
pub use pilot::{Driving, Pilot, speed_for_turn};
pub use prediction::Predictor;
pub use runhost_model::kinds::Class;
pub use senses::{Noise, NoiseKind};
pub use sightlines::{LastBlockers, Lead, Outline, Sightlines, Viewpoint};
pub use terrain::Terrain;
pub use touches::{Touch, Touched};
pub use using::{UseRule, Users};
pub use verbs::AbilityUse;

use areas::MadeZones;
use blasts::WaitingBlast;
use entity::{Body, Entities};
use parts::Part;
use projectiles::Launch;
use seams::Seams;
use turns::Turns;

pub const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// The fastest that a mission can make anything go.
const TOP_SPEED: f32 = 100.0;

/// Why a command was not carried out, in words for a mission's author.
pub type Refused = String;

/// What a world is made with, besides its map and its kinds.
#[derive(Clone, Serialize, Deserialize)]
pub struct Setup {
    pub simulation: Simulation,
    pub seed: u64,
    pub most_entities: usize,
    /// The mission's people never give up while something might yet open their way.
    pub waits_for_good: bool,
    #[serde(skip, default = "lent")]
    pub halt: Halt,
}

#[derive(Serialize, Deserialize)]
pub struct World {
    setup: Setup,
    #[serde(skip, default = "lent")]
    kinds: Arc<Kinds>,
    #[serde(with = "saving::physics")]
    physics: PhysicsWorld,
    entities: Entities,
    parts: Vec<Part>,
    /// The terrain's solids that rapier has, by index.
    scenery: BTreeSet<u32>,
    nav: Nav,
    /// The living people on foot, by x, with their indexes in `entities`. Rebuilt in each step.
    crowd: Vec<(f32, usize)>,
    random: Pcg64Mcg,
    steps: u32,
    /// A body was put somewhere, or a part changed, since the last step.
    was_rearranged: bool,
    /// Something that a car may stand on was moved or taken away since the last step.
    supports_changed: bool,
    /// The layout's list of fixed props is out of date.
    props_changed: bool,
    turns: Turns,
    in_use: InUse,
    /// The shapes of the kinds of prop that are hulls, once one has been needed.
    hulls: BTreeMap<String, SharedShape>,
    /// The names and properties that entities of a kind share.
    kinds_met: BTreeMap<Arc<str>, Arc<entity::Values>>,
    /// Counts the starts and ends of motions.
    motions_edition: u32,
    made_zones: MadeZones,
    /// Each an attacker's side, and a side that it can't hurt.
    spared: BTreeSet<(Side, Side)>,
    projectiles_in_flight: usize,
    /// What has come of one stage of a step, for a later one to deal with.
    presses: Vec<AbilityUse>,
    launches: Vec<Launch>,
    waiting_blasts: std::collections::VecDeque<WaitingBlast>,
    noises: Vec<Noise>,
    /// Nothing is hurt, and nothing is used or picked up, while this is off.
    pub live: bool,
    pub events: Vec<Event>,
    pub shots: Vec<Shot>,
    pub blasts: Vec<runhost_model::Blast>,
}

/// What has been used in this round. The stages for the rest are skipped, so that it costs a room nothing.
#[derive(Default, Serialize, Deserialize)]
struct InUse {
    /// Sprinting, crouching, freezing or abilities.
    verbs: bool,
    /// A magazine, or a choice of weapons.
    arsenals: bool,
    layers: bool,
    moving_props: bool,
    launchers: bool,
    touches: bool,
    senses: bool,
    use_rules: bool,
    /// A prop has blown up.
    debris: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Hit(Hit),
    /// `zone` is for [`World::zone_name`].
    Crossed {
        entity: EntityId,
        zone: usize,
        entered: bool,
    },
    Used {
        pawn: EntityId,
        target: EntityId,
    },
    PickedUp {
        pawn: EntityId,
        prop: EntityId,
    },
    OrderFinished(EntityId),
    /// It was given up. An `OrderFinished` follows.
    OrderFailed(EntityId),
    Ability(AbilityUse),
    Strike(Strike),
    Touch(Touch),
    Sighting {
        watcher: EntityId,
        target: EntityId,
        seen: bool,
    },
    Heard {
        listener: EntityId,
        noise: Noise,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub target: EntityId,
    /// The shooter, or the driver of the car.
    pub by: Option<EntityId>,
    /// The health that was really lost.
    pub damage: f32,
    pub full_health: f32,
    pub killed: bool,
    /// The target is one of the mission's people.
    pub missions_person: bool,
    /// The sides of `by` and of the target at that moment, and where that was.
    pub sides: (Option<Side>, Side),
    pub position: Vec3,
    /// Its place in the kinds' weapons.
    pub weapon: Option<usize>,
}

impl World {
    pub fn new(terrain: Arc<Terrain>, kinds: Arc<Kinds>, setup: Setup) -> Self {
        let mut world = Self {
            kinds,
            physics: PhysicsWorld::new(),
            entities: Entities::default(),
            parts: Vec::new(),
            scenery: BTreeSet::new(),
            nav: Nav::new(terrain, setup.simulation, setup.halt.clone()),
            crowd: Vec::new(),
            random: Pcg64Mcg::seed_from_u64(setup.seed),
            steps: 0,
            was_rearranged: false,
            supports_changed: false,
            props_changed: false,
            turns: Turns::default(),
            in_use: InUse::default(),
            hulls: BTreeMap::new(),
            kinds_met: BTreeMap::new(),
            motions_edition: 0,
            made_zones: MadeZones::default(),
            spared: BTreeSet::new(),
            projectiles_in_flight: 0,
            presses: Vec::new(),
            launches: Vec::new(),
            waiting_blasts: Default::default(),
            noises: Vec::new(),
            live: false,
            events: Vec::new(),
            shots: Vec::new(),
            blasts: Vec::new(),
            setup,
        };
        world.build_map();
        world
    }

    pub fn terrain(&self) -> &Arc<Terrain> {
        self.nav.terrain()
    }

    pub fn simulation(&self) -> Simulation {
        self.setup.simulation
    }

    /// All the work that it has done on this map and counted, in about nanoseconds.
    pub fn work_done(&self) -> u64 {
        self.nav.layout.meter.spent()
    }

    /// Removes every entity, and puts the map's parts back.
    pub fn clear(&mut self) {
        for entity in self.entities.take_all() {
            entity.handle().map(|handle| self.physics.remove_body(handle));
        }
        self.props_changed = true;
        self.reset_parts();
        self.events.clear();
        self.shots.clear();
        self.blasts.clear();
        self.waiting_blasts.clear();
        self.noises.clear();
        self.nav.layout.movers = Default::default();
        (self.in_use, self.made_zones, self.projectiles_in_flight) = Default::default();
        self.motions_edition += 1;
    }

    pub fn steps(&self) -> u32 {
        self.steps
    }

    pub fn switch_terrain(&mut self, terrain: Arc<Terrain>) {
        self.clear();
        self.physics = PhysicsWorld::new();
        self.nav = Nav::new(terrain, self.simulation(), self.setup.halt.clone());
        self.build_map();
    }

    fn build_map(&mut self) {
        self.physics.gravity = Vec3::NEG_Y * MOVEMENT.gravity;
        self.physics.integration_parameters.dt = DT;
        // A tree this small would be rebuilt in every tick, which costs more than it saves.
        self.physics.broad_phase = BroadPhaseBvh::with_optimization_strategy(BvhOptimizationStrategy::None);
        self.scenery.clear();
        self.build_parts();
        // Queries read the broad phase, which learns of colliders only in a step.
        self.physics.step();
    }

    /// After a refusal the world must not be stepped again.
    pub fn step(&mut self) -> Result<(), Refused> {
        self.setup.halt.check();
        self.steps += 1;
        self.list_fixed_props();
        self.follow_orders();
        self.move_everything()?;
        self.entities.remember_poses(self.steps);
        self.aim_presses();
        self.use_things();
        self.hold_things();
        self.handle_weapons();
        self.fire_weapons();
        self.fly_projectiles();
        self.set_off_blasts();
        self.sense_zones();
        self.sense_made_zones();
        self.sense_pickups();
        self.sense_touches();
        self.look_and_listen();
        self.bury_dead();
        self.offer_things();
        Ok(())
    }

    /// The part of a step that a client predicts.
    fn move_everything(&mut self) -> Result<(), Refused> {
        self.use_verbs();
        self.slide_parts();
        self.move_props();
        self.check_overlaps()?;
        self.bring_in_scenery();
        self.was_rearranged = false;
        self.drive_cars();
        self.supports_changed = false;
        self.physics.step_with_events(&Seams(self.nav.layout.groups()), &());
        self.read_bodies();
        self.sort_crowd();
        self.run_people_over();
        self.part_crowd();
        if self.simulation().people_have_footing() {
            self.walk_people();
        } else {
            self.walk_people_without_footing();
        }
        self.carry_riders();
        self.entities.iter_mut().for_each(Entity::drop_signs_of_zeros);
        Ok(())
    }

    /// In order of id.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    pub fn get(&self, id: EntityId) -> Option<&Entity> {
        self.entities.get_by_id(id)
    }

    /// Whether nothing is falling, rolling or sliding any more.
    pub fn is_quiet(&self) -> bool {
        let is_at_rest = |entity: &Entity| entity.velocity.length_squared() < 0.01 || entity.motion().is_some();
        self.entities.iter().all(is_at_rest) && !self.parts_are_sliding()
    }

    pub fn random(&mut self) -> u64 {
        self.random.next_u64()
    }

    /// From -1 to 1.
    fn random_signed(&mut self) -> f32 {
        (self.random.next_u32() >> 8) as f32 / (1 << 23) as f32 - 1.0
    }

    /// Feeds the hasher all that is known of the entities of one class.
    pub fn hash_class(&self, class: Class, hasher: &mut impl Hasher) {
        for entity in self.entities.iter().filter(|entity| entity.class() == class) {
            let health = entity.health.map_or(-1.0, |health| health.now);
            let numbers = entity.position.to_array().into_iter().chain(entity.velocity.to_array());
            for number in numbers.chain(entity.rotation.to_array()).chain([health]) {
                hasher.write(&number.to_le_bytes());
            }
            hasher.write(&entity.id.0.to_le_bytes());
            hasher.write(&entity.parent.map_or(0, |parent| parent.0).to_le_bytes());
        }
    }

    /// Copies what rapier did to cars and props, and brings back any that it lost.
    fn read_bodies(&mut self) {
        let bounds = self.terrain().bounds();
        for index in 0..self.entities.len() {
            let entity = &mut self.entities[index];
            let Some(handle) = entity.handle().filter(|_| entity.parent.is_none() && entity.motion().is_none()) else {
                continue;
            };
            let body = &self.physics.bodies[handle];
            if body.is_sleeping() {
                (entity.velocity, entity.has_fallen) = (Vec3::ZERO, false);
                continue;
            }
            let (position, velocity) = (body.translation(), body.linvel());
            // Rapier disables a body whose numbers stop being finite.
            if !body.is_enabled() || position.y < bounds.floor {
                let last_safe = entity.last_safe;
                // A grenade must not come back to where it was thrown from. It falls on until its time is up.
                if body.is_enabled() && entity.prop().is_some_and(|prop| prop.flight.is_some()) {
                    entity.position.y = bounds.floor;
                } else if self.simulation().rescues_need_ground() {
                    self.bring_back(index);
                } else {
                    self.put(index, last_safe);
                }
                continue;
            }
            let jolt = (velocity - entity.velocity).with_y(0.0).length();
            (entity.position, entity.rotation, entity.velocity) = (position, *body.rotation(), velocity);
            if bounds.confine(&mut entity.position, &mut entity.velocity) {
                let body = &mut self.physics.bodies[handle];
                body.set_translation(entity.position, true);
                body.set_linvel(entity.velocity, true);
            }
            if matches!(entity.body, Body::Car(_)) {
                self.crash(index, jolt);
                self.dig_out(index);
            }
        }
    }
}
