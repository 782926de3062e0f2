//! Tickets and letters: the JSON that a server keeps of a run beside its journal.
//!
//! The last field of each is a checksum of all the bytes before it. Release 0.1 wrote none, and ignores it.

use std::io;

use runhost_protocol::rooms::{OpenRoom, RunOrder};
use runhost_protocol::scene::MissionInfo;
use runhost_protocol::{Digest, Millis, RunResult, SeatSpec};
use runhost_room::Opening;
use runhost_rules::{Rules, Setup};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) const FORMAT: u32 = 1;
const CHECKSUM_FIELD: &str = ",\n\"checksum\":";

/// All that a restart needs of a run besides its journal. It holds the report's token, and never leaves the server.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ticket {
    pub format: u32,
    pub room: String,
    pub fingerprint: Digest,
    pub mission: MissionInfo,
    pub opening: Opening,
    pub artifact_url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub statement_url: Option<String>,
    pub destination: Destination,
    /// The rebuilds that were begun since the journal last grew.
    pub rebuilds: u32,
    /// The journal's size at the last of them.
    #[serde(default)]
    pub rebuilt_bytes: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Destination {
    pub report_url: String,
    pub report_token: String,
    pub journal_url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ship_url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub find_url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot_url: Option<String>,
}

impl Destination {
    fn of(order: &RunOrder) -> Self {
        Self {
            report_url: order.report_url.clone(),
            report_token: order.report_token.clone(),
            journal_url: order.journal_url.clone(),
            ship_url: order.ship_url.clone(),
            find_url: order.find_url.clone(),
            snapshot_url: order.snapshot_url.clone(),
        }
    }
}

/// A result, and where it is to go.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Letter {
    pub format: u32,
    pub room: String,
    #[serde(flatten)]
    pub destination: Destination,
    pub report_for_s: f64,
    pub result: RunResult,
    /// The platform has said no, so only an operator sends it again.
    #[serde(default)]
    pub refused: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("it can't be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("it is damaged")]
    Damaged,
    #[error("its format is {0}; this release reads format {FORMAT}")]
    Format(u32),
}

pub(crate) struct Decoded<T> {
    pub record: T,
    pub had_checksum: bool,
}

pub(crate) fn encode(record: &impl Serialize) -> Vec<u8> {
    let json = serde_json::to_vec(record).expect("every key is a string");
    let fields = &json[..json.len() - "}".len()];
    [fields, trailer(fields).as_bytes()].concat()
}

fn trailer(fields: &[u8]) -> String {
    format!("{CHECKSUM_FIELD}\"{}\"}}\n", Digest::of(fields))
}

pub(crate) fn decode<T: DeserializeOwned>(file: &[u8]) -> Result<Decoded<T>, RecordError> {
    #[derive(Deserialize)]
    struct Envelope {
        format: u32,
        checksum: Option<String>,
    }
    let envelope: Envelope = serde_json::from_slice(file).map_err(|_| RecordError::Damaged)?;
    let (fields, end) = file.split_at(file.len().saturating_sub(trailer(&[]).len()));
    if envelope.checksum.is_some() && end != trailer(fields).as_bytes() {
        return Err(RecordError::Damaged);
    }
    if envelope.format != FORMAT {
        return Err(RecordError::Format(envelope.format));
    }
    let record = serde_json::from_slice(file).map_err(|_| RecordError::Damaged)?;
    Ok(Decoded { record, had_checksum: envelope.checksum.is_some() })
}

impl Ticket {
    pub(crate) fn new(
        room: String,
        request: &OpenRoom,
        order: &RunOrder,
        mission: MissionInfo,
        opening: Opening,
    ) -> Self {
        Self {
            format: FORMAT,
            room,
            fingerprint: request.fingerprint(),
            mission,
            opening,
            artifact_url: request.artifact_url.clone(),
            statement_url: request.statement_url.clone(),
            destination: Destination::of(order),
            rebuilds: 0,
            rebuilt_bytes: None,
        }
    }

    pub(crate) fn letter(&self, mut result: RunResult) -> Letter {
        // serde_json refuses a body with such a key, so a mission could void any result by naming a score so.
        for scores in result.seats.iter_mut().map(|seat| &mut seat.scores).chain([&mut result.scores]) {
            scores.retain(|name, _| !name.starts_with("$serde_json::"));
        }
        Letter {
            format: FORMAT,
            room: self.room.clone(),
            destination: self.destination.clone(),
            report_for_s: self.opening.timing.report_for.as_secs_f64(),
            result,
            refused: false,
        }
    }

    /// The result of a run that can't go on. It names the roster and the `added` seats, and blames none.
    pub(crate) fn error_result(&self, added: Vec<SeatSpec>, cause: String) -> Option<RunResult> {
        let (opening, run) = (&self.opening, self.opening.run.as_ref()?);
        let mut rules = Rules::new(Setup {
            run: run.id.clone(),
            mission: self.mission.clone(),
            digest: opening.digest,
            params: opening.params.clone(),
            guest: run.guest,
            bots_make_up: false,
            timing: opening.timing,
            max_seats: opening.limits.seats as usize,
            roster: run.roster.iter().cloned().chain(added).collect(),
        });
        rules.handle(Millis::ZERO, runhost_rules::Input::Fault(cause)).ok()?;
        rules.result().cloned()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn no_flipped_bit_and_no_cut_gives_another_record() {
        let file = encode(&json!({"format": 1, "account": "ada"}));
        let account = |file: &[u8]| decode::<Value>(file).ok().map(|decoded| decoded.record["account"].clone());
        assert_eq!(account(&file), Some(json!("ada")));
        for at in 0..file.len() {
            assert_eq!(account(&file[..at]), None, "cut at {at}");
            for bit in 0..8 {
                let mut flipped = file.clone();
                flipped[at] ^= 1 << bit;
                assert!(account(&flipped).is_none_or(|account| account == "ada"), "bit {bit} of byte {at}");
                assert!(!matches!(decode::<Value>(&flipped), Err(RecordError::Format(_))));
            }
        }
    }

    #[test]
    fn a_later_format_is_told_from_damage() {
        assert!(matches!(decode::<Value>(&encode(&json!({"format": 2}))), Err(RecordError::Format(2))));
    }
}
