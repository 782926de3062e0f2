//! How a command that acts as a backend finds its API.

use runhost_service::BaseUrl;

use crate::output::{Stop, unusable};

#[derive(clap::Args)]
pub struct BackendArgs {
    /// The API's address, without /api/v1
    #[arg(long, env = "RUNHOST_API", value_name = "URL", default_value = "http://127.0.0.1:7400")]
    pub api: BaseUrl,
}

impl BackendArgs {
    pub fn key(&self) -> Result<String, Stop> {
        let key = std::env::var("RUNHOST_API_KEY").map(|key| key.trim().to_owned());
        key.map_err(|_| unusable("RUNHOST_API_KEY is not set; `runhost serve` keeps its key in runhost-data/api-key"))
    }
}
