//! The client's end of the state frames.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::sync::Arc;

use super::bits::Reader;
use super::coasting::Correction;
use super::parts::{self, SteppedPart};
use super::{
    BASELINES, Channels, Malformed, STATE_FRAME, STATE_FRAME_2, STEPS_PER_SHARE, STEPS_PER_TURN, STEPS_PER_UNIT,
    Version, combine, position_from,
};
use crate::{
    Blast, Entity, EntityId, OwnMotion, PartState, Properties, Property, SeatIndex, Shot, State, TeamIndex, Tick,
    Traits,
};

/// It reads either version, by each frame's first byte.
#[derive(Default)]
pub struct StateDecoder {
    /// The last states, the newest last. In v1 only that one.
    baselines: VecDeque<Baseline>,
    state: State,
}

/// A state in steps, and all else that a later frame may depend on.
#[derive(Clone, Default)]
struct Baseline {
    version: Version,
    number: u8,
    /// That of its own baseline.
    follows: Option<u8>,
    /// Without its entities.
    state: State,
    own: [i32; 5],
    known: Vec<Known>,
    parts: Vec<SteppedPart>,
    verbs: [u32; 4],
    step_lag: Option<u32>,
}

/// An entity as it was last sent.
#[derive(Clone)]
struct Known {
    id: EntityId,
    channels: Channels,
    /// How the channels changed in the last state. The next change is sent as its difference from this one.
    change: Channels,
    traits: Traits,
}

impl StateDecoder {
    /// False for a type of frame that a later release added, which is to be passed over.
    pub fn knows(frame: &[u8]) -> bool {
        matches!(frame.first(), Some(&STATE_FRAME | &STATE_FRAME_2))
    }

    /// After an error the connection is of no further use.
    pub fn decode(&mut self, frame: &[u8]) -> Result<&State, Malformed> {
        let (mut baseline, mut reader) = self.start(frame)?;
        baseline.body(&mut reader)?;
        self.state = State { entities: baseline.known.iter().map(entity_of).collect(), ..baseline.state.clone() };
        self.keep(baseline);
        Ok(&self.state)
    }

    /// Reads only the tick and `ack`. A decoder that has skimmed a frame can't decode a later one.
    pub fn skim(&mut self, frame: &[u8]) -> Result<(Tick, u32), Malformed> {
        let (baseline, _) = self.start(frame)?;
        let skimmed = (baseline.state.tick, baseline.state.ack);
        // No server goes back to an older baseline, and a crowd of links is quicker with few.
        let used = self.baselines.iter().rposition(|kept| Some(kept.number) == baseline.follows);
        self.baselines.drain(..used.unwrap_or(0));
        self.keep(baseline);
        Ok(skimmed)
    }

    /// The frame's baseline with the frame's header applied, and the rest of the frame.
    fn start<'a>(&mut self, frame: &'a [u8]) -> Result<(Baseline, Reader<'a>), Malformed> {
        let (mut baseline, mut reader) = match *frame {
            [STATE_FRAME, ref body @ ..] => {
                (Baseline { version: Version::V1, ..self.baselines.pop_back().unwrap_or_default() }, Reader::new(body))
            }
            [STATE_FRAME_2, number, ref body @ ..] => {
                let mut reader = Reader::new(body);
                let find = |passed_over| self.find(number, passed_over).cloned();
                let baseline = reader.optional()?.map_or(Some(Baseline::default()), find).ok_or(Malformed)?;
                let follows = (baseline.version == Version::V2).then_some(baseline.number);
                (Baseline { version: Version::V2, number, follows, ..baseline }, reader)
            }
            _ => return Err(Malformed),
        };
        baseline.header(&mut reader)?;
        Ok((baseline, reader))
    }

    /// The last `missed` frames before this one never came. An older one may have the number of one of those.
    pub(super) fn has_baseline_of(&self, frame: &[u8], missed: u16) -> Result<bool, Malformed> {
        let [STATE_FRAME_2, number, ref body @ ..] = *frame else { return Err(Malformed) };
        Ok(Reader::new(body)
            .optional()?
            .is_none_or(|passed_over| passed_over >= missed.into() && self.find(number, passed_over).is_some()))
    }

    fn find(&self, number: u8, passed_over: u32) -> Option<&Baseline> {
        let wanted = number.wrapping_sub(1).wrapping_sub(passed_over.try_into().ok()?);
        self.baselines.iter().rfind(|baseline| baseline.number == wanted)
    }

    fn keep(&mut self, baseline: Baseline) {
        if self.baselines.len() == BASELINES {
            self.baselines.pop_front();
        }
        self.baselines.push_back(baseline);
    }
}

