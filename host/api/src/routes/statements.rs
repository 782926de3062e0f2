use axum::Json;
use axum::extract::{FromRequest, Request, State};
use axum::http::StatusCode;
use jiff::Timestamp;
use runhost_protocol::platform::{LevelFailurePage, UsagePage};
use runhost_protocol::statement::{MissionLog, Statement};
use runhost_protocol::{ErrorCode, name_problem};
use runhost_service::{Body, HttpResult, Path, Query};
use serde::Deserialize;
use utoipa::IntoParams;

use super::access::RoomToken;
use super::paging::Paging;
use super::{Api, Backend};
use crate::store::{Grouping, UsageFilter};

/// A game server says what a room has cost and logged
#[utoipa::path(put, path = "/rooms/{room}/statement", operation_id = "sendStatement", tag = "game servers", security(()),
    params(("room" = String, Path), RoomToken), request_body = Statement, responses((status = 204, description = "Taken.")))]
pub(super) async fn take(
    State(api): Api,
    Path(room): Path<String>,
    Query(token): Query<RoomToken>,
    request: Request,
) -> HttpResult<StatusCode> {
    token.require(&api, "statement", &room)?;
    let Body::<Statement>(statement) = Body::from_request(request, &()).await?;
    let names = [&statement.stint, &statement.mission, &statement.version].into_iter().chain(&statement.run);
    if let Some(problem) = names.into_iter().find_map(|name| name_problem("a name in a statement", name)) {
        return Err(ErrorCode::BadRequest.because(problem).into());
    }
    api.store.take_statement(&statement).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Read the end of a run's mission's log
#[utoipa::path(get, path = "/runs/{id}/log", operation_id = "getRunLog", params(("id" = String, Path)), responses((status = 200, description = "Oldest first.", body = MissionLog)))]
pub(super) async fn log(State(api): Api, _: Backend, Path(id): Path<String>) -> HttpResult<Json<MissionLog>> {
    api.log_of(&id).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Summing {
    /// `mission` if left out.
    #[param(inline)]
    by: Option<Grouping>,
    run: Option<String>,
    mission: Option<String>,
    creator: Option<String>,
    /// A room counts wholly at the time that it was first heard of.
    #[param(format = DateTime)]
    from: Option<String>,
    #[param(format = DateTime)]
    to: Option<String>,
}

/// Sum CPU time, fuel and players' time
#[utoipa::path(get, path = "/usage", operation_id = "getUsage", params(Summing, Paging), responses((status = 200, description = "A page of sums.", body = UsagePage)))]
pub(super) async fn usage(
    State(api): Api,
    backend: Backend,
    Query(query): Query<Summing>,
    Query(paging): Query<Paging>,
) -> HttpResult<Json<UsagePage>> {
    let time = |name: &str, text: &Option<String>| {
        let time = text.as_ref().map(|text| text.parse().map(Timestamp::as_millisecond)).transpose();
        time.map_err(|_| ErrorCode::BadRequest.because(format!("`{name}` is a time such as 2026-01-31T00:00:00Z")))
    };
    let filter = UsageFilter {
        run: query.run.as_deref(),
        mission: query.mission.as_deref(),
        creator: backend.creator_filter(query.creator.as_deref())?,
        from: time("from", &query.from)?,
        to: time("to", &query.to)?,
        after: paging.after(),
    };
    let mut usage = api.store.usage(query.by.unwrap_or_default(), &filter, paging.wanted()?).await?;
    Ok(Json(UsagePage { next: paging.cut(&mut usage, |entry| entry.of.clone()), usage }))
}

/// List the level rooms whose mission broke down, newest first
#[utoipa::path(get, path = "/level-failures", operation_id = "listLevelFailures", params(Paging), responses((status = 200, description = "A page of failures.", body = LevelFailurePage)))]
pub(super) async fn level_failures(
    State(api): Api,
    backend: Backend,
    Query(paging): Query<Paging>,
) -> HttpResult<Json<LevelFailurePage>> {
    let mut failures = api.store.level_failures(backend.creator(), paging.after(), paging.wanted()?).await?;
    Ok(Json(LevelFailurePage { next: paging.cut(&mut failures, |failure| failure.id.clone()), failures }))
}
