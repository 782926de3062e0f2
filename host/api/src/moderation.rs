//! Removing a player, ending a run early, and reading what its mission logged.

use std::sync::Arc;
use std::time::Duration;

use reqwest::Method;
use runhost_protocol::api::RunStatus;
use runhost_protocol::rooms::RoomStatus;
use runhost_protocol::statement::{MissionLog, Statement};
use runhost_protocol::{ErrorCode, SeatIndex, name_problem};
use runhost_service::HttpResult;

use crate::Shared;
use crate::fleet::{Fleet, PATIENT};
use crate::store::{Placed, Stage};

/// A room answers once its journal is safe, for which it waits a few seconds at most.
const ORDER_TIMEOUT: Duration = PATIENT.saturating_mul(3);

impl Shared {
    pub async fn kick(self: &Arc<Self>, run: &str, seat: SeatIndex) -> HttpResult<()> {
        let (placed, room) = self.find_or_resume(run).await?;
        if seat.index() >= room.seats.map_or(0, |seats| seats.len()) {
            return Err(ErrorCode::NotFound.because("the run has no such seat").into());
        }
        self.order(&placed, Method::DELETE, &format!("seats/{seat}"), "kick a seat").await
    }

    /// A run that has its result keeps it.
    pub async fn end_run(self: &Arc<Self>, run: &str) -> HttpResult<()> {
        let placed = match self.find_or_resume(run).await {
            Err(_) if self.placed(run).await?.stage == Stage::Placed(RunStatus::Ended) => return Ok(()),
            found => found?.0,
        };
        match self.order(&placed, Method::POST, "end", "end a run early").await {
            Err(refusal) if refusal.0.code == ErrorCode::RunOver => Ok(()),
            answer => answer,
        }
    }

    async fn order(&self, placed: &Placed, method: Method, route: &str, what: &str) -> HttpResult<()> {
        let server = self.fleet.url_of(placed)?;
        self.fleet.require_second_release(&server, what)?;
        let request = self.fleet.request(method, &server, &format!("/rooms/{}/{route}", placed.room));
        let if_gone = ErrorCode::Gone.because("the run's room has closed");
        self.ask_room::<RoomStatus>(placed, request.timeout(ORDER_TIMEOUT), if_gone).await.map(drop)
    }

    pub async fn remove_player(&self, room: &str, account: &str) -> HttpResult<()> {
        if let Some(problem) = name_problem("the account", account) {
            return Err(ErrorCode::BadRequest.because(problem).into());
        }
        self.fleet.refresh(&self.store, false).await?;
        if self.fleet.server_of_level(room).is_none() {
            self.fleet.refresh(&self.store, true).await?;
        }
        let server =
            self.fleet.server_of_level(room).ok_or(ErrorCode::NotFound.because("there is no such level room"))?;
        self.fleet.bar(&server, room, account).await?;
        // So that the account isn't sent there again.
        self.fleet.survey(&server, PATIENT).await;
        Ok(())
    }

    /// While its room is there, up to this moment.
    pub async fn log_of(&self, run: &str) -> HttpResult<MissionLog> {
        let placed = self.placed(run).await?;
        if let Some(server) = self.fleet.find(&placed.server) {
            let request = self.fleet.request(Method::GET, &server, &format!("/rooms/{}/statement", placed.room));
            if let Ok(statement) = Fleet::call::<Statement>(request.timeout(self.config.listing_timeout)).await {
                self.store.take_statement(&statement).await?;
            }
        }
        Ok(self.store.log_of(run).await?)
    }
}
