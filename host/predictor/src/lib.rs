//! The exports of `movement.wasm`, which `runhost-client` predicts with. Internal to runhost.
//!
//! The caller writes JSON into [`input`], and calls [`load`] for each map and [`observe`] for each state. Then it
//! calls [`step`] for each tick and reads [`poses`]. All the movement is `runhost-world`'s.

#![allow(unsafe_code, reason = "an export needs its own name")]

use std::cell::RefCell;

use runhost_model::kinds::Kinds;
use runhost_model::scene::MapGeometry;
use runhost_model::{Controls, MotionChange, Simulation, Slide, State, Verbs};
use runhost_world::{Predictor, Terrain};
use serde::Deserialize;

const JUMP: u32 = 1;
const BRAKE: u32 = 2;
const SPRINT: u32 = 4;
const CROUCH: u32 = 8;
/// The upper half of the buttons is the abilities.
const ABILITIES_SHIFT: u32 = 16;

#[derive(Default)]
struct Module {
    input: Vec<u8>,
    poses: Vec<f64>,
    predictor: Option<Predictor>,
}

thread_local! {
    static MODULE: RefCell<Module> = RefCell::default();
}

#[derive(Deserialize)]
struct Load {
    simulation: Simulation,
    kinds: Kinds,
    geometry: MapGeometry,
}

#[derive(Deserialize)]
struct Observation {
    state: State,
    slides: Vec<Slide>,
    /// All the motions that there are, if they aren't those of the last observation on this map.
    motions: Option<Vec<MotionChange>>,
}

/// Where to write the JSON for the next call.
#[unsafe(no_mangle)]
pub extern "C" fn input(length: usize) -> *mut u8 {
    MODULE.with_borrow_mut(|module| {
        module.input = vec![0; length];
        module.input.as_mut_ptr()
    })
}

/// False for a simulation that this release doesn't know, or a map that can't be built.
#[unsafe(no_mangle)]
pub extern "C" fn load() -> bool {
    MODULE.with_borrow_mut(|module| {
        let load = serde_json::from_slice::<Load>(&module.input).ok().filter(|load| load.simulation.is_known());
        module.predictor = load.and_then(|Load { simulation, kinds, geometry }| {
            Some(Predictor::new(Terrain::from_geometry(geometry).ok()?, kinds, simulation))
        });
        module.predictor.is_some()
    })
}

/// False if there is nothing to predict.
#[unsafe(no_mangle)]
pub extern "C" fn observe() -> bool {
    MODULE.with_borrow_mut(|Module { input, predictor, .. }| {
        let seen = serde_json::from_slice::<Observation>(input).ok();
        predictor.as_mut().zip(seen).is_some_and(|(predictor, Observation { state, slides, motions })| {
            motions.into_iter().for_each(|motions| predictor.set_motions(motions));
            predictor.observe(state, slides)
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn rewind() {
    MODULE.with_borrow_mut(|module| module.predictor.iter_mut().for_each(Predictor::rewind));
}

#[unsafe(no_mangle)]
pub extern "C" fn step(right: f32, forward: f32, yaw: f32, pitch: f32, buttons: u32) {
    let [jump, brake, sprint, crouch] = [JUMP, BRAKE, SPRINT, CROUCH].map(|button| buttons & button != 0);
    let verbs = Verbs { sprint, crouch, abilities: (buttons >> ABILITIES_SHIFT) as u16, ..Verbs::default() };
    let mut controls = Controls { jump, brake, verbs, ..Controls::default() };
    controls.set_axes([right, forward]);
    controls.set_look(yaw, pitch);
    MODULE.with_borrow_mut(|module| module.predictor.iter_mut().for_each(|predictor| predictor.step(controls)));
}

/// A count and as many entities, each its id, position, rotation, velocity, and 1 if it crouches. Then a count and
/// as many parts, each its index, its offset, its rotation as a quaternion, and its pivot.
#[unsafe(no_mangle)]
pub extern "C" fn poses() -> *const f64 {
    MODULE.with_borrow_mut(|Module { poses, predictor, .. }| {
        poses.clear();
        poses.push(predictor.iter().flat_map(Predictor::entities).count() as f64);
        for (id, entity) in predictor.iter().flat_map(Predictor::entities) {
            let numbers = [entity.position.to_array(), entity.angles(), entity.velocity.to_array()];
            poses.push(id.0.into());
            poses.extend(numbers.into_iter().flatten().map(f64::from));
            poses.push(entity.is_crouching().into());
        }
        poses.push(predictor.iter().flat_map(Predictor::parts).count() as f64);
        for (index, part) in predictor.iter().flat_map(Predictor::parts) {
            let (rotation, pivot) =
                part.turn.map_or(([0.0, 0.0, 0.0, 1.0], [0.0; 3]), |turn| (turn.rotation, turn.pivot));
            poses.push(index as f64);
            poses.extend(part.offset.into_iter().chain(rotation).chain(pivot).map(f64::from));
        }
        poses.as_ptr()
    })
}
