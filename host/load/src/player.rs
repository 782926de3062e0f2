//! One player's socket, from joining until its run is over.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use runhost_protocol::binary::encode_input;
use runhost_protocol::scene::Mode;
use runhost_protocol::socket::{
    BINARY_SUBPROTOCOL, BINARY_SUBPROTOCOL_2, ClientMessage, Phase, ServerMessage, Welcome,
};
use runhost_protocol::{CloseCode, PlayerInput, Tick};
use runhost_service::random_seed;
use tokio::net::TcpStream;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep, timeout};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::Load;
use crate::hands::Hands;
use crate::tally::Place;

const INPUT_EVERY: Duration = Duration::from_micros(33_333);
const LONGEST_AWAY: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(15);
const MOST_FAILURES_IN_A_ROW: u32 = 10;

enum Parting {
    Done,
    /// On purpose.
    Dropped,
    Failed(String, String),
    /// Trying again would not help.
    Refused(String, String),
}

fn failed(name: &str, why: impl ToString) -> Parting {
    Parting::Failed(name.to_owned(), why.to_string())
}

fn part_of(span: Duration) -> Duration {
    span.mul_f64((random_seed() % 1000) as f64 / 1000.0)
}

pub(crate) async fn play(load: Arc<Load>, place: Place, mut url: String) {
    let mut failures = 0;
    while failures < MOST_FAILURES_IN_A_ROW {
        let parting = match Link::open(&load, place, &url).await {
            Ok(mut link) => {
                load.tally.lock().connected += 1;
                let Err(parting) = link.converse().await;
                load.tally.lock().connected -= 1;
                if let Some(welcome) = link.welcome {
                    (url, failures) = (welcome.rejoin_url, 0);
                }
                parting
            }
            Err(parting) => parting,
        };
        match parting {
            Parting::Done => return,
            Parting::Dropped => load.tally.lock().drops += 1,
            Parting::Refused(name, why) => return load.tally.lock().lost(place, &name, &why),
            Parting::Failed(name, why) => {
                load.tally.lock().lost(place, &name, &why);
                failures += if load.is_over() { MOST_FAILURES_IN_A_ROW } else { 1 };
            }
        }
        sleep(part_of(LONGEST_AWAY)).await;
    }
}

struct Link<'a> {
    load: &'a Load,
    place: Place,
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    hands: Hands,
    welcome: Option<Box<Welcome>>,
    heard_at: Instant,
    began: Instant,
    /// States are due from the first one until the run ends.
    expects_states: bool,
    seq: u32,
    tick: Tick,
    /// When each input that no state has acknowledged was sent.
    unanswered: VecDeque<(u32, Instant)>,
    /// Of arrival after a tick's due time, with an arbitrary zero. The quickest state counts as on time.
    least_delay_s: f64,
}

impl<'a> Link<'a> {
    async fn open(load: &'a Load, place: Place, url: &str) -> Result<Self, Parting> {
        let uri = url.parse().map_err(|error| failed("CONNECT_FAILED", error))?;
        let request = ClientRequestBuilder::new(uri)
            .with_sub_protocol(BINARY_SUBPROTOCOL_2)
            .with_sub_protocol(BINARY_SUBPROTOCOL);
        let config = WebSocketConfig::default().read_buffer_size(2048);
        let opened = timeout(PATIENCE, connect_async_with_config(request, Some(config), true)).await;
        let opened = opened.map_err(|error| failed("CONNECT_FAILED", error))?;
        Ok(Self {
            load,
            place,
            socket: opened.map_err(|error| failed("CONNECT_FAILED", error))?.0,
            hands: Hands::default(),
            welcome: None,
            heard_at: Instant::now(),
            began: Instant::now(),
            expects_states: false,
            seq: 0,
            tick: Tick(0),
            unanswered: VecDeque::new(),
            least_delay_s: f64::INFINITY,
        })
    }

    async fn converse(&mut self) -> Result<std::convert::Infallible, Parting> {
        // Real players don't send in step with each other.
        let mut beat = interval_at(Instant::now() + part_of(INPUT_EVERY), INPUT_EVERY);
        beat.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let drop_at = self.load.plan.drop_every.map(|every| Instant::now() + part_of(every * 2));
        let mut counted_at = Instant::now();
        loop {
            tokio::select! {
                biased;
                message = self.socket.next() => match message {
                    Some(Ok(message)) => self.take(message).await?,
                    Some(Err(error)) => return Err(failed("LINK_LOST", error)),
                    None => return Err(failed("LINK_LOST", "the server hung up")),
                },
                _ = beat.tick() => {
                    let now = Instant::now();
                    let waited = now - std::mem::replace(&mut counted_at, now);
                    if self.welcome.is_some() && self.load.is_over() {
                        return Err(self.leave().await);
                    } else if now - self.heard_at > PATIENCE {
                        return Err(failed("LINK_LOST", "the server went silent"));
                    } else if drop_at.is_some_and(|at| at <= now) {
                        return Err(Parting::Dropped);
                    } else if self.expects_states {
                        self.send_input(now, waited).await?;
                    }
                }
            }
        }
    }

