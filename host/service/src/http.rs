//! Requests in, and errors out as `{code, message, retryable}`.

use std::time::Duration;

use axum::body::BodyDataStream;
use axum::extract::{FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use bytes::{Bytes, BytesMut};
use futures_util::stream::{self, BoxStream, StreamExt, TryStreamExt};
use runhost_protocol::token::Secret;
use runhost_protocol::{ErrorBody, ErrorCode};
use serde::de::DeserializeOwned;
use tokio::time::Instant;

pub type HttpResult<T> = Result<T, HttpError>;

#[derive(Clone, Debug)]
pub struct HttpError(pub ErrorBody);

impl From<ErrorBody> for HttpError {
    fn from(body: ErrorBody) -> Self {
        Self(body)
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.0.code.http_status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (status, Json(self.0)).into_response();
        let (name, value) = match status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => (header::RETRY_AFTER, "2"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}

/// Answers unknown routes and methods in the same shape as every other error.
pub fn with_json_errors(router: Router) -> Router {
    router
        .fallback(async || HttpError(ErrorCode::NotFound.because("there is no such route")))
        .method_not_allowed_fallback(async || {
            HttpError(ErrorCode::MethodNotAllowed.because("this route doesn't take that method"))
        })
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub fn require_secret(headers: &HeaderMap, secret: &Secret, name: &str) -> HttpResult<()> {
    match bearer(headers) {
        Some(given) if secret.matches(given) => Ok(()),
        Some(_) => Err(ErrorCode::Unauthorized.because(format!("the bearer token is not the {name}")).into()),
        None => Err(ErrorCode::Unauthorized.because(format!("send the {name} as `Authorization: Bearer ...`")).into()),
    }
}

/// The request has shown a key, so no stranger displaces its connection.
pub fn prove(request: &Request) {
    request.extensions().get().into_iter().for_each(crate::Connection::prove);
}

pub type BodyStream = BoxStream<'static, HttpResult<Bytes>>;

/// A body of at most `limit` bytes, which must arrive in a time that suits that size.
pub fn stream_body(request: Request, limit: u64) -> HttpResult<BodyStream> {
    let too_large = move || ErrorCode::TooLarge.because(format!("the body is over the limit of {limit} bytes")).into();
    let declared =
        request.headers().get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    if declared.is_some_and(|length| length > limit) {
        return Err(too_large());
    }
    let deadline = Instant::now() + Duration::from_secs(15 + limit / (256 * 1024));
    let next = move |(mut body, left): (BodyDataStream, u64)| async move {
        match tokio::time::timeout_at(deadline, body.try_next()).await {
            Ok(Ok(Some(bytes))) => {
                left.checked_sub(bytes.len() as u64).map(|left| Some((bytes, (body, left)))).ok_or_else(too_large)
            }
            Ok(Ok(None)) => Ok(None),
            // A sender whose link failed should try again, which it wouldn't after a 4xx.
            Ok(Err(_)) | Err(_) => {
                Err(ErrorCode::Unavailable.because("the body did not arrive whole and in time").into())
            }
        }
    };
    Ok(stream::try_unfold((request.into_body().into_data_stream(), limit), next).boxed())
}

pub async fn read_body(request: Request, limit: u64) -> HttpResult<Bytes> {
    Ok(stream_body(request, limit)?.try_collect::<BytesMut>().await?.freeze())
}

macro_rules! extractor {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        pub struct $name<T>(pub T);

        impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for $name<T> {
            type Rejection = HttpError;

            async fn from_request_parts(parts: &mut Parts, state: &S) -> HttpResult<Self> {
                // No name of anything holds one, and PostgreSQL can't compare text that does.
                if parts.uri.path_and_query().is_some_and(|text| text.as_str().contains("%00")) {
                    return Err(ErrorCode::BadRequest.because("the URL holds a NUL character").into());
                }
                match axum::extract::$name::<T>::from_request_parts(parts, state).await {
                    Ok(extracted) => Ok(Self(extracted.0)),
                    Err(rejection) => Err(ErrorCode::BadRequest.because(rejection.body_text()).into()),
                }
            }
        }
    };
}

extractor!(
    /// axum's, with this project's errors.
    Path
);
extractor!(
    /// axum's, with this project's errors.
    Query
);
