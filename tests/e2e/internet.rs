//! A server on the open internet: TLS, strangers, and players on poor links.

use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use runhost_protocol::Millis;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;

use crate::harness::*;

fn pem(label: &str, der: &[u8]) -> String {
    let text = BASE64_STANDARD.encode(der);
    let lines: Vec<_> = text.as_bytes().chunks(64).map(|line| str::from_utf8(line).unwrap()).collect();
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", lines.join("\n"))
}

struct Identity {
    der: rustls::pki_types::CertificateDer<'static>,
    certificate: String,
    key: String,
}

impl Identity {
    fn new() -> Self {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let (certificate, key) =
            (pem("CERTIFICATE", made.cert.der()), pem("PRIVATE KEY", &made.signing_key.serialize_der()));
        Self { der: made.cert.der().clone(), certificate, key }
    }

    async fn is_shown_by(&self, server: &Process) -> bool {
        let mut roots = rustls::RootCertStore::empty();
        roots.add(self.der.clone()).unwrap();
        let builder = rustls::ClientConfig::builder_with_provider(runhost_service::crypto_provider());
        let config =
            builder.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots).with_no_client_auth();
        let tcp = TcpStream::connect(server.url.trim_start_matches("http://")).await.unwrap();
        tokio_rustls::TlsConnector::from(Arc::new(config)).connect("127.0.0.1".try_into().unwrap(), tcp).await.is_ok()
    }
}

fn tls_flags(folder: &Path) -> [String; 2] {
    [
        format!("--tls-cert={}", folder.join("cert.pem").display()),
        format!("--tls-key={}", folder.join("key.pem").display()),
    ]
}

#[tokio::test]
async fn tls_carries_a_run_and_its_certificate_is_replaced_only_by_a_whole_pair() {
    let (data, first, second) = (TempDir::new().unwrap(), Identity::new(), Identity::new());
    let write = |name: &str, text: &str| std::fs::write(data.path().join(name), text).unwrap();
    write("cert.pem", &first.certificate);
    write("key.pem", &first.key);
    let serve = Process::start("serve", data.path(), 0, &tls_flags(data.path()).each_ref().map(String::as_str));
    let secure = serve.url.replace("http", "https");
    let mut load = command(&[]);
    load.env("SSL_CERT_FILE", data.path().join("cert.pem")).env_remove("SSL_CERT_DIR");
    load.args(["load", "--json", "--api", &secure]).args("--rooms 1 --players 2 --seconds 2 --warm-up 0".split(' '));
    let report: Value = serde_json::from_slice(&load.output().unwrap().stdout).unwrap();
    assert!(report["errors"] == json!({}) && report["inputToStateMs"]["p50"].as_f64() > Some(0.0), "{report}");

    write("cert.pem", &second.certificate);
    let log =
        async || std::fs::read_to_string(data.path().join("log")).ok().filter(|log| log.contains("is not the key of"));
    until("the complaint", log).await;
    assert!(first.is_shown_by(&serve).await);
    // As Notepad saves it.
    write("key.pem", &format!("\u{feff}{}", second.key.replace('\n', "\r\n")));
    until("the new certificate", async || second.is_shown_by(&serve).await.then_some(())).await;
}

#[test]
fn tls_files_that_cannot_be_used_stop_the_start_and_are_named() {
    let (data, own, other) = (TempDir::new().unwrap(), Identity::new(), Identity::new());
    for (certificate, key, cause) in [
        (&own.key, &own.key, "cert.pem has no certificate"),
        (&own.certificate[..200].to_owned(), &own.key, "cert.pem is damaged or cut short"),
        (&own.certificate, &own.key.replace("PRIVATE", "ENCRYPTED PRIVATE"), "key.pem has no whole private key"),
        (&own.certificate, &other.key, "key.pem is not the key of the first certificate"),
    ] {
        std::fs::write(data.path().join("cert.pem"), certificate).unwrap();
        std::fs::write(data.path().join("key.pem"), key).unwrap();
        let [certificate, key] = tls_flags(data.path());
        let finished = runhost_in(data.path(), &["api", "--port", "0", &certificate, &key]);
        assert!(finished.code == 2 && finished.errors.contains(cause), "{}", finished.errors);
    }
}

