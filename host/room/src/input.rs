//! All that can change a room's outcome. Journals store these, so a variant's place and fields never change.

use runhost_protocol::rooms::SeatSpec;
use runhost_protocol::socket::ClientMessage;
use runhost_protocol::{Digest, JsonObject, Limits, Millis, PlayerInput, SeatIndex, Timing, bounds};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub digest: Digest,
    pub seed: u64,
    pub limits: Limits,
    pub timing: Timing,
    /// With the manifest's defaults filled in.
    pub params: JsonObject,
    /// `None` for a level room.
    pub run: Option<RunOpening>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunOpening {
    pub id: String,
    pub guest: bool,
    pub roster: Vec<SeatSpec>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    Play {
        seat: SeatIndex,
        input: PlayerInput,
    },
    /// `loads` says that the client reports when it has loaded a new map.
    Connect {
        seat: SeatIndex,
        loads: bool,
    },
    Drop(SeatIndex),
    Leave(SeatIndex),
    /// Nothing has been heard on the seat's link for a while, or something has again.
    Silence {
        seat: SeatIndex,
        silent: bool,
    },
    Vote {
        seat: SeatIndex,
        target: SeatIndex,
        yes: bool,
    },
    Pause {
        seat: SeatIndex,
        paused: bool,
    },
    Loaded {
        seat: SeatIndex,
        map: String,
    },
    Action {
        seat: SeatIndex,
        name: String,
        json: String,
    },
    AddSeat(#[serde(with = "as_json")] SeatSpec),
    /// Finds the account a place in a level room.
    Enter(#[serde(with = "as_json")] SeatSpec),
    ReportSettled,
    /// An overloaded server gives up the ticks that are due until then.
    SkipTicks {
        until: Millis,
    },
    /// The server was restarted: every player has lost its connection.
    Restart,
    /// For scenarios: damage by the same path as a shot.
    Hit {
        seat: SeatIndex,
        target: Target,
        damage: f32,
    },
    /// For scenarios: puts a pawn, or the car that it is in, somewhere.
    Place {
        seat: SeatIndex,
        position: [f32; 3],
        yaw: f32,
    },
}

impl Input {
    /// What a player's text frame asks for.
    pub fn from_json(seat: SeatIndex, text: &str) -> Result<Self, String> {
        Ok(match serde_json::from_str(text).map_err(|error| error.to_string())? {
            ClientMessage::Input(input) => Self::Play { seat, input: input.into() },
            ClientMessage::Vote { target, yes } => Self::Vote { seat, target, yes },
            ClientMessage::Pause { paused } => Self::Pause { seat, paused },
            ClientMessage::Loaded { map } => Self::Loaded { seat, map },
            ClientMessage::Leave => Self::Leave(seat),
            ClientMessage::Action { name, .. } if name.len() > bounds::KEY_BYTES => {
                return Err(format!("an action's name is at most {} bytes", bounds::KEY_BYTES));
            }
            ClientMessage::Action { name, value } => Self::Action { seat, name, json: value.to_string() },
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    Seat(SeatIndex),
    /// The first living one of the mission's entities that has this kind or label.
    Named(String),
}

/// A seat's `data` is free JSON, which the journal's compact encoding can't describe.
mod as_json {
    use serde::de::Error as _;
    use serde::ser::Error as _;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::SeatSpec;

    pub fn serialize<S: Serializer>(spec: &SeatSpec, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(spec).map_err(S::Error::custom)?)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SeatSpec, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
