//! What every listing takes, and how it is cut into pages.

use runhost_protocol::ErrorCode;
use runhost_service::HttpResult;
use serde::Deserialize;
use utoipa::IntoParams;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Paging {
    /// The `next` of the page before.
    after: Option<String>,
    #[param(minimum = 1, maximum = 200)]
    pub limit: Option<u32>,
}

pub(super) fn page_size(limit: Option<u32>) -> HttpResult<u32> {
    let limit = Some(limit.unwrap_or(50)).filter(|limit| (1..=200).contains(limit));
    Ok(limit.ok_or(ErrorCode::BadRequest.because("`limit` must be from 1 to 200"))?)
}

impl Paging {
    pub fn after(&self) -> Option<&str> {
        self.after.as_deref()
    }

    /// One more than a page, which shows whether another follows.
    pub fn wanted(&self) -> HttpResult<u32> {
        Ok(page_size(self.limit)? + 1)
    }

    /// Cuts what was [wanted](Self::wanted) down to a page, and gives its `next`.
    pub fn cut<T>(&self, items: &mut Vec<T>, cursor: impl Fn(&T) -> String) -> Option<String> {
        let size = page_size(self.limit).ok()? as usize;
        let has_more = items.len() > size;
        items.truncate(size);
        items.last().filter(|_| has_more).map(cursor)
    }
}
