//! What one real API process can take, from simulated game servers.

mod servers;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use bytes::Bytes;
use futures_util::future::try_join_all;
use runhost_protocol::moving::{Batch, Mark, Piece, Receipt, Receipts};
use runhost_protocol::rooms::RunOrder;
use runhost_protocol::{Digest, RELEASE};
use serde_json::{Value, json};

use servers::Servers;

const KEY: &str = "an api key for a benchmark";
const SECRET: &str = "a room secret for a benchmark";
const SEATS: u32 = 4;
/// Requests of the backend at once.
const CALLERS: usize = 16;
const MEASURED_FOR: Duration = Duration::from_secs(20);

/// What the reference room ships, and how many such rooms a server has.
const PIECE_BYTES: usize = 4000;
const PIECE_EVERY_S: f64 = 0.8;
const SNAPSHOT_BYTES: usize = 40 * 1024;
const SNAPSHOT_EVERY_S: f64 = 10.0;
const RUNS_A_SERVER: usize = 100;
const SHIPPING_SERVERS: usize = 8;

struct Process {
    child: Child,
    url: String,
    client: reqwest::Client,
    _data: tempfile::TempDir,
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Process {
    fn start(runhost: &Path) -> anyhow::Result<Arc<Self>> {
        let (data, mut command) = (tempfile::TempDir::new()?, Command::new(runhost));
        command.args(["api", "--port", "0", "--log", "warn", "--data"]).arg(data.path());
        let mut child =
            command.env("RUNHOST_API_KEY", KEY).env("RUNHOST_ROOM_SECRET", SECRET).stdout(Stdio::piped()).spawn()?;
        let line = BufReader::new(child.stdout.as_mut().context("it has no output")?).lines().next();
        let url = line.context("the API didn't start")??.replace("listening on ", "") + "/api/v1";
        Ok(Arc::new(Self { child, url, client: runhost_service::http_client()?, _data: data }))
    }

    async fn get(&self, path: &str) -> anyhow::Result<Value> {
        Ok(self
            .client
            .get(format!("{}{path}", self.url))
            .bearer_auth(KEY)
            .send()
            .await?
            .error_for_status()?
            .json()
            .await?)
    }

    async fn open_run(&self, number: usize) -> anyhow::Result<()> {
        let seats: Vec<_> = (0..SEATS).map(|seat| json!({"account": format!("{number}-{seat}")})).collect();
        let request =
            self.client.post(format!("{}/runs", self.url)).json(&json!({"mission": "hold-out", "seats": seats}));
        let answer = request.bearer_auth(KEY).send().await?;
        ensure!(answer.status() == 201, "a run was refused: {}", answer.text().await?);
        Ok(answer.bytes().await.map(drop)?)
    }

    async fn report(&self, order: &RunOrder) -> anyhow::Result<()> {
        let seat = |(seat, spec): (usize, &runhost_protocol::SeatSpec)| {
            json!({
                "seat": seat, "account": spec.account, "team": 0, "bot": false, "scores": {}, "connectedS": 300, "idleS": 0,
                "teamDamage": 0, "worstTeamDamageShare": 0, "teamKills": 0, "votedOut": false, "outsideYesVotes": 0, "sabotage": 0,
            })
        };
        let result = json!({
            "run": order.id, "mission": "hold-out", "version": "1.0.0", "digest": Digest::of(b""), "params": {}, "guest": false,
            "outcome": "complete", "durationS": 300, "attempts": 1, "scores": {},
            "seats": order.seats.iter().enumerate().map(seat).collect::<Vec<_>>(),
        });
        self.client
            .post(&order.report_url)
            .bearer_auth(&order.report_token)
            .json(&result)
            .send()
            .await?
            .error_for_status()?;
        Ok(())
    }

    /// Starts the servers, and opens this many runs on them.
    async fn fill(self: &Arc<Self>, count: usize, runs: usize) -> anyhow::Result<Arc<Servers>> {
        let servers = Servers::start(count, self)?;
        while self.get("/servers").await?["servers"].as_array().map_or(0, Vec::len) < count {
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
        in_turns(|number| number < runs, async |number| self.open_run(number).await).await?;
        Ok(servers)
    }

    /// In seconds, where the system says.
    fn cpu(&self) -> Option<f64> {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id())).ok()?;
        stat.rsplit(") ")
            .next()?
            .split(' ')
            .skip(11)
            .take(2)
            .map(|ticks| Some(ticks.parse::<f64>().ok()? / 100.0))
            .sum()
    }
}

/// Gives how long each took, in order of that.
async fn in_turns(
    goes_on: impl Fn(usize) -> bool,
    work: impl AsyncFn(usize) -> anyhow::Result<()>,
) -> anyhow::Result<Vec<Duration>> {
    let next = AtomicUsize::new(0);
    let caller = async |_| {
        let mut times = Vec::new();
        while let Some(number) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&number| goes_on(number)) {
            let started = Instant::now();
            work(number).await?;
            times.push(started.elapsed());
        }
        anyhow::Ok(times)
    };
    let mut times = try_join_all((0..CALLERS).map(caller)).await?.concat();
    times.sort();
    Ok(times)
}

