//! Results on their way to the platform. Each is a letter on disk until it is taken.
//!
//! A result is stored before it is sent: a crash in between would otherwise let the run go on to a second one. Only a
//! disk that stays broken makes it go unstored, since by then it is more likely to be lost than doubled.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use runhost_protocol::{Millis, bounds};
use runhost_rules::{ReportAnswer, ReportStep, next_report_step};

use crate::machine::{Answer, Disk, Machine, Request, RequestBody};
use crate::records::{Letter, RecordError};
use crate::scanning::{FoundLetter, read_letter};
use crate::storage::{Append, Folder, RunFiles, count_disk_error};

/// A run that has its result, of which nothing may be on disk yet.
pub struct Ended {
    pub files: RunFiles,
    pub(crate) letter: Letter,
    pub(crate) end_of_journal: Option<Append>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The result is on disk or with the platform, so players may hear of it.
    Safe,
    /// It was taken or refused, or `reportForS` is over. The room may close.
    Settled,
    /// It is in `kept`, where it can wait for another process as well as for this one.
    Kept,
    /// The run has gone on on another server, so this is not its result, and nobody is to hear of it.
    Superseded,
}

#[derive(Debug, thiserror::Error)]
pub enum ResendError {
    #[error(transparent)]
    Letter(#[from] RecordError),
    #[error("{0}")]
    NotTaken(Answer),
    #[error("the result was taken, but its journal got {0}")]
    JournalNotTaken(Answer),
    #[error("it was taken, but its files can't be removed: {0}")]
    Disk(#[from] io::Error),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Result,
    Journal,
}

enum Verdict {
    Taken,
    Refused(Answer),
    TimeIsUp(Answer),
}

struct Delivery<'a, M, P> {
    machine: &'a M,
    progress: P,
    files: RunFiles,
    letter: Arc<Letter>,
    /// Where the letter belongs.
    folder: Folder,
    /// What the disk still lacks.
    unwritten: Unwritten,
}

#[derive(Clone, Default)]
struct Unwritten {
    letter: bool,
    end_of_journal: Option<Append>,
}

/// Stores the result, and returns once the platform has taken or refused it.
pub async fn report(machine: &impl Machine, ended: Ended, progress: impl Fn(Progress)) {
    let Ended { files, letter, end_of_journal } = ended;
    metrics::counter!("runhost_runs_ended_total", "outcome" => letter.result.outcome.to_string()).increment(1);
    let unwritten = Unwritten { letter: true, end_of_journal };
    Delivery { machine, progress, files, letter: Arc::new(letter), folder: Folder::Outbox, unwritten }.deliver().await;
}

/// Goes on with a letter that an earlier process left. It gets its whole time again.
pub async fn resume(machine: &impl Machine, found: FoundLetter, progress: impl Fn(Progress)) {
    let FoundLetter { files, letter, folder } = found;
    // That process may have died before the letter was synced.
    let unwritten = Unwritten { letter: true, end_of_journal: None };
    Delivery { machine, progress, files, letter: Arc::new(letter), folder, unwritten }.deliver().await;
}

/// Sends a kept letter once, and removes it if it is taken.
pub async fn resend(machine: &impl Machine, files: RunFiles) -> Result<(), ResendError> {
    let (own, folder) = (files.clone(), Folder::Kept);
    let letter = Arc::new(machine.with_disk(move |disk| read_letter(disk, &own, folder)).await?);
    let delivery = Delivery { machine, progress: |_| {}, files, letter, folder, unwritten: Unwritten::default() };
    let taken = |answer| match answer {
        None | Some(Answer::Status(200..=299)) => Ok(()),
        Some(answer) => Err(answer),
    };
    taken(delivery.send(Part::Result).await).map_err(ResendError::NotTaken)?;
    taken(delivery.send(Part::Journal).await).map_err(ResendError::JournalNotTaken)?;
    Ok(delivery.with_files(|files, disk| files.finish(disk, false)).await?)
}

impl<M: Machine, P: Fn(Progress)> Delivery<'_, M, P> {
    async fn deliver(mut self) {
        let (run, kept) = (self.letter.result.run.clone(), self.files.record(Folder::Kept));
        let ended_at = self.machine.now();
        if let Err(error) = self.store_in(bounds::WRITE_TRIES).await {
            tracing::error!(run, %error, "the result can't be written: it may be lost if this process stops too soon");
        }
        let mut verdict = self.insist(Part::Result, ended_at).await;
        if let Verdict::TimeIsUp(answer) = &verdict {
            let why = answer.to_string();
            tracing::error!(run, why, file = kept, "the result was not taken in time; it is sent until it is");
            self.keep(false).await;
            (self.progress)(Progress::Settled);
            let Some(last) = self.insist_for_ever().await else { return };
            verdict = last;
        }
        if matches!(verdict, Verdict::Refused(Answer::Status(410))) && self.letter.destination.ship_url.is_some() {
            tracing::warn!(run, "the run has gone on on another server; this one's result is dropped");
            (self.progress)(Progress::Superseded);
            (self.progress)(Progress::Settled);
            return self.remove_files(false).await;
        }
        if let Verdict::Refused(answer) = verdict {
            let why = answer.to_string();
            tracing::error!(run, why, file = kept, "the result was refused; `runhost resend` sends it again");
            self.keep(true).await;
            (self.progress)(Progress::Settled);
            // This process holds the only copy until then.
            let _ = self.store_in(u32::MAX).await;
            return;
        }
        (self.progress)(Progress::Safe);
        (self.progress)(Progress::Settled);

        let keeps_journal = match self.insist(Part::Journal, self.machine.now()).await {
            Verdict::Taken => self.letter.destination.journal_url.is_none(),
            Verdict::Refused(answer) | Verdict::TimeIsUp(answer) => {
                tracing::warn!(run, why = answer.to_string(), "the journal was not taken; it stays in `journals`");
                true
            }
        };
        self.remove_files(keeps_journal).await;
    }

