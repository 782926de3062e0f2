//! `runhost mission dev`: one room, which is opened again for each new build.
//!
//! The room is driven here and not by a game server, since its author stops its clock and reaches into it.

mod bench;
mod playtest;
mod routes;
mod settings;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use runhost_artifact::Problems;
use runhost_author::inspect::inspect;
use runhost_author::{Builder, Built, Failure};
use runhost_protocol::token::Secret;
use runhost_protocol::{Limits, Millis};
use runhost_room::Package;
use runhost_sandbox::Code;
use runhost_service::{BaseUrl, Clock, Listener, random_token};
use tokio::task::spawn_blocking;

use super::Target;
use crate::output::{Done, say, unusable, warn_of};
use crate::params::ParamArgs;
use crate::servers::{PLAY_PAGE, Signals, listen};
use bench::Bench;
use settings::Settings;

const LOOK_EVERY: Duration = Duration::from_millis(100);
const TURN_EVERY: Duration = Duration::from_millis(4);
/// A build takes the machine for seconds. The room goes on from where it was, and doesn't hurry to catch up.
const LONGEST_TURN: Millis = Millis(200);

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
    /// The seed of every run [default: a new one for each]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    params: ParamArgs,
    #[arg(long, env = "RUNHOST_PAGES", hide = true)]
    pages: Option<PathBuf>,
}

pub async fn run(args: DevArgs) -> Done {
    let DevArgs { target, port, bots, seed, params, pages } = args;
    let folder = target.folder().ok_or_else(|| unusable("`mission dev` takes a mission's folder"))?;
    runhost_sandbox::compile_quickly();
    let listener = Listener::bind(SocketAddr::from((Ipv4Addr::LOCALHOST, port)))?;
    let (base, token, limits) = (BaseUrl::of(listener.address()), Secret::new(random_token()), target.limits.0);
    let page = base.join(&format!("/#token={}", token.expose()));
    let settings = Settings { params: params.params.into_iter().collect(), bots, seed, team: Default::default() };
    let bench = Arc::new(Mutex::new(Bench::new(base, token.clone(), limits, settings)));
    let pages = runhost_web::router(&[("/", "dev.html"), PLAY_PAGE], pages);
    listen(listener, routes::router(bench.clone(), token).merge(pages), runhost_service::Admission::of(256));
    say(format_args!("Play at {page}"));

    let (builder, played) = (Builder::new(folder, target.component.as_deref(), &limits, true), bench.clone());
    let mut signals = Signals::new()?;
    let failure = tokio::select! {
        stopped = spawn_blocking(move || keep_playing(&played)) => stopped.err(),
        stopped = spawn_blocking(move || keep_building(builder, &limits, &bench)) => stopped.err(),
        _ = signals.next() => None,
    };
    failure.map_or(Ok(()), |failure| Err(unusable(format!("runhost itself failed: {failure}"))))
}

fn keep_playing(bench: &Mutex<Bench>) {
    let clock = Clock::real();
    let mut last = clock.now();
    loop {
        std::thread::sleep(TURN_EVERY);
        let now = clock.now();
        let passed = now.since(std::mem::replace(&mut last, now)).min(LONGEST_TURN);
        bench.lock().playtest.iter_mut().for_each(|playtest| playtest.turn(passed));
    }
}

fn keep_building(mut builder: Builder, limits: &Limits, bench: &Mutex<Bench>) {
    let mut compiled = None;
    loop {
        bench.lock().building = true;
        let packed = builder.build().and_then(|built| Ok(pack(built, &mut compiled, limits)?));
        report(packed, bench);
        while !builder.is_stale() {
            std::thread::sleep(LOOK_EVERY);
        }
    }
}

/// `compiled` is the last code with its machine code, which an edit of a map or the manifest leaves as it is.
fn pack(
    built: Built,
    compiled: &mut Option<(Bytes, Code)>,
    limits: &Limits,
) -> Result<(Arc<Package>, Vec<String>), Problems> {
    let wasm = built.artifact.code.clone();
    let code = match compiled.take_if(|(before, _)| *before == wasm) {
        Some((_, code)) => code,
        None => Code::compile(&wasm).map_err(|error| error.to_string())?,
    };
    let (_, code) = compiled.insert((wasm, code));
    Ok((Arc::new(Package::new(built.artifact, code, limits)?), built.warnings))
}

fn report(packed: Result<(Arc<Package>, Vec<String>), Failure>, bench: &Mutex<Bench>) {
    let (package, mut warnings) = match packed {
        Ok(packed) => packed,
        Err(failure) => return bench.lock().keep_last_build(failure.to_string()),
    };
    bench.lock().take_build(package.clone());
    // After the start, which is not to wait for it.
    let found = inspect(&package);
    warnings.extend(
        found.problems.iter().map(|problem| format!("{problem}; this fails `mission check`")).chain(found.warnings),
    );
    warn_of(&warnings);
    bench.lock().warnings = warnings;
}
