//! What a client asks for over HTTP: the scene, its files, and where a run has gone.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::try_join_all;
use runhost_protocol::ErrorBody;
use runhost_protocol::scene::{MapGeometry, Scene};
use rustls::crypto::CryptoProvider;
use serde::Deserialize;

use crate::join_url::JoinUrl;
use crate::refusal::{Reason, Refusal};

/// The API answers within this, even while it resumes the run.
const FIND_WITHIN: Duration = Duration::from_secs(10);

/// A map, with all that is needed to build it.
pub struct LoadedMap {
    pub name: String,
    pub scene: Scene,
    pub geometry: MapGeometry,
    /// By their URLs in the scene: this map's model, and the mission's models and sounds.
    pub files: BTreeMap<String, Bytes>,
}

/// The program's own, or else ring. The libraries for HTTP and WebSockets find it by themselves.
pub(crate) fn crypto_provider() -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but is far quicker to build than aws-lc")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    CryptoProvider::get_default().expect("one is installed by now").clone()
}

fn get(url: impl reqwest::IntoUrl) -> Result<reqwest::RequestBuilder, Refusal> {
    static HTTP: LazyLock<reqwest::Result<reqwest::Client>> = LazyLock::new(|| {
        crypto_provider();
        // A pooled connection belongs to the runtime that opened it, and each `Client` has its own.
        let builder = reqwest::Client::builder().pool_max_idle_per_host(0).redirect(reqwest::redirect::Policy::none());
        builder.connect_timeout(Duration::from_secs(5)).read_timeout(Duration::from_secs(20)).build()
    });
    Ok(HTTP.as_ref().map_err(|error| Reason::Unreachable.because(error))?.get(url))
}

async fn download(url: &JoinUrl, relative: &str) -> Result<Bytes, Refusal> {
    let unreachable = |error: reqwest::Error| {
        let causes = std::iter::successors(std::error::Error::source(&error), |cause| cause.source());
        Reason::Unreachable.because(causes.last().map_or("the request failed".to_owned(), ToString::to_string))
    };
    let file = url.of_file(relative).ok_or_else(|| Reason::LoadFailed.because("a file is not on the room's server"))?;
    let response = get(file)?.bearer_auth(&url.token).send().await.map_err(unreachable)?;
    let status = response.status();
    if status.is_success() {
        return response.bytes().await.map_err(unreachable);
    }
    // Only the game server's word is final. A proxy that has lost its server may answer 404 too, but gives no code.
    Err(match (status.as_u16(), response.json::<ErrorBody>().await) {
        (401, Ok(error)) => Reason::BadToken.because(error.message),
        (404, Ok(error)) => Reason::NoSuchRoom.because(error.message),
        _ => Reason::Unreachable.because(format!("HTTP {status}")),
    })
}

pub(crate) async fn scene(url: &JoinUrl) -> Result<Scene, Refusal> {
    serde_json::from_slice(&download(url, "scene").await?).map_err(|error| Reason::Unreachable.because(error))
}

/// `known` are the files of the map before.
pub(crate) async fn load_map(
    url: JoinUrl,
    scene: Scene,
    name: String,
    with_models: bool,
    known: BTreeMap<String, Bytes>,
) -> Result<LoadedMap, Refusal> {
    let map = scene.maps.get(&name).ok_or_else(|| Reason::LoadFailed.because("the scene lacks its map"))?;
    let geometry = serde_json::from_slice(&download(&url, &map.geometry.url).await?);
    let geometry = geometry.map_err(|error| Reason::LoadFailed.because(error))?;
    let wanted = [&map.model].into_iter().chain(scene.models.values()).chain(scene.sounds.values());
    let fetch = async |file: String| match known.get(&file) {
        Some(bytes) => Ok((file, bytes.clone())),
        None => download(&url, &file).await.map(|bytes| (file, bytes)),
    };
    let wanted: Vec<_> = wanted.filter(|_| with_models).map(|asset| asset.url.clone()).collect();
    let mut files = BTreeMap::new();
    // As many at once as a browser would.
    for some in wanted.chunks(6) {
        files.extend(try_join_all(some.iter().cloned().map(&fetch)).await?);
    }
    Ok(LoadedMap { name, scene, geometry, files })
}

pub(crate) enum Found {
    At(JoinUrl),
    /// `may_come_back` on its own server, though the API has given it up.
    Gone {
        why: String,
        may_come_back: bool,
    },
    BeingResumed,
    NoAnswer,
}

pub(crate) async fn find(find_url: &str) -> Found {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Answer {
        join_url: String,
        code: String,
        message: String,
        retryable: bool,
    }
    let asking = async { get(find_url).ok()?.timeout(FIND_WITHIN).send().await.ok()?.json::<Answer>().await.ok() };
    let answer = asking.await.unwrap_or_default();
    match (answer.join_url.parse(), answer.code.as_str()) {
        (Ok(url), _) => Found::At(url),
        (_, "GONE") => Found::Gone { why: answer.message, may_come_back: answer.retryable },
        (_, "UNAVAILABLE") => Found::BeingResumed,
        _ => Found::NoAnswer,
    }
}
