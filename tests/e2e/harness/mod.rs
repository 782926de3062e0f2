mod bucket;
mod client;
mod fleet;
mod host;
mod http;
mod process;
mod relay;
mod seated;
mod stage;
mod workshop;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use bucket::TestBucket;
pub use client::{Client, for_players};
pub(crate) use fleet::on_both;
pub use fleet::{Database, FakeServer, TestApi, level_room};
pub use host::Host;
pub use http::{Http, Mock};
pub use process::{Finished, ON_A_BUSY_MACHINE, Process, command, lasting_port, runhost, runhost_in};
pub use relay::Relay;
pub use seated::{Seated, open_probe};
pub use stage::{PROBE, Stage, bundled, probe_artifact, probe_as, probe_package, probe_with};
pub use workshop::{Workshop, assert_has};

pub const SECRET: &str = "a room secret for tests";
pub const KEY: &str = "an api key for tests";
/// Only a test that is failing ever waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn binary() -> PathBuf {
    let path = std::env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .join(format!("runhost{}", std::env::consts::EXE_SUFFIX));
    assert!(path.exists(), "run the tests with `cargo test --workspace`, which builds {}", path.display());
    path
}

/// Says that a test is skipped, past the harness's capture of output. In CI nothing may be.
pub fn skip(lacking: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI lacks {lacking}");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("SKIPPED {test}: it needs {lacking}\n").as_bytes()).unwrap();
}

/// False, and the test is skipped, if this command fails.
pub fn can_run(command: &[&str]) -> bool {
    let output = std::process::Command::new(command[0]).args(&command[1..]).output();
    output.is_ok_and(|output| output.status.success()) || (skip(command[0]), false).1
}

pub fn has_wasm_target() -> bool {
    let output = std::process::Command::new("rustc")
        .args(["--print", "target-libdir", "--target", "wasm32-unknown-unknown"])
        .output();
    output.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).exists())
}

/// Waits until `look` finds something.
pub async fn until<T>(what: &str, mut look: impl AsyncFnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look().await {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}
