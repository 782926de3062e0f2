//! Artifacts, fetched and compiled once each, and kept in memory and on disk within bounds.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use runhost_artifact::{Artifact, Problems, hint};
use runhost_protocol::rooms::OpenRoom;
use runhost_protocol::{Digest, ErrorBody, ErrorCode, Limits, bounds};
use runhost_room::Package;
use runhost_sandbox::Code;
use runhost_service::{client_builder, files, request_failure};
use sha2::{Digest as _, Sha256};
use tokio::sync::OnceCell;

use crate::compiler::Compiler;
use crate::config::Config;
use crate::threads;

const FETCH_TIME: Duration = Duration::from_secs(60);
const FETCH_STALL: Duration = Duration::from_secs(10);

type Slot = Arc<OnceCell<Result<Arc<Package>, ErrorBody>>>;

pub(crate) struct ArtifactCache {
    /// The most recently used last.
    slots: Mutex<Vec<(Digest, Slot)>>,
    /// Every release's.
    bundled: BTreeMap<Digest, (&'static str, &'static [u8])>,
    folder: PathBuf,
    compiler: Compiler,
    limits: Limits,
    client: reqwest::Client,
}

fn bad_artifact(problems: Problems) -> ErrorBody {
    ErrorCode::BadArtifact.because(problems.one_line())
}

impl ArtifactCache {
    pub fn new(config: &Config) -> anyhow::Result<Self> {
        let folder = config.data.join("artifacts");
        files::prepare_folder(&folder)?;
        Ok(Self {
            slots: Mutex::default(),
            bundled: runhost_bundled::every_version().map(|mission| (Digest::of(mission.1), mission)).collect(),
            folder,
            compiler: Compiler::new(config),
            limits: config.limits,
            // An object store may redirect. The request carries no secret of this server's.
            client: client_builder().timeout(FETCH_TIME).read_timeout(FETCH_STALL).referer(false).build()?,
        })
    }

    /// Which artifact a request means.
    pub fn identify(&self, request: &OpenRoom) -> Result<Digest, ErrorBody> {
        match (request.artifact_digest, &request.bundled, &request.artifact_url) {
            (Some(digest), _, Some(_)) => Ok(digest),
            (wanted, Some(id), None) => {
                let is_own = |file: &[u8]| runhost_bundled::mission(id).is_some_and(|own| own == file);
                let own =
                    self.bundled.iter().find(|(_, (_, file))| is_own(file)).map(|(digest, _)| *digest).ok_or_else(
                        || {
                            ErrorCode::BadArtifact
                                .because(format!("no mission {id:?} is bundled; {}", hint(id, runhost_bundled::ids())))
                        },
                    )?;
                let differs = || ErrorCode::BadArtifact.because(format!("this server's `{id}` is {own}"));
                let is_a_version = |digest: &Digest| self.bundled.get(digest).is_some_and(|(bundled, _)| bundled == id);
                Some(wanted.unwrap_or(own)).filter(is_a_version).ok_or_else(differs)
            }
            _ => Err(ErrorCode::BadRequest.because("give `artifactUrl` and `artifactDigest`, or `bundled`")),
        }
    }

    /// All who ask for one artifact at the same time share one fetch and one compile.
    pub async fn get(&self, digest: Digest, url: Option<&str>) -> Result<Arc<Package>, ErrorBody> {
        let slot = {
            let mut slots = self.slots.lock();
            let slot =
                slots.iter().position(|(own, _)| *own == digest).map(|index| slots.remove(index).1).unwrap_or_default();
            slots.push((digest, slot.clone()));
            slot
        };
        let package = slot.get_or_init(|| self.load(digest, url)).await.clone();
        let is_spare =
            |slot: &Slot| slot.get().is_some_and(|held| held.as_ref().is_ok_and(|held| Arc::strong_count(held) == 1));
        let mut slots = self.slots.lock();
        let mut surplus =
            slots.iter().filter(|(_, slot)| is_spare(slot)).count().saturating_sub(bounds::SPARE_PACKAGES);
        // A failure is not kept: the next request may bring a URL that works.
        slots.retain(|(_, slot)| {
            let goes = surplus > 0 && is_spare(slot);
            surplus -= usize::from(goes);
            !goes && !slot.get().is_some_and(Result::is_err)
        });
        package
    }

