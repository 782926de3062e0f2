//! One player, from joining until its run is over.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use runhost_client::{Interruption, Reason, Refusal, Session, SessionEvent, SessionOptions, Status, Traffic};
use runhost_protocol::scene::Mode;
use runhost_protocol::socket::{ClientMessage, Phase, ServerMessage, Welcome};
use runhost_protocol::{State, Tick};
use runhost_service::random_seed;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep};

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
    /// It has been counted, and is worth a new session.
    Failed,
}

fn part_of(span: Duration) -> Duration {
    span.mul_f64((random_seed() % 1000) as f64 / 1000.0)
}

pub(crate) async fn play(load: Arc<Load>, place: Place, mut url: String) {
    let mut options = SessionOptions::default();
    (options.transport, options.skims) = (Some(load.plan.transport), load.plan.play == crate::Play::Circles);
    let mut player = Player { load: &load, place, link: None, failures: 0, traffic: Traffic::default() };
    while !player.has_given_up() {
        let mut session = match Session::new(&url, options) {
            Ok(session) => session,
            Err(refusal) => return player.fail("CONNECT_FAILED", &refusal.detail),
        };
        let Err(parting) = player.converse(&mut session).await;
        player.set_link(None);
        (url, player.traffic) = (session.rejoin_url().to_owned(), Traffic::default());
        session.finish(PATIENCE).await;
        match parting {
            Parting::Done => return,
            Parting::Dropped => load.tally.lock().drops += 1,
            Parting::Failed => {}
        }
        sleep(part_of(LONGEST_AWAY)).await;
    }
}

struct Player<'a> {
    load: &'a Load,
    place: Place,
    link: Option<Link>,
    /// Since its last welcome.
    failures: u32,
    /// What has been counted of its session's.
    traffic: Traffic,
}

/// From one welcome to the next.
struct Link {
    welcome: Box<Welcome>,
    hands: Hands,
    began: Instant,
    /// States are due from the first one until the run ends.
    tick: Option<Tick>,
    /// When each input that no state has acknowledged was sent.
    unanswered: VecDeque<(u32, Instant)>,
    /// Of arrival after a tick's due time, with an arbitrary zero. The quickest state counts as on time.
    least_delay_s: f64,
}

