//! Artifacts, and the versions that name them.

use bytes::Bytes;
use runhost_artifact::{Artifact, Manifest};
use runhost_protocol::platform::VersionState;
use runhost_protocol::{Digest, ReleaseLine};
use serde::{Deserialize, Serialize};

use super::database::{Conditions, Query, Row, Transaction, query, unless_damaged};
use super::reviews::state;
use super::{Blob, Standing, Store, Stored};

/// The `manifest` column.
#[derive(Serialize, Deserialize)]
pub(crate) struct Description {
    #[serde(flatten)]
    pub manifest: Manifest,
    /// Release 0.1 didn't say, and took nothing that it couldn't play.
    #[serde(default = "ReleaseLine::first")]
    pub needs: ReleaseLine,
}

pub(crate) enum Publishing {
    Published,
    Known,
    /// Its `id@version` has other contents.
    Differs,
    /// Its id is not this creator's.
    Anothers,
    OverQuota,
}

pub(crate) struct VersionRow {
    pub mission: String,
    pub version: String,
    pub digest: Digest,
    pub is_current: bool,
    pub standing: Standing,
}

fn insert_artifact(artifact: &Artifact, needs: ReleaseLine, file: &[u8]) -> Stored<Query> {
    let manifest = serde_json::to_string(&Description { manifest: artifact.manifest.clone(), needs })?;
    let insert = query("INSERT INTO artifacts VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
    Ok(insert.bind(artifact.digest.to_string()).bind(manifest).bind(file.to_vec()))
}

fn object_name(digest: Digest) -> String {
    format!("artifacts/{}", digest.hex())
}

impl Store {
    /// A bundled one stays in the database, where a process of an earlier release finds it too.
    pub async fn add_bundled(&self, artifact: &Artifact, needs: ReleaseLine, file: &[u8]) -> Stored<()> {
        self.database.execute(insert_artifact(artifact, needs, file)?).await?;
        Ok(())
    }

    /// Stores an artifact under its `id@version`. `creator` is who uploads it, with the bytes that it may keep in all.
    pub async fn publish(
        &self,
        (artifact, needs, mut file): (&Artifact, ReleaseLine, Bytes),
        creator: Option<(&str, u64)>,
        make_current: bool,
    ) -> Stored<Publishing> {
        let size = file.len() as i64;
        if let Some(bucket) = &self.bucket {
            // A rehearsal, so that the object store gets nothing that is then refused.
            match self.name(&mut self.database.begin().await?, artifact, needs, (&[], size), creator).await? {
                Publishing::Published => {}
                refusal => return Ok(refusal),
            }
            bucket.put(&object_name(artifact.digest), std::mem::take(&mut file)).await?;
        }
        let mut transaction = self.database.begin().await?;
        let publishing = self.name(&mut transaction, artifact, needs, (&file, size), creator).await?;
        if let Publishing::Published = publishing {
            if make_current {
                let info = &artifact.manifest.info;
                self.choose(&mut transaction, &info.id, &info.version).await?;
            }
            transaction.commit().await?;
        }
        Ok(publishing)
    }

    async fn name(
        &self,
        transaction: &mut Transaction,
        artifact: &Artifact,
        needs: ReleaseLine,
        (file, size): (&[u8], i64),
        creator: Option<(&str, u64)>,
    ) -> Stored<Publishing> {
        let (info, digest, uploader) = (&artifact.manifest.info, artifact.digest.to_string(), creator.map(|it| it.0));
        // It locks the row, so a mission's uploads take turns.
        let claim = query(
            "INSERT INTO missions VALUES ($1, '', $2, NULL) ON CONFLICT (id) DO UPDATE SET creator = missions.creator
             RETURNING creator",
        );
        let row = transaction.row(claim.bind(&info.id).bind(uploader)).await?.ok_or(sqlx::Error::RowNotFound)?;
        if uploader.is_some() && row.try_get::<Option<&str>, _>("creator")? != uploader {
            return Ok(Publishing::Anothers);
        }
        let select = query("SELECT digest FROM versions WHERE mission = $1 AND version = $2");
        if let Some(row) = transaction.row(select.bind(&info.id).bind(&info.version)).await? {
            let is_same = row.try_get::<&str, _>("digest")? == digest;
            return Ok(if is_same { Publishing::Known } else { Publishing::Differs });
        }
        if let Some((name, most_bytes)) = creator {
            let charge = query(
                "INSERT INTO creators VALUES ($1, $2)
                 ON CONFLICT (name) DO UPDATE SET stored_bytes = creators.stored_bytes + $2 RETURNING stored_bytes",
            );
            let row = transaction.row(charge.bind(name).bind(size)).await?.ok_or(sqlx::Error::RowNotFound)?;
            if row.try_get::<i64, _>(0)? as u64 > most_bytes {
                return Ok(Publishing::OverQuota);
            }
        }
        let state = if uploader.is_some() { VersionState::Held } else { VersionState::Live };
        let review = query(
            "INSERT INTO reviews (digest, state, wanted_at, trial_due_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
        );
        for statement in [
            insert_artifact(artifact, needs, file)?,
            query("INSERT INTO versions VALUES ($1, $2, $3)").bind(&info.id).bind(&info.version).bind(&digest),
            review.bind(&digest).bind(state.to_string()).bind(self.now()).bind(uploader.map(|_| self.now())),
        ] {
            transaction.execute(statement).await?;
        }
        Ok(Publishing::Published)
    }

    /// False if there is no such version.
    pub async fn set_current(&self, mission: &str, version: &str) -> Stored<bool> {
        let mut transaction = self.database.begin().await?;
        transaction.lock_rows(query("SELECT id FROM missions WHERE id = $1").bind(mission)).await?;
        let exists = self.choose(&mut transaction, mission, version).await?;
        transaction.commit().await?;
        Ok(exists)
    }

    /// A version that is held doesn't take a live one's place until it is live itself.
    async fn choose(&self, transaction: &mut Transaction, mission: &str, version: &str) -> Stored<bool> {
        const SELECT: &str = "SELECT versions.digest, state FROM versions JOIN missions ON id = mission
             LEFT JOIN reviews ON reviews.digest = versions.digest
             WHERE mission = $1 AND version = COALESCE($2, current_version)";
        let of = |version: Option<&str>| query(SELECT).bind(mission).bind(version);
        let Some(chosen) = transaction.row(of(Some(version))).await? else { return Ok(false) };
        let current = transaction.row(of(None)).await?.as_ref().map(state).transpose()?;
        let update = match (state(&chosen)?, current) {
            (VersionState::Held, Some(VersionState::Live)) => "UPDATE missions SET next_version = $2 WHERE id = $1",
            _ => "UPDATE missions SET current_version = $2, next_version = NULL WHERE id = $1",
        };
        transaction.execute(query(update).bind(mission).bind(version)).await?;
        let want = query("UPDATE reviews SET wanted_at = $2 WHERE digest = $1");
        transaction.execute(want.bind(chosen.try_get::<String, _>("digest")?).bind(self.now())).await?;
        Ok(true)
    }

    /// With no version, the current one's.
    pub async fn digest_of(&self, mission: &str, version: Option<&str>) -> Stored<Option<Digest>> {
        let select = query(
            "SELECT digest FROM versions JOIN missions ON id = mission
             WHERE mission = $1 AND version = COALESCE($2, current_version)",
        );
        let row = self.database.row(select.bind(mission).bind(version)).await?;
        row.map(|row| Ok(row.try_get::<String, _>(0)?.parse()?)).transpose()
    }

    pub async fn is_published(&self, mission: &str) -> Stored<bool> {
        Ok(self.database.row(query("SELECT id FROM missions WHERE id = $1").bind(mission)).await?.is_some())
    }

    /// All that are published, or one creator's.
    pub async fn versions(&self, creator: Option<&str>) -> Stored<Vec<VersionRow>> {
        let select = "SELECT mission, version, current_version, versions.digest, creator, state FROM versions
             JOIN missions ON id = mission LEFT JOIN reviews ON reviews.digest = versions.digest WHERE ?";
        let select = Conditions::default().and("creator = ?", creator).query(select, u32::MAX);
        let entry = |row: &Row| -> Stored<_> {
            let text = |column: &str| row.try_get::<String, _>(column);
            Ok(VersionRow {
                mission: text("mission")?,
                version: text("version")?,
                digest: text("digest")?.parse()?,
                is_current: text("version")? == text("current_version")?,
                standing: Standing { state: state(row)?, creator: row.try_get("creator")? },
            })
        };
        let rows = self.database.rows(select).await?;
        Ok(rows.iter().filter_map(|row| unless_damaged(entry(row))).collect())
    }

    /// `None` also if it is damaged, so that the other missions are still listed.
    pub async fn description(&self, digest: Digest) -> Stored<Option<Description>> {
        let select = query("SELECT manifest FROM artifacts WHERE digest = $1").bind(digest.to_string());
        let Some(row) = self.database.row(select).await? else { return Ok(None) };
        let read = || anyhow::Ok(serde_json::from_str(row.try_get(0)?)?);
        Ok(unless_damaged(read().map_err(|error| format!("the manifest of {digest} can't be read: {error}"))))
    }

    pub async fn artifact(&self, digest: Digest) -> Stored<Option<Blob>> {
        let select = query("SELECT bytes FROM artifacts WHERE digest = $1").bind(digest.to_string());
        match self.database.row(select).await?.map(|row| row.try_get::<Vec<u8>, _>(0)).transpose()? {
            Some(bytes) if bytes.is_empty() => self.bucket()?.get(&object_name(digest), 0).await.map(Some),
            bytes => Ok(bytes.map(Blob::from)),
        }
    }
}
