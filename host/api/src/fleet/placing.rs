//! Which server gets a room, and what happens when it doesn't take it.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use reqwest::{Method, RequestBuilder};
use runhost_protocol::rooms::{Health, OpenRoom, RoomStatus, STRAINED};
use runhost_protocol::{Digest, ErrorBody, ErrorCode, Labels, Millis, ReleaseLine, bounds};
use runhost_service::{BaseUrl, HttpResult};
use serde::de::DeserializeOwned;

use super::{Fleet, PATIENT, Server, Trouble};
use crate::Shared;

const STALL_PENALTY: Millis = Millis::from_secs(60);
/// A server that misses this many listings in a row while it opens a room is given up on. A busy one can miss one.
const FATAL_MISSES: u32 = 3;

pub(crate) struct Need {
    /// Each attempt's room is this, a dot, and the attempt's number.
    pub name: String,
    pub digest: Digest,
    pub seats: u32,
    /// The oldest release that can play it.
    pub release: ReleaseLine,
    /// A level room ignores caps on runs.
    pub is_run: bool,
    /// Its server must have them all.
    pub labels: Labels,
}

impl Need {
    /// For a refusal: empty, or " with" and its labels.
    pub fn with_labels(&self) -> String {
        let labels: Vec<_> = self.labels.iter().map(|(name, value)| format!("{name}={value}")).collect();
        if labels.is_empty() { String::new() } else { format!(" with {}", labels.join(" and ")) }
    }
}

#[derive(Clone)]
pub(crate) struct Attempt {
    pub server: String,
    pub url: BaseUrl,
    pub room: String,
    pub needs_compiling: bool,
}

pub(super) struct Promise {
    seats: u32,
    pub is_run: bool,
    made: Instant,
    /// When the server said yes, and what it said.
    pub kept: Option<Instant>,
    pub status: Option<RoomStatus>,
}

#[derive(Default)]
pub(super) struct Load {
    pub players: u32,
    pub rooms: u32,
    pub runs: u32,
}

/// The best first, each with the share of its capacity that is in use.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// It is paid for anyway, so load is spread.
    Fixed(u64),
    /// The fullest goes first, so that the others empty out and can be removed.
    Elastic(Reverse<u64>),
    Strained(u64),
}

pub(crate) fn release_line(release: &str) -> Option<ReleaseLine> {
    semver::Version::parse(release)
        .map(|version| ReleaseLine(version.major, version.minor))
        .or_else(|_| release.parse())
        .ok()
}

impl Server {
    /// Seats that were promised count as players, so that a burst spreads out.
    pub(super) fn load(&self) -> Load {
        let (is_reporting, Health { players, rooms, runs, .. }) = (self.is_reporting(), &self.health);
        let reported =
            if is_reporting { Load { players: *players, rooms: *rooms, runs: *runs } } else { Load::default() };
        let listed =
            if is_reporting { &[][..] } else { &self.rooms }.iter().map(|room| (room.load(), room.run.is_some()));
        // A server's health counts a room from the moment that it is asked for.
        let promised = self.promised.values().filter(|promise| !is_reporting || Some(promise.made) > self.sampled);
        listed.chain(promised.map(|promise| (promise.seats, promise.is_run))).fold(
            reported,
            |load, (players, is_run)| Load {
                players: load.players.saturating_add(players),
                rooms: load.rooms + 1,
                runs: load.runs + u32::from(is_run),
            },
        )
    }

    fn fit(&self, load: &Load, need: &Need) -> Fit {
        let health = &self.health;
        let share = (u64::from(load.players) << 32).checked_div(health.capacity.into()).unwrap_or(u64::MAX);
        if !health.elastic {
            Fit::Fixed(share)
        } else if load.players.saturating_add(need.seats) <= health.capacity
            && Millis(health.lateness_ms.into()) < STRAINED
        {
            Fit::Elastic(Reverse(share))
        } else {
            Fit::Strained(share)
        }
    }

    fn release(&self) -> Option<ReleaseLine> {
        release_line(self.health.release.as_deref()?)
    }

    /// One that doesn't say its release gets no run, and only levels that any release can play.
    pub(super) fn is_eligible(&self, need: &Need) -> bool {
        let release = self.release().or((!need.is_run).then_some(ReleaseLine::FIRST));
        self.is_reachable() && self.has_labels(&need.labels) && release.is_some_and(|release| release >= need.release)
    }
}

