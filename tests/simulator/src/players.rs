//! Players who do nothing wrong: they keep moving, and come back as the real client does. Their links are less good.

use anyhow::{bail, ensure};
use runhost_hosting::{Closing, Event, Frame, Incoming, Join, LinkId};
use runhost_protocol::binary::encode_input;
use runhost_protocol::socket::{Phase, ServerMessage, VoteStatus};
use runhost_protocol::token::JoinClaims;
use runhost_protocol::{CloseCode, Controls, Millis, PlayerInput, RunResult, SeatIndex, TeamIndex};
use serde_json::json;

use crate::dice::Fate;
use crate::machine::NEVER;
use crate::plan::Plan;

pub const RUN: &str = "run";
pub const VOTED_SEAT: SeatIndex = SeatIndex(2);
const INPUT_EVERY: Millis = Millis(100);
/// As the client library has them.
const GIVES_UP_AFTER: Millis = Millis::from_secs(6);
const FIRST_RETRY_MS: u64 = 250;
const LONGEST_RETRY_MS: u64 = 2000;

/// The way to the server.
pub trait Wire {
    /// `None` if nothing listens.
    fn connect(&mut self, home: &str) -> Option<LinkId>;

    /// False if the link is dead, which its sender then finds out.
    fn send(&mut self, link: LinkId, event: Event) -> bool;
}

pub fn account(seat: u32) -> String {
    format!("p{seat}")
}

pub struct Player {
    pub seat: SeatIndex,
    pub due: Millis,
    /// Its join URL, if it can follow a run to another server.
    pub home: Option<String>,
    /// It didn't find the room there, and would like to ask the API.
    pub is_lost: bool,
    link: Option<LinkId>,
    /// One that it opened and gave up, whose join is still on its way.
    stale_link: Option<LinkId>,
    heard_at: Millis,
    retry_ms: u64,
    seq: u32,
    is_live: bool,
    live_inputs: u64,
    pub cuts: u32,
    pub saw_vote_pass: bool,
    pub results_seen: Vec<RunResult>,
}

impl Player {
    pub fn new(seat: SeatIndex, home: Option<String>, due: Millis) -> Self {
        Self {
            seat,
            home,
            is_lost: false,
            due,
            link: None,
            stale_link: None,
            heard_at: due,
            retry_ms: FIRST_RETRY_MS,
            seq: 0,
            is_live: false,
            live_inputs: 0,
            cuts: 0,
            saw_vote_pass: false,
            results_seen: Vec::new(),
        }
    }

    pub fn has(&self, link: LinkId) -> bool {
        self.link == Some(link)
    }

    pub fn act(&mut self, fate: &Fate, plan: &Plan, wire: &mut impl Wire) {
        let now = fate.now.get();
        self.due = now + INPUT_EVERY;
        let Some(link) = self.link else { return self.connect(fate, wire) };
        if let Some(stale) = self.stale_link.take() {
            fate.note("late join of an old link", self.seat);
            wire.send(stale, self.join(stale));
            wire.send(stale, Event::LinkEnded(stale, None));
        }
        let is_cut = self.is_live && fate.dice.percent(plan.link_cut_rate);
        if is_cut {
            fate.note("link cut", self.seat);
            self.cuts += 1;
        }
        if is_cut || now.since(self.heard_at) >= GIVES_UP_AFTER {
            // The server may hear nothing of a cut.
            if !is_cut || fate.dice.percent(50) {
                wire.send(link, Event::LinkEnded(link, None));
            }
            return self.lose_link(fate);
        }
        if !self.messages(fate, plan).into_iter().all(|message| wire.send(link, Event::Heard(link, message))) {
            self.lose_link(fate);
        }
    }

    fn connect(&mut self, fate: &Fate, wire: &mut impl Wire) {
        let home = self.home.clone().unwrap_or_default();
        self.stale_link = if fate.dice.percent(20) { wire.connect(&home) } else { None };
        (self.link, self.heard_at, self.seq, self.is_live) = (wire.connect(&home), fate.now.get(), 0, false);
        if self.link.is_some_and(|link| wire.send(link, self.join(link))) {
            fate.note("connection", self.seat);
        } else {
            self.is_lost = true;
            self.lose_link(fate);
        }
    }

