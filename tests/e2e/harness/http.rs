//! A client that gives status and JSON, and a server that answers as a test says.

use std::sync::Arc;

use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode};
use bytes::Bytes;
use parking_lot::Mutex;
use runhost_service::{Listener, http_client};
use serde_json::Value;

#[derive(Clone)]
pub struct Http {
    pub base: String,
    token: String,
    client: reqwest::Client,
}

impl Http {
    pub fn new(base: impl Into<String>, token: &str) -> Self {
        Self { base: base.into(), token: token.into(), client: http_client().unwrap() }
    }

    pub fn with_token(&self, token: &str) -> Self {
        Self { token: token.into(), ..self.clone() }
    }

    pub fn request(&self, method: &str, path: &str) -> reqwest::RequestBuilder {
        self.client.request(method.parse().unwrap(), format!("{}{path}", self.base)).bearer_auth(&self.token)
    }

    /// Status 0 if there was no answer.
    pub async fn answer(request: reqwest::RequestBuilder) -> (u16, Value) {
        let Ok(response) = request.send().await else { return (0, Value::Null) };
        (response.status().as_u16(), response.json().await.unwrap_or_default())
    }

    pub async fn call(&self, method: &str, path: &str, body: Value) -> (u16, Value) {
        Self::answer(if body.is_null() { self.request(method, path) } else { self.request(method, path).json(&body) })
            .await
    }

    pub async fn get(&self, path: &str) -> Value {
        self.call("GET", path, Value::Null).await.1
    }

    pub async fn created(&self, path: &str, body: Value) -> Value {
        let (status, answer) = self.call("POST", path, body).await;
        assert_eq!(status, 201, "{answer}");
        answer
    }

    /// The status and the error's code, as "409 NO_OPEN_SEAT".
    pub async fn refusal(&self, method: &str, path: &str, body: Value) -> String {
        let (status, answer) = self.call(method, path, body).await;
        format!("{status} {}", answer["code"].as_str().unwrap_or_default()).trim().to_owned()
    }

    /// A client with a new key.
    pub async fn new_key(&self, scopes: &[&str], creator: Option<&str>) -> Self {
        let made =
            self.created("/keys", serde_json::json!({"name": "test", "scopes": scopes, "creator": creator})).await;
        self.with_token(made["key"].as_str().unwrap())
    }

    pub async fn publish(&self, file: Bytes, query: &str) -> (u16, Value) {
        Self::answer(self.request("POST", &format!("/artifacts{query}")).body(file)).await
    }
}

#[derive(Clone)]
pub struct Seen {
    pub method: String,
    pub path: String,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Seen {
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}

pub struct Mock {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
    task: tokio::task::AbortHandle,
}

impl Mock {
    /// A request that `answer` gives nothing for hangs.
    pub fn start(answer: impl Fn(&Seen) -> Option<(u16, Bytes)> + Send + Sync + 'static) -> Self {
        let (seen, answer) = (Arc::<Mutex<Vec<Seen>>>::default(), Arc::new(answer));
        let kept = seen.clone();
        let router = axum::Router::new().fallback(async move |request: Request| {
            let (parts, body) = request.into_parts();
            let body = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
            let request =
                Seen { method: parts.method.to_string(), path: parts.uri.path().into(), headers: parts.headers, body };
            let answered = answer(&request);
            kept.lock().push(request);
            match answered {
                Some((status, body)) => (StatusCode::from_u16(status).unwrap(), body),
                None => std::future::pending().await,
            }
        });
        let listener = Listener::bind("127.0.0.1:0".parse().unwrap()).unwrap();
        Self {
            url: format!("http://{}", listener.address()),
            seen,
            task: tokio::spawn(listener.serve(router, runhost_service::Admission::of(1000))).abort_handle(),
        }
    }

    pub fn seen(&self, method: &str) -> Vec<Seen> {
        self.seen.lock().iter().filter(|request| request.method == method).cloned().collect()
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.task.abort();
    }
}
