//! What goes into a hosted room, and what comes out.

use std::io;

use bytes::Bytes;
use runhost_protocol::progress::SaveWrite;
use runhost_protocol::rooms::RoomStatus;
use runhost_protocol::statement::LogLine;
use runhost_protocol::token::JoinClaims;
use runhost_protocol::{CloseCode, ErrorBody, JsonText, PlayerInput, SeatIndex, SeatSpec, binary};
use runhost_room::Input;

use crate::outbox::{Ended, Progress};
use crate::storage::{RunFiles, Write};

/// Longer than any client's input. A longer text is left for the room to parse, on its own thread.
const STEERING_TEXT_BYTES: usize = 512;

/// One connection of a player. They are numbered as they reach the server, so the greater is the newer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LinkId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RequestId(pub u64);

pub enum Event {
    Join(LinkId, Box<Join>),
    Heard(LinkId, Incoming),
    /// The link has failed or was closed from the other end; or it broke a rule of the transport, and is to be told.
    LinkEnded(LinkId, Option<Box<Closing>>),
    Order(RequestId, Order),
    /// The answer to [`Action::Write`].
    Written(io::Result<()>),
    /// The answers to [`Action::Report`].
    Report(Progress),
    /// Stops the run where it is, so that another server can go on from there. It is answered by [`Action::Frozen`].
    Freeze,
    /// The move has failed.
    Thaw,
    /// The room goes on elsewhere. Its players are sent there, and its files go.
    Moved(JoinUrls),
    /// Closes the room for this reason. A run that hasn't ended gets no result.
    Close(&'static str),
    /// The server is stopping. A run stays on disk for a later process.
    Stop,
}

/// What the platform asks of a room. It is answered once a crash can't undo it.
pub enum Order {
    /// All or none.
    AddSeats(Vec<SeatSpec>),
    Kick(SeatIndex),
    End,
    /// Keeps an account out of a level room.
    Remove(String),
    /// Has a level write the saves of those who are there.
    HandInSaves,
}

/// Makes a player's join URL for the new room.
pub type JoinUrls = Box<dyn Fn(&JoinClaims) -> String + Send>;

/// A player whose token has been checked as far as can be without the roster.
pub struct Join {
    pub claims: JoinClaims,
    /// For a level.
    pub save: Option<JsonText>,
    pub rejoin_url: String,
    pub find_url: Option<String>,
    /// Its client can go to another server.
    pub follows: bool,
    /// Its client says when it has loaded a map.
    pub loads: bool,
    pub encoding: Encoding,
}

/// How a link's states and inputs travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Json,
    Binary(binary::Version),
    Datagrams,
}

#[derive(Clone, Debug)]
pub enum Incoming {
    Steering(PlayerInput),
    Datagram(binary::InputDatagram),
    Text(String),
    Malformed(String),
    Ping(Bytes),
    Pong(Bytes),
}

impl Incoming {
    pub fn from_binary(frame: &[u8]) -> Self {
        binary::decode_input(frame).map_or_else(|error| Self::Malformed(error.to_string()), Self::Steering)
    }

    pub fn from_datagram(datagram: &[u8]) -> Self {
        binary::InputDatagram::decode(datagram).map_or_else(|error| Self::Malformed(error.to_string()), Self::Datagram)
    }

    pub fn from_text(text: &str) -> Self {
        match (text.len() <= STEERING_TEXT_BYTES).then(|| Input::from_json(SeatIndex(0), text)) {
            Some(Ok(Input::Play { input, .. })) => Self::Steering(input),
            _ => Self::Text(text.to_owned()),
        }
    }
}

impl Event {
    /// If not, nothing is lost by leaving it for the room's next deadline.
    pub fn is_urgent(&self) -> bool {
        !matches!(self, Self::Heard(_, Incoming::Steering(_) | Incoming::Datagram(_) | Incoming::Pong(_)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Closing {
    pub code: CloseCode,
    pub reason: String,
}

impl Closing {
    pub fn new(code: CloseCode, reason: impl Into<String>) -> Self {
        Self { code, reason: reason.into() }
    }
}

pub enum Action {
    Send(LinkId, Frame),
    /// The room's last word on a link. With no [`Closing`] it is just cut, and a client tries again.
    CloseLink(LinkId, Option<Closing>),
    /// At most one is unanswered at a time.
    Write(RunFiles, Write),
    /// With the first seat that it added.
    AnswerOrder(RequestId, Result<Option<SeatIndex>, ErrorBody>),
    Log(LogLine),
    LevelFailed(String),
    /// For this account.
    Save(String, SaveWrite),
    /// It has stopped, and its journal is written to that instant. Or why not.
    Frozen(Result<(), ErrorBody>),
    /// For [`outbox::report`](crate::outbox::report).
    Report(Box<Ended>),
    /// It comes before any frame that tells of the change.
    Status(Box<Status>),
    /// Nobody can join any more. It may still have to write.
    Closed,
}

#[derive(Clone, Debug)]
pub enum Frame {
    Text(Bytes),
    Binary(Vec<u8>),
    /// It may be lost. Only a link of [`Encoding::Datagrams`] is sent one.
    Datagram(Vec<u8>),
    /// With its number, which the answer repeats.
    Ping(u8),
    Pong(Bytes),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub room: RoomStatus,
    pub map: String,
    /// In a run, every player whose seat isn't gone can follow it to another server. In a level, someone can.
    ///
    /// It is the journal's size when that came to be so. From a shorter one the run would wait for players who have come.
    pub movable_from: Option<u64>,
}
