//! Which connections a process keeps, over TCP and QUIC alike.
//!
//! A connection is *unproven* until it has shown a key, or taken a seat with a token. A new one is refused only when
//! every place is proven. Otherwise it displaces the oldest unproven one of the address that has most. So a crowd
//! without tokens can neither push a player out, nor keep one from coming back.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use runhost_protocol::{ErrorBody, ErrorCode, bounds};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};

use crate::addresses::{Proxies, RateLimit, household, is_private};
use crate::clock::Clock;

/// For a displaced connection's task to let go of its descriptor.
const DISPLACED_WITHIN: Duration = Duration::from_millis(250);

pub struct Admission {
    pub(crate) proxies: Proxies,
    clock: Clock,
    places: Arc<Semaphore>,
    unproven: Mutex<Unproven>,
    handshakes: RateLimit,
    wrong_keys: RateLimit,
}

/// On every request. A player's socket keeps a copy, and so its place.
#[derive(Clone)]
pub struct Connection {
    pub peer: SocketAddr,
    /// Who sent the request: the peer, or whom a trusted proxy names.
    pub client: IpAddr,
    place: Arc<Place>,
}

struct Place {
    admission: Arc<Admission>,
    key: (IpAddr, u64),
    is_displaced: watch::Receiver<bool>,
    _permit: OwnedSemaphorePermit,
}

#[derive(Default)]
struct Unproven {
    last_number: u64,
    /// Numbered as they came.
    by_address: BTreeMap<IpAddr, BTreeMap<u64, watch::Sender<bool>>>,
    /// Each address's count and oldest. The last is the one to displace.
    ranking: BTreeSet<(usize, Reverse<u64>, IpAddr)>,
}

impl Unproven {
    fn change<T>(&mut self, address: IpAddr, change: impl FnOnce(&mut BTreeMap<u64, watch::Sender<bool>>) -> T) -> T {
        let rank = |own: &BTreeMap<u64, _>| own.keys().next().map(|oldest| (own.len(), Reverse(*oldest), address));
        let mut own = self.by_address.remove(&address).unwrap_or_default();
        rank(&own).map(|rank| self.ranking.remove(&rank));
        let outcome = change(&mut own);
        if let Some(rank) = rank(&own) {
            self.ranking.insert(rank);
            self.by_address.insert(address, own);
        }
        outcome
    }

    fn displace_oldest_of(&mut self, address: IpAddr) {
        self.change(address, BTreeMap::pop_first).map(|(_, is_displaced)| is_displaced.send(true));
    }

    /// False if there is none.
    fn displace_one(&mut self) -> bool {
        self.ranking.last().copied().inspect(|&(.., address)| self.displace_oldest_of(address)).is_some()
    }
}

impl Admission {
    /// Connections never take the files' descriptors, so it may allow fewer than `most_connections`.
    pub fn new(most_connections: usize, proxies: Proxies, clock: Clock) -> Arc<Self> {
        let descriptors = crate::files::allow_many_open();
        let allowed = descriptors - bounds::RESERVED_DESCRIPTORS.min(descriptors / 2);
        if allowed < most_connections as u64 {
            tracing::warn!(
                "the limit of {descriptors} open files allows {allowed} connections, not {most_connections}"
            );
        }
        Arc::new(Self {
            proxies,
            clock,
            places: Arc::new(Semaphore::new(allowed.min(most_connections as u64) as usize)),
            unproven: Mutex::default(),
            handshakes: RateLimit::new(bounds::HANDSHAKE_RATE.1),
            wrong_keys: RateLimit::new(bounds::WRONG_KEY_RATE.1),
        })
    }

    /// With no proxy, by the real clock.
    pub fn of(most_connections: usize) -> Arc<Self> {
        Self::new(most_connections, Proxies::default(), Clock::real())
    }

    /// `peer` must be known to be the sender, or one address could spend another's allowance.
    pub async fn admit(self: &Arc<Self>, peer: SocketAddr) -> Result<Connection, ErrorBody> {
        self.count_handshake(peer.ip())?;
        let address = household(peer.ip());
        let held = self.unproven.lock().by_address.get(&address).map_or(0, BTreeMap::len);
        let has_its_share = held >= bounds::UNPROVEN_CONNECTIONS && self.is_limited(peer.ip());
        if has_its_share {
            self.unproven.lock().displace_oldest_of(address);
        }
        let mut permit = self.places.clone().try_acquire_owned().ok();
        if permit.is_none() && (has_its_share || self.unproven.lock().displace_one()) {
            let freed = tokio::time::timeout(DISPLACED_WITHIN, self.places.clone().acquire_owned()).await;
            permit = freed.ok().and_then(Result::ok);
        }
        let permit = permit.ok_or(ErrorCode::Unavailable.because("the server is at its limit of connections"))?;

        let ((displace, is_displaced), mut unproven) = (watch::channel(false), self.unproven.lock());
        unproven.last_number += 1;
        let number = unproven.last_number;
        unproven.change(address, |own| own.insert(number, displace));
        let place = Place { admission: self.clone(), key: (address, number), is_displaced, _permit: permit };
        Ok(Connection { peer, client: peer.ip(), place: Arc::new(place) })
    }