impl Fleet {
    /// The oldest release among the servers that take rooms.
    pub fn oldest_release(&self) -> Option<ReleaseLine> {
        let servers = self.servers.lock();
        servers
            .values()
            .filter(|server| server.is_reachable() && !server.health.draining)
            .filter_map(Server::release)
            .min()
    }

    /// The servers that aren't the one with this id.
    pub fn all_but(&self, id: &str) -> BTreeSet<BaseUrl> {
        self.servers.lock().iter().filter(|(_, server)| server.id != id).map(|(url, _)| url.clone()).collect()
    }

    pub fn release_at(&self, url: &BaseUrl) -> Option<ReleaseLine> {
        self.servers.lock().get(url)?.release()
    }

    /// Promises the room to the best server that hasn't been tried. The error says whether any is eligible at all.
    pub fn reserve(&self, need: &Need, room: String, tried: &BTreeSet<BaseUrl>) -> Result<Attempt, bool> {
        let (mut servers, now) = (self.servers.lock(), self.clock.now());
        let mut eligible =
            servers.iter_mut().filter(|(url, server)| server.is_eligible(need) && !tried.contains(*url)).peekable();
        let any_is_eligible = eligible.peek().is_some();
        let ranked = eligible.filter_map(|(url, server)| {
            let load = server.load();
            let is_capped = need.is_run && server.health.max_runs.is_some_and(|max| load.runs >= max);
            let rank = (server.stalled_until > now, server.fit(&load, need), load.rooms);
            (!is_capped && !server.health.draining).then_some((rank, url, server))
        });
        let (_, url, server) = ranked.min_by(|a, b| (&a.0, &a.2.id).cmp(&(&b.0, &b.2.id))).ok_or(any_is_eligible)?;
        server.promised.insert(
            room.clone(),
            Promise { seats: need.seats, is_run: need.is_run, made: Instant::now(), kept: None, status: None },
        );
        Ok(Attempt {
            server: server.id.clone(),
            url: url.clone(),
            room,
            needs_compiling: !server.compiled.contains(&need.digest),
        })
    }

    /// False, and the attempt is off, if its server turns out to be gone. Its heartbeat may be seconds old.
    pub async fn is_still_there(&self, attempt: &Attempt) -> bool {
        self.ask_if_stale(&attempt.url).await;
        let mut servers = self.servers.lock();
        let Some(server) = servers.get_mut(&attempt.url) else { return false };
        let promise = server.promised.remove(&attempt.room).filter(|_| !server.is_silent);
        server
            .promised
            .extend(promise.map(|promise| (attempt.room.clone(), Promise { made: Instant::now(), ..promise })));
        !server.is_silent
    }

    pub fn settle(&self, attempt: &Attempt, need: &Need, status: Option<&RoomStatus>, stalled: bool) {
        let mut servers = self.servers.lock();
        let Some(server) = servers.get_mut(&attempt.url) else { return };
        if let (Some(promise), Some(status)) = (server.promised.remove(&attempt.room), status) {
            server.promised.insert(
                attempt.room.clone(),
                Promise { kept: Some(Instant::now()), status: Some(status.clone()), ..promise },
            );
        }
        server.compiled.extend(status.map(|_| need.digest));
        if stalled {
            server.stalled_until = self.clock.now() + STALL_PENALTY;
            // It may be compiling again, as after an upgrade.
            server.compiled.remove(&need.digest);
        }
    }

    /// A first compile may take minutes, so the wait is long; but only for as long as the server shows life.
    pub async fn call_while_alive<T: DeserializeOwned>(
        &self,
        server: &BaseUrl,
        request: RequestBuilder,
    ) -> Result<T, Trouble> {
        let death = async {
            let mut misses = 0;
            while misses < FATAL_MISSES {
                tokio::time::sleep(Duration::from_secs(1)).await;
                misses = if self.ask(server, PATIENT).await { 0 } else { misses + 1 };
            }
            Err(Trouble::Silent("it stopped answering".to_owned()))
        };
        tokio::select! {
            answer = Self::call(request) => answer,
            dead = death => dead,
        }
    }
}

