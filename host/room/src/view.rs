//! What players and the platform are told of a room. Nothing here changes the run.

use std::sync::Arc;

use runhost_protocol::rooms::{RoomStatus, SeatStatus};
use runhost_protocol::scene::Scene;
use runhost_protocol::socket::{Clock, Gate, Hud, PhaseInfo, Roster, RosterSeat, SeatState, ServerMessage};
use runhost_protocol::widgets::Widget;
use runhost_protocol::{
    Blast, Entity, Gear, OwnMotion, PartState, Property, SeatIndex, Shot, State, Tick, Traits, Usable, bounds,
};
use runhost_world::Side;

use crate::game::Game;
use crate::show::Outlook;
use crate::{Audience, Room};

/// The whole world at one tick, from which each player's state is picked.
pub struct Frame {
    pub tick: Tick,
    /// In order of id.
    pub entities: Vec<Entity>,
    /// How far each of them reaches from its position.
    pub radii: Vec<f32>,
    /// The indexes of each that carries something and of that load, or of the load's load. In order.
    loads: Vec<(usize, usize)>,
    pub shots: Vec<Shot>,
    pub blasts: Vec<Blast>,
    pub parts: Vec<PartState>,
}

impl Room {
    /// The world, if a state has come due since the last call.
    pub fn take_frame(&mut self) -> Option<Frame> {
        std::mem::take(&mut self.frame_is_due).then(|| {
            let world = &mut self.game_mut().world;
            Frame { shots: std::mem::take(&mut world.shots), blasts: std::mem::take(&mut world.blasts), ..self.frame() }
        })
    }

    /// The world as it is now, without shots and blasts.
    pub fn frame(&self) -> Frame {
        let game = self.game();
        let health_of = |entity: &runhost_world::Entity| {
            entity.health.filter(|_| entity.is_dead() || !entity.is(Property::Invulnerable))
        };
        let entities = game.world.entities().iter().map(|entity| Entity {
            id: entity.id,
            position: entity.position.to_array(),
            rotation: entity.angles(),
            traits: Traits {
                kind: entity.kind.clone(),
                health: health_of(entity).map(|health| whole(health.now)),
                max_health: health_of(entity).map(|health| whole(health.full)),
                team: if let Side::Team(team) = entity.side { Some(team) } else { None },
                seat: entity.seat(),
                parent: entity.parent,
                place: entity.place().map(|place| place as u32),
                hostile: entity.side == Side::Hostile,
                label: entity.label.clone(),
                prompt: entity.prompt.clone(),
                crouching: entity.is_crouching(),
                disguise: entity.disguise().cloned(),
                weapon: entity.has_own_weapons().then(|| entity.weapon_in_hand().cloned().unwrap_or_default()),
                properties: entity.public_overrides().cloned(),
            },
        });
        // After a stretch without ticks the last one is long past, and a client sets its clock by this.
        let tick = self.next_tick.map_or(game.tick, |next| Tick(next.0 - 1));
        let entities: Vec<_> = entities.collect();
        let carrier_of = |load: &usize| {
            entities[*load].traits.parent.and_then(|id| entities.binary_search_by_key(&id, |entity| entity.id).ok())
        };
        let carriers_of =
            |load| std::iter::successors(carrier_of(&load), carrier_of).map(move |carrier| (carrier, load));
        let mut loads: Vec<_> = (0..entities.len()).flat_map(carriers_of).collect();
        loads.sort_unstable();
        let radius = |entity: &runhost_world::Entity| entity.half_size().length();
        Frame {
            tick,
            entities,
            radii: game.world.entities().iter().map(radius).collect(),
            loads,
            shots: Vec::new(),
            blasts: Vec::new(),
            parts: game.world.changed_parts(),
        }
    }

