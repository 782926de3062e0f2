//! Who may use the lobby, which has no key.

use std::collections::BTreeMap;
use std::net::IpAddr;

use axum::extract::Request;
use axum::http::{Method, header};
use parking_lot::Mutex;
use runhost_protocol::bounds::LOBBY_ADDRESSES;
use runhost_protocol::{ErrorBody, ErrorCode, Millis};
use runhost_service::{BaseUrl, Connection};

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
    /// For each address, when all that it has asked for is paid off.
    paid_until: Mutex<BTreeMap<IpAddr, Millis>>,
}

impl Guard {
    pub fn new(access: LobbyAccess) -> Self {
        Self { access, paid_until: Mutex::default() }
    }

    pub fn check(&self, request: &Request, now: Millis) -> Result<(), ErrorBody> {
        let peer = request.extensions().get::<Connection>().map(|connection| connection.peer.ip().to_canonical());
        match (self.access, peer) {
            (LobbyAccess::Local, Some(peer)) if peer.is_loopback() && is_local(request) => Ok(()),
            (LobbyAccess::Public, Some(peer)) => {
                let cost = match *request.method() {
                    Method::GET => READ_COST,
                    Method::PUT | Method::DELETE => CHANGE_COST,
                    _ => CREATE_COST,
                };
                self.charge(peer, cost, now)
            }
            _ => Err(ErrorCode::LobbyClosed
                .because("the lobby is not open to you; its operator can open it with `runhost serve --open-lobby`")),
        }
    }

    fn charge(&self, peer: IpAddr, cost: Millis, now: Millis) -> Result<(), ErrorBody> {
        // One household has a whole IPv6 /64.
        let peer =
            if let IpAddr::V6(address) = peer { IpAddr::V6((address.to_bits() >> 64 << 64).into()) } else { peer };
        let mut paid_until = self.paid_until.lock();
        if paid_until.len() >= LOBBY_ADDRESSES {
            paid_until.retain(|_, until| *until > now);
        }
        let until = paid_until.get(&peer).map_or(now, |until| now.max(*until)) + cost;
        if until > now + BURST || paid_until.len() >= LOBBY_ADDRESSES {
            return Err(ErrorCode::RateLimited.because("too many requests; wait a moment"));
        }
        paid_until.insert(peer, until);
        Ok(())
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
