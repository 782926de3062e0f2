//! The part of encoding that is the same for all of a room's players, done once for each state.

use std::f32::consts::TAU;

use super::{Channels, STEPS_PER_TURN, channels_of, combine};
use crate::bounds::EXACT_WITHIN_M;
use crate::cache::fetch;
use crate::{Entity, EntityId, Traits};

/// Further than anything is from anything.
const EVERYWHERE_M: f32 = 1e9;

/// A room's entities in steps. One that is kept from state to state also knows whose traits have changed.
#[derive(Default)]
pub struct Snapshot {
    pub(super) entities: Vec<Stepped>,
    pub(super) movements: Vec<Movement>,
    traits: Vec<Traits>,
    last_edition: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stepped {
    pub id: EntityId,
    pub channels: Channels,
    /// Another number whenever the traits are others.
    pub edition: u32,
}

/// What decides how often an entity is sent.
#[derive(Clone, Copy, Default)]
pub(super) struct Movement {
    /// How its channels changed since the last state.
    pub pace: Channels,
    pub position: [f32; 3],
    /// Of its position. What is at rest is exact from anywhere.
    pub exact_within_m: f32,
    /// How far a step of an angle moves its furthest part.
    pub metres_per_turn_step: f32,
    pub is_still: bool,
    /// About as fast as in the state before.
    pub is_turning: bool,
    /// It is a seat's pawn, or carries one.
    pub is_played: bool,
}

impl Movement {
    fn follow(&mut self, entity: &Entity, pace: Channels, radius: f32) {
        let is_steady =
            |angle: usize| pace[angle] != 0 && (pace[angle] - self.pace[angle]).abs() * 2 <= pace[angle].abs();
        *self = Self {
            pace,
            position: entity.position,
            exact_within_m: if pace == Channels::default() { EVERYWHERE_M } else { radius + EXACT_WITHIN_M },
            metres_per_turn_step: radius * (TAU / STEPS_PER_TURN as f32),
            is_still: pace == Channels::default(),
            is_turning: (3..6).any(is_steady),
            is_played: entity.traits.seat.is_some(),
        };
    }
}

impl Snapshot {
    /// Only for encoding. It can't be updated.
    pub(super) fn of_stepped(entities: Vec<Stepped>) -> Self {
        Self { entities, ..Self::default() }
    }

    pub fn fetch_ahead(&self) {
        fetch(&self.entities[..]);
        fetch(&self.movements[..]);
        fetch(&self.traits[..]);
    }

    /// Of one of its entities.
    pub(super) fn stepped(&self, id: EntityId) -> Stepped {
        self.entities[self.entities.partition_point(|stepped| stepped.id < id)]
    }

    /// `entities` are in order of id. Each is then sent exactly, wherever it is seen from.
    pub fn update(&mut self, entities: &[Entity]) {
        self.update_sized(entities, std::iter::repeat(EVERYWHERE_M));
    }

    /// With how far each reaches from its position.
    pub fn update_sized(&mut self, entities: &[Entity], radii: impl IntoIterator<Item = f32>) {
        if !self.entities.iter().map(|known| known.id).eq(entities.iter().map(|entity| entity.id)) {
            self.rearrange(entities);
        }
        let all = self.entities.iter_mut().zip(&mut self.traits).zip(&mut self.movements);
        for (((known, traits), movement), (entity, radius)) in all.zip(entities.iter().zip(radii)) {
            let channels = channels_of(entity);
            let before = if known.edition == 0 { channels } else { known.channels };
            movement.follow(entity, combine(&channels, &before, i32::wrapping_sub), radius);
            known.channels = channels;
            if known.edition == 0 || *traits != entity.traits {
                self.last_edition = self.last_edition.checked_add(1).unwrap_or(1);
                (known.edition, *traits) = (self.last_edition, entity.traits.clone());
            }
        }
        for car in entities.iter().filter_map(|entity| entity.traits.seat.and(entity.traits.parent)) {
            let found = self.entities.binary_search_by_key(&car, |known| known.id);
            found.into_iter().for_each(|index| self.movements[index].is_played = true);
        }
    }

    fn rearrange(&mut self, entities: &[Entity]) {
        let Self { entities: stepped, movements, traits, .. } = self;
        let rest = std::mem::take(movements).into_iter().zip(std::mem::take(traits));
        let mut old = std::mem::take(stepped).into_iter().zip(rest).peekable();
        let keep = |&Entity { id, .. }: &Entity| {
            while old.next_if(|(known, _)| known.id < id).is_some() {}
            let new = || (Stepped { id, channels: Channels::default(), edition: 0 }, Default::default());
            old.next_if(|(known, _)| known.id == id).unwrap_or_else(new)
        };
        (*stepped, (*movements, *traits)) = entities.iter().map(keep).unzip();
    }
}
