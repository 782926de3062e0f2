//! `runhost serve`, `host`, `api` and `resend`.

mod args;
mod metrics;
mod ports;
mod secrets;
mod signals;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::Json;
use axum::routing::get;
use runhost_api::{Api, GivenServer, LobbyAccess, PlayersUrl, Quotas, Webhook};
use runhost_protocol::token::Secret;
use runhost_protocol::{Label, Labels, Millis, RELEASE};
use runhost_server::{Agones, GameServer, Registration};
use runhost_service::{BaseUrl, files};
use serde_json::json;

pub use args::{ApiArgs, HostArgs, ResendArgs, ServeArgs};
pub use ports::listen;
pub use signals::Signals;

use crate::logs;
use crate::output::{Done, say, wrong};
use crate::replay::Theatres;
use args::{Backend, Common, Rooms};
use ports::Ports;
use secrets::{API_KEY, ROOM_SECRET};
use signals::Signal;

pub const PLAY_PAGE: (&str, &str) = ("/play", "play.html");
const WATCH_PAGE: (&str, &str) = ("/watch", "watch.html");
const OPS_PAGE: (&str, &str) = ("/ops", "ops.html");
const AGONES_SDK_PORT: u16 = 9358;

pub async fn serve(args: ServeArgs) -> Done {
    let ServeArgs { common, open_lobby, rooms, backend } = args;
    let (mut ports, mut signals) = common.start(Some(&rooms))?;
    let (api_key, room_secret) = (API_KEY.or_kept_in(&common.data)?, ROOM_SECRET.or_kept_in(&common.data)?);
    let server = start_server(&common, &rooms, room_secret.clone(), None)?;
    ports.offer_webtransport(&server, &common, &rooms, None)?;
    let own = BaseUrl::of(ports.address());
    let mut config = api_config(&common, backend, api_key.clone(), room_secret.clone(), ports.address())?;
    // Its two halves talk over its own port, whatever a proxy in front of it is called.
    (config.public_url, config.shares_a_port) = (Some(own.clone()), true);
    config.servers = vec![GivenServer {
        url: own.clone(),
        players_url: common.public_url.clone().map_or(PlayersUrl::WithApi, PlayersUrl::At),
    }];
    let Some(api) = signals.unless_stopped(Api::start(config)).await.transpose()? else {
        server.stop().await;
        return Ok(());
    };

    let access = match open_lobby {
        true => LobbyAccess::Public,
        false if common.bind.is_loopback() && common.public_url.is_none() => LobbyAccess::Local,
        false => LobbyAccess::Closed,
    };
    let pages = runhost_web::router(&[("/", "index.html"), WATCH_PAGE, PLAY_PAGE, OPS_PAGE], common.pages.clone());
    let theatres = Theatres::default();
    let router = api
        .router()?
        .merge(api.lobby(access, theatres.for_lobby(api.clone(), server.clone(), common.public_url.clone())))
        .merge(theatres.router())
        .merge(theatres.for_the_api(server.clone(), room_secret))
        .merge(server.router())
        .merge(pages)
        .merge(metrics::router(api_key, Some(server.clone()))?);
    let port = ports.address().port();
    ports.listen(router);
    match (access, &common.public_url) {
        (LobbyAccess::Local, _) => eprintln!(
            "Play at {own}\nTo invite a phone on your network, start with: runhost serve --bind 0.0.0.0 --open-lobby"
        ),
        (LobbyAccess::Public, Some(url)) => eprintln!("Play at {url}"),
        (LobbyAccess::Public, None) => {
            eprintln!("Play at {own}, or from a phone at http://<this machine's address on your network>:{port}")
        }
        (LobbyAccess::Closed, _) => {
            eprintln!("The lobby is closed, since this server is not local; --open-lobby opens it to anyone")
        }
    }
    tokio::spawn(api.background());
    run_until_stopped(&server, &rooms, signals).await
}

