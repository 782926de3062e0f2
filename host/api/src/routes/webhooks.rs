use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use runhost_protocol::ErrorCode;
use runhost_protocol::platform::FailedWebhookPage;
use runhost_service::{HttpResult, Path, Query};

use super::paging::Paging;
use super::{Api, Backend};

/// List the webhooks whose last try failed, oldest first
#[utoipa::path(get, path = "/webhooks/failed", operation_id = "listFailedWebhooks", params(Paging),
    responses((status = 200, description = "A page of webhooks.", body = FailedWebhookPage)))]
pub(super) async fn failed(
    State(api): Api,
    _: Backend,
    Query(paging): Query<Paging>,
) -> HttpResult<Json<FailedWebhookPage>> {
    let after = paging.after().map(str::parse).transpose();
    let after = after.map_err(|_| ErrorCode::BadRequest.because("`after` is no page's `next`"))?;
    let mut failed = api.store.failed_webhooks(after, paging.wanted()?).await?;
    let next = paging.cut(&mut failed, |(seq, _)| seq.to_string());
    Ok(Json(FailedWebhookPage { webhooks: failed.into_iter().map(|(_, webhook)| webhook).collect(), next }))
}

/// Send an event's webhook again
#[utoipa::path(post, path = "/webhooks/{event}/redeliver", operation_id = "redeliverWebhook", params(("event" = String, Path)),
    responses((status = 204, description = "It is due, and has all its tries again.")))]
pub(super) async fn redeliver(State(api): Api, _: Backend, Path(event): Path<String>) -> HttpResult<StatusCode> {
    api.config.webhook.as_ref().ok_or(ErrorCode::BadRequest.because("the API has no --webhook-url"))?;
    let is_known = api.store.redeliver(&event).await?;
    Ok(is_known.then_some(StatusCode::NO_CONTENT).ok_or(ErrorCode::NotFound.because("there is no such event"))?)
}
