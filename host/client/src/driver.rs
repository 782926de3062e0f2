//! A client's own thread: it loads maps, keeps the session going, and paces the inputs.

use std::collections::{BTreeMap, VecDeque};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{BoxFuture, FutureExt, OptionFuture};
use parking_lot::Mutex;
use runhost_protocol::scene::Scene;
use runhost_protocol::socket::{ClientMessage, ServerMessage};
use runhost_protocol::{Blast, Controls, Shot, TICKS_PER_SECOND};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};

use crate::files::{self, LoadedMap};
use crate::join_url::JoinUrl;
use crate::link::Transport;
use crate::refusal::{Reason, Refusal};
use crate::session::{Session, SessionEvent, SessionOptions, Status};
use crate::world::{Forecast, World};

/// How long after the last input the next is due: while firing, while the look or a stick drifts, and otherwise. The
/// acknowledgements of the last sort keep the estimate of the link's delay current.
const FIRING: Duration = Duration::from_millis(14);
const DRIFTING: Duration = Duration::from_millis(30);
const STEADY: Duration = Duration::from_millis(250);
/// A push of the stick this large, in 127ths, is felt like a key.
const SHARP_MOVE: u8 = 50;
const RETRY_LOAD_AFTER: Duration = Duration::from_secs(1);
const LEAVE_WITHIN: Duration = Duration::from_secs(1);
/// An engine that doesn't poll, as a minimised one may not, misses the effects and moments past this.
const MOST_WAITING_EVENTS: usize = 4096;

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// With none, WebTransport where it works, and WebSocket where it doesn't.
    pub transport: Option<Transport>,
    /// The player is interpolated like anyone else.
    pub no_prediction: bool,
    /// No model or sound is fetched, and nobody has to say that a map is loaded.
    pub headless: bool,
}

#[non_exhaustive]
pub enum Event {
    /// Build this map, and then call [`Client::loaded`](crate::Client::loaded).
    Load(Arc<LoadedMap>),
    /// [`Status::Reconnecting`] comes once for each outage.
    Status(Status),
    /// Any but `state`, `slides`, `motions` and `moved`.
    Message(ServerMessage),
    Effects {
        shots: Vec<Shot>,
        blasts: Vec<Blast>,
    },
}

pub(crate) enum Command {
    Input(Controls),
    Send(ClientMessage),
    /// With how many loads the engine has been told of.
    Loaded(u32),
}

/// What both threads use. Neither holds it while it waits.
pub(crate) struct Shared {
    pub world: World,
    pub events: VecDeque<Event>,
    /// `None` until the engine has set some.
    pub controls: Option<Controls>,
    /// The last turn's look, which stands until the engine has been told of it.
    turned_to: [i16; 2],
    pub untold_turns: u32,
    began: Instant,
}

impl Shared {
    pub fn new() -> Self {
        let (world, events, controls) = Default::default();
        Self { world, events, controls, turned_to: [0; 2], untold_turns: 0, began: Instant::now() }
    }

    pub fn after_turns(&self, controls: Controls) -> Controls {
        if self.untold_turns > 0 { Controls { look: self.turned_to, ..controls } } else { controls }
    }

    /// In ticks.
    pub fn now(&self) -> f64 {
        self.began.elapsed().as_secs_f64() * f64::from(TICKS_PER_SECOND)
    }
}

pub(crate) struct Driver {
    shared: Arc<Mutex<Shared>>,
    commands: mpsc::UnboundedReceiver<Command>,
    options: Options,
    map: Option<Arc<LoadedMap>>,
    /// How many there have been, and how many of those the engine has answered.
    loads: u32,
    built: u32,
    loading: Option<BoxFuture<'static, Result<LoadedMap, Refusal>>>,
    /// The room's, with the map that it has last asked for.
    wanted: Option<Scene>,
    controls: Option<Controls>,
    /// The last that were sent, and when.
    sent: Option<(Controls, Instant)>,
    is_reconnecting: bool,
}

impl Driver {
    pub fn new(shared: Arc<Mutex<Shared>>, commands: mpsc::UnboundedReceiver<Command>, options: Options) -> Self {
        let (map, loading, wanted, controls, sent) = Default::default();
        Self {
            shared,
            commands,
            options,
            map,
            loads: 0,
            built: 0,
            loading,
            wanted,
            controls,
            sent,
            is_reconnecting: false,
        }
    }

