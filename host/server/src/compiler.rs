//! Compiles a stranger's code in a child process, which can be limited and killed.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{ExitStatus, Output, Stdio};
use std::time::Duration;

use bytes::Bytes;
use runhost_protocol::{ErrorBody, ErrorCode, Limits};
use runhost_sandbox::BadCode;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::Semaphore;

use crate::config::Config;

/// The hidden subcommand that calls [`compile_from_stdin`], with that function's arguments.
pub const COMPILE_COMMAND: &str = "compile-for-server";

/// So that one artifact that is slow to compile doesn't hold up every other.
const COMPILERS: usize = 2;
/// How the child exits when the code is refused, and when it makes the compiler panic.
const BAD_CODE_EXITS: [i32; 2] = [1, 101];

/// The child's side: code on standard input, machine code on standard output. It must exit with 1 for bad code alone.
pub fn compile_from_stdin(memory_bytes: u64, cpu_seconds: u64) -> std::io::Result<Result<(), BadCode>> {
    limit_this_process(memory_bytes, cpu_seconds)?;
    let mut code = Vec::new();
    std::io::stdin().read_to_end(&mut code)?;
    match runhost_sandbox::precompile(&code) {
        Ok(compiled) => std::io::stdout().write_all(&compiled).map(Ok),
        Err(bad) => Ok(Err(bad)),
    }
}

#[cfg(unix)]
fn limit_this_process(memory_bytes: u64, cpu_seconds: u64) -> std::io::Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, nice, setrlimit};
    // Rooms go first, but not so far that a busy server's compiles never end.
    let _ = nice(5);
    let limit = |resource, soft: u64, hard: u64| {
        // The machine's own limit may be lower, and can't be raised.
        let most = getrlimit(resource).maximum.unwrap_or(u64::MAX);
        setrlimit(resource, Rlimit { current: Some(soft.min(most)), maximum: Some(hard.min(most)) })
    };
    limit(Resource::Core, 0, 0)?;
    limit(Resource::Data, memory_bytes, memory_bytes)?;
    // At the hard limit the process is just killed. The soft one sends a signal that names the cause.
    Ok(limit(Resource::Cpu, cpu_seconds, cpu_seconds.saturating_add(1))?)
}

#[cfg(not(unix))]
fn limit_this_process(_: u64, _: u64) -> std::io::Result<()> {
    Ok(())
}

#[cfg(unix)]
fn ran_out_of_time(status: ExitStatus) -> bool {
    std::os::unix::process::ExitStatusExt::signal(&status) == Some(rustix::process::Signal::XCPU.as_raw())
}

#[cfg(not(unix))]
fn ran_out_of_time(_: ExitStatus) -> bool {
    false
}

pub(crate) struct Compiler {
    program: PathBuf,
    limits: Limits,
    wait: Duration,
    turns: Semaphore,
}

impl Compiler {
    pub fn new(config: &Config) -> Self {
        Self {
            program: config.compiler.clone(),
            limits: config.limits,
            wait: config.compile_wait,
            turns: Semaphore::new(COMPILERS),
        }
    }

    /// A bad artifact is not tried again or elsewhere, so only what the code itself cost is held against it.
    pub async fn compile(&self, code: Bytes) -> Result<Vec<u8>, ErrorBody> {
        let _turn = self.turns.acquire().await;
        metrics::counter!("runhost_artifact_compiles_total").increment(1);
        let Limits { compile_seconds, compile_memory_bytes, .. } = self.limits;
        let unavailable = |why: String| ErrorCode::Unavailable.because(why);
        let patience = Duration::from_secs(compile_seconds).saturating_add(self.wait);
        let output = tokio::time::timeout(patience, self.run(code))
            .await
            .map_err(|_| unavailable(format!("this server is too busy to compile within {} s", patience.as_secs())))?
            .map_err(|error| unavailable(format!("the compiler can't be run: {error}")))?;
        let bad = |why: String| Err(ErrorCode::BadArtifact.because(why));
        let complaint = String::from_utf8_lossy(&output.stderr);
        let complaint: String = complaint.trim().trim_start_matches("error: ").chars().take(1000).collect();
        match output.status.code() {
            Some(0) => Ok(output.stdout),
            Some(code) if BAD_CODE_EXITS.contains(&code) => bad(complaint),
            Some(code) => Err(unavailable(format!("the compiler failed with status {code}: {complaint}"))),
            None if ran_out_of_time(output.status) => {
                bad(format!("compiling took over the limit of {compile_seconds} s of processor time"))
            }
            None if complaint.contains("memory allocation") => {
                bad(format!("compiling took over the limit of {compile_memory_bytes} bytes of memory"))
            }
            None => Err(unavailable(format!("the compiler was stopped: {}", output.status))),
        }
    }

    async fn run(&self, code: Bytes) -> std::io::Result<Output> {
        let limits = [self.limits.compile_memory_bytes, self.limits.compile_seconds].map(|limit| limit.to_string());
        let mut command = Command::new(&self.program);
        command.arg(COMPILE_COMMAND).args(limits).env_clear().kill_on_drop(true);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let stdin = child.stdin.take();
        let feed = async {
            if let Some(mut stdin) = stdin {
                // A child that has died says why by its status.
                let _ = stdin.write_all(&code).await;
            }
        };
        tokio::join!(feed, child.wait_with_output()).1
    }
}
