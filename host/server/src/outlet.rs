//! Where a room writes to one player.

use futures_util::future::{BoxFuture, FutureExt};
use runhost_hosting::{Closing, Frame};

use crate::session;
use crate::socket::{self, Ending};

/// Dropping it cuts the link. Nothing here waits.
pub(crate) enum Outlet {
    WebSocket(socket::Writer),
    WebTransport(Box<session::Writer>),
}

impl Outlet {
    pub fn queue(&mut self, frame: Frame) {
        match self {
            Self::WebSocket(writer) => writer.queue(frame),
            Self::WebTransport(writer) => writer.queue(frame),
        }
    }

    /// After a flush: whether the player is behind with its reading.
    pub fn has_unsent(&self) -> bool {
        match self {
            Self::WebSocket(writer) => writer.has_unsent(),
            Self::WebTransport(writer) => writer.has_unsent(),
        }
    }

    pub fn flush(&mut self) -> Result<(), Ending> {
        match self {
            Self::WebSocket(writer) => writer.flush(),
            Self::WebTransport(writer) => writer.flush(),
        }
    }

    pub fn close(self, closing: Closing) -> BoxFuture<'static, ()> {
        match self {
            Self::WebSocket(writer) => writer.close(closing).boxed(),
            Self::WebTransport(writer) => async { writer.close(closing) }.boxed(),
        }
    }
}
