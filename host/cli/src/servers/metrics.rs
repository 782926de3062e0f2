//! `GET /metrics`, for Prometheus.

use std::sync::OnceLock;
use std::time::Duration;

use axum::Router;
use axum::http::HeaderMap;
use axum::routing::get;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use runhost_protocol::token::Secret;
use runhost_server::GameServer;
use runhost_service::require_secret;

const LATENESS_BUCKETS_S: &[f64] = &[0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.066, 0.125, 0.25, 1.0];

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
    let render = async move |headers: HeaderMap| {
        require_secret(&headers, &secret, "API key, or a game server's room secret")?;
        if let Some(server) = &server {
            let health = server.health();
            metrics::gauge!("runhost_rooms").set(health.rooms);
            metrics::gauge!("runhost_heavy_rooms").set(server.heavy_rooms() as f64);
            metrics::gauge!("runhost_runs").set(health.runs);
            metrics::gauge!("runhost_seats").set(health.players);
            metrics::gauge!("runhost_reports_waiting").set(health.reports_waiting);
        }
        metrics::gauge!("runhost_tasks").set(tokio::runtime::Handle::current().metrics().num_alive_tasks() as f64);
        Ok::<_, runhost_service::HttpError>(handle.render())
    };
    Ok(Router::new().route("/metrics", get(render)))
}
