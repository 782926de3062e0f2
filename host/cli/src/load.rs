//! `runhost load`.

use std::cell::Cell;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use runhost_load::{Load, Percentiles, Plan, Play, Progress, Report, Stage, Transport};
use runhost_service::files;

use crate::backend::BackendArgs;
use crate::output::{Done, say, say_json, unusable, wrong};
use crate::params::ParamArgs;
use crate::servers::Signals;

const STEPS: u64 = 1000;

#[derive(clap::Args)]
#[command(after_help = "\
It needs RUNHOST_API_KEY. Its runs are real ones, with accounts that start with `load-`.
It exits with 1 if a room missed its pace or anything went wrong.

Examples:
  runhost load --rooms 20
  runhost load --mission turf-war --players 8 --seconds 600 --drop-every 60 --json")]
pub struct LoadArgs {
    #[command(flatten)]
    backend: BackendArgs,
    /// A mission's id, or id@version
    #[arg(long, default_value = "hold-out")]
    mission: String,
    #[command(flatten)]
    params: ParamArgs,
    /// How many rooms to keep playing; a run that ends is followed by another
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    rooms: u16,
    /// The players in each room
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..))]
    players: u16,
    /// How they play. Either way each sends 30 inputs a second
    #[arg(long, value_name = "HOW", default_value = "bots")]
    play: How,
    /// Play over WebTransport, and not WebSocket
    #[arg(long)]
    webtransport: bool,
    /// How long to measure
    #[arg(long, value_name = "S", default_value = "30", value_parser = seconds)]
    seconds: Duration,
    /// How long to play before that, once every room is live
    #[arg(long, value_name = "S", default_value = "3", value_parser = seconds)]
    warm_up: Duration,
    /// Cut each player's link about this often, for up to 3 s
    #[arg(long, value_name = "S", value_parser = seconds)]
    drop_every: Option<Duration>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum How {
    /// Fight, and follow the mission's markers
    Bots,
    /// Walk or drive in circles, which costs this machine far less
    Circles,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("it must be a number of seconds, from 0 to 1000000")
}

pub async fn run(args: LoadArgs) -> Done {
    files::allow_many_open();
    let load = Load::prepare(Plan {
        api_key: args.backend.key()?,
        api: args.backend.api,
        mission: args.mission,
        params: args.params.params.into_iter().collect(),
        rooms: args.rooms.into(),
        players: args.players.into(),
        play: if let How::Bots = args.play { Play::Bots } else { Play::Circles },
        transport: if args.webtransport { Transport::WebTransport } else { Transport::WebSocket },
        warm_up: args.warm_up,
        window: args.seconds,
        drop_every: args.drop_every,
    });
    let style = ProgressStyle::with_template("{wide_bar} {msg}").unwrap_or_else(|_| ProgressStyle::default_bar());
    let (bar, shown) = (ProgressBar::new(STEPS).with_style(style), Cell::new(None));
    let show = |Progress { stage, share, connected, errors }| {
        if shown.replace(Some(stage)) != Some(stage) {
            bar.suspend(|| eprintln!("{}", word_for(stage)));
        }
        bar.set_message(format!("{connected} players, {errors} errors"));
        bar.set_position((share * STEPS as f64) as u64);
    };
    let (load, mut signals) = (load.await?, Signals::new()?);
    let twice = async {
        let _ = tokio::signal::ctrl_c().await;
        tokio::signal::ctrl_c().await
    };
    let report = tokio::select! {
        report = load.run(signals.next(), show) => report,
        _ = twice => return Err(unusable("interrupted; the runs that are left end by themselves")),
    };
    bar.finish_and_clear();
    if args.json {
        say_json(&report);
    } else {
        say_report(&report);
    }
    match (report.rooms - report.rooms_keeping_pace, report.errors.values().sum::<u64>()) {
        (0, 0) => Ok(()),
        (behind, errors) => {
            Err(wrong(format!("{behind} of {} rooms missed their pace; {errors} errors", report.rooms)))
        }
    }
}

/// A script that samples the server can wait for `measuring` and `measured`.
fn word_for(stage: Stage) -> &'static str {
    match stage {
        Stage::Opening => "opening",
        Stage::WarmingUp => "warming up",
        Stage::Measuring => "measuring",
        Stage::Leaving => "measured",
    }
}

fn say_report(report: &Report) {
    let Report { rooms, rooms_keeping_pace, players, seconds, states_per_s, runs_opened, runs_ended, drops, .. } =
        report;
    let spread =
        |ms: &Percentiles| format!("{} ms median, {} at 95%, {} at 99%, {} at most", ms.p50, ms.p95, ms.p99, ms.max);
    let (down, up) = (report.bytes_per_player_s, report.sent_bytes_per_player_s);
    for (name, value) in [
        ("keeping pace", format!("{rooms_keeping_pace} of {rooms} rooms, with {players} players, for {seconds} s")),
        ("states a second", format!("{} on average, {} at least", states_per_s.mean, states_per_s.min)),
        ("tick lateness", spread(&report.tick_lateness_ms)),
        ("input to state", spread(&report.input_to_state_ms)),
        ("bytes a second", format!("{down:.0} to each player, {up:.0} from it")),
        ("runs", format!("{runs_opened} opened, {runs_ended} with a result; {drops} links cut")),
        ("errors", report.errors.values().sum::<u64>().to_string()),
    ] {
        say(format_args!("{name:<17}{value}"));
    }
    for ((name, count), cause) in report.errors.iter().zip(report.causes.values()) {
        say(format_args!("  {count} × {name}: {}", cause.lines().next().unwrap_or_default()));
    }
}
