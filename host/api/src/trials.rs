//! What game servers do with a version before any player asks for it: try it with bots, and compile it.

use std::collections::BTreeSet;
use std::time::Duration;

use futures_util::future::join_all;
use reqwest::{Method, RequestBuilder};
use runhost_protocol::statement::Trial;
use runhost_protocol::{Digest, ErrorBody, ErrorCode, Millis, ReleaseLine, bounds};
use runhost_service::{BaseUrl, new_id};

use crate::Shared;
use crate::fleet::{Fleet, Need, SECOND_RELEASE, Trouble};
use crate::store::Stored;

/// On top of the time to compile. Its games yield to every room, so on a busy server they take long.
const LONGEST_TRIAL: Duration = Duration::from_secs(600);
const TRY_AGAIN_AFTER: Millis = Millis::from_secs(5);
/// It may be what brings them down.
const MOST_FAULTS: u32 = 3;
const PREPARED_AT_ONCE: usize = 16;

impl Shared {
    pub async fn try_versions(&self) -> Stored<()> {
        let patience = self.longest_opening().saturating_add(LONGEST_TRIAL);
        while let Some((digest, faults)) = self.store.claim_trial(Millis::from_secs(patience.as_secs())).await? {
            let unplayable = |problem| Trial { problem: Some(problem), games: Vec::new() };
            let (faults, why) = match self.try_version(digest, patience).await? {
                Some(Ok(trial)) => {
                    self.store.note_trial(digest, &trial).await?;
                    continue;
                }
                Some(Err(Trouble::Refused(error))) if error.code == ErrorCode::BadArtifact => {
                    (MOST_FAULTS, error.message)
                }
                Some(Err(
                    trouble @ (Trouble::Silent(_) | Trouble::Refused(ErrorBody { code: ErrorCode::Internal, .. })),
                )) => {
                    (faults + 1, format!("game servers failed as they tried it: {}", ErrorBody::from(trouble).message))
                }
                Some(Err(Trouble::Refused(_))) | None => (faults, String::new()),
            };
            if faults >= MOST_FAULTS {
                self.store.note_trial(digest, &unplayable(why)).await?;
            } else {
                return self.store.put_trial_off(digest, TRY_AGAIN_AFTER, faults).await;
            }
        }
        Ok(())
    }

    /// `None` if no server can be asked.
    async fn try_version(&self, digest: Digest, patience: Duration) -> Stored<Option<Result<Trial, Trouble>>> {
        self.fleet.refresh(&self.store, false).await?;
        let (release, labels) = (self.release_for(digest).await?, self.labels_for(true));
        let need = Need { name: format!("trial-{}", new_id()), digest, seats: 0, release, is_run: false, labels };
        let Ok(attempt) = self.fleet.reserve(&need, need.name.clone(), &BTreeSet::new()) else { return Ok(None) };
        if !self.fleet.is_still_there(&attempt).await {
            return Ok(None);
        }
        let request = self.about(digest, &attempt.url, "/trials").await.timeout(patience);
        let trial = self.fleet.call_while_alive(&attempt.url, request).await;
        self.fleet.settle(&attempt, &need, None, false);
        Ok(Some(trial))
    }

    pub async fn release_for(&self, digest: Digest) -> Stored<ReleaseLine> {
        Ok(self.store.description(digest).await?.map_or(SECOND_RELEASE, |it| it.needs.max(SECOND_RELEASE)))
    }

    async fn about(&self, digest: Digest, server: &BaseUrl, path: &str) -> RequestBuilder {
        self.fleet.request(Method::POST, server, path).json(&self.artifact_for(digest, server).await)
    }

    /// A server gets one at a time, so a compile that players do wait for is never behind more than that.
    pub async fn prepare_versions(&self) -> Stored<()> {
        for (digest, is_a_creators) in self.store.wanted_versions(bounds::SPARE_PACKAGES as u32).await? {
            let labels = self.labels_for(is_a_creators);
            let mut need =
                Need { name: String::new(), digest, seats: 0, release: SECOND_RELEASE, is_run: false, labels };
            if self.fleet.lacking(&need).is_empty() {
                continue;
            }
            need.release = self.release_for(digest).await?;
            for servers in self.fleet.lacking(&need).chunks(PREPARED_AT_ONCE) {
                let prepare = async |server: &BaseUrl| {
                    let request = self.about(digest, server, "/artifacts").await.timeout(self.longest_opening());
                    self.fleet.note_prepared(server, digest, Fleet::tell(request).await.is_ok());
                };
                join_all(servers.iter().map(prepare)).await;
            }
        }
        Ok(())
    }
}
