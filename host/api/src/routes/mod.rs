//! The routes under `/api/v1`, and the OpenAPI document that is generated from them.

mod access;
mod fleet;
mod keys;
mod missions;
mod moderation;
mod moves;
mod paging;
mod progress;
mod queues;
mod runs;
mod statements;
mod versions;
mod webhooks;

use std::sync::Arc;

use anyhow::Context;
use axum::extract::State;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::from_fn_with_state;
use axum::routing::get;
use axum::{Json, Router};
use runhost_protocol::api::RunEvent;
use runhost_protocol::{ErrorBody, RELEASE};
use runhost_service::{BaseUrl, HttpError, with_json_errors};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{ContentBuilder, Ref, ResponseBuilder, Server};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Shared;
use access::{Backend, Guard};

type Api = State<Arc<Shared>>;

#[derive(OpenApi)]
#[openapi(
    info(title = "runhost", description = "Publish missions, open runs, and collect their results.", license(name = "MIT OR Apache-2.0")),
    security(("apiKey" = [])),
    components(schemas(ErrorBody, RunEvent))
)]
struct Document;

pub(crate) fn router(api: Arc<Shared>) -> anyhow::Result<Router> {
    let (routes, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(missions::publish))
        .routes(routes!(missions::download))
        .routes(routes!(missions::list))
        .routes(routes!(missions::set_current))
        .routes(routes!(runs::open, runs::list))
        .routes(routes!(runs::read, runs::close))
        .routes(routes!(runs::add_seat))
        .routes(routes!(runs::fresh_join_url))
        .routes(routes!(runs::replay))
        .routes(routes!(runs::events))
        .routes(routes!(queues::account, runs::erase))
        .routes(routes!(queues::list))
        .routes(routes!(queues::put, queues::delete))
        .routes(routes!(queues::add_ticket))
        .routes(routes!(queues::ticket, queues::cancel))
        .routes(routes!(fleet::play_level))
        .routes(routes!(fleet::servers))
        .routes(routes!(fleet::heartbeat, fleet::forget))
        .routes(routes!(fleet::rooms))
        .routes(routes!(fleet::close_room))
        .routes(routes!(fleet::drain, fleet::undo_drain))
        .routes(routes!(fleet::report))
        .routes(routes!(fleet::journal, moves::journal_so_far))
        .routes(routes!(moves::add_snapshot, moves::snapshot))
        .routes(routes!(moves::ship))
        .routes(routes!(moves::move_run))
        .routes(routes!(moves::find))
        .routes(routes!(keys::create, keys::list))
        .routes(routes!(keys::revoke))
        .routes(routes!(keys::me))
        .routes(routes!(progress::board))
        .routes(routes!(progress::watch))
        .routes(routes!(progress::recording))
        .routes(routes!(progress::exchange_save))
        .routes(routes!(keys::audit))
        .routes(routes!(versions::list))
        .routes(routes!(versions::read, versions::set_state))
        .routes(routes!(moderation::kick))
        .routes(routes!(moderation::end))
        .routes(routes!(moderation::remove_player))
        .routes(routes!(statements::take))
        .routes(routes!(statements::log))
        .routes(routes!(statements::usage))
        .routes(routes!(statements::level_failures))
        .routes(routes!(webhooks::failed))
        .routes(routes!(webhooks::redeliver))
        .split_for_parts();
    let guard = Arc::new(Guard::new(api.clone(), &mut document)?);
    let routes = routes.route_layer(from_fn_with_state(guard, access::guard));
    finish(&mut document);
    let prefix = api.config.public_url.as_ref().map_or("", BaseUrl::prefix);
    document.servers = Some(vec![Server::new(format!("{prefix}/api/v1"))]);
    let routes = routes.route("/openapi.json", get(async move || Json(document))).route(
        "/ready",
        get(async |State(api): Api| api.store.ping().await.map(|()| StatusCode::NO_CONTENT).map_err(HttpError::from)),
    );

    let origins = api.config.cors_origins.iter().map(|origin| HeaderValue::from_str(origin.trim_end_matches('/')));
    let cors = CorsLayer::new()
        .allow_origin(AllowOrigin::list(
            origins.collect::<Result<Vec<_>, _>>().context("a --cors-origin is no origin")?,
        ))
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::DELETE])
        .allow_headers(AllowHeaders::mirror_request());
    // The layer goes round the fallbacks too, so that errors carry its headers.
    let routes = with_json_errors(routes.with_state(api.clone()));
    Ok(Router::new().nest("/api/v1", if api.config.cors_origins.is_empty() { routes } else { routes.layer(cors) }))
}

/// Adds what every operation shares: its errors, and the ways to be authorised.
fn finish(document: &mut utoipa::openapi::OpenApi) {
    RELEASE.clone_into(&mut document.info.version);
    for name in ["apiKey", "roomSecret", "reportToken"] {
        document
            .components
            .get_or_insert_default()
            .add_security_scheme(name, SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    }
    let content = ContentBuilder::new().schema(Some(Ref::from_schema_name("ErrorBody"))).build();
    let error =
        |words: &str| ResponseBuilder::new().description(words).content("application/json", content.clone()).build();
    for path in document.paths.paths.values_mut() {
        for operation in [&mut path.get, &mut path.post, &mut path.put, &mut path.delete].into_iter().flatten() {
            operation.responses.responses.insert("4XX".to_owned(), error("Refused; `code` says why.").into());
            operation
                .responses
                .responses
                .insert("5XX".to_owned(), error("Not now; `retryable` says whether to try again.").into());
        }
    }
}
