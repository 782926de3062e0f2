//! The part of encoding that is the same for all of a room's players, done once for each state.

use super::{Channels, channels_of};
use crate::{Entity, EntityId, Traits};

/// A room's entities in steps. One that is kept from state to state also knows whose traits have changed.
#[derive(Default)]
pub struct Snapshot {
    pub(super) entities: Vec<Stepped>,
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

impl Snapshot {
    /// Only for encoding. It can't be updated.
    pub(super) fn of_stepped(entities: Vec<Stepped>) -> Self {
        Self { entities, ..Self::default() }
    }

    /// Of one of its entities.
    pub(super) fn stepped(&self, id: EntityId) -> Stepped {
        self.entities[self.entities.partition_point(|stepped| stepped.id < id)]
    }

    /// `entities` are in order of id.
    pub fn update(&mut self, entities: &[Entity]) {
        if !self.entities.iter().map(|known| known.id).eq(entities.iter().map(|entity| entity.id)) {
            self.rearrange(entities);
        }
        for ((known, traits), entity) in self.entities.iter_mut().zip(&mut self.traits).zip(entities) {
            known.channels = channels_of(entity);
            if known.edition == 0 || *traits != entity.traits {
                self.last_edition = self.last_edition.checked_add(1).unwrap_or(1);
                (known.edition, *traits) = (self.last_edition, entity.traits.clone());
            }
        }
    }

    fn rearrange(&mut self, entities: &[Entity]) {
        let mut old = std::mem::take(&mut self.entities).into_iter().zip(std::mem::take(&mut self.traits)).peekable();
        let keep = |&Entity { id, .. }: &Entity| {
            while old.next_if(|(known, _)| known.id < id).is_some() {}
            let new = || (Stepped { id, channels: Channels::default(), edition: 0 }, Traits::default());
            old.next_if(|(known, _)| known.id == id).unwrap_or_else(new)
        };
        (self.entities, self.traits) = entities.iter().map(keep).unzip();
    }
}
