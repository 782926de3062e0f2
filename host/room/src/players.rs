//! Each seat's pawn, and the input that steers it.

use runhost_artifact::manifest::PAWN_KIND;
use runhost_protocol::socket::{Gate, Hud, SeatState};
use runhost_protocol::{
    Controls, EntityId, Millis, PlayerInput, Scores, SeatIndex, TICKS_PER_SECOND, TICKS_PER_STATE, Tick, Usable, bounds,
};
use runhost_rules::Input as RulesInput;
use runhost_world::{Class, Entity, Placement, Side};

use crate::game::Game;

/// A stick nearer to rest than this, in 127ths, moves nothing on purpose.
const DEAD_ZONE: u8 = 12;
/// An input that was made this long ago comes from a stalled link's backlog.
const STALE_TICKS: u32 = 2 * TICKS_PER_SECOND;
/// The longest that a turn overrules a player who moves its look.
const TURN_TICKS: u32 = TICKS_PER_SECOND;

#[derive(Default)]
pub(crate) struct Player {
    /// Given on arrival, and the same for the whole run. The pawn is in the world only while it is spawned.
    pub pawn: Option<EntityId>,
    pub pawn_kind: Option<String>,
    pub spawn: Option<Placement>,
    /// In the mission's ticks.
    pub respawn_at: Option<u32>,
    pub excused_by_mission: bool,
    /// What the rules were last told.
    excused: bool,
    /// Which of its living teammates it watches, counting round.
    pub watch_turn: usize,
    pub scores: Scores,
    pub link: Link,
    /// When the bytes of its actions so far will have been earned. It outlasts a connection.
    actions_paid_at: Millis,
    /// What it was last sent.
    pub hud: Hud,
    pub usable: Option<Usable>,
    /// The heading that it has been turned to since the last state.
    pub untold_turn: Option<f32>,
}

/// What has come over the seat's present connection.
#[derive(Default)]
pub(crate) struct Link {
    latest: PlayerInput,
    /// The buttons that went down since the last tick, so that a press lasts at least one.
    pressed: Controls,
    is_new: bool,
    lag: u32,
    pub silent: bool,
    /// Until the next tick, what arrives is the backlog of a silence.
    pub in_backlog: bool,
    pub ack: u32,
    pub ack_tick: Tick,
    turn: Option<Turn>,
}

/// The mission has turned the pawn, and inputs that were made before the player saw that must not turn it back.
#[derive(Clone, Copy)]
struct Turn {
    /// The first state that shows it.
    shown: Tick,
    /// What the player was sending.
    old_look: [i16; 2],
}

impl Player {
    /// False if the seat has used up what it may send.
    pub fn pay_for_action(&mut self, now: Millis, bytes: usize) -> bool {
        let paid_at =
            self.actions_paid_at.max(now) + Millis((bytes as u64 * 1000).div_ceil(bounds::ACTION_BYTES_PER_SECOND));
        let can_pay = paid_at <= now + Millis::from_secs(bounds::ACTION_BURST_SECONDS);
        self.actions_paid_at = if can_pay { paid_at } else { self.actions_paid_at };
        can_pay
    }

    fn turn(&mut self, yaw: f32, tick: Tick) {
        let old_look = self.link.turn.map_or(self.link.latest.controls.look, |turn| turn.old_look);
        self.link.turn = Some(Turn { shown: Tick(tick.0.next_multiple_of(TICKS_PER_STATE)), old_look });
        self.link.latest.controls.set_look(yaw, 0.0);
        self.untold_turn = Some(self.link.latest.controls.yaw());
    }

    pub fn forget_round(&mut self) {
        (self.spawn, self.respawn_at, self.excused_by_mission) = (None, None, false);
    }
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

    /// False if the input is older than one already taken.
    pub fn take(&mut self, mut input: PlayerInput, tick: Tick) -> bool {
        if input.seq.zip(self.latest.seq).is_some_and(|(seq, last)| seq < last) {
            return false;
        }
        if input.seen_tick.is_some_and(|seen| seen.0 > 0 && tick.0.saturating_sub(seen.0) > STALE_TICKS) {
            (input.controls.fire, input.controls.interact) = (false, false);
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
        }
        self.latest = PlayerInput { seq: input.seq.or(self.latest.seq), ..input };
        self.is_new = true;
        true
    }

    /// The controls for this tick, and whether fire has just gone down.
    fn controls_for(&mut self, tick: Tick) -> (Controls, bool) {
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
        };
        let in_backlog = std::mem::take(&mut self.in_backlog);
        (if in_backlog { controls.held() } else { controls }, pressed.fire)
    }
}

impl Game {
    /// The seat's pawn, if that is in the world.
    pub fn pawn_of(&self, seat: SeatIndex) -> Option<&Entity> {
        self.world.get(self.players.get(seat.index())?.pawn?)
    }

    pub fn seat_of(&self, pawn: EntityId) -> Option<SeatIndex> {
        self.seat_indexes().find(|seat| self.players[seat.index()].pawn == Some(pawn))
    }

    pub fn is_held(&self, seat: SeatIndex) -> bool {
        let is_away = self.rules.seats()[seat.index()].state != SeatState::Present;
        self.rules.inputs_held() || is_away || self.players[seat.index()].link.silent
    }

