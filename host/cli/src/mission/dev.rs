//! `runhost mission dev`: a game server of its own, whose one room is opened again for each new build.

use std::collections::VecDeque;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, bail};
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Json, Router};
use bytes::Bytes;
use parking_lot::Mutex;
use runhost_author::sim::Scenario;
use runhost_author::trials::usual_seats;
use runhost_author::{Built, build};
use runhost_protocol::rooms::{OpenRoom, RunOrder};
use runhost_protocol::scene::Mode;
use runhost_protocol::token::{JoinClaims, Secret};
use runhost_protocol::{ErrorBody, RunResult, SeatIndex, SeatSpec, TeamIndex, TimingOverrides};
use runhost_server::GameServer;
use runhost_service::{BaseUrl, Body, HttpResult, Listener, http_client, random_token, require_secret};
use serde::Serialize;
use tokio::sync::Notify;

use super::Target;
use crate::logs::{self, LogFormat};
use crate::output::{Done, say, unusable};
use crate::servers::{PLAY_PAGE, Signals, listen, server_config};

const LOOK_EVERY: Duration = Duration::from_millis(250);
const LOG_LINES: usize = 500;
const AUTHOR: &str = "author";

#[derive(clap::Args)]
pub struct DevArgs {
    #[command(flatten)]
    target: Target,
    /// The port to listen on, on loopback; 0 picks a free one
    #[arg(long, default_value_t = 7400)]
    port: u16,
    /// How many bots play with or against you [default: the fewest that the manifest allows]
    #[arg(long, value_name = "N")]
    bots: Option<u16>,
    #[arg(long, env = "RUNHOST_PAGES", hide = true)]
    pages: Option<PathBuf>,
}

/// What the page shows, at `GET /dev/status`.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    mission: String,
    #[serde(skip)]
    run: String,
    building: bool,
    /// Why the last save isn't what is being played.
    problems: Option<String>,
    /// Changes with each restart.
    join_url: Option<String>,
    log: VecDeque<String>,
    result: Option<RunResult>,
}

struct Bench {
    secret: Secret,
    /// In the page's URL, and so a lesser secret than the server's.
    page_token: Secret,
    base: BaseUrl,
    status: Arc<Mutex<Status>>,
    artifact: Mutex<Bytes>,
    restart: Notify,
}

pub async fn run(args: DevArgs) -> Done {
    let folder = args.target.folder().ok_or_else(|| unusable("`mission dev` takes a mission's folder"))?.to_owned();
    let status = Arc::<Mutex<Status>>::default();
    logs::start("warn,mission=info", LogFormat::Text, Some(Box::new(MissionLog(status.clone()))))?;
    let listener = Listener::bind(SocketAddr::from((Ipv4Addr::LOCALHOST, args.port)))?;
    let data = tempfile::tempdir().context("no temporary folder can be made")?;
    let [secret, page_token] = [(); 2].map(|()| Secret::new(random_token()));
    let config = runhost_server::Config {
        limits: args.target.limits.0,
        too_slow: runhost_protocol::Millis(u64::MAX),
        ..server_config(data.path(), secret.clone())?
    };
    let server = GameServer::start(config)?;
    let bench = Arc::new(Bench {
        secret,
        page_token,
        base: BaseUrl::of(listener.address()),
        status,
        artifact: Mutex::default(),
        restart: Notify::new(),
    });
    let pages = runhost_web::router(&[("/", "dev.html"), PLAY_PAGE], args.pages.clone());
    listen(listener, server.router().merge(pages).merge(routes(bench.clone())), 256);
    say(format_args!("Play at {}", bench.base.join(&format!("/#token={}", bench.page_token.expose()))));
    let mut signals = Signals::new()?;
    tokio::select! {
        done = bench.keep_current(&folder, &args) => done,
        _ = signals.next() => Ok(()),
    }
}

fn routes(bench: Arc<Bench>) -> Router {
    type With = State<Arc<Bench>>;
    let status = async |State(bench): With, headers: HeaderMap| -> HttpResult<Json<Status>> {
        require_secret(&headers, &bench.page_token, "token in the page's URL")
            .map(|()| Json(bench.status.lock().clone()))
    };
    let restart = async |State(bench): With, headers: HeaderMap| -> HttpResult<StatusCode> {
        require_secret(&headers, &bench.page_token, "token in the page's URL")?;
        bench.restart.notify_one();
        Ok(StatusCode::NO_CONTENT)
    };
    let result =
        async |State(bench): With, headers: HeaderMap, Body(result): Body<RunResult>| -> HttpResult<StatusCode> {
            require_secret(&headers, &bench.secret, "room secret")?;
            let mut status = bench.status.lock();
            if status.run == result.run {
                status.result = Some(result);
            }
            Ok(StatusCode::NO_CONTENT)
        };
    let artifact = format!("/dev/{}", bench.secret.derive("artifact", ""));
    Router::new()
        .route("/dev/status", get(status))
        .route("/dev/restart", post(restart))
        .route("/dev/result", post(result))
        .route(&artifact, get(async |State(bench): With| bench.artifact.lock().clone()))
        .with_state(bench)
}

