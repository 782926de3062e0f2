//! Join tokens, and the secrets that sign them.

use std::fmt;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use jsonwebtoken::crypto::{CryptoProvider, JwtSigner, JwtVerifier, KeyUtils};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, signature};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};
use subtle::ConstantTimeEq;

use crate::webtransport::Offer;
use crate::{JsonText, SeatIndex, TeamIndex};

const AUDIENCE: &str = "runhost:join";
/// Allowed for clocks that disagree.
const LEEWAY_S: u64 = 30;

/// A secret and the ones it replaced. The first signs; all are accepted, which is how to rotate.
#[derive(Clone)]
pub struct Secret(Vec<String>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JoinClaims {
    /// The account.
    pub sub: String,
    pub room: String,
    /// Seconds since the Unix epoch.
    pub exp: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<SeatIndex>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<TeamIndex>,
    /// Shown to others in a level room.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// For a level's mission.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<JsonText>,
    /// A level room reads and writes its save.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub saves: bool,
    /// For the client. The server doesn't read it.
    #[serde(rename = "webTransport", default, skip_serializing_if = "Option::is_none")]
    pub webtransport: Option<Offer>,
}

impl JoinClaims {
    /// As a client reads them, with no way to check the signature.
    pub fn unverified(token: &str) -> Option<Self> {
        serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?).ok()?).ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TokenError {
    #[error("the token is not a join token")]
    Malformed,
    #[error("the token is not signed with HS256 under the room secret")]
    Signature,
    #[error("the token has expired")]
    Expired,
}

impl Secret {
    pub fn new(current: impl Into<String>) -> Self {
        Self(vec![current.into()])
    }

    pub fn also_accepting(mut self, previous: impl IntoIterator<Item = String>) -> Self {
        self.0.extend(previous.into_iter().filter(|secret| !secret.is_empty()));
        self
    }

    pub fn expose(&self) -> &str {
        &self.0[0]
    }

    pub fn matches(&self, given: &str) -> bool {
        self.0.iter().fold(false, |found, secret| found | same_secret(secret, given))
    }

    /// A token for one purpose and one subject, from which the secret can't be had.
    pub fn derive(&self, purpose: &str, subject: &str) -> String {
        derive(self.expose(), purpose, subject)
    }

    pub fn derived(&self, purpose: &str, subject: &str, given: &str) -> bool {
        self.0.iter().fold(false, |found, secret| found | same_secret(&derive(secret, purpose, subject), given))
    }

    pub fn sign(&self, claims: &JoinClaims) -> String {
        use_hs256_provider();
        let mut payload = serde_json::json!(claims);
        payload["aud"] = AUDIENCE.into();
        payload["exp"] = (claims.exp as u64).into();
        EncodingKey::from_secret(self.expose().as_bytes())
            .and_then(|key| jsonwebtoken::encode(&Header::new(Algorithm::HS256), &payload, &key))
            .expect("HS256 signs any claims with a secret that is not empty")
    }

    /// Checks the signature and the audience, but not the expiry.
    pub fn open(&self, token: &str) -> Result<JoinClaims, TokenError> {
        use_hs256_provider();
        let mut validation = Validation::new(Algorithm::HS256);
        validation.set_audience(&[AUDIENCE]);
        validation.set_required_spec_claims(&["aud"]);
        validation.validate_exp = false;
        for secret in &self.0 {
            let key = DecodingKey::from_secret(secret.as_bytes());
            match key.and_then(|key| jsonwebtoken::decode(token, &key, &validation)) {
                Ok(data) => return Ok(data.claims),
                Err(error) if matches!(error.kind(), ErrorKind::InvalidSignature | ErrorKind::InvalidAlgorithm) => {}
                Err(_) => return Err(TokenError::Malformed),
            }
        }
        Err(TokenError::Signature)
    }

    pub fn verify(&self, token: &str, unix_now_s: u64) -> Result<JoinClaims, TokenError> {
        let claims = self.open(token)?;
        if claims.exp + (LEEWAY_S as f64) < unix_now_s as f64 { Err(TokenError::Expired) } else { Ok(claims) }
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

/// Compares hashes, so that the time taken tells neither the length nor a common prefix.
pub fn same_secret(expected: &str, given: &str) -> bool {
    Sha256::digest(expected).as_slice().ct_eq(Sha256::digest(given).as_slice()).into()
}

pub fn hmac_sha256(key: &[u8], message: &[u8]) -> [u8; 32] {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.chain_update(message).finalize().into_bytes().into()
}

fn derive(secret: &str, purpose: &str, subject: &str) -> String {
    // A JWT's signed text holds no space, so no derived token is also a JWT's signature.
    hex::encode(hmac_sha256(secret.as_bytes(), format!("{purpose} {subject}").as_bytes()))
}

/// jsonwebtoken's own providers bring RSA and elliptic curves along; join tokens need HMAC alone.
fn use_hs256_provider() {
    static PROVIDER: CryptoProvider = CryptoProvider {
        signer_factory: |_, key| Ok(Box::new(Hs256(key.as_bytes().to_vec()))),
        verifier_factory: |algorithm, key| match algorithm {
            Algorithm::HS256 => Ok(Box::new(Hs256(key.try_get_as_bytes()?.to_vec()))),
            _ => Err(ErrorKind::InvalidAlgorithm.into()),
        },
        key_utils: KeyUtils::new_unimplemented(),
    };
    // An error only says that it is installed already.
    let _ = PROVIDER.install_default();
}

struct Hs256(Vec<u8>);

impl signature::Signer<Vec<u8>> for Hs256 {
    fn try_sign(&self, message: &[u8]) -> Result<Vec<u8>, signature::Error> {
        Ok(hmac_sha256(&self.0, message).to_vec())
    }
}

impl signature::Verifier<Vec<u8>> for Hs256 {
    fn verify(&self, message: &[u8], given: &Vec<u8>) -> Result<(), signature::Error> {
        let matches: bool = hmac_sha256(&self.0, message).as_slice().ct_eq(given).into();
        matches.then_some(()).ok_or_else(signature::Error::new)
    }
}

impl JwtSigner for Hs256 {
    fn algorithm(&self) -> Algorithm {
        Algorithm::HS256
    }
}

impl JwtVerifier for Hs256 {
    fn algorithm(&self) -> Algorithm {
        Algorithm::HS256
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn claims() -> JoinClaims {
        JoinClaims { sub: "a".into(), room: "r".into(), exp: 1000.0, ..JoinClaims::default() }
    }

    fn signed(algorithm: Algorithm, payload: serde_json::Value) -> String {
        use_hs256_provider();
        let key = EncodingKey::from_secret(b"s").unwrap();
        let token = jsonwebtoken::encode(&Header::new(Algorithm::HS256), &payload, &key).unwrap();
        // The base64url of {"alg":"HS512"} and of {"alg":"none"}.
        let header = match algorithm {
            Algorithm::HS256 => return token,
            Algorithm::HS512 => "eyJhbGciOiJIUzUxMiJ9",
            _ => "eyJhbGciOiJub25lIn0",
        };
        let text = format!("{header}.{}", token.split('.').nth(1).unwrap());
        format!("{text}.{}", jsonwebtoken::crypto::sign(text.as_bytes(), &key, Algorithm::HS256).unwrap())
    }

    #[test]
    fn a_token_lasts_thirty_seconds_past_its_expiry() {
        let secret = Secret::new("s");
        let token = secret.sign(&claims());
        assert_eq!(secret.verify(&token, 1030), Ok(claims()));
        assert_eq!(secret.verify(&token, 1031), Err(TokenError::Expired));
    }

    #[test]
    fn another_secret_algorithm_or_audience_is_refused() {
        let secret = Secret::new("s");
        let payload = json!({"aud": AUDIENCE, "sub": "a", "room": "r", "exp": 1000});
        assert!(secret.verify(&signed(Algorithm::HS256, payload.clone()), 0).is_ok());
        assert_eq!(secret.verify(&Secret::new("t").sign(&claims()), 0), Err(TokenError::Signature));
        assert_eq!(secret.verify(&signed(Algorithm::HS512, payload.clone()), 0), Err(TokenError::Signature));
        assert_eq!(secret.verify(&signed(Algorithm::RS256, payload), 0), Err(TokenError::Malformed));
        for payload in [
            json!({"aud": "other", "sub": "a", "room": "r", "exp": 1000}),
            json!({"sub": "a", "room": "r", "exp": 1000}),
            json!({"aud": AUDIENCE, "sub": "a", "room": "r"}),
            json!({"aud": AUDIENCE, "sub": "a", "room": "r", "exp": "never"}),
        ] {
            assert_eq!(secret.verify(&signed(Algorithm::HS256, payload), 0), Err(TokenError::Malformed));
        }
    }

    #[test]
    fn a_replaced_secret_is_accepted_but_signs_nothing() {
        let (old, new) = (Secret::new("old"), Secret::new("new").also_accepting(["old".to_owned()]));
        assert!(new.verify(&old.sign(&claims()), 0).is_ok());
        assert!(new.matches("old") && new.matches("new") && !new.matches(""));
        assert!(new.derived("report", "r1", &old.derive("report", "r1")));
        assert!(!new.derived("report", "r2", &old.derive("report", "r1")));
        assert_eq!(old.verify(&new.sign(&claims()), 0), Err(TokenError::Signature));
    }
}
