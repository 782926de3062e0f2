//! The named parts of the map: doors, gates, bridges.

use std::sync::Arc;

use glam::Vec3;
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};
use runhost_artifact::hint;
use runhost_protocol::PartState;

use crate::{DT, Refused, World};

pub(crate) struct Part {
    state: PartState,
    handle: RigidBodyHandle,
    /// Where it is sliding to, and in how many more steps.
    slide: Option<(Vec3, u32)>,
}

impl World {
    /// The parts that aren't as the map has them.
    pub fn changed_parts(&self) -> Vec<PartState> {
        let changed = |state: &&PartState| state.offset != [0.0; 3] || !state.visible || !state.solid;
        self.parts.iter().map(|part| &part.state).filter(changed).cloned().collect()
    }

    pub fn move_part(&mut self, name: &str, offset: Vec3, seconds: f32) -> Result<(), Refused> {
        let index = self.part_named(name)?;
        self.parts[index].slide = Some((offset, ((seconds / DT).round() as u32).max(1)));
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
        let names = || self.parts.iter().map(|part| &*part.state.name);
        names()
            .position(|own| own == name)
            .ok_or_else(|| format!("the map has no part {name:?}; {}", hint(name, names())))
    }

    pub(crate) fn build_parts(&mut self) {
        let terrain = self.terrain().clone();
        let parts = terrain.map().geometry.parts.iter().zip(terrain.part_solids()).map(|(part, solids)| {
            let handle = self.physics.insert_body(RigidBodyBuilder::kinematic_position_based());
            for solid in solids {
                self.physics
                    .insert_collider(ColliderBuilder::new(solid.shape.clone()).position(solid.pose), Some(handle));
            }
            let state = PartState { name: Arc::from(part.name.as_str()), offset: [0.0; 3], visible: true, solid: true };
            Part { state, handle, slide: None }
        });
        self.parts = parts.collect();
    }

    pub(crate) fn reset_parts(&mut self) {
        for Part { state, handle, slide } in &mut self.parts {
            (state.offset, state.visible, state.solid, *slide) = ([0.0; 3], true, true, None);
            self.physics.bodies[*handle].set_enabled(true);
            self.physics.bodies[*handle].set_translation(Vec3::ZERO, true);
        }
        self.parts_changed();
    }

    pub(crate) fn parts_are_sliding(&self) -> bool {
        self.parts.iter().any(|part| part.slide.is_some())
    }

    pub(crate) fn slide_parts(&mut self) {
        if !self.parts_are_sliding() {
            return;
        }
        for part in &mut self.parts {
            let Some((target, steps)) = part.slide else { continue };
            let offset =
                if steps == 1 { target } else { Vec3::from(part.state.offset).lerp(target, 1.0 / steps as f32) };
            part.slide = (steps > 1).then(|| (target, steps - 1));
            part.state.offset = offset.to_array();
            let body = &mut self.physics.bodies[part.handle];
            // A part that jumps is put there: as a movement it would fling whatever it met.
            if part.state.solid && body.translation().distance(offset) < 0.5 {
                body.set_next_kinematic_translation(offset);
            } else {
                body.set_translation(offset, true);
            }
        }
        self.parts_changed();
    }

    fn parts_changed(&mut self) {
        self.was_rearranged = true;
        self.nav.set_parts(&self.changed_parts());
        self.entities.iter_mut().filter_map(|entity| entity.person_mut()).for_each(|person| person.resting = false);
    }
}
