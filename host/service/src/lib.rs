//! What the API and the game server share as network services. Internal to runhost.
//!
//! It knows nothing of rooms or runs: only clocks, listeners, TLS, errors, URLs and files that survive a crash.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is the edge, not a room")]

mod addresses;
mod admission;
mod body;
mod clock;
pub mod files;
mod http;
mod listener;
mod tls;
mod urls;

use std::time::Duration;

pub use addresses::{Proxies, RateLimit};
pub use admission::{Admission, Connection};
pub use body::{Body, JsonBody};
pub use clock::Clock;
pub use http::{
    BodyStream, HttpError, HttpResult, Path, Query, bearer, prove, read_body, require_secret, stream_body,
    with_json_errors,
};
pub use listener::{Listener, Upgraded};
pub use tls::{CurrentCertificate, TlsFiles, crypto_provider};
pub use urls::{BadUrl, BaseUrl, own_url_towards};

/// The client for every outgoing request. It follows no redirect, so a token goes only where it was meant to.
pub fn http_client() -> anyhow::Result<reqwest::Client> {
    Ok(client_builder().redirect(reqwest::redirect::Policy::none()).build()?)
}

pub fn client_builder() -> reqwest::ClientBuilder {
    // An error only says that it is installed already.
    let _ = std::sync::Arc::unwrap_or_clone(crypto_provider()).install_default();
    // Shorter than a listener keeps an idle connection, so that no request is sent down one that is closing.
    reqwest::Client::builder()
        .user_agent(concat!("runhost/", env!("CARGO_PKG_VERSION")))
        .http1_only()
        .connect_timeout(Duration::from_secs(5))
        .pool_idle_timeout(Duration::from_secs(5))
}

/// Why a request failed, without its URL, which may hold a token.
pub fn request_failure(error: reqwest::Error) -> String {
    format!("{:#}", anyhow::Error::from(error.without_url()))
}

/// Unique across processes and restarts, and sorted by time.
pub fn new_id() -> String {
    uuid::Uuid::now_v7().simple().to_string()
}

/// 128 random bits in hex.
pub fn random_token() -> String {
    hex::encode(random_bytes::<16>())
}

/// Below 2^53, so that it survives JavaScript.
pub fn random_seed() -> u64 {
    u64::from_le_bytes(random_bytes()) >> 11
}

fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}
