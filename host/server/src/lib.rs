//! The game server: the sockets, threads and disk round `runhost-hosting`, and its routes. Internal to runhost.
//!
//! It has no database, and knows the API only as URLs to report to. [Start](GameServer::start) one, and serve its
//! [`router`](GameServer::router).
//!
//! HTTP, compiling and reporting are async. Rooms are not: workers take their turns, and never wait for the disk or for
//! a socket. No two modules here use each other, however indirectly.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is the edge, not a room")]

mod agones;
mod artifacts;
mod certificates;
mod compiler;
mod config;
mod data_folder;
mod driver;
mod heartbeat;
mod load;
mod machine;
mod mailbox;
mod metering;
mod network;
mod news;
mod opening;
mod outlet;
mod players;
mod recovery;
mod registry;
mod reports;
mod routes;
mod saves;
mod server;
mod session;
mod shipment;
mod shipping;
mod socket;
mod state;
mod takeover;
mod threads;
mod trials;
mod upgrade;
mod webtransport;
mod wire;
mod workers;

pub use agones::Agones;
pub use compiler::{COMPILE_COMMAND, compile_from_stdin};
pub use config::Config;
pub use heartbeat::Registration;
pub use reports::resend_kept;
pub use runhost_hosting::{Closing, Frame, Incoming};
pub use server::GameServer;
pub use socket::{Ending, Reader, Socket, Writer};
pub use threads::compute;
pub use upgrade::Upgrade;
pub use webtransport::WebTransport;
