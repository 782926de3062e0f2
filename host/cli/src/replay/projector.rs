//! Plays a theatre's recording on a thread, and shows it to the ordinary game page as a room.
//!
//! The viewers' ticks follow the wall clock, whatever the replay's do, so a page interpolates as it always does.
//! `playback` tells it how the two relate.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use runhost_protocol::show::Lasting;
use runhost_protocol::socket::{Hud, Playback, ServerMessage, Welcome};
use runhost_protocol::{Millis, OwnMotion, SeatIndex, State, Tick};
use runhost_room::journal::Replay;
use runhost_room::{Output, Room};
use runhost_server::Ending;

use super::seeker::Seeker;
use super::theatre::{Controls, Theatre, VIEWERS};
use crate::peer::Peer;

const FRAME: Duration = Duration::from_millis(50);
/// After a longer frame the replay goes on from where it was.
const LONGEST_FRAME: Millis = Millis(200);
/// The part of each frame in which snapshots are made for later seeks, until there are all.
const SCOUTING: Duration = Duration::from_millis(20);
/// How far `playback` may be out, in the viewers' ticks. Each correction is a small jump in a cutscene.
const DRIFT_TICKS: f64 = 6.0;

/// What the viewers have been told.
#[derive(Default)]
struct Told {
    map: String,
    /// Messages that each replace the one before.
    standing: Vec<ServerMessage>,
    lasting: BTreeMap<String, Lasting>,
    playback: Option<Playback>,
}

pub fn project(theatre: &Theatre, mut replay: Replay, goes_on: impl Fn(&Theatre) -> bool) {
    let mut told = Told { map: replay.room.map().to_owned(), ..Told::default() };
    let (mut viewers, mut last) = (Vec::<Peer>::new(), theatre.clock.now());
    let mut seeker = Seeker::new(theatre.package.clone(), theatre.journal.clone(), theatre.halt.clone());
    while goes_on(theatre) && !theatre.halt.is_raised() {
        let began = Instant::now();
        while began.elapsed() < SCOUTING && seeker.scout_on() {}
        std::thread::sleep(FRAME.saturating_sub(began.elapsed()));
        let now = theatre.clock.now();
        let controls = play_on(theatre, now.since(std::mem::replace(&mut last, now)).min(LONGEST_FRAME));
        let problem = seeker.seek(&mut replay, controls.at).err();
        let room = &mut replay.room;
        let Some(last_seat) = room.rules().seats().len().checked_sub(1) else { continue };
        let (seat, tick) = (SeatIndex(controls.follow.0.min(last_seat as u32)), Tick::first_after(theatre.clock.now()));
        let frame = room.take_frame().unwrap_or_else(|| room.frame());
        let rate = if controls.paused { 0.0 } else { controls.speed };
        let news = told.update(room, Playback { seat, rate, tick, recorded_tick: Tick::last_by(room.now()) });

        let mut state = room.state(&frame, seat);
        let pawn = state.entities.iter().find(|entity| entity.traits.seat == Some(seat)).map(|pawn| pawn.id);
        (state.watching, state.you, state.tick, state.ack, state.ack_tick) =
            (pawn.or(state.watching), None, tick, 0, tick);
        state.own = OwnMotion { held: true, ..OwnMotion::default() };
        viewers.retain_mut(|viewer| show(viewer, &news, &state).is_ok());
        for socket in theatre.arrivals.lock().drain(..) {
            let mut viewer = Peer::new(socket);
            viewers.extend(show(&mut viewer, &told.greeting(theatre, room, seat), &state).is_ok().then_some(viewer));
        }
        viewers.drain(..viewers.len().saturating_sub(VIEWERS));

        let mut controls = theatre.controls.lock();
        let watched = state.entities.iter().find(|entity| Some(entity.id) == state.watching);
        controls.showing = watched.and_then(|pawn| pawn.traits.seat);
        controls.map.clone_from(&told.map);
        controls.paused |= problem.is_some();
        controls.problem = problem.map(|problem| problem.to_string()).or(controls.problem.take());
        if !viewers.is_empty() {
            controls.watched_at = now;
        }
    }
}

fn play_on(theatre: &Theatre, passed: Millis) -> Controls {
    let (mut controls, end) = (theatre.controls.lock(), theatre.journal.end());
    let played = Millis(if controls.paused { 0 } else { (passed.0 as f64 * controls.speed) as u64 });
    controls.at = (controls.at + played).min(end);
    controls.paused |= controls.at == end;
    controls.clone()
}

