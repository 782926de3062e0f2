//! What each input from outside does to the room.

use runhost_protocol::socket::{SeatState, ServerMessage};
use runhost_protocol::{EntityId, SeatIndex, binary, bounds};
use runhost_rules::{Input as RulesInput, Refusal};
use runhost_sandbox::wit::events::Action;
use runhost_sandbox::wit::widgets::Choice;
use runhost_world::Placement;

use crate::game::Game;
use crate::players::Player;
use crate::{Audience, Input, Target};

impl Game {
    pub fn apply(&mut self, input: &Input) -> Result<(), Refusal> {
        match *input {
            Input::Play { seat, input } => {
                let tick = self.tick;
                let is_newest = self.present(seat)?.link.take(input, tick);
                let mut sum = crc32fast::Hasher::new_with_initial(self.input_sum ^ self.now.0 as u32 ^ seat.0 << 24);
                sum.update(&binary::encode_input(&input));
                self.input_sum = sum.finalize();
                if is_newest {
                    self.ask(RulesInput::Steer { seat, controls: input.controls })?;
                }
            }
            Input::Connect { seat, loads } => {
                self.ask(RulesInput::Connect { seat, loads })?;
                self.players[seat.index()].link.reset();
            }
            Input::Drop(seat) => self.ask(RulesInput::Drop(seat))?,
            Input::Leave(seat) => self.ask(RulesInput::Leave(seat))?,
            Input::Silence { seat, silent } => {
                let link = &mut self.present(seat)?.link;
                link.in_backlog = std::mem::replace(&mut link.silent, silent) && !silent;
            }
            Input::Vote { seat, target, yes } => self.ask(RulesInput::Vote { seat, target, yes })?,
            Input::Pause { seat, paused } => self.ask(RulesInput::Pause { seat, paused })?,
            Input::Loaded { seat, ref map } if *map == self.map => self.ask(RulesInput::Loaded(seat))?,
            Input::Loaded { .. } => return Err(Refusal::BadTarget),
            Input::Action { seat, ref name, ref json } => {
                self.present(seat)?;
                let waiting = self.inbox.actions.iter().filter(|action| action.seat == seat.0).count();
                if !self.rules.round_is_live() || waiting >= bounds::ACTIONS_PER_TICK {
                    return Err(Refusal::NotLive);
                }
                if !self.players[seat.index()].pay_for_action(self.now, name.len() + json.len()) {
                    return Err(Refusal::TooMuch);
                }
                self.inbox.actions.push(Action { seat: seat.0, name: name.clone(), json: json.clone() });
            }
            Input::Choose { seat, ref key, ref id } => {
                self.present(seat)?;
                let waiting = self.inbox.choices.iter().filter(|choice| choice.seat == seat.0).count();
                if !self.rules.round_is_live() || waiting >= bounds::ACTIONS_PER_TICK {
                    return Err(Refusal::NotLive);
                }
                if !self.widgets.choose(seat, self.team_of(seat), key, id) {
                    return Err(Refusal::BadTarget);
                }
                self.inbox.choices.push(Choice { seat: seat.0, key: key.clone(), id: id.clone() });
                self.tell(RulesInput::Acted(seat));
            }
            Input::Ping { seat, position, entity } => {
                let (now, can_ping) = (self.now, self.simulation.players_ping());
                let player = self.present(seat)?;
                if !can_ping || !position.iter().all(|axis| axis.abs() <= bounds::WORLD_EXTENT_M) {
                    return Err(Refusal::BadTarget);
                } else if now < player.may_ping_at {
                    return Err(Refusal::TooMuch);
                }
                player.may_ping_at = now + bounds::PING_PAUSE;
                let entity = entity.filter(|&entity| self.world.get(entity).is_some());
                self.send(Audience::Team(self.team_of(seat)), ServerMessage::Ping { seat, position, entity });
            }
            Input::AddSeat(ref spec) => self.ask(RulesInput::AddSeat(spec.clone()))?,
            Input::AddSeats(ref specs) => self.ask(RulesInput::AddSeats(specs.clone()))?,
            Input::Kick(seat) => {
                self.ask(RulesInput::Kick(seat))?;
                self.note("kick", Some(seat), format!("{} is removed by the backend", self.name_of(seat)));
            }
            Input::End => self.ask(RulesInput::End)?,
            Input::Enter(ref spec) => self.ask(RulesInput::Enter(spec.clone()))?,
            Input::ReportSettled => self.ask(RulesInput::ReportSettled)?,
            Input::Restart => self.ask(RulesInput::Restart)?,
            Input::Hit { seat, ref target, damage } => {
                let by = self.players.get(seat.index()).ok_or(Refusal::NoSuchSeat)?.pawn.ok_or(Refusal::NotPresent)?;
                let target = self.find(target).ok_or(Refusal::BadTarget)?;
                self.world.damage(target, damage, Some(by)).map_err(|_| Refusal::BadTarget)?;
            }
            Input::Place { seat, position, yaw } => {
                let pawn = self.pawn_of(seat).ok_or(Refusal::NotPresent)?;
                let (moved, at) = (pawn.parent.unwrap_or(pawn.id), Placement { position: position.into(), yaw });
                if !(at.position.abs().max_element() <= bounds::WORLD_EXTENT_M
                    && at.position.is_finite()
                    && yaw.is_finite())
                {
                    return Err(Refusal::BadTarget);
                }
                let heading = pawn.placement().yaw;
                self.world.place(moved, at).map_err(|_| Refusal::BadTarget)?;
                self.turn_placed_pawn(moved, Some(heading));
                self.pawns_were_placed(moved);
            }
            // The room itself keeps the ticks.
            Input::SkipTicks { .. } => {}
        }
        Ok(())
    }

    fn ask(&mut self, input: RulesInput) -> Result<(), Refusal> {
        self.rules.handle(self.now, input)?;
        self.world.live = self.rules.round_is_live();
        self.players.resize_with(self.rules.seats().len(), Player::default);
        Ok(())
    }

    fn present(&mut self, seat: SeatIndex) -> Result<&mut Player, Refusal> {
        match self.rules.seats().get(seat.index()).ok_or(Refusal::NoSuchSeat)?.state {
            _ if self.rules.is_closed() => Err(Refusal::RoomClosed),
            SeatState::Present => Ok(&mut self.players[seat.index()]),
            SeatState::Gone => Err(Refusal::SeatGone),
            SeatState::Waiting | SeatState::Dropped => Err(Refusal::NotPresent),
        }
    }

    fn find(&self, target: &Target) -> Option<EntityId> {
        let found = match target {
            Target::Seat(seat) => self.pawn_of(*seat),
            Target::Named(name) => self.world.entities().iter().find(|entity| {
                !entity.is_pawn()
                    && !entity.is_dead()
                    && (*entity.kind == **name || entity.label.as_deref() == Some(name))
            }),
        };
        found.map(|entity| entity.id)
    }
}