#[tokio::main(flavor = "current_thread")]
pub async fn in_a_fleet(runhost: &Path, count: usize, runs: usize) -> anyhow::Result<()> {
    let (api, started) = (Process::start(runhost)?, Instant::now());
    let servers = api.fill(count, runs).await?;
    println!("opening {runs} runs on {count} servers: {:.0} a second", runs as f64 / started.elapsed().as_secs_f64());
    let counts = || [&servers.beats, &servers.failed_beats, &servers.listings].map(|it| it.swap(0, Ordering::Relaxed));
    let tell = |cpu_before: Option<f64>| {
        let cores =
            api.cpu().zip(cpu_before).map_or(f64::NAN, |(after, before)| (after - before) / MEASURED_FOR.as_secs_f64());
        let [beats, failed, listings] = counts();
        println!("  the API takes {cores:.2} cores; {beats} heartbeats, {failed} that failed, and {listings} listings");
    };
    let (cpu, _) = (api.cpu(), counts());
    tokio::time::sleep(MEASURED_FOR).await;
    println!("at rest:");
    tell(cpu);

    let (cpu, started) = (api.cpu(), Instant::now());
    let turn_over = async |number: usize| {
        let ended = servers.each[number % count].lock().end_oldest();
        api.report(&ended.context("a server has no run left")?).await?;
        api.open_run(runs + number).await
    };
    let times = in_turns(|_| started.elapsed() < MEASURED_FOR, turn_over).await?;
    let [median, p99] = [50, 99].map(|percent| times[times.len() * percent / 100].as_millis());
    let rate = times.len() as f64 / started.elapsed().as_secs_f64();
    println!("ending a run and opening another: {rate:.0} a second; {median} ms at the median, {p99} ms at 99%");
    tell(cpu);
    ensure!(api.get("/runs?status=lost").await?["runs"] == json!([]), "runs were lost");
    Ok(())
}

/// It doesn't compress, as a snapshot doesn't and a journal hardly does.
fn noise(size: usize) -> Vec<u8> {
    std::iter::repeat_with(runhost_service::random_seed)
        .flat_map(|seed| (seed as u32).to_le_bytes())
        .take(size)
        .collect()
}

/// Each server ships its next batch as soon as the last is taken, with the snapshots that would go with it.
#[tokio::main(flavor = "current_thread")]
pub async fn shipping(runhost: &Path) -> anyhow::Result<()> {
    let api = Process::start(runhost)?;
    let servers = api.fill(SHIPPING_SERVERS, SHIPPING_SERVERS * RUNS_A_SERVER).await?;
    let (bytes, snapshot) = (noise(64 * PIECE_BYTES), Bytes::from(noise(SNAPSHOT_BYTES)));
    let ship = async |runs: &mut [(String, RunOrder, Mark)], size_of: &dyn Fn(usize) -> usize| {
        let piece = |(index, (room, _, mark)): (usize, &mut (String, RunOrder, Mark))| {
            let bytes = bytes[..size_of(index)].to_vec();
            let after = std::mem::replace(mark, mark.followed_by(&bytes));
            Piece { room: room.clone(), after, starts_over: false, bytes, movable: true }
        };
        let batch = Batch {
            release: RELEASE.to_owned(),
            draining: false,
            pieces: runs.iter_mut().enumerate().map(piece).collect(),
        };
        let request = api.client.post(format!("{}/journals", api.url)).bearer_auth(SECRET).json(&batch);
        let Receipts { receipts } = request.send().await?.error_for_status()?.json().await?;
        ensure!(receipts.into_iter().eq(runs.iter().map(|(.., mark)| Receipt::Stored(*mark))), "a piece was not taken");
        Ok(())
    };
    let mut all = Vec::new();
    for server in &servers.each {
        let mut runs: Vec<_> =
            server.lock().rooms.iter().map(|(room, it)| (room.clone(), it.clone(), Mark::default())).collect();
        // They are of all ages, so that their journals are rolled up at different times.
        for some in runs.chunks_mut(64) {
            ship(some, &|index| (index + 1) * PIECE_BYTES).await?;
        }
        all.push(runs);
    }

    let started = Instant::now();
    let keep_shipping = async |mut runs: Vec<(String, RunOrder, Mark)>| {
        let (mut pieces, mut snapshots) = (0, 0);
        while started.elapsed() < MEASURED_FOR {
            ship(&mut runs, &|_| PIECE_BYTES).await?;
            pieces += runs.len();
            while (snapshots as f64) < pieces as f64 * PIECE_EVERY_S / SNAPSHOT_EVERY_S {
                let (_, order, _) = &runs[snapshots % runs.len()];
                let request = api.client.put(order.snapshot_url.as_deref().unwrap_or_default()).body(snapshot.clone());
                request.bearer_auth(&order.report_token).send().await?.error_for_status()?;
                snapshots += 1;
            }
        }
        anyhow::Ok(pieces)
    };
    let pieces: usize = try_join_all(all.into_iter().map(keep_shipping)).await?.into_iter().sum();
    let rate = pieces as f64 / started.elapsed().as_secs_f64();
    println!(
        "{rate:.0} pieces a second with their snapshots, which is {:.0} live reference rooms",
        rate * PIECE_EVERY_S
    );
    Ok(())
}
