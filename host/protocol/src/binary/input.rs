//! The input frame: 16 bytes, little-endian.

use super::{INPUT_FRAME, Malformed};
use crate::{Controls, PlayerInput, Tick};

pub fn encode_input(input: &PlayerInput) -> [u8; 16] {
    let Controls { movement, look, fire, jump, interact, brake } = input.controls;
    let mut frame = [0; 16];
    frame[0] = INPUT_FRAME;
    frame[1] = u8::from(fire) | u8::from(jump) << 1 | u8::from(interact) << 2 | u8::from(brake) << 3;
    frame[2..4].copy_from_slice(&movement.map(i8::cast_unsigned));
    frame[4..6].copy_from_slice(&look[0].to_le_bytes());
    frame[6..8].copy_from_slice(&look[1].to_le_bytes());
    frame[8..12].copy_from_slice(&input.seq.unwrap_or(0).to_le_bytes());
    frame[12..].copy_from_slice(&input.seen_tick.unwrap_or_default().0.to_le_bytes());
    frame
}

pub fn decode_input(frame: &[u8]) -> Result<PlayerInput, Malformed> {
    let &[INPUT_FRAME, buttons, right, forward, y0, y1, p0, p1, s0, s1, s2, s3, t0, t1, t2, t3] = frame else {
        return Err(Malformed);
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
        },
    })
}
