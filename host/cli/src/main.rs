//! The `runhost` command.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is the edge, not a room")]

mod backend;
mod limits;
mod load;
mod logs;
mod mission;
mod output;
mod params;
mod peer;
mod replay;
mod servers;
mod sim;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use output::Done;

const EXAMPLES: &str = "\
Examples:
  runhost                              Play: the API, a game server and the pages on one port
  runhost sim hold-out --bots 4        One run by bots, as fast as it goes
  runhost mission new heist            Start a mission of your own
  runhost host --api http://api:7400   A game server of a fleet
  runhost load --rooms 20              Bot players against a running API

Exit status: 0 fine, 1 what was checked is wrong, 2 wrong usage or an unreadable file.";

/// An authoritative multiplayer game server whose missions are sandboxed WebAssembly components.
#[derive(Parser)]
#[command(name = "runhost", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// The API, one game server and the pages, in one process on one port (the default)
    Serve(servers::ServeArgs),
    /// A game server
    Host(servers::HostArgs),
    /// The API
    Api(servers::ApiArgs),
    /// Play one run headless, from a scenario or by bots
    Sim(sim::SimArgs),
    /// Make, build, check, test and publish missions
    #[command(subcommand, after_help = mission::EXAMPLES)]
    Mission(mission::MissionCommand),
    /// Read, verify and watch recorded runs
    #[command(subcommand, after_help = replay::EXAMPLES)]
    Replay(replay::ReplayCommand),
    /// Play many rooms with bots over real sockets, and measure how the servers keep up
    Load(load::LoadArgs),
    /// Send a game server's refused or given-up results again
    Resend(servers::ResendArgs),
    /// Print a script that completes runhost's commands in a shell
    #[command(after_help = "Example:\n  runhost completions bash > ~/.local/share/bash-completion/completions/runhost")]
    Completions { shell: clap_complete::Shell },
    #[command(name = runhost_server::COMPILE_COMMAND, hide = true)]
    Compile { memory_bytes: u64, cpu_seconds: u64 },
}

fn main() -> ExitCode {
    output::exit_code(run(Cli::parse_from(with_default_command(std::env::args_os().collect())).command))
}

/// `runhost` and `runhost --port 80` mean `runhost serve`.
fn with_default_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_serve_flag = |first: &str| first.starts_with('-') && !["-h", "--help", "-V", "--version"].contains(&first);
    if arguments.get(1).is_none_or(|first| is_serve_flag(&first.to_string_lossy())) {
        arguments.insert(arguments.len().min(1), "serve".into());
    }
    arguments
}

fn run(command: Command) -> Done {
    match command {
        Command::Serve(args) => block_on(servers::serve(args)),
        Command::Host(args) => block_on(servers::host(args)),
        Command::Api(args) => block_on(servers::api(args)),
        Command::Resend(args) => block_on(servers::resend(args)),
        Command::Load(args) => block_on(load::run(args)),
        Command::Sim(args) => sim::run(args),
        Command::Mission(command) => mission::run(command),
        Command::Replay(command) => replay::run(command),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "runhost", &mut script);
            output::say(String::from_utf8_lossy(&script));
            Ok(())
        }
        Command::Compile { memory_bytes, cpu_seconds } => runhost_server::compile_from_stdin(memory_bytes, cpu_seconds)
            .map_err(output::unusable)?
            .map_err(output::wrong),
    }
}

fn block_on(work: impl Future<Output = Done>) -> Done {
    // Some commands call missions on the runtime's blocking threads, which need the sandbox's stack and more.
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(8 * 1024 * 1024).build();
    let runtime = runtime.map_err(anyhow::Error::from)?;
    let done = runtime.block_on(work);
    runtime.shutdown_background();
    done
}
