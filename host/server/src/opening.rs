//! Opening a room: admitting it, warming it up, and putting it on disk before saying so.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use runhost_protocol::rooms::{OpenRoom, RoomStatus, RunOrder, SeatSpec, SeatStatus};
use runhost_protocol::socket::{Phase, SeatState};
use runhost_protocol::{Digest, ErrorBody, ErrorCode, SeatIndex, Simulation, is_safe_id};
use runhost_room::{Opening, Output, Room, RunOpening};
use runhost_sandbox::Fault;
use runhost_service::{new_id, random_seed};

use crate::Shared;
use crate::disk::{Destination, FORMAT, RunFiles, Ticket};
use crate::hosted::Hosted;
use crate::library::{failed_inside, off_thread};
use crate::registry::{Count, Entry, Stage, no_such_room};

const SAFE_ID: &str = "1 to 128 letters, digits, `-`, `_` and `.`, starting with a letter or digit";

/// The room's status, and whether this request made it.
pub(crate) async fn open(server: Arc<Shared>, id: String, request: OpenRoom) -> Result<(RoomStatus, bool), ErrorBody> {
    check(&id, &request)?;
    let digest = server.library.identify(&request)?;
    let fingerprint = request.fingerprint();
    let run = request.run.as_ref().map(|run| (run.id.as_str(), run.seats.as_slice()));
    let entry = Entry::new(fingerprint, provisional_status(&id, "", digest, run), Stage::WarmingUp);
    if let Some(existing) = server.registry.reserve(&entry, |count| admit(&server, count, &request))? {
        if existing.fingerprint != fingerprint {
            return Err(ErrorCode::RoomExists.because("a room with this id was opened with another body"));
        }
        return existing.opened().await.map(|_| (existing.status(), false));
    }
    // In a task of its own, so that a caller who hangs up leaves no room half open.
    let warming = entry.clone();
    tokio::spawn(async move {
        if let Err(error) = warm_up(&server, &warming, digest, request).await {
            tracing::warn!(room = warming.id, error = ?error.to_string(), "a room was not opened");
            server.registry.remove(&warming, error);
        }
    });
    entry.opened().await.map(|_| (entry.status(), true))
}

fn check(id: &str, request: &OpenRoom) -> Result<(), ErrorBody> {
    let bad = |why: String| Err(ErrorCode::BadRequest.because(why));
    let run = request.run.as_ref();
    if !is_safe_id(id) {
        return bad(format!("a room's id is {SAFE_ID}"));
    }
    if let Some(problem) = run.and_then(|run| runhost_protocol::rooms::name_problem("the run's id", &run.id)) {
        return bad(problem);
    }
    if run.is_some_and(|run| axum::http::HeaderValue::from_str(&run.report_token).is_err()) {
        return bad("`reportToken` can't be sent in a header".to_owned());
    }
    let urls = [
        ("artifactUrl", request.artifact_url.as_ref()),
        ("reportUrl", run.map(|run| &run.report_url)),
        ("journalUrl", run.and_then(|run| run.journal_url.as_ref())),
    ];
    let is_http = |url: &String| url::Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    match urls.into_iter().find(|(_, url)| !url.is_none_or(is_http)) {
        Some((name, _)) => bad(format!("`{name}` must be an http:// or https:// URL")),
        None => Ok(()),
    }
}

fn admit(server: &Shared, count: Count, request: &OpenRoom) -> Result<(), ErrorBody> {
    let config = &server.config;
    let (seats, lateness) =
        (request.run.as_ref().map_or(1, |run| run.seats.len() as u64), server.workers.least_lateness());
    if seats > config.limits.seats {
        Err(ErrorCode::BadRun.because(format!("a run has from 1 to {} seats, not {seats}", config.limits.seats)))
    } else if server.draining.load(Ordering::Relaxed) {
        Err(ErrorCode::Draining.because("this server is draining, and takes no new room"))
    } else if u64::from(count.players) + seats > config.capacity.into() || count.rooms >= config.capacity {
        Err(ErrorCode::Full.because(format!("this server is at its capacity of {} players", config.capacity)))
    } else if let Some(max) = config.max_runs.filter(|&max| request.run.is_some() && count.runs >= max) {
        Err(ErrorCode::Full.because(format!("this server is at its limit of {max} runs")))
    } else if lateness > config.too_slow {
        Err(ErrorCode::TooSlow.because(format!("this server's ticks are running {} ms late", lateness.0)))
    } else {
        Ok(())
    }
}