    async fn remove_files(&self, keeps_journal: bool) {
        for _ in 0..bounds::WRITE_TRIES {
            if self.with_files(move |files, disk| files.finish(disk, keeps_journal)).await.is_ok() {
                return;
            }
            self.machine.sleep(bounds::WRITE_PAUSE).await;
        }
        tracing::error!(
            run = self.letter.result.run,
            "a reported run's files can't be removed; the next start reports it again"
        );
    }

    async fn insist(&mut self, part: Part, since: Millis) -> Verdict {
        let report_for = Millis::from_secs_f64(self.letter.report_for_s);
        let mut sends = 0;
        loop {
            let _ = self.store().await;
            let Some(answer) = self.send(part).await else { return Verdict::Taken };
            sends += 1;
            match next_report_step(ReportAnswer::from(&answer), sends, self.machine.now().since(since), report_for) {
                ReportStep::Taken => return Verdict::Taken,
                ReportStep::Refused => return Verdict::Refused(answer),
                ReportStep::SendAgainAt(at) => self.machine.sleep_until(since + at).await,
                ReportStep::GiveUpAt(at) => {
                    self.machine.sleep_until(since + at).await;
                    return Verdict::TimeIsUp(answer);
                }
            }
        }
    }

    /// `None` once an operator has sent the letter, or removed it.
    async fn insist_for_ever(&mut self) -> Option<Verdict> {
        loop {
            self.machine.sleep(bounds::REPORT_PAUSE).await;
            let _ = self.store().await;
            let size = self.with_files(|files, disk| disk.size(&files.record(Folder::Kept))).await;
            if !self.unwritten.letter && matches!(size, Ok(None)) {
                return None;
            }
            match self.send(Part::Result).await? {
                Answer::Status(200..=299) => return Some(Verdict::Taken),
                answer @ Answer::Status(400..=499) => return Some(Verdict::Refused(answer)),
                _ => {}
            }
        }
    }

