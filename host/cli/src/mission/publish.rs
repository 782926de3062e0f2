//! `runhost mission publish`.

use std::time::Duration;

use reqwest::{RequestBuilder, StatusCode};
use runhost_artifact::Problems;
use runhost_protocol::ErrorBody;
use runhost_protocol::api::{Published, SetCurrent};
use runhost_service::{BaseUrl, http_client, request_failure};

use super::Target;
use super::check::check;
use crate::backend::BackendArgs;
use crate::output::{Done, Stop, say, say_json, unusable, warn_of, wrong};

#[derive(clap::Args)]
pub struct PublishArgs {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    backend: BackendArgs,
    /// Leave the mission's bare id on the version that it means now
    #[arg(long)]
    not_current: bool,
    /// Publish it even if it fails `mission check`
    #[arg(long)]
    force: bool,
}

pub async fn run(args: PublishArgs) -> Done {
    let (api, key, client) = (&args.backend.api, args.backend.key()?, http_client()?);
    let (built, _) = args.target.artifact(None)?;
    let mut found = check(&built, &args.target.limits.0);
    warn_of(&found.warnings);
    if args.force {
        warn_of(&found.problems);
    } else if !found.problems.is_empty() {
        found
            .problems
            .push("it fails `mission check`, so it was not published; --force publishes it even so".to_owned());
        return Err(Problems(found.problems).into());
    }

    let upload = client.post(api.join(&format!("/api/v1/artifacts?current={}", !args.not_current)));
    let upload = upload.bearer_auth(&key).header("content-type", "application/wasm").body(built.file);
    let (status, published) = call(api, upload).await?;
    let (is_new, Published { mission, version, digest, held }) = (status == StatusCode::CREATED, &published);
    // An upload that the API already has changes nothing.
    let makes_current = !is_new && !args.not_current && runhost_bundled::mission(mission).is_none();
    if makes_current {
        let choice = client.put(api.join(&format!("/api/v1/missions/{mission}/current")));
        call(api, choice.bearer_auth(&key).json(&SetCurrent { version: version.clone() })).await?;
    }
    if args.target.json {
        say_json(&published);
    } else {
        let did = if is_new { "Published" } else { "The API already has" };
        let standing = match (held, makes_current) {
            (true, _) => "; it is held for review, and opens only as practice",
            (false, true) => "; it is current now",
            (false, false) => "",
        };
        say(format_args!("{did} {mission}@{version} ({digest}){standing}"));
    }
    Ok(())
}

async fn call(api: &BaseUrl, request: RequestBuilder) -> Result<(StatusCode, Published), Stop> {
    let unreachable = |error| unusable(format!("the API at {api} did not answer: {}", request_failure(error)));
    let response = request.timeout(Duration::from_secs(300)).send().await.map_err(unreachable)?;
    let (status, body) = (response.status(), response.bytes().await.map_err(unreachable)?);
    match (serde_json::from_slice::<Published>(&body), serde_json::from_slice::<ErrorBody>(&body)) {
        (Ok(published), _) => Ok((status, published)),
        (_, Ok(error)) if matches!(status.as_u16(), 409 | 413 | 422) => Err(wrong(error.message)),
        (_, Ok(error)) => Err(unusable(format!("the API at {api} refused: {}", error.message))),
        _ => Err(unusable(format!("{api} answered {status}, and not as runhost's API does"))),
    }
}
