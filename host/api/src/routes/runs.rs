use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::IntoResponse;
use runhost_protocol::api::{
    AddedSeats, Erased, EventPage, NewRun, NewSeats, OpenedRun, RunPage, RunRecord, RunStatus, SeatTicket,
};
use runhost_protocol::{ErrorCode, Outcome, SeatIndex, SeatSpec};
use runhost_service::{Body, HttpResult, JsonBody, Path, Query};
use serde::Deserialize;
use utoipa::IntoParams;

use super::access::{Audited, audited};
use super::missions::File;
use super::paging::{Paging, page_size};
use super::{Api, Backend};
use crate::creators::{anonymise, not_for_creators};
use crate::log_failure;
use crate::progress::no_recording;
use crate::runs::{Asker, no_such_run};
use crate::store::{Events, RunFilter};

/// Open a run
#[utoipa::path(post, path = "/runs", operation_id = "openRun", request_body = NewRun,
    params(("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat with the same key and body gets the same run.")),
    responses((status = 201, description = "The run is placed, and its room is ready.", body = OpenedRun)))]
pub(super) async fn open(
    State(api): Api,
    backend: Backend,
    headers: HeaderMap,
    Body(run): Body<NewRun>,
) -> HttpResult<(StatusCode, Audited<Json<OpenedRun>>)> {
    let opened = api.open_run(run, asker(backend, &headers)?).await?;
    Ok((StatusCode::CREATED, audited(opened.id.clone(), Json(opened))))
}

fn asker(backend: Backend, headers: &HeaderMap) -> HttpResult<Asker> {
    let read = |key: &HeaderValue| {
        let key = key.to_str().ok().filter(|key| (1..=255).contains(&key.len()));
        key.map(str::to_owned).ok_or(ErrorCode::BadRequest.because("an Idempotency-Key is 1 to 255 ASCII characters"))
    };
    let idempotency_key = headers.get("idempotency-key").map(read).transpose()?;
    Ok(backend.asker(idempotency_key.as_deref()))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub(super) struct Listing {
    #[param(inline)]
    status: Option<RunStatus>,
    #[param(inline)]
    outcome: Option<Outcome>,
    mission: Option<String>,
    version: Option<String>,
    /// Who owns its mission.
    creator: Option<String>,
    account: Option<String>,
    /// Only live runs that had an open seat at the last sweep, about two seconds ago.
    open_seat: Option<bool>,
}

/// List runs, newest first
#[utoipa::path(get, path = "/runs", operation_id = "listRuns", params(Listing, Paging), responses((status = 200, description = "A page of runs.", body = RunPage)))]
pub(super) async fn list(
    State(api): Api,
    backend: Backend,
    Query(query): Query<Listing>,
    Query(paging): Query<Paging>,
) -> HttpResult<Json<RunPage>> {
    if backend.creator().is_some() && query.account.is_some() {
        return Err(not_for_creators("`account`").into());
    }
    let filter = RunFilter {
        status: query.status,
        outcome: query.outcome,
        mission: query.mission.as_deref(),
        version: query.version.as_deref(),
        creator: backend.creator_filter(query.creator.as_deref())?,
        account: query.account.as_deref(),
        with_open_seat: query.open_seat.unwrap_or(false),
        guests_only: false,
        after: paging.after(),
    };
    let mut runs = api.store.runs(&filter, paging.wanted()?).await?;
    runs.iter_mut().filter(|_| backend.creator().is_some()).for_each(anonymise);
    Ok(Json(RunPage { next: paging.cut(&mut runs, |run| run.id.clone()), runs }))
}

/// Read a run and its result
#[utoipa::path(get, path = "/runs/{id}", operation_id = "getRun", params(("id" = String, Path)), responses((status = 200, description = "The run.", body = RunRecord)))]
pub(super) async fn read(State(api): Api, backend: Backend, Path(id): Path<String>) -> HttpResult<Json<RunRecord>> {
    let mut run = api.store.run(&id).await?.ok_or_else(no_such_run)?;
    if backend.creator().is_some() {
        anonymise(&mut run);
    }
    Ok(Json(run))
}

/// Close a run's room
#[utoipa::path(delete, path = "/runs/{id}", operation_id = "closeRun", params(("id" = String, Path)),
    responses((status = 204, description = "Closed. A run that has ended keeps its result.")))]
