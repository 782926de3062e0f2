//! Sends every change of a run's status to the backend, signed as Standard Webhooks specifies.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::future::join_all;
use reqwest::StatusCode;
use runhost_protocol::Millis;
use runhost_protocol::api::RunEvent;
use runhost_protocol::bounds::WEBHOOK_PAUSE_S;
use runhost_protocol::bounds::WEBHOOK_TRIES;
use runhost_protocol::token::hmac_sha256;
use runhost_service::request_failure;

use crate::Shared;
use crate::store::Stored;

const BATCH: u32 = 32;
/// Shorter than the first wait, so that no other process sends an event while this one still is.
const TIMEOUT: Duration = Duration::from_secs(9);
const FIRST_WAIT_S: u64 = 10;

#[derive(Clone)]
pub struct Webhook {
    url: reqwest::Url,
    keys: Vec<Vec<u8>>,
}

impl Webhook {
    /// Each of the `secrets` is its variable's name, and `whsec_` with a key in base64. Every one signs.
    pub fn new(url: &str, secrets: &[(&str, String)]) -> anyhow::Result<Self> {
        let url = reqwest::Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let key = |(name, secret): &(&str, String)| {
            let key = BASE64_STANDARD.decode(secret.trim_start_matches("whsec_")).ok().filter(|key| key.len() >= 24);
            key.ok_or_else(|| anyhow::anyhow!("{name} must be `whsec_` and at least 24 bytes in base64"))
        };
        Ok(Self {
            url: url.ok_or_else(|| anyhow::anyhow!("--webhook-url must be an http:// or https:// URL"))?,
            keys: secrets.iter().map(key).collect::<Result<_, _>>()?,
        })
    }
}

impl Shared {
    pub async fn deliver_webhooks(&self) -> Stored<()> {
        self.store.order_events().await?;
        let Some(webhook) = &self.config.webhook else { return Ok(()) };
        let wait = |tries: u32| {
            (tries + 1 < WEBHOOK_TRIES).then(|| Millis::from_secs(WEBHOOK_PAUSE_S.min(FIRST_WAIT_S << tries)))
        };
        loop {
            let events = self.store.claim_webhooks(BATCH, wait).await?;
            join_all(events.iter().map(|(seq, event)| self.deliver(webhook, *seq, event)))
                .await
                .into_iter()
                .collect::<Stored<()>>()?;
            if events.len() < BATCH as usize {
                return Ok(());
            }
        }
    }

    async fn deliver(&self, webhook: &Webhook, seq: i64, event: &RunEvent) -> Stored<()> {
        let (body, now) = (serde_json::to_string(event)?, self.config.clock.unix_s());
        let signed = format!("{}.{now}.{body}", event.id);
        let sign = |key: &Vec<u8>| format!("v1,{}", BASE64_STANDARD.encode(hmac_sha256(key, signed.as_bytes())));
        let signatures: Vec<_> = webhook.keys.iter().map(sign).collect();
        let request = self.client.post(webhook.url.clone()).timeout(TIMEOUT).header("content-type", "application/json");
        let request = request
            .header("webhook-id", &event.id)
            .header("webhook-timestamp", now)
            .header("webhook-signature", signatures.join(" "));
        let (why, is_last) = match request.body(body).send().await {
            Ok(response) if response.status().is_success() => return self.store.note_delivery(seq, None, true).await,
            Ok(response) if response.status() == StatusCode::GONE => {
                (format!("status {}, so it is not sent again", response.status()), true)
            }
            Ok(response) => (format!("status {}", response.status()), false),
            Err(error) => (request_failure(error), false),
        };
        self.store.note_delivery(seq, Some(&why), is_last).await?;
        metrics::counter!("runhost_webhook_failures_total").increment(1);
        tracing::warn!(event = event.id, why, "a webhook was not taken");
        Ok(())
    }
}
