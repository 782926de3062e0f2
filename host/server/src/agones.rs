//! Life as an Agones GameServer, through its SDK server's REST routes.
//!
//! The API places rooms, so the server allocates itself: before its first room, and until it has nothing left to
//! play or report. Agones removes only servers that are Ready.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, anyhow};
use reqwest::{Client, Method};
use runhost_protocol::rooms::Health;
use runhost_service::{BaseUrl, http_client, request_failure};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};

const EVERY: Duration = Duration::from_secs(2);
const LOOK_AGAIN: Duration = Duration::from_millis(100);
/// Well within the API's wait for a room, so that it can still try another server.
const CONFIRM_WITHIN: Duration = Duration::from_secs(5);
/// A Fleet's `allocationOverflow` sets it on the servers that an update has left behind.
const DRAIN_LABEL: &str = "runhost.dev/drain";

pub struct Agones {
    pub public_url: BaseUrl,
    described: Description,
    sdk: Sdk,
    /// Held while the state changes, so that no room is admitted as the server goes back to Ready.
    told: Mutex<Told>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Told {
    /// Also after a change that wasn't confirmed, and may yet happen.
    Nothing,
    Ready,
    Allocated,
}

impl Told {
    fn is_shown_by(self, state: &str) -> bool {
        matches!((self, state), (Self::Ready, "Ready" | "RequestReady") | (Self::Allocated, "Allocated"))
    }
}

/// The server that Agones is told about.
pub trait Workload {
    fn health(&self) -> Health;

    /// Whether anything would be lost with its pod.
    fn holds_anything(&self) -> bool;

    fn start_draining(&self);
}

impl Agones {
    /// Waits for the SDK server, which may start later than this process, and for the GameServer to get its address.
    pub async fn connect(sdk: BaseUrl, url_template: &str) -> anyhow::Result<Self> {
        let (sdk, mut complaint) = (Sdk { base: sdk, client: http_client()? }, Complaint::default());
        loop {
            let url = sdk.describe().await.and_then(|described| Ok((described.fill_in(url_template)?, described)));
            if let Some((url, described)) = complaint.unless_ok(url) {
                let public_url = url.parse().map_err(|why| anyhow!("--agones-url gives {url:?}: {why}"))?;
                return Ok(Self { public_url, described, sdk, told: Mutex::new(Told::Nothing) });
            }
            sleep(LOOK_AGAIN * 5).await;
        }
    }

    /// Puts the GameServer's own in place of `{name}`, `{address}` and `{port}`.
    pub fn fill_in(&self, template: &str) -> anyhow::Result<String> {
        self.described.fill_in(template)
    }

    /// Keeps Agones up to date, and resolves once the server has drained.
    pub async fn follow(&self, server: &impl Workload) {
        // Apart from the rest, so that nothing holds a ping up.
        let pings = async {
            loop {
                let _ = self.sdk.tell("/health").await;
                sleep(EVERY).await;
            }
        };
        let updates = async {
            let (mut complaint, mut counted) = (Complaint::default(), None);
            loop {
                complaint.unless_ok(self.update(server, &mut counted).await);
                sleep(EVERY / 4).await;
            }
        };
        let drained = async {
            while !server.health().draining || server.holds_anything() {
                sleep(LOOK_AGAIN).await;
            }
        };
        tokio::select! {
            () = pings => {}
            () = updates => {}
            () = drained => {}
        }
    }

    /// Agones deletes the pod at this, and its disk with it. So a server that has anything left keeps quiet.
    pub async fn shut_down_if_idle(&self, server: &impl Workload) -> anyhow::Result<()> {
        if server.holds_anything() || !server.health().draining { Ok(()) } else { self.sdk.tell("/shutdown").await }
    }

    /// Resolves once Agones has confirmed that it won't remove this server.
    pub(crate) async fn allocate(&self) -> anyhow::Result<()> {
        let allocating = async { self.change(&mut *self.told.lock().await, Told::Allocated).await };
        timeout(CONFIRM_WITHIN, allocating).await.context("Agones did not allocate this server")?
    }