pub(super) async fn close(State(api): Api, _: Backend, Path(id): Path<String>) -> HttpResult<StatusCode> {
    api.close_run(&api.placed(&id).await?).await.map(|()| StatusCode::NO_CONTENT)
}

/// Fill open seats of a live run
#[utoipa::path(post, path = "/runs/{id}/seats", operation_id = "addSeat", request_body = NewSeats,
    params(("id" = String, Path),
        ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat with the same key and body gets the same seat.")),
    responses((status = 201, description = "The new seat, or with `seats` all of them.", body = AddedSeats)))]
pub(super) async fn add_seat(
    State(api): Api,
    backend: Backend,
    Path(id): Path<String>,
    headers: HeaderMap,
    body: JsonBody,
) -> HttpResult<(StatusCode, Audited<Json<AddedSeats>>)> {
    /// An untagged enum would name no field that is wrong.
    #[derive(Deserialize)]
    struct Several {
        seats: Option<Vec<SeatSpec>>,
    }
    let Several { seats: several } = body.parse()?;
    let is_one = several.is_none();
    let specs = several.map_or_else(|| body.parse().map(|spec| vec![spec]), Ok)?;
    let mut seats = api.add_seats(&id, &specs, &asker(backend, &headers)?).await?;
    let numbers: Vec<_> = seats.iter().map(|ticket| ticket.seat.to_string()).collect();
    let added = if is_one { AddedSeats::One(seats.remove(0)) } else { AddedSeats::Several { seats } };
    Ok((StatusCode::CREATED, audited(numbers.join(", "), Json(added))))
}

/// Get a fresh join URL for a seat
#[utoipa::path(post, path = "/runs/{id}/seats/{seat}/join-url", operation_id = "renewJoinUrl", params(("id" = String, Path), ("seat" = u32, Path)),
    responses((status = 200, description = "The seat.", body = SeatTicket)))]
pub(super) async fn fresh_join_url(
    State(api): Api,
    backend: Backend,
    Path((id, seat)): Path<(String, u32)>,
) -> HttpResult<Json<SeatTicket>> {
    api.fresh_ticket(&id, SeatIndex(seat), backend.asker(None).base.as_ref()).await.map(Json)
}

/// Download a run's recording
#[utoipa::path(get, path = "/runs/{id}/replay", operation_id = "getReplay", params(("id" = String, Path)),
    responses((status = 200, description = "The journal, for `runhost replay`.", body = File, content_type = "application/octet-stream")))]
pub(super) async fn replay(State(api): Api, _: Backend, Path(id): Path<String>) -> HttpResult<impl IntoResponse> {
    api.store.run(&id).await?.ok_or_else(no_such_run)?;
    Ok(api.store.journal(&id).await?.ok_or_else(no_recording)?)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Following {
    /// The `next` of the page before.
    #[param(value_type = Option<String>, pattern = "^[0-9]{1,18}$")]
    after: Option<i64>,
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
}

/// Follow every change of every run's status, oldest first
#[utoipa::path(get, path = "/events", operation_id = "listEvents", params(Following), responses((status = 200, description = "A page of events.", body = EventPage)))]
pub(super) async fn events(State(api): Api, _: Backend, Query(query): Query<Following>) -> HttpResult<Json<EventPage>> {
    let after = Some(query.after.unwrap_or(0))
        .filter(|after| *after >= 0)
        .ok_or(ErrorCode::BadRequest.because("`after` is no page's `next`"))?;
    match api.store.events_after(after, page_size(query.limit)?).await? {
        Events::Page { events, next } => Ok(Json(EventPage { events, next: next.to_string() })),
        Events::Stale { last_before } => {
            let why = "`after` names an event that the database doesn't have, as after a restore";
            Err(ErrorCode::StaleCursor.because(format!("{why}; go on with after={last_before}")).into())
        }
    }
}

/// Erase an account
///
/// Its seats stay in their results as `erased`, also in runs that are still open. The recordings and logs that it is in are deleted.
#[utoipa::path(delete, path = "/accounts/{account}", operation_id = "eraseAccount", params(("account" = String, Path)),
    responses((status = 200, description = "Erased.", body = Erased)))]
pub(super) async fn erase(State(api): Api, _: Backend, Path(account): Path<String>) -> HttpResult<Json<Erased>> {
    let runs = api.store.erase(&account).await?;
    // They are served no more. If the object store is away, the collector deletes them once it is back.
    log_failure("deleting objects", api.store.collect_objects().await);
    Ok(Json(Erased { runs }))
}