    pub fn seat_changed(&mut self, seat: SeatIndex) {
        self.players.resize_with(self.rules.seats().len(), Player::default);
        (self.roster_due, self.open_seats_are_stale) = (Some(Tick(0)), true);
        match self.rules.seats()[seat.index()].state {
            SeatState::Present if self.players[seat.index()].pawn.is_none() => {
                self.players[seat.index()].pawn = Some(self.world.new_id());
                // While the run gathers, the pawn stands at its spawn point for the others to see.
                if self.rules.gate().is_none() {
                    self.put_pawn(seat);
                }
            }
            SeatState::Gone => {
                self.players[seat.index()].pawn.into_iter().for_each(|pawn| self.world.discard(pawn));
                self.players[seat.index()].respawn_at = None;
                if self.rules.is_level() {
                    self.players[seat.index()] = Player::default();
                    self.boards.forget(seat);
                }
            }
            _ => {}
        }
    }

    /// Before the wave: every seat that may still play owns a pawn id, and nothing in the world holds one.
    pub fn reassert_owners(&mut self) {
        for (seat, player) in self.rules.seats().iter().zip(&mut self.players) {
            if matches!(seat.state, SeatState::Present | SeatState::Dropped) {
                let pawn = *player.pawn.get_or_insert_with(|| self.world.new_id());
                self.world.discard(pawn);
            }
        }
    }

    pub fn put_pawn(&mut self, seat: SeatIndex) {
        let (at, side) = (self.spawn_point(seat), Side::Team(self.team_of(seat)));
        let player = &mut self.players[seat.index()];
        let Some(pawn) = player.pawn else { return };
        player.respawn_at = None;
        if player.spawn.is_some() && self.simulation.placing_turns_pawns() {
            player.turn(at.yaw, self.tick);
        }
        player.link.latest.controls.set_look(at.yaw, 0.0);
        match self.world.spawn_pawn(pawn, player.pawn_kind.as_deref().unwrap_or(PAWN_KIND), side, at) {
            Ok(()) => self.pawns_were_placed(pawn),
            Err(why) => self.fail(why),
        }
    }

    /// The first of its team's spawn points that nobody stands on, starting from its own.
    fn spawn_point(&self, seat: SeatIndex) -> Placement {
        let (team, player) = (self.team_of(seat), &self.players[seat.index()]);
        let points: Vec<Placement> = self.world.terrain().map().spawns_of(team).into_iter().map(Into::into).collect();
        let rank = self.seat_indexes().filter(|&other| other < seat && self.team_of(other) == team).count();
        let in_turn = || points.iter().cycle().skip(rank).take(points.len().min(64)).copied();
        let is_free = |point: &Placement| {
            let mut others = self.world.entities().iter().filter(|e| Some(e.id) != player.pawn && !e.is_dead());
            others.all(|other| other.class() == Class::Prop || other.position.distance(point.position) > 1.0)
        };
        player.spawn.or_else(|| in_turn().find(is_free)).or_else(|| in_turn().next()).unwrap_or_default()
    }

    /// Being put somewhere is not going there, for a pawn or for those in a car.
    pub fn pawns_were_placed(&mut self, placed: EntityId) {
        for seat in self.seat_indexes() {
            if let Some(pawn) = self.pawn_of(seat).filter(|pawn| pawn.id == placed || pawn.parent == Some(placed)) {
                self.tell(RulesInput::Placed { seat, position: pawn.position.to_array() });
            }
        }
    }

    /// If what was placed is a pawn, it keeps its new heading. One that faces as it did looks round freely.
    pub fn turn_placed_pawn(&mut self, placed: EntityId, heading_before: Option<f32>) {
        let heading = self.world.get(placed).map(|pawn| pawn.placement().yaw);
        let turned = heading.filter(|_| heading != heading_before && self.simulation.placing_turns_pawns());
        if let Some((yaw, seat)) = turned.zip(self.seat_of(placed)) {
            self.players[seat.index()].turn(yaw, self.tick);
        }
    }

    pub fn take_due_respawns(&mut self) -> Vec<SeatIndex> {
        let now = self.clock.total_ticks;
        self.seat_indexes()
            .filter(|seat| self.players[seat.index()].respawn_at.take_if(|due| *due <= now).is_some())
            .collect()
    }

    pub fn apply_controls(&mut self) {
        for seat in self.seat_indexes() {
            let is_held = self.is_held(seat);
            let player = &mut self.players[seat.index()];
            let (controls, fire_went_down) = player.link.controls_for(self.tick);
            player.watch_turn = player.watch_turn.wrapping_add(fire_went_down.into());
            if let Some(pawn) = player.pawn {
                self.world.set_controls(pawn, if is_held { controls.held() } else { controls }, player.link.lag);
            }
        }
    }

    /// Tells the rules where each pawn is, and whether a key is what moves it.
    pub fn follow_pawns(&mut self) {
        for seat in self.seat_indexes() {
            let Some(pawn) = self.pawn_of(seat) else { continue };
            let controls = self.players[seat.index()].link.latest.controls;
            let [right, forward] = controls.movement.map(|axis| axis.unsigned_abs() > DEAD_ZONE);
            let holds_key = match pawn.place() {
                None => right || forward,
                Some(0) => forward && !controls.brake,
                Some(_) => false,
            };
            let propelled = holds_key && !pawn.is_dead() && !self.is_held(seat);
            self.tell(RulesInput::Moved { seat, position: pawn.position.to_array(), propelled });
        }
    }

    /// A seat is excused while it is out with no respawn to come, or while the mission says so.
    pub fn update_excuses(&mut self) {
        if !matches!(self.rules.gate(), Some(Gate::Live | Gate::EndGrace)) {
            return;
        }
        for seat in self.seat_indexes() {
            let player = &self.players[seat.index()];
            let is_out = self.pawn_of(seat).is_none_or(Entity::is_dead) && player.respawn_at.is_none();
            let excused = is_out || player.excused_by_mission;
            if excused != player.excused && self.rules.seats()[seat.index()].state == SeatState::Present {
                self.players[seat.index()].excused = excused;
                self.tell(RulesInput::Excuse { seat, excused });
            }
        }
    }
}
