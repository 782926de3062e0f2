//! Keys, what each has changed, and how fast creators may ask for changes.

use runhost_protocol::Digest;
use runhost_protocol::platform::{AuditEntry, KeyEntry, NewKey};
use runhost_service::new_id;

use super::database::{Conditions, Row, query, unless_damaged};
use super::{Store, Stored, timestamp};

const HOUR_MS: i64 = 3_600_000;

fn key(row: &Row) -> Stored<KeyEntry> {
    Ok(KeyEntry {
        id: row.try_get("id")?,
        name: row.try_get("name")?,
        scopes: serde_json::from_str(row.try_get("scopes")?)?,
        creator: row.try_get("creator")?,
        created_at: timestamp(row.try_get("created_at")?),
        revoked_at: row.try_get::<Option<i64>, _>("revoked_at")?.map(timestamp),
    })
}

impl Store {
    pub async fn add_key(&self, id: &str, secret: &str, key: &NewKey) -> Stored<()> {
        let insert = query("INSERT INTO api_keys VALUES ($1, $2, $3, $4, $5, $6, NULL)");
        let insert = insert.bind(id).bind(Digest::of(secret.as_bytes()).to_string()).bind(&key.name);
        let insert = insert.bind(serde_json::to_string(&key.scopes)?).bind(key.creator.as_deref()).bind(self.now());
        self.database.execute(insert).await?;
        Ok(())
    }

    /// Unless it is revoked.
    pub async fn key_for(&self, secret: &str) -> Stored<Option<KeyEntry>> {
        let select = query("SELECT * FROM api_keys WHERE digest = $1 AND revoked_at IS NULL");
        self.database.row(select.bind(Digest::of(secret.as_bytes()).to_string())).await?.as_ref().map(key).transpose()
    }

    /// False if there never was such a key.
    pub async fn revoke_key(&self, id: &str) -> Stored<bool> {
        let update = query("UPDATE api_keys SET revoked_at = COALESCE(revoked_at, $2) WHERE id = $1");
        Ok(self.database.execute(update.bind(id).bind(self.now())).await? > 0)
    }

    /// Newest first.
    pub async fn keys(&self, creator: Option<&str>, after: Option<&str>, limit: u32) -> Stored<Vec<KeyEntry>> {
        let conditions = Conditions::default().and("creator = ?", creator).and("id < ?", after);
        let rows =
            self.database.rows(conditions.query("SELECT * FROM api_keys WHERE ? ORDER BY id DESC", limit)).await?;
        Ok(rows.iter().filter_map(|row| unless_damaged(key(row))).collect())
    }

    pub async fn note_change(&self, key: &str, operation: &str, path: &str, detail: Option<&str>) -> Stored<()> {
        let insert = query("INSERT INTO audit VALUES ($1, $2, $3, $4, $5, $6)").bind(new_id()).bind(key);
        self.database.execute(insert.bind(self.now()).bind(operation).bind(path).bind(detail)).await?;
        Ok(())
    }

    /// Newest first.
    pub async fn audit(&self, key: Option<&str>, after: Option<&str>, limit: u32) -> Stored<Vec<AuditEntry>> {
        let entry = |row: &Row| -> Stored<_> {
            Ok(AuditEntry {
                id: row.try_get("id")?,
                key: row.try_get("api_key")?,
                at: timestamp(row.try_get("happened_at")?),
                operation: row.try_get("operation")?,
                path: row.try_get("path")?,
                detail: row.try_get("detail")?,
            })
        };
        let conditions = Conditions::default().and("api_key = ?", key).and("id < ?", after);
        let rows = self.database.rows(conditions.query("SELECT * FROM audit WHERE ? ORDER BY id DESC", limit)).await?;
        Ok(rows.iter().filter_map(|row| unless_damaged(entry(row))).collect())
    }

    /// Counts one use. If that is over `most` in this hour, gives the time when the next begins.
    pub async fn spend(&self, creator: &str, quota: &str, most: u32) -> Stored<Option<String>> {
        let upsert = query(
            "INSERT INTO rates VALUES ($1, $2, $3, 1) ON CONFLICT (creator, quota) DO UPDATE SET
             used = CASE WHEN rates.hour < $3 THEN 1 ELSE rates.used + 1 END,
             hour = CASE WHEN rates.hour < $3 THEN $3 ELSE rates.hour END RETURNING used, hour",
        );
        let row = self.database.row(upsert.bind(creator).bind(quota).bind(self.now() / HOUR_MS)).await?;
        let row = row.ok_or(sqlx::Error::RowNotFound)?;
        let (used, hour): (i64, i64) = (row.try_get("used")?, row.try_get("hour")?);
        Ok((used > most.into()).then(|| timestamp((hour + 1) * HOUR_MS)))
    }
}
