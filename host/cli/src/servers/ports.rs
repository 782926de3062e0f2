//! A server's TCP port, and the UDP port of the same number.

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;

use axum::Router;
use runhost_server::{Agones, GameServer, WebTransport};
use runhost_service::{Admission, BaseUrl, Clock, Listener, Proxies, TlsFiles, with_json_errors};

use super::args::{Common, Rooms};
use crate::output::say;

/// With `--port 0`, for a number that is free for both.
const TRIES: usize = 8;

pub struct Ports {
    listener: Listener,
    udp: Option<UdpSocket>,
    admission: Arc<Admission>,
    has_tls: bool,
}

impl Ports {
    /// `rooms` are a game server's.
    pub fn bind(common: &Common, rooms: Option<&Rooms>) -> anyhow::Result<Self> {
        let address = SocketAddr::new(common.bind, common.port);
        let (mut listener, mut udp) = (Listener::bind(address)?, None);
        for tries_left in (0..TRIES).rev().filter(|_| rooms.is_some_and(|rooms| !rooms.no_webtransport)) {
            match UdpSocket::bind(listener.address()) {
                Err(_) if common.port == 0 && tries_left > 0 => listener = Listener::bind(address)?,
                bound => {
                    let warn = |error: &_| tracing::warn!(%error, "the UDP port can't be had, so WebTransport is off");
                    udp = bound.inspect_err(warn).ok();
                    break;
                }
            }
        }
        let tls = common.tls_cert.clone().zip(common.tls_key.clone());
        let has_tls = tls.is_some();
        tls.into_iter().try_for_each(|(certificate, key)| listener.use_tls(TlsFiles { certificate, key }))?;
        let proxies = Proxies(common.trusted_proxies.clone());
        let admission = Admission::new(common.max_connections as usize, proxies, Clock::real());
        Ok(Self { listener, udp, admission, has_tls })
    }

    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    pub fn offer_webtransport(
        &mut self,
        server: &GameServer,
        common: &Common,
        rooms: &Rooms,
        agones: Option<&Agones>,
    ) -> anyhow::Result<()> {
        let Some(socket) = self.udp.take() else { return Ok(()) };
        let fill_in = |address: &String| agones.map_or(Ok(address.clone()), |agones| agones.fill_in(address));
        let address = rooms.webtransport_address.as_ref().map(fill_in).transpose()?;
        anyhow::ensure!(
            !address.iter().any(|it| it.contains('{')),
            "--webtransport-address takes {{…}} only with --agones"
        );
        // A proxy of HTTP passes no UDP on, and every player would wait for it in vain.
        let is_a_proxys = |url: &BaseUrl| !url.prefix().is_empty() || url.is_secure() && !self.has_tls;
        if address.is_none() && common.public_url.as_ref().is_some_and(is_a_proxys) {
            tracing::info!("WebTransport is off behind a proxy; --webtransport-address says where UDP gets through");
            return Ok(());
        }
        server.take_webtransport(WebTransport {
            socket,
            address,
            has_tls: self.has_tls,
            admission: self.admission.clone(),
        })
    }

    /// For a process that gives its own URL out, where `serve` gives the one that it was asked at.
    pub fn warn_unless_told_of_tls(&self, public_url: Option<&BaseUrl>) {
        if self.has_tls && !public_url.is_some_and(BaseUrl::is_secure) {
            tracing::warn!("give an https:// --public-url: the URLs handed out now work only from private addresses");
        }
    }

    pub fn listen(self, router: Router) {
        listen(self.listener, router, self.admission);
    }
}

pub fn listen(listener: Listener, router: Router, admission: Arc<Admission>) {
    say(format_args!("listening on http://{}", listener.address()));
    tokio::spawn(listener.serve(with_json_errors(router), admission));
}