    /// A seat's state without its entities, which are put into `seen` instead of being copied.
    pub fn view<'a>(&self, frame: &'a Frame, seat: SeatIndex, seen: &mut Vec<&'a Entity>) -> State {
        let game = self.game();
        let (player, team) = (&game.players[seat.index()], game.team_of(seat));
        let pawn = game.pawn_of(seat);
        let driven = pawn.filter(|pawn| pawn.place() == Some(0)).and_then(|pawn| game.world.get(pawn.parent?));
        let you = driven.or(pawn);
        let watching = game.watched_by(seat);
        let eye = watching.or(pawn).map(|focus| focus.position);
        let (eye, camera) = match game.outlook_of(seat) {
            Outlook::Usual => (eye, None),
            Outlook::AlsoNear(camera) => (eye, Some(camera)),
            Outlook::Everything => (None, None),
        };
        let reach = if eye.is_some() { bounds::VIEW_DISTANCE_M } else { f32::INFINITY };
        let eyes = [eye, camera.or(eye)].map(Option::unwrap_or_default);
        let is_near = |at: [f32; 3]| eyes.iter().any(|eye| eye.distance_squared(at.into()) <= reach * reach);
        let is_followed = |entity: &Entity| {
            entity.traits.seat.is_some() && entity.traits.team == Some(team)
                || player.hud.markers.iter().any(|marker| marker.entity == Some(entity.id))
        };
        // Whatever carries something that is seen is seen too.
        let carries_what_is_seen = |index: usize| {
            let from = frame.loads.partition_point(|(carrier, _)| *carrier < index);
            let loads = frame.loads[from..].iter().take_while(|(carrier, _)| *carrier == index);
            loads.map(|(_, load)| &frame.entities[*load]).any(|load| is_near(load.position) || is_followed(load))
        };
        seen.clear();
        let is_seen = |(index, entity): &(usize, &Entity)| {
            is_near(entity.position) || is_followed(entity) || carries_what_is_seen(*index)
        };
        seen.extend(frame.entities.iter().enumerate().filter(is_seen).map(|(_, entity)| entity));
        let mut own = OwnMotion { held: game.is_held(seat), ..you.map(|you| you.own_motion()).unwrap_or_default() };
        pawn.into_iter().for_each(|pawn| game.world.tell_verbs(pawn, &mut own));
        State {
            tick: frame.tick,
            ack: player.link.ack,
            ack_tick: player.link.ack_tick,
            you: you.map(|you| you.id),
            watching: watching.map(|watched| watched.id),
            own,
            entities: Vec::new(),
            shots: frame.shots.iter().filter(|shot| is_near(shot.from) || is_near(shot.to)).copied().collect(),
            parts: frame.parts.clone(),
            blasts: frame.blasts.iter().filter(|blast| is_near(blast.position)).copied().collect(),
            step: (!game.told_motions.is_empty()).then(|| game.world.steps()),
        }
    }

    /// Where a seat sees the world from. `None` if a camera of the mission's may be anywhere.
    pub fn eye(&self, seat: SeatIndex) -> Option<[f32; 3]> {
        let game = self.game();
        let focus = game.watched_by(seat).or(game.pawn_of(seat))?;
        matches!(game.outlook_of(seat), Outlook::Usual).then(|| focus.position.to_array())
    }

    /// A seat's state, whole.
    pub fn state(&self, frame: &Frame, seat: SeatIndex) -> State {
        let mut seen = Vec::new();
        let state = self.view(frame, seat, &mut seen);
        State { entities: seen.into_iter().cloned().collect(), ..state }
    }

    /// What a connection needs to catch up, after its welcome and before its first state.
    pub fn greeting(&self, seat: SeatIndex) -> Vec<ServerMessage> {
        let (game, team) = (self.game(), self.game().team_of(seat));
        let mut messages = vec![
            ServerMessage::Phase(game.phase_info()),
            ServerMessage::Roster(game.roster()),
            ServerMessage::Hud(self.hud(seat).clone()),
        ];
        messages.extend(
            game.boards.data_for(seat, team).into_iter().map(|(name, value)| ServerMessage::Data { name, value }),
        );
        messages.extend(game.cues_for(seat).chain(game.show_for(seat)));
        messages.extend(game.rules.open_vote(game.rules.seats()[seat.index()].spec.team).map(ServerMessage::Vote));
        messages
    }

    pub fn hud(&self, seat: SeatIndex) -> &Hud {
        &self.game().players[seat.index()].hud
    }

    pub fn widgets(&self, seat: SeatIndex) -> &[Arc<Widget>] {
        &self.game().players[seat.index()].widgets
    }

    pub fn gear(&self, seat: SeatIndex) -> &Gear {
        &self.game().players[seat.index()].gear
    }

    pub fn usable(&self, seat: SeatIndex) -> Option<Usable> {
        self.game().players[seat.index()].usable
    }

    pub fn is_in(&self, audience: Audience, seat: SeatIndex) -> bool {
        match audience {
            Audience::Voters(team) => self.rules().seats()[seat.index()].spec.team == team,
            _ => Audience::of(seat, self.game().team_of(seat)).contains(&audience),
        }
    }

    pub fn map(&self) -> &str {
        &self.game().map
    }

    pub fn scene(&self) -> Scene {
        self.package().scene(self.map(), self.simulation())
    }

    pub fn status(&self, id: &str) -> RoomStatus {
        let rules = self.rules();
        let is_run = !rules.is_level();
        let seats = self.game().seat_indexes().zip(rules.seats()).map(|(index, seat)| SeatStatus {
            seat: index,
            account: seat.spec.account.clone(),
            team: seat.spec.team,
            state: seat.state,
            bot: seat.spec.bot,
            voted_out: seat.was_voted_out(),
        });
        RoomStatus {
            id: id.to_owned(),
            mission: rules.setup().mission.id.clone(),
            digest: Some(rules.setup().digest),
            players: rules.seats().iter().filter(|seat| seat.is_present_player()).count() as u32,
            capacity: rules.level_places() as u32,
            run: is_run.then(|| rules.setup().run.clone()),
            phase: is_run.then(|| rules.phase()),
            open: is_run.then(|| rules.open_seats()),
            confirmed: false,
            barred: Vec::new(),
            seats: Some(seats.filter(|seat| is_run || seat.state == SeatState::Present).collect()),
        }
    }
}

