//! `GET /metrics`, for Prometheus.

use std::sync::OnceLock;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::routing::get;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use runhost_protocol::token::Secret;
use runhost_server::GameServer;
use runhost_service::{prove, require_secret};

use Metric::{Counter, Gauge, Histogram};

const LATENESS_BUCKETS_S: &[f64] = &[0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.066, 0.125, 0.25, 1.0];

pub enum Metric {
    /// With its label, and the values that this can have.
    Counter(Option<(&'static str, &'static [&'static str])>),
    Gauge,
    Histogram,
}

type Metrics = &'static [(&'static str, Metric, &'static str)];

const OUTCOMES: &[&str] = &["complete", "failed", "won", "draw", "abandoned", "error"];
const PLACINGS: &[&str] = &["PLACED", "CITY_BUSY", "NO_SERVER", "BAD_ARTIFACT", "BAD_RUN", "UNAVAILABLE"];
const TAKEOVERS: &[&str] = &["move", "failover"];
const SNAPSHOTS: &[&str] = &["taken", "givenUp", "impossible"];
const REBUILDS: &[&str] = &["snapshot", "start"];
const LOSSES: &[&str] = &["noShow", "roomVanished", "serverSilent"];

pub const OF_A_GAME_SERVER: Metrics = &[
    ("rooms", Gauge, "The rooms that are open."),
    ("runs", Gauge, "The rooms that hold a run."),
    ("seats", Gauge, "The players that are connected, and the seats that are kept for one."),
    ("heavy_rooms", Gauge, "The rooms that take more than their share, and have a low priority."),
    ("reports_waiting", Gauge, "The results and recordings that are still being sent."),
    ("unshipped_seconds", Gauge, "The age of the oldest record of a journal that the API doesn't have."),
    ("tick_lateness_seconds", Histogram, "How late rooms have their turns, heavy ones aside."),
    ("ticks_skipped_total", Counter(None), "The ticks given up under overload."),
    ("mission_fuel_total", Counter(None), "The fuel that missions have used."),
    ("runs_ended_total", Counter(Some(("outcome", OUTCOMES))), "The results."),
    ("snapshots_total", Counter(Some(("outcome", SNAPSHOTS))), "The tries at saving a room."),
    (
        "rebuilds_total",
        Counter(Some(("from", REBUILDS))),
        "The runs that were rebuilt, after a restart or for a takeover.",
    ),
    ("disk_errors_total", Counter(None), "The writes of a journal, ticket or result that failed."),
    ("artifact_fetches_total", Counter(None), "The artifacts that were fetched."),
    ("artifact_compiles_total", Counter(None), "The artifacts that were compiled."),
];

pub const OF_THE_API: Metrics = &[
    ("open_runs", Gauge, "The runs that were open at the last sweep."),
    ("placements_total", Counter(Some(("outcome", PLACINGS))), "The requests for a room: PLACED, or the error's code."),
    ("runs_lost_total", Counter(Some(("reason", LOSSES))), "The runs that were marked lost."),
    ("takeovers_total", Counter(Some(("kind", TAKEOVERS))), "The runs that went on on another server."),
    (
        "takeovers_failed_total",
        Counter(Some(("kind", TAKEOVERS))),
        "The tries at that which left the run where it was.",
    ),
    ("runs_adopted_total", Counter(None), "The runs that the database lacked, and their servers proved."),
    ("damaged_rows_total", Counter(None), "The reads of a row of the database that made no sense."),
    ("webhook_failures_total", Counter(None), "The deliveries of a webhook that weren't taken."),
];

const OF_BOTH: Metrics = &[("tasks", Gauge, "The async tasks that are alive.")];

/// Starts each at zero, since `increase()` can't see the step from a series that is absent to 1.
pub fn describe(all: Metrics) {
    for (name, metric, help) in all.iter().chain(OF_BOTH) {
        let name = format!("runhost_{name}");
        match metric {
            Counter(label) => {
                metrics::describe_counter!(name.clone(), *help);
                match label {
                    Some((key, values)) => {
                        values.iter().for_each(|value| metrics::counter!(name.clone(), *key => *value).increment(0));
                    }
                    None => metrics::counter!(name).increment(0),
                }
            }
            Gauge => {
                metrics::describe_gauge!(name.clone(), *help);
                metrics::gauge!(name).increment(0);
            }
            Histogram => {
                metrics::describe_histogram!(name.clone(), *help);
                drop(metrics::histogram!(name));
            }
        }
    }
}

/// Must come before anything takes a metric's handle.
pub fn install() -> anyhow::Result<&'static PrometheusHandle> {
    static HANDLE: OnceLock<PrometheusHandle> = OnceLock::new();
    if let Some(handle) = HANDLE.get() {
        return Ok(handle);
    }
    let installed = PrometheusBuilder::new().set_buckets(LATENESS_BUCKETS_S)?.install_recorder()?;
    let handle = HANDLE.get_or_init(|| installed);
    // Samples pile up until they are folded in, whether or not anything scrapes them.
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_secs(5)).await;
            handle.run_upkeep();
        }
    });
    Ok(handle)
}

pub fn router(secret: Secret, server: Option<GameServer>) -> anyhow::Result<Router> {
    let handle = install()?;
    let render = async move |request: Request| {
        require_secret(request.headers(), &secret, "API key, or a game server's room secret")?;
        prove(&request);
        if let Some(server) = &server {
            let health = server.health();
            metrics::gauge!("runhost_rooms").set(health.rooms);
            metrics::gauge!("runhost_heavy_rooms").set(server.heavy_rooms() as f64);
            metrics::gauge!("runhost_runs").set(health.runs);
            metrics::gauge!("runhost_seats").set(health.players);
            metrics::gauge!("runhost_reports_waiting").set(health.reports_waiting);
            metrics::gauge!("runhost_unshipped_seconds").set(f64::from(health.unshipped_ms) / 1000.0);
        }
        metrics::gauge!("runhost_tasks").set(tokio::runtime::Handle::current().metrics().num_alive_tasks() as f64);
        Ok::<_, runhost_service::HttpError>(handle.render())
    };
    Ok(Router::new().route("/metrics", get(render)))
}
