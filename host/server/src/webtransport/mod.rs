//! Takes WebTransport sessions on a UDP port. `requests` answers what they ask for, and `seat` links one to a room.

mod requests;
mod seat;

use std::net::UdpSocket;
use std::sync::Arc;
use std::time::Duration;

use runhost_protocol::webtransport::Offer;
use runhost_protocol::{Millis, bounds};
use runhost_service::{Admission, CurrentCertificate};
use tokio::task::JoinSet;
use web_transport_quinn::quinn::{self, Endpoint};

use crate::certificates::Certificates;
use crate::players;
use crate::state::State;

const CHECK_CERTIFICATE_EVERY: Millis = Millis::from_secs(3600);

pub struct WebTransport {
    pub socket: UdpSocket,
    /// `HOST:PORT`, if players don't reach it at their join URL's.
    pub address: Option<String>,
    /// The TCP port of the same number speaks TLS.
    pub has_tls: bool,
    pub admission: Arc<Admission>,
}

pub(crate) fn start(state: &Arc<State>, setup: WebTransport) -> anyhow::Result<Endpoint> {
    let WebTransport { socket, address, has_tls, admission } = setup;
    let mut certificates = Certificates::open(&state.config.data);
    let (first, hashes) = certificates.at(state.config.clock.unix_s())?;
    let current = CurrentCertificate::new(first);
    let crypto = quinn::crypto::rustls::QuicServerConfig::try_from(current.server_config(web_transport_quinn::ALPN)?)?;
    let mut config = quinn::ServerConfig::with_crypto(Arc::new(crypto));
    config.transport_config(Arc::new(transport_config()?));
    let endpoint = Endpoint::new(Default::default(), Some(config), socket, Arc::new(quinn::TokioRuntime))?;
    *state.webtransport.lock() = Some(Offer { certificates: hashes, address });
    state.spawn(keep_rotating(state.clone(), certificates, current));

    let door = requests::Door { state: state.clone(), files: players::router(state.clone()), has_tls };
    // Not as the state's task: seats must outlast the order to stop, for their last words.
    state.runtime.spawn(keep_accepting(endpoint.clone(), Arc::new(door), admission));
    Ok(endpoint)
}

fn transport_config() -> anyhow::Result<quinn::TransportConfig> {
    const KIB: u32 = 1024;
    let mut config = quinn::TransportConfig::default();
    // All that a stranger can make a session hold. HTTP/3 itself needs three streams that go one way.
    config.max_concurrent_bidi_streams(16u32.into()).max_concurrent_uni_streams(4u32.into());
    config.stream_receive_window((16 * KIB).into()).receive_window((64 * KIB).into());
    config.datagram_receive_buffer_size(Some(32 * KIB as usize)).send_window((512 * KIB).into());
    // On a congested link the oldest state makes way for the newest.
    config.datagram_send_buffer_size(3 * bounds::DATAGRAM_BYTES);
    // The default of a third of a second makes a lost handshake packet cost a whole one.
    config.initial_rtt(Duration::from_millis(100)).mtu_discovery_config(None);
    // A room gives a silent link up sooner. Before that, a client may be quiet while it builds its map.
    config
        .max_idle_timeout(Some(Duration::from_secs(15).try_into()?))
        .keep_alive_interval(Some(Duration::from_secs(4)));
    Ok(config)
}

async fn keep_accepting(endpoint: Endpoint, door: Arc<requests::Door>, admission: Arc<Admission>) {
    let mut sessions = JoinSet::new();
    while let Some(incoming) = endpoint.accept().await {
        while sessions.try_join_next().is_some() {}
        // Anyone can forge a sender. Until one has echoed a token it costs no memory, spends no address's allowance,
        // and is sent less than it sent.
        if !incoming.remote_address_validated() {
            let _ = incoming.retry();
        } else if let Ok(connection) = admission.admit(incoming.remote_address()).await {
            let door = door.clone();
            sessions.spawn(async move { _ = connection.unless_displaced(door.converse(incoming, &connection)).await });
        } else {
            incoming.refuse();
        }
    }
}

async fn keep_rotating(state: Arc<State>, mut certificates: Certificates, current: Arc<CurrentCertificate>) {
    loop {
        state.config.clock.sleep(CHECK_CERTIFICATE_EVERY).await;
        match certificates.at(state.config.clock.unix_s()) {
            Ok((certificate, hashes)) => {
                current.replace(certificate);
                state.webtransport.lock().iter_mut().for_each(|offer| offer.certificates.clone_from(&hashes));
            }
            Err(error) => tracing::error!(%error, "WebTransport's certificate can't be renewed"),
        }
    }
}
