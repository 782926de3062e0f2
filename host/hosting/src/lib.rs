//! What a game server decides, from a run's opening to the report of its result. Internal to runhost.
//!
//! There is no socket, thread, clock or file here. The game server supplies real ones, and the simulator seeded ones.
//!
//! - [`open`] starts a room, and stores its run.
//! - A [`HostedRoom`] then takes [`Event`]s and the time, and gives [`Action`]s and its next deadline.
//! - A [`shipment`] gets its journal to the API meanwhile, and a [`Snapshot`] spares a rebuild most of that.
//! - [`outbox`] stores the result and reports it.
//! - After a restart, [`scan`] says what was left, and [`recover`] rebuilds each run.
//! - [`stand_by`] rebuilds a run that another server has played, for this one to take it over.
//!
//! All but the room are async functions over a [`Machine`], which they wait on and nothing else.

mod hosted;
mod machine;
mod opening;
pub mod outbox;
mod records;
mod recovery;
mod scanning;
pub mod shipment;
mod snapshot;
pub mod storage;
mod takeover;
mod trial;

pub use hosted::{
    Action, Closing, Encoding, Event, Frame, HostedRoom, Incoming, Join, JoinUrls, LinkId, Order, RequestId, Settings,
    Status,
};
pub use machine::{Answer, Build, Builder, Disk, Machine, Request, RequestBody};
pub use opening::{NewRoom, ReadyRoom, open};
pub use records::{Destination, Letter, RecordError, Ticket};
pub use recovery::{Recovered, recover};
pub use scanning::{Found, FoundLetter, FoundRun, scan};
pub use snapshot::{Remains, Snapshot, Unplayable};
pub use takeover::{Heir, Standby, stand_by};
pub use trial::play_trial;
