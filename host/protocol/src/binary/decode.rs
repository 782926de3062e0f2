//! The client's end of the state frames.

use std::f32::consts::TAU;

use super::bits::Reader;
use super::{Channels, Malformed, STATE_FRAME, STEPS_PER_TURN, STEPS_PER_UNIT, combine, position_from};
use crate::{Entity, EntityId, OwnMotion, PartState, SeatIndex, Shot, State, TeamIndex, Tick, Traits};

#[derive(Default)]
pub struct StateDecoder {
    state: State,
    own: [i32; 5],
    known: Vec<Known>,
}

/// An entity as it was last sent.
struct Known {
    id: EntityId,
    channels: Channels,
    /// How the channels changed in the last state. The next change is sent as its difference from this one.
    change: Channels,
    traits: Traits,
}

impl StateDecoder {
    /// After an error the connection is of no further use.
    pub fn decode(&mut self, frame: &[u8]) -> Result<&State, Malformed> {
        let [STATE_FRAME, body @ ..] = frame else { return Err(Malformed) };
        let mut reader = Reader::new(body);
        self.header(&mut reader)?;
        self.entities(&mut reader)?;
        self.state.entities = self.known.iter().map(entity_of).collect();
        self.state.shots = reader.list(|reader| {
            Ok(Shot {
                by: EntityId(reader.unsigned()?),
                hit: reader.optional()?.map(EntityId),
                from: position_from(reader.all_signed()?),
                to: position_from(reader.all_signed()?),
            })
        })?;
        if reader.flag()? {
            self.state.parts = reader.list(|reader| {
                Ok(PartState {
                    name: reader.text()?,
                    offset: position_from(reader.all_signed()?),
                    visible: reader.flag()?,
                    solid: reader.flag()?,
                })
            })?;
        }
        Ok(&self.state)
    }

    /// Reads only the tick and `ack`. A decoder that has skimmed a frame can't decode a later one.
    pub fn skim(&mut self, frame: &[u8]) -> Result<(Tick, u32), Malformed> {
        let [STATE_FRAME, body @ ..] = frame else { return Err(Malformed) };
        self.header(&mut Reader::new(body)).map(|()| (self.state.tick, self.state.ack))
    }

    fn header(&mut self, reader: &mut Reader<'_>) -> Result<(), Malformed> {
        let state = &mut self.state;
        state.tick = Tick(state.tick.0.wrapping_add_signed(reader.signed()?));
        state.ack = state.ack.wrapping_add_signed(reader.signed()?);
        state.ack_tick = Tick(state.tick.0.wrapping_sub(reader.signed()? as u32));
        if reader.flag()? {
            state.you = reader.optional()?.map(EntityId);
            state.watching = reader.optional()?.map(EntityId);
        }
        let (grounded, held) = (reader.flag()?, reader.flag()?);
        for steps in &mut self.own {
            *steps = steps.wrapping_add(reader.signed()?);
        }
        let [x, y, z, yaw_rate, steer] = self.own.map(|steps| steps as f32 / STEPS_PER_UNIT);
        state.own = OwnMotion { velocity: [x, y, z], yaw_rate, steer, grounded, held };
        Ok(())
    }

    fn entities(&mut self, reader: &mut Reader<'_>) -> Result<(), Malformed> {
        let mut before = std::mem::take(&mut self.known).into_iter();
        while let Some(skipped) = reader.optional()? {
            self.known.extend(before.by_ref().take(skipped as usize));
            before.next().ok_or(Malformed)?;
        }
        self.known.extend(before);

        let mut rest = self.known.iter_mut();
        while let Some(skipped) = reader.optional()? {
            rest.by_ref().take(skipped as usize).for_each(|known| known.change = [0; 6]);
            let known = rest.next().ok_or(Malformed)?;
            known.change = combine(&known.change, &reader.all_signed()?, i32::wrapping_add);
            known.channels = combine(&known.channels, &known.change, i32::wrapping_add);
            if reader.flag()? {
                known.traits = read_traits(reader)?;
            }
        }
        rest.for_each(|known| known.change = [0; 6]);

        self.known.extend(reader.list(|reader| {
            let (id, channels) = (EntityId(reader.unsigned()?), reader.all_signed()?);
            Ok(Known { id, channels, change: [0; 6], traits: read_traits(reader)? })
        })?);
        self.known.sort_by_key(|known| known.id);
        Ok(())
    }
}

fn entity_of(known: &Known) -> Entity {
    let [x, y, z, yaw, pitch, roll] = known.channels;
    Entity {
        id: known.id,
        position: position_from([x, y, z]),
        rotation: [yaw, pitch, roll].map(|steps| steps as f32 * (TAU / STEPS_PER_TURN as f32)),
        traits: known.traits.clone(),
    }
}

fn read_traits(reader: &mut Reader<'_>) -> Result<Traits, Malformed> {
    Ok(Traits {
        kind: reader.text()?,
        health: reader.optional()?,
        max_health: reader.optional()?,
        team: reader.optional()?.map(TeamIndex),
        seat: reader.optional()?.map(SeatIndex),
        parent: reader.optional()?.map(EntityId),
        place: reader.optional()?,
        hostile: reader.flag()?,
        label: reader.optional_text()?,
        prompt: reader.optional_text()?,
    })
}