impl Player<'_> {
    async fn converse(&mut self, session: &mut Session) -> Result<std::convert::Infallible, Parting> {
        // Real players don't send in step with each other.
        let mut beat = interval_at(Instant::now() + part_of(INPUT_EVERY), INPUT_EVERY);
        beat.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let drop_at = self.load.plan.drop_every.map(|every| Instant::now() + part_of(every * 2));
        let mut counted_at = Instant::now();
        loop {
            tokio::select! {
                // Most wakings are beats, and a look at the link costs more than one at the clock.
                biased;
                _ = beat.tick() => {
                    let now = Instant::now();
                    let waited = now - std::mem::replace(&mut counted_at, now);
                    if self.link.is_some() && self.load.is_over() {
                        session.send(&ClientMessage::Leave);
                        return Err(Parting::Done);
                    } else if self.link.is_some() && drop_at.is_some_and(|at| at <= now) {
                        return Err(Parting::Dropped);
                    }
                    self.send_input(session, now, waited);
                }
                event = session.next() => self.take(event.ok_or(Parting::Done)?).await?,
            }
        }
    }

    fn send_input(&mut self, session: &mut Session, now: Instant, waited: Duration) {
        let Some(link) = self.link.as_mut().filter(|link| link.tick.is_some()) else { return };
        link.hands.choice.take().into_iter().for_each(|choice| session.send(&choice));
        link.unanswered.extend(session.send_input(link.hands.next_controls(), link.tick).map(|seq| (seq, now)));
        let (after, before) = (session.traffic(), self.traffic);
        self.traffic = after;
        let traffic = Traffic { received: after.received - before.received, sent: after.sent - before.sent };
        self.load.tally.lock().watched(self.place, waited, traffic);
    }

    async fn take(&mut self, event: SessionEvent) -> Result<(), Parting> {
        match event {
            SessionEvent::Message(ServerMessage::State(state)) => self.take_state(&state),
            SessionEvent::Message(message) => return self.take_news(message).await,
            SessionEvent::Status(Status::Reconnecting(Interruption { code, why, .. })) => {
                let name = if self.link.is_some() { "LINK_LOST" } else { "CONNECT_FAILED" };
                self.fail(&code.map_or(name.to_owned(), |code| format!("CLOSED_{code}")), &why);
                self.set_link(None);
                return if self.has_given_up() { Err(Parting::Done) } else { Ok(()) };
            }
            SessionEvent::Status(Status::Closed(refusal)) => return Err(self.part(refusal)),
            _ => {}
        }
        Ok(())
    }

    fn part(&mut self, Refusal { reason, detail, code }: Refusal) -> Parting {
        // A run can end while a player is away. Whether it ended well is asked of the API.
        let is_gone = matches!(reason, Reason::RoomClosed | Reason::NoSuchRoom | Reason::Finished);
        if !is_gone || self.load.mission.mode == Mode::Level {
            self.fail(&code.map_or("CONNECT_FAILED".to_owned(), |code| format!("CLOSED_{code}")), &detail);
        }
        if matches!(reason, Reason::Unreachable | Reason::Malformed | Reason::RoomFull) {
            Parting::Failed
        } else {
            Parting::Done
        }
    }

    fn fail(&mut self, name: &str, why: &str) {
        self.load.tally.lock().lost(self.place, name, why);
        self.failures += if self.load.is_over() { MOST_FAILURES_IN_A_ROW } else { 1 };
    }

    fn has_given_up(&self) -> bool {
        self.failures >= MOST_FAILURES_IN_A_ROW
    }

    fn set_link(&mut self, link: Option<Link>) {
        let mut tally = self.load.tally.lock();
        tally.connected = tally.connected + usize::from(link.is_some()) - usize::from(self.link.is_some());
        self.link = link;
    }

    fn take_state(&mut self, state: &State) {
        let (Some(link), now) = (&mut self.link, Instant::now()) else { return };
        link.hands.see(state);
        let delay_s = (now - link.began).as_secs_f64() - state.tick.due().as_secs_f64();
        link.least_delay_s = link.least_delay_s.min(delay_s);
        let mut tally = self.load.tally.lock();
        // The first one comes with the welcome, and not with a tick.
        if link.tick.replace(state.tick).is_some() {
            tally.state(self.place, Duration::from_secs_f64(delay_s - link.least_delay_s));
        } else {
            tally.joined(self.place);
        }
        while let Some((_, sent_at)) = link.unanswered.pop_front_if(|(seq, _)| *seq <= state.ack) {
            tally.answered(now - sent_at);
        }
    }

    async fn take_news(&mut self, message: ServerMessage) -> Result<(), Parting> {
        match (message, &mut self.link) {
            (ServerMessage::Welcome(welcome), _) => {
                let (hands, unanswered, least_delay_s) = (Hands::default(), VecDeque::new(), f64::INFINITY);
                self.set_link(Some(Link {
                    welcome,
                    hands,
                    began: Instant::now(),
                    tick: None,
                    unanswered,
                    least_delay_s,
                }));
                self.failures = 0;
                self.enter_map().await
            }
            (ServerMessage::Map { map }, Some(link)) => {
                link.welcome.scene.map = map;
                self.enter_map().await
            }
            (ServerMessage::Phase(info), _) if info.phase == Phase::Ended => Err(Parting::Done),
            (ServerMessage::Phase(info), _) if info.phase == Phase::Live => {
                self.load.tally.lock().started(self.place.room);
                Ok(())
            }
            (other, Some(link)) => {
                link.hands.hear(other);
                Ok(())
            }
            (_, None) => Ok(()),
        }
    }

    async fn enter_map(&mut self) -> Result<(), Parting> {
        let Some(Link { hands, welcome, .. }) = &mut self.link else { return Ok(()) };
        let entered = hands.enter(self.load, &welcome.rejoin_url, welcome.seat, welcome.scene.clone()).await;
        entered.map_err(|why| {
            self.fail("MAP_FAILED", &why.to_string());
            Parting::Failed
        })
    }
}
