//! Runs a client's own pawn or car ahead of the server, in a small world that is built from each state.
//!
//! A state says little of how other things move, so their speed is taken from the state before.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use rapier3d::prelude::{Pose, RigidBodyHandle, SharedShape};
use runhost_model::kinds::{Kinds, MOVEMENT};
use runhost_model::{
    Controls, Entity as Seen, EntityId, Motion, MotionChange, Mover, PartState, Simulation, Slide, State, Tick,
};

use crate::entity::Body;
use crate::layout::area_around;
use crate::math::rotation_of;
use crate::solid::Owner;
use crate::verbs::Abilities;
use crate::walk::{Capsule, Footing};
use crate::{Class, DT, Entity, Halt, Placement, Setup, Side, TOP_SPEED, Terrain, World};

/// The nearest cars and props that are played along. More would cost a phone its frames.
const MOST_BODIES: usize = 32;
/// What the player has touched is shown as predicted for this long, so that it isn't drawn back and forth in time.
const SHOWN_TICKS: u32 = 90;
/// A state rounds to a 128th of a metre.
const ROUNDING_M: f32 = 0.02;
/// A ball whose velocity changes by this much between two states has hit something.
const IMPACT_SPEED: f32 = 1.0;

pub struct Predictor {
    terrain: Arc<Terrain>,
    kinds: Arc<Kinds>,
    simulation: Simulation,
    now: Sight,
    before: Sight,
    /// The velocity of the ground that the player last stood on, which a jump keeps and no state tells.
    take_off: Vec3,
    /// When the player last touched each thing.
    touched: BTreeMap<EntityId, Tick>,
    motions: BTreeMap<Mover, Arc<Motion>>,
    /// They take long to make, so each world passes them on to the next.
    hulls: BTreeMap<String, SharedShape>,
    forecast: Option<Forecast>,
    /// What the forecast before this state had for its tick.
    foreseen: Vec<Foreseen>,
}

/// A ball after a step of a forecast in which it has hit something.
#[derive(Clone, Copy)]
struct Foreseen {
    tick: Tick,
    id: EntityId,
    position: Vec3,
    velocity: Vec3,
    spin: Vec3,
    /// How far its velocity is from the one that the forecast began with.
    jolt: f32,
}

#[derive(Default)]
struct Sight {
    state: State,
    slides: Vec<Slide>,
}

struct Forecast {
    world: World,
    /// Whose controls the player has.
    pawn: EntityId,
    /// Each thing's id in the state, and in this world. What the player steers is first.
    ids: Vec<(EntityId, EntityId)>,
    sliding: Vec<usize>,
    tick: Tick,
    /// Each ball's two ids, and the velocity that it began with.
    balls: Vec<(EntityId, EntityId, Vec3)>,
    trail: Vec<Foreseen>,
}

impl Forecast {
    fn note_balls(&mut self) {
        self.tick.0 += 1;
        let foreseen = |&(id, own, first_velocity): &(EntityId, EntityId, Vec3)| {
            let ball = self.world.get(own)?;
            let (spin, jolt) =
                (self.world.physics.bodies[ball.handle()?].angvel(), ball.velocity.distance(first_velocity));
            let Entity { position, velocity, .. } = *ball;
            (jolt > IMPACT_SPEED).then_some(Foreseen { tick: self.tick, id, position, velocity, spin, jolt })
        };
        self.trail.extend(self.balls.iter().filter_map(foreseen));
    }
}

impl Predictor {
    pub fn new(terrain: Terrain, kinds: Kinds, simulation: Simulation) -> Self {
        Self {
            terrain: Arc::new(terrain),
            kinds: Arc::new(kinds),
            simulation,
            now: Sight::default(),
            before: Sight::default(),
            take_off: Vec3::ZERO,
            touched: BTreeMap::new(),
            motions: BTreeMap::new(),
            hulls: BTreeMap::new(),
            forecast: None,
            foreseen: Vec::new(),
        }
    }

    /// All that there are, for the next states.
    pub fn set_motions(&mut self, motions: Vec<MotionChange>) {
        self.motions =
            motions.into_iter().filter_map(|change| Some((change.mover, Arc::new(change.motion?)))).collect();
    }

    /// Takes each state in order. False while the player steers nothing.
    pub fn observe(&mut self, state: State, slides: Vec<Slide>) -> bool {
        self.touched.retain(|_, when| state.tick.0.abs_diff(when.0) < SHOWN_TICKS);
        self.foreseen = self.forecast.take().map(|forecast| forecast.trail).unwrap_or_default();
        self.foreseen.retain(|ball| ball.tick == state.tick);
        self.before = std::mem::replace(&mut self.now, Sight { state, slides });
        self.rewind();
        let footing =
            self.forecast.as_ref().and_then(|forecast| Some(forecast.world.get(forecast.pawn)?.person()?.footing));
        self.take_off = footing.map_or(Vec3::ZERO, |footing| footing.velocity.with_y(0.0));
        self.forecast.is_some()
    }

