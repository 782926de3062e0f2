//! The certificates that a server makes for WebTransport. Clients trust them by their hashes, which are in join tokens.
//!
//! A browser takes such a certificate only if it is valid for under two weeks. So time is cut into periods, each with
//! its own. A token names this period's and the next, and so outlasts its own two days whenever it was made. Both are
//! kept in the data folder, or no player could come back after a restart.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use base64::prelude::{BASE64_STANDARD, Engine};
use runhost_service::{crypto_provider, files};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::sign::CertifiedKey;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const DAY_S: u64 = 86_400;
const PERIOD_S: u64 = 6 * DAY_S;
/// Before and after its period, for a player whose clock is wrong.
const MARGIN_S: u64 = 3 * DAY_S;
const FORMAT: u32 = 1;

pub(crate) struct Certificates {
    path: PathBuf,
    stored: Stored,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    format: u32,
    certificates: Vec<Certificate>,
}

/// Both in base64 of DER.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Certificate {
    period: u64,
    certificate: String,
    key: String,
}

impl Certificates {
    /// A file that can't be used is made anew. That costs only the join URLs of before their WebTransport.
    pub fn open(data: &Path) -> Self {
        let path = data.join("webtransport.json");
        let stored = std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice::<Stored>(&bytes).ok());
        let mut stored = stored.filter(|stored| stored.format == FORMAT).unwrap_or_default();
        stored.certificates.retain(|it| it.certified().is_ok());
        Self { path, stored }
    }

    /// The certificate to show now, and the hashes to give out.
    pub fn at(&mut self, unix_s: u64) -> anyhow::Result<(CertifiedKey, Vec<String>)> {
        let kept_or_new = |period| {
            let kept = self.stored.certificates.iter().find(|it| it.period == period).cloned();
            kept.map_or_else(|| Certificate::new(period), Ok)
        };
        let certificates = vec![kept_or_new(unix_s / PERIOD_S)?, kept_or_new(unix_s / PERIOD_S + 1)?];
        if certificates != self.stored.certificates {
            self.stored = Stored { format: FORMAT, certificates };
            if let Err(error) = files::write_durably(&self.path, &serde_json::to_vec(&self.stored)?) {
                tracing::warn!(%error, "WebTransport's certificates can't be stored, and won't outlast a restart");
            }
        }
        let hash =
            |it: &Certificate| Ok(BASE64_STANDARD.encode(Sha256::digest(BASE64_STANDARD.decode(&it.certificate)?)));
        let hashes = self.stored.certificates.iter().map(hash).collect::<anyhow::Result<_>>()?;
        Ok((self.stored.certificates[0].certified()?, hashes))
    }
}

impl Certificate {
    fn new(period: u64) -> anyhow::Result<Self> {
        let date = |unix_s: u64| rcgen::date_time_ymd(1970, 1, 1) + Duration::from_secs(unix_s);
        let mut params = rcgen::CertificateParams::new(["runhost".to_owned()])?;
        params.not_before = date((period * PERIOD_S).saturating_sub(MARGIN_S));
        params.not_after = date((period + 1) * PERIOD_S + MARGIN_S);
        let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
        let certificate = BASE64_STANDARD.encode(params.self_signed(&key)?.der());
        Ok(Self { period, certificate, key: BASE64_STANDARD.encode(key.serialize_der()) })
    }

    fn certified(&self) -> anyhow::Result<CertifiedKey> {
        let key = PrivatePkcs8KeyDer::from(BASE64_STANDARD.decode(&self.key)?);
        let chain = vec![BASE64_STANDARD.decode(&self.certificate)?.into()];
        CertifiedKey::from_der(chain, key.into(), &crypto_provider()).context("a certificate can't be used")
    }
}
