//! A run's journal: what it was opened with, each timed input, and a hash of its state every second.
//!
//! The file is a magic word, a format version, and records. A record is its length, a checksum of that length, a
//! checksum of its body, and the body. The first body is the [`Header`] as JSON; each later one is a run of entries.
//!
//! It survives a crash at any byte: a last record that is torn is dropped. Damage anywhere else is an error, since
//! going on past it would play another run. It holds no token or secret.

mod format;
mod hash;
mod replay;

use std::collections::BTreeMap;

use runhost_protocol::{Millis, RELEASE, RunResult};
use runhost_sandbox::{ENGINE, Stop};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

pub use hash::StateHash;
pub use replay::{Bookmark, Divergence, Replay};

use crate::{Input, Opening, Room};
use format::StoredEntry;

const MAGIC: &[u8; 8] = b"runhostJ";
/// Each format only adds entries to the one before, so one reader reads them all.
const FORMAT: u32 = 2;
const RECORD_HEAD_BYTES: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub release: String,
    /// The version of wasmtime.
    #[serde(default = "engine_of_format_1")]
    pub engine: String,
    pub mission: String,
    pub version: String,
    pub opening: Opening,
}

fn engine_of_format_1() -> String {
    "48.0.11".to_owned()
}

/// An object's fields as text. A roster's data can be a hundred times its size when parsed.
type Fields = BTreeMap<String, Box<RawValue>>;

/// The file has the simulation's number beside the opening.
impl Header {
    fn from_json(json: &[u8]) -> Option<Self> {
        let mut header: Self = serde_json::from_slice(json).ok()?;
        let fields: Fields = serde_json::from_slice(json).ok()?;
        header.opening.simulation = serde_json::from_str(fields.get("simulation")?.get()).ok()?;
        Some(header)
    }

    fn to_json(&self) -> String {
        let moved = || {
            let mut header: Fields = serde_json::from_str(&serde_json::to_string(self)?)?;
            let mut opening: Fields = serde_json::from_str(header["opening"].get())?;
            header.extend(opening.remove_entry("simulation"));
            header.insert("opening".to_owned(), to_raw_value(&opening)?);
            serde_json::to_string(&header)
        };
        moved().expect("every key is a string")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Input(Input),
    Check(StateHash),
    /// What happened, in words, so that any release can show a run's timeline without playing it.
    Note(Note),
    /// As JSON.
    Result(String),
    /// Where the mission ran out of fuel, stack or the host's memory.
    Stop(Stop),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// `phase`, `round`, `map`, `seat`, `vote`, `teamKill` or `sabotage`.
    pub kind: String,
    pub text: String,
    pub seat: Option<runhost_protocol::SeatIndex>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Journal {
    pub header: Header,
    /// The time of the last entry that it leaves out, if it is only a file's end.
    pub start: Millis,
    pub entries: Vec<(Millis, Entry)>,
    /// The length of the file without a torn last record.
    pub whole_bytes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum JournalError {
    #[error("the file is not a runhost journal")]
    NotAJournal,
    #[error("the journal's format is {0}; this release of runhost reads formats 1 to {FORMAT}")]
    Format(u32),
    #[error("the journal is damaged at byte {0}")]
    Damaged(usize),
}

impl Journal {
    pub fn read(file: &[u8]) -> Result<Self, JournalError> {
        let head = Self::read_head(file)?;
        head.continued(&file[head.whole_bytes..])
    }

    /// Without any entry.
    pub fn read_head(file: &[u8]) -> Result<Self, JournalError> {
        let (format, rest) =
            file.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk).ok_or(JournalError::NotAJournal)?;
        if !(1..=FORMAT).contains(&u32::from_le_bytes(*format)) {
            return Err(JournalError::Format(u32::from_le_bytes(*format)));
        }
        let damaged = || JournalError::Damaged(file.len() - rest.len());
        let (first, after) = next_record(rest).ok().flatten().ok_or_else(damaged)?;
        let header = Header::from_json(first).ok_or_else(damaged)?;
        Ok(Self { header, start: Millis::ZERO, entries: Vec::new(), whole_bytes: file.len() - after.len() })
    }

    /// Only the entries of `rest`, which is what follows this one's whole bytes in the file.
    pub fn continued(&self, mut rest: &[u8]) -> Result<Self, JournalError> {
        let size = self.whole_bytes + rest.len();
        let damaged = |rest: &[u8]| JournalError::Damaged(size - rest.len());
        let (mut entries, mut now) = (Vec::new(), self.end());
        while let Some((mut body, after)) = next_record(rest).map_err(|()| damaged(rest))? {
            while !body.is_empty() {
                let ((wait, entry), left) =
                    postcard::take_from_bytes::<(u32, StoredEntry)>(body).map_err(|_| damaged(rest))?;
                now += Millis(wait.into());
                entries.push((now, entry.try_into().map_err(|_| damaged(rest))?));
                body = left;
            }
            rest = after;
        }
        Ok(Self { header: self.header.clone(), start: self.end(), entries, whole_bytes: size - rest.len() })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut recorder = Recorder::default();
        self.entries.iter().for_each(|(at, entry)| recorder.add(*at, entry.clone()));
        [start_of_file(&self.header), recorder.take_record()].concat()
    }

    pub fn end(&self) -> Millis {
        self.entries.last().map_or(self.start, |(at, _)| *at)
    }

    pub fn result(&self) -> Option<RunResult> {
        self.entries.iter().rev().find_map(|(_, entry)| match entry {
            Entry::Result(json) => serde_json::from_str(json).ok(),
            _ => None,
        })
    }

    pub fn notes(&self) -> impl Iterator<Item = (Millis, &Note)> {
        self.entries
            .iter()
            .filter_map(|(at, entry)| if let Entry::Note(note) = entry { Some((*at, note)) } else { None })
    }
}

/// A record's body, and what follows it.
type Split<'a> = (&'a [u8], &'a [u8]);

/// `None` at the end, or at a torn last record.
fn next_record(bytes: &[u8]) -> Result<Option<Split<'_>>, ()> {
    let Some((head, rest)) = bytes.split_first_chunk::<RECORD_HEAD_BYTES>() else { return Ok(None) };
    let [length, length_sum, body_sum] =
        [0, 4, 8].map(|at| u32::from_le_bytes([head[at], head[at + 1], head[at + 2], head[at + 3]]));
    if crc32fast::hash(&head[..4]) != length_sum {
        // A crash can leave a file longer than what was written to it, and zeros in the rest.
        return if rest.iter().all(|&byte| byte == 0) { Ok(None) } else { Err(()) };
    }
    match rest.split_at_checked(length as usize) {
        Some((body, after)) if crc32fast::hash(body) == body_sum => Ok(Some((body, after))),
        Some((_, after)) if after.iter().any(|&byte| byte != 0) => Err(()),
        _ => Ok(None),
    }
}

fn record(body: &[u8]) -> Vec<u8> {
    let length = (body.len() as u32).to_le_bytes();
    [&length, &crc32fast::hash(&length).to_le_bytes(), &crc32fast::hash(body).to_le_bytes(), body].concat()
}

fn start_of_file(header: &Header) -> Vec<u8> {
    [&MAGIC[..], &FORMAT.to_le_bytes(), &record(header.to_json().as_bytes())].concat()
}

#[derive(Default)]
pub(crate) struct Recorder {
    body: Vec<u8>,
    last: Millis,
    has_result: bool,
}

impl Recorder {
    pub fn add(&mut self, now: Millis, entry: Entry) {
        let entry = StoredEntry::from(entry);
        let wait = u32::try_from(now.since(self.last).0).unwrap_or(u32::MAX);
        self.last = now;
        self.body =
            postcard::to_extend(&(wait, entry), std::mem::take(&mut self.body)).expect("every entry has an encoding");
    }

