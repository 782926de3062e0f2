//! Which versions may be played, and their trials.

use runhost_protocol::platform::{VersionEntry, VersionState};
use runhost_protocol::statement::Trial;
use runhost_protocol::{Digest, Millis};

use super::database::{Conditions, Row, query, unless_damaged};
use super::{Store, Stored};

pub(crate) struct Standing {
    pub state: VersionState,
    /// Who owns its mission, if not the operator.
    pub creator: Option<String>,
}

#[derive(Default)]
pub(crate) struct VersionFilter<'a> {
    pub mission: Option<&'a str>,
    pub creator: Option<&'a str>,
    pub state: Option<VersionState>,
    /// `id@version`.
    pub after: Option<&'a str>,
}

pub(super) fn state(row: &Row) -> Stored<VersionState> {
    let name = row.try_get::<Option<String>, _>("state")?;
    Ok(name.map(|name| serde_json::from_value(name.into())).transpose()?.unwrap_or_default())
}

fn trial(row: &Row) -> Stored<Option<Trial>> {
    Ok(row.try_get::<Option<&str>, _>("trial")?.and_then(|json| unless_damaged(serde_json::from_str(json))))
}

impl Store {
    pub async fn standing(&self, digest: Digest) -> Stored<Standing> {
        let select = query(
            "SELECT (SELECT state FROM reviews WHERE digest = $1) AS state,
             (SELECT creator FROM missions JOIN versions ON mission = id WHERE digest = $1) AS creator",
        );
        let row = self.database.row(select.bind(digest.to_string())).await?.ok_or(sqlx::Error::RowNotFound)?;
        Ok(Standing { state: state(&row)?, creator: row.try_get("creator")? })
    }

    pub async fn trial_of(&self, digest: Digest) -> Stored<Option<Trial>> {
        let row =
            self.database.row(query("SELECT trial FROM reviews WHERE digest = $1").bind(digest.to_string())).await?;
        Ok(row.as_ref().map(trial).transpose()?.flatten())
    }

    /// The published ones, by `id@version`.
    pub async fn reviews(&self, filter: &VersionFilter<'_>, limit: u32) -> Stored<Vec<VersionEntry>> {
        let entry = |row: &Row| -> Stored<_> {
            Ok(VersionEntry {
                mission: row.try_get("mission")?,
                version: row.try_get("version")?,
                digest: row.try_get::<String, _>("digest")?.parse()?,
                creator: row.try_get("creator")?,
                state: state(row)?,
                trial: trial(row)?,
            })
        };
        let conditions = Conditions::default()
            .and("mission = ?", filter.mission)
            .and("creator = ?", filter.creator)
            .and("COALESCE(state, 'live') = ?", filter.state.map(|state| state.to_string()))
            .and("mission || '@' || version > ?", filter.after);
        let select = "SELECT mission, version, versions.digest, creator, state, trial
             FROM versions JOIN missions ON id = mission LEFT JOIN reviews ON reviews.digest = versions.digest
             WHERE ? ORDER BY mission || '@' || version";
        let rows = self.database.rows(conditions.query(select, limit)).await?;
        Ok(rows.iter().filter_map(|row| unless_damaged(entry(row))).collect())
    }

    pub async fn set_state(&self, mission: &str, version: &str, digest: Digest, state: VersionState) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        // Or it could be chosen as held just after it was let through, and never become current.
        transaction.lock_rows(query("SELECT id FROM missions WHERE id = $1").bind(mission)).await?;
        let upsert = query(
            "INSERT INTO reviews (digest, state, wanted_at) VALUES ($1, $2, $3)
             ON CONFLICT (digest) DO UPDATE SET state = $2, wanted_at = $3",
        );
        transaction.execute(upsert.bind(digest.to_string()).bind(state.to_string()).bind(self.now())).await?;
        if state == VersionState::Live {
            let update = query(
                "UPDATE missions SET current_version = $2, next_version = NULL WHERE id = $1 AND next_version = $2",
            );
            transaction.execute(update.bind(mission).bind(version)).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// The published versions that are live, the most recently wanted first, and whether each is a creator's.
    pub async fn wanted_versions(&self, limit: u32) -> Stored<Vec<(Digest, bool)>> {
        let select = query(
            "SELECT reviews.digest, creator FROM reviews JOIN versions ON versions.digest = reviews.digest
             JOIN missions ON id = mission WHERE state = 'live' ORDER BY wanted_at DESC LIMIT $1",
        );
        let entry = |row: &Row| -> Stored<_> {
            Ok((row.try_get::<String, _>("digest")?.parse()?, row.try_get::<Option<String>, _>("creator")?.is_some()))
        };
        Ok(self.database.rows(select.bind(limit)).await?.iter().filter_map(|row| unless_damaged(entry(row))).collect())
    }

    /// Takes the trial that has waited longest, and keeps it from other processes for the `lease`. With its faults.
    pub async fn claim_trial(&self, lease: Millis) -> Stored<Option<(Digest, u32)>> {
        let select =
            query("SELECT digest, trial_faults FROM reviews WHERE trial_due_at <= $1 ORDER BY trial_due_at LIMIT 1");
        let Some(row) = self.database.row(select.bind(self.now())).await? else { return Ok(None) };
        let (digest, faults): (String, i64) = (row.try_get("digest")?, row.try_get("trial_faults")?);
        let update = query("UPDATE reviews SET trial_due_at = $3 WHERE digest = $1 AND trial_due_at <= $2");
        let update = update.bind(&digest).bind(self.now()).bind(self.now().saturating_add_unsigned(lease.0));
        let is_its = self.database.execute(update).await? > 0;
        Ok(is_its.then_some((digest.parse()?, faults as u32)))
    }

    pub async fn put_trial_off(&self, digest: Digest, wait: Millis, faults: u32) -> Stored<()> {
        let update =
            query("UPDATE reviews SET trial_due_at = $2, trial_faults = $3 WHERE digest = $1 AND trial IS NULL");
        self.database.execute(update.bind(digest.to_string()).bind(self.now() + wait.0 as i64).bind(faults)).await?;
        Ok(())
    }

    pub async fn note_trial(&self, digest: Digest, trial: &Trial) -> Stored<()> {
        let update = query("UPDATE reviews SET trial = $2, trial_due_at = NULL WHERE digest = $1");
        self.database.execute(update.bind(digest.to_string()).bind(serde_json::to_string(trial)?)).await?;
        Ok(())
    }
}