pub async fn host(args: HostArgs) -> Done {
    let HostArgs { mut common, api, private_url, agones, agones_url, rooms } = args;
    let secret = ROOM_SECRET.required()?;
    let (mut ports, mut signals) = common.start(Some(&rooms))?;
    let connecting = async {
        anyhow::Ok(if agones { Some(Arc::new(Agones::connect(agones_sdk()?, &agones_url).await?)) } else { None })
    };
    let Some(agones) = signals.unless_stopped(connecting).await.transpose()? else { return Ok(()) };
    common.public_url = common.public_url.or_else(|| agones.as_ref().map(|agones| agones.public_url.clone()));
    ports.warn_unless_told_of_tls(common.public_url.as_ref());
    let server = start_server(&common, &rooms, secret.clone(), agones.clone())?;
    ports.offer_webtransport(&server, &common, &rooms, agones.as_deref())?;
    let heartbeats =
        api.map(|api| server.heartbeats(Registration { api, listening: ports.address(), private_url })).transpose()?;
    let theatres = Theatres::default();
    let router = server
        .router()
        .merge(theatres.router())
        .merge(theatres.for_the_api(server.clone(), secret.clone()))
        .merge(runhost_web::router(&[PLAY_PAGE, WATCH_PAGE], common.pages.clone()))
        .merge(metrics::router(secret, Some(server.clone()))?);
    ports.listen(router);
    heartbeats.map(tokio::spawn);
    let Some(agones) = agones else { return run_until_stopped(&server, &rooms, signals).await };
    // Its pod is to go once it has drained, whoever asked for that.
    tokio::select! {
        done = run_until_stopped(&server, &rooms, signals) => done?,
        () = agones.follow(&server) => server.stop().await,
    }
    Ok(agones.shut_down_if_idle(&server).await?)
}

fn agones_sdk() -> anyhow::Result<BaseUrl> {
    let port = std::env::var("AGONES_SDK_HTTP_PORT").map_or(Ok(AGONES_SDK_PORT), |port| port.parse());
    Ok(BaseUrl::of((Ipv4Addr::LOCALHOST, port.context("AGONES_SDK_HTTP_PORT is no port")?).into()))
}

pub async fn api(args: ApiArgs) -> Done {
    let ApiArgs { common, servers, players_url, backend } = args;
    let (api_key, room_secret) = (API_KEY.required()?, ROOM_SECRET.required()?);
    let (ports, mut signals) = common.start(None)?;
    let mut config = api_config(&common, backend, api_key.clone(), room_secret, ports.address())?;
    ports.warn_unless_told_of_tls(common.public_url.as_ref());
    config.players_url = players_url;
    config.servers = servers.into_iter().map(|url| GivenServer { url, players_url: PlayersUrl::Same }).collect();
    let Some(api) = signals.unless_stopped(Api::start(config)).await.transpose()? else { return Ok(()) };
    let router = api
        .router()?
        .route("/health", get(async || Json(json!({"status": "ok", "release": RELEASE}))))
        .merge(runhost_web::router(&[PLAY_PAGE, OPS_PAGE], common.pages.clone()))
        .merge(metrics::router(api_key, None)?);
    ports.listen(router);
    tokio::spawn(api.background());
    signals.next().await;
    Ok(())
}

pub async fn resend(args: ResendArgs) -> Done {
    let outcomes = runhost_server::resend_kept(&args.data).await?;
    for (file, outcome) in &outcomes {
        say(format_args!(
            "{}: {}",
            file.display(),
            outcome.as_ref().map_or_else(ToString::to_string, |()| "taken".to_owned())
        ));
    }
    match outcomes.iter().filter(|(_, outcome)| outcome.is_err()).count() {
        0 => {
            say(format_args!("{} sent; none is left", outcomes.len()));
            Ok(())
        }
        left => Err(wrong(format!("{left} of {} stay in the outbox", outcomes.len()))),
    }
}

impl Common {
    fn start(&self, rooms: Option<&Rooms>) -> anyhow::Result<(Ports, Signals)> {
        let signals = Signals::new()?;
        logs::start(&self.log, self.log_format)?;
        metrics::install()?;
        let ports = Ports::bind(self, rooms)?;
        files::prepare_folder(&self.data)?;
        Ok((ports, signals))
    }
}

