//! Where a service is, for those who are told of it.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::str::FromStr;

use axum::http::{HeaderMap, header};
use url::Url;

/// The listener sets it on every request, whatever the sender put there.
pub(crate) const SCHEME_HEADER: &str = "runhost-scheme";

/// An `http` or `https` URL that routes are appended to. It may have a path, for a proxy's prefix.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BaseUrl(String);

impl BaseUrl {
    /// A wildcard address becomes loopback.
    pub fn of(address: SocketAddr) -> Self {
        let ip = match address.ip() {
            IpAddr::V4(ip) if ip.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(ip) if ip.is_unspecified() => Ipv6Addr::LOCALHOST.into(),
            ip => ip,
        };
        Self(format!("http://{}", SocketAddr::new(ip, address.port())))
    }

    /// Where the sender of a request found this service.
    pub fn from_host_header(headers: &HeaderMap) -> Option<Self> {
        let host: axum::http::uri::Authority = headers.get(header::HOST)?.to_str().ok()?.parse().ok()?;
        let scheme = headers.get(SCHEME_HEADER).map_or(Ok("http"), |scheme| scheme.to_str()).ok()?;
        format!("{scheme}://{host}").parse().ok()
    }

    /// `path` starts with a slash.
    pub fn join(&self, path: &str) -> String {
        format!("{}{path}", self.0)
    }

    /// The same service, with `path` added to its prefix.
    pub fn under(&self, path: &str) -> Self {
        Self(self.join(path))
    }

    pub fn join_url(&self, room: &str, token: &str) -> String {
        format!("ws{}/rooms/{room}/ws?token={token}", &self.0["http".len()..])
    }

    /// The host and port, and the prefix if there is one.
    pub fn without_scheme(&self) -> &str {
        self.0.split_once("://").map_or(&self.0, |(_, rest)| rest)
    }

    /// Empty, or a path that starts with a slash.
    pub fn prefix(&self) -> &str {
        let rest = self.without_scheme();
        &rest[rest.find('/').unwrap_or(rest.len())..]
    }

    pub fn is_secure(&self) -> bool {
        self.0.starts_with("https:")
    }

    pub fn is_loopback(&self) -> bool {
        Url::parse(&self.0).is_ok_and(|url| match url.host() {
            Some(url::Host::Domain(name)) => name == "localhost",
            Some(url::Host::Ipv4(ip)) => ip.is_loopback(),
            Some(url::Host::Ipv6(ip)) => ip.is_loopback(),
            None => false,
        })
    }
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum BadUrl {
    #[error("it must be a URL that starts with http:// or https://")]
    NotHttp,
    #[error("it must have no query, fragment or password")]
    HasExtras,
}

impl FromStr for BaseUrl {
    type Err = BadUrl;

    fn from_str(text: &str) -> Result<Self, BadUrl> {
        let text = text
            .strip_prefix("ws")
            .filter(|rest| rest.starts_with("://") || rest.starts_with("s://"))
            .map_or(text.to_owned(), |rest| format!("http{rest}"));
        let url = Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or(BadUrl::NotHttp)?;
        if url.query().is_some() || url.fragment().is_some() || !url.username().is_empty() || url.password().is_some() {
            return Err(BadUrl::HasExtras);
        }
        Ok(Self(url.as_str().trim_end_matches('/').to_owned()))
    }
}

impl fmt::Display for BaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Where `peer` can reach a listener. For a wildcard that is the address which this machine would send to it from.
pub async fn own_url_towards(listening: SocketAddr, peer: &BaseUrl) -> BaseUrl {
    let routed = async {
        let url = Url::parse(&peer.0).ok().filter(|_| listening.ip().is_unspecified())?;
        let target = format!("{}:{}", url.host_str()?, url.port_or_known_default()?);
        let target =
            tokio::net::lookup_host(target).await.ok()?.find(|target| target.is_ipv4() || listening.is_ipv6())?;
        // Connecting a UDP socket picks a route and sends nothing.
        let socket = UdpSocket::bind(if target.is_ipv4() { "0.0.0.0:0" } else { "[::]:0" }).ok()?;
        socket.connect(target).ok()?;
        Some(SocketAddr::new(socket.local_addr().ok()?.ip(), listening.port()))
    };
    BaseUrl::of(routed.await.unwrap_or(listening))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn join_urls_keep_tls_a_prefix_and_ipv6() {
        let join = |base: &str| base.parse::<BaseUrl>().unwrap().join_url("r", "t");
        assert_eq!(join("https://play.example/eu/1/"), "wss://play.example/eu/1/rooms/r/ws?token=t");
        assert_eq!(join("wss://play.example"), "wss://play.example/rooms/r/ws?token=t");
        assert_eq!(join("http://[::1]:7400"), "ws://[::1]:7400/rooms/r/ws?token=t");
        for bad in ["localhost:7400", "ftp://a", "http://a/?x=1", "http://u:p@a"] {
            assert!(bad.parse::<BaseUrl>().is_err(), "{bad}");
        }
    }

    #[tokio::test]
    async fn a_wildcard_is_never_handed_out() {
        let peer = "http://127.0.0.1:1".parse().unwrap();
        assert_eq!(own_url_towards("0.0.0.0:7400".parse().unwrap(), &peer).await.to_string(), "http://127.0.0.1:7400");
        assert_eq!(BaseUrl::of("[::]:7400".parse().unwrap()).to_string(), "http://[::1]:7400");
    }
}