    /// Goes back to the last state.
    pub fn rewind(&mut self) {
        self.forecast = self.build_forecast();
        self.forecast.iter().for_each(|forecast| self.hulls.clone_from(&forecast.world.hulls));
    }

    pub fn step(&mut self, controls: Controls) {
        let Some(Forecast { world, pawn, ids, .. }) = &mut self.forecast else { return };
        world.set_controls(*pawn, if self.now.state.own.held { controls.held() } else { controls }, 0);
        world.steps += 1;
        if world.move_everything().is_err() {
            return;
        }
        let touched = world.get(ids[0].1).map(|you| world.bodies_touched_by(you)).unwrap_or_default();
        for &(seen, own) in &ids[1..] {
            let Some(other) = world.get(own) else { continue };
            if other.handle().is_some_and(|handle| touched.contains(&handle)) && other.velocity != Vec3::ZERO {
                self.touched.insert(seen, self.now.state.tick);
            }
        }
        self.forecast.iter_mut().for_each(Forecast::note_balls);
    }

    /// What the player steers, and then what it has touched or is likely to, each with its id in the state.
    ///
    /// A ball or a moving prop is shown ahead all the time. Else it would be met where it isn't seen.
    pub fn entities(&self) -> impl Iterator<Item = (EntityId, &Entity)> {
        self.forecast.iter().flat_map(|forecast| {
            let all = forecast.ids.iter().filter_map(|&(seen, own)| Some((seen, forecast.world.get(own)?)));
            all.filter(|(seen, entity)| {
                let is_likely = entity.is_ball() || self.motions.contains_key(&Mover::Prop(*seen));
                *seen == forecast.ids[0].0 || self.touched.contains_key(seen) || is_likely
            })
        })
    }

    /// The parts that were moving in the state: each one's index in the map, and where it is now.
    pub fn parts(&self) -> impl Iterator<Item = (usize, &PartState)> {
        let forecast = self.forecast.iter();
        forecast.flat_map(|forecast| forecast.sliding.iter().map(|&index| (index, forecast.world.part_state(index))))
    }

    fn build_forecast(&self) -> Option<Forecast> {
        let state = &self.now.state;
        let you = state.entities.iter().find(|entity| Some(entity.id) == state.you)?;
        if you.traits.parent.is_some() || you.traits.health == Some(0) {
            return None;
        }
        let (simulation, halt) = (self.simulation, Halt::default());
        let setup = Setup { simulation, seed: 0, most_entities: usize::MAX, waits_for_good: false, halt };
        let mut world = World::new(self.terrain.clone(), self.kinds.clone(), setup);
        (world.steps, world.hulls) = (state.step.unwrap_or(0), self.hulls.clone());
        let sliding = self.place_parts(&mut world);

        let own = if self.kinds.cars.contains_key(&*you.traits.kind) {
            world.add_seen(you, state.own.velocity.into(), self.motion_of(you).1.with_y(state.own.yaw_rate))?
        } else {
            let pawn = world.new_id();
            world.spawn_pawn(pawn, &you.traits.kind, Side::Neutral, Placement::default()).ok()?;
            world.take_traits(pawn, you);
            pawn
        };
        let (mut ids, mut balls) = (vec![(you.id, own)], Vec::new());
        for other in self.bodies_near(you) {
            let (velocity, spin) = self.motion_of(other);
            let Some(id) = world.add_seen(other, velocity, spin) else { continue };
            ids.push((other.id, id));
            balls.extend(world.get(id).is_some_and(Entity::is_ball).then_some((other.id, id, velocity)));
            if let Some((motion, index)) = self.motions.get(&Mover::Prop(other.id)).zip(world.entities.index_of(id)) {
                world.start_prop(index, motion.clone());
                world.move_prop(index, true);
            }
            let is_driven = state
                .entities
                .iter()
                .any(|rider| rider.traits.parent == Some(other.id) && rider.traits.place == Some(0));
            // With no pedal down it rolls on much as it does.
            if is_driven && velocity != Vec3::ZERO {
                world.add_driver(id);
            }
        }
        world.list_fixed_props();
        world.list_moving_props();
        let pawn = world.add_driver(own).unwrap_or(own);
        world.entity_mut(pawn).ok()?.person_mut()?.abilities = Abilities::as_told(&state.own);
        self.take_up_motion(&mut world, you, own);
        Some(Forecast { world, pawn, ids, sliding, tick: state.tick, balls, trail: Vec::new() })
    }