    fn take_record(&mut self) -> Vec<u8> {
        let record = record(&self.body);
        self.body.clear();
        record
    }
}

impl Room {
    /// Starts a journal for a room that was just opened, and returns the start of its file.
    pub fn start_journal(&mut self, opening: &Opening) -> Vec<u8> {
        self.recorder = Some(Recorder::default());
        self.record_notes();
        let info = &self.package().manifest.info;
        start_of_file(&Header {
            release: RELEASE.to_owned(),
            engine: ENGINE.to_owned(),
            mission: info.id.clone(),
            version: info.version.clone(),
            opening: opening.clone(),
        })
    }

    /// Goes on with a journal that was replayed to its end.
    pub fn resume_journal(&mut self, journal: &Journal) {
        self.game_mut().notes.clear();
        self.mission.go_live();
        self.recorder =
            Some(Recorder { body: Vec::new(), last: journal.end(), has_result: journal.result().is_some() });
    }

    pub(crate) fn record_notes(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            let (stop, game) = (self.mission.take_stop(), self.mission.host_mut());
            let stop = stop.filter(|_| game.simulation.stops_are_recorded()).map(Entry::Stop);
            stop.into_iter()
                .chain(game.notes.drain(..).map(Entry::Note))
                .for_each(|entry| recorder.add(game.now, entry));
        }
        let game = self.game_mut();
        // A room without a journal keeps only those of its opening, in case one is started.
        if game.now > Millis::ZERO {
            game.notes.clear();
        }
    }

    /// What its next record holds so far.
    pub fn unrecorded_bytes(&self) -> usize {
        self.recorder.as_ref().map_or(0, |recorder| recorder.body.len())
    }

    /// The journal's next record, which ends with the state's hash. Ask once a second. The result ends the journal.
    pub fn take_journal_record(&mut self) -> Option<Vec<u8>> {
        let mut recorder = self.recorder.take().filter(|recorder| !recorder.has_result)?;
        // A replay never stands half way through settling.
        if !self.is_settling() {
            recorder.add(self.now(), Entry::Check(self.state_hash()));
        }
        if let Some(result) = self.rules().result() {
            recorder.add(self.now(), Entry::Result(serde_json::json!(result).to_string()));
            recorder.has_result = true;
        }
        Some(self.recorder.insert(recorder).take_record())
    }
}
