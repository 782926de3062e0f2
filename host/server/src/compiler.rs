//! Compiles a stranger's code in a child process, which can be limited and killed.

use std::io::{Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use bytes::Bytes;
use runhost_protocol::{ErrorBody, ErrorCode, Limits};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

/// The hidden subcommand that calls [`compile_from_stdin`]. Its one argument is the memory limit.
pub const COMPILE_COMMAND: &str = "compile-for-server";

/// The child's side: code on standard input, machine code on standard output.
pub fn compile_from_stdin(memory_bytes: u64) -> anyhow::Result<()> {
    limit_this_process(memory_bytes)?;
    let mut code = Vec::new();
    std::io::stdin().read_to_end(&mut code)?;
    Ok(std::io::stdout().write_all(&runhost_sandbox::precompile(&code)?)?)
}

#[cfg(unix)]
fn limit_this_process(memory_bytes: u64) -> std::io::Result<()> {
    use rustix::process::{Resource, Rlimit, nice, setrlimit};
    // Rooms go first, but not so far that a busy server's compiles run out of time.
    let _ = nice(5);
    setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
    Ok(setrlimit(Resource::Data, Rlimit { current: Some(memory_bytes), maximum: Some(memory_bytes) })?)
}

#[cfg(not(unix))]
fn limit_this_process(_: u64) -> std::io::Result<()> {
    Ok(())
}

pub(crate) async fn compile(program: &Path, code: Bytes, limits: &Limits) -> Result<Vec<u8>, ErrorBody> {
    let unavailable =
        |error: std::io::Error| ErrorCode::Unavailable.because(format!("the compiler can't be run: {error}"));
    let mut command = Command::new(program);
    command.args([COMPILE_COMMAND, &limits.compile_memory_bytes.to_string()]).env_clear().kill_on_drop(true);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(unavailable)?;
    let stdin = child.stdin.take();
    let feed = async {
        if let Some(mut stdin) = stdin {
            // A child that has died says why by its status.
            let _ = stdin.write_all(&code).await;
        }
    };
    let finished = tokio::time::timeout(Duration::from_secs(limits.compile_seconds), async {
        tokio::join!(feed, child.wait_with_output()).1
    });
    let bad = |why: String| ErrorCode::BadArtifact.because(why);
    let output = finished
        .await
        .map_err(|_| bad(format!("compiling took over the limit of {} s", limits.compile_seconds)))?
        .map_err(unavailable)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    match output.status.code() {
        Some(0) => Ok(output.stdout),
        Some(_) => Err(bad(complaint.trim().trim_start_matches("error: ").chars().take(1000).collect())),
        None if complaint.contains("memory allocation") => {
            Err(bad(format!("compiling took over the limit of {} bytes of memory", limits.compile_memory_bytes)))
        }
        None => Err(ErrorCode::Unavailable.because(format!("the compiler was stopped: {}", output.status))),
    }
}