    fn bodies_near(&self, you: &Seen) -> Vec<&Seen> {
        let gap = |other: &Seen| {
            let props = self.kinds.props.get(&*other.traits.kind).filter(|kind| kind.solid).map(|kind| kind.size);
            let size = Vec3::from(props.or_else(|| Some(self.kinds.cars.get(&*other.traits.kind)?.size))?);
            Some(Vec3::from(other.position).distance(you.position.into()) - size.length() / 2.0)
        };
        let others = self.now.state.entities.iter().filter(|other| other.id != you.id && other.traits.parent.is_none());
        let mut near: Vec<(f32, &Seen)> = others.filter_map(|other| Some((gap(other)?, other))).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.into_iter().take(MOST_BODIES).map(|(_, other)| other).collect()
    }

    /// Its velocity and its spin.
    fn motion_of(&self, entity: &Seen) -> (Vec3, Vec3) {
        // The mean velocity over an impact is neither the one before nor the one after, so a forecast that came true
        // knows better.
        let came_true = |ball: &&Foreseen| {
            ball.id == entity.id
                && ball.position.distance(entity.position.into()) < 2.0 * ROUNDING_M + 1.5 * ball.jolt * DT
        };
        if let Some(ball) = self.foreseen.iter().find(came_true) {
            return (ball.velocity, ball.spin);
        }
        let seconds = self.now.state.tick.0.saturating_sub(self.before.state.tick.0) as f32 * DT;
        let before =
            self.before.state.entities.iter().find(|before| before.id == entity.id && before.traits.parent.is_none());
        let motion = before.map(|before| {
            let turn = rotation_of(entity.rotation) * rotation_of(before.rotation).inverse();
            let way = Vec3::from(entity.position) - Vec3::from(before.position);
            let spin =
                if entity.rotation == before.rotation { Vec3::ZERO } else { (turn * turn.w.signum()).to_scaled_axis() };
            (way / seconds, spin / seconds)
        });
        motion.filter(|(velocity, _)| velocity.length() <= TOP_SPEED).unwrap_or_default()
    }

    /// Gives the indexes of those that slide.
    fn place_parts(&self, world: &mut World) -> Vec<usize> {
        let (now, before) = (&self.now, &self.before);
        world.set_parts(&now.state.parts);
        let mut sliding = Vec::new();
        for (index, part) in self.terrain.map().geometry.parts.iter().enumerate() {
            if let Some(motion) = self.motions.get(&Mover::Part(part.name.clone())) {
                world.resume_part(index, motion.clone());
                sliding.push(index);
                continue;
            }
            let (old, new) = (before.slide_of(&part.name), now.slide_of(&part.name));
            if let Some(Moving { to, ticks, .. }) = new {
                let _ = world.move_part(&part.name, to, ticks as f32 * DT);
            }
            sliding.extend(old.or(new).map(|_| index));
            // The player's velocity holds the one that the part had in the state's own tick. A slide that was
            // ordered after that tick has not moved it yet.
            let passed = now.state.tick.0.saturating_sub(before.state.tick.0);
            let expected = before.offset_of(&part.name)
                + old.map_or(Vec3::ZERO, |old| old.velocity * old.ticks.min(passed) as f32 * DT);
            let is_as_expected = expected.distance(now.offset_of(&part.name)) < ROUNDING_M;
            let moving = if is_as_expected { old.filter(|old| old.ticks >= passed) } else { new };
            world.parts[index].stride.velocity = moving.map_or(Vec3::ZERO, |moving| moving.velocity);
        }
        world.parts_changed();
        sliding
    }

    fn take_up_motion(&self, world: &mut World, you: &Seen, own: EntityId) {
        let (motion, position) = (self.now.state.own, Vec3::from(you.position));
        let Some(index) = world.entities.index_of(own) else { return };
        let ground = motion.grounded.then(|| world.ground_of(index, position).unwrap_or(Owner::Map));
        let follows = self.simulation.people_have_footing();
        let velocity = ground.map_or(self.take_off, |ground| world.velocity_of(ground, position));
        let entity = &mut world.entities[index];
        (entity.position, entity.velocity, entity.last_safe.position) = (position, motion.velocity.into(), position);
        match &mut entity.body {
            Body::Person(person) => {
                person.grounded = motion.grounded;
                person.controls.set_look(you.rotation[0], you.rotation[1]);
                person.footing = if follows { Footing { on: ground, velocity } } else { Footing::default() };
            }
            Body::Car(car) => {
                (car.steer, car.grounded) = (motion.steer, motion.grounded);
                if follows && ground.is_some() {
                    (car.support.on, car.support.velocity) = (ground, velocity);
                }
            }
            Body::Prop(_) => {}
        }
    }
}

