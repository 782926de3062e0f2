//! How long each seat stood idle.

use runhost_protocol::{Controls, Millis, SeatIndex};
use serde::{Deserialize, Serialize};

use crate::{Refusal, Rules};

/// A stick that moves less than this, in 127ths of its travel, only jitters.
const JITTER: u8 = 32;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Idling {
    /// The time since the seat was last active, less what was paused.
    stretch: Millis,
    /// What the ended stretches had beyond their free part.
    ended: Millis,
    excused: bool,
    pub excused_for: Millis,
    /// The controls when they last changed, so that a slow drift adds up and a jitter doesn't.
    controls: Controls,
    position: [f32; 3],
    /// Where the seat was last active.
    anchor: [f32; 3],
}

impl Idling {
    pub fn pass(&mut self, span: Millis) {
        if self.excused {
            self.excused_for += span;
        } else {
            self.stretch += span;
        }
    }

    pub fn total(&self, free: Millis) -> Millis {
        self.ended + self.stretch.since(free)
    }

    fn end_stretch(&mut self, free: Millis) {
        self.ended = self.total(free);
        self.stretch = Millis::ZERO;
        self.anchor = self.position;
    }
}

impl Rules {
    pub(crate) fn steer(&mut self, seat: SeatIndex, controls: &Controls) -> Result<(), Refusal> {
        let (held, free) = (self.inputs_held(), self.setup.timing.afk);
        let idling = &mut self.present_seat(seat)?.idling;
        let before = idling.controls;
        let stick_moved = (0..2).any(|axis| controls.movement[axis].abs_diff(before.movement[axis]) >= JITTER);
        if stick_moved || controls.jump != before.jump || controls.brake != before.brake {
            idling.controls = *controls;
            if !held {
                idling.end_stretch(free);
            }
        }
        Ok(())
    }

    pub(crate) fn moved(&mut self, seat: SeatIndex, position: [f32; 3], propelled: bool) {
        let (held, timing) = (self.inputs_held(), self.setup.timing);
        let Some(seat) = self.seats.get_mut(seat.index()) else { return };
        seat.idling.position = position;
        let squared: f32 = position.iter().zip(seat.idling.anchor).map(|(now, then)| (now - then) * (now - then)).sum();
        if propelled && !held && squared >= timing.afk_progress_m * timing.afk_progress_m {
            seat.idling.end_stretch(timing.afk);
        }
    }

    pub(crate) fn acted(&mut self, seat: SeatIndex) {
        let (held, free) = (self.inputs_held(), self.setup.timing.afk);
        self.seats.get_mut(seat.index()).filter(|_| !held).into_iter().for_each(|seat| seat.idling.end_stretch(free));
    }

    pub(crate) fn placed(&mut self, seat: SeatIndex, position: [f32; 3]) {
        if let Some(seat) = self.seats.get_mut(seat.index()) {
            (seat.idling.position, seat.idling.anchor) = (position, position);
        }
    }

    pub(crate) fn excuse(&mut self, seat: SeatIndex, excused: bool) {
        let Some(seat) = self.seats.get_mut(seat.index()) else { return };
        if std::mem::replace(&mut seat.idling.excused, excused) != excused {
            seat.idling.end_stretch(self.setup.timing.afk);
        }
    }
}
