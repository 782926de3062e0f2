//! All that can change a room's outcome.

use runhost_protocol::socket::ClientMessage;
use runhost_protocol::{
    Digest, EntityId, JsonObject, Limits, Millis, PlayerInput, SeatIndex, SeatSpec, Simulation, Timing, bounds,
};
use serde::{Deserialize, Serialize};

/// Journals and tickets store it as JSON, so no field is renamed, and a new one has a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    #[serde(default = "Simulation::first")]
    pub simulation: Simulation,
    pub digest: Digest,
    pub seed: u64,
    pub limits: Limits,
    pub timing: Timing,
    /// With the manifest's defaults filled in.
    pub params: JsonObject,
    /// `None` for a level room.
    pub run: Option<RunOpening>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunOpening {
    pub id: String,
    pub guest: bool,
    pub roster: Vec<SeatSpec>,
    /// From players.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hides_accounts: bool,
}

impl RunOpening {
    pub fn new(id: &str, roster: Vec<SeatSpec>) -> Self {
        Self { id: id.to_owned(), roster, ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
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
    /// An item of a widget.
    Choose {
        seat: SeatIndex,
        key: String,
        id: String,
    },
    /// Points something out to the seat's team. It changes nothing, and is journalled so that a replay shows it.
    Ping {
        seat: SeatIndex,
        position: [f32; 3],
        entity: Option<EntityId>,
    },
    AddSeat(SeatSpec),
    /// All or none.
    AddSeats(Vec<SeatSpec>),
    Kick(SeatIndex),
    /// The backend ends the run as it stands.
    End,
    /// Finds the account a place in a level room.
    Enter(SeatSpec),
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
    pub fn added_seats(&self) -> &[SeatSpec] {
        match self {
            Self::AddSeat(spec) => std::slice::from_ref(spec),
            Self::AddSeats(specs) => specs,
            _ => &[],
        }
    }

    /// What a player's text frame asks for.
    pub fn from_json(seat: SeatIndex, text: &str) -> serde_json::Result<Self> {
        Ok(match serde_json::from_str(text)? {
            ClientMessage::Input(input) => Self::Play { seat, input: input.into() },
            ClientMessage::Vote { target, yes } => Self::Vote { seat, target, yes },
            ClientMessage::Pause { paused } => Self::Pause { seat, paused },
            ClientMessage::Loaded { map } => Self::Loaded { seat, map },
            ClientMessage::Leave => Self::Leave(seat),
            ClientMessage::Action { name, .. } if name.len() > bounds::KEY_BYTES => {
                return Err(serde::de::Error::custom(format!(
                    "an action's name is at most {} bytes",
                    bounds::KEY_BYTES
                )));
            }
            ClientMessage::Action { name, value } => Self::Action { seat, name, json: value.to_string() },
            ClientMessage::Choose { key, id } => Self::Choose { seat, key, id },
            ClientMessage::Ping { position, entity } => Self::Ping { seat, position, entity },
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Seat(SeatIndex),
    /// The first living one of the mission's entities that has this kind or label.
    Named(String),
}
