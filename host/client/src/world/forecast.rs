//! Runs the server's own movement ahead of the newest state.
//!
//! It plays into the unfinished tick, so that a key shows in the very frame that reads it. That tick's input may still
//! change, and the predictor can go back only to the state: then all the ticks since are played again.

use std::collections::BTreeMap;

use glam::Vec3;
use runhost_protocol::{Controls, Entity, EntityId, MotionChange, Mover, PartState, Slide, State};
use runhost_world::math::rotation_of;
use runhost_world::{Predictor, Terrain};

use super::inputs::SentInputs;
use super::pose::{Pose, part_between};
use crate::files::LoadedMap;

/// With no news for this long, the prediction stands still rather than wander off.
const MOST_TICKS: f64 = 45.0;
/// Nothing further away can be reached before the next state. A long thing counts from its end.
const REACH_M: f32 = 40.0;
/// A drift of the look or a stick under about a tenth moves the player by millimetres in a tick, and waits for the next
/// state. Playing every tick again for each would more than double the work.
const SMALL_DRIFT: (u16, u8) = (1000, 12);

#[derive(Clone, Default)]
pub(super) struct Predicted {
    /// Each with whether it crouches.
    pub entities: BTreeMap<EntityId, (Pose, bool)>,
    pub parts: Vec<PartState>,
}

pub(crate) struct Forecast {
    predictor: Predictor,
    /// Half the diagonal of each kind of car and prop.
    radii: BTreeMap<String, f32>,
    /// The controls of each tick since the state. `None` while the player steers nothing.
    played: Option<Vec<Controls>>,
    /// At the start and at the end of the last of those.
    ends: [Predicted; 2],
}

impl Forecast {
    /// `None` for a simulation that this release doesn't know, or a map that it can't build.
    pub fn new(map: &LoadedMap) -> Option<Self> {
        let (simulation, kinds) = (map.scene.simulation, &map.scene.kinds);
        let terrain = Terrain::from_geometry(map.geometry.clone()).ok().filter(|_| simulation.is_known())?;
        let sizes = kinds
            .cars
            .iter()
            .map(|(name, it)| (name, it.size))
            .chain(kinds.props.iter().map(|(name, it)| (name, it.size)));
        let radii = sizes.map(|(name, size)| (name.clone(), Vec3::from(size).length() / 2.0)).collect();
        Some(Self {
            predictor: Predictor::new(terrain, kinds.clone(), simulation),
            radii,
            played: None,
            ends: Default::default(),
        })
    }

    pub fn observe(&mut self, state: &State, slides: &[Slide], motions: &BTreeMap<Mover, MotionChange>, are_new: bool) {
        if are_new {
            self.predictor.set_motions(motions.values().cloned().collect());
        }
        let you = state.entities.iter().find(|entity| Some(entity.id) == state.you);
        let is_within_reach = |entity: &&Entity| {
            let radius = self.radii.get(&*entity.traits.kind).copied().unwrap_or(0.0);
            let is_near = |you: &Entity| Vec3::from(you.position).distance(entity.position.into()) - radius <= REACH_M;
            you.is_some_and(is_near) || motions.contains_key(&Mover::Prop(entity.id))
        };
        let nearby =
            State { entities: state.entities.iter().filter(is_within_reach).cloned().collect(), ..state.clone() };
        self.played = self.predictor.observe(nearby, slides.to_vec()).then(Vec::new);
    }

    /// `state` is the one that it last observed.
    pub(super) fn at(&mut self, tick: f64, state: &State, inputs: &SentInputs) -> Predicted {
        let Some(played) = &mut self.played else { return Predicted::default() };
        let ahead = (tick - f64::from(state.tick.0)).clamp(0.0, MOST_TICKS);
        let due = inputs.due_after(state, ahead as u32 + 1);
        if played.len() > due.len() || !played.iter().zip(&due).all(|(played, due)| move_alike(played, due)) {
            self.predictor.rewind();
            played.clear();
        }
        for &controls in &due[played.len()..] {
            played.push(controls);
            let before = (played.len() == due.len()).then(|| poses_of(&self.predictor));
            self.predictor.step(controls);
            before.into_iter().for_each(|before| self.ends = [before, poses_of(&self.predictor)]);
        }
        let ([from, to], share) = (&self.ends, ahead.fract() as f32);
        let entities = to.entities.iter().map(|(id, &(pose, crouches))| {
            (*id, (from.entities.get(id).map_or(pose, |(from, _)| from.lerp(pose, share)), crouches))
        });
        let parts = from.parts.iter().zip(&to.parts).map(|(from, to)| part_between(from, to, share));
        Predicted { entities: entities.collect(), parts: parts.collect() }
    }
}

fn poses_of(predictor: &Predictor) -> Predicted {
    let entities = predictor.entities().map(|(id, it)| {
        (
            id,
            (
                Pose { position: it.position, rotation: rotation_of(it.angles()), velocity: it.velocity },
                it.is_crouching(),
            ),
        )
    });
    Predicted { entities: entities.collect(), parts: predictor.parts().map(|(_, part)| part.clone()).collect() }
}

fn move_alike(a: &Controls, b: &Controls) -> bool {
    a.keys() == b.keys()
        && a.look[0].wrapping_sub(b.look[0]).unsigned_abs() < SMALL_DRIFT.0
        && a.movement.iter().zip(b.movement).all(|(a, b)| a.abs_diff(b) < SMALL_DRIFT.1)
}
