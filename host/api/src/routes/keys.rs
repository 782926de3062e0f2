use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use runhost_protocol::platform::{AuditPage, Caller, KeyPage, MadeKey, NewKey, Scope};
use runhost_protocol::{ErrorCode, name_problem};
use runhost_service::{Body, HttpResult, Path, Query, new_id, random_token};
use serde::Deserialize;
use utoipa::IntoParams;

use super::access::{Audited, KEY_PREFIX, audited};
use super::paging::Paging;
use super::{Api, Backend};

/// Say whose key this is
#[utoipa::path(get, path = "/me", operation_id = "getCaller", responses((status = 200, description = "The key.", body = Caller)))]
pub(super) async fn me(backend: Backend) -> Json<Caller> {
    Json(backend.caller())
}

/// Make a key
///
/// Only `RUNHOST_API_KEY` may.
#[utoipa::path(post, path = "/keys", operation_id = "createKey", request_body = NewKey, responses((status = 201, description = "The key, this once.", body = MadeKey)))]
pub(super) async fn create(
    State(api): Api,
    _: Backend,
    Body(mut new): Body<NewKey>,
) -> HttpResult<(StatusCode, Audited<Json<MadeKey>>)> {
    new.scopes.sort();
    new.scopes.dedup();
    let problem = name_problem("`name`", &new.name).or_else(|| name_problem("`creator`", new.creator.as_ref()?));
    let problem = problem.or_else(|| match new.scopes.last() {
        None => Some("`scopes` is empty".to_owned()),
        Some(Scope::Operate) if new.creator.is_some() => {
            Some("`scopes`: a creator's key can't have `operate`".to_owned())
        }
        Some(_) => None,
    });
    if let Some(problem) = problem {
        return Err(ErrorCode::BadRequest.because(problem).into());
    }
    let made =
        MadeKey { id: format!("key-{}", new_id()), key: format!("{KEY_PREFIX}{}{}", random_token(), random_token()) };
    api.store.add_key(&made.id, &made.key, &new).await?;
    Ok((StatusCode::CREATED, audited(made.id.clone(), Json(made))))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct OfCreator {
    creator: Option<String>,
}

/// List keys, newest first
///
/// Only `RUNHOST_API_KEY` may.
#[utoipa::path(get, path = "/keys", operation_id = "listKeys", params(OfCreator, Paging), responses((status = 200, description = "A page of keys, revoked ones too.", body = KeyPage)))]
pub(super) async fn list(
    State(api): Api,
    _: Backend,
    Query(of): Query<OfCreator>,
    Query(paging): Query<Paging>,
) -> HttpResult<Json<KeyPage>> {
    let mut keys = api.store.keys(of.creator.as_deref(), paging.after(), paging.wanted()?).await?;
    Ok(Json(KeyPage { next: paging.cut(&mut keys, |key| key.id.clone()), keys }))
}

/// Revoke a key
///
/// Only `RUNHOST_API_KEY` may.
#[utoipa::path(delete, path = "/keys/{id}", operation_id = "revokeKey", params(("id" = String, Path)), responses((status = 204, description = "No API process takes it any more.")))]
pub(super) async fn revoke(State(api): Api, _: Backend, Path(id): Path<String>) -> HttpResult<StatusCode> {
    let is_known = api.store.revoke_key(&id).await?;
    Ok(is_known.then_some(StatusCode::NO_CONTENT).ok_or(ErrorCode::NotFound.because("there is no such key"))?)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct OfKey {
    /// A key's id, or `root`.
    key: Option<String>,
}

/// List what keys have changed, newest first
#[utoipa::path(get, path = "/audit", operation_id = "listAudit", params(OfKey, Paging), responses((status = 200, description = "A page of changes.", body = AuditPage)))]
pub(super) async fn audit(
    State(api): Api,
    _: Backend,
    Query(of): Query<OfKey>,
    Query(paging): Query<Paging>,
) -> HttpResult<Json<AuditPage>> {
    let mut entries = api.store.audit(of.key.as_deref(), paging.after(), paging.wanted()?).await?;
    Ok(Json(AuditPage { next: paging.cut(&mut entries, |entry| entry.id.clone()), entries }))
}
