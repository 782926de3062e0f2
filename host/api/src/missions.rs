//! The missions that can be played: those that are bundled, and those that were published.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::anyhow;
use bytes::Bytes;
use runhost_artifact::{Artifact, Manifest, hint};
use runhost_protocol::api::{MissionEntry, Published};
use runhost_protocol::platform::VersionState;
use runhost_protocol::{Digest, ErrorCode, Limits, ReleaseLine};
use runhost_service::HttpResult;

use crate::Shared;
use crate::store::{Publishing, Store, VersionRow};

pub(crate) struct Catalogue {
    /// Every release's, the latest first.
    bundled: Vec<Mission>,
}

#[derive(Clone)]
pub(crate) struct Mission {
    pub digest: Digest,
    pub manifest: Arc<Manifest>,
    pub is_bundled: bool,
    /// The first release that can play it.
    pub needs: ReleaseLine,
}

impl Catalogue {
    /// The bundled artifacts are stored like any other, for a process of an earlier release to serve.
    pub async fn with_bundled(store: &Store) -> anyhow::Result<Self> {
        let mut bundled = Vec::new();
        for (_, file) in runhost_bundled::every_version() {
            let artifact = Artifact::read(Bytes::from_static(file), &Limits::default())?;
            let needs = artifact.release_needed()?;
            store.add_bundled(&artifact, needs, file).await.map_err(|error| anyhow!("{error}"))?;
            bundled.push(Mission {
                digest: artifact.digest,
                manifest: Arc::new(artifact.manifest),
                is_bundled: true,
                needs,
            });
        }
        Ok(Self { bundled })
    }

    /// The latest first.
    fn versions<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a Mission> {
        self.bundled.iter().filter(move |mission| mission.manifest.info.id == id)
    }

    fn latest_for<'a>(&'a self, id: &'a str, release: ReleaseLine) -> Option<&'a Mission> {
        self.versions(id).find(|mission| mission.needs <= release)
    }
}

impl Mission {
    fn entry(&self, versions: Vec<String>, state: Option<VersionState>, creator: Option<String>) -> MissionEntry {
        MissionEntry {
            info: self.manifest.info.clone(),
            digest: self.digest,
            bundled: self.is_bundled,
            params: self.manifest.params.clone(),
            versions,
            state,
            creator,
        }
    }
}

impl Shared {
    /// The latest version, if the id is a bundled mission's. One that was published before its id came to be
    /// bundled keeps that.
    async fn bundled<'a>(&'a self, id: &'a str) -> HttpResult<Option<&'a Mission>> {
        let Some(latest) = self.catalogue.versions(id).next() else { return Ok(None) };
        let was_free = !runhost_bundled::was_in_the_first_release(id);
        Ok((!was_free || !self.store.is_published(id).await?).then_some(latest))
    }

    /// While some server can't play a bundled mission's latest version, as in an upgrade, its id means an earlier one.
    pub async fn mission_to_open(&self, name: &str) -> HttpResult<Mission> {
        if self.bundled(name).await?.is_some_and(|latest| latest.needs > ReleaseLine::FIRST) {
            self.fleet.refresh(&self.store, false).await?;
            if let Some(mission) =
                self.fleet.oldest_release().and_then(|release| self.catalogue.latest_for(name, release))
            {
                return Ok(mission.clone());
            }
        }
        self.mission(name).await
    }

    /// `name` is an id, `id@version` or a digest.
    pub async fn mission(&self, name: &str) -> HttpResult<Mission> {
        let (id, version) = name.split_once('@').map_or((name, None), |(id, version)| (id, Some(version)));
        let digest = match (name.parse::<Digest>(), self.bundled(id).await?) {
            _ if name.contains(char::is_control) => None,
            (Ok(digest), _) => Some(digest),
            (_, Some(_)) => {
                let is_meant =
                    |bundled: &&Mission| version.is_none_or(|version| version == bundled.manifest.info.version);
                self.catalogue.versions(id).find(is_meant).map(|bundled| bundled.digest)
            }
            (_, None) => self.store.digest_of(id, version).await?,
        };
        if let Some(mission) = self.mission_by_digest(digest).await? {
            return Ok(mission);
        }
        // Guests read this, so it names nothing that they can't play.
        let is_playable = |row: &VersionRow| row.is_current && row.standing.state == VersionState::Live;
        let published = self.store.versions(None).await?.into_iter().filter(is_playable).map(|row| row.mission);
        let ids: Vec<String> = runhost_bundled::ids().map(str::to_owned).chain(published).collect();
        let is_known = ids.iter().any(|known| known == id)
            || !id.contains(char::is_control) && self.store.is_published(id).await?;
        let why = match version {
            Some(version) if is_known => format!("mission `{id}` has no version {version:?}"),
            None if is_known => format!("mission `{id}` has no current version; choose one, or ask for `{id}@VERSION`"),
            _ => format!("there is no mission {name:?}; {}", hint(id, &ids)),
        };
        Err(ErrorCode::UnknownMission.because(why).into())
    }

    pub async fn mission_by_digest(&self, digest: Option<Digest>) -> HttpResult<Option<Mission>> {
        let Some(digest) = digest else { return Ok(None) };
        if let Some(bundled) = self.catalogue.bundled.iter().find(|mission| mission.digest == digest) {
            return Ok(Some(bundled.clone()));
        }
        Ok(self.store.description(digest).await?.map(|description| Mission {
            digest,
            manifest: Arc::new(description.manifest),
            needs: description.needs,
            is_bundled: false,
        }))
    }