    async fn send_input(&mut self, now: Instant, waited: Duration) -> Result<(), Parting> {
        if let Some(choice) = self.hands.choice.take() {
            let sent = self.socket.send(Message::text(serde_json::json!(choice).to_string())).await;
            sent.map_err(|error| failed("LINK_LOST", error))?;
        }
        self.seq += 1;
        let input =
            PlayerInput { seq: Some(self.seq), seen_tick: Some(self.tick), controls: self.hands.controls(self.seq) };
        let frame = Message::binary(encode_input(&input).to_vec());
        self.load.tally.lock().input(self.place, waited, frame.len());
        self.unanswered.push_back((self.seq, now));
        self.socket.send(frame).await.map_err(|error| failed("LINK_LOST", error))
    }

    /// Waits for the close, since hanging up with states unread would reset the link and lose the message.
    async fn leave(&mut self) -> Parting {
        let _ = self.socket.send(Message::text(serde_json::json!(ClientMessage::Leave).to_string())).await;
        let _ = timeout(PATIENCE, async { while let Some(Ok(_)) = self.socket.next().await {} }).await;
        Parting::Done
    }

    async fn take(&mut self, message: Message) -> Result<(), Parting> {
        self.heard_at = Instant::now();
        self.load.tally.lock().received(message.len());
        match message {
            Message::Binary(frame) => self.take_state(&frame),
            // A later release may have types that this one doesn't know.
            Message::Text(text) => match serde_json::from_str(&text) {
                Ok(message) => self.take_news(message).await,
                Err(_) => Ok(()),
            },
            Message::Close(frame) => {
                let (code, why) =
                    frame.map_or((1005, String::new()), |frame| (frame.code.into(), frame.reason.to_string()));
                let is = |codes: &[CloseCode]| codes.iter().any(|&known| known as u16 == code);
                // A run can end while a player is away. Whether it ended well is asked of the API.
                let is_gone = is(&[CloseCode::RoomClosed, CloseCode::NoSuchRoom]);
                Err(if is_gone && self.load.mission.mode != Mode::Level {
                    Parting::Done
                } else if is_gone || is(&[CloseCode::SeatGone, CloseCode::BadToken, CloseCode::Replaced]) {
                    Parting::Refused(format!("CLOSED_{code}"), why)
                } else {
                    Parting::Failed(format!("CLOSED_{code}"), why)
                })
            }
            _ => Ok(()),
        }
    }

    fn take_state(&mut self, frame: &[u8]) -> Result<(), Parting> {
        let (tick, ack) = self.hands.see(frame).map_err(|error| failed("MALFORMED_STATE", error))?;
        let delay_s = (self.heard_at - self.began).as_secs_f64() - tick.due().as_secs_f64();
        (self.tick, self.least_delay_s) = (tick, self.least_delay_s.min(delay_s));
        let mut tally = self.load.tally.lock();
        // The first one comes with the welcome, and not with a tick.
        if std::mem::replace(&mut self.expects_states, true) {
            tally.state(self.place, Duration::from_secs_f64(delay_s - self.least_delay_s));
        } else {
            tally.joined(self.place);
        }
        while let Some((_, sent_at)) = self.unanswered.pop_front_if(|(seq, _)| *seq <= ack) {
            tally.answered(self.heard_at - sent_at);
        }
        Ok(())
    }

    async fn take_news(&mut self, message: ServerMessage) -> Result<(), Parting> {
        match message {
            ServerMessage::Welcome(welcome) => self.welcome = Some(welcome),
            ServerMessage::Map { map } => {
                self.welcome.iter_mut().for_each(|welcome| welcome.scene.map.clone_from(&map))
            }
            ServerMessage::Phase(info) if info.phase == Phase::Ended => return Err(Parting::Done),
            ServerMessage::Phase(info) if info.phase == Phase::Live => {
                self.load.tally.lock().started(self.place.room);
                return Ok(());
            }
            other => {
                self.hands.hear(other);
                return Ok(());
            }
        }
        let Some(welcome) = &self.welcome else { return Ok(()) };
        let entered = self.hands.enter(self.load, &welcome.rejoin_url, welcome.seat, welcome.scene.clone()).await;
        entered.map_err(|why| failed("MAP_FAILED", why))
    }
}
