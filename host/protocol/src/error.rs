//! Refusals, over HTTP and on the socket.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

/// The body of every HTTP error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, ToSchema, thiserror::Error)]
#[error("{code}: {message}")]
pub struct ErrorBody {
    pub code: ErrorCode,
    pub message: String,
    /// Whether sending the same request later can succeed.
    #[serde(default)]
    pub retryable: bool,
}

impl ErrorBody {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), retryable: code.is_retryable() }
    }
}

macro_rules! codes {
    ($($code:ident = $status:literal, $retryable:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
        #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
        pub enum ErrorCode {
            $($code,)*
            /// A fault of the server, or a code of a later release.
            #[serde(other)]
            Internal,
        }

        impl ErrorCode {
            pub fn http_status(self) -> u16 {
                match self {
                    $(Self::$code => $status,)*
                    Self::Internal => 500,
                }
            }

            pub fn is_retryable(self) -> bool {
                match self {
                    $(Self::$code => $retryable,)*
                    Self::Internal => true,
                }
            }
        }
    };
}

codes! {
    BadRequest = 400, false;
    Unauthorized = 401, false;
    Forbidden = 403, false;
    LobbyClosed = 403, false;
    NotFound = 404, false;
    UnknownMission = 404, false;
    MethodNotAllowed = 405, false;
    RoomExists = 409, false;
    VersionExists = 409, false;
    BundledId = 409, false;
    NoOpenSeat = 409, true;
    AlreadyRostered = 409, false;
    SeatGone = 409, false;
    RunOver = 409, false;
    ResultDiffers = 409, false;
    StaleCursor = 409, false;
    RequestInProgress = 409, true;
    NotLive = 409, true;
    NotPresent = 409, true;
    BadTarget = 409, false;
    NoVote = 409, false;
    VoteOpen = 409, true;
    VoteCooldown = 409, true;
    CannotMove = 409, false;
    VersionHeld = 409, false;
    VersionDisabled = 409, false;
    QuotaExceeded = 409, false;
    OldServer = 409, false;
    ServerInUse = 409, false;
    AlreadyQueued = 409, false;
    AlreadyMatched = 409, false;
    Gone = 410, false;
    TooLarge = 413, false;
    BadArtifact = 422, false;
    BadRun = 422, false;
    IdempotencyMismatch = 422, false;
    RateLimited = 429, true;
    Full = 503, true;
    TooSlow = 503, true;
    Draining = 503, true;
    FetchFailed = 503, true;
    CityBusy = 503, true;
    NoServer = 503, true;
    Unavailable = 503, true;
}

impl ErrorCode {
    pub fn because(self, message: impl Into<String>) -> ErrorBody {
        ErrorBody::new(self, message)
    }
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Why the server closed a player's socket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum CloseCode {
    /// The answer to a client's own close.
    Normal = 1000,
    TooLarge = 1009,
    /// It follows `moved`.
    Moved = 4307,
    Malformed = 4400,
    BadToken = 4401,
    SeatGone = 4403,
    NoSuchRoom = 4404,
    /// The link was silent, stopped reading, or never loaded the map. The seat may come back.
    TimedOut = 4408,
    Replaced = 4409,
    RoomClosed = 4410,
    TooManyMessages = 4429,
    RoomFull = 4503,
}