impl Baseline {
    fn body(&mut self, reader: &mut Reader<'_>) -> Result<(), Malformed> {
        self.entities(reader)?;
        self.state.shots = reader.list(|reader| {
            Ok(Shot {
                by: EntityId(reader.unsigned()?),
                hit: reader.optional()?.map(EntityId),
                from: position_from(reader.all_signed()?),
                to: position_from(reader.all_signed()?),
            })
        })?;
        if self.version == Version::V2 {
            self.ending(reader)?;
        } else if reader.flag()? {
            self.state.parts = reader.list(|reader| {
                Ok(PartState {
                    name: reader.text()?,
                    offset: position_from(reader.all_signed()?),
                    visible: reader.flag()?,
                    solid: reader.flag()?,
                    turn: None,
                })
            })?;
        }
        Ok(())
    }

    /// What follows the shots in v2.
    fn ending(&mut self, reader: &mut Reader<'_>) -> Result<(), Malformed> {
        parts::read(&mut self.parts, reader)?;
        let state = &mut self.state;
        state.parts = self.parts.iter().map(SteppedPart::state).collect();
        state.blasts = reader
            .list(|reader| Ok(Blast { position: position_from(reader.all_signed()?), radius: reader.float()? }))?;
        if reader.flag()? {
            self.verbs = [reader.unsigned()?, reader.unsigned()?, reader.unsigned()?, reader.unsigned()?];
        }
        let ([down, active, blocked, progress], own) = (self.verbs, &mut state.own);
        [own.abilities_down, own.abilities_active, own.abilities_blocked] =
            [down, active, blocked].map(|bits| bits as u16);
        own.use_progress = progress as f32 / STEPS_PER_SHARE;
        if reader.flag()? {
            self.step_lag = reader.flag()?.then(|| reader.signed()).transpose()?.map(i32::cast_unsigned);
        }
        state.step = self.step_lag.map(|lag| state.tick.0.wrapping_sub(lag));
        Ok(())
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
        state.own = OwnMotion { velocity: [x, y, z], yaw_rate, steer, grounded, held, ..OwnMotion::default() };
        Ok(())
    }

    fn entities(&mut self, reader: &mut Reader<'_>) -> Result<(), Malformed> {
        let mut before = std::mem::take(&mut self.known).into_iter();
        while let Some(skipped) = reader.optional()? {
            self.known.extend(before.by_ref().take(skipped as usize));
            before.next().ok_or(Malformed)?;
        }
        self.known.extend(before);

        if self.version == Version::V2 && reader.flag()? {
            self.corrected(reader)?;
        } else {
            self.changed(reader)?;
        }
        self.known.extend(reader.list(|reader| {
            let (id, channels) = (EntityId(reader.unsigned()?), reader.all_signed()?);
            Ok(Known { id, channels, change: [0; 6], traits: read_traits(reader, self.version)? })
        })?);
        self.known.sort_by_key(|known| known.id);
        Ok(())
    }

    fn changed(&mut self, reader: &mut Reader<'_>) -> Result<(), Malformed> {
        let mut rest = self.known.iter_mut();
        while let Some(skipped) = reader.optional()? {
            rest.by_ref().take(skipped as usize).for_each(|known| known.change = [0; 6]);
            let known = rest.next().ok_or(Malformed)?;
            known.change = combine(&known.change, &reader.all_signed()?, i32::wrapping_add);
            known.channels = combine(&known.channels, &known.change, i32::wrapping_add);
            if reader.flag()? {
                known.traits = read_traits(reader, self.version)?;
            }
        }
        rest.for_each(|known| known.change = [0; 6]);
        Ok(())
    }

    fn corrected(&mut self, reader: &mut Reader<'_>) -> Result<(), Malformed> {
        let (mut rest, mut grain) = (&mut self.known[..], 0);
        loop {
            let (coasting, after) = rest.split_at_mut_checked(reader.unsigned()? as usize).ok_or(Malformed)?;
            for known in coasting {
                known.channels = combine(&known.channels, &known.change, i32::wrapping_add);
            }
            let Some((known, after)) = after.split_first_mut() else { return Ok(()) };
            let correction = Correction::read(&mut grain, reader)?;
            correction.apply(&mut known.channels, &mut known.change);
            if correction.has_traits {
                known.traits = read_traits(reader, self.version)?;
            }
            rest = after;
        }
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

fn read_traits(reader: &mut Reader<'_>, version: Version) -> Result<Traits, Malformed> {
    let mut traits = Traits {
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
        ..Traits::default()
    };
    if version == Version::V2 {
        traits.crouching = reader.flag()?;
        (traits.disguise, traits.weapon) = (reader.optional_text()?, reader.optional_text()?);
        let listed = reader.list(|reader| Ok((reader.unsigned()?, reader.float()?)))?;
        // A later release may have more properties.
        let known =
            listed.into_iter().filter_map(|(number, value)| Some((*Property::ALL.get(number as usize)?, value)));
        traits.properties = Some(known.collect::<Properties>()).filter(|known| !known.is_empty()).map(Arc::new);
    }
    Ok(traits)
}
