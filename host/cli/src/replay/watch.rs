//! `runhost replay watch`: plays a journal on a thread, and shows it to the ordinary game page as a room.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::routing::get;
use axum::{Json, Router};
use parking_lot::Mutex;
use runhost_protocol::binary::{Snapshot, StateEncoder};
use runhost_protocol::socket::{ServerMessage, Welcome};
use runhost_protocol::token::Secret;
use runhost_protocol::{ErrorCode, Millis, OwnMotion, SeatIndex, Tick};
use runhost_room::Halt;
use runhost_room::journal::{Divergence, Journal, Replay};
use runhost_room::{Output, Package};
use runhost_server::{Ending, Frame, Incoming, Reader, Socket, Upgrade, Writer};
use runhost_service::{
    BaseUrl, Body, Clock, HttpError, HttpResult, Listener, Path, Query, random_token, require_secret,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Recording, roster, timeline};
use crate::output::{Done, say, wrong};
use crate::servers::{PLAY_PAGE, Signals, listen};

const FRAME: Duration = Duration::from_millis(50);
const TOKEN: &str = "token in the page's URL";

#[derive(clap::Args)]
pub struct WatchArgs {
    #[command(flatten)]
    recording: Recording,
    /// The port to listen on, on loopback; 0 picks a free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    #[arg(long, env = "RUNHOST_PAGES", hide = true)]
    pages: Option<PathBuf>,
}

/// The body of `PUT /replay`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Change {
    paused: Option<bool>,
    speed: Option<f64>,
    at_s: Option<f64>,
    follow: Option<SeatIndex>,
}

#[derive(Deserialize)]
struct WithToken {
    token: String,
}

struct Theatre {
    package: Arc<Package>,
    journal: Arc<Journal>,
    token: Secret,
    join_url: String,
    controls: Mutex<Controls>,
    arrivals: Mutex<Vec<Socket>>,
}

#[derive(Clone)]
struct Controls {
    paused: bool,
    speed: f64,
    at: Millis,
    follow: SeatIndex,
    /// The map on show, and why the replay stopped if it differed.
    map: String,
    problem: Option<String>,
}

pub async fn run(args: WatchArgs) -> Done {
    let journal = args.recording.journal()?;
    let package = args.recording.package(&journal)?;
    let replay = Replay::new(package.clone(), journal.clone(), Halt::default()).map_err(wrong)?;
    let listener = Listener::bind(SocketAddr::from((Ipv4Addr::LOCALHOST, args.port)))?;
    let (base, token) = (BaseUrl::of(listener.address()), random_token());
    let controls = Controls {
        paused: true,
        speed: 1.0,
        at: Millis::ZERO,
        follow: SeatIndex(0),
        map: replay.room.map().to_owned(),
        problem: None,
    };
    let join_url = base.join_url("replay", &token);
    let theatre = Arc::new(Theatre {
        package,
        journal,
        token: Secret::new(&token),
        join_url,
        controls: Mutex::new(controls),
        arrivals: Mutex::default(),
    });
    let pages = runhost_web::router(&[("/", "watch.html"), PLAY_PAGE], args.pages);
    listen(listener, routes(theatre.clone()).merge(pages), 64);
    say(format_args!("Watch at {}", base.join(&format!("/#token={token}"))));
    tokio::task::spawn_blocking(move || theatre.project(replay));
    Signals::new()?.next().await;
    Ok(())
}

