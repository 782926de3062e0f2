//! A room with its author and its bots. Its clock stands still while the author is away or has paused it.

use std::collections::VecDeque;
use std::sync::Arc;

use runhost_artifact::hint;
use runhost_bots::Crew;
use runhost_protocol::socket::{Playback, SeatState, ServerMessage, Welcome};
use runhost_protocol::{CloseCode, ErrorBody, ErrorCode, JsonText, Millis, SeatIndex, SeatSpec, Tick};
use runhost_room::{Audience, Checkpoint, Input, Output, Package, Path, Refusal, Room, Survey};
use runhost_server::{Closing, Ending, Incoming};
use serde_json::{Value, json};

use super::settings::{AUTHOR, Plan};
use crate::output::{say, say_logged};
use crate::peer::Peer;
use crate::replay::LogLine;

const LOG_LINES: usize = 500;
/// A client takes a few seconds of silence for a lost link.
const REMIND_EVERY: Millis = Millis::from_secs(1);

pub struct Playtest {
    pub id: String,
    pub join_url: String,
    pub plan: Plan,
    pub room: Room,
    pub log: VecDeque<LogLine>,
    /// Why a level's mission failed.
    pub failure: Option<String>,
    crew: Crew,
    author: Option<(SeatIndex, Peer)>,
    /// While it is paused: how long ago the author was told so.
    pause: Option<Millis>,
}

impl Playtest {
    pub fn open(id: String, join_url: String, package: Arc<Package>, plan: Plan, at: Option<&Checkpoint>) -> Self {
        let room = match at {
            Some(checkpoint) => Room::open_at(package, &plan.opening, checkpoint),
            None => Room::open(package, &plan.opening),
        };
        let (crew, log) = (Crew::new(plan.opening.seed), VecDeque::new());
        let mut playtest = Self { id, join_url, plan, room, log, failure: None, crew, author: None, pause: None };
        if playtest.room.rules().is_level() {
            for spec in playtest.plan.seats.clone().into_iter().skip(1) {
                let seat = playtest.seat(SeatSpec { bot: false, ..spec }, false);
                seat.into_iter().for_each(|seat| playtest.crew.take_over(seat));
            }
        }
        playtest.deliver();
        playtest
    }

    /// What a platform would have for the author if this room closed now.
    pub fn authors_save(&mut self) -> Option<JsonText> {
        let author = &self.plan.seats[0];
        let seat = self.room.rules().seat_of(&author.account);
        let in_result = self.room.rules().result().and_then(|result| result.seats.get(seat?.index())?.save.clone());
        let write = in_result.or_else(|| Some(self.room.take_save(seat?)?.1));
        self.plan.seats[0].save = write.map(|write| write.value.into()).or(author.save.clone());
        self.plan.seats[0].save.clone()
    }

    pub fn close(mut self) {
        self.send_away(Closing::new(CloseCode::RoomClosed, "the run was restarted"));
    }

    fn give(&mut self, input: Input) -> Result<(), Refusal> {
        self.room.handle(self.room.now(), input)
    }

    fn seat(&mut self, spec: SeatSpec, loads: bool) -> Result<SeatIndex, Refusal> {
        if self.room.rules().is_level() {
            self.give(Input::Enter(spec.clone()))?;
        }
        let seat = self.room.rules().seat_of(&spec.account).unwrap_or_default();
        self.give(Input::Connect { seat, loads }).map(|()| seat)
    }

    pub fn admit(&mut self, mut peer: Peer, loads: bool) {
        self.send_away(Closing::new(CloseCode::Replaced, "this seat was taken by a newer connection; don't reconnect"));
        let seat = match self.seat(self.plan.seats[0].clone(), loads) {
            Ok(seat) => seat,
            Err(refusal) => return peer.close(refusal.into()),
        };
        self.deliver();
        let rules = self.room.rules();
        peer.tell(&ServerMessage::Welcome(Box::new(Welcome {
            seat,
            team: rules.seats()[seat.index()].spec.team,
            rejoin_url: self.join_url.clone(),
            find_url: None,
            room: self.id.clone(),
            run: (!rules.is_level()).then(|| self.id.clone()),
            grace_s: 3600.0,
            scene: self.room.scene(),
        })));
        self.room.greeting(seat).iter().for_each(|message| peer.tell(message));
        self.author = Some((seat, peer));
        self.show_now();
        self.tell_result();
    }

    fn send_away(&mut self, closing: Closing) {
        self.author.take().into_iter().for_each(|(_, peer)| peer.close(closing.clone()));
    }

    pub fn turn(&mut self, passed: Millis) {
        let heard = self.listen();
        self.heed(heard);
        match self.pause {
            Some(untold) if untold < REMIND_EVERY => self.pause = Some(untold + passed),
            Some(_) => self.tell_playback(),
            None if self.author.is_some() || self.author_has_gone() => self.run_until(self.room.now() + passed),
            None => {}
        }
        self.deliver();
        let sent = self.author.as_mut().map_or(Ok(()), |(_, peer)| peer.flush());
        self.heed(sent);
    }

    fn author_has_gone(&self) -> bool {
        let mut seats = self.room.rules().seats().iter();
        !self.room.rules().is_level() && seats.any(|seat| seat.spec.account == AUTHOR && seat.state == SeatState::Gone)
    }

    fn heed(&mut self, outcome: Result<(), Ending>) {
        match outcome {
            Ok(()) => {}
            Err(Ending::Lost) => self.author = None,
            Err(Ending::Refused(closing)) => self.send_away(closing),
        }
    }

