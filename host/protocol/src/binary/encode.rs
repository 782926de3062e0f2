//! The server's end of the state frames.

use super::bits::{Writer, signed_bits};
use super::coasting::{Correction, Viewer};
use super::lanes::Lanes;
use super::parts::{self, SteppedPart};
use super::snapshot::{Snapshot, Stepped};
use super::{Channels, STATE_FRAME, STATE_FRAME_2, Version, combine, own_steps, position_steps, verb_steps};
use crate::{Entity, EntityId, PartState, State, Tick, Traits};

/// All that it holds is the last state, as the client has it. So a copy of it is a baseline.
#[derive(Clone, Default)]
pub struct StateEncoder {
    version: Version,
    /// The number of the last frame, if there was one. They count round from 0 to 255.
    number: Option<u8>,
    /// The frames since that one which the next won't depend on.
    passed_over: u8,
    tick: Tick,
    ack: u32,
    focus: [Option<EntityId>; 2],
    own: [i32; 5],
    known: Vec<Sent>,
    parts: Vec<PartState>,
    stepped_parts: Vec<SteppedPart>,
    verbs: [u32; 4],
    /// The tick less the step.
    step_lag: Option<u32>,
    viewer: Viewer,
}

/// An entity as the client has it.
#[derive(Clone)]
pub(super) struct Sent {
    pub last: Stepped,
    /// How its channels changed in the last state. The next change is sent as its difference from this one.
    pub change: Channels,
}

impl StateEncoder {
    pub fn new(version: Version) -> Self {
        Self { version, ..Self::default() }
    }

    /// In v2, what is far from `eye` is sent less often from now on. Every frame must then arrive.
    pub fn look_from(&mut self, eye: Option<[f32; 3]>) {
        self.viewer.eye = eye;
    }

    pub fn fetch_ahead(&self) {
        crate::cache::fetch(&self.known[..]);
    }

    /// For a v2 copy that was kept while so many later frames were sent: its next frame follows those.
    pub(super) fn pass_over(&mut self, frames: u8) {
        self.passed_over = frames;
    }

    /// Appends the frame for `state`, which must then be sent.
    ///
    /// Its entities come apart from it, in order of id. They are some of those that `snapshot` was just updated
    /// with, and that is the same snapshot in every call.
    pub fn encode(&mut self, state: &State, snapshot: &Snapshot, entities: &[&Entity], frame: &mut Vec<u8>) {
        let back = std::mem::take(&mut self.passed_over) + 1;
        let number = self.number.unwrap_or(u8::MAX).wrapping_add(back);
        let has_baseline = self.number.replace(number).is_some();
        match self.version {
            Version::V1 => frame.push(STATE_FRAME),
            Version::V2 => frame.extend([STATE_FRAME_2, number]),
        }
        let mut out = Writer::new(frame);
        if self.version == Version::V2 {
            out.optional(has_baseline.then_some(u32::from(back) - 1));
        }
        self.header(state, &mut out);
        self.removed(entities, &mut out);
        let eye = self.viewer.eye.filter(|_| self.version == Version::V2);
        if self.version == Version::V2 {
            out.flag(eye.is_some());
        }
        match eye {
            Some(eye) => self.corrected(eye, snapshot, entities, &mut out),
            None => self.changed(snapshot, entities, &mut out),
        }
        self.added(snapshot, entities, &mut out);

        out.unsigned(state.shots.len() as u32);
        for shot in &state.shots {
            out.unsigned(shot.by.0);
            out.optional(shot.hit.map(|id| id.0));
            out.all_signed(position_steps(shot.from));
            out.all_signed(position_steps(shot.to));
        }
        if self.version == Version::V2 {
            self.ending(state, &mut out);
        } else if out.flag(state.parts != self.parts) {
            self.parts.clone_from(&state.parts);
            out.unsigned(state.parts.len() as u32);
            for part in &state.parts {
                out.text(&part.name);
                out.all_signed(position_steps(part.offset));
                out.flag(part.visible);
                out.flag(part.solid);
            }
        }
        out.finish();
    }

