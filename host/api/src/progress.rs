//! Saves as rooms get them, and game servers playing a recording again: for a board, or for someone to watch.

use std::collections::BTreeSet;
use std::time::Duration;

use reqwest::Method;
use runhost_artifact::Manifest;
use runhost_protocol::api::RunRecord;
use runhost_protocol::progress::{Replayed, Rerun, Watching};
use runhost_protocol::scene::Mode;
use runhost_protocol::{ErrorBody, ErrorCode, Millis, SeatSpec};
use runhost_service::{BaseUrl, HttpResult, new_id};
use serde::de::DeserializeOwned;

use crate::Shared;
use crate::fleet::{Need, Trouble};
use crate::runs::no_such_run;
use crate::store::Stored;

/// On top of the time to compile.
const LONGEST_REPLAY: Duration = Duration::from_secs(600);
const TRY_AGAIN_AFTER: Millis = Millis::from_secs(5);
/// After a server has failed at it, since it may be the cause.
const TRY_AGAIN_LATER: Millis = Millis::from_secs(3600);

pub(crate) fn no_recording() -> ErrorBody {
    let why = "the run has no recording: it arrives just after the result, and goes when it expires or an account in it is erased";
    ErrorCode::NotFound.because(why)
}

impl Shared {
    /// `mission` is the id of one whose saves they are to have. What a backend says of them counts for nothing.
    pub async fn with_saves(&self, mission: Option<&str>, seats: &[SeatSpec]) -> Stored<Vec<SeatSpec>> {
        let mut seats = seats.to_vec();
        for seat in &mut seats {
            seat.save = match mission.filter(|_| !seat.bot) {
                Some(mission) => self.store.save(mission, &seat.account).await?,
                None => None,
            };
        }
        Ok(seats)
    }

    /// For a level room.
    pub async fn saves_url(&self, manifest: &Manifest, server: &BaseUrl) -> Option<String> {
        let id = Some(&manifest.info.id).filter(|_| manifest.saves && manifest.info.mode == Mode::Level)?;
        let token = self.config.room_secret.derive("saves", id);
        Some(self.own_url(server).await.join(&format!("/api/v1/missions/{id}/saves?token={token}")))
    }

    pub async fn watch(&self, run: &str, base: Option<&BaseUrl>) -> HttpResult<Watching> {
        let run = self.store.run(run).await?.ok_or_else(no_such_run)?;
        self.store.has_journal(&run.id).await?.then_some(()).ok_or_else(no_recording)?;
        Ok(self.rerun(&run, "/replays", BTreeSet::new(), base).await?.map_err(ErrorBody::from)?)
    }

    pub async fn verify_entries(&self) -> Stored<()> {
        let lease = Millis::from_secs(self.longest_opening().saturating_add(LONGEST_REPLAY).as_secs());
        while let Some((id, is_on_show)) = self.store.claim_verification(lease).await? {
            let Some(run) = self.store.run(&id).await?.filter(|_| is_on_show) else {
                self.store.put_verification_off(&id, None).await?;
                continue;
            };
            if !self.store.has_journal(&id).await? {
                let ended_at = run.ended_at.as_deref().and_then(|at| at.parse::<jiff::Timestamp>().ok());
                let age = Millis((self.store.now() - ended_at.map_or(0, |at| at.as_millisecond())).max(1000) as u64);
                self.store.put_verification_off(&id, Some(age).filter(|age| *age < TRY_AGAIN_LATER)).await?;
                continue;
            }
            self.fleet.load(&self.store, Some(&run.server)).await?;
            let own = self.fleet.find(&run.server).into_iter().collect();
            let wait = match self.rerun(&run, "/verifications", own, None).await? {
                Ok(Replayed { result: Some(result) }) if self.store.note_replayed(&id, &result).await? => continue,
                Ok(_) | Err(Trouble::Refused(ErrorBody { retryable: false, .. })) => {
                    tracing::warn!(
                        run = id,
                        "a board's entry is not verified: its recording doesn't play to its result"
                    );
                    None
                }
                Err(Trouble::Silent(_) | Trouble::Refused(ErrorBody { code: ErrorCode::Internal, .. })) => {
                    Some(TRY_AGAIN_LATER)
                }
                Err(Trouble::Refused(_)) => return self.store.put_verification_off(&id, Some(TRY_AGAIN_AFTER)).await,
            };
            self.store.put_verification_off(&id, wait).await?;
        }
        Ok(())
    }

    /// Asks a server that may play the run's mission, and that isn't `passed_over`.
    async fn rerun<T: DeserializeOwned>(
        &self,
        run: &RunRecord,
        route: &str,
        passed_over: BTreeSet<BaseUrl>,
        base: Option<&BaseUrl>,
    ) -> Stored<Result<T, Trouble>> {
        let Some(digest) = run.result.as_ref().map(|result| result.digest) else {
            return Ok(Err(Trouble::Refused(no_recording())));
        };
        self.fleet.refresh(&self.store, false).await?;
        let labels = self.labels_for(self.store.standing(digest).await?.creator.is_some());
        let release = self.release_for(digest).await?;
        let need = Need { name: format!("replay-{}", new_id()), digest, seats: 0, release, is_run: false, labels };
        let Ok(attempt) = self.fleet.reserve(&need, need.name.clone(), &passed_over) else {
            let why = format!("no game server of release {release} or newer{} can play it", need.with_labels());
            return Ok(Err(Trouble::Refused(ErrorCode::NoServer.because(why))));
        };
        if !self.fleet.is_still_there(&attempt).await {
            return Ok(Err(Trouble::Refused(
                ErrorCode::NoServer.because("the game server that was chosen has just gone"),
            )));
        }
        let (server, token) = (&attempt.url, self.config.room_secret.derive("recording", &run.id));
        let rerun = Rerun {
            artifact_url: self.artifact_for(digest, server).await.artifact_url,
            artifact_digest: digest,
            journal_url: self.own_url(server).await.join(&format!("/api/v1/recordings/{}?token={token}", run.id)),
            players_url: self.fleet.players_url(server, base).to_string(),
        };
        self.fleet.settle(&attempt, &need, None, false);
        let request = self.fleet.request(Method::POST, server, route).json(&rerun);
        Ok(self
            .fleet
            .call_while_alive(server, request.timeout(self.longest_opening().saturating_add(LONGEST_REPLAY)))
            .await)
    }
}
