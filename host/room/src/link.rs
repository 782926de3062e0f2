//! From the inputs of a seat's connection to the controls of each tick.

use std::collections::VecDeque;

use runhost_protocol::{Controls, PlayerInput, TICKS_PER_SECOND, TICKS_PER_STATE, Tick, Verbs, bounds};
use serde::{Deserialize, Serialize};

/// An input that was made this long ago comes from a stalled link's backlog.
const STALE_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// The longest that a turn overrules a player who moves its look.
const TURN_TICKS: u32 = TICKS_PER_SECOND;

/// What has come over the seat's present connection.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Link {
    pub latest: PlayerInput,
    /// The buttons that went down since the last tick, so that a press lasts at least one.
    pressed: Controls,
    /// What the abilities have changed to since. A tick takes one, so that every press and release is seen.
    ability_changes: VecDeque<u16>,
    is_new: bool,
    pub lag: u32,
    pub silent: bool,
    /// Until the next tick, what arrives is the backlog of a silence.
    pub in_backlog: bool,
    pub ack: u32,
    pub ack_tick: Tick,
    turn: Option<Turn>,
}

/// The mission has turned the pawn, and inputs that were made before the player saw that must not turn it back.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Turn {
    /// The first state that shows it.
    shown: Tick,
    /// What the player was sending.
    old_look: [i16; 2],
}

impl Turn {
    /// An input that doesn't say what it saw is taken to be old for as long as its look is.
    fn overrules(&self, input: &PlayerInput, tick: Tick) -> bool {
        let is_old_look = input.controls.look == self.old_look;
        let seen = input.seen_tick.filter(|seen| seen.0 > 0);
        seen.map_or(is_old_look, |seen| seen < self.shown && (is_old_look || tick.0 < self.shown.0 + TURN_TICKS))
    }
}

impl Link {
    /// A new connection counts its inputs afresh, and holds no key.
    pub fn reset(&mut self) {
        let controls = Controls { look: self.latest.controls.look, ..Controls::default() };
        *self = Self { latest: PlayerInput { controls, ..PlayerInput::default() }, ..Self::default() };
    }

    pub fn turn(&mut self, yaw: f32, tick: Tick) {
        let old_look = self.turn.map_or(self.latest.controls.look, |turn| turn.old_look);
        self.turn = Some(Turn { shown: Tick(tick.0.next_multiple_of(TICKS_PER_STATE)), old_look });
        self.latest.controls.set_look(yaw, 0.0);
    }

    /// False if the input is older than one already taken.
    pub fn take(&mut self, mut input: PlayerInput, tick: Tick) -> bool {
        if input.seq.zip(self.latest.seq).is_some_and(|(seq, last)| seq < last) {
            return false;
        }
        if input.seen_tick.is_some_and(|seen| seen.0 > 0 && tick.0.saturating_sub(seen.0) > STALE_TICKS) {
            (input.controls.fire, input.controls.interact, input.controls.verbs.abilities) = (false, false, 0);
        }
        self.turn = self.turn.filter(|turn| turn.overrules(&input, tick));
        if self.turn.is_some() {
            input.controls.look = self.latest.controls.look;
        }
        let (now, before) = (input.controls, self.latest.controls);
        if !self.in_backlog {
            self.pressed.fire |= now.fire && !before.fire;
            self.pressed.jump |= now.jump && !before.jump;
            self.pressed.brake |= now.brake && !before.brake;
            self.pressed.interact |= now.interact && !before.interact;
            if now.movement != [0; 2] && before.movement == [0; 2] {
                self.pressed.movement = now.movement;
            }
            self.press_verbs(now.verbs, before.verbs);
        }
        self.latest = PlayerInput { seq: input.seq.or(self.latest.seq), ..input };
        self.is_new = true;
        true
    }

    fn press_verbs(&mut self, now: Verbs, before: Verbs) {
        self.pressed.verbs.reload |= now.reload && !before.reload;
        if now.weapon != before.weapon && now.weapon != 0 {
            self.pressed.verbs.weapon = now.weapon;
        }
        if now.abilities != before.abilities && self.ability_changes.len() < bounds::WAITING_PRESSES {
            self.ability_changes.push_back(now.abilities);
        }
    }

    /// The controls for this tick, and whether fire has just gone down.
    pub fn controls_for(&mut self, tick: Tick) -> (Controls, bool) {
        if std::mem::take(&mut self.is_new) {
            (self.ack, self.ack_tick) = (self.latest.seq.unwrap_or(0), tick);
            self.lag = self.latest.seen_tick.filter(|seen| seen.0 > 0).map_or(0, |seen| tick.0.saturating_sub(seen.0));
        }
        let (held, pressed) = (self.latest.controls, std::mem::take(&mut self.pressed));
        let controls = Controls {
            movement: if held.movement == [0; 2] { pressed.movement } else { held.movement },
            look: held.look,
            fire: held.fire || pressed.fire,
            jump: held.jump || pressed.jump,
            brake: held.brake || pressed.brake,
            interact: pressed.interact,
            verbs: Verbs {
                reload: pressed.verbs.reload,
                weapon: pressed.verbs.weapon,
                abilities: self.ability_changes.pop_front().unwrap_or(held.verbs.abilities),
                ..held.verbs
            },
        };
        let in_backlog = std::mem::take(&mut self.in_backlog);
        (if in_backlog { controls.held() } else { controls }, pressed.fire)
    }
}