/// Rounds up without the library call that `f32::ceil` is on baseline x86-64.
fn whole(health: f32) -> u32 {
    let below = health as u32;
    below + u32::from((below as f32) < health)
}

impl Game {
    /// A name never falls back on the account, which is the backend's business and not other players'.
    pub fn name_of(&self, seat: SeatIndex) -> String {
        let spec = &self.rules.seats()[seat.index()].spec;
        spec.name.clone().unwrap_or_else(|| format!("{} {}", if spec.bot { "Bot" } else { "Player" }, seat.0 + 1))
    }

    pub fn watched_by(&self, seat: SeatIndex) -> Option<&runhost_world::Entity> {
        let player = &self.players[seat.index()];
        if self.pawn_of(seat).is_some_and(|pawn| !pawn.is_dead()) {
            return None;
        }
        let teammates = self.seat_indexes().filter(|&other| self.team_of(other) == self.team_of(seat));
        let living: Vec<_> = teammates.filter_map(|other| self.pawn_of(other)).filter(|pawn| !pawn.is_dead()).collect();
        living.get(player.watch_turn.checked_rem(living.len())?).copied()
    }

    fn phase_info(&self) -> PhaseInfo {
        PhaseInfo { haste: self.rules.round_is_live() && self.clock.is_haste(), ..self.rules.phase_info_at(self.now) }
    }

    pub fn announce_phase(&mut self) {
        let info = self.phase_info();
        let before = self.told_phase.replace(info);
        if before.map(|before| before.phase) != Some(info.phase) {
            self.note("phase", None, format!("{:?}", info.phase).to_lowercase());
        } else if info.gate == Some(Gate::Live) && before.is_some_and(|before| before.gate != info.gate) {
            self.note("round", None, format!("round {} is live", info.round));
        }
        if before != Some(info) {
            self.send(Audience::Everyone, ServerMessage::Phase(info));
        }
    }

    fn roster(&self) -> Roster {
        let seats = self.seat_indexes().zip(self.rules.seats().iter().zip(&self.players));
        let shown = seats.filter(|(_, (seat, _))| !self.rules.is_level() || seat.state == SeatState::Present);
        let seats = shown.map(|(index, (seat, player))| RosterSeat {
            seat: index,
            name: self.name_of(index),
            team: seat.spec.team,
            bot: seat.spec.bot,
            state: seat.state,
            pawn: player.pawn,
            scores: player.scores.clone(),
            plays_for: player.plays_for,
            place: seat.place,
        });
        Roster { seats: seats.collect(), teams: self.team_scores.clone() }
    }

    /// Sends the roster and each HUD that has changed. What a mission changes every tick goes out with the states.
    pub fn announce_changes(&mut self, with_state: bool) {
        let (tick, is_over) = (self.tick, !self.is_running());
        let seat_changed = self.roster_due == Some(Tick(0));
        if self.roster_due.take_if(|due| *due <= tick || is_over).is_some() {
            self.send(Audience::Everyone, ServerMessage::Roster(self.roster()));
        }
        if with_state {
            self.announce_cues();
        }
        // No state follows the run's last tick.
        if with_state || is_over {
            self.announce_show();
        }
        if !with_state && !seat_changed {
            return;
        }
        self.announce_widgets(seat_changed);
        self.boards.drop_markers_of_gone(|id| self.world.get(id).is_some());
        let offset = self.rules.round_is_live().then(|| (tick.0 + 1).saturating_sub(self.clock.total_ticks));
        let offset_moved = std::mem::replace(&mut self.boards.clock_offset, offset) != offset;
        if !std::mem::take(&mut self.boards.changed) && !offset_moved && !seat_changed {
            return;
        }
        let round_clock = self
            .clock
            .ticks_left()
            .map(|left| Clock { label: String::new(), ends_tick: Tick(self.clock.total_ticks + left) });
        for seat in self.seat_indexes() {
            let hud = self.boards.hud_for(seat, self.team_of(seat), round_clock.clone());
            if hud != self.players[seat.index()].hud {
                self.players[seat.index()].hud = hud.clone();
                self.send(Audience::Seat(seat), ServerMessage::Hud(hud));
            }
        }
    }
}
