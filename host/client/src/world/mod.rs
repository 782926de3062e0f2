//! Turns the messages and inputs of a session into views. It reads no clock: every `now` is given, in ticks.

mod clock;
mod forecast;
mod inputs;
mod pose;
mod smoother;
#[cfg(test)]
mod tests;
mod timeline;

use std::collections::{BTreeMap, BTreeSet};

use glam::{Quat, Vec3};
use runhost_protocol::socket::{ServerMessage, Welcome};
use runhost_protocol::{
    Controls, Entity, EntityId, MotionChange, Mover, OwnMotion, PartState, SeatIndex, Slide, State, Tick,
};
use runhost_world::math::wrap;

use clock::Clock;
pub(crate) use forecast::Forecast;
use forecast::Predicted;
use inputs::SentInputs;
use pose::Pose;
use smoother::Smoother;
use timeline::Timeline;

/// A view older than this is not what the player is looking at.
const VIEW_FRESH_TICKS: f64 = 15.0;

/// The world at one instant, as the player sees it: others interpolated, and what it steers predicted.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct View {
    /// The fractional tick that others are shown at.
    pub tick: f64,
    /// What the player steers: its pawn, or the car that it drives.
    pub you: Option<EntityId>,
    /// Its person, also in a car or dead.
    pub pawn: Option<EntityId>,
    /// The teammate to show while it is out.
    pub watching: Option<EntityId>,
    /// As the newest state has it.
    pub own: OwnMotion,
    /// In order of id.
    pub entities: Vec<ShownEntity>,
    /// Those of the map that are moved, hidden or unblocked.
    pub parts: Vec<PartState>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShownEntity {
    pub entity: Entity,
    pub velocity: [f32; 3],
}

impl View {
    pub fn entity(&self, id: EntityId) -> Option<&ShownEntity> {
        find(&self.entities, id)
    }
}

fn find(entities: &[ShownEntity], id: EntityId) -> Option<&ShownEntity> {
    entities.binary_search_by_key(&id, |shown| shown.entity.id).ok().map(|index| &entities[index])
}

#[derive(Default)]
pub(crate) struct World {
    forecast: Option<Forecast>,
    seat: Option<SeatIndex>,
    /// The kinds that are.
    people: BTreeSet<String>,
    slides: Vec<Slide>,
    motions: BTreeMap<Mover, MotionChange>,
    motions_are_new: bool,
    /// The first state of a new link is still to come. The old world shows until then.
    is_restarting: bool,
    /// That of the first state after the last turn; `None` until that has come.
    turn_tick: Option<Tick>,
    link: OfALink,
}

/// The ticks and sequence numbers of one link say nothing about the next.
#[derive(Default)]
struct OfALink {
    clock: Clock,
    timeline: Timeline,
    inputs: SentInputs,
    smoother: Smoother,
    /// Its tick, and when it was taken.
    last_view: Option<(f64, f64)>,
}

impl World {
    pub fn predict_with(&mut self, forecast: Option<Forecast>) {
        (self.forecast, self.motions_are_new) = (forecast, true);
    }

    pub fn welcome(&mut self, welcome: &Welcome) {
        self.begin(welcome.seat, welcome.scene.kinds.people.keys().cloned().collect());
    }

    fn begin(&mut self, seat: SeatIndex, people: BTreeSet<String>) {
        (self.seat, self.people, self.is_restarting, self.turn_tick) = (Some(seat), people, true, Some(Tick(0)));
        (self.slides, self.motions, self.motions_are_new) = (Vec::new(), BTreeMap::new(), true);
    }

    /// Gives back any message that is not its alone.
    pub fn hear(&mut self, message: ServerMessage, now: f64) -> Option<ServerMessage> {
        match message {
            ServerMessage::State(state) => self.add(state, now),
            ServerMessage::Slides { slides } => self.slides = slides,
            ServerMessage::Motions { changes } => {
                self.motions.extend(changes.into_iter().map(|change| (change.mover.clone(), change)));
                self.motions.retain(|_, change| change.motion.is_some());
                self.motions_are_new = true;
            }
            other => return Some(other),
        }
        None
    }

    fn add(&mut self, state: State, now: f64) {
        if std::mem::take(&mut self.is_restarting) {
            self.link = OfALink::default();
        }
        self.turn_tick.get_or_insert(state.tick);
        // What is shown at this instant by the old state is what the new one must go on from.
        self.show(now, false);
        let link = &mut self.link;
        link.clock.state_arrived(state.tick, now);
        link.inputs.acknowledge(&state, &mut link.clock, now);
        if let Some(forecast) = &mut self.forecast {
            forecast.observe(&state, &self.slides, &self.motions, std::mem::take(&mut self.motions_are_new));
        }
        link.timeline.add(state);
        self.show(now, true);
    }

    pub fn input_sent(&mut self, seq: u32, controls: Controls, now: f64) {
        if !self.is_restarting {
            self.link.inputs.add(seq, controls, &self.link.clock, now);
        }
    }