    /// Until the seat is over, or the `Client` is dropped.
    pub async fn run(mut self, join_url: String) {
        let playing = async {
            match self.prepare(&join_url).await {
                Ok(session) => self.play(session).await,
                Err(refusal) => refusal,
            }
        };
        // The physics runs on whatever the server sent. An engine must hear of its end, or it would poll for ever.
        let ended = AssertUnwindSafe(playing).catch_unwind().await;
        let ended = ended.unwrap_or_else(|_| Reason::Malformed.because("the client failed on what it was sent"));
        self.tell(Event::Status(Status::Closed(ended)));
    }

    /// No seat is played blind.
    async fn prepare(&mut self, join_url: &str) -> Result<Session, Refusal> {
        let (url, with_models): (JoinUrl, _) = (join_url.parse()?, !self.options.headless);
        let first_map = async move {
            let scene = files::scene(&url).await?;
            files::load_map(url, scene.clone(), scene.map, with_models, BTreeMap::new()).await
        };
        self.loading = Some(first_map.boxed());
        while self.map.is_none() || !self.is_built() {
            tokio::select! {
                Some(loaded) = OptionFuture::from(self.loading.as_mut()) => self.take_map(loaded?),
                command = self.commands.recv() => match command.ok_or(Reason::Left.because(""))? {
                    Command::Input(controls) => self.controls = Some(controls),
                    Command::Loaded(loads) => self.built = loads,
                    Command::Send(ClientMessage::Leave) => return Err(Reason::Left.because("")),
                    Command::Send(_) => {}
                },
            }
        }
        Session::new(join_url, SessionOptions { transport: self.options.transport, loads: true, skims: false })
    }

    async fn play(&mut self, mut session: Session) -> Refusal {
        loop {
            let input_due = OptionFuture::from(self.input_due().map(sleep_until));
            tokio::select! {
                command = self.commands.recv() => match command {
                    Some(command) => self.obey(command, &mut session),
                    None => {
                        session.finish(LEAVE_WITHIN).await;
                        return Reason::Left.because("");
                    }
                },
                Some(event) = session.next() => match event {
                    SessionEvent::Status(Status::Closed(refusal)) => return refusal,
                    SessionEvent::Status(status) => self.note(status),
                    SessionEvent::Message(message) => self.hear(message, &mut session),
                },
                Some(loaded) = OptionFuture::from(self.loading.as_mut()) => match loaded {
                    Ok(map) => {
                        self.take_map(map);
                        self.answer_if_built(&mut session);
                    }
                    Err(refusal) if refusal.reason == Reason::LoadFailed => return refusal,
                    // The server is away, or the run has moved. The session finds out which.
                    Err(_) => self.load_wanted(&session, RETRY_LOAD_AFTER),
                },
                Some(()) = input_due => self.send_input(&mut session),
            }
        }
    }

    fn obey(&mut self, command: Command, session: &mut Session) {
        match command {
            // At once if it is due, so that the shortest tap arrives, and in its place among the moves.
            Command::Input(controls) => {
                self.controls = Some(controls);
                if self.input_due().is_some_and(|due| due <= Instant::now()) {
                    self.send_input(session);
                }
            }
            // A room of release 0.1 would call it malformed.
            Command::Send(ClientMessage::Ping { .. })
                if !self.wanted.as_ref().is_some_and(|scene| scene.simulation.players_ping()) => {}
            Command::Send(message) => session.send(&message),
            Command::Loaded(loads) => {
                self.built = loads;
                self.answer_if_built(session);
            }
        }
    }

    fn note(&mut self, status: Status) {
        let is_reconnecting = matches!(status, Status::Reconnecting(_));
        if !(std::mem::replace(&mut self.is_reconnecting, is_reconnecting) && is_reconnecting) {
            self.tell(Event::Status(status));
        }
    }

