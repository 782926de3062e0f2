//! Results on their way to the platform. Each is a letter on disk until it is taken.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use reqwest::{Client, RequestBuilder};
use runhost_protocol::{Millis, RunResult};
use runhost_rules::{ReportAnswer, ReportStep, next_report_step};
use runhost_service::{Clock, files, http_client, request_failure};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::Shared;
use crate::disk::{self, Destination, FORMAT, Folders, RunFiles, journal_beside, moved_to};

const REPORT_TIMEOUT: Duration = Duration::from_secs(10);
const JOURNAL_TIMEOUT: Duration = Duration::from_secs(120);
const KEPT_JOURNAL_BYTES: u64 = 1024 * 1024 * 1024;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Letter {
    format: u32,
    room: String,
    #[serde(flatten)]
    destination: Destination,
    report_for_s: f64,
    result: RunResult,
}

#[derive(Clone)]
pub(crate) struct Outbox {
    folders: Folders,
    client: Client,
    clock: Clock,
    waiting: Arc<AtomicUsize>,
    stopped: Arc<watch::Sender<bool>>,
}

impl Shared {
    /// Writes the result to disk, calls `stored`, reports it, and calls `settled`.
    pub(crate) fn report(
        &self,
        run: RunFiles,
        result: RunResult,
        stored: impl FnOnce() + Send + 'static,
        settled: impl FnOnce() + Send + 'static,
    ) {
        let (outbox, runtime, ended_at) = (self.outbox.clone(), self.runtime.clone(), self.config.clock.now());
        metrics::counter!("runhost_runs_ended_total", "outcome" => result.outcome.to_string()).increment(1);
        outbox.waiting.fetch_add(1, Ordering::Relaxed);
        self.disk.run(move || {
            let ticket = run.ticket();
            let report_for_s = ticket.opening.timing.report_for.as_secs_f64();
            let letter = Letter { format: FORMAT, room: ticket.room.clone(), destination: ticket.destination.clone(), report_for_s, result };
            let path = moved_to(&outbox.folders.outbox, run.ticket_path());
            if let Err(error) = disk::write_json(&path, &letter) {
                metrics::counter!("runhost_disk_errors_total").increment(1);
                tracing::error!(run = letter.result.run, %error, "the result can't be written: it is lost if this process stops before it is taken");
            }
            outbox.take_over(run.ticket_path());
            stored();
            runtime.spawn(outbox.deliver(path, letter, ended_at, settled));
        });
    }
}

impl Outbox {
    pub fn new(folders: Folders, clock: Clock) -> anyhow::Result<Self> {
        Ok(Self {
            folders,
            client: http_client()?,
            clock,
            waiting: Arc::default(),
            stopped: Arc::new(watch::Sender::new(false)),
        })
    }

    pub fn waiting(&self) -> usize {
        self.waiting.load(Ordering::Relaxed)
    }

    pub fn stop(&self) {
        self.stopped.send_replace(true);
    }

