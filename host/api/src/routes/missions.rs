use axum::Json;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::TryStreamExt;
use runhost_protocol::api::{MissionList, Published, SetCurrent};
use runhost_protocol::platform::Scope;
use runhost_protocol::{Digest, ErrorCode, NotADigest};
use runhost_service::{Body, HttpResult, Path, Query, read_body};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::access::{Audited, audited};
use super::paging::Paging;
use super::{Api, Backend};
use crate::store::Blob;

/// A file's bytes.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub(super) struct File(#[allow(dead_code, reason = "it only describes a body")] Vec<u8>);

/// If the store fails half way, the body falls short of its length, and so isn't taken for whole.
impl IntoResponse for Blob {
    fn into_response(self) -> Response {
        let bytes =
            self.bytes.inspect_err(|error| tracing::error!(%error, "a download failed")).map_err(|it| it.to_string());
        let kind = [(header::CONTENT_TYPE, "application/octet-stream")];
        (kind, [(header::CONTENT_LENGTH, self.size)], axum::body::Body::from_stream(bytes)).into_response()
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Publishing {
    /// `false` leaves the mission's bare id on the version that it means now, or on none.
    current: Option<bool>,
}

/// Publish an artifact
///
/// It is checked before it is stored. A published `id@version` never changes.
#[utoipa::path(post, path = "/artifacts", operation_id = "publishArtifact", params(Publishing),
    request_body(content = File, content_type = "application/wasm"),
    responses((status = 201, description = "Published.", body = Published), (status = 200, description = "Known already.", body = Published)))]
pub(super) async fn publish(
    State(api): Api,
    backend: Backend,
    Query(query): Query<Publishing>,
    request: Request,
) -> HttpResult<(StatusCode, Audited<Json<Published>>)> {
    let file = read_body(request, api.config.limits.artifact_bytes).await?;
    let (published, is_new) = api.publish(file, backend.creator(), query.current.unwrap_or(true)).await?;
    let name = format!("{}@{}", published.mission, published.version);
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, audited(name, Json(published))))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Downloading {
    /// In the URL that game servers are given, instead of the API key.
    token: Option<String>,
}

/// Download an artifact
#[utoipa::path(get, path = "/artifacts/{digest}", operation_id = "getArtifact", security(("apiKey" = ["read"])), params(("digest" = Digest, Path), Downloading),
    responses((status = 200, description = "The artifact.", body = File, content_type = "application/wasm")))]
pub(super) async fn download(
    State(api): Api,
    Path(digest): Path<String>,
    Query(query): Query<Downloading>,
    headers: HeaderMap,
) -> HttpResult<impl IntoResponse> {
    let is_a_server = query.token.is_some_and(|token| api.config.room_secret.derived("artifact", &digest, &token));
    let backend = if is_a_server { None } else { Some(Backend::identify(&api, &headers).await?) };
    backend.iter().try_for_each(|backend| backend.require(&[Scope::Read]))?;
    let digest = digest.parse().map_err(|why: NotADigest| ErrorCode::BadRequest.because(why.to_string()))?;
    let unknown = || ErrorCode::NotFound.because("there is no such artifact");
    if let Some(creator) = backend.as_ref().and_then(Backend::creator)
        && api.store.standing(digest).await?.creator.as_deref() != Some(creator)
    {
        return Err(unknown().into());
    }
    let file = api.store.artifact(digest).await?.ok_or_else(unknown)?;
    Ok(([(header::CONTENT_TYPE, "application/wasm")], file))
}

/// List the bundled and published missions
///
/// Without `limit`, all of them.
#[utoipa::path(get, path = "/missions", operation_id = "listMissions", params(Paging), responses((status = 200, description = "The missions.", body = MissionList)))]
pub(super) async fn list(
    State(api): Api,
    backend: Backend,
    Query(paging): Query<Paging>,
) -> HttpResult<Json<MissionList>> {
    let wanted = if paging.limit.is_some() { paging.wanted()? as usize } else { usize::MAX };
    let mut missions = api.missions(backend.creator(), paging.after(), wanted).await?;
    let next = paging.limit.and_then(|_| paging.cut(&mut missions, |mission| mission.info.id.clone()));
    Ok(Json(MissionList { missions, next }))
}

/// Choose the version that a mission's bare id means
///
/// Runs that are open stay on theirs.
#[utoipa::path(put, path = "/missions/{id}/current", operation_id = "setCurrentVersion", params(("id" = String, Path)), request_body = SetCurrent,
    responses((status = 200, description = "The version that is current now.", body = Published)))]
pub(super) async fn set_current(
    State(api): Api,
    backend: Backend,
    Path(id): Path<String>,
    Body(body): Body<SetCurrent>,
) -> HttpResult<Audited<Json<Published>>> {
    Ok(audited(&body.version, Json(api.set_current(&id, &body.version, backend.creator()).await?)))
}