    fn join(&self, link: LinkId) -> Event {
        let claims = JoinClaims {
            sub: account(self.seat.0),
            room: String::new(),
            exp: 0.0,
            run: Some(RUN.to_owned()),
            seat: Some(self.seat),
            team: Some(TeamIndex(0)),
            name: None,
            data: None,
            saves: false,
            webtransport: None,
        };
        Event::Join(
            link,
            Box::new(Join {
                save: None,
                claims,
                rejoin_url: String::new(),
                find_url: None,
                follows: self.home.is_some(),
                loads: false,
                encoding: runhost_hosting::Encoding::Binary(runhost_protocol::binary::Version::V2),
            }),
        )
    }

    fn lose_link(&mut self, fate: &Fate) {
        (self.link, self.stale_link) = (None, None);
        let again = fate.now.get() + fate.dice.millis(self.retry_ms / 2..self.retry_ms);
        self.due = if self.results_seen.is_empty() { again } else { NEVER };
        self.retry_ms = LONGEST_RETRY_MS.min(self.retry_ms * 2);
    }

    fn messages(&mut self, fate: &Fate, plan: &Plan) -> Vec<Incoming> {
        self.seq += 1;
        self.live_inputs += u64::from(self.is_live);
        let input = |seq: u32| {
            let controls =
                Controls { movement: [0, if seq.is_multiple_of(2) { 127 } else { -127 }], ..Controls::default() };
            Incoming::from_binary(&encode_input(&PlayerInput { seq: Some(seq), seen_tick: None, controls }))
        };
        let text = |message: serde_json::Value| Incoming::from_text(&message.to_string());
        let mut messages = vec![input(self.seq)];
        // An old input comes again, behind a newer one.
        messages.extend(fate.dice.percent(10).then(|| input(self.seq.saturating_sub(3).max(1))));
        if self.is_live && plan.votes && self.seat != VOTED_SEAT && !self.saw_vote_pass && fate.dice.percent(20) {
            messages.push(text(json!({"type": "vote", "target": VOTED_SEAT, "yes": true})));
        }
        if self.is_live && self.seat == SeatIndex(0) && self.live_inputs >= plan.inputs_until_end {
            // With a new score each time, so that a run that is ended twice has two results.
            let commands = json!([["score", "luck", fate.dice.within(0..1_000_000)], ["end", "complete"]]);
            messages.push(text(json!({"type": "action", "name": "do", "value": commands})));
        }
        messages
    }

    pub fn receive(&mut self, fate: &Fate, frame: &Frame) -> anyhow::Result<()> {
        // A browser shows no pings.
        if let Frame::Text(_) | Frame::Binary(_) = frame {
            (self.heard_at, self.retry_ms) = (fate.now.get(), FIRST_RETRY_MS);
        }
        let Frame::Text(text) = frame else { return Ok(()) };
        let is_of = |kind: &&str| text[r#"{"type":""#.len()..].starts_with(kind.as_bytes());
        if !["phase", "vote", "result", "moved"].iter().any(is_of) {
            return Ok(());
        }
        match serde_json::from_slice(text)? {
            ServerMessage::Phase(info) => self.is_live = info.phase == Phase::Live,
            ServerMessage::Vote(vote) if vote.status == VoteStatus::Passed => {
                fate.note("passed vote", self.seat);
                self.saw_vote_pass = true;
            }
            ServerMessage::Moved { join_url, .. } => self.home = Some(join_url),
            ServerMessage::Result { result } => {
                fate.note("result seen", self.seat);
                self.results_seen.push(*result);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn closed(&mut self, fate: &Fate, plan: &Plan, closing: Option<Closing>) -> anyhow::Result<()> {
        self.lose_link(fate);
        let Some(Closing { code, reason }) = closing else { return Ok(()) };
        fate.note("link closed", format_args!("{} {code:?}", self.seat));
        match code {
            CloseCode::Moved | CloseCode::NoSuchRoom if self.home.is_some() => return Ok(()),
            CloseCode::TimedOut if plan.may_lose_players => return Ok(()),
            CloseCode::SeatGone | CloseCode::BadToken if plan.may_lose_players => {}
            CloseCode::RoomClosed => {}
            // An added seat's grace runs while its backend waits for the answer, or tries again.
            CloseCode::SeatGone => {
                let is_rightly = plan.votes && self.seat == VOTED_SEAT || self.seat.0 >= plan.seats;
                ensure!(is_rightly, "seat {} is gone", self.seat);
            }
            _ => bail!("seat {}'s live link was closed with {code:?}: {reason}", self.seat),
        }
        self.due = NEVER;
        Ok(())
    }
}
