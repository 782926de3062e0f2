//! A level's saves: read from the API as a player joins, and written there as it leaves.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use runhost_protocol::progress::{SaveAnswer, SaveRequest, SaveWrite};
use runhost_protocol::{ErrorBody, ErrorCode, JsonText, Millis};
use runhost_service::{Clock, request_failure};
use tokio::sync::watch;

const TIMEOUT: Duration = Duration::from_secs(4);
/// Between the tries of a write.
const PAUSES_S: [u64; 6] = [1, 2, 5, 15, 60, 300];

/// The writes that are under way, for each URL and account, the oldest first.
type Unwritten = BTreeMap<(String, String), Vec<SaveWrite>>;

pub(crate) struct Saves {
    client: reqwest::Client,
    clock: Clock,
    unwritten: watch::Sender<Unwritten>,
}

impl Saves {
    pub fn new(client: reqwest::Client, clock: Clock) -> Self {
        Self { client, clock, unwritten: Default::default() }
    }

    async fn ask(&self, url: &str, request: SaveRequest) -> Result<SaveAnswer, String> {
        let request = self.client.post(url).json(&request).timeout(TIMEOUT);
        async { request.send().await?.error_for_status()?.json().await }.await.map_err(request_failure)
    }

    /// A player who comes straight back gets what it left with.
    pub async fn read(&self, url: &str, account: &str) -> Result<Option<JsonText>, ErrorBody> {
        if let Some(last) = self.unwritten.borrow().get(&(url.to_owned(), account.to_owned())).and_then(|it| it.last())
        {
            return Ok(Some(last.value.clone().into()));
        }
        let answer = self.ask(url, SaveRequest { account: account.to_owned(), write: None }).await;
        answer.map(|answer| answer.save).map_err(|_| ErrorCode::Unavailable.because("your save can't be read just now"))
    }

    /// Gives the work of sending it, unless an earlier write's will.
    pub fn write(
        self: &Arc<Self>,
        url: String,
        account: String,
        write: SaveWrite,
    ) -> Option<impl Future<Output = ()> + use<>> {
        let (key, mut is_first) = ((url, account), false);
        self.unwritten.send_modify(|all| {
            is_first = !all.contains_key(&key);
            all.entry(key.clone()).or_default().push(write.clone());
        });
        let saves = self.clone();
        is_first.then_some(async move {
            let mut next = Some(write);
            while let Some(write) = next.take() {
                saves.insist(&key.0, SaveRequest { account: key.1.clone(), write: Some(write) }).await;
                saves.unwritten.send_modify(|all| {
                    let rest: Vec<_> = all.remove(&key).into_iter().flatten().skip(1).collect();
                    next = rest.first().cloned();
                    all.extend(next.is_some().then(|| (key.clone(), rest)));
                });
            }
        })
    }

    async fn insist(&self, url: &str, request: SaveRequest) {
        let mut pauses = PAUSES_S.into_iter();
        while let Err(why) = self.ask(url, request.clone()).await {
            let Some(pause) = pauses.next() else { return tracing::error!(why, "a level's save is lost") };
            self.clock.sleep(Millis::from_secs(pause)).await;
        }
    }

    pub fn any_is_unwritten(&self) -> bool {
        !self.unwritten.borrow().is_empty()
    }

    /// Waits for them, but not for long.
    pub async fn settle(&self) {
        let _ = tokio::time::timeout(TIMEOUT / 2, self.unwritten.subscribe().wait_for(BTreeMap::is_empty)).await;
    }
}
