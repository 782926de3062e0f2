//! The named parts of the map: doors, gates, bridges.

use std::sync::Arc;

use glam::Vec3;
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};
use runhost_artifact::hint;
use runhost_model::PartState;

use crate::meter::cost;
use crate::{DT, Refused, TOP_SPEED, World, seams};

/// A part that goes further in one tick is put there: as a movement it would fling whatever it met.
const LONGEST_MOVE_M: f32 = 0.5;

pub(crate) struct Part {
    state: PartState,
    pub handle: RigidBodyHandle,
    /// In the last step. A jump is no speed.
    pub velocity: Vec3,
    slide: Option<Slide>,
}

#[derive(Clone, Copy)]
struct Slide {
    to: Vec3,
    steps_left: u32,
    is_sudden: bool,
}

impl World {
    /// The parts that aren't as the map has them.
    pub fn changed_parts(&self) -> Vec<PartState> {
        let changed = |state: &&PartState| state.offset != [0.0; 3] || !state.visible || !state.solid;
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
        Ok(())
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

    fn part_named(&self, name: &str) -> Result<usize, Refused> {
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
            let state = PartState { name: Arc::from(part.name.as_str()), offset: [0.0; 3], visible: true, solid: true };
            Part { state, handle, velocity: Vec3::ZERO, slide: None }
        });
        self.parts = parts.collect();
    }

    pub(crate) fn reset_parts(&mut self) {
        for Part { state, handle, slide, .. } in &mut self.parts {
            (state.offset, state.visible, state.solid, *slide) = ([0.0; 3], true, true, None);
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
                self.physics.bodies[part.handle].set_translation(state.offset.into(), true);
                self.physics.bodies[part.handle].set_enabled(state.solid);
            }
        }
        self.parts_changed();
    }

    pub(crate) fn part_offset(&self, index: usize) -> Vec3 {
        self.parts[index].state.offset.into()
    }

    pub(crate) fn parts_are_sliding(&self) -> bool {
        self.parts.iter().any(|part| part.slide.is_some())
    }

    pub(crate) fn slide_parts(&mut self) {
        if !self.parts_are_sliding() && self.parts.iter().all(|part| part.velocity == Vec3::ZERO) {
            return;
        }
        let before: Vec<Vec3> = self.parts.iter_mut().map(|part| std::mem::take(&mut part.velocity)).collect();
        if self.parts_are_sliding() {
            self.move_sliding_parts();
        }
        if self.simulation().props_ride_parts() {
            for (index, before) in before.into_iter().enumerate() {
                self.carry_props(self.parts[index].handle, self.parts[index].velocity - before);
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
            part.velocity = if before.distance(offset) < longest { (offset - before) / DT } else { Vec3::ZERO };
            let body = &mut self.physics.bodies[part.handle];
            if part.state.solid && body.translation().distance(offset) < LONGEST_MOVE_M {
                body.set_next_kinematic_translation(offset);
            } else {
                body.set_translation(offset, true);
            }
        }
        self.parts_changed();
    }

    fn parts_changed(&mut self) {
        (self.was_rearranged, self.supports_changed) = (true, true);
        self.nav.layout.meter.charge_each(self.parts.len() + self.entities.len(), cost::GLANCE);
        self.nav.set_parts(&self.changed_parts());
        self.entities.iter_mut().filter_map(|entity| entity.person_mut()).for_each(|person| person.resting = false);
    }
}
