//! The messages of a player's WebSocket.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::scene::Scene;
use crate::show::{Lasting, Moment};
use crate::widgets::Widget;
use crate::{
    EntityId, ErrorBody, Gear, InputMessage, MotionChange, RunResult, Scores, SeatIndex, Slide, State, TeamIndex, Tick,
    Usable, Verb, is_default,
};

pub const JSON_SUBPROTOCOL: &str = "runhost.json.v1";
pub const BINARY_SUBPROTOCOL: &str = "runhost.bin.v1";
pub const BINARY_SUBPROTOCOL_2: &str = "runhost.bin.v2";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ClientMessage {
    Input(InputMessage),
    /// A yes opens a vote to remove a teammate, or joins the open one.
    Vote {
        target: SeatIndex,
        yes: bool,
    },
    /// Freezes a level room that has one player. A run ignores it.
    Pause {
        paused: bool,
    },
    /// Answers `map`, for a client that joined with `loads=1`.
    Loaded {
        map: String,
    },
    /// Gives the seat up for good.
    Leave,
    /// Something of the mission's own. It arrives only while a round is live.
    Action {
        name: String,
        #[serde(default)]
        value: serde_json::Value,
    },
    /// Chooses an item of a widget. It is ignored unless a round is live and the player is shown that item, enabled.
    Choose {
        key: String,
        id: String,
    },
    /// Points a place or an entity out to the player's team. Send it only in simulation 2 and later.
    Ping {
        position: [f32; 3],
        #[serde(default)]
        entity: Option<EntityId>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ServerMessage {
    Welcome(Box<Welcome>),
    Phase(PhaseInfo),
    Roster(Roster),
    Hud(Hud),
    State(State),
    Notice {
        text: String,
    },
    Vote(VoteInfo),
    /// The next round is on another map.
    Map {
        map: String,
    },
    /// Something of the mission's own. The last value of each name is sent again on a reconnect.
    Data {
        name: String,
        value: serde_json::Value,
    },
    /// What pressing `use` would do now, whenever that changes.
    Usable {
        usable: Option<Usable>,
    },
    /// The mission has put the pawn somewhere, facing this way. Look that way too.
    Turn {
        yaw: f32,
    },
    /// The parts that are sliding, whenever that changes. Each list replaces the one before.
    Slides {
        slides: Vec<Slide>,
    },
    /// The motions that have started or stopped. A connection starts with none.
    Motions {
        changes: Vec<MotionChange>,
    },
    /// The pawn's weapons and abilities, whenever they change. A connection starts with the default.
    Gear(Gear),
    /// A widget that is set takes the place of the one with its key, or else goes last. A connection starts with none.
    Widgets {
        set: Vec<Widget>,
        removed: Vec<String>,
    },
    /// What is set takes the place of what has its key. A connection starts with nothing.
    Show {
        set: Vec<Lasting>,
        removed: Vec<String>,
    },
    Moments {
        moments: Vec<Moment>,
    },
    /// One of the team, perhaps the player itself, points this out.
    Ping {
        seat: SeatIndex,
        position: [f32; 3],
        entity: Option<EntityId>,
    },
    Playback(Playback),
    /// The room goes on there, and this socket closes. Only a client that said `follows=1` is sent it.
    #[serde(rename_all = "camelCase")]
    Moved {
        join_url: String,
        /// How many of this socket's messages counted. The client sends the later ones again.
        heard: u32,
        /// Over WebTransport, where inputs are not among those: the last `seq` that counted.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        taken: Option<u32>,
    },
    /// A vote that wasn't taken. The connection goes on.
    Refused(ErrorBody),
    Result {
        result: Box<RunResult>,
    },
}

/// In a replay, whose states count their ticks by the wall clock, whenever it changes; and when `mission dev` pauses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Playback {
    /// Whose game is shown, instead of the welcome's seat.
    pub seat: SeatIndex,
    /// The recording's ticks in each of the states'; 0 while it is paused.
    pub rate: f64,
    /// The state of `tick` shows the recording's `recordedTick`.
    pub tick: Tick,
    pub recorded_tick: Tick,
}

/// The first message of every connection. `phase`, `roster`, `hud` and a `state` follow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Welcome {
    pub seat: SeatIndex,
    pub team: TeamIndex,
    /// Brings this seat back for as long as the room lasts. It is as secret as the join URL.
    pub rejoin_url: String,
    /// Says where the run is once this server is gone. Null without an API, and in a level room. It is as secret.
    #[serde(default)]
    #[ts(as = "Option<Option<String>>", optional)]
    pub find_url: Option<String>,
    pub room: String,
    /// Null in a level room.
    pub run: Option<String>,
    /// The time to come back after a drop.
    pub grace_s: f64,
    pub scene: Scene,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PhaseInfo {
    pub phase: Phase,
    pub game: GameState,
    /// Null until the first round starts.
    pub gate: Option<Gate>,
    /// Counts from 1, retries included; 0 while gathering.
    pub round: u32,
    pub attempt: u32,
    /// The time left of the gathering, of a countdown, or of the pause after a round.
    pub ends_in_s: Option<f64>,
    /// The round is in its last part.
    pub haste: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    Gathering,
    Countdown,
    Live,
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum GameState {
    WaitingForPlayers,
    Starting,
    Started,
    Ending,
    Ended,
}

/// The steps of a round, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Gate {
    Lock,
    Admission,
    Cleanup,
    Respawn,
    Prepare,
    Commit,
    Live,
    EndGrace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum SeatState {
    Waiting,
    Present,
    Dropped,
    Gone,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Roster {
    pub seats: Vec<RosterSeat>,
    /// The scores of each of the mission's teams.
    pub teams: Vec<Scores>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RosterSeat {
    pub seat: SeatIndex,
    pub name: String,
    pub team: TeamIndex,
    pub bot: bool,
    pub state: SeatState,
    pub pawn: Option<EntityId>,
    pub scores: Scores,
    /// The team that the mission has it play for, if that isn't `team`. Votes go by `team`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub plays_for: Option<TeamIndex>,
    /// Its placing so far, from 1.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub place: Option<u32>,
}

/// All that the mission shows this player. Each `hud` replaces the one before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Hud {
    pub objectives: Vec<Objective>,
    pub markers: Vec<Marker>,
    pub clock: Option<Clock>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Objective {
    pub key: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Marker {
    pub key: String,
    pub verb: Verb,
    pub label: String,
    /// Where it is, or where its entity was when the marker was set.
    pub position: [f32; 3],
    /// What it follows. That entity is in the player's state however far away it is.
    pub entity: Option<EntityId>,
    pub radius: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub advice: Option<Advice>,
}

/// How a bot should go about a marker.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Advice {
    pub gait: Gait,
    /// Head straight for it: jump gaps and low things, wait at an edge, and ride what moves.
    pub straight: bool,
    /// Come at its entity from the side that drives that towards this place.
    pub towards: Option<[f32; 3]>,
    /// The name of an ability to hold on the way, or for `use` to press there.
    pub ability: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Gait {
    #[default]
    Walk,
    Sneak,
    Sprint,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Clock {
    pub label: String,
    /// The tick at which it shows zero.
    pub ends_tick: Tick,
}

/// A vote of the player's team, whenever it changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct VoteInfo {
    pub target: SeatIndex,
    pub opened_by: SeatIndex,
    pub yes: Vec<SeatIndex>,
    pub no: Vec<SeatIndex>,
    pub needed: u32,
    pub ends_in_s: f64,
    pub status: VoteStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum VoteStatus {
    Open,
    Passed,
    Lapsed,
}