    async fn load(&self, digest: Digest, url: Option<&str>) -> Result<Arc<Package>, ErrorBody> {
        let (limits, path) = (self.limits, self.folder.join(format!("{}.wasm", digest.hex())));
        let stored = tokio::fs::read(&path).await.ok().filter(|file| Digest::of(file) == digest);
        let is_stored = stored.is_some();
        let file = match (stored, self.bundled.get(&digest), url) {
            (Some(file), ..) => file.into(),
            (None, Some((_, file)), _) => Bytes::from_static(file),
            (None, None, Some(url)) => self.fetch(url).await?,
            (None, None, None) => {
                return Err(ErrorCode::FetchFailed.because(format!("artifact {digest} is not on this server")));
            }
        };
        let artifact = threads::compute(false, move || {
            if Digest::of(&file) != digest {
                return Err(format!("the file at `artifactUrl` is {}, not {digest}", Digest::of(&file)).into());
            }
            let artifact = Artifact::read(file.clone(), &limits)?;
            artifact.check_interface()?;
            // A bundled one too: after a downgrade, a run that is rebuilt needs this release's copy.
            if !is_stored && let Err(error) = files::write_durably(&path, &file) {
                tracing::error!(%error, "an artifact can't be kept on disk");
            }
            Ok(artifact)
        });
        let artifact = artifact.await?.map_err(bad_artifact)?;
        let code = self.code(&artifact).await?;
        let in_use: Vec<String> = self.slots.lock().iter().map(|(digest, _)| digest.hex()).collect();
        let folder = self.folder.clone();
        let package = threads::compute(false, move || {
            files::trim_folder(&folder, bounds::ARTIFACT_CACHE_BYTES, |path| {
                !in_use.iter().any(|hex| path.to_string_lossy().contains(hex))
            });
            Package::new(artifact, &code, &limits)
        });
        package.await?.map(Arc::new).map_err(bad_artifact)
    }

    async fn fetch(&self, url: &str) -> Result<Bytes, ErrorBody> {
        metrics::counter!("runhost_artifact_fetches_total").increment(1);
        let failed = |error| {
            ErrorCode::FetchFailed.because(format!("the artifact can't be fetched: {}", request_failure(error)))
        };
        let mut response =
            self.client.get(url).send().await.and_then(reqwest::Response::error_for_status).map_err(failed)?;
        let mut file = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            file.extend_from_slice(&chunk);
            if file.len() as u64 > self.limits.artifact_bytes {
                return Err(ErrorCode::BadArtifact
                    .because(format!("the artifact is over the limit of {} bytes", self.limits.artifact_bytes)));
            }
        }
        Ok(file.into())
    }

    /// A cached file is the SHA-256 of its machine code, then that code.
    async fn code(&self, artifact: &Artifact) -> Result<Code, ErrorBody> {
        let path = self.folder.join(format!("{}.{}.code", artifact.digest.hex(), runhost_sandbox::engine_id()));
        let is_whole = |file: &Vec<u8>| {
            file.split_first_chunk::<32>().is_some_and(|(sum, code)| Sha256::digest(code).as_slice() == sum)
        };
        let (file, is_new) = match tokio::fs::read(&path).await.ok().filter(is_whole) {
            Some(file) => (file, false),
            None => {
                let code = self.compiler.compile(artifact.code.clone()).await?;
                ([Sha256::digest(&code).as_slice(), &code].concat(), true)
            }
        };
        let code = threads::compute(false, move || {
            if is_new && let Err(error) = files::write_durably(&path, &file) {
                tracing::error!(%error, "compiled code can't be kept on disk");
            }
            // SAFETY: the bytes come from this server's own compiler, straight or by way of its private folder
            // under a checksum. Whoever can write to that folder can also replace the server.
            #[allow(unsafe_code, reason = "wasmtime can't check machine code")]
            unsafe {
                Code::from_precompiled(&file[32..])
            }
        });
        code.await?.map_err(|error| ErrorCode::Unavailable.because(error.to_string()))
    }
}
