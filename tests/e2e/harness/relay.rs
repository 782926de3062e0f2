//! Stands between players and a server, on one port for TCP and UDP.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use tokio::net::{TcpListener, TcpStream, UdpSocket};

pub struct Relay {
    server: SocketAddr,
    pub address: SocketAddr,
    loss: Arc<Loss>,
}

#[derive(Default)]
struct Loss {
    percent: AtomicU32,
    packets: AtomicU32,
}

impl Loss {
    /// Scattered, and the same in every run.
    fn spares(&self) -> bool {
        let number = self.packets.fetch_add(1, Ordering::Relaxed);
        (number.wrapping_mul(2_654_435_761) >> 16) % 100 >= self.percent.load(Ordering::Relaxed)
    }
}

impl Relay {
    pub async fn to(url: &str) -> Self {
        let server: SocketAddr = url.trim_start_matches("http://").parse().unwrap();
        let (tcp, udp) = loop {
            let tcp = TcpListener::bind("127.0.0.1:0").await.unwrap();
            if let Ok(udp) = UdpSocket::bind(tcp.local_addr().unwrap()).await {
                break (tcp, Arc::new(udp));
            }
        };
        let relay = Self { server, address: tcp.local_addr().unwrap(), loss: Arc::default() };
        tokio::spawn(async move {
            while let Ok((mut near, _)) = tcp.accept().await {
                tokio::spawn(async move {
                    tokio::io::copy_bidirectional(&mut near, &mut TcpStream::connect(server).await?).await
                });
            }
        });
        tokio::spawn(pass_udp(udp, server, relay.loss.clone()));
        relay
    }

    pub fn through(&self, url: &str) -> String {
        url.replace(&self.server.to_string(), &self.address.to_string())
    }

    /// In each direction.
    pub fn lose_udp(&self, percent: u32) {
        self.loss.percent.store(percent, Ordering::Relaxed);
    }
}

async fn pass_udp(near: Arc<UdpSocket>, server: SocketAddr, loss: Arc<Loss>) {
    let (mut far_ends, mut packet) = (BTreeMap::new(), [0; 2048]);
    while let Ok((bytes, player)) = near.recv_from(&mut packet).await {
        if let Entry::Vacant(entry) = far_ends.entry(player) {
            let (far, near, loss) =
                (Arc::new(UdpSocket::bind("127.0.0.1:0").await.unwrap()), near.clone(), loss.clone());
            entry.insert(far.clone());
            tokio::spawn(async move {
                let mut packet = [0; 2048];
                while let Ok(bytes) = far.recv(&mut packet).await {
                    if loss.spares() {
                        let _ = near.send_to(&packet[..bytes], player).await;
                    }
                }
            });
        }
        if loss.spares() {
            let _ = far_ends[&player].send_to(&packet[..bytes], server).await;
        }
    }
}
