//! What a game's backend would ask of the API.

use std::time::Duration;

use anyhow::{anyhow, ensure};
use reqwest::{Client, Method, RequestBuilder};
use runhost_protocol::api::{LevelTicket, MissionList, NewRun, OpenedRun, PlayLevel, RunRecord};
use runhost_protocol::scene::{MissionInfo, Mode};
use runhost_protocol::{ErrorBody, ErrorCode};
use runhost_service::{BaseUrl, http_client, request_failure};
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

use crate::Plan;

/// A burst of every room at once would measure the opening and not the playing.
const OPENINGS_AT_ONCE: usize = 8;
/// A first compile may take four minutes on a busy server.
const PATIENCE: Duration = Duration::from_secs(270);

pub(crate) struct Backend {
    pub client: Client,
    api: BaseUrl,
    key: String,
    /// Closed once the load is over.
    pub openings: Semaphore,
}

impl Backend {
    pub fn new(plan: &Plan) -> anyhow::Result<Self> {
        let (api, key) = (plan.api.clone(), plan.api_key.clone());
        Ok(Self { client: http_client()?, api, key, openings: Semaphore::new(OPENINGS_AT_ONCE) })
    }

    pub async fn mission(&self, plan: &Plan) -> anyhow::Result<MissionInfo> {
        let listed = answer::<MissionList>(self.request(Method::GET, "/missions")).await;
        let missions = listed.map_err(|error| anyhow!("the API at {} failed: {}", self.api, error.message))?.missions;
        let id = plan.mission.split('@').next().unwrap_or_default();
        let known = missions.iter().map(|entry| entry.info.id.as_str()).collect::<Vec<_>>().join(", ");
        let mission = missions.into_iter().map(|entry| entry.info).find(|info| info.id == id);
        let mission = mission.ok_or_else(|| anyhow!("the API has no mission {id:?}; it has {known}"))?;
        let most: u32 = mission.teams.iter().map(|team| team.max).sum();
        ensure!(plan.players <= most as usize, "`{id}` takes at most {most} players, not {}", plan.players);
        ensure!(mission.mode != Mode::Level || plan.params.is_empty(), "`{id}` is a level, and takes no params");
        Ok(mission)
    }

    /// `None` if the load ended while it waited for its turn.
    pub async fn open(&self, run: &NewRun) -> Result<Option<OpenedRun>, ErrorBody> {
        let Ok(_turn) = self.openings.acquire().await else { return Ok(None) };
        answer(self.request(Method::POST, "/runs").json(run)).await
    }

    pub async fn play_level(&self, mission: &str, account: &str) -> Result<LevelTicket, ErrorBody> {
        let _turn = self.openings.acquire().await;
        let player = PlayLevel { account: Some(account.to_owned()), ..PlayLevel::default() };
        answer(self.request(Method::POST, &format!("/levels/{mission}/play")).json(&player)).await
    }

    pub async fn record(&self, run: &str) -> Result<RunRecord, ErrorBody> {
        answer(self.request(Method::GET, &format!("/runs/{run}"))).await
    }

    pub async fn close(&self, run: &str) {
        let _ = self.request(Method::DELETE, &format!("/runs/{run}")).timeout(PATIENCE).send().await;
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, self.api.join(&format!("/api/v1{path}"))).bearer_auth(&self.key)
    }
}

pub(crate) async fn answer<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, ErrorBody> {
    let failed = |error| ErrorCode::Unavailable.because(request_failure(error));
    let response = request.timeout(PATIENCE).send().await.map_err(failed)?;
    if response.status().is_success() {
        response.json().await.map_err(failed)
    } else {
        Err(response.json().await.map_err(failed)?)
    }
}
