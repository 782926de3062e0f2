//! Each seat's pawn, and the input that steers it.

use std::sync::Arc;

use runhost_artifact::manifest::PAWN_KIND;
use runhost_protocol::saving::as_json;
use runhost_protocol::socket::{Gate, Hud, SeatState};
use runhost_protocol::widgets::Widget;
use runhost_protocol::{EntityId, Gear, Millis, Property, Scores, SeatIndex, TeamIndex, Tick, Usable, bounds};
use runhost_rules::Input as RulesInput;
use runhost_world::{Class, Entity, Placement, Side};
use serde::{Deserialize, Serialize};

use crate::game::Game;
use crate::link::Link;

/// A stick nearer to rest than this, in 127ths, moves nothing on purpose.
const DEAD_ZONE: u8 = 12;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Player {
    /// Given on arrival, and the same for the whole run. The pawn is in the world only while it is spawned.
    pub pawn: Option<EntityId>,
    pub pawn_kind: Option<String>,
    pub spawn: Option<Placement>,
    /// Instead of the roster's team.
    pub plays_for: Option<TeamIndex>,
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
    pub may_ping_at: Millis,
    /// What it was last sent.
    #[serde(with = "as_json")]
    pub hud: Hud,
    #[serde(with = "as_json")]
    pub usable: Option<Usable>,
    #[serde(with = "as_json")]
    pub gear: Gear,
    #[serde(with = "as_json")]
    pub widgets: Vec<Arc<Widget>>,
    /// The heading that it has been turned to since the last state.
    pub untold_turn: Option<f32>,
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
        self.link.turn(yaw, tick);
        self.untold_turn = Some(self.link.latest.controls.yaw());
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
                    self.widgets.forget(seat);
                    self.show.forget_seat(seat);
                }
            }
            _ => {}
        }
    }

    /// Drops what the mission set for the seats in the last round.
    pub fn forget_round(&mut self) {
        for seat in self.seat_indexes() {
            let player = &mut self.players[seat.index()];
            (player.spawn, player.respawn_at, player.excused_by_mission) = (None, None, false);
            self.set_team(seat, self.rules.seats()[seat.index()].spec.team);
        }
    }

    pub fn set_team(&mut self, seat: SeatIndex, team: TeamIndex) {
        let (player, own) = (&mut self.players[seat.index()], self.rules.seats()[seat.index()].spec.team);
        let plays_for = Some(team).filter(|&team| team != own);
        let before = std::mem::replace(&mut player.plays_for, plays_for);
        if before != plays_for {
            self.show.change_team(seat, [before.unwrap_or(own), team]);
            player.pawn.into_iter().for_each(|pawn| self.world.set_pawn_side(pawn, Side::Team(team)));
            (self.roster_due, self.boards.changed, self.widgets.changed) = (Some(self.tick.next()), true, true);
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
        self.show.forget_entity(pawn);
        if player.spawn.is_some() && self.simulation.placing_turns_pawns() {
            player.turn(at.yaw, self.tick);
        }
        player.link.latest.controls.set_look(at.yaw, 0.0);
        match self.world.spawn_pawn(pawn, player.pawn_kind.as_deref().unwrap_or(PAWN_KIND), side, at) {
            Ok(()) => {
                self.world.set_seat(pawn, seat);
                self.pawns_were_placed(pawn);
            }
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
                self.world.set_use_key(pawn, !is_held && (controls.interact || player.link.latest.controls.interact));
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

    /// A seat is excused while it is out with no respawn to come, is frozen, is part of the way through a use that
    /// takes holding, or while the mission says so.
    pub fn update_excuses(&mut self) {
        if !matches!(self.rules.gate(), Some(Gate::Live | Gate::EndGrace)) {
            return;
        }
        for seat in self.seat_indexes() {
            let player = &self.players[seat.index()];
            let pawn = self.pawn_of(seat);
            let is_out = pawn.is_none_or(Entity::is_dead) && player.respawn_at.is_none();
            let must_stand = pawn.is_some_and(|pawn| pawn.is(Property::Frozen) || self.world.is_busy(pawn));
            let excused = is_out || must_stand || player.excused_by_mission;
            if excused != player.excused && self.rules.seats()[seat.index()].state == SeatState::Present {
                self.players[seat.index()].excused = excused;
                self.tell(RulesInput::Excuse { seat, excused });
            }
        }
    }
}