    fn listen(&mut self) -> Result<(), Ending> {
        let Some((seat, peer)) = &mut self.author else { return Ok(()) };
        let (seat, malformed) = (*seat, |why: String| Ending::Refused(Closing::new(CloseCode::Malformed, why)));
        for incoming in peer.hear()? {
            let input = match incoming {
                Incoming::Steering(input) => Input::Play { seat, input },
                Incoming::Text(text) => Input::from_json(seat, &text).map_err(|why| malformed(why.to_string()))?,
                Incoming::Malformed(why) => return Err(malformed(why)),
                Incoming::Ping(_) | Incoming::Pong(_) | Incoming::Datagram(_) => continue,
            };
            // The game's menu opens, and asks for this, whenever the author reaches for the page's own controls.
            if matches!(input, Input::Pause { .. }) {
                continue;
            }
            let is_vote = matches!(input, Input::Vote { .. });
            if let Some(refusal) = self.give(input).err().filter(|_| is_vote) {
                self.tell(Audience::Everyone, &ServerMessage::Refused(refusal.into()));
            }
        }
        Ok(())
    }

    fn run_until(&mut self, until: Millis) {
        while let Some(due) = self.room.poll_timeout().filter(|&due| due <= until) {
            self.room.advance(due);
            self.deliver();
            if let Some(frame) = self.room.take_frame() {
                self.author.iter_mut().for_each(|(seat, peer)| peer.show(&self.room.state(&frame, *seat)));
                self.crew.play(&mut self.room, &frame);
            }
        }
        self.room.advance(until);
    }

    fn deliver(&mut self) {
        while let Some(output) = self.room.poll_output() {
            match output {
                Output::Message(audience, message) => self.tell(audience, &message),
                Output::Evict(seat, code) if self.author.as_ref().is_some_and(|(own, _)| *own == seat) => {
                    self.send_away(Closing::new(code, "the seat was given up"));
                }
                Output::Evict(..) => {}
                Output::Save(account, write) if account == self.plan.seats[0].account => {
                    self.plan.seats[0].save = Some(write.value.into());
                }
                Output::Save(..) => {}
                Output::Log(line) => {
                    say_logged(self.room.now(), &line);
                    self.log.push_back(LogLine::new(self.room.now(), line));
                    self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
                }
                Output::LevelFailed(cause) => say(format_args!("The mission failed: {}", self.failure.insert(cause))),
                Output::Ended => {
                    self.tell_result();
                    let _ = self.give(Input::ReportSettled);
                }
                Output::Closed => self.send_away(Closing::new(CloseCode::RoomClosed, "the room has closed")),
            }
        }
    }

    fn tell(&mut self, audience: Audience, message: &ServerMessage) {
        let told = self.author.as_mut().filter(|(seat, _)| self.room.is_in(audience, *seat));
        told.into_iter().for_each(|(_, peer)| peer.tell(message));
    }

    fn tell_result(&mut self) {
        if let Some(result) = self.room.rules().result() {
            self.tell(Audience::Everyone, &ServerMessage::Result { result: Box::new(result.for_players()) });
        }
    }

    fn tell_playback(&mut self) {
        let Some((seat, tick)) = self.author.as_ref().map(|(seat, _)| (*seat, self.tick())) else { return };
        self.pause = self.pause.map(|_| Millis::ZERO);
        let rate = if self.is_paused() { 0.0 } else { 1.0 };
        self.tell(Audience::Everyone, &ServerMessage::Playback(Playback { seat, rate, tick, recorded_tick: tick }));
    }

    fn show_now(&mut self) {
        if self.is_paused() {
            self.tell_playback();
        }
        self.author.iter_mut().for_each(|(seat, peer)| peer.show(&self.room.state(&self.room.frame(), *seat)));
    }

    pub fn tick(&self) -> Tick {
        Tick::last_by(self.room.now())
    }

    pub fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.pause = paused.then_some(Millis::ZERO);
        if paused { self.show_now() } else { self.tell_playback() }
    }

    pub fn step(&mut self, ticks: u32) {
        self.run_until(Tick(self.tick().0 + ticks).due());
        self.set_paused(true);
    }

    pub fn markers(&self) -> Vec<Value> {
        let Ok(terrain) = self.room.package().terrain(self.room.map()) else { return Vec::new() };
        terrain.map().markers.iter().map(|(name, all)| json!({"name": name, "count": all.len()})).collect()
    }

    pub fn teleport(&mut self, marker: &str, index: usize) -> Result<(), ErrorBody> {
        let terrain = self.room.package().terrain(self.room.map()).map_err(|why| ErrorCode::BadRun.because(why.0))?;
        let markers = &terrain.map().markers;
        let unknown =
            || ErrorCode::BadRun.because(format!("{marker:?} is no marker; {}", hint(marker, markers.keys())));
        let all = markers.get(marker).ok_or_else(unknown)?;
        let beyond = || ErrorCode::BadRun.because(format!("{marker:?} has {} places, counted from 0", all.len()));
        let place = all.get(index).ok_or_else(beyond)?;
        let seat = self.room.rules().seat_of(AUTHOR);
        let placed =
            seat.and_then(|seat| self.give(Input::Place { seat, position: place.position, yaw: place.yaw }).ok());
        placed.ok_or(ErrorCode::NotLive.because("you have no pawn in play to teleport"))?;
        // Zones and markers hear of it in a tick.
        if self.is_paused() {
            self.step(1);
        }
        Ok(())
    }

    pub fn survey(&self) -> Survey {
        let (mut survey, frame) = (self.room.survey(), self.room.frame());
        let pawn_of = |seat| frame.entities.iter().find(|entity| entity.traits.seat == Some(seat)).map(|pawn| pawn.id);
        let of_bots = self.crew.paths().filter(|(_, corners)| !corners.is_empty());
        survey.paths.extend(of_bots.filter_map(|(seat, corners)| Some(Path { entity: pawn_of(seat)?, corners })));
        survey
    }
}
