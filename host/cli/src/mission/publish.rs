//! `runhost mission publish`.

use std::time::Duration;

use runhost_protocol::ErrorBody;
use runhost_protocol::api::Published;
use runhost_service::{http_client, request_failure};

use super::Target;
use crate::backend::BackendArgs;
use crate::output::{Done, say, say_json, unusable, wrong};

#[derive(clap::Args)]
pub struct PublishArgs {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    backend: BackendArgs,
    /// Leave the mission's bare id on the version that it means now
    #[arg(long)]
    not_current: bool,
}

pub async fn run(args: PublishArgs) -> Done {
    let (api, key) = (&args.backend.api, args.backend.key()?);
    let (built, _) = args.target.artifact(None)?;
    let url = api.join(&format!("/api/v1/artifacts?current={}", !args.not_current));
    let request = http_client()?.post(url).bearer_auth(key).header("content-type", "application/wasm").body(built.file);
    let unreachable = |error| unusable(format!("the API at {api} did not answer: {}", request_failure(error)));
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
        (_, Ok(error)) => return Err(unusable(format!("the API at {api} refused: {}", error.message))),
        _ => return Err(unusable(format!("{api} answered {status}, and not as runhost's API does"))),
    }
    Ok(())
}
