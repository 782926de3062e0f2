//! One recording on show: what its page has asked for, and what it is told.

use std::sync::Arc;

use parking_lot::Mutex;
use runhost_protocol::scene::Scene;
use runhost_protocol::token::Secret;
use runhost_protocol::{Millis, SeatIndex};
use runhost_room::journal::Journal;
use runhost_room::{Halt, Package};
use runhost_server::Socket;
use runhost_service::Clock;
use serde::Deserialize;
use serde_json::{Value, json};

use super::log::Log;
use super::{roster, timeline};

const SPEEDS: std::ops::RangeInclusive<f64> = 0.1..=16.0;
/// One page has one. The oldest makes way, since a reload may leave a socket that hasn't closed yet.
pub const VIEWERS: usize = 8;

pub struct Theatre {
    pub package: Arc<Package>,
    pub journal: Arc<Journal>,
    pub join_url: String,
    pub clock: Clock,
    /// Raised when it closes, which also ends a seek that is under way.
    pub halt: Halt,
    pub controls: Mutex<Controls>,
    pub arrivals: Mutex<Vec<Socket>>,
    /// `None` for a guest: a log is for the mission's author and the operator.
    pub log: Option<Arc<Log>>,
    token: Secret,
    /// The part of the status that the recording fixes.
    programme: Value,
}

#[derive(Clone)]
pub struct Controls {
    pub paused: bool,
    pub speed: f64,
    pub at: Millis,
    pub follow: SeatIndex,
    /// Whom the camera is on: another while the one to follow has no pawn.
    pub showing: Option<SeatIndex>,
    /// The map on show, and why the replay stopped if it differed.
    pub map: String,
    pub problem: Option<String>,
    /// By the theatre's clock.
    pub watched_at: Millis,
}

/// The body of `PUT /replay`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    paused: Option<bool>,
    speed: Option<f64>,
    at_s: Option<f64>,
    follow: Option<SeatIndex>,
}

impl Theatre {
    pub fn new(
        package: Arc<Package>,
        journal: Arc<Journal>,
        token: &str,
        join_url: String,
        log: Option<Arc<Log>>,
    ) -> Self {
        let controls = Controls {
            paused: true,
            speed: 1.0,
            at: Millis::ZERO,
            follow: SeatIndex(0),
            showing: None,
            map: package.manifest.maps[0].clone(),
            problem: None,
            watched_at: Millis::ZERO,
        };
        // A guest is not told why a mission failed.
        let result = journal.result().map(|result| if log.is_none() { result.for_players() } else { result });
        let programme = json!({
            "mission": package.manifest.info,
            "joinUrl": join_url,
            "hasLog": log.is_some(),
            "result": result,
            "seats": roster(&journal),
            "marks": timeline(&journal),
            "durationS": journal.end().as_secs_f64(),
        });
        Self {
            package,
            journal,
            join_url,
            clock: Clock::real(),
            halt: Halt::default(),
            controls: Mutex::new(controls),
            arrivals: Mutex::default(),
            log,
            token: Secret::new(token),
            programme,
        }
    }

    pub fn admits(&self, token: &str) -> bool {
        self.token.matches(token)
    }

    pub fn let_in(&self, socket: Socket) {
        let mut arrivals = self.arrivals.lock();
        arrivals.push(socket);
        let too_many = arrivals.len().saturating_sub(VIEWERS);
        arrivals.drain(..too_many);
    }

    pub fn unwatched_for(&self) -> Millis {
        self.clock.now().since(self.controls.lock().watched_at)
    }

    pub fn close(&self) {
        self.halt.raise();
    }

    pub fn scene(&self) -> Scene {
        self.package.scene(&self.controls.lock().map, self.journal.header.opening.simulation)
    }

    pub fn status(&self) -> Value {
        let (mut controls, mut status) = (self.controls.lock(), self.programme.clone());
        controls.watched_at = self.clock.now();
        status["atS"] = controls.at.as_secs_f64().into();
        status["paused"] = controls.paused.into();
        status["speed"] = controls.speed.into();
        status["follow"] = json!(controls.follow);
        status["showing"] = json!(controls.showing);
        status["problem"] = json!(controls.problem);
        status
    }

    pub fn change(&self, change: &Change) -> Value {
        let mut controls = self.controls.lock();
        controls.paused = change.paused.unwrap_or(controls.paused);
        controls.speed = change.speed.map_or(controls.speed, |speed| speed.clamp(*SPEEDS.start(), *SPEEDS.end()));
        controls.at = change.at_s.map_or(controls.at, |at| Millis::from_secs_f64(at).min(self.journal.end()));
        controls.follow = change.follow.unwrap_or(controls.follow);
        drop(controls);
        self.status()
    }
}
