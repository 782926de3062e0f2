//! Which connections a process keeps, over TCP and QUIC alike.
//!
//! A connection is *unproven* until it has shown a key, or taken a seat. A new one is refused only when every place is
//! proven. Otherwise it displaces the oldest unproven one of the address that has most, and one that has shown a join
//! token only if there is no other. So a crowd without tokens can neither push a player out, nor keep one from coming back.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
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
    last_number: AtomicU64,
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
    address: IpAddr,
    number: u64,
    standing: Mutex<Standing>,
    is_displaced: watch::Sender<bool>,
    _permit: OwnedSemaphorePermit,
}

/// A connection only ever goes down this list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Stranger,
    HasToken,
    Proven,
    Leaving,
    Gone,
}

/// The unproven connections of one address that have a token, or those that don't.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Crowd {
    is_of_strangers: bool,
    address: IpAddr,
}

impl Standing {
    fn crowd_at(self, address: IpAddr) -> Option<Crowd> {
        let is_of_strangers = self != Self::HasToken;
        (!matches!(self, Self::Proven | Self::Gone)).then_some(Crowd { is_of_strangers, address })
    }
}

#[derive(Default)]
struct Unproven {
    /// Numbered as they came.
    crowds: BTreeMap<Crowd, BTreeMap<u64, watch::Sender<bool>>>,
    /// With each one's size and oldest. The last is the one to displace from.
    ranking: BTreeSet<(bool, usize, Reverse<u64>, Crowd)>,
}

impl Unproven {
    fn change<T>(&mut self, crowd: Crowd, change: impl FnOnce(&mut BTreeMap<u64, watch::Sender<bool>>) -> T) -> T {
        let rank =
            |own: &BTreeMap<u64, _>| Some((crowd.is_of_strangers, own.len(), Reverse(*own.keys().next()?), crowd));
        let mut own = self.crowds.remove(&crowd).unwrap_or_default();
        rank(&own).map(|rank| self.ranking.remove(&rank));
        let outcome = change(&mut own);
        if let Some(rank) = rank(&own) {
            self.ranking.insert(rank);
            self.crowds.insert(crowd, own);
        }
        outcome
    }

    fn displace_oldest_of(&mut self, crowd: Crowd) {
        self.change(crowd, BTreeMap::pop_first).map(|(_, is_displaced)| is_displaced.send_replace(true));
    }

    /// False if there is none.
    fn displace_one(&mut self) -> bool {
        self.ranking.last().copied().inspect(|&(.., crowd)| self.displace_oldest_of(crowd)).is_some()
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
            last_number: 0.into(),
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
        let mut permit = self.places.clone().try_acquire_owned().ok();
        if permit.is_none() && self.unproven.lock().displace_one() {
            let freed = tokio::time::timeout(DISPLACED_WITHIN, self.places.clone().acquire_owned()).await;
            permit = freed.ok().and_then(Result::ok);
        }
        let place = Place {
            admission: self.clone(),
            address: household(peer.ip()),
            number: self.last_number.fetch_add(1, Ordering::Relaxed),
            standing: Mutex::new(Standing::Stranger),
            is_displaced: watch::Sender::new(false),
            _permit: permit.ok_or(ErrorCode::Unavailable.because("the server is at its limit of connections"))?,
        };
        let connection = Connection { peer, client: peer.ip(), place: Arc::new(place) };
        connection.stand_as(Standing::Stranger);
        Ok(connection)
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
        self.stand_as(Standing::Proven);
    }

    /// Only so much, since one token can open any number of connections.
    pub fn show_token(&self) {
        self.stand_as(Standing::HasToken);
    }

    /// It has lost its seat, and stays only for its close code to arrive.
    pub fn leave(&self) {
        self.stand_as(Standing::Leaving);
    }

    fn stand_as(&self, standing: Standing) {
        self.place.stand_as(standing, self.place.admission.is_limited(self.peer.ip()));
    }

    /// `None` if it is displaced first. All copies of it must then be dropped.
    pub async fn unless_displaced<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut is_displaced = self.place.is_displaced.subscribe();
        let displaced = async { drop(is_displaced.wait_for(|is_displaced| *is_displaced).await) };
        tokio::select! {
            biased;
            () = displaced => None,
            outcome = work => Some(outcome),
        }
    }
}

impl Place {
    fn stand_as(&self, next: Standing, is_limited: bool) {
        let (mut standing, mut unproven) = (self.standing.lock(), self.admission.unproven.lock());
        if next < *standing {
            return;
        }
        std::mem::replace(&mut *standing, next)
            .crowd_at(self.address)
            .map(|crowd| unproven.change(crowd, |own| own.remove(&self.number)));
        let Some(crowd) = next.crowd_at(self.address) else { return };
        let size = unproven.change(crowd, |own| {
            own.insert(self.number, self.is_displaced.clone());
            own.len()
        });
        if is_limited && size > bounds::UNPROVEN_CONNECTIONS {
            unproven.displace_oldest_of(crowd);
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.stand_as(Standing::Gone, false);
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
    async fn those_with_a_token_go_after_strangers_and_those_who_have_lost_their_seat_with_them() {
        let (admission, mut held) = (Admission::of(4), Vec::new());
        let steps: [&[fn(&Connection)]; 4] =
            [&[Connection::show_token], &[Connection::show_token], &[], &[Connection::leave, Connection::prove]];
        for (host, steps) in [1, 1, 2, 3].into_iter().zip(steps) {
            let connection = admission.admit(([203, 0, 113, host], 1).into()).await.unwrap();
            steps.iter().for_each(|step| step(&connection));
            held.push(tokio::spawn(async move { _ = connection.unless_displaced(std::future::pending::<()>()).await }));
        }
        for gone in [&[2][..], &[2, 3], &[0, 2, 3]] {
            held.push(hold(&admission, 4, true).await.unwrap());
            assert_eq!(displaced(&held), gone);
        }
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