impl Told {
    /// Gives what brings a viewer up to date.
    fn update(&mut self, room: &mut Room, playback: Playback) -> Vec<ServerMessage> {
        let mut news = happenings(room, playback.seat);
        if self.map != room.map() {
            room.map().clone_into(&mut self.map);
            news.push(ServerMessage::Map { map: self.map.clone() });
        }
        let (mut standing, mut lasting) = (Vec::new(), Vec::new());
        for mut message in room.greeting(playback.seat) {
            if let ServerMessage::Hud(Hud { clock: Some(clock), .. }) = &mut message {
                clock.ends_tick = Tick((clock.ends_tick.0 + playback.tick.0).saturating_sub(playback.recorded_tick.0));
            }
            match message {
                ServerMessage::Show { set, .. } => lasting = set,
                // A viewer steers and predicts nothing.
                ServerMessage::Gear(_) | ServerMessage::Motions { .. } => {}
                message => standing.push(message),
            }
        }
        let shown = widget_keys(&standing);
        let removed: Vec<String> = widget_keys(&self.standing).into_iter().filter(|key| !shown.contains(key)).collect();
        news.extend((!removed.is_empty()).then_some(ServerMessage::Widgets { set: Vec::new(), removed }));
        news.extend(standing.iter().filter(|message| !self.standing.contains(*message)).cloned());
        self.standing = standing;
        if self.playback.is_none_or(|told| !still_holds(told, playback)) {
            news.push(ServerMessage::Playback(*self.playback.insert(playback)));
        }
        news.extend(self.change_lasting(lasting));
        news
    }

    fn change_lasting(&mut self, now: Vec<Lasting>) -> Option<ServerMessage> {
        let set: Vec<_> =
            now.iter().filter(|lasting| self.lasting.get(&lasting.key) != Some(lasting)).cloned().collect();
        let now = now.into_iter().map(|lasting| (lasting.key.clone(), lasting)).collect();
        let before = std::mem::replace(&mut self.lasting, now);
        let removed: Vec<_> = before.into_keys().filter(|key| !self.lasting.contains_key(key)).collect();
        (!set.is_empty() || !removed.is_empty()).then_some(ServerMessage::Show { set, removed })
    }

    fn greeting(&self, theatre: &Theatre, room: &Room, seat: SeatIndex) -> Vec<ServerMessage> {
        let welcome = Welcome {
            seat,
            team: room.rules().seats()[seat.index()].spec.team,
            rejoin_url: theatre.join_url.clone(),
            find_url: None,
            room: "replay".to_owned(),
            run: None,
            grace_s: 3600.0,
            scene: room.scene(),
        };
        let mut greeting = vec![ServerMessage::Welcome(Box::new(welcome))];
        greeting.extend(self.standing.iter().cloned().chain(self.playback.map(ServerMessage::Playback)));
        greeting.push(ServerMessage::Show { set: self.lasting.values().cloned().collect(), removed: Vec::new() });
        greeting
    }
}

/// What the seat was told since the last frame, of the sorts that don't last.
fn happenings(room: &mut Room, seat: SeatIndex) -> Vec<ServerMessage> {
    use ServerMessage::{Moments, Notice, Ping, Vote};
    let mut told = Vec::new();
    while let Some(output) = room.poll_output() {
        if let Output::Message(audience, message @ (Notice { .. } | Vote(_) | Moments { .. } | Ping { .. })) = output {
            told.extend(room.is_in(audience, seat).then_some(message));
        }
    }
    told
}

fn still_holds(told: Playback, now: Playback) -> bool {
    let expected = f64::from(told.recorded_tick.0) + f64::from(now.tick.0 - told.tick.0) * told.rate;
    let is_near = (expected - f64::from(now.recorded_tick.0)).abs() <= DRIFT_TICKS * now.rate;
    (told.seat, told.rate) == (now.seat, now.rate) && is_near
}

fn widget_keys(messages: &[ServerMessage]) -> Vec<String> {
    let sets = messages
        .iter()
        .filter_map(|message| if let ServerMessage::Widgets { set, .. } = message { Some(set) } else { None });
    sets.flatten().map(|widget| widget.key.clone()).collect()
}

fn show(viewer: &mut Peer, messages: &[ServerMessage], state: &State) -> Result<(), Ending> {
    viewer.hear()?;
    messages.iter().for_each(|message| viewer.tell(message));
    viewer.show(state);
    viewer.flush()
}