    fn is_limited(&self, address: IpAddr) -> bool {
        !is_private(address) && !self.proxies.include(address)
    }

    pub(crate) fn count_handshake(&self, client: IpAddr) -> Result<(), ErrorBody> {
        if !self.is_limited(client) || self.handshakes.pay(client, bounds::HANDSHAKE_RATE.0, self.clock.now()) {
            return Ok(());
        }
        Err(ErrorCode::RateLimited.because("too many new connections from this address; wait a moment"))
    }

    /// Before a key is looked at. If a right one were still taken, the guessing could go on.
    pub(crate) fn check_key_allowed(&self, client: IpAddr) -> Result<(), ErrorBody> {
        let may_try = self.wrong_keys.can_pay(client, bounds::WRONG_KEY_RATE.0, self.clock.now());
        if may_try || !self.is_limited(client) { Ok(()) } else { Err(too_many_wrong_keys()) }
    }

    pub(crate) fn count_wrong_key(&self, client: IpAddr) -> Result<(), ErrorBody> {
        let has_paid = self.wrong_keys.pay(client, bounds::WRONG_KEY_RATE.0, self.clock.now());
        if has_paid { Ok(()) } else { Err(too_many_wrong_keys()) }
    }
}

fn too_many_wrong_keys() -> ErrorBody {
    ErrorCode::RateLimited.because("too many wrong keys from this address; check the key, and wait a moment")
}

impl Connection {
    /// From now on it keeps its place.
    pub fn prove(&self) {
        self.place.leave_the_unproven();
    }

    /// `None` if it is displaced first. All copies of it must then be dropped.
    pub async fn unless_displaced<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut is_displaced = self.place.is_displaced.clone();
        let displaced = async { is_displaced.wait_for(|is_displaced| *is_displaced).await.is_ok() };
        tokio::select! {
            biased;
            true = displaced => None,
            outcome = work => Some(outcome),
        }
    }
}

impl Place {
    fn leave_the_unproven(&self) {
        self.admission.unproven.lock().change(self.key.0, |own| own.remove(&self.key.1));
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.leave_the_unproven();
    }
}

#[cfg(test)]
mod tests {
    use tokio::task::JoinHandle;

    use super::*;

    /// A connection that stays until it is displaced.
    async fn hold(admission: &Arc<Admission>, host: u8, is_proven: bool) -> Result<JoinHandle<()>, ErrorCode> {
        let connection = admission.admit(([203, 0, 113, host], 1).into()).await.map_err(|error| error.code)?;
        is_proven.then(|| connection.prove());
        Ok(tokio::spawn(async move { _ = connection.unless_displaced(std::future::pending::<()>()).await }))
    }

    fn displaced(held: &[JoinHandle<()>]) -> Vec<usize> {
        (0..held.len()).filter(|&index| held[index].is_finished()).collect()
    }

    #[tokio::test]
    async fn a_full_server_displaces_the_oldest_of_the_largest_crowd_and_never_the_proven() {
        let (admission, mut held) = (Admission::of(4), Vec::new());
        for (host, is_proven) in [(1, true), (2, false), (1, false), (1, false), (3, true)] {
            held.push(hold(&admission, host, is_proven).await.unwrap());
        }
        assert_eq!(displaced(&held), [2]);
        held.push(hold(&admission, 3, true).await.unwrap());
        assert_eq!(displaced(&held), [1, 2]);
        held.push(hold(&admission, 3, true).await.unwrap());
        assert_eq!(hold(&admission, 4, false).await.unwrap_err(), ErrorCode::Unavailable);
        assert_eq!(displaced(&held), [1, 2, 3]);
    }

    #[tokio::test]
    async fn one_address_has_a_share_of_connections_and_a_rate_of_new_ones() {
        let (clock, mut held) = (Clock::manual(), Vec::new());
        let admission = Admission::new(5000, Proxies::default(), clock.clone());
        for _ in 0..1000 {
            held.push(hold(&admission, 1, false).await.unwrap());
        }
        held.remove(1000 - 257).await.unwrap();
        assert!(!held[1000 - 257..].iter().any(JoinHandle::is_finished));
        assert_eq!(hold(&admission, 1, false).await.unwrap_err(), ErrorCode::RateLimited);
        assert!(hold(&admission, 2, false).await.is_ok());
        clock.advance(runhost_protocol::Millis(10));
        assert!(hold(&admission, 1, false).await.is_ok());
    }
}
