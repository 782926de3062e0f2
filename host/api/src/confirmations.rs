//! What lets a run outlive a restore of the database.
//!
//! Once a run is in the database, its server is given a signed copy of its row. A room with no row is otherwise taken for
//! a placement that was abandoned, and closed. One whose server shows the copy is adopted instead.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use reqwest::Method;
use runhost_protocol::ErrorBody;
use runhost_protocol::api::{RosterEntry, RunStatus};
use runhost_protocol::rooms::Confirmation;
use runhost_service::BaseUrl;
use serde::{Deserialize, Serialize};

use crate::Shared;
use crate::fleet::{Fleet, Trouble};
use crate::store::{NewRow, Placed, Stage, Stored};

/// Also its format's version, since servers store it.
const PURPOSE: &str = "confirmation-1";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Confirmed {
    run: NewRow,
    server: String,
    server_url: String,
    room: String,
}

fn path(room: &str) -> String {
    format!("/rooms/{room}/confirmation")
}

impl Shared {
    /// If this fails, the sweep does it again.
    pub async fn send_confirmation(&self, server: &BaseUrl, row: &NewRow, placed: &Placed) {
        if !self.fleet.keeps_confirmations(server) {
            return;
        }
        let Placed { server: id, server_url, room, .. } = placed.clone();
        let confirmed = serde_json::to_vec(&Confirmed { run: row.clone(), server: id, server_url, room });
        let text = BASE64_URL_SAFE_NO_PAD.encode(confirmed.expect("every key is a string"));
        let confirmation = format!("{text}.{}", self.config.room_secret.derive(PURPOSE, &text));
        let request =
            self.fleet.request(Method::POST, server, &path(&placed.room)).json(&Confirmation { confirmation });
        if let Err(trouble) = Fleet::tell(request).await {
            tracing::warn!(run = row.id, why = ?ErrorBody::from(trouble).message, "a run's confirmation was not taken");
        }
    }

    pub async fn fetch_confirmation(&self, server: &BaseUrl, room: &str) -> Result<String, Trouble> {
        let Confirmation { confirmation } = Fleet::call(self.fleet.request(Method::GET, server, &path(room))).await?;
        Ok(confirmation)
    }

    /// False if that is not this API's confirmation of `room`.
    pub async fn adopt(&self, room: &str, confirmation: &str, roster: &[RosterEntry]) -> Stored<bool> {
        let Some(Confirmed { run, server, server_url, room }) = self.verify(confirmation).filter(|it| it.room == room)
        else {
            return Ok(false);
        };
        let placed = Placed { run: run.id.clone(), server, server_url, room, stage: Stage::Placed(RunStatus::Open) };
        if self.store.adopt_run(&run, &placed, roster).await? {
            metrics::counter!("runhost_runs_adopted_total").increment(1);
            tracing::warn!(run = run.id, "the database lacked a run that was confirmed; it is adopted");
        } else if self.store.adopt_takeover(&placed).await? {
            tracing::warn!(run = run.id, "the database lacked a move that was confirmed; it is adopted");
        }
        Ok(true)
    }

    fn verify(&self, confirmation: &str) -> Option<Confirmed> {
        let (text, signature) = confirmation.split_once('.')?;
        let json = BASE64_URL_SAFE_NO_PAD.decode(text).ok();
        serde_json::from_slice(&json.filter(|_| self.config.room_secret.derived(PURPOSE, text, signature))?).ok()
    }
}
