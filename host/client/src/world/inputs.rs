//! One link's inputs that the server has not yet applied, and the tick in which each is due.
//!
//! That tick comes from the clock's smoothed estimate, and not from each input's own acknowledgement. Jitter then costs
//! a correction only when the input changes.

use std::collections::VecDeque;

use runhost_protocol::{Controls, State};

use super::clock::Clock;

const KEPT: usize = 256;

struct Sent {
    seq: u32,
    controls: Controls,
    at: f64,
    due_tick: f64,
}

#[derive(Default)]
pub(super) struct SentInputs {
    applied: Controls,
    waiting: VecDeque<Sent>,
}

impl SentInputs {
    pub fn add(&mut self, seq: u32, controls: Controls, clock: &Clock, now: f64) {
        self.waiting.drain(..self.waiting.len().saturating_sub(KEPT - 1));
        self.waiting.push_back(Sent { seq, controls, at: now, due_tick: clock.own_tick(now).floor() + 1.0 });
    }

    pub fn acknowledge(&mut self, state: &State, clock: &mut Clock, now: f64) {
        while let Some(sent) = self.waiting.pop_front_if(|sent| sent.seq <= state.ack) {
            self.applied = sent.controls;
            if sent.seq == state.ack {
                clock.input_applied(state.ack_tick, sent.at, now);
            }
        }
    }

    /// The server ignores the look of what was sent before the player knew of a turn.
    pub fn turn(&mut self, look: [i16; 2]) {
        self.applied.look = look;
        self.waiting.iter_mut().for_each(|sent| sent.controls.look = look);
    }

    /// The controls of so many ticks after `state`, as the server will take them.
    pub fn due_after(&self, state: &State, ticks: u32) -> Vec<Controls> {
        let (mut held, mut abilities) = (self.applied, state.own.abilities_down);
        // A tick takes one change of the abilities, so one that was acknowledged may still be waiting.
        let mut changes: VecDeque<u16> = Some(held.verbs.abilities).filter(|it| *it != abilities).into_iter().collect();
        let mut waiting = self.waiting.iter().peekable();
        let controls_of = |ahead: u32| {
            let mut was_pressed = false;
            while let Some(next) = waiting.next_if(|sent| sent.due_tick <= f64::from(state.tick.0 + ahead)) {
                changes.extend(Some(next.controls.verbs.abilities).filter(|it| *it != held.verbs.abilities));
                (held, was_pressed) = (next.controls, was_pressed || next.controls.jump);
            }
            abilities = changes.pop_front().unwrap_or(abilities);
            let mut controls = Controls { jump: held.jump || was_pressed, ..held };
            controls.verbs.abilities = abilities;
            controls
        };
        (1..=ticks).map(controls_of).collect()
    }
}
