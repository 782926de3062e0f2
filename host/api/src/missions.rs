//! The missions that can be played: those that are bundled, and those that were published.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::anyhow;
use bytes::Bytes;
use runhost_artifact::{Artifact, Manifest, hint};
use runhost_protocol::api::{MissionEntry, Published};
use runhost_protocol::{Digest, ErrorCode, Limits};
use runhost_service::HttpResult;

use crate::Shared;
use crate::store::Store;

pub(crate) struct Catalogue {
    bundled: Vec<Mission>,
}

#[derive(Clone)]
pub(crate) struct Mission {
    pub digest: Digest,
    pub manifest: Arc<Manifest>,
    pub is_bundled: bool,
}

impl Catalogue {
    /// The bundled artifacts are stored like any other: a recording needs its own after an upgrade has replaced it.
    pub async fn with_bundled(store: &Store) -> anyhow::Result<Self> {
        let mut bundled = Vec::new();
        for (_, file) in runhost_bundled::MISSIONS {
            let artifact = Artifact::read(Bytes::from_static(file), &Limits::default())?;
            store.add_artifact(&artifact, file).await.map_err(|error| anyhow!("{error}"))?;
            bundled.push(Mission { digest: artifact.digest, manifest: Arc::new(artifact.manifest), is_bundled: true });
        }
        Ok(Self { bundled })
    }

    fn bundled(&self, id: &str) -> Option<&Mission> {
        self.bundled.iter().find(|mission| mission.manifest.info.id == id)
    }
}

impl Mission {
    fn entry(&self, versions: Vec<String>) -> MissionEntry {
        MissionEntry {
            info: self.manifest.info.clone(),
            digest: self.digest,
            bundled: self.is_bundled,
            params: self.manifest.params.clone(),
            versions,
        }
    }
}

impl Shared {
    /// `name` is an id, `id@version` or a digest.
    pub async fn mission(&self, name: &str) -> HttpResult<Mission> {
        let (id, version) = name.split_once('@').map_or((name, None), |(id, version)| (id, Some(version)));
        let digest = match (name.parse::<Digest>(), self.catalogue.bundled(id)) {
            _ if name.contains(char::is_control) => None,
            (Ok(digest), _) => Some(digest),
            (_, Some(bundled)) => {
                version.is_none_or(|version| version == bundled.manifest.info.version).then_some(bundled.digest)
            }
            (_, None) => self.store.digest_of(id, version).await?,
        };
        if let Some(mission) = self.mission_by_digest(digest).await? {
            return Ok(mission);
        }
        let published = self.store.versions().await?.into_iter().filter_map(|(id, _, current)| current.map(|_| id));
        let ids: Vec<String> = runhost_bundled::ids().map(str::to_owned).chain(published).collect();
        let why = match version {
            Some(version) if ids.iter().any(|known| known == id) => {
                format!("mission `{id}` has no version {version:?}")
            }
            _ => format!("there is no mission {name:?}; {}", hint(id, &ids)),
        };
        Err(ErrorCode::UnknownMission.because(why).into())
    }

    async fn mission_by_digest(&self, digest: Option<Digest>) -> HttpResult<Option<Mission>> {
        let Some(digest) = digest else { return Ok(None) };
        if let Some(bundled) = self.catalogue.bundled.iter().find(|mission| mission.digest == digest) {
            return Ok(Some(bundled.clone()));
        }
        Ok(self.store.manifest(digest).await?.map(|manifest| Mission {
            digest,
            manifest: Arc::new(manifest),
            is_bundled: false,
        }))
    }

    pub async fn missions(&self) -> HttpResult<Vec<MissionEntry>> {
        let mut entries: Vec<_> = self
            .catalogue
            .bundled
            .iter()
            .map(|mission| mission.entry(vec![mission.manifest.info.version.clone()]))
            .collect();
        let mut published: BTreeMap<String, (Vec<String>, Option<Digest>)> = BTreeMap::new();
        for (id, version, current) in self.store.versions().await? {
            let (versions, digest) = published.entry(id).or_default();
            versions.push(version);
            *digest = digest.or(current);
        }
        for (mut versions, digest) in published.into_values() {
            versions.sort_by_key(|version| semver::Version::parse(version).ok());
            entries.extend(self.mission_by_digest(digest).await?.map(|mission| mission.entry(versions)));
        }
        Ok(entries)
    }

    /// The flag says whether the artifact is new.
    pub async fn publish(&self, file: Bytes, make_current: bool) -> HttpResult<(Published, bool)> {
        let (limits, copy) = (self.config.limits, file.clone());
        let checked = tokio::task::spawn_blocking(move || {
            Artifact::read(copy, &limits).and_then(|artifact| artifact.check(&limits).map(|()| artifact))
        });
        let checked = checked.await.unwrap_or_else(|_| Err("it is malformed".to_owned().into()));
        let artifact = checked.map_err(|problems| ErrorCode::BadArtifact.because(problems.one_line()))?;
        let (id, version) = (&artifact.manifest.info.id, &artifact.manifest.info.version);
        if self.catalogue.bundled(id).is_some() {
            return Err(ErrorCode::BundledId
                .because(format!("`{id}` is a bundled mission's id; choose another in mission.toml"))
                .into());
        }
        let mut is_new = self.store.digest_of(id, Some(version)).await?.is_none();
        if is_new {
            self.store.add_artifact(&artifact, &file).await?;
            is_new = self.store.publish(&artifact, make_current).await?;
        }
        if self.store.digest_of(id, Some(version)).await? != Some(artifact.digest) {
            let why = format!(
                "{id}@{version} is published with other contents, and never changes; raise the version in mission.toml"
            );
            return Err(ErrorCode::VersionExists.because(why).into());
        }
        Ok((Published { digest: artifact.digest, mission: id.clone(), version: version.clone() }, is_new))
    }

    pub async fn set_current(&self, id: &str, version: &str) -> HttpResult<Published> {
        let mission = self.mission(&format!("{id}@{version}")).await?;
        if !self.store.set_current(id, version).await? {
            return Err(ErrorCode::BundledId
                .because("a bundled mission has only the version that came with this release")
                .into());
        }
        Ok(Published { digest: mission.digest, mission: id.to_owned(), version: version.to_owned() })
    }
}