impl Shared {
    /// Opens a room on the first server that takes it. `body` makes each attempt's request.
    pub async fn place<F: Future<Output = HttpResult<OpenRoom>>>(
        &self,
        need: &Need,
        body: impl Fn(Attempt) -> F,
    ) -> HttpResult<Attempt> {
        let placed = self.try_servers(need, body).await;
        let outcome = placed.as_ref().map_or_else(|error| error.0.code.to_string(), |_| "PLACED".to_owned());
        metrics::counter!("runhost_placements_total", "outcome" => outcome).increment(1);
        placed
    }

    /// How long a server has to open a room on an artifact that it must compile.
    pub fn longest_opening(&self) -> Duration {
        let compiling = Duration::from_secs(self.config.limits.compile_seconds);
        self.config.open_timeout.saturating_add(compiling).saturating_add(self.config.compile_wait)
    }

    async fn try_servers<F: Future<Output = HttpResult<OpenRoom>>>(
        &self,
        need: &Need,
        body: impl Fn(Attempt) -> F,
    ) -> HttpResult<Attempt> {
        let fleet = &self.fleet;
        let longest = Millis::from_secs_f64(self.longest_opening().as_secs_f64()) + bounds::PLACING_EXTRA;
        let deadline = self.config.clock.now() + longest;
        fleet.refresh(&self.store, false).await?;
        let (mut tried, mut refusal, mut silence, mut looked_again) = (BTreeSet::new(), None, None, false);
        loop {
            let attempt = match fleet.reserve(need, format!("{}.{}", need.name, tried.len() + 1), &tried) {
                Ok(attempt) => attempt,
                // A server that has only just come up, or come back, may be the only one.
                Err(false) if tried.is_empty() && !std::mem::replace(&mut looked_again, true) => {
                    fleet.refresh(&self.store, true).await?;
                    continue;
                }
                Err(some_are_capped) => return Err(nowhere(need, some_are_capped, refusal, silence).into()),
            };
            tried.insert(attempt.url.clone());
            if !fleet.is_still_there(&attempt).await {
                continue;
            }
            let request = body(attempt.clone()).await.inspect_err(|_| fleet.settle(&attempt, need, None, false))?;
            let patience = if attempt.needs_compiling { self.longest_opening() } else { self.config.open_timeout };
            let put = fleet.request(Method::PUT, &attempt.url, &format!("/rooms/{}", attempt.room)).json(&request);
            let answer = tokio::select! {
                answer = fleet.call_while_alive::<RoomStatus>(&attempt.url, put.timeout(patience)) => answer,
                () = self.config.clock.sleep_until(deadline) => {
                    fleet.settle(&attempt, need, None, true);
                    let why = format!("no game server opened the room within {} s", longest.as_secs_f64());
                    return Err(ErrorCode::NoServer.because(why).into());
                }
            };
            let stalled = matches!(
                answer,
                Err(Trouble::Silent(_) | Trouble::Refused(ErrorBody { code: ErrorCode::Unavailable, .. }))
            );
            fleet.settle(&attempt, need, answer.as_ref().ok(), stalled);
            match answer {
                Ok(_) => return Ok(attempt),
                Err(Trouble::Refused(error)) if matches!(error.code, ErrorCode::BadArtifact | ErrorCode::BadRun) => {
                    return Err(ErrorBody::new(error.code, error.message).into());
                }
                Err(Trouble::Refused(error)) => refusal = Some(error),
                Err(Trouble::Silent(why)) => {
                    tracing::warn!(server = attempt.server, ?why, "a game server did not open a room");
                    silence = Some(why);
                }
            }
        }
    }
}

fn nowhere(need: &Need, some_are_capped: bool, refusal: Option<ErrorBody>, silence: Option<String>) -> ErrorBody {
    match (refusal, (need.is_run || need.release > ReleaseLine::FIRST).then_some(need.release)) {
        (Some(refusal), _) => {
            ErrorCode::CityBusy.because(format!("every server is at its cap or refuses; the last said {refusal}"))
        }
        (None, _) if some_are_capped => ErrorCode::CityBusy.because("every server is at its cap of runs, or draining"),
        (None, _) if let Some(why) = silence => {
            ErrorCode::NoServer.because(format!("no game server opened the room; the last did not answer: {why}"))
        }
        (None, Some(release)) => ErrorCode::NoServer
            .because(format!("no game server of release {release} or newer{} is reachable", need.with_labels())),
        (None, None) => ErrorCode::NoServer.because(format!("no game server{} is reachable", need.with_labels())),
    }
}
