//! What the API has of an open run's journal.

use runhost_protocol::moving::{Mark, Piece};

/// A server ships more often than once a second.
pub const SILENT_MS: i64 = 2500;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shipped {
    /// The run's owner. It is here too, so that a batch locks no run's own row.
    pub room: String,
    pub mark: Mark,
    pub movable: bool,
    /// Of the server that sent it.
    pub release: String,
    pub at: i64,
    /// When its server was first found without the room.
    pub missing_at: Option<i64>,
    /// The servers in a row that could not play it, or went silent while they tried.
    pub faults: u32,
}

impl Shipped {
    /// False, and nothing changes, unless the piece is the owner's and follows what is here.
    pub fn take(&mut self, piece: &Piece, release: &str, now: i64) -> bool {
        let fits = piece.room == self.room && piece.after == self.mark;
        if fits {
            (self.mark, self.movable) = (piece.start().followed_by(&piece.bytes), piece.movable);
            (self.release, self.at, self.missing_at) = (release.to_owned(), now, None);
        }
        fits
    }

    pub fn is_orphaned(&self, now: i64) -> bool {
        self.movable && now - self.at >= SILENT_MS
    }
}
