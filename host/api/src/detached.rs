//! Work that must finish although whoever asked for it hangs up.

use runhost_protocol::ErrorCode;
use runhost_service::HttpResult;

/// A request's own future is dropped with its connection, which would leave a room half placed.
pub(crate) async fn detached<T: Send + 'static>(
    work: impl Future<Output = HttpResult<T>> + Send + 'static,
) -> HttpResult<T> {
    tokio::spawn(work).await.map_err(|_| ErrorCode::Internal.because("the API failed; see its log"))?
}
