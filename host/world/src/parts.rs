//! The named parts of the map: doors, gates, bridges.

use std::sync::Arc;

use glam::{Quat, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::{ColliderBuilder, Pose, RigidBodyBuilder, RigidBodyHandle};
use runhost_artifact::hint;
use runhost_model::saving::as_json;
use runhost_model::{Motion, PartState, PartTurn};
use serde::{Deserialize, Serialize};

use crate::meter::cost;
use crate::motion::{self, Attitude, LONGEST_MOVE_M, Stride};
use crate::{Course, DT, Refused, TOP_SPEED, World, seams};

#[derive(Serialize, Deserialize)]
pub(crate) struct Part {
    #[serde(with = "as_json")]
    state: PartState,
    pub handle: RigidBodyHandle,
    pub stride: Stride,
    /// It has at most one of these two.
    slide: Option<Slide>,
    pub motion: Option<Arc<Motion>>,
}

impl Part {
    pub fn name(&self) -> &str {
        &self.state.name
    }

    pub fn is_under_way(&self) -> bool {
        self.slide.is_some() || self.motion.is_some()
    }

    fn take_attitude(&mut self, Attitude { offset, rotation, pivot }: Attitude) {
        self.state.offset = (offset + 0.0).into();
        let turn = PartTurn { rotation: rotation.to_array().map(|number| number + 0.0), pivot: pivot.into() };
        self.state.turn = (rotation != Quat::IDENTITY).then_some(turn);
    }
}

pub(crate) fn attitude_of(state: &PartState) -> Attitude {
    let (rotation, pivot) =
        state.turn.map(|turn| (Quat::from_array(turn.rotation), turn.pivot.into())).unwrap_or_default();
    Attitude { offset: state.offset.into(), rotation, pivot }
}

/// What leads from where the map has the part to where it is.
pub(crate) fn pose_of(state: &PartState) -> Pose {
    let attitude = attitude_of(state);
    Pose::from_parts(attitude.apply(Vec3::ZERO), attitude.rotation)
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Slide {
    to: Vec3,
    steps_left: u32,
    is_sudden: bool,
}

impl World {
    /// The parts that aren't as the map has them.
    pub fn changed_parts(&self) -> Vec<PartState> {
        let changed =
            |state: &&PartState| state.offset != [0.0; 3] || state.turn.is_some() || !state.visible || !state.solid;
        self.parts.iter().map(|part| &part.state).filter(changed).cloned().collect()
    }

    /// The parts that are sliding: each one's name, where to, and in how many more steps.
    pub fn slides(&self) -> impl Iterator<Item = (&str, Vec3, u32)> {
        self.parts.iter().filter_map(|part| part.slide.map(|slide| (&*part.state.name, slide.to, slide.steps_left)))
    }

    pub fn move_part(&mut self, name: &str, offset: Vec3, seconds: f32) -> Result<(), Refused> {
        let index = self.part_named(name)?;
        let steps_left = ((seconds / DT).round() as u32).max(1);
        self.parts[index].slide = Some(Slide { to: offset, steps_left, is_sudden: steps_left == 1 });
        self.motions_edition += u32::from(self.parts[index].motion.take().is_some());
        Ok(())
    }

    pub(crate) fn set_part_motion(&mut self, name: &str, course: Option<Course>) -> Result<(), Refused> {
        let index = self.part_named(name)?;
        let solids = &self.terrain().part_solids()[index];
        self.nav.layout.meter.charge_each(solids.len(), cost::GLANCE);
        let whole = solids.iter().map(|solid| solid.aabb).reduce(|all, one| all.merged(&one));
        if whole.is_none() && course.as_ref().is_some_and(|course| course.pivot.is_none() && course.turns()) {
            return Err(format!("part {name:?} has no collider to find its middle by; give the motion a pivot"));
        }
        let whole = whole.unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ZERO));
        let (part, rest) = (&mut self.parts[index], (whole.center(), Quat::IDENTITY));
        let start =
            |course: Course| course.start(self.steps, attitude_of(&part.state), rest, whole.half_extents().length());
        (part.motion, part.slide) = (course.map(start).transpose()?.map(Arc::new), None);
        self.motions_edition += 1;
        Ok(())
    }

    /// Takes a motion up where it is in this step.
    pub(crate) fn resume_part(&mut self, index: usize, motion: Arc<Motion>) {
        let (part, (attitude, stride)) = (&mut self.parts[index], motion::follow(&motion, self.steps));
        part.take_attitude(attitude);
        (part.motion, part.stride) = (Some(motion), stride);
        self.physics.bodies[part.handle].set_position(pose_of(&part.state), true);
    }

    pub fn show_part(&mut self, name: &str, visible: bool) -> Result<(), Refused> {
        let index = self.part_named(name)?;
        self.parts[index].state.visible = visible;
        Ok(())
    }

    pub fn block_part(&mut self, name: &str, solid: bool) -> Result<(), Refused> {
        let index = self.part_named(name)?;
        let part = &mut self.parts[index];
        if std::mem::replace(&mut part.state.solid, solid) != solid {
            self.physics.bodies[part.handle].set_enabled(solid);
            self.parts_changed();
        }
        Ok(())
    }

    pub(crate) fn part_named(&self, name: &str) -> Result<usize, Refused> {
        self.nav.layout.meter.charge_each(self.parts.len(), cost::GLANCE);
        let names = || self.parts.iter().map(|part| &*part.state.name);
        names()
            .position(|own| own == name)
            .ok_or_else(|| format!("the map has no part {name:?}; {}", hint(name, names())))
    }

    pub(crate) fn build_parts(&mut self) {
        let (terrain, hooks) = (self.terrain().clone(), seams::hooks(self.simulation()));
        let parts = terrain.map().geometry.parts.iter().zip(terrain.part_solids()).map(|(part, solids)| {
            let handle = self.physics.insert_body(RigidBodyBuilder::kinematic_position_based());
            for solid in solids {
                let collider = ColliderBuilder::new(solid.shape.clone()).position(solid.pose).active_hooks(hooks);
                self.physics.insert_collider(collider, Some(handle));
            }
            let state = PartState {
                name: Arc::from(part.name.as_str()),
                offset: [0.0; 3],
                visible: true,
                solid: true,
                turn: None,
            };
            Part { state, handle, stride: Stride::default(), slide: None, motion: None }
        });
        self.parts = parts.collect();
    }

    pub(crate) fn reset_parts(&mut self) {
        for Part { state, handle, slide, motion, .. } in &mut self.parts {
            (state.offset, state.visible, state.solid, *slide, *motion) = ([0.0; 3], true, true, None, None);
            if state.turn.take().is_some() {
                self.physics.bodies[*handle].set_rotation(Quat::IDENTITY, true);
            }
            self.physics.bodies[*handle].set_enabled(true);
            self.physics.bodies[*handle].set_translation(Vec3::ZERO, true);
        }
        self.parts_changed();
    }

    /// Puts the parts where a state has them.
    pub(crate) fn set_parts(&mut self, changed: &[PartState]) {
        for part in &mut self.parts {
            if let Some(state) = changed.iter().find(|state| state.name == part.state.name) {
                part.state.clone_from(state);
                self.physics.bodies[part.handle].set_position(pose_of(state), true);
                self.physics.bodies[part.handle].set_enabled(state.solid);
            }
        }
        self.parts_changed();
    }

    pub(crate) fn part_state(&self, index: usize) -> &PartState {
        &self.parts[index].state
    }

    pub(crate) fn parts_are_sliding(&self) -> bool {
        self.parts.iter().any(|part| part.slide.is_some())
    }

    pub(crate) fn slide_parts(&mut self) {
        if self.parts.iter().all(|part| !part.is_under_way() && part.stride.is_still()) {
            return;
        }
        let before: Vec<Vec3> = self.parts.iter_mut().map(|part| std::mem::take(&mut part.stride).velocity).collect();
        if self.parts.iter().any(Part::is_under_way) {
            self.move_sliding_parts();
            self.follow_motions();
            self.parts_changed();
        }
        if self.simulation().props_ride_parts() {
            for (index, before) in before.into_iter().enumerate() {
                self.carry_props(self.parts[index].handle, self.parts[index].stride.velocity - before);
            }
        }
    }

    fn follow_motions(&mut self) {
        for part in &mut self.parts {
            let ended = part.motion.take_if(|motion| motion::is_over(motion, self.steps));
            self.motions_edition += u32::from(ended.is_some());
            let Some((attitude, stride)) = part.motion.as_ref().map(|motion| motion::follow(motion, self.steps)) else {
                continue;
            };
            part.take_attitude(attitude);
            part.stride = stride;
            let body = &mut self.physics.bodies[part.handle];
            if part.state.solid && !stride.is_still() {
                body.set_next_kinematic_position(pose_of(&part.state));
            } else {
                body.set_position(pose_of(&part.state), true);
            }
        }
    }

    fn move_sliding_parts(&mut self) {
        for part in &mut self.parts {
            let Some(Slide { to, steps_left, is_sudden }) = part.slide else { continue };
            let before = Vec3::from(part.state.offset);
            let offset = if steps_left == 1 { to } else { before.lerp(to, 1.0 / steps_left as f32) };
            part.slide = (steps_left > 1).then(|| Slide { to, steps_left: steps_left - 1, is_sudden });
            part.state.offset = offset.to_array();
            // Short sudden moves, one a tick, are how a mission draws a curve.
            let longest = if is_sudden { LONGEST_MOVE_M } else { TOP_SPEED * DT };
            part.stride.velocity = if before.distance(offset) < longest { (offset - before) / DT } else { Vec3::ZERO };
            let body = &mut self.physics.bodies[part.handle];
            let place = if part.state.turn.is_some() { pose_of(&part.state).translation } else { offset };
            if part.state.solid && body.translation().distance(place) < LONGEST_MOVE_M {
                body.set_next_kinematic_translation(place);
            } else {
                body.set_translation(place, true);
            }
        }
    }

    pub(crate) fn parts_changed(&mut self) {
        (self.was_rearranged, self.supports_changed) = (true, true);
        self.nav.layout.meter.charge_each(self.parts.len() + self.entities.len(), cost::GLANCE);
        self.nav.set_parts(&self.changed_parts());
        self.entities.iter_mut().filter_map(|entity| entity.person_mut()).for_each(|person| person.resting = false);
    }
}