    /// The bundled ones, and then the others by their ids: all, or one creator's.
    pub async fn missions(
        &self,
        creator: Option<&str>,
        after: Option<&str>,
        limit: usize,
    ) -> HttpResult<Vec<MissionEntry>> {
        let mut published = BTreeMap::<_, Vec<_>>::new();
        for row in self.store.versions(creator).await? {
            published.entry(row.mission.clone()).or_default().push(row);
        }
        let unclaimed = runhost_bundled::ids().filter(|&id| creator.is_none() && !published.contains_key(id));
        let ids: Vec<String> = unclaimed.map(str::to_owned).chain(published.keys().cloned()).collect();
        let last = after.map(|after| {
            ids.iter().position(|id| id == after).ok_or(ErrorCode::BadRequest.because("`after` is no page's `next`"))
        });
        let mut entries = Vec::new();
        for id in ids.iter().skip(last.transpose()?.map_or(0, |last| last + 1)).take(limit) {
            entries.extend(match published.remove(id) {
                Some(rows) => self.published_entry(rows).await?,
                None => self.bundled_entry(id).await?,
            });
        }
        Ok(entries)
    }

    async fn bundled_entry(&self, id: &str) -> HttpResult<Option<MissionEntry>> {
        let Some(latest) = self.catalogue.versions(id).next() else { return Ok(None) };
        let mut versions: Vec<_> = self.catalogue.versions(id).map(|it| it.manifest.info.version.clone()).collect();
        versions.reverse();
        versions.dedup();
        Ok(Some(latest.entry(versions, Some(self.store.standing(latest.digest).await?.state), None)))
    }

    async fn published_entry(&self, mut rows: Vec<VersionRow>) -> HttpResult<Option<MissionEntry>> {
        rows.sort_by_cached_key(|row| semver::Version::parse(&row.version).ok());
        let Some(shown) = rows.iter().find(|row| row.is_current).or(rows.last()) else { return Ok(None) };
        let (state, creator) = (shown.is_current.then_some(shown.standing.state), shown.standing.creator.clone());
        let versions = rows.iter().map(|row| row.version.clone()).collect();
        Ok(self.mission_by_digest(Some(shown.digest)).await?.map(|mission| mission.entry(versions, state, creator)))
    }

    /// The flag says whether the artifact is new.
    pub async fn publish(
        &self,
        file: Bytes,
        creator: Option<&str>,
        make_current: bool,
    ) -> HttpResult<(Published, bool)> {
        let (limits, copy) = (self.config.limits, file.clone());
        let checked = tokio::task::spawn_blocking(move || {
            let artifact = Artifact::read(copy, &limits)?;
            artifact.check(&limits)?;
            artifact.release_needed().map(|needs| (artifact, needs))
        });
        let checked = checked.await.unwrap_or_else(|_| Err("it is malformed".to_owned().into()));
        let (artifact, needs) = checked.map_err(|problems| ErrorCode::BadArtifact.because(problems.one_line()))?;
        let (id, version) = (&artifact.manifest.info.id, &artifact.manifest.info.version);
        if self.bundled(id).await?.is_some() {
            return Err(ErrorCode::BundledId
                .because(format!("`{id}` is a bundled mission's id; choose another in mission.toml"))
                .into());
        }
        let most_mib = self.config.quotas.storage_mib;
        let uploader = creator.map(|creator| (creator, u64::from(most_mib) << 20));
        let refusal = match self.store.publish((&artifact, needs, file), uploader, make_current).await? {
            Publishing::Differs => ErrorCode::VersionExists.because(format!(
                "{id}@{version} is published with other contents, and never changes; raise the version in mission.toml"
            )),
            Publishing::Anothers => {
                ErrorCode::Forbidden.because(format!("`{id}` is someone else's id; choose another in mission.toml"))
            }
            Publishing::OverQuota => ErrorCode::QuotaExceeded
                .because(format!("with this, your artifacts would be over the limit of {most_mib} MiB")),
            taken @ (Publishing::Published | Publishing::Known) => {
                let held = self.store.standing(artifact.digest).await?.state == VersionState::Held;
                let published =
                    Published { digest: artifact.digest, mission: id.clone(), version: version.clone(), held };
                return Ok((published, matches!(taken, Publishing::Published)));
            }
        };
        Err(refusal.into())
    }

    pub async fn set_current(&self, id: &str, version: &str, creator: Option<&str>) -> HttpResult<Published> {
        let (mission, standing) = self.visible_mission(&format!("{id}@{version}"), creator).await?;
        if !self.store.set_current(id, version).await? {
            return Err(ErrorCode::BundledId
                .because("a bundled mission's current version is the one that came with this release")
                .into());
        }
        let held = standing.state == VersionState::Held;
        Ok(Published { digest: mission.digest, mission: id.to_owned(), version: version.to_owned(), held })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fleet_gets_the_latest_bundled_version_that_it_can_play() {
        let version = |(_, file): (&str, &'static [u8]), needs| {
            let artifact = Artifact::read(file.into(), &Limits::default()).unwrap();
            Mission { digest: artifact.digest, manifest: Arc::new(artifact.manifest), is_bundled: true, needs }
        };
        let cities = runhost_bundled::every_version().filter(|(id, _)| *id == "city");
        let catalogue = Catalogue {
            bundled: cities
                .zip([ReleaseLine(0, 2), ReleaseLine(0, 1)])
                .map(|(file, needs)| version(file, needs))
                .collect(),
        };
        let chosen = |minor| catalogue.latest_for("city", ReleaseLine(0, minor)).map(|mission| mission.digest);
        let [latest, earlier] = [0, 1].map(|index| Some(catalogue.bundled[index].digest));
        assert_eq!([3, 2, 1, 0].map(chosen), [latest, latest, earlier, None]);
    }
}
