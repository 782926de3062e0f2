//! The servers that registered.

use runhost_protocol::Millis;
use runhost_protocol::rooms::{Heartbeat, RoomChanges};

use super::database::{Row, query, unless_damaged};
use super::{Store, Stored};

pub(crate) struct Registration {
    pub id: String,
    /// Without its changes.
    pub heartbeat: Heartbeat,
    pub age: Millis,
    /// For a server that sends its rooms' changes: its present start, and the last beat if none has been missed.
    pub instance: Option<String>,
    pub beat: Option<i64>,
}

fn beat(row: &Row) -> Stored<Option<i64>> {
    Ok(row.try_get::<Option<i64>, _>("beat")?.filter(|beat| *beat >= 0))
}

impl Store {
    /// True if its changes follow on from the last that were taken. Whole ones count once they are [taken](Self::note_whole_beat).
    pub async fn heartbeat(&self, server: &str, heartbeat: &Heartbeat, changes: Option<&RoomChanges>) -> Stored<bool> {
        let upsert = query(
            "INSERT INTO servers VALUES ($1, $2, $3, $4, $6) ON CONFLICT (id) DO UPDATE SET heartbeat = $2, heard_at = $3,
             instance = $4, beat = CASE WHEN servers.instance = $4 AND servers.beat >= 0 AND servers.beat + 1 = $5 THEN $5 ELSE $6 END
             RETURNING beat",
        );
        let upsert = upsert.bind(server).bind(serde_json::to_string(heartbeat)?).bind(self.now());
        let upsert = upsert.bind(changes.map_or("", |changes| &changes.instance));
        let upsert = upsert.bind(changes.map(|changes| i64::from(changes.beat)));
        let row = self.database.row(upsert.bind(changes.filter(|changes| changes.is_whole).map(|_| -1_i64))).await?;
        Ok(row.as_ref().map(beat).transpose()?.flatten().is_some())
    }

    /// Unless its rooms have been asked for again since that beat came.
    pub async fn note_whole_beat(&self, server: &str, beat: u32) -> Stored<()> {
        let update = query("UPDATE servers SET beat = $2 WHERE id = $1 AND beat < 0").bind(server).bind(beat);
        self.database.execute(update).await?;
        Ok(())
    }

    /// Of its next heartbeat.
    pub async fn ask_for_all_rooms(&self, server: &str) -> Stored<()> {
        self.database.execute(query("UPDATE servers SET beat = NULL WHERE id = $1").bind(server)).await?;
        Ok(())
    }

    /// All, or the one with this id. The most recently heard last.
    pub async fn servers(&self, only: Option<&str>) -> Stored<Vec<Registration>> {
        let server = |row: &Row| -> Stored<_> {
            Ok(Registration {
                id: row.try_get("id")?,
                heartbeat: serde_json::from_str(row.try_get("heartbeat")?)?,
                age: Millis((self.now() - row.try_get::<i64, _>("heard_at")?).max(0) as u64),
                instance: Some(row.try_get::<String, _>("instance")?).filter(|instance| !instance.is_empty()),
                beat: beat(row)?,
            })
        };
        let select = match only {
            Some(id) => query("SELECT * FROM servers WHERE id = $1").bind(id),
            None => query("SELECT * FROM servers ORDER BY heard_at"),
        };
        Ok(self.database.rows(select).await?.iter().filter_map(|row| unless_damaged(server(row))).collect())
    }

    pub async fn forget_server(&self, id: &str) -> Stored<()> {
        self.database.execute(query("DELETE FROM servers WHERE id = $1").bind(id)).await?;
        Ok(())
    }
}
