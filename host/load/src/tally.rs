//! What the players counted. Rates and delays are of the window alone; errors and runs are of the whole load.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use hdrhistogram::Histogram;
use runhost_client::Traffic;
use runhost_protocol::{ErrorBody, TICKS_PER_SECOND, TICKS_PER_STATE};
use serde::Serialize;

const STATES_PER_SECOND: f64 = (TICKS_PER_SECOND / TICKS_PER_STATE) as f64;
/// The share of its states that a player must get. A room sends one only after a tick that it ran on time.
const PACE: f64 = 0.98;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub rooms: usize,
    pub rooms_keeping_pace: usize,
    pub players: usize,
    pub seconds: f64,
    pub states_per_s: Spread,
    pub tick_lateness_ms: Percentiles,
    pub input_to_state_ms: Percentiles,
    /// With the headers of WebSocket frames or of QUIC, and without TCP's or UDP's.
    pub bytes_per_player_s: f64,
    pub sent_bytes_per_player_s: f64,
    pub runs_opened: u64,
    pub runs_ended: u64,
    pub drops: u64,
    pub errors: BTreeMap<String, u64>,
    /// The words of the first error of each name.
    pub causes: BTreeMap<String, String>,
}

#[derive(Debug, Serialize)]
pub struct Spread {
    pub min: f64,
    pub mean: f64,
}

#[derive(Debug, Serialize)]
pub struct Percentiles {
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub room: usize,
    pub seat: usize,
}

#[derive(Clone, Copy, Default)]
struct Seat {
    /// How long it expected states.
    watched: Duration,
    states: u64,
    /// Each end of a connection may fall just before a state.
    rejoins: u64,
    was_lost: bool,
}

impl Seat {
    /// Between its runs and its links it gets no states, but that must not be most of the time.
    fn keeps_pace(&self, window: Duration) -> bool {
        let due = self.watched.as_secs_f64() * STATES_PER_SECOND;
        !self.was_lost
            && self.states > 0
            && self.watched >= window / 2
            && (self.states + self.rejoins + 1) as f64 >= due * PACE
    }
}

enum Window {
    NotYet,
    Since(Instant),
    Lasted(Duration),
}

pub(crate) struct Tally {
    pub connected: usize,
    pub runs_opened: u64,
    pub runs_ended: u64,
    pub drops: u64,
    window: Window,
    rooms: Vec<Vec<Seat>>,
    /// The rooms that have gone live once, or failed to.
    started: Vec<bool>,
    lateness: Histogram<u64>,
    input_to_state: Histogram<u64>,
    received_bytes: u64,
    sent_bytes: u64,
    errors: BTreeMap<String, (u64, String)>,
}

impl Tally {
    pub fn new(rooms: usize, players: usize) -> Self {
        let microseconds = || Histogram::new_with_max(3_600_000_000, 3).expect("these are valid bounds");
        Self {
            connected: 0,
            runs_opened: 0,
            runs_ended: 0,
            drops: 0,
            window: Window::NotYet,
            rooms: vec![vec![Seat::default(); players]; rooms],
            started: vec![false; rooms],
            lateness: microseconds(),
            input_to_state: microseconds(),
            received_bytes: 0,
            sent_bytes: 0,
            errors: BTreeMap::new(),
        }
    }

    pub fn open_window(&mut self) {
        self.window = Window::Since(Instant::now());
    }

    pub fn close_window(&mut self) {
        self.window =
            Window::Lasted(if let Window::Since(began) = self.window { began.elapsed() } else { Duration::ZERO });
    }

    fn is_measuring(&self) -> bool {
        matches!(self.window, Window::Since(_))
    }

    fn measured(&mut self, place: Place) -> Option<&mut Seat> {
        self.is_measuring().then(|| &mut self.rooms[place.room][place.seat])
    }

    pub fn started(&mut self, room: usize) {
        self.started[room] = true;
    }

    pub fn started_rooms(&self) -> usize {
        self.started.iter().filter(|&&started| started).count()
    }

    /// The players that are connected, and the errors.
    pub fn so_far(&self) -> (usize, u64) {
        (self.connected, self.errors.values().map(|(count, _)| count).sum())
    }

    pub fn error(&mut self, name: &str, why: &str) {
        self.errors.entry(name.to_owned()).or_insert_with(|| (0, why.to_owned())).0 += 1;
    }