    /// The frame that a copy gives, and that copy.
    pub(super) fn encoded(&self, state: &State, snapshot: &Snapshot, entities: &[&Entity]) -> (Self, Vec<u8>) {
        let (mut after, mut frame) = (self.clone(), Vec::with_capacity(256));
        after.encode(state, snapshot, entities, &mut frame);
        (after, frame)
    }

    pub(super) fn sent(&self, id: EntityId) -> Option<&Sent> {
        self.known.binary_search_by_key(&id, |known| known.last.id).ok().map(|index| &self.known[index])
    }

    /// What follows the shots in v2.
    fn ending(&mut self, state: &State, out: &mut Writer<'_>) {
        parts::write(&state.parts, &mut self.stepped_parts, out);
        out.unsigned(state.blasts.len() as u32);
        for blast in &state.blasts {
            out.all_signed(position_steps(blast.position));
            out.float(blast.radius);
        }
        let verbs = verb_steps(&state.own);
        if out.flag(std::mem::replace(&mut self.verbs, verbs) != verbs) {
            verbs.into_iter().for_each(|steps| out.unsigned(steps));
        }
        let step_lag = state.step.map(|step| state.tick.0.wrapping_sub(step));
        if out.flag(std::mem::replace(&mut self.step_lag, step_lag) != step_lag) && out.flag(step_lag.is_some()) {
            out.all_signed(step_lag.map(u32::cast_signed));
        }
    }

    fn header(&mut self, state: &State, out: &mut Writer<'_>) {
        out.signed(state.tick.0.wrapping_sub(self.tick.0) as i32);
        out.signed(state.ack.wrapping_sub(self.ack) as i32);
        out.signed(state.tick.0.wrapping_sub(state.ack_tick.0) as i32);
        let focus = [state.you, state.watching];
        if out.flag(focus != self.focus) {
            focus.iter().for_each(|id| out.optional(id.map(|id| id.0)));
        }
        out.flag(state.own.grounded);
        out.flag(state.own.held);
        let own = own_steps(&state.own);
        out.all_signed(own.iter().zip(self.own).map(|(now, before)| now.wrapping_sub(before)));
        (self.tick, self.ack, self.focus, self.own) = (state.tick, state.ack, focus, own);
    }

    fn removed(&mut self, entities: &[&Entity], out: &mut Writer<'_>) {
        if self.known.iter().map(|known| known.last.id).eq(entities.iter().map(|entity| entity.id)) {
            return out.unsigned(0);
        }
        let mut present = entities.iter().map(|entity| entity.id).peekable();
        let mut gap = 1;
        self.known.retain(|known| {
            while present.next_if(|&id| id < known.last.id).is_some() {}
            let stays = present.peek() == Some(&known.last.id);
            if stays {
                gap += 1;
            } else {
                out.unsigned(std::mem::replace(&mut gap, 1));
            }
            stays
        });
        out.unsigned(0);
    }

    fn changed(&mut self, snapshot: &Snapshot, entities: &[&Entity], out: &mut Writer<'_>) {
        let (mut stepped, mut gap) = (snapshot.entities.iter(), 1);
        for Sent { last, change } in &mut self.known {
            let Some(now) = stepped.find(|now| now.id == last.id) else { break };
            let new_traits = now.edition != last.edition;
            if !new_traits && now.channels.iter().zip(last.channels).fold(0, |bits, (now, last)| bits | now ^ last) == 0
            {
                *change = Channels::default();
                gap += 1;
                continue;
            }
            out.unsigned(std::mem::replace(&mut gap, 1));
            let moved = combine(&now.channels, &last.channels, i32::wrapping_sub);
            out.few_signed(combine(&moved, change, i32::wrapping_sub));
            (*last, *change) = (*now, moved);
            if out.flag(new_traits) {
                write_traits(traits_of(now.id, entities), self.version, out);
            }
        }
        out.unsigned(0);
    }

