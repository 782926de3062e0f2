//! One attempt to get a link: which transport to try, and asking the API where the run has gone.

use std::pin::pin;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::time::{Instant, sleep, timeout};

use super::SessionOptions;
use crate::files::{Found, find};
use crate::join_url::JoinUrl;
use crate::link::{Link, Lost, Transport, WebSocket, WebTransport};
use crate::refusal::{Reason, Refusal};

/// A handshake of three round trips, and a lost packet or two.
const UDP_WITHIN: Duration = Duration::from_secs(2);
const CONNECT_WITHIN: Duration = Duration::from_secs(6);
/// A server that hasn't answered by then may be gone, and the API is asked meanwhile.
const FIND_AFTER: Duration = Duration::from_millis(500);
/// How much longer the API is given once the server has failed.
const LAST_WAIT: Duration = Duration::from_millis(1500);
/// Many deployments keep their API from players. Then the server's own word that the room is gone must do.
const LONGEST_UNANSWERED: Duration = Duration::from_secs(10);

/// What the attempts so far have learnt.
#[derive(Clone)]
pub(super) struct Dialler {
    pub url: JoinUrl,
    pub find_url: Option<String>,
    pub options: SessionOptions,
    /// WebTransport has failed, and it isn't known that the whole server was away.
    pub udp_seems_blocked: bool,
    /// The server has said that it has no such room: since when the API has had nothing to say of that.
    pub missing_since: Option<Instant>,
}

pub(super) enum Failure {
    ForNow(Lost),
    ForGood(Refusal),
}

impl Dialler {
    pub fn go_to(&mut self, url: JoinUrl) {
        (self.url, self.udp_seems_blocked, self.missing_since) = (url, false, None);
    }

    pub async fn attempt(mut self, wait: Duration) -> (Self, Result<Link, Failure>) {
        sleep(wait).await;
        let outcome = match self.find_url.clone().filter(|_| !wait.is_zero()) {
            None => self.dial().await.map_err(Failure::ForNow),
            Some(find_url) if self.missing_since.is_some() => {
                self.heed(find(&find_url).await, Lost::because("the room is gone")).await
            }
            Some(find_url) => self.dial_and_ask(&find_url).await,
        };
        (self, outcome)
    }

    /// Either may be the one that is silent, so neither is waited for long.
    async fn dial_and_ask(&mut self, find_url: &str) -> Result<Link, Failure> {
        let home = self.url.clone();
        let mut asking = pin!(sleep(FIND_AFTER).then(|()| find(find_url)).fuse());
        let (found, lost) = {
            let (mut dialling, mut answer) = (pin!(self.dial()), None);
            loop {
                tokio::select! {
                    dialled = &mut dialling => match (dialled, answer) {
                        (Ok(link), _) => return Ok(link),
                        (Err(lost), Some(found)) => break (found, lost),
                        (Err(lost), None) => break (timeout(LAST_WAIT, asking).await.unwrap_or(Found::NoAnswer), lost),
                    },
                    found = &mut asking => match found {
                        Found::At(url) if url.socket.path() != home.socket.path() => break (Found::At(url), Lost::because("")),
                        found => answer = Some(found),
                    },
                }
            }
        };
        self.heed(found, lost).await
    }

    async fn heed(&mut self, found: Found, lost: Lost) -> Result<Link, Failure> {
        let gone = |why: String| Err(Failure::ForGood(Reason::NoSuchRoom.because(why)));
        match found {
            Found::At(url) => {
                self.go_to(url);
                return self.dial().await.map_err(Failure::ForNow);
            }
            Found::Gone { why, may_come_back } if !may_come_back || self.missing_since.is_some() => return gone(why),
            Found::NoAnswer if self.missing_since.is_some_and(|since| since.elapsed() > LONGEST_UNANSWERED) => {
                return gone(lost.why);
            }
            Found::BeingResumed => self.missing_since = self.missing_since.map(|_| Instant::now()),
            Found::Gone { .. } | Found::NoAnswer => {}
        }
        Err(Failure::ForNow(lost))
    }

    async fn dial(&mut self) -> Result<Link, Lost> {
        let SessionOptions { transport, loads, .. } = self.options;
        let is_forced = transport == Some(Transport::WebTransport);
        let is_worth_a_try = is_forced || transport.is_none() && !self.udp_seems_blocked;
        if let Some((url, offer)) = self.url.webtransport().filter(|_| is_worth_a_try) {
            let within = if is_forced { CONNECT_WITHIN } else { UDP_WITHIN };
            match in_time(within, WebTransport::open(url, offer, loads)).await {
                Ok(link) => return Ok(Link::WebTransport(Box::new(link))),
                Err(lost) if is_forced => return Err(lost),
                Err(_) => self.udp_seems_blocked = true,
            }
        } else if is_forced {
            return Err(Lost::because("the server doesn't offer WebTransport"));
        }
        let opened = in_time(CONNECT_WITHIN, WebSocket::open(&self.url, loads)).await;
        self.udp_seems_blocked &= opened.is_ok();
        Ok(Link::WebSocket(Box::new(opened?)))
    }
}

async fn in_time<T>(within: Duration, opening: impl Future<Output = Result<T, Lost>>) -> Result<T, Lost> {
    timeout(within, opening).await.unwrap_or_else(|_| Err(Lost::because("the server didn't answer")))
}