    pub fn refused(&mut self, room: usize, refusal: &ErrorBody) {
        self.lost(Place { room, seat: 0 }, &refusal.code.to_string(), &refusal.message);
    }

    pub fn lost(&mut self, place: Place, name: &str, why: &str) {
        self.error(name, why);
        self.started(place.room);
        self.measured(place).into_iter().for_each(|seat| seat.was_lost = true);
    }

    pub fn joined(&mut self, place: Place) {
        self.measured(place).into_iter().for_each(|seat| seat.rejoins += 1);
    }

    /// `waited` is the time since the player's last input, and `traffic` what has passed in it.
    pub fn watched(&mut self, place: Place, waited: Duration, traffic: Traffic) {
        if let Some(seat) = self.measured(place) {
            seat.watched += waited;
            self.received_bytes += traffic.received;
            self.sent_bytes += traffic.sent;
        }
    }

    pub fn state(&mut self, place: Place, lateness: Duration) {
        if let Some(seat) = self.measured(place) {
            seat.states += 1;
            self.lateness.saturating_record(lateness.as_micros() as u64);
        }
    }

    pub fn answered(&mut self, delay: Duration) {
        if self.is_measuring() {
            self.input_to_state.saturating_record(delay.as_micros() as u64);
        }
    }

    pub fn report(&self) -> Report {
        let seats = || self.rooms.iter().flatten();
        let rate = |count: f64, span: Duration| if span.is_zero() { 0.0 } else { rounded(count / span.as_secs_f64()) };
        let window = if let Window::Lasted(span) = self.window { span } else { Duration::ZERO };
        let watched = seats().map(|seat| seat.watched).sum();
        Report {
            rooms: self.rooms.len(),
            rooms_keeping_pace: self
                .rooms
                .iter()
                .filter(|seats| seats.iter().all(|seat| seat.keeps_pace(window)))
                .count(),
            players: seats().count(),
            seconds: rounded(window.as_secs_f64()),
            states_per_s: Spread {
                min: seats().map(|seat| rate(seat.states as f64, seat.watched)).reduce(f64::min).unwrap_or(0.0),
                mean: rate(seats().map(|seat| seat.states as f64).sum(), watched),
            },
            tick_lateness_ms: percentiles(&self.lateness),
            input_to_state_ms: percentiles(&self.input_to_state),
            bytes_per_player_s: rate(self.received_bytes as f64, watched),
            sent_bytes_per_player_s: rate(self.sent_bytes as f64, watched),
            runs_opened: self.runs_opened,
            runs_ended: self.runs_ended,
            drops: self.drops,
            errors: self.errors.iter().map(|(name, (count, _))| (name.clone(), *count)).collect(),
            causes: self.errors.iter().map(|(name, (_, why))| (name.clone(), why.clone())).collect(),
        }
    }
}

fn percentiles(microseconds: &Histogram<u64>) -> Percentiles {
    let [p50, p95, p99, max] =
        [0.5, 0.95, 0.99, 1.0].map(|share| rounded(microseconds.value_at_quantile(share) as f64 / 1000.0));
    Percentiles { p50, p95, p99, max }
}

fn rounded(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_keeps_pace_only_if_every_player_got_its_states_within_the_window() {
        let mut tally = Tally::new(4, 2);
        let play = |tally: &mut Tally, room, seat, states| {
            tally.watched(Place { room, seat }, Duration::from_secs(10), Traffic { received: 0, sent: 22 });
            (0..states).for_each(|_| tally.state(Place { room, seat }, Duration::from_millis(room as u64)));
        };
        play(&mut tally, 1, 1, 200);
        tally.open_window();
        for (room, states) in [(0, 195), (1, 194), (2, 200)] {
            play(&mut tally, room, 0, 200);
            play(&mut tally, room, 1, states);
        }
        tally.lost(Place { room: 2, seat: 0 }, "LINK_LOST", "reset");
        tally.close_window();
        play(&mut tally, 1, 1, 200);
        let report = tally.report();
        assert_eq!((report.rooms_keeping_pace, report.states_per_s.min, report.states_per_s.mean), (1, 0.0, 19.8));
        assert_eq!((report.tick_lateness_ms.p50, report.tick_lateness_ms.max), (1.0, 2.0));
        assert_eq!((report.sent_bytes_per_player_s, report.errors["LINK_LOST"]), (2.2, 1));
        tally.window = Window::Lasted(Duration::from_secs(21));
        assert_eq!(tally.report().rooms_keeping_pace, 0);
    }
}
