//! One attempt to get a link: which transport to try, and asking the API where the run has gone.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use super::SessionOptions;
use crate::files::{Found, find};
use crate::join_url::JoinUrl;
use crate::link::{Link, Lost, Transport, WebSocket, WebTransport};
use crate::refusal::{Reason, Refusal};

/// A handshake of three round trips, and a lost packet or two.
const UDP_WITHIN: Duration = Duration::from_secs(2);
const CONNECT_WITHIN: Duration = Duration::from_secs(6);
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
        let at_home =
            if self.missing_since.is_some() { Err(Lost::because("the room is gone")) } else { self.dial().await };
        let outcome = match at_home {
            Ok(link) => Ok(link),
            Err(lost) => self.look_elsewhere(lost).await,
        };
        (self, outcome)
    }

    async fn look_elsewhere(&mut self, lost: Lost) -> Result<Link, Failure> {
        let Some(find_url) = &self.find_url else { return Err(Failure::ForNow(lost)) };
        let gone = |why: String| Err(Failure::ForGood(Reason::NoSuchRoom.because(why)));
        match find(find_url).await {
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
