//! What a game's own thread calls.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::Mutex;
use runhost_protocol::socket::{ClientMessage, ServerMessage};
use runhost_protocol::{Controls, Limits, bounds};
use tokio::sync::mpsc;

use crate::driver::{Command, Driver, Event, Options, Shared};
use crate::refusal::Reason;
use crate::session::Status;
use crate::world::View;

/// For a session's last packet to leave.
const HANG_UP_TIME: Duration = Duration::from_millis(5);

/// One seat in one room. Dropping it hangs up, and the seat is kept for its grace. After a `leave`, that waits up to a
/// second for the server to have it.
pub struct Client {
    shared: Arc<Mutex<Shared>>,
    commands: Option<mpsc::UnboundedSender<Command>>,
    thread: Option<JoinHandle<()>>,
    /// Those that have been polled.
    loads: u32,
}

impl Client {
    /// Whatever goes wrong comes as [`Status::Closed`].
    pub fn join(join_url: &str, options: Options) -> Self {
        let (shared, (commands, inbox)) = (Arc::new(Mutex::new(Shared::new())), mpsc::unbounded_channel());
        let driving = Driver::new(shared.clone(), inbox, options).run(join_url.to_owned());
        let thread = tokio::runtime::Builder::new_current_thread().enable_all().build().and_then(|runtime| {
            std::thread::Builder::new().name("runhost-client".to_owned()).spawn(move || {
                runtime.block_on(async {
                    driving.await;
                    tokio::time::sleep(HANG_UP_TIME).await;
                });
                // A lookup of a name may still be under way.
                runtime.shutdown_background();
            })
        });
        let failed = |error: &_| {
            shared.lock().events.push_back(Event::Status(Status::Closed(Reason::Unreachable.because(error))))
        };
        let thread = thread.inspect_err(failed).ok();
        Self { shared, commands: Some(commands), thread, loads: 0 }
    }

    pub fn poll(&mut self) -> Option<Event> {
        let mut shared = self.shared.lock();
        let event = shared.events.pop_front()?;
        shared.untold_turns -= u32::from(matches!(event, Event::Message(ServerMessage::Turn { .. })));
        self.loads += u32::from(matches!(event, Event::Load(_)));
        Some(event)
    }

    /// Answers the last [`Event::Load`]. The seat is taken, or the next round started, only after this.
    pub fn loaded(&mut self) {
        self.command(Command::Loaded(self.loads));
    }

    /// What the player does until the next call. After a `turn`, its look should start from that.
    pub fn set_input(&mut self, controls: Controls) {
        let mut shared = self.shared.lock();
        let controls = shared.after_turns(controls);
        if shared.controls.replace(controls) != Some(controls) {
            self.command(Command::Input(controls));
        }
    }

    /// False for `input` and `loaded`, which are the client's own, and for an action that a server with the usual limits
    /// would end the seat for. Without a seat, a message is dropped.
    pub fn send(&mut self, message: ClientMessage) -> bool {
        let is_allowed = match &message {
            ClientMessage::Input(_) | ClientMessage::Loaded { .. } => false,
            ClientMessage::Action { name, .. } if name.len() > bounds::KEY_BYTES => false,
            _ => serde_json::json!(message).to_string().len() as u64 <= Limits::default().message_bytes,
        };
        is_allowed.then(|| self.command(Command::Send(message))).is_some()
    }

    pub fn view(&mut self) -> View {
        let mut shared = self.shared.lock();
        let (controls, now) = (shared.controls, shared.now());
        catch_unwind(AssertUnwindSafe(|| shared.world.view(controls, now))).unwrap_or_else(|_| {
            shared.world.predict_with(None);
            View::default()
        })
    }

    fn command(&self, command: Command) {
        let _ = self.commands.as_ref().map(|commands| commands.send(command));
    }
}

impl Drop for Client {
    /// An engine may unload the library next, so the thread must have ended.
    fn drop(&mut self) {
        self.commands = None;
        self.thread.take().map(JoinHandle::join);
    }
}