#[derive(Clone, Copy)]
struct Moving {
    to: Vec3,
    ticks: u32,
    velocity: Vec3,
}

impl Sight {
    fn offset_of(&self, name: &str) -> Vec3 {
        self.state.parts.iter().find(|part| *part.name == *name).map_or(Vec3::ZERO, |part| part.offset.into())
    }

    fn slide_of(&self, name: &str) -> Option<Moving> {
        let slide = self.slides.iter().find(|slide| slide.name == name)?;
        let ticks = slide.ends_tick.0.checked_sub(self.state.tick.0).filter(|&ticks| ticks > 0)?;
        let to = Vec3::from(slide.to);
        Some(Moving { to, ticks, velocity: (to - self.offset_of(name)) / (ticks as f32 * DT) })
    }
}

impl World {
    fn add_seen(&mut self, seen: &Seen, velocity: Vec3, spin: Vec3) -> Option<EntityId> {
        let class = if self.kinds.cars.contains_key(&*seen.traits.kind) { Class::Car } else { Class::Prop };
        let id = self.spawn(class, &seen.traits.kind, Placement { position: seen.position.into(), yaw: 0.0 }).ok()?;
        let index = self.entities.index_of(id)?;
        self.take_traits(id, seen);
        let entity = &mut self.entities[index];
        (entity.position, entity.rotation, entity.velocity) =
            (seen.position.into(), rotation_of(seen.rotation), velocity);
        let handle = entity.handle()?;
        let body = &mut self.physics.bodies[handle];
        body.set_position(Pose::from_parts(entity.position, entity.rotation), true);
        body.set_linvel(velocity, true);
        body.set_angvel(spin, true);
        self.props_changed |= body.is_fixed();
        // Wheels and feet look for the ground before the step that would put it in the tree.
        let collider = *body.colliders().first()?;
        let pose = *body.position();
        self.physics.colliders[collider].set_position(pose);
        let aabb = self.physics.colliders[collider].compute_aabb();
        self.physics.broad_phase.set_aabb(&self.physics.integration_parameters, collider, aabb);
        Some(id)
    }

    fn take_traits(&mut self, id: EntityId, seen: &Seen) {
        let Some(index) = self.entities.index_of(id) else { return };
        if let Some(overrides) = &seen.traits.properties {
            self.entities[index].extras_mut().overrides = (**overrides).clone();
            self.overrides_changed(index);
        }
        if seen.traits.crouching {
            self.entities[index].crouch();
        }
    }

    fn add_driver(&mut self, car: EntityId) -> Option<EntityId> {
        self.get(car)?.car()?;
        let (kinds, pawn) = (self.kinds.clone(), self.new_id());
        self.spawn_pawn(pawn, kinds.people.keys().next()?, Side::Neutral, Placement::default()).ok()?;
        self.board(pawn, car, true).ok().map(|()| pawn)
    }

    /// What a person or car at `position` stands on.
    fn ground_of(&self, index: usize, position: Vec3) -> Option<Owner> {
        let (entity, step) = (&self.entities[index], MOVEMENT.step_height);
        // Under a car's body, so that it doesn't find itself.
        let feet = position - Vec3::Y * entity.height_of_position();
        let nearby = self.nearby_for(Some(entity), area_around(feet, feet, entity.half_size.x, step, step))?;
        let under_foot = || nearby.under_foot(&Capsule::of(entity.half_size), feet, feet.y - step, feet.y + ROUNDING_M);
        let middle = nearby.under_middle(feet, feet.y - step / 4.0, feet.y + step / 4.0);
        middle.or_else(under_foot).map(|ground| ground.owner)
    }

    /// What a car has hit, or what a person stands on or pushes.
    fn bodies_touched_by(&self, you: &Entity) -> Vec<RigidBodyHandle> {
        let Some(chassis) = you.handle() else {
            let area = area_around(
                you.position,
                you.position,
                you.half_size.x + ROUNDING_M,
                ROUNDING_M,
                you.half_size.y * 2.0,
            );
            let queries = self.physics.query_pipeline();
            let near = queries.intersect_aabb_conservative(area).map(|(handle, _)| &self.physics.colliders[handle]);
            let touched = near.filter(|collider| {
                parry3d::bounding_volume::BoundingVolume::intersects(&collider.compute_aabb(), &area)
            });
            return touched.filter_map(|collider| collider.parent()).collect();
        };
        self.bodies_touching(chassis).collect()
    }
}
