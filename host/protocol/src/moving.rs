//! What a game server and the API say to each other so that a run can go on elsewhere.
//!
//! A run's room is named `RUN.EPOCH`. The database names one room as its owner, and a later one has a higher epoch.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use utoipa::ToSchema;

use crate::rooms::OpenRoom;
use crate::webtransport::Offer;

/// Empty for a room that the API didn't name.
pub fn run_of(room: &str) -> &str {
    room.rsplit_once('.').map_or("", |(run, _)| run)
}

/// 0 for a room that the API didn't name.
pub fn epoch_of(room: &str) -> i64 {
    room.rsplit_once('.').and_then(|(_, epoch)| epoch.parse().ok()).unwrap_or(0)
}

/// Stands for the first bytes of a journal. A size alone wouldn't do: after a power cut, others take their place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Mark {
    pub size: u64,
    /// CRC-32.
    pub checksum: u32,
}

impl Mark {
    pub fn of(bytes: &[u8]) -> Self {
        Self::default().followed_by(bytes)
    }

    pub fn followed_by(self, bytes: &[u8]) -> Self {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytes);
        Self { size: self.size.saturating_add(bytes.len() as u64), checksum: hasher.finalize() }
    }
}

/// What is new in the journals of a server's runs.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Batch {
    pub release: String,
    /// The server would like its runs to be moved.
    pub draining: bool,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Piece {
    pub room: String,
    /// It is taken only if this is what the API has, so one that comes late or twice changes nothing.
    pub after: Mark,
    /// The bytes are the journal's first, and replace what the API has.
    pub starts_over: bool,
    /// In base64.
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    #[schema(value_type = String)]
    pub bytes: Vec<u8>,
    /// Every player whose seat isn't gone can follow the run to another server.
    pub movable: bool,
}

impl Piece {
    /// What comes before its bytes.
    pub fn start(&self) -> Mark {
        if self.starts_over { Mark::default() } else { self.after }
    }
}

fn to_base64<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn from_base64<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(from)?).map_err(|_| de::Error::custom("a piece's bytes aren't base64"))
}

/// One for each piece, in their order.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Receipts {
    pub receipts: Vec<Receipt>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum Receipt {
    /// What the API has now.
    Stored(Mark),
    /// The room doesn't own the run yet.
    Early,
    /// The run is over, or one of its accounts was erased.
    Unwanted,
    Moved(NewHome),
}

/// Where a room's players are to go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NewHome {
    pub room: String,
    /// Where players reach its server.
    pub url: String,
    #[serde(rename = "webTransport", default, skip_serializing_if = "Option::is_none")]
    pub webtransport: Option<Offer>,
}

/// Asks a server to rebuild a run from the API's copy of its journal, and to wait.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StandBy {
    /// Of its run only the id and the URLs count. The rest is in the journal.
    pub room: OpenRoom,
    pub seats: u32,
    /// The old room's scene, at its public address. If that answers, the run is still being played.
    pub unless_answered: Option<String>,
}

/// Tells a room that stands by to play the rest of the journal, and to open.
#[derive(Debug, Serialize, Deserialize)]
pub struct TakeOver {
    pub journal: Mark,
    /// It is a move, and there was no outage.
    pub planned: bool,
}
