//! What each mission keeps for each account.

use std::collections::BTreeMap;

use runhost_protocol::progress::{SaveFate, SaveWrite, save_digest};
use runhost_protocol::{JsonText, SeatResult};

use super::database::{Transaction, query};
use super::{Store, Stored};

async fn write_save(
    transaction: &mut Transaction,
    mission: &str,
    account: &str,
    write: &SaveWrite,
) -> Stored<SaveFate> {
    let lock = query(
        "INSERT INTO saves VALUES ($1, $2, 'null') ON CONFLICT (account, mission) DO UPDATE SET value = saves.value RETURNING value",
    );
    let row = transaction.row(lock.bind(account).bind(mission)).await?.ok_or(sqlx::Error::RowNotFound)?;
    let is_unchanged = save_digest(Some(row.try_get(0)?)) == write.over;
    if is_unchanged {
        let update = query("UPDATE saves SET value = $3 WHERE account = $1 AND mission = $2");
        transaction.execute(update.bind(account).bind(mission).bind(write.value.to_string())).await?;
    }
    let tidy = query("DELETE FROM saves WHERE account = $1 AND mission = $2 AND value = 'null'");
    transaction.execute(tidy.bind(account).bind(mission)).await?;
    Ok(if is_unchanged { SaveFate::Written } else { SaveFate::Refused })
}

/// False if it was refused.
pub(super) async fn write_seats_save(
    transaction: &mut Transaction,
    mission: &str,
    run: &str,
    seat: &SeatResult,
) -> Stored<bool> {
    let Some(write) = &seat.save else { return Ok(true) };
    let is_written = write_save(transaction, mission, &seat.account, write).await? == SaveFate::Written;
    let note = query("UPDATE seats SET save = $3 WHERE run = $1 AND seat = $2").bind(run).bind(seat.seat.0);
    transaction.execute(note.bind(if is_written { "written" } else { "refused" })).await?;
    Ok(is_written)
}

impl Store {
    pub async fn save(&self, mission: &str, account: &str) -> Stored<Option<JsonText>> {
        let select = query("SELECT value FROM saves WHERE account = $1 AND mission = $2").bind(account).bind(mission);
        self.database.row(select).await?.map(|row| Ok(serde_json::from_str(row.try_get(0)?)?)).transpose()
    }

    /// By mission.
    pub async fn saves_of(&self, account: &str) -> Stored<BTreeMap<String, JsonText>> {
        let rows =
            self.database.rows(query("SELECT mission, value FROM saves WHERE account = $1").bind(account)).await?;
        rows.iter().map(|row| Ok((row.try_get(0)?, serde_json::from_str(row.try_get(1)?)?))).collect()
    }

    pub async fn write_save(&self, mission: &str, account: &str, write: &SaveWrite) -> Stored<SaveFate> {
        let mut transaction = self.database.begin().await?;
        let fate = write_save(&mut transaction, mission, account, write).await?;
        transaction.commit().await?;
        Ok(fate)
    }
}
