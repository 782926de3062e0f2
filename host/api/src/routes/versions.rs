use axum::Json;
use axum::extract::State;
use runhost_protocol::platform::{SetState, VersionEntry, VersionPage, VersionState};
use runhost_service::{Body, HttpResult, Path, Query};
use serde::Deserialize;
use utoipa::IntoParams;

use super::access::{Audited, audited};
use super::paging::Paging;
use super::{Api, Backend};
use crate::store::VersionFilter;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Reviewing {
    mission: Option<String>,
    creator: Option<String>,
    #[param(inline)]
    state: Option<VersionState>,
}

/// List published versions, with their states and trials
#[utoipa::path(get, path = "/versions", operation_id = "listVersions", params(Reviewing, Paging), responses((status = 200, description = "A page of versions.", body = VersionPage)))]
pub(super) async fn list(
    State(api): Api,
    backend: Backend,
    Query(query): Query<Reviewing>,
    Query(paging): Query<Paging>,
) -> HttpResult<Json<VersionPage>> {
    let creator = backend.creator_filter(query.creator.as_deref())?;
    let filter =
        VersionFilter { mission: query.mission.as_deref(), creator, state: query.state, after: paging.after() };
    let mut versions = api.store.reviews(&filter, paging.wanted()?).await?;
    Ok(Json(VersionPage { next: paging.cut(&mut versions, |it| format!("{}@{}", it.mission, it.version)), versions }))
}

/// Read a version's state and trial
#[utoipa::path(get, path = "/missions/{id}/versions/{version}", operation_id = "getVersion", params(("id" = String, Path), ("version" = String, Path)),
    responses((status = 200, description = "The version.", body = VersionEntry)))]
pub(super) async fn read(
    State(api): Api,
    backend: Backend,
    Path((id, version)): Path<(String, String)>,
) -> HttpResult<Json<VersionEntry>> {
    api.version(&id, &version, backend.creator()).await.map(Json)
}

/// Hold a version, let it through, or disable it
///
/// Rooms that are open play on.
#[utoipa::path(put, path = "/missions/{id}/versions/{version}", operation_id = "setVersionState", params(("id" = String, Path), ("version" = String, Path)),
    request_body = SetState, responses((status = 200, description = "The version.", body = VersionEntry)))]
pub(super) async fn set_state(
    State(api): Api,
    _: Backend,
    Path((id, version)): Path<(String, String)>,
    Body(SetState { state }): Body<SetState>,
) -> HttpResult<Audited<Json<VersionEntry>>> {
    Ok(audited(state.to_string(), Json(api.set_state(&id, &version, state).await?)))
}
