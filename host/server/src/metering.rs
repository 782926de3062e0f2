//! What a room has cost and logged, and sending that to its API.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use runhost_protocol::Millis;
use runhost_protocol::statement::Statement;
use runhost_service::{Clock, request_failure};
use tokio::sync::watch;

/// As much as a crash loses.
const SEND_EVERY: Millis = Millis::from_secs(60);
const TIMEOUT: Duration = Duration::from_secs(4);
/// For a room's last statement.
const PAUSES_S: [u64; 4] = [5, 30, 120, 600];

pub(crate) struct Meter {
    statement: Mutex<Statement>,
    /// Each change has the statement sent. True once the room is finished.
    is_final: watch::Sender<bool>,
}

impl Meter {
    pub fn new(statement: Statement) -> Self {
        Self { statement: statement.into(), is_final: watch::Sender::new(false) }
    }

    pub fn statement(&self) -> MutexGuard<'_, Statement> {
        self.statement.lock()
    }

    pub fn send_now(&self, is_final: bool) {
        self.is_final.send_replace(is_final);
    }

    /// `pressing` is held until the last statement has had one try.
    pub fn keep_sending<P: Send>(
        self: Arc<Self>,
        (client, clock): (reqwest::Client, Clock),
        url: String,
        pressing: P,
    ) -> impl Future<Output = ()> {
        let mut is_final = self.is_final.subscribe();
        async move {
            let send = async || {
                let request = client.put(&url).json(&*self.statement()).timeout(TIMEOUT);
                let answer = request.send().await.and_then(reqwest::Response::error_for_status);
                answer
                    .map_err(|error| tracing::debug!(why = request_failure(error), "a statement was not taken"))
                    .is_ok()
            };
            let mut is_taken = loop {
                tokio::select! {
                    () = clock.sleep(SEND_EVERY) => {}
                    _ = is_final.changed() => {}
                }
                let was_final = *is_final.borrow_and_update();
                let is_taken = send().await;
                if was_final {
                    break is_taken;
                }
            };
            drop(pressing);
            for pause in PAUSES_S {
                if !is_taken {
                    clock.sleep(Millis::from_secs(pause)).await;
                    is_taken = send().await;
                }
            }
        }
    }
}
