//! Why a client is not in its room.

use runhost_protocol::CloseCode;
use serde::Serialize;

/// It displays as a sentence for the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Refusal {
    pub reason: Reason,
    /// The server's own words, or the cause.
    pub detail: String,
    /// The server's close code, if it sent one.
    pub code: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Reason {
    #[error("You left the game.")]
    Left,
    #[error("This game is over.")]
    Finished,
    #[error("This is not a join link.")]
    BadUrl,
    #[error("This join link is not valid, or has expired.")]
    BadToken,
    #[error("You no longer have a seat in this game.")]
    SeatGone,
    #[error("This game is over, or never existed.")]
    NoSuchRoom,
    #[error("Your seat was taken over by another device.")]
    Replaced,
    #[error("The game was closed.")]
    RoomClosed,
    #[error("This game is full.")]
    RoomFull,
    #[error("The game and its server did not understand each other.")]
    Malformed,
    #[error("The game server cannot be reached.")]
    Unreachable,
    #[error("The connection was lost and did not come back in time.")]
    ConnectionLost,
    #[error("The map could not be loaded.")]
    LoadFailed,
}

impl Reason {
    pub(crate) fn because(self, detail: impl ToString) -> Refusal {
        Refusal { reason: self, detail: detail.to_string(), code: None }
    }

    /// `None` for a close after which it is worth coming back.
    pub(crate) fn of_close(code: u16) -> Option<Self> {
        let finals = [
            (CloseCode::TooLarge, Self::Malformed),
            (CloseCode::Malformed, Self::Malformed),
            (CloseCode::BadToken, Self::BadToken),
            (CloseCode::SeatGone, Self::SeatGone),
            (CloseCode::NoSuchRoom, Self::NoSuchRoom),
            (CloseCode::Replaced, Self::Replaced),
            (CloseCode::RoomClosed, Self::RoomClosed),
            (CloseCode::RoomFull, Self::RoomFull),
        ];
        finals.into_iter().find(|(known, _)| *known as u16 == code).map(|(_, reason)| reason)
    }
}
