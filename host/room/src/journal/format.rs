//! The entries as a file holds them, in postcard, which has no names: a variant is its place, and so is a field.
//!
//! These types are frozen, and made of nothing that isn't. A new entry goes last, and brings a new format.

use runhost_protocol::{Controls, EntityId, Millis, PlayerInput, SeatIndex, Tick, Verbs};
use runhost_sandbox::Stop;
use serde::{Deserialize, Serialize};

use super::{Entry, Note, StateHash};
use crate::{Input, Target};

#[derive(Serialize, Deserialize)]
pub(super) enum StoredEntry {
    Input(StoredInput),
    Check([[u8; 4]; 5]),
    Note {
        kind: String,
        text: String,
        seat: Option<u32>,
    },
    Result(String),
    /// Since format 2.
    Stop {
        call: u64,
        imports: u64,
        cause: String,
    },
}

/// Where there is a seat, it comes first. A seat's spec is JSON, since its `data` is.
#[derive(Serialize, Deserialize)]
pub(super) enum StoredInput {
    Play(u32, StoredPlay),
    Connect { seat: u32, loads: bool },
    Drop(u32),
    Leave(u32),
    Silence { seat: u32, silent: bool },
    Vote { seat: u32, target: u32, yes: bool },
    Pause { seat: u32, paused: bool },
    Loaded { seat: u32, map: String },
    Action { seat: u32, name: String, json: String },
    AddSeat(String),
    Enter(String),
    ReportSettled,
    SkipTicks { until_ms: u64 },
    Restart,
    Hit { seat: u32, target: StoredTarget, damage: f32 },
    Place { seat: u32, position: [f32; 3], yaw: f32 },
    // Since format 2.
    PlayWithVerbs(u32, StoredPlay, StoredVerbs),
    Choose { seat: u32, key: String, id: String },
    Ping { seat: u32, position: [f32; 3], entity: Option<u32> },
    AddSeats(Vec<String>),
    Kick(u32),
    End,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredVerbs {
    sprint: bool,
    crouch: bool,
    reload: bool,
    weapon: u8,
    abilities: u16,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredPlay {
    seq: Option<u32>,
    seen_tick: Option<u32>,
    movement: [i8; 2],
    look: [i16; 2],
    fire: bool,
    jump: bool,
    interact: bool,
    brake: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum StoredTarget {
    Seat(u32),
    Named(String),
}

impl From<Entry> for StoredEntry {
    fn from(entry: Entry) -> Self {
        match entry {
            Entry::Input(input) => Self::Input(input.into()),
            Entry::Check(StateHash(parts)) => Self::Check(parts),
            Entry::Note(Note { kind, text, seat }) => Self::Note { kind, text, seat: seat.map(|seat| seat.0) },
            Entry::Result(json) => Self::Result(json),
            Entry::Stop(Stop { call, imports, cause }) => Self::Stop { call, imports, cause },
        }
    }
}

impl TryFrom<StoredEntry> for Entry {
    type Error = serde_json::Error;

    fn try_from(stored: StoredEntry) -> serde_json::Result<Self> {
        Ok(match stored {
            StoredEntry::Input(input) => Self::Input(input.try_into()?),
            StoredEntry::Check(parts) => Self::Check(StateHash(parts)),
            StoredEntry::Note { kind, text, seat } => Self::Note(Note { kind, text, seat: seat.map(SeatIndex) }),
            StoredEntry::Result(json) => Self::Result(json),
            StoredEntry::Stop { call, imports, cause } => Self::Stop(Stop { call, imports, cause }),
        })
    }
}

impl From<Input> for StoredInput {
    fn from(input: Input) -> Self {
        let json = |spec| serde_json::to_string(&spec).expect("every key is a string");
        match input {
            Input::Play { seat, input } if input.controls.verbs == Verbs::default() => Self::Play(seat.0, input.into()),
            Input::Play { seat, input } => {
                let Verbs { sprint, crouch, reload, weapon, abilities } = input.controls.verbs;
                Self::PlayWithVerbs(seat.0, input.into(), StoredVerbs { sprint, crouch, reload, weapon, abilities })
            }
            Input::Choose { seat, key, id } => Self::Choose { seat: seat.0, key, id },
            Input::Ping { seat, position, entity } => {
                Self::Ping { seat: seat.0, position, entity: entity.map(|id| id.0) }
            }
            Input::Connect { seat, loads } => Self::Connect { seat: seat.0, loads },
            Input::Drop(seat) => Self::Drop(seat.0),
            Input::Leave(seat) => Self::Leave(seat.0),
            Input::Silence { seat, silent } => Self::Silence { seat: seat.0, silent },
            Input::Vote { seat, target, yes } => Self::Vote { seat: seat.0, target: target.0, yes },
            Input::Pause { seat, paused } => Self::Pause { seat: seat.0, paused },
            Input::Loaded { seat, map } => Self::Loaded { seat: seat.0, map },
            Input::Action { seat, name, json } => Self::Action { seat: seat.0, name, json },
            Input::AddSeat(spec) => Self::AddSeat(json(spec)),
            Input::AddSeats(specs) => Self::AddSeats(specs.into_iter().map(json).collect()),
            Input::Kick(seat) => Self::Kick(seat.0),
            Input::End => Self::End,
            Input::Enter(spec) => Self::Enter(json(spec)),
            Input::ReportSettled => Self::ReportSettled,
            Input::SkipTicks { until } => Self::SkipTicks { until_ms: until.0 },
            Input::Restart => Self::Restart,
            Input::Hit { seat, target, damage } => {
                let target = match target {
                    Target::Seat(seat) => StoredTarget::Seat(seat.0),
                    Target::Named(name) => StoredTarget::Named(name),
                };
                Self::Hit { seat: seat.0, target, damage }
            }
            Input::Place { seat, position, yaw } => Self::Place { seat: seat.0, position, yaw },
        }
    }
}

impl TryFrom<StoredInput> for Input {
    type Error = serde_json::Error;

    fn try_from(stored: StoredInput) -> serde_json::Result<Self> {
        Ok(match stored {
            StoredInput::Play(seat, play) => Self::Play { seat: SeatIndex(seat), input: play.into() },
            StoredInput::PlayWithVerbs(seat, play, StoredVerbs { sprint, crouch, reload, weapon, abilities }) => {
                let mut input = PlayerInput::from(play);
                input.controls.verbs = Verbs { sprint, crouch, reload, weapon, abilities };
                Self::Play { seat: SeatIndex(seat), input }
            }
            StoredInput::Choose { seat, key, id } => Self::Choose { seat: SeatIndex(seat), key, id },
            StoredInput::Ping { seat, position, entity } => {
                Self::Ping { seat: SeatIndex(seat), position, entity: entity.map(EntityId) }
            }
            StoredInput::Connect { seat, loads } => Self::Connect { seat: SeatIndex(seat), loads },
            StoredInput::Drop(seat) => Self::Drop(SeatIndex(seat)),
            StoredInput::Leave(seat) => Self::Leave(SeatIndex(seat)),
            StoredInput::Silence { seat, silent } => Self::Silence { seat: SeatIndex(seat), silent },
            StoredInput::Vote { seat, target, yes } => {
                Self::Vote { seat: SeatIndex(seat), target: SeatIndex(target), yes }
            }
            StoredInput::Pause { seat, paused } => Self::Pause { seat: SeatIndex(seat), paused },
            StoredInput::Loaded { seat, map } => Self::Loaded { seat: SeatIndex(seat), map },
            StoredInput::Action { seat, name, json } => Self::Action { seat: SeatIndex(seat), name, json },
            StoredInput::AddSeat(json) => Self::AddSeat(serde_json::from_str(&json)?),
            StoredInput::AddSeats(specs) => {
                Self::AddSeats(specs.iter().map(|json| serde_json::from_str(json)).collect::<Result<_, _>>()?)
            }
            StoredInput::Kick(seat) => Self::Kick(SeatIndex(seat)),
            StoredInput::End => Self::End,
            StoredInput::Enter(json) => Self::Enter(serde_json::from_str(&json)?),
            StoredInput::ReportSettled => Self::ReportSettled,
            StoredInput::SkipTicks { until_ms } => Self::SkipTicks { until: Millis(until_ms) },
            StoredInput::Restart => Self::Restart,
            StoredInput::Hit { seat, target, damage } => {
                let target = match target {
                    StoredTarget::Seat(seat) => Target::Seat(SeatIndex(seat)),
                    StoredTarget::Named(name) => Target::Named(name),
                };
                Self::Hit { seat: SeatIndex(seat), target, damage }
            }
            StoredInput::Place { seat, position, yaw } => Self::Place { seat: SeatIndex(seat), position, yaw },
        })
    }
}

impl From<PlayerInput> for StoredPlay {
    fn from(PlayerInput { seq, seen_tick, controls }: PlayerInput) -> Self {
        let Controls { movement, look, fire, jump, interact, brake, verbs: _ } = controls;
        Self { seq, seen_tick: seen_tick.map(|tick| tick.0), movement, look, fire, jump, interact, brake }
    }
}

impl From<StoredPlay> for PlayerInput {
    fn from(StoredPlay { seq, seen_tick, movement, look, fire, jump, interact, brake }: StoredPlay) -> Self {
        Self {
            seq,
            seen_tick: seen_tick.map(Tick),
            controls: Controls { movement, look, fire, jump, interact, brake, verbs: Verbs::default() },
        }
    }
}
