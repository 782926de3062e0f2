//! Artifacts, and the versions that name them.

use runhost_artifact::{Artifact, Manifest};
use runhost_protocol::{Digest, ReleaseLine};
use serde::{Deserialize, Serialize};

use super::{Store, Stored};

/// The `manifest` column.
#[derive(Serialize, Deserialize)]
pub(crate) struct Description {
    #[serde(flatten)]
    pub manifest: Manifest,
    /// Release 0.1 didn't say, and took nothing that it couldn't play.
    #[serde(default = "ReleaseLine::first")]
    pub needs: ReleaseLine,
}

fn parsed(digest: String) -> Stored<Digest> {
    Ok(serde_json::from_value(digest.into())?)
}

impl Store {
    pub async fn add_artifact(&self, artifact: &Artifact, needs: ReleaseLine, file: &[u8]) -> Stored<()> {
        let insert = sqlx::query("INSERT INTO artifacts VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        let manifest = serde_json::to_string(&Description { manifest: artifact.manifest.clone(), needs })?;
        insert.bind(artifact.digest.to_string()).bind(manifest).bind(file.to_vec()).execute(&self.pool).await?;
        Ok(())
    }

    /// Gives a stored artifact its `id@version`, unless that is taken. True if it did.
    pub async fn publish(&self, artifact: &Artifact, make_current: bool) -> Stored<bool> {
        let info = &artifact.manifest.info;
        let mut transaction = self.pool.begin().await?;
        let insert = sqlx::query("INSERT INTO versions VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        let insert = insert.bind(&info.id).bind(&info.version).bind(artifact.digest.to_string());
        if insert.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        let statement = if make_current {
            "INSERT INTO missions VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET current_version = $2"
        } else {
            "INSERT INTO missions VALUES ($1, $2) ON CONFLICT DO NOTHING"
        };
        sqlx::query(statement).bind(&info.id).bind(&info.version).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// False if there is no such version.
    pub async fn set_current(&self, mission: &str, version: &str) -> Stored<bool> {
        let update = sqlx::query(
            "UPDATE missions SET current_version = $2
             WHERE id = $1 AND EXISTS (SELECT 1 FROM versions WHERE mission = $1 AND version = $2)",
        );
        Ok(update.bind(mission).bind(version).execute(&self.pool).await?.rows_affected() > 0)
    }

    /// With no version, the current one's.
    pub async fn digest_of(&self, mission: &str, version: Option<&str>) -> Stored<Option<Digest>> {
        let select = sqlx::query_scalar(
            "SELECT digest FROM versions JOIN missions ON id = mission
             WHERE mission = $1 AND version = COALESCE($2, current_version)",
        );
        select.bind(mission).bind(version).fetch_optional(&self.pool).await?.map(parsed).transpose()
    }

    /// Each published mission and version, with the digest if it is the current one.
    pub async fn versions(&self) -> Stored<Vec<(String, String, Option<Digest>)>> {
        let select = sqlx::query_as(
            "SELECT mission, version, current_version, digest FROM versions JOIN missions ON id = mission",
        );
        let rows: Vec<(String, String, String, String)> = select.fetch_all(&self.pool).await?;
        let entry = |(mission, version, current, digest)| {
            let digest = (version == current).then(|| parsed(digest)).transpose()?;
            Ok((mission, version, digest))
        };
        rows.into_iter().map(entry).collect()
    }

    pub async fn description(&self, digest: Digest) -> Stored<Option<Description>> {
        let select = sqlx::query_scalar("SELECT manifest FROM artifacts WHERE digest = $1");
        let json: Option<String> = select.bind(digest.to_string()).fetch_optional(&self.pool).await?;
        Ok(json.as_deref().map(serde_json::from_str).transpose()?)
    }

    pub async fn artifact(&self, digest: Digest) -> Stored<Option<Vec<u8>>> {
        let select = sqlx::query_scalar("SELECT bytes FROM artifacts WHERE digest = $1");
        Ok(select.bind(digest.to_string()).fetch_optional(&self.pool).await?)
    }
}