    fn corrected(&mut self, eye: [f32; 3], snapshot: &Snapshot, entities: &[&Entity], out: &mut Writer<'_>) {
        let (mut all, bytes_before) = (snapshot.entities.iter().zip(&snapshot.movements), out.bytes_so_far());
        let (mut coasting, mut grain) = (0, 0);
        for sent in &mut self.known {
            let Some((now, movement)) = all.find(|(now, _)| now.id == sent.last.id) else { break };
            if movement.is_still && sent.last == *now && sent.change == Channels::default() {
                coasting += 1;
                continue;
            }
            let (last, change) = (Lanes::of(&sent.last.channels), Lanes::of(&sent.change));
            let (way, has_traits) = (Lanes::of(&now.channels) - last, now.edition != sent.last.edition);
            let [x, y, z] = [0, 1, 2].map(|axis| movement.position[axis] - eye[axis]);
            let distance_squared = x * x + y * y + z * z;
            if self.viewer.overlooks(way - change, movement, distance_squared) && !has_traits {
                sent.last.channels = (last + change).channels();
                coasting += 1;
                continue;
            }
            out.unsigned(std::mem::take(&mut coasting));
            let leeway = self.viewer.leeway(movement, distance_squared);
            let correction = Correction::towards(way, change, movement, leeway, has_traits);
            correction.write(&mut grain, out);
            correction.apply(&mut sent.last.channels, &mut sent.change);
            if has_traits {
                sent.last.edition = now.edition;
                write_traits(traits_of(now.id, entities), self.version, out);
            }
        }
        out.unsigned(coasting);
        self.viewer.adapt(out.bytes_so_far() - bytes_before);
    }

    fn added(&mut self, snapshot: &Snapshot, entities: &[&Entity], out: &mut Writer<'_>) {
        let old = self.known.len();
        out.unsigned((entities.len() - old) as u32);
        if entities.len() == old {
            return;
        }
        for entity in entities {
            if self.known[..old].binary_search_by_key(&entity.id, |known| known.last.id).is_err() {
                let last = snapshot.stepped(entity.id);
                out.unsigned(entity.id.0);
                out.all_signed(last.channels);
                write_traits(&entity.traits, self.version, out);
                self.known.push(Sent { last, change: Channels::default() });
            }
        }
        self.known.sort_by_key(|known| known.last.id);
    }
}

fn traits_of<'a>(id: EntityId, entities: &[&'a Entity]) -> &'a Traits {
    &entities[entities.partition_point(|entity| entity.id < id)].traits
}

/// About what an entity takes of a v2 frame, whose baseline has it as `known`.
pub(super) fn bits_for(now: Stepped, traits: &Traits, known: Option<&Sent>) -> u32 {
    /// A gap of up to 62 entities, and the flag for traits.
    const GAP_BITS: u32 = 12;
    let of_traits = || {
        let mut bytes = Vec::new();
        let mut out = Writer::new(&mut bytes);
        out.unsigned(now.id.0);
        write_traits(traits, Version::V2, &mut out);
        out.finish();
        bytes.len() as u32 * 8
    };
    let Some(Sent { last, change }) = known else { return signed_bits(now.channels) + of_traits() };
    if *last == now {
        return 0;
    }
    let moved = combine(&now.channels, &last.channels, i32::wrapping_sub);
    let of_channels = signed_bits(combine(&moved, change, i32::wrapping_sub));
    GAP_BITS + of_channels + if last.edition == now.edition { 0 } else { of_traits() }
}

fn write_traits(traits: &Traits, version: Version, out: &mut Writer<'_>) {
    out.text(&traits.kind);
    out.optional(traits.health);
    out.optional(traits.max_health);
    out.optional(traits.team.map(|team| team.0));
    out.optional(traits.seat.map(|seat| seat.0));
    out.optional(traits.parent.map(|id| id.0));
    out.optional(traits.place);
    out.flag(traits.hostile);
    out.optional_text(traits.label.as_deref());
    out.optional_text(traits.prompt.as_deref());
    if version == Version::V2 {
        out.flag(traits.crouching);
        out.optional_text(traits.disguise.as_deref());
        out.optional_text(traits.weapon.as_deref());
        out.unsigned(traits.properties.as_ref().map_or(0, |properties| properties.len() as u32));
        for (&property, &value) in traits.properties.iter().flat_map(|properties| properties.iter()) {
            out.unsigned(property as u32);
            out.float(value);
        }
    }
}