/// What stands for a room until it is ready, so that its seats count from the start.
pub(crate) fn provisional_status(
    id: &str,
    mission: &str,
    digest: Digest,
    run: Option<(&str, &[SeatSpec])>,
) -> RoomStatus {
    let waiting = |(seat, spec): (u32, &SeatSpec)| SeatStatus {
        seat: SeatIndex(seat),
        account: spec.account.clone(),
        team: spec.team,
        state: SeatState::Waiting,
        bot: spec.bot,
    };
    RoomStatus {
        id: id.to_owned(),
        mission: mission.to_owned(),
        digest: Some(digest),
        players: 0,
        capacity: run.map_or(0, |(_, seats)| seats.len() as u32),
        run: run.map(|(id, _)| id.to_owned()),
        phase: run.map(|_| Phase::Gathering),
        open: run.map(|_| Vec::new()),
        seats: run.map(|(_, seats)| (0..).zip(seats).map(waiting).collect()),
    }
}

async fn warm_up(server: &Arc<Shared>, entry: &Arc<Entry>, digest: Digest, request: OpenRoom) -> Result<(), ErrorBody> {
    if let Some(agones) = &server.config.agones {
        agones.allocate().await.map_err(|why| ErrorCode::Unavailable.because(format!("{why:#}")))?;
    }
    let package = server.library.get(digest, request.artifact_url.as_deref()).await?;
    let (limits, is_run) = (server.config.limits, request.run.is_some());
    let RunOrder { id, seats, params, timing, seed, guest, report_url, report_token, journal_url } =
        request.run.unwrap_or_default();
    let settings = package.manifest.settings(is_run.then_some(&seats), &params, &timing, &limits);
    let settings = settings.map_err(|problems| ErrorCode::BadRun.because(problems.one_line()))?;
    let seed = seed.unwrap_or_else(random_seed);
    let run = is_run.then_some(RunOpening { id, guest, roster: seats });
    let opening = Opening {
        simulation: Simulation::NEWEST,
        digest,
        seed,
        limits,
        timing: settings.timing,
        params: settings.params,
        run,
    };
    let ticket = Ticket {
        format: FORMAT,
        room: entry.id.clone(),
        fingerprint: entry.fingerprint,
        mission: package.manifest.info.clone(),
        opening: opening.clone(),
        artifact_url: request.artifact_url,
        destination: Destination { report_url, report_token, journal_url },
        rebuilds: 0,
    };
    // An id may be used again while the last room's result is still in the outbox.
    let files =
        is_run.then(|| RunFiles::new(server.folders.rooms.join(format!("{}.{}.json", entry.id, new_id())), ticket));
    let halt = entry.halt.clone();
    let started = server.workers.start_mission(move || (Room::open_with_halt(package, &opening, halt), opening));
    let (mut room, opening) =
        started.await.ok_or_else(|| if entry.is_gone() { no_such_room() } else { failed_inside() })?;
    let (server, entry) = (server.clone(), entry.clone());
    let launched = off_thread(move || {
        if room.rules().is_closed() {
            let cause = std::iter::from_fn(|| room.poll_output())
                .find_map(|output| if let Output::LevelFailed(cause) = output { Some(cause) } else { None });
            let cause = cause.unwrap_or_default();
            let code = if cause == Fault::Host.to_string() { ErrorCode::Unavailable } else { ErrorCode::BadArtifact };
            return Err(code.because(cause));
        }
        files.iter().for_each(|files| files.create(&room.start_journal(&opening)));
        let is_stale_level = !is_run && server.draining.load(Ordering::Relaxed);
        if is_stale_level || !Hosted::launch(&server, &entry, room, seed, files.clone()) {
            files.iter().for_each(RunFiles::discard);
            return Err(if is_stale_level {
                ErrorCode::Draining.because("this server is draining")
            } else {
                no_such_room()
            });
        }
        tracing::info!(room = entry.id, mission = entry.status().mission, "opened");
        Ok(())
    });
    launched.await?
}
