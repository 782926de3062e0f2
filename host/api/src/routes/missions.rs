use axum::Json;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::TryStreamExt;
use runhost_protocol::api::{MissionList, Published, SetCurrent};
use runhost_protocol::{Digest, ErrorCode, NotADigest};
use runhost_service::{Body, HttpResult, Path, Query, read_body, require_secret};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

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
    /// `false` leaves the mission's bare id on the version that it means now.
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
    _: Backend,
    Query(query): Query<Publishing>,
    request: Request,
) -> HttpResult<(StatusCode, Json<Published>)> {
    let file = read_body(request, api.config.limits.artifact_bytes).await?;
    let (published, is_new) = api.publish(file, query.current.unwrap_or(true)).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(published)))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Downloading {
    /// In the URL that game servers are given, instead of the API key.
    token: Option<String>,
}

/// Download an artifact
#[utoipa::path(get, path = "/artifacts/{digest}", operation_id = "getArtifact", params(("digest" = Digest, Path), Downloading),
    responses((status = 200, description = "The artifact.", body = File, content_type = "application/wasm")))]
pub(super) async fn download(
    State(api): Api,
    Path(digest): Path<String>,
    Query(query): Query<Downloading>,
    headers: HeaderMap,
) -> HttpResult<impl IntoResponse> {
    if !query.token.is_some_and(|token| api.config.room_secret.derived("artifact", &digest, &token)) {
        require_secret(&headers, &api.config.api_key, "API key")?;
    }
    let digest = digest.parse().map_err(|why: NotADigest| ErrorCode::BadRequest.because(why.to_string()))?;
    let file = api.store.artifact(digest).await?.ok_or(ErrorCode::NotFound.because("there is no such artifact"))?;
    Ok(([(header::CONTENT_TYPE, "application/wasm")], file))
}

/// List the bundled and published missions
#[utoipa::path(get, path = "/missions", operation_id = "listMissions", responses((status = 200, description = "The missions.", body = MissionList)))]
pub(super) async fn list(State(api): Api, _: Backend) -> HttpResult<Json<MissionList>> {
    Ok(Json(MissionList { missions: api.missions().await? }))
}

/// Choose the version that a mission's bare id means
///
/// Runs that are open stay on theirs.
#[utoipa::path(put, path = "/missions/{id}/current", operation_id = "setCurrentVersion", params(("id" = String, Path)), request_body = SetCurrent,
    responses((status = 200, description = "The version that is current now.", body = Published)))]
pub(super) async fn set_current(
    State(api): Api,
    _: Backend,
    Path(id): Path<String>,
    Body(body): Body<SetCurrent>,
) -> HttpResult<Json<Published>> {
    api.set_current(&id, &body.version).await.map(Json)
}
