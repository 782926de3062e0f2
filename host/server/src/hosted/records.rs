//! What a run leaves on disk as it goes: its journal, and at last its result.

use runhost_protocol::socket::ServerMessage;
use runhost_protocol::{Outcome, RunResult};

use super::{Hosted, JOURNAL_EVERY, Order};

impl Hosted {
    pub fn write_journal(&mut self) {
        self.append_to_journal(false);
    }

    /// Calls `then` once all that has happened so far is on disk, or has failed to get there.
    pub(super) fn sync_journal(&mut self, then: impl FnOnce() + Send + 'static) {
        self.append_to_journal(true);
        self.server.disk.run(then);
    }

    fn append_to_journal(&mut self, sync: bool) {
        self.journal_due = self.room.now() + JOURNAL_EVERY;
        if let Some((run, record)) = self.run.clone().zip(self.room.take_journal_record()) {
            self.server.disk.run(move || run.append(&record, sync));
        }
    }

    pub(super) fn store_result(&mut self, result: RunResult) {
        self.result = Some(result.clone());
        let Some(run) = self.run.clone() else { return };
        match result.outcome {
            Outcome::Error => tracing::error!(cause = ?result.reason, "the run ended as an error"),
            outcome => tracing::info!(%outcome, seconds = result.duration_s, "the run ended"),
        }
        self.append_to_journal(true);
        let (stored, settled) = (self.mailbox.clone(), self.mailbox.clone());
        self.server.report(
            run,
            result,
            move || stored.send(Order::ResultStored),
            move || settled.send(Order::ReportSettled),
        );
    }

    pub(super) fn result_message(&self) -> Option<ServerMessage> {
        let result = self.result.as_ref().filter(|_| self.result_is_stored)?;
        Some(ServerMessage::Result { result: Box::new(result.for_players()) })
    }
}