fn routes(theatre: Arc<Theatre>) -> Router {
    type With = State<Arc<Theatre>>;
    let read = async |State(theatre): With, headers: HeaderMap| {
        require_secret(&headers, &theatre.token, TOKEN).map(|()| Json(theatre.status()))
    };
    let change = async |State(theatre): With, headers: HeaderMap, Body(change): Body<Change>| {
        require_secret(&headers, &theatre.token, TOKEN).map(|()| Json(theatre.change(&change)))
    };
    let scene = async |State(theatre): With, headers: HeaderMap| {
        require_secret(&headers, &theatre.token, TOKEN).map(|()| {
            Json(theatre.package.scene(&theatre.controls.lock().map, theatre.journal.header.opening.simulation))
        })
    };
    let file = async |State(theatre): With, Path(name): Path<String>, headers: HeaderMap| {
        require_secret(&headers, &theatre.token, TOKEN)?;
        let file = theatre.package.assets.get(&name).ok_or(ErrorCode::NotFound.because("there is no such file"))?;
        Ok::<_, HttpError>(([(header::CONTENT_TYPE, file.media_type)], file.bytes.clone()))
    };
    let connect = async |State(theatre): With, Query(query): Query<WithToken>, upgrade: Upgrade| -> HttpResult<_> {
        theatre
            .token
            .matches(&query.token)
            .then_some(())
            .ok_or(ErrorCode::Unauthorized.because("the token is wrong"))?;
        Ok(upgrade.accept(async move |socket| theatre.arrivals.lock().push(socket)))
    };
    Router::new()
        .route("/replay", get(read).put(change))
        .route("/rooms/replay/scene", get(scene))
        .route("/rooms/replay/ws", get(connect))
        .route("/files/{name}", get(file))
        .with_state(theatre)
}

struct Viewer {
    reader: Reader,
    writer: Writer,
    /// `None` for the JSON protocol.
    encoder: Option<StateEncoder>,
    snapshot: Snapshot,
}

impl Theatre {
    fn status(&self) -> Value {
        let (controls, header) = (self.controls.lock().clone(), &self.journal.header);
        json!({
            "mission": format!("{}@{}", header.mission, header.version), "joinUrl": self.join_url, "result": self.journal.result(),
            "seats": roster(&self.journal), "marks": timeline(&self.journal), "durationS": self.journal.end().as_secs_f64(),
            "atS": controls.at.as_secs_f64(), "paused": controls.paused, "speed": controls.speed, "follow": controls.follow, "problem": controls.problem,
        })
    }

    fn change(&self, change: &Change) -> Value {
        let mut controls = self.controls.lock();
        controls.paused = change.paused.unwrap_or(controls.paused);
        controls.speed = change.speed.map_or(controls.speed, |speed| speed.clamp(0.1, 16.0));
        controls.at = change.at_s.map_or(controls.at, |at| Millis::from_secs_f64(at).min(self.journal.end()));
        controls.follow = change.follow.unwrap_or(controls.follow);
        drop(controls);
        self.status()
    }

