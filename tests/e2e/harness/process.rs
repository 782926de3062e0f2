//! The real binary.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU16, Ordering};

use super::{Http, KEY, SECRET, binary};

pub struct Finished {
    pub code: i32,
    pub out: String,
    pub errors: String,
}

/// `wrapper` is a command that runs its last arguments, or is empty.
pub fn command(wrapper: &[&str]) -> Command {
    let mut words = wrapper.iter().map(PathBuf::from).chain([binary()]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command.env("RUNHOST_API_KEY", KEY).env("RUNHOST_ROOM_SECRET", SECRET).stdin(Stdio::null());
    command
}

pub fn runhost(arguments: &[&str]) -> Finished {
    runhost_in(&super::repository().join("tests"), arguments)
}

pub fn runhost_in(folder: &Path, arguments: &[&str]) -> Finished {
    let output = command(&[]).args(arguments).current_dir(folder).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { code: output.status.code().unwrap(), out, errors }
}

/// A free port below those that the system hands out by itself, so that it stays free while a server restarts.
pub fn lasting_port() -> u16 {
    static TRIED: AtomicU16 = AtomicU16::new(0);
    let next = || 20_000 + (std::process::id() % 100) as u16 * 100 + TRIED.fetch_add(1, Ordering::Relaxed);
    std::iter::repeat_with(next).find(|&port| std::net::TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
}

/// A server, which is killed when this is dropped.
pub struct Process {
    child: Child,
    pub url: String,
}

/// A busy test machine is late, which is no reason to refuse rooms here, and would starve one of low priority.
pub const ON_A_BUSY_MACHINE: [(&str, &str); 2] = [("RUNHOST_HEAVY_ROOM_MS", "0"), ("RUNHOST_TOO_SLOW_MS", "100000")];

impl Process {
    pub fn start(role: &str, data: &Path, port: u16, more: &[&str]) -> Self {
        Self::with_variables(role, data, port, more, &[])
    }

    pub fn with_variables(role: &str, data: &Path, port: u16, more: &[&str], variables: &[(&str, &str)]) -> Self {
        let mut command = command(&[]);
        command.envs(ON_A_BUSY_MACHINE).envs(variables.iter().copied());
        Self::spawn(command, role, data, port, more)
    }

    /// From a copy of the binary that differs by a byte at its end, and so is another build.
    pub fn of_another_build(role: &str, data: &Path, more: &[&str]) -> Self {
        std::fs::create_dir_all(data).unwrap();
        // By a child, since a file that this process has open for writing could be inherited, and then can't be run.
        let copy = data.join("runhost");
        let copying =
            Command::new("sh").args(["-c", "cp \"$0\" \"$1\" && echo >> \"$1\""]).args([&binary(), &copy]).status();
        assert!(copying.unwrap().success());
        let mut command = Command::new(copy);
        command.env("RUNHOST_ROOM_SECRET", SECRET).envs(ON_A_BUSY_MACHINE);
        Self::spawn(command, role, data, 0, more)
    }

    /// With one of `prlimit`'s limits from the start.
    pub fn limited(role: &str, data: &Path, port: u16, limit: &str) -> Self {
        let mut command = command(&["prlimit", limit]);
        // Or, with many cores, malloc's arenas and the threads' stacks would use up a limit on addresses first.
        command.envs(ON_A_BUSY_MACHINE).env("MALLOC_ARENA_MAX", "2").env("TOKIO_WORKER_THREADS", "2");
        Self::spawn(command, role, data, port, &["--threads", "2"])
    }

    pub fn set_limit(&self, limit: &str) {
        assert!(Command::new("prlimit").args([limit, "--pid", &self.id()]).status().unwrap().success());
    }

    fn spawn(mut command: Command, role: &str, data: &Path, port: u16, more: &[&str]) -> Self {
        std::fs::create_dir_all(data).unwrap();
        let log = std::fs::OpenOptions::new().create(true).append(true).open(data.join("log")).unwrap();
        command.args([role, "--port", &port.to_string(), "--data"]).arg(data).args(more);
        let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let url = line
            .trim()
            .strip_prefix("listening on ")
            .unwrap_or_else(|| panic!("{}", std::fs::read_to_string(data.join("log")).unwrap()));
        Self { url: url.to_owned(), child }
    }

    pub fn api(&self) -> Http {
        Http::new(format!("{}/api/v1", self.url), KEY)
    }

    pub fn rooms(&self) -> Http {
        Http::new(&self.url, SECRET)
    }

    /// How many runs it has rebuilt from a snapshot, and how many from the start. `token` is that of its metrics.
    pub async fn rebuilds(&self, token: &str) -> [u32; 2] {
        let metrics =
            Http::new(&self.url, token).request("GET", "/metrics").send().await.unwrap().text().await.unwrap();
        ["snapshot", "start"].map(|from| {
            let name = format!("runhost_rebuilds_total{{from=\"{from}\"}} ");
            metrics.lines().find_map(|line| line.strip_prefix(&name)).unwrap().parse().unwrap()
        })
    }

    pub fn id(&self) -> String {
        self.child.id().to_string()
    }

    pub fn terminate(&self) {
        self.signal("TERM");
    }

    pub fn signal(&self, name: &str) {
        assert!(Command::new("sh").args(["-c", "kill -$1 $0", &self.id(), name]).status().unwrap().success());
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        self.child.try_wait().unwrap().and_then(|status| status.code())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
