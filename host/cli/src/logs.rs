//! The servers' logs, on standard error.

use std::io::IsTerminal;

use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{EnvFilter, Layer, fmt};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

pub fn start(filter: &str, format: LogFormat) -> anyhow::Result<()> {
    // At their finer levels these log whole frames and statements, tokens and all. A stranger can make QUIC's warn at will.
    let quiet = "tungstenite=warn,hyper_util=warn,reqwest=warn,sqlx=error,quinn=error,web_transport=off";
    let filter = EnvFilter::try_new(format!("{filter},{quiet}"));
    let filter = filter.map_err(|error| anyhow::anyhow!("--log is no filter: {error}"))?;
    let lines = fmt::layer().with_writer(std::io::stderr);
    let lines = match format {
        LogFormat::Text => lines.with_ansi(std::io::stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    Ok(tracing_subscriber::registry().with(lines).with(filter).try_init()?)
}
