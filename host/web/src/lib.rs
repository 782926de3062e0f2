//! Serves the pages. Internal to runhost; the client library beside it is the npm package `runhost-client`.

#![allow(clippy::disallowed_methods, reason = "this is the edge, not a room")]

use std::borrow::Cow;
use std::path::PathBuf;

use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use include_dir::{Dir, include_dir};

static PAGES: Dir<'_> = include_dir!("$OUT_DIR/dist/pages");

/// Nothing is loaded from another origin. A game page connects to whichever server its join URL names.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
    img-src 'self' data: blob:; connect-src * ws: wss: blob: data:; base-uri 'none'";

/// The operator's page frames the replay page of whichever game server plays a recording. Nothing may frame it in turn,
/// since a click there can revoke a key or close a room.
const OPS_POLICY: &str = "default-src 'self'; img-src 'self' data: blob:; frame-src http: https:; \
    frame-ancestors 'none'; base-uri 'none'";

/// Serves each of `pages`, a route and a file, and what they load. `folder` replaces the embedded files.
pub fn router(pages: &[(&'static str, &'static str)], folder: Option<PathBuf>) -> Router {
    let routes = pages.iter().fold(Router::new(), |routes, &(route, file)| {
        let folder = folder.clone();
        // A page's links are relative, so it has one address. So is this redirect, for a proxy's prefix.
        let redirect = get(async move || Redirect::permanent(&format!("..{route}")));
        let routes = if route == "/" { routes } else { routes.route(&format!("{route}/"), redirect) };
        routes.route(route, get(async move || serve(file, folder.as_ref(), "no-cache", &HeaderMap::new())))
    });
    // These names hold a hash of their contents.
    let forever = "public, max-age=31536000, immutable";
    routes.route(
        "/assets/{name}",
        get(async move |Path(name): Path<String>, asked: HeaderMap| {
            serve(&format!("assets/{name}"), folder.as_ref(), forever, &asked)
        }),
    )
}

fn read(path: &str, folder: Option<&PathBuf>) -> Option<Cow<'static, [u8]>> {
    match folder {
        Some(_) if path.contains("..") => None,
        Some(folder) => std::fs::read(folder.join(path)).ok().map(Cow::Owned),
        None => PAGES.get_file(path).map(|file| file.contents().into()),
    }
}

fn serve(path: &str, folder: Option<&PathBuf>, caching: &'static str, asked: &HeaderMap) -> Response {
    let encodings = asked.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let takes_gzip = encodings.split(',').any(|encoding| encoding.trim() == "gzip");
    let gzipped = takes_gzip.then(|| read(&format!("{path}.gz"), folder)).flatten();
    let encoding = gzipped.is_some().then_some([(header::CONTENT_ENCODING, "gzip")]);
    let Some(contents) = gzipped.or_else(|| read(path, folder)) else {
        let why = if PAGES.entries().is_empty() {
            "this runhost was built without its `pages` feature"
        } else {
            "there is no such file"
        };
        let body = format!(r#"{{"code":"NOT_FOUND","message":"{why}","retryable":false}}"#);
        return (StatusCode::NOT_FOUND, [(header::CONTENT_TYPE, "application/json")], body).into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream")),
        (header::CACHE_CONTROL, caching),
        (header::VARY, "accept-encoding"),
        (header::CONTENT_SECURITY_POLICY, if path == "ops.html" { OPS_POLICY } else { POLICY }),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    (headers, encoding, contents).into_response()
}
