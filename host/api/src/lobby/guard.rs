//! Who may use the lobby, which has no key.

use axum::extract::Request;
use axum::http::{Method, header};
use runhost_protocol::{ErrorBody, ErrorCode, Millis};
use runhost_service::{BaseUrl, Connection, RateLimit};

/// A proxy on this machine makes every stranger look local; these give it away.
const FORWARDING: &[&str] =
    &["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "cf-connecting-ip"];
/// What a request costs of an address's allowance, and how much of that it can save up.
const READ_COST: Millis = Millis(50);
const CHANGE_COST: Millis = Millis(250);
const CREATE_COST: Millis = Millis(3000);
const BURST: Millis = Millis::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LobbyAccess {
    Closed,
    /// Only for a browser on this machine.
    Local,
    /// For anyone, with a limit on each address.
    Public,
}

pub(super) struct Guard {
    pub access: LobbyAccess,
    limit: RateLimit,
}

impl Guard {
    pub fn new(access: LobbyAccess) -> Self {
        Self { access, limit: RateLimit::new(BURST) }
    }

    pub fn check(&self, request: &Request, now: Millis) -> Result<(), ErrorBody> {
        match (self.access, request.extensions().get::<Connection>()) {
            (LobbyAccess::Local, Some(it)) if it.peer.ip().to_canonical().is_loopback() && is_local(request) => Ok(()),
            (LobbyAccess::Public, Some(connection)) => {
                let cost = match *request.method() {
                    Method::GET => READ_COST,
                    Method::PUT | Method::DELETE => CHANGE_COST,
                    _ => CREATE_COST,
                };
                let has_paid = self.limit.pay(connection.client, cost, now);
                if has_paid { Ok(()) } else { Err(ErrorCode::RateLimited.because("too many requests; wait a moment")) }
            }
            _ => Err(ErrorCode::LobbyClosed
                .because("the lobby is not open to you; its operator can open it with `runhost serve --open-lobby`")),
        }
    }
}

/// A loopback `Host` stops DNS rebinding, and a matching `Origin` stops another site's page.
fn is_local(request: &Request) -> bool {
    let headers = request.headers();
    let Some(base) = BaseUrl::from_host_header(headers).filter(BaseUrl::is_loopback) else { return false };
    let is_own = |origin: &header::HeaderValue| {
        origin.to_str().ok().and_then(|origin| origin.parse().ok()).as_ref() == Some(&base)
    };
    headers.get_all(header::ORIGIN).iter().all(is_own) && !FORWARDING.iter().any(|name| headers.contains_key(*name))
}
