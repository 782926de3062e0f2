//! What goes into the rules and what comes out.

use runhost_protocol::socket::{Gate, VoteInfo};
use runhost_protocol::{CloseCode, Controls, ErrorBody, ErrorCode, Scores, SeatIndex, SeatSpec, TeamIndex};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub enum Input {
    /// Only time has passed.
    Timeout,

    // From players and the platform.
    /// `loads` says that the client reports when it has loaded a new map.
    Connect {
        seat: SeatIndex,
        loads: bool,
    },
    Drop(SeatIndex),
    Leave(SeatIndex),
    Steer {
        seat: SeatIndex,
        controls: Controls,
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
    /// The client has the map in play.
    Loaded(SeatIndex),
    AddSeat(SeatSpec),
    /// All or none.
    AddSeats(Vec<SeatSpec>),
    Kick(SeatIndex),
    /// The backend ends the run as it stands.
    End,
    /// Finds the account a place in a level room, which it then connects to.
    Enter(SeatSpec),
    /// Every player has lost its connection at once.
    Restart,
    /// The report was taken, refused or given up.
    ReportSettled,

    // From the world.
    /// `propelled` says that the seat holds a key that moves its pawn.
    Moved {
        seat: SeatIndex,
        position: [f32; 3],
        propelled: bool,
    },
    /// The pawn was put somewhere, by a spawn or by the mission.
    Placed {
        seat: SeatIndex,
        position: [f32; 3],
    },
    Excuse {
        seat: SeatIndex,
        excused: bool,
    },
    /// The mission has taken a press of an ability, or a choice.
    Acted(SeatIndex),
    TeamHit(TeamHit),
    HitMissionPerson(SeatIndex),

    // From the mission, and from the room that calls it.
    OpenSeats(Vec<u32>),
    Rank {
        seat: SeatIndex,
        place: Option<u32>,
    },
    Save {
        seat: SeatIndex,
        json: String,
    },
    CheckpointSaved,
    MapSwitched,
    /// In `respawn`: spawn those who were staged.
    Wave,
    /// The work of the gate that was announced is done. `endGrace` is answered by `RoundClosed` instead.
    GateDone,
    RoundOver(Verdict),
    /// The round-end listeners are done. `game` is what the game-end conditions say.
    RoundClosed {
        game: Option<Verdict>,
        blamed: Vec<SeatIndex>,
    },
    /// The game-end listeners are done.
    GameClosed {
        scores: Scores,
        seat_scores: Vec<Scores>,
    },
    Fault(String),
}

/// Health that one seat took from another's pawn. The rules decide whether it counts.
#[derive(Clone, Copy, Debug)]
pub struct TeamHit {
    pub by: SeatIndex,
    pub target: SeatIndex,
    /// Those that the two played for at that moment.
    pub teams: [TeamIndex; 2],
    /// Without overkill.
    pub damage: f32,
    pub full_health: f32,
    pub killed: bool,
}

/// How a round, or the game, ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Complete,
    Failed(String),
    Won(TeamIndex),
    Draw,
    /// The round decided nothing, and another follows.
    Next,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Something of `phase_info_at` changed.
    PhaseChanged,
    /// This gate's work is to be done.
    Gate(Gate),
    SeatChanged(SeatIndex),
    /// The seat's pawn is to enter the world.
    Spawn(SeatIndex),
    /// The seat's connection is to be closed.
    Evict(SeatIndex, CloseCode),
    Vote(TeamIndex, VoteInfo),
    TeamKill {
        by: SeatIndex,
        target: SeatIndex,
    },
    Sabotage(SeatIndex),
    /// The outcome is known; answer with `GameClosed`.
    GameEnd(Option<Verdict>),
    /// There is a result.
    Ended,
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NoSuchSeat,
    SeatGone,
    RoomClosed,
    RoomFull,
    NotPresent,
    NoSuchTeam,
    NoOpenSeat,
    AlreadyRostered,
    NotLive,
    BadTarget,
    NoVote,
    VoteOpen,
    VoteCooldown,
    TooMuch,
    Decided,
}

impl Refusal {
    /// How a connection is refused.
    pub fn close_code(self) -> CloseCode {
        match self {
            Self::SeatGone => CloseCode::SeatGone,
            Self::RoomClosed => CloseCode::RoomClosed,
            Self::RoomFull => CloseCode::RoomFull,
            _ => CloseCode::BadToken,
        }
    }
}

impl From<Refusal> for ErrorBody {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::NoSuchSeat => ErrorCode::NotFound.because("there is no such seat"),
            Refusal::SeatGone => ErrorCode::SeatGone.because("the seat is gone for good"),
            Refusal::RoomClosed => ErrorCode::NotFound.because("the room has closed"),
            Refusal::RoomFull => ErrorCode::Full.because("the room is full"),
            Refusal::NotPresent => ErrorCode::NotPresent.because("the seat has no player connected"),
            Refusal::NoSuchTeam => ErrorCode::BadRun.because("the mission has no such team; they count from 0"),
            Refusal::NoOpenSeat => ErrorCode::NoOpenSeat.because("that team has no open seat"),
            Refusal::AlreadyRostered => ErrorCode::AlreadyRostered.because("that account is on the roster already"),
            Refusal::NotLive => ErrorCode::NotLive.because("votes are taken only while the run is live"),
            Refusal::BadTarget => ErrorCode::BadTarget.because("a vote is about another seat of your own team"),
            Refusal::NoVote => ErrorCode::NoVote.because("no vote is open about that seat"),
            Refusal::VoteOpen => ErrorCode::VoteOpen.because("your team is voting about another seat"),
            Refusal::VoteCooldown => ErrorCode::VoteCooldown.because("your last vote failed less than a minute ago"),
            Refusal::Decided => ErrorCode::RunOver.because("the run is over"),
            Refusal::TooMuch => ErrorCode::RateLimited.because("the seat's actions are over their limit of bytes"),
        }
    }
}