    fn hear(&mut self, mut message: ServerMessage, session: &mut Session) {
        match &mut message {
            ServerMessage::Welcome(welcome) => {
                self.shared.lock().world.welcome(welcome);
                (self.wanted, self.sent) = (Some(welcome.scene.clone()), None);
                self.switch_map(session);
            }
            ServerMessage::Map { map } => {
                self.wanted.iter_mut().for_each(|scene| scene.map.clone_from(map));
                self.switch_map(session);
            }
            ServerMessage::Turn { yaw } => {
                let (mut turned, mut shared) = (Controls::default(), self.shared.lock());
                turned.set_look(*yaw, 0.0);
                self.controls.iter_mut().chain(&mut shared.controls).for_each(|controls| controls.look = turned.look);
                shared.world.turn(turned.look);
                (shared.turned_to, shared.untold_turns) = (turned.look, shared.untold_turns + 1);
            }
            ServerMessage::State(state) if !state.shots.is_empty() || !state.blasts.is_empty() => {
                self.tell(Event::Effects {
                    shots: std::mem::take(&mut state.shots),
                    blasts: std::mem::take(&mut state.blasts),
                });
            }
            _ => {}
        }
        let mut shared = self.shared.lock();
        let now = shared.now();
        let for_the_engine = shared.world.hear(message, now);
        drop(shared);
        for_the_engine.into_iter().for_each(|message| self.tell(Event::Message(message)));
    }

    fn has_wanted_map(&self) -> bool {
        let both = self.map.as_ref().zip(self.wanted.as_ref());
        both.is_some_and(|(map, wanted)| map.name == wanted.map && map.scene.maps == wanted.maps)
    }

    fn switch_map(&mut self, session: &mut Session) {
        self.loading = None;
        if self.has_wanted_map() { self.answer_if_built(session) } else { self.load_wanted(session, Duration::ZERO) }
    }

    fn load_wanted(&mut self, session: &Session, wait: Duration) {
        let known = self.map.as_ref().map(|map| map.files.clone()).unwrap_or_default();
        let load = |scene: Scene| {
            files::load_map(session.url().clone(), scene.clone(), scene.map, !self.options.headless, known)
        };
        self.loading = self.wanted.clone().map(load).map(|load| sleep(wait).then(|()| load).boxed());
    }

    fn take_map(&mut self, map: LoadedMap) {
        let forecast = if self.options.no_prediction { None } else { Forecast::new(&map) };
        self.shared.lock().world.predict_with(forecast);
        let map = Arc::new(map);
        (self.loading, self.map) = (None, Some(map.clone()));
        self.loads += 1;
        self.tell(Event::Load(map));
    }

    fn is_built(&self) -> bool {
        self.built == self.loads || self.options.headless
    }

    fn answer_if_built(&self, session: &mut Session) {
        if let Some(map) = self.map.as_ref().filter(|_| self.is_built() && self.has_wanted_map()) {
            session.send(&ClientMessage::Loaded { map: map.name.clone() });
        }
    }

    fn input_due(&self) -> Option<Instant> {
        let (next, Some((sent, at))) = (self.controls?, self.sent) else { return Some(Instant::now()) };
        let is_still = |controls: Controls| controls.movement == [0; 2];
        let is_pushed = sent.movement.iter().zip(next.movement).any(|(sent, next)| sent.abs_diff(next) >= SHARP_MOVE);
        Some(if next.keys() != sent.keys() || is_pushed || is_still(next) != is_still(sent) {
            at
        } else if next.fire {
            at + FIRING
        } else {
            at + if next == sent { STEADY } else { DRIFTING }
        })
    }

    fn send_input(&mut self, session: &mut Session) {
        let mut shared = self.shared.lock();
        let now = shared.now();
        // An input that waited in the channel may be from before a turn.
        let controls = shared.after_turns(self.controls.unwrap_or_default());
        if let Some(seq) = session.send_input(controls, shared.world.seen_tick_for(controls, now)) {
            shared.world.input_sent(seq, controls, now);
        }
        (self.controls, self.sent) = (Some(controls), Some((controls, Instant::now())));
    }

    fn tell(&self, event: Event) {
        let is_passing = matches!(event, Event::Effects { .. } | Event::Message(ServerMessage::Moments { .. }));
        let events = &mut self.shared.lock().events;
        if !is_passing || events.len() < MOST_WAITING_EVENTS {
            events.push_back(event);
        }
    }
}
