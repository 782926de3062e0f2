//! The servers' flags. Each is also a `RUNHOST_*` variable.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::Args;
use clap::builder::BoolishValueParser;
use ipnet::IpNet;
use runhost_api::Quotas;
use runhost_protocol::Label;
use runhost_service::BaseUrl;

use crate::limits::LimitArgs;
use crate::logs::LogFormat;

#[derive(Args)]
#[command(
    after_help = "RUNHOST_API_KEY and RUNHOST_ROOM_SECRET are made on the first start if they are unset, and kept in the data folder.\n\nExample:\n  runhost serve --bind 0.0.0.0 --open-lobby"
)]
pub struct ServeArgs {
    #[command(flatten)]
    pub common: Common,
    /// Let anyone who can reach the server start runs from the lobby, within a rate limit
    #[arg(long, env = "RUNHOST_OPEN_LOBBY", value_parser = BoolishValueParser::new())]
    pub open_lobby: bool,
    #[command(flatten)]
    pub rooms: Rooms,
    #[command(flatten)]
    pub backend: Backend,
}

#[derive(Args)]
#[command(
    after_help = "It needs RUNHOST_ROOM_SECRET.\n\nExample:\n  runhost host --api http://127.0.0.1:7400 --port 7401 --data host-1"
)]
pub struct HostArgs {
    #[command(flatten)]
    pub common: Common,
    /// Register with this API
    #[arg(long, env = "RUNHOST_API", value_name = "URL")]
    pub api: Option<BaseUrl>,
    /// Where the API reaches this server, if not where players do
    #[arg(long, env = "RUNHOST_PRIVATE_URL", value_name = "URL")]
    pub private_url: Option<BaseUrl>,
    /// Run as an Agones GameServer, with its SDK server on AGONES_SDK_HTTP_PORT
    #[arg(long, env = "RUNHOST_AGONES", value_parser = BoolishValueParser::new())]
    pub agones: bool,
    /// The public URL under Agones; {name}, {address} and {port} stand for the GameServer's
    #[arg(long, env = "RUNHOST_AGONES_URL", value_name = "URL", default_value = "http://{address}:{port}")]
    pub agones_url: String,
    #[command(flatten)]
    pub rooms: Rooms,
}

#[derive(Args)]
#[command(
    after_help = "It needs RUNHOST_API_KEY and RUNHOST_ROOM_SECRET.\n\nExample:\n  runhost api --database-url postgres://runhost@db/runhost"
)]
pub struct ApiArgs {
    #[command(flatten)]
    pub common: Common,
    /// A game server to use, besides those that register
    #[arg(long = "server", env = "RUNHOST_SERVER", value_name = "URL", value_delimiter = ',')]
    pub servers: Vec<BaseUrl>,
    /// Where players reach /api/v1/find, to follow a run whose server is gone [default: where game servers reach the API]
    #[arg(long, env = "RUNHOST_PLAYERS_URL", value_name = "URL")]
    pub players_url: Option<BaseUrl>,
    #[command(flatten)]
    pub backend: Backend,
}

#[derive(Args)]
#[command(after_help = "Example:\n  runhost resend --data host-1")]
pub struct ResendArgs {
    /// The game server's data folder
    #[arg(long, env = "RUNHOST_DATA", value_name = "DIR", default_value = "runhost-data")]
    pub data: PathBuf,
}

#[derive(Args)]
pub struct Common {
    /// The address to listen on
    #[arg(long, env = "RUNHOST_BIND", value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    pub bind: IpAddr,
    /// The port to listen on; 0 picks a free one
    #[arg(long, env = "RUNHOST_PORT", default_value_t = 7400)]
    pub port: u16,
    /// Where to keep what must last
    #[arg(long, env = "RUNHOST_DATA", value_name = "DIR", default_value = "runhost-data")]
    pub data: PathBuf,
    /// Where others reach this server, with a proxy's TLS and path prefix
    #[arg(long, env = "RUNHOST_PUBLIC_URL", value_name = "URL")]
    pub public_url: Option<BaseUrl>,
    /// The most connections at once, players' sockets included
    #[arg(long, env = "RUNHOST_MAX_CONNECTIONS", value_name = "N", default_value_t = 8192)]
    pub max_connections: u32,
    /// Speak TLS with this certificate chain, in PEM; it is read again when it changes
    #[arg(long, env = "RUNHOST_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,
    /// The private key of --tls-cert, in PEM
    #[arg(long, env = "RUNHOST_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
    /// A proxy whose X-Forwarded-For names the client, as an address or a network such as 10.0.0.0/8
    #[arg(long = "trusted-proxy", env = "RUNHOST_TRUSTED_PROXY", value_name = "NETWORK", value_delimiter = ',', value_parser = network)]
    pub trusted_proxies: Vec<IpNet>,
    /// What to log: a level, or a list like `info,mission=off`
    #[arg(long, env = "RUNHOST_LOG", value_name = "FILTER", default_value = "info")]
    pub log: String,
    /// How to log
    #[arg(long, env = "RUNHOST_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
    /// For working on the pages: serve them from this folder
    #[arg(long, env = "RUNHOST_PAGES", hide = true)]
    pub pages: Option<PathBuf>,
    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args)]
