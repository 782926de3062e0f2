//! Admitting a new room, and seeing it through to its thread.

use std::sync::Arc;

use runhost_hosting::storage::RunFiles;
use runhost_hosting::{Builder, NewRoom};
use runhost_protocol::rooms::{OpenRoom, RoomStatus};
use runhost_protocol::{Digest, ErrorBody, ErrorCode, is_safe_id, name_problem};
use runhost_room::Package;
use runhost_service::{new_id, random_seed};

use crate::driver::launch;
use crate::mailbox::Inbox;
use crate::registry::{Count, Entry, Stage, provisional_status};
use crate::state::State;
use crate::threads;

const SAFE_ID: &str = "1 to 128 letters, digits, `-`, `_` and `.`, starting with a letter or digit";

/// The room's status, and whether this request made it.
pub(crate) async fn open(state: Arc<State>, id: String, request: OpenRoom) -> Result<(RoomStatus, bool), ErrorBody> {
    check(&id, &request)?;
    let (digest, fingerprint) = (state.artifacts.identify(&request)?, request.fingerprint());
    let run = request.run.as_ref().map(|run| (run.id.as_str(), run.seats.as_slice()));
    let status = provisional_status(&id, "", digest, run);
    let (entry, inbox) = Entry::new(fingerprint, RunFiles::new(&id, &new_id()), status, Stage::Starting);
    if let Some(existing) =
        state.registry.reserve(&entry, |count| admit(&state, count, run.map(|(_, seats)| seats.len() as u64)))?
    {
        if existing.fingerprint != fingerprint {
            return Err(ErrorCode::RoomExists.because("a room with this id was opened with another body"));
        }
        return existing.opened().await.map(|_| (existing.status(), false));
    }
    // In a task of its own, so that a caller who hangs up leaves no room half open.
    let starting = entry.clone();
    tokio::spawn(async move {
        match start(&state, &starting, inbox, digest, request).await {
            Ok(()) => tracing::info!(room = starting.id, mission = starting.status().mission, "opened"),
            Err(error) => {
                tracing::warn!(room = starting.id, error = ?error.to_string(), "a room was not opened");
                state.registry.remove(&starting, error);
            }
        }
    });
    entry.opened().await.map(|_| (entry.status(), true))
}

pub(crate) fn check(id: &str, request: &OpenRoom) -> Result<(), ErrorBody> {
    let bad = |why: String| Err(ErrorCode::BadRequest.because(why));
    let run = request.run.as_ref();
    if !is_safe_id(id) {
        return bad(format!("a room's id is {SAFE_ID}"));
    }
    if let Some(problem) = run.and_then(|run| name_problem("the run's id", &run.id)) {
        return bad(problem);
    }
    if run.is_some_and(|run| axum::http::HeaderValue::from_str(&run.report_token).is_err()) {
        return bad("`reportToken` can't be sent in a header".to_owned());
    }
    let urls = [
        ("artifactUrl", request.artifact_url.as_ref()),
        ("statementUrl", request.statement_url.as_ref()),
        ("savesUrl", request.saves_url.as_ref()),
        ("reportUrl", run.map(|run| &run.report_url)),
        ("journalUrl", run.and_then(|run| run.journal_url.as_ref())),
        ("shipUrl", run.and_then(|run| run.ship_url.as_ref())),
        ("findUrl", run.and_then(|run| run.find_url.as_ref()).filter(|url| !url.starts_with('/'))),
    ];
    let is_http = |url: &String| url::Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    match urls.into_iter().find(|(_, url)| !url.is_none_or(is_http)) {
        Some((name, _)) => bad(format!("`{name}` must be an http:// or https:// URL")),
        None => Ok(()),
    }
}

/// `roster` is the number of a run's seats, and `None` for a level room.
pub(crate) fn admit(state: &State, count: Count, roster: Option<u64>) -> Result<(), ErrorBody> {
    let (config, seats) = (&state.config, roster.unwrap_or(1));
    if seats > config.limits.seats {
        return Err(
            ErrorCode::BadRun.because(format!("a run has from 1 to {} seats, not {seats}", config.limits.seats))
        );
    }
    state.check_ready()?;
    if u64::from(count.players) + seats > config.capacity.into() || count.rooms >= config.capacity {
        Err(ErrorCode::Full.because(format!("this server is at its capacity of {} players", config.capacity)))
    } else if let Some(max) = config.max_runs.filter(|&max| roster.is_some() && count.runs >= max) {
        Err(ErrorCode::Full.because(format!("this server is at its limit of {max} runs")))
    } else {
        Ok(())
    }
}

async fn start(
    state: &Arc<State>,
    entry: &Arc<Entry>,
    inbox: Inbox,
    digest: Digest,
    request: OpenRoom,
) -> Result<(), ErrorBody> {
    state.allocate().await?;
    let new = NewRoom {
        id: entry.id.clone(),
        request,
        digest,
        limits: state.config.limits,
        seed: random_seed(),
        files: entry.files.clone(),
        halt: entry.halt.clone(),
    };
    let ready = runhost_hosting::open(&state.machine, &Starter { state, yields: true }, new).await?;
    launch(state, entry, inbox, ready);
    Ok(())
}

pub(crate) struct Starter<'a> {
    pub state: &'a State,
    /// To the rooms that are being played, since a mission's start or a replay may take seconds.
    pub yields: bool,
}

impl Builder for Starter<'_> {
    async fn package(&self, digest: Digest, url: Option<&str>) -> Result<Arc<Package>, ErrorBody> {
        self.state.artifacts.get(digest, url).await
    }

    async fn compute<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, ErrorBody> {
        threads::compute(self.yields && self.state.config.heavy_room.is_some(), work).await
    }
}