    /// The viewers' ticks follow the wall clock, whatever the replay's do, so that a page needs to know nothing of it.
    fn project(&self, mut replay: Replay) {
        let (clock, mut viewers, mut told) = (Clock::real(), Vec::<Viewer>::new(), Vec::new());
        let (mut last, mut map) = (clock.now(), replay.room.map().to_owned());
        loop {
            std::thread::sleep(FRAME);
            let passed = clock.now().since(std::mem::replace(&mut last, clock.now())).min(Millis(200));
            let controls = {
                let mut controls = self.controls.lock();
                let played = Millis(if controls.paused { 0 } else { (passed.0 as f64 * controls.speed) as u64 });
                controls.at = (controls.at + played).min(self.journal.end());
                controls.paused |= controls.at == self.journal.end();
                controls.clone()
            };
            let problem = self.seek(&mut replay, controls.at).err();
            let room = &mut replay.room;
            let seat = SeatIndex(controls.follow.0.min(room.rules().seats().len().saturating_sub(1) as u32));
            let Some(team) = room.rules().seats().get(seat.index()).map(|seat| seat.spec.team) else { continue };
            let (frame, tick) = (room.take_frame().unwrap_or_else(|| room.frame()), Tick::first_after(clock.now()));
            let outputs: Vec<_> = std::iter::from_fn(|| room.poll_output()).collect();
            let mut news: Vec<_> = outputs
                .into_iter()
                .filter_map(|output| match output {
                    Output::Message(audience, message @ (ServerMessage::Notice { .. } | ServerMessage::Vote(_)))
                        if room.is_in(audience, seat) =>
                    {
                        Some(message)
                    }
                    _ => None,
                })
                .collect();
            if map != room.map() {
                room.map().clone_into(&mut map);
                news.push(ServerMessage::Map { map: map.clone() });
            }
            let mut standing = room.greeting(seat);
            // A viewer steers and predicts nothing.
            standing.retain(|message| !matches!(message, ServerMessage::Gear(_) | ServerMessage::Motions { .. }));
            let shown = widget_keys(&standing);
            let removed: Vec<String> = widget_keys(&told).into_iter().filter(|key| !shown.contains(key)).collect();
            news.extend((!removed.is_empty()).then_some(ServerMessage::Widgets { set: Vec::new(), removed }));
            for message in &mut standing {
                if let ServerMessage::Hud(runhost_protocol::socket::Hud { clock: Some(clock), .. }) = message {
                    clock.ends_tick = Tick((clock.ends_tick.0 + tick.0).saturating_sub(frame.tick.0));
                }
            }
            news.extend(standing.iter().filter(|message| !told.contains(*message)).cloned());
            told = standing;

            let mut state = room.state(&frame, seat);
            let pawn = state.entities.iter().find(|entity| entity.traits.seat == Some(seat)).map(|pawn| pawn.id);
            (state.watching, state.you, state.tick, state.ack, state.ack_tick) =
                (state.watching.or(pawn), None, tick, 0, tick);
            state.own = OwnMotion { held: true, ..OwnMotion::default() };
            viewers.retain_mut(|viewer| viewer.show(&news, &state).is_ok());
            for socket in self.arrivals.lock().drain(..) {
                let welcome = Welcome {
                    seat,
                    team,
                    rejoin_url: self.join_url.clone(),
                    room: "replay".to_owned(),
                    run: None,
                    grace_s: 3600.0,
                    scene: room.scene(),
                };
                let greeting: Vec<_> =
                    [ServerMessage::Welcome(Box::new(welcome))].into_iter().chain(told.clone()).collect();
                let mut viewer = Viewer::new(socket);
                viewers.extend(viewer.show(&greeting, &state).is_ok().then_some(viewer));
            }
            let mut controls = self.controls.lock();
            controls.map.clone_from(&map);
            controls.paused |= problem.is_some();
            controls.problem = problem.map(|problem| problem.to_string()).or(controls.problem.take());
        }
    }

    /// A room can't run backwards, so going back is playing again from the start.
    fn seek(&self, replay: &mut Replay, at: Millis) -> Result<(), Divergence> {
        if at < replay.room.now() {
            *replay = Replay::new(self.package.clone(), self.journal.clone(), Halt::default())?;
        }
        if at.since(replay.room.now()) > Millis::from_secs(4) { replay.fast_forward(at) } else { replay.play_to(at) }
    }
}

fn widget_keys(messages: &[ServerMessage]) -> Vec<String> {
    let sets = messages
        .iter()
        .filter_map(|message| if let ServerMessage::Widgets { set, .. } = message { Some(set) } else { None });
    sets.flatten().map(|widget| widget.key.clone()).collect()
}

impl Viewer {
    fn new(socket: Socket) -> Self {
        let encoder = socket.binary.map(StateEncoder::new);
        let (reader, writer) = socket.split(&Default::default());
        Self { reader, writer, encoder, snapshot: Snapshot::default() }
    }

    fn show(&mut self, messages: &[ServerMessage], state: &runhost_protocol::State) -> Result<(), Ending> {
        self.reader.wake(false);
        self.reader.allow_more();
        while let Some(incoming) = self.reader.read()? {
            if let Incoming::Ping(payload) = incoming {
                self.writer.queue(Frame::Pong(payload));
            }
        }
        let text = |message: &ServerMessage| Frame::Text(json!(message).to_string().into());
        messages.iter().for_each(|message| self.writer.queue(text(message)));
        if let Some(encoder) = &mut self.encoder {
            let mut frame = Vec::new();
            self.snapshot.update(&state.entities);
            encoder.encode(state, &self.snapshot, &state.entities.iter().collect::<Vec<_>>(), &mut frame);
            self.writer.queue(Frame::Binary(frame));
        } else {
            self.writer.queue(text(&ServerMessage::State(state.clone())));
        }
        self.writer.flush()
    }
}
