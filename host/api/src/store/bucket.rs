//! An S3 bucket, as far as the API uses one. Nothing goes through here whole.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use bytes::Bytes;
use futures_util::stream::{self, BoxStream, StreamExt, TryStreamExt};
use object_store::aws::AmazonS3Builder;
use object_store::buffered::BufWriter;
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{ClientOptions, GetOptions, GetRange, ObjectStore, RetryConfig};
use runhost_service::{BodyStream, HttpResult, client_builder, random_token};
use tokio::io::AsyncWriteExt;

use super::{StoreError, Stored};

/// The least that S3 takes as a part of an upload.
const PART_BYTES: usize = 5 * 1024 * 1024;
/// For each read. A whole download takes as long as its own reader does.
const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Bucket(Arc<dyn ObjectStore>);

/// Bytes on their way out of the store.
pub(crate) struct Blob {
    pub size: u64,
    pub bytes: BoxStream<'static, Stored<Bytes>>,
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self { size: bytes.len() as u64, bytes: stream::iter([Ok(bytes.into())]).boxed() }
    }
}

fn failed(error: impl Into<anyhow::Error>) -> StoreError {
    StoreError::Bucket(error.into())
}

impl Bucket {
    /// `url` is `s3://BUCKET` or `s3://BUCKET/PREFIX`. Of the `variables`, those that start with `AWS_` say the rest.
    pub fn new(url: &str, variables: impl IntoIterator<Item = (String, String)>) -> anyhow::Result<Self> {
        let place = url.strip_prefix("s3://").context("--blob-store must be s3://BUCKET, or s3://BUCKET/PREFIX")?;
        let (name, prefix) = place.split_once('/').unwrap_or((place, ""));
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-._".contains(letter);
        ensure!(
            !name.is_empty() && name.chars().all(is_allowed),
            "--blob-store's bucket must be letters, digits, `-`, `.` and `_`; keys and an endpoint go in AWS_* variables"
        );
        // This chooses the process's TLS provider.
        drop(client_builder());
        let retry = RetryConfig { max_retries: 2, retry_timeout: TIMEOUT, ..RetryConfig::default() };
        let options = ClientOptions::new().with_timeout_disabled().with_read_timeout(TIMEOUT);
        let mut builder = AmazonS3Builder::new().with_client_options(options).with_retry(retry);
        for (key, value) in variables.into_iter().filter(|(key, _)| key.starts_with("AWS_")) {
            if let Ok(key) = key.to_ascii_lowercase().parse() {
                builder = builder.with_config(key, value.trim());
            }
        }
        let store = builder.with_bucket_name(name).build().context("--blob-store's AWS_* variables are wrong")?;
        let prefix = Path::parse(prefix).context("--blob-store's prefix is wrong")?;
        Ok(Self(Arc::new(PrefixStore::new(store, prefix))))
    }

    /// Writes, reads and deletes an object, so that a wrong key shows at the start and not at the first erasure.
    pub(super) async fn check(&self) -> Stored<()> {
        let name = format!("probes/{}", random_token());
        self.put(&name, Bytes::from_static(b"runhost")).await?;
        self.get(&name, 0).await?;
        self.delete(vec![name]).await
    }

    pub(super) async fn put(&self, name: &str, bytes: Bytes) -> Stored<()> {
        self.0.put_opts(&name.into(), bytes.into(), Default::default()).await.map(drop).map_err(failed)
    }

    /// Gives its size. A body that fails leaves nothing.
    pub(super) async fn upload(&self, name: &str, mut body: BodyStream) -> HttpResult<u64> {
        let mut writer = BufWriter::with_capacity(self.0.clone(), name.into(), PART_BYTES).with_max_concurrency(2);
        let mut size = 0;
        let written: HttpResult<()> = async {
            while let Some(bytes) = body.try_next().await? {
                size += bytes.len() as u64;
                writer.put(bytes).await.map_err(failed)?;
            }
            Ok(())
        }
        .await;
        if let Err(error) = written {
            let _ = writer.abort().await;
            return Err(error);
        }
        writer.shutdown().await.map_err(failed)?;
        Ok(size)
    }

    /// Without its first `skipped` bytes.
    pub(super) async fn get(&self, name: &str, skipped: u64) -> Stored<Blob> {
        let options = GetOptions { range: (skipped > 0).then_some(GetRange::Offset(skipped)), ..GetOptions::default() };
        let object = self.0.get_opts(&name.into(), options).await.map_err(failed)?;
        Ok(Blob { size: object.range.end - object.range.start, bytes: object.into_stream().map_err(failed).boxed() })
    }

    /// One that isn't there is no error.
    pub(super) async fn delete(&self, names: Vec<String>) -> Stored<()> {
        let paths = stream::iter(names).map(|name| Ok(name.into())).boxed();
        self.0.delete_stream(paths).try_collect::<Vec<_>>().await.map(drop).map_err(failed)
    }
}
