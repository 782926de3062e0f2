//! The operator's certificate, read again whenever its files change.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use parking_lot::Mutex;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{ServerConfig, crypto::CryptoProvider};

const LOOK_EVERY: Duration = Duration::from_secs(1);

pub fn crypto_provider() -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but is far quicker to build than aws-lc")]
    Arc::new(rustls::crypto::ring::default_provider())
}

/// The certificate that new connections are shown. Those that are open keep theirs.
#[derive(Debug)]
pub struct CurrentCertificate(Mutex<Arc<CertifiedKey>>);

impl CurrentCertificate {
    pub fn new(first: CertifiedKey) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Arc::new(first))))
    }

    pub fn replace(&self, next: CertifiedKey) {
        *self.0.lock() = Arc::new(next);
    }

    pub fn server_config(self: &Arc<Self>, protocol: &str) -> anyhow::Result<ServerConfig> {
        let builder = ServerConfig::builder_with_provider(crypto_provider()).with_safe_default_protocol_versions()?;
        let mut config = builder.with_no_client_auth().with_cert_resolver(self.clone());
        config.alpn_protocols = vec![protocol.into()];
        Ok(config)
    }
}

impl ResolvesServerCert for CurrentCertificate {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(self.0.lock().clone())
    }
}

#[derive(Clone)]
pub struct TlsFiles {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

impl TlsFiles {
    pub(crate) fn read(&self) -> anyhow::Result<CertifiedKey> {
        let (certificate, key) = (self.certificate.display(), self.key.display());
        let chain: Result<Vec<_>, _> =
            CertificateDer::pem_slice_iter(read_pem(&self.certificate)?.as_bytes()).collect();
        let chain = chain.with_context(|| format!("{certificate} is damaged or cut short"))?;
        ensure!(!chain.is_empty(), "{certificate} has no certificate in PEM form");
        let private = PrivateKeyDer::from_pem_slice(read_pem(&self.key)?.as_bytes())
            .with_context(|| format!("{key} has no whole private key in PEM form, without a passphrase"))?;
        CertifiedKey::from_der(chain, private, &crypto_provider()).map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => {
                anyhow!("{key} is not the key of the first certificate in {certificate}")
            }
            error => anyhow!("{certificate} and {key} can't be used: {error}"),
        })
    }

    /// By their contents, since a mounted secret changes behind a link. A pair that is half written is passed over.
    pub(crate) async fn keep_reloading(self, current: Arc<CurrentCertificate>) {
        let mut last_complaint = None;
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let files = self.clone();
            let Ok(read) = tokio::task::spawn_blocking(move || files.read()).await else { return };
            let complaint = read.as_ref().err().map(|error| format!("{error:#}"));
            if let Some(why) = complaint.as_ref().filter(|_| complaint != last_complaint) {
                tracing::warn!(why, "the TLS certificate stays as it was");
            }
            last_complaint = complaint;
            if let Some(next) = read.ok().filter(|next| next.cert != current.0.lock().cert) {
                tracing::info!("the TLS certificate was reloaded");
                current.replace(next);
            }
        }
    }
}

fn read_pem(path: &Path) -> anyhow::Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("{} can't be read", path.display()))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
