//! The real clock, disk and network, as `runhost-hosting` asks for them.

use std::io::{BufRead, BufReader};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, LazyLock, mpsc};
use std::time::Duration;

use parking_lot::Mutex;
use reqwest::header::CONTENT_TYPE;
use runhost_hosting::{Answer, Build, Disk, Machine, Request, RequestBody};
use runhost_protocol::moving::Mark;
use runhost_protocol::rooms::CONFIRMATION_HEADER;
use runhost_protocol::{Millis, bounds};
use runhost_service::{Clock, http_client, request_failure};
use tokio::sync::{Semaphore, oneshot};

use crate::data_folder::DataFolder;

/// So that one slow sync doesn't hold up every run, and few descriptors are ever open.
const DISK_THREADS: usize = 4;
const REPORT_TIMEOUT: Duration = Duration::from_secs(10);
const JOURNAL_TIMEOUT: Duration = Duration::from_secs(120);

/// The program's own file says which build it is, as no version number could. It is read at the start, before an
/// upgrade can have replaced it.
static BUILD: LazyLock<Option<Build>> = LazyLock::new(|| {
    let file = std::env::current_exe().and_then(std::fs::File::open).ok()?;
    let (mut file, mut mark) = (BufReader::with_capacity(1 << 18, file), Mark::default());
    while let bytes @ [_, ..] = file.fill_buf().ok()? {
        let length = bytes.len();
        mark = mark.followed_by(bytes);
        file.consume(length);
    }
    Some(Build(mark.size << 32 | u64::from(mark.checksum)))
});

type DiskJob = Box<dyn FnOnce(&dyn Disk) + Send>;

#[derive(Clone)]
pub(crate) struct RealMachine {
    pub clock: Clock,
    /// Each room, report or request has one job here at most.
    disk_jobs: mpsc::Sender<DiskJob>,
    pub client: reqwest::Client,
    /// Apart, so that slow uploads hold no result up.
    result_places: Arc<Semaphore>,
    journal_places: Arc<Semaphore>,
}

impl RealMachine {
    pub fn start(folder: DataFolder, clock: Clock) -> anyhow::Result<Self> {
        LazyLock::force(&BUILD);
        let (disk_jobs, queue) = mpsc::channel::<DiskJob>();
        let shared = Arc::new((folder, Mutex::new(queue)));
        for _ in 0..DISK_THREADS {
            let shared = shared.clone();
            std::thread::Builder::new().name("disk".to_owned()).spawn(move || {
                let next = || shared.1.lock().recv().ok();
                std::iter::from_fn(next).for_each(|job| job(&shared.0));
            })?;
        }
        let [result_places, journal_places] =
            [bounds::REPORTS_AT_ONCE, bounds::UPLOADS_AT_ONCE].map(|most| Arc::new(Semaphore::new(most)));
        Ok(Self { clock, disk_jobs, client: http_client()?, result_places, journal_places })
    }

    pub fn queue_disk_job(&self, job: impl FnOnce(&dyn Disk) + Send + 'static) {
        self.disk_jobs.send(Box::new(job)).expect("the disk's threads last as long as their queue");
    }
}

impl Machine for RealMachine {
    fn build(&self) -> Option<Build> {
        *BUILD
    }

    fn now(&self) -> Millis {
        self.clock.now()
    }

    async fn sleep_until(&self, due: Millis) {
        self.clock.sleep_until(due).await;
    }

    async fn with_disk<T: Send + 'static>(&self, work: impl FnOnce(&dyn Disk) -> T + Send + 'static) -> T {
        let (done, outcome) = oneshot::channel();
        self.queue_disk_job(move |disk| _ = done.send(catch_unwind(AssertUnwindSafe(|| work(disk)))));
        outcome.await.expect("every job is run").unwrap_or_else(|panic| resume_unwind(panic))
    }

    async fn wait_for_upload(&self) -> impl Sized {
        self.journal_places.acquire().await
    }

    async fn send(&self, Request { url, token, body }: Request) -> Answer {
        let (request, _place) = match body {
            RequestBody::Result { json, confirmation } => {
                let request = self.client.post(url).header(CONTENT_TYPE, "application/json").body(json);
                let request = confirmation.into_iter().fold(request, |it, text| it.header(CONFIRMATION_HEADER, text));
                (request.timeout(REPORT_TIMEOUT), Some(self.result_places.acquire().await))
            }
            RequestBody::Journal(bytes) => (self.client.put(url).body(bytes).timeout(JOURNAL_TIMEOUT), None),
        };
        match request.bearer_auth(token).send().await {
            Ok(response) => Answer::Status(response.status().as_u16()),
            Err(error) => Answer::Nothing(request_failure(error)),
        }
    }
}