pub struct Rooms {
    /// The most players, counting the seats that are kept for one
    #[arg(long, env = "RUNHOST_CAPACITY", value_name = "N", default_value_t = 1024)]
    pub capacity: u32,
    /// The most runs at once
    #[arg(long, env = "RUNHOST_MAX_RUNS", value_name = "N")]
    pub max_runs: Option<u32>,
    /// What a run's `placement` can ask for, such as region=eu
    #[arg(long = "label", env = "RUNHOST_LABEL", value_name = "NAME=VALUE", value_delimiter = ',')]
    pub labels: Vec<Label>,
    /// Take players over WebSocket only, and leave the UDP port alone
    #[arg(long, env = "RUNHOST_NO_WEBTRANSPORT", value_parser = BoolishValueParser::new())]
    pub no_webtransport: bool,
    /// Where players reach the UDP port, if not at the host and port of the public URL; under Agones it may be {address}:{port}
    #[arg(long, env = "RUNHOST_WEBTRANSPORT_ADDRESS", value_name = "HOST:PORT", value_parser = host_and_port)]
    pub webtransport_address: Option<String>,
    /// The cores that rooms may count on, each with a thread that reads sockets [default: all]
    #[arg(long, env = "RUNHOST_THREADS", value_name = "N")]
    pub threads: Option<std::num::NonZeroU16>,
    /// Refuse new rooms while ticks start this late on average
    #[arg(long, env = "RUNHOST_TOO_SLOW_MS", value_name = "MS", default_value_t = 50)]
    pub too_slow_ms: u64,
    /// Give a room that takes more CPU time than this in a second a low priority; 0 for never
    #[arg(long, env = "RUNHOST_HEAVY_ROOM_MS", value_name = "MS", default_value_t = 100)]
    pub heavy_room_ms: u16,
    /// How often a run gets a snapshot, from which it is resumed; 0 for never
    #[arg(long, env = "RUNHOST_SNAPSHOT_SECONDS", value_name = "S", default_value_t = 10)]
    pub snapshot_seconds: u16,
    /// After SIGTERM, the longest to wait for runs to move or finish
    #[arg(long, env = "RUNHOST_DRAIN_SECONDS", value_name = "S", default_value_t = 4200)]
    pub drain_seconds: u64,
}

#[derive(Args)]
pub struct Backend {
    /// `postgres://...` [default: SQLite in the data folder]
    #[arg(long, env = "RUNHOST_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    pub database_url: Option<String>,
    /// Keep artifacts, journals and snapshots at `s3://BUCKET/PREFIX`, with the AWS_* variables [default: in the database]
    #[arg(long, env = "RUNHOST_BLOB_STORE", value_name = "URL", hide_env_values = true)]
    pub blob_store: Option<String>,
    /// Send every change of a run's status here, signed with RUNHOST_WEBHOOK_SECRET
    #[arg(long, env = "RUNHOST_WEBHOOK_URL", value_name = "URL", hide_env_values = true)]
    pub webhook_url: Option<String>,
    /// An origin whose pages may call the API
    #[arg(long = "cors-origin", env = "RUNHOST_CORS_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')]
    pub cors_origins: Vec<String>,
    /// How long a run and its result are kept after it ends
    #[arg(long, env = "RUNHOST_KEEP_RESULTS_DAYS", value_name = "DAYS", default_value_t = 365, value_parser = clap::value_parser!(u32).range(1..))]
    pub keep_results_days: u32,
    /// How long a run's recording is kept
    #[arg(long, env = "RUNHOST_KEEP_RECORDINGS_DAYS", value_name = "DAYS", default_value_t = 30)]
    pub keep_recordings_days: u32,
    /// Play creators' missions only on servers with this label
    #[arg(long = "creator-label", env = "RUNHOST_CREATOR_LABEL", value_name = "NAME=VALUE", value_delimiter = ',')]
    pub creator_labels: Vec<Label>,
    /// What all of a creator's artifacts may take
    #[arg(long, env = "RUNHOST_CREATOR_STORAGE_MIB", value_name = "MIB", default_value_t = Quotas::DEFAULT.storage_mib)]
    pub creator_storage_mib: u32,
    /// The uploads that a creator may try in an hour
    #[arg(long, env = "RUNHOST_CREATOR_UPLOADS", value_name = "N", default_value_t = Quotas::DEFAULT.uploads)]
    pub creator_uploads: u32,
    /// The other changes that a creator may ask for in an hour, such as opening a run
    #[arg(long, env = "RUNHOST_CREATOR_CHANGES", value_name = "N", default_value_t = Quotas::DEFAULT.changes)]
    pub creator_changes: u32,
    /// The runs that a creator's keys may have open at once
    #[arg(long, env = "RUNHOST_CREATOR_RUNS", value_name = "N", default_value_t = Quotas::DEFAULT.open_runs)]
    pub creator_runs: u32,
}

fn address(text: &str) -> Result<IpAddr, &'static str> {
    let text = if text == "localhost" { "127.0.0.1" } else { text.trim_matches(['[', ']']) };
    text.parse().map_err(|_| "it must be an IP address, such as 127.0.0.1, 0.0.0.0 or ::")
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let network = text.trim().parse().or_else(|_| address(text.trim()).map(IpNet::from));
    network.map_err(|_| "it must be an IP address, or a network such as 10.0.0.0/8")
}

fn host_and_port(text: &str) -> Result<String, &'static str> {
    let example = text.replace("{name}", "a").replace("{address}", "a").replace("{port}", "1");
    let authority = example.parse::<axum::http::uri::Authority>().ok();
    let is_whole = authority.is_some_and(|it| it.port_u16().is_some() && !it.host().is_empty() && !text.contains('@'));
    is_whole.then(|| text.to_owned()).ok_or("it must be a host and a port, such as play.example.com:7400")
}
