//! The input frame: 16 bytes, little-endian. In v2, one whose verbs aren't neutral has 4 more.

use std::ops::Deref;

use super::{INPUT_FRAME, INPUT_FRAME_2, Malformed};
use crate::{Controls, PlayerInput, Tick, Verbs};

pub struct InputFrame([u8; 20]);

impl Deref for InputFrame {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        if self.0[0] == INPUT_FRAME { &self.0[..16] } else { &self.0 }
    }
}

pub fn encode_input(input: &PlayerInput) -> InputFrame {
    let Controls { movement, look, fire, jump, interact, brake, verbs } = input.controls;
    let mut frame = [0; 20];
    frame[0] = if verbs == Verbs::default() { INPUT_FRAME } else { INPUT_FRAME_2 };
    frame[1] = u8::from(fire) | u8::from(jump) << 1 | u8::from(interact) << 2 | u8::from(brake) << 3;
    frame[2..4].copy_from_slice(&movement.map(i8::cast_unsigned));
    frame[4..6].copy_from_slice(&look[0].to_le_bytes());
    frame[6..8].copy_from_slice(&look[1].to_le_bytes());
    frame[8..12].copy_from_slice(&input.seq.unwrap_or(0).to_le_bytes());
    frame[12..16].copy_from_slice(&input.seen_tick.unwrap_or_default().0.to_le_bytes());
    frame[16] = u8::from(verbs.sprint) | u8::from(verbs.crouch) << 1 | u8::from(verbs.reload) << 2;
    frame[17] = verbs.weapon;
    frame[18..].copy_from_slice(&verbs.abilities.to_le_bytes());
    InputFrame(frame)
}

pub fn decode_input(frame: &[u8]) -> Result<PlayerInput, Malformed> {
    let (first, rest) = frame.split_first_chunk().ok_or(Malformed)?;
    let [kind, buttons, right, forward, y0, y1, p0, p1, s0, s1, s2, s3, t0, t1, t2, t3] = *first;
    let verbs = match (kind, rest) {
        (INPUT_FRAME, []) => Verbs::default(),
        (INPUT_FRAME_2, &[more, weapon, a0, a1]) => Verbs {
            sprint: more & 1 != 0,
            crouch: more & 2 != 0,
            reload: more & 4 != 0,
            weapon,
            abilities: u16::from_le_bytes([a0, a1]),
        },
        _ => return Err(Malformed),
    };
    let given = |bytes: [u8; 4]| Some(u32::from_le_bytes(bytes)).filter(|&value| value != 0);
    let pressed = |bit: u8| buttons >> bit & 1 == 1;
    Ok(PlayerInput {
        seq: given([s0, s1, s2, s3]),
        seen_tick: given([t0, t1, t2, t3]).map(Tick),
        controls: Controls {
            movement: [right, forward].map(u8::cast_signed),
            look: [i16::from_le_bytes([y0, y1]), i16::from_le_bytes([p0, p1])],
            fire: pressed(0),
            jump: pressed(1),
            interact: pressed(2),
            brake: pressed(3),
            verbs,
        },
    })
}
