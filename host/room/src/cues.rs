//! What a client is told besides its states, so that it needn't guess: what it can use and carries, where parts and
//! props are going, and which way it has been turned. Nothing here changes the run.

use std::collections::BTreeMap;
use std::sync::Arc;

use runhost_protocol::socket::ServerMessage;
use runhost_protocol::{AbilityState, Gear, Motion, MotionChange, Mover, SeatIndex, Slide, Tick};
use runhost_world::Entity;

use crate::Audience;
use crate::game::Game;

impl Game {
    /// Before each state.
    pub fn announce_cues(&mut self) {
        let slide = |(name, to, steps): (&str, glam::Vec3, u32)| Slide {
            name: name.to_owned(),
            to: to.to_array(),
            ends_tick: Tick(self.tick.0 + steps),
        };
        let slides: Vec<Slide> = self.world.slides().map(slide).collect();
        if slides != self.told_slides {
            self.told_slides.clone_from(&slides);
            self.send(Audience::Everyone, ServerMessage::Slides { slides });
        }
        self.announce_motions();
        for seat in self.seat_indexes() {
            let pawn = self.pawn_of(seat);
            let usable = pawn.and_then(Entity::usable).filter(|_| !self.is_held(seat));
            let gear = pawn.map(|pawn| self.gear_of(pawn)).unwrap_or_default();
            let player = &mut self.players[seat.index()];
            let (is_news, turn) = (std::mem::replace(&mut player.usable, usable) != usable, player.untold_turn.take());
            if gear != player.gear {
                player.gear = gear.clone();
                self.send(Audience::Seat(seat), ServerMessage::Gear(gear));
            }
            if is_news {
                self.send(Audience::Seat(seat), ServerMessage::Usable { usable });
            }
            if let Some(yaw) = turn {
                self.send(Audience::Seat(seat), ServerMessage::Turn { yaw });
            }
        }
    }

    fn announce_motions(&mut self) {
        let edition = self.world.motions_edition();
        if std::mem::replace(&mut self.told_motions_edition, edition) == edition {
            return;
        }
        let now: BTreeMap<_, _> = self.world.motions().map(|(mover, motion)| (mover, motion.clone())).collect();
        let before = std::mem::replace(&mut self.told_motions, now);
        let is_new =
            |(mover, motion): &(&Mover, &Arc<Motion>)| before.get(mover).is_none_or(|old| !Arc::ptr_eq(old, motion));
        let stopped = before.keys().filter(|mover| !self.told_motions.contains_key(mover));
        let stopped = stopped.map(|mover| MotionChange { mover: mover.clone(), motion: None });
        let changes: Vec<_> = self.told_motions.iter().filter(is_new).map(started).chain(stopped).collect();
        if !changes.is_empty() {
            self.send(Audience::Everyone, ServerMessage::Motions { changes });
        }
    }

    fn gear_of(&self, pawn: &Entity) -> Gear {
        let in_steps = |steps: u32| Tick(self.tick.0 + steps);
        let ability =
            |(allowed, steps): (bool, u32)| AbilityState { allowed, ready_tick: (steps > 0).then(|| in_steps(steps)) };
        let mut gear = Gear { abilities: self.world.abilities_of(pawn).map(ability).collect(), ..Gear::default() };
        gear.locked_in = pawn.parent.and_then(|car| self.world.get(car)).is_some_and(Entity::is_locked);
        if pawn.has_own_weapons() {
            let (weapons, in_hand): (Vec<_>, Vec<_>) = pawn.weapons().unzip();
            (gear.weapons, gear.selected) =
                (Some(weapons), in_hand.into_iter().position(|is_it| is_it).unwrap_or(0) as u32);
            gear.reloaded_tick = pawn.reloaded_at_step().map(|step| in_steps(step.saturating_sub(self.world.steps())));
        }
        gear
    }

    /// For a new connection.
    pub fn cues_for(&self, seat: SeatIndex) -> impl Iterator<Item = ServerMessage> {
        let player = &self.players[seat.index()];
        let widgets = || player.widgets.iter().map(|widget| (**widget).clone()).collect();
        let motions = || self.told_motions.iter().map(started).collect();
        let messages = [
            player.usable.map(|usable| ServerMessage::Usable { usable: Some(usable) }),
            (!self.told_slides.is_empty()).then(|| ServerMessage::Slides { slides: self.told_slides.clone() }),
            (!self.told_motions.is_empty()).then(|| ServerMessage::Motions { changes: motions() }),
            (player.gear != Gear::default()).then(|| ServerMessage::Gear(player.gear.clone())),
            (!player.widgets.is_empty()).then(|| ServerMessage::Widgets { set: widgets(), removed: Vec::new() }),
        ];
        messages.into_iter().flatten()
    }
}

fn started((mover, motion): (&Mover, &Arc<Motion>)) -> MotionChange {
    MotionChange { mover: mover.clone(), motion: Some((**motion).clone()) }
}
