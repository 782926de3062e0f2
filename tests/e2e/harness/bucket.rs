//! An empty corner of an S3 bucket.

use futures_util::TryStreamExt;
use object_store::ObjectStore;
use object_store::aws::AmazonS3Builder;
use runhost_api::Bucket;
use runhost_service::{client_builder, random_token};

use super::skip;

pub struct TestBucket {
    pub url: String,
    pub variables: Vec<(String, String)>,
    prefix: String,
}

impl TestBucket {
    pub fn new() -> Option<Self> {
        let Ok(given) = std::env::var("RUNHOST_TEST_S3") else {
            skip("RUNHOST_TEST_S3, such as http://KEY:SECRET@127.0.0.1:9000/BUCKET");
            return None;
        };
        let (given, prefix) = (reqwest::Url::parse(&given).unwrap(), random_token());
        let variables = [
            ("AWS_ENDPOINT", given.origin().ascii_serialization()),
            ("AWS_ALLOW_HTTP", "true".to_owned()),
            ("AWS_ACCESS_KEY_ID", given.username().to_owned()),
            ("AWS_SECRET_ACCESS_KEY", given.password().unwrap().to_owned()),
        ];
        let variables = variables.map(|(name, value)| (name.to_owned(), value)).to_vec();
        Some(Self { url: format!("s3:/{}/{prefix}", given.path()), variables, prefix })
    }

    pub fn for_api(&self) -> Option<Bucket> {
        Some(Bucket::new(&self.url, self.variables.clone()).unwrap())
    }

    pub fn environment(&self) -> Vec<(&str, &str)> {
        let variables = self.variables.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        variables.chain([("RUNHOST_BLOB_STORE", self.url.as_str())]).collect()
    }

    /// The folder of each of its objects, in order.
    pub async fn contents(&self) -> Vec<String> {
        drop(client_builder());
        let set = |builder: AmazonS3Builder, (name, value): &(String, String)| {
            builder.with_config(name.to_lowercase().parse().unwrap(), value)
        };
        let store = self.variables.iter().fold(AmazonS3Builder::new().with_url(&self.url), set).build().unwrap();
        let objects = store.list(Some(&self.prefix.as_str().into()));
        objects.map_ok(|it| it.location.as_ref().split('/').nth(1).unwrap().to_owned()).try_collect().await.unwrap()
    }
}