    async fn update(&self, server: &impl Workload, counted: &mut Option<u32>) -> anyhow::Result<()> {
        let mut told = self.told.lock().await;
        let Description { object_meta, status } = self.sdk.describe().await?;
        if !told.is_shown_by(&status.state) {
            *told = Told::Nothing;
        }
        if object_meta.labels.get(DRAIN_LABEL).is_some_and(|value| value == "true") && !server.health().draining {
            tracing::info!("draining, as its GameServer's label asks");
            server.start_draining();
        }
        let wanted = if server.holds_anything() { Told::Allocated } else { Told::Ready };
        if wanted == Told::Allocated || !server.health().draining {
            let changed = timeout(CONFIRM_WITHIN, self.change(&mut told, wanted)).await;
            changed.context("Agones did not confirm a change of state")??;
        }
        drop(told);
        // A count over the capacity is refused, and level rooms come on top of `--max-runs`.
        let capacity = status.counters.get("rooms").and_then(|counter| counter.capacity.parse().ok());
        let Health { rooms, draining, .. } = server.health();
        // The autoscaler must not count a draining server's places as spare.
        let rooms = capacity.map_or(rooms, |capacity: u32| if draining { capacity } else { rooms.min(capacity) });
        if *counted != Some(rooms) {
            self.sdk.call(Method::PATCH, "/v1beta1/counters/rooms", json!({"count": rooms.to_string()})).await?;
            *counted = Some(rooms);
        }
        Ok(())
    }

    /// The SDK server says yes at once and acts later, or never; only the GameServer shows which.
    async fn change(&self, told: &mut Told, wanted: Told) -> anyhow::Result<()> {
        if *told != wanted {
            *told = Told::Nothing;
            self.sdk.tell(if wanted == Told::Allocated { "/allocate" } else { "/ready" }).await?;
            while !wanted.is_shown_by(&self.sdk.describe().await?.status.state) {
                sleep(LOOK_AGAIN).await;
            }
            *told = wanted;
        }
        Ok(())
    }
}

struct Sdk {
    base: BaseUrl,
    client: Client,
}

impl Sdk {
    async fn describe(&self) -> anyhow::Result<Description> {
        let answer = self.call(Method::GET, "/gameserver", Value::Null).await?;
        answer.json().await.context("the Agones SDK server's answer is no GameServer")
    }

    /// These routes refuse a request that has no body.
    async fn tell(&self, path: &str) -> anyhow::Result<()> {
        self.call(Method::POST, path, json!({})).await.map(drop)
    }

    async fn call(&self, method: Method, path: &str, body: Value) -> anyhow::Result<reqwest::Response> {
        let request = self.client.request(method, self.base.join(path)).timeout(EVERY);
        let answer = if body.is_null() { request } else { request.json(&body) }.send().await;
        let answer = answer.and_then(reqwest::Response::error_for_status);
        answer.map_err(|error| {
            anyhow!("the Agones SDK server at {} failed {path}: {}", self.base, request_failure(error))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Description {
    object_meta: Meta,
    status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Meta {
    name: String,
    labels: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Status {
    state: String,
    address: String,
    ports: Vec<Port>,
    counters: BTreeMap<String, Counter>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Counter {
    /// Agones writes 64-bit numbers as strings.
    capacity: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Port {
    name: String,
    port: u16,
}

impl Description {
    fn fill_in(&self, template: &str) -> anyhow::Result<String> {
        let Status { address, ports, .. } = &self.status;
        // Agones lists a port of both protocols twice, with a suffix.
        let port = ports.iter().find(|port| matches!(&*port.name, "default" | "default-tcp")).or(ports.first());
        let port = port.filter(|_| !address.is_empty()).context("the GameServer has no address and port yet")?;
        let address = if address.contains(':') { format!("[{address}]") } else { address.clone() };
        let url = template.replace("{name}", &self.object_meta.name).replace("{address}", &address);
        Ok(url.replace("{port}", &port.port.to_string()))
    }
}

/// Logs a failure once, however often it repeats.
#[derive(Default)]
struct Complaint(Option<String>);

impl Complaint {
    fn unless_ok<T>(&mut self, outcome: anyhow::Result<T>) -> Option<T> {
        let why = outcome.as_ref().err().map(|error| format!("{error:#}"));
        if let Some(why) = why.as_ref().filter(|&why| self.0.as_ref() != Some(why)) {
            tracing::warn!(why, "Agones is out of step; trying again");
        }
        self.0 = why;
        outcome.ok()
    }
}
