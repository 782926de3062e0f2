//! What a creator may use, and what it is shown.

use runhost_protocol::api::RunRecord;
use runhost_protocol::{ErrorBody, ErrorCode, HIDDEN_ACCOUNT, RunResult};
use runhost_service::HttpResult;

use crate::Shared;

/// Each creator's.
#[derive(Clone, Copy)]
pub struct Quotas {
    pub storage_mib: u32,
    /// In an hour, refused ones included, since it is the checking that costs.
    pub uploads: u32,
    /// Its other requests that change something, in an hour.
    pub changes: u32,
    /// Of those that its own keys opened.
    pub open_runs: u32,
}

impl Quotas {
    pub const DEFAULT: Self = Self { storage_mib: 512, uploads: 30, changes: 600, open_runs: 4 };
}

pub(crate) fn not_for_creators(what: &str) -> ErrorBody {
    ErrorCode::Forbidden.because(format!("{what} is not for a creator's key"))
}

/// Leaves what its mission's author needs, and nothing that says who played.
pub(crate) fn anonymise(run: &mut RunRecord) {
    run.metadata = None;
    run.result.iter_mut().for_each(RunResult::hide_accounts);
    run.roster.iter_mut().for_each(|seat| (seat.account, seat.party) = (HIDDEN_ACCOUNT.to_owned(), None));
}

impl Shared {
    pub async fn charge_creator(&self, creator: &str, is_upload: bool) -> HttpResult<()> {
        let quotas = self.config.quotas;
        let (quota, most) = if is_upload { ("uploads", quotas.uploads) } else { ("changes", quotas.changes) };
        let Some(until) = self.store.spend(creator, quota, most).await? else { return Ok(()) };
        Err(ErrorCode::RateLimited.because(format!("over the limit of {most} {quota} an hour, until {until}")).into())
    }

    /// Once the new run has its row, so that two at once can't both be the last that fits.
    pub async fn check_open_runs(&self, creator: Option<&str>) -> HttpResult<()> {
        let most = self.config.quotas.open_runs;
        match creator {
            Some(creator) if self.store.count_opened_by(creator).await? > most.into() => Err(ErrorCode::RateLimited
                .because(format!("over the limit of {most} open runs; close one first"))
                .into()),
            _ => Ok(()),
        }
    }
}