fn server_config(data: &Path, secret: Secret) -> anyhow::Result<runhost_server::Config> {
    // An upgrade in place replaces the file; this link still leads to the program that is running.
    let running = Some(Path::new("/proc/self/exe").to_owned()).filter(|link| link.exists());
    let compiler = running.map_or_else(std::env::current_exe, Ok).context("runhost can't find its own program")?;
    Ok(runhost_server::Config::new(data.to_owned(), secret, compiler))
}

fn start_server(
    common: &Common,
    rooms: &Rooms,
    secret: Secret,
    agones: Option<Arc<Agones>>,
) -> anyhow::Result<GameServer> {
    metrics::describe(metrics::OF_A_GAME_SERVER);
    let defaults = server_config(&common.data, secret)?;
    GameServer::start(runhost_server::Config {
        public_url: common.public_url.clone(),
        capacity: rooms.capacity,
        max_runs: rooms.max_runs,
        labels: labels("--label", &rooms.labels)?,
        limits: common.limits.0,
        threads: rooms.threads.map_or(defaults.threads, |threads| threads.get().into()),
        too_slow: Millis(rooms.too_slow_ms),
        heavy_room: (rooms.heavy_room_ms > 0).then(|| Duration::from_millis(rooms.heavy_room_ms.into())),
        snapshot_every: (rooms.snapshot_seconds > 0).then(|| Millis::from_secs(rooms.snapshot_seconds.into())),
        agones,
        ..defaults
    })
}

fn labels(flag: &str, given: &[Label]) -> anyhow::Result<Labels> {
    let mut labels = Labels::new();
    for Label(name, value) in given {
        let other = labels.insert(name.clone(), value.clone());
        anyhow::ensure!(other.is_none_or(|other| other == *value), "{flag} gives `{name}` two values");
    }
    Ok(labels)
}

fn api_config(
    common: &Common,
    backend: Backend,
    api_key: Secret,
    room_secret: Secret,
    listening: SocketAddr,
) -> anyhow::Result<runhost_api::Config> {
    let file = common.data.join("runhost.sqlite");
    let file =
        percent_encoding::percent_encode(file.as_os_str().as_encoded_bytes(), percent_encoding::NON_ALPHANUMERIC);
    let database_url = backend.database_url.unwrap_or_else(|| format!("sqlite:{file}?mode=rwc"));
    let webhook_secrets = secrets::for_webhooks();
    metrics::describe(metrics::OF_THE_API);
    let days = |days: u32| Millis::from_secs(u64::from(days) * 86_400);
    let variables =
        std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    Ok(runhost_api::Config {
        bucket: backend.blob_store.map(|url| runhost_api::Bucket::new(&url, variables)).transpose()?,
        public_url: common.public_url.clone(),
        webhook: backend.webhook_url.map(|url| Webhook::new(&url, &webhook_secrets)).transpose()?,
        cors_origins: backend.cors_origins,
        creator_labels: labels("--creator-label", &backend.creator_labels)?,
        quotas: Quotas {
            storage_mib: backend.creator_storage_mib,
            uploads: backend.creator_uploads,
            changes: backend.creator_changes,
            open_runs: backend.creator_runs,
        },
        keep_results: days(backend.keep_results_days),
        keep_recordings: days(backend.keep_recordings_days),
        limits: common.limits.0,
        ..runhost_api::Config::new(database_url, api_key, room_secret, listening)
    })
}

/// SIGTERM drains first. Ctrl-C, or a second signal, stops at once, and the next start takes the runs up again.
async fn run_until_stopped(server: &GameServer, rooms: &Rooms, mut signals: Signals) -> Done {
    if signals.next().await == Signal::Terminate {
        tracing::info!("draining");
        server.start_draining();
        tokio::select! {
            _ = tokio::time::timeout(Duration::from_secs(rooms.drain_seconds), server.drained()) => {}
            _ = signals.next() => {}
        }
    }
    server.stop().await;
    Ok(())
}