impl Bench {
    async fn keep_current(&self, folder: &Path, args: &DevArgs) -> Done {
        let (mut seen, mut good, mut broken, mut rooms) = (Vec::new(), None::<Built>, None, 0);
        loop {
            let mut restarts = tokio::time::timeout(LOOK_EVERY, self.restart.notified()).await.is_ok();
            let files = sources_in(folder);
            if files != seen {
                seen = files;
                self.status.lock().building = true;
                let (folder, component, limits) =
                    (folder.to_owned(), args.target.component.clone(), args.target.limits.0);
                let built =
                    tokio::task::spawn_blocking(move || build(&folder, component.as_deref(), &limits, true)).await;
                match built.context("the build failed")? {
                    Ok(built) => (good, broken, restarts) = (Some(built), None, true),
                    Err(failure) => {
                        broken = Some(failure.to_string());
                        self.finish(broken.clone());
                    }
                }
            }
            if let Some(built) = good.as_ref().filter(|_| restarts) {
                rooms += 1;
                let refused = self.open_room(built, rooms, args.bots).await.err().map(|error| format!("{error:#}"));
                self.finish(broken.clone().or(refused));
            }
        }
    }

    fn finish(&self, problems: Option<String>) {
        say(problems.as_deref().unwrap_or("The run has started on the latest build"));
        let mut status = self.status.lock();
        (status.building, status.problems) = (false, problems);
    }

    async fn open_room(&self, built: &Built, number: u32, bots: Option<u16>) -> anyhow::Result<()> {
        let (manifest, room, client) = (&built.artifact.manifest, format!("dev-{number}"), http_client()?);
        let (info, limits) = (&manifest.info, runhost_protocol::Limits::default());
        *self.artifact.lock() = built.file.clone();
        let roster = |count: usize| Scenario::of_bots(info, count, 0).seats;
        let is_allowed = |count: &usize| {
            manifest.settings(Some(&roster(*count)), &Default::default(), &Default::default(), &limits).is_ok()
        };
        let mut seats = roster(
            bots.map(|bots| usize::from(bots) + 1)
                .or_else(|| (1..=64).find(is_allowed))
                .unwrap_or_else(|| usual_seats(info)),
        );
        seats[0] = SeatSpec { name: Some("You".to_owned()), ..SeatSpec::new(AUTHOR, TeamIndex(0)) };
        let run = (info.mode != Mode::Level).then(|| RunOrder {
            id: room.clone(),
            seats,
            timing: TimingOverrides {
                countdown_s: Some(1.0),
                no_show_s: Some(3600.0),
                close_after_s: Some(3600.0),
                ..Default::default()
            },
            report_url: self.base.join("/dev/result"),
            report_token: self.secret.expose().to_owned(),
            ..RunOrder::default()
        });
        let (seat, team) = (run.as_ref().map(|_| SeatIndex(0)), run.as_ref().map(|_| TeamIndex(0)));
        let claims = JoinClaims {
            sub: AUTHOR.to_owned(),
            room: room.clone(),
            exp: u32::MAX.into(),
            run: run.as_ref().map(|run| run.id.clone()),
            seat,
            team,
            name: None,
        };
        let artifact_url = Some(self.base.join(&format!("/dev/{}", self.secret.derive("artifact", ""))));
        let body = OpenRoom { artifact_url, artifact_digest: Some(built.artifact.digest), bundled: None, run };

        client
            .delete(self.base.join(&format!("/rooms/dev-{}", number - 1)))
            .bearer_auth(self.secret.expose())
            .send()
            .await?;
        *self.status.lock() = Status {
            mission: format!("{}@{}", info.id, info.version),
            run: room.clone(),
            building: true,
            ..Status::default()
        };
        let response = client
            .put(self.base.join(&format!("/rooms/{room}")))
            .bearer_auth(self.secret.expose())
            .json(&body)
            .send()
            .await?;
        if !response.status().is_success() {
            bail!("{}", response.json::<ErrorBody>().await?.message);
        }
        self.status.lock().join_url = Some(self.base.join_url(&room, &self.secret.sign(&claims)));
        Ok(())
    }
}

/// Every file that an author edits, with when it last changed.
fn sources_in(folder: &Path) -> Vec<(PathBuf, Option<SystemTime>)> {
    const MADE_BY_TOOLS: &[&str] = &["target", "dist", "node_modules", "Cargo.lock", "package-lock.json"];
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let edited = entries.filter(|entry| {
        entry.file_name().to_str().is_none_or(|name| !name.starts_with('.') && !MADE_BY_TOOLS.contains(&name))
    });
    let mut files: Vec<_> = edited
        .flat_map(|entry| match entry.metadata() {
            Ok(facts) if facts.is_dir() => sources_in(&entry.path()),
            facts => vec![(entry.path(), facts.and_then(|facts| facts.modified()).ok())],
        })
        .collect();
    files.sort();
    files
}

/// Copies the mission's log, and a level's failure, into the page's status.
struct MissionLog(Arc<Mutex<Status>>);

impl<S: tracing::Subscriber> tracing_subscriber::Layer<S> for MissionLog {
    fn on_event(&self, event: &tracing::Event<'_>, _: tracing_subscriber::layer::Context<'_, S>) {
        if event.metadata().target() == "mission" {
            event.record(&mut Self(self.0.clone()));
        }
    }
}

impl tracing::field::Visit for MissionLog {
    fn record_debug(&mut self, _: &tracing::field::Field, _: &dyn std::fmt::Debug) {}

    fn record_str(&mut self, _: &tracing::field::Field, line: &str) {
        let log = &mut self.0.lock().log;
        log.push_back(line.to_owned());
        log.drain(..log.len().saturating_sub(LOG_LINES));
    }
}