    /// Goes on with the letters that an earlier process left. Each gets its whole time again.
    ///
    /// `begin` is given each one's room and result, and answers with what to do once it has settled.
    pub fn resume<F: FnOnce() + Send + 'static>(&self, begin: impl Fn(&str, &RunResult) -> F) {
        for path in disk::json_files(&self.folders.outbox) {
            self.take_over(&moved_to(&self.folders.rooms, &path));
            match disk::read_json::<Letter>(&path) {
                Ok(letter) => {
                    let settled = begin(&letter.room, &letter.result);
                    self.waiting.fetch_add(1, Ordering::Relaxed);
                    tokio::spawn(self.clone().deliver(path, letter, self.clock.now(), settled));
                }
                Err(error) => {
                    tracing::error!(file = %path.display(), %error, "a result in the outbox can't be read; it is left there")
                }
            }
        }
    }

    /// A run with a letter is over: its journal follows the letter, and its ticket goes.
    fn take_over(&self, ticket: &Path) {
        let journal = journal_beside(ticket);
        let _ = fs::rename(&journal, moved_to(&self.folders.outbox, &journal));
        let _ = fs::remove_file(ticket);
    }

    async fn deliver(self, path: PathBuf, letter: Letter, ended_at: Millis, settled: impl FnOnce()) {
        let mut stopped = self.stopped.subscribe();
        let work = async {
            let report_for = Millis::from_secs_f64(letter.report_for_s);
            let taken = self.send_until_settled(|| letter.report(&self.client), ended_at, report_for).await;
            let (run, journal) = (&letter.result.run, journal_beside(&path));
            if let Err(why) = taken {
                let kept = moved_to(&self.folders.kept, &path);
                let moved = fs::rename(&path, &kept).or_else(|_| disk::write_json(&kept, &letter));
                let _ = fs::rename(&journal, journal_beside(&kept));
                tracing::error!(run, why, file = %kept.display(), kept = moved.is_ok(), "the result was not taken; `runhost resend` sends it again");
                return settled();
            }
            settled();
            let uploaded =
                match (&letter.destination.journal_url, tokio::fs::read(&journal).await.map(bytes::Bytes::from)) {
                    (Some(url), Ok(bytes)) => {
                        let uploaded = self
                            .send_until_settled(
                                || letter.upload(&self.client, url, bytes.clone()),
                                self.clock.now(),
                                report_for,
                            )
                            .await;
                        uploaded
                            .inspect_err(|why| {
                                tracing::warn!(run, why, "the journal was not taken; it stays in `journals`")
                            })
                            .is_ok()
                    }
                    _ => false,
                };
            let _ = if uploaded {
                fs::remove_file(&journal)
            } else {
                fs::rename(&journal, moved_to(&self.folders.journals, &journal))
            };
            let _ = fs::remove_file(&path);
            if !uploaded {
                files::trim_folder(&self.folders.journals, KEPT_JOURNAL_BYTES, |_| true);
            }
        };
        tokio::select! {
            () = work => {}
            _ = stopped.wait_for(|stopped| *stopped) => {}
        }
        self.waiting.fetch_sub(1, Ordering::Relaxed);
    }

    async fn send_until_settled(
        &self,
        request: impl Fn() -> RequestBuilder,
        from: Millis,
        patience: Millis,
    ) -> Result<(), String> {
        let mut sends = 0;
        loop {
            let (answer, words) = send(request()).await;
            sends += 1;
            match next_report_step(answer, sends, self.clock.now().since(from), patience) {
                ReportStep::Taken => return Ok(()),
                ReportStep::Refused => return Err(format!("it was refused with {words}")),
                ReportStep::SendAgainAt(at) => self.clock.sleep_until(from + at).await,
                ReportStep::GiveUpAt(at) => {
                    self.clock.sleep_until(from + at).await;
                    return Err(format!("it was given up after {sends} tries; the last got {words}"));
                }
            }
        }
    }
}

impl Letter {
    fn report(&self, client: &Client) -> RequestBuilder {
        client
            .post(&self.destination.report_url)
            .bearer_auth(&self.destination.report_token)
            .json(&self.result)
            .timeout(REPORT_TIMEOUT)
    }

    fn upload(&self, client: &Client, url: &str, journal: bytes::Bytes) -> RequestBuilder {
        client.put(url).bearer_auth(&self.destination.report_token).body(journal).timeout(JOURNAL_TIMEOUT)
    }
}

async fn send(request: RequestBuilder) -> (ReportAnswer, String) {
    match request.send().await {
        Ok(response) => (ReportAnswer::Status(response.status().as_u16()), format!("status {}", response.status())),
        Err(error) => (ReportAnswer::Nothing, format!("no answer: {}", request_failure(error))),
    }
}

/// Sends each kept result of a data folder once more, and removes those that are taken. Says what became of each.
pub async fn resend_kept(data: &Path) -> anyhow::Result<Vec<(PathBuf, Result<(), String>)>> {
    let kept = data.join("outbox/kept");
    anyhow::ensure!(kept.is_dir(), "{} is not a game server's data folder", data.display());
    let client = http_client()?;
    let mut outcomes = Vec::new();
    for path in disk::json_files(&kept) {
        let outcome = async {
            let letter: Letter = disk::read_json(&path).map_err(|error| format!("it can't be read: {error}"))?;
            let taken =
                |(answer, words)| if let ReportAnswer::Status(200..=299) = answer { Ok(()) } else { Err(words) };
            taken(send(letter.report(&client)).await)?;
            let journal = journal_beside(&path);
            if let Some((url, bytes)) = letter.destination.journal_url.as_ref().zip(fs::read(&journal).ok()) {
                taken(send(letter.upload(&client, url, bytes.into())).await)
                    .map_err(|why| format!("the result was taken, but its journal got {why}"))?;
            }
            let _ = fs::remove_file(journal);
            fs::remove_file(&path).map_err(|error| error.to_string())
        };
        let outcome = outcome.await;
        outcomes.push((path, outcome));
    }
    Ok(outcomes)
}
