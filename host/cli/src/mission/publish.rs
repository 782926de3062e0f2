//! `runhost mission publish`.

use std::time::Duration;

use runhost_protocol::ErrorBody;
use runhost_protocol::api::Published;
use runhost_service::{BaseUrl, http_client, request_failure};

use super::Target;
use crate::output::{Done, say, say_json, unusable, wrong};

#[derive(clap::Args)]
pub struct PublishArgs {
    #[command(flatten)]
    target: Target,
    /// The API's address, without /api/v1
    #[arg(long, env = "RUNHOST_API", value_name = "URL", default_value = "http://127.0.0.1:7400")]
    api: BaseUrl,
    /// Leave the mission's bare id on the version that it means now
    #[arg(long)]
    not_current: bool,
}

pub async fn run(args: PublishArgs) -> Done {
    let key = std::env::var("RUNHOST_API_KEY");
    let key =
        key.map_err(|_| unusable("RUNHOST_API_KEY is not set; `runhost serve` keeps its key in runhost-data/api-key"))?;
    let (built, _) = args.target.artifact(None)?;
    let url = args.api.join(&format!("/api/v1/artifacts?current={}", !args.not_current));
    let request =
        http_client()?.post(url).bearer_auth(key.trim()).header("content-type", "application/wasm").body(built.file);
    let unreachable = |error| unusable(format!("the API at {} did not answer: {}", args.api, request_failure(error)));
    let response = request.timeout(Duration::from_secs(300)).send().await.map_err(unreachable)?;
    let (status, body) = (response.status(), response.bytes().await.map_err(unreachable)?);
    match (serde_json::from_slice::<Published>(&body), serde_json::from_slice::<ErrorBody>(&body)) {
        (Ok(published), _) if args.target.json => say_json(&published),
        (Ok(Published { mission, version, digest }), _) => {
            say(format_args!(
                "{} {mission}@{version} ({digest})",
                if status == 201 { "Published" } else { "The API already has" }
            ));
        }
        (_, Ok(error)) if matches!(status.as_u16(), 409 | 413 | 422) => return Err(wrong(error.message)),
        (_, Ok(error)) => return Err(unusable(format!("the API at {} refused: {}", args.api, error.message))),
        _ => return Err(unusable(format!("{} answered {status}, and not as runhost's API does", args.api))),
    }
    Ok(())
}
