//! A player's client for runhost. It draws nothing and reads no keys: that is the engine's part.
//!
//! A game wants a [`Client`]. That has a thread of its own, and no call waits for the network: [join](Client::join),
//! and then in every frame [poll](Client::poll) its events, [set the input](Client::set_input), and draw its
//! [view](Client::view).
//!
//! A bot or a test that runs on tokio can use the [`Session`] beneath it, which gives states as they come.

#![allow(clippy::disallowed_methods, reason = "this is the edge, not a room")]

mod client;
mod driver;
mod files;
mod join_url;
mod link;
mod refusal;
mod session;
mod world;

/// The messages and the scene, as `docs/protocol.md` describes them. Later releases add fields and variants.
pub mod wire {
    pub use runhost_protocol::scene::{MapGeometry, Scene};
    pub use runhost_protocol::socket::{ClientMessage, ServerMessage};
    pub use runhost_protocol::{
        Blast, Controls, Entity, EntityId, OwnMotion, PartState, Shot, State, Tick, Traits, Verbs,
    };
}

pub use client::Client;
pub use driver::{Event, Options};
pub use files::LoadedMap;
pub use link::{Traffic, Transport};
pub use refusal::{Reason, Refusal};
pub use session::{Interruption, Session, SessionEvent, SessionOptions, Status};
pub use world::{ShownEntity, View};