    /// `None` if there is no such part, or nowhere to send it.
    async fn send(&self, part: Part) -> Option<Answer> {
        let destination = &self.letter.destination;
        let _place = if part == Part::Journal { Some(self.machine.wait_for_upload().await) } else { None };
        let (url, body) = match part {
            Part::Result => {
                let json = serde_json::to_vec(&self.letter.result).expect("every key is a string").into();
                let confirmation = self.with_files(|files, disk| files.read_confirmation(disk)).await;
                (destination.report_url.clone(), RequestBody::Result { json, confirmation })
            }
            Part::Journal => match (destination.journal_url.clone()?, self.read_journal().await) {
                (url, Ok(journal)) => (url, RequestBody::Journal(journal?)),
                (_, Err(error)) => return Some(Answer::Nothing(format!("it can't be read: {error}"))),
            },
        };
        Some(self.machine.send(Request { url, token: destination.report_token.clone(), body }).await)
    }

    /// Whole, even if the disk has not taken its end.
    async fn read_journal(&self) -> io::Result<Option<Bytes>> {
        let end = self.unwritten.end_of_journal.clone();
        let read = self.with_files(move |files, disk| {
            let Some(folder) = files.journal_folder(disk)? else { return Ok(None) };
            let mut journal = disk.read(&files.journal(folder))?;
            if let Some(end) = end {
                journal.truncate(end.offset as usize);
                journal.extend_from_slice(&end.bytes);
            }
            Ok(Some(journal.into()))
        });
        read.await
    }

    async fn keep(&mut self, refused: bool) {
        Arc::make_mut(&mut self.letter).refused = refused;
        (self.folder, self.unwritten.letter) = (Folder::Kept, true);
        let _ = self.store().await;
    }

    async fn store_in(&mut self, tries: u32) -> io::Result<()> {
        for _ in 1..tries {
            if self.store().await.is_ok() {
                return Ok(());
            }
            self.machine.sleep(bounds::WRITE_PAUSE).await;
        }
        self.store().await
    }

    /// Writes what the disk lacks. Only the letter's failure is an error.
    async fn store(&mut self) -> io::Result<()> {
        if !self.unwritten.letter && self.unwritten.end_of_journal.is_none() {
            return Ok(());
        }
        let (letter, folder, mut unwritten) = (self.letter.clone(), self.folder, self.unwritten.clone());
        let (stored, unwritten) = self
            .with_files(move |files, disk| {
                // The journal first, so that a letter can be made again from it.
                unwritten.end_of_journal.take_if(|end| match files.journal_folder(disk) {
                    Ok(Some(folder)) => files.append(disk, folder, end).is_ok(),
                    found => found.is_ok(),
                });
                let stored = if unwritten.letter { files.store_letter(disk, folder, &letter) } else { Ok(()) };
                if stored.is_ok() {
                    unwritten.letter = false;
                    // What fails here is done again before the letter goes.
                    let _ = files.gather_in(disk, folder);
                }
                (stored, unwritten)
            })
            .await;
        self.unwritten = unwritten;
        stored.inspect_err(|_| count_disk_error())?;
        (self.progress)(Progress::Safe);
        if folder == Folder::Kept {
            (self.progress)(Progress::Kept);
        }
        Ok(())
    }

    async fn with_files<T: Send + 'static>(&self, work: impl FnOnce(&RunFiles, &dyn Disk) -> T + Send + 'static) -> T {
        let files = self.files.clone();
        self.machine.with_disk(move |disk| work(&files, disk)).await
    }
}

impl From<&Answer> for ReportAnswer {
    fn from(answer: &Answer) -> Self {
        match answer {
            Answer::Status(status) => Self::Status(*status),
            Answer::Nothing(_) => Self::Nothing,
        }
    }
}
