//! Inputs over a link that loses, repeats and reorders.
//!
//! Every datagram starts at the oldest input that the server isn't known to have. So whichever arrives, the server can
//! go on from the last one that it took, and skips no press.

use crate::{Controls, Millis, PlayerInput, Verbs, bounds};

/// Two ticks: a room sees a key go down twice only if a tick between them sees it up.
const BETWEEN_PRESSES: Millis = Millis(34);

/// The client's end.
#[derive(Default)]
pub struct InputSender {
    waiting: Vec<PlayerInput>,
}

impl InputSender {
    pub fn push(&mut self, input: PlayerInput) {
        if self.waiting.len() >= bounds::DATAGRAM_INPUTS {
            self.waiting.dedup_by_key(|input| input.controls.keys());
        }
        self.waiting.push(input);
    }

    pub fn acknowledge(&mut self, taken: u32) {
        self.waiting.retain(|input| input.seq > Some(taken));
    }

    /// Those of the next datagram.
    pub fn due(&self) -> Vec<PlayerInput> {
        self.waiting.iter().take(bounds::DATAGRAM_INPUTS).copied().collect()
    }
}

/// The server's end.
#[derive(Default)]
pub struct InputTaker {
    taken: u32,
    last: Controls,
    /// For each of [`presses`], when it may next happen.
    free_at: [Millis; 6],
}

impl InputTaker {
    pub fn taken(&self) -> u32 {
        self.taken
    }

    /// Leaves those that count now. After a burst of losses, a second press waits for a later datagram.
    pub fn sift(&mut self, inputs: &mut Vec<PlayerInput>, now: Millis) {
        let mut must_wait = false;
        inputs.retain(|input| {
            let Some(seq) = input.seq.filter(|seq| *seq > self.taken) else { return false };
            let pressed = presses(self.last, input.controls);
            must_wait |= pressed.iter().zip(self.free_at).any(|(&is_pressed, free_at)| is_pressed && now < free_at);
            if !must_wait {
                (self.taken, self.last) = (seq, input.controls);
                let times = self.free_at.iter_mut().zip(pressed);
                times.filter(|(_, is_pressed)| *is_pressed).for_each(|(free_at, _)| *free_at = now + BETWEEN_PRESSES);
            }
            !must_wait
        });
    }
}

/// Abilities aren't among them: a room queues each change of those.
fn presses(before: Controls, now: Controls) -> [bool; 6] {
    let Verbs { reload, weapon, .. } = now.verbs;
    [
        now.fire && !before.fire,
        now.jump && !before.jump,
        now.interact && !before.interact,
        now.brake && !before.brake,
        reload && !before.verbs.reload,
        weapon != 0 && weapon != before.verbs.weapon,
    ]
}