    pub fn turn(&mut self, look: [i16; 2]) {
        self.link.inputs.turn(look);
        self.turn_tick = None;
    }

    /// That of the view which the player's aim is based on.
    pub fn seen_tick_for(&self, controls: Controls, now: f64) -> Option<Tick> {
        let latest = self.link.timeline.latest().filter(|_| !self.is_restarting)?;
        let fresh = self.link.last_view.filter(|(_, at)| now - at < VIEW_FRESH_TICKS);
        let shown = Tick(fresh.map_or_else(|| self.link.clock.seen_tick(now), |(tick, _)| tick).round() as u32);
        // A view can be ahead of the newest state. To say so would acknowledge a turn that is still on its way.
        let aims = controls.fire || controls.interact || controls.verbs.abilities != 0;
        // Views lag behind the last turn, and the server would ignore the look.
        Some(if aims { shown } else { shown.min(latest.tick) }.max(self.turn_tick.unwrap_or_default()))
    }

    pub fn view(&mut self, controls: Option<Controls>, now: f64) -> View {
        let mut view = self.show(now, false);
        self.link.last_view = Some((view.tick, now));
        // A look is sent 30 times a second, and shown in every frame.
        let is_steered = |shown: &&mut ShownEntity| {
            let Entity { id, traits, .. } = &shown.entity;
            Some(*id) == view.you && Some(*id) == view.pawn && traits.parent.is_none() && traits.health != Some(0)
        };
        if let Some((own, controls)) = view.entities.iter_mut().find(is_steered).zip(controls) {
            own.entity.rotation = [controls.yaw(), controls.pitch(), 0.0];
        }
        view
    }

    fn show(&mut self, now: f64, was_corrected: bool) -> View {
        let OfALink { clock, timeline, inputs, smoother, .. } = &mut self.link;
        let Some(latest) = timeline.latest() else { return View::default() };
        let tick = clock.seen_tick(now);
        let (mut entities, mut parts) = timeline.at(tick);
        let Predicted { entities: predicted, parts: moving_parts } =
            self.forecast.as_mut().map(|it| it.at(clock.own_tick(now), latest, inputs)).unwrap_or_default();
        // One who gets in or out is put there, and doesn't drift through the car's side.
        let rides = |id| latest.entities.iter().any(|it| it.id == id && it.traits.parent.is_some());
        let interpolated = |id| {
            let shown = find(&entities, id).filter(|shown| shown.entity.traits.parent.is_none() && !rides(id))?;
            Some(Pose::of(&shown.entity, shown.velocity.into()))
        };
        let poses = predicted.iter().map(|(id, (pose, _))| (*id, *pose)).collect();
        for (id, pose) in smoother.show(poses, interpolated, now, was_corrected) {
            let Some(mut base) = latest.entities.iter().find(|entity| entity.id == id).cloned() else { continue };
            predicted.get(&id).into_iter().for_each(|(_, crouches)| base.traits.crouching = *crouches);
            place(&base, pose, latest, &self.people, &mut entities, 0);
        }
        parts.retain(|part| moving_parts.iter().all(|moving| moving.name != part.name));
        parts.extend(moving_parts);
        let pawn = latest.entities.iter().find(|entity| entity.traits.seat == self.seat).map(|pawn| pawn.id);
        View { tick, you: latest.you, pawn, watching: latest.watching, own: latest.own, entities, parts }
    }
}

/// Puts an entity of the newest state at `pose`, and moves what rides on it along. A person stays upright.
fn place(
    base: &Entity,
    pose: Pose,
    latest: &State,
    people: &BTreeSet<String>,
    shown: &mut Vec<ShownEntity>,
    depth: u32,
) {
    /// A prop in the hands of a person in a car. A server's parents form no ring, but a client needn't trust that.
    const DEEPEST: u32 = 4;
    let is_person = |entity: &Entity| people.contains(&*entity.traits.kind);
    let [yaw, pitch, roll] = pose.angles();
    let rotation = [yaw, pitch, if is_person(base) { 0.0 } else { roll }];
    let entity = Entity { position: pose.position.into(), rotation, ..base.clone() };
    let placed = ShownEntity { entity, velocity: pose.velocity.into() };
    match shown.binary_search_by_key(&base.id, |shown| shown.entity.id) {
        Ok(index) => shown[index] = placed,
        Err(index) => shown.insert(index, placed),
    }
    let upright_turn = Quat::from_rotation_y(wrap(yaw - base.rotation[0]));
    let turn =
        if is_person(base) { upright_turn } else { pose.rotation * Pose::of(base, Vec3::ZERO).rotation.inverse() };
    for rider in latest.entities.iter().filter(|rider| rider.traits.parent == Some(base.id) && depth < DEEPEST) {
        let was = Pose::of(rider, pose.velocity);
        let position = pose.position + turn * (was.position - Vec3::from(base.position));
        let rotation = if is_person(rider) { upright_turn } else { turn } * was.rotation;
        place(rider, Pose { position, rotation, ..was }, latest, people, shown, depth + 1);
    }
}