#[tokio::test]
async fn wrong_keys_shut_out_only_the_address_that_a_trusted_proxy_names() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &["--trusted-proxy", "127.0.0.1"]);
    let (_, url) = open_probe(&serve.api(), json!({})).await;
    let ask = async |http: Http, path: &str, from: &str| {
        Http::answer(http.request("GET", path).header("x-forwarded-for", from)).await.0
    };
    let guess = async |from: &str| ask(serve.api().with_token("a guess"), "/missions", from).await;
    for _ in 0..30 {
        assert_eq!(guess("203.0.113.9").await, 401);
    }
    // What the guesser itself put into the header counts for nothing.
    let is_shut_out = async || {
        (guess("198.51.100.1, 203.0.113.9").await == 429 && ask(serve.api(), "/missions", "203.0.113.9").await == 429)
            .then_some(())
    };
    until("the limit", is_shut_out).await;
    assert_eq!([guess("198.51.100.1").await, ask(serve.api(), "/missions", "198.51.100.1").await], [401, 200]);
    let (room, token) = url.split_once("/ws?token=").unwrap();
    assert_eq!(ask(Http::new(room.replacen("ws", "http", 1), token), "/scene", "203.0.113.9").await, 200);

    until("the limit of a private address", async || (guess("10.0.0.1").await == 429).then_some(())).await;
    assert_eq!(ask(serve.api(), "/missions", "10.0.0.1").await, 200);
}

#[tokio::test]
async fn a_crowd_without_tokens_neither_pushes_a_player_out_nor_keeps_it_from_coming_back() {
    let data = TempDir::new().unwrap();
    let serve = Process::start("serve", data.path(), 0, &["--max-connections", "20"]);
    let (_, url) = open_probe(&serve.api(), json!({})).await;
    let mut player = Client::join(&url).await.unwrap();
    let (mut idle, mut tokenless) = (Vec::new(), Vec::new());
    for _ in 0..50 {
        idle.push(TcpStream::connect(serve.url.trim_start_matches("http://")).await.unwrap());
        tokenless.push(Client::knock(&url.replace("token=", "token=x"), None).await.unwrap());
    }
    assert_eq!(idle[0].read(&mut [0]).await.unwrap_or(0), 0);
    player.sync().await.unwrap();
    // Nor do the sockets that one token has had replaced.
    for _ in 0..30 {
        tokenless.push(Client::join(&url).await.unwrap());
    }
    let back = Client::join(&url).await.unwrap();
    assert_eq!(back.welcome["seat"], 0);
}

#[tokio::test]
async fn a_reader_that_falls_behind_gets_the_present_after_two_seconds_of_backlog_at_most() {
    let host = Host::with(|config| config.slow_reader = Millis(1000)).await;
    let mut players = host.live(2, 600).await;
    players[1].sync().await.unwrap();
    let (read, behind_from) = (players[1].messages.len(), players[1].last("state")["tick"].as_u64().unwrap());
    for _ in 0..80 {
        players[1].send(json!({"type": "input", "move": [0, 1]})).await;
        host.pass(100, &mut players[..1]).await;
    }
    players[1].sync().await.unwrap();
    host.pass(100, &mut players).await;
    let ticks = players[1].messages[read..].iter().filter_map(|message| message["tick"].as_u64());
    let (stale, fresh): (Vec<_>, Vec<_>) = ticks.partition(|tick| *tick <= behind_from + 8 * 60);
    assert!((20..=38).contains(&stale.len()) && !fresh.is_empty(), "{stale:?} {fresh:?}");
    assert_eq!(players[1].last("state")["tick"], players[0].last("state")["tick"]);
}
