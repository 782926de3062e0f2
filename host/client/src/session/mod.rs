//! One seat's stay in its room, over as many links as it takes.

mod dialling;
mod outbox;

use std::collections::VecDeque;
use std::time::Duration;

use futures_util::future::{BoxFuture, FutureExt};
use runhost_protocol::socket::{ClientMessage, ServerMessage, Welcome};
use runhost_protocol::{Controls, PlayerInput, Tick, bounds};
use serde_json::{Value, json};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval, timeout};

use crate::join_url::JoinUrl;
use crate::link::{Link, Lost, Received, Traffic, Transport};
use crate::refusal::{Reason, Refusal};
use dialling::{Dialler, Failure};
use outbox::{Outbox, Outgoing};

/// Silence is counted in these, and not by the clock: after a stall of its own, a client has messages to read first.
const BEAT: Duration = Duration::from_millis(500);
/// Three pings.
const DATAGRAM_SILENCE_BEATS: u32 = 6;
const SILENCE_BEATS: u32 = 12;
const FIRST_RETRY: Duration = Duration::from_millis(250);
/// A server that is back waits only three seconds for its players before their grace starts to run.
const LONGEST_RETRY: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SessionOptions {
    /// With none, WebTransport where it works, and WebSocket where it doesn't.
    pub transport: Option<Transport>,
    /// The caller answers each `welcome` and `map` with `loaded`.
    pub loads: bool,
    /// States have only their `tick` and `ack`, which costs far less.
    pub skims: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Status {
    /// A `welcome` follows. After a move, that comes without this.
    Connected(Transport),
    /// For the lost link, and for every attempt that fails. It goes on for as long as the seat may be there.
    Reconnecting(Interruption),
    Closed(Refusal),
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interruption {
    /// The server's close code, if it sent one.
    pub code: Option<u16>,
    pub why: String,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SessionEvent {
    Status(Status),
    /// Any but `moved`. One of a type that a later release added is passed over.
    Message(ServerMessage),
}

/// It does its work, sending too, only while [`next`](Self::next) is awaited.
pub struct Session {
    dialler: Dialler,
    stage: Stage,
    events: VecDeque<SessionEvent>,
    outbox: Outbox,
    seq: u32,
    seating: Seating,
    /// Its run has a result, or its player has left. Then a lost link is the end.
    ending: Option<Reason>,
    /// When it began, and the next wait.
    outage: Option<(Instant, Duration)>,
    beats: Interval,
    silent_beats: u32,
    /// Of its earlier links.
    traffic: Traffic,
}

enum Stage {
    Dialling(BoxFuture<'static, (Dialler, Result<Link, Failure>)>),
    Open(Link),
    Closed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Seating {
    NeverSeated,
    Seated,
    /// From `moved` until the next room's welcome. What is sent meanwhile is kept for that room.
    Moving,
    Away,
}

impl Session {
    /// Within a tokio runtime. If the first attempt fails, it closes as [`Reason::Unreachable`].
    pub fn new(join_url: &str, options: SessionOptions) -> Result<Self, Refusal> {
        let dialler =
            Dialler { url: join_url.parse()?, find_url: None, options, udp_seems_blocked: false, missing_since: None };
        let mut beats = interval(BEAT);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Ok(Self {
            stage: Stage::Dialling(dialler.clone().attempt(Duration::ZERO).boxed()),
            dialler,
            events: VecDeque::new(),
            outbox: Outbox::default(),
            seq: 0,
            seating: Seating::NeverSeated,
            ending: None,
            outage: None,
            beats,
            silent_beats: 0,
            traffic: Traffic::default(),
        })
    }

    /// `None` after [`Status::Closed`]. Nothing is lost if it is dropped before it resolves.
    pub async fn next(&mut self) -> Option<SessionEvent> {
        while self.events.is_empty() {
            match &mut self.stage {
                Stage::Closed => return None,
                Stage::Dialling(attempt) => {
                    let outcome;
                    (self.dialler, outcome) = attempt.await;
                    match outcome {
                        Ok(link) => (self.stage, self.silent_beats) = (Stage::Open(link), 0),
                        Err(Failure::ForNow(lost)) => self.lose(lost),
                        Err(Failure::ForGood(refusal)) => self.close(refusal),
                    }
                }
                Stage::Open(link) => tokio::select! {
                    biased;
                    received = link.receive(self.dialler.options.skims) => match received {
                        Ok(received) => self.take(received),
                        Err(lost) => self.lose(lost),
                    },
                    _ = self.beats.tick() => self.count_silence(),
                },
            }
        }
        self.events.pop_front()
    }

    /// Without a seat it is dropped, but `leave` waits for the attempt that is under way. Inputs go through [`send_input`](Self::send_input).
    pub fn send(&mut self, message: &ClientMessage) {
        if *message == ClientMessage::Leave {
            self.ending.get_or_insert(Reason::Left);
        }
        self.write(Outgoing::Text(json!(message).to_string()));
    }

    /// Gives its `seq`, unless it is dropped for want of a seat.
    pub fn send_input(&mut self, controls: Controls, seen_tick: Option<Tick>) -> Option<u32> {
        matches!(self.seating, Seating::Seated | Seating::Moving).then(|| {
            self.seq += 1;
            self.write(Outgoing::Input(PlayerInput { seq: Some(self.seq), seen_tick, controls }));
            self.seq
        })
    }

    /// Gives a `leave` that was sent up to `within` to arrive, and hangs up.
    pub async fn finish(mut self, within: Duration) {
        if self.ending == Some(Reason::Left) {
            let _ = timeout(within, async { while self.next().await.is_some() {} }).await;
        }
    }

    /// Where the seat is now. It is as secret as the join URL.
    pub fn rejoin_url(&self) -> &str {
        self.dialler.url.socket.as_str()
    }

    pub(crate) fn url(&self) -> &JoinUrl {
        &self.dialler.url
    }

    pub fn traffic(&self) -> Traffic {
        let now = if let Stage::Open(link) = &self.stage { link.traffic() } else { Traffic::default() };
        Traffic { received: self.traffic.received + now.received, sent: self.traffic.sent + now.sent }
    }

    fn write(&mut self, message: Outgoing) {
        match (&mut self.stage, self.seating, &message) {
            (Stage::Open(link), Seating::Seated, Outgoing::Text(text)) => link.send_text(text),
            (Stage::Open(link), Seating::Seated, Outgoing::Input(input)) => link.send_input(*input),
            (_, Seating::Moving, _) => {}
            _ => return,
        }
        self.outbox.add(message);
    }

    fn take(&mut self, received: Received) {
        self.silent_beats = 0;
        let message = match received {
            Received::State(state) => ServerMessage::State(*state),
            Received::Text(text) => match serde_json::from_str(&text).ok().or_else(|| known_part_of(&text)) {
                Some(message) => message,
                None => return,
            },
            Received::SignOfLife => return,
        };
        match &message {
            ServerMessage::Moved { join_url, heard, taken } => return self.follow(join_url, *heard, *taken),
            ServerMessage::Welcome(welcome) => self.take_seat(welcome),
            ServerMessage::Result { .. } => self.ending = Some(Reason::Finished),
            _ => {}
        }
        self.events.push_back(SessionEvent::Message(message));
    }

    fn take_seat(&mut self, welcome: &Welcome) {
        welcome.rejoin_url.parse().into_iter().for_each(|url| self.dialler.url = url);
        (self.dialler.find_url, self.outage) = (welcome.find_url.clone(), None);
        let unplayed = self.outbox.take();
        if std::mem::replace(&mut self.seating, Seating::Seated) == Seating::Moving {
            unplayed.into_iter().for_each(|message| self.write(message));
        } else if let Stage::Open(link) = &self.stage {
            self.seq = 0;
            self.events.push_back(SessionEvent::Status(Status::Connected(link.transport())));
            if self.ending == Some(Reason::Left) {
                self.send(&ClientMessage::Leave);
            }
        }
    }

    fn follow(&mut self, join_url: &str, heard: u32, taken: Option<u32>) {
        let Ok(url) = join_url.parse() else { return self.close(Reason::Malformed.because("`moved` has no join URL")) };
        self.outbox.forget_played(heard, taken);
        // What blocks UDP is mostly at the player's end, and trying again would make the move a pause of seconds.
        self.dialler.url = url;
        self.seating = Seating::Moving;
        self.dial_after(Duration::ZERO);
    }

    fn count_silence(&mut self) {
        let has_datagrams = matches!(self.stage, Stage::Open(Link::WebTransport(_))) && self.seating == Seating::Seated;
        self.silent_beats += 1;
        if self.silent_beats >= if has_datagrams { DATAGRAM_SILENCE_BEATS } else { SILENCE_BEATS } {
            self.lose(Lost::because("the server went silent"));
        }
    }

    fn lose(&mut self, Lost { code, why }: Lost) {
        let refused = code.and_then(Reason::of_close);
        let may_be_elsewhere = refused == Some(Reason::NoSuchRoom) && self.dialler.find_url.is_some();
        let had_udp_link = matches!(self.stage, Stage::Open(Link::WebTransport(_)));
        self.dialler.udp_seems_blocked |= had_udp_link && code.is_none();
        let (began, wait) = self.outage.unwrap_or((Instant::now(), FIRST_RETRY));
        // A run's clock, and with it the grace, stands still while its server is away. So only the URL's life ends this.
        let is_hopeless = began.elapsed() > bounds::RUN_LIFE.into();
        let never_reached = self.seating == Seating::NeverSeated && code.is_none() && !had_udp_link;
        let reason = (self.ending.or(refused.filter(|_| !may_be_elsewhere)))
            .or(never_reached.then_some(Reason::Unreachable))
            .or(is_hopeless.then_some(Reason::ConnectionLost));
        if let Some(reason) = reason {
            return self.close(Refusal { reason, detail: why, code });
        }
        if may_be_elsewhere {
            self.dialler.missing_since.get_or_insert_with(Instant::now);
        }
        if self.seating != Seating::NeverSeated {
            self.seating = Seating::Away;
        }
        self.outage = Some((began, LONGEST_RETRY.min(wait * 2)));
        self.events.push_back(SessionEvent::Status(Status::Reconnecting(Interruption { code, why })));
        // The spread keeps the players of a restarted server from all knocking at once.
        self.dial_after(wait.mul_f64(0.5 + f64::from(getrandom::u32().unwrap_or(0) % 500) / 1000.0));
    }

    fn dial_after(&mut self, wait: Duration) {
        self.traffic = self.traffic();
        self.stage = Stage::Dialling(self.dialler.clone().attempt(wait).boxed());
    }

    fn close(&mut self, refusal: Refusal) {
        (self.traffic, self.stage, self.seating) = (self.traffic(), Stage::Closed, Seating::Away);
        self.events.push_back(SessionEvent::Status(Status::Closed(refusal)));
    }
}

/// A later release may add a kind of widget, or of thing to show. The others in its message still count.
fn known_part_of(text: &str) -> Option<ServerMessage> {
    let mut message: Value = serde_json::from_str(text).ok()?;
    let list = ["set", "moments"].into_iter().find(|list| message[list].is_array())?;
    let mut items: Vec<Value> = serde_json::from_value(message[list].take()).ok()?;
    items.retain(|item| {
        serde_json::from_value::<ServerMessage>(json!({"type": message["type"], list: [item], "removed": []})).is_ok()
    });
    message[list] = items.into();
    serde_json::from_value(message).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_from_a_later_release_takes_nothing_else_with_it() {
        let shake = json!({"kind": "shake", "strength": 1.0, "seconds": 2.0});
        let message = known_part_of(&json!({"type": "moments", "moments": [{"kind": "smell"}, shake]}).to_string());
        assert_eq!(json!(message), json!({"type": "moments", "moments": [shake]}));
        assert_eq!(known_part_of(r#"{"type": "weather"}"#), None);
    }
}
