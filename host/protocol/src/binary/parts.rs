//! The parts of a v2 state. Each is a difference from the part of that name in the baseline.

use std::sync::Arc;

use super::bits::{Reader, Writer};
use super::{Malformed, nearest, position_from, position_steps};
use crate::{PartState, PartTurn};

/// Of each number of a quaternion.
const STEPS_PER_ONE: f32 = 4096.0;

#[derive(Clone, PartialEq)]
pub(super) struct SteppedPart {
    name: Arc<str>,
    /// The offset, the rotation and the pivot. A part that isn't turned has zeros for the last two.
    channels: [i32; 10],
    visible: bool,
    solid: bool,
}

impl SteppedPart {
    fn of(part: &PartState) -> Self {
        let mut channels = [0; 10];
        channels[..3].copy_from_slice(&position_steps(part.offset));
        if let Some(turn) = part.turn {
            channels[3..7].copy_from_slice(&turn.rotation.map(|number| nearest(number * STEPS_PER_ONE)));
            channels[7..].copy_from_slice(&position_steps(turn.pivot));
        }
        Self { name: part.name.clone(), channels, visible: part.visible, solid: part.solid }
    }

    fn in_baseline(name: &Arc<str>, baseline: &[Self]) -> Self {
        let untouched = || Self { name: name.clone(), channels: [0; 10], visible: true, solid: true };
        baseline.iter().find(|part| part.name == *name).cloned().unwrap_or_else(untouched)
    }

    pub fn state(&self) -> PartState {
        let [x, y, z, qx, qy, qz, qw, px, py, pz] = self.channels;
        let rotation = [qx, qy, qz, qw].map(|steps| steps as f32);
        let length = rotation.iter().map(|number| number * number).sum::<f32>().sqrt();
        let turn = || PartTurn { rotation: rotation.map(|number| number / length), pivot: position_from([px, py, pz]) };
        PartState {
            name: self.name.clone(),
            offset: position_from([x, y, z]),
            visible: self.visible,
            solid: self.solid,
            turn: (length > 0.0).then(turn),
        }
    }
}

pub(super) fn write(parts: &[PartState], known: &mut Vec<SteppedPart>, out: &mut Writer<'_>) {
    if out.flag(!parts.iter().map(|part| &part.name).eq(known.iter().map(|part| &part.name))) {
        out.unsigned(parts.len() as u32);
        parts.iter().for_each(|part| out.text(&part.name));
        *known = parts.iter().map(|part| SteppedPart::in_baseline(&part.name, known)).collect();
    }
    for (now, before) in parts.iter().map(SteppedPart::of).zip(known) {
        if out.flag(now != *before) {
            out.all_signed(now.channels.iter().zip(before.channels).map(|(now, before)| now.wrapping_sub(before)));
            out.flag(now.visible);
            out.flag(now.solid);
            *before = now;
        }
    }
}

pub(super) fn read(known: &mut Vec<SteppedPart>, reader: &mut Reader<'_>) -> Result<(), Malformed> {
    if reader.flag()? {
        *known = reader.list(|reader| Ok(SteppedPart::in_baseline(&reader.text()?, known)))?;
    }
    for part in known {
        if reader.flag()? {
            let change: [i32; 10] = reader.all_signed()?;
            part.channels = std::array::from_fn(|index| part.channels[index].wrapping_add(change[index]));
            (part.visible, part.solid) = (reader.flag()?, reader.flag()?);
        }
    }
    Ok(())
}
