//! Who is asking, and how often each may.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, SocketAddr};

use axum::http::HeaderMap;
use ipnet::IpNet;
use parking_lot::Mutex;
use runhost_protocol::{Millis, bounds};

/// What a limit counts by. One household has a whole IPv6 /64.
pub(crate) fn household(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => IpAddr::V6((address.to_bits() >> 64 << 64).into()),
        address => address,
    }
}

/// Not of the internet. It may be a proxy or a NAT that stands for everyone, so it is never shut out.
pub(crate) fn is_private(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            // Clusters number their pods from 100.64.0.0/10 too.
            let is_shared = matches!(address.octets(), [100, 64..128, ..]);
            address.is_loopback() || address.is_private() || address.is_link_local() || is_shared
        }
        IpAddr::V6(address) => address.is_loopback() || address.is_unique_local() || address.is_unicast_link_local(),
    }
}

/// Those whose `X-Forwarded-For` is believed.
#[derive(Clone, Default)]
pub struct Proxies(pub Vec<IpNet>);

impl Proxies {
    pub(crate) fn include(&self, address: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&address.to_canonical()))
    }

    /// Each proxy appends whom it heard from. What comes before the last stranger is that stranger's own word.
    pub(crate) fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let values = headers.get_all("x-forwarded-for").into_iter();
        let mut hops = values.flat_map(|value| value.as_bytes().split(|&byte| byte == b',')).rev();
        let parse = |hop: &[u8]| {
            let hop = str::from_utf8(hop).ok()?.trim();
            hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
        };
        let mut client = peer;
        while let Some(earlier) = hops.next().filter(|_| self.include(client)).and_then(parse) {
            client = earlier;
        }
        client
    }
}

/// Each thing that an address does costs it some time, and it may be so far in debt.
pub struct RateLimit {
    most_debt: Millis,
    debts: Mutex<Debts>,
}

/// When each address will have paid, by address and by that time.
#[derive(Default)]
struct Debts {
    by_address: BTreeMap<IpAddr, Millis>,
    by_time: BTreeSet<(Millis, IpAddr)>,
}

impl RateLimit {
    pub fn new(most_debt: Millis) -> Self {
        Self { most_debt, debts: Mutex::default() }
    }

    pub(crate) fn can_pay(&self, address: IpAddr, cost: Millis, now: Millis) -> bool {
        let paid_at = self.debts.lock().by_address.get(&household(address)).copied();
        paid_at.is_none_or(|paid_at| paid_at + cost <= now + self.most_debt)
    }

    /// False, and nothing is charged, if it can't.
    pub fn pay(&self, address: IpAddr, cost: Millis, now: Millis) -> bool {
        let (address, Debts { by_address, by_time }) = (household(address), &mut *self.debts.lock());
        let before = by_address.get(&address).copied().unwrap_or(now);
        let paid_at = before.max(now) + cost;
        if paid_at > now + self.most_debt {
            return false;
        }
        by_time.remove(&(before, address));
        by_time.insert((paid_at, address));
        by_address.insert(address, paid_at);
        while let Some(&(first, address)) = by_time.first()
            && (first <= now || by_time.len() > bounds::LIMITED_ADDRESSES)
        {
            by_time.pop_first();
            by_address.remove(&address);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_trusted_proxies_appended_is_believed() {
        let proxies = Proxies(vec!["10.0.0.0/8".parse().unwrap()]);
        let client = |peer: &str, lines: &[&[u8]]| {
            let header = |line: &&[u8]| ("x-forwarded-for".parse().unwrap(), (*line).try_into().unwrap());
            proxies.client(peer.parse().unwrap(), &lines.iter().map(header).collect()).to_string()
        };
        assert_eq!(client("203.0.113.9", &[b"198.51.100.1"]), "203.0.113.9");
        assert_eq!(client("10.0.0.1", &[b"198.51.100.1, 203.0.113.9", b"10.0.0.2"]), "203.0.113.9");
        assert_eq!(client("::ffff:10.0.0.1", &[b"\xff, [2001:db8::1]:443"]), "2001:db8::1");
        assert_eq!(client("10.0.0.1", &[b"198.51.100.1, unknown"]), "10.0.0.1");
    }

    #[test]
    fn a_household_shares_its_debt_and_pays_it_off_in_time() {
        let (limit, cost) = (RateLimit::new(Millis(30)), Millis(10));
        let pay = |address: &str, now| limit.pay(address.parse().unwrap(), cost, Millis(now));
        assert!(pay("2001:db8::1", 0) && pay("2001:db8::2", 0) && pay("2001:db8::3", 0));
        assert!(!pay("2001:db8::4", 9) && pay("2001:db8:1::1", 9) && pay("2001:db8::4", 10));
        assert!(pay("203.0.113.1", 1000));
        assert_eq!(limit.debts.lock().by_address.len(), 1);
    }
}
