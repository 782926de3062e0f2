//! A player on the Rust client's session, which goes on in the background as a real one does.

use std::sync::Arc;

use parking_lot::Mutex;
use runhost_client::wire::{ClientMessage, Controls, ServerMessage, State};
use runhost_client::{Session, SessionEvent, SessionOptions, Status, Transport};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::{Http, PROBE, until};

/// A run of the probe that starts as soon as its one player comes: its path, and the join URL.
pub async fn open_probe(api: &Http, params: Value) -> (String, String) {
    api.publish(PROBE.into(), "").await;
    let timing = json!({"countdownS": 0, "graceS": 600, "gatherS": 600});
    let run = api
        .created("/runs", json!({"mission": "probe", "seats": [{"account": "p0"}], "timing": timing, "params": params}))
        .await;
    (format!("/runs/{}", run["id"].as_str().unwrap()), run["seats"][0]["joinUrl"].as_str().unwrap().to_owned())
}

pub struct Seated {
    orders: mpsc::UnboundedSender<Result<Controls, ClientMessage>>,
    events: Arc<Mutex<Vec<SessionEvent>>>,
}

impl Seated {
    pub fn join(url: &str, transport: Option<Transport>) -> Self {
        let mut options = SessionOptions::default();
        options.transport = transport;
        let (mut session, (orders, mut inbox)) = (Session::new(url, options).unwrap(), mpsc::unbounded_channel());
        let seated = Self { orders, events: Arc::default() };
        let events = seated.events.clone();
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    Some(event) = session.next() => events.lock().push(event),
                    order = inbox.recv() => match order {
                        Some(Ok(controls)) => _ = session.send_input(controls, None),
                        Some(Err(message)) => session.send(&message),
                        None => return,
                    },
                }
            }
        });
        seated
    }

    pub fn hold(&self, controls: Controls) {
        self.orders.send(Ok(controls)).unwrap();
    }

    pub fn tell(&self, command: Value) {
        self.orders.send(Err(ClientMessage::Action { name: "do".into(), value: json!([command]) })).unwrap();
    }

    pub fn statuses(&self) -> Vec<Status> {
        let events = self.events.lock();
        events
            .iter()
            .filter_map(|event| if let SessionEvent::Status(it) = event { Some(it.clone()) } else { None })
            .collect()
    }

    pub fn messages(&self) -> Vec<ServerMessage> {
        let events = self.events.lock();
        events
            .iter()
            .filter_map(|event| if let SessionEvent::Message(it) = event { Some(it.clone()) } else { None })
            .collect()
    }

    pub fn welcomes(&self) -> Vec<Value> {
        self.messages()
            .iter()
            .filter(|message| matches!(message, ServerMessage::Welcome(_)))
            .map(|it| json!(it))
            .collect()
    }

    pub async fn until_status(&self, wanted: Status) {
        until(&format!("{wanted:?}"), async || (self.statuses().last() == Some(&wanted)).then_some(())).await;
    }

    pub async fn until_closed(&self) -> runhost_client::Refusal {
        until(
            "the end",
            async || if let Status::Closed(refusal) = self.statuses().pop()? { Some(refusal) } else { None },
        )
        .await
    }

    /// The next that fits.
    pub async fn state(&self, fits: impl Fn(&State) -> bool) -> State {
        let known = self.events.lock().len();
        let find = |event: &SessionEvent| match event {
            SessionEvent::Message(ServerMessage::State(state)) if fits(state) => Some(state.clone()),
            _ => None,
        };
        until("a state", async || self.events.lock()[known..].iter().find_map(find)).await
    }

    /// Walks on until it has gone a metre, and gives its pawn.
    pub async fn walk(&self) -> runhost_client::wire::EntityId {
        let z_of = |state: &State| state.entities.iter().find(|it| Some(it.id) == state.you).map(|it| it.position[2]);
        let start = z_of(&self.state(|state| !state.own.held && z_of(state).is_some()).await).unwrap();
        // Again and again, since a link that is replaced holds no key.
        let walking = async {
            loop {
                self.hold(Controls { movement: [0, 127], ..Controls::default() });
                tokio::time::sleep(std::time::Duration::from_millis(100)).await;
            }
        };
        tokio::select! {
            state = self.state(|state| z_of(state).is_some_and(|z| z < start - 1.0)) => state.you.unwrap(),
            () = walking => unreachable!(),
        }
    }
}
