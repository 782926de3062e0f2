//! Artifacts, and the versions that name them.

use bytes::Bytes;
use runhost_artifact::{Artifact, Manifest};
use runhost_protocol::{Digest, ReleaseLine};
use serde::{Deserialize, Serialize};

use super::database::{Row, query, unless_damaged};
use super::{Blob, Store, Stored};

/// The `manifest` column.
#[derive(Serialize, Deserialize)]
pub(crate) struct Description {
    #[serde(flatten)]
    pub manifest: Manifest,
    /// Release 0.1 didn't say, and took nothing that it couldn't play.
    #[serde(default = "ReleaseLine::first")]
    pub needs: ReleaseLine,
}

fn object_name(digest: Digest) -> String {
    format!("artifacts/{}", digest.hex())
}

impl Store {
    /// A bundled one stays in the database, where a process of an earlier release finds it too.
    pub async fn add_artifact(
        &self,
        artifact: &Artifact,
        needs: ReleaseLine,
        mut file: Bytes,
        is_bundled: bool,
    ) -> Stored<()> {
        if let Some(bucket) = self.bucket.as_ref().filter(|_| !is_bundled) {
            bucket.put(&object_name(artifact.digest), std::mem::take(&mut file)).await?;
        }
        let insert = query("INSERT INTO artifacts VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        let manifest = serde_json::to_string(&Description { manifest: artifact.manifest.clone(), needs })?;
        self.database.execute(insert.bind(artifact.digest.to_string()).bind(manifest).bind(file.to_vec())).await?;
        Ok(())
    }

    /// Gives a stored artifact its `id@version`, unless that is taken. True if it did.
    pub async fn publish(&self, artifact: &Artifact, make_current: bool) -> Stored<bool> {
        let info = &artifact.manifest.info;
        let mut transaction = self.database.begin().await?;
        let insert = query("INSERT INTO versions VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        let insert = insert.bind(&info.id).bind(&info.version).bind(artifact.digest.to_string());
        if transaction.execute(insert).await? == 0 {
            return Ok(false);
        }
        let statement = if make_current {
            "INSERT INTO missions VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET current_version = $2"
        } else {
            "INSERT INTO missions VALUES ($1, $2) ON CONFLICT DO NOTHING"
        };
        transaction.execute(query(statement).bind(&info.id).bind(&info.version)).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// False if there is no such version.
    pub async fn set_current(&self, mission: &str, version: &str) -> Stored<bool> {
        let update = query(
            "UPDATE missions SET current_version = $2
             WHERE id = $1 AND EXISTS (SELECT 1 FROM versions WHERE mission = $1 AND version = $2)",
        );
        Ok(self.database.execute(update.bind(mission).bind(version)).await? > 0)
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

    /// Each published mission and version, with the digest if it is the current one.
    pub async fn versions(&self) -> Stored<Vec<(String, String, Option<Digest>)>> {
        let select =
            query("SELECT mission, version, current_version, digest FROM versions JOIN missions ON id = mission");
        let entry = |row: &Row| -> Stored<_> {
            let text = |column: &str| row.try_get::<String, _>(column);
            let is_current = text("version")? == text("current_version")?;
            Ok((text("mission")?, text("version")?, is_current.then_some(text("digest")?.parse()?)))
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
